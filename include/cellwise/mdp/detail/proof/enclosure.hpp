// The values that have been proved so far, each with its own error bound, and what they say about one row.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/outcome_view.hpp>
#include <cellwise/mdp/detail/proof/advantage.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/model.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <vector>

namespace cellwise::mdp::detail {

/// Makes a row's outcomes with their rewards times `sign`. One that cannot happen is marked as done, so that nothing
/// reads the value of its state.
struct SignedRow {
    TableRow row{};
    double sign = 1.0;

    Outcome operator()(std::size_t index) const {
        const Outcome outcome = row(index);
        return outcome.probability > 0.0
                   ? Outcome{outcome.probability, outcome.next_state, sign * outcome.reward, outcome.done}
                   : Outcome{0.0, 0, 0.0, true};
    }
};

/// What a node is worth if it keeps to one row, in doubles.
struct RowValue {
    double value = 0.0;
    double rounding = 0.0;  // bounds the error of computing it
    double inherited = 0.0; // bounds the error that comes from the next states' values
    bool stays = false;     // the row is sure to stay in its node
    bool trapped = false;   // it may lead to a value of minus infinity
};

/// In each solved state, the optimum and what the policy earns are both within `error` of `value + low`. It always
/// maximises, with the rewards times `sign`.
class Enclosure {
public:
    Enclosure(const PackedTable& model, double discount, double reward_sign, Heartbeat& heartbeat)
        : table(model), gamma(discount), sign(reward_sign),
          row_roundoff((2.0 * static_cast<double>(model.stats.longest_row) + other_roundings) * roundoff),
          value(heartbeat.zeros<double>(model.num_states())), error(heartbeat.zeros<double>(model.num_states())),
          policy(heartbeat.zeros<std::size_t>(model.num_states())) {}

    [[nodiscard]] DoubleDouble precise_value(std::size_t state) const {
        return {value[state], low_.empty() ? 0.0 : low_[state]};
    }

    /// Most models need no low halves, so those take no memory until one is set.
    void set_precise_value(std::size_t state, DoubleDouble precise) {
        if (precise.low != 0.0 || !low_.empty()) {
            low_.resize(value.size());
            low_[state] = precise.low;
        }
        value[state] = precise.high;
    }

    [[nodiscard]] OutcomeView<SignedRow> outcomes(Index row) const {
        return {{{&table, row}, sign}, table.length(row)};
    }

    /// `is_here(state)` says whether a state is in the row's own node.
    template <std::predicate<Index> IsHere>
    [[nodiscard]] CELLWISE_INLINE RowValue row_value(Index row, const IsHere& is_here) const {
        const std::size_t first = table.first_transition[row];
        const std::size_t end = table.first_transition[row + 1];
        double leaving = 0.0;
        double staying = 0.0;
        double sum = 0.0;
        double size = 0.0;
        double inherited = 0.0;
        for (std::size_t at = first; at < end; ++at) {
            const double p = table.probability[at];
            const Index next = table.next_state[at];
            if (p <= 0.0) {
                leaving -= p;
            } else if (is_here(next)) {
                staying += p;
            } else {
                leaving += p;
                sum += p * value[next];
                size += p * std::abs(value[next]);
                inherited += p * error[next];
            }
        }
        double reward = table.row_reward[row];
        double reward_size = std::abs(reward);
        if (!table.reward.empty()) {
            reward = reward_size = 0.0;
            for (std::size_t at = first; at < end; ++at) {
                reward += std::abs(table.probability[at]) * table.reward[at];
                reward_size += std::abs(table.probability[at] * table.reward[at]);
            }
        } else {
            reward *= leaving + staying;
        }
        const double scale = 1.0 / (leaving + (1.0 - gamma) * staying);
        return {(sign * reward + gamma * sum) * scale, (row_roundoff * (reward_size + size) + flush_error) * scale,
                gamma * inherited * scale * (1.0 + row_roundoff), leaving == 0.0, !is_finite(sum)};
    }

    /// The advantage of a row of `state` in double-double arithmetic. It must be able to leave its node. If
    /// `inherits`, the error includes that of the next states' values.
    template <std::predicate<Index> IsHere>
    [[nodiscard]] Advantage precise_advantage(Index state, Index row, const IsHere& is_here, bool inherits) const {
        const bool has_reward = !table.reward.empty() || table.row_reward[row] != 0.0;
        const RowEvaluator<OutcomeView<SignedRow>, Values<IsHere>> terms{
            outcomes(row), {*this, state, is_here}, gamma, has_reward};
        const double leave = terms.leaving();
        Advantage advantage = terms.in_double_doubles(leave);
        for (const Outcome outcome : terms.outcomes) {
            if (inherits && !outcome.done && !terms.values.is_here(outcome.next_state) &&
                error[outcome.next_state] > 0.0) {
                advantage.error += gamma * outcome.probability / leave * error[outcome.next_state] + flush_error;
            }
        }
        advantage.error += row_roundoff * (std::abs(advantage.value) + advantage.error);
        return advantage;
    }

    const PackedTable& table;
    double gamma;
    double sign;
    /// Bounds the relative error of a sum over one row, divided by the row's chance of leaving.
    double row_roundoff;
    std::vector<double> value;
    std::vector<double> error;
    std::vector<std::size_t> policy;

private:
    /// Beyond two for each outcome: the discount, the division, the low half that is left out, and the few sums that
    /// the callers go on to make.
    static constexpr double other_roundings = 16;

    template <class IsHere>
    struct Values {
        const Enclosure& known;
        Index state;
        const IsHere& test;

        [[nodiscard]] DoubleDouble here() const { return known.precise_value(state); }
        [[nodiscard]] DoubleDouble at(std::size_t next) const { return known.precise_value(next); }
        [[nodiscard]] bool is_here(std::size_t next) const { return test(static_cast<Index>(next)); }
    };

    std::vector<double> low_;
};

} // namespace cellwise::mdp::detail
