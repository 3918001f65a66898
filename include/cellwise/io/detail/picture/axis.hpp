// Ranges of numbers, round ticks on them, and numbers as labels.
#pragma once

#include <cellwise/detail/assert.hpp>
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

inline constexpr double largest_double = (std::numeric_limits<double>::max)();

/// It reads the bits, because -ffinite-math-only folds `std::isnan` to false.
constexpr bool is_nan(double value) {
    constexpr std::uint64_t all_but_sign = 0x7fff'ffff'ffff'ffff;
    constexpr std::uint64_t infinity = 0x7ff0'0000'0000'0000;
    return (std::bit_cast<std::uint64_t>(value) & all_but_sign) > infinity;
}

/// The least and greatest of the finite values that were added.
struct ValueRange {
    double low = largest_double;
    double high = -largest_double;
    bool whole = true; // Whether every value was an integer.

    void add(double value) {
        if (is_finite(value)) {
            low = (std::min)(low, value);
            high = (std::max)(high, value);
            whole = whole && std::floor(value) == value;
        }
    }

    [[nodiscard]] bool empty() const { return low > high; }
    [[nodiscard]] double magnitude() const { return (std::max)(std::abs(low), std::abs(high)); }

    /// Where `value` lies, from 0 at `low` or below to 1 at `high` or above. It must not be NaN.
    [[nodiscard]] double share(double value) const {
        CELLWISE_ASSERT(!is_nan(value), "NaN has no place in a range");
        if (value <= low || value >= high) {
            return value <= low ? 0.0 : 1.0;
        }
        // Halving first keeps the differences of huge values finite.
        return magnitude() < largest_double / 2 ? (value - low) / (high - low)
                                                : (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    /// This range, or a wider one if it has no width.
    [[nodiscard]] ValueRange widened() const {
        if (empty() || magnitude() == 0) {
            return {0, 1, whole};
        }
        const double extra = low < high ? 0 : whole ? (std::max)(1.0, std::floor(magnitude() / 10)) : magnitude();
        return {(std::max)(low - extra, -largest_double), (std::min)(high + extra, largest_double), whole};
    }
};

/// `value` as `std::to_chars` writes it, but never "-0". In fixed format it must be under 1e20, to fit the buffer.
inline std::string number_label(double value, std::chars_format format, int precision) {
    if (!is_finite(value)) {
        return is_nan(value) ? "NaN" : value < 0 ? "-inf" : "inf";
    }
    std::array<char, 48> digits{};
    std::string text(digits.data(), std::to_chars(digits.data(), &digits.back(), value, format, precision).ptr);
    return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
}

/// One of the values in `range`, to about three figures, and with the same decimals as the others.
inline std::string value_label(double value, const ValueRange& range) {
    // Outside these sizes, a label is shorter with an exponent.
    constexpr double plain_integers_below = 1e13;
    constexpr double plain_fractions_below = 1e9;
    constexpr double plain_fractions_from = 1e-3;
    constexpr int figures = 3;
    constexpr int most_decimals = 6;
    const double size = range.empty() ? 0 : range.magnitude();
    if (size >= (range.whole ? plain_integers_below : plain_fractions_below) ||
        (size < plain_fractions_from && !range.whole)) {
        return number_label(value, std::chars_format::general, figures);
    }
    // Values that lie close together get more decimals, so that they can be told apart.
    const double scale = range.low < range.high ? (std::min)(size, 10 * (range.high - range.low)) : size;
    const int decimals =
        range.whole ? 0 : std::clamp(figures - 1 - static_cast<int>(std::floor(std::log10(scale))), 0, most_decimals);
    const bool would_read_as_zero = decimals == 0 && value != 0 && std::abs(value) <= 0.5;
    return would_read_as_zero ? number_label(value, std::chars_format::general, 1)
                              : number_label(value, std::chars_format::fixed, decimals);
}

/// More ticks than this are clutter.
inline constexpr int most_axis_intervals = 10;

struct Tick {
    double value = 0;
    std::string label;
};

struct Axis {
    ValueRange range;
    std::vector<Tick> ticks;
    // Only a logarithmic axis has these.
    std::vector<double> minor_ticks{}; // with no labels
    int stride = 0;                    // The decades from each tick to the next, or 0 if ticks are not decades.

    /// In characters.
    [[nodiscard]] std::size_t longest_label() const {
        std::size_t longest = 0;
        for (const Tick& tick : ticks) {
            longest = (std::max)(longest, tick.label.size());
        }
        return longest;
    }
};

/// Whether an axis stops at its data, or goes on to the next tick.
enum class AxisEnds : unsigned char { exact, round };

/// An axis with a tick at each end only, for a range too narrow or too large for round ticks.
inline Axis ends_only(const ValueRange& range) {
    constexpr double past_64_bits = 1e19; // Any cell's row or column is written in full.
    const auto tick = [&](double value) {
        const bool plain = range.whole && range.magnitude() < past_64_bits;
        return Tick{value, plain ? number_label(value, std::chars_format::fixed, 0) : message({value})};
    };
    Axis axis{range, {tick(range.low)}};
    if (range.low < range.high) {
        axis.ticks.push_back(tick(range.high));
    }
    return axis;
}

/// Ticks at multiples of 1, 2 or 5 times a power of ten, about `intervals` of them. `range` must not be empty.
inline Axis make_axis(const ValueRange& range, double intervals, AxisEnds ends) {
    CELLWISE_ASSERT(!range.empty(), "an axis needs a range");
    constexpr double least_step = 1e-300;         // Smaller powers of ten are close to underflow.
    constexpr double least_relative_step = 1e-13; // Closer ticks would differ only in a double's last digits.
    constexpr double greatest_magnitude = largest_double / 8; // An end that is rounded outwards must not overflow.
    intervals = (std::max)(intervals, 2.0);
    const double rough = (std::max)(range.high / intervals - range.low / intervals, range.whole ? 1.0 : 0.0);
    if (rough < least_step || rough < range.magnitude() * least_relative_step ||
        range.magnitude() > greatest_magnitude) {
        return ends_only(range);
    }
    // The step is the first of 1, 2, 5 and 10 units that `rough` exceeds by no more than about a quarter.
    constexpr double most_for_1 = 1.2;
    constexpr double most_for_2 = 2.6;
    constexpr double most_for_5 = 6.25;
    const int exponent = static_cast<int>(std::floor(std::log10(rough * (10 / most_for_5))));
    const double unit = std::pow(10.0, exponent);
    const double step = unit * (rough <= most_for_1 * unit ? 1 : rough <= most_for_2 * unit ? 2 : 5);
    constexpr double slack = 1e-6; // for rounding: 0.3 / 0.1 is a little under 3
    const auto below = [&](double value) { return static_cast<std::int64_t>(std::floor(value / step + slack)); };
    const auto above = [&](double value) { return -below(-value); };
    const std::int64_t first = ends == AxisEnds::round ? below(range.low) : above(range.low);
    const std::int64_t last = ends == AxisEnds::round ? above(range.high) : below(range.high);
    if (last <= first) {
        return ends_only(range);
    }
    // Labels of up to about seven characters are written without an exponent.
    constexpr double plain_below = 1e7;
    constexpr double plain_from = 1e-3;
    constexpr int most_decimals = 4;
    const bool plain =
        range.magnitude() < plain_below && (range.magnitude() >= plain_from || -exponent <= most_decimals);
    Axis axis{range, {}};
    for (std::int64_t i = first; i <= last; ++i) {
        const double value = static_cast<double>(i) * step;
        const int figures = static_cast<int>(std::to_string(i).size()) + 1;
        axis.ticks.push_back({value, plain ? number_label(value, std::chars_format::fixed, (std::max)(0, -exponent))
                                           : number_label(value, std::chars_format::general,
                                                          (std::min)(figures, std::numeric_limits<double>::digits10))});
    }
    if (ends == AxisEnds::round) {
        axis.range = {axis.ticks.front().value, axis.ticks.back().value, range.whole};
    }
    return axis;
}

/// A horizontal axis with as many ticks as fit in `length`, where a label's characters are each `character` wide.
inline Axis make_axis_across(const ValueRange& range, double length, double character, AxisEnds ends) {
    constexpr int gap = 2;            // characters between labels
    constexpr int least_interval = 5; // characters
    for (int intervals = (std::min)(most_axis_intervals, static_cast<int>(length / character / least_interval));;
         --intervals) {
        Axis axis = make_axis(range, intervals, ends);
        const auto needed = static_cast<double>((axis.longest_label() + gap) * axis.ticks.size()) * character;
        if (needed <= length || intervals <= 2) {
            return axis;
        }
    }
}

} // namespace cellwise::io::detail::picture
