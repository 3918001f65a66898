// Models as plain data.
#pragma once

#include <cellwise/mdp.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

/// A model as plain nested lists, with each action's outcomes in one fixed order, so that two can be compared.
template <cellwise::mdp::Model M>
auto listed(const M& model) {
    using Row = std::vector<std::tuple<std::size_t, double, double, bool>>;
    std::vector<std::vector<Row>> states(model.num_states());
    for (std::size_t state = 0; state < states.size(); ++state) {
        for (std::size_t action = 0; action < model.num_actions(state); ++action) {
            Row& row = states[state].emplace_back();
            for (const cellwise::mdp::Outcome o : model.outcomes(state, action)) {
                row.emplace_back(o.next_state, o.probability, o.reward, o.done);
            }
            std::sort(row.begin(), row.end());
        }
    }
    return states;
}
