// Ticks for a logarithmic axis. Its range and its ticks' values are logarithms to base 10.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/io/detail/picture/axis.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail::picture {

/// The space that an axis has, in pixels or in characters.
struct AxisRoom {
    double length = 0;
    double least_gap = 0; // between ticks
    double character = 0; // The width of one in a label, or 0 where the labels are above one another.

    /// Whether there are enough ticks to show the scale, and their labels stand apart.
    [[nodiscard]] bool fits(const Axis& axis) const {
        constexpr double between_labels = 2; // characters
        constexpr double nearly_half = 0.49; // A tick at each end and one in the middle always fit.
        const std::vector<Tick>& ticks = axis.ticks;
        for (std::size_t i = 1; i < ticks.size(); ++i) {
            const double labels = static_cast<double>(ticks[i - 1].label.size() + ticks[i].label.size()) / 2;
            const double needed = (std::max)(least_gap, (labels + between_labels) * character);
            if (axis.range.share(ticks[i].value) - axis.range.share(ticks[i - 1].value) <
                (std::min)(needed / length, nearly_half)) {
                return false;
            }
        }
        return ticks.size() >= 2 && ticks.size() <= most_axis_intervals + 1;
    }
};

inline ValueRange logarithms_of(const ValueRange& range) {
    return {std::log10(range.low), std::log10(range.high), false};
}

/// `range`, which is positive or empty, or a wider one if the logarithms of its ends are too close to tell apart.
inline ValueRange widened_for_log(const ValueRange& range) {
    constexpr double least_decades = 1e-11; // some 200 times the rounding error in the logarithm of 1e300
    if (range.empty()) {
        return {1, 10};
    }
    if (const ValueRange logs = logarithms_of(range); logs.high - logs.low >= least_decades) {
        return range;
    }
    return {range.low / 2 > 0 ? range.low / 2 : range.low,
            range.high < largest_double / 2 ? range.high * 2 : largest_double, false};
}

/// An axis that covers `logs`. Of `ticks`, only the first and last may lie outside. The axis goes on to those if they
/// are close, or if it needs them to have two: a whole decade more would often leave much of the plot empty.
inline Axis axis_with(std::vector<Tick> ticks, const ValueRange& logs) {
    constexpr double close_share = 0.1;
    const double reach = close_share * (logs.high - logs.low);
    const auto distant = [&](const Tick& tick) {
        return tick.value < logs.low - reach || tick.value > logs.high + reach;
    };
    if (std::ssize(ticks) - std::count_if(ticks.begin(), ticks.end(), distant) >= 2) {
        std::erase_if(ticks, distant);
    }
    Axis axis{logs, std::move(ticks)};
    for (const Tick& tick : axis.ticks) {
        axis.range.add(tick.value);
    }
    return axis;
}

/// Some digits times the powers of ten whose exponents are multiples of `stride`.
struct LogPattern {
    std::string_view digits;
    int stride = 1;

    /// Its ticks, from the last that is not above `logs` to the first that is not below.
    [[nodiscard]] std::vector<Tick> ticks(const ValueRange& logs) const {
        constexpr double slack = 1e-12; // for rounding: log(200) need not be 2 + log(2)
        // More than four zeros are hard to count. Beside a label with an exponent, only those that are no longer
        // without one are plain.
        const bool all_plain = logs.low >= -4 - slack && logs.high <= 4 + slack;
        std::vector<Tick> result;
        for (int exponent = stride * static_cast<int>(std::floor(logs.low / stride));; exponent += stride) {
            for (const char digit : digits) {
                const double value = exponent + std::log10(digit - '0');
                if (value <= logs.low + slack) {
                    result.clear();
                }
                result.push_back({value, label(digit, exponent, all_plain || std::abs(exponent) <= 2)});
                if (value >= logs.high - slack) {
                    return result;
                }
            }
        }
    }

    static std::string label(char digit, int exponent, bool plain) {
        if (!plain) {
            return message({digit, 'e', exponent});
        }
        const std::string zeros(static_cast<std::size_t>(std::abs(exponent)), '0');
        return exponent < 0 ? "0." + zeros.substr(1) + digit : digit + zeros;
    }
};

/// The finest pattern that fits, with minor ticks at each digit or else at each decade, if those would not be crowded.
inline Axis make_decade_axis(const ValueRange& logs, const AxisRoom& room) {
    constexpr double many_decades = 2.8; // Over more than this, labels between the decades are clutter.
    Axis axis;
    // The last stride covers all doubles with three ticks, so it always fits.
    for (const LogPattern pattern : {LogPattern{"12357"},
                                     {"125"},
                                     {"13"},
                                     {"1"},
                                     {"1", 2},
                                     {"1", 3},
                                     {"1", 5},
                                     {"1", 10},
                                     {"1", 20},
                                     {"1", 50},
                                     {"1", 100},
                                     {"1", 200},
                                     {"1", 400}}) {
        if (pattern.digits.size() > 1 && logs.high - logs.low > many_decades) {
            continue;
        }
        axis = axis_with(pattern.ticks(logs), logs);
        if (room.fits(axis)) {
            axis.stride = pattern.digits.size() == 1 ? pattern.stride : 0;
            break;
        }
    }
    // In least gaps. At these lengths, the closest minor ticks are some two and five pixels apart in an SVG.
    constexpr double least_decade_for_digits = 1.5;
    constexpr double least_decade = 0.2;
    const double decade = room.length / room.least_gap / (axis.range.high - axis.range.low);
    if (decade >= least_decade) {
        const LogPattern minor{decade >= least_decade_for_digits && axis.stride <= 1 ? "123456789" : "1"};
        for (const Tick& tick : minor.ticks(axis.range)) {
            const auto same = [&](const Tick& major) { return major.value == tick.value; };
            if (tick.value >= axis.range.low && tick.value <= axis.range.high &&
                std::none_of(axis.ticks.begin(), axis.ticks.end(), same)) {
                axis.minor_ticks.push_back(tick.value);
            }
        }
    }
    return axis;
}

/// The ticks of a linear axis, each at its logarithm: as many as fit, or else the fewest.
inline Axis make_sub_decade_axis(const ValueRange& range, const AxisRoom& room) {
    for (int intervals = most_axis_intervals;; --intervals) {
        std::vector<Tick> ticks;
        for (const Tick& tick : make_axis(range, intervals, AxisEnds::round).ticks) {
            if (tick.value > 0) {
                ticks.push_back({std::log10(tick.value), tick.label});
            }
        }
        Axis axis = axis_with(std::move(ticks), logarithms_of(range));
        if (room.fits(axis) || intervals <= 2) {
            return axis;
        }
    }
}

/// An axis with two ticks or more, for a range from `widened_for_log`.
inline Axis make_log_axis(const ValueRange& range, const AxisRoom& room) {
    CELLWISE_ASSERT(range.low > 0 && range.low < range.high, "a logarithmic axis needs a positive range");
    const ValueRange logs = logarithms_of(range);
    if (range.high / 2 < range.low) { // There may be no whole digit in so narrow a range.
        return make_sub_decade_axis(range, room);
    }
    Axis axis = make_decade_axis(logs, room);
    if (logs.high - logs.low < 1) {
        if (Axis other = make_sub_decade_axis(range, room);
            room.fits(other) && other.ticks.size() > axis.ticks.size()) {
            return other;
        }
    }
    return axis;
}

} // namespace cellwise::io::detail::picture
