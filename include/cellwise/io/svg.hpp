// Heat maps, policies, paths and charts as SVG. It needs no other library.
//
// Each call returns a whole file for `save_picture`. It is well-formed XML in any locale, whatever its labels hold.
#pragma once

#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/svg_chart.hpp>
#include <cellwise/io/detail/picture/svg_map.hpp>
#include <cellwise/io/detail/picture/svg_path.hpp>
#include <cellwise/io/picture.hpp>

#include <concepts>
#include <iterator>
#include <string>
#include <vector>

namespace cellwise::io {

/// `grid` in colour, with a colour bar, and with its numbers where they fit. NaN is light grey, and infinities take the
/// ends of the scale. Where cells would be under four pixels wide it shows the means of blocks of them, so the file
/// stays small. It reads each cell once. Throws `std::invalid_argument` for a bad option.
template <Numeric T>
std::string heat_map_svg(const Grid<T>& grid, const HeatMapOptions& options = {}) {
    return detail::picture::map_svg(grid, nullptr, options);
}

/// The heat map of `values`, with an arrow on each cell but walls and those of `Direction::none`. Where cells are too
/// small, a block of them shows its commonest arrow. Throws `std::invalid_argument` for a bad option, or if the grids
/// differ in extent.
template <Numeric T>
std::string policy_svg(const Grid<T>& values, const Grid<Direction>& policy, const HeatMapOptions& options = {}) {
    return detail::picture::map_svg(values, &policy, options);
}

/// A range of `Position` that can be read more than once.
template <class R>
concept PositionRange = requires(R& range) {
    { std::ranges::begin(range) } -> std::forward_iterator;
    { *std::ranges::begin(range) } -> std::convertible_to<Position>;
    std::ranges::end(range);
};

/// How a path looks.
struct PathOptions {
    std::string title{};
    std::string x_label{};
    std::string y_label{};
    /// Cells to put a dot on, such as those where something was caught, and their name in the legend.
    std::vector<Position> marks{};
    std::string marks_label{};
    /// The most pixels that it takes, 320 to 8192.
    int width = 720;
    int height = 640;
};

namespace detail::picture {
template <class Path>
std::string draw_path(Path& path, const std::optional<Extent>& grid, const PathOptions& options) {
    return draw_path(path, grid, options.marks, options.marks_label,
                     {.title = options.title,
                      .x_label = options.x_label,
                      .y_label = options.y_label,
                      .value_label = "step",
                      .width = options.width,
                      .height = options.height});
}
} // namespace detail::picture

/// A walk on a grid, coloured by the latest step to pass each place, with its start and end marked. A step across more
/// than half of the grid is taken to have wrapped around. If the grid is too large to show its cells, only the visited
/// part is drawn. Time grows with the path, but memory and the file do not. Throws `std::out_of_range` for a position
/// or mark outside `extent`, and `std::invalid_argument` for a bad size.
template <PositionRange Path>
std::string path_svg(Extent extent, Path&& path, const PathOptions& options = {}) {
    return detail::picture::draw_path(path, extent, options);
}

/// The same on an open plane: the picture covers the path, and no step wraps.
template <PositionRange Path>
std::string path_svg(Path&& path, const PathOptions& options = {}) {
    return detail::picture::draw_path(path, std::nullopt, options);
}

/// How a picture of charts looks.
struct ChartOptions {
    /// A title for the whole picture, above those of the charts.
    std::string title{};
    /// In pixels, 320 to 8192.
    int width = 720;
    /// In pixels for each chart, 160 to 8192. A chart grows if its legend would leave no room.
    int height = 340;
};

/// Line and scatter plots with round ticks, labels and a legend. Points that would hide one another are left out.
/// Throws `std::invalid_argument` for a bad size, a negative error, or a series whose vectors differ in length.
inline std::string chart_svg(const Chart& chart, const ChartOptions& options = {}) {
    return detail::picture::draw_charts({&chart, 1}, options.title, options.width, options.height);
}

/// The same for charts stacked from the top down: `chart_svg({values, stakes})`.
inline std::string chart_svg(const std::vector<Chart>& charts, const ChartOptions& options = {}) {
    return detail::picture::draw_charts(charts, options.title, options.width, options.height);
}

} // namespace cellwise::io
