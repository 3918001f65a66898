// Any two-state rule as a Life-like rule, corrected for each neighbourhood on which the two disagree.
//
// A neighbourhood is three rows of three cells. For each row of the board, the kernel stores eight vectors, which show
// where each pattern of three cells occurs (the minterms). A correction is then the product of three stored vectors.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/logic.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>
#include <cellwise/life/rule.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

/// The Life-like rule that agrees with `table` in the most cases.
inline Rule nearest_life_like(const TwoStateTable& table) {
    std::array<std::array<int, 9>, 2> votes{};
    const auto votes_for = [&](bool alive, int count) -> int& { return votes[alive][static_cast<std::size_t>(count)]; };
    for (unsigned index = 0; index < TwoStateTable::cases; ++index) {
        votes_for((index & TwoStateTable::centre) != 0, std::popcount(index & TwoStateTable::moore)) +=
            table[index] ? 1 : -1;
    }
    return [&](bool alive, int count) { return votes_for(alive, count) > 0; };
}

class CorrectedRule {
public:
    CorrectedRule(const TwoStateTable& table, const Rule& base) : base_(base) {
        for (unsigned index = 0; index < TwoStateTable::cases; ++index) {
            if (table[index] !=
                base((index & TwoStateTable::centre) != 0, std::popcount(index & TwoStateTable::moore))) {
                corrections_.push_back(
                    {(index >> 6) * slot_words, (index >> 3 & 7) * slot_words, (index & 7) * slot_words});
            }
        }
    }

    [[nodiscard]] const Rule& base() const { return base_; }
    [[nodiscard]] std::size_t corrections() const { return corrections_.size(); }

    /// `logic` is that of the base rule. It takes two rows at a time, which halves the cost of reading the corrections.
    template <class Target, class Logic>
    CELLWISE_INLINE void step(const Logic& logic, const ColumnStep column) const {
        using V = Vector<std::uint64_t, Target>;
        Circuit<Logic, V> circuit(logic);
        const Correction* const first = corrections_.data();
        const Correction* const last = first + corrections_.size();
        // The minterms of two pairs of rows, which take turns to be the newer.
        alignas(slot_words * sizeof(std::uint64_t)) std::array<std::uint64_t, 4 * row_words> minterms;
        std::uint64_t* older = minterms.data();
        std::uint64_t* newer = older + 2 * row_words;
        RowSum<V> above = split_row<Target>(column.read<V>(-1), older);
        RowSum<V> top = split_row<Target>(column.read<V>(0), older + row_words);
        for (std::int64_t r = 0; r < column.rows; r += 2, std::swap(older, newer)) {
            const RowSum<V> bottom = split_row<Target>(column.read<V>(r + 1), newer);
            V next_top = next_cells<Target>(circuit, above, top, bottom);
            const RowSum<V> below = split_row<Target>(column.read<V>(column.row_below_pair(r)), newer + row_words);
            V next_bottom = next_cells<Target>(circuit, top, bottom, below);
            for (const Correction* c = first; c != last; ++c) {
                next_top.raw ^= product<V>(older + c->above, older + row_words + c->middle, newer + c->below).raw;
                next_bottom.raw ^=
                    product<V>(older + row_words + c->above, newer + c->middle, newer + row_words + c->below).raw;
            }
            column.write_pair(r, next_top, next_bottom);
            above = bottom;
            top = below;
        }
    }

private:
    /// Each minterm has room for the widest vector, so that a `Correction` is the same for every instruction set.
    static constexpr std::uint32_t slot_words = 8;
    static constexpr std::size_t row_words = std::size_t{8} * slot_words;

    /// Where the minterm of each row of a neighbourhood is, in words from the row's first.
    struct Correction {
        std::uint32_t above;
        std::uint32_t middle;
        std::uint32_t below;
    };

    /// Stores the minterms of `cells`, and returns their sums.
    template <class Target, class V>
    CELLWISE_INLINE static RowSum<V> split_row(const RowCells<V>& cells, std::uint64_t* minterms) {
        split_by_centre(~(cells.west | cells.east), cells.centre, 0b000, minterms);
        split_by_centre(~cells.west & cells.east, cells.centre, 0b001, minterms);
        split_by_centre(cells.west & ~cells.east, cells.centre, 0b100, minterms);
        split_by_centre(cells.west & cells.east, cells.centre, 0b101, minterms);
        return sum_row<Target>(cells.west, cells.centre, cells.east);
    }

    /// `sides` shows where the west and east cells are as in `pattern`.
    template <class V>
    CELLWISE_INLINE static void split_by_centre(const V& sides, const V& centre, std::size_t pattern,
                                                std::uint64_t* minterms) {
        (sides & ~centre).store(minterms + pattern * slot_words);
        (sides & centre).store(minterms + (pattern | 0b010) * slot_words);
    }

    template <class V>
    CELLWISE_INLINE static V product(const std::uint64_t* a, const std::uint64_t* b, const std::uint64_t* c) {
        return V::load(a) & V::load(b) & V::load(c);
    }

    Rule base_;
    std::vector<Correction> corrections_;
};

} // namespace cellwise::life::detail
