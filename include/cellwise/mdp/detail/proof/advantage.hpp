// How much better an action is than a state's value, with a bound on the rounding error.
//
// It is summed as p * (reward + next value - this value), never as the difference of two large totals. So its sign is
// that of the model with normalised rows, and it is exactly 0 where the values are equal and there is no reward.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/row_kind.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/model.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>

namespace cellwise::mdp::detail {

/// The error of `DoubleDouble` sums, for each term and relative to their magnitude, with a factor of 2 to spare.
inline constexpr double double_double_roundoff = 0x1p-102;

/// The true advantage is within `error` of `value`. Both are divided by the chance of leaving the node, so that `value`
/// is how far the node's value would rise if it kept to this action.
struct Advantage {
    double value = 0.0;
    double error = 0.0;

    [[nodiscard]] double least() const { return value - error; }
    [[nodiscard]] double most() const { return value + error; }
};

/// The values that a row is judged by, as seen from the node that the row belongs to.
template <class V>
concept NodeValues = requires(const V& values, std::size_t state) {
    { values.here() } -> std::same_as<DoubleDouble>;
    { values.at(state) } -> std::same_as<DoubleDouble>;
    { values.is_here(state) } -> std::same_as<bool>;
};

/// Computes one row's advantage. The discount is treated as a chance of 1 - gamma that the episode ends.
template <OutcomeRange Outcomes, NodeValues Values>
struct RowEvaluator {
    Outcomes outcomes;
    Values values;
    double gamma;
    bool has_reward; // false if the expected reward is known to be exactly 0

    /// The chance of leaving the node.
    [[nodiscard]] double leaving() const {
        double sum = 0.0;
        for (const Outcome& outcome : outcomes) {
            const bool stays = !outcome.done && values.is_here(outcome.next_state);
            sum += stays ? (1.0 - gamma) * outcome.probability : outcome.probability;
        }
        return sum;
    }

    /// This is cheap, and enough to rule out most actions.
    [[nodiscard]] Advantage in_doubles(double leave) const {
        const double here = values.here().high;
        double sum = 0.0;
        double size = 0.0;
        for (const Outcome& outcome : outcomes) {
            const double next = outcome.done ? 0.0 : gamma * values.at(outcome.next_state).high;
            sum += outcome.probability * (outcome.reward + next - here);
            size += outcome.probability * (std::abs(outcome.reward) + std::abs(next) + std::abs(here));
        }
        return {sum / leave, terms() * (2 * roundoff * size + underflow) / leave};
    }

    [[nodiscard]] Advantage in_double_doubles(double leave) const {
        const double scale = scale_for(leave);
        const DoubleDouble here = values.here();
        DoubleDouble reward;
        DoubleDouble increase;
        DoubleDouble ending;
        DoubleDouble going_on;
        double size = 0.0;
        bool all_equal = !has_reward;
        for (const Outcome& outcome : outcomes) {
            const double p = outcome.probability * scale;
            if (has_reward && outcome.reward != 0.0) {
                reward = reward + two_product(p, outcome.reward);
                size += p * std::abs(outcome.reward);
            }
            if (outcome.done) {
                ending = ending + p;
                continue;
            }
            const DoubleDouble step = values.at(outcome.next_state) - here;
            increase = increase + step * p;
            size += p * std::abs(step.high);
            all_equal = all_equal && step.high == 0.0;
            going_on = gamma < 1.0 ? going_on + p : going_on;
        }
        if (gamma < 1.0) {
            ending = ending + going_on * two_sum(1.0, -gamma);
            increase = increase * gamma;
        }
        if (all_equal && (ending.high == 0.0 || here.high == 0.0)) {
            return {};
        }
        size += ending.high * std::abs(here.high);
        const double divisor = leave * scale;
        return {(reward + increase - ending * here).high / divisor,
                terms() * (double_double_roundoff * size + underflow) / divisor};
    }

    /// At gamma = 1, the sign of the advantage as `RowKind` bits, with no rounding at all.
    [[nodiscard]] int exact_sign() const {
        Expansion sum;
        for (const Outcome& outcome : outcomes) {
            const DoubleDouble next = outcome.done ? DoubleDouble{} : values.at(outcome.next_state);
            for (const double term : {outcome.reward, next.high, next.low, -values.here().high, -values.here().low}) {
                sum.add_product(outcome.probability, term);
            }
        }
        return sum.sign();
    }

private:
    /// Bounds the absolute error that one term can add by underflow.
    static constexpr double underflow = 0x1p-1020;
    /// The roundings in a row's advantage, beyond one for each outcome.
    static constexpr double extra_terms = 8.0;

    /// A power of two, and so an exact factor, that keeps products with a tiny chance of leaving clear of underflow.
    static double scale_for(double leave) {
        constexpr double tiny = 0x1p-600;
        constexpr double slight = 0x1p-100;
        return leave < tiny ? 1.0 / tiny : leave < slight ? 1.0 / slight : 1.0;
    }

    [[nodiscard]] double terms() const { return static_cast<double>(outcomes.size()) + extra_terms; }
};

} // namespace cellwise::mdp::detail
