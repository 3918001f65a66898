// End components: sets of states in which an agent can stay for ever, and get from any one to any other.
#pragma once

#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/graph/partition.hpp>
#include <cellwise/mdp/detail/graph/transition_graph.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Whether a row that cannot end the episode may lead to another node.
inline bool leaves_node(TransitionGraph& graph, const Partition& nodes, Index row) {
    if (nodes.alone(graph.owner(row))) {
        return graph.does(row, moves);
    }
    const auto outcomes = graph.outcomes(row);
    return std::any_of(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
        return nodes.node(outcome.next_state) != nodes.node(graph.owner(row));
    });
}

/// Finds the maximal end components. It drops the rows that may leave their strongly connected component, and computes
/// the components again, until no row is dropped.
class EndComponentSearch {
public:
    EndComponentSearch(TransitionGraph& graph, Flags allowed, Partition& nodes)
        : graph_(graph), nodes_(nodes), alive_(std::move(allowed)), choices_(graph.states()), queued_(graph.states()),
          inside_(graph.states()) {
        for (Index row = 0; row < graph.rows(); ++row) {
            alive_[row] = alive_[row] && !graph.does(row, ends) && leaves_node(graph, nodes, row);
            choices_[owner(row)] += alive_[row];
        }
    }

    void merge_components() {
        const auto sources = [&](Index node, const auto& visit) {
            for_rows_into(node, [&](Index row) { visit(owner(row)); });
        };
        for (int round = 0;; ++round) {
            const std::vector<Index> component = components(graph_.states(), sources);
            for (Index node = 0; node < graph_.states(); ++node) {
                drop_rows_into(node, [&](Index from) { return component[from] == component[node]; });
            }
            if (lost_a_row_.empty()) {
                for (Index state = 0; state < graph_.states(); ++state) {
                    nodes_.merge(state, component[state]);
                }
                return;
            }
            drop_rows_into_closed_sets(round < plain_rounds ? 0 : local_search_steps);
        }
    }

private:
    /// Most models are finished within this many rounds. A long chain of small components is not, since each round
    /// removes only the last of them. So later rounds also search near each dropped row, for this many steps, for a
    /// closed set.
    static constexpr int plain_rounds = 8;
    static constexpr std::size_t local_search_steps = 256;

    [[nodiscard]] Index owner(Index row) const { return nodes_.node(graph_.owner(row)); }

    template <class Visit>
    void for_rows_into(Index node, const Visit& visit) const {
        nodes_.for_members(node, [&](Index state) {
            for (const Index row : graph_.rows_into(state)) {
                if (alive_[row]) {
                    visit(row);
                }
            }
        });
    }

    template <class Keeps>
    void drop_rows_into(Index node, const Keeps& keeps) {
        for_rows_into(node, [&](Index row) {
            if (!keeps(owner(row))) {
                alive_[row] = 0;
                --choices_[owner(row)];
                if (!std::exchange(queued_[owner(row)], 1)) {
                    lost_a_row_.push_back(owner(row));
                }
            }
        });
    }

    /// A closed set is one that no row leaves. A row that enters it from outside can never be taken twice, so it is in
    /// no end component.
    void drop_rows_into_closed_sets(std::size_t effort) {
        while (!lost_a_row_.empty()) {
            set_.assign(1, lost_a_row_.back());
            lost_a_row_.pop_back();
            queued_[set_[0]] = 0;
            inside_[set_[0]] = 1;
            if (choices_[set_[0]] == 0 || close_set(effort)) {
                for (const Index node : set_) {
                    drop_rows_into(node, [&](Index from) { return inside_[from] != 0; });
                }
            }
            for (const Index node : set_) {
                inside_[node] = 0;
            }
        }
    }

    /// Adds to `set_` all that it can reach. Returns false if that takes more than `effort` steps.
    bool close_set(std::size_t effort) {
        std::size_t spent = 0;
        for (std::size_t next = 0; next < set_.size(); ++next) { // NOLINT(modernize-loop-convert): the set grows
            const Index state = set_[next];
            spent += graph_.end_row(state) - graph_.first_row(state);
            if (spent > effort || !nodes_.alone(state)) {
                return false;
            }
            for (Index row = graph_.first_row(state); row < graph_.end_row(state); ++row) {
                for (const Outcome& outcome : alive_[row] ? graph_.outcomes(row) : std::span<const Outcome>{}) {
                    ++spent;
                    if (!std::exchange(inside_[nodes_.node(outcome.next_state)], 1)) {
                        set_.push_back(nodes_.node(outcome.next_state));
                    }
                }
            }
        }
        return true;
    }

    TransitionGraph& graph_;
    Partition& nodes_;
    Flags alive_;
    std::vector<Index> choices_; // of each node: its rows that are alive
    std::vector<Index> lost_a_row_;
    Flags queued_; // whether a node is in that list
    std::vector<Index> set_;
    Flags inside_;
};

/// Merges each maximal end component of the allowed rows into one node.
inline void merge_end_components(TransitionGraph& graph, const Flags& allowed, Partition& nodes) {
    EndComponentSearch(graph, allowed, nodes).merge_components();
}

} // namespace cellwise::mdp::detail
