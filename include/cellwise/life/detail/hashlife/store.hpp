// Holds each distinct square once, within a limit on memory.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/hashlife/intern_table.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace cellwise::life::detail::hashlife {

/// Thrown when a new square would pass the memory limit. Collecting garbage changes ids, so it cannot run while a
/// recursion holds any. This exception unwinds the recursion, which starts again after the collection.
struct StoreFull {};

template <LeafType Leaf>
class GarbageCollector;

template <LeafType Leaf>
class NodeStore {
public:
    using Cells = typename Leaf::Key;

    explicit NodeStore(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}
    NodeStore(const NodeStore& other) : NodeStore(other, std::lock_guard(other.population_mutex())) {}
    NodeStore(NodeStore&&) = default;
    NodeStore& operator=(const NodeStore& other) { return *this = NodeStore(other); } // changes nothing if it throws
    NodeStore& operator=(NodeStore&&) = default;
    ~NodeStore() = default;

    [[nodiscard]] std::uint64_t limit() const { return limit_bytes_; }
    /// The part of the limit that is kept free for a step's working memory.
    [[nodiscard]] std::size_t scratch_bytes() const {
        return static_cast<std::size_t>(std::min<std::uint64_t>(limit_bytes_ / scratch_divisor, most_scratch_bytes));
    }
    [[nodiscard]] std::uint64_t bytes() const {
        return std::uint64_t{page_cost} * (leaves_.pages() + branches_.pages());
    }

    /// Makes the first allocation. Until then the store holds no memory, and no square can be read, not even `empty`.
    void open() {
        if (!is_open()) {
            grow(leaves_);
            grow(branches_);
        }
    }
    [[nodiscard]] bool is_open() const { return branches_.size() != 0; }

    [[nodiscard]] const Cells& cells(NodeId leaf) const { return leaves_[leaf & ~leaf_flag].key; }
    [[nodiscard]] std::array<const Cells*, 4> cells(const Quad& q) const {
        return {&cells(q[0]), &cells(q[1]), &cells(q[2]), &cells(q[3])};
    }
    [[nodiscard]] const Quad& quad(NodeId branch) const { return branches_[branch].key; }
    [[nodiscard]] Branch& branch(NodeId id) { return branches_[id]; }
    [[nodiscard]] const Branch& branch(NodeId id) const { return branches_[id]; }

    /// Guards the populations in the branches, which are all that a `const` call may write.
    [[nodiscard]] std::mutex& population_mutex() const { return population_mutex_.mutex; }

    /// The leaf with these cells.
    NodeId leaf(const Cells& key) {
        return flagged(leaves_.intern(key, [this] { grow(leaves_); }));
    }

    /// The branch with these quarters.
    NodeId join(const Quad& quarters) {
        return branches_.intern(quarters, [this] { grow(branches_); });
    }

    /// These two look up as many as `most_at_once` squares together, which is faster than one by one.
    void leaves(const Cells* keys, std::size_t count, NodeId* ids) {
        leaves_.intern(keys, count, ids, [this] { grow(leaves_); });
        for (std::size_t i = 0; i < count; ++i) {
            ids[i] = flagged(ids[i]);
        }
    }
    void join(const Quad* quarters, std::size_t count, NodeId* ids) {
        branches_.intern(quarters, count, ids, [this] { grow(branches_); });
    }

    /// The quarters of the square that lies at the centre of four branches.
    [[nodiscard]] Quad inner_quad(const Quad& four) const {
        return {quad(four[0])[3], quad(four[1])[2], quad(four[2])[1], quad(four[3])[0]};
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
        for (; root.level > lowest_root_level && has_empty_border(q); --root.level) {
            q = inner_quad(q);
        }
        return {join(q), root.level};
    }

private:
    friend GarbageCollector<Leaf>;

    /// A mutex that stays with its store when the contents move.
    struct OwnMutex {
        OwnMutex() = default;
        OwnMutex(OwnMutex&& /*other*/) noexcept {}
        OwnMutex& operator=(OwnMutex&& /*other*/) noexcept { return *this; }

        std::mutex mutex;
    };

    NodeStore(const NodeStore& other, const std::lock_guard<std::mutex>& /*held*/)
        : limit_bytes_(other.limit_bytes_), leaves_(other.leaves_), branches_(other.branches_) {}

    /// A step's working memory is a sixteenth of the limit, up to what the largest batch needs in the deepest tree.
    static constexpr std::uint64_t scratch_divisor = 16;
    static constexpr std::uint64_t most_scratch_bytes = 256 << 10;
    /// More than any table can use, and small enough for a 32-bit `size_t`.
    static constexpr std::uint64_t most_spare_pages = 1 << 28;

    static constexpr NodeId flagged(std::uint32_t leaf) { return leaf == 0 ? empty : leaf_flag | leaf; }

    /// Whether the twelve outer sixteenths of a square are empty, so that its centre holds all its live cells.
    [[nodiscard]] bool has_empty_border(const Quad& quarters) const {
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
    CELLWISE_COLD void grow(InternTable<Item>& table) {
        const std::uint64_t spare = (limit_bytes_ - scratch_bytes() - bytes()) / page_cost;
        if (!table.grow(static_cast<std::size_t>(std::min<std::uint64_t>(spare, most_spare_pages)))) {
            throw StoreFull{};
        }
    }

    std::uint64_t limit_bytes_;
    InternTable<Leaf> leaves_;
    InternTable<Branch> branches_;
    mutable OwnMutex population_mutex_;
};

} // namespace cellwise::life::detail::hashlife
