// The base case: runs 64 x 64 cells for up to 16 generations, and keeps the 32 x 32 in the middle.
//
// A row is one 64-bit lane. With n lanes to a vector, the rows are cut into n bands, and vector i holds row i of each
// band. The rows above and below those of a vector are then simply the vectors before and after it, and only the first
// and last vectors need their lanes rotated.
//
// Cells at the edge of the 64 x 64 get wrong neighbours. The error spreads one cell a generation, so in 16 generations
// it does not reach the middle.
#pragma once

#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/hashlife/bit_leaf.hpp>
#include <cellwise/life/detail/rules/logic.hpp>
#include <cellwise/life/rule.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace cellwise::life::detail::hashlife {

template <class Target, class V>
CELLWISE_INLINE RowSum<V> sum_lanes(const V& cells) {
    return sum_row<Target>(cells + cells, cells, cells >> 1);
}

/// 64 rows, in the order in which vectors hold them.
using BaseCaseRows = std::array<std::uint64_t, 2 * leaf_side>;

/// One generation, in place.
template <class Target, class RuleCircuit>
CELLWISE_INLINE void step_base_case(RuleCircuit& rule, BaseCaseRows& rows) {
    using V = Vector<std::uint64_t, Target>;
    constexpr std::size_t last = 2 * leaf_side - V::size;
    const V first = V::load(rows.data());
    const V bottom = V::load(&rows[last]);
    RowSum<V> above = sum_lanes<Target>(window<Target, V::size - 1>(bottom, bottom));
    RowSum<V> row = sum_lanes<Target>(first);
    CELLWISE_UNROLL
    for (std::size_t i = 0; i < last; i += V::size) {
        const RowSum<V> below = sum_lanes<Target>(V::load(&rows[i + V::size]));
        next_cells<Target>(rule, above, row, below).store(&rows[i]);
        above = row;
        row = below;
    }
    next_cells<Target>(rule, above, row, sum_lanes<Target>(window<Target, 1>(first, first))).store(&rows[last]);
}

template <class Target, class Logic>
CELLWISE_INLINE void step_leaves(const Logic& rule, const FourLeaves& leaves, int generations, LeafRows& middle) {
    constexpr std::size_t lanes = Vector<std::uint64_t, Target>::size;
    constexpr std::size_t band = 2 * leaf_side / lanes;
    constexpr auto place = [](std::size_t r) { return r % band * lanes + r / band; };

    alignas(Target::bytes) BaseCaseRows rows;
    CELLWISE_UNROLL
    for (std::size_t r = 0; r < leaf_side; ++r) {
        rows[place(r)] = (*leaves[0])[r] | std::uint64_t{(*leaves[1])[r]} << leaf_side;
        rows[place(r + leaf_side)] = (*leaves[2])[r] | std::uint64_t{(*leaves[3])[r]} << leaf_side;
    }
    Circuit<Logic, Vector<std::uint64_t, Target>> circuit(rule);
    for (int g = 0; g < generations; ++g) {
        step_base_case<Target>(circuit, rows);
    }
    CELLWISE_UNROLL
    for (std::size_t r = 0; r < leaf_side; ++r) {
        middle[r] = static_cast<std::uint32_t>(rows[place(r + leaf_side / 2)] >> leaf_side / 2);
    }
}

/// Calls `step_leaves` for one rule and one instruction set.
class LeafStepper {
public:
    /// Takes any `R` that converts to `Rule`. The kernels are compiled where this is called, and only those that a rule
    /// of type `R` can need. `kernel` must have passed `checked_kernel`.
    template <std::convertible_to<Rule> R>
    LeafStepper(R rule, Kernel kernel)
        : rule_(std::move(rule)), polynomial_(rule_), kernel_(kernel), run_(choose_kernel<LogicFor<R>>(rule_)) {}

    [[nodiscard]] Rule rule() const { return rule_; }

    void operator()(const FourLeaves& leaves, int generations, LeafRows& middle) const {
        run_(*this, leaves, generations, middle);
    }

private:
    using Function = void (*)(const LeafStepper&, const FourLeaves&, int, LeafRows&);

    /// Conway's rule runs on its own circuit even when it is given as a `Rule`.
    template <class Logic>
    static Function choose_kernel(const Rule& rule) {
        return rule == Rule{} ? &run<Conway> : &run<Logic>;
    }

    template <class Logic>
    static void run(const LeafStepper& self, const FourLeaves& leaves, int generations, LeafRows& middle) {
        dispatch(self.kernel_, [&]<class Target>(Target) {
            if constexpr (std::same_as<Logic, Conway>) {
                step_leaves<Target>(Conway{}, leaves, generations, middle);
            } else {
                step_leaves<Target>(self.polynomial_, leaves, generations, middle);
            }
        });
    }

    Rule rule_;
    RulePolynomial polynomial_;
    Kernel kernel_;
    Function run_;
};

} // namespace cellwise::life::detail::hashlife
