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
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::mpi::detail {

using walk::detail::Archive;

/// Its `Result`, like `Ensemble` and `Census`, covers a range of numbered items, and can `merge` the next range.
/// `add` takes in any other range of the same job, since results do not depend on the order of merging.
template <class J>
concept RangeJob = requires(J& job, typename J::Result& result, std::uint64_t n, Archive<true>& archive) {
    { job.workload() } -> std::same_as<Workload>;
    { job.run(n, n, OnProgress{}) } -> std::same_as<typename J::Result>;
    { J::describe(result) } -> std::same_as<std::string>;
    { result.*J::first + result.*J::count } -> std::same_as<std::uint64_t>;
    { J::item_name } -> std::convertible_to<const char*>;
    J::add(result, std::move(result));
    J::serialize(archive, result);
};

template <RangeJob Job>
class RangeRounds {
    using Result = typename Job::Result;

public:
    RangeRounds(Group& group, Job& job, const Checkpoint& checkpoint)
        : group_(group), job_(job), checkpoint_(checkpoint), saves_(group.rank() == 0 && !checkpoint.path.empty()),
          nothing_(job.run(0, 0, {})), setup_seconds_(clock_.seconds()) {}

    Result run(SharedCounts& counts, const OnProgress& on_progress) {
        const Workload work = job_.workload();
        group_.require_same("job and options", Job::describe(nothing_), nothing_.*Job::first, work.items);
        if (saves_) {
            resume(work.items);
        }
        std::uint64_t done = total_items(total_);
        const double interval = group_.agree({saves_ ? checkpoint_.seconds : never}).low;
        const bool may_abandon = group_.any(work.has_long_items && on_progress);
        RangeWorker worker(group_, counts, work, done, on_progress);
        while (done < work.items && !group_.stopping()) {
            std::optional<Result> part;
            const double seconds = may_abandon ? (std::min)(interval, clock_.seconds() * most_lost_share) : interval;
            if (worker.run_round(seconds, [&](const auto&... range) { return run_range(part, range...); })) {
                done += total_items(part);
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

    void add(std::optional<Result>& into, Result more) const {
        more.*Job::first = nothing_.*Job::first;
        into ? Job::add(*into, std::move(more)) : void(into = std::move(more));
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

    std::uint64_t total_items(const std::optional<Result>& mine) {
        const auto all = group_.all_gather(mine ? *mine.*Job::count : 0);
        return std::accumulate(all.begin(), all.end(), std::uint64_t{0});
    }

    RangeRun run_range(std::optional<Result>& part, std::uint64_t skip, std::uint64_t count,
                       const OnProgress& on_progress) {
        Result found = job_.run(skip, count, on_progress);
        if (found.*Job::count < count) {
            return {.finished = false};
        }
        const Stopwatch merging;
        add(part, std::move(found));
        return {.overhead_seconds = setup_seconds_ + merging.seconds()};
    }

    void add_to_total(std::optional<Result> part, double interval) {
        reduce_to_first(
            group_, [&] { return part ? bytes_of(*part) : ""; },
            [&](const std::string& bytes) { bytes.empty() ? void() : add(part, load(bytes)); });
        if (group_.rank() == 0 && part) {
            add(total_, std::move(*part));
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
        total_ = nothing_;
        if (std::filesystem::exists(checkpoint_.path)) {
            const std::string bytes = io::detail::read_file(checkpoint_.path, {.file_bytes = ~std::uint64_t{0}});
            try {
                const Result saved = load(walk::detail::without_checksum(bytes, "a checkpoint"));
                if (saved.*Job::first != nothing_.*Job::first || saved.*Job::count > items) {
                    fail({"it holds ", saved.*Job::count, " ", Job::item_name, " from number ", saved.*Job::first,
                          ", and this run is of ", items, " from number ", nothing_.*Job::first});
                }
                total_->merge(saved);
            } catch (const std::invalid_argument& error) {
                fail({"cannot resume from ", io::detail::path_text(checkpoint_.path), ": ", error.what()});
            }
        }
        save();
    }

    void save() {
        io::detail::write_file(checkpoint_.path, walk::detail::with_checksum(bytes_of(*total_)));
        since_save_ = {};
        unsaved_ = false;
    }

    Result shared_total(bool stopped) {
        std::string bytes = total_ && group_.size() > 1 ? bytes_of(*total_) : "";
        group_.broadcast(bytes);
        Result result = total_ ? std::move(*total_) : bytes.empty() ? nothing_ : load(bytes);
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
    std::optional<Result> total_; // on process 0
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
