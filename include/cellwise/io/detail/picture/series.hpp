// A chart's data, checked and measured.
#pragma once

#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/detail/picture/log_axis.hpp>
#include <cellwise/io/picture.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>

namespace cellwise::io::detail::picture {

struct PlotPoint {
    double x = 0;
    double y = 0;

    friend bool operator==(const PlotPoint&, const PlotPoint&) = default;
};

/// Point `i` of a series, unless the chart's axes have no place for it.
inline std::optional<PlotPoint> shown_point(const Chart& chart, const Series& series, std::size_t i) {
    const PlotPoint point{series.x.empty() ? static_cast<double>(i) : series.x[i], series.y[i]};
    const auto shown = [](double value, bool log) { return is_finite(value) && (!log || value > 0); };
    return shown(point.x, chart.log_x) && shown(point.y, chart.log_y) ? std::optional(point) : std::nullopt;
}

/// Where `value` lies along an axis. On a logarithmic one, what is not positive lies below any range.
inline double coordinate(double value, bool log) {
    return !log ? value : value > 0 ? std::log10(value) : -largest_double;
}

/// Calls `visit(point, joined)` with the coordinates of each point that is shown. `joined` says that a line comes to it
/// from the one before.
template <class Visit>
void for_each_point(const Chart& chart, const Series& series, Visit visit) {
    bool joined = false;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
        const std::optional<PlotPoint> point = shown_point(chart, series, i);
        if (point) {
            visit(PlotPoint{coordinate(point->x, chart.log_x), coordinate(point->y, chart.log_y)}, joined);
        }
        joined = point && series.mark == Mark::line;
    }
}

/// Throws `std::invalid_argument` if the x values or errors differ in length from y, or an error is negative.
inline void check_series(const Series& series, std::size_t index) {
    const std::string name = message({"series ", index, series.label.empty() ? "" : " " + quote(series.label)});
    if (!series.x.empty() && series.x.size() != series.y.size()) {
        fail({name, " has ", series.x.size(), " x values but ", series.y.size(), " y values"});
    }
    if (!series.errors.empty() && series.errors.size() != series.y.size()) {
        fail({name, " has ", series.errors.size(), " errors but ", series.y.size(), " y values"});
    }
    for (std::size_t i = 0; i < series.errors.size(); ++i) {
        if (!is_nan(series.errors[i]) && series.errors[i] < 0) {
            fail({name, " has a negative error, ", series.errors[i], ", at point ", i});
        }
    }
}

/// The lowest value that the axis must show for a bar. A logarithmic axis does not follow one down to nearly zero. A
/// fraction 1/n has a standard error of nearly 1/n, and its bar alone would double the decades.
inline double lowest_to_show(double y, double error, bool log) {
    constexpr double nearly_zero = 0.01; // as a share of y: no error is known more closely than this
    if (!log || y - error > nearly_zero * y) {
        return y - error;
    }
    return y / 2 > 0 ? y / 2 : y; // leaves room to see that the bar goes on
}

/// These are values, and not their logarithms.
struct ChartRanges {
    ValueRange x;
    ValueRange y;
};

/// Ranges that hold every point and its bar, each with its ends apart. Throws as `check_series` does.
inline ChartRanges chart_ranges(const Chart& chart) {
    ChartRanges ranges;
    for (std::size_t index = 0; index < chart.series.size(); ++index) {
        const Series& series = chart.series[index];
        check_series(series, index);
        for (std::size_t i = 0; i < series.y.size(); ++i) {
            if (const std::optional<PlotPoint> point = shown_point(chart, series, i)) {
                ranges.x.add(point->x);
                ranges.y.add(point->y);
                if (!series.errors.empty() && !is_nan(series.errors[i])) {
                    ranges.y.add(point->y + series.errors[i]);
                    ranges.y.add(lowest_to_show(point->y, series.errors[i], chart.log_y));
                }
            }
        }
    }
    return {chart.log_x ? widened_for_log(ranges.x) : ranges.x.widened(),
            chart.log_y ? widened_for_log(ranges.y) : ranges.y.widened()};
}

} // namespace cellwise::io::detail::picture
