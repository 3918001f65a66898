// The one job that the kernels of a two-state rule do: a generation of a column of vectors.
//
// Those kernels are large. So every layout of cells calls them through this job, and none has a copy of its own.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/execution/kernel.hpp>

#include <algorithm>
#include <cstdint>

namespace cellwise::life::detail {

/// A vector of cells, and the cell on each side of each of them. The leftmost cell of a word is bit 0.
template <class V>
struct RowCells {
    V west;
    V centre;
    V east;
};

/// Computes `rows` vectors, at least one, into another buffer. The row above and the row below are read too.
struct ColumnStep {
    const std::uint64_t* left;  // the words to the left of `cells`
    const std::uint64_t* cells; // the first row
    const std::uint64_t* right;
    std::uint64_t* to;
    std::int64_t stride; // words from one row to the next, in all four
    std::int64_t rows;
    int left_bit = 63;  // the bit of the last cell in a word of `left`, which has none set above it
    int right_bit = 63; // and in a word of `cells`

    /// With `Continued`, the cells of `right` also fill the bits after `right_bit` in `centre` and `west`.
    template <class V, bool Continued = false>
    [[nodiscard]] CELLWISE_INLINE RowCells<V> read(std::int64_t row) const {
        const std::int64_t at = row * stride;
        const V own = V::load(cells + at);
        const V beyond = V::load(right + at) << right_bit;
        const V centre{Continued ? (own | (beyond + beyond)).raw : own.raw};
        return {(centre + centre) | V::load(left + at) >> left_bit, {centre.raw}, own >> 1 | beyond};
    }

    /// The kernels take two rows at a time, from `top`. The last pair may have only one.
    [[nodiscard]] CELLWISE_INLINE std::int64_t row_below_pair(std::int64_t top) const {
        return (std::min)(top + 2, rows);
    }

    template <class V>
    CELLWISE_INLINE void write_pair(std::int64_t top, const V& first, const V& second) const {
        first.store(to + top * stride);
        if (top + 1 < rows) {
            second.store(to + (top + 1) * stride);
        }
    }
};

/// A rule that cannot be computed from the sums of rows, and runs whole columns instead.
template <class Logic>
concept ColumnLogic =
    requires(const Logic& logic, Kernel kernel, const ColumnStep& column) { logic.step(kernel, column); };

} // namespace cellwise::life::detail
