// A graph whose edges are labelled with sets of states, and one step of the subset construction on it.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::io::detail::rule_format {

/// A cursor is a node of the graph together with a tag, which it keeps as it moves along edges.
inline constexpr unsigned tag_bits = 9; // enough for a state, or for `unchanged`
constexpr std::uint32_t cursor_at(std::uint32_t node, std::uint32_t tag) { return node << tag_bits | tag; }
constexpr std::uint32_t node_of(std::uint32_t cursor) { return cursor >> tag_bits; }
constexpr std::uint32_t tag_of(std::uint32_t cursor) { return cursor & ((1U << tag_bits) - 1); }

/// Each node asks for the state of one cell. It is a list of edges, each a set of states and then the next node. The
/// sets may overlap, and need not cover every state.
class SetGraph {
public:
    /// The node with no edges.
    static constexpr std::uint32_t dead_end = 0;

    /// States that no edge tells apart, and the cursors that they lead to, in the order of those that they came from.
    struct Branch {
        Numbers states;
        Numbers cursors;
    };

    /// The labels of edges are numbers in `sets`.
    SetGraph(std::uint32_t states, const Interner& sets, Budget& budget)
        : states_(states), sets_(sets), budget_(budget), nodes_(budget) {
        add({});
    }

    std::uint32_t add(const Numbers& edges) {
        const std::uint32_t node = nodes_.intern(edges);
        budget_.check_index(node, node_of(~std::uint32_t{0}));
        return node;
    }

    /// A node where paths end. It has a value in place of edges, and must not be branched from.
    std::uint32_t leaf(std::uint32_t value) { return add({value}); }
    [[nodiscard]] std::uint32_t value_of(std::uint32_t leaf) const { return nodes_[leaf][0]; }

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }

    /// Moves all the cursors past one cell, for every state of it. The branches are in order of their lowest states.
    /// The work is done once for each branch, so states that a table treats alike cost no more than one.
    std::vector<Branch> branch(const Numbers& cursors) {
        find_labels(cursors);
        std::vector<Branch> branches = partition();
        std::uint64_t moves = 0;
        for (const std::uint32_t cursor : cursors) {
            const NumberSpan edges = nodes_[node_of(cursor)];
            for (std::size_t e = 0; e < edges.size(); e += 2) {
                const Numbers& taken = branches_in_set_[edges[e]];
                budget_.spend(taken.size() + 1);
                budget_.hold(taken.size());
                moves += taken.size();
                for (const std::uint32_t index : taken) {
                    branches[index].cursors.push_back(cursor_at(edges[e + 1], tag_of(cursor)));
                }
            }
        }
        budget_.release(moves); // They are counted again if they are kept.
        return branches;
    }

private:
    /// Lists the distinct sets on the edges that leave the cursors.
    void find_labels(const Numbers& cursors) {
        for (const std::uint32_t set : labels_) {
            branches_in_set_[set].clear();
        }
        labels_.clear();
        branches_in_set_.resize(sets_.size());
        for (const std::uint32_t cursor : cursors) {
            const NumberSpan edges = nodes_[node_of(cursor)];
            for (std::size_t e = 0; e < edges.size(); e += 2) {
                if (branches_in_set_[edges[e]].empty()) {
                    branches_in_set_[edges[e]].push_back(0); // `partition` replaces this mark.
                    labels_.push_back(edges[e]);
                }
            }
        }
    }

    /// Partition refinement: each label splits every class of states into those that it has and those that it has not.
    std::vector<Branch> partition() {
        class_of_.assign(states_, 0);
        split_to_.assign(1, 0);
        for (const std::uint32_t set : labels_) {
            budget_.spend(2 * sets_[set].size());
            const std::size_t first_new = split_to_.size();
            for (const std::uint32_t state : sets_[set]) {
                const std::uint32_t old = class_of_[state];
                if (split_to_[old] < first_new) {
                    split_to_[old] = static_cast<std::uint32_t>(split_to_.size());
                    split_to_.push_back(0);
                }
                class_of_[state] = split_to_[old];
            }
        }
        budget_.spend(states_);
        std::vector<Branch> branches;
        constexpr std::uint32_t none = ~std::uint32_t{0};
        Numbers& branch_of_class = split_to_;
        branch_of_class.assign(split_to_.size(), none);
        for (std::uint32_t state = 0; state < states_; ++state) {
            std::uint32_t& index = branch_of_class[class_of_[state]];
            if (index == none) {
                index = static_cast<std::uint32_t>(branches.size());
                branches.emplace_back();
            }
            branches[index].states.push_back(state);
        }
        for (const std::uint32_t set : labels_) {
            branches_in_set_[set].clear();
            for (const std::uint32_t state : sets_[set]) {
                if (const std::uint32_t index = branch_of_class[class_of_[state]]; branches[index].states[0] == state) {
                    branches_in_set_[set].push_back(index);
                }
            }
        }
        return branches;
    }

    std::uint32_t states_;
    const Interner& sets_;
    Budget& budget_;
    Interner nodes_;
    // Working space for `branch`.
    Numbers labels_;
    std::vector<Numbers> branches_in_set_;
    Numbers class_of_;
    Numbers split_to_;
};

} // namespace cellwise::io::detail::rule_format
