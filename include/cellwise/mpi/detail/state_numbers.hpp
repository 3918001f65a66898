// Numbers the states that one process's rows lead to, out of a model that may be far larger.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mpi/share.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cellwise::mpi::detail {

using mdp::detail::Index;

/// The process's own states are numbered from 0. They are followed, in order, by its ghosts: the states of other
/// processes that its rows lead to.
///
/// While the rows are read, a state gets a place in an array that has only the pages of states that are mentioned. The
/// places are turned into numbers afterwards, in short loops whose cache misses overlap.
class StateNumbers {
public:
    explicit StateNumbers(std::size_t states) : page_starts_(states / page_states + 1, mdp::detail::no_index) {}

    CELLWISE_INLINE Index place_of(std::size_t state) {
        Index& start = page_starts_[state / page_states];
        if (start == mdp::detail::no_index) {
            start = places_;
            places_ = mdp::detail::checked_index(std::size_t{places_} + page_states, "states that one process reads");
        }
        return start + static_cast<Index>(state % page_states);
    }

    /// Replaces each of `places` with its state's number, and returns the ghosts.
    [[nodiscard]] std::vector<std::size_t> renumber(std::span<Index> places, Share<std::size_t> own) const {
        std::vector<Index> numbers(places_);
        for (const Index place : places) {
            numbers[place] = 1;
        }
        std::vector<std::size_t> ghosts;
        for (std::size_t page = 0; page < page_starts_.size(); ++page) {
            for (std::size_t i = 0; page_starts_[page] != mdp::detail::no_index && i < page_states; ++i) {
                const std::size_t state = page * page_states + i;
                Index& number = numbers[page_starts_[page] + i];
                if (state - own.first < own.count) {
                    number = static_cast<Index>(state - own.first);
                } else if (number != 0) {
                    number = mdp::detail::checked_index(own.count + ghosts.size(), "states that one process reads");
                    ghosts.push_back(state);
                }
            }
        }
        for (Index& place : places) {
            place = numbers[place];
        }
        return ghosts;
    }

private:
    /// A page's numbers take 1 kB, and the list of pages takes 16 MB for each billion states.
    static constexpr std::size_t page_states = 256;

    std::vector<Index> page_starts_;
    Index places_ = 0;
};

} // namespace cellwise::mpi::detail
