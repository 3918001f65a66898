// Hash consing for lists of numbers: sets of states, nodes of diagrams, and the keys of memo tables.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace cellwise::io::detail::rule_format {

using Numbers = std::vector<std::uint32_t>;
using NumberSpan = std::span<const std::uint32_t>;

/// Keeps one copy of each list, and numbers the lists from 0 in the order in which they are first seen.
class Interner {
public:
    explicit Interner(Budget& budget) : budget_(budget) {}
    Interner(const Interner&) = delete;
    Interner& operator=(const Interner&) = delete;
    ~Interner() { budget_.release(numbers_.size() + overhead * size()); }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

    /// It is valid until the next `intern`.
    NumberSpan operator[](std::size_t id) const {
        return {numbers_.data() + starts_[id], numbers_.data() + starts_[id + 1]};
    }

    std::uint32_t intern(NumberSpan list) {
        budget_.spend(list.size() + lookup_steps);
        const std::uint32_t hash = hash_of(list);
        const std::size_t mask = buckets_.size() - 1;
        std::size_t at = hash & mask;
        for (; buckets_[at].id != vacant; at = (at + 1) & mask) {
            budget_.spend(1); // A file can be made to collide, but cannot make that free.
            if (buckets_[at].hash == hash) {
                const NumberSpan other = (*this)[buckets_[at].id];
                if (std::equal(list.begin(), list.end(), other.begin(), other.end())) {
                    return buckets_[at].id;
                }
                budget_.spend(list.size());
            }
        }
        budget_.check_index(numbers_.size() + list.size(), vacant - 1);
        budget_.hold(list.size() + overhead);
        const auto id = static_cast<std::uint32_t>(size());
        numbers_.insert(numbers_.end(), list.begin(), list.end());
        starts_.push_back(static_cast<std::uint32_t>(numbers_.size()));
        buckets_[at] = {id, hash};
        if (2 * size() > buckets_.size()) {
            grow();
        }
        return id;
    }

private:
    static constexpr std::uint32_t vacant = (std::numeric_limits<std::uint32_t>::max)();
    static constexpr std::size_t overhead = 8;      // numbers for each list: its start, and about three buckets
    static constexpr std::size_t lookup_steps = 16; // A look-up usually misses the cache.

    struct Bucket {
        std::uint32_t id = vacant;
        std::uint32_t hash = 0;
    };

    static std::uint32_t hash_of(NumberSpan list) {
        constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15; // Fibonacci hashing mixes into the high half.
        std::uint64_t hash = list.size();
        for (const std::uint32_t number : list) {
            hash = (hash ^ hash >> 32 ^ number) * golden_ratio;
        }
        return static_cast<std::uint32_t>(hash >> 32);
    }

    void grow() {
        std::vector<Bucket> larger(2 * buckets_.size());
        const std::size_t mask = larger.size() - 1;
        for (const Bucket& bucket : buckets_) {
            if (bucket.id != vacant) {
                std::size_t at = bucket.hash & mask;
                while (larger[at].id != vacant) {
                    at = (at + 1) & mask;
                }
                larger[at] = bucket;
            }
        }
        buckets_.swap(larger);
    }

    Budget& budget_;
    Numbers numbers_;
    Numbers starts_{0};
    std::vector<Bucket> buckets_{Bucket{}, Bucket{}};
};

} // namespace cellwise::io::detail::rule_format
