// One process's part in a job whose items, such as walks or soups, are handed out in ranges.
//
// A process claims the next items whenever it is free, and as many as it can run in a fraction of a second. So a slow
// one takes fewer, and holds up the rest for no longer than that. Each range that is claimed is finished, so the items
// that have been run are always the first ones, as on one machine.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/shared_counts.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <thread>
#include <utility>

namespace cellwise::mpi::detail {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// What the hand-out needs to know of a job.
struct Workload {
    std::uint64_t items = 0;
    /// How many items a process runs at once, on its threads and vector lanes.
    std::uint64_t batch = 1;
    /// What an item counts for in `Progress`.
    std::uint64_t progress_per_item = 1;
    /// Whether an item may take so long that a stop cannot wait for it.
    bool has_long_items = false;
};

/// How a range went.
struct RangeRun {
    bool finished = true;
    /// The part of its time that would be the same for a range of any size.
    double overhead_seconds = 0;
};

/// Runs `count` items, from the one that has `skip` before it.
using RunRange = std::function<RangeRun(std::uint64_t skip, std::uint64_t count, const OnProgress&)>;

class RangeWorker {
public:
    /// The first `resumed` items are done already.
    RangeWorker(Group& group, SharedCounts& counts, const Workload& work, std::uint64_t resumed,
                const OnProgress& on_progress)
        : group_(group), counts_(counts), on_progress_(on_progress), work_(work), resumed_(resumed),
          items_(work.items - resumed), processes_(static_cast<std::uint64_t>(group.size())),
          batch_(std::clamp<std::uint64_t>(items_ / processes_, 1, work.batch)), size_(static_cast<double>(batch_)) {}

    /// Runs ranges for about `seconds`, and waits for the other processes. Returns false if a stop made any of them
    /// abandon a range.
    bool run_round(double seconds, const RunRange& run) {
        group_.agree(); // A process that has thrown since the last round would never reach this one's barrier.
        bool whole = true;
        catching([&] {
            const Stopwatch round;
            for (bool first = true; whole && (first || round.seconds() < seconds); first = false) {
                const auto [skip, count] = claim();
                if (count == 0) {
                    break;
                }
                whole = run_range(skip, count, run);
            }
        });
        wait_for_others([&] { keep_in_touch(); }); // A process with nothing left to do can still ask for a stop.
        wait_for_others([&] { counts_.serve(); }); // Its last request may come after process 0 has passed that barrier.
        if (error_) {
            std::rethrow_exception(error_);
        }
        return !group_.any(!whole);
    }

private:
    /// A range is meant to take this long, which is how soon a stop is obeyed. It is longer if that is needed to make
    /// the overhead no more than one part in `least_work_to_overhead`.
    static constexpr double range_seconds = 0.25;
    static constexpr double least_work_to_overhead = 50;
    /// A range is at most this many times as large as the last, whose time may have been too short to measure.
    static constexpr double most_growth = 8;
    /// Ranges shrink towards the end of the job, so that all finish together, but by no more than this.
    static constexpr double most_shrinkage = 32;
    /// After a stop, a range of long items is abandoned once it has had this many times its share of time.
    static constexpr double ranges_to_finish = 4;
    /// Between looks at the counters. A thousand processes then make 20,000 requests a second.
    static constexpr double poll_seconds = 0.05;
    static constexpr std::chrono::microseconds idle_sleep{200};

    /// The others may be waiting for this process in a barrier, so its exception is put off until after that.
    template <class Job>
    void catching(const Job& job) {
        try {
            job();
        } catch (...) {
            error_ = std::current_exception();
            unsent_.failures = 1;
            poll();
        }
    }

    /// Adds this process's news to the counters, and returns how many items had been claimed before.
    std::uint64_t poll() {
        const Counts before = counts_.fetch_add(unsent_);
        seen_ = before + std::exchange(unsent_, {});
        polled_at_ = clock_.seconds();
        stop_seen_at_ = seen_.stops > 0 ? (std::min)(stop_seen_at_, polled_at_) : stop_seen_at_;
        return before.claimed;
    }

    std::pair<std::uint64_t, std::uint64_t> claim() {
        const std::uint64_t left = items_ - (std::min)(poll(), items_);
        if (left == 0 || seen_.stops > 0 || seen_.failures > 0) {
            return {};
        }
        const double fair = static_cast<double>(left) / static_cast<double>(2 * processes_);
        const double batches = std::clamp(fair, size_ / most_shrinkage, size_) / static_cast<double>(batch_);
        const std::uint64_t count =
            (std::min)(left, batch_ * std::max<std::uint64_t>(static_cast<std::uint64_t>(batches), 1));
        unsent_.claimed = count;
        const std::uint64_t skip = (std::min)(poll(), items_);
        return {resumed_ + skip, (std::min)(count, items_ - skip)};
    }

    bool run_range(std::uint64_t skip, std::uint64_t count, const RunRange& run) {
        const std::uint64_t total = count * work_.progress_per_item;
        std::uint64_t counted = 0;
        const auto count_up_to = [&](std::uint64_t done) {
            unsent_.progress += (std::max)(done, counted) - counted;
            counted = (std::max)(done, counted);
        };
        const Stopwatch watch;
        const RangeRun ran = run(skip, count, [&](const Progress& now) {
            count_up_to(now.done / (now.total / total)); // A range may count steps where the whole job counts walks.
            return keep_in_touch();
        });
        if (ran.finished) {
            count_up_to(total);
            target_seconds_ = (std::max)(range_seconds, least_work_to_overhead * ran.overhead_seconds);
            size_ = static_cast<double>(count) * (std::min)(most_growth, target_seconds_ / watch.seconds());
        }
        return ran.finished;
    }

    /// Reports progress, and passes on a stop. Returns whether the range in hand is still wanted.
    bool keep_in_touch() {
        counts_.serve();
        const std::uint64_t done = resumed_ * work_.progress_per_item + seen_.progress + unsent_.progress;
        if (!group_.wants_stop() && !error_ &&
            !cellwise::detail::report(on_progress_, {done, work_.items * work_.progress_per_item})) {
            group_.request_stop();
            unsent_.stops = 1;
        }
        const double now = clock_.seconds();
        if (unsent_.stops > 0 || now - polled_at_ >= poll_seconds) {
            poll();
        }
        return seen_.failures == 0 &&
               !(work_.has_long_items && now - stop_seen_at_ > ranges_to_finish * target_seconds_);
    }

    template <class Job>
    void wait_for_others(const Job& meanwhile) {
        MPI_Request barrier = MPI_REQUEST_NULL;
        MPI_Ibarrier(group_.comm(), &barrier);
        for (int passed = 0; MPI_Test(&barrier, &passed, MPI_STATUS_IGNORE), passed == 0;) {
            catching(meanwhile);
            std::this_thread::sleep_for(idle_sleep);
        }
    }

    Group& group_;
    SharedCounts& counts_;
    const OnProgress& on_progress_;
    Workload work_;
    std::uint64_t resumed_;
    std::uint64_t items_; // that were left when this run began
    std::uint64_t processes_;
    std::uint64_t batch_;
    double size_; // of the next range, in items, unless the job is near its end
    double target_seconds_ = range_seconds;
    Counts seen_;
    Counts unsent_;
    Stopwatch clock_;
    double polled_at_ = 0;
    double stop_seen_at_ = (std::numeric_limits<double>::max)();
    std::exception_ptr error_;
};

} // namespace cellwise::mpi::detail
