// A board's words, as the kernels see them.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/grid/bit_grid.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail {

using namespace cellwise::detail;

/// 64 cells of a row, as `BitGrid` stores them: the leftmost is bit 0.
using CellWord = std::uint64_t;
inline constexpr int cells_per_word = 64;

/// The words in a 64-byte cache line, which is also the widest vector.
inline constexpr std::int64_t cache_line_words = 8;

/// The `CellWord`s in a vector.
constexpr std::int64_t lanes_of(Kernel kernel) {
    return kernel == Kernel::avx512 ? 8 : kernel == Kernel::avx2 ? 4 : kernel == Kernel::scalar ? 1 : 2;
}

constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return divide_up(a, b) * b; }

inline void copy_words(const CellWord* from, std::int64_t count, CellWord* to) {
    std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(CellWord));
}

/// How many consecutive words are 0, up to `most`, from `at` to the right or, with a `Step` of -1, to the left.
template <std::int64_t Step>
std::int64_t dead_words(const CellWord* at, std::int64_t most) {
    const auto word = [at](std::int64_t w) { return at[w * Step]; };
    std::int64_t w = 0;
    while (w + 4 <= most && ((word(w) | word(w + 1)) | (word(w + 2) | word(w + 3))) == 0) {
        w += 4; // One at a time would be slower than the memory.
    }
    while (w < most && word(w) == 0) {
        ++w;
    }
    return w;
}

CELLWISE_NOINLINE inline bool is_dead(const CellWord* words, std::int64_t count) {
    return dead_words<1>(words, count) == count;
}

/// From `begin` up to but not including `end`.
struct Interval {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] constexpr std::int64_t size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return end <= begin; }

    friend constexpr Interval operator&(Interval a, Interval b) {
        return {(std::max)(a.begin, b.begin), (std::min)(a.end, b.end)};
    }

    /// The shortest interval that covers both.
    friend constexpr Interval operator|(Interval a, Interval b) {
        return a.empty() ? b : b.empty() ? a : Interval{(std::min)(a.begin, b.begin), (std::max)(a.end, b.end)};
    }
};

/// Consecutive whole rows, packed as `BitGrid` packs them.
struct PackedRows {
    CellWord* cells;
    std::int64_t rows;
    std::int64_t words; // in each row
    int spare_bits;     // in the last word of each row

    static PackedRows of(BitGrid& board) {
        const auto first = BitGridWords::row(board, 0);
        return {first.data(), board.rows(), static_cast<std::int64_t>(first.size()),
                static_cast<int>(-board.cols() & (cells_per_word - 1))};
    }

    [[nodiscard]] std::int64_t size() const { return rows * words; }
    [[nodiscard]] CELLWISE_INLINE CellWord* row(std::int64_t r) const { return cells + r * words; }
};

/// Rows to be advanced by a generation, and the row on each side of them as it is before that.
struct Band : PackedRows {
    CellWord* above;
    CellWord* below;

    /// Calls `visit(index, row)` for the row above, with index 0, then each row, and then the row below.
    template <class Visit>
    void for_each_row(Visit visit) const {
        const std::int64_t count = rows; // in locals, which the compiler need not reload after every store
        const std::int64_t stride = words;
        CellWord* at = cells;
        visit(0, above);
#if CELLWISE_HAS_VECTORS
#pragma GCC unroll 4
#endif
        for (std::int64_t index = 1; index <= count; ++index, at += stride) {
            visit(index, at);
        }
        visit(count + 1, below);
    }
};

} // namespace cellwise::life::detail
