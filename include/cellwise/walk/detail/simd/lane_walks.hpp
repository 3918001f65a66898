// Up to sixteen walks that have all taken the same number of steps, while they are not in registers.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/simd/lane_stream.hpp>
#include <cellwise/walk/lattice.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

/// Calls `visit(lane)` for each set bit, from the lowest.
template <class Visit>
CELLWISE_INLINE void for_each_lane(unsigned lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(lanes)));
    }
}

/// In a box, `at` is the position. Without edges it is the displacement, less what has been moved to `excess`.
template <LatticeSpace S>
struct LaneWalks {
    static constexpr std::size_t dimensions = S::dimensions;
    static constexpr unsigned all_lanes = (1U << batch_lanes) - 1;
    /// A coordinate of `at` that is no larger than this has no excess. A block of steps is no longer.
    static constexpr std::int64_t exact_range = 1 << 29;

    template <class T>
    using PerAxis = std::array<PerLane<T>, dimensions>;

    [[nodiscard]] int count() const { return std::popcount(occupied); }

    /// The site that a lane of `coordinates` stands for.
    [[nodiscard]] CELLWISE_INLINE auto site(const PerAxis<std::int32_t>& coordinates, std::size_t lane) const {
        typename S::Site found;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            found[axis] = coordinates[axis][lane] + (S::bounded ? 0 : start[lane][axis] + excess[axis][lane]);
        }
        return found;
    }

    CELLWISE_INLINE void set_start(std::size_t lane, const typename S::Site& first) {
        start[lane] = first;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            home[axis][lane] = S::bounded ? static_cast<std::int32_t>(first[axis]) : 0;
        }
    }

    /// Without edges, moves to `excess` what another block could make overflow.
    void spill() {
        constexpr std::int64_t limit = 2 * exact_range + 1;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
                const std::int64_t whole = excess[axis][lane] + at[axis][lane];
                at[axis][lane] = static_cast<std::int32_t>(std::clamp(whole, -limit, limit));
                excess[axis][lane] = whole - at[axis][lane];
            }
        }
    }

    /// Moves walks from `other` into the free lanes, until one or the other runs out.
    void fill_from(LaneWalks& other) {
        for (; occupied != all_lanes && other.occupied != 0; other.occupied &= other.occupied - 1) {
            const auto to = static_cast<std::size_t>(std::countr_one(occupied));
            const auto from = static_cast<std::size_t>(std::countr_zero(other.occupied));
            step_streams.copy_lane(to, other.step_streams, from);
            catch_streams.copy_lane(to, other.catch_streams, from);
            for (std::size_t axis = 0; axis < dimensions; ++axis) {
                at[axis][to] = other.at[axis][from];
                excess[axis][to] = other.excess[axis][from];
            }
            set_start(to, other.start[from]);
            memory[to] = other.memory[from];
            number[to] = other.number[from];
            ticket[to] = other.ticket[from];
            catches[to] = other.catches[from];
            walking[to] = -1;
            other.walking[from] = 0;
            occupied |= 1U << to;
        }
    }

    StoredStreams step_streams;
    StoredStreams catch_streams;
    PerAxis<std::int32_t> at{};
    PerAxis<std::int32_t> home{};    // what `at` was at the start
    PerAxis<std::int64_t> excess{};  // on a torus, the whole displacement
    PerLane<std::int32_t> memory{};  // the policy's
    PerLane<std::int32_t> walking{}; // a mask: clear for a walk that has ended, and for a free lane
    PerLane<std::uint32_t> ticket{};
    PerLane<std::uint64_t> number{};
    PerLane<std::uint64_t> catches{};
    PerLane<typename S::Site> start{};
    unsigned occupied = 0; // a bit for each lane that holds a walk
};

} // namespace cellwise::walk::detail
