// Picks the circuit for a two-state table.
#pragma once

#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/logic.hpp>

namespace cellwise::life::detail {

class TwoStateLogic {
public:
    explicit TwoStateLogic(const TwoStateTable& table) : polynomial_(totalistic(table).value()) {}

    /// The result keeps a reference to this object.
    [[nodiscard]] ErasedKernel<Stencil, void> stencil() const { return ErasedKernel<Stencil, void>(&polynomial_); }

private:
    RulePolynomial polynomial_;
};

} // namespace cellwise::life::detail
