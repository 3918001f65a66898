// Where a series' error bars lie, and how to draw so many of them.
#pragma once

#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/detail/picture/series.hpp>
#include <cellwise/io/picture.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace cellwise::io::detail::picture {

/// Its places are shares of the axes, from 0 at the left or bottom to 1.
struct ErrorBar {
    double x = 0;
    double low = 0;
    double high = 0;
    bool cut_below = false; // It goes on past the edge of the plot.
    bool cut_above = false;
    bool joined = false; // A line comes to its point from that of the bar before.
};

enum class BarStyle : unsigned char {
    capped, // Each has room to stand apart.
    dense,  // They are too close for caps.
    band,   // They are too close, and lie along a line that never turns back.
};

/// The bars of the points that are shown, on axes with the ranges `x` and `y`.
inline std::vector<ErrorBar> error_bars(const Chart& chart, const Series& series, const ValueRange& x,
                                        const ValueRange& y) {
    std::vector<ErrorBar> bars;
    bool joined = false;
    for (std::size_t i = 0; i < series.errors.size(); ++i) {
        const std::optional<PlotPoint> point = is_nan(series.errors[i]) ? std::nullopt : shown_point(chart, series, i);
        if (point) {
            const double low = coordinate(point->y - series.errors[i], chart.log_y);
            const double high = coordinate(point->y + series.errors[i], chart.log_y);
            bars.push_back({x.share(coordinate(point->x, chart.log_x)), y.share(low), y.share(high),
                            chart.log_y ? low < y.low : !is_finite(low), !is_finite(high), joined});
        }
        joined = point && series.mark == Mark::line;
    }
    return bars;
}

/// One style serves a whole series, even where a logarithmic axis crowds only one end. `capacity` is how many bars
/// could stand apart across the plot.
inline BarStyle bar_style(const std::vector<ErrorBar>& bars, double capacity) {
    constexpr std::size_t few = 16; // So few are told apart even where they overlap.
    std::size_t close = 0;
    bool rightwards = false;
    bool leftwards = false;
    for (std::size_t i = 1; i < bars.size(); ++i) {
        const double step = bars[i].x - bars[i - 1].x;
        close += std::abs(step) * capacity < 1 ? 1U : 0U;
        rightwards = rightwards || (bars[i].joined && step > 0);
        leftwards = leftwards || (bars[i].joined && step < 0);
    }
    if (bars.size() <= few || (static_cast<double>(bars.size()) <= capacity && 2 * close < bars.size())) {
        return BarStyle::capped;
    }
    return rightwards != leftwards ? BarStyle::band : BarStyle::dense;
}

} // namespace cellwise::io::detail::picture
