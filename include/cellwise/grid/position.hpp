// Places on a grid, and the steps between them.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/detail/printing.hpp>
#include <cellwise/detail/split_mix.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

namespace cellwise {

/// A step: `row` counts down the grid, and `col` to the right.
struct Offset {
    std::int64_t row = 0;
    std::int64_t col = 0;

    /// `row` for axis 0, and `col` for axis 1.
    constexpr std::int64_t& operator[](std::size_t axis) { return axis == 0 ? row : col; }
    constexpr std::int64_t operator[](std::size_t axis) const { return axis == 0 ? row : col; }

    friend constexpr auto operator<=>(const Offset&, const Offset&) = default;
    friend constexpr Offset operator+(Offset a, Offset b) { return {a.row + b.row, a.col + b.col}; }
    friend constexpr Offset operator-(Offset a) { return {-a.row, -a.col}; }
};

/// A cell, with (0, 0) at the top left. Positions sort in row-major order.
struct Position {
    std::int64_t row = 0;
    std::int64_t col = 0;

    /// `row` for axis 0, and `col` for axis 1.
    constexpr std::int64_t& operator[](std::size_t axis) { return axis == 0 ? row : col; }
    constexpr std::int64_t operator[](std::size_t axis) const { return axis == 0 ? row : col; }

    friend constexpr auto operator<=>(const Position&, const Position&) = default;
    friend constexpr Position operator+(Position p, Offset step) { return {p.row + step.row, p.col + step.col}; }
    friend constexpr Position operator-(Position p, Offset step) { return {p.row - step.row, p.col - step.col}; }
    friend constexpr Offset operator-(Position to, Position from) { return {to.row - from.row, to.col - from.col}; }
};

namespace detail {

template <class T>
concept PositionOrOffset = std::same_as<T, Position> || std::same_as<T, Offset>;

template <PositionOrOffset T>
inline constexpr bool prints_as_string<T> = true;

/// An integer of any type, but no `double`, which would be truncated.
struct IntegerFactor {
    template <std::integral Integer>
    constexpr IntegerFactor(Integer given) : value(static_cast<std::int64_t>(given)) {}

    std::int64_t value;
};

} // namespace detail

// The operators below are templates, so that a program's own overloads take precedence over them.

/// Moves a position, or lengthens an offset, by `step`.
template <detail::PositionOrOffset T>
constexpr T& operator+=(T& target, Offset step) {
    return target = target + step;
}

/// The same by the opposite step.
template <detail::PositionOrOffset T>
constexpr T& operator-=(T& target, Offset step) {
    return target = target + -step;
}

/// The step that leads from the end of `b` to the end of `a`.
template <std::same_as<Offset> T>
constexpr Offset operator-(const T& a, Offset b) {
    return a + -b;
}

/// Multiplies both coordinates by an integer.
template <detail::PositionOrOffset T>
constexpr T operator*(const T& pair, detail::IntegerFactor factor) {
    return {pair.row * factor.value, pair.col * factor.value};
}

template <detail::PositionOrOffset T>
constexpr T operator*(detail::IntegerFactor factor, const T& pair) {
    return pair * factor;
}

template <detail::PositionOrOffset T>
constexpr T& operator*=(T& pair, detail::IntegerFactor factor) {
    return pair = pair * factor;
}

/// "(row, col)".
inline std::string to_string(Position p) { return detail::message({"(", p.row, ", ", p.col, ")"}); }

/// "(row, col)".
inline std::string to_string(Offset step) { return to_string(Position{} + step); }

} // namespace cellwise

/// Lets positions and offsets be the keys of unordered containers. As a partial specialisation, it gives way to a
/// program's own.
template <cellwise::detail::PositionOrOffset T>
struct std::hash<T> {
    constexpr std::size_t operator()(const T& value) const noexcept {
        using cellwise::detail::split_mix;
        const std::uint64_t row = split_mix(0, static_cast<std::uint64_t>(value.row));
        return static_cast<std::size_t>(split_mix(row, static_cast<std::uint64_t>(value.col)));
    }
};
