// Solves a Markov chain's equations by iterative refinement, and bounds the error of the solution.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/proof/advantage.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/proof/policy_chain.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

using PreciseVector = std::vector<DoubleDouble>;

/// Bounds the relative error of a sum over one row, and of the few operations that follow it.
inline double row_roundoff(const PackedTable& table) {
    constexpr double other_roundings = 8;
    return (2.0 * static_cast<double>(table.stats.longest_row) + other_roundings) * roundoff;
}

/// The mean over a row's outcomes of `sign` * reward + x(next state) - x(state) - `charge`. It takes double-doubles if
/// doubles would be wrong by more than `wanted`, unless the result is surely below `ignored`.
CELLWISE_INLINE Advantage drift(const PackedTable& table, Index state, Index row, const PreciseVector& x, double sign,
                                DoubleDouble charge, double wanted, double ignored = -infinity) {
    struct Values {
        const DoubleDouble* all;
        DoubleDouble charged;

        [[nodiscard]] DoubleDouble here() const { return charged; }
        [[nodiscard]] DoubleDouble at(std::size_t next) const { return all[next]; }
        [[nodiscard]] static bool is_here(std::size_t /*next*/) { return false; }
    };
    const RowEvaluator<OutcomeView<SignedRow>, Values> terms{
        {{{&table, row}, sign}, table.length(row)}, {x.data(), x[state] + charge}, 1.0, sign != 0.0};
    Advantage found = terms.in_doubles(1.0);
    if (!(found.error <= wanted) && !(found.most() < ignored)) {
        found = terms.in_double_doubles(1.0);
    }
    // The row's probabilities were not divided by their sum.
    found.error += (2 * table.stats.defect + row_roundoff(table)) * (std::abs(found.value) + found.error);
    found.error += charge.high == 0.0 ? 0.0 : double_double_roundoff * std::abs(terms.values.charged.high);
    return found;
}

/// Either set of equations of a chain that stops at its references, where `x` is given.
///
/// In the backward equations, x is the expected sum of `source` at each step, plus x where the chain stops. In the
/// forward ones, x is the expected steps in each state from the start `source`, divided by the state's `total`.
class ChainEquations {
public:
    ChainEquations(PolicyChain& chain, Equations kind)
        : x(chain.states), source(chain.states), chain_(chain), backward_(kind == Equations::backward) {}

    /// Computes the residuals, to within about `wanted` if double-doubles allow.
    void measure(double wanted) {
        residuals.assign(chain_.states, {});
        if (!backward_) {
            constexpr double plain_error = 256 * roundoff; // of a typical state's sum, as a share of the largest flow
            const bool doubles_suffice = wanted > plain_error * largest_size();
            doubles_suffice ? balance_flows<double>() : balance_flows<DoubleDouble>();
            return;
        }
        for (Index state = 0; state < chain_.states; ++state) {
            if (const Index row = chain_.rows[state]; row != no_index) {
                residuals[state] = drift(chain_.table, state, row, x, sign, -source[state], wanted / weight(state));
                chain_.heartbeat.tick(chain_.table.length(row));
            }
        }
    }

    /// Adds to x the solution for the residuals, as a linear solve with that `reduction` finds it.
    bool correct(double reduction) {
        std::vector<double> step(chain_.states);
        for (Index state = 0; state < chain_.states; ++state) {
            step[state] = chain_.is_reference(state) ? 0.0 : residuals[state].value * weight(state);
        }
        if (!chain_.solver.solve(step, backward_ ? Equations::backward : Equations::forward,
                                 std::clamp(reduction, ChainSolver::finest_reduction, roughest_reduction))) {
            return false;
        }
        for (Index state = 0; state < chain_.states; ++state) {
            const double change = backward_ || step[state] == 0.0 ? step[state] : step[state] / chain_.leaving[state];
            x[state] = is_finite(change) ? x[state] + change : DoubleDouble{change};
        }
        return true;
    }

    /// Corrects x until each residual is within `goal`, or as small as rounding allows, and leaves the last residuals.
    /// `remeasure()` computes them, and `improve(reduction)` acts on them. Returns false if x does not converge.
    template <std::invocable Remeasure, std::predicate<double> Improve>
    bool refine(double goal, bool with_references, const Remeasure& remeasure, const Improve& improve) {
        double worst = infinity;
        for (int slow_passes = 0, pass = 0;; ++pass) {
            remeasure();
            const double before = std::exchange(worst, worst_residual(goal, with_references));
            slow_passes += worst < before / 4 ? 0 : 1;
            if (worst == 0.0 || (slow_passes == most_slow_passes && worst < roundoff * largest_size())) {
                return true;
            }
            if (slow_passes == most_slow_passes && chain_.solver.give_up_iterating()) {
                slow_passes = 0;
            }
            if (!is_finite(worst) || slow_passes == most_slow_passes || pass == most_passes ||
                !improve(goal / worst / 4)) {
                return false;
            }
        }
    }

    bool refine(double goal) {
        return refine(goal, false, [&] { measure(goal / 4); }, [&](double reduction) { return correct(reduction); });
    }

    /// Bounds the error of x in each state, from the residuals. The error solves the same equations, with the residuals
    /// as their source. So it finds and checks a solution for a larger source. Returns infinities if it cannot.
    [[nodiscard]] std::vector<double> bound_errors() const {
        double largest = 0.0;
        for (Index state = 0; state < chain_.states; ++state) {
            const double size = chain_.is_reference(state) ? 0.0 : size_of(residuals[state]) * weight(state);
            largest = size <= largest ? largest : size; // A NaN is kept.
            if (!is_finite(largest)) {
                break;
            }
        }
        std::vector<double> errors(chain_.states, largest == 0.0 ? 0.0 : infinity);
        if (largest == 0.0 || !is_finite(largest)) {
            return errors;
        }
        // Elimination is accurate in every state, so tiny flows can have tiny errors.
        const bool relative = !backward_ && chain_.solver.is_direct();
        ChainEquations bound(chain_, backward_ ? Equations::backward : Equations::forward);
        for (Index state = 0; state < chain_.states; ++state) {
            const double own = size_of(residuals[state]) + least_relative_source * size_at(state);
            const double needed = (relative ? own : largest / weight(state)) + flush_error;
            bound.source[state] = {chain_.is_reference(state) ? 0.0 : source_margin * needed};
            bound.residuals.push_back({bound.source[state].high});
        }
        for (int pass = 0; pass < most_bound_passes && bound.correct(1 / (4 * std::sqrt(chain_.states))); ++pass) {
            bound.measure(relative ? 0.0 : largest / 4);
            if (bound.covers_half_its_source()) {
                std::ranges::transform(bound.x, errors.begin(), [](auto y) { return y.high * (1.0 + 4 * roundoff); });
                break;
            }
        }
        return errors;
    }

    PreciseVector x;
    PreciseVector source;
    /// In the backward equations, the model's rewards times this are added to the source.
    double sign = 0.0;
    /// By how much each equation fails: for one step in the backward equations, and as a flow in the forward ones.
    std::vector<Advantage> residuals;

private:
    /// A pass is slow unless it divides the largest residual by 4. Refinement that works gains several digits in each.
    static constexpr int most_slow_passes = 4;
    static constexpr int most_passes = 64;
    static constexpr int most_bound_passes = 4;
    /// A solve that gained less than this would count as a slow pass.
    static constexpr double roughest_reduction = 1e-3;
    /// Half the source of a bound must cover the residuals, after a few roundings.
    static constexpr double source_margin = 2.001;
    /// A smaller source, as a share of the state's flow, would be lost in the rounding of the bound's own check.
    static constexpr double least_relative_source = 0x1p-90;

    static double size_of(Advantage residual) { return std::abs(residual.value) + residual.error; }

    /// The solver's chain has no self-loops, so a step of it stands for this many of a backward residual.
    [[nodiscard]] double weight(Index state) const {
        return backward_ && !chain_.is_reference(state) ? chain_.total[state] / chain_.leaving[state] : 1.0;
    }

    /// The value, or the flow out of the state.
    [[nodiscard]] double size_at(Index state) const {
        return std::abs(x[state].high) * (backward_ ? 1.0 : chain_.leaving[state]);
    }

    [[nodiscard]] double largest_size() const {
        double largest = 0.0;
        for (Index state = 0; state < chain_.states; ++state) {
            largest = (std::max)(largest, size_at(state));
        }
        return largest;
    }

    /// The largest residual among those that are above both the goal and their rounding.
    [[nodiscard]] double worst_residual(double goal, bool with_references) const {
        double worst = 0.0;
        for (Index state = 0; state < chain_.states; ++state) {
            const double size = std::abs(residuals[state].value) * weight(state);
            const double noise = 4 * (residuals[state].error * weight(state) + double_double_roundoff * size_at(state));
            if ((with_references || !chain_.is_reference(state)) && !(size <= (std::max)(goal, noise))) {
                worst = is_finite(size) ? (std::max)(worst, size) : infinity;
            }
        }
        return worst;
    }

    [[nodiscard]] bool covers_half_its_source() const {
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_reference(state) && !(residuals[state].most() <= source[state].high / 2)) {
                return false;
            }
        }
        return true;
    }

    /// Sums what flows into each state, less what flows out, with a running bound on the rounding.
    template <class Number>
    void balance_flows() {
        constexpr bool plain = std::same_as<Number, double>;
        constexpr double unit = plain ? 4 * roundoff : 2 * double_double_roundoff;
        const auto number = [](DoubleDouble value) {
            if constexpr (plain) {
                return value.high;
            } else {
                return value;
            }
        };
        const auto high = [](Number value) { return DoubleDouble{value}.high; };
        struct Balance {
            Number sum;
            double sizes;
        };
        std::vector<Balance> balances(chain_.states);
        const auto add = [&](Balance& balance, Number flow) {
            balance.sum = balance.sum + flow;
            balance.sizes += std::abs(high(flow)) + std::abs(high(balance.sum));
        };
        const double gamma = chain_.gamma;
        for (Index state = 0; state < chain_.states; ++state) {
            add(balances[state], number(source[state]));
            const Number steps = number(x[state]);
            if (high(steps) == 0.0) {
                continue;
            }
            balances[state].sizes += flush_error / unit / 4; // for the products that underflow
            chain_.for_outcomes(state, [&](Index next, double p, bool done) {
                if (done || next != state || gamma < 1.0) {
                    const Number flow = steps * p;
                    add(balances[state], -flow);
                    if (!done) {
                        add(balances[next], gamma < 1.0 ? flow * gamma : flow);
                    }
                }
            });
        }
        for (Index state = 0; state < chain_.states; ++state) {
            const double sum = high(balances[state].sum);
            residuals[state] = {sum, unit * balances[state].sizes + roundoff * std::abs(sum)};
        }
    }

    PolicyChain& chain_;
    bool backward_;
};

} // namespace cellwise::mdp::detail
