// One generation of a band of rows that are at least two words wide, in place.
//
// It goes down one column of vectors after another, from left to right. A column overwrites words that the next one
// needs, so it first saves them.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/detail/prefetch.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/bounded/stencil.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/logic.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail {

/// The most rows in a band of a `WideSweep`. The two more that each column sums then add about a hundredth.
inline constexpr std::int64_t most_band_rows = 128;

/// Where to find the word beside a column in each row of a band, from the row above it to the row below.
struct Side {
    const CellWord* words = nullptr; // an array of them, or null if they are still on the board
    std::int64_t word = 0;           // in that case, which word of each row
};

/// A kernel's job.
struct WideSweep {
    const Band& band;
    Interval words; // a whole number of vectors
    Side left;
    Side right;
    CellWord* saved; // takes the last of `words` in each row, as it was. It may be the array of `left`.

    template <class Logic>
        requires(!ColumnLogic<Logic>)
    static void run(const Logic& logic, Kernel kernel, const WideSweep& job) {
        dispatch(kernel, [&]<class Target>(Target) {
            using V = Vector<CellWord, Target>;
            constexpr auto lanes = std::int64_t{V::size};
            Circuit<Logic, V> circuit(logic);
            const std::int64_t rows = job.band.rows;
            const std::int64_t first = job.words.begin;
            const std::int64_t last = job.words.end - lanes;
            // AVX2 takes two instructions to move a vector by one lane, so it does that only at the ends of a row.
            if constexpr (Target::kernel == Kernel::avx2) {
                if (first != last) {
                    alignas(sizeof(V)) std::array<CellWord, (most_band_rows + 2) * V::size> vectors;
                    Column<Target, true, false> left_end(job, first, job.left, {}, vectors.data());
                    step_column<Target>(circuit, left_end.read_above(), left_end, rows);
                    for (std::int64_t x = first + lanes; x < last; x += lanes) {
                        Column<Target, false, false> inner(job, x, {}, {}, vectors.data());
                        step_column<Target>(circuit, inner.read_above(), inner, rows);
                    }
                    Column<Target, false, true> right_end(job, last, {}, job.right, vectors.data());
                    step_column<Target>(circuit, right_end.read_above(), right_end, rows);
                    return;
                }
            }
            for (std::int64_t x = first; x <= last; x += lanes) {
                Column<Target, true, true> column(job, x, x == first ? job.left : Side{job.saved},
                                                  x == last ? job.right : Side{nullptr, x + lanes}, nullptr);
                step_column<Target>(circuit, column.read_above(), column, rows);
            }
        });
    }

private:
    /// Where a column reads one row, and the words beside it.
    struct Cursor {
        const CellWord* left;
        const CellWord* cells;
        const CellWord* right;
    };

    /// A column for `step_column`. With `Left`, it makes the vector of left neighbours from its own cells and the word
    /// at its left `Side`. Without, it loads the one that the column before saved in `vectors`. Likewise for `Right`.
    template <class Target, bool Left, bool Right>
    class Column {
    public:
        using V = Vector<CellWord, Target>;

        CELLWISE_INLINE Column(const WideSweep& job, std::int64_t x, Side left, Side right, CellWord* vectors)
            : band_(job.band), x_(x), left_(left), right_(right), saved_(job.saved), vectors_(vectors) {}

        CELLWISE_INLINE RowSum<V> read_above() { return sum(cursor(band_.above, 0)); }

        CELLWISE_INLINE RowSum<V> read() {
            if (index_ > rows_) [[unlikely]] {
                next_ = cursor(band_.below, index_);
            }
            const Cursor at = next_;
            next_ = {at.left + left_stride_, at.cells + stride_, at.right + right_stride_};
            return sum(at);
        }

        /// For each vector that it writes, it prefetches one of the next band, in the order of their addresses.
        CELLWISE_INLINE void write(const V& cells) {
            cells.store(to_);
            to_ += stride_;
            prefetch(band_end_, first_fetch_ + static_cast<std::size_t>(index_) * V::size);
        }

    private:
        [[nodiscard]] CELLWISE_INLINE Cursor cursor(const CellWord* row, std::int64_t index) const {
            return {left_.words != nullptr ? left_.words + index : row + left_.word, row + x_,
                    right_.words != nullptr ? right_.words + index : row + right_.word};
        }

        CELLWISE_INLINE RowSum<V> sum(const Cursor& at) {
            const V cells = V::load(at.cells);
            const std::int64_t index = index_++;
            V before;
            V after;
            if constexpr (Left) {
                before.raw = window<Target, V::size - 1>(broadcast<Target, V>(*at.left), cells).raw;
            } else {
                before.raw = V::load(vectors_ + index * std::int64_t{V::size}).raw;
            }
            if constexpr (Right) {
                after.raw = window<Target, 1>(cells, broadcast<Target, V>(*at.right)).raw;
                saved_[index] = at.cells[V::size - 1];
            } else {
                after.raw = V::load(at.cells + 1).raw;
                V::load(at.cells + V::size - 1).store(vectors_ + index * std::int64_t{V::size});
            }
            return sum_words<Target>(before, cells, after);
        }

        const Band& band_;
        std::int64_t x_;
        Side left_;
        Side right_;
        CellWord* saved_;
        CellWord* vectors_;
        std::int64_t rows_ = band_.rows;
        std::int64_t stride_ = band_.words;
        std::int64_t left_stride_ = left_.words != nullptr ? 1 : stride_;
        std::int64_t right_stride_ = right_.words != nullptr ? 1 : stride_;
        std::int64_t index_ = 0; // of the next row to be read, counted from the one above the band
        Cursor next_ = cursor(band_.cells, 1);
        CellWord* to_ = band_.cells + x_;
        const CellWord* band_end_ = band_.row(rows_);
        // When the first row is written, three have been read.
        std::size_t first_fetch_ = static_cast<std::size_t>(x_ * rows_) - 3 * V::size;
    };
};

} // namespace cellwise::life::detail
