// Measuring, mirroring and shifting a quadtree, at a cost set by its nodes and not by its cells.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace cellwise::life::detail {

/// Sums of cells stop here and do not wrap round, so this stands for any count of 2^64 - 1 or more.
inline constexpr std::uint64_t saturated_count = ~std::uint64_t{0};

/// Each of the eight symmetries of a square is a combination of these flags, which are applied in this order.
enum Symmetry : std::uint8_t { swap_axes = 1, reverse_rows = 2, reverse_cols = 4 };

/// Each flag takes three rounds of swaps: of single cells, rows or columns, then of pairs of them, and then of fours.
constexpr std::uint64_t mirror_leaf(std::uint64_t cells, int mirror) {
    // Swaps each bit that is set in `low` with the bit `distance` above it.
    const auto swap_bits = [&cells](std::uint64_t low, int distance) {
        const std::uint64_t differ = (cells ^ cells >> distance) & low;
        cells ^= differ | differ << distance;
    };
    if ((mirror & swap_axes) != 0) {
        swap_bits(0x00aa'00aa'00aa'00aa, 7);
        swap_bits(0x0000'cccc'0000'cccc, 14);
        swap_bits(0x0000'0000'f0f0'f0f0, 28);
    }
    if ((mirror & reverse_rows) != 0) {
        swap_bits(0x00ff'00ff'00ff'00ff, 8);
        swap_bits(0x0000'ffff'0000'ffff, 16);
        swap_bits(0x0000'0000'ffff'ffff, 32);
    }
    if ((mirror & reverse_cols) != 0) {
        swap_bits(0x5555'5555'5555'5555, 1);
        swap_bits(0x3333'3333'3333'3333, 2);
        swap_bits(0x0f0f'0f0f'0f0f'0f0f, 4);
    }
    return cells;
}

constexpr QuadNode mirror_node(QuadNode node, int mirror) {
    const Quarters before = node.quarters;
    if (node.level == QuadNode::leaf_level) {
        const std::uint64_t cells = mirror_leaf(std::uint64_t{before[1]} << 32 | before[0], mirror);
        return {{static_cast<QuadId>(cells), static_cast<QuadId>(cells >> 32), 0, 0}, node.level};
    }
    const std::size_t flips = ((mirror & reverse_rows) != 0 ? 2U : 0U) | ((mirror & reverse_cols) != 0 ? 1U : 0U);
    for (std::size_t q = 0; q < 4; ++q) {
        node.quarters[((mirror & swap_axes) != 0 ? q % 2 * 2 + q / 2 : q) ^ flips] = before[q];
    }
    return node;
}

/// The number of empty rows at the top of a non-empty tree, as it would be after `mirror`.
inline std::uint64_t margin(const Quadtree& tree, int mirror) {
    CELLWISE_ASSERT(tree.root != 0, "the tree has a live cell");
    std::vector<std::uint64_t> margins(tree.nodes.size());
    for (std::size_t id = 1; id < margins.size(); ++id) {
        const QuadNode node = mirror_node(tree.nodes[id], mirror);
        margins[id] = node.is_leaf() ? static_cast<std::uint64_t>(std::countr_zero(node.cells()) / 8) : 2 * node.half();
        for (std::size_t q = 0; q < 4 && !node.is_leaf(); ++q) {
            if (node.quarters[q] != 0) {
                margins[id] = (std::min)(margins[id], q / 2 * node.half() + margins[node.quarters[q]]);
            }
        }
    }
    return margins[tree.root];
}

/// The sum of `weigh(cells)` over every place where a leaf occurs, or `saturated_count`.
template <class Weigh>
std::uint64_t sum_leaves(const Quadtree& tree, Weigh weigh) {
    std::vector<std::uint64_t> sums(tree.nodes.size());
    for (std::size_t id = 1; id < sums.size(); ++id) {
        const QuadNode& node = tree.nodes[id];
        sums[id] = node.is_leaf() ? static_cast<std::uint64_t>(weigh(node.cells())) : 0;
        for (std::size_t q = 0; q < 4 && !node.is_leaf(); ++q) {
            sums[id] += (std::min)(sums[node.quarters[q]], saturated_count - sums[id]);
        }
    }
    return tree.root == 0 ? 0 : sums[tree.root];
}

/// Builds a tree of the same cells whose corner is somewhere else. Each new square straddles up to four old ones, so
/// there is one new node for each different group of four. That is seldom more than a few for each old node, but at
/// worst it is quadratic in their number.
class Realigner {
public:
    /// The new square's corner is `offset` from the tree's. The two squares must overlap. `cut` throws
    /// `std::length_error` once the new tree is both several times the size of the old and too large for `most_bytes`.
    Realigner(const Quadtree& tree, Offset offset, QuadtreeBuilder& out, std::uint64_t most_bytes = unlimited)
        : tree_(&tree), offset_(offset), out_(&out), most_bytes_(most_bytes) {}

    /// The new square, which must hold every live cell.
    QuadId cut(int level) {
        const int top = (std::max)(level, tree_->nodes[tree_->root].level);
        Quarters around{};
        around[(offset_.row < 0 ? 2U : 0U) + (offset_.col < 0 ? 1U : 0U)] = tree_->root;
        QuadId id = cut(top, around);
        for (int above = top; above > level; --above) {
            id = (*out_)[id].quarters[0];
        }
        return id;
    }

private:
    /// An allowance for what one new square takes, both here and in the `Plane` that is built from the result.
    static constexpr std::uint64_t bytes_per_square = 256;
    /// Growth by this factor is ordinary, since a moved square straddles four, so it is allowed under any limit.
    static constexpr std::uint64_t ordinary_growth = 4;

    /// The square of this level that straddles four old ones.
    QuadId cut(int level, Quarters around) {
        const std::uint64_t mask = (std::uint64_t{1} << level) - 1;
        const std::uint64_t down = static_cast<std::uint64_t>(offset_.row) & mask;
        const std::uint64_t right = static_cast<std::uint64_t>(offset_.col) & mask;
        around = {around[0], right != 0 ? around[1] : 0, down != 0 ? around[2] : 0,
                  right != 0 && down != 0 ? around[3] : 0};
        if (level == QuadNode::leaf_level) {
            const std::uint64_t north = slide(around[0], around[1], right);
            const std::uint64_t south = slide(around[2], around[3], right);
            return out_->leaf(north >> 8 * down | south << 1 << (63 - 8 * down));
        }
        const QuadId key = seen_.node(level, around);
        if (key < results_.size()) {
            return results_[key];
        }
        if (results_.size() >
            std::max<std::uint64_t>(ordinary_growth * tree_->nodes.size(), most_bytes_ / bytes_per_square)) {
            cellwise::detail::fail<std::length_error>(
                {"the pattern's squares do not fit in the memory_limit of ", most_bytes_, " bytes"});
        }
        results_.push_back(0);
        Quarters quarters{};
        for (std::size_t q = 0; q < 4; ++q) {
            const std::size_t r = q / 2 + static_cast<std::size_t>(down >> (level - 1));
            const std::size_t c = q % 2 + static_cast<std::size_t>(right >> (level - 1));
            quarters[q] = cut(level - 1, {sixteenth(level, around, r, c), sixteenth(level, around, r, c + 1),
                                          sixteenth(level, around, r + 1, c), sixteenth(level, around, r + 1, c + 1)});
        }
        return results_[key] = out_->node(level, quarters);
    }

    /// The quarters of the four squares `around` form a 4 x 4 grid, and this is the one at (r, c). When `level` is
    /// above the old root's, the root stands for a larger square that has it in the north-west corner.
    [[nodiscard]] QuadId sixteenth(int level, const Quarters& around, std::size_t r, std::size_t c) const {
        const QuadId id = around[r / 2 * 2 + c / 2];
        const std::size_t q = r % 2 * 2 + c % 2;
        return tree_->nodes[id].level == level ? tree_->nodes[id].quarters[q] : q == 0 ? id : 0;
    }

    /// The 8 x 8 cells that start `right` columns into two leaves side by side.
    [[nodiscard]] std::uint64_t slide(QuadId west, QuadId east, std::uint64_t right) const {
        const std::uint64_t kept = (std::uint64_t{0xff} >> right) * 0x0101'0101'0101'0101;
        return (tree_->nodes[west].cells() >> right & kept) | (tree_->nodes[east].cells() << (8 - right) & ~kept);
    }

    const Quadtree* tree_;
    Offset offset_;
    QuadtreeBuilder* out_;
    std::uint64_t most_bytes_;
    QuadtreeBuilder seen_; // numbers each group of four old squares
    std::vector<QuadId> results_ = std::vector<QuadId>(1);
};

} // namespace cellwise::life::detail
