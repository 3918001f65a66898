#include "support/screen/shades.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

namespace support {
namespace {

/// Replaces each field of 2^shift bits with the number of bits set in it.
template <int shift>
std::uint64_t count_fields(std::uint64_t word) {
    constexpr std::array<std::uint64_t, 6> low_halves{0x5555'5555'5555'5555, 0x3333'3333'3333'3333,
                                                      0x0f0f'0f0f'0f0f'0f0f, 0x00ff'00ff'00ff'00ff,
                                                      0x0000'ffff'0000'ffff, 0x0000'0000'ffff'ffff};
    if constexpr (shift > 0) {
        word = count_fields<shift - 1>(word);
        word = (word & low_halves[shift - 1]) + (word >> (1 << (shift - 1)) & low_halves[shift - 1]);
    }
    return word;
}

/// Adds the live cells in each run of 2^shift columns to its count.
template <int shift>
void add_row(std::span<const std::uint64_t> words, std::uint32_t* counts) {
    constexpr int width = 1 << shift;
    for (const std::uint64_t word : words) {
        if (word != 0) {
            const std::uint64_t fields = count_fields<shift>(word);
#pragma GCC unroll 32
            for (int field = 0; field < 64 / width; ++field) {
                counts[field] +=
                    static_cast<std::uint32_t>(fields >> field * width & ~std::uint64_t{0} >> (64 - width));
            }
        }
        counts += 64 / width;
    }
}

/// The cells from block `first` to just before block `end`, along one axis of a board.
std::pair<std::int64_t, std::int64_t> cells_of(std::int64_t first, std::int64_t end, int shift, std::int64_t origin,
                                               std::int64_t size) {
    const std::int64_t last = origin + size - 1;
    return {first <= origin >> shift ? 0 : (first << shift) - origin,
            end > last >> shift ? size : (end << shift) - origin};
}

/// For blocks of one cell. `seen` is the part of `blocks` that is on the board.
void shade_cells(Shades& shades, const cellwise::BitGrid& board, const Blocks& blocks, const Blocks& seen,
                 cellwise::Position origin) {
    const std::size_t start = shades.extent().index(cellwise::Position{} + (seen.first - blocks.first));
    board.copy_to(std::span(shades).subspan(start), 255, 0, cellwise::Position{} + (seen.first - origin), seen.extent,
                  shades.cols());
}

/// For larger blocks. It counts the live cells in bit fields, each as wide as a block or a word, whichever is less. A
/// block of several words takes the shade of its fullest word.
void shade_blocks(Shades& shades, const cellwise::BitGrid& board, const Blocks& blocks, const Blocks& seen,
                  cellwise::Position origin) {
    const int shift = blocks.shift;
    const cellwise::Position end{seen.first.row + seen.extent.rows, seen.first.col + seen.extent.cols};
    const auto [top, bottom] = cells_of(seen.first.row, end.row, shift, origin.row, board.rows());
    const auto [left, right] = cells_of(seen.first.col, end.col, shift, origin.col, board.cols());
    const auto first_word = static_cast<std::size_t>(left / 64);
    const auto words = static_cast<std::size_t>((right + 63) / 64) - first_word;
    constexpr std::size_t words_per_frame = std::size_t{1} << 21; // 16 MiB, which takes a few milliseconds to read
    const std::size_t budget = std::max(words_per_frame, blocks.extent.size());
    const auto stride = static_cast<std::int64_t>(1 + (words * static_cast<std::size_t>(bottom - top) - 1) / budget);

    constexpr int word_shift = 6;     // A word has 2^6 cells.
    constexpr int fraction_bits = 24; // of the fixed-point `gain`, which saves a division for each block
    constexpr std::array adders{add_row<1>, add_row<2>, add_row<3>, add_row<4>, add_row<5>, add_row<6>};
    const int field_shift = std::min(shift, word_shift);
    const auto add_counts = adders[static_cast<std::size_t>(field_shift - 1)];
    const std::int64_t first_field = (origin.col + left / 64 * 64) >> field_shift;
    std::vector<std::uint32_t> counts(words << (word_shift - field_shift));
    for (std::int64_t row = seen.first.row; row < end.row; ++row) {
        const auto [from, to] = cells_of(row, row + 1, shift, origin.row, board.rows());
        std::ranges::fill(counts, 0);
        for (std::int64_t r = from; r < to; r += stride) {
            add_counts(board.words(r).subspan(first_word, words), counts.data());
        }
        // Life is seldom denser than one cell in two, so that gets the full shade.
        const std::int64_t rows_read = (to - from + stride - 1) / stride;
        const std::int64_t gain = (std::int64_t{256} << fraction_bits) / (rows_read << field_shift);
        std::uint8_t* const out = shades.row(row - blocks.first.row).data();
        for (std::int64_t field = left % 64 >> field_shift; field <= (left % 64 + right - left - 1) >> field_shift;
             ++field) {
            const std::int64_t count = counts[static_cast<std::size_t>(field)];
            const auto value = static_cast<std::uint8_t>(
                std::min<std::int64_t>(255, faintest_shade + (count * gain >> fraction_bits)));
            std::uint8_t& block = out[((first_field + field) >> (shift - field_shift)) - blocks.first.col];
            block = std::max(block, static_cast<std::uint8_t>(value * (count != 0 ? 1 : 0)));
        }
    }
}

} // namespace

Blocks blocks_over(cellwise::Position top_left, cellwise::Extent cells, int shift) {
    const cellwise::Position first{top_left.row >> shift, top_left.col >> shift};
    return {first,
            {((top_left.row + (cells.rows - 1)) >> shift) - first.row + 1,
             ((top_left.col + (cells.cols - 1)) >> shift) - first.col + 1},
            shift};
}

Blocks overlap(const Blocks& a, const Blocks& b) {
    const cellwise::Position first{std::max(a.first.row, b.first.row), std::max(a.first.col, b.first.col)};
    const std::int64_t bottom = std::min(a.first.row + a.extent.rows, b.first.row + b.extent.rows);
    const std::int64_t right = std::min(a.first.col + a.extent.cols, b.first.col + b.extent.cols);
    const bool empty = bottom <= first.row || right <= first.col;
    return {first, empty ? cellwise::Extent{} : cellwise::Extent{bottom - first.row, right - first.col}, a.shift};
}

Shades shade(const cellwise::BitGrid& board, const Blocks& blocks, cellwise::Position origin) {
    Shades shades(blocks.extent);
    const Blocks seen = overlap(blocks, blocks_over(origin, board.extent(), blocks.shift));
    if (board.extent().size() != 0 && seen.extent.size() != 0) {
        (blocks.shift == 0 ? shade_cells : shade_blocks)(shades, board, blocks, seen, origin);
    }
    return shades;
}

cellwise::Grid<std::uint8_t> highest_states(const cellwise::Grid<std::uint8_t>& board, const Blocks& blocks) {
    cellwise::Grid<std::uint8_t> states(blocks.extent);
    const int shift = blocks.shift;
    const Blocks seen = overlap(blocks, blocks_over({}, board.extent(), shift));
    if (board.empty() || seen.extent.size() == 0) {
        return states;
    }
    const auto [top, bottom] = cells_of(seen.first.row, seen.first.row + seen.extent.rows, shift, 0, board.rows());
    const auto [left, right] = cells_of(seen.first.col, seen.first.col + seen.extent.cols, shift, 0, board.cols());
    constexpr std::int64_t cells_per_frame = std::int64_t{1} << 23; // which take a few milliseconds to read
    const std::int64_t stride =
        std::min(1 + ((bottom - top) * (right - left) - 1) / cells_per_frame, std::int64_t{1} << shift);
    const std::int64_t first_col = blocks.first.col;
    for (std::int64_t row = top; row < bottom; row += stride) {
        const std::uint8_t* const cells = board.row(row).data();
        std::uint8_t* const out = states.row((row >> shift) - blocks.first.row).data();
        for (std::int64_t col = left; col < right;) {
            const std::int64_t block = col >> shift;
            std::uint8_t highest = out[block - first_col];
            for (const std::int64_t end = std::min(right, (block + 1) << shift); col < end; ++col) {
                highest = std::max(highest, cells[col]);
            }
            out[block - first_col] = highest;
        }
    }
    return states;
}

} // namespace support
