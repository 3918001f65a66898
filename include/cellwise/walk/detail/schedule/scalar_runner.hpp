// Runs one walk at a time, as a `Walker` would. It serves every space, policy and observer.
//
// The other runners have the same members: how many walks one runs `together`, whether it `fits` a job, and whether a
// walk `may_overtake` an earlier one.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/random/stream.hpp>
#include <cellwise/walk/detail/schedule/walk_queue.hpp>
#include <cellwise/walk/detail/take_step.hpp>

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace cellwise::walk::detail {

template <class O, class S>
concept NeedsTrail = StepNeedsTrail<O, S> || FinishNeedsTrail<O, S>;

/// Ends a walk that has just stepped onto its start, if an observer needs that.
template <ObserverNeeds Needs, Space S>
CELLWISE_INLINE void end_if_returned([[maybe_unused]] WalkState<S>& state) {
    if constexpr (Needs.returns) {
        if (state.position == state.start && state.ending == Ending::none) {
            state.ending = Ending::returned;
        }
    }
}

/// An observer that does not need to see each walk's steps one by one.
template <class O, class S>
concept SeesWalksTogether = !NeedsTrail<O, S> && (!HasOnStep<O, S> || ObserverTraits<O>::observes_blocks);

template <class Policy, Space S, class... Observers>
class ScalarRunner {
    using Traits = PolicyTraits<Policy>;
    static constexpr ObserverNeeds needs = needs_of<Observers...>;
    static constexpr bool remembers = Traits::remembers_sites || (NeedsTrail<Observers, S> || ...);

public:
    static constexpr std::uint64_t together = 1;

    static bool fits(const auto&... /*anything*/) { return true; }

    ScalarRunner(const StepRules<S>& rules, const Policy& policy, std::uint64_t seed,
                 [[maybe_unused]] std::uint64_t walks, std::uint64_t steps, Kernel /*kernel*/)
        : rules_(rules), policy_(policy), seed_(seed), steps_(steps), is_simple_(rules.is_simple()) {
        if constexpr (remembers) {
            memory_.visited = VisitedSites<S>(rules.space, walks, steps);
        }
        if constexpr (VectorPolicy<Policy>) {
            is_simple_ = is_simple_ && Traits::reach(policy) <= longest_unchecked_step;
        }
    }

    [[nodiscard]] static bool may_overtake() { return false; }

    /// Returns false if a walk was abandoned.
    bool run(WalkQueue<S, Observers...>& queue) {
        return std::apply(
            [&](Observers&... observers) {
                for (Claim claim = queue.take(1); claim.count != 0; claim = queue.take(1)) {
                    if (!(is_simple_ ? run_walk<true>(claim.first, queue.worker, observers...)
                                     : run_walk<false>(claim.first, queue.worker, observers...))) {
                        return false;
                    }
                }
                return true;
            },
            queue.observers);
    }

private:
    /// Keeps the worker's bookkeeping, and the test for overflow after short steps, out of the inner loop.
    static constexpr std::uint64_t steps_between_reports = 4096;
    static constexpr std::int64_t longest_unchecked_step = std::int64_t{1} << 32;

    template <bool Simple>
    CELLWISE_NOINLINE bool run_walk(std::uint64_t number, WalkScheduler::Worker& worker, Observers&... observers) {
        // Copying a policy that shares a table would make the threads contend for its reference count.
        std::conditional_t<Traits::stateless, const Policy&, Policy> policy = policy_;
        const StepRules<S>& rules = rules_;
        const bool catching = needs.catches() && rules.can_catch();
        Stream step_rng(seed_, number);
        BitSource<std::uint32_t> catch_bits{catching ? StreamFamily(seed_, 1)[number] : Xoshiro<std::uint32_t>{}};
        WalkState<S> state = rules.first_state(seed_, number);
        memory_.begin(rules.space, state.start);
        auto memory = memory_.view();
        std::uint64_t catches = 0;
        while (state.time < steps_ && state.ending == Ending::none) {
            const std::uint64_t before = state.time;
            const std::uint64_t pause = before + (std::min)(steps_ - before, steps_between_reports);
            do {
                take_step<Simple, !(Simple && VectorPolicy<Policy>)>(rules, state, policy, step_rng, memory);
                if (state.ending == Ending::absorbed || state.ending == Ending::stopped) {
                    break;
                }
                end_if_returned<needs>(state);
                const bool caught =
                    catching &&
                    draw_chance(catch_bits, rules.template catch_probability<Simple>(state.position, state.time - 1));
                catches += std::uint64_t{caught};
                [[maybe_unused]] const StepIn<S> step = step_of(rules, number, state, caught);
                (show_step<S>(observers, step, memory.trail, state.ending), ...);
            } while (state.time < pause && state.ending == Ending::none);
            rules.check_strayed(rules.displacement(state));
            if (!worker.stepped(state.time - before)) {
                return false;
            }
        }
        [[maybe_unused]] const SummaryIn<S> summary = summary_of(rules, number, state, catches);
        (show_summary<S>(observers, summary, memory.trail), ...);
        return worker.finished(1, state.time);
    }

    const StepRules<S>& rules_;
    const Policy& policy_;
    std::uint64_t seed_;
    std::uint64_t steps_;
    bool is_simple_;
    std::conditional_t<remembers, WalkMemory<S>, NoMemory> memory_;
};

} // namespace cellwise::walk::detail
