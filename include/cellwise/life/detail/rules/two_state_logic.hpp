// Picks the quickest kernel for a two-state table.
//
// Whatever compiles a kernel is a template, so that a program pays only for those that it calls.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/rules/byte_shuffles.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/corrected_rule.hpp>
#include <cellwise/life/detail/rules/logic.hpp>
#include <cellwise/life/detail/rules/lookup_rule.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>
#include <cellwise/life/rule.hpp>

#include <concepts>
#include <cstddef>

namespace cellwise::life::detail {

/// A `ColumnLogic`. Threads may share one.
class TwoStateLogic {
public:
    explicit TwoStateLogic(const TwoStateTable& table)
        : lookup_(table), corrected_(cheapest_corrections(table)), polynomial_(corrected_.base()), has_b0_(table[0]) {}

    /// Returns `use(logic)`. That is `Conway` or a `RulePolynomial` if the rule is Life-like, and otherwise this
    /// object. It lasts as long as this object does.
    template <class Use>
    auto visit(const Use& use) const {
        if (corrected_.corrections() != 0) {
            return use(*this);
        }
        return corrected_.base() == Rule{} ? use(conway) : use(polynomial_);
    }

    /// The result keeps a reference to this object.
    template <class Job = Stencil>
    [[nodiscard]] ErasedKernel<Job, void> stencil() const {
        return visit([](const auto& logic) { return ErasedKernel<Job, void>(&logic); });
    }

    /// `Kernels` or `BatchKernels`, which likewise keep a reference.
    template <class AllKernels>
    [[nodiscard]] AllKernels kernels(Kernel widest) const {
        return visit([&](const auto& logic) { return AllKernels(logic, has_b0_, widest); });
    }

    template <std::same_as<ColumnStep> Job>
    CELLWISE_NOINLINE void step(Kernel kernel, const Job& column) const {
        if (has_byte_shuffles(kernel) && cost_of(corrected_) > lookup_cost) {
            dispatch(kernel, [&]<class Target>(Target) {
                if constexpr (has_byte_shuffles(Target::kernel)) {
                    lookup_.step<Target>(column);
                }
            });
        } else if (corrected_.base() == Rule{}) {
            dispatch(kernel, [&]<class Target>(Target) { corrected_.step<Target>(conway, column); });
        } else {
            dispatch(kernel, [&]<class Target>(Target) { corrected_.step<Target>(polynomial_, column); });
        }
    }

private:
    static constexpr Conway conway{};

    /// Costs are in the time of one correction, as measured with AVX2.
    static constexpr std::size_t conway_cost = 7;
    static constexpr std::size_t polynomial_cost = 11;
    static constexpr std::size_t lookup_cost = 24;

    static std::size_t cost_of(const CorrectedRule& rule) {
        return (rule.base() == Rule{} ? conway_cost : polynomial_cost) + rule.corrections();
    }

    /// A Life-like rule is its own base, since the kernels that need no corrections are quicker than any of these.
    static CorrectedRule cheapest_corrections(const TwoStateTable& table) {
        const CorrectedRule nearest(table, nearest_life_like(table));
        const CorrectedRule from_conway(table, Rule{});
        return nearest.corrections() != 0 && cost_of(from_conway) < cost_of(nearest) ? from_conway : nearest;
    }

    LookupRule lookup_;
    CorrectedRule corrected_;
    RulePolynomial polynomial_; // of the base rule
    bool has_b0_;
};

} // namespace cellwise::life::detail
