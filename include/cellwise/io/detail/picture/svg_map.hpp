// Heat maps in SVG, and the numbers, letters and arrows on them.
#pragma once

#include <cellwise/io/detail/picture/canvas.hpp>
#include <cellwise/io/detail/picture/field.hpp>
#include <cellwise/io/detail/picture/svg_frame.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace cellwise::io::detail::picture {

inline constexpr double least_block_pixels = 4;
inline constexpr double least_arrow_pixels = 14;

inline std::string_view ink_on(Shade shade) { return is_light(shade) ? "#000000" : "#ffffff"; }

/// An arrow `length` long, centred on (x, y). `paint` is its attributes.
inline void draw_arrow(Canvas& canvas, double x, double y, double length, Direction direction, std::string_view paint) {
    constexpr std::array<std::array<double, 2>, 7> outline{
        {{0.5, 0}, {0.05, 0.32}, {0.05, 0.09}, {-0.5, 0.09}, {-0.5, -0.09}, {0.05, -0.09}, {0.05, -0.32}}};
    const double dx = length * static_cast<double>(to_offset(direction).col);
    const double dy = length * static_cast<double>(to_offset(direction).row);
    canvas.put("<polygon ", paint, " points='");
    for (const auto& [along, across] : outline) {
        canvas.put(x + along * dx - across * dy, ",", y + along * dy + across * dx, " ");
    }
    canvas.put("'/>\n");
}

/// One arrow for each block, where cells are too small for their own. Its outline shows on any colours beneath.
inline void draw_block_arrows(Canvas& canvas, const Box& box, const Grid<Direction>& policy, const Blocks& blocks,
                              const HeatMapOptions& options) {
    const double width = box.width / static_cast<double>(blocks.count.cols);
    const double height = box.height / static_cast<double>(blocks.count.rows);
    for (const Position block : blocks.count.positions()) {
        if (const Direction direction = commonest_direction(policy, blocks, block, options);
            direction != Direction::none) {
            draw_arrow(canvas, box.left + (static_cast<double>(block.col) + 0.5) * width,
                       box.top + (static_cast<double>(block.row) + 0.5) * height, 0.7 * std::min(width, height),
                       direction, "fill='#fff' stroke='#000' stroke-width='.6'");
        }
    }
}

/// The size at which every value fits in its cell, or 0 if that is too small to read.
inline double number_size(const Field& field, double cell, bool crowded) {
    std::size_t longest = 2;
    for (const Position p : field.blocks.count.positions()) {
        longest = std::max(longest, field.label(p).size());
    }
    const double size = std::min({cell * 1.35 / static_cast<double>(longest), cell * (crowded ? 0.25 : 0.42), 18.0});
    return size >= 9 ? size : 0;
}

/// In a cell, the arrow takes the middle, or else the letter does. The number goes beneath, or has the cell to itself.
inline void draw_cell_contents(Canvas& canvas, const Frame& frame, const Field& field, const Grid<Direction>* policy,
                               const HeatMapOptions& options) {
    const double cell = frame.cell_size();
    const bool crowded = policy != nullptr || !options.letters.empty();
    const double digits = number_size(field, cell, crowded);
    for (const Position p : field.blocks.count.positions()) {
        const double x = frame.box().left + (static_cast<double>(p.col) + 0.5) * frame.cell_width();
        const double y = frame.box().top + (static_cast<double>(p.row) + 0.5) * frame.cell_height();
        const std::string_view ink = ink_on(field.shades[p]);
        const bool wall = field.shades[p] == wall_shade;
        const bool arrow = policy != nullptr && !wall && (*policy)[p] != Direction::none;
        const char letter = letter_at(options, p);
        const double symbol_y = digits > 0 ? y - 0.11 * cell : y;
        const double symbol_size = cell * (digits > 0 ? 0.42 : 0.66);
        const double corner_size = std::max(0.24 * cell, 9.0);
        if (arrow) {
            const double aside = letter != ' ' && digits == 0 ? 0.16 * cell : 0; // It makes room for the letter.
            draw_arrow(canvas, x + aside, symbol_y + aside, symbol_size - aside, (*policy)[p],
                       message({"fill='", ink, "'"}));
        }
        if (letter != ' ' && arrow) {
            canvas.text(x - cell / 2 + 0.55 * corner_size, y - cell / 2 + 0.6 * corner_size, {letter},
                        {.size = corner_size, .colour = ink, .bold = true});
        } else if (letter != ' ') {
            canvas.text(x, symbol_y, {letter}, {.size = symbol_size, .colour = ink, .bold = true});
        }
        if (digits > 0 && !wall) {
            canvas.text(x, crowded ? y + 0.3 * cell : y, field.label(p), {.size = digits, .colour = ink});
        }
    }
}

inline Legend map_legend(const Field& field, bool block_arrows) {
    const auto swatch = [](Shade shade) {
        return "<rect x='-7' y='-7' width='14' height='14' fill='" + hex(palette()[shade]) + "'/>";
    };
    Legend legend;
    legend.add(swatch(wall_shade), field.has(wall_shade) ? "wall" : "");
    legend.add(swatch(nan_shade), field.has(nan_shade) ? "NaN" : "");
    legend.add("", field.note().empty() ? "" : "Colours are " + field.note() + ".");
    legend.add("", block_arrows ? "Each arrow is the commonest one nearby." : "");
    return legend;
}

inline Frame map_frame(Extent extent, const Range& scale, const Legend& legend, const HeatMapOptions& options) {
    return {{0, static_cast<double>(extent.rows)}, {0, static_cast<double>(extent.cols)}, {scale}, legend, options};
}

inline std::string draw_map(const Field& field, const Grid<Direction>* policy, const HeatMapOptions& options) {
    const Extent extent = field.blocks.cells;
    const bool roomy =
        map_frame(extent, field.scale, map_legend(field, false), options).cell_size() >= least_arrow_pixels;
    const bool block_arrows = policy != nullptr && has_cells(extent) && !roomy;
    const Frame frame = map_frame(extent, field.scale, map_legend(field, block_arrows), options);
    Canvas canvas;
    if (has_cells(extent)) {
        draw_shades(canvas, frame.box(), field.shades);
        frame.draw_grid_lines(canvas, "stroke='#ffffff' stroke-opacity='.25'");
    }
    if (block_arrows) {
        draw_block_arrows(canvas, frame.box(), *policy, blocks_within(extent, frame.capacity(20)), options);
    } else if (roomy && field.blocks.exact()) {
        draw_cell_contents(canvas, frame, field, policy, options);
    }
    return frame.finish(canvas);
}

/// `policy` may be null.
template <class T>
std::string map_svg(const Grid<T>& grid, const Grid<Direction>* policy, const HeatMapOptions& options) {
    check_svg_size(options.width, options.height, 320);
    check_map(grid.extent(), policy, options);
    // The true frame depends on the values of the blocks, so they are sized for one with a typical colour bar.
    const Extent room = map_frame(grid.extent(), {0, 1}, {}, options).capacity(least_block_pixels);
    return draw_map(make_field(grid, blocks_within(grid.extent(), room), options), policy, options);
}

} // namespace cellwise::io::detail::picture
