// From patches to a MultiStatePattern and back.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/detail/pattern/byte_cells.hpp>
#include <cellwise/life/detail/pattern/state_tree.hpp>
#include <cellwise/life/detail/plane/patch.hpp>
#include <cellwise/life/multi_state_pattern.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace cellwise::life::detail::sparse {

/// Draws the squares of a pattern that are not empty on grids, one at a time.
class SquareDrawer {
public:
    /// `pattern` is not empty.
    explicit SquareDrawer(const MultiStatePattern& pattern)
        : root_(shared_root(BitPlaneAccess::planes(pattern))), tree_(BitPlaneAccess::planes(pattern), root_) {}

    /// Calls `take(grid, corner)` for each square.
    template <std::invocable<const Grid<std::uint8_t>&, Position> Take>
    void for_each(const Take& take) const {
        descend(tree_.tree().root, root_.corner, take);
    }

private:
    /// Squares of this level are large enough that the cost of keeping each is slight, and still quick to search.
    static constexpr int largest_level = 7;

    /// Calls `visit(id, corner)` for the quarters that are not empty.
    template <class Visit>
    static void for_each_quarter(const QuadNode& node, Position corner, const Visit& visit) {
        for (std::size_t q = 0; q < 4; ++q) {
            if (node.quarters[q] != 0) {
                visit(node.quarters[q], Position{wrapping_add(corner.row, q / 2 * node.half()),
                                                 wrapping_add(corner.col, q % 2 * node.half())});
            }
        }
    }

    template <class Take>
    void descend(QuadId id, Position corner, const Take& take) const {
        if (const QuadNode& node = tree_.tree().nodes[id]; node.level > largest_level) {
            for_each_quarter(node, corner, [&](QuadId quarter, Position at) { descend(quarter, at, take); });
        } else {
            Grid<std::uint8_t> grid(std::int64_t{1} << node.level, std::int64_t{1} << node.level);
            draw(id, {}, grid);
            take(grid, corner);
        }
    }

    void draw(QuadId id, Position corner, Grid<std::uint8_t>& grid) const {
        const QuadNode& node = tree_.tree().nodes[id];
        if (!node.is_leaf()) {
            for_each_quarter(node, corner, [&](QuadId quarter, Position at) { draw(quarter, at, grid); });
            return;
        }
        std::array<std::uint8_t, 64> states{};
        ByteCells cells(states);
        for (std::size_t bit = 0; bit < 8; ++bit) {
            cells.set_bit(bit, tree_.block(node).bits[bit]);
        }
        cells.store(states);
        for (std::size_t r = 0; r < 8; ++r, ++corner.row) {
            std::memcpy(&grid[corner], &states[8 * r], 8);
        }
    }

    RootSquare root_;
    StateTree tree_;
};

/// Joins halves, so that no cell is copied more than a logarithmic number of times.
template <std::same_as<Patch> P>
BitPlanes planes_of(std::span<const P> patches) {
    if (patches.size() <= 1) {
        return patches.empty() ? BitPlanes{}
                               : BitPlaneAccess::planes(MultiStatePattern(patches[0].cells, patches[0].corner));
    }
    BitPlanes planes = planes_of(patches.first(patches.size() / 2));
    const BitPlanes others = planes_of(patches.subspan(patches.size() / 2));
    for (std::size_t bit = 0; bit < planes.size(); ++bit) {
        planes[bit] |= others[bit];
    }
    return planes;
}

} // namespace cellwise::life::detail::sparse
