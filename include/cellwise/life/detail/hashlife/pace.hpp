// Chooses how many generations each step of a long run takes.
//
// Steps double, which costs little more than one long step, and gives the run points at which it can stop. A step that
// does not fit in memory forgets futures that it needs again, at a cost that grows exponentially. So one that collects
// garbage much more often than the last did is given up, and the steps stay shorter for a while.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace cellwise::life::detail::hashlife {

inline constexpr std::uint64_t most_generations = std::uint64_t{1} << 62;

class Pace {
public:
    /// A step that the base case does alone. Shorter ones need no less memory.
    static constexpr std::uint64_t shortest = 16;

    /// The length of the next step. A run that is `watched` takes its slow steps in sixteenths at most.
    [[nodiscard]] std::uint64_t next(std::uint64_t done, std::uint64_t total, bool watched) const {
        const std::uint64_t sixteenth = std::max(std::bit_floor(total / 16), shortest);
        return std::min({total - done, stride_, watched && last_work_ > slow_work ? sixteenth : total});
    }

    /// How many collections a step may make.
    [[nodiscard]] std::uint64_t patience(std::uint64_t time) const {
        return 2 * last_collections_ + (time <= shortest ? 64 : 4);
    }

    void finished(std::uint64_t time, std::uint64_t work, std::uint64_t collections) {
        last_work_ = work;
        last_collections_ = collections;
        if (time == stride_ && steps_to_hold_ > 0) {
            --steps_to_hold_;
        } else if (time == stride_) {
            stride_ = std::min(2 * stride_, most_generations);
        }
    }

    /// `time` is more than `shortest`.
    void gave_up(std::uint64_t time) {
        stride_ = std::bit_floor(time - 1);
        steps_to_hold_ = 8;
    }

private:
    static constexpr std::uint64_t slow_work = 1 << 20;

    std::uint64_t stride_ = shortest;
    std::uint64_t steps_to_hold_ = 0;
    std::uint64_t last_work_ = 0;
    std::uint64_t last_collections_ = 0;
};

/// Tells when a run forgets so much that it would never end. A pattern may be chaotic for a time and regular after it,
/// so the run is judged only on long stretches.
class ThrashWatch {
public:
    void collected() { ++collections_; }

    /// Whether, at the rate of the last stretch, the rest of the run would take more than 2^32 collections.
    bool is_hopeless(std::uint64_t done, std::uint64_t total) {
        if (collections_ < stretch) {
            return false;
        }
        const std::uint64_t gained = done - std::exchange(done_before_, done);
        const std::uint64_t affordable = (std::uint64_t{1} << 32) / std::exchange(collections_, 0);
        return (total - done) / (gained + 1) > affordable;
    }

private:
    static constexpr std::uint64_t stretch = 1024;

    std::uint64_t collections_ = 0;
    std::uint64_t done_before_ = 0;
};

} // namespace cellwise::life::detail::hashlife
