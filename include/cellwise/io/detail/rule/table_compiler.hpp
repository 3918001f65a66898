// Compiles a rule table to a reduced decision diagram, in three stages.
//
// 1. Each transition becomes paths through a graph, with an edge for each cell. Under `permute` a node stands for the
//    inputs that are still to be matched, in any order, so a transition has at most 2^8 nodes and not 8! paths.
// 2. For each state of the centre, the subset construction turns the transitions into a reduced diagram over the
//    neighbours. The centre goes first because it rules out most transitions.
// 3. A rule tree asks for the centre last, so it is the product of those diagrams. Since they are reduced, this stage
//    visits few nodes that the tree does not keep.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>
#include <cellwise/io/detail/rule/set_graph.hpp>
#include <cellwise/io/detail/rule/table.hpp>
#include <cellwise/io/detail/rule/tree_builder.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::io::detail::rule_format {

/// The results of a function of a list.
class Memo {
public:
    explicit Memo(Budget& budget) : keys_(budget) {}

    /// The place in `results` for `key`. A new one holds `unknown`.
    std::size_t find(const Numbers& key) {
        const std::size_t id = keys_.intern(key);
        results.resize(keys_.size(), unknown);
        return id;
    }

    static constexpr std::uint32_t unknown = ~std::uint32_t{0};
    Numbers results;

private:
    Interner keys_;
};

class TableCompiler {
public:
    /// It adds to the table's sets.
    TableCompiler(Table& table, Budget& budget)
        : table_(table), budget_(budget), graph_(table.states, table.sets, budget), tree_(table.states, budget) {
        const TableNeighbourhood& shape = *table.neighbourhood;
        for (const Offset cell : std::span(RuleTree::order).last(shape.reads_corners ? 9 : 5)) {
            const auto* const found = std::find(shape.cells.data(), shape.cells.data() + shape.size, cell);
            const auto place = static_cast<std::size_t>(found - shape.cells.data());
            is_read_.push_back(place < shape.size);
            if (place < shape.size) {
                places_.push_back(place);
            }
        }
        matches_all_.push_back(graph_.leaf(unchanged));
        while (matches_all_.size() <= shape.size) {
            matches_all_.push_back(graph_.add({table.states, matches_all_.back()}));
        }
    }

    RuleTree compile() {
        memo_.emplace(budget_);
        const Numbers paths = all_paths();

        memo_.emplace(budget_);
        Numbers diagrams;
        for (SetGraph::Branch& centre : graph_.branch(paths)) {
            const std::uint32_t diagram = first_match(places_.size(), std::move(centre.cursors));
            if (diagram != SetGraph::dead_end) {
                diagrams.push_back(cursor_at(diagram, static_cast<std::uint32_t>(centres_.size())));
                centres_.push_back(std::move(centre.states));
            }
        }

        memo_.emplace(budget_);
        const std::uint32_t root = product(is_read_.size(), std::move(diagrams));
        memo_.reset();
        return tree_.finish(table_.neighbourhood->reads_corners, root);
    }

private:
    /// A cursor for each transition and each of its images under the symmetry, tagged with the output.
    Numbers all_paths() {
        const std::size_t size = places_.size();
        const TableSymmetry& symmetry = *table_.symmetry;
        Numbers paths;
        for (const Transition& transition : table_.transitions) {
            const std::uint32_t centre = transition.inputs[0];
            const bool keeps_centre = centre == transition.output && centre < table_.states;
            const auto add_path = [&](std::uint32_t node) {
                budget_.hold(1);
                paths.push_back(cursor_at(graph_.add({centre, node}), keeps_centre ? unchanged : transition.output));
            };
            const NumberSpan ring = std::span(transition.inputs).subspan(1, size);
            if (symmetry.rotations == 0) {
                Numbers sets(ring.begin(), ring.end());
                std::sort(sets.begin(), sets.end());
                add_path(in_any_order(sets));
            }
            for (std::size_t turn = 0; turn < symmetry.rotations; ++turn) {
                add_path(in_order(ring, turn * size / symmetry.rotations, false));
                if (symmetry.reflects) {
                    add_path(in_order(ring, turn * size / symmetry.rotations, true));
                }
            }
        }
        return paths;
    }

    /// A path that matches one image of the ring of neighbours.
    std::uint32_t in_order(NumberSpan ring, std::size_t shift, bool mirrored) {
        std::uint32_t node = matches_all_[0];
        for (std::size_t i = ring.size(); i-- > 0;) {
            const std::size_t place = mirrored ? ring.size() - places_[i] : places_[i];
            node = graph_.add({ring[(place + shift) % ring.size()], node});
        }
        return node;
    }

    /// A node that matches cells to the sorted `sets` in any order.
    std::uint32_t in_any_order(const Numbers& sets) {
        if (sets.empty()) {
            return matches_all_[0];
        }
        const std::size_t key = memo_->find(sets);
        if (memo_->results[key] == Memo::unknown) {
            Numbers edges;
            for (std::size_t i = 0; i < sets.size(); ++i) {
                const Numbers label = i > 0 && sets[i] == sets[i - 1] ? Numbers{} : best_matched_by(sets[i], sets);
                if (!label.empty()) {
                    Numbers rest = sets;
                    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
                    edges.push_back(table_.sets.intern(label));
                    edges.push_back(in_any_order(rest));
                }
            }
            memo_->results[key] = graph_.add(edges);
        }
        return memo_->results[key];
    }

    /// The states of `set` that are in no proper subset of it among `sets`. Nothing is lost by matching a cell to the
    /// smaller of two nested sets, and so most cells have only one edge to take.
    Numbers best_matched_by(std::uint32_t set, const Numbers& sets) {
        const NumberSpan whole = table_.sets[set];
        Numbers states(whole.begin(), whole.end());
        for (const std::uint32_t other : sets) {
            const NumberSpan part = table_.sets[other];
            budget_.spend(whole.size());
            if (part.size() < whole.size() && std::includes(whole.begin(), whole.end(), part.begin(), part.end())) {
                Numbers rest;
                std::set_difference(states.begin(), states.end(), part.begin(), part.end(), std::back_inserter(rest));
                states.swap(rest);
            }
        }
        return states;
    }

    /// Drops the cursors that cannot decide anything, so that lists which mean the same are more often equal.
    void simplify(std::size_t cells_left, Numbers& cursors) {
        seen_.resize(graph_.size());
        std::size_t kept = 0;
        for (const std::uint32_t cursor : cursors) {
            if (!seen_[node_of(cursor)]) {
                seen_[node_of(cursor)] = true;
                cursors[kept++] = cursor;
            }
            if (node_of(cursor) == matches_all_[cells_left]) {
                break;
            }
        }
        cursors.resize(kept);
        for (const std::uint32_t cursor : cursors) {
            seen_[node_of(cursor)] = false;
        }
        while (!cursors.empty() && tag_of(cursors.back()) == unchanged) {
            cursors.pop_back();
        }
        // Order does not matter within a run that has one output.
        for (auto run = cursors.begin(), end = run; run != cursors.end(); run = end) {
            end = std::find_if(run, cursors.end(), [&](std::uint32_t other) { return tag_of(other) != tag_of(*run); });
            if (node_of(*(end - 1)) == matches_all_[cells_left]) {
                cursors.erase(run, end - 1);
                return;
            }
            std::sort(run, end);
        }
    }

    /// A reduced diagram for the output of the first cursor that matches. It has no edges towards `unchanged`.
    std::uint32_t first_match(std::size_t cells_left, Numbers cursors) {
        simplify(cells_left, cursors);
        if (cursors.empty() || cells_left == 0) {
            return cursors.empty() ? SetGraph::dead_end : graph_.leaf(tag_of(cursors[0]));
        }
        const std::size_t key = memo_->find(cursors);
        if (memo_->results[key] == Memo::unknown) {
            std::vector<std::pair<std::uint32_t, std::uint32_t>> child_and_state;
            for (SetGraph::Branch& branch : graph_.branch(cursors)) {
                const std::uint32_t child = first_match(cells_left - 1, std::move(branch.cursors));
                for (std::size_t i = 0; child != SetGraph::dead_end && i < branch.states.size(); ++i) {
                    child_and_state.emplace_back(child, branch.states[i]);
                }
            }
            std::sort(child_and_state.begin(), child_and_state.end());
            Numbers edges;
            Numbers label;
            for (std::size_t i = 0; i < child_and_state.size(); ++i) {
                const auto [child, state] = child_and_state[i];
                label.push_back(state);
                if (i + 1 == child_and_state.size() || child_and_state[i + 1].first != child) {
                    edges.insert(edges.end(), {table_.sets.intern(label), child});
                    label.clear();
                }
            }
            memo_->results[key] = graph_.add(edges);
        }
        return memo_->results[key];
    }

    /// The tree's node of this depth, given a cursor in the diagram of each centre that may still change.
    std::uint32_t product(std::size_t depth, Numbers cursors) {
        cursors.push_back(static_cast<std::uint32_t>(depth));
        const std::size_t key = memo_->find(cursors);
        cursors.pop_back();
        if (memo_->results[key] != Memo::unknown) {
            return memo_->results[key];
        }
        Numbers entries(table_.states);
        if (depth == 1) {
            for (std::uint32_t state = 0; state < table_.states; ++state) {
                entries[state] = state;
            }
            for (const std::uint32_t cursor : cursors) {
                for (const std::uint32_t state : centres_[tag_of(cursor)]) {
                    entries[state] = graph_.value_of(node_of(cursor));
                }
            }
        } else if (!is_read_[is_read_.size() - depth]) {
            entries.assign(table_.states, product(depth - 1, std::move(cursors)));
        } else {
            for (SetGraph::Branch& branch : graph_.branch(cursors)) {
                const std::uint32_t child = product(depth - 1, std::move(branch.cursors));
                for (const std::uint32_t state : branch.states) {
                    entries[state] = child;
                }
            }
        }
        return memo_->results[key] = tree_.add(depth, std::move(entries));
    }

    Table& table_;
    Budget& budget_;
    SetGraph graph_;
    TreeBuilder tree_;
    std::optional<Memo> memo_;        // for the current stage
    std::vector<bool> is_read_;       // for each cell that the tree asks for, whether it is a neighbour in the table
    std::vector<std::size_t> places_; // for each that is, its place among the neighbours of a transition
    Numbers matches_all_;             // for each number of cells, the node that matches whatever they are
    std::vector<Numbers> centres_;    // the states of the centre that each diagram is for
    std::vector<bool> seen_;          // working space for `simplify`, with a flag for each node
};

} // namespace cellwise::io::detail::rule_format
