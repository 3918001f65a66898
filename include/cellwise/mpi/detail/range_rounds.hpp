// Runs an ensemble or a soup search in rounds. After each, the results are merged on process 0 and saved.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/mpi/checkpoint.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/range_worker.hpp>
#include <cellwise/mpi/detail/shared_counts.hpp>
#include <cellwise/walk/detail/archive.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::mpi::detail {

using walk::detail::Archive;

/// Its `Result`, like `Ensemble` and `Census`, covers a range of numbered items, and can `merge` the next range.
template <class J>
concept RangeJob = requires(J& job, typename J::Result& result, std::uint64_t n, Archive<true>& archive) {
    { job.workload() } -> std::same_as<Workload>;
    { job.run(n, n, OnProgress{}) } -> std::same_as<typename J::Result>;
    { J::describe(result) } -> std::same_as<std::string>;
    { result.*J::first + result.*J::count } -> std::same_as<std::uint64_t>;
    { J::item_name } -> std::convertible_to<const char*>;
    J::serialize(archive, result);
};

template <RangeJob Job>
class RangeRounds {
    using Result = typename Job::Result;

public:
    RangeRounds(Group& group, Job& job, const Checkpoint& checkpoint)
        : group_(group), job_(job), checkpoint_(checkpoint), saves_(group.rank() == 0 && !checkpoint.path.empty()),
          nothing_(job.run(0, 0, {})), setup_seconds_(clock_.seconds()), total_(nothing_) {}

    Result run(SharedCounts& counts, const OnProgress& on_progress) {
        const Workload work = job_.workload();
        group_.require_same("job and options", Job::describe(nothing_), nothing_.*Job::first, work.items);
        if (saves_) {
            resume(work.items);
        }
        std::uint64_t done = sum(total_.*Job::count);
        const double interval = group_.agree({saves_ ? checkpoint_.seconds : never}).low;
        const bool may_abandon = group_.any(work.has_long_items && on_progress);
        RangeWorker worker(group_, counts, work, done, on_progress);
        while (done < work.items && !group_.stopping()) {
            Result part = nothing_;
            const double seconds = may_abandon ? (std::min)(interval, clock_.seconds() * most_lost_share) : interval;
            if (worker.run_round(seconds, [&](auto... range) { return run_range(part, range...); })) {
                done += sum(part.*Job::count);
                reduce_to_first(
                    group_, [&] { return bytes_of(part); },
                    [&](const std::string& bytes) { append(part, load(bytes)); });
                add_to_total(std::move(part), interval);
            }
        }
        if (saves_ && unsaved_) {
            save();
        }
        if (!group_.wants_stop() && done == work.items) {
            const std::uint64_t all = done * work.progress_per_item;
            cellwise::detail::report(on_progress, {all, all});
        }
        return shared_total(done < work.items);
    }

private:
    static constexpr double never = (std::numeric_limits<double>::max)();
    /// A round in which a range is abandoned is lost whole, so it is kept to this share of the time before it.
    static constexpr double most_lost_share = 0.25;

    /// Results do not depend on the order of merging, so the ranges of a process need not adjoin.
    static void append(Result& into, Result more) {
        more.*Job::first = into.*Job::first + into.*Job::count;
        into.merge(more);
    }

    static std::string bytes_of(Result& result) {
        Archive<false> archive;
        Job::serialize(archive, result);
        return std::move(archive.bytes);
    }

    /// It starts from a copy, so that an observer keeps what it does not save, such as a function.
    [[nodiscard]] Result load(std::string_view bytes) const {
        Result result = nothing_;
        Archive<true> archive{bytes};
        Job::serialize(archive, result);
        archive.require(archive.bytes.empty());
        return result;
    }

    std::uint64_t sum(std::uint64_t mine) {
        const auto all = group_.all_gather(mine);
        return std::accumulate(all.begin(), all.end(), std::uint64_t{0});
    }

    RangeRun run_range(Result& part, std::uint64_t skip, std::uint64_t count, const OnProgress& on_progress) {
        Result found = job_.run(skip, count, on_progress);
        if (found.*Job::count < count) {
            return {.finished = false};
        }
        const Stopwatch merging;
        append(part, std::move(found));
        return {.overhead_seconds = setup_seconds_ + merging.seconds()};
    }

    void add_to_total(Result part, double interval) {
        if (group_.rank() == 0) {
            append(total_, std::move(part));
            unsaved_ = true;
        }
        if (saves_ && since_save_.seconds() >= interval) {
            save();
        }
    }

    /// Saving at once finds a bad path before any work is done.
    void resume(std::uint64_t items) {
        if (!(checkpoint_.seconds >= 0.0)) {
            fail({"the seconds between checkpoints must be 0 or more, not ", checkpoint_.seconds});
        }
        if (std::filesystem::exists(checkpoint_.path)) {
            const std::string bytes = io::detail::read_file(checkpoint_.path, {.file_bytes = ~std::uint64_t{0}});
            try {
                Result saved = load(walk::detail::without_checksum(bytes, "a checkpoint"));
                if (saved.*Job::first != total_.*Job::first || saved.*Job::count > items) {
                    fail({"it holds ", saved.*Job::count, " ", Job::item_name, " from number ", saved.*Job::first,
                          ", and this run is of ", items, " from number ", total_.*Job::first});
                }
                append(total_, std::move(saved));
            } catch (const std::invalid_argument& error) {
                fail({"cannot resume from ", io::detail::path_text(checkpoint_.path), ": ", error.what()});
            }
        }
        save();
    }

    void save() {
        io::detail::write_file(checkpoint_.path, walk::detail::with_checksum(bytes_of(total_)));
        since_save_ = {};
        unsaved_ = false;
    }

    Result shared_total(bool stopped) {
        std::string bytes = group_.rank() == 0 && group_.size() > 1 ? bytes_of(total_) : "";
        group_.broadcast(bytes);
        Result result = nothing_;
        append(result, group_.rank() == 0 ? std::move(total_) : load(bytes));
        result.stopped = stopped;
        return result;
    }

    Group& group_;
    Job& job_;
    const Checkpoint& checkpoint_;
    bool saves_;
    Stopwatch clock_;
    Result nothing_; // the result of no items
    double setup_seconds_;
    Result total_; // on process 0
    Stopwatch since_save_;
    bool unsaved_ = false;
};

/// `make_job()` returns a `RangeJob`, and may throw.
template <std::invocable MakeJob>
auto run_in_ranges(MPI_Comm comm, const Checkpoint& checkpoint, const OnProgress& on_progress,
                   const MakeJob& make_job) {
    Group group(comm);
    SharedCounts counts(group);
    return group.run([&] {
        auto job = make_job();
        return RangeRounds(group, job, checkpoint).run(counts, on_progress);
    });
}

} // namespace cellwise::mpi::detail
