// The innermost loop of a bounded board, which goes down a column of vectors.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/logic.hpp>

#include <cstdint>

namespace cellwise::life::detail {

/// The sums of the words `cells`, given the word before each and the word after each.
template <class Target, class V>
CELLWISE_INLINE RowSum<V> sum_words(const V& before, const V& cells, const V& after) {
    // `cells + cells` is `cells << 1`, but a processor can run more additions than shifts in a cycle.
    return sum_row<Target>((cells + cells) | before >> 63, cells, cells >> 1 | after << 63);
}

/// The sums of rows that each fit one lane, and end at `last_bit`. On a torus a row's neighbours are its rotations. The
/// sums beyond `last_bit` mean nothing.
template <class Target, bool Wraps, class V>
CELLWISE_INLINE RowSum<V> sum_whole_rows(const V& cells, [[maybe_unused]] int last_bit) {
    if constexpr (Wraps) {
        const V doubled = has_rotate<Target> ? cells << 1 : cells + cells;
        return sum_row<Target>(doubled | cells >> last_bit, cells, cells >> 1 | cells << last_bit);
    } else {
        return sum_row<Target>(cells + cells, cells, cells >> 1);
    }
}

/// Computes the next generation of `rows` vectors, at least one, from top to bottom. A row is then summed once, and its
/// sum stays in registers while it serves as the row below, the row itself and the row above.
///
/// `a` is the sum of the row above the first. `column.read()` returns the sum of each row after that in turn, and
/// `column.write(cells)` takes each result.
template <class Target, class Circuit, class V, class Column>
CELLWISE_INLINE void step_column(Circuit& circuit, RowSum<V>&& a, Column& column, std::int64_t rows) {
    RowSum<V> b = column.read();
    // Unrolled three times, with a, b and c changing roles, so that no sum is copied between registers.
    for (;;) {
        const RowSum<V> c = column.read();
        column.write(next_cells<Target>(circuit, a, b, c));
        if (--rows == 0) {
            break;
        }
        a = column.read();
        column.write(next_cells<Target>(circuit, b, c, a));
        if (--rows == 0) {
            break;
        }
        b = column.read();
        column.write(next_cells<Target>(circuit, c, a, b));
        if (--rows == 0) {
            break;
        }
    }
}

/// A kernel's job: one generation of a rectangle of at least one word, from one buffer to another. The width is rounded
/// up to whole vectors. The row above, the row below and one word on each side are read too.
struct Stencil {
    const CellWord* from;
    CellWord* to;
    std::int64_t stride; // words from the start of one row to the start of the next
    std::int64_t words;
    std::int64_t rows;

    template <class Logic>
    static void run(const Logic& logic, Kernel kernel, const Stencil& job) {
        dispatch(kernel, [&]<class Target>(Target) { job.apply<Target>(logic); });
    }

    template <ColumnLogic Logic>
    static void run(const Logic& logic, Kernel kernel, const Stencil& job) {
        for (std::int64_t x = 0; x < job.words; x += lanes_of(kernel)) {
            const CellWord* const from = job.from + x;
            logic.step(kernel, ColumnStep{from - 1, from, from + 1, job.to + x, job.stride, job.rows});
        }
    }

    template <class Target, class Logic>
    CELLWISE_INLINE void apply(const Logic& logic) const {
        using V = Vector<CellWord, Target>;
        Circuit<Logic, V> circuit(logic);
        const Stencil area = *this; // in locals, which the compiler need not reload after every store
        for (std::int64_t x = 0; x < area.words; x += std::int64_t{V::size}) {
            Column<Target> column{area.from + x - area.stride, area.to + x, area.stride};
            step_column<Target>(circuit, column.read(), column, area.rows);
        }
    }

private:
    template <class Target>
    struct Column {
        using V = Vector<CellWord, Target>;

        const CellWord* from;
        CellWord* to;
        std::int64_t stride;

        CELLWISE_INLINE RowSum<V> read() {
            const CellWord* const at = from;
            from += stride;
            return sum_words<Target>(V::load(at - 1), V::load(at), V::load(at + 1));
        }
        CELLWISE_INLINE void write(const V& cells) {
            cells.store(to);
            to += stride;
        }
    };
};

} // namespace cellwise::life::detail
