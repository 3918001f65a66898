// How far patches that repeat, each with its own displacement, can be moved on without being run.
#pragma once

#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>
#include <cellwise/life/detail/plane/patch.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace cellwise::life::detail::sparse {

/// The same cells in each patch, at two generations. Between those, no cell's influence spreads farther than `reach`.
///
/// Patches with one displacement are a pattern that repeats as a whole. It goes on doing so for as long as it stays
/// more than twice `reach` from the others at the start of each cycle, the one that was seen included.
class PatchCycle {
public:
    PatchCycle(std::span<const Patch> before, std::span<const Patch> after, std::uint64_t reach)
        : before_(before), after_(after), reach_(reach) {}

    [[nodiscard]] Offset displacement(std::size_t patch) const { return after_[patch].corner - before_[patch].corner; }

    /// How many more cycles are sure to follow. They stop short of the edge of the plane, so that it is a step that
    /// reports a cell that would cross it.
    [[nodiscard]] std::uint64_t repeats() const {
        std::uint64_t cycles = unlimited;
        for (std::size_t i = 0; i < after_.size() && cycles > 0; ++i) {
            const auto [down, right] = displacement(i);
            if (down == 0 && right == 0) {
                continue;
            }
            if ((std::max)(length(down), length(right)) > reach_) {
                return 0; // It is another patch, which only looks the same.
            }
            const auto [corner, extent] = after_[i].box();
            cycles = (std::min)(
                {cycles, within_plane(corner.row, extent.rows, down), within_plane(corner.col, extent.cols, right)});
            for (std::size_t j = 0; j < after_.size(); ++j) {
                if (displacement(j) != displacement(i)) {
                    cycles = (std::min)(cycles, (std::max)(stays_before(i, j), stays_before(j, i)));
                }
            }
        }
        return cycles;
    }

private:
    static std::uint64_t length(std::int64_t step) { return static_cast<std::uint64_t>(std::abs(step)); }

    [[nodiscard]] std::uint64_t within_plane(std::int64_t start, std::int64_t size, std::int64_t step) const {
        const std::uint64_t room = step > 0 ? gap(start + (size - 1), farthest_cell) : gap(-farthest_cell, start);
        return step == 0 ? unlimited : (room - (std::min)(room, reach_)) / length(step);
    }

    /// For how many more cycles patch `i` stays well above patch `j`, or well to its left.
    [[nodiscard]] std::uint64_t stays_before(std::size_t i, std::size_t j) const {
        const auto on_axis = [&](std::int64_t end, std::int64_t step, std::int64_t start, std::int64_t other_step) {
            if (end > start || gap(end, start) < 2 * reach_) {
                return std::uint64_t{0};
            }
            return step <= other_step ? unlimited : (gap(end, start) - 2 * reach_) / gap(other_step, step);
        };
        const auto [corner, extent] = before_[i].box();
        const Position other = before_[j].corner;
        return (std::max)(on_axis(corner.row + extent.rows, displacement(i).row, other.row, displacement(j).row),
                          on_axis(corner.col + extent.cols, displacement(i).col, other.col, displacement(j).col));
    }

    std::span<const Patch> before_;
    std::span<const Patch> after_;
    std::uint64_t reach_;
};

} // namespace cellwise::life::detail::sparse
