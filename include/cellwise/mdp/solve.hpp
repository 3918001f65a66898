// The solvers that prove their answer.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/erased_solvers.hpp>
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

/// The bytes that are left for factors when a model is solved by components, or nothing if the copies of its rows
/// would not fit. A model that is not `packed` has to be copied twice.
inline std::optional<std::uint64_t> room_for_factors(const ModelStats& stats, bool packed, std::uint64_t max_memory) {
    constexpr std::uint64_t most_packed = std::uint64_t{1} << 31; // by default, since the model was not stored at all
    constexpr std::uint64_t least_room = std::uint64_t{1} << 25;  // by default: enough for any small model
    const std::uint64_t table = 20 * stats.transitions + 12 * stats.rows;
    const std::uint64_t copies = (packed ? 0 : table) + 18 * stats.transitions + 21 * stats.rows;
    if (stats.transitions >= no_index - 2 || (max_memory == 0 ? !packed && table > most_packed : copies > max_memory)) {
        return std::nullopt;
    }
    return max_memory == 0 ? (std::max)(least_room, table / 4) : max_memory - copies;
}

template <Model M>
void solve_by_any_method(const M& model, SolveMonitor& monitor, Solution& best) {
    const SolveOptions& options = monitor.options;
    std::optional<Backend<M>> backend = make_backend(model, options.kernel, monitor.heartbeat);
    const ModelStats stats = backend->stats();
    constexpr bool packed = requires { backend->table(); };
    const std::optional<std::uint64_t> room = room_for_factors(stats, packed, options.max_memory);
    if (options.gamma < 1.0 && (!room || Backend<M>::outruns_table)) {
        const SweepBudget budget = full_budget<Backend<M>>(static_cast<std::size_t>(model.num_states()));
        if (solve_by_sweeps(model, *backend, budget, monitor, best) || is_hopeless(best, options)) {
            return;
        }
    }
    if constexpr (packed) {
        if (room && solve_table(backend->table(), *room, monitor, best)) {
            return;
        }
    } else if (backend.reset(); room && solve_table(pack(model, stats, monitor.heartbeat), *room, monitor, best)) {
        return;
    }
    backend.reset();
    keep_better(best,
                solve_exactly(AnyModel(model), monitor, options.gamma < 1.0 ? best.policy : options.initial_policy));
}

} // namespace detail

/// Howard's policy iteration on the whole model, with each policy evaluated by a sparse linear solve. It gives the same
/// promises as `solve`, whose last resort it is. It ignores `initial_values`.
template <Model M>
Solution policy_iteration(const M& model, const SolveOptions& options = {}) {
    return detail::run_solver(model, options, [&](detail::SolveMonitor& monitor, Solution& best) {
        detail::check_once(model, monitor.heartbeat);
        best = detail::solve_exactly(detail::AnyModel(model), monitor, options.initial_policy);
    });
}

/// The optimal values and a policy that earns them, within a proven `error_bound` of at most epsilon. At gamma = 1 the
/// value is the expected total reward, and going on for ever without reward is worth 0.
///
/// Where there is no proof it returns with `converged` false, and `status` and `message` say why. It throws
/// `std::invalid_argument` for a bad option, or for a bad model as `TabularModel` does.
///
/// It picks its methods from the model's shape. They keep up to twenty numbers for each state, and as far as
/// `max_memory` allows, a packed copy of the model, a copy of one strongly connected component, and its factors.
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
