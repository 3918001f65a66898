// Runs walks in vector lanes, and refills the lanes of those that end.
//
// The lanes of a batch share a time, since their streams draw in step and a plan may change with each step. So a free
// lane can take only a walk that is as old as the others. Ages are cut into stages, each half as long as all before it.
// At the end of a stage, a batch fills its free lanes from the walks that wait there. If those are too few, its own
// walks join them. However heavy the tail, a walk then holds a lane for little more than its own length.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/walk/detail/schedule/walk_queue.hpp>
#include <cellwise/walk/detail/simd/batch.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

namespace cellwise::walk::detail {

template <VectorPolicy Policy, VectorLattice S, class... Observers>
class LaneRunner {
    using Lanes = Batch<Policy, S, needs_of<Observers...>>;

public:
    static constexpr std::uint64_t together = batch_lanes;

    static bool fits(const StepRules<S>& rules, const Policy& policy, std::uint64_t /*walks*/,
                     std::uint64_t /*steps*/) {
        return Lanes::fits(rules, policy);
    }

    LaneRunner(const StepRules<S>& rules, const Policy& policy, std::uint64_t seed, std::uint64_t /*walks*/,
               std::uint64_t steps, Kernel kernel)
        : batch_(rules, policy, seed), steps_(steps), kernel_(kernel) {}

    [[nodiscard]] bool may_overtake() const { return batch_.can_end(); }

    /// Runs all the walks that the queue gives. Returns false if they were abandoned.
    bool run(WalkQueue<S, Observers...>& queue) {
        for (Claim claim = queue.take(batch_lanes); claim.count != 0; claim = queue.take(batch_lanes)) {
            batch_.start(claim);
            if (!run_from(0, queue)) {
                return false;
            }
        }
        for (std::size_t stage = 0; stage < waiting_.size(); ++stage) {
            if (waiting_[stage].walks.occupied != 0) {
                batch_.resume_at(waiting_[stage].time);
                batch_.walks.fill_from(waiting_[stage].walks);
                if (!run_from(stage + 1, queue)) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    /// Moving a walk costs about as much as this many of its steps.
    static constexpr std::uint64_t shortest_stage = 32;

    struct Waiting {
        std::uint64_t time = 0;
        typename Lanes::Walks walks{};
    };

    /// Goes on until each walk in the batch has finished, or is waiting.
    bool run_from(std::size_t stage, WalkQueue<S, Observers...>& queue) {
        auto& walks = batch_.walks;
        for (;; ++stage) {
            const std::uint64_t left = steps_ - batch_.time();
            const std::uint64_t length = batch_.can_end() ? (std::max)(shortest_stage, batch_.time() / 2) : left;
            const std::uint64_t end = batch_.time() + (std::min)(length, left);
            bool go_on = batch_.time() != 0 || finish_ended(queue);
            while (go_on && walks.occupied != 0 && batch_.time() < end) {
                go_on = run_block(end, queue) && finish_ended(queue);
            }
            if (!go_on || walks.occupied == 0) {
                return go_on;
            }
            if (stage == waiting_.size()) {
                waiting_.push_back({end});
            }
            if (auto& others = waiting_[stage].walks; walks.count() + others.count() >= int{batch_lanes}) {
                walks.fill_from(others);
            } else {
                others.fill_from(walks);
                return true;
            }
        }
    }

    bool run_block(std::uint64_t end, WalkQueue<S, Observers...>& queue) {
        return std::apply(
            [&](Observers&... observers) {
                const std::uint64_t time = batch_.time();
                const std::uint64_t limit =
                    (std::min)({end, ObserverTraits<Observers>::block_limit(observers, time)...});
                const std::uint64_t block = (std::min)(limit - time, Lanes::longest_block);
                batch_.advance(kernel_, block);
                (ObserverTraits<Observers>::on_block(observers, batch_), ...);
                return queue.worker.stepped(block * static_cast<std::uint64_t>(batch_.walks.count()));
            },
            queue.observers);
    }

    /// Frees the lanes of the walks that have ended or run out of steps.
    bool finish_ended(WalkQueue<S, Observers...>& queue) {
        auto& walks = batch_.walks;
        const bool is_last = batch_.time() == steps_;
        const unsigned lanes = is_last ? walks.occupied : batch_.can_end() ? batch_.ended() : 0;
        if (lanes == 0) {
            return true;
        }
        if constexpr ((HasOnFinish<Observers, S> || ...)) {
            for_each_lane(lanes, [&](std::size_t lane) { queue.finish(walks.ticket[lane], batch_.summary(lane)); });
        }
        walks.occupied &= ~lanes;
        if (is_last) {
            walks.walking = {};
        }
        return queue.worker.finished(static_cast<std::uint64_t>(std::popcount(lanes)), batch_.time());
    }

    Lanes batch_;
    std::uint64_t steps_;
    Kernel kernel_;
    std::vector<Waiting> waiting_; // at the end of each stage
};

} // namespace cellwise::walk::detail
