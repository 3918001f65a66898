// Any two-state rule, at one speed, by byte shuffles that look up each cell in the rule's table.
//
// A shuffle takes an index of four bits from each byte, so the cells are taken in squares of 2 x 2:
//
//     o o o .      The square (a, b, c, d) is the index, for all four of its cells.
//     s a b .      For cell a, the two cells beside it (s) select one of four tables,
//     s c d .      and the three in the outer row (o) select a bit of the byte that is found.
//     . . . .      The other three cells are alike, and have tables of their own.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/rules/byte_shuffles.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail {

class LookupRule {
public:
    explicit LookupRule(const TwoStateTable& table) {
        for (unsigned index = 0; index < TwoStateTable::cases; ++index) {
            for (unsigned corner = 0; !table[index] && corner < 4; ++corner) {
                mark_death(index, corner / 2, corner % 2);
            }
        }
        for (unsigned at = 0; at < sizeof(Table); ++at) {
            outer_bit_[0][at] = static_cast<std::uint8_t>(1U << (at & 7));
            outer_bit_[1][at] = static_cast<std::uint8_t>(1U << (at >> 1 & 7));
        }
    }

    /// Needs an instruction set that `has_byte_shuffles`.
    template <class Target>
    CELLWISE_INLINE void step(const ColumnStep column) const {
        using V = cellwise::detail::Vector<std::uint64_t, Target>;
        const V pairs = broadcast<Target, V>(0x3333'3333'3333'3333);
        const V nibbles = broadcast<Target, V>(0x0f0f'0f0f'0f0f'0f0f);
        for (std::int64_t r = 0; r < column.rows; r += 2) {
            const RowCells<V> above = column.read<V, true>(r - 1);
            const RowCells<V> top = column.read<V, true>(r);
            const RowCells<V> bottom = column.read<V, true>(r + 1);
            const RowCells<V> below = column.read<V, true>(column.row_below_pair(r));
            // The two rows exchange pairs of cells, so that each nibble holds a square.
            const V exchanged = (top.centre >> 2 ^ bottom.centre) & pairs;
            const V even_squares = top.centre ^ exchanged << 2;
            const V odd_squares = bottom.centre ^ exchanged;
            V next_top{};
            V next_bottom{};
            // A byte has four squares. Their cells are pushed into the results from right to left.
            CELLWISE_UNROLL
            for (int bit = 6; bit >= 0; bit -= 2) {
                const bool is_odd = bit % 4 != 0;
                const int nibble = bit & 4;
                const V square = (is_odd ? odd_squares : even_squares) >> nibble & nibbles;
                const V over = (is_odd ? above.east : above.west) >> nibble & nibbles;
                const V under = (is_odd ? below.east : below.west) >> nibble & nibbles;
                const Surroundings<V> right{square, top.east << (6 - bit), bottom.east << (6 - bit)};
                push_cell<Target>(next_top, 0, 1, right, over);
                push_cell<Target>(next_bottom, 1, 1, right, under);
                const Surroundings<V> left{square, top.west << (7 - bit), bottom.west << (7 - bit)};
                push_cell<Target>(next_top, 0, 0, left, over);
                push_cell<Target>(next_bottom, 1, 0, left, under);
            }
            column.write_pair(r, next_top, next_bottom);
        }
    }

private:
    /// 16 bytes, repeated to fill the widest vector.
    using Table = std::array<std::uint8_t, 64>;
    static constexpr std::size_t table_entries = 16;

    /// A square, and in the top bit of each byte the cells on one side of it.
    template <class V>
    struct Surroundings {
        const V& square;
        V beside_top;
        V beside_bottom;
    };

    /// Notes that a cell with the neighbourhood `index` is dead next, for the cell at `row` and `col` of a square.
    void mark_death(unsigned index, unsigned row, unsigned col) {
        // By its place in the 4 x 4 cells of the picture above.
        const auto cell = [=](unsigned r, unsigned c) { return index >> (8 - 3 * (r - row) - (c - col)) & 1U; };
        const unsigned square = cell(1, 1) | cell(1, 2) << 1 | cell(2, 1) << 2 | cell(2, 2) << 3;
        const unsigned beside = cell(1, 3 * col) | cell(2, 3 * col) << 1;
        const unsigned outer = cell(3 * row, col) | cell(3 * row, col + 1) << 1 | cell(3 * row, col + 2) << 2;
        for (std::size_t at = square; at < sizeof(Table); at += table_entries) {
            deaths_[row][col][beside][at] |= static_cast<std::uint8_t>(1U << outer);
        }
    }

    /// Moves each byte of `cells` up by a bit, and adds the next state of the cell at `row` and `col` of its square.
    template <class Target, class V>
    CELLWISE_INLINE void push_cell(V& cells, std::size_t row, std::size_t col, const Surroundings<V>& around,
                                   const V& outer) const {
        using Raw = typename V::Raw;
        using Shuffles = ByteShuffles<Target::kernel, Raw>;
        const std::array<Table, 4>& tables = deaths_[row][col];
        const V a = select<Target>(around.beside_top, look_up<Target>(tables[0], around.square),
                                   look_up<Target>(tables[1], around.square));
        const V b = select<Target>(around.beside_top, look_up<Target>(tables[2], around.square),
                                   look_up<Target>(tables[3], around.square));
        const V dies = select<Target>(around.beside_bottom, a, b) & look_up<Target>(outer_bit_[col], outer);
        cells.raw += cells.raw;
        Shuffles::count_zero(cells.raw, dies.raw);
    }

    template <class Target, class V>
    CELLWISE_INLINE static V look_up(const Table& table, const V& index) {
        typename V::Raw found;
        std::memcpy(&found, table.data(), sizeof found);
        ByteShuffles<Target::kernel, typename V::Raw>::look_up(found, found, index.raw);
        return {found};
    }

    template <class Target, class V>
    CELLWISE_INLINE static V select(const V& choice, const V& a, const V& b) {
        typename V::Raw chosen;
        ByteShuffles<Target::kernel, typename V::Raw>::select(chosen, choice.raw, a.raw, b.raw);
        return {chosen};
    }

    /// By a cell's row and column in its square, and the two cells beside the square.
    alignas(sizeof(Table)) std::array<std::array<std::array<Table, 4>, 2>, 2> deaths_{};
    /// By a cell's column: the bit that the four cells of the outer row select.
    std::array<Table, 2> outer_bit_{};
};

} // namespace cellwise::life::detail
