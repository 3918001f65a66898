// How near the live cells of a tree come to its sides, at a cost set by its distinct squares.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/hashlife/memo.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// Counts the empty rows or columns between one side of a square and its nearest live cell.
template <LeafType Leaf>
class MarginFinder {
public:
    /// The side is the top or bottom if `of_rows`, and the bottom or right if `from_end`.
    MarginFinder(const NodeStore<Leaf>& store, bool of_rows, bool from_end)
        : store_(store), of_rows_(of_rows), from_end_(from_end) {}

    /// The margin of a square, or `none` if it is empty.
    std::uint64_t of(NodeId id, int level) {
        if (id == empty || level == Leaf::level) {
            return id == empty ? none : of_leaf(store_.cells(id));
        }
        return memo_.get(id, [&] {
            const std::uint64_t nearer = of_half(store_.quad(id), level, from_end_ ? 1 : 0);
            return nearer != none
                       ? nearer
                       : (std::uint64_t{1} << (level - 1)) + of_half(store_.quad(id), level, from_end_ ? 0 : 1);
        });
    }

private:
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    std::uint64_t of_half(const Quad& quarters, int level, std::size_t half) {
        const std::uint64_t first = of(quarters[of_rows_ ? 2 * half : half], level - 1);
        return (std::min)(first, of(quarters[of_rows_ ? 2 * half + 1 : half + 2], level - 1));
    }

    [[nodiscard]] std::uint64_t of_leaf(const typename Leaf::Key& cells) const {
        std::uint32_t lines = 0;
        for (std::size_t r = 0; r < Leaf::side; ++r) {
            const std::uint32_t row = Leaf::row_bits(cells, r, any_state);
            lines |= of_rows_ ? (row != 0 ? 1U : 0U) << r : row;
        }
        return from_end_ ? Leaf::side - static_cast<std::uint64_t>(std::bit_width(lines))
                         : static_cast<std::uint64_t>(std::countr_zero(lines));
    }

    const NodeStore<Leaf>& store_;
    bool of_rows_;
    bool from_end_;
    Memo memo_;
};

/// The row or column of the live cell that is nearest to one side of the root. `MarginFinder` says which side.
template <LeafType Leaf>
std::int64_t outermost(const NodeStore<Leaf>& store, Root root, bool of_rows, bool from_end) {
    CELLWISE_ASSERT(root.id != empty, "the tree has a live cell");
    const auto margin = static_cast<std::int64_t>(MarginFinder(store, of_rows, from_end).of(root.id, root.level));
    return from_end ? -root.start() - 1 - margin : root.start() + margin;
}

/// Whether every live cell is less than 2^62 from the origin. A root of `plane_level` also has a row and a column
/// at exactly -2^62, which must be empty.
template <LeafType Leaf>
bool cells_in_range(const NodeStore<Leaf>& store, Root root) {
    return root.level < plane_level ||
           (root.level == plane_level && outermost(store, root, true, false) > root.start() &&
            outermost(store, root, false, false) > root.start());
}

/// The sides of a square, as flags.
enum Sides : std::uint8_t { top_side = 1, bottom_side = 2, left_side = 4, right_side = 8, all_sides = 15 };

/// A look along the sides of a root goes this many levels down, and so reads about a hundred squares at most.
inline constexpr int side_search_depth = 4;

/// Whether no live cell is in the outer `margin` rows or columns on these `sides`. `margin` is less than a leaf's side.
/// To stay quick, it says no if a square `depth` levels down touches one of the sides and is not empty.
template <LeafType Leaf>
bool is_clear_of(const NodeStore<Leaf>& store, NodeId id, unsigned sides, std::size_t margin,
                 int depth = side_search_depth) {
    if (id == empty || sides == 0) {
        return true;
    }
    if ((id & leaf_flag) != 0) {
        const std::uint32_t all = ~std::uint32_t{0} >> (32 - Leaf::side);
        const std::uint32_t cols =
            ((sides & left_side) != 0 ? ~(all << margin) : 0) | ((sides & right_side) != 0 ? ~(all >> margin) : 0);
        const auto row = [&cells = store.cells(id)](std::size_t r) { return Leaf::row_bits(cells, r, any_state); };
        std::uint32_t found = 0;
        for (std::size_t r = 0; r < Leaf::side; ++r) {
            found |= row(r) & cols;
        }
        for (std::size_t r = 0; r < margin; ++r) {
            found |=
                ((sides & top_side) != 0 ? row(r) : 0) | ((sides & bottom_side) != 0 ? row(Leaf::side - 1 - r) : 0);
        }
        return found == 0;
    }
    const Quad& q = store.quad(id);
    return depth > 0 && is_clear_of(store, q[0], sides & (top_side | left_side), margin, depth - 1) &&
           is_clear_of(store, q[1], sides & (top_side | right_side), margin, depth - 1) &&
           is_clear_of(store, q[2], sides & (bottom_side | left_side), margin, depth - 1) &&
           is_clear_of(store, q[3], sides & (bottom_side | right_side), margin, depth - 1);
}

template <LeafType Leaf>
Box bounding_box(const NodeStore<Leaf>& store, Root root) {
    if (root.id == empty) {
        return {};
    }
    const Position first{outermost(store, root, true, false), outermost(store, root, false, false)};
    const Position last{outermost(store, root, true, true), outermost(store, root, false, true)};
    return {first, {last.row - first.row + 1, last.col - first.col + 1}};
}

} // namespace cellwise::life::detail::hashlife
