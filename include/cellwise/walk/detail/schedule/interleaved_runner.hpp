// Runs many walks a step at a time, in turn, so that their cache misses overlap.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/stream.hpp>
#include <cellwise/walk/detail/schedule/scalar_runner.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

namespace cellwise::walk::detail {

/// A step makes two reads, and the second depends on the first: where the site's neighbours are listed, and then the
/// one that was drawn. Each is prefetched for all the walks, a pass before it is needed.
template <class Policy, Space S, class... Observers>
class InterleavedRunner {
    using Traits = SpaceTraits<S>;

public:
    /// Enough walks that a turn of all of them lasts as long as a read from memory.
    static constexpr std::uint64_t together = 32;

    static bool fits(const StepRules<S>& rules, const Policy& /*policy*/, std::uint64_t walks,
                     std::uint64_t /*steps*/) {
        return walks > 1 && !rules.can_catch();
    }

    InterleavedRunner(const StepRules<S>& rules, const Policy& policy, std::uint64_t seed, std::uint64_t /*walks*/,
                      std::uint64_t steps, Kernel /*kernel*/)
        : rules_(rules), policy_(policy), seed_(seed), steps_(steps), is_simple_(rules.is_simple()) {}

    [[nodiscard]] static bool may_overtake() { return true; }

    /// Runs all the walks that the queue gives. Returns false if they were abandoned.
    bool run(WalkQueue<S, Observers...>& queue) {
        const bool prefetches = Traits::worth_prefetching(rules_.space);
        for (refill(queue); !walks_.empty(); refill(queue)) {
            for (bool any_finished = has_finished(); !any_finished;) {
                if (prefetches) {
                    prefetch_steps();
                }
                any_finished = std::apply(
                    [this](Observers&... each) {
                        return is_simple_ ? step_all<true>(each...) : step_all<false>(each...);
                    },
                    queue.observers);
                if (!queue.worker.stepped(walks_.size())) {
                    return false;
                }
            }
            if (!remove_finished(queue)) {
                return false;
            }
        }
        return true;
    }

private:
    struct Walk {
        Stream rng;
        WalkState<S> state;
        std::uint64_t number = 0;
        std::uint64_t turns = 0;
        std::uint32_t ticket = 0;
    };

    [[nodiscard]] CELLWISE_INLINE bool is_over(const Walk& walk) const {
        return walk.state.ending != Ending::none || walk.state.time == steps_;
    }

    [[nodiscard]] bool has_finished() const {
        return std::any_of(walks_.begin(), walks_.end(), [this](const Walk& walk) { return is_over(walk); });
    }

    void refill(WalkQueue<S, Observers...>& queue) {
        while (walks_.size() < together) {
            const Claim claim = queue.take(1);
            if (claim.count == 0) {
                return;
            }
            walks_.push_back(
                {Stream(seed_, claim.first), rules_.first_state(seed_, claim.first), claim.first, 0, claim.ticket});
            Traits::prefetch_site(rules_.space, walks_.back().state.position);
        }
    }

    void prefetch_steps() const {
        for (const Walk& walk : walks_) {
            Stream rng = walk.rng;
            if (rules_.restart_probability <= 0.0 || !rng.chance(rules_.restart_probability)) {
                Traits::prefetch_step(rules_.space, walk.state.position, rng);
            }
        }
    }

    /// Returns whether any walk is then over.
    template <bool Simple>
    CELLWISE_NOINLINE bool step_all(Observers&... observers) {
        bool any_over = false;
        NoMemory memory;
        for (Walk& walk : walks_) {
            WalkState<S>& state = walk.state;
            take_step<Simple>(rules_, state, policy_, walk.rng, memory);
            Traits::prefetch_site(rules_.space, state.position);
            ++walk.turns;
            if (state.ending != Ending::absorbed && state.ending != Ending::stopped) {
                end_if_returned<needs_of<Observers...>>(state);
                [[maybe_unused]] const StepIn<S> step = step_of(rules_, walk.number, state, false);
                (show_step<S>(observers, step, memory.trail, state.ending), ...);
            }
            any_over = any_over || is_over(walk);
        }
        return any_over;
    }

    bool remove_finished(WalkQueue<S, Observers...>& queue) {
        for (std::size_t i = walks_.size(); i-- > 0;) {
            if (const Walk& walk = walks_[i]; is_over(walk)) {
                queue.finish(walk.ticket, summary_of(rules_, walk.number, walk.state, 0));
                if (!queue.worker.finished(1, walk.turns)) {
                    return false;
                }
                walks_[i] = walks_.back();
                walks_.pop_back();
            }
        }
        return true;
    }

    const StepRules<S>& rules_;
    const Policy& policy_;
    std::uint64_t seed_;
    std::uint64_t steps_;
    bool is_simple_;
    std::vector<Walk> walks_;
};

} // namespace cellwise::walk::detail
