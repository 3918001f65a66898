// Packs a model in one pass, an action at a time, for callers that cannot read it twice.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/model.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

class TableBuilder {
public:
    TableBuilder() {
        table.first_row.push_back(0);
        table.first_transition.push_back(0);
    }

    /// Checks `outcomes` and moves them to the current state, as its next action. Errors call that action `action`.
    /// There are `states` states so far.
    void end_action(std::size_t action, std::size_t states) {
        checked_index(table.probability.size() + outcomes.size(), "transitions");
        pack_row(table, OneRow{states, outcomes}, table.num_states(), action);
        outcomes.clear();
    }

    /// The same, several times faster, for outcomes of one reward that lead to the states from `first_next` on, in a
    /// table whose rewards never vary within a row. Returns false, and adds nothing, if the row has a fault.
    bool add_dense_action(std::span<const double> probabilities, Index first_next, double reward) {
        double sum = 0.0;
        std::uint64_t signs = 0;
        for (const double probability : probabilities) {
            sum += probability;
            signs |= std::bit_cast<std::uint64_t>(probability);
        }
        if (signs >> 63 != 0 || !(std::abs(sum - 1.0) <= cellwise::detail::probability_tolerance) ||
            !is_finite(reward)) {
            return false;
        }
        table.probability.insert(table.probability.end(), probabilities.begin(), probabilities.end());
        table.next_state.resize(table.probability.size());
        std::iota(table.next_state.begin() + table.first_transition.back(), table.next_state.end(), first_next);
        table.first_transition.push_back(checked_index(table.probability.size(), "transitions"));
        table.row_reward.push_back(reward);
        table.stats.largest_reward = (std::max)(table.stats.largest_reward, std::abs(reward));
        table.stats.add_row(probabilities.size(), sum);
        return true;
    }

    void end_state() {
        table.stats.can_end = table.stats.can_end || table.first_row.back() == table.row_reward.size();
        table.first_row.push_back(static_cast<Index>(table.row_reward.size()));
    }

    /// The size of the table's arrays.
    [[nodiscard]] std::uint64_t bytes() const {
        return sizeof(Index) * (table.first_row.size() + table.first_transition.size() + table.next_state.size()) +
               sizeof(double) * (table.row_reward.size() + table.probability.size() + table.reward.size());
    }

    std::vector<Outcome> outcomes; // of the action that is being added
    PackedTable table;

private:
    struct OneRow {
        std::size_t states;
        std::span<const Outcome> row;

        [[nodiscard]] std::size_t num_states() const { return states; }
        [[nodiscard]] static std::size_t num_actions(std::size_t /*state*/) { return 1; }
        [[nodiscard]] std::span<const Outcome> outcomes(std::size_t /*state*/, std::size_t /*action*/) const {
            return row;
        }
    };
};

} // namespace cellwise::mdp::detail
