// Numbers a user's states in the order that they are first seen.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/detail/state_hash.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace cellwise::detail {

/// A hash table with linear probing, which is at most half full. It holds each state once, in `states()`.
template <class State>
class StateIndex {
public:
    using Index = std::uint32_t;
    static constexpr Index absent = 0xffff'ffff;

    [[nodiscard]] const std::vector<State>& states() const { return states_; }

    /// About how much memory it holds.
    [[nodiscard]] std::uint64_t bytes() const {
        return states_.size() * sizeof(State) + heap_bytes_ + buckets_.size() * sizeof(Bucket);
    }

    /// The state's number, or `absent`.
    [[nodiscard]] Index find(const State& state) const {
        StateHash hash;
        hash.add(state);
        return buckets_.empty() ? absent : buckets_[probe(state, static_cast<Index>(hash.value))].index;
    }

    /// The state's number, which is the next one if the state is new.
    Index insert(const State& state) {
        if (2 * states_.size() >= buckets_.size()) {
            grow();
        }
        StateHash hash;
        hash.add(state);
        Bucket& bucket = buckets_[probe(state, static_cast<Index>(hash.value))];
        if (bucket.index == absent) {
            if (!(state == state)) { // NOLINT(misc-redundant-expression)
                fail({"a state is not equal to itself: does it hold a NaN?"});
            }
            if (states_.size() >= absent) {
                fail<std::length_error>({"there are too many states: the limit is ", absent - 1});
            }
            bucket = {static_cast<Index>(hash.value), static_cast<Index>(states_.size())};
            states_.push_back(state);
            heap_bytes_ += hash.heap_bytes;
        }
        return bucket.index;
    }

    /// Takes time in proportion to the states that it held.
    void clear() {
        constexpr std::size_t most_buckets_for_each = 16;
        if (buckets_.size() > most_buckets_for_each * states_.size()) {
            buckets_.clear();
        }
        std::fill(buckets_.begin(), buckets_.end(), Bucket{});
        states_.clear();
        heap_bytes_ = 0;
    }

private:
    struct Bucket {
        Index hash = 0;
        Index index = absent;
    };

    /// The bucket that holds the state, or the empty one where it belongs.
    [[nodiscard]] std::size_t probe(const State& state, Index hash) const {
        const std::size_t mask = buckets_.size() - 1;
        std::size_t at = hash & mask;
        while (buckets_[at].index != absent && !(buckets_[at].hash == hash && states_[buckets_[at].index] == state)) {
            at = (at + 1) & mask;
        }
        return at;
    }

    void grow() {
        constexpr std::size_t fewest_buckets = 64;
        std::vector<Bucket> larger(buckets_.empty() ? fewest_buckets : 2 * buckets_.size());
        const std::size_t mask = larger.size() - 1;
        for (const Bucket bucket : buckets_) {
            if (bucket.index != absent) {
                std::size_t at = bucket.hash & mask;
                while (larger[at].index != absent) {
                    at = (at + 1) & mask;
                }
                larger[at] = bucket;
            }
        }
        buckets_.swap(larger);
    }

    std::vector<State> states_;
    std::vector<Bucket> buckets_;
    std::uint64_t heap_bytes_ = 0;
};

} // namespace cellwise::detail
