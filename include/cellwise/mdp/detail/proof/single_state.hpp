// Solves in closed form a state that is on no cycle but its own self-loops.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/row_kind.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>

#include <algorithm>
#include <cmath>

namespace cellwise::mdp::detail {

/// Repeats `solve_single_state` in double-double arithmetic, for the rows that may be the best. `resting` is a row that
/// stays put and earns nothing, or `no_index`.
CELLWISE_NOINLINE inline void refine_single_state(Enclosure& known, Index state, Index resting) {
    const auto is_here = [state](Index next) { return next == state; };
    const Index first = known.table.first_row[state];
    const double estimate = known.value[state];
    const double least = estimate - known.error[state];
    Advantage best{-infinity};
    double most = -infinity;
    const auto offer = [&](Index row, Advantage advantage) {
        most = advantage.most() <= most ? most : advantage.most(); // A NaN is kept, so that the caller sees it.
        if (advantage.value > best.value) {
            best = advantage;
            known.policy[state] = row - first;
        }
    };
    for (Index row = first; row < known.table.first_row[state + 1] && most < infinity; ++row) {
        const RowValue q = known.row_value(row, is_here);
        const bool counts = !q.stays || (known.gamma < 1.0 && classify(state, known.outcomes(row)) & (gains | loses));
        if (counts && !q.trapped && q.value + q.rounding + q.inherited >= least) {
            offer(row, known.precise_advantage(state, row, is_here, true));
        }
    }
    if (resting != no_index && most < infinity) {
        offer(resting, {-estimate});
    }
    known.set_precise_value(state, two_sum(estimate, best.value));
    known.error[state] = (std::max)(most - best.value, best.error) * (1.0 + known.row_roundoff);
}

/// All that the state leads to must be solved. Its value is minus infinity if it cannot avoid a trap. Returns false if
/// it may be plus infinity, or too large to compute.
CELLWISE_INLINE bool solve_single_state(Enclosure& known, Index state, Tolerance tolerance) {
    // Plain doubles are used while their rounding takes no more than this share of the error that is still allowed.
    constexpr double most_rounding_share = 1.0 / 64;
    const Index first = known.table.first_row[state];
    const Index end = known.table.first_row[state + 1];
    RowValue best{-infinity};
    double most = -infinity;
    Index choice = first;
    Index resting = no_index;
    for (Index row = first; row < end; ++row) {
        const RowValue q = known.row_value(row, [state](Index next) { return next == state; });
        if (q.stays) {
            const int kind = classify(state, known.outcomes(row)) & (gains | loses);
            resting = kind == 0 ? (std::min)(resting, row) : resting;
            if (known.gamma == 1.0 && (kind & gains) != 0) {
                return false;
            }
            if (known.gamma == 1.0 || kind == 0) {
                continue;
            }
        }
        if (q.trapped) {
            continue;
        }
        if (!(std::abs(q.value) + q.rounding < largest_swept_value)) {
            return false;
        }
        most = (std::max)(most, q.value + q.rounding + q.inherited);
        if (q.value > best.value) {
            best = q;
            choice = row;
        }
    }
    if (first == end || (resting != no_index && best.value < 0.0)) { // In a tie, the row that moves is preferred.
        best = {};
        choice = first == end ? first : resting;
    }
    known.policy[state] = choice - first;
    known.value[state] = flushed(best.value);
    if (!is_finite(best.value)) {
        return true;
    }
    const double error = known.error[state] =
        (std::max)(most - best.value, best.rounding + best.inherited) * (1.0 + known.row_roundoff);
    if (error > 0.0 && error - best.inherited > most_rounding_share * (tolerance.at(best.value) / 2 - best.inherited)) {
        refine_single_state(known, state, resting);
        return is_finite(known.error[state]) && is_finite(known.value[state]);
    }
    return true;
}

} // namespace cellwise::mdp::detail
