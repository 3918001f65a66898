// Counts a tree's live cells. Each branch keeps its count, so a later tree costs only the squares that are new in it.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/life/detail/hashlife/memo.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <stdexcept>

namespace cellwise::life::detail::hashlife {

/// It writes counts into a store that other threads may be reading, so it holds the store's lock while it lives.
template <LeafType Leaf>
class PopulationCounter {
public:
    explicit PopulationCounter(const NodeStore<Leaf>& store) : store_(store), lock_(store.population_mutex()) {}

    /// Throws `std::overflow_error` from 2^64 up.
    std::uint64_t of(NodeId id, int level) {
        if (id == empty || level == Leaf::level) {
            return id == empty ? 0 : Leaf::population(store_.cells(id));
        }
        if (level > highest_counted_level) {
            return from_memo(id, level);
        }
        std::uint32_t& kept = store_.branch(id).time_high_or_population;
        if (kept == 0) {
            const std::uint64_t count = level <= highest_small_level ? of_quarters(id, level) : from_memo(id, level);
            if (count > (std::numeric_limits<std::uint32_t>::max)()) {
                return count;
            }
            kept = static_cast<std::uint32_t>(count);
        }
        return kept;
    }

private:
    /// Even a full square of this level has fewer than 2^32 cells, so its branch is sure to keep the count.
    static constexpr int highest_small_level = 15;

    std::uint64_t of_quarters(NodeId id, int level) {
        std::uint64_t sum = 0;
        for (const NodeId quarter : store_.quad(id)) {
            const std::uint64_t part = of(quarter, level - 1);
            if (part > ~sum) {
                cellwise::detail::fail<std::overflow_error>({"the plane's population does not fit in 64 bits"});
            }
            sum += part;
        }
        return sum;
    }

    /// For a branch that may have no room for its count, so that it is still counted only once in this call.
    std::uint64_t from_memo(NodeId id, int level) {
        if (!memo_) {
            memo_.emplace();
        }
        return memo_->get(id, [&] { return of_quarters(id, level); });
    }

    const NodeStore<Leaf>& store_;
    std::lock_guard<std::mutex> lock_;
    std::optional<Memo> memo_; // made only when needed, since it allocates
};

} // namespace cellwise::life::detail::hashlife
