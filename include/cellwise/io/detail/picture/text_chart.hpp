// Line and scatter plots for a terminal.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/error_bars.hpp>
#include <cellwise/io/detail/picture/series.hpp>
#include <cellwise/io/detail/picture/styled_text.hpp>
#include <cellwise/io/detail/picture/text_axis.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail::picture {

/// Draws with Braille patterns, which give each character two columns of four dots.
class TextChart {
public:
    TextChart(StyledText& out, const Chart& chart, const ChartRanges& ranges, int rows)
        : out_(out), chart_(chart), y_(text_axis_down(ranges.y, chart.log_y, rows - 1)),
          gutter_(std::max<std::size_t>(y_.longest_label(), 3) + 2),
          x_(text_axis_across(ranges.x, chart.log_x, static_cast<std::int64_t>(out.columns() - gutter_) - 1)),
          cells_(y_.length + 1, x_.length + 1) {}

    void draw() {
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            const std::vector<ErrorBar> bars = error_bars(chart_, chart_.series[i], x_.range, y_.range);
            const BarStyle bars_style = bar_style(bars, static_cast<double>(cells_.cols()) / least_bar_spacing);
            has_discs_.push_back(!bars.empty() && bars_style == BarStyle::capped &&
                                 chart_.series[i].mark == Mark::points);
            plot_bars(bars, bars_style, i);
            plot(i);
        }
        out_.caption(chart_.title, bold_style);
        out_.caption(chart_.y_label);
        for (std::int64_t row = 0; row < cells_.rows(); ++row) {
            const Tick* tick = y_.tick_at(y_.length - row);
            out_.put(tick != nullptr ? padded(tick->label, gutter_ - 2, 1) + " ┤" : padded("│", gutter_, 1));
            for (const BrailleCell& cell : cells_.row(row)) {
                if (cell.dots != 0) {
                    out_.put(glyph(cell), style(cell.series));
                } else if (cell.bar != nullptr) {
                    out_.put(cell.bar, style(cell.series));
                } else {
                    out_.put(" ");
                }
            }
            out_.end_line();
        }
        draw_x_axis();
        draw_legend();
    }

private:
    static constexpr double least_bar_spacing = 2; // columns

    struct BrailleCell {
        std::uint8_t dots = 0;
        std::size_t series = 0;    // the last one to set a dot here, or else to draw a bar
        const char* bar = nullptr; // a part of an error bar, which shows where there are no dots
    };

    /// A lone series has the terminal's own text colour, in which small dots show best.
    [[nodiscard]] std::string style(std::size_t series) const {
        constexpr std::array<int, series_colour_count> colours{33, 166, 35, 170, 244, 197}; // xterm's
        return chart_.series.size() == 1 ? bold_style : "1;38;5;" + std::to_string(colours[series % colours.size()]);
    }

    /// Without colour, each series after the first has a marker of its own.
    [[nodiscard]] std::string glyph(const BrailleCell& cell) const {
        constexpr std::string_view markers = "o+x*#@";
        if (cell.series > 0 && !out_.has_colour()) {
            return {markers[(cell.series - 1) % markers.size()]};
        }
        if (has_discs_[cell.series]) {
            return "●";
        }
        constexpr char32_t blank_braille = 0x2800;
        std::string text;
        append_utf8(text, blank_braille + cell.dots);
        return text;
    }

    void set_dot(double x, double y, std::size_t series) {
        // Unicode's bit for each dot, by row and column.
        constexpr std::array<std::array<std::uint8_t, braille_cols>, braille_rows> bits{
            {{1, 8}, {2, 16}, {4, 32}, {64, 128}}};
        const Position dot{std::llround(y), std::llround(x)};
        CELLWISE_ASSERT(dot.row >= 0 && dot.col >= 0, "the axes must cover every point");
        BrailleCell& cell = cells_[{dot.row / braille_rows, dot.col / braille_cols}];
        if (cell.dots != 0 && has_discs_[cell.series] && !has_discs_[series]) {
            return; // A fitted line does not hide the points that it passes through.
        }
        cell.dots |=
            bits[static_cast<std::size_t>(dot.row % braille_rows)][static_cast<std::size_t>(dot.col % braille_cols)];
        cell.series = series;
    }

    void plot(std::size_t series) {
        // With a character for each whole x, a point can be two dots wide without touching the next.
        const bool has_room = x_.range.whole && x_.range.high - x_.range.low <= static_cast<double>(x_.length);
        PlotPoint last;
        for_each_point(chart_, chart_.series[series], [&](PlotPoint point, bool joined) {
            const PlotPoint at{x_.range.share(point.x) * braille_cols * static_cast<double>(cells_.cols() - 1),
                               braille_rows / 2.0 + (1 - y_.range.share(point.y)) * braille_rows *
                                                        static_cast<double>(cells_.rows() - 1)};
            const PlotPoint from{std::round(last.x), std::round(last.y)};
            const PlotPoint to{std::round(at.x), std::round(at.y)};
            const int parts =
                joined ? static_cast<int>((std::max)(std::abs(to.x - from.x), std::abs(to.y - from.y))) : 0;
            for (int i = 1; i < parts; ++i) {
                const double t = static_cast<double>(i) / parts;
                set_dot(std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t), series);
            }
            set_dot(at.x, at.y, series);
            if (has_room && chart_.series[series].mark == Mark::points) {
                set_dot(to.x + 1, to.y, series);
            }
            last = at;
        });
    }

    /// Bars are made of whole characters, since in dots they would hide their own points.
    void plot_bars(const std::vector<ErrorBar>& bars, BarStyle style, std::size_t series) {
        for (std::size_t i = 0; i < bars.size(); ++i) {
            const ErrorBar& bar = bars[i];
            if (style == BarStyle::capped) {
                draw_capped(bar, series);
                continue;
            }
            const ErrorBar& before = style == BarStyle::band && bar.joined ? bars[i - 1] : bar;
            const std::int64_t from = column_of(before);
            const std::int64_t parts = std::abs(column_of(bar) - from);
            for (std::int64_t part = 1; part < parts; ++part) {
                const double t = static_cast<double>(part) / static_cast<double>(parts);
                shade(from + (before.x < bar.x ? part : -part), std::lerp(before.low, bar.low, t),
                      std::lerp(before.high, bar.high, t), series);
            }
            shade(column_of(bar), bar.low, bar.high, series);
        }
    }

    [[nodiscard]] std::int64_t column_of(const ErrorBar& bar) const {
        return std::llround(bar.x * braille_cols * static_cast<double>(x_.length)) / braille_cols;
    }

    /// It is whole at the middle of a row.
    [[nodiscard]] double row_of(double share) const { return (1 - share) * static_cast<double>(y_.length); }

    /// A bar less than a row high is left out, as its caps would overstate it.
    void draw_capped(const ErrorBar& bar, std::size_t series) {
        if (row_of(bar.low) - row_of(bar.high) < 1) {
            return;
        }
        const std::int64_t top = std::llround(row_of(bar.high));
        const std::int64_t bottom = std::llround(row_of(bar.low));
        for (std::int64_t row = top; row <= bottom; ++row) {
            const char* part = row == top && !bar.cut_above ? "┬" : row == bottom && !bar.cut_below ? "┴" : "│";
            set_bar({row, column_of(bar)}, part, series);
        }
    }

    /// Shades the characters of a column whose middles are from `low` to `high`, if those are a row or more apart.
    void shade(std::int64_t col, double low, double high, std::size_t series) {
        if (row_of(low) - row_of(high) < 1) {
            return;
        }
        const std::int64_t bottom = std::llround(std::floor(row_of(low)));
        for (std::int64_t row = std::llround(std::ceil(row_of(high))); row <= bottom; ++row) {
            set_bar({row, col}, "░", series);
        }
    }

    void set_bar(Position p, const char* part, std::size_t series) {
        if (cells_[p].dots == 0) {
            cells_[p] = {.series = series, .bar = part};
        }
    }

    void draw_x_axis() {
        out_.put(padded("└", gutter_, 1));
        for (std::int64_t col = 0; col < cells_.cols(); ++col) {
            out_.put(x_.tick_at(col) != nullptr ? "┬" : "─");
        }
        out_.end_line();
        std::string labels;
        for (std::size_t i = 0; i < x_.ticks.size(); ++i) {
            const std::string& label = x_.ticks[i].label;
            const std::size_t centre = gutter_ + static_cast<std::size_t>(x_.places[i]);
            const std::size_t end = (std::min)((std::max)(centre + label.size() / 2 + 1, label.size()), out_.columns());
            if (end >= labels.size() + label.size() + (labels.empty() ? 0 : 1)) {
                labels += padded(label, end - labels.size(), 1);
            }
        }
        out_.caption(labels);
        if (!chart_.x_label.empty()) {
            out_.put(std::string(gutter_, ' ') +
                     padded(out_.fitted(chart_.x_label, gutter_), static_cast<std::size_t>(cells_.cols()), 0.5));
            out_.end_line();
        }
    }

    void draw_legend() {
        constexpr std::size_t symbol_width = 3; // two characters and a space
        constexpr std::size_t entry_gap = 3;
        constexpr std::uint8_t one_dot = 0x04;
        constexpr std::uint8_t two_dots_across = 0x24;
        std::size_t used = 0;
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            const std::string label = out_.fitted(chart_.series[i].label, gutter_ + symbol_width);
            if (chart_.series[i].label.empty()) {
                continue;
            }
            if (used > 0 && used + entry_gap + symbol_width + columns_in(label) > out_.columns()) {
                out_.end_line();
                used = 0;
            }
            const std::size_t gap = used == 0 ? gutter_ : entry_gap;
            const std::uint8_t dots = chart_.series[i].mark == Mark::line ? two_dots_across : one_dot;
            out_.put(std::string(gap, ' '));
            out_.put(repeat(glyph({dots, i}), 2), style(i));
            out_.put(" " + label);
            used += gap + symbol_width + columns_in(label);
        }
        if (used > 0) {
            out_.end_line();
        }
    }

    StyledText& out_;
    const Chart& chart_;
    TextAxis y_;
    std::size_t gutter_; // The columns to the left of the plot.
    TextAxis x_;
    Grid<BrailleCell> cells_;
    std::vector<bool> has_discs_; // For each series. One dot between the halves of a bar would look like a gap.
};

} // namespace cellwise::io::detail::picture
