// Sites and steps of lattices that are not two-dimensional.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/detail/split_mix.hpp>
#include <cellwise/grid/position.hpp>

#include <array>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace cellwise::walk {

/// `D` whole coordinates: a site, or the step from one site to another. `Point<1>` converts from an integer.
template <std::size_t D>
class Point {
public:
    /// The origin.
    constexpr Point() = default;

    template <std::integral... Integers>
        requires(sizeof...(Integers) == D)
    constexpr Point(Integers... coordinates) : coordinates_{static_cast<std::int64_t>(coordinates)...} {}

    /// `axis` must be below `D`.
    constexpr std::int64_t& operator[](std::size_t axis) { return coordinates_[axis]; }
    constexpr std::int64_t operator[](std::size_t axis) const { return coordinates_[axis]; }

    friend constexpr auto operator<=>(const Point&, const Point&) = default;

    /// Without branches, since which coordinate differs is as random as the walk.
    CELLWISE_INLINE friend constexpr bool operator==(const Point& a, const Point& b) {
        std::int64_t difference = 0;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            difference |= a[axis] ^ b[axis];
        }
        return difference == 0;
    }

    CELLWISE_INLINE friend constexpr Point operator+(Point a, const Point& b) {
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            a[axis] += b[axis];
        }
        return a;
    }

    CELLWISE_INLINE friend constexpr Point operator*(Point a, cellwise::detail::IntegerFactor factor) {
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            a[axis] *= factor.value;
        }
        return a;
    }

    CELLWISE_INLINE friend constexpr Point operator-(const Point& a) { return a * -1; }
    CELLWISE_INLINE friend constexpr Point operator-(const Point& a, const Point& b) { return a + -b; }
    CELLWISE_INLINE friend constexpr Point operator*(cellwise::detail::IntegerFactor factor, const Point& a) {
        return a * factor;
    }
    CELLWISE_INLINE friend constexpr Point& operator+=(Point& a, const Point& b) { return a = a + b; }
    CELLWISE_INLINE friend constexpr Point& operator-=(Point& a, const Point& b) { return a = a - b; }
    CELLWISE_INLINE friend constexpr Point& operator*=(Point& a, cellwise::detail::IntegerFactor factor) {
        return a = a * factor;
    }

    /// "(x, y, z)".
    friend std::string to_string(const Point& point) {
        std::string text;
        for (const std::int64_t coordinate : point.coordinates_) {
            text += cellwise::detail::message({text.empty() ? "(" : ", ", coordinate});
        }
        return text + ")";
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Point& point) {
        return out << to_string(point);
    }

private:
    std::array<std::int64_t, D> coordinates_{};
};

} // namespace cellwise::walk

/// Lets points be the keys of unordered containers.
template <std::size_t D>
struct std::hash<cellwise::walk::Point<D>> {
    constexpr std::size_t operator()(const cellwise::walk::Point<D>& point) const noexcept {
        std::uint64_t value = 0;
        for (std::size_t axis = 0; axis < D; ++axis) {
            value = cellwise::detail::split_mix(value, static_cast<std::uint64_t>(point[axis]));
        }
        return static_cast<std::size_t>(value);
    }
};
