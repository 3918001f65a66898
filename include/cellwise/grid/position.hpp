// Places on a grid, and the steps between them.
#pragma once

#include <cellwise/detail/error.hpp>

#include <compare>
#include <cstdint>
#include <string>

namespace cellwise {

/// A step: `row` counts down the grid, and `col` to the right.
struct Offset {
    std::int64_t row = 0;
    std::int64_t col = 0;

    friend constexpr auto operator<=>(const Offset&, const Offset&) = default;
    friend constexpr Offset operator+(Offset a, Offset b) { return {a.row + b.row, a.col + b.col}; }
    friend constexpr Offset operator-(Offset a) { return {-a.row, -a.col}; }
};

/// A cell, with (0, 0) at the top left. Positions sort in row-major order.
struct Position {
    std::int64_t row = 0;
    std::int64_t col = 0;

    friend constexpr auto operator<=>(const Position&, const Position&) = default;
    friend constexpr Position operator+(Position p, Offset step) { return {p.row + step.row, p.col + step.col}; }
    friend constexpr Position operator-(Position p, Offset step) { return {p.row - step.row, p.col - step.col}; }
    friend constexpr Offset operator-(Position to, Position from) { return {to.row - from.row, to.col - from.col}; }
};

/// "(row, col)".
inline std::string to_string(Position p) { return detail::message({"(", p.row, ", ", p.col, ")"}); }

/// "(row, col)".
inline std::string to_string(Offset step) { return to_string(Position{} + step); }

} // namespace cellwise
