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

#include <concepts>
#include <cstdint>
#include <memory>

namespace cellwise::life::detail {

/// Whether HashLife can run the rule with a bit for each cell.
inline bool runs_on_bits(const AnyRule& rule) { return rule.life_like().has_value(); }

/// The base case for a rule that `runs_on_bits`. Any other gets Conway's, which is then never called.
template <std::same_as<AnyRule> R>
hashlife::LeafStepper bit_stepper(const R& rule, Kernel kernel) {
    return {rule.life_like().value_or(Rule{}), kernel};
}

/// The engine for a rule, or none if it `runs_on_bits`. Throws `std::invalid_argument` if the rule fills empty space.
template <std::same_as<AnyRule> R>
OptionalEngine choose_engine(const R& rule, std::uint64_t memory_limit, Kernel kernel) {
    if (fills_empty_space(RuleAccess::data(rule))) {
        fail({"rule ", to_string(rule),
              " is a B0 rule, or like one: it would fill an unbounded plane; run it on a bounded board"});
    }
    if (runs_on_bits(rule)) {
        return {};
    }
    // Naming the engines through `R` keeps them from being instantiated until this function is.
    using Tree = std::enable_if_t<sizeof(R) != 0, TreeEngine<hashlife::ByteLeaf, hashlife::ByteStepper>>;
    using Wide = std::enable_if_t<sizeof(R) != 0, GridEngine<StateStepper>>;
    if (rule.radius() == 1 && !std::holds_alternative<RangeRule>(RuleAccess::data(rule).form)) {
        return OptionalEngine(std::make_unique<const Tree>(rule, memory_limit));
    }
    return OptionalEngine(std::make_unique<const Wide>(rule, memory_limit, kernel));
}

} // namespace cellwise::life::detail
