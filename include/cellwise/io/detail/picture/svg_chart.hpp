// Line and scatter plots in SVG.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/io/detail/picture/colour.hpp>
#include <cellwise/io/detail/picture/log_axis.hpp>
#include <cellwise/io/detail/picture/series.hpp>
#include <cellwise/io/detail/picture/svg_error_bars.hpp>
#include <cellwise/io/detail/picture/svg_writer.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace cellwise::io::detail::picture {

/// Writes a line's path data. Of consecutive points in one column of pixels it keeps the first, highest, lowest and
/// last, since the line through the others would cover the same pixels.
class PolylineWriter {
public:
    explicit PolylineWriter(SvgWriter& svg) : svg_(svg) {}

    void add(PlotPoint point, bool joined) {
        if (joined && std::floor(point.x) == std::floor(first_.x)) {
            top_ = point.y < top_.y ? point : top_;
            bottom_ = point.y > bottom_.y ? point : bottom_;
            last_ = point;
            return;
        }
        flush();
        svg_.put(joined ? "L" : "M", point.x, " ", point.y, joined ? "" : "h.01"); // A lone point shows as a dot.
        first_ = top_ = bottom_ = last_ = point;
    }

    void flush() {
        for (const PlotPoint point : {top_, bottom_, last_}) {
            if (point != std::exchange(first_, point)) {
                svg_.put("L", point.x, " ", point.y);
            }
        }
    }

private:
    SvgWriter& svg_;
    PlotPoint first_;
    PlotPoint top_;
    PlotPoint bottom_;
    PlotPoint last_;
};

/// The attributes of a series' path. A dot is a very short stroke with round caps. When the colours run out and
/// repeat, lines become dashed and dots become square.
inline std::string series_attributes(const Series& series, std::size_t index) {
    constexpr std::size_t many_points = 2000; // More than this get smaller dots, so that they overlap less.
    const bool again = index / series_colour_count % 2 == 1;
    const bool line = series.mark == Mark::line;
    const char* width = line ? "2.5" : series.y.size() > many_points ? "3.5" : "6";
    return message({"fill='none' stroke='", hex(series_colour(index)), "' stroke-width='", width, "' stroke-linecap='",
                    again && !line ? "square" : "round", again && line ? "' stroke-dasharray='5 6'" : "'"});
}

/// Lays out and draws one chart, which must outlive it.
class ChartPanel {
public:
    ChartPanel(const Chart& chart, double width, double height)
        : chart_(chart), ranges_(chart_ranges(chart)), width_(width) {
        for (std::size_t i = 0; i < chart.series.size(); ++i) {
            const Series& series = chart.series[i];
            const char* shape = series.mark == Mark::line ? " d='M-9 0h18'/>" : " d='M0 0h.01'/>";
            legend_.add("<path " + series_attributes(series, i) + shape, series.label);
        }
        above_ = padding + (chart.title.empty() ? 0 : line_height) + legend_.height(width - 2 * margin);
        below_ = line_height * (chart.x_label.empty() ? 1 : 2) + gap_below;
        plot_height_ = (std::max)(height - above_ - below_, least_plot_height);
        const double intervals = std::min<double>(plot_height_ / tick_spacing, most_axis_intervals);
        y_ = chart.log_y ? make_log_axis(ranges_.y, {plot_height_ - 2 * inset, least_log_tick_spacing})
                         : make_axis(ranges_.y, intervals, AxisEnds::round);
    }

    /// More than was asked for only if the legend leaves no room for the plot.
    [[nodiscard]] double height() const { return above_ + plot_height_ + below_; }

    /// What its labels need to the left of the plot.
    [[nodiscard]] double left() const {
        return margin + (chart_.y_label.empty() ? 0 : line_height) + margin / 2 +
               std::ceil(digit_width * static_cast<double>(y_.longest_label()));
    }

    void draw(SvgWriter& svg, double left, double top) const {
        const double length = width_ - left - 2 * margin;
        const Axis x =
            chart_.log_x
                ? make_log_axis(ranges_.x, {(std::max)(length - 2 * inset, inset), least_log_tick_spacing, digit_width})
                : make_axis_across(ranges_.x, length, digit_width, AxisEnds::round);
        const double overhang = digit_width * static_cast<double>(x.ticks.back().label.size()) / 2;
        const PixelRect box{left, top + above_, (std::max)(width_ - left - margin - overhang, 3 * inset), plot_height_};
        const double room = 2 * (width_ - box.middle_x() - margin);
        svg.text(box.middle_x(), top + line_height / 2, chart_.title, {.size = 16, .bold = true}, room);
        legend_.draw(svg, width_ / 2, box.top - legend_.height(width_ - 2 * margin) - 2, width_ - 2 * margin);
        svg.text(box.middle_x(), box.bottom() + 1.5 * line_height, chart_.x_label, label_style, room);
        svg.text(1.5 * margin, box.middle_y(), chart_.y_label, {.size = label_style.size, .rotated = true},
                 box.height + margin);
        draw_axes(svg, box, x);
        for (std::size_t i = 0; i < chart_.series.size(); ++i) { // first, so that no band tints a line
            ErrorBarWriter(svg, box, inset)
                .draw(error_bars(chart_, chart_.series[i], x.range, y_.range), hex(series_colour(i)));
        }
        for (std::size_t i = 0; i < chart_.series.size(); ++i) {
            svg.put("<path ", series_attributes(chart_.series[i], i), " d='");
            draw_series(svg, box, x, chart_.series[i]);
            svg.put("'/>\n");
        }
    }

private:
    static constexpr double inset = 8; // keeps marks off the axes
    static constexpr double padding = 4;
    static constexpr double gap_below = 10; // between stacked charts
    static constexpr double least_plot_height = 60;
    static constexpr double tick_spacing = 40;
    static constexpr double least_log_tick_spacing = 26; // twice the height of a label
    static constexpr double dot_spacing = 2.5;           // under half a dot's usual width
    static constexpr double grid_line_opacity = 0.13;
    static constexpr double minor_line_opacity = 0.05;

    [[nodiscard]] PlotPoint place(const PixelRect& box, const Axis& x, PlotPoint point) const {
        return {box.left + inset + x.range.share(point.x) * (box.width - 2 * inset),
                box.bottom() - inset - y_.range.share(point.y) * (box.height - 2 * inset)};
    }

    void draw_axes(SvgWriter& svg, const PixelRect& box, const Axis& x) const {
        for (const double value : y_.minor_ticks) {
            const double y = place(box, x, {0, value}).y;
            svg.line(box.left, y, box.right(), y, minor_line_opacity);
        }
        for (const double value : x.minor_ticks) {
            const double at = place(box, x, {value, 0}).x;
            svg.line(at, box.top, at, box.bottom(), minor_line_opacity);
        }
        for (const Tick& tick : y_.ticks) {
            const double y = place(box, x, {0, tick.value}).y;
            svg.line(box.left, y, box.right(), y, grid_line_opacity);
            svg.text(box.left - tick_label_gap, y, tick.label, {.anchor = "end"});
        }
        for (const Tick& tick : x.ticks) {
            const double at = place(box, x, {tick.value, 0}).x;
            svg.line(at, box.top, at, box.bottom(), grid_line_opacity);
            svg.text(at, box.bottom() + tick_label_drop, tick.label);
        }
        svg.line(box.left, box.top, box.left, box.bottom(), axis_opacity);
        svg.line(box.left, box.bottom(), box.right(), box.bottom(), axis_opacity);
    }

    void draw_series(SvgWriter& svg, const PixelRect& box, const Axis& x, const Series& series) const {
        if (series.mark == Mark::line) {
            PolylineWriter polyline(svg);
            for_each_point(chart_, series,
                           [&](PlotPoint point, bool joined) { polyline.add(place(box, x, point), joined); });
            polyline.flush();
            return;
        }
        // A dot that would fall almost on another is left out.
        const auto square = [](double pixels) { return static_cast<std::int64_t>(pixels / dot_spacing); };
        BitGrid taken(square(box.height) + 1, square(box.width) + 1);
        for_each_point(chart_, series, [&](PlotPoint point, bool /*joined*/) {
            const PlotPoint at = place(box, x, point);
            if (const Position p{square(at.y - box.top), square(at.x - box.left)}; !taken[p]) {
                taken.set(p);
                svg.put("M", at.x, " ", at.y, "h.01");
            }
        });
    }

    const Chart& chart_;
    ChartRanges ranges_;
    Legend legend_;
    Axis y_;
    double width_;
    double above_ = 0;
    double below_ = 0;
    double plot_height_ = 0;
};

/// The panels share a left edge, so that equal x axes line up.
inline std::string draw_charts(std::span<const Chart> charts, const std::string& title, int width, int panel_height) {
    check_svg_size(width, panel_height, least_svg_side / 2);
    std::vector<ChartPanel> panels;
    double left = 0;
    for (const Chart& chart : charts) {
        left = (std::max)(left, panels.emplace_back(chart, width, panel_height).left());
    }
    SvgWriter svg;
    double top = margin + (title.empty() ? 0 : title_height);
    for (const ChartPanel& panel : panels) {
        panel.draw(svg, left, top);
        top += panel.height();
    }
    return svg.document(width, top + 4, title);
}

} // namespace cellwise::io::detail::picture
