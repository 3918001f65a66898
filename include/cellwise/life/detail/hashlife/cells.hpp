// Reads and writes single cells of a tree.
#pragma once

#include <cellwise/grid/position.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

constexpr bool contains(Root root, Position p) {
    return p.row >= root.start() && p.row < -root.start() && p.col >= root.start() && p.col < -root.start();
}

/// A cell, counted from the top left of the root. Its bits, from the top down, spell the path to its leaf.
struct Path {
    Path(Root root, Position p)
        : row(static_cast<std::uint64_t>(p.row - root.start())), col(static_cast<std::uint64_t>(p.col - root.start())) {
    }

    [[nodiscard]] std::size_t quarter(int level) const {
        return static_cast<std::size_t>((row >> (level - 1) & 1) * 2 + (col >> (level - 1) & 1));
    }
    [[nodiscard]] std::size_t leaf_row() const { return static_cast<std::size_t>(row % leaf_side); }
    [[nodiscard]] std::uint32_t leaf_bit() const { return std::uint32_t{1} << col % leaf_side; }

    std::uint64_t row;
    std::uint64_t col;
};

inline bool is_live(const Store& store, Root root, Position p) {
    if (root.id == empty || !contains(root, p)) {
        return false;
    }
    const Path path(root, p);
    Id id = root.id;
    for (int level = root.level; level > leaf_level; --level) {
        id = store.quad(id)[path.quarter(level)];
    }
    return (store.rows(id)[path.leaf_row()] & path.leaf_bit()) != 0;
}

inline Id with_cell_flipped(Store& store, Id id, int level, const Path& path) {
    if (level == leaf_level) {
        Rows rows = store.rows(id);
        rows[path.leaf_row()] ^= path.leaf_bit();
        return store.leaf(rows);
    }
    Quad quarters = store.quad(id);
    Id& quarter = quarters[path.quarter(level)];
    quarter = with_cell_flipped(store, quarter, level - 1, path);
    return store.join(quarters);
}

/// `p` must be within reach.
inline Root with_cell_flipped(Store& store, Root root, Position p) {
    while (!contains(root, p)) {
        root = store.pad(root);
    }
    return store.trim({with_cell_flipped(store, root.id, root.level, Path(root, p)), root.level});
}

} // namespace cellwise::life::detail::hashlife
