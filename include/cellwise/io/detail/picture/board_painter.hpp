// The cells of an automaton as pixels: a board in shades of density, or any states in a rule's colours.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/colour.hpp>
#include <cellwise/io/detail/picture/raster.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::io::detail::picture {

/// The colours of a dead cell, a grid line and a mark, then five for blocks of rising density. The last is also a live
/// cell's. The first of the five is still bright, so that a lone glider on a large board shows.
inline constexpr std::array<Rgb, 8> board_palette{{{0x10, 0x15, 0x1f},
                                                   {0x27, 0x2f, 0x3d},
                                                   {0xff, 0x3d, 0x71},
                                                   {0x2f, 0x98, 0x8c},
                                                   {0x4c, 0xb2, 0x72},
                                                   {0x82, 0xc9, 0x52},
                                                   {0xc2, 0xda, 0x36},
                                                   {0xfe, 0xe7, 0x38}}};
inline constexpr std::uint8_t grid_line_pixel = 1;
inline constexpr std::uint8_t mark_pixel = 2;
inline constexpr std::uint8_t live_pixel = 7;

/// The set bits of a packed row, from column `first` up to `end`.
inline std::int64_t count_bits(std::span<const std::uint64_t> words, std::int64_t first, std::int64_t end) {
    constexpr std::int64_t word_bits = 64;
    std::int64_t count = 0;
    while (first < end) {
        const std::int64_t length = (std::min)(end - first, word_bits - first % word_bits);
        const std::uint64_t bits = words[static_cast<std::size_t>(first / word_bits)] >> (first % word_bits)
                                                                                             << (word_bits - length);
        count += bits == 0 ? 0 : std::popcount(bits);
        first += length;
    }
    return count;
}

/// One step dimmer for each halving of a block's density below a half.
inline std::uint8_t density_pixel(std::int64_t live, std::int64_t cells) {
    std::uint8_t pixel = live == 0 ? 0 : live_pixel;
    for (live *= 2; live < cells && pixel > mark_pixel + 1; live *= 2) {
        --pixel;
    }
    return pixel;
}

/// One pixel for each block.
inline Pixels block_pixels(const BitGrid& board, const RasterScale& scale) {
    if (scale.blocks.exact()) {
        return board.to_grid<std::uint8_t>(live_pixel, 0);
    }
    const Extent count = scale.blocks.count;
    std::vector<std::int64_t> edges;
    for (std::int64_t col = 0; col <= count.cols; ++col) {
        edges.push_back(scale.blocks.corner({0, col}).col);
    }
    Pixels cells(count);
    std::vector<std::int64_t> live(edges.size() - 1);
    for (std::int64_t block_row = 0; block_row < count.rows; ++block_row) {
        const std::int64_t top = scale.blocks.corner({block_row, 0}).row;
        const std::int64_t bottom = scale.blocks.corner({block_row + 1, 0}).row;
        for (std::int64_t row = top; row < bottom; ++row) {
            for (std::size_t i = 0; i < live.size(); ++i) {
                live[i] += count_bits(board.words(row), edges[i], edges[i + 1]);
            }
        }
        for (std::size_t i = 0; i < live.size(); ++i) {
            cells.row(block_row)[i] =
                density_pixel(std::exchange(live[i], 0), (bottom - top) * (edges[i + 1] - edges[i]));
        }
    }
    return cells;
}

/// One pixel for each block: the commonest of its states other than 0, so that sparse cells still show.
inline Pixels block_pixels(const Grid<std::uint8_t>& states, const RasterScale& scale) {
    if (scale.blocks.exact()) {
        return states;
    }
    Pixels cells(scale.blocks.count);
    std::array<std::int64_t, shade_count> counts{};
    for (const Position block : cells.extent().positions()) {
        std::uint8_t commonest = 0;
        scale.blocks.for_each_cell(block, [&](Position p) {
            const std::uint8_t state = states[p];
            commonest = state != 0 && ++counts[state] > counts[commonest] ? state : commonest;
        });
        scale.blocks.for_each_cell(block, [&](Position p) { counts[states[p]] = 0; });
        cells[block] = commonest;
    }
    return cells;
}

/// Draws boards of one extent with one palette.
class BoardPainter {
public:
    /// `colours` has 0xRRGGBB for each state, or is empty for the usual look of two states.
    BoardPainter(const RasterScale& scale, std::span<const std::uint32_t> colours)
        : scale_(scale), states_(colours.size()) {
        if (colours.size() == 1 || colours.size() > shade_count) {
            cellwise::detail::fail({"a picture takes colours for 2 to 256 states, not ", colours.size()});
        }
        if (colours.empty()) {
            palette_.assign(board_palette.begin(), board_palette.end());
            return;
        }
        for (const std::uint32_t colour : colours) {
            palette_.push_back({static_cast<std::uint8_t>(colour >> 16), static_cast<std::uint8_t>(colour >> 8),
                                static_cast<std::uint8_t>(colour)});
        }
        line_ = add_colour(line_colour(palette_[0]));
        mark_ = add_colour(board_palette[mark_pixel]);
    }

    [[nodiscard]] const RasterScale& scale() const { return scale_; }
    [[nodiscard]] std::span<const Rgb> palette() const { return palette_; }

    /// Throws `std::out_of_range` for a mark outside the board.
    [[nodiscard]] Pixels paint(const BitGrid& board, std::span<const Position> marks) const {
        Pixels blocks = block_pixels(board, scale_);
        if (states_ != 0) {
            std::replace_if(
                blocks.begin(), blocks.end(), [](std::uint8_t pixel) { return pixel != 0; }, std::uint8_t{1});
        }
        return finish(blocks, marks);
    }

    /// Also throws `std::out_of_range` for a state that has no colour.
    [[nodiscard]] Pixels paint(const Grid<std::uint8_t>& grid, std::span<const Position> marks) const {
        const std::size_t states = states_ == 0 ? 2 : states_;
        const auto* const stray = std::find_if(grid.begin(), grid.end(), [&](auto cell) { return cell >= states; });
        if (stray != grid.end()) {
            const std::int64_t index = stray - grid.begin();
            cellwise::detail::fail<std::out_of_range>({"cell ", Position{index / grid.cols(), index % grid.cols()},
                                                       " is in state ", *stray,
                                                       ", but the picture has colours for only ", states, " states"});
        }
        return states_ == 0 ? paint(BitGrid(grid), marks) : finish(block_pixels(grid, scale_), marks);
    }

private:
    /// As far from the background as the usual grid line is from its own, and darker if the background is light.
    static Rgb line_colour(Rgb background) {
        const bool light = background.red + background.green + background.blue > 3 * 0x80;
        const auto moved = [&](std::uint8_t Rgb::* part) {
            const int step = board_palette[grid_line_pixel].*part - board_palette[0].*part;
            return static_cast<std::uint8_t>(std::clamp(background.*part + (light ? -step : step), 0, 0xff));
        };
        return {moved(&Rgb::red), moved(&Rgb::green), moved(&Rgb::blue)};
    }

    /// Returns nothing if the palette is full.
    std::optional<std::uint8_t> add_colour(Rgb colour) {
        if (palette_.size() == shade_count) {
            return std::nullopt;
        }
        palette_.push_back(colour);
        return static_cast<std::uint8_t>(palette_.size() - 1);
    }

    /// Enlarges the blocks, and adds grid lines and marks. A mark covers its cell, and is never too small to see.
    [[nodiscard]] Pixels finish(const Pixels& blocks, std::span<const Position> marks) const {
        constexpr std::int64_t least_zoom_for_lines = 6; // With less, the lines would take over a third of the picture.
        constexpr std::int64_t least_mark_pixels = 5;
        const std::optional<std::uint8_t> line = scale_.zoom >= least_zoom_for_lines ? line_ : std::nullopt;
        Pixels pixels = enlarged(blocks, scale_.zoom, line);
        const std::int64_t cell = line ? scale_.zoom - 1 : scale_.zoom;
        const std::int64_t side = std::max<std::int64_t>(cell, least_mark_pixels);
        for (const Position mark : marks) {
            if (!mark_) {
                cellwise::detail::fail({"a picture of ", states_, " states has no colour left for marks"});
            }
            cellwise::detail::check_inside(scale_.blocks.cells, mark, "the mark at");
            const Position block = scale_.blocks.block_of(mark);
            const Offset corner{block.row * scale_.zoom - (side - cell) / 2,
                                block.col * scale_.zoom - (side - cell) / 2};
            for (const Position p : Extent{side, side}.positions()) {
                if (pixels.extent().contains(p + corner)) {
                    pixels[p + corner] = *mark_;
                }
            }
        }
        return pixels;
    }

    RasterScale scale_;
    std::size_t states_; // 0 for the usual palette
    std::vector<Rgb> palette_;
    std::optional<std::uint8_t> line_ = grid_line_pixel;
    std::optional<std::uint8_t> mark_ = mark_pixel;
};

} // namespace cellwise::io::detail::picture
