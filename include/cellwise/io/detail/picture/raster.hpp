// Grids as pixels, each an index into a palette.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/colour.hpp>
#include <cellwise/io/detail/picture/downsampling.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace cellwise::io::detail::picture {

using Pixels = Grid<std::uint8_t>;

/// How a grid fits in an image: by a whole factor, up or down, so that edges stay sharp.
struct RasterScale {
    Downsampling blocks;
    std::int64_t zoom = 1; // pixels along a block's side

    /// Throws `std::invalid_argument` for a size that is out of range, or a grid with no cells, which no image can
    /// hold.
    RasterScale(Extent extent, int width, int height) {
        check_size("the picture's width", width, 1);
        check_size("the picture's height", height, 1);
        if (!has_cells(extent)) {
            cellwise::detail::fail({"an image needs at least one cell, but the grid is ", extent});
        }
        blocks = square_blocks_within(extent, {height, width});
        zoom = blocks.exact() ? (std::min)(height / extent.rows, width / extent.cols) : 1;
    }

    [[nodiscard]] Extent pixels() const { return {blocks.count.rows * zoom, blocks.count.cols * zoom}; }
};

/// Makes each cell a square of `zoom` pixels a side, whose last row and column are `line` if there is one.
inline Pixels enlarged(const Pixels& cells, std::int64_t zoom, std::optional<std::uint8_t> line = {}) {
    CELLWISE_ASSERT(zoom >= (line ? 2 : 1), "each cell needs at least one pixel");
    Pixels pixels(cells.rows() * zoom, cells.cols() * zoom, line.value_or(0));
    const std::int64_t side = line ? zoom - 1 : zoom;
    for (std::int64_t row = 0; row < cells.rows(); ++row) {
        for (std::int64_t col = 0; col < cells.cols(); ++col) {
            std::fill_n(&pixels[{row * zoom, col * zoom}], side, cells[{row, col}]);
        }
        for (std::int64_t copy = 1; copy < side; ++copy) {
            std::copy_n(&pixels[{row * zoom, 0}], pixels.cols(), &pixels[{row * zoom + copy, 0}]);
        }
    }
    return pixels;
}

} // namespace cellwise::io::detail::picture
