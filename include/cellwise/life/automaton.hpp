// Cellular automata with any states, any neighbourhood and any boundary.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/detail/team.hpp>
#include <cellwise/execution/threads.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/grid/position.hpp>
#include <cellwise/life/advanced.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace cellwise::life {
namespace detail {

template <class T>
class ExtendedGrid;

/// How far in memory it is from a cell to each of its four nearest neighbours. At an edge that may not be known, and
/// then the boundary must be asked.
struct NeighbourSteps {
    std::int64_t north = 0;
    std::int64_t south = 0;
    std::int64_t west = -1;
    std::int64_t east = 1;
    bool knows_rows = true; // whether `north` and `south` may be used
    bool knows_cols = true; // whether `west` and `east` may be used
    /// Whether all cells within `radius` are in memory, and no other may be read. A rule's reads then call nothing
    /// that returns, so a compiler can keep its loops in registers and vectorise them.
    bool is_inner = false;
    std::int64_t radius = 0;
};

[[noreturn]] CELLWISE_COLD inline void fail_beyond_radius(std::int64_t radius) {
    fail<std::out_of_range>({"the rule looked at a cell beyond its declared radius of ", radius});
}

} // namespace detail

/// What a rule sees: one cell, and the cells around it, as references into the grid that is being stepped. It is valid
/// only while the rule is being called.
template <class T>
class Neighbourhood {
public:
    /// The cell's own state.
    [[nodiscard]] const T& centre() const { return *centre_; }

    /// Where the cell is.
    [[nodiscard]] Position position() const { return position_; }

    /// The cell at `offset`, however far. Past an edge it is the cell that the boundary lands on, or else `T{}`.
    CELLWISE_INLINE const T& operator[](Offset offset) const {
        const auto [row, col] = offset;
        // The test must vanish when the rule is inlined, or it would slow `life::step`.
        if (CELLWISE_IS_CONSTANT(steps_.is_inner) && steps_.is_inner) {
            if (row < -steps_.radius || row > steps_.radius || col < -steps_.radius || col > steps_.radius) {
                detail::fail_beyond_radius(steps_.radius);
            }
            return centre_[row * steps_.south + col];
        }
        // Only constant offsets take the short cut, since testing for it at run time would slow a loop over offsets.
        if (CELLWISE_IS_CONSTANT(row) && CELLWISE_IS_CONSTANT(col) && is_within_a_step(row, steps_.knows_rows) &&
            is_within_a_step(col, steps_.knows_cols)) {
            return centre_[(row < 0 ? steps_.north : row * steps_.south) + (col < 0 ? steps_.west : col * steps_.east)];
        }
        return (*extended_)[position_ + offset];
    }

    /// How many of the eight cells around the centre equal `state`.
    [[nodiscard]] CELLWISE_INLINE int count(const T& state) const
        requires std::equality_comparable<T>
    {
        if (!steps_.knows_rows || !steps_.knows_cols) {
            return extended_->count_around(position_.row, position_.col, state);
        }
        const auto is = [&](const T* row, std::int64_t col) { return row[col] == state ? 1 : 0; };
        const T* const above = centre_ + steps_.north;
        const T* const below = centre_ + steps_.south;
        // The sum fits in a byte, and saying so lets a compiler add up many cells in one vector.
        return static_cast<std::uint8_t>(is(above, steps_.west) + is(above, 0) + is(above, steps_.east) +
                                         is(centre_, steps_.west) + is(centre_, steps_.east) + is(below, steps_.west) +
                                         is(below, 0) + is(below, steps_.east));
    }

private:
    friend detail::ExtendedGrid<T>;

    Neighbourhood(const detail::ExtendedGrid<T>& extended, std::int64_t row, const detail::NeighbourSteps& steps)
        : extended_(&extended), position_{row, 0}, steps_(steps) {}

    /// Moves to column `col` of its row, whose first cell is at `cells`.
    const Neighbourhood& move_to(const T* cells, std::int64_t col) {
        position_.col = col;
        centre_ = cells + col;
        return *this;
    }

    /// Whether going `distance` along an axis is no step, or a single step that is known.
    CELLWISE_INLINE static bool is_within_a_step(std::int64_t distance, bool known) {
        return distance == 0 || (known && (distance == -1 || distance == 1));
    }

    const detail::ExtendedGrid<T>* extended_;
    Position position_;
    detail::NeighbourSteps steps_;
    const T* centre_ = nullptr;
};

/// Any functor that takes a `Neighbourhood<T>` and returns the next state of its centre.
template <class R, class T>
concept NeighbourhoodRule = requires(R& rule, const Neighbourhood<T>& cells) {
    { rule(cells) } -> std::convertible_to<T>;
};

namespace detail {

/// A grid and what lies beyond it. The boundary's type is erased so that a rule need not be a template.
template <class T>
class ExtendedGrid {
public:
    /// For grids of this extent, which is not empty. Call `read_from` next.
    template <Boundary B>
    ExtendedGrid(Extent extent, const B& boundary)
        : extent_(extent), boundary_(&boundary), beyond_(&beyond<B>), knows_edges_(!MayAbsorb<B>) {
        // Such a boundary declares that every coordinate lands on a cell, so it is safe to ask before a rule has
        // looked. Any other is asked only about the places where a rule looks.
        if constexpr (!MayAbsorb<B>) {
            before_ = {boundary.fold(-1, extent.rows), boundary.fold(-1, extent.cols)};
            after_ = {boundary.fold(extent.rows, extent.rows), boundary.fold(extent.cols, extent.cols)};
        }
    }

    /// Makes `grid` the generation that rules see. It is not copied.
    void read_from(const Grid<T>& grid) { read_from(grid.data(), grid.cols()); }

    /// The same for rows that start `stride` cells apart. `step_rows` needs that to be the number of columns.
    void read_from(const T* cells, std::int64_t stride) {
        cells_ = cells;
        stride_ = stride;
    }

    CELLWISE_INLINE const T& operator[](Position p) const {
        if (is_inside(p.row, extent_.rows) && is_inside(p.col, extent_.cols)) {
            return cells_[p.row * stride_ + p.col];
        }
        return beyond_(*this, p.row, p.col);
    }

    /// How many of the eight cells around (row, col) equal `state`.
    [[nodiscard]] CELLWISE_NOINLINE int count_around(std::int64_t row, std::int64_t col, const T& state) const {
        const auto is = [&](int down, int right) { return (*this)[{row + down, col + right}] == state ? 1 : 0; };
        return is(-1, -1) + is(-1, 0) + is(-1, 1) + is(0, -1) + is(0, 1) + is(1, -1) + is(1, 0) + is(1, 1);
    }

    /// Writes rows `first` to `end` - 1 of the next generation, in row-major order. It stops early if a member of
    /// `team` fails.
    template <class R>
    void step_rows(std::int64_t first, std::int64_t end, R& rule, T* next, const Team* team) const {
        const auto [rows, cols] = extent_;
        for (std::int64_t r = first; r < end && (team == nullptr || !team->failed()); ++r) {
            const T* const cells = cells_ + r * cols;
            T* const out = next + r * cols;
            Neighbourhood<T> around(*this, r,
                                    {.north = r > 0 ? -cols : before_.row * cols,
                                     .south = r + 1 < rows ? cols : (after_.row - r) * cols,
                                     .west = before_.col,
                                     .east = cols > 1 ? 1 : 0,
                                     .knows_rows = knows_edges_ || (r > 0 && r + 1 < rows),
                                     .knows_cols = knows_edges_});
            NeighbourSteps& steps = around.steps_;
            for (std::int64_t c = 0;;) {
                out[c] = static_cast<T>(rule(around.move_to(cells, c)));
                if (++c == cols) {
                    break;
                }
                // The steps change only where the middle of the row begins and where it ends.
                if (c == 1) {
                    steps.west = -1;
                    steps.knows_cols = true;
                    if constexpr (may_vectorise<R>) {
                        if (steps.knows_rows && cols > block + 1) {
                            c = step_blocks(r, steps.north, steps.south, rule, out);
                        }
                    }
                }
                if (c + 1 == cols) {
                    steps.east = after_.col - c;
                    steps.knows_cols = knows_edges_;
                }
            }
        }
    }

    /// Writes the next generation of a rectangle that does not touch an edge, in rows that start `out_stride` apart.
    /// It may throw `std::out_of_range` if the rule looks farther than `corner` is from the top.
    template <class R>
    void step_inside(Position corner, Extent extent, R& rule, T* out, std::int64_t out_stride) const {
        for (std::int64_t r = 0; r < extent.rows; ++r) {
            const T* const cells = cells_ + (corner.row + r) * stride_;
            Neighbourhood<T> around(*this, corner.row + r,
                                    {.north = -stride_, .south = stride_, .is_inner = true, .radius = corner.row});
            for (std::int64_t c = 0; c < extent.cols; ++c) {
                out[r * out_stride + c] = static_cast<T>(rule(around.move_to(cells, corner.col + c)));
            }
        }
    }

private:
    /// The middle of a row is stepped this many cells at a time, into a local array. At plain -O2, g++ vectorises only
    /// a loop whose length is fixed and whose output cannot overlap its input. Sixteen bytes fill a vector.
    static constexpr std::int64_t block = 16;

    /// Blocks pay only for cells that fit in a vector's lane, and a rule that can be inlined: so not a function
    /// pointer.
    template <class R>
    static constexpr bool may_vectorise = std::is_trivial_v<T> && sizeof(T) <= 8 && std::is_class_v<R>;

    /// Steps as many whole blocks as fit in the middle of row `r`, and returns the column after them.
    template <class R>
    CELLWISE_NOINLINE std::int64_t step_blocks(std::int64_t r, std::int64_t north, std::int64_t south, R& rule,
                                               T* out) const {
        const std::int64_t cols = extent_.cols;
        const T* const cells = cells_ + r * cols;
        Neighbourhood<T> around(*this, r, {north, south});
        std::int64_t c = 1;
        for (; c + block < cols; c += block) {
            std::array<T, block> centres;
            std::array<T, block> states;
            for (std::size_t i = 0; i < states.size(); ++i) {
                const std::int64_t col = c + static_cast<std::int64_t>(i);
                centres[i] = cells[col];
                states[i] = static_cast<T>(rule(around.move_to(cells, col)));
            }
            // g++ does not vectorise a rule that reads its centre only sometimes, unless the loop reads it always. This
            // first copy and the fence keep the read into `centres` from being optimised away.
            std::memcpy(out + c, centres.data(), sizeof centres);
            std::atomic_signal_fence(std::memory_order_seq_cst);
            std::memcpy(out + c, states.data(), sizeof states);
        }
        return c;
    }

    static bool is_inside(std::int64_t x, std::int64_t size) {
        return static_cast<std::uint64_t>(x) < static_cast<std::uint64_t>(size);
    }

    /// The cell that stands for (row, col), which is outside the grid.
    template <Boundary B>
    static const T& beyond(const ExtendedGrid& self, std::int64_t row, std::int64_t col) {
        const B& boundary = *static_cast<const B*>(self.boundary_);
        const Position landed{static_cast<std::int64_t>(boundary.fold(row, self.extent_.rows)),
                              static_cast<std::int64_t>(boundary.fold(col, self.extent_.cols))};
        return self.extent_.contains(landed) ? self.cells_[landed.row * self.stride_ + landed.col] : self.nothing_;
    }

    const T* cells_ = nullptr;
    std::int64_t stride_ = 0;
    Extent extent_;
    const void* boundary_;
    const T& (*beyond_)(const ExtendedGrid&, std::int64_t, std::int64_t);
    bool knows_edges_; // whether the next two are set
    Position before_;  // where row -1 and column -1 land
    Position after_;   // where the row and the column after the last land
    T nothing_{};
};

/// The grid that is `generations` after `grid`, where that count is at least 1.
template <class T, class R, Boundary B>
Grid<T> run_automaton(const Grid<T>& grid, std::uint64_t generations, R& rule, const B& boundary, Threads threads) {
    Grid<T> next(grid.extent());
    if (grid.empty()) {
        return next;
    }
    constexpr std::size_t cells_for_a_thread = 1 << 16; // Fewer would not repay the cost of starting a thread.
    std::optional<Team> team;
    if (const std::size_t size = (std::min)(threads.count(), grid.size() / cells_for_a_thread); size > 1) {
        team.emplace(size);
    }
    const std::size_t members = team ? team->size() : 1;
    ExtendedGrid<T> extended(grid.extent(), boundary);
    const auto step_share = [&](std::size_t member) {
        const auto first_row = [&](std::size_t share) {
            return static_cast<std::int64_t>(static_cast<std::size_t>(grid.rows()) * share / members);
        };
        extended.step_rows(first_row(member), first_row(member + 1), rule, next.data(), team ? &*team : nullptr);
    };
    Grid<T> last(generations > 1 ? grid.extent() : Extent{});
    for (extended.read_from(grid);; extended.read_from(last)) {
        team ? team->run(step_share) : step_share(0);
        if (--generations == 0) {
            return next;
        }
        std::swap(last, next);
    }
}

} // namespace detail

/// The generation after `grid`. It calls `rule` once for each cell: in row-major order on one thread, and from several
/// at once if given more. What the rule throws reaches the caller. For two states and a count of eight neighbours,
/// `Stepper` is far faster.
template <std::semiregular T, NeighbourhoodRule<T> R, Boundary B = Dead>
[[nodiscard]] Grid<T> step(const Grid<T>& grid, R&& rule, const B& boundary = {}, Threads threads = {}) {
    return detail::run_automaton(grid, 1, rule, boundary, threads);
}

/// The same as that many single steps, for any integer count from 0 up, but it allocates its memory and starts its
/// threads only once. After the first generation, the rule sees grids that belong to the call. Throws
/// `std::invalid_argument` for a negative count.
template <std::semiregular T, NeighbourhoodRule<T> R, Boundary B = Dead>
[[nodiscard]] Grid<T> step(const Grid<T>& grid, detail::Generations generations, R&& rule, const B& boundary = {},
                           Threads threads = {}) {
    return generations.count == 0 ? grid : detail::run_automaton(grid, generations.count, rule, boundary, threads);
}

} // namespace cellwise::life
