// Life on a sorted list of live cells, each with a label that its descendants inherit.
//
// It is much slower than the bit-parallel kernels, but its cost depends on the population alone, and it shows which
// cells affect which.
#pragma once

#include <cellwise/grid/position.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/analysis/cell_rule.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

/// Live cells in row-major order.
using CellList = std::vector<Position>;

/// A rectangle by its first and last cells. It starts empty.
struct CellRange {
    Position first{(std::numeric_limits<std::int64_t>::max)(), (std::numeric_limits<std::int64_t>::max)()};
    Position last{(std::numeric_limits<std::int64_t>::min)(), (std::numeric_limits<std::int64_t>::min)()};

    void include(const CellRange& other) {
        first = {(std::min)(first.row, other.first.row), (std::min)(first.col, other.first.col)};
        last = {(std::max)(last.row, other.last.row), (std::max)(last.col, other.last.col)};
    }

    [[nodiscard]] CellRange moved(Offset step) const { return {first + step, last + step}; }
    [[nodiscard]] CellRange grown(std::int64_t by) const { return {first - Offset{by, by}, last + Offset{by, by}}; }
    [[nodiscard]] std::int64_t longer_side() const {
        return (std::max)(last.row - first.row, last.col - first.col) + 1;
    }

    friend bool operator==(const CellRange&, const CellRange&) = default;
};

inline CellRange range_of(std::span<const Position> cells) {
    CellRange range;
    for (const Position p : cells) {
        range.include({p, p});
    }
    return range;
}

inline CellList moved(CellList cells, Offset step) {
    for (Position& p : cells) {
        p = p + step;
    }
    return cells;
}

/// Whether `b` is `a` moved to another place, or left where it is. Neither may be empty.
inline bool is_translation(std::span<const Position> a, std::span<const Position> b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [step = b.front() - a.front()](Position from, Position to) { return from + step == to; });
}

/// Sets of the numbers below some count, which start apart and can be joined (union-find).
class DisjointSets {
public:
    void reset(std::size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }

    /// The least member of the set.
    std::size_t find(std::size_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    /// Returns whether they were apart.
    bool join(std::size_t a, std::size_t b) {
        a = find(a);
        b = find(b);
        parents_[(std::max)(a, b)] = (std::min)(a, b);
        return a != b;
    }

private:
    std::vector<std::size_t> parents_;
};

/// What `LabelledCells::step` reports of a cell that has a live cell in its 3 x 3 neighbourhood.
struct LabelledNeighbourhood {
    /// Of the live cells there, column by column.
    std::span<const std::size_t> labels;
    /// How many of those are in the right-hand column. The others were also reported for the cell to the left.
    std::size_t in_last_column;
    /// Which they are, as an index into a `TwoStateTable`.
    unsigned cells;
    bool stays_dead;
};

/// A running pattern. At the start, cell i has label i. Later, a cell has the label of one of the cells in its 3 x 3
/// neighbourhood a generation before.
class LabelledCells {
public:
    void start(std::span<const Position> cells) {
        cells_.assign(cells.begin(), cells.end());
        labels_.resize(cells.size());
        std::iota(labels_.begin(), labels_.end(), std::size_t{0});
    }

    [[nodiscard]] const CellList& cells() const { return cells_; }
    [[nodiscard]] const std::vector<std::size_t>& labels() const { return labels_; }

    /// Runs one generation of a rule without B0, and shows `visit` each neighbourhood in row-major order.
    template <std::invocable<const LabelledNeighbourhood&> Visit>
    void step(const CellRule& rule, Visit visit) {
        next_cells_.clear();
        next_labels_.clear();
        const std::size_t count = cells_.size();
        cells_.push_back({nowhere, nowhere}); // so that `step_row` need not test for the end
        labels_.push_back(0);
        in_row_.resize(count + 1);
        // Each row that has live cells also affects the rows on both sides of it.
        std::int64_t row = (std::numeric_limits<std::int64_t>::min)();
        for (std::array<std::size_t, 3> first{}; first[0] < count; ++row) {
            row = (std::max)(row, cells_[first[0]].row - 1);
            first = step_row(rule, row, first, visit);
        }
        cells_.swap(next_cells_);
        labels_.swap(next_labels_);
    }

    void step(const CellRule& rule) {
        step(rule, [](const LabelledNeighbourhood& /*around*/) {});
    }

private:
    static constexpr std::int64_t nowhere = (std::numeric_limits<std::int64_t>::max)();

    /// Slides a neighbourhood along `row`, jumping over the gaps. `next` has the indices of the first cells of the row
    /// above, the row itself and the row below. Returns those for the row after. It has few branches, since ash gives
    /// the processor no way to predict them.
    template <class Visit>
    std::array<std::size_t, 3> step_row(const CellRule& rule, std::int64_t row, std::array<std::size_t, 3> next,
                                        Visit& visit) {
        const Position* const cells = cells_.data();
        const std::size_t* const labels = labels_.data();
        std::size_t* const in_row = in_row_.data();
        const auto col_in = [&](std::size_t r) {
            return cells[next[r]].row == row + static_cast<std::int64_t>(r) - 1 ? cells[next[r]].col : nowhere;
        };
        for (std::int64_t col = 0; (col = (std::min)((std::min)(col_in(0), col_in(1)), col_in(2))) != nowhere;) {
            // The labels of the neighbourhood's three columns lie between these in `in_row`. The last column is `col`.
            std::size_t left = 0;
            std::size_t middle = 0;
            std::size_t end = 0;
            unsigned index = 0;
            do {
                const auto take = [&](std::size_t r) {
                    const bool in_its_row = cells[next[r]].row == row + static_cast<std::int64_t>(r) - 1;
                    const bool in_col = cells[next[r]].col == col;
                    const bool live = in_its_row && in_col;
                    in_row[end] = labels[next[r]];
                    end += live;
                    next[r] += live;
                    index |= (live ? 0100U : 0U) >> 3 * r;
                };
                const std::size_t right = end;
                index = index << 1 & 0666; // The cells move one column to the left.
                take(0);
                take(1);
                take(2);
                const bool lives = rule.table[index];
                visit(
                    {{in_row + left, end - left}, end - right, index, (index & TwoStateTable::centre) == 0 && !lives});
                if (lives) {
                    next_cells_.push_back({row, col - 1});
                    next_labels_.push_back(in_row[left]);
                }
                left = std::exchange(middle, right);
                ++col;
            } while (left != end);
        }
        return next;
    }

    CellList cells_;
    std::vector<std::size_t> labels_;
    std::vector<std::size_t> in_row_;
    CellList next_cells_;
    std::vector<std::size_t> next_labels_;
};

/// A pattern that repeats: after `period` generations it is `cells` again, moved by `displacement`.
struct Periodic {
    CellList cells;
    std::int64_t period = 1;
    Offset displacement;

    /// The cells after any number of generations, which may be negative.
    [[nodiscard]] CellList after(std::int64_t generations, const CellRule& rule) const {
        const std::int64_t phase = (generations % period + period) % period;
        LabelledCells run;
        run.start(cells);
        for (std::int64_t done = 0; done < phase; ++done) {
            run.step(rule);
        }
        return moved(run.cells(), displacement * ((generations - phase) / period));
    }
};

/// Finds the least period of `cells`, which must be known to repeat and must not be empty.
inline Periodic least_period(CellList cells, const CellRule& rule) {
    LabelledCells run;
    run.start(cells);
    for (std::int64_t period = 1;; ++period) {
        run.step(rule);
        if (is_translation(cells, run.cells())) {
            const Offset displacement = run.cells().front() - cells.front();
            return {std::move(cells), period, displacement};
        }
    }
}

} // namespace cellwise::life::detail
