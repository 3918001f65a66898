// Heat maps, policies and charts as text for a terminal. It needs no other library.
//
// Each call returns lines of UTF-8, and prints nothing.
#pragma once

#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/text_chart.hpp>
#include <cellwise/io/detail/picture/text_map.hpp>
#include <cellwise/io/detail/text/console.hpp>
#include <cellwise/io/picture.hpp>

#include <algorithm>
#include <cstdio>
#include <string>

namespace cellwise::io {

namespace detail::picture {
// The least sizes that leave room for a plot beside its labels.
inline constexpr int least_columns = 32;
inline constexpr int least_chart_rows = 6;
} // namespace detail::picture

/// Where the text will be shown. The defaults describe stdout as it is now.
struct Terminal {
    /// The longest line, 32 to 8192. By default the terminal's width, or else COLUMNS, or else 80.
    int columns = std::clamp(detail::columns_of(stdout), detail::picture::least_columns, detail::picture::longest_side);
    /// The most lines that a chart's plot takes, without its labels: 6 to 8192.
    int chart_rows = 16;
    /// Whether to use escape codes. By default, not for a pipe or a file, under NO_COLOR, or if TERM is dumb or
    /// missing.
    bool colour = detail::shows_colour(stdout);
    /// Whether colours have 24 bits, or are among xterm's 256. By default, COLORTERM says.
    bool true_colour = detail::environment("COLORTERM") == "truecolor" || detail::environment("COLORTERM") == "24bit";
};

namespace detail::picture {
inline StyledText styled_text_for(const Terminal& terminal) {
    check_size("the terminal's columns", terminal.columns, least_columns);
    check_size("the terminal's chart_rows", terminal.chart_rows, least_chart_rows);
    return {terminal.columns, terminal.colour, terminal.true_colour};
}
} // namespace detail::picture

/// `grid` as a table of numbers if that fits, and otherwise as shades. If there are more cells than characters, a shade
/// is the mean of a block of cells. The options'
/// `width` and `height` play no part. It reads each cell once. Throws `std::invalid_argument` for a bad option.
template <Numeric T>
std::string heat_map_text(const Grid<T>& grid, const HeatMapOptions& options = {}, const Terminal& terminal = {}) {
    return detail::picture::map_text(detail::picture::styled_text_for(terminal), grid, nullptr, options);
}

/// The same with arrows, which stay when the numbers do not fit. A block of cells shows its commonest arrow. Throws
/// `std::invalid_argument` for a bad option, or if the grids differ in extent.
template <Numeric T>
std::string policy_text(const Grid<T>& values, const Grid<Direction>& policy, const HeatMapOptions& options = {},
                        const Terminal& terminal = {}) {
    return detail::picture::map_text(detail::picture::styled_text_for(terminal), values, &policy, options);
}

/// Line and scatter plots in Braille dots, eight to a character. Throws `std::invalid_argument` for a bad size, a
/// negative error, or a series whose vectors differ in length.
inline std::string chart_text(const Chart& chart, const Terminal& terminal = {}) {
    detail::picture::StyledText out = detail::picture::styled_text_for(terminal);
    detail::picture::TextChart(out, chart, detail::picture::chart_ranges(chart), terminal.chart_rows).draw();
    return out.text();
}

} // namespace cellwise::io
