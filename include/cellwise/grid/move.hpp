// Steps with probabilities, in which both walks and grid worlds are described.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/position.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace cellwise {

/// A step, and how likely it is. The probabilities in a list of moves sum to 1.
struct Move {
    Offset offset{};
    double probability = 1.0;

    friend constexpr bool operator==(const Move&, const Move&) = default;
};

/// The moves of one who aims for `direction`, but with probability `slip` goes to the left or right of it instead,
/// each equally often. `Direction::none` never slips. Throws `std::invalid_argument` for a bad direction, or unless
/// `slip` is in [0, 1].
inline std::vector<Move> moves_towards(Direction direction, double slip = 0.0) {
    detail::checked_probability(slip, "the probability of slipping");
    const Offset ahead = to_offset(direction);
    if (direction == Direction::none || slip <= 0.0) {
        return {{ahead, 1.0}};
    }
    const Offset left{-ahead.col, ahead.row};
    return {{ahead, 1.0 - slip}, {left, slip / 2}, {-left, slip / 2}};
}

namespace detail {

/// How far a list of probabilities may sum from 1: rounding error, and no more.
inline constexpr double probability_tolerance = 1e-9;

/// The longest step along either axis. With it, no position plus an offset overflows.
inline constexpr std::int64_t longest_step = std::int64_t{1} << 61;

/// Whether every coordinate is from -`limit` to `limit`.
template <std::size_t D, class Coordinates>
CELLWISE_INLINE constexpr bool within(const Coordinates& point, std::int64_t limit) {
    bool inside = true;
    CELLWISE_UNROLL
    for (std::size_t axis = 0; axis < D; ++axis) {
        inside = inside && point[axis] >= -limit && point[axis] <= limit;
    }
    return inside;
}

/// The sum of the probabilities of moves in any space. Throws `std::invalid_argument`, naming `owner()`, unless they
/// are a probability distribution, and each offset `is_short`.
template <class Moves, std::invocable Owner, class IsShort>
double checked_sum(const Moves& moves, const Owner& owner, const IsShort& is_short) {
    double sum = 0.0;
    for (const auto& [offset, probability] : moves) {
        if (!is_probability(probability)) {
            fail({owner(), ": the probability of move ", offset, " must be between 0 and 1, not ", probability});
        }
        if (!is_short(offset)) {
            fail({owner(), ": move ", offset, " is longer than 2^61 cells"});
        }
        sum += probability;
    }
    if (sum < 1.0 - probability_tolerance || sum > 1.0 + probability_tolerance) {
        fail({owner(), ": the probabilities of the moves sum to ", sum, ", not 1"});
    }
    return sum;
}

/// Throws `std::invalid_argument`, naming `owner`, unless `moves` is a probability distribution over usable steps.
inline void check_moves(std::span<const Move> moves, std::string_view owner) {
    checked_sum(moves, [owner] { return owner; }, [](Offset offset) { return within<2>(offset, longest_step); });
}

} // namespace detail
} // namespace cellwise
