// Numbers a component's nodes breadth first, and copies their rows in that order.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/proof/component.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/sweep/subproblem.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// The search starts at the best exits. Where moves can be undone, as on a grid, the nodes then come in the order in
/// which values spread. Where they cannot, they come in the reverse of it. Either way it is Cuthill and McKee's order,
/// which keeps elimination narrow and sweeps in the cache, however the model's states were numbered.
class SubproblemBuilder {
public:
    SubproblemBuilder(const Enclosure& known, Component& component, Heartbeat& heartbeat)
        : known_(known), table_(known.table), component_(component), heartbeat_(heartbeat) {}

    /// Sets `component.index` to each member's node. A member of value minus infinity has none.
    void build() {
        const Survey& survey = component_.survey;
        clear(problem.first_row, component_.members.size() + 1).push_back(0);
        clear(problem.first_link, survey.rows + 1).push_back(0);
        clear(problem.reward, survey.rows);
        clear(problem.exit_probability, survey.rows);
        clear(problem.probability, survey.transitions);
        clear(problem.next, survey.transitions);
        clear(leaders, component_.members.size());
        least_exit = 1.0;
        depth = 0;
        for (const Index state : component_.members) {
            component_.index[state] = is_finite(known_.value[state]) ? unnumbered : no_index;
        }
        // Exits that are everywhere say nothing about the way that values spread.
        constexpr std::size_t least_states_per_seed = 8;
        const bool few = survey.seeds.size() * least_states_per_seed <= component_.members.size();
        for (std::size_t i = 0; i < (few ? survey.seeds.size() : 1); ++i) {
            discover(survey.seeds[i]);
        }
        search();
        for (std::size_t i = 0, followed = 0; i < component_.members.size(); search()) {
            // Forbidden rows may have cut the component into parts, which no link leads to.
            discover(followed < unlikely_.size() ? problem.next[unlikely_[followed++]] : component_.members[i++]);
        }
        for (const Index at : std::exchange(unlikely_, {})) {
            problem.next[at] = component_.index[problem.next[at]];
        }
    }

    /// Calls `visit(state, row)` for the model's rows that the node's rows were made from, in order. If the node has
    /// one row more than those, it is for resting.
    template <class Visit>
    void for_rows(Index node, const Visit& visit) const {
        component_.for_node_states(leaders[node], [&](Index state) {
            for (Index row = table_.first_row[state]; row < table_.first_row[state + 1]; ++row) {
                if (component_.use[row] <= RowUse::costless) {
                    visit(state, row);
                }
            }
        });
    }

    Subproblem problem;
    std::vector<Index> leaders; // one state of each node
    double least_exit = 1.0;    // of the rows' exit probabilities
    Index depth = 0;            // of the search

private:
    static constexpr Index unnumbered = no_index - 1;
    /// A link with less than this share of its row's mean probability is followed last, or it would break up the flow.
    static constexpr double unlikely_share = 0.05;

    template <class T>
    static std::vector<T>& clear(std::vector<T>& items, std::size_t room) {
        items.clear();
        items.reserve(room);
        return items;
    }

    CELLWISE_INLINE void discover(Index state) {
        if (component_.index[state] == unnumbered) {
            component_.for_node_states(
                state, [&](Index member) { component_.index[member] = static_cast<Index>(leaders.size()); });
            leaders.push_back(state);
        }
    }

    void search() {
        for (std::size_t level_end = problem.nodes(); problem.nodes() < leaders.size(); append_node()) {
            if (problem.nodes() == level_end) {
                level_end = leaders.size();
                ++depth;
            }
        }
    }

    void append_node() {
        const Index node = problem.nodes();
        for_rows(node, [&](Index /*state*/, Index row) { append_row(node, row); });
        // Where nothing can be lost, any other row is as good as resting, and is the one that a user wants to see.
        if (component_.survey.may_lose || problem.reward.size() == problem.first_row.back()) {
            bool can_rest = false;
            component_.for_node_states(leaders[node], [&](Index state) {
                const auto end = component_.use.begin() + table_.first_row[state + 1];
                can_rest =
                    can_rest || std::find(component_.use.begin() + table_.first_row[state], end, RowUse::idle) != end;
            });
            if (can_rest) {
                close_row(0.0, 1.0);
            }
        }
        problem.first_row.push_back(static_cast<Index>(problem.reward.size()));
        CELLWISE_ASSERT(problem.first_row[node + 1] > problem.first_row[node], "each node must have a row");
    }

    CELLWISE_INLINE void append_row(Index node, Index row) {
        const double gamma = known_.gamma;
        double staying = 0.0;
        double linked = 0.0;
        double exiting = 0.0;
        double reward = 0.0;
        double future = 0.0;
        for (std::size_t at = table_.first_transition[row]; at < table_.first_transition[row + 1]; ++at) {
            const double p = table_.probability[at];
            const Index next = table_.next_state[at];
            reward += std::abs(p) * table_.reward_at(row, at);
            if (p <= 0.0) {
                exiting -= p;
            } else if (component_.index[next] == no_index) {
                exiting += p;
                future += p * known_.value[next];
            } else if (component_.index[next] == node) {
                staying += p;
            } else {
                const bool waits = component_.index[next] == unnumbered &&
                                   p * static_cast<double>(table_.length(row)) < unlikely_share;
                if (waits) {
                    unlikely_.push_back(static_cast<Index>(problem.next.size()));
                } else {
                    discover(next);
                }
                linked += p;
                problem.probability.push_back(p);
                problem.next.push_back(waits ? next : component_.index[next]);
            }
        }
        const double scale = 1.0 / (linked + exiting + (1.0 - gamma) * staying);
        for (std::size_t at = problem.first_link.back(); at < problem.next.size(); ++at) {
            problem.probability[at] *= gamma * scale;
        }
        close_row((known_.sign * reward + gamma * future) * scale,
                  (exiting + (1.0 - gamma) * (linked + staying)) * scale);
        heartbeat_.tick(table_.length(row));
    }

    CELLWISE_INLINE void close_row(double reward, double exit_probability) {
        problem.reward.push_back(reward);
        problem.exit_probability.push_back(exit_probability);
        problem.first_link.push_back(static_cast<Index>(problem.next.size()));
        least_exit = (std::min)(least_exit, exit_probability);
    }

    const Enclosure& known_;
    const PackedTable& table_;
    Component& component_;
    Heartbeat& heartbeat_;
    std::vector<Index> unlikely_; // those links, which hold a state until the search is over
};

} // namespace cellwise::mdp::detail
