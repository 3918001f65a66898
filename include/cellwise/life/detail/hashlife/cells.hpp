// Reads and writes single cells of a tree.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/position.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

constexpr bool contains(Root root, Position p) {
    return p.row >= root.start() && p.row < -root.start() && p.col >= root.start() && p.col < -root.start();
}

/// A cell's row and column, counted from the top left of the root. Bit k - 1 of each picks the quarter at level k.
struct CellAddress {
    CellAddress(Root root, Position p)
        : row(static_cast<std::uint64_t>(p.row - root.start())), col(static_cast<std::uint64_t>(p.col - root.start())) {
    }

    [[nodiscard]] std::size_t quarter(int level) const {
        return static_cast<std::size_t>((row >> (level - 1) & 1) * 2 + (col >> (level - 1) & 1));
    }

    std::uint64_t row;
    std::uint64_t col;
};

template <LeafType Leaf>
std::uint8_t state_at(const NodeStore<Leaf>& store, Root root, Position p) {
    if (root.id == empty || !contains(root, p)) {
        return 0;
    }
    const CellAddress address(root, p);
    NodeId id = root.id;
    for (int level = root.level; level > Leaf::level; --level) {
        id = store.quad(id)[address.quarter(level)];
    }
    return Leaf::state(store.cells(id), address.row % Leaf::side, address.col % Leaf::side);
}

template <LeafType Leaf>
NodeId with_state(NodeStore<Leaf>& store, NodeId id, int level, const CellAddress& address, std::uint8_t state) {
    if (level == Leaf::level) {
        typename Leaf::Key cells = store.cells(id);
        Leaf::set_state(cells, address.row % Leaf::side, address.col % Leaf::side, state);
        return store.leaf(cells);
    }
    Quad quarters = store.quad(id);
    NodeId& quarter = quarters[address.quarter(level)];
    quarter = with_state(store, quarter, level - 1, address, state);
    return store.join(quarters);
}

/// The tree with the cell at `p` in this state.
template <LeafType Leaf>
Root with_state(NodeStore<Leaf>& store, Root root, Position p, std::uint8_t state) {
    CELLWISE_ASSERT(in_coordinate_range(p.row) && in_coordinate_range(p.col),
                    "the cell is less than 2^62 from the origin");
    while (!contains(root, p)) {
        root = store.pad(root);
    }
    return store.trim({with_state(store, root.id, root.level, CellAddress(root, p), state), root.level});
}

} // namespace cellwise::life::detail::hashlife
