// A grid of states with its place on the plane.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/hashlife/boards.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail {

/// Every cell outside the grid is in state 0.
struct Patch {
    Grid<std::uint8_t> cells;
    Position corner;

    [[nodiscard]] Box box() const { return {corner, cells.extent()}; }

    /// Whether the grid has the cell at `p`, which may be anywhere.
    [[nodiscard]] bool covers(Position p) const {
        return hashlife::overlap(p.row, p.row, corner.row, cells.rows()) &&
               hashlife::overlap(p.col, p.col, corner.col, cells.cols());
    }
};

/// The smallest box round the cells that are not in state 0, where cell (0, 0) is at `corner`.
inline Box occupied_box(const Grid<std::uint8_t>& grid, Position corner) {
    const std::int64_t cols = grid.cols();
    Position first{grid.rows(), cols};
    Position end{0, 0};
    for (std::int64_t r = 0; r < grid.rows() && cols > 0; ++r) {
        const std::uint8_t* const row = grid.data() + r * cols;
        // A row is empty if its first cell is 0 and each cell equals the next, which `memcmp` tests in vectors.
        if (row[0] == 0 && std::memcmp(row, row + 1, static_cast<std::size_t>(cols - 1)) == 0) {
            continue;
        }
        first = {(std::min)(first.row, r), std::find_if(row, row + first.col, [](auto s) { return s != 0; }) - row};
        std::int64_t last = cols;
        while (last > end.col && row[last - 1] == 0) {
            --last;
        }
        end = {r + 1, last};
    }
    return end.row == 0 ? Box{} : Box{corner + (first - Position{}), {end.row - first.row, end.col - first.col}};
}

/// The same cells on a grid that covers `box`, which holds all those that are not in state 0.
inline Patch reframed(const Grid<std::uint8_t>& grid, Position corner, const Box& box) {
    Patch patch{Grid<std::uint8_t>(box.extent), box.corner};
    const Position first{(std::max)(corner.row, box.corner.row), (std::max)(corner.col, box.corner.col)};
    const Position end{(std::min)(corner.row + grid.rows(), box.corner.row + box.extent.rows),
                       (std::min)(corner.col + grid.cols(), box.corner.col + box.extent.cols)};
    for (Position p = first; p.row < end.row && p.col < end.col; ++p.row) {
        std::memcpy(&patch.cells[Position{} + (p - box.corner)], &grid[Position{} + (p - corner)],
                    static_cast<std::size_t>(end.col - p.col));
    }
    return patch;
}

/// Calls `draw(place, state)` for each cell that is not in state 0, and that a window shows. The window is as in
/// `Plane::window`, and `place` is within its `extent`.
template <class Draw>
void for_each_shown(const Patch& patch, Position corner, Extent extent, int shift, const Draw& draw) {
    // The place in the window of a row or column, or -1.
    const auto shown = [shift](std::int64_t line, std::int64_t start, std::int64_t length) {
        const std::int64_t block = line >> shift;
        return hashlife::overlap(block, block, start >> shift, length) ? block - (start >> shift) : -1;
    };
    const auto col_of = [&](std::int64_t c) { return shown(patch.corner.col + c, corner.col, extent.cols); };
    std::int64_t first = 0;
    while (first < patch.cells.cols() && col_of(first) < 0) {
        ++first;
    }
    std::int64_t end = first;
    while (end < patch.cells.cols() && col_of(end) >= 0) {
        ++end;
    }
    for (std::int64_t r = 0; r < patch.cells.rows(); ++r) {
        const std::int64_t row = shown(patch.corner.row + r, corner.row, extent.rows);
        for (std::int64_t c = first; c < end && row >= 0; ++c) {
            if (const std::uint8_t state = cellwise::detail::unchecked(patch.cells, {r, c}); state != 0) {
                draw(Position{row, ((patch.corner.col + c) >> shift) - (corner.col >> shift)}, state);
            }
        }
    }
}

} // namespace cellwise::life::detail
