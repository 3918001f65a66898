// The solvers that prove their answer.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/erased_solvers.hpp>
#include <cellwise/mdp/detail/memory_budget.hpp>
#include <cellwise/mdp/detail/model_diagnostics.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/discounted.hpp>
#include <cellwise/mdp/detail/sweep/backend.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/detail/verdict.hpp>
#include <cellwise/mdp/grid_world.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mdp/solution.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace cellwise::mdp {
namespace detail {

/// A model whose states each have only the action that a policy picks.
template <Model M>
struct FixedPolicyModel {
    const M& model;
    std::span<const std::size_t> policy;

    [[nodiscard]] std::size_t num_states() const { return policy.size(); }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return model.num_actions(state) > 0 ? 1 : 0; }
    [[nodiscard]] decltype(auto) outcomes(std::size_t state, std::size_t /*action*/) const {
        return model.outcomes(state, policy[state]);
    }
};

inline void solve_exactly_if_room(AnyModel model, const ModelStats& stats, std::span<const std::size_t> guess,
                                  SolveMonitor& monitor, Solution& best) {
    const Footprint whole{model.states, stats};
    const std::uint64_t needed = whole.exact();
    monitor.memory.ample = whole.ample();
    if (monitor.memory.room(needed)) {
        monitor.memory.held = needed;
        keep_better(best, solve_exactly(model, monitor, guess));
    } else {
        best.status = Status::precision_limit;
    }
}

/// Sweeps of the whole model come first where they are the fastest method or the only one, then its components, and
/// last the exact solver.
template <Model M>
void solve_by_any_method(const M& model, SolveMonitor& monitor, Solution& best) {
    // With no `max_memory`, the most bytes for a packed copy: a larger model may have been left unstored on purpose.
    constexpr std::uint64_t most_packed = std::uint64_t{1} << 31;
    const SolveOptions& options = monitor.options;
    MemoryBudget& memory = monitor.memory;
    std::optional<Backend<M>> backend = make_backend(model, options.kernel, monitor.heartbeat);
    constexpr bool packed = requires { backend->table(); };
    const Footprint whole{static_cast<std::uint64_t>(model.num_states()), backend->stats()};
    const auto swept = [&](SweepBudget budget) {
        return options.gamma < 1.0 &&
               memory.room(Footprint{whole.states, packed ? whole.stats : ModelStats{}}.sweeps()) &&
               (solve_by_sweeps(model, *backend, budget, monitor, best) || is_hopeless(best, options));
    };
    const std::uint64_t copy = packed ? 0 : whole.table();
    const bool splits = whole.stats.transitions < no_index - 2 && (memory.limited() || copy <= most_packed) &&
                        memory.room(copy + whole.search());
    constexpr std::uint64_t dense_race_passes = 200; // A dense table's are several times faster than a component's.
    if ((!splits || backend->outruns_table) &&
        swept(packed && splits ? race_budget(whole.states, whole.stats, dense_race_passes)
                               : full_budget<Backend<M>>(static_cast<std::size_t>(whole.states)))) {
        return;
    }
    if (splits) {
        memory.held = copy + whole.search();
        if constexpr (packed) {
            if (solve_table(backend->table(), monitor, best)) {
                return;
            }
        } else if (solve_table(pack(model, whole.stats, monitor.heartbeat), monitor, best)) {
            return;
        }
        memory.held = 0;
    }
    if (!memory.refused || !swept({options.max_iterations})) {
        backend.reset();
        solve_exactly_if_room(AnyModel(model), whole.stats,
                              options.gamma < 1.0 && !best.policy.empty() ? best.policy : options.initial_policy,
                              monitor, best);
    }
}

} // namespace detail

/// Howard's policy iteration on the whole model, with each policy evaluated by a sparse linear solve. It gives the same
/// promises as `solve`, whose last resort it is. It ignores `initial_values`.
template <Model M>
Solution policy_iteration(const M& model, const SolveOptions& options = {}) {
    return detail::run_solver(model, options, [&](detail::SolveMonitor& monitor, Solution& best) {
        const detail::ModelStats stats = detail::make_backend(model, options.kernel, monitor.heartbeat).stats();
        detail::solve_exactly_if_room(detail::AnyModel(model), stats, options.initial_policy, monitor, best);
    });
}

/// The optimal values and a policy that earns them, within a proven `error_bound` of at most epsilon. At gamma = 1 the
/// value is the expected total reward, and going on for ever without reward is worth 0.
///
/// Where there is no proof it returns with `converged` false, and `status` and `message` say why. It throws
/// `std::invalid_argument` for a bad option, or for a bad model as `TabularModel` does.
///
/// It picks its methods from the model's shape, among those that fit in `max_memory`.
template <Model M>
Solution solve(const M& model, const SolveOptions& options = {}) {
    return detail::run_solver(model, options, [&](detail::SolveMonitor& monitor, Solution& best) {
        detail::solve_by_any_method(model, monitor, best);
    });
}

/// What `policy` earns from each state, with the promises of `solve`. Throws `std::invalid_argument` too unless the
/// policy names an action of each state that has any.
template <Model M>
Solution evaluate_policy(const M& model, std::span<const std::size_t> policy, const SolveOptions& options = {}) {
    SolveOptions unguided = options;
    unguided.initial_policy.clear();
    detail::check_policy(model, policy);
    Solution solution = detail::run_solver(model, unguided, [&](detail::SolveMonitor& monitor, Solution& best) {
        detail::check_once(model, monitor.heartbeat);
        detail::solve_by_any_method(detail::FixedPolicyModel<M>{model, policy}, monitor, best);
    });
    for (std::size_t state = 0; state < policy.size(); ++state) {
        solution.policy[state] = model.num_actions(state) > 0 ? policy[state] : 0;
    }
    return solution;
}

template <class M, class Fault = detail::FaultOf<M>>
void solve(const M&, const SolveOptions& = {}) = delete;
template <class M, class Fault = detail::FaultOf<M>>
void policy_iteration(const M&, const SolveOptions& = {}) = delete;
template <class M, class Fault = detail::FaultOf<M>>
void evaluate_policy(const M&, std::span<const std::size_t>, const SolveOptions& = {}) = delete;

} // namespace cellwise::mdp
