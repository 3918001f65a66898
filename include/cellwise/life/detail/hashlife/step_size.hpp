// Chooses how many generations each step of a long run takes.
//
// Each step is twice as long as the one before. That costs little more than a single long step, and gives the run
// points at which it can stop.
//
// When a step does not fit in memory, garbage collection drops results that the step needs again, and recomputing them
// takes time that grows exponentially with the step's level. So a step that collects much more often than the last one
// did is abandoned, and the next few steps are kept shorter.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace cellwise::life::detail::hashlife {

template <LeafType Leaf>
class StepSizeController {
public:
    /// The most generations that the base case runs by itself. A shorter step would need no less memory.
    static constexpr std::uint64_t shortest = Leaf::side / 2;

    /// The length of the next step. If the run is `watched` by a progress callback and the last step was slow, this is
    /// kept to a fraction of the run, so that the reported progress moves.
    [[nodiscard]] std::uint64_t next(std::uint64_t done, std::uint64_t total, bool watched) const {
        CELLWISE_ASSERT(done < total, "the run has generations left");
        const std::uint64_t fraction = (std::max)(std::bit_floor(total / least_watched_steps), shortest);
        return (std::min)({total - done, step_size_, watched && last_work_ > slow_work ? fraction : total});
    }

    /// How many collections a step of `time` generations may make before it is abandoned. It may be twice as long as
    /// the last step, so it is allowed twice as many, and a few more.
    [[nodiscard]] std::uint64_t collection_budget(std::uint64_t time) const {
        return 2 * last_collections_ + (time <= shortest ? extra_collections_when_shortest : extra_collections);
    }

    /// Records a step that succeeded, having computed `work` results.
    void finished(std::uint64_t time, std::uint64_t work, std::uint64_t collections) {
        last_work_ = work;
        last_collections_ = collections;
        if (time == step_size_ && steps_to_hold_ > 0) {
            --steps_to_hold_;
        } else if (time == step_size_) {
            step_size_ = (std::min)(2 * step_size_, most_generations);
        }
    }

    /// Records that a step of `time` generations was abandoned.
    void abandoned(std::uint64_t time) {
        CELLWISE_ASSERT(time > shortest, "a shorter step is possible");
        step_size_ = std::bit_floor(time - 1);
        steps_to_hold_ = steps_before_retry;
    }

private:
    /// A step that computes this many results takes long enough for a person to notice.
    static constexpr std::uint64_t slow_work = 1 << 20;
    /// Enough for a progress bar to move, and few enough that the steps stay long.
    static constexpr std::uint64_t least_watched_steps = 16;
    /// Few, since an abandoned step costs little: it is tried again at half the length.
    static constexpr std::uint64_t extra_collections = 4;
    /// Many, since abandoning the shortest step ends the run with an exception.
    static constexpr std::uint64_t extra_collections_when_shortest = 64;
    /// Enough successful steps that a longer one failing again wastes only a small share of the time.
    static constexpr std::uint64_t steps_before_retry = 8;

    std::uint64_t step_size_ = shortest;
    std::uint64_t steps_to_hold_ = 0;
    std::uint64_t last_work_ = 0;
    std::uint64_t last_collections_ = 0;
};

/// Detects a run that collects garbage so often that it would in practice never end. A pattern may be chaotic for a
/// time and regular afterwards, so the rate is measured over many collections.
class ThrashingDetector {
public:
    void collected() { ++collections_; }

    /// Whether, at the latest rate, the rest of the run would take more than `most_collections`.
    bool would_never_finish(std::uint64_t done, std::uint64_t total) {
        if (collections_ < sample_size) {
            return false;
        }
        const std::uint64_t gained = done - std::exchange(done_before_, done);
        const std::uint64_t affordable = most_collections / std::exchange(collections_, 0);
        return (total - done) / (gained + 1) > affordable;
    }

private:
    /// The collections over which a rate is measured.
    static constexpr std::uint64_t sample_size = 1024;
    /// Even at a millisecond each, these would take weeks.
    static constexpr std::uint64_t most_collections = std::uint64_t{1} << 32;

    std::uint64_t collections_ = 0;
    std::uint64_t done_before_ = 0;
};

} // namespace cellwise::life::detail::hashlife
