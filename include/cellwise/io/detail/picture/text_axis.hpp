// A chart's axes, fitted to the rows and columns of a terminal.
#pragma once

#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/detail/picture/log_axis.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace cellwise::io::detail::picture {

// The dots of one Braille character.
inline constexpr int braille_cols = 2;
inline constexpr int braille_rows = 4;

/// An axis whose ticks are a whole number of characters apart, so that each label stands exactly at its value.
struct PitchedAxis : Axis {
    std::int64_t pitch = 1;

    /// At most `room` characters from the first tick to the last.
    PitchedAxis(Axis axis, std::int64_t room)
        : Axis(std::move(axis)), pitch(std::max<std::int64_t>(room / intervals(), 1)) {}

    [[nodiscard]] std::int64_t intervals() const { return static_cast<std::int64_t>(ticks.size()) - 1; }
    [[nodiscard]] std::int64_t length() const { return pitch * intervals(); }
};

/// Whole numbers look unevenly spaced unless they are a whole number of dots apart. This looks for such an axis, with
/// fewer ticks and at least half the length, and returns `axis` if there is none. A character has `dots` dots along it.
inline PitchedAxis even_axis(const PitchedAxis& axis, const ValueRange& data, std::int64_t room, std::int64_t dots) {
    constexpr double greatest_magnitude = 1e9; // Well below this, ticks are exact integers.
    const bool few =
        data.whole && data.magnitude() < greatest_magnitude && data.high - data.low <= static_cast<double>(room * dots);
    for (std::int64_t intervals = few ? axis.intervals() : 0; intervals >= 2; --intervals) {
        PitchedAxis even(make_axis(data, static_cast<double>(intervals), AxisEnds::round), room);
        const std::int64_t step = std::llround(even.ticks[1].value - even.ticks[0].value);
        even.pitch -= even.pitch % (step / std::gcd(step, dots));
        if (even.intervals() <= axis.intervals() && 2 * even.length() >= room) {
            return even;
        }
    }
    return axis;
}

/// An axis along a row or column of characters, which are counted from 0 at its low end.
struct TextAxis : Axis {
    std::int64_t length = 0;          // its last character
    std::vector<std::int64_t> places; // the character of each tick

    explicit TextAxis(const PitchedAxis& linear) : Axis(linear), length(linear.length()) {
        for (std::int64_t i = 0; i <= linear.intervals(); ++i) {
            places.push_back(i * linear.pitch);
        }
    }

    /// Decades are a whole number of characters apart. Other ticks are at the nearest character.
    TextAxis(Axis logarithmic, std::int64_t room) : Axis(std::move(logarithmic)), length(room) {
        if (stride > 0) {
            align_decades();
        }
        for (const Tick& tick : ticks) {
            places.push_back(std::llround(range.share(tick.value) * static_cast<double>(length)));
        }
    }

    /// The tick at a character, or null.
    [[nodiscard]] const Tick* tick_at(std::int64_t place) const {
        const auto found = std::find(places.begin(), places.end(), place);
        return found == places.end() ? nullptr : &ticks[static_cast<std::size_t>(found - places.begin())];
    }

private:
    /// Takes the longest whole pitch that fits, and widens the range to whole characters.
    void align_decades() {
        const double first = ticks.front().value;
        const double last = ticks.back().value;
        const auto intervals = static_cast<std::int64_t>(ticks.size()) - 1;
        for (std::int64_t pitch = length / intervals; pitch > 0; --pitch) {
            const double character = stride / static_cast<double>(pitch); // in decades
            const double before = std::ceil((first - range.low) / character);
            const double after = std::ceil((range.high - last) / character);
            if (const std::int64_t needed = pitch * intervals + std::llround(before + after); needed <= length) {
                range = {first - before * character, last + after * character, false};
                length = needed;
                return;
            }
        }
    }
};

/// A vertical axis with at most `room` rows above its lowest.
inline TextAxis text_axis_down(const ValueRange& data, bool log, std::int64_t room) {
    constexpr double rows_per_tick = 3;
    constexpr double least_rows_per_log_tick = 2;
    if (log) {
        return {make_log_axis(data, {static_cast<double>(room), least_rows_per_log_tick}), room};
    }
    const double intervals = std::min<double>(static_cast<double>(room) / rows_per_tick, most_axis_intervals);
    return TextAxis(even_axis({make_axis(data, intervals, AxisEnds::round), room}, data, room, braille_rows));
}

/// A horizontal axis with at most `room` columns after its first.
inline TextAxis text_axis_across(const ValueRange& data, bool log, std::int64_t room) {
    constexpr double least_columns_per_log_tick = 5;
    const auto length = static_cast<double>(room);
    if (log) {
        return {make_log_axis(data, {length, least_columns_per_log_tick, 1}), room};
    }
    return TextAxis(even_axis({make_axis_across(data, length, 1, AxisEnds::round), room}, data, room, braille_cols));
}

} // namespace cellwise::io::detail::picture
