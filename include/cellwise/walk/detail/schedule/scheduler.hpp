// Shares an ensemble's walks among threads, reports progress, and makes sure that a stopped run holds only whole walks.
//
// Walks are handed out in order, in chunks. After a stop no more are handed out, so when the threads finish their
// chunks the observers have seen an unbroken range of walks. Very long walks would delay a stop too much, and the steps
// of an unfinished walk cannot be subtracted from an observer. So long walks run in rounds, each on fresh observers,
// and a round that is abandoned is discarded whole.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/team.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/alias_table.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread> // and its durations, where <chrono> would take longer to parse than all this module

namespace cellwise::walk::detail {

/// It numbers walks from 0, whatever `SimulateOptions::first_walk` is.
class WalkScheduler {
public:
    /// The steps in a chunk: enough to outweigh handing it out, and few enough to finish promptly after a stop.
    static constexpr std::uint64_t chunk_steps = 1 << 16;
    /// Starting and finishing a walk costs about as much as this many steps.
    static constexpr std::uint64_t walk_overhead = 16;

    /// Progress counts steps, unless their total would overflow.
    static constexpr std::uint64_t progress_per_walk(std::uint64_t walks, std::uint64_t steps) {
        return steps > 0 && walks <= ~std::uint64_t{0} / steps ? steps : 1;
    }

    /// A thread runs `batch_size` walks at once. Each round allocates and merges counts for `cells` cells.
    WalkScheduler(const Team& team, std::uint64_t walks, std::uint64_t steps, std::uint64_t batch_size,
                  std::uint64_t cells, const OnProgress& on_progress)
        : team_(team), on_progress_(on_progress), walks_(walks), batch_size_(batch_size),
          chunk_(batch_lanes * (1 + chunk_steps / batch_lanes / (std::max)(steps, walk_overhead))),
          per_walk_(progress_per_walk(walks, steps)), in_steps_(per_walk_ == steps),
          in_rounds_(on_progress && steps > chunk_steps),
          least_share_(batch_size * (1 + cells / (1 + steps / steps_per_cell) / batch_size)) {}

    /// Returns false if all is done, or the caller has said stop.
    bool begin_round() {
        const std::uint64_t members = team_.size();
        const std::uint64_t left = walks_ - next_;
        const std::uint64_t round =
            in_rounds_ ? (std::min)(left, (std::max)(members * least_share_,
                                                     next_ / round_divisor / batch_lanes * batch_lanes))
                       : left;
        const std::uint64_t share = round / members + (round % members != 0 ? 1 : 0);
        round_end_ = next_ + round;
        round_chunk_ = std::clamp<std::uint64_t>(batch_size_ > 1 ? share : share / scalar_chunks, 1, chunk_);
        busy_ = team_.size();
        return round > 0 && !stop_;
    }

    /// Whether the round finished every walk that it began. All walks below `handed_out()` have then been run.
    [[nodiscard]] bool round_is_whole() const { return !abandoned_; }
    [[nodiscard]] std::uint64_t handed_out() const { return next_; }

    /// On the calling thread only.
    void report() {
        if (!stop_ && !cellwise::detail::report(on_progress_, {.done = done_, .total = walks_ * per_walk_})) {
            stop_ = true;
        }
    }

    /// One thread's part in one round.
    class Worker {
    public:
        Worker(WalkScheduler& scheduler, std::size_t member) : scheduler_(scheduler), reports_(member == 0) {}

        /// Sets `first` and `count` to the next chunk. Returns false if there is none.
        bool take(std::uint64_t& first, std::uint64_t& count) {
            first = scheduler_.next_;
            do {
                count = (std::min)(scheduler_.round_chunk_, scheduler_.round_end_ - first);
                if (count == 0 || scheduler_.stop_ || scheduler_.team_.failed()) {
                    return false;
                }
            } while (!scheduler_.next_.compare_exchange_weak(first, first + count));
            return true;
        }

        /// Counts steps of the walks in progress. Returns false if those walks must be abandoned.
        CELLWISE_INLINE bool stepped(std::uint64_t steps) {
            unfinished_steps_ += steps;
            since_poll_ += steps;
            return since_poll_ < steps_between_polls || poll();
        }

        /// Counts as finished some walks in progress, for each of which `steps` have been counted. Returns false if the
        /// others must be abandoned.
        CELLWISE_INLINE bool finished(std::uint64_t walks, std::uint64_t steps) {
            finished_ += walks;
            unfinished_steps_ -= walks * steps;
            since_poll_ += walk_overhead * walks;
            return stepped(0);
        }

        /// Ends this thread's part. The calling thread goes on reporting progress while the others finish long walks.
        void leave() {
            publish();
            --scheduler_.busy_;
            while (reports_ && scheduler_.in_rounds_ && scheduler_.busy_ > 0 && !scheduler_.team_.failed()) {
                std::this_thread::sleep_for(idle_report_interval);
                scheduler_.report();
            }
        }

    private:
        void publish() {
            const std::uint64_t done =
                finished_ * scheduler_.per_walk_ + (scheduler_.in_steps_ ? unfinished_steps_ : 0);
            scheduler_.done_ += done - published_;
            published_ = done;
        }

        CELLWISE_COLD bool poll() {
            since_poll_ = 0;
            publish();
            if (reports_) {
                scheduler_.report();
            }
            if (scheduler_.team_.failed() ||
                (scheduler_.in_rounds_ && scheduler_.stop_ && ++late_polls_ > polls_to_finish)) {
                scheduler_.abandoned_ = true;
                return false;
            }
            return true;
        }

        WalkScheduler& scheduler_;
        bool reports_;
        std::uint64_t finished_ = 0;
        std::uint64_t unfinished_steps_ = 0;
        std::uint64_t published_ = 0;
        std::uint64_t since_poll_ = 0;
        int late_polls_ = 0;
    };

private:
    /// A thread looks for a stop, and reports progress, about once a millisecond on the scalar path.
    static constexpr std::uint64_t steps_between_polls = 1 << 18;
    /// After a stop, a thread goes on for this many polls in the hope of finishing its chunk.
    static constexpr int polls_to_finish = 16;
    static constexpr std::chrono::microseconds idle_report_interval{500};
    /// A round takes this many steps for each cell of its fresh observers, so that making them is a small part of it.
    static constexpr std::uint64_t steps_per_cell = 32;
    /// A round adds a quarter to the walks so far, so a discarded one loses at most about a fifth of the run.
    static constexpr std::uint64_t round_divisor = 4;
    /// On the scalar path, a thread's share of a round is split this many ways, to balance the load.
    static constexpr std::uint64_t scalar_chunks = 8;

    const Team& team_;
    const OnProgress& on_progress_;
    std::uint64_t walks_;
    std::uint64_t batch_size_;
    std::uint64_t chunk_;
    std::uint64_t per_walk_;
    bool in_steps_; // whether progress counts steps
    bool in_rounds_;
    std::uint64_t least_share_; // the fewest walks that each thread runs in a round
    std::uint64_t round_end_ = 0;
    std::uint64_t round_chunk_ = 0;
    std::atomic<std::uint64_t> next_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<std::size_t> busy_ = 0;
    std::atomic<bool> stop_ = false;
    std::atomic<bool> abandoned_ = false;
};

} // namespace cellwise::walk::detail
