// The error that a solve has to prove.
#pragma once

#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cmath>

namespace cellwise::mdp::detail {

/// A state of value v may be wrong by `absolute + relative * |v|`.
struct Tolerance {
    double absolute = 0.0;
    double relative = 0.0;

    [[nodiscard]] double at(double value) const { return absolute + relative * std::abs(value); }
};

/// Errors this small are always allowed beside a relative epsilon, which a value of 0 could otherwise not meet. It is
/// well above what the bounds allow for underflow.
inline constexpr double negligible_error = 1e-200;

inline Tolerance tolerance_of(const SolveOptions& options) {
    return {(std::max)(options.epsilon, options.relative_epsilon > 0.0 ? negligible_error : 0.0),
            options.relative_epsilon};
}

} // namespace cellwise::mdp::detail
