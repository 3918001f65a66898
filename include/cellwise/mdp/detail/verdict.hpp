// Completes a solver's result, and says in words why there is no proof and what to do next.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace cellwise::mdp::detail {

/// Discounted sweeps in plain doubles can usually prove an error of this share of the largest value.
inline constexpr double sweep_precision = 1e-9;

/// It leaves out infinite values.
inline double largest_magnitude(std::span<const double> values) {
    double largest = 0.0;
    for (const double value : values) {
        largest = std::abs(value) > largest && is_finite(value) ? std::abs(value) : largest;
    }
    return largest;
}

/// Whether the bound is within a few units in the last place of the largest value, so that no method could do much
/// better.
inline bool at_double_precision(const Solution& solution) {
    return solution.error_bound <= 3 * roundoff * largest_magnitude(solution.values) + negligible_error;
}

/// Makes `found` the best result, unless `best` has a smaller bound. Either way the status is that of `found`.
inline void keep_better(Solution& best, Solution found) {
    best.status = found.status;
    if (found.error_bound <= best.error_bound || found.status == Status::proved) {
        best = std::move(found);
    }
}

inline std::string explain_infinite(const Solution& solution, const SolveMonitor& monitor) {
    const bool pays = (solution.values[solution.witness] > 0.0) != monitor.options.minimize;
    const bool any_finite = std::any_of(solution.values.begin(), solution.values.end(), is_finite);
    return message(
        {"the value of state ", solution.witness, " is infinite: ",
         !pays ? "it can never end, and every cycle open to it costs for ever. Give it a way to end"
         : monitor.gain_is_rounding ? "it lies on a cycle whose rewards cancel but for a rounding error, as shaping "
                                      "rewards do. Make each step cost a little, such as 1e-9"
                                    : "it lies on a cycle that pays for ever. Let that cycle end",
         monitor.takes_discount ? ", use a gamma below 1, or ask for the reward per step with solve_average" : "",
         !any_finite ? ""
         : is_finite(solution.error_bound)
             ? message({". The error of the finite values is at most ", solution.error_bound})
             : ". No error bound was proved for the other states"});
}

inline std::string explain_precision(const Solution& solution, const SolveMonitor& monitor, const std::string& bound) {
    const double largest = largest_magnitude(solution.values);
    const bool bounded = is_finite(solution.error_bound);
    if (monitor.memory.refused && !at_double_precision(solution)) {
        return message({"max_memory is too small for this model: ", bound, ". Try ",
                        (std::max)(monitor.memory.ample, 2 * monitor.options.max_memory)});
    }
    if (!bounded &&
        !(largest < largest_swept_value && std::all_of(solution.values.begin(), solution.values.end(), is_finite))) {
        return message({"the values are too large for doubles: ", bound, ". Scale the rewards down"});
    }
    if (bounded && monitor.options.relative_epsilon > 4 * roundoff) {
        return message(
            {"some value is too near 0 for the relative epsilon: ", bound, ". Ask for an epsilon of that size too"});
    }
    if (solution.error_bound <= sweep_precision * largest + negligible_error) {
        return message({"epsilon ", monitor.options.epsilon, " is finer than doubles allow for values as large as ",
                        largest, ": ", bound, ". Ask for an epsilon of that size, or for a relative one"});
    }
    return message({"some policy's episodes are so long that rounding swamps the proof: ", bound, ". ",
                    bounded ? "Ask for an epsilon of that size, or remove" : "Remove",
                    " the probabilities that are nearly 0", monitor.takes_discount ? ", or use a smaller gamma" : ""});
}

inline std::string explain(const Solution& solution, const SolveMonitor& monitor) {
    std::string bound = is_finite(solution.error_bound) ? message({"the error is at most ", solution.error_bound})
                                                        : message({"no error bound was proved"});
    switch (solution.status) {
    case Status::proved: break;
    case Status::infinite: return explain_infinite(solution, monitor);
    case Status::undefined:
        return message({"the value of state ", solution.witness,
                        " may be undefined: it lies on a cycle whose gains and losses cancel, as shaping rewards do. "
                        "Make each step cost a little, such as 1e-9",
                        monitor.takes_discount ? ", or use a gamma below 1" : ""});
    case Status::precision_limit: return explain_precision(solution, monitor, bound);
    case Status::iteration_limit:
        return message({"the iteration limit of ", solution.iterations, " was reached: ", bound, ". Raise the limit"});
    case Status::stopped: return message({"stopped at iteration ", solution.iterations, ": ", bound});
    }
    return bound;
}

/// Those that do not depend on the model.
inline void check_options(const SolveOptions& options) {
    checked_probability(options.gamma, "gamma");
    check_tolerance(options.epsilon, "epsilon");
    checked_probability(options.relative_epsilon, "the relative epsilon");
    cellwise::detail::checked_kernel(options.kernel);
}

/// Fills in the members that follow from the status.
inline void complete(Solution& solution, const SolveMonitor& monitor) {
    solution.converged = solution.status == Status::proved;
    solution.stopped = solution.status == Status::stopped;
    solution.message = explain(solution, monitor);
}

/// Checks the options, runs `method(monitor, best)`, and fills in the members of `best` that follow from the others. A
/// method may be stopped at any time, so it keeps the bound in `best` true throughout.
template <Model M, class Method>
Solution run_solver(const M& model, const SolveOptions& options, const Method& method) {
    check_options(options);
    const std::size_t states = checked_index(static_cast<std::uint64_t>(model.num_states()), "states");
    if (!options.initial_values.empty()) {
        check_length(options.initial_values.size(), states, "the initial values");
    }
    if (!options.initial_policy.empty()) {
        check_policy(model, options.initial_policy, "the initial policy");
    }
    SolveMonitor monitor(options);
    Solution best{.method = "none"};
    try {
        method(monitor, best);
    } catch (const StopRequest&) {
        best.status = Status::stopped;
    }
    best.values.resize(states);
    best.policy.resize(states);
    best.iterations = monitor.iterations();
    complete(best, monitor);
    return best;
}

/// What a method starts from: the caller's guess if that is a usable number, and otherwise 0.
inline double usable_guess(double guess) {
    return is_finite(guess) && std::abs(guess) < largest_swept_value ? guess : 0.0;
}

} // namespace cellwise::mdp::detail
