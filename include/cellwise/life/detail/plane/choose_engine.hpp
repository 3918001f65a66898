// Picks how a Plane runs an AnyRule.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/byte_leaf.hpp>
#include <cellwise/life/detail/hashlife/byte_stepper.hpp>
#include <cellwise/life/detail/hashlife/leaf_stepper.hpp>
#include <cellwise/life/detail/plane/engine.hpp>
#include <cellwise/life/detail/plane/grid_engine.hpp>
#include <cellwise/life/detail/plane/tree_engine.hpp>
#include <cellwise/life/detail/rules/tabulate.hpp>
#include <cellwise/life/detail/states/state_stepper.hpp>

#include <cstdint>
#include <memory>
#include <variant>

namespace cellwise::life::detail {

/// Whether HashLife can run the rule with a bit for each cell.
inline bool runs_on_bits(const AnyRule& rule) { return rule.state_count() == 2 && rule.radius() == 1; }

/// What a rule of radius 1, in any form, does with the cells in states 0 and 1.
inline TwoStateTable two_state_part(const AnyRule& rule) {
    const auto* table = std::get_if<TwoStateTable>(&RuleAccess::data(rule).form);
    return table != nullptr ? *table : Probe(rule.state_count(), 1).table(rule);
}

/// The base case for a rule that `runs_on_bits`. Any other gets Conway's, which is then never called.
template <class Stepper = hashlife::LeafStepper>
Stepper bit_stepper(const AnyRule& rule, Kernel kernel) {
    return Stepper(runs_on_bits(rule) ? two_state_part(rule) : table_of(Rule{}), kernel);
}

/// The engine for a rule, or none if it `runs_on_bits`. Throws `std::invalid_argument` if the rule fills empty space.
/// The engines are parameters so that only a program that calls this compiles them.
template <class Tree = TreeEngine<hashlife::ByteLeaf, hashlife::ByteStepper<hashlife::ByteLeaf>>,
          class Wide = sparse::GridEngine<StateStepper>>
OptionalEngine choose_engine(const AnyRule& rule, std::uint64_t memory_limit, Kernel kernel) {
    if (fills_empty_space(RuleAccess::data(rule))) {
        fail({"rule ", to_string(rule),
              " is a B0 rule, or like one: it would fill an unbounded plane; run it on a bounded board"});
    }
    if (runs_on_bits(rule)) {
        return {};
    }
    if (rule.radius() > 1) {
        return OptionalEngine(std::make_unique<const Wide>(rule, memory_limit, kernel));
    }
    // Larger than Life of radius 1 is a Generations rule.
    const AnyRule form = std::holds_alternative<RangeRule>(RuleAccess::data(rule).form)
                             ? RuleAccess::from_data(rule_of_table(two_state_part(rule), rule.state_count()))
                             : rule;
    return OptionalEngine(std::make_unique<const Tree>(form, memory_limit, kernel));
}

} // namespace cellwise::life::detail
