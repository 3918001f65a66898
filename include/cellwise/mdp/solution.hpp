// What the solvers that prove their answer take and return.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/execution/threads.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#ifdef Status
#error "Xlib's Status macro hides mdp::Status. After your X11 headers, write `#undef Status` and `using Status = int;`"
#endif

namespace cellwise::mdp {

struct SolveOptions {
    /// The discount, in [0, 1].
    double gamma = 1.0;
    /// The error to prove in every state, beyond what `relative_epsilon` allows.
    double epsilon = 1e-9;
    /// Each sweep of the whole model is an iteration, and so is each improvement of a policy. The limit applies afresh
    /// to each strongly connected component, and to each method that is tried.
    std::uint64_t max_iterations = 1'000'000;
    /// Treats rewards as costs.
    bool minimize = false;
    /// Sweeps use these; graph searches and elimination run on the calling thread.
    Threads threads{};
    Kernel kernel = best_kernel();
    OnProgress on_progress{};
    /// Each state may also be wrong by this share of its value. For values far below 1, set `epsilon` to 0.
    double relative_epsilon = 0.0;
    /// A guess at the values, such as those of a similar model, or empty. A poor guess costs only time.
    std::vector<double> initial_values{};
    /// A guess at the policy, or empty. `solve` prefers `initial_values` if it is given both.
    std::vector<std::size_t> initial_policy{};
    /// The most bytes to use beyond the model, or 0 for no limit. A method that would need more is passed over.
    std::uint64_t max_memory = 0;
};

/// Whether the error was proved to be within epsilon, or why not.
enum class Status : std::uint8_t {
    proved,
    /// Some state's value is infinite. The error bound is that of the other states.
    infinite,
    /// At gamma = 1, a cycle's gains and losses cancel, so the total of staying on it may have no limit.
    undefined,
    /// Doubles cannot hold the values to within epsilon, the model is too ill-conditioned for the proof, or
    /// `max_memory` is too small.
    precision_limit,
    iteration_limit,
    stopped,
};

/// The enumerator's name, with spaces.
constexpr std::string_view to_string(Status status) {
    switch (status) {
    case Status::proved: return "proved";
    case Status::infinite: return "infinite";
    case Status::undefined: return "undefined";
    case Status::precision_limit: return "precision limit";
    case Status::iteration_limit: return "iteration limit";
    case Status::stopped: return "stopped";
    }
    return "unknown";
}

struct Solution {
    std::vector<double> values{};
    /// An action for each state, and 0 in a terminal one.
    std::vector<std::size_t> policy{};
    std::uint64_t iterations = 0;
    /// Whether every value is finite, and was proved to be within epsilon.
    bool converged = false;
    /// In every state of finite value, the value, the optimum and what the policy earns are all within this of one
    /// another. It holds whatever the status, rounding included, for the model with each action's probabilities divided
    /// by their sum.
    double error_bound = std::numeric_limits<double>::infinity();
    /// The name of the method that gave the values.
    std::string_view method{};
    Status status = Status::iteration_limit;
    /// The status in words, with its figures: "the value of state 3 is infinite: ...".
    std::string message{};
    /// Where the status is `infinite` or `undefined`, a state that shows it.
    std::size_t witness = 0;
    bool stopped = false;
};

} // namespace cellwise::mdp
