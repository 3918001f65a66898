// One generation of a board that is one word wide, in place and with no buffer.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/bounded/stencil.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/logic.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail {

/// A kernel's job, for a band that is one word wide and at least one vector tall. A vector holds consecutive rows, so
/// the sums of the rows above and below are those of the rows themselves, moved by one lane.
template <bool Wraps>
struct NarrowSweep {
    Band band;

    template <class Logic>
        requires(!ColumnLogic<Logic>)
    static void run(const Logic& logic, Kernel kernel, const NarrowSweep& job) {
        dispatch(kernel, [&]<class Target>(Target) {
            if constexpr (Wraps && Target::bytes >= 32) {
                // With no spare bits, the compiler drops the mask, and rotates in fewer instructions.
                if (job.band.spare_bits == 0) {
                    job.sweep<Target>(logic, 0);
                    return;
                }
            }
            job.sweep<Target>(logic, job.band.spare_bits);
        });
    }

private:
    template <class Target, class Logic>
    CELLWISE_INLINE void sweep(const Logic& logic, int spare_bits) const {
        using V = Vector<CellWord, Target>;
        constexpr auto lanes = std::int64_t{V::size};
        Circuit<Logic, V> circuit(logic);
        const int last_bit = cells_per_word - 1 - spare_bits;
        const V mask = broadcast<Target, V>(~CellWord{0} >> spare_bits);
        const CellWord above = *band.above;
        const CellWord below = *band.below;
        CellWord* const end = band.cells + band.rows;
        CellWord* const rest = end - (band.rows & (lanes - 1));

        // Left-over rows are done in a vector that overlaps the one before. So it is computed first, and stored last.
        std::array<CellWord, V::size> overlap;
        for (bool is_overlap = rest != end;; is_overlap = false) {
            const CellWord* from = is_overlap ? end - lanes : band.cells;
            const CellWord* const stop = is_overlap ? end : rest;
            CellWord* to = is_overlap ? overlap.data() : band.cells;
            const V before = broadcast<Target, V>(is_overlap ? from[-1] : above);
            const V after = broadcast<Target, V>(stop != end ? *stop : below);
            // One vector can hold both of those rows: the first lane is read for one, and the last for the other.
            const RowSum<V> outer = sum_whole_rows<Target, Wraps>(window<Target, lanes / 2>(after, before), last_bit);
            RowSum<V> here = sum_whole_rows<Target, Wraps>(V::load(from), last_bit);
            RowSum<V> up =
                moved<Target, lanes - 1>(lanes > 1 ? outer : sum_whole_rows<Target, Wraps>(before, last_bit), here);
            for (from += lanes; from != stop; from += lanes, to += lanes) {
                const RowSum<V> next = sum_whole_rows<Target, Wraps>(V::load(from), last_bit);
                (next_cells<Target>(circuit, up, here, moved<Target, 1>(here, next)) & mask).store(to);
                up = moved<Target, lanes - 1>(here, next);
                here = moved<Target, 0>(next, next);
            }
            (next_cells<Target>(circuit, up, here, moved<Target, 1>(here, outer)) & mask).store(to);
            if (!is_overlap) {
                break;
            }
        }
        if (rest != end) {
            V::load(overlap.data()).store(end - lanes);
        }
    }

    template <class Target, std::size_t First, class V>
    CELLWISE_INLINE static RowSum<V> moved(const RowSum<V>& a, const RowSum<V>& b) {
        return {window<Target, First>(a.cells, b.cells),
                {window<Target, First>(a.sides.ones, b.sides.ones), window<Target, First>(a.sides.twos, b.sides.twos)},
                {window<Target, First>(a.all.ones, b.all.ones), window<Target, First>(a.all.twos, b.all.twos)}};
    }
};

} // namespace cellwise::life::detail
