// Runs a Plane on a grid that follows the pattern's bounding box, for a rule whose radius is above 1.
//
// Each step copies the cells to a grid with a margin that they cannot cross in that many generations, runs that grid,
// and crops it. The plane changes only when all of that has succeeded.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/checks.hpp>
#include <cellwise/life/detail/plane/engine.hpp>
#include <cellwise/life/detail/plane/patch.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

namespace cellwise::life::detail {

/// `Stepper` is `StateStepper`. It is a parameter so that only a program that builds this engine compiles it.
template <class Stepper>
class GridEngine final : public PlaneEngine {
public:
    GridEngine(const AnyRule& rule, std::uint64_t memory_limit, Kernel kernel)
        : rule_(rule), memory_limit_(memory_limit), kernel_(kernel) {}

    [[nodiscard]] std::unique_ptr<PlaneEngine> clone() const override { return std::make_unique<GridEngine>(*this); }

    void load(const MultiStatePattern& pattern) override {
        const Box box = checked_to_fit(pattern.bounding_box());
        patch_ = {pattern.to_grid(), box.corner};
    }
    void load(const Grid<std::uint8_t>& grid, Position corner) override {
        patch_ = reframed(grid, corner, checked_to_fit(occupied_box(grid, corner)));
    }

    std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) override {
        Stepper stepper(rule_, /*wraps=*/false, /*threads=*/1, kernel_);
        const std::uint64_t start = generation_;
        const std::uint64_t end = start + total;
        // Brent's method: a copy is kept after 1, 2, 4... steps, and the cells of each later step are compared with it.
        Patch kept;
        std::uint64_t kept_at = start;
        for (std::uint64_t steps = 1; generation_ < end; ++steps) {
            if (!patch_.cells.empty()) {
                step(stepper, end - generation_);
            }
            if (patch_.cells.empty()) {
                generation_ = end;
            } else if (patch_.cells == kept.cells) {
                skip_cycles(generation_ - kept_at, patch_.corner - kept.corner, end - generation_);
                kept = {};
            } else if (std::has_single_bit(steps) && generation_ < end) {
                kept = patch_;
                kept_at = generation_;
            }
            if (!report(on_progress, {generation_ - start, total})) {
                break;
            }
        }
        return generation_ - start;
    }

    void set_state(Position p, std::uint8_t state) override {
        if (!patch_.covers(p)) {
            const Box box = patch_.cells.empty() ? Box{p, {1, 1}} : patch_.box();
            const Position first{(std::min)(box.corner.row, p.row), (std::min)(box.corner.col, p.col)};
            const Extent extent{(std::max)(box.corner.row + box.extent.rows, p.row + 1) - first.row,
                                (std::max)(box.corner.col + box.extent.cols, p.col + 1) - first.col};
            patch_ = reframed(patch_.cells, patch_.corner, checked_to_fit({first, extent}));
        }
        const Position at = Position{} + (p - patch_.corner);
        const std::uint8_t before = std::exchange(patch_.cells[at], state);
        const auto [rows, cols] = patch_.cells.extent();
        if (state == 0 && (at.row == 0 || at.col == 0 || at.row == rows - 1 || at.col == cols - 1)) {
            const Box box = occupied_box(patch_.cells, patch_.corner);
            if (box != patch_.box()) {
                patch_.cells[at] = before; // The cell is outside `box`, and must be kept if cropping throws.
                patch_ = reframed(patch_.cells, patch_.corner, box);
            }
        }
    }

    [[nodiscard]] std::uint8_t state(Position p) const override {
        return patch_.covers(p) ? patch_.cells[Position{} + (p - patch_.corner)] : std::uint8_t{0};
    }
    [[nodiscard]] std::uint64_t population() const override {
        const auto blank = std::count(patch_.cells.begin(), patch_.cells.end(), std::uint8_t{0});
        return patch_.cells.size() - static_cast<std::uint64_t>(blank);
    }
    [[nodiscard]] Box bounding_box() const override { return patch_.box(); }
    [[nodiscard]] Pattern pattern() const override {
        BitGrid board(patch_.cells.extent());
        paint(board, patch_.corner, 0);
        return Pattern(board, patch_.corner);
    }
    [[nodiscard]] MultiStatePattern states() const override { return MultiStatePattern(patch_.cells, patch_.corner); }
    [[nodiscard]] std::uint64_t generation() const override { return generation_; }
    [[nodiscard]] std::uint64_t memory_used() const override { return patch_.cells.size(); }

    void paint(BitGrid& board, Position corner, int shift) const override {
        for_each_shown(patch_, corner, board.extent(), shift, [&](Position p, std::uint8_t) { board.set(p); });
    }

    /// A block shows its lowest state other than 0, so that live cells are not hidden by decaying ones.
    void paint(Grid<std::uint8_t>& grid, Position corner, int shift) const override {
        for_each_shown(patch_, corner, grid.extent(), shift, [&](Position p, std::uint8_t state) {
            std::uint8_t& shown = cellwise::detail::unchecked(grid, p);
            shown = shown == 0 ? state : (std::min)(shown, state);
        });
    }

private:
    /// A run holds the cells, an earlier copy to find a cycle, the grid that it steps, the stepper's own copy of that,
    /// and the cropped result.
    static constexpr std::uint64_t grids_in_a_run = 5;
    /// A margin of this fraction of a side adds little area, and saves copying the cells in every generation.
    static constexpr std::int64_t margin_divisor = 32;
    /// A step of this many cell updates takes a few hundredths of a second, so progress is reported often enough.
    static constexpr std::uint64_t most_updates = std::uint64_t{1} << 26;

    [[nodiscard]] bool fits(Extent extent) const {
        const auto rows = static_cast<std::uint64_t>(extent.rows);
        return rows == 0 || static_cast<std::uint64_t>(extent.cols) <= memory_limit_ / grids_in_a_run / rows;
    }

    [[nodiscard]] Box checked_to_fit(const Box& box) const {
        if (!fits(box.extent)) {
            hashlife::fail_memory_limit("the pattern's bounding box does not fit in", memory_limit_, generation_);
        }
        return box;
    }

    /// The cells that the pattern can reach in `time` generations.
    [[nodiscard]] Box reach(std::uint64_t time) const {
        const std::int64_t margin = static_cast<std::int64_t>(time) * rule_.radius();
        return {patch_.corner - Offset{margin, margin},
                {patch_.cells.rows() + 2 * margin, patch_.cells.cols() + 2 * margin}};
    }

    /// Runs from 1 to `most` generations.
    void step(Stepper& stepper, std::uint64_t most) {
        const std::int64_t margin = (std::min)(patch_.cells.rows(), patch_.cells.cols()) / margin_divisor;
        std::uint64_t time =
            (std::min)({most, static_cast<std::uint64_t>(margin / rule_.radius()), most_updates / patch_.cells.size()});
        if (time == 0 || !fits(reach(time).extent)) {
            time = 1;
        }
        if (!fits(reach(time).extent)) {
            hashlife::fail_memory_limit("the pattern has outgrown", memory_limit_, generation_);
        }
        Patch next = reframed(patch_.cells, patch_.corner, reach(time));
        stepper.advance(next.cells, time, {});
        const Box box = occupied_box(next.cells, next.corner);
        if (!hashlife::is_in_range(box)) {
            hashlife::fail_out_of_plane(generation_, time);
        }
        patch_ = reframed(next.cells, next.corner, box);
        generation_ += time;
    }

    /// The cells recur every `period` generations, moved by `shift`. This skips as many whole periods as fit in `most`
    /// generations, but stops short of the edge of the plane, so that a step reports a cell that would cross it.
    void skip_cycles(std::uint64_t period, Offset shift, std::uint64_t most) {
        // Within a period, no cell strays farther than this from the box.
        const std::uint64_t stray = period * static_cast<std::uint64_t>(rule_.radius());
        const auto cycles_in_range = [&](std::int64_t start, std::int64_t length, std::int64_t by) {
            const std::uint64_t room = by > 0 ? gap(start + (length - 1), farthest_cell) : gap(-farthest_cell, start);
            return by == 0 ? unlimited : (room - (std::min)(room, stray)) / static_cast<std::uint64_t>(std::abs(by));
        };
        const std::uint64_t cycles =
            (std::min)({most / period, cycles_in_range(patch_.corner.row, patch_.cells.rows(), shift.row),
                        cycles_in_range(patch_.corner.col, patch_.cells.cols(), shift.col)});
        patch_.corner = {wrapping_add(patch_.corner.row, cycles * static_cast<std::uint64_t>(shift.row)),
                         wrapping_add(patch_.corner.col, cycles * static_cast<std::uint64_t>(shift.col))};
        generation_ += cycles * period;
    }

    AnyRule rule_;
    std::uint64_t memory_limit_;
    Kernel kernel_;
    Patch patch_; // always the bounding box
    std::uint64_t generation_ = 0;
};

} // namespace cellwise::life::detail
