// Counters that every process can add to at any time.
//
// They are kept on process 0, in a window for one-sided communication, so that it need not stop its own work to answer.
// Where there can be no window, as with Debian's Open MPI over TCP, the other processes send it messages instead.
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

/// Construction and destruction are collective.
class SharedCounts {
public:
    explicit SharedCounts(const Group& group) : group_(group) {
        // Open MPI 4.1 may hang if two groups on one machine make windows at once, so only the whole job has one.
        int match = MPI_UNEQUAL;
        MPI_Comm_compare(group.comm(), MPI_COMM_WORLD, &match);
        if (group.size() > 1 && match != MPI_UNEQUAL) {
            open_window();
        }
    }

    SharedCounts(const SharedCounts&) = delete;
    SharedCounts& operator=(const SharedCounts&) = delete;

    ~SharedCounts() {
        if (window_ != MPI_WIN_NULL) {
            MPI_Win_unlock_all(window_);
            MPI_Win_free(&window_);
        }
    }

    /// Adds to each counter atomically, and returns what it was before. It may wait until process 0 calls `serve`.
    Counts fetch_add(const Counts& more) {
        Counts before;
        if (window_ != MPI_WIN_NULL) {
            MPI_Get_accumulate(&more, words, MPI_UINT64_T, &before, words, MPI_UINT64_T, 0, 0, words, MPI_UINT64_T,
                               MPI_SUM, window_);
            MPI_Win_flush(0, window_);
        } else if (group_.rank() != 0) {
            MPI_Sendrecv(&more, words, MPI_UINT64_T, 0, tag, &before, words, MPI_UINT64_T, 0, tag, group_.comm(),
                         MPI_STATUS_IGNORE);
        } else {
            before = std::exchange(without_window_, without_window_ + more);
        }
        return before;
    }

    /// On process 0, answers the requests that have come. A window needs this too, on a network with no remote atomic
    /// operations: those are then answered only while process 0 is inside MPI.
    void serve() {
        while (group_.rank() == 0 && group_.size() > 1) {
            int asked = 0;
            MPI_Status request;
            MPI_Iprobe(MPI_ANY_SOURCE, tag, group_.comm(), &asked, &request);
            if (asked == 0) {
                return;
            }
            Counts more;
            MPI_Recv(&more, words, MPI_UINT64_T, request.MPI_SOURCE, tag, group_.comm(), MPI_STATUS_IGNORE);
            const Counts before = fetch_add(more);
            MPI_Send(&before, words, MPI_UINT64_T, request.MPI_SOURCE, tag, group_.comm());
        }
    }

private:
    static constexpr int words = sizeof(Counts) / sizeof(std::uint64_t);
    static constexpr int tag = 1; // `Group::exchange` has 0.

    /// Leaves `window_` null unless every process can make its part.
    void open_window() {
        void* memory = nullptr;
        MPI_Win window = MPI_WIN_NULL;
        MPI_Comm_set_errhandler(group_.comm(), MPI_ERRORS_RETURN);
        const int status = MPI_Win_allocate(group_.rank() == 0 ? sizeof(Counts) : 0, 1, MPI_INFO_NULL, group_.comm(),
                                            static_cast<void*>(&memory), &window);
        MPI_Comm_set_errhandler(group_.comm(), MPI_ERRORS_ARE_FATAL);
        int made = status == MPI_SUCCESS ? 1 : 0;
        MPI_Allreduce(MPI_IN_PLACE, &made, 1, MPI_INT, MPI_MIN, group_.comm());
        if (made == 0) {
            return;
        }
        window_ = window;
        if (group_.rank() == 0) {
            const Counts zeros;
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window_);
            MPI_Put(&zeros, words, MPI_UINT64_T, 0, 0, words, MPI_UINT64_T, window_);
            MPI_Win_unlock(0, window_);
        }
        MPI_Barrier(group_.comm());
        MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
    }

    const Group& group_;
    MPI_Win window_ = MPI_WIN_NULL;
    Counts without_window_; // on process 0
};

} // namespace cellwise::mpi::detail
