// Numbers the states that one process's rows mention, out of a model that may be far larger.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace cellwise::mpi::detail {

/// A set of states that can say how many of its members come before a given one. It is a bit set in pages, and only the
/// pages that have members are stored.
class StateRanks {
public:
    explicit StateRanks(std::size_t states) : pages_(states / page_states + 1) {}

    void insert(std::size_t state) {
        std::unique_ptr<Page>& page = pages_[state / page_states];
        if (!page) {
            page = std::make_unique<Page>();
        }
        (*page)[state % page_states / 64].members |= std::uint64_t{1} << state % 64;
    }

    /// Call it once, after the last `insert`. It passes each member to `visit`, in order.
    template <class Visit>
    void finish(const Visit& visit) {
        std::size_t count = 0;
        for (std::size_t page = 0; page < pages_.size(); ++page) {
            for (std::size_t i = 0; pages_[page] && i < page_words; ++i) {
                Word& word = (*pages_[page])[i];
                word.before = count;
                for (std::uint64_t rest = word.members; rest != 0; rest &= rest - 1, ++count) {
                    visit(page * page_states + i * 64 + static_cast<std::size_t>(std::countr_zero(rest)));
                }
            }
        }
    }

    /// `state` must be a member.
    [[nodiscard]] std::size_t rank(std::size_t state) const {
        const Word& word = (*pages_[state / page_states])[state % page_states / 64];
        return word.before +
               static_cast<std::size_t>(std::popcount(word.members & ((std::uint64_t{1} << state % 64) - 1)));
    }

    [[nodiscard]] bool contains(std::size_t state) const {
        const Page* const page = state / page_states < pages_.size() ? pages_[state / page_states].get() : nullptr;
        return page != nullptr && ((*page)[state % page_states / 64].members >> state % 64 & 1) != 0;
    }

private:
    struct Word {
        std::uint64_t members = 0;
        std::size_t before = 0;
    };

    /// A page takes 2 kB, and the list of pages takes 1 MB for each billion states.
    static constexpr std::size_t page_words = 128;
    static constexpr std::size_t page_states = 64 * page_words;
    using Page = std::array<Word, page_words>;

    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace cellwise::mpi::detail
