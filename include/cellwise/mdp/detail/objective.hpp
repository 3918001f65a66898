// What the objectives other than total reward share.
//
// An objective is a public function that gives `run_undiscounted` or `run_solver` a method, which sees only a packed
// model. That can be one header. Only a method large enough to be worth compiling once, under CELLWISE_SEPARATE_SOLVER,
// is split off: it is then declared below, and its header is listed in solver_source.hpp.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/solver_linkage.hpp>
#include <cellwise/mdp/detail/sweep/backend.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/detail/verdict.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mdp/solution.hpp>

#include <concepts>
#include <vector>

namespace cellwise::mdp::detail {

/// Calls `job` with the model's own table, or else with a packed copy.
template <Model M, std::invocable<const PackedTable&> Job>
auto with_table(const M& model, Heartbeat& heartbeat, const Job& job) {
    if constexpr (requires(const Backend<M>& backend) { backend.table(); }) {
        return job(declared_backend(model).source);
    } else {
        return job(pack(model, check_model(model, heartbeat), heartbeat));
    }
}

/// `run_solver` for an objective that has no discount, which `what` names. `method(table, monitor, best)` solves it.
template <Model M, std::invocable<const PackedTable&, SolveMonitor&, Solution&> Method>
Solution run_undiscounted(const M& model, const SolveOptions& options, const char* what, const Method& method) {
    if (options.gamma != 1.0) {
        fail({what, " has no discount, so gamma must be 1, not ", options.gamma});
    }
    return run_solver(model, options, [&](SolveMonitor& monitor, Solution& best) {
        monitor.takes_discount = false;
        with_table(model, monitor.heartbeat, [&](const PackedTable& table) { method(table, monitor, best); });
    });
}

/// The options without their guesses, for solving another problem along the way.
inline SolveOptions unguided(SolveOptions options) {
    options.initial_values.clear();
    options.initial_policy.clear();
    return options;
}

/// A policy's bias, and a bound on its error.
struct Bias {
    std::vector<double> values{};
    double error_bound = infinity;
};

// In proof/reach_reduction.hpp.
CELLWISE_SOLVER_LINKAGE PackedTable reward_arrival(const PackedTable& table, const Flags& targets, const Flags& avoided,
                                                   Heartbeat& heartbeat);
CELLWISE_SOLVER_LINKAGE void find_probability(const PackedTable& table, const Flags& targets, const Flags& avoided,
                                              SolveMonitor& monitor, Solution& best);
CELLWISE_SOLVER_LINKAGE void find_cost(const PackedTable& table, const Flags& targets, SolveMonitor& monitor,
                                       Solution& best);

// In proof/average_reward.hpp. The values of `best` are the gains.
CELLWISE_SOLVER_LINKAGE void find_gain(const PackedTable& table, SolveMonitor& monitor, Solution& best, Bias& bias);

// In proof/occupancy.hpp. A chain has at most one action in each state. `start` may be empty for the distribution.
CELLWISE_SOLVER_LINKAGE void find_distribution(const PackedTable& chain, const std::vector<double>& start,
                                               SolveMonitor& monitor, Solution& best);
CELLWISE_SOLVER_LINKAGE void find_visits(const PackedTable& chain, const std::vector<double>& start,
                                         SolveMonitor& monitor, Solution& best);

} // namespace cellwise::mdp::detail
