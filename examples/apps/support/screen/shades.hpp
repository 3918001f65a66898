// A board reduced to what a screen has room for.
#pragma once

#include <cellwise/grid.hpp>

#include <cstdint>

namespace support {

/// One for each block of cells: 0 if all are dead, and otherwise from `faintest_shade` to 255, by how many live.
using Shades = cellwise::Grid<std::uint8_t>;
inline constexpr std::uint8_t faintest_shade = 128;

/// A rectangle of square blocks, 2^shift cells on a side. Block (0, 0) starts at cell (0, 0).
struct Blocks {
    cellwise::Position first{};
    cellwise::Extent extent{};
    int shift = 0;
};

/// The blocks that hold a rectangle of cells, which must not be empty.
Blocks blocks_over(cellwise::Position top_left, cellwise::Extent cells, int shift);

/// What two rectangles of one shift share. It may be empty.
Blocks overlap(const Blocks& a, const Blocks& b);

/// Shades `blocks` of a board whose top left cell is at `origin`, where `origin.col` is a multiple of 64. The cost is
/// set by the number of blocks: where they span more than some 10^8 cells, it reads only a sample of the rows.
Shades shade(const cellwise::BitGrid& board, const Blocks& blocks, cellwise::Position origin = {});

/// The highest state in each of `blocks`, for a board whose top left cell is (0, 0). Where they span more than some
/// 10^7 cells, it reads only a sample of the rows.
cellwise::Grid<std::uint8_t> highest_states(const cellwise::Grid<std::uint8_t>& board, const Blocks& blocks);

} // namespace support
