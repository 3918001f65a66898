// What a given policy does: its Markov chain, what it earns, and where it spends its time.
#pragma once

#include <cellwise/mdp/detail/objective.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mdp/solution.hpp>
#include <cellwise/mdp/solve.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#ifndef CELLWISE_SEPARATE_SOLVER
#include <cellwise/mdp/detail/proof/occupancy.hpp>
#endif

#include <cmath>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::mdp {
namespace detail {

/// `policy[state][action]` is the probability of taking that action, as in a `std::vector<std::vector<double>>`.
template <class P>
concept RandomisedPolicy = requires(const P& policy, std::size_t state) {
    std::size(policy);
    { policy[state] } -> std::convertible_to<std::span<const double>>;
};

/// An action for each state, as a `Solution` has it, or a `RandomisedPolicy`.
template <class P>
concept StationaryPolicy = std::convertible_to<const P&, std::span<const std::size_t>> || RandomisedPolicy<P>;

/// Returns their sum. Throws `std::invalid_argument`, starting with `what()`, unless it is 1.
template <std::invocable What>
double check_distribution(std::span<const double> probabilities, const What& what) {
    double sum = 0.0;
    for (const double probability : probabilities) {
        if (!is_finite(probability) || probability < 0.0) {
            fail({what(), ": a probability must be between 0 and 1, not ", +probability});
        }
        sum += probability;
    }
    if (std::abs(sum - 1.0) > cellwise::detail::probability_tolerance) {
        fail({what(), ": the probabilities sum to ", +sum, ", not 1"});
    }
    return sum;
}

/// A model whose states each have one action: the mixture that a policy plays.
template <Model M, RandomisedPolicy P>
struct MixedPolicyModel {
    const M& model;
    const P& policy;
    mutable std::vector<Outcome> mixture{};

    [[nodiscard]] std::size_t num_states() const { return std::size(policy); }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return model.num_actions(state) > 0 ? 1 : 0; }

    /// The next call overwrites them.
    [[nodiscard]] const std::vector<Outcome>& outcomes(std::size_t state, std::size_t /*action*/) const {
        const std::span<const double> weights = policy[state];
        const auto place = [&] { return message({"the policy in state ", state}); };
        if (const auto actions = static_cast<std::size_t>(model.num_actions(state)); weights.size() != actions) {
            fail({place(), " must have a probability for each of the ", actions, " actions, not ", weights.size()});
        }
        const double total = check_distribution(weights, place);
        mixture.clear();
        for (std::size_t action = 0; action < weights.size(); ++action) {
            const std::size_t first = mixture.size();
            double sum = 0.0;
            for (const Outcome outcome : model.outcomes(state, action)) {
                sum += outcome.probability;
                mixture.push_back(outcome);
            }
            mixture.resize(weights[action] > 0.0 ? mixture.size() : first);
            for (std::size_t at = first; at < mixture.size(); ++at) {
                mixture[at].probability *= weights[action] / (total * sum);
            }
        }
        return mixture;
    }
};

/// Where a process starts: in one state, or with a probability for each.
struct Start {
    template <std::integral I>
    Start(I index) : state(static_cast<std::size_t>(index)) {}
    Start(std::vector<double> distribution) : probabilities(std::move(distribution)), is_state(false) {}

    [[nodiscard]] std::vector<double> over(std::size_t states) const {
        if (!is_state) {
            check_length(probabilities.size(), states, "the start");
            check_distribution(probabilities, [] { return "the start"; });
            return probabilities;
        }
        check_state(state, states);
        std::vector<double> certain(states);
        certain[state] = 1.0;
        return certain;
    }

    std::size_t state = 0;
    std::vector<double> probabilities;
    bool is_state = true;
};

/// A chain has no choices, so a guess at its policy means nothing, and its result has none.
template <std::invocable<const SolveOptions&> Run>
Solution without_policy(SolveOptions options, const Run& run) {
    options.initial_policy.clear();
    Solution solution = run(options);
    solution.policy.clear();
    return solution;
}

inline Solution distribution_of(const TabularModel& chain, const std::vector<double>& start,
                                const SolveOptions& options) {
    const auto method = [&](const PackedTable& table, SolveMonitor& monitor, Solution& best) {
        find_distribution(table, start, monitor, best);
    };
    return without_policy(options, [&](const SolveOptions& own) {
        return run_undiscounted(chain, own, "a stationary distribution", method);
    });
}

} // namespace detail

/// The Markov chain that `policy` makes of the model: a model with one action in each state that has any. Any objective
/// on it gives what the policy achieves. `policy[state]` is an action or, in a randomised policy, a probability for
/// each action. Those are multiplied by the model's in doubles, and bounds are for the rounded products. Throws
/// `std::invalid_argument`, naming the state, for a bad model or a policy that does not fit it.
template <Model M, detail::StationaryPolicy P>
TabularModel policy_chain(const M& model, const P& policy) {
    detail::Heartbeat silent;
    detail::check_once(model, silent);
    if constexpr (detail::RandomisedPolicy<P>) {
        detail::check_length(std::size(policy), static_cast<std::size_t>(model.num_states()), "the policy");
        return TabularModel(detail::MixedPolicyModel<M, P>{model, policy});
    } else {
        detail::check_policy(model, policy);
        return TabularModel(detail::FixedPolicyModel<M>{model, policy});
    }
}

/// What a randomised policy earns from each state: `solve` on its `policy_chain`. The result's `policy` is empty.
template <Model M, detail::RandomisedPolicy P>
Solution evaluate_policy(const M& model, const P& policy, const SolveOptions& options = {}) {
    return detail::without_policy(options,
                                  [&](const SolveOptions& own) { return solve(policy_chain(model, policy), own); });
}

/// The share of its steps that `policy` spends in each state in the long run, as `values`, each within `error_bound`.
/// `start` is a state, or a vector with a probability for each. A periodic chain gets its mean over a period, and an
/// episode that ends stays in its last state. Throws as `policy_chain` and `solve` do, or if gamma is not 1.
template <Model M, detail::StationaryPolicy P, std::convertible_to<detail::Start> S>
Solution stationary_distribution(const M& model, const P& policy, const S& start, const SolveOptions& options = {}) {
    const TabularModel chain = policy_chain(model, policy);
    return detail::distribution_of(chain, detail::Start(start).over(chain.num_states()), options);
}

/// The same, from any start. Throws `std::invalid_argument` too if the chain can end or has several closed classes,
/// since the start may then matter.
template <Model M, detail::StationaryPolicy P>
Solution stationary_distribution(const M& model, const P& policy, const SolveOptions& options = {}) {
    return detail::distribution_of(policy_chain(model, policy), {}, options);
}

/// How many steps `policy` is expected to begin in each state, from `start`, with step t counted gamma^t times. A
/// terminal state counts once, and the next state of a `done` outcome does not count. At gamma = 1, a state that is
/// visited for ever gets infinity, as part of a proven answer. Otherwise it is as `stationary_distribution`.
template <Model M, detail::StationaryPolicy P>
Solution expected_visits(const M& model, const P& policy, const detail::Start& start,
                         const SolveOptions& options = {}) {
    const TabularModel chain = policy_chain(model, policy);
    const auto method = [&](detail::SolveMonitor& monitor, Solution& best) {
        detail::find_visits(declared_backend(chain).source, start.over(chain.num_states()), monitor, best);
    };
    return detail::without_policy(options,
                                  [&](const SolveOptions& own) { return detail::run_solver(chain, own, method); });
}

} // namespace cellwise::mdp
