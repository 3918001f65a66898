// Holds each distinct square once, within a limit on memory.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>
#include <cellwise/life/detail/hashlife/table.hpp>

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
        std::uint32_t any = 0;
        for (const std::uint32_t row : cells) {
            any |= row;
        }
        return any == 0 ? empty : leaf_flag | leaves_.intern(cells, Leaf::hash(cells), [this] { grow(leaves_); });
    }

    /// The branch with these quarters.
    Id join(const Quad& quarters) { return join(quarters, Branch::hash(quarters)); }

    /// Joins several at once, so that their cache misses overlap.
    template <std::size_t N>
    CELLWISE_INLINE std::array<Id, N> join_all(const std::array<Quad, N>& quads) {
        std::array<std::uint64_t, N> hashes;
        for (std::size_t i = 0; i < N; ++i) {
            hashes[i] = Branch::hash(quads[i]);
            branches_.prefetch_slot(hashes[i]);
        }
        std::array<Id, N> ids;
        for (std::size_t i = 0; i < N; ++i) {
            ids[i] = join(quads[i], hashes[i]);
        }
        return ids;
    }

    /// The square of the same `level` as the four, that lies at their centre.
    Id centre(const Quad& four, int level) {
        if (is_empty(four)) {
            return empty;
        }
        if (level > leaf_level) {
            return join({quad(four[0])[3], quad(four[1])[2], quad(four[2])[1], quad(four[3])[0]});
        }
        constexpr std::size_t half = leaf_side / 2;
        const FourLeaves from = rows(four);
        Rows cells;
        for (std::size_t r = 0; r < half; ++r) {
            cells[r] = (*from[0])[r + half] >> half | (*from[1])[r + half] << half;
            cells[r + half] = (*from[2])[r] >> half | (*from[3])[r] << half;
        }
        return leaf(cells);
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
            q = {quad(q[0])[3], quad(q[1])[2], quad(q[2])[1], quad(q[3])[0]};
        }
        return {join(q), root.level};
    }

private:
    friend class Collector;

    CELLWISE_INLINE Id join(const Quad& quarters, std::uint64_t hash) {
        return is_empty(quarters) ? empty : branches_.intern(quarters, hash, [this] { grow(branches_); });
    }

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
        const std::uint64_t spare = (limit_bytes_ - bytes()) / page_cost;
        if (!table.grow(static_cast<std::size_t>(spare < 0x1000'0000 ? spare : 0x1000'0000))) {
            throw StoreFull{};
        }
    }

    std::uint64_t limit_bytes_;
    Table<Leaf> leaves_;
    Table<Branch> branches_;
};

} // namespace cellwise::life::detail::hashlife
