// What the picture formats share: what to draw, and how to save the result.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/text/file.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cellwise::io {

/// A cell that a heat map can show: an integer, a floating-point number or a bool. It is drawn as a `double`.
template <class T>
concept Numeric = std::is_arithmetic_v<T>;

/// How a heat map looks, with or without arrows. Text is UTF-8, and is shown as it is, never read as markup.
struct HeatMapOptions {
    std::string title{};
    std::string x_label{};
    std::string y_label{};
    /// Names the colour bar.
    std::string value_label{};
    /// The ends of the colour scale, which must be finite and in order. By default, the least and greatest value shown.
    std::optional<double> low{};
    std::optional<double> high{};
    /// Cells to draw as walls, whose values are ignored. It is 0 x 0, or as large as the grid.
    BitGrid walls{};
    /// An ASCII character to write on each cell, or a space for none. It is 0 x 0, or as large as the grid.
    Grid<char> letters{};
    /// The most pixels that an SVG takes, 320 to 8192. It keeps its cells square, so one side is often shorter.
    int width = 720;
    int height = 640;
};

/// How a series is drawn.
enum class Mark : unsigned char { line, points };

/// The points (x[i], y[i]). One that is NaN or infinite, or not positive on a logarithmic axis, is left out, and
/// breaks a line.
struct Series {
    /// Its name in the legend. With none, it is not listed.
    std::string label{};
    /// As long as `y`, or empty for 0, 1, 2 and so on.
    std::vector<double> x{};
    std::vector<double> y{};
    Mark mark = Mark::line;
    /// Empty, or as long as `y`: a bar goes from y[i] - errors[i] to y[i] + errors[i]. None may be negative, and NaN
    /// gives no bar. Many close bars on a line are drawn as a band.
    std::vector<double> errors{};
};

/// Series on one pair of axes, which cover them all and their error bars.
struct Chart {
    std::string title{};
    std::string x_label{};
    std::string y_label{};
    std::vector<Series> series{};
    /// Whether each axis is logarithmic. An error bar that reaches zero on one is cut at the edge of the plot.
    bool log_x = false;
    bool log_y = false;
};

/// Replaces the file at `path` with `picture`. Throws `std::system_error` on any failure, and leaves the old file
/// whole.
inline void save_picture(const std::filesystem::path& path, std::string_view picture) {
    detail::write_file(path, picture);
}

} // namespace cellwise::io
