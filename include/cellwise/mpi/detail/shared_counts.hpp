// Counters that every process can add to at any time, by one-sided communication.
#pragma once

#include <cellwise/mpi/detail/group.hpp>

#include <cstdint>
#include <utility>

namespace cellwise::mpi::detail {

/// The state of a job that is handed out in ranges.
struct Counts {
    std::uint64_t claimed = 0;  // items handed out, which may pass the number that there are
    std::uint64_t progress = 0; // as `Progress::done`
    std::uint64_t stops = 0;    // processes that have asked for one
    std::uint64_t failures = 0; // processes that have thrown

    friend Counts operator+(const Counts& a, const Counts& b) {
        return {a.claimed + b.claimed, a.progress + b.progress, a.stops + b.stops, a.failures + b.failures};
    }
};

/// They are kept on process 0, which need not stop its own work to answer. Construction and destruction are collective.
class SharedCounts {
public:
    explicit SharedCounts(const Group& group) : group_(group) {
        if (group.size() == 1) { // Some MPI libraries cannot make a window for one process.
            return;
        }
        Counts* counts = nullptr;
        MPI_Win_allocate(group.rank() == 0 ? sizeof(Counts) : 0, 1, MPI_INFO_NULL, group.comm(),
                         static_cast<void*>(&counts), &window_);
        if (group.rank() == 0) {
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window_);
            *counts = {};
            MPI_Win_unlock(0, window_);
        }
        MPI_Barrier(group.comm());
        MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
    }

    SharedCounts(const SharedCounts&) = delete;
    SharedCounts& operator=(const SharedCounts&) = delete;

    ~SharedCounts() {
        if (window_ != MPI_WIN_NULL) {
            MPI_Win_unlock_all(window_);
            MPI_Win_free(&window_);
        }
    }

    /// Adds to each counter atomically, and returns what it was before.
    Counts fetch_add(const Counts& more) {
        if (window_ == MPI_WIN_NULL) {
            return std::exchange(alone_, alone_ + more);
        }
        constexpr int words = sizeof(Counts) / sizeof(std::uint64_t);
        Counts before;
        MPI_Get_accumulate(&more, words, MPI_UINT64_T, &before, words, MPI_UINT64_T, 0, 0, words, MPI_UINT64_T, MPI_SUM,
                           window_);
        MPI_Win_flush(0, window_);
        return before;
    }

    /// On a network with no remote atomic operations, process 0 answers only while it is inside MPI. It calls this
    /// often.
    void serve() const {
        if (int ignored = 0; group_.rank() == 0 && window_ != MPI_WIN_NULL) {
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, group_.comm(), &ignored, MPI_STATUS_IGNORE);
        }
    }

private:
    const Group& group_;
    MPI_Win window_ = MPI_WIN_NULL;
    Counts alone_;
};

} // namespace cellwise::mpi::detail
