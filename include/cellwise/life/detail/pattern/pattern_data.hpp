// A quadtree with its place on the plane: what a Pattern holds.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>
#include <cellwise/life/detail/pattern/quadtree_geometry.hpp>
#include <cellwise/life/detail/pattern/quadtree_rows.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

struct PatternData {
    std::shared_ptr<const Quadtree> tree; // null when there are no cells
    Box box;
    Offset inset; // from the root's corner to the box's
    std::uint64_t population = 0;

    // Moving copies, on purpose. A real move would leave a null tree beside a box that is not empty.
    PatternData() = default;
    PatternData(const PatternData&) = default;
    PatternData& operator=(const PatternData&) = default;
    ~PatternData() = default;
};

[[noreturn]] inline void fail_out_of_range() {
    cellwise::detail::fail<std::out_of_range>({"a pattern's cells must be less than 2^62 from the origin"});
}

/// `start + step`. Throws unless it and the `length - 1` coordinates after it are less than 2^62 from 0.
inline std::int64_t checked_start(std::int64_t start, std::uint64_t step, std::uint64_t length) {
    if (start > farthest_cell || step + (length - 1) > gap(start, farthest_cell) ||
        !in_coordinate_range(wrapping_add(start, step))) {
        fail_out_of_range();
    }
    return wrapping_add(start, step);
}

/// `corner` is where the top left cell of the root lies on the plane.
inline PatternData data_from_tree(Quadtree tree, Position corner) {
    PatternData data;
    if (tree.root != 0) {
        const std::uint64_t side = 2 * tree.nodes[tree.root].half();
        const std::uint64_t top = margin(tree, 0);
        const std::uint64_t left = margin(tree, swap_axes);
        const std::uint64_t rows = side - top - margin(tree, reverse_rows);
        const std::uint64_t cols = side - left - margin(tree, swap_axes | reverse_rows);
        data.box = {{checked_start(corner.row, top, rows), checked_start(corner.col, left, cols)},
                    {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(cols)}};
        data.inset = {static_cast<std::int64_t>(top), static_cast<std::int64_t>(left)};
        data.population = sum_leaves(tree, [](std::uint64_t cells) { return std::popcount(cells); });
        data.tree = std::make_shared<const Quadtree>(std::move(tree));
    }
    return data;
}

inline PatternData data_from_drawing(std::string_view drawing) {
    RowBuilder builder;
    std::uint64_t row = 0;
    std::uint64_t col = 0;
    for (const char c : drawing) {
        if (c == '/' || c == '\n') {
            ++row;
            col = 0;
        } else if (c == 'O' || c == 'o' || c == '*' || c == '.') {
            builder.add_run(row, col++, c == '.' ? 0 : 1);
        } else {
            cellwise::detail::fail({"a pattern is drawn with O, . and /, but cell (", row, ", ", col, ") is '",
                                    c >= ' ' && c <= '~' ? c : '?', "'"});
        }
    }
    return data_from_tree(builder.finish(), {});
}

inline PatternData data_from_cells(std::vector<Position> cells, std::uint64_t most_squares = unlimited) {
    Position corner{farthest_cell, farthest_cell};
    for (const Position p : cells) {
        if (!in_coordinate_range(p.row) || !in_coordinate_range(p.col)) {
            fail_out_of_range();
        }
        corner = {(std::min)(corner.row, p.row), (std::min)(corner.col, p.col)};
    }
    std::sort(cells.begin(), cells.end());
    RowBuilder builder(most_squares);
    for (const Position p : cells) {
        builder.add_run(gap(corner.row, p.row), gap(corner.col, p.col), 1);
    }
    cells = std::vector<Position>();
    return data_from_tree(builder.finish(), corner);
}

inline PatternData data_from_board(const BitGrid& board, Position corner) {
    RowBuilder builder;
    for (std::int64_t r = 0; r < board.rows() && board.cols() > 0; ++r) {
        const auto words = board.words(r);
        for (std::size_t i = 0; i < words.size(); ++i) {
            builder.add_word(static_cast<std::uint64_t>(r), i, words[i]);
        }
    }
    return data_from_tree(builder.finish(), corner);
}

inline bool test_cell(const PatternData& data, Position p) {
    std::uint64_t row = gap(data.box.corner.row, p.row);
    std::uint64_t col = gap(data.box.corner.col, p.col);
    if (row >= static_cast<std::uint64_t>(data.box.extent.rows) ||
        col >= static_cast<std::uint64_t>(data.box.extent.cols)) {
        return false;
    }
    row += static_cast<std::uint64_t>(data.inset.row);
    col += static_cast<std::uint64_t>(data.inset.col);
    const QuadNode* node = &data.tree->nodes[data.tree->root];
    while (node->level > QuadNode::leaf_level) {
        const std::uint64_t half = node->half();
        node = &data.tree->nodes[node->quarters[((row & half) != 0 ? 2U : 0U) + ((col & half) != 0 ? 1U : 0U)]];
    }
    return (node->cells() >> (row % 8 * 8 + col % 8) & 1) != 0;
}

/// Calls `visit(row, col, length)` for each run of live cells in row-major order, counted from the box's corner.
template <class Visit>
void for_each_run(const PatternData& data, Visit visit) {
    if (data.tree) {
        for_each_run(*data.tree, [&](std::uint64_t row, std::uint64_t col, std::uint64_t length) {
            visit(row - static_cast<std::uint64_t>(data.inset.row), col - static_cast<std::uint64_t>(data.inset.col),
                  length);
        });
    }
}

/// Calls `visit(text)` for each row of the bounding box, with `O` for a live cell and `.` for a dead one.
template <class Visit>
void for_each_drawn_row(const PatternData& data, Visit visit) {
    std::string text(static_cast<std::size_t>(data.box.extent.cols), '.');
    std::uint64_t at_row = 0;
    for_each_run(data, [&](std::uint64_t row, std::uint64_t col, std::uint64_t length) {
        for (; at_row < row; ++at_row) {
            visit(std::as_const(text));
            text.assign(text.size(), '.');
        }
        std::fill_n(&text[static_cast<std::size_t>(col)], length, 'O');
    });
    if (data.tree) {
        visit(std::as_const(text));
    }
}

inline PatternData translate(PatternData data, Offset step) {
    const auto move = [](std::int64_t start, std::int64_t length, std::int64_t by) {
        if (by < -farthest_cell - start || by > farthest_cell - (start + (length - 1))) {
            fail_out_of_range();
        }
        return start + by;
    };
    if (data.tree) {
        const auto [corner, extent] = data.box;
        data.box.corner = {move(corner.row, extent.rows, step.row), move(corner.col, extent.cols, step.col)};
    }
    return data;
}

inline PatternData mirror_data(const PatternData& data, int mirror) {
    if (!data.tree || mirror == 0) {
        return data;
    }
    Quadtree tree = *data.tree;
    for (std::size_t id = 1; id < tree.nodes.size(); ++id) {
        tree.nodes[id] = mirror_node(tree.nodes[id], mirror);
    }
    PatternData mirrored = data;
    if ((mirror & swap_axes) != 0) {
        mirrored.box.extent = {data.box.extent.cols, data.box.extent.rows};
    }
    mirrored.inset = {static_cast<std::int64_t>(margin(tree, 0)), static_cast<std::int64_t>(margin(tree, swap_axes))};
    mirrored.tree = std::make_shared<const Quadtree>(std::move(tree));
    checked_start(data.box.corner.row, 0, static_cast<std::uint64_t>(mirrored.box.extent.rows));
    checked_start(data.box.corner.col, 0, static_cast<std::uint64_t>(mirrored.box.extent.cols));
    return mirrored;
}

/// The level of the smallest root, of level 4 or more, that has this centre and holds the box.
inline int centred_level(const Box& box, Position centre) {
    const Offset first = box.corner - centre;
    const std::int64_t radius =
        (std::max)({std::int64_t{8}, -first.row, -first.col, first.row + box.extent.rows, first.col + box.extent.cols});
    return 1 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(radius - 1)));
}

/// Adds the cells to `out` under the smallest root with this centre, which is (0, 0) or (1, 0).
inline QuadId realign(const PatternData& data, Position centre, QuadtreeBuilder& out, std::uint64_t most_bytes) {
    if (!data.tree) {
        return 0;
    }
    const Offset first = data.box.corner - centre;
    const int level = centred_level(data.box, centre);
    const std::int64_t half = std::int64_t{1} << (level - 1);
    const Offset offset{data.inset.row - (first.row + half), data.inset.col - (first.col + half)};
    return Realigner(*data.tree, offset, out, most_bytes).cut(level);
}

inline bool same_cells(const PatternData& a, const PatternData& b) {
    if (a.box != b.box || a.population != b.population || (a.tree == b.tree && a.inset == b.inset)) {
        return a.box == b.box && a.population == b.population;
    }
    // Rebuild both in one builder, aligned as `a` is, so that equal cells get equal ids.
    const int level = a.tree->nodes[a.tree->root].level;
    QuadtreeBuilder out;
    const QuadId first = Realigner(*a.tree, {}, out).cut(level);
    return first == Realigner(*b.tree, b.inset + -a.inset, out).cut(level);
}

/// Sets the cells that lie on `board`, whose cell (0, 0) is at `corner` on the plane.
inline void paint_window(const PatternData& data, Position corner, BitGrid& board) {
    const auto clip = [](std::int64_t start, std::int64_t length, std::int64_t inset, std::int64_t window_start,
                         std::int64_t window_length) {
        const std::int64_t first = (std::max)(start, window_start);
        const std::uint64_t margin = gap(window_start, first);
        if (first >= start + length || margin >= static_cast<std::uint64_t>(window_length)) {
            return ClipAxis{};
        }
        const auto at = static_cast<std::int64_t>(margin);
        const std::uint64_t from = static_cast<std::uint64_t>(inset) + gap(start, first);
        return ClipAxis{from, from + static_cast<std::uint64_t>((std::min)(start + length - first, window_length - at)),
                        at};
    };
    const auto [first, size] = data.box;
    if (data.tree) {
        paint_clipped(*data.tree, data.tree->root, 0, 0,
                      clip(first.row, size.rows, data.inset.row, corner.row, board.rows()),
                      clip(first.col, size.cols, data.inset.col, corner.col, board.cols()), board);
    }
}

} // namespace cellwise::life::detail
