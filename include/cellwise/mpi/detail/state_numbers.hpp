// Numbers the states that one process's rows mention, out of a model that may be far larger.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mpi/share.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace cellwise::mpi::detail {

using mdp::detail::Index;

/// The process's own states are numbered from 0. They are followed, in order, by its ghosts: the states of other
/// processes that its rows lead to. The numbers are kept in pages, of which only those that are in use are stored.
class StateNumbers {
public:
    StateNumbers(std::size_t states, Share<std::size_t> own) : own_(own), pages_(states / page_states + 1) {}

    /// Notes that a row leads to `state`. Whether that is a ghost is unpredictable, so it is not asked here.
    CELLWISE_INLINE void insert(std::size_t state) {
        std::unique_ptr<Page>& page = pages_[state / page_states];
        if (!page) {
            page = std::make_unique<Page>();
        }
        (*page)[state % page_states] = 1;
    }

    /// Call it once, after the last `insert`. It returns the ghosts.
    std::vector<std::size_t> number_ghosts() {
        std::vector<std::size_t> ghosts;
        for (std::size_t page = 0; page < pages_.size(); ++page) {
            for (std::size_t i = 0; pages_[page] && i < page_states; ++i) {
                const std::size_t state = page * page_states + i;
                Index& entry = (*pages_[page])[i];
                if (state - own_.first < own_.count) {
                    entry = static_cast<Index>(state - own_.first + 1);
                } else if (entry != 0) {
                    ghosts.push_back(state);
                    entry = mdp::detail::checked_index(own_.count + ghosts.size(), "states on one process");
                }
            }
        }
        return ghosts;
    }

    /// The number of a state that was inserted.
    CELLWISE_INLINE std::size_t operator()(std::size_t state) const {
        const Page* const page = pages_[state / page_states].get();
        const Index entry = page != nullptr ? (*page)[state % page_states] : 0;
        if (entry == 0) {
            fail({"the model's outcomes changed while it was being read: they now lead to state ", +state});
        }
        return entry - 1;
    }

private:
    /// A page takes 2 kB, and the list of pages takes 16 MB for each billion states.
    static constexpr std::size_t page_states = 512;
    using Page = std::array<Index, page_states>; // each state's number plus 1, or 0 if it has none

    Share<std::size_t> own_;
    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace cellwise::mpi::detail
