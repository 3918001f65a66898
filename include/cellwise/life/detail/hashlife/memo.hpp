// Lets a walk over the tree visit each distinct square once.
#pragma once

#include <cellwise/life/detail/hashlife/node.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail::hashlife {

/// A number for each square. Its size follows the squares that are visited, not the store, which is mostly garbage.
class Memo {
public:
    /// What `compute()` returned when first called for `id`, which is not empty. `compute` may use the memo.
    template <class Compute>
    std::uint64_t get(Id id, const Compute& compute) {
        if (const std::size_t at = find(id); words_[at] == id) {
            return words_[at + 1];
        }
        const std::uint64_t value = compute();
        if (4 * ++size_ > words_.size()) {
            grow();
        }
        put(id, value);
        return value;
    }

private:
    [[nodiscard]] std::size_t find(std::uint64_t id) const {
        for (auto at = static_cast<std::size_t>(id * 0x9e37'79b9'7f4a'7c15 >> 32) * 2;; at += 2) {
            at &= words_.size() - 1;
            if (words_[at] == id || words_[at] == empty) {
                return at;
            }
        }
    }

    void put(std::uint64_t id, std::uint64_t value) {
        const std::size_t at = find(id);
        words_[at] = id;
        words_[at + 1] = value;
    }

    void grow() {
        std::vector<std::uint64_t> old(2 * words_.size());
        old.swap(words_);
        for (std::size_t at = 0; at < old.size(); at += 2) {
            if (old[at] != empty) {
                put(old[at], old[at + 1]);
            }
        }
    }

    std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(128); // pairs of a name and its number
    std::size_t size_ = 0;
};

} // namespace cellwise::life::detail::hashlife
