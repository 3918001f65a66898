// The checks that stand between a user's model and the solvers.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/model.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <vector>

namespace cellwise::mdp::detail {

using cellwise::detail::checked_probability;
using cellwise::detail::fail;
using cellwise::detail::is_finite;
using cellwise::detail::message;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The greatest relative error of one rounding.
inline constexpr double roundoff = 0x1p-53;

/// Larger values are left to the exact solver, since the sums of a sweep might overflow.
inline constexpr double largest_swept_value = 1e300;

/// The number of a state, a row or a transition, in 32 bits because many are stored. A row is one action of one state,
/// as in the transition matrix.
using Index = std::uint32_t;
inline constexpr Index no_index = 0xffff'ffff;

/// A flag for each state, or for each row.
using Flags = std::vector<std::uint8_t>;

/// Throws `std::length_error` unless `count` of `what` can be numbered by an `Index`, with two numbers left for
/// sentinels.
inline Index checked_index(std::uint64_t count, const char* what) {
    if (count > no_index - 2) {
        fail<std::length_error>({"the model has too many ", what, ": the limit is ", no_index - 2, ", not ", +count});
    }
    return static_cast<Index>(count);
}

/// What checking a model found out about it.
struct ModelStats {
    std::uint64_t rows = 0;
    std::uint64_t transitions = 0;
    std::size_t longest_row = 0;
    double largest_reward = 0.0; // in magnitude
    double defect = 0.0;         // the furthest that a row's computed sum is from 1
    bool can_end = false;        // some outcome is done, or some state terminal
    std::size_t roundings = 0;   // the most in one row's sums, where a backend does better than twice the longest row

    /// Counts a row of `length` outcomes, whose probabilities have that `sum`.
    void add_row(std::size_t length, double sum) {
        ++rows;
        transitions += length;
        longest_row = (std::max)(longest_row, length);
        defect = (std::max)(defect, std::abs(sum - 1.0));
    }
};

/// Checks one action's outcomes, passes each to `visit`, and adds them to `stats`.
template <Model M, class Visit>
void check_row(const M& model, std::size_t state, std::size_t action, ModelStats& stats, Visit visit) {
    const auto states = static_cast<std::size_t>(model.num_states());
    double sum = 0.0;
    std::size_t length = 0;
    for (const Outcome outcome : model.outcomes(state, action)) {
        const auto [probability, next, reward, done] = outcome;
        if (!is_finite(probability) || probability < 0.0) {
            fail({"state ", +state, ", action ", +action, ": a probability must be between 0 and 1, not ",
                  +probability});
        }
        if (next >= states) {
            fail({"state ", +state, ", action ", +action, ": next state ", +next, " is out of range, as there are ",
                  +states, " states"});
        }
        if (!is_finite(reward)) {
            fail({"state ", +state, ", action ", +action, ": a reward must be finite, not ", +reward});
        }
        sum += probability;
        ++length;
        stats.largest_reward = (std::max)(stats.largest_reward, std::abs(reward));
        stats.can_end = stats.can_end || done;
        visit(outcome);
    }
    if (std::abs(sum - 1.0) > cellwise::detail::probability_tolerance) {
        fail({"state ", +state, ", action ", +action, ": the probabilities sum to ", +sum, ", not 1"});
    }
    stats.add_row(length, sum);
}

template <Model M>
void check_row(const M& model, std::size_t state, std::size_t action, ModelStats& stats) {
    check_row(model, state, action, stats, [](const Outcome&) {});
}

/// Reads `count` states once, from `first` on. Throws `std::invalid_argument`, naming the state and action, at the
/// first fault.
template <Model M>
ModelStats check_states(const M& model, std::size_t first, std::size_t count, Heartbeat& heartbeat) {
    ModelStats stats;
    checked_index(count, "states");
    for (std::size_t state = first; state < first + count; ++state) {
        const auto actions = static_cast<std::size_t>(model.num_actions(state));
        checked_index(actions, "actions");
        stats.can_end = stats.can_end || actions == 0;
        for (std::size_t action = 0; action < actions; ++action) {
            check_row(model, state, action, stats);
            heartbeat.tick(stats.longest_row);
        }
    }
    return stats;
}

template <Model M>
ModelStats check_model(const M& model, Heartbeat& heartbeat) {
    return check_states(model, 0, static_cast<std::size_t>(model.num_states()), heartbeat);
}

template <Model M>
ModelStats check_model(const M& model) {
    Heartbeat silent;
    return check_model(model, silent);
}

/// Throws `std::invalid_argument`, naming `what`, if `value` is negative or NaN.
inline void check_tolerance(double value, const char* what) {
    if (!(value >= 0.0)) {
        fail({what, " must be 0 or more, not ", +value});
    }
}

inline void check_state(std::size_t state, std::size_t states) {
    if (state >= states) {
        fail<std::out_of_range>({"state ", +state, " is out of range, as there are ", +states, " states"});
    }
}

/// Throws `std::out_of_range` unless `model` has that state, with that action.
template <Model M>
void check_action(const M& model, std::size_t state, std::size_t action) {
    check_state(state, model.num_states());
    if (action >= model.num_actions(state)) {
        fail<std::out_of_range>(
            {"action ", +action, " is out of range, as state ", +state, " has ", model.num_actions(state), " actions"});
    }
}

inline void check_length(std::size_t length, std::size_t states, const char* what) {
    if (length != states) {
        fail({what, " must have one entry for each of the ", +states, " states, not ", +length});
    }
}

/// Throws `std::invalid_argument` unless `policy` names an action of each state that has any.
template <Model M>
void check_policy(const M& model, std::span<const std::size_t> policy, const char* what = "the policy") {
    check_length(policy.size(), static_cast<std::size_t>(model.num_states()), what);
    for (std::size_t state = 0; state < policy.size(); ++state) {
        const auto actions = static_cast<std::size_t>(model.num_actions(state));
        if (actions > 0 && policy[state] >= actions) {
            fail({what, " picks action ", policy[state], " in state ", +state, ", which has ", +actions, " actions"});
        }
    }
}

} // namespace cellwise::mdp::detail
