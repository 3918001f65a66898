// An ensemble of walks, shared among processes.
#pragma once

#include <cellwise/mpi/checkpoint.hpp>
#include <cellwise/mpi/detail/range_rounds.hpp>
#include <cellwise/walk/bytes.hpp>
#include <cellwise/walk/simulate.hpp>

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>

namespace cellwise::mpi {
namespace detail {

/// An observer whose results can be sent to another process.
template <class O, class Where>
concept ObserverWithSerialize = walk::Observer<O, walk::detail::SpaceOf<Where>> && walk::detail::HasSerialize<O>;

template <class Policy, class Where, class... Observers>
struct WalkJob {
    using Result = walk::Ensemble<Observers...>;
    static constexpr auto first = &Result::first_walk;
    static constexpr auto count = &Result::walks;
    static constexpr const char* item_name = "walks";

    const walk::Walker<Policy, Where>& walker;
    const walk::SimulateOptions& options;
    std::tuple<Observers...> observers;

    [[nodiscard]] Workload workload() const {
        using Runner =
            decltype(walk::detail::fastest_runner<Policy, walk::detail::SpaceOf<Where>, Observers...>())::type;
        return {options.walks, Runner::together * options.threads.count(),
                walk::detail::WalkScheduler::progress_per_walk(options.walks, options.steps),
                options.steps > walk::detail::WalkScheduler::chunk_steps};
    }

    [[nodiscard]] Result run(std::uint64_t skip, std::uint64_t walks, const OnProgress& on_progress) const {
        walk::SimulateOptions range = options;
        range.first_walk += skip;
        range.walks = walks;
        range.on_progress = on_progress;
        return std::apply([&](const Observers&... each) { return walk::simulate(walker, range, each...); }, observers);
    }

    static std::string describe(const Result& ensemble) {
        return message({ensemble.provenance.fingerprint, " ", ensemble.steps, " ", ensemble.seed});
    }

    static void add(Result& into, const Result& more) {
        walk::detail::merge_each(into.observers, more.observers);
        into.walks += more.walks;
    }

    /// As `walk::to_bytes` does, but the walker is always recorded.
    static void serialize(auto& archive, Result& ensemble) {
        const bool saved = std::exchange(ensemble.provenance.saved, true);
        walk::detail::serialize(archive, ensemble);
        ensemble.provenance.saved = saved;
    }
};

} // namespace detail

/// `walk::simulate`, with the walks shared among the processes. Each returns the whole ensemble, which is bit for bit
/// that of one process. Threads and kernels may differ between processes, and the rest must not. `on_progress` counts
/// the steps of all, and a stop on any process stops them all.
///
/// It throws as `walk::simulate` does. It also throws `std::invalid_argument` if the processes were given different
/// jobs, or the checkpoint is damaged or from another job, and `std::system_error` if that cannot be read or written.
template <class Policy, class Where, detail::ObserverWithSerialize<Where>... Observers>
[[nodiscard]] walk::Ensemble<Observers...> simulate(MPI_Comm comm, const walk::Walker<Policy, Where>& walker,
                                                    const walk::SimulateOptions& options, const Checkpoint& checkpoint,
                                                    const Observers&... observers) {
    return detail::run_in_ranges(comm, checkpoint, options.on_progress, [&] {
        walk::detail::check_walk_numbers(options);
        return detail::WalkJob<Policy, Where, Observers...>{walker, options, {observers...}};
    });
}

/// The same with no checkpoint.
template <class Policy, class Where, detail::ObserverWithSerialize<Where>... Observers>
[[nodiscard]] walk::Ensemble<Observers...> simulate(MPI_Comm comm, const walk::Walker<Policy, Where>& walker,
                                                    const walk::SimulateOptions& options,
                                                    const Observers&... observers) {
    return mpi::simulate(comm, walker, options, Checkpoint{}, observers...);
}

} // namespace cellwise::mpi
