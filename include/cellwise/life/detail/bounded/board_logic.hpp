// What a `Stepper` makes of its rule, to run it on a `BitGrid`.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/logic.hpp>
#include <cellwise/life/detail/rules/two_state_logic.hpp>
#include <cellwise/life/rule.hpp>

#include <concepts>
#include <memory>
#include <type_traits>

namespace cellwise::life::detail {

/// For a Life-like rule. `Logic` is `Conway` if the rule's type says so, and otherwise `RulePolynomial`.
template <class Logic>
class LifeLikeBoardLogic {
public:
    explicit LifeLikeBoardLogic(const Rule& rule)
        : logic_(logic_of(rule)), is_conway_(rule == Rule{}), has_b0_(rule(false, 0)) {}

    /// Conway's rule runs on its own circuit even when it is given as another type.
    template <class AllKernels>
    [[nodiscard]] AllKernels kernels(Kernel widest) const {
        static constexpr Conway conway;
        if (std::same_as<Logic, Conway> || is_conway_) {
            return {conway, false, widest};
        }
        return {logic_, has_b0_, widest};
    }

private:
    static Logic logic_of([[maybe_unused]] const Rule& rule) {
        if constexpr (std::same_as<Logic, Conway>) {
            return Conway{};
        } else {
            return RulePolynomial(rule);
        }
    }

    Logic logic_;
    bool is_conway_;
    bool has_b0_;
};

/// For an `AnyRule`.
class AnyBoardLogic {
public:
    explicit AnyBoardLogic(const AnyRule& rule) {
        if (const TwoStateTable* table = two_state_table(RuleAccess::data(rule))) {
            logic_ = std::make_shared<const TwoStateLogic>(*table);
        }
    }

    /// Whether the rule has two states and a radius of 1.
    [[nodiscard]] bool has_kernels() const { return logic_ != nullptr; }

    template <class AllKernels>
    [[nodiscard]] AllKernels kernels(Kernel widest) const {
        return logic_->kernels<AllKernels>(widest);
    }

private:
    std::shared_ptr<const TwoStateLogic> logic_;
};

template <class R>
using BoardLogic = std::conditional_t<LifeRule<R>, LifeLikeBoardLogic<LogicFor<R>>, AnyBoardLogic>;

} // namespace cellwise::life::detail
