// Holds each distinct square once, within a limit on memory.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>
#include <cellwise/life/detail/hashlife/table.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// Thrown when a new square would pass the limit. Collecting garbage renames squares, so it cannot happen beneath a
/// recursion that holds their names: the work unwinds first, and starts again afterwards.
struct StoreFull {};

class Store {
public:
    explicit Store(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}
    Store(const Store&) = default;
    Store(Store&&) = default;
    Store& operator=(const Store& other) { return *this = Store(other); } // all or nothing
    Store& operator=(Store&&) = default;
    ~Store() = default;

    [[nodiscard]] std::uint64_t limit() const { return limit_bytes_; }
    /// The part of the limit that it leaves for a step's own use.
    [[nodiscard]] std::size_t set_aside() const {
        return static_cast<std::size_t>(std::min<std::uint64_t>(limit_bytes_ / 16, 256 << 10));
    }
    [[nodiscard]] std::uint64_t bytes() const {
        return std::uint64_t{page_cost} * (leaves_.pages() + branches_.pages());
    }

    /// A store holds no memory, and not even the empty square can be read, until this is called.
    void open() {
        if (!is_open()) {
            grow(leaves_);
            grow(branches_);
        }
    }
    [[nodiscard]] bool is_open() const { return branches_.size() != 0; }

    [[nodiscard]] const Rows& rows(Id leaf) const { return leaves_[leaf & ~leaf_flag].key; }
    [[nodiscard]] FourLeaves rows(const Quad& q) const { return {&rows(q[0]), &rows(q[1]), &rows(q[2]), &rows(q[3])}; }
    [[nodiscard]] const Quad& quad(Id branch) const { return branches_[branch].key; }
    [[nodiscard]] Branch& branch(Id id) { return branches_[id]; }

    /// The leaf with these cells.
    Id leaf(const Rows& cells) {
        return flagged(leaves_.intern(cells, [this] { grow(leaves_); }));
    }

    /// The branch with these quarters.
    Id join(const Quad& quarters) {
        return branches_.intern(quarters, [this] { grow(branches_); });
    }

    /// The same for up to `most_at_once`, which is faster than one by one.
    void leaves(const Rows* cells, std::size_t count, Id* ids) {
        leaves_.intern(cells, count, ids, [this] { grow(leaves_); });
        for (std::size_t i = 0; i < count; ++i) {
            ids[i] = flagged(ids[i]);
        }
    }
    void join(const Quad* quarters, std::size_t count, Id* ids) {
        branches_.intern(quarters, count, ids, [this] { grow(branches_); });
    }

    /// The quarters of the square that lies at the centre of four branches.
    [[nodiscard]] Quad inner_quad(const Quad& four) const {
        return {quad(four[0])[3], quad(four[1])[2], quad(four[2])[1], quad(four[3])[0]};
    }

    /// The cells of the square that lies at the centre of four leaves.
    [[nodiscard]] Rows inner_rows(const Quad& four) const {
        constexpr std::size_t half = leaf_side / 2;
        const FourLeaves from = rows(four);
        Rows cells;
        for (std::size_t r = 0; r < half; ++r) {
            cells[r] = (*from[0])[r + half] >> half | (*from[1])[r + half] << half;
            cells[r + half] = (*from[2])[r] >> half | (*from[3])[r] << half;
        }
        return cells;
    }

    /// The same cells in a root twice as wide.
    Root pad(Root root) {
        const Quad q = quad(root.id);
        return {join({join({empty, empty, empty, q[0]}), join({empty, empty, q[1], empty}),
                      join({empty, q[2], empty, empty}), join({q[3], empty, empty, empty})}),
                root.level + 1};
    }

    /// The same cells in the smallest root that holds them.
    Root trim(Root root) {
        Quad q = quad(root.id);
        for (; root.level > Root{}.level && has_empty_rim(q); --root.level) {
            q = inner_quad(q);
        }
        return {join(q), root.level};
    }

private:
    friend class Collector;

    static constexpr Id flagged(std::uint32_t leaf) { return leaf == 0 ? empty : leaf_flag | leaf; }

    [[nodiscard]] bool has_empty_rim(const Quad& quarters) const {
        for (std::size_t i = 0; i < 4; ++i) {
            Quad outer = quad(quarters[i]);
            outer[3 - i] = empty;
            if (!is_empty(outer)) {
                return false;
            }
        }
        return true;
    }

    template <class Item>
    CELLWISE_COLD void grow(Table<Item>& table) {
        const std::uint64_t spare = (limit_bytes_ - set_aside() - bytes()) / page_cost;
        if (!table.grow(static_cast<std::size_t>(std::min<std::uint64_t>(spare, 1 << 28)))) {
            throw StoreFull{};
        }
    }

    std::uint64_t limit_bytes_;
    Table<Leaf> leaves_;
    Table<Branch> branches_;
};

} // namespace cellwise::life::detail::hashlife
