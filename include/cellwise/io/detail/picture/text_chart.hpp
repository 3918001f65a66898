// Line and scatter plots for a terminal.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/series.hpp>
#include <cellwise/io/detail/picture/text_style.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

namespace cellwise::io::detail::picture {

/// Draws with Braille patterns, which give each character two columns of four dots.
class TextChart {
public:
    /// Ticks are a whole number of characters apart, so that each label stands exactly at its value.
    TextChart(Screen& screen, const Chart& chart, int rows) : screen_(screen), chart_(chart) {
        const Bounds bounds = chart_bounds(chart);
        y_ = make_axis(bounds.y, std::min((rows - 1) / 3.0, 10.0), Ends::round);
        gutter_ = y_.longest_label() + 2;
        const auto room = static_cast<std::int64_t>(screen.columns()) - static_cast<std::int64_t>(gutter_) - 1;
        x_ = make_axis_across(bounds.x, static_cast<double>(room), 1, Ends::round);
        const auto across = static_cast<std::int64_t>(x_.ticks.size()) - 1;
        const auto down = static_cast<std::int64_t>(y_.ticks.size()) - 1;
        pitch_ = {std::max<std::int64_t>((rows - 1) / down, 1), std::max<std::int64_t>(room / across, 1)};
        cells_ = Grid<Cell>(pitch_.row * down + 1, pitch_.col * across + 1);
    }

    void draw() {
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            plot(i);
        }
        screen_.caption(chart_.title, "1");
        screen_.caption(chart_.y_label);
        for (std::int64_t row = 0; row < cells_.rows(); ++row) {
            const bool tick = row % pitch_.row == 0;
            const std::string& label = y_.ticks[y_.ticks.size() - 1 - static_cast<std::size_t>(row / pitch_.row)].label;
            screen_.put(padded(tick ? label : "", gutter_ - 2, 1) + (tick ? " ┤" : " │"));
            for (const Cell& cell : cells_.row(row)) {
                screen_.put(cell.dots == 0 ? " " : glyph(cell), cell.dots == 0 ? "" : style(cell.series));
            }
            screen_.end_line();
        }
        draw_x_axis();
        draw_legend();
    }

private:
    struct Cell {
        std::uint8_t dots = 0;
        std::size_t series = 0; // The last to touch it.
    };

    static std::string style(std::size_t series) {
        constexpr std::array<int, 6> colours{33, 166, 35, 170, 244, 197};
        return "1;38;5;" + std::to_string(colours[series % colours.size()]);
    }

    /// Without colour, each series after the first has a marker of its own.
    [[nodiscard]] std::string glyph(const Cell& cell) const {
        constexpr std::string_view markers = "o+x*#@";
        if (cell.series > 0 && !screen_.has_colour()) {
            return {markers[(cell.series - 1) % markers.size()]};
        }
        std::string text;
        append_utf8(text, 0x2800U + cell.dots);
        return text;
    }

    void set_dot(double x, double y, std::size_t series) {
        constexpr std::array<std::array<std::uint8_t, 2>, 4> bits{{{1, 8}, {2, 16}, {4, 32}, {64, 128}}};
        const Position dot{std::llround(y), std::llround(x)};
        Cell& cell = cells_[{dot.row / 4, dot.col / 2}];
        cell.dots |= bits[static_cast<std::size_t>(dot.row % 4)][static_cast<std::size_t>(dot.col % 2)];
        cell.series = series;
    }

    void plot(std::size_t series) {
        Point last;
        for_each_point(chart_.series[series], [&](Point point, bool joined) {
            const Point at{x_.range.share(point.x) * 2 * static_cast<double>(cells_.cols() - 1),
                           2 + (1 - y_.range.share(point.y)) * 4 * static_cast<double>(cells_.rows() - 1)};
            const Point from{std::round(last.x), std::round(last.y)};
            const Point to{std::round(at.x), std::round(at.y)};
            const int parts = joined ? static_cast<int>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y))) : 0;
            for (int i = 1; i < parts; ++i) {
                const double t = static_cast<double>(i) / parts;
                set_dot(std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t), series);
            }
            set_dot(at.x, at.y, series);
            last = at;
        });
    }

    void draw_x_axis() {
        const auto pitch = static_cast<std::size_t>(pitch_.col);
        screen_.put(std::string(gutter_ - 1, ' ') + "└┬" + repeat(repeat("─", pitch - 1) + "┬", x_.ticks.size() - 1));
        screen_.end_line();
        std::string labels;
        for (std::size_t i = 0; i < x_.ticks.size(); ++i) {
            const std::string& label = x_.ticks[i].label;
            const std::size_t centre = gutter_ + i * pitch;
            const std::size_t end = std::min(std::max(centre + label.size() / 2 + 1, label.size()), screen_.columns());
            if (end >= labels.size() + label.size() + (labels.empty() ? 0 : 1)) {
                labels += padded(label, end - labels.size(), 1);
            }
        }
        screen_.caption(labels);
        if (!chart_.x_label.empty()) {
            screen_.put(std::string(gutter_, ' ') +
                        padded(screen_.fitted(chart_.x_label, gutter_), static_cast<std::size_t>(cells_.cols()), 0.5));
            screen_.end_line();
        }
    }

    void draw_legend() {
        std::size_t used = 0;
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            const std::string label = screen_.fitted(chart_.series[i].label, gutter_ + 3);
            if (chart_.series[i].label.empty()) {
                continue;
            }
            if (used > 0 && used + columns_in(label) + 6 > screen_.columns()) {
                screen_.end_line();
                used = 0;
            }
            const std::size_t gap = used == 0 ? gutter_ : 3;
            const std::uint8_t dots = chart_.series[i].mark == Mark::line ? 0x24 : 0x04;
            screen_.put(std::string(gap, ' '));
            screen_.put(repeat(glyph({dots, i}), 2), style(i));
            screen_.put(" " + label);
            used += gap + 3 + columns_in(label);
        }
        if (used > 0) {
            screen_.end_line();
        }
    }

    Screen& screen_;
    const Chart& chart_;
    Axis x_;
    Axis y_;
    std::size_t gutter_ = 0; // The columns to the left of the plot.
    Offset pitch_;           // The characters between ticks.
    Grid<Cell> cells_;
};

} // namespace cellwise::io::detail::picture
