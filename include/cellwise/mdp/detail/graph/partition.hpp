// A partition of the states into groups, each of which is treated as one node of a quotient model.
#pragma once

#include <cellwise/mdp/detail/check.hpp>

#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Each node is numbered by one of its states, its leader. At first every state is alone.
class Partition {
public:
    explicit Partition(Index states) : leader_(states), size_(states, 1) {
        for (Index state = 0; state < states; ++state) {
            leader_[state] = state;
        }
        next_ = leader_;
    }

    [[nodiscard]] Index node(std::size_t state) const { return leader_[state]; }
    [[nodiscard]] bool leads(Index state) const { return leader_[state] == state; }
    [[nodiscard]] bool alone(Index state) const { return next_[state] == state; }
    /// Going from each state to this one visits all of its node.
    [[nodiscard]] Index next_member(Index state) const { return next_[state]; }

    /// Calls `visit` with each state of the node that `state` leads, if it leads one.
    template <class Visit>
    void for_members(Index state, const Visit& visit) const {
        if (leads(state)) {
            Index member = state;
            do {
                visit(member);
                member = next_[member];
            } while (member != state);
        }
    }

    /// Joins the nodes of two states, and returns whether they were apart. The smaller is relabelled.
    bool merge(Index a, Index b) {
        Index larger = node(a);
        Index smaller = node(b);
        if (larger == smaller) {
            return false;
        }
        if (size_[larger] < size_[smaller]) {
            std::swap(larger, smaller);
        }
        for_members(smaller, [&](Index member) { leader_[member] = larger; });
        size_[larger] += size_[smaller];
        std::swap(next_[larger], next_[smaller]);
        return true;
    }

private:
    std::vector<Index> leader_;
    std::vector<Index> size_;
    std::vector<Index> next_; // a circular list of each node's states
};

} // namespace cellwise::mdp::detail
