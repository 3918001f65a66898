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
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/logic.hpp>
#include <cellwise/life/detail/rules/two_state_logic.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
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
CELLWISE_INLINE void run_base_case(const Logic& rule, BaseCaseRows& rows, int generations) {
    Circuit<Logic, Vector<std::uint64_t, Target>> circuit(rule);
    for (int g = 0; g < generations; ++g) {
        step_base_case<Target>(circuit, rows);
    }
}

/// A `ColumnLogic` does not work in place. So two buffers take turns, each with a vector above the rows and one below.
template <class Target, ColumnLogic Logic>
CELLWISE_INLINE void run_base_case(const Logic& rule, BaseCaseRows& rows, int generations) {
    using V = Vector<std::uint64_t, Target>;
    constexpr std::size_t count = 2 * leaf_side;
    alignas(Target::bytes) std::array<std::array<std::uint64_t, count + 2 * V::size>, 2> buffers;
    std::uint64_t* from = buffers[0].data() + V::size;
    std::uint64_t* to = buffers[1].data() + V::size;
    std::copy_n(rows.data(), count, from);
    for (int g = 0; g < generations; ++g, std::swap(from, to)) {
        const V first = V::load(from);
        const V bottom = V::load(from + count - V::size);
        window<Target, V::size - 1>(bottom, bottom).store(from - V::size);
        window<Target, 1>(first, first).store(from + count);
        rule.step(Target::kernel, ColumnStep{from, from, from, to, V::size, count / V::size});
    }
    std::copy_n(from, count, rows.data());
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
    run_base_case<Target>(rule, rows, generations);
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

    /// The same for any two-state rule. This compiles all the kernels.
    template <std::same_as<TwoStateTable> Table>
    LeafStepper(const Table& table, Kernel kernel) : LeafStepper(nearest_life_like(table), kernel) {
        if (!totalistic(table)) {
            other_ = std::make_shared<const TwoStateLogic>(table);
            run_ = &run<Table>;
        }
    }

    // Moving copies, so that a plane that has been moved from keeps its rule.
    LeafStepper(const LeafStepper&) = default;
    LeafStepper& operator=(const LeafStepper&) = default;
    ~LeafStepper() = default;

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

    /// `Logic` is `Conway`, `RulePolynomial` or `TwoStateTable`.
    template <class Logic>
    static void run(const LeafStepper& self, const FourLeaves& leaves, int generations, LeafRows& middle) {
        dispatch(self.kernel_, [&]<class Target>(Target) {
            if constexpr (std::same_as<Logic, Conway>) {
                step_leaves<Target>(Conway{}, leaves, generations, middle);
            } else if constexpr (std::same_as<Logic, RulePolynomial>) {
                step_leaves<Target>(self.polynomial_, leaves, generations, middle);
            } else {
                step_leaves<Target>(*self.other_, leaves, generations, middle);
            }
        });
    }

    Rule rule_;
    RulePolynomial polynomial_;
    std::shared_ptr<const TwoStateLogic> other_; // null if the rule is Life-like
    Kernel kernel_;
    Function run_;
};

} // namespace cellwise::life::detail::hashlife
