// A plan or a map of probabilities: one grid that serves every step, or one grid for each step.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/fingerprint.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// Copies share the grids. `what` names them in errors.
template <class T>
class GridSequence {
public:
    GridSequence() = default;

    GridSequence(Grid<T> grid, const char* what) : what_(what) {
        std::vector<Grid<T>> grids;
        grids.push_back(std::move(grid));
        grids_ = Shared(std::move(grids));
    }

    GridSequence(std::vector<Grid<T>> grids, const char* what)
        : grids_(Shared(std::move(grids))), by_step_(true), what_(what) {}

    [[nodiscard]] bool empty() const { return grids_.empty(); }
    [[nodiscard]] bool by_step() const { return by_step_; }

    /// The grid for the step that starts at `time`.
    [[nodiscard]] const Grid<T>& at(std::uint64_t time) const {
        if (by_step_ && time >= grids_->size()) {
            check_steps(time + 1);
        }
        return (*grids_)[by_step_ ? static_cast<std::size_t>(time) : 0];
    }

    void check_steps(std::uint64_t steps) const {
        if (by_step_ && steps > grids_->size()) {
            fail<std::out_of_range>({what_, " ends after ", grids_->size(), " steps, so it cannot serve ", steps});
        }
    }

    void check_extent(Extent extent) const {
        for (std::size_t i = 0; !empty() && i < grids_->size(); ++i) {
            check_same_extent(extent, (*grids_)[i].extent(), what_);
        }
    }

    /// Of the cells, once they have been checked.
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

    /// Throws `std::invalid_argument`, naming the place, unless every cell is `valid`.
    template <class Valid>
    void check_cells(const Valid& valid, const char* expected) {
        fingerprint_ = Fingerprint{}(by_step_, *grids_).value;
        for (std::size_t i = 0; i < grids_->size(); ++i) {
            const Grid<T>& grid = (*grids_)[i];
            for (const Position p : grid.extent().positions()) {
                if (!valid(grid[p])) {
                    fail({what_, " at ", p, by_step_ ? message({" in grid ", i}) : "", " must be ", expected, ", not ",
                          static_cast<double>(grid[p])});
                }
            }
        }
    }

private:
    Shared<std::vector<Grid<T>>> grids_;
    bool by_step_ = false;
    std::uint64_t fingerprint_ = 0;
    const char* what_ = "";
};

} // namespace cellwise::walk::detail
