// The vector form of boundaries.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

template <class B>
concept VectorBoundary = fold_kind<B> != FoldKind::custom;

template <class S>
concept VectorLattice = LatticeSpace<S> && (!S::bounded || VectorBoundary<typename SpaceTraits<S>::EdgeType>);

/// A boundary along one axis, for steps of at most `reach`.
template <class Edge, class Target>
class LaneAxis {
    using Ops = LaneOps<Target>;
    using Ints = typename Ops::Ints;

public:
    LaneAxis() = default;
    CELLWISE_INLINE LaneAxis(std::int64_t size, std::int64_t reach)
        : last_(Ints::all(static_cast<std::int32_t>(size - 1))), unless_single_(Ints::all(size > 1 ? -1 : 0)),
          size_(static_cast<std::int32_t>(size)), long_jumps_(size > 1 && reach >= size) {}

    /// Negative in the lanes that are off the axis.
    [[nodiscard]] CELLWISE_INLINE Ints margin(const Ints& x) const { return x | (last_ - x); }

    [[nodiscard]] CELLWISE_INLINE Ints fold(const Ints& x) const {
        if constexpr (fold_kind<Edge> == FoldKind::identity) {
            return x;
        } else if constexpr (fold_kind<Edge> == FoldKind::clamp) {
            return lane_min(lane_max(x, Ints{}), last_);
        } else {
            const Ints folded = fold_once(x) & unless_single_;
            if (long_jumps_ && Ops::any_negative(margin(folded))) {
                return Ops::map(
                    x, [size = size_](std::int32_t one) { return static_cast<std::int32_t>(Edge::fold(one, size)); });
            }
            return folded;
        }
    }

private:
    /// Right for `x` within one grid of the edge. Otherwise the result is still outside.
    [[nodiscard]] CELLWISE_INLINE Ints fold_once(const Ints& x) const {
        if constexpr (Periodic<Edge>) {
            const Ints size = last_ + Ints::all(1);
            return x + (size & Ops::if_negative(x)) - (size & Ops::if_negative(last_ - x));
        } else {
            const Ints distance = lane_max(x, Ints{} - x);
            return lane_min(distance, last_ + last_ - distance);
        }
    }

    Ints last_;
    Ints unless_single_; // a mask, which is clear if the axis has only one cell
    std::int32_t size_;
    bool long_jumps_;
};

/// The boundary along all axes, and the numbering of the cells.
template <VectorLattice S, class Target>
class LaneBox {
    using Ops = LaneOps<Target>;
    using Ints = typename Ops::Ints;
    using Points = LanePoints<Target, S::dimensions>;
    static constexpr std::size_t axes = S::bounded ? S::dimensions : 0;

public:
    /// Unless `numbers_cells`, which promises that their numbers fit a lane, `row` and `cell` mean nothing.
    CELLWISE_INLINE LaneBox(const S& space, std::int64_t reach, bool numbers_cells) {
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != axes; ++axis) {
            const std::int64_t side = SpaceTraits<S>::side(space, axis);
            axes_[axis] = {side, reach};
            sides_[axis] = Ints::all(numbers_cells ? static_cast<std::int32_t>(side) : 0);
        }
    }

    [[nodiscard]] CELLWISE_INLINE Points fold(const Points& aim) const {
        Points landed = aim;
        if constexpr (S::bounded) {
            CELLWISE_UNROLL
            for (std::size_t axis = 0; axis != axes; ++axis) {
                landed.axes[axis] = axes_[axis].fold(aim.axes[axis]);
            }
        }
        return landed;
    }

    /// A mask.
    [[nodiscard]] CELLWISE_INLINE Ints outside(const Points& at) const {
        Ints margin{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != axes; ++axis) {
            margin = margin | axes_[axis].margin(at.axes[axis]);
        }
        return Ops::if_negative(margin);
    }

    [[nodiscard]] CELLWISE_INLINE Ints row(const Points& at) const { return number<S::dimensions - 1>(at); }
    [[nodiscard]] CELLWISE_INLINE Ints cell(const Points& at) const { return number<S::dimensions>(at); }

private:
    /// In the row-major order of the first `Count` axes.
    template <std::size_t Count>
    [[nodiscard]] CELLWISE_INLINE Ints number(const Points& at) const {
        Ints found{};
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != (S::bounded ? Count : 0); ++axis) {
            found = found * sides_[axis] + at.axes[axis];
        }
        return found;
    }

    std::array<LaneAxis<typename SpaceTraits<S>::EdgeType, Target>, S::dimensions> axes_{};
    std::array<Ints, S::dimensions> sides_{};
};

} // namespace cellwise::walk::detail
