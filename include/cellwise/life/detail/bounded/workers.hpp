// Decides when a stepper's work is worth sharing, and keeps its threads.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/team.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace cellwise::life::detail {

using cellwise::detail::Team;

/// The caller picks the unit of work: words times generations on a `BitGrid`, and cells on a grid of bytes.
class Workers {
public:
    /// `work_for_a_thread` is the least that is worth the cost of waking another thread.
    Workers(std::int64_t threads, std::int64_t work_for_a_thread)
        : most_(threads), work_for_a_thread_(work_for_a_thread) {}

    /// How many threads this much work could keep busy.
    [[nodiscard]] std::int64_t threads_for(std::int64_t work) const {
        return most_ == 1 ? 1 : std::clamp<std::int64_t>(work / work_for_a_thread_, 1, most_);
    }

    /// Gets ready for `work` in `pieces` pieces, and returns how many threads `for_each` will then use. Threads are
    /// started only once enough work has been done on one to make their start-up cost small beside it.
    std::int64_t prepare(std::int64_t work, std::int64_t pieces) {
        work_before_threads_ = std::max<std::int64_t>(work_before_threads_ - work, 0);
        const std::int64_t threads = threads_for(work);
        shared_ = work_before_threads_ == 0 && pieces > 1 && threads > 1;
        if (shared_ && team_size_ < threads) {
            start(threads);
        }
        return shared_ ? team_size_ : 1;
    }

    /// Calls `job(piece, thread)` for each piece below `pieces`.
    template <std::invocable<std::size_t, std::size_t> Job>
    void for_each(std::size_t pieces, const Job& job) const {
        if (shared_) {
            team_->for_each(pieces, job);
            return;
        }
        for (std::size_t piece = 0; piece < pieces; ++piece) {
            job(piece, 0);
        }
    }

private:
    /// Starting a thread costs about this many times as much as waking one.
    static constexpr std::int64_t wakes_per_thread_start = 16;

    CELLWISE_COLD void start(std::int64_t threads) {
        team_ = std::make_unique<Team>(static_cast<std::size_t>(threads));
        team_size_ = threads;
    }

    std::int64_t most_;
    std::int64_t work_for_a_thread_;
    std::int64_t work_before_threads_ = wakes_per_thread_start * work_for_a_thread_;
    bool shared_ = false;
    std::int64_t team_size_ = 1;
    std::unique_ptr<Team> team_;
};

} // namespace cellwise::life::detail
