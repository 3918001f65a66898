// One strongly connected component, as a model of its own.
#pragma once

#include <cellwise/mdp/detail/check.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

/// Compressed rows for the equations x = max over a node's rows of (reward + the sum of probability * x[next]). Each
/// row is conditioned on leaving its node, so none links to its own node. Its probabilities and its chance of exit sum
/// to 1, and the discount is part of that chance. Neighbouring nodes have nearby numbers.
struct Subproblem {
    std::vector<Index> first_row;  // of each node, and one past the last
    std::vector<Index> first_link; // of each row, and one past the last
    std::vector<double> reward;
    std::vector<double> exit_probability;
    std::vector<double> probability;
    std::vector<Index> next;

    [[nodiscard]] Index nodes() const { return static_cast<Index>(first_row.size() - 1); }
    /// The cost of a pass over all rows, in the unit that the methods' budgets share.
    [[nodiscard]] std::size_t pass_work() const { return next.size() + reward.size(); }
};

/// What a change in each node's value is multiplied by, to be compared with a goal. It has one entry if all are alike.
struct Weights {
    std::span<const double> entries;
    Index mask = entries.size() > 1 ? no_index : 0;

    double operator[](Index node) const { return entries[node & mask]; }
};

} // namespace cellwise::mdp::detail
