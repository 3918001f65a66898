// The exact solver: sets aside the states whose values are infinite, and bounds the rest.
#pragma once

#include <cellwise/mdp/detail/graph/reachability.hpp>
#include <cellwise/mdp/detail/graph/transition_graph.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/bound_search.hpp>
#include <cellwise/mdp/detail/proof/problem.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

class ExactSolver {
public:
    /// Rewards are multiplied by `sign`.
    ExactSolver(AnyModel model, double sign, SolveMonitor& monitor)
        : monitor_(monitor), sign_(sign), graph_(model, sign_, monitor.heartbeat),
          problem_{graph_, monitor.options.gamma, Flags(graph_.rows(), 1)}, resting_row_(graph_.states(), rest),
          set_aside_(graph_.states()) {
        Flags zero_reward = graph_.select([&](Index row) { return !graph_.does(row, gains | loses); });
        problem_.can_rest = prune(graph_, zero_reward, Flags(graph_.states()));
        for (Index row = graph_.rows(); row-- > 0;) {
            resting_row_[graph_.owner(row)] = zero_reward[row] ? row : resting_row_[graph_.owner(row)];
        }
        head_for_goals(graph_, zero_reward, Flags(graph_.states()), resting_row_);
    }

    /// `guess` is a policy to start from, or empty.
    Solution solve(Tolerance tolerance, std::span<const std::size_t> guess) {
        monitor_.begin_stage();
        for (;;) {
            const std::vector<Index> trapped = problem_.gamma == 1.0 ? trapped_states() : std::vector<Index>{};
            BoundResult result = trapped.empty() ? find_bounds(problem_, guess, tolerance) : look_for_gains(trapped);
            if (result.status == Status::infinite) {
                set_aside_plus_infinity(result);
            } else if (!trapped.empty() && is_finite(result.error_bound)) {
                set_aside_minus_infinity(trapped[0]);
            } else {
                return to_solution(std::move(result));
            }
        }
    }

private:
    /// The states that can neither end the episode nor reach a state that can rest.
    std::vector<Index> trapped_states() const {
        Flags reached = problem_.can_rest;
        search_back(graph_, problem_.allowed, reached);
        std::vector<Index> trapped;
        for (Index state = 0; state < graph_.states(); ++state) {
            if (!reached[state] && set_aside_[state] == 0.0) {
                trapped.push_back(state);
            }
        }
        return trapped;
    }

    /// Solves the problem again with the trapped states allowed to rest. If the values are then bounded above, every
    /// cycle that those states can reach has a negative mean reward, and their true value is minus infinity.
    BoundResult look_for_gains(const std::vector<Index>& trapped) {
        bool any_gain = false;
        for (Index row = 0; row < graph_.rows(); ++row) {
            any_gain = any_gain || (problem_.allowed[row] && graph_.does(row, gains));
        }
        if (!any_gain) {
            return {.status = Status::proved, .error_bound = 0.0};
        }
        Problem lenient = problem_;
        for (const Index state : trapped) {
            lenient.can_rest[state] = 1;
        }
        BoundResult result = find_bounds(lenient, {}, {infinity});
        if (result.cancels) {
            result.status = Status::undefined;
        }
        result.error_bound = result.status == Status::proved ? 0.0 : infinity;
        return result;
    }

    BoundResult find_bounds(const Problem& problem, std::span<const std::size_t> guess, Tolerance tolerance) {
        std::vector<Index> start = problem.first_policy();
        for (Index state = 0; state < graph_.states(); ++state) {
            const Index row = graph_.first_row(state) + static_cast<Index>(guess.empty() ? 0 : guess[state]);
            const bool stuck = problem.gamma < 1.0 && start[state] == rest && !problem.can_rest[state];
            if (!graph_.terminal(state) && problem.allowed[row] && (stuck || !guess.empty())) {
                start[state] = row;
            }
        }
        if (problem.gamma == 1.0 && !guess.empty()) {
            problem.make_proper(start);
        }
        return BoundSearch(problem, std::move(start), tolerance, monitor_).run();
    }

    /// A state that may reach a cycle of positive mean reward is worth plus infinity, and its action heads there.
    void set_aside_plus_infinity(const BoundResult& found) {
        Flags gaining(graph_.states());
        for (const Index row : found.cycle_rows) {
            gaining[graph_.owner(row)] = 1;
            resting_row_[graph_.owner(row)] = row;
        }
        head_for_goals(graph_, problem_.allowed, gaining, resting_row_, false);
        search_back(graph_, problem_.allowed, gaining, false);
        monitor_.gain_is_rounding = witness_ == no_index ? found.gain_is_rounding : monitor_.gain_is_rounding;
        set_aside(graph_.owner(found.cycle_rows[0]), infinity, [&](Index state) { return gaining[state] != 0; });
    }

    /// A state that cannot be sure to end or rest is worth minus infinity.
    void set_aside_minus_infinity(Index trapped) {
        const Flags safe = almost_sure_states(graph_, problem_.allowed, problem_.can_rest);
        set_aside(trapped, -infinity, [&](Index state) { return !safe[state]; });
    }

    template <std::predicate<Index> Test>
    void set_aside(Index witness, double value, const Test& test) {
        witness_ = witness_ == no_index ? witness : witness_;
        for (Index state = 0; state < graph_.states(); ++state) {
            if (set_aside_[state] == 0.0 && test(state)) {
                set_aside_[state] = value;
                problem_.can_rest[state] = 0;
                std::fill(problem_.allowed.data() + graph_.first_row(state),
                          problem_.allowed.data() + graph_.end_row(state), 0);
            }
        }
    }

    Solution to_solution(BoundResult result) const {
        Solution solution{.values = std::move(result.values),
                          .policy = std::vector<std::size_t>(graph_.states()),
                          .error_bound = result.error_bound,
                          .method = "policy iteration",
                          .status = witness_ == no_index || result.status == Status::stopped ? result.status
                                                                                             : Status::infinite};
        if (solution.status == Status::infinite || solution.status == Status::undefined) {
            solution.witness = witness_ == no_index ? graph_.owner(result.cycle_rows[0]) : witness_;
        }
        for (Index state = 0; state < graph_.states(); ++state) {
            const Index row = result.policy[state] == rest ? resting_row_[state] : result.policy[state];
            solution.policy[state] = row == rest ? 0 : row - graph_.first_row(state);
            const double value = sign_ * (solution.values[state] + set_aside_[state]);
            solution.values[state] = value == 0.0 ? 0.0 : value; // never -0
        }
        return solution;
    }

    SolveMonitor& monitor_;
    double sign_;
    TransitionGraph graph_;
    Problem problem_;
    std::vector<Index> resting_row_; // the row of each state that rests or is set aside; it rests by ending if it can
    std::vector<double> set_aside_;  // 0, or the state's infinite value
    Index witness_ = no_index;
};

} // namespace cellwise::mdp::detail
