// From rows of cells to a quadtree and back, in time and memory that do not depend on the empty area.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

struct TooManySquares : std::length_error {
    TooManySquares() : std::length_error("the pattern has too many squares") {}
};

/// Builds a tree from cells that arrive in row-major order. Rows and columns count from the tree's corner, and are
/// below 2^63. Besides the tree, it holds only the latest band of eight rows of cells, and one row of nodes for each
/// level.
class RowBuilder {
public:
    /// The builder throws `TooManySquares` once it has made about `most_squares` non-empty squares. A square that
    /// occurs in several places counts once for each.
    explicit RowBuilder(std::uint64_t most_squares = unlimited) : most_squares_(most_squares) {}

    /// Lowers the limit, and throws if that has been passed already.
    void limit_squares(std::uint64_t most_squares) {
        most_squares_ = most_squares;
        check_room(8 * words_held_);
    }

    /// Adds the set bits of `bits` at columns 64 * word and up.
    void add_word(std::uint64_t row, std::uint64_t word, std::uint64_t bits) {
        if (row / 8 != band_) {
            CELLWISE_ASSERT(row / 8 > band_, "cells arrive in row-major order");
            end_band();
            band_ = row / 8;
        }
        std::vector<IndexedWord>& words = rows_[row % 8];
        if (!words.empty() && words.back().index == word) {
            words.back().bits |= bits;
        } else if (bits != 0) {
            check_room(8 * words_held_);
            words.push_back({word, bits});
            ++words_held_;
        }
    }

    /// Adds `length` live cells from (row, col) rightwards.
    void add_run(std::uint64_t row, std::uint64_t col, std::uint64_t length) {
        while (length > 0) {
            const std::uint64_t part = (std::min)(length, 64 - col % 64);
            add_word(row, col / 64, ~std::uint64_t{0} >> (64 - part) << col % 64);
            col += part;
            length -= part;
        }
    }

    /// Leaves the builder unusable.
    Quadtree finish() {
        end_band();
        for (int level = QuadNode::leaf_level; level <= highest_; ++level) {
            const PendingRow& last = pending(level);
            if (level == highest_ && last.row == 0 && last.nodes.size() == 1 && last.nodes[0].col == 0) {
                return tree_.finish(last.nodes[0].id);
            }
            release(level);
        }
        return tree_.finish(0);
    }

private:
    /// The cells at columns 64 * index and up.
    struct IndexedWord {
        std::uint64_t index = 0;
        std::uint64_t bits = 0;
    };
    /// A row of nodes that cannot be joined into parents yet, since the row below it may still arrive.
    struct PendingRow {
        std::uint64_t row = 0;
        NodeRow nodes;
    };
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    PendingRow& pending(int level) { return pending_[static_cast<std::size_t>(level)]; }

    void check_room(std::uint64_t squares) const {
        if (made_ + squares > most_squares_) {
            throw TooManySquares();
        }
    }

    /// Cuts the eight rows that are held into leaves.
    void end_band() {
        NodeRow leaves;
        std::array<std::size_t, 8> next{};
        const auto index_in = [&](std::size_t r) { return next[r] < rows_[r].size() ? rows_[r][next[r]].index : none; };
        while (words_held_ > 0) {
            std::uint64_t index = none;
            for (std::size_t r = 0; r < 8; ++r) {
                index = (std::min)(index, index_in(r));
            }
            std::array<std::uint64_t, 8> squares{};
            for (std::size_t r = 0; r < 8; ++r) {
                if (index_in(r) == index) {
                    const std::uint64_t bits = rows_[r][next[r]++].bits;
                    --words_held_;
                    for (std::size_t i = 0; i < 8; ++i) {
                        squares[i] |= (bits >> 8 * i & 0xff) << 8 * r;
                    }
                }
            }
            for (std::size_t i = 0; i < 8; ++i) {
                if (squares[i] != 0) {
                    leaves.push_back({8 * index + i, tree_.leaf(squares[i])});
                }
            }
        }
        for (std::vector<IndexedWord>& words : rows_) {
            words.clear();
        }
        add_nodes(QuadNode::leaf_level, band_, std::move(leaves));
    }

    void add_nodes(int level, std::uint64_t row, NodeRow nodes) {
        if (nodes.empty()) {
            return;
        }
        made_ += nodes.size();
        highest_ = (std::max)(highest_, level);
        PendingRow& before = pending(level);
        if (!before.nodes.empty() && before.row / 2 == row / 2) {
            add_nodes(level + 1, row / 2, join(level + 1, std::exchange(before.nodes, {}), nodes));
        } else {
            release(level);
            before = {row, std::move(nodes)};
        }
    }

    /// Makes parents for the pending row of this level by itself, since the other row of its pair is empty.
    void release(int level) {
        const std::uint64_t row = pending(level).row;
        const NodeRow nodes = std::exchange(pending(level).nodes, {});
        add_nodes(level + 1, row / 2, row % 2 == 0 ? join(level + 1, nodes, {}) : join(level + 1, {}, nodes));
    }

    /// The row of parents, of `level`, over two rows of nodes.
    NodeRow join(int level, const NodeRow& north, const NodeRow& south) {
        const auto parent = [](const NodeRow& nodes, std::size_t i) {
            return i < nodes.size() ? nodes[i].col / 2 : none;
        };
        NodeRow joined;
        for (std::size_t n = 0, s = 0; n < north.size() || s < south.size();) {
            const std::uint64_t col = (std::min)(parent(north, n), parent(south, s));
            Quarters quarters{};
            for (; parent(north, n) == col; ++n) {
                quarters[north[n].col % 2] = north[n].id;
            }
            for (; parent(south, s) == col; ++s) {
                quarters[2 + south[s].col % 2] = south[s].id;
            }
            check_room(joined.size());
            joined.push_back({col, tree_.node(level, quarters)});
        }
        return joined;
    }

    std::uint64_t most_squares_;
    QuadtreeBuilder tree_;
    std::array<std::vector<IndexedWord>, 8> rows_;
    std::array<PendingRow, QuadNode::top_level + 1> pending_;
    std::uint64_t band_ = 0;
    std::uint64_t words_held_ = 0;
    std::uint64_t made_ = 0;
    int highest_ = 0;
};

/// Calls `visit(row, leaves)` for each non-empty row of leaves under `nodes`, from north to south.
template <class Visit>
void for_each_leaf_row(const Quadtree& tree, const NodeRow& nodes, std::uint64_t row, Visit& visit) {
    if (nodes.empty()) {
        return;
    }
    if (tree.nodes[nodes[0].id].is_leaf()) {
        visit(row, nodes);
        return;
    }
    for (std::size_t south = 0; south < 2; ++south) {
        NodeRow half;
        for (const NodeInRow& parent : nodes) {
            for (std::size_t east = 0; east < 2; ++east) {
                if (const QuadId id = tree.nodes[parent.id].quarters[2 * south + east]; id != 0) {
                    half.push_back({2 * parent.col + east, id});
                }
            }
        }
        for_each_leaf_row(tree, half, 2 * row + south, visit);
    }
}

/// Calls `visit(row, col, length)` for each whole run of live cells in row-major order, counted from the tree's corner.
template <class Visit>
void for_each_run(const Quadtree& tree, Visit visit) {
    std::vector<std::uint64_t> squares;
    const auto visit_leaves = [&](std::uint64_t band, const NodeRow& leaves) {
        squares.clear();
        for (const NodeInRow& leaf : leaves) {
            squares.push_back(tree.nodes[leaf.id].cells());
        }
        for (std::uint64_t r = 0; r < 8; ++r) {
            std::uint64_t start = 0;
            std::uint64_t end = 0;
            for (std::size_t i = 0; i < leaves.size(); ++i) {
                for (std::uint64_t bits = leaf_row(squares[i], r); bits != 0;) {
                    const int first = std::countr_zero(bits);
                    const std::uint64_t col = 8 * leaves[i].col + static_cast<std::uint64_t>(first);
                    if (col != end && end != start) {
                        visit(8 * band + r, start, end - start);
                    }
                    start = col == end ? start : col;
                    end = col + static_cast<std::uint64_t>(std::countr_one(bits >> first));
                    bits &= bits + (std::uint64_t{1} << first);
                }
            }
            if (end != start) {
                visit(8 * band + r, start, end - start);
            }
        }
    };
    if (tree.root != 0) {
        for_each_leaf_row(tree, NodeRow(1, {0, tree.root}), 0, visit_leaves);
    }
}

/// Sets the cells of a node on `board`, with the node's corner at `at`. They must all land inside.
inline void paint(const Quadtree& tree, QuadId id, Position at, BitGrid& board) {
    const QuadNode& node = tree.nodes[id];
    if (node.is_leaf()) {
        for (unsigned r = 0; r < 8; ++r) {
            const std::uint64_t bits = leaf_row(node.cells(), r) >> (at.col < 0 ? -at.col : 0);
            if (bits != 0) {
                const auto col = static_cast<std::size_t>(at.col < 0 ? 0 : at.col);
                const auto words = cellwise::detail::BitGridWords::row(board, at.row + r);
                words[col / 64] |= bits << col % 64;
                if (const std::uint64_t spill = bits >> 1 >> (63 - col % 64); spill != 0) {
                    words[col / 64 + 1] |= spill;
                }
            }
        }
    } else if (id != 0) {
        for (std::size_t q = 0; q < 4; ++q) {
            const Position corner{wrapping_add(at.row, q / 2 * node.half()), wrapping_add(at.col, q % 2 * node.half())};
            paint(tree, node.quarters[q], corner, board);
        }
    }
}

/// The rows or the columns from `first` to `end - 1`, counted from a root's corner. `first` lands on the board at `at`.
struct ClipAxis {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::int64_t at = 0;

    [[nodiscard]] bool meets(std::uint64_t start, std::uint64_t side) const {
        return start < end && start + side > first;
    }
    [[nodiscard]] bool covers(std::uint64_t start, std::uint64_t side) const {
        return start >= first && start + side <= end;
    }
    [[nodiscard]] std::int64_t on_board(std::uint64_t x) const { return at + static_cast<std::int64_t>(x - first); }
};

/// Paints only the cells within `rows` and `cols`. The node's corner is (`top`, `left`) from the root's.
inline void paint_clipped(const Quadtree& tree, QuadId id, std::uint64_t top, std::uint64_t left, const ClipAxis& rows,
                          const ClipAxis& cols, BitGrid& board) {
    const QuadNode& node = tree.nodes[id];
    if (id == 0 || !rows.meets(top, 2 * node.half()) || !cols.meets(left, 2 * node.half())) {
        return;
    }
    if (rows.covers(top, 2 * node.half()) && cols.covers(left, 2 * node.half())) {
        paint(tree, id, {rows.on_board(top), cols.on_board(left)}, board);
    } else if (node.is_leaf()) {
        for (unsigned cell = 0; cell < 64; ++cell) {
            if ((node.cells() >> cell & 1) != 0 && rows.covers(top + cell / 8, 1) && cols.covers(left + cell % 8, 1)) {
                board.set({rows.on_board(top + cell / 8), cols.on_board(left + cell % 8)});
            }
        }
    } else {
        for (std::size_t q = 0; q < 4; ++q) {
            paint_clipped(tree, node.quarters[q], top + q / 2 * node.half(), left + q % 2 * node.half(), rows, cols,
                          board);
        }
    }
}

} // namespace cellwise::life::detail
