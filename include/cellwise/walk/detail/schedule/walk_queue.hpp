// Hands one thread's walks to the code that runs them, and shows them to its observers.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/schedule/scheduler.hpp>
#include <cellwise/walk/detail/step_rules.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/observer.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

namespace cellwise::walk::detail {

template <Space S>
CELLWISE_INLINE SummaryIn<S> summary_of(const StepRules<S>& rules, std::uint64_t number, WalkState<S> state,
                                        std::uint64_t catches) {
    rules.notice_dead_end(state);
    SummaryIn<S> summary{number, state.time, state.position, rules.displacement(state), catches, state.ending};
    if constexpr (FiniteSpace<S> && !Planar<S>) {
        summary.index = index_of(rules.space, state.position);
    }
    return summary;
}

template <Space S>
CELLWISE_INLINE StepIn<S> step_of(const StepRules<S>& rules, std::uint64_t number, const WalkState<S>& state,
                                  bool caught) {
    StepIn<S> step{number, state.time, state.position, rules.displacement(state), caught};
    if constexpr (FiniteSpace<S> && !Planar<S>) {
        step.index = index_of(rules.space, state.position);
    }
    return step;
}

template <Space S, class O>
CELLWISE_INLINE decltype(auto) call_on_step(O& observer, const StepIn<S>& step, [[maybe_unused]] const Trail& trail) {
    if constexpr (TakesStep<O, S>) {
        return observer.on_step(step);
    } else if constexpr (StepNeedsTrail<O, S>) {
        return observer.on_step(step, trail);
    }
}

template <class O, class S>
concept EndsWalks = requires(O& observer, const StepIn<S>& step) {
    { call_on_step<S>(observer, step, Trail{}) } -> std::same_as<Ending>;
};

/// Sets `ending` if the observer ends a walk that would have gone on.
template <Space S, class O>
CELLWISE_INLINE void show_step(O& observer, const StepIn<S>& step, const Trail& trail,
                               [[maybe_unused]] Ending& ending) {
    if constexpr (EndsWalks<O, S>) {
        const Ending wanted = call_on_step<S>(observer, step, trail);
        ending = ending == Ending::none ? wanted : ending;
    } else {
        static_cast<void>(call_on_step<S>(observer, step, trail));
    }
}

template <Space S, class O>
CELLWISE_INLINE void show_summary(O& observer, const SummaryIn<S>& summary, const Trail& trail = {}) {
    if constexpr (TakesSummary<O, S>) {
        observer.on_finish(summary);
    } else if constexpr (FinishNeedsTrail<O, S>) {
        observer.on_finish(summary, trail);
    }
}

/// `count` walks with consecutive numbers from `first`, and consecutive tickets.
struct Claim {
    std::uint64_t first = 0;
    std::uint32_t ticket = 0;
    std::uint32_t count = 0;
};

/// Walks that run together finish in any order. A user's observer still sees them in the order of their numbers: their
/// summaries wait in a window, in the places that their tickets name, until all of those have finished.
template <Space S, class... Observers>
class WalkQueue {
public:
    WalkQueue(WalkScheduler::Worker& member, std::uint64_t first_walk, bool may_overtake, Observers&... watching)
        : worker(member), observers(watching...), first_walk_(first_walk), waits_(keeps_order && may_overtake) {}

    /// Up to `most` walks, or none if there are no more or the window is full.
    CELLWISE_INLINE Claim take(std::uint32_t most) {
        if (window_.size() >= window_size || (left_ == 0 && !worker.take(next_, left_))) {
            return {};
        }
        const Claim claim{first_walk_ + next_, static_cast<std::uint32_t>(window_.size()),
                          static_cast<std::uint32_t>(std::min<std::uint64_t>(most, left_))};
        next_ += claim.count;
        left_ -= claim.count;
        if (keeps_order && waits_) {
            window_.resize(window_.size() + claim.count);
        }
        return claim;
    }

    CELLWISE_INLINE void finish(std::uint32_t ticket, const SummaryIn<S>& summary) {
        keeps_order&& waits_ ? void(window_[ticket] = summary) : show(summary);
    }

    /// Empties the window, once all the walks that were taken have finished. Returns whether there may be more.
    bool next_window() {
        const bool was_full = window_.size() >= window_size;
        if constexpr (keeps_order) {
            for (const SummaryIn<S>& summary : window_) {
                show(summary);
            }
            window_.clear();
        }
        return was_full;
    }

    WalkScheduler::Worker& worker;
    std::tuple<Observers&...> observers;

private:
    static constexpr bool keeps_order = ((HasOnFinish<Observers, S> && !ObserverTraits<Observers>::any_order) || ...);
    /// Enough that few lanes are idle while its longest walks finish. It takes about a megabyte.
    static constexpr std::size_t window_size = 1 << 14;

    CELLWISE_INLINE void show([[maybe_unused]] const SummaryIn<S>& summary) {
        std::apply([&](Observers&... each) { (show_summary<S>(each, summary), ...); }, observers);
    }

    std::uint64_t first_walk_;
    bool waits_;
    std::uint64_t next_ = 0;
    std::uint64_t left_ = 0;
    std::vector<SummaryIn<S>> window_;
};

} // namespace cellwise::walk::detail
