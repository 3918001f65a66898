// A grid of states with its place on the plane.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/hashlife/boards.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail::sparse {

/// Every cell outside the grid is in state 0.
struct Patch {
    Grid<std::uint8_t> cells;
    Position corner;

    [[nodiscard]] Box box() const { return {corner, cells.extent()}; }

    [[nodiscard]] std::uint64_t population() const {
        // g++ -O2 vectorises only a loop of fixed length, and this many can be counted in a byte.
        constexpr std::size_t block = 128;
        const std::uint8_t* cell = cells.data();
        const std::uint8_t* const end = cell + cells.size();
        std::uint64_t blank = 0;
        for (std::size_t blocks = cells.size() / block; blocks > 0; --blocks, cell += block) {
            std::uint8_t count = 0;
            for (std::size_t i = 0; i < block; ++i) {
                count = static_cast<std::uint8_t>(count + (cell[i] == 0 ? 1 : 0));
            }
            blank += count;
        }
        return cells.size() - blank - static_cast<std::uint64_t>(std::count(cell, end, std::uint8_t{0}));
    }

    /// Whether no smaller box would hold the cells that are not in state 0.
    [[nodiscard]] bool touches_every_side() const {
        const auto has_cell = [&](Position p, Offset step) {
            while (cells.extent().contains(p) && cells[p] == 0) {
                p = p + step;
            }
            return cells.extent().contains(p);
        };
        return has_cell({0, 0}, {0, 1}) && has_cell({0, 0}, {1, 0}) && has_cell({cells.rows() - 1, 0}, {0, 1}) &&
               has_cell({0, cells.cols() - 1}, {1, 0});
    }

    /// Whether the grid has the cell at `p`, which may be anywhere.
    [[nodiscard]] bool covers(Position p) const {
        return hashlife::overlap(p.row, p.row, corner.row, cells.rows()) &&
               hashlife::overlap(p.col, p.col, corner.col, cells.cols());
    }
};

/// `box` with `margin` more cells on every side.
constexpr Box padded(const Box& box, std::int64_t margin) {
    return {box.corner - Offset{margin, margin}, {box.extent.rows + 2 * margin, box.extent.cols + 2 * margin}};
}

/// The cells that are in both boxes, or `Box{}`.
constexpr Box common_part(const Box& a, const Box& b) {
    const Position first{(std::max)(a.corner.row, b.corner.row), (std::max)(a.corner.col, b.corner.col)};
    const Position end{(std::min)(a.corner.row + a.extent.rows, b.corner.row + b.extent.rows),
                       (std::min)(a.corner.col + a.extent.cols, b.corner.col + b.extent.cols)};
    return first.row < end.row && first.col < end.col ? Box{first, {end.row - first.row, end.col - first.col}} : Box{};
}

constexpr bool intersect(const Box& a, const Box& b) { return common_part(a, b).extent.rows != 0; }

/// Copies those cells of `grid`, whose cell (0, 0) is at `corner`, that `patch` covers.
inline void copy_cells(const Grid<std::uint8_t>& grid, Position corner, Patch& patch) {
    const auto [first, extent] = common_part({corner, grid.extent()}, patch.box());
    for (Position p = first; p.row < first.row + extent.rows; ++p.row) {
        std::memcpy(&patch.cells[Position{} + (p - patch.corner)], &grid[Position{} + (p - corner)],
                    static_cast<std::size_t>(extent.cols));
    }
}

/// The cells in `part` of a grid whose cell (0, 0) is at `corner`. `part` counts from that cell.
inline Patch cropped(const Grid<std::uint8_t>& grid, Position corner, const Box& part) {
    Patch patch{Grid<std::uint8_t>(part.extent), corner + (part.corner - Position{})};
    copy_cells(grid, corner, patch);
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

} // namespace cellwise::life::detail::sparse
