// The bit planes of a pattern as one quadtree, for work that needs each cell's whole state.
#pragma once

#include <cellwise/life/detail/pattern/layers.hpp>
#include <cellwise/life/pattern.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail {

/// 8 x 8 cells, as a leaf's `cells()` for each bit of the state.
struct StateBlock {
    std::array<std::uint64_t, 8> bits{};

    [[nodiscard]] std::uint64_t occupied() const {
        std::uint64_t cells = 0;
        for (const std::uint64_t plane : bits) {
            cells |= plane;
        }
        return cells;
    }

    /// `cell` is 8 * row + column.
    [[nodiscard]] unsigned state(std::uint64_t cell) const {
        unsigned state = 0;
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            state |= static_cast<unsigned>(bits[bit] >> cell & 1) << bit;
        }
        return state;
    }

    [[nodiscard]] std::uint64_t in_state(unsigned state) const {
        std::uint64_t cells = ~std::uint64_t{0};
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            cells &= (state >> bit & 1) != 0 ? bits[bit] : ~bits[bit];
        }
        return cells;
    }

    [[nodiscard]] unsigned highest_state() const {
        std::uint64_t cells = ~std::uint64_t{0};
        for (std::size_t bit = bits.size(); bit-- > 0;) {
            cells &= (cells & bits[bit]) != 0 ? bits[bit] : cells;
        }
        return state(static_cast<std::uint64_t>(std::countr_zero(cells)));
    }
};

/// A root that holds all the planes, of which one at least has cells. Planes that were built together share their
/// lines, and the largest of their roots holds the others. That root is taken, so that no square is cut.
inline RootSquare shared_root(const BitPlanes& planes) {
    const auto level = [](const PatternData* data) { return data->tree->nodes[data->tree->root].level; };
    const PatternData* widest = nullptr;
    const PatternData* largest = nullptr;
    Box box;
    for (const Pattern& plane : planes) {
        if (const PatternData* data = &PatternAccess::data(plane); data->tree) {
            box = widest == nullptr ? data->box : box_round_both(box, data->box);
            widest = widest == nullptr || level(data) > level(widest) ? data : widest;
            largest = largest == nullptr || data->tree->nodes.size() > largest->tree->nodes.size() ? data : largest;
        }
    }
    CELLWISE_ASSERT(widest != nullptr, "a plane has cells");
    const Offset inside = widest->box.corner - box.corner;
    const auto holds = [&](std::int64_t inset, std::int64_t before, std::int64_t length) {
        return inset >= before && gap(before, inset) + gap(0, length) <= std::uint64_t{1} << level(widest);
    };
    if (holds(widest->inset.row, inside.row, box.extent.rows) &&
        holds(widest->inset.col, inside.col, box.extent.cols)) {
        return {{wrapping_add(widest->box.corner.row, gap(widest->inset.row, 0)),
                 wrapping_add(widest->box.corner.col, gap(widest->inset.col, 0))},
                level(widest)};
    }
    return aligned_root(box, *largest);
}

/// A `Quadtree` whose leaves stand for `StateBlock`s. Equal squares are stored once.
class StateTree {
public:
    /// `root` must hold every cell.
    StateTree(const BitPlanes& planes, RootSquare root) : corner_(root.corner) {
        Zipper zipper;
        PlaneIds roots{};
        for (std::size_t bit = 0; bit < planes.size(); ++bit) {
            if (const PatternData& data = PatternAccess::data(planes[bit]); data.tree) {
                const Offset offset{wrapping_add(data.inset.row, gap(data.box.corner.row, corner_.row)),
                                    wrapping_add(data.inset.col, gap(data.box.corner.col, corner_.col))};
                roots[bit] = Realigner(*data.tree, offset, zipper.planes).cut(root.level);
            }
        }
        tree_ = zipper.out.finish(zip(zipper, root.level, roots));
    }

    explicit StateTree(const BitPlanes& planes) : StateTree(planes, shared_root(planes)) {}

    [[nodiscard]] const Quadtree& tree() const { return tree_; }
    [[nodiscard]] const std::vector<StateBlock>& blocks() const { return blocks_; }
    [[nodiscard]] const StateBlock& block(const QuadNode& leaf) const { return blocks_[leaf.quarters[0] - 1]; }

    /// The cells that `choose(block)` picks from each block.
    template <class Choose>
    [[nodiscard]] Pattern select(Choose choose) const {
        QuadtreeBuilder out;
        const QuadId root = copy_to(out, [&](const StateBlock& cells) { return out.leaf(choose(cells)); });
        return PatternAccess::from_data(data_from_tree(out.finish(root), corner_));
    }

    /// Adds the tree to `out`, with `add_block(block)` making each leaf, and returns the root.
    template <class AddBlock>
    QuadId copy_to(QuadtreeBuilder& out, AddBlock add_block) const {
        std::vector<QuadId> ids(tree_.nodes.size());
        for (std::size_t id = 1; id < ids.size(); ++id) {
            const QuadNode& node = tree_.nodes[id];
            const auto [nw, ne, sw, se] = node.quarters;
            ids[id] =
                node.is_leaf() ? add_block(block(node)) : out.node(node.level, {ids[nw], ids[ne], ids[sw], ids[se]});
        }
        return ids[tree_.root];
    }

    /// Calls `visit(row, col, length, state)` for each whole run of one state other than 0, in row-major order. Rows
    /// and columns count from `origin`.
    template <class Visit>
    void for_each_run(Position origin, Visit visit) const {
        const std::uint64_t top = gap(corner_.row, origin.row);
        const std::uint64_t left = gap(corner_.col, origin.col);
        const auto visit_leaves = [&](std::uint64_t band, const NodeRow& leaves) {
            for (std::uint64_t r = 0; r < 8; ++r) {
                for_each_run_in_row(leaves, r, [&](std::uint64_t col, std::uint64_t length, unsigned state) {
                    visit(8 * band + r - top, col - left, length, state);
                });
            }
        };
        for_each_leaf_row(tree_, NodeRow(1, {0, tree_.root}), 0, visit_leaves);
    }

private:
    /// The same square in each plane.
    using PlaneIds = std::array<QuadId, 8>;

    struct Zipper {
        QuadtreeBuilder planes;
        QuadtreeBuilder out;
        QuadtreeBuilder halves; // numbers each group of four ids
        QuadtreeBuilder seen;   // numbers each `PlaneIds`, by its halves
        std::vector<QuadId> results = std::vector<QuadId>(1);
    };

    QuadId zip(Zipper& zipper, int level, const PlaneIds& ids) {
        const QuadId low = zipper.halves.node(level, {ids[0], ids[1], ids[2], ids[3]});
        const QuadId high = zipper.halves.node(level, {ids[4], ids[5], ids[6], ids[7]});
        const QuadId key = zipper.seen.node(level, {low, high, 0, 0});
        if (key < zipper.results.size()) {
            return zipper.results[key];
        }
        zipper.results.push_back(0);
        if (level == QuadNode::leaf_level) {
            StateBlock& cells = blocks_.emplace_back();
            for (std::size_t bit = 0; bit < ids.size(); ++bit) {
                cells.bits[bit] = zipper.planes[ids[bit]].cells();
            }
            return zipper.results[key] = zipper.out.leaf(blocks_.size());
        }
        Quarters quarters{};
        for (std::size_t q = 0; q < 4; ++q) {
            PlaneIds parts{};
            for (std::size_t bit = 0; bit < ids.size(); ++bit) {
                parts[bit] = zipper.planes[ids[bit]].quarters[q];
            }
            quarters[q] = zip(zipper, level - 1, parts);
        }
        return zipper.results[key] = zipper.out.node(level, quarters);
    }

    template <class Visit>
    void for_each_run_in_row(const NodeRow& leaves, std::uint64_t r, Visit visit) const {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        unsigned run_state = 0;
        for (const NodeInRow& leaf : leaves) {
            const StateBlock& cells = block(tree_.nodes[leaf.id]);
            for (std::uint64_t left = leaf_row(cells.occupied(), r); left != 0; left &= left - 1) {
                const auto c = static_cast<std::uint64_t>(std::countr_zero(left));
                const std::uint64_t col = 8 * leaf.col + c;
                const unsigned state = cells.state(8 * r + c);
                if (col != end || state != run_state) {
                    if (run_state != 0) {
                        visit(start, end - start, run_state);
                    }
                    start = col;
                    run_state = state;
                }
                end = col + 1;
            }
        }
        if (run_state != 0) {
            visit(start, end - start, run_state);
        }
    }

    Position corner_;
    std::vector<StateBlock> blocks_;
    Quadtree tree_;
};

} // namespace cellwise::life::detail
