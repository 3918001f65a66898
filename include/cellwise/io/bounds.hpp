// The bounded grids that Golly's rule suffixes describe, and where they lie on the plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/pattern.hpp>

#include <stdexcept>
#include <string>

namespace cellwise::io {

/// A grid that is centred on the origin: its top left cell is (-(rows / 2), -(cols / 2)).
struct Bounds {
    /// Its rows and columns.
    Extent extent{};
    /// Whether opposite edges are joined (`Wrap`), or all is dead beyond them (`Dead`).
    bool torus = false;

    friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

/// The suffix, which gives the width first: ":T30,20" or ":P30,20".
inline std::string to_string(const Bounds& bounds) {
    return cellwise::detail::message({bounds.torus ? ":T" : ":P", bounds.extent.cols, ",", bounds.extent.rows});
}

namespace detail {

/// Where Golly puts the top left cell of a bounded grid.
constexpr Position grid_corner(Extent extent) { return {-(extent.rows / 2), -(extent.cols / 2)}; }

/// Whether a pattern with this bounding box lies within the grid.
inline bool lies_within(const life::Box& box, Extent extent) {
    const auto [corner, size] = box;
    const Position first = grid_corner(extent);
    return size.rows == 0 || (corner.row >= first.row && corner.row + size.rows <= first.row + extent.rows &&
                              corner.col >= first.col && corner.col + size.cols <= first.col + extent.cols);
}

/// The message for a pattern that has cells outside its grid.
inline std::string overhang_text(const life::Box& box, const Bounds& bounds) {
    return cellwise::detail::message({"the pattern (", box, ") does not lie within its ", bounds, " grid (",
                                      life::Box{grid_corner(bounds.extent), bounds.extent}, ")"});
}

/// The whole bounded grid as a `Board`, on which `pattern.place` draws.
template <class Board, class Cells>
Board whole_grid(const Cells& pattern, const Bounds& bounds) {
    const life::Box box = pattern.bounding_box();
    if (!lies_within(box, cellwise::detail::checked_extent(bounds.extent))) {
        throw std::out_of_range(overhang_text(box, bounds));
    }
    Board board(bounds.extent);
    pattern.place(board, Position{} + (box.corner - grid_corner(bounds.extent)));
    return board;
}

} // namespace detail

/// The whole bounded grid, with the pattern where Golly has it. Throws `std::out_of_range` if a live cell is outside.
inline BitGrid bounded_board(const life::Pattern& pattern, const Bounds& bounds) {
    return detail::whole_grid<BitGrid>(pattern, bounds);
}

/// The inverse of `bounded_board`.
inline life::Pattern bounded_pattern(const BitGrid& board) {
    return life::Pattern(board, detail::grid_corner(board.extent()));
}

} // namespace cellwise::io
