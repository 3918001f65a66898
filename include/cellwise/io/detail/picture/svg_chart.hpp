// Line and scatter plots in SVG.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/io/detail/picture/canvas.hpp>
#include <cellwise/io/detail/picture/colour.hpp>
#include <cellwise/io/detail/picture/series.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace cellwise::io::detail::picture {

/// Writes a line's path data. Of a run of points in one column of pixels, only the ends and the extremes can be seen.
class LinePen {
public:
    explicit LinePen(Canvas& canvas) : canvas_(canvas) {}

    void add(Point point, bool joined) {
        if (joined && std::floor(point.x) == std::floor(first_.x)) {
            top_ = point.y < top_.y ? point : top_;
            bottom_ = point.y > bottom_.y ? point : bottom_;
            last_ = point;
            return;
        }
        flush();
        canvas_.put(joined ? "L" : "M", point.x, " ", point.y, joined ? "" : "h.01"); // A lone point shows as a dot.
        first_ = top_ = bottom_ = last_ = point;
    }

    void flush() {
        for (const Point point : {top_, bottom_, last_}) {
            if (point != std::exchange(first_, point)) {
                canvas_.put("L", point.x, " ", point.y);
            }
        }
    }

private:
    Canvas& canvas_;
    Point first_;
    Point top_;
    Point bottom_;
    Point last_;
};

/// The attributes of a series' path. Dots are strokes of almost no length. Once colours repeat, shapes differ.
inline std::string series_paint(const Series& series, std::size_t index) {
    const bool again = index / 6 % 2 == 1;
    const bool line = series.mark == Mark::line;
    const char* width = line ? "2.5" : series.y.size() > 2000 ? "3.5" : "6";
    return message({"fill='none' stroke='", hex(series_colour(index)), "' stroke-width='", width, "' stroke-linecap='",
                    again && !line ? "square" : "round", again && line ? "' stroke-dasharray='5 6'" : "'"});
}

class Panel {
public:
    Panel(const Chart& chart, double width, double height)
        : chart_(chart), bounds_(chart_bounds(chart)), width_(width) {
        for (std::size_t i = 0; i < chart.series.size(); ++i) {
            const Series& series = chart.series[i];
            const char* shape = series.mark == Mark::line ? " d='M-9 0h18'/>" : " d='M0 0h.01'/>";
            legend_.add("<path " + series_paint(series, i) + shape, series.label);
        }
        above_ = (chart.title.empty() ? 4 : 28) + legend_.height(width - 2 * margin);
        below_ = line_height * (chart.x_label.empty() ? 1 : 2) + 10;
        plot_height_ = std::max(height - above_ - below_, 60.0);
        y_ = make_axis(bounds_.y, std::min(plot_height_ / 40, 10.0), Ends::round);
    }

    /// More than was asked for only if the legend leaves no room for the plot.
    [[nodiscard]] double height() const { return above_ + plot_height_ + below_; }

    /// What its labels need to the left of the plot.
    [[nodiscard]] double left() const {
        return margin + (chart_.y_label.empty() ? 0 : line_height) + 8 +
               std::ceil(digit_width * static_cast<double>(y_.longest_label()));
    }

    void draw(Canvas& canvas, double left, double top) const {
        const Axis x = make_axis_across(bounds_.x, width_ - left - 2 * margin, digit_width, Ends::round);
        const double overhang = digit_width * static_cast<double>(x.ticks.back().label.size()) / 2;
        const Box box{left, top + above_, std::max(width_ - left - margin - overhang, 3 * inset), plot_height_};
        const double room = 2 * (width_ - box.middle_x() - margin);
        canvas.text(box.middle_x(), top + 12, chart_.title, {.size = 16, .bold = true}, room);
        legend_.draw(canvas, width_ / 2, box.top - legend_.height(width_ - 2 * margin) - 2, width_ - 2 * margin);
        canvas.text(box.middle_x(), box.bottom() + line_height + 12, chart_.x_label, label_font, room);
        canvas.text(margin + 8, box.middle_y(), chart_.y_label, {.size = label_font.size, .upright = true},
                    box.height + margin);
        draw_axes(canvas, box, x);
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            canvas.put("<path ", series_paint(chart_.series[i], i), " d='");
            draw_series(canvas, box, x, chart_.series[i]);
            canvas.put("'/>\n");
        }
    }

private:
    static constexpr double inset = 8; // Keeps marks off the axes.

    [[nodiscard]] Point place(const Box& box, const Axis& x, Point point) const {
        return {box.left + inset + x.range.share(point.x) * (box.width - 2 * inset),
                box.bottom() - inset - y_.range.share(point.y) * (box.height - 2 * inset)};
    }

    void draw_axes(Canvas& canvas, const Box& box, const Axis& x) const {
        for (const Tick& tick : y_.ticks) {
            const double y = place(box, x, {0, tick.value}).y;
            canvas.line(box.left, y, box.right(), y, 0.13);
            canvas.text(box.left - 7, y, tick.label, {.anchor = "end"});
        }
        for (const Tick& tick : x.ticks) {
            const double at = place(box, x, {tick.value, 0}).x;
            canvas.line(at, box.top, at, box.bottom(), 0.13);
            canvas.text(at, box.bottom() + 14, tick.label);
        }
        canvas.line(box.left, box.top, box.left, box.bottom(), 0.6);
        canvas.line(box.left, box.bottom(), box.right(), box.bottom(), 0.6);
    }

    void draw_series(Canvas& canvas, const Box& box, const Axis& x, const Series& series) const {
        if (series.mark == Mark::line) {
            LinePen pen(canvas);
            for_each_point(series, [&](Point point, bool joined) { pen.add(place(box, x, point), joined); });
            pen.flush();
            return;
        }
        // A dot that would fall almost on another is left out.
        const auto square = [](double pixels) { return static_cast<std::int64_t>(pixels / 2.5); };
        BitGrid taken(square(box.height) + 1, square(box.width) + 1);
        for_each_point(series, [&](Point point, bool /*joined*/) {
            const Point at = place(box, x, point);
            if (const Position p{square(at.y - box.top), square(at.x - box.left)}; !taken[p]) {
                taken.set(p);
                canvas.put("M", at.x, " ", at.y, "h.01");
            }
        });
    }

    const Chart& chart_;
    Bounds bounds_;
    Legend legend_;
    Axis y_;
    double width_;
    double above_ = 0;
    double below_ = 0;
    double plot_height_ = 0;
};

/// The panels share a left edge, so that equal x axes line up.
inline std::string draw_charts(std::span<const Chart> charts, const std::string& title, int width, int panel_height) {
    check_svg_size(width, panel_height, 160);
    std::vector<Panel> panels;
    double left = 0;
    for (const Chart& chart : charts) {
        left = std::max(left, panels.emplace_back(chart, width, panel_height).left());
    }
    Canvas canvas;
    double top = margin + (title.empty() ? 0 : title_height);
    for (const Panel& panel : panels) {
        panel.draw(canvas, left, top);
        top += panel.height();
    }
    return canvas.document(width, top + 4, title);
}

} // namespace cellwise::io::detail::picture
