// Cells in up to 256 states, anywhere on the plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/pattern.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>

namespace cellwise::life {
namespace detail {

/// One pattern for each bit of a state, with the lowest first.
using BitPlanes = std::array<Pattern, 8>;

struct BitPlaneAccess;

} // namespace detail

/// A state for each cell of the plane, where all but finitely many are 0. It is kept as one `Pattern` for each bit of
/// the state, and has the same costs and range of coordinates.
class MultiStatePattern {
public:
    /// Every cell in state 0.
    MultiStatePattern() = default;

    /// With the live cells in state 1.
    MultiStatePattern(const Pattern& live) : bits_{live}, occupied_(live) {}

    /// From `grid`, with its cell (0, 0) at `corner`.
    explicit MultiStatePattern(const Grid<std::uint8_t>& grid, Position corner = {})
        : MultiStatePattern(split(grid, corner)) {}

    /// The state of the cell at `p`, which may be anywhere.
    [[nodiscard]] std::uint8_t state(Position p) const {
        unsigned state = 0;
        for (std::size_t bit = 0; bit < bits_.size(); ++bit) {
            state |= bits_[bit].test(p) ? 1U << bit : 0U;
        }
        return static_cast<std::uint8_t>(state);
    }

    /// The cells that are not in state 0.
    [[nodiscard]] Pattern occupied() const { return occupied_; }

    /// The cells in a state from 1 to 255. Throws `std::invalid_argument` for another.
    [[nodiscard]] Pattern in_state(int state) const {
        if (state < 1 || state > 255) {
            cellwise::detail::fail({"in_state needs a state from 1 to 255, not ", state});
        }
        Pattern cells = occupied_;
        for (std::size_t bit = 0; bit < bits_.size(); ++bit) {
            const Pattern set = cells & bits_[bit];
            cells = (state >> bit & 1) != 0 ? set : cells ^ set;
        }
        return cells;
    }

    /// The highest state of any cell.
    [[nodiscard]] int highest_state() const {
        int highest = 0;
        Pattern cells = occupied_;
        for (std::size_t bit = bits_.size(); bit-- > 0;) {
            if (const Pattern set = cells & bits_[bit]; !set.empty()) {
                cells = set;
                highest |= 1 << bit;
            }
        }
        return highest;
    }

    /// These three are those of `occupied()`.
    [[nodiscard]] bool empty() const { return occupied_.empty(); }
    [[nodiscard]] std::uint64_t population() const { return occupied_.population(); }
    [[nodiscard]] Box bounding_box() const { return occupied_.bounding_box(); }

    /// The bytes that hold the cells, which copies share.
    [[nodiscard]] std::uint64_t memory_used() const {
        std::uint64_t bytes = 0;
        int planes = 0;
        for (const Pattern& plane : bits_) {
            bytes += plane.memory_used();
            planes += plane.empty() ? 0 : 1;
        }
        return bytes + (planes > 1 ? occupied_.memory_used() : 0);
    }

    /// Moved by `step`, in constant time.
    [[nodiscard]] MultiStatePattern translated(Offset step) const {
        MultiStatePattern moved;
        moved.occupied_ = occupied_.translated(step);
        std::transform(bits_.begin(), bits_.end(), moved.bits_.begin(),
                       [&](const Pattern& plane) { return plane.translated(step); });
        return moved;
    }

    /// Writes the cells that are not in state 0 on `grid`, with the bounding box's top left corner at `corner`. Throws
    /// `std::out_of_range`, and changes nothing, unless they all fit.
    void place(Grid<std::uint8_t>& grid, Position corner) const {
        if (empty()) {
            return;
        }
        const Box box = bounding_box();
        detail::check_fits(box.extent, corner, grid.extent());
        const auto for_each_cell = [&](const Pattern& cells, const auto& change) {
            const Position start = corner + (cells.bounding_box().corner - box.corner);
            for_each_run(detail::PatternAccess::data(cells), [&](auto row, auto col, auto length) {
                std::uint8_t* const run =
                    &grid[start + Offset{static_cast<std::int64_t>(row), static_cast<std::int64_t>(col)}];
                std::transform(run, run + length, run, change);
            });
        };
        for_each_cell(occupied_, [](std::uint8_t) { return std::uint8_t{0}; });
        for (std::size_t bit = 0; bit < bits_.size(); ++bit) {
            if (!bits_[bit].empty()) {
                for_each_cell(bits_[bit],
                              [&](std::uint8_t cell) { return static_cast<std::uint8_t>(cell | 1U << bit); });
            }
        }
    }

    /// The bounding box as a grid. Time and memory grow with the box's area.
    [[nodiscard]] Grid<std::uint8_t> to_grid() const {
        Grid<std::uint8_t> grid(bounding_box().extent);
        place(grid, {});
        return grid;
    }

    /// The same states in the same places.
    bool operator==(const MultiStatePattern& other) const { return bits_ == other.bits_; }

private:
    friend detail::BitPlaneAccess;

    explicit MultiStatePattern(const detail::BitPlanes& bits) : bits_(bits) {
        for (const Pattern& plane : bits_) {
            occupied_ |= plane;
        }
    }

    static detail::BitPlanes split(const Grid<std::uint8_t>& grid, Position corner) {
        unsigned used = 0;
        for (const std::uint8_t cell : grid) {
            used |= cell;
        }
        detail::BitPlanes bits;
        for (std::size_t bit = 0; used >> bit != 0; ++bit) {
            BitGrid plane(grid.extent());
            for (std::int64_t r = 0; r < grid.rows(); ++r) {
                const std::span<const std::uint8_t> cells = grid.row(r);
                const std::span<std::uint64_t> words = cellwise::detail::BitGridWords::row(plane, r);
                for (std::size_t c = 0; c < cells.size(); ++c) {
                    words[c / 64] |= (std::uint64_t{cells[c]} >> bit & 1) << c % 64;
                }
            }
            bits[bit] = Pattern(plane, corner);
        }
        return bits;
    }

    detail::BitPlanes bits_;
    Pattern occupied_;
};

namespace detail {

struct BitPlaneAccess {
    static const BitPlanes& planes(const MultiStatePattern& pattern) { return pattern.bits_; }
    static MultiStatePattern from_planes(const BitPlanes& planes) { return MultiStatePattern(planes); }
};

} // namespace detail
} // namespace cellwise::life
