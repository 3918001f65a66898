// Runs walks in vector lanes for observers that must see one walk at a time. The lanes record their steps, and each
// walk is then replayed, which takes no random numbers, no boundary and no terrain.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/walk/detail/schedule/scalar_runner.hpp>
#include <cellwise/walk/detail/simd/batch.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>

namespace cellwise::walk::detail {

template <VectorPolicy Policy, VectorLattice S, class... Observers>
class ReplayRunner {
    using Geometry = SpaceTraits<S>;
    using Codes = std::int32_t[]; // NOLINT(modernize-avoid-c-arrays): a vector would clear what may never be used
    using Code = StepCode<S::dimensions>;
    static constexpr ObserverNeeds wanted = needs_of<Observers...>;
    using Lanes =
        Batch<Policy, S, ObserverNeeds{.catch_totals = wanted.catches(), .returns = wanted.returns, .path = true}>;
    static constexpr bool remembers = (NeedsTrail<Observers, S> || ...);

public:
    static constexpr std::uint64_t together = batch_lanes;

    static bool fits(const StepRules<S>& rules, const Policy& policy, std::uint64_t walks, std::uint64_t steps) {
        constexpr std::uint64_t fewest_walks = 4;      // Fewer do not pay for a vector.
        constexpr std::uint64_t most_steps = 1U << 18; // The record of a batch then takes 16 MB.
        const std::int64_t reach = PolicyTraits<Policy>::reach(policy);
        bool fit = walks >= fewest_walks && steps <= most_steps && reach <= Code::longest;
        for (std::size_t axis = 0; Geometry::periodic && axis < S::dimensions; ++axis) {
            fit = fit && reach <= Geometry::side(rules.space, axis);
        }
        return fit && Lanes::fits(rules, policy);
    }

    ReplayRunner(const StepRules<S>& rules, const Policy& policy, std::uint64_t seed,
                 [[maybe_unused]] std::uint64_t walks, std::uint64_t steps, Kernel kernel)
        : rules_(rules), batch_(rules, policy, seed), steps_(steps), kernel_(kernel),
          codes_(std::make_unique_for_overwrite<Codes>(static_cast<std::size_t>(batch_lanes * steps))) {
        batch_.path = {codes_.get(), static_cast<std::size_t>(steps)};
        if constexpr (remembers) {
            memory_.visited = VisitedSites<S>(rules.space, walks, steps);
        }
    }

    [[nodiscard]] static bool may_overtake() { return false; }

    /// Runs all the walks that the queue gives. Returns false if they were abandoned.
    bool run(WalkQueue<S, Observers...>& queue) {
        for (Claim claim = queue.take(batch_lanes); claim.count != 0; claim = queue.take(batch_lanes)) {
            batch_.start(claim);
            for (note_finished(); batch_.walks.occupied != 0; note_finished()) {
                const std::uint64_t block = (std::min)(steps_ - batch_.time(), Lanes::longest_block);
                batch_.advance(kernel_, block);
                if (!queue.worker.stepped(block * claim.count)) {
                    return false;
                }
            }
            for (std::size_t lane = 0; lane < claim.count; ++lane) {
                std::apply([&](Observers&... observers) { replay(lane, observers...); }, queue.observers);
            }
            if (!queue.worker.finished(claim.count, batch_.time())) {
                return false;
            }
        }
        return true;
    }

private:
    void note_finished() {
        const unsigned lanes = batch_.time() == steps_ ? batch_.walks.occupied : batch_.ended();
        for_each_lane(lanes, [this](std::size_t lane) { summaries_[lane] = batch_.summary(lane); });
        batch_.walks.occupied &= ~lanes;
    }

    CELLWISE_NOINLINE void replay(std::size_t lane, Observers&... observers) {
        const SummaryIn<S> summary = summaries_[lane];
        const std::uint64_t shown = summary.time - (summary.ending == Ending::absorbed ? 1 : 0);
        const std::size_t stride = batch_.path.width;
        const std::int32_t* code = batch_.path.first_of(lane);
        const S space = rules_.space;
        WalkState<S> state{batch_.walks.start[lane], batch_.walks.start[lane]};
        memory_.begin(space, state.start);
        auto memory = memory_.view();
        for (state.time = 1; state.time <= shown; ++state.time, code += stride) {
            CELLWISE_UNROLL
            for (std::size_t axis = 0; axis < S::dimensions; ++axis) {
                std::int64_t x = state.position[axis] + Code::step(*code, axis);
                if constexpr (Geometry::periodic) {
                    const std::int64_t side = Geometry::side(space, axis);
                    x += (side & x >> 63) - (side & (side - 1 - x) >> 63);
                    state.unwrapped[axis] += Code::step(*code, axis);
                }
                state.position[axis] = x;
            }
            memory.note(space, state.position);
            const StepIn<S> step = step_of(rules_, summary.walk, state, Code::caught(*code));
            (show_step<S>(observers, step, memory.trail, state.ending), ...);
        }
        (show_summary<S>(observers, summary, memory.trail), ...);
    }

    const StepRules<S>& rules_;
    Lanes batch_;
    std::uint64_t steps_;
    Kernel kernel_;
    std::unique_ptr<Codes> codes_;
    PerLane<SummaryIn<S>> summaries_{};
    std::conditional_t<remembers, WalkMemory<S>, NoMemory> memory_;
};

} // namespace cellwise::walk::detail
