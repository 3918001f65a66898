// Cells in up to 256 states, anywhere on the plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/pattern/byte_cells.hpp>
#include <cellwise/life/detail/pattern/layers.hpp>
#include <cellwise/life/detail/pattern/state_tree.hpp>
#include <cellwise/life/pattern.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace cellwise::life {
namespace detail {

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
        if (planes_in_use() <= 1) {
            return state == highest_state() ? occupied_ : Pattern();
        }
        return detail::StateTree(bits_).select(
            [&](const detail::StateBlock& block) { return block.in_state(static_cast<unsigned>(state)); });
    }

    /// The highest state of any cell.
    [[nodiscard]] int highest_state() const {
        unsigned highest = 0;
        if (planes_in_use() <= 1) {
            for (std::size_t bit = 0; bit < bits_.size(); ++bit) {
                highest |= bits_[bit].empty() ? 0U : 1U << bit;
            }
        } else {
            const detail::StateTree tree(bits_);
            for (const detail::StateBlock& block : tree.blocks()) {
                highest = (std::max)(highest, block.highest_state());
            }
        }
        return static_cast<int>(highest);
    }

    /// These three are those of `occupied()`.
    [[nodiscard]] bool empty() const { return occupied_.empty(); }
    [[nodiscard]] std::uint64_t population() const { return occupied_.population(); }
    [[nodiscard]] Box bounding_box() const { return occupied_.bounding_box(); }

    /// The bytes that hold the cells, which copies share.
    [[nodiscard]] std::uint64_t memory_used() const {
        std::uint64_t bytes = 0;
        for (const Pattern& plane : bits_) {
            bytes += plane.memory_used();
        }
        return bytes + (planes_in_use() > 1 ? occupied_.memory_used() : 0);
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
        paint(box, grid, corner);
    }

    /// The states in a rectangle, as `Pattern::window` gives its cells.
    [[nodiscard]] Grid<std::uint8_t> states(const Box& box) const {
        Grid<std::uint8_t> grid(box.extent);
        paint(box, grid, {});
        return grid;
    }

    /// The bounding box as a grid. Time and memory grow with the box's area.
    [[nodiscard]] Grid<std::uint8_t> to_grid() const { return states(bounding_box()); }

    /// The same states in the same places.
    bool operator==(const MultiStatePattern& other) const { return bits_ == other.bits_; }

private:
    friend detail::BitPlaneAccess;
    template <class Builder, detail::AnyCells Cells>
    friend class detail::Layers;

    MultiStatePattern(const detail::BitPlanes& bits, const Pattern& occupied) : bits_(bits), occupied_(occupied) {}

    explicit MultiStatePattern(const detail::BitPlanes& bits) : bits_(bits) {
        if (planes_in_use() > 1) {
            occupied_ = detail::StateTree(bits_).select([](const auto& block) { return block.occupied(); });
            return;
        }
        for (const Pattern& plane : bits_) {
            occupied_ = plane.empty() ? occupied_ : plane;
        }
    }

    [[nodiscard]] std::ptrdiff_t planes_in_use() const {
        return std::count_if(bits_.begin(), bits_.end(), [](const Pattern& plane) { return !plane.empty(); });
    }

    /// Writes the cells of `box` that are not in state 0, with its corner at `corner`. It must fit.
    void paint(const Box& box, Grid<std::uint8_t>& grid, Position corner) const {
        const BitGrid occupied = occupied_.window(box);
        std::vector<BitGrid> planes;
        for (const Pattern& plane : bits_) {
            planes.push_back(plane.empty() ? BitGrid() : plane.window(box));
        }
        for (std::int64_t r = 0; r < box.extent.rows && box.extent.cols > 0; ++r) {
            const std::span<std::uint8_t> row =
                grid.row(corner.row + r)
                    .subspan(static_cast<std::size_t>(corner.col), static_cast<std::size_t>(box.extent.cols));
            const auto words = occupied.words(r);
            for (std::size_t i = 0; i < words.size(); ++i) {
                if (words[i] == 0) {
                    continue;
                }
                detail::ByteCells cells(detail::cells_of_word(row, i));
                cells.clear(words[i]);
                for (std::size_t bit = 0; bit < planes.size(); ++bit) {
                    if (!bits_[bit].empty()) {
                        cells.set_bit(bit, planes[bit].words(r)[i]);
                    }
                }
                cells.store(detail::cells_of_word(row, i));
            }
        }
    }

    static MultiStatePattern split(const Grid<std::uint8_t>& grid, Position corner) {
        detail::StateRows<MultiStatePattern> layers;
        for (std::int64_t r = 0; r < grid.rows() && grid.cols() > 0; ++r) {
            const std::span<const std::uint8_t> row = grid.row(r);
            for (std::size_t i = 0; 64 * i < row.size(); ++i) {
                const detail::ByteCells cells(detail::cells_of_word(row, i));
                const unsigned used = cells.bits_in_use();
                layers.admit(used);
                layers.for_each([&](detail::RowBuilder& rows, unsigned mask) {
                    if ((used & mask) != 0) {
                        rows.add_word(static_cast<std::uint64_t>(r), i, cells.having(mask));
                    }
                });
            }
        }
        return layers.finish_at(corner);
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
