// Many walks from one seed, across vector lanes and threads.
#pragma once

#include <cellwise/detail/team.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/execution/threads.hpp>
#include <cellwise/walk/detail/listed_moves.hpp>
#include <cellwise/walk/detail/schedule/interleaved_runner.hpp>
#include <cellwise/walk/detail/schedule/lane_runner.hpp>
#include <cellwise/walk/detail/schedule/replay_runner.hpp>
#include <cellwise/walk/detail/schedule/scalar_runner.hpp>
#include <cellwise/walk/detail/schedule/scheduler.hpp>
#include <cellwise/walk/ensemble.hpp>
#include <cellwise/walk/levy.hpp>
#include <cellwise/walk/per_cell.hpp>
#include <cellwise/walk/per_walk.hpp>
#include <cellwise/walk/squared_displacement.hpp>
#include <cellwise/walk/walker.hpp>
#include <cellwise/walk/weighted.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk {

struct SimulateOptions {
    std::uint64_t walks = 1;
    /// Of each walk, unless it ends sooner.
    std::uint64_t steps = 0;
    std::uint64_t seed = 0;
    /// The number of the first walk, so that a run can be shared out or carried on.
    std::uint64_t first_walk = 0;
    Threads threads{};
    Kernel kernel = best_kernel();
    /// Counts steps out of `walks * steps`, with a walk that has ended counted in full. Where that product overflows,
    /// it counts walks.
    OnProgress on_progress{};
    /// Runs with different labels cannot be merged. Name here what the library cannot see: the parameters of your own
    /// policy, space or predicates.
    std::string label{};
};

namespace detail {

inline void check_walk_numbers(const SimulateOptions& options) {
    if (options.walks > ~options.first_walk) {
        fail({options.walks, " walks from number ", options.first_walk, " would pass 2^64 - 1"});
    }
}

/// The fastest runner for these types, as a `std::type_identity`. Where it does not fit a job, the scalar one runs
/// that.
template <class Policy, Space S, class... Observers>
constexpr auto fastest_runner() {
    constexpr bool together = VectorPolicy<Policy> && (SeesWalksTogether<Observers, S> && ...);
    if constexpr (together && VectorLattice<S>) {
        return std::type_identity<LaneRunner<Policy, S, Observers...>>{};
    } else if constexpr (together && SpaceTraits<S>::prefetches) {
        return std::type_identity<InterleavedRunner<Policy, S, Observers...>>{};
    } else if constexpr (VectorPolicy<Policy> && VectorLattice<S> && !(EndsWalks<Observers, S> || ...)) {
        return std::type_identity<ReplayRunner<Policy, S, Observers...>>{};
    } else {
        return std::type_identity<ScalarRunner<Policy, S, Observers...>>{};
    }
}

template <class Policy, Space S, class... Observers>
class Simulation {
    using Fastest = decltype(fastest_runner<Policy, S, Observers...>())::type;

public:
    using ObserverTuple = std::tuple<Observers...>;

    Simulation(const StepRules<S>& rules, const Policy& policy, const SimulateOptions& options,
               ObserverTuple prototypes)
        : rules_(rules), policy_(policy), options_(options), prototypes_(std::move(prototypes)),
          together_(options.kernel != Kernel::scalar && Fastest::fits(rules, policy, options.walks, options.steps)
                        ? Fastest::together
                        : 1) {}

    [[nodiscard]] Ensemble<Observers...> run() const {
        Team team(useful_threads());
        const bool per_cell = (ObserverTraits<Observers>::per_cell || ...);
        WalkScheduler scheduler(team, options_.walks, options_.steps, together_, per_cell ? rules_.extent().size() : 0,
                                options_.on_progress);
        std::optional<ObserverTuple> total;
        std::uint64_t walks = 0;
        while (scheduler.begin_round()) {
            std::vector<std::optional<ObserverTuple>> parts(team.size());
            team.run([&](std::size_t member) { parts[member] = work(WalkScheduler::Worker(scheduler, member)); });
            if (!scheduler.round_is_whole()) {
                break;
            }
            for (std::optional<ObserverTuple>& part : parts) {
                total ? merge_each(*total, *part) : void(total = std::move(part));
            }
            walks = scheduler.handed_out();
            scheduler.report();
        }
        return {options_.first_walk,    walks,
                options_.steps,         options_.seed,
                walks < options_.walks, total ? std::move(*total) : fresh_observers(),
                {fingerprint()}};
    }

private:
    [[nodiscard]] std::uint64_t fingerprint() const {
        Fingerprint print;
        rules_.describe(print);
        PolicyTraits<Policy>::describe(policy_, print);
        if constexpr (!PolicyTraits<Policy>::built_in && SameMovesEverywhere<Policy, S>) {
            for (const LatticeMove<S::dimensions>& move : raw_moves(policy_, rules_.space, rules_.start, 0)) {
                print(move.probability).add_coordinates(move.offset, S::dimensions);
            }
        }
        return print(options_.label).value | 1;
    }

    /// A thread pays for its start only if it gets a whole chunk. But where a step may run a user's code, of unknown
    /// cost, one walk is enough.
    [[nodiscard]] std::size_t useful_threads() const {
        const std::uint64_t walks_each =
            together_ > 1 && (SeesWalksTogether<Observers, S> && ...)
                ? 1 + WalkScheduler::chunk_steps / (std::max)(options_.steps, WalkScheduler::walk_overhead)
                : 1;
        return static_cast<std::size_t>(
            std::clamp<std::uint64_t>(options_.walks / walks_each, 1, options_.threads.count()));
    }

    [[nodiscard]] ObserverTuple fresh_observers() const {
        ObserverTuple fresh = prototypes_;
        const auto prepare = [this]<class O>(O& observer) {
            if constexpr (HasPrepare<O>) {
                observer.prepare(rules_.extent(), options_.steps);
            }
            ObserverTraits<O>::template prepare<Policy>(observer, rules_);
        };
        std::apply([&](Observers&... observers) { (prepare(observers), ...); }, fresh);
        return fresh;
    }

    /// One thread's share of a round. Its observers are on its own stack, where no other thread shares a cache line.
    [[nodiscard]] ObserverTuple work(WalkScheduler::Worker worker) const {
        ObserverTuple mine = fresh_observers();
        std::apply(
            [&](Observers&... observers) {
                together_ > 1 ? run_chunks<Fastest>(worker, observers...)
                              : run_chunks<ScalarRunner<Policy, S, Observers...>>(worker, observers...);
            },
            mine);
        worker.leave();
        return mine;
    }

    template <class Runner>
    void run_chunks(WalkScheduler::Worker& worker, Observers&... observers) const {
        Runner runner(rules_, policy_, options_.seed, options_.walks, options_.steps, options_.kernel);
        WalkQueue<S, Observers...> queue(worker, options_.first_walk, runner.may_overtake(), observers...);
        while (runner.run(queue) && queue.next_window()) {
        }
    }

    const StepRules<S>& rules_;
    const Policy& policy_;
    const SimulateOptions& options_;
    ObserverTuple prototypes_;
    std::uint64_t together_; // how many walks a thread runs at once
};

} // namespace detail

/// Runs copies of `walker`, and returns what copies of the observers saw. Walk i is `walker.step` on `Stream(seed, i)`,
/// each followed by `walker.try_catch` on `Stream(seed, i, 1)`, after `walker.reset` on `Stream(seed, i, 2)`. That is
/// so whatever the threads, kernel and observers, but an observer may end a walk. Time is in proportion to the steps
/// taken. Memory is a copy of the observers for each thread, and one more with `on_progress`.
///
/// Throws `std::invalid_argument` if the walker has already stepped or the walk numbers pass 2^64 - 1, and
/// `std::out_of_range` if a plan or the catch probabilities end before `steps`. An exception from the policy, an
/// observer or `on_progress` reaches the caller.
template <class Policy, class Where, Observer<detail::SpaceOf<Where>>... Observers>
[[nodiscard]] Ensemble<Observers...> simulate(const Walker<Policy, Where>& walker, const SimulateOptions& options,
                                              Observers... observers) {
    detail::check_ready(walker, options.steps);
    detail::checked_kernel(options.kernel);
    detail::check_walk_numbers(options);
    using Simulation = detail::Simulation<Policy, detail::SpaceOf<Where>, Observers...>;
    auto ensemble =
        Simulation(detail::Access::rules(walker), walker.policy(), options, {std::move(observers)...}).run();
    ensemble.provenance.saved = Space<Where> || !options.label.empty();
    return ensemble;
}

// Puts what an observer lacks on the first line of the compiler's error.
template <class Policy, class Where, class... Observers,
          class Fault = detail::an_observer_needs_merge_and_on_step_or_on_finish_taking_const_references>
    requires(!(Observer<Observers, detail::SpaceOf<Where>> && ...))
void simulate(const Walker<Policy, Where>&, const SimulateOptions&, Observers...) = delete;

} // namespace cellwise::walk
