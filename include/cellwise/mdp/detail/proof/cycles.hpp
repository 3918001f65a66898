// The stationary distribution of each closed class, as the steps spent in each state between visits to its reference.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/proof/chain_equations.hpp>
#include <cellwise/mdp/detail/proof/policy_chain.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

class Cycles {
public:
    explicit Cycles(PolicyChain& chain) : chain_(chain), flows_(chain, Equations::forward) {}

    /// Moves each reference to a state that is often visited, makes the chain absorbing, and solves it roughly. From a
    /// rare reference, such as a full queue, a cycle would be too long for the equations to be solved.
    bool find() {
        constexpr int most_tries = 8;
        constexpr std::uint64_t moves_per_state = 64; // enough to cross a line against all but a slight drift
        constexpr std::uint64_t most_first_moves = 256;
        constexpr double rough_goal = 4 * ChainSolver::finest_reduction; // which one solve can reach
        std::vector<std::uint64_t> sizes(chain_.references.size());
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state)) {
                ++sizes[chain_.class_of[state]];
            }
        }
        bool solved = false;
        for (int tries = 0; tries < most_tries; ++tries) {
            flows_.x.assign(chain_.states, {});
            for (std::size_t set = 0; set < sizes.size(); ++set) {
                const std::uint64_t moves = tries == 0 ? (std::min)(sizes[set], most_first_moves)
                                            : solved   ? 0
                                                       : moves_per_state * sizes[set];
                Index& reference = chain_.references[set];
                reference = chain_.wander(reference, moves);
                flows_.x[reference] = {1.0 / (sizes[set] > 1 ? chain_.leaving[reference] : 1.0)};
            }
            chain_.absorb();
            solved = refine(rough_goal);
            if (tries + 1 == most_tries || (!move_rare_references() && solved)) {
                break;
            }
        }
        return solved;
    }

    /// Until each state's flows balance to within `goal`, where the reference's flow is 1.
    bool refine(double goal) {
        const bool solved = flows_.refine(goal);
        lengths.assign(chain_.references.size(), {});
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state)) {
                lengths[chain_.class_of[state]] = lengths[chain_.class_of[state]] + steps(state);
            }
        }
        return solved;
    }

    /// In a cycle of its class. It is within `row_roundoff` of what the equations have.
    [[nodiscard]] double steps(Index state) const {
        return flows_.x[state].high * (chain_.rows[state] == no_index ? 1.0 : chain_.total[state]);
    }

    /// The stationary probability of a state that is in a closed class.
    [[nodiscard]] double share(Index state) const { return steps(state) / lengths[chain_.class_of[state]].high; }

    /// Bounds the error of each `share`.
    [[nodiscard]] std::vector<double> bound_shares() const {
        const double rounding = row_roundoff(chain_.table);
        std::vector<double> errors = flows_.bound_errors();
        PreciseVector length_errors(lengths.size());
        for (Index state = 0; state < chain_.states; ++state) {
            if (const Index set = chain_.class_of[state]; set != no_index) {
                errors[state] =
                    errors[state] * chain_.total[state] * (1.0 + rounding) + rounding * std::abs(steps(state));
                length_errors[set] = length_errors[set] + errors[state];
            }
        }
        for (Index state = 0; state < chain_.states; ++state) {
            const Index set = chain_.class_of[state];
            if (set == no_index || chain_.leaving[state] == 0.0) {
                errors[state] = 0.0;
                continue;
            }
            const double least = lengths[set].high - length_errors[set].high;
            const double error = (errors[state] + std::abs(share(state)) * length_errors[set].high) / least;
            errors[state] = least > lengths[set].high / 2 ? error * (1.0 + rounding) + flush_error : infinity;
        }
        return errors;
    }

    /// Of each class's cycle, in steps.
    PreciseVector lengths;

private:
    /// Returns whether any reference was far rarer than another state of its class.
    bool move_rare_references() {
        constexpr double far_commoner = 0x1p12; // which costs a solve that many times its rounding
        std::vector<double> most(chain_.references.size(), far_commoner);
        bool moved = false;
        for (Index state = 0; state < chain_.states; ++state) {
            // From a very rare reference, refinement leaves even the flows' sign to chance.
            const double flow = std::abs(flows_.x[state].high) * chain_.leaving[state];
            if (const Index set = chain_.class_of[state]; set != no_index && flow > most[set]) {
                most[set] = flow;
                chain_.references[set] = state;
                moved = true;
            }
        }
        return moved;
    }

    PolicyChain& chain_;
    ChainEquations flows_;
};

} // namespace cellwise::mdp::detail
