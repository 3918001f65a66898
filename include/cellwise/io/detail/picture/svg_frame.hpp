// What surrounds a grid in an SVG: row and column numbers, labels, a colour bar and a legend.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/detail/picture/canvas.hpp>
#include <cellwise/io/detail/picture/colour.hpp>
#include <cellwise/io/picture.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace cellwise::io::detail::picture {

/// Fills `box` with `shades`, except for those equal to `clear`. Each shade is one path, and each run in a row is one
/// stroke of it, which takes a few bytes where a rectangle would take fifty.
inline void draw_shades(Canvas& canvas, const Box& box, const Grid<Shade>& shades, int clear = -1) {
    std::array<std::string, 256> paths;
    std::array<Position, 256> pens{};
    for (Position p{}; p.row < shades.rows(); p = {p.row + 1, 0}) {
        while (p.col < shades.cols()) {
            const Position start = p;
            const Shade shade = shades[p];
            while (p.col < shades.cols() && shades[p] == shade) {
                ++p.col;
            }
            const Offset move = start - std::exchange(pens[shade], p);
            paths[shade] += message({'m', move.col, ' ', move.row, 'h', p.col - start.col});
        }
    }
    canvas.put("<svg x='", box.left, "' y='", box.top, "' width='", box.width, "' height='", box.height,
               "' viewBox='0 -.5 ", shades.cols(), " ", shades.rows(),
               "' preserveAspectRatio='none' fill='none' shape-rendering='crispEdges'>\n");
    for (std::size_t shade = 0; shade < paths.size(); ++shade) {
        if (!paths[shade].empty() && static_cast<int>(shade) != clear) {
            canvas.put("<path stroke='", hex(palette()[shade]), "' d='", paths[shade], "'/>\n");
        }
    }
    canvas.put("</svg>\n");
}

/// The rows or columns that a picture shows. They are doubles because a walk can span all of `std::int64_t`.
struct Span {
    double first = 0;
    double count = 0;

    [[nodiscard]] Range range() const { return {first, first + std::max(count - 1, 0.0)}; }
};

struct ColourBar {
    Range range{0, 1};
    Shade first = 0;
    Shade last = top_shade;
};

/// Lays out a picture of a grid. It takes its labels and size from `options`, which must outlive it.
class Frame {
public:
    Frame(Span rows, Span cols, const ColourBar& bar, Legend legend, const HeatMapOptions& options)
        : rows_(rows), cols_(cols), bar_(bar), legend_(std::move(legend)), options_(options) {
        const double most_width = options.width - 2 * margin;
        const double top = margin + (options.title.empty() ? 4 : title_height);
        const double below = line_height * (options.x_label.empty() ? 1 : 2) + legend_.height(most_width) + margin;
        const double tallest = std::max(options.height - top - below, thinnest);
        const double left = margin + label_room(options.y_label) + ticks_room(axis_down(rows.range(), tallest));
        // The bar's ticks depend on its height, and so on the room that they leave. The most ticks need the most room.
        const double bar_labels = ticks_room(axis_down(bar.range, tallest));
        const double right = bar_gap + bar_width + bar_labels + label_room(options.value_label) + margin;
        const double widest = std::max(options.width - left - right, thinnest);

        double cell = std::min({widest / std::max(cols.count, 1.0), tallest / std::max(rows.count, 1.0), 120.0});
        cell = cell >= 12 ? std::floor(cell) : cell;
        const auto side = [&](Span span) {
            return empty() ? shortest_bar : std::max(std::floor(cell * span.count), thinnest);
        };
        box_ = {0, 0, side(cols), side(rows)};
        const double bar_height = std::max(box_.height, std::min(shortest_bar, tallest));
        const double used = left + box_.width + right;
        width_ = std::max(used, std::min(most_width, std::max(title_font.width(options.title), legend_.width()) + 2) +
                                    2 * margin);
        height_ = top + bar_height + below;
        box_.left = std::floor(empty() ? (width_ - box_.width) / 2 : left + (width_ - used) / 2);
        box_.top = top + std::floor((bar_height - box_.height) / 2);
        bar_box_ = {box_.right() + bar_gap, top, bar_width, bar_height};
    }

    /// Where the cells go.
    [[nodiscard]] const Box& box() const { return box_; }
    [[nodiscard]] double cell_width() const { return box_.width / cols_.count; }
    [[nodiscard]] double cell_height() const { return box_.height / rows_.count; }
    [[nodiscard]] double cell_size() const { return empty() ? 0 : std::min(cell_width(), cell_height()); }

    /// How many squares of `pixels` a side fit in the box.
    [[nodiscard]] Extent capacity(double pixels) const {
        return {static_cast<std::int64_t>(box_.height / pixels), static_cast<std::int64_t>(box_.width / pixels)};
    }

    /// Lines between the cells, if they are large enough. `paint` is the attributes of their stroke.
    void draw_grid_lines(Canvas& canvas, std::string_view paint) const {
        if (cell_size() < 12) {
            return;
        }
        canvas.put("<path ", paint, " shape-rendering='crispEdges' d='");
        for (int row = 1; row < rows_.count; ++row) {
            canvas.put("M", box_.left, " ", box_.top + row * cell_height(), "h", box_.width);
        }
        for (int col = 1; col < cols_.count; ++col) {
            canvas.put("M", box_.left + col * cell_width(), " ", box_.top, "v", box_.height);
        }
        canvas.put("'/>\n");
    }

    /// Adds the surroundings to what `canvas` holds, and returns the file.
    std::string finish(Canvas& canvas) const {
        canvas.open_rect(box_);
        canvas.put("fill='none' stroke='currentColor' stroke-opacity='.4' shape-rendering='crispEdges'/>\n");
        if (empty()) {
            canvas.text(box_.middle_x(), box_.middle_y(), "no cells", label_font);
        } else {
            draw_axes(canvas);
            draw_bar(canvas);
        }
        const double room = width_ - 2 * margin;
        legend_.draw(canvas, width_ / 2, height_ - margin + 4 - legend_.height(room), room);
        return canvas.document(width_, height_, options_.title);
    }

private:
    static constexpr double thinnest = 24;
    static constexpr double shortest_bar = 140;
    static constexpr double bar_gap = 18;
    static constexpr double bar_width = 16;

    static double label_room(const std::string& label) { return label.empty() ? 0 : line_height; }
    static double ticks_room(const Axis& axis) {
        return 8 + std::ceil(digit_width * static_cast<double>(axis.longest_label()));
    }
    static Axis axis_down(const Range& range, double height) {
        return make_axis(range, std::min(height / 36, 8.0), Ends::exact);
    }

    [[nodiscard]] bool empty() const { return rows_.count == 0 || cols_.count == 0; }

    void draw_axes(Canvas& canvas) const {
        const Axis rows = axis_down(rows_.range(), box_.height);
        for (const Tick& tick : rows.ticks) {
            const double y = box_.top + (tick.value - rows_.first + 0.5) * cell_height();
            canvas.line(box_.left - 4, y, box_.left, y, 0.6);
            canvas.text(box_.left - 7, y, tick.label, {.anchor = "end"});
        }
        for (const Tick& tick : make_axis_across(cols_.range(), box_.width, digit_width, Ends::exact).ticks) {
            const double x = box_.left + (tick.value - cols_.first + 0.5) * cell_width();
            canvas.line(x, box_.bottom(), x, box_.bottom() + 4, 0.6);
            canvas.text(x, box_.bottom() + 14, tick.label);
        }
        const double x_room = 2 * std::min(box_.middle_x(), width_ - box_.middle_x()) - margin;
        canvas.text(box_.middle_x(), box_.bottom() + line_height + 12, options_.x_label, label_font, x_room);
        draw_upright(canvas, box_.left - ticks_room(rows) - 14, options_.y_label);
    }

    void draw_bar(Canvas& canvas) const {
        Grid<Shade> strip(64, 1);
        for (const Position p : strip.extent().positions()) {
            strip[p] = static_cast<Shade>(bar_.last - (bar_.last - bar_.first) * p.row / (strip.rows() - 1));
        }
        draw_shades(canvas, bar_box_, strip);
        const Axis axis = axis_down(bar_.range, bar_box_.height);
        for (const Tick& tick : axis.ticks) {
            const double y = bar_box_.bottom() - bar_.range.share(tick.value) * bar_box_.height;
            canvas.line(bar_box_.right(), y, bar_box_.right() + 4, y, 0.6);
            canvas.text(bar_box_.right() + 7, y, tick.label, {.anchor = "start"});
        }
        draw_upright(canvas, bar_box_.right() + std::min(ticks_room(axis) + 12, width_ - bar_box_.right() - margin),
                     options_.value_label);
    }

    void draw_upright(Canvas& canvas, double x, const std::string& label) const {
        canvas.text(x, bar_box_.middle_y(), label, {.size = label_font.size, .upright = true},
                    bar_box_.height + margin);
    }

    Span rows_;
    Span cols_;
    ColourBar bar_;
    Legend legend_;
    const HeatMapOptions& options_;
    Box box_;
    Box bar_box_;
    double width_ = 0;
    double height_ = 0;
};

} // namespace cellwise::io::detail::picture
