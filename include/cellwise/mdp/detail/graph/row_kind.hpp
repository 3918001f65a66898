// What one row can do, which is decided without rounding.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/model.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// Bits that say what a row can do: end the episode, move to another state, and have a positive or a negative expected
/// reward. With neither of the last two, that reward is exactly 0. With both, its sign could not be determined.
enum RowKind : std::uint8_t { ends = 1, moves = 2, gains = 4, loses = 8 };

/// A sum of products, as a floating-point expansion: each rounding error is kept as a further term, and the largest
/// term then has the sign of the sum.
class Expansion {
public:
    void add_product(double a, double b) {
        const DoubleDouble product = two_product(a, b);
        underflows_ = underflows_ || (a != 0.0 && b != 0.0 && std::abs(product.high) < inexact_below);
        overflows_ = overflows_ || !is_finite(product.low);
        add(product.low);
        add(product.high);
    }

    /// As `RowKind` bits.
    [[nodiscard]] int sign() const {
        const double sum = terms_.empty() ? 0.0 : terms_.back();
        if (overflows_ || (underflows_ && std::abs(sum) < inexact_below)) {
            return gains | loses;
        }
        return sum > 0.0 ? gains : sum < 0.0 ? loses : 0;
    }

private:
    static constexpr double inexact_below = 0x1p-900; // the error of a smaller product may underflow

    void add(double carry) {
        std::size_t kept = 0;
        for (const double term : terms_) {
            const DoubleDouble sum = two_sum(carry, term);
            carry = sum.high;
            terms_[kept] = sum.low;
            kept += sum.low != 0.0 ? 1 : 0;
        }
        terms_.resize(kept);
        terms_.resize(kept + (carry != 0.0 && is_finite(carry) ? 1 : 0), carry);
        overflows_ = overflows_ || !is_finite(carry);
    }

    std::vector<double> terms_;
    bool underflows_ = false;
    bool overflows_ = false;
};

/// The `RowKind` bits of a row of `state`.
template <OutcomeRange Outcomes>
std::uint8_t classify(Index state, const Outcomes& outcomes) {
    int kind = 0;
    for (const Outcome& outcome : outcomes) {
        kind |= outcome.done ? ends : outcome.next_state != state ? moves : 0;
        kind |= outcome.reward > 0.0 ? gains : outcome.reward < 0.0 ? loses : 0;
    }
    if ((kind & gains) != 0 && (kind & loses) != 0) {
        Expansion mean;
        for (const Outcome& outcome : outcomes) {
            mean.add_product(outcome.probability, outcome.reward);
        }
        kind = (kind & (ends | moves)) | mean.sign();
    }
    return static_cast<std::uint8_t>(kind);
}

} // namespace cellwise::mdp::detail
