// Runs a Plane on grids that follow its live cells, for a rule whose radius is above 1.
//
// The cells are kept in patches, with nothing for the empty space between them. Each step gives every patch a margin
// that its cells cannot cross in that many generations, puts the patches whose margins meet on one grid, runs each
// grid, and cuts it into patches again. The plane changes only when all of that has succeeded.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/checks.hpp>
#include <cellwise/life/detail/plane/cycles.hpp>
#include <cellwise/life/detail/plane/engine.hpp>
#include <cellwise/life/detail/plane/islands.hpp>
#include <cellwise/life/detail/plane/patch.hpp>
#include <cellwise/life/detail/plane/patch_patterns.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::life::detail::sparse {

/// `Stepper` is `StateStepper`. It is a parameter so that only a program that builds this engine compiles it.
template <class Stepper>
class GridEngine final : public PlaneEngine {
public:
    GridEngine(const AnyRule& rule, std::uint64_t memory_limit, Kernel kernel)
        : rule_(rule), memory_limit_(memory_limit), kernel_(kernel) {}

    [[nodiscard]] std::unique_ptr<PlaneEngine> clone() const override { return std::make_unique<GridEngine>(*this); }

    void load(const MultiStatePattern& pattern) override {
        if (PatternAccess::data(pattern.occupied()).population > share()) {
            fail_memory(too_large);
        }
        SquareDrawer(pattern).for_each([&](const Grid<std::uint8_t>& grid, Position corner) { load(grid, corner); });
    }
    void load(const Grid<std::uint8_t>& grid, Position corner) override {
        add_islands(grid, corner, cells_, too_large);
    }

    std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) override {
        Stepper stepper(rule_, /*wraps=*/false, /*threads=*/1, kernel_);
        const std::uint64_t start = generation_;
        const std::uint64_t end = start + total;
        // Brent's method: a copy is kept after 1, 2, 4... steps, and the cells of each later step are compared with it.
        std::vector<Patch> kept;
        std::uint64_t kept_at = start;
        const auto alike = [](const Patch& a, const Patch& b) { return a.cells == b.cells; };
        for (std::uint64_t steps = 1; generation_ < end; ++steps) {
            step(stepper, end - generation_);
            const std::vector<Patch>& now = cells_.patches;
            if (now.empty()) {
                generation_ = end;
            } else if (std::equal(now.begin(), now.end(), kept.begin(), kept.end(), alike)) {
                steps = skip_cycles(kept, generation_ - kept_at, end - generation_) ? 0 : steps;
                kept.clear();
            } else if (std::has_single_bit(steps) && generation_ < end) {
                kept = now;
                kept_at = generation_;
            }
            if (!report(on_progress, {generation_ - start, total})) {
                break;
            }
        }
        return generation_ - start;
    }

    void set_state(Position p, std::uint8_t state) override {
        std::vector<Patch>& patches = cells_.patches;
        const auto patch = std::find_if(patches.begin(), patches.end(), [&](const Patch& x) { return x.covers(p); });
        if (patch == patches.end()) {
            add_cell(p, state);
            return;
        }
        std::uint8_t& cell = patch->cells[Position{} + (p - patch->corner)];
        const std::uint8_t before = std::exchange(cell, state);
        if (state != 0 || patch->touches_every_side()) {
            return;
        }
        cell = before; // in case of an exception
        Patch edited = *patch;
        edited.cells[Position{} + (p - edited.corner)] = 0;
        if (const std::vector<Box> rest = islands_of(edited.cells, farthest_cell); rest.empty()) {
            patches.erase(patch);
        } else {
            *patch = cropped(edited.cells, edited.corner, rest[0]);
            cells_.bytes += bytes_for(rest[0]);
        }
        cells_.bytes -= bytes_for(edited.box());
    }

    [[nodiscard]] std::uint8_t state(Position p) const override {
        for (const Patch& patch : cells_.patches) {
            if (patch.covers(p)) {
                return patch.cells[Position{} + (p - patch.corner)];
            }
        }
        return 0;
    }
    [[nodiscard]] std::uint64_t population() const override {
        std::uint64_t count = 0;
        for (const Patch& patch : cells_.patches) {
            count += patch.population();
        }
        return count;
    }
    [[nodiscard]] Box bounding_box() const override { return box_round(cells_.patches); }
    [[nodiscard]] Pattern pattern() const override { return states().occupied(); }
    [[nodiscard]] MultiStatePattern states() const override {
        return BitPlaneAccess::from_planes(planes_of<Patch>(cells_.patches));
    }
    [[nodiscard]] std::uint64_t generation() const override { return generation_; }
    [[nodiscard]] std::uint64_t memory_used() const override { return cells_.bytes; }

    void paint(BitGrid& board, Position corner, int shift) const override {
        for (const Patch& patch : cells_.patches) {
            for_each_shown(patch, corner, board.extent(), shift, [&](Position p, std::uint8_t) { board.set(p); });
        }
    }

    /// A block shows its lowest state other than 0, so that live cells are not hidden by decaying ones.
    void paint(Grid<std::uint8_t>& grid, Position corner, int shift) const override {
        for (const Patch& patch : cells_.patches) {
            for_each_shown(patch, corner, grid.extent(), shift, [&](Position p, std::uint8_t state) {
                std::uint8_t& shown = cellwise::detail::unchecked(grid, p);
                shown = shown == 0 ? state : (std::min)(shown, state);
            });
        }
    }

private:
    /// No two patches intersect, and each is the smallest box round its cells.
    struct Cells {
        std::vector<Patch> patches;
        std::uint64_t bytes = 0;
    };

    /// The memory limit is split equally among the cells, an earlier copy to find a cycle, the next cells, the grid
    /// that is stepped, the stepper's two copies of that, and its running sums.
    static constexpr std::uint64_t shares = 7;
    /// A generous allowance for a patch's entries in lists, and for the allocator's headers.
    static constexpr std::uint64_t patch_overhead = 256;
    /// Running so many more empty rows costs about as much as keeping another patch.
    static constexpr std::int64_t spare_gap = 16;
    /// A margin of this fraction of area / (rows + columns) adds little area, and saves copying in every generation.
    static constexpr std::uint64_t margin_divisor = 16;
    /// A step of this many cell updates takes a few hundredths of a second, so progress is reported often enough.
    static constexpr std::uint64_t most_updates = std::uint64_t{1} << 26;
    static constexpr const char* too_large = "the pattern does not fit in";
    static constexpr const char* outgrown = "the pattern has outgrown";

    [[nodiscard]] std::uint64_t share() const { return memory_limit_ / shares; }
    /// Patches that are this far apart do not meet in the next generation.
    [[nodiscard]] std::int64_t least_gap() const { return 2 * std::int64_t{rule_.radius()} + spare_gap; }
    static std::uint64_t bytes_for(const Box& box) { return box.extent.size() + patch_overhead; }

    [[nodiscard]] bool fits_a_share(Extent bytes) const {
        return static_cast<std::uint64_t>(bytes.cols) <= share() / static_cast<std::uint64_t>(bytes.rows);
    }

    /// Whether the stepper has room for a grid. It adds a halo, rounds the rows up, and keeps two 32-bit sums for each
    /// cell of a few more rows than a neighbourhood has.
    [[nodiscard]] bool can_step(const PatchGroup& group) const {
        constexpr std::int64_t rounding = 96;
        constexpr std::int64_t sum_bytes = 2 * sizeof(std::uint32_t);
        const auto [rows, cols] = padded(group.box, rule_.radius()).extent;
        return fits_a_share({(std::max)(rows, sum_bytes * (2 * rule_.radius() + 4)), cols + rounding});
    }

    [[noreturn]] void fail_memory(const char* problem) const {
        hashlife::fail_memory_limit(problem, memory_limit_, generation_);
    }

    /// Adds the cells of a grid whose cell (0, 0) is at `corner`.
    void add_islands(const Grid<std::uint8_t>& grid, Position corner, Cells& cells, const char* problem) const {
        for (const Box& island : islands_of(grid, least_gap())) {
            cells.bytes += bytes_for(island);
            if (cells.bytes > share()) {
                fail_memory(problem);
            }
            cells.patches.push_back(cropped(grid, corner, island));
        }
    }

    /// For a cell that no patch covers. The patches near it become one, so that a drawing makes few patches.
    void add_cell(Position p, std::uint8_t state) {
        std::vector<Patch>& patches = cells_.patches;
        Box box{p, {1, 1}};
        const Box around = padded(box, spare_gap);
        std::uint64_t bytes = cells_.bytes;
        auto joined = patches.end(); // These come last.
        for (auto before = patches.begin(); before != joined;) {
            before = joined;
            joined = std::partition(patches.begin(), before, [&](const Patch& patch) {
                return !intersect(patch.box(), around) && !intersect(patch.box(), box);
            });
            for (auto patch = joined; patch != before; ++patch) {
                box = box_round_both(box, patch->box());
                bytes -= bytes_for(patch->box());
            }
        }
        if (!fits_a_share(box.extent) || bytes + bytes_for(box) > share()) {
            fail_memory(too_large);
        }
        Patch whole{Grid<std::uint8_t>(box.extent), box.corner};
        std::for_each(joined, patches.end(), [&](const Patch& part) { copy_cells(part.cells, part.corner, whole); });
        whole.cells[Position{} + (p - box.corner)] = state;
        patches.erase(joined, patches.end()); // Either this erases nothing, or the next line cannot throw.
        patches.push_back(std::move(whole));
        cells_.bytes = bytes + bytes_for(box);
    }

    /// How many generations a step should take, from 1 up.
    [[nodiscard]] std::uint64_t best_time() const {
        std::uint64_t area = 0;
        std::uint64_t sides = 0;
        for (const Patch& patch : cells_.patches) {
            area += patch.cells.size();
            sides += static_cast<std::uint64_t>(patch.cells.rows() + patch.cells.cols());
        }
        const std::uint64_t margin = area / sides / margin_divisor;
        return std::max<std::uint64_t>(
            1, (std::min)(margin / static_cast<std::uint64_t>(rule_.radius()), most_updates / area));
    }

    /// Runs from 1 to `most` generations, unless there are no cells.
    void step(Stepper& stepper, std::uint64_t most) {
        if (cells_.patches.empty()) {
            return;
        }
        std::uint64_t time = (std::min)(most, best_time());
        std::vector<PatchGroup> groups = groups_of(cells_.patches, static_cast<std::int64_t>(time) * rule_.radius());
        if (!std::all_of(groups.begin(), groups.end(), [&](const PatchGroup& group) { return can_step(group); })) {
            time = 1;
            groups = groups_of(cells_.patches, rule_.radius());
        }
        Cells next;
        for (const PatchGroup& group : groups) {
            if (!can_step(group)) {
                fail_memory(outgrown);
            }
            Patch whole{Grid<std::uint8_t>(group.box.extent), group.box.corner};
            for (const std::size_t member : group.members) {
                copy_cells(cells_.patches[member].cells, cells_.patches[member].corner, whole);
            }
            stepper.advance(whole.cells, time, {});
            add_islands(whole.cells, whole.corner, next, outgrown);
        }
        for (const Patch& patch : next.patches) {
            if (!hashlife::is_in_range(patch.box())) {
                hashlife::fail_out_of_plane(generation_, time);
            }
        }
        // In this order, the patches of a pattern that repeats come back to their places in the list.
        std::sort(next.patches.begin(), next.patches.end(),
                  [](const Patch& a, const Patch& b) { return a.corner < b.corner; });
        cells_ = std::move(next);
        generation_ += time;
    }

    /// The patches held the same cells `before`, which was `period` generations ago. This skips as many whole periods
    /// as are sure to follow and fit in `most` generations, and returns whether there were any.
    bool skip_cycles(std::span<const Patch> before, std::uint64_t period, std::uint64_t most) {
        const PatchCycle cycle(before, cells_.patches, period * static_cast<std::uint64_t>(rule_.radius()));
        const std::uint64_t cycles = (std::min)(most / period, cycle.repeats());
        for (std::size_t i = 0; i < before.size(); ++i) {
            const auto [down, right] = cycle.displacement(i);
            Position& corner = cells_.patches[i].corner;
            corner = {wrapping_add(corner.row, cycles * static_cast<std::uint64_t>(down)),
                      wrapping_add(corner.col, cycles * static_cast<std::uint64_t>(right))};
        }
        generation_ += cycles * period;
        return cycles > 0;
    }

    AnyRule rule_;
    std::uint64_t memory_limit_;
    Kernel kernel_;
    Cells cells_;
    std::uint64_t generation_ = 0;
};

} // namespace cellwise::life::detail::sparse
