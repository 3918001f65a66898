// A chart's data, checked and measured.
#pragma once

#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/picture.hpp>

#include <cstddef>

namespace cellwise::io::detail::picture {

struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(const Point&, const Point&) = default;
};

/// Calls `visit(point, joined)` for each finite point. `joined` says that a line comes to it from the one before.
template <class Visit>
void for_each_point(const Series& series, Visit visit) {
    bool joined = false;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
        const Point point{series.x.empty() ? static_cast<double>(i) : series.x[i], series.y[i]};
        const bool finite = is_finite(point.x) && is_finite(point.y);
        if (finite) {
            visit(point, joined);
        }
        joined = finite && series.mark == Mark::line;
    }
}

struct Bounds {
    Range x;
    Range y;
};

/// Ranges of some width that hold every point. Throws `std::invalid_argument` if an x and its y differ in length.
inline Bounds chart_bounds(const Chart& chart) {
    Bounds bounds;
    for (std::size_t i = 0; i < chart.series.size(); ++i) {
        const Series& series = chart.series[i];
        if (!series.x.empty() && series.x.size() != series.y.size()) {
            fail({"series ", i, series.label.empty() ? "" : " " + quote(series.label), " has ", series.x.size(),
                  " x values but ", series.y.size(), " y values"});
        }
        for_each_point(series, [&](Point point, bool /*joined*/) {
            bounds.x.add(point.x);
            bounds.y.add(point.y);
        });
    }
    return {bounds.x.opened(), bounds.y.opened()};
}

} // namespace cellwise::io::detail::picture
