// A walk's path in SVG.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/io/detail/picture/canvas.hpp>
#include <cellwise/io/detail/picture/svg_frame.hpp>
#include <cellwise/io/detail/picture/trail.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace cellwise::io::detail::picture {

inline constexpr std::string_view start_symbol = "<circle r='7' fill='#ffffff' stroke='#000000' stroke-width='2.5'/>";
inline constexpr std::string_view end_symbol = "<rect x='-8' y='-8' width='16' height='16' rx='2' fill='#ffffff'/>"
                                               "<rect x='-6.5' y='-6.5' width='13' height='13' rx='1' fill='#d1242f'/>";
inline constexpr std::string_view mark_paint = "fill='#f08c1a' stroke='#ffffff'";

/// Draws inside a frame, in the cells of a window.
class PathPainter {
public:
    /// The ends of the scale are left out, since they are faint on dark and on light paper.
    static ColourBar bar(std::uint64_t steps) { return {Range{0, static_cast<double>(steps)}.opened(), 52, 212}; }

    PathPainter(Canvas& canvas, const Frame& frame, const Window& window, std::uint64_t steps)
        : canvas_(canvas), frame_(frame), window_(window), bar_(bar(steps)) {}

    void draw_segments(const std::vector<Segment>& segments, const std::optional<Extent>& grid) {
        canvas_.put("<g fill='none' stroke-linecap='round' stroke-width='",
                    std::clamp(frame_.cell_size() / 4, 1.2, 6.0), "'>\n");
        for (auto segment = segments.begin(); segment != segments.end();) {
            const Shade shade = shade_of(segment->step);
            canvas_.put("<path stroke='", hex(palette()[shade]), "' d='");
            for (Point pen{-1, -1}; segment != segments.end() && shade_of(segment->step) == shade; ++segment) {
                stroke_step(window_, grid, segment->from, segment->to, [&](Point a, Point b) {
                    if (a != std::exchange(pen, b)) {
                        canvas_.put("M", place(a).x, " ", place(a).y);
                    }
                    canvas_.put("L", place(b).x, " ", place(b).y);
                });
            }
            canvas_.put("'/>\n");
        }
        canvas_.put("</g>\n");
    }

    void draw_visits(const Grid<std::uint64_t>& visits) {
        Grid<Shade> shades(visits.extent());
        std::transform(visits.begin(), visits.end(), shades.begin(),
                       [&](std::uint64_t step) { return step == 0 ? nan_shade : shade_of(step); });
        draw_shades(canvas_, frame_.box(), shades, nan_shade);
    }

    /// A mark that would fall almost on another is left out.
    void draw_marks(const std::vector<Position>& marks) {
        constexpr double spacing = 8;
        const Box& box = frame_.box();
        BitGrid taken(frame_.capacity(spacing).rows + 2, frame_.capacity(spacing).cols + 2);
        canvas_.put("<g ", mark_paint, ">\n");
        for (const Position mark : marks) {
            const Point at = place(window_.centre(mark));
            const Position square{static_cast<std::int64_t>((at.y - box.top) / spacing),
                                  static_cast<std::int64_t>((at.x - box.left) / spacing)};
            if (!taken[square]) {
                taken.set(square);
                canvas_.put("<circle cx='", at.x, "' cy='", at.y, "' r='", std::clamp(frame_.cell_size() / 5, 3.0, 6.0),
                            "'/>\n");
            }
        }
        canvas_.put("</g>\n");
    }

    void draw_symbol(Position p, std::string_view symbol, double size) {
        const Point at = place(window_.centre(p));
        canvas_.put("<g transform='translate(", at.x, " ", at.y, ") scale(", size, ")'>", symbol, "</g>\n");
    }

private:
    [[nodiscard]] Point place(Point cell) const {
        return {frame_.box().left + cell.x * frame_.cell_width(), frame_.box().top + cell.y * frame_.cell_height()};
    }

    /// One of 41, so that runs are long.
    [[nodiscard]] Shade shade_of(std::uint64_t step) const {
        const double share = bar_.range.share(static_cast<double>(step));
        return static_cast<Shade>(bar_.first + 4 * std::lround(share * (bar_.last - bar_.first) / 4));
    }

    Canvas& canvas_;
    const Frame& frame_;
    Window window_;
    ColourBar bar_;
};

/// Where a path goes. Throws `std::out_of_range` if it or a mark leaves the grid.
struct PathSurvey {
    Window window;
    Position start;
    Position end;
    std::uint64_t length = 0;

    template <class Path>
    PathSurvey(Path& path, const std::optional<Extent>& grid, const std::vector<Position>& marks) {
        const auto add = [&](Position p, const char* what, std::uint64_t index) {
            if (grid && !grid->contains(p)) {
                fail<std::out_of_range>({what, index, ", ", p, ", is outside the ", *grid, " grid"});
            }
            window.add(p);
        };
        for (const Position p : path) {
            start = length == 0 ? p : start;
            end = p;
            add(p, "the path's position ", length++);
        }
        for (std::size_t i = 0; i < marks.size(); ++i) {
            add(marks[i], "mark ", i);
        }
    }
};

/// `look` gives the labels and size.
template <class Path>
std::string draw_path(Path& path, const std::optional<Extent>& grid, const std::vector<Position>& marks,
                      const std::string& marks_label, const HeatMapOptions& look) {
    check_svg_size(look.width, look.height, 320);
    if (grid && (grid->rows < 0 || grid->cols < 0)) {
        fail({"a grid cannot have a negative size: ", *grid});
    }
    const PathSurvey survey(path, grid, marks);
    const std::uint64_t steps = std::max<std::uint64_t>(survey.length, 1) - 1;
    Window window = survey.window;
    const bool vast = grid && survey.length > 0 && (grid->rows > look.height / 5 || grid->cols > look.width / 5);
    if (grid && has_cells(*grid) && !vast) {
        window = {{0, 0}, {grid->rows - 1, grid->cols - 1}};
    }
    const Point size = window.size();

    Legend legend;
    legend.add(std::string(start_symbol), survey.length > 0 ? "start" : "");
    legend.add(std::string(end_symbol), survey.length > 0 ? "end" : "");
    legend.add(message({"<circle r='5' ", mark_paint, "/>"}), marks.empty() ? "" : marks_label);
    if (vast && size != Point{static_cast<double>(grid->cols), static_cast<double>(grid->rows)}) {
        legend.add("", message({"Part of a ", *grid, " grid"}));
    }
    const Frame frame({static_cast<double>(window.first.row), size.y}, {static_cast<double>(window.first.col), size.x},
                      PathPainter::bar(steps), legend, look);

    Canvas canvas;
    PathPainter painter(canvas, frame, window, steps);
    frame.draw_grid_lines(canvas, "stroke='currentColor' stroke-opacity='.12'");
    if (const auto segments = distinct_segments(path, 6000)) {
        painter.draw_segments(*segments, grid);
    } else {
        const auto parts = [](double cells, std::int64_t room) {
            return static_cast<std::int64_t>(std::min(cells, static_cast<double>(room)));
        };
        const Extent room = frame.capacity(3);
        painter.draw_visits(last_visits(path, window, grid, {parts(size.y, room.rows), parts(size.x, room.cols)}));
    }
    painter.draw_marks(marks);
    if (survey.length > 0) {
        painter.draw_symbol(survey.start, start_symbol, survey.start == survey.end ? 1.9 : 1.15);
        painter.draw_symbol(survey.end, end_symbol, 1.15);
    }
    return frame.finish(canvas);
}

} // namespace cellwise::io::detail::picture
