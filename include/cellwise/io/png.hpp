// Grids and boards as PNG. It needs the header stb_image_write.h, and nothing to link.
//
// Each call returns a whole file for `save_picture`. An image holds the cells alone, with no text.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/board_painter.hpp>
#include <cellwise/io/detail/picture/png_encoder.hpp>
#include <cellwise/io/detail/picture/raster.hpp>
#include <cellwise/io/detail/picture/shaded_grid.hpp>
#include <cellwise/io/picture.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cellwise::io {

/// How a PNG looks.
struct PngOptions {
    /// The most pixels, 1 to 8192. The grid is scaled up or down by the whole factor that comes closest.
    int width = 640;
    int height = 640;
    /// The ends of a heat map's colour scale, as in `HeatMapOptions`.
    std::optional<double> low{};
    std::optional<double> high{};
    /// Cells of a board to draw in red, such as the one where a walker stands.
    std::vector<Position> marks{};
    /// 0xRRGGBB for each state of a board, such as an `AnyRule`'s `colours()`. With none, a board has two states.
    std::vector<std::uint32_t> colours{};
};

namespace detail::picture {

template <class Board>
std::string draw_board_png(const Board& board, const PngOptions& options) {
    const BoardPainter painter({board.extent(), options.width, options.height}, options.colours);
    return encode_png(painter.paint(board, options.marks), painter.palette());
}

} // namespace detail::picture

/// `grid` in the colours of `heat_map_svg`. Scaled down, a pixel is the mean of its cells. It reads each cell once.
/// Throws `std::invalid_argument` for a bad option, or a grid with no cells.
template <Numeric T>
std::string heat_map_png(const Grid<T>& grid, const PngOptions& options = {}) {
    namespace picture = detail::picture;
    const picture::RasterScale scale(grid.extent(), options.width, options.height);
    picture::check_scale(options.low, options.high);
    const picture::ShadedGrid shaded =
        picture::make_shaded_grid(grid, scale.blocks, {.low = options.low, .high = options.high});
    return picture::encode_png(picture::enlarged(shaded.shades, scale.zoom), picture::palette());
}

/// Live cells in yellow on near-black, with grid lines once a cell is six pixels wide. Scaled down, a pixel with any
/// live cell is lit, and the more brightly the more it has. Throws `std::invalid_argument` for a bad size, or a board
/// with no cells, and `std::out_of_range` for a mark outside it.
inline std::string board_png(const BitGrid& board, const PngOptions& options = {}) {
    return detail::picture::draw_board_png(board, options);
}

/// The same for a grid of states, in `options.colours`. Scaled down, a pixel shows the commonest of its states other
/// than 0. Also throws `std::out_of_range` for a state that has no colour.
template <std::same_as<Grid<std::uint8_t>> States>
std::string board_png(const States& board, const PngOptions& options = {}) {
    return detail::picture::draw_board_png(board, options);
}

} // namespace cellwise::io
