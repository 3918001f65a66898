// The four compass directions.
#pragma once

#include <cellwise/grid/position.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cellwise {

/// North is towards row 0, and west towards column 0. `none` stays put.
enum class Direction : std::uint8_t { north, south, east, west, none };

namespace detail {
inline constexpr std::array<Offset, 5> direction_offsets{{{-1, 0}, {1, 0}, {0, 1}, {0, -1}, {0, 0}}};
inline constexpr std::array<std::string_view, 5> direction_names{"north", "south", "east", "west", "none"};
} // namespace detail

/// One step in `direction`.
constexpr Offset to_offset(Direction direction) {
    return detail::direction_offsets[static_cast<std::size_t>(direction)];
}

/// The enumerator's name.
constexpr std::string_view to_string(Direction direction) {
    return detail::direction_names[static_cast<std::size_t>(direction)];
}

} // namespace cellwise
