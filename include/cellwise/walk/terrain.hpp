// What lies on the grid that a walker crosses.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/grid_sequence.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::walk {

/// The chance of a catch after a step: one number, one for each cell, or one for each cell and step. Constructors throw
/// `std::invalid_argument`, naming the place, for a value outside [0, 1].
class CatchProbability {
public:
    CatchProbability(double everywhere = 0.0) : everywhere_(detail::checked_probability(everywhere, what)) {}

    CatchProbability(Grid<double> by_cell) : grids_(std::move(by_cell), what) {
        grids_.check_cells(detail::is_probability, "between 0 and 1");
    }

    /// `by_step[0]` serves after the first step, and so on.
    CatchProbability(std::vector<Grid<double>> by_step) : grids_(std::move(by_step), what) {
        grids_.check_cells(detail::is_probability, "between 0 and 1");
    }

    /// On `position`, after the step that starts at `time`. Throws `std::out_of_range` where the grids have no value.
    [[nodiscard]] double at(Position position, std::uint64_t time) const {
        return grids_.empty() ? everywhere_ : grids_.at(time).at(position);
    }

private:
    friend detail::Access;
    static constexpr const char* what = "the catch probability";

    double everywhere_ = 0.0;
    detail::GridSequence<double> grids_;
};

/// A grid here has the walker's extent, or is left out.
struct Terrain {
    /// A step that would land on a wall stays put. A jump passes over walls.
    BitGrid walls{};
    /// A walk ends when it stands on a target.
    BitGrid targets{};
    CatchProbability catch_probability{};
    /// Whether a diagonal step may pass between two walls. If not, it stays put.
    bool cut_corners = true;
};

/// Whether a walk has ended, and how.
enum class Ending : std::uint8_t {
    none,     ///< It could go on.
    arrived,  ///< It stands on a target.
    absorbed, ///< It stepped off the grid.
    returned, ///< It is back on its start, and was to end there.
    stopped   ///< Its policy or an observer ended it, or it met a dead end.
};

} // namespace cellwise::walk
