// Ranges of numbers, round ticks on them, and numbers as labels.
#pragma once

#include <cellwise/detail/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace cellwise::io::detail::picture {

using cellwise::detail::fail;
using cellwise::detail::is_finite;
using cellwise::detail::message;

inline constexpr double largest = std::numeric_limits<double>::max();

/// Like `is_finite`, it reads the bits.
constexpr bool is_nan(double value) { return std::bit_cast<std::uint64_t>(value) << 1 > std::uint64_t{0x7ff} << 53; }

/// The span of the finite values that were added.
struct Range {
    double low = largest;
    double high = -largest;
    bool whole = true; // Every one was an integer.

    void add(double value) {
        if (is_finite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
            whole = whole && std::floor(value) == value;
        }
    }

    [[nodiscard]] bool empty() const { return low > high; }
    [[nodiscard]] double magnitude() const { return std::max(std::abs(low), std::abs(high)); }

    /// Where `value` lies, from 0 at `low` or below to 1 at `high` or above. It must not be NaN.
    [[nodiscard]] double share(double value) const {
        if (value <= low || value >= high) {
            return value <= low ? 0.0 : 1.0;
        }
        return magnitude() < largest / 2 ? (value - low) / (high - low) : (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    /// This range, or a wider one if it has no width.
    [[nodiscard]] Range opened() const {
        if (empty() || magnitude() == 0) {
            return {0, 1, whole};
        }
        const double extra = low < high ? 0 : whole ? std::max(1.0, std::floor(magnitude() / 10)) : magnitude();
        return {std::max(low - extra, -largest), std::min(high + extra, largest), whole};
    }
};

inline std::string number_label(double value, std::chars_format format, int precision) {
    if (!is_finite(value)) {
        return is_nan(value) ? "NaN" : value < 0 ? "-inf" : "inf";
    }
    std::array<char, 48> digits{};
    std::string text(digits.data(), std::to_chars(digits.data(), &digits.back(), value, format, precision).ptr);
    return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
}

/// One of the values in `range`, to about three figures, and with the same decimals as the others.
inline std::string value_label(double value, const Range& range) {
    const double size = range.empty() ? 0 : range.magnitude();
    if (size >= (range.whole ? 1e13 : 1e9) || (size < 1e-3 && !range.whole)) {
        return number_label(value, std::chars_format::general, 3);
    }
    const double detail = range.low < range.high ? std::min(size, 10 * (range.high - range.low)) : size;
    const int decimals = range.whole ? 0 : std::clamp(2 - static_cast<int>(std::floor(std::log10(detail))), 0, 6);
    const bool would_read_as_zero = decimals == 0 && value != 0 && std::abs(value) <= 0.5;
    return would_read_as_zero ? number_label(value, std::chars_format::general, 1)
                              : number_label(value, std::chars_format::fixed, decimals);
}

struct Tick {
    double value = 0;
    std::string label;
};

struct Axis {
    Range range;
    std::vector<Tick> ticks;

    /// In characters.
    [[nodiscard]] std::size_t longest_label() const {
        std::size_t longest = 0;
        for (const Tick& tick : ticks) {
            longest = std::max(longest, tick.label.size());
        }
        return longest;
    }
};

/// Whether an axis stops at its data, or goes on to the next tick.
enum class Ends : unsigned char { exact, round };

/// For a range that has no round numbers which a double can hold and tell apart.
inline Axis ends_only(const Range& range) {
    const auto tick = [&](double value) {
        const bool plain = range.whole && range.magnitude() < 1e19;
        return Tick{value, plain ? number_label(value, std::chars_format::fixed, 0) : message({value})};
    };
    Axis axis{range, {tick(range.low)}};
    if (range.low < range.high) {
        axis.ticks.push_back(tick(range.high));
    }
    return axis;
}

/// Ticks at multiples of 1, 2 or 5 times a power of ten, about `intervals` of them. `range` must not be empty.
inline Axis make_axis(const Range& range, double intervals, Ends ends) {
    intervals = std::max(intervals, 2.0);
    const double rough = std::max(range.high / intervals - range.low / intervals, range.whole ? 1.0 : 0.0);
    if (rough < 1e-300 || rough < range.magnitude() * 1e-13 || range.magnitude() > largest / 8) {
        return ends_only(range);
    }
    const int exponent = static_cast<int>(std::floor(std::log10(rough * 1.6)));
    const double unit = std::pow(10.0, exponent);
    const double step = unit * (rough <= 1.2 * unit ? 1 : rough <= 2.6 * unit ? 2 : 5);
    constexpr double slack = 1e-6; // 0.3 / 0.1 is a little under 3.
    const auto below = [&](double value) { return static_cast<std::int64_t>(std::floor(value / step + slack)); };
    const auto above = [&](double value) { return -below(-value); };
    const std::int64_t first = ends == Ends::round ? below(range.low) : above(range.low);
    const std::int64_t last = ends == Ends::round ? above(range.high) : below(range.high);
    if (last <= first) {
        return ends_only(range);
    }
    const bool plain = range.magnitude() < 1e7 && (range.magnitude() >= 1e-3 || exponent >= -4);
    Axis axis{range, {}};
    for (std::int64_t i = first; i <= last; ++i) {
        const double value = static_cast<double>(i) * step;
        const int figures = static_cast<int>(std::to_string(i).size()) + 1;
        axis.ticks.push_back({value, plain ? number_label(value, std::chars_format::fixed, std::max(0, -exponent))
                                           : number_label(value, std::chars_format::general, std::min(figures, 15))});
    }
    if (ends == Ends::round) {
        axis.range = {axis.ticks.front().value, axis.ticks.back().value, range.whole};
    }
    return axis;
}

/// An axis `length` long whose labels stand side by side, each character taking `character` of it.
inline Axis make_axis_across(const Range& range, double length, double character, Ends ends) {
    for (int intervals = std::min(10, static_cast<int>(length / character / 5));; --intervals) {
        Axis axis = make_axis(range, intervals, ends);
        const auto needed = static_cast<double>((axis.longest_label() + 2) * axis.ticks.size()) * character;
        if (needed <= length || intervals <= 2) {
            return axis;
        }
    }
}

} // namespace cellwise::io::detail::picture
