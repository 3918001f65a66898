// The types in which a policy's vector form is written.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/simd/lane_stream.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/lattice.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

/// For each axis, that coordinate of each of `unit_steps<D>`. The list repeats, to fill a vector.
template <std::size_t D>
inline constexpr auto unit_coordinates = [] {
    std::array<PerLane<std::int32_t>, D> table{};
    for (std::size_t axis = 0; axis < D; ++axis) {
        for (std::size_t i = 0; i < batch_lanes; ++i) {
            table[axis][i] = static_cast<std::int32_t>(unit_steps<D>[i % (2 * D)][axis]);
        }
    }
    return table;
}();

/// A site or a step in each lane.
template <class Target, std::size_t D>
struct LanePoints {
    using Ops = LaneOps<Target>;
    using Ints = typename Ops::Ints;

    std::array<Ints, D> axes;

    CELLWISE_INLINE static LanePoints load(const std::array<PerLane<std::int32_t>, D>& from, std::size_t lane) {
        LanePoints loaded{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            loaded.axes[axis] = Ints::load(&from[axis][lane]);
        }
        return loaded;
    }

    CELLWISE_INLINE void store(std::array<PerLane<std::int32_t>, D>& to, std::size_t lane) const {
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            axes[axis].store(&to[axis][lane]);
        }
    }

    /// `unit_steps<D>[side]`.
    CELLWISE_INLINE static LanePoints unit(const Ints& side) {
        LanePoints step{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            if constexpr (D <= 2 && Target::kernel == Kernel::avx2) {
                step.axes[axis] = Ops::look_up_four(unit_coordinates<D>[axis].data(), side);
            } else if constexpr (Ops::has_avx && 2 * D <= Ops::size) {
                step.axes[axis] = Ops::look_up(unit_coordinates<D>[axis].data(), 2 * D, side);
            } else {
                const Ints sign = (Ints{} - (side & Ints::all(1))) | Ints::all(1);
                const Ints along = Ops::if_zero((side >> 1) ^ Ints::all(static_cast<std::int32_t>(axis)));
                step.axes[axis] = (axis == 0 ? Ints{} - sign : sign) & along;
            }
        }
        return step;
    }

    CELLWISE_INLINE static LanePoints select(const Ints& mask, const LanePoints& yes, const LanePoints& no) {
        LanePoints chosen{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            chosen.axes[axis] = Ops::select(mask, yes.axes[axis], no.axes[axis]);
        }
        return chosen;
    }

    /// The mask of the lanes where the two are equal.
    [[nodiscard]] CELLWISE_INLINE Ints equals(const LanePoints& other) const {
        Ints difference{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            difference = difference | (axes[axis] ^ other.axes[axis]);
        }
        return Ops::if_zero(difference);
    }

    CELLWISE_INLINE LanePoints operator&(const Ints& mask) const { return select(mask, *this, {}); }

    CELLWISE_INLINE LanePoints operator+(const LanePoints& other) const {
        LanePoints sum{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            sum.axes[axis] = axes[axis] + other.axes[axis];
        }
        return sum;
    }

    CELLWISE_INLINE LanePoints operator-(const LanePoints& other) const {
        LanePoints difference{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            difference.axes[axis] = axes[axis] - other.axes[axis];
        }
        return difference;
    }
};

/// What a policy may know of its walkers.
template <class Target>
struct LaneView {
    typename LaneOps<Target>::Ints cell;   // numbered as by `Extent::index`
    typename LaneOps<Target>::Ints memory; // the policy's own, which the batch keeps between blocks
    std::uint64_t time;
};

} // namespace cellwise::walk::detail
