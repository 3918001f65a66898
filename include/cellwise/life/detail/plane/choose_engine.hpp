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
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/states/state_stepper.hpp>

#include <cstdint>
#include <memory>

namespace cellwise::life::detail {

/// The base case for a rule of two states and radius 1, which HashLife runs with a bit for each cell. Any other rule
/// gets Conway's, which is then never called.
template <class Stepper = hashlife::LeafStepper>
Stepper bit_stepper(const AnyRule& rule, Kernel kernel) {
    const TwoStateTable* table = two_state_table(RuleAccess::data(rule));
    return Stepper(table != nullptr ? *table : table_of(Rule{}), kernel);
}

/// The engine for a rule, or none if `bit_stepper` runs it. Throws `std::invalid_argument` if the rule fills empty
/// space. The engines are parameters so that only a program that calls this compiles them.
template <class Tree = TreeEngine<hashlife::ByteLeaf, hashlife::ByteStepper<hashlife::ByteLeaf>>,
          class Wide = sparse::GridEngine<StateStepper>>
OptionalEngine choose_engine(const AnyRule& rule, std::uint64_t memory_limit, Kernel kernel) {
    if (fills_empty_space(RuleAccess::data(rule))) {
        fail({"rule ", to_string(rule),
              " is a B0 rule, or like one: it would fill an unbounded plane; run it on a bounded board"});
    }
    if (two_state_table(RuleAccess::data(rule)) != nullptr) {
        return {};
    }
    if (rule.radius() > 1) {
        return OptionalEngine(std::make_unique<const Wide>(rule, memory_limit, kernel));
    }
    return OptionalEngine(std::make_unique<const Tree>(rule, memory_limit, kernel));
}

} // namespace cellwise::life::detail
