// Ways to run the 16 x 16 bytes of four leaves for up to four generations, after which only the middle 8 x 8 are right.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/detail/bit_rows.hpp>
#include <cellwise/life/detail/hashlife/byte_leaf.hpp>
#include <cellwise/life/detail/hashlife/inert_states.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace cellwise::life::detail::hashlife {

class ByteSquare {
public:
    static constexpr std::size_t side = 2 * ByteLeaf::side;
    /// From a cell to the one below it.
    static constexpr std::int64_t stride = side;

    CELLWISE_INLINE explicit ByteSquare(const std::array<const ByteLeaf::Key*, 4>& leaves) {
        CELLWISE_UNROLL
        for (std::size_t i = 0; i < 2 * side; ++i) {
            const std::size_t r = i / 2;
            std::memcpy(cells() + i * half, ByteLeaf::row(*leaves[r / half * 2 + i % 2], r % half), half);
        }
    }

    CELLWISE_INLINE void store_middle(ByteLeaf::Key& middle) {
        CELLWISE_UNROLL
        for (std::size_t r = 0; r < half; ++r) {
            std::memcpy(ByteLeaf::row(middle, r), cells() + (r + half / 2) * side + half / 2, half);
        }
    }

    /// For a rule that runs in vectors. `step(from, to, count)` takes whole rows as one line of `count` cells, which is
    /// a multiple of 32. The cells at the ends of a row get wrong neighbours, but the error does not reach the middle.
    template <class Step>
    CELLWISE_INLINE void run_rows(int generations, const Step& step) {
        Buffer other;
        std::uint8_t* from = cells();
        std::uint8_t* to = other.cells();
        for (auto margin = static_cast<std::size_t>(generations); margin-- > 0; std::swap(from, to)) {
            const std::size_t start = (half / 2 - margin) * side;
            step(from + start, to + start, (half + 2 * margin) * side);
        }
        if (from != cells()) {
            buffer_ = other;
        }
    }

    /// For a rule that runs a cell at a time, where `next(cell)` is the next state of the cell at that address. It is
    /// asked only about cells that can affect the middle, and that are next to a change. In the first generation,
    /// the cells that are not `inert` count as the changes.
    template <bool ReadsCorners, class Next>
    CELLWISE_INLINE void run_changes(int generations, const InertStates& inert, const Next& next) {
        static constexpr std::array<CellSet, half / 2> light_cone = [] {
            std::array<CellSet, half / 2> within{CellSet{0, middle_cols, middle_cols, 0}};
            for (std::size_t distance = 1; distance < within.size(); ++distance) {
                within[distance] = dilated<ReadsCorners>(within[distance - 1]);
            }
            return within;
        }();
        std::uint8_t* const cell = cells();
        Buffer other;
        std::uint8_t* const before = other.cells();
        inert.copy_inert<side * side>(cell, before);
        for (auto margin = static_cast<std::size_t>(generations); margin-- > 0;) {
            // Changes are found afterwards, in vectors. So little waits for a cell's look-ups, and more of them
            // overlap.
            const CellSet active = dilated<ReadsCorners>(catch_up(before, cell));
            CELLWISE_UNROLL
            for (std::size_t word = 0; word < active.size(); ++word) {
                for (std::uint64_t left = active[word] & light_cone[margin][word]; left != 0; left &= left - 1) {
                    const std::size_t at = 64 * word + static_cast<unsigned>(std::countr_zero(left));
                    cell[at] = next(before + at);
                }
            }
        }
    }

private:
    static constexpr std::size_t half = ByteLeaf::side;
    /// `run_rows` reads one byte before the first row and one after the last. This many keep the rows aligned.
    static constexpr std::size_t guard = 32;

    struct alignas(guard) Buffer {
        /// All 0. For one large fill, g++ would use a string instruction that is slow to start.
        CELLWISE_INLINE Buffer() {
            CELLWISE_UNROLL
            for (std::size_t at = 0; at < bytes.size(); at += side) {
                std::memset(bytes.data() + at, 0, side);
            }
        }

        CELLWISE_INLINE std::uint8_t* cells() { return bytes.data() + guard; }

        std::array<std::uint8_t, side * side + 2 * guard> bytes;
    };

    /// A bit for each cell, with four rows to a word.
    using CellSet = std::array<std::uint64_t, side * side / 64>;
    static constexpr std::uint64_t middle_cols = 0x0ff0'0ff0'0ff0'0ff0;

    /// Copies the cells to `copy`, and returns those in which it differed.
    CELLWISE_INLINE static CellSet catch_up(std::uint8_t* copy, const std::uint8_t* cells) {
        CellSet changed{};
        CELLWISE_UNROLL
        for (std::size_t r = 0; r < side; ++r) {
            std::array<std::uint8_t, side> now;
            std::array<std::uint8_t, side> difference;
            std::memcpy(now.data(), cells + r * side, side);
            for (std::size_t c = 0; c < side; ++c) {
                difference[c] = now[c] ^ copy[r * side + c];
            }
            std::memcpy(copy + r * side, now.data(), side);
            changed[r / 4] |= cellwise::detail::pack_cells<side>(difference.data()) << r % 4 * side;
        }
        return changed;
    }

    /// The cells and their neighbours. What spills over the end of a row lands on an edge, outside every light cone.
    template <bool WithCorners>
    CELLWISE_INLINE static constexpr CellSet dilated(const CellSet& set) {
        CellSet wide{};
        CELLWISE_UNROLL
        for (std::size_t i = 0; i < set.size(); ++i) {
            wide[i] = set[i] | set[i] << 1 | set[i] >> 1;
        }
        const CellSet& rows = WithCorners ? wide : set;
        CellSet all{};
        CELLWISE_UNROLL
        for (std::size_t i = 0; i < set.size(); ++i) {
            all[i] = wide[i] | rows[i] << side | rows[i] >> side | (i > 0 ? rows[i - 1] >> (64 - side) : 0) |
                     (i + 1 < set.size() ? rows[i + 1] << (64 - side) : 0);
        }
        return all;
    }

    CELLWISE_INLINE std::uint8_t* cells() { return buffer_.cells(); }

    Buffer buffer_;
};

} // namespace cellwise::life::detail::hashlife
