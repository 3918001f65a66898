// Line and scatter plots for a terminal.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/series.hpp>
#include <cellwise/io/detail/picture/text_style.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io::detail::picture {

/// An axis whose ticks are a whole number of characters apart, so that each label stands exactly at its value.
struct TextAxis : Axis {
    std::int64_t pitch = 1;

    /// At most `room` characters from the first tick to the last.
    TextAxis(Axis axis, std::int64_t room)
        : Axis(std::move(axis)), pitch(std::max<std::int64_t>(room / intervals(), 1)) {}

    [[nodiscard]] std::int64_t intervals() const { return static_cast<std::int64_t>(ticks.size()) - 1; }
    [[nodiscard]] std::int64_t length() const { return pitch * intervals(); }
};

/// Whole numbers look ragged unless they are a whole number of dots apart. This looks for such an axis, with fewer
/// ticks and at least half the length, and returns `axis` if there is none. A character has `dots` dots along it.
inline TextAxis even_axis(const TextAxis& axis, const Range& data, std::int64_t room, std::int64_t dots) {
    const bool few = data.whole && data.magnitude() < 1e9 && data.high - data.low <= static_cast<double>(room * dots);
    for (std::int64_t intervals = few ? axis.intervals() : 0; intervals >= 2; --intervals) {
        TextAxis even(make_axis(data, static_cast<double>(intervals), Ends::round), room);
        const std::int64_t step = std::llround(even.ticks[1].value - even.ticks[0].value);
        even.pitch -= even.pitch % (step / std::gcd(step, dots));
        if (even.intervals() <= axis.intervals() && 2 * even.length() >= room) {
            return even;
        }
    }
    return axis;
}

/// Draws with Braille patterns, which give each character two columns of four dots.
class TextChart {
public:
    TextChart(Screen& screen, const Chart& chart, const Bounds& bounds, int rows)
        : screen_(screen), chart_(chart), y_(axis_down(bounds.y, rows - 1)),
          gutter_(std::max<std::size_t>(y_.longest_label(), 3) + 2),
          x_(axis_across(bounds.x, static_cast<std::int64_t>(screen.columns() - gutter_) - 1)),
          cells_(y_.length() + 1, x_.length() + 1) {}

    void draw() {
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            plot(i);
        }
        screen_.caption(chart_.title, "1");
        screen_.caption(chart_.y_label);
        for (std::int64_t row = 0; row < cells_.rows(); ++row) {
            const bool tick = row % y_.pitch == 0;
            const std::string& label = y_.ticks[y_.ticks.size() - 1 - static_cast<std::size_t>(row / y_.pitch)].label;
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

    static TextAxis axis_down(const Range& data, std::int64_t room) {
        const double intervals = std::min(static_cast<double>(room) / 3, 10.0);
        return even_axis({make_axis(data, intervals, Ends::round), room}, data, room, 4);
    }

    static TextAxis axis_across(const Range& data, std::int64_t room) {
        return even_axis({make_axis_across(data, static_cast<double>(room), 1, Ends::round), room}, data, room, 2);
    }

    /// A lone series takes the terminal's own ink, in which small dots show best.
    [[nodiscard]] std::string style(std::size_t series) const {
        constexpr std::array<int, 6> colours{33, 166, 35, 170, 244, 197};
        return chart_.series.size() == 1 ? "1" : "1;38;5;" + std::to_string(colours[series % colours.size()]);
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
        // With a character for each whole x, a point can be two dots wide without touching the next.
        const bool roomy = x_.range.whole && x_.range.high - x_.range.low <= static_cast<double>(x_.length());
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
            if (roomy && chart_.series[series].mark == Mark::points) {
                set_dot(to.x + 1, to.y, series);
            }
            last = at;
        });
    }

    void draw_x_axis() {
        const auto pitch = static_cast<std::size_t>(x_.pitch);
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
    TextAxis y_;
    std::size_t gutter_; // The columns to the left of the plot.
    TextAxis x_;
    Grid<Cell> cells_;
};

} // namespace cellwise::io::detail::picture
