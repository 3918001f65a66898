// What a policy may draw, for the exact methods.
#pragma once

#include <cellwise/grid/move.hpp>
#include <cellwise/walk/policy.hpp>

#include <cstdint>
#include <type_traits>
#include <vector>

namespace cellwise::walk::detail {

struct NeighbourMove {
    std::int64_t offset = 0; // the neighbour's number
    double probability = 1.0;
};

template <class S>
struct ListedMoveOf : std::type_identity<NeighbourMove> {};

template <LatticeSpace S>
struct ListedMoveOf<S> : std::type_identity<LatticeMove<S::dimensions>> {};

template <Space S>
using ListedMove = ListedMoveOf<S>::type;

/// The moves from `site` at `time`, as the policy lists them.
template <Space S, ListsMoves<S> Policy>
std::vector<ListedMove<S>> raw_moves(const Policy& policy, [[maybe_unused]] const S& space,
                                     [[maybe_unused]] const typename S::Site& site,
                                     [[maybe_unused]] std::uint64_t time) {
    std::vector<ListedMove<S>> moves;
    const auto copy = [&moves](auto&& range) {
        for (const auto& move : range) {
            if constexpr (std::convertible_to<decltype(move), ListedMove<S>>) {
                moves.push_back(move);
            } else {
                moves.push_back({move.offset, move.probability});
            }
        }
    };
    if constexpr (MovesByPlace<Policy, S>) {
        copy(policy.moves(site, time));
    } else if constexpr (SameMovesEverywhere<Policy, S>) {
        copy(policy.moves());
    } else {
        PolicyTraits<Policy>::list(policy, space, site,
                                   [&moves](const typename SpaceTraits<S>::Move& move, double probability) {
                                       moves.push_back({move, probability});
                                   });
    }
    return moves;
}

/// The same, scaled to sum to 1, since a sum that is off by the tolerance would be compounded at every step. Throws
/// `std::invalid_argument` unless they are a probability distribution.
template <Space S, ListsMoves<S> Policy>
std::vector<ListedMove<S>> listed_moves(const Policy& policy, const S& space, const typename S::Site& site,
                                        std::uint64_t time) {
    std::vector<ListedMove<S>> moves = raw_moves(policy, space, site, time);
    const auto owner = [&] {
        return (MovesByPlace<Policy, S> ? message({"at ", site_text(site), " and time ", time, ", "}) : "") +
               "the policy";
    };
    const double sum = checked_sum(moves, owner, []([[maybe_unused]] const auto& offset) {
        if constexpr (LatticeSpace<S>) {
            return within<S::dimensions>(offset, longest_step);
        } else {
            return true;
        }
    });
    for (ListedMove<S>& move : moves) {
        move.probability /= sum;
    }
    return moves;
}

} // namespace cellwise::walk::detail
