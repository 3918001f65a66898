// From a tree to a Pattern and back, a distinct square at a time.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/life/detail/hashlife/bit_leaf.hpp>
#include <cellwise/life/detail/hashlife/memo.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail::hashlife {

/// Copies a pattern's square, no larger than a leaf, into `rows` with its corner at (row, col).
inline void unpack(const Quadtree& tree, QuadId id, std::size_t row, std::size_t col, LeafRows& rows) {
    const QuadNode& node = tree.nodes[id];
    if (node.is_leaf()) {
        for (std::size_t r = 0; r < 8; ++r) {
            rows[row + r] |= static_cast<std::uint32_t>(leaf_row(node.cells(), r)) << col;
        }
    } else if (id != 0) {
        const auto half = static_cast<std::size_t>(node.half());
        for (std::size_t i = 0; i < 4; ++i) {
            unpack(tree, node.quarters[i], row + i / 2 * half, col + i % 2 * half, rows);
        }
    }
}

/// The inverse of `unpack`.
inline QuadId pack(const LeafRows& rows, int level, std::size_t row, std::size_t col, QuadtreeBuilder& out) {
    if (level == QuadNode::leaf_level) {
        std::uint64_t cells = 0;
        for (std::size_t r = 0; r < 8; ++r) {
            cells |= std::uint64_t{rows[row + r] >> col & 0xff} << 8 * r;
        }
        return out.leaf(cells);
    }
    const std::size_t half = std::size_t{1} << (level - 1);
    Quarters quarters;
    for (std::size_t i = 0; i < 4; ++i) {
        quarters[i] = pack(rows, level - 1, row + i / 2 * half, col + i % 2 * half, out);
    }
    return out.node(level, quarters);
}

/// Puts empty space round a tree that is not empty, until its root is of `level` or more. The centre stays put.
inline void pad_tree(Quadtree& tree, int level) {
    const auto add = [&](const QuadNode& node) {
        tree.nodes.push_back(node);
        return static_cast<QuadId>(tree.nodes.size() - 1);
    };
    while (tree.nodes[tree.root].level < level) {
        QuadNode top = tree.nodes[tree.root];
        for (std::size_t i = 0; i < 4; ++i) {
            QuadNode around{{}, top.level};
            around.quarters[3 - i] = top.quarters[i];
            top.quarters[i] = top.quarters[i] == 0 ? 0 : add(around);
        }
        ++top.level;
        tree.root = add(top);
    }
}

/// `tree` is centred on the origin, and its root is of `lowest_root_level` or more.
inline Root from_tree(NodeStore<BitLeaf>& store, const Quadtree& tree) {
    const int level = tree.nodes[tree.root].level;
    CELLWISE_ASSERT(level >= lowest_root_level, "the tree has been padded");
    std::vector<NodeId> ids(tree.nodes.size());
    for (QuadId i = 1; i <= tree.root; ++i) {
        const QuadNode& node = tree.nodes[i];
        if (node.level == leaf_level) {
            LeafRows rows{};
            unpack(tree, i, 0, 0, rows);
            ids[i] = store.leaf(rows);
        } else if (node.level > leaf_level) {
            const Quarters& q = node.quarters;
            ids[i] = store.join({ids[q[0]], ids[q[1]], ids[q[2]], ids[q[3]]});
        }
    }
    return {ids[tree.root], level};
}

template <LeafType Leaf>
QuadId copy_square(const NodeStore<Leaf>& store, NodeId id, int level, std::uint8_t mask, Memo& memo,
                   QuadtreeBuilder& out) {
    if (id == empty) {
        return 0;
    }
    return static_cast<QuadId>(memo.get(id, [&] {
        if (level == Leaf::level) {
            LeafRows rows{};
            for (std::size_t r = 0; r < Leaf::side; ++r) {
                rows[r] = Leaf::row_bits(store.cells(id), r, mask);
            }
            return pack(rows, level, 0, 0, out);
        }
        Quarters quarters;
        for (std::size_t i = 0; i < 4; ++i) {
            quarters[i] = copy_square(store, store.quad(id)[i], level - 1, mask, memo, out);
        }
        return out.node(level, quarters);
    }));
}

/// The cells whose state has any bit of `mask`, in a tree that is centred on the origin.
template <LeafType Leaf>
Quadtree to_tree(const NodeStore<Leaf>& store, Root root, std::uint8_t mask) {
    Memo memo;
    QuadtreeBuilder out;
    return out.finish(copy_square(store, root.id, root.level, mask, memo, out));
}

} // namespace cellwise::life::detail::hashlife
