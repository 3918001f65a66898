// A model's transitions in compressed sparse rows.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/outcome_view.hpp>
#include <cellwise/mdp/model.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace cellwise::mdp::detail {

struct PackedTable;

/// Makes the outcomes of one row, for an `OutcomeView`.
struct TableRow {
    const PackedTable* table = nullptr;
    std::size_t row = 0;

    Outcome operator()(std::size_t index) const;
};

/// Compressed rows, one for each action of each state. It is a `Model` itself.
struct PackedTable {
    std::vector<Index> first_row;        // of each state, and one past the last
    std::vector<Index> first_transition; // of each row, and one past the last
    std::vector<double> row_reward;      // expected
    std::vector<double> probability;     // with the sign bit set where the outcome is done
    std::vector<Index> next_state;
    std::vector<double> reward; // of each transition; empty if every row has only one
    ModelStats stats;
    bool has_done = false;
    bool is_scattered = false; // whether values will mostly be fetched from beyond the L1 cache
    /// The first next state of each row, if the table is dense, and otherwise empty.
    std::vector<Index> first_next;
    double exact_defect = 0.0; // of a dense table: `stats.defect`, but from sums that round only once

    [[nodiscard]] std::size_t num_states() const { return first_row.empty() ? 0 : first_row.size() - 1; }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return first_row[state + 1] - first_row[state]; }
    [[nodiscard]] OutcomeView<TableRow> outcomes(std::size_t state, std::size_t action) const {
        const std::size_t row = first_row[state] + action;
        return {{this, row}, length(row)};
    }

    [[nodiscard]] std::size_t length(std::size_t row) const {
        return first_transition[row + 1] - first_transition[row];
    }
    /// The reward of transition `at`, which is in `row`.
    [[nodiscard]] double reward_at(std::size_t row, std::size_t at) const {
        return reward.empty() ? row_reward[row] : reward[at];
    }
};

inline Outcome TableRow::operator()(std::size_t index) const {
    const std::size_t at = table->first_transition[row] + index;
    return {std::abs(table->probability[at]), table->next_state[at], table->reward_at(row, at),
            std::signbit(table->probability[at])};
}

/// Gives every transition so far a reward of its own. Those of the unfinished last row have `last`.
CELLWISE_NOINLINE inline void spread_rewards(PackedTable& table, double last) {
    table.reward.reserve(table.probability.capacity());
    for (std::size_t row = 0; row < table.row_reward.size(); ++row) {
        table.reward.resize(table.first_transition[row + 1], table.row_reward[row]);
    }
    table.reward.resize(table.probability.size(), last);
}

/// Appends one action's outcomes. `number` gives what the table calls each next state.
template <Model M, std::invocable<std::size_t> Numbering = std::identity>
CELLWISE_INLINE void pack_row(PackedTable& table, const M& model, std::size_t state, std::size_t action,
                              const Numbering& number = {}) {
    double expected = 0.0;
    double first = 0.0;
    bool varies = false;
    check_row(model, state, action, table.stats, [&](const Outcome& outcome) {
        first = table.probability.size() == table.first_transition.back() ? outcome.reward : first;
        varies = varies || std::bit_cast<std::uint64_t>(outcome.reward) != std::bit_cast<std::uint64_t>(first);
        if (varies && table.reward.empty()) {
            spread_rewards(table, first);
        }
        if (!table.reward.empty()) {
            table.reward.push_back(outcome.reward);
        }
        const double probability = std::copysign(outcome.probability, outcome.done ? -1.0 : 1.0);
        const auto next = static_cast<Index>(number(outcome.next_state));
        table.probability.push_back(probability);
        table.next_state.push_back(next);
        table.has_done = table.has_done || outcome.done;
        expected += outcome.probability * outcome.reward;
    });
    const double reward = varies ? expected : first;
    const auto end = static_cast<Index>(table.probability.size());
    table.row_reward.push_back(reward);
    table.first_transition.push_back(end);
}

/// Whether most states lead far from themselves, going by the first outcome of each.
inline bool is_scattered(const PackedTable& table) {
    constexpr std::size_t nearby = 1 << 13; // states, whose values fill 64 kB
    const std::size_t states = table.num_states();
    std::size_t distant = 0;
    for (std::size_t state = 0; state < states; ++state) {
        if (const std::size_t at = table.first_transition[table.first_row[state]]; at < table.next_state.size()) {
            const std::size_t next = table.next_state[at];
            distant += next > state + nearby || state > next + nearby ? 1 : 0;
        }
    }
    return distant > states / 2;
}

/// Rows that are shorter than this, on average, gain nothing from the dense kernel.
inline constexpr std::size_t least_dense_row = 16;

/// Whether the rows are long, and each lists consecutive states, with no outcome that is done.
inline bool is_dense(const PackedTable& table) {
    bool dense = !table.has_done && !table.row_reward.empty() &&
                 table.next_state.size() >= least_dense_row * table.row_reward.size();
    for (std::size_t row = 0; dense && row < table.row_reward.size(); ++row) {
        const Index* const end = table.next_state.data() + table.first_transition[row + 1];
        dense = std::adjacent_find(end - table.length(row), end, [](Index a, Index b) { return b != a + 1; }) == end;
    }
    return dense;
}

/// Sum2 of Ogita, Rump and Oishi, which is as accurate as a sum in twice the precision.
struct CompensatedSum {
    double sum = 0.0;
    double error = 0.0;

    void add(double term) {
        const DoubleDouble next = two_sum(sum, term);
        sum = next.high;
        error += next.low;
    }
};

/// Notes how a finished table is best swept. The rounding of a long row's sums would swamp a fine epsilon, so those of
/// a dense table are made again with more care.
inline void find_layout(PackedTable& table) {
    table.is_scattered = is_scattered(table);
    table.first_next.assign(is_dense(table) ? table.row_reward.size() : 0, 0);
    for (std::size_t row = 0; row < table.first_next.size(); ++row) {
        table.first_next[row] = table.next_state[table.first_transition[row]];
        CompensatedSum mass;
        CompensatedSum earned;
        for (std::size_t at = table.first_transition[row]; at < table.first_transition[row + 1]; ++at) {
            mass.add(table.probability[at]);
            if (!table.reward.empty()) {
                earned.add(table.probability[at] * table.reward[at]);
            }
        }
        table.exact_defect = (std::max)(table.exact_defect, std::abs((mass.sum - 1.0) + mass.error));
        table.row_reward[row] = table.reward.empty() ? table.row_reward[row] : earned.sum + earned.error;
    }
}

/// Packs `count` states, from `first` on. `sizes` comes from checking them, so that each array is allocated once and at
/// its final size.
template <Model M, std::invocable<std::size_t> Numbering>
PackedTable pack_states(const M& model, std::size_t first, std::size_t count, const ModelStats& sizes,
                        const Numbering& number, Heartbeat& heartbeat) {
    PackedTable table;
    table.stats.can_end = sizes.can_end;
    table.probability.reserve(checked_index(sizes.transitions, "transitions"));
    table.next_state.reserve(sizes.transitions);
    table.row_reward.reserve(sizes.rows);
    table.first_transition.reserve(sizes.rows + 1);
    table.first_row.reserve(count + 1);
    table.first_transition.push_back(0);
    table.first_row.push_back(0);
    for (std::size_t state = first; state < first + count; ++state) {
        const auto actions = static_cast<std::size_t>(model.num_actions(state));
        for (std::size_t action = 0; action < actions; ++action) {
            pack_row(table, model, state, action, number);
            heartbeat.tick(table.length(table.row_reward.size() - 1));
        }
        table.first_row.push_back(static_cast<Index>(table.row_reward.size()));
    }
    return table;
}

template <Model M>
PackedTable pack(const M& model, const ModelStats& sizes, Heartbeat& heartbeat) {
    PackedTable table =
        pack_states(model, 0, static_cast<std::size_t>(model.num_states()), sizes, std::identity{}, heartbeat);
    find_layout(table);
    return table;
}

template <Model M>
PackedTable pack(const M& model) {
    Heartbeat silent;
    return pack(model, check_model(model), silent);
}

} // namespace cellwise::mdp::detail
