// The values of one policy, to about thirty digits.
#pragma once

#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/linear/chain_solver.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/proof/problem.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Iterative refinement: it computes the residuals in double-double arithmetic, solves for a correction in doubles, and
/// repeats.
class PolicyEvaluator {
public:
    PolicyEvaluator(const Problem& problem, const Partition& nodes, const std::vector<Index>& policy,
                    ChainSolver& solver)
        : problem_(problem), nodes_(nodes), policy_(policy), solver_(solver), residual_(policy.size()) {}

    /// Builds the chain of the policy as it now stands. If the policy is proper it returns nothing. Otherwise it
    /// returns each node's closed class, or `no_index` for a node that is in none.
    std::vector<Index> load_policy() {
        Chain chain;
        Flags exits(policy_.size(), 1);
        for (Index node = 0; node < policy_.size(); ++node) {
            chain.exit_probability.push_back(policy_[node] == rest ? 1.0
                                                                   : append_links(policy_[node], chain.out.links));
            chain.out.close_list();
            exits[node] = policy_[node] == rest || problem_.graph.does(policy_[node], ends);
        }
        std::vector<Index> closed_classes;
        if (problem_.gamma == 1.0) {
            const auto successors = [&](Index node, const auto& visit) {
                for (const Link& link : chain.out[node]) {
                    visit(link.node);
                }
            };
            closed_classes = closed_components(chain.size(), successors, [&](Index node) { return exits[node] != 0; });
        }
        solver_.reset(std::move(chain));
        const bool any =
            std::any_of(closed_classes.begin(), closed_classes.end(), [](Index set) { return set != no_index; });
        return any ? closed_classes : std::vector<Index>{};
    }

    /// Finds the values with `side * margin` added at each step, to within a quarter of the margin in every residual.
    /// The margin is `wanted`, or as much more as rounding calls for. Returns false if the values do not converge.
    bool evaluate(std::vector<DoubleDouble>& values, double side, double wanted) {
        do {
            double worst = infinity;
            for (int pass = 0, slow_passes = 0; slow_passes < most_slow_passes; ++pass) {
                set_margin(wanted, noise_headroom * compute_residuals(values));
                const double before = std::exchange(worst, add_to_residuals(side * margin_));
                if (worst <= margin_ / 4) {
                    return true;
                }
                slow_passes += worst < before / 4 ? 0 : 1;
                if (!is_finite(worst) || pass == most_passes || !refine(values)) {
                    break;
                }
            }
            std::fill(values.begin(), values.end(), DoubleDouble{});
        } while (solver_.give_up_iterating());
        return false;
    }

    [[nodiscard]] double margin() const { return margin_; }

    /// One pass of refinement from `values` towards those with no margin.
    std::vector<DoubleDouble> without_margin(std::vector<DoubleDouble> values) {
        compute_residuals(values);
        refine(values);
        return values;
    }

private:
    /// A pass is slow unless it divides the largest residual by 4. Refinement that works gains several digits in each.
    static constexpr int most_slow_passes = 4;
    static constexpr int most_passes = 64;
    /// The margin stays this many times above the rounding error, so that a quarter of it can still be reached.
    static constexpr double noise_headroom = 16;
    /// A margin that was raised for rounding is lowered only when the rounding error has shrunk by this factor.
    static constexpr double margin_hysteresis = 1024;

    /// A margin that followed every small change in the noise would never let the values converge.
    void set_margin(double wanted, double noise) {
        if (noise <= wanted / 4) {
            margin_ = wanted;
        } else if (noise > margin_ || noise < margin_ / margin_hysteresis || margin_ < wanted) {
            margin_ = 4 * noise;
        }
    }

    /// Appends the row's links, given that it leaves its node, and returns its chance of ending the episode.
    double append_links(Index row, std::vector<Link>& links) const {
        const Problem::Evaluator view = problem_.evaluator(row, nodes_, nullptr);
        const double leave = view.leaving();
        double exit_probability = 0.0;
        for (const Outcome& outcome : view.outcomes) {
            exit_probability += outcome.done ? outcome.probability : (1.0 - view.gamma) * outcome.probability;
            if (!outcome.done && !view.values.is_here(outcome.next_state)) {
                links.push_back({nodes_.node(outcome.next_state), view.gamma * outcome.probability / leave});
            }
        }
        return exit_probability / leave;
    }

    /// Computes the residuals, and returns how much of one may be rounding error.
    double compute_residuals(const std::vector<DoubleDouble>& values) {
        double error = 0.0;
        double largest = 0.0;
        for (Index node = 0; node < policy_.size(); ++node) {
            const Advantage advantage =
                policy_[node] == rest ? Advantage{} : problem_.advantage(policy_[node], nodes_, values.data());
            residual_[node] = advantage.value;
            error = (std::max)(error, advantage.error);
            largest = (std::max)(largest, std::abs(values[node].high));
        }
        return error + 4 * double_double_roundoff * largest;
    }

    /// Returns the largest residual.
    double add_to_residuals(double shift) {
        double worst = 0.0;
        for (Index node = 0; node < policy_.size(); ++node) {
            residual_[node] += policy_[node] == rest ? 0.0 : shift;
            worst = is_finite(residual_[node]) ? (std::max)(worst, std::abs(residual_[node])) : infinity;
        }
        return worst;
    }

    bool refine(std::vector<DoubleDouble>& values) {
        if (!solver_.solve(residual_)) {
            return false;
        }
        for (Index node = 0; node < policy_.size(); ++node) {
            const DoubleDouble sum = values[node] + residual_[node];
            values[node] = policy_[node] == rest ? DoubleDouble{}
                           : is_finite(sum.high) ? sum
                                                 : DoubleDouble{residual_[node], 0.0};
        }
        return true;
    }

    const Problem& problem_;
    const Partition& nodes_;
    const std::vector<Index>& policy_;
    ChainSolver& solver_;
    std::vector<double> residual_;
    double margin_ = 0.0;
};

} // namespace cellwise::mdp::detail
