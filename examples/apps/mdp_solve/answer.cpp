#include "mdp_solve/answer.hpp"
#include "mdp_solve/label_text.hpp"

#include <cellwise/mdp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace mdp_solve {
namespace {

namespace mdp = cellwise::mdp;

/// Whether the bound is within 1e-9, or that share of the largest value.
bool is_precise(const mdp::Solution& result) {
    double largest = 1.0;
    for (const double value : result.values) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    return result.error_bound <= 1e-9 * largest;
}

/// Each state's action, or `mixed_action`.
std::vector<std::size_t> sure_actions(const std::vector<std::vector<double>>& policy) {
    std::vector<std::size_t> actions;
    for (const std::vector<double>& row : policy) {
        const auto sure = static_cast<std::size_t>(std::ranges::find(row, 1.0) - row.begin());
        actions.push_back(row.empty() || std::ranges::count(row, 0.0) + 1 == std::ssize(row) ? sure : mixed_action);
    }
    return actions;
}

/// A mixture's probabilities are rounded, so a policy that has none is evaluated without them.
mdp::TabularModel chain_of(const mdp::TabularModel& model, const std::vector<std::vector<double>>& policy) {
    const std::vector<std::size_t> actions = sure_actions(policy);
    return std::ranges::count(actions, mixed_action) == 0 ? mdp::policy_chain(model, actions)
                                                          : mdp::policy_chain(model, policy);
}

class Solver {
public:
    Solver(const Problem& problem, const Flags& flags, const cellwise::OnProgress& on_progress, const Solve& solve)
        : problem_(problem), flags_(flags), on_progress_(on_progress), solve_(solve) {}

    Answer run() {
        flags_.textbook() ? iterate() : flags_.horizon ? plan() : prove();
        for (std::size_t step = 0; problem_.policy && step < answer_.actions.size(); ++step) {
            answer_.actions[step] = sure_actions(problem_.policy->probabilities(step));
        }
        return std::move(answer_);
    }

private:
    /// Gives `options` what all the methods take.
    template <class Options>
    Options with_flags(Options options) {
        options.gamma = flags_.gamma;
        options.minimize = flags_.minimize;
        options.threads = flags_.threads;
        options.on_progress = on_progress_;
        if constexpr (requires { options.max_iterations; }) {
            options.max_iterations = flags_.max_iterations.value_or(options.max_iterations);
        }
        return options;
    }

    /// The choices that are left at `step`: all of the model's, or none under --policy. The next call may replace it.
    const mdp::TabularModel& choices(std::size_t step = 0) {
        const mdp::TabularModel& model = problem_.input.model;
        return problem_.policy ? made_ = chain_of(model, problem_.policy->probabilities(step)) : model;
    }

    /// The same, as a model whose total reward is what is asked for.
    const mdp::TabularModel& as_total(std::size_t step = 0) {
        const mdp::TabularModel& model = choices(step);
        return flags_.reach ? made_ = mdp::reachability_model(model, problem_.targets, problem_.avoided) : model;
    }

    void show(std::vector<double> values, std::vector<std::size_t> actions) {
        answer_.values.push_back(std::move(values));
        answer_.actions.push_back(std::move(actions));
    }

    mdp::Solution solve(const mdp::TabularModel& model, double epsilon) {
        const auto options =
            with_flags(mdp::SolveOptions{.epsilon = epsilon, .relative_epsilon = flags_.relative_epsilon.value_or(0)});
        if (!flags_.average) {
            return flags_.reach     ? mdp::reach_avoid_probability(model, problem_.targets, problem_.avoided, options)
                   : flags_.cost_to ? mdp::cost_to_reach(model, problem_.targets, options)
                   : solve_         ? solve_(model, options)
                                    : mdp::solve(model, options);
        }
        mdp::AverageSolution found = mdp::solve_average(model, options);
        answer_.bias = std::move(found.bias);
        answer_.bias_error = found.bias_error_bound;
        return {.values = std::move(found.gain),
                .policy = std::move(found.policy),
                .iterations = found.iterations,
                .converged = found.converged,
                .error_bound = found.error_bound,
                .method = found.method,
                .status = found.status,
                .message = std::move(found.message)};
    }

    void prove() {
        using mdp::Status;
        const mdp::TabularModel& model = choices();
        // An epsilon of 0 gets the best proof that there is. A coarser one may still fit within --max-iterations.
        const bool wants_best = !flags_.epsilon && !flags_.relative_epsilon;
        mdp::Solution result = solve(model, flags_.epsilon.value_or(0));
        const bool finest = wants_best && result.status == Status::precision_limit && is_precise(result);
        if (wants_best && !finest &&
            (result.status == Status::precision_limit || result.status == Status::iteration_limit)) {
            result = solve(model, 1e-9);
        }
        answer_.error = result.error_bound;
        answer_.summary = fmt::format("method: {}\niterations: {}\nerror bound: {}\n{}{}", result.method,
                                      result.iterations, result.error_bound,
                                      flags_.average ? fmt::format("bias error bound: {}\n", answer_.bias_error) : "",
                                      finest ? "precision: the finest that could be proved in doubles\n" : "");
        const bool bounded = std::isfinite(result.error_bound);
        if (!result.converged && !finest) {
            const char* lack = !bounded                            ? "no proven answer: "
                               : result.status == Status::infinite ? ""
                                                                   : "no proven answer within epsilon: ";
            answer_.failure = lack + explain(result);
        }
        if (result.converged || bounded) { // The values are of use, even if they are not all that was asked for.
            show(std::move(result.values), std::move(result.policy));
        }
    }

    /// The solver's message gives the state's index.
    [[nodiscard]] std::string explain(const mdp::Solution& result) const {
        std::string message = with_flag_names(result.message);
        const std::string by_index = fmt::format("state {} ", result.witness);
        if (const std::size_t at = message.find(by_index); at != std::string::npos) {
            message.replace(at, by_index.size(),
                            "state " + csv_field(problem_.input.labels.state(result.witness)) + " ");
        }
        return message;
    }

    void iterate() {
        const auto options = with_flags(mdp::ValueIterationOptions{.theta = flags_.theta.value_or(1e-4)});
        auto result = mdp::value_iteration(as_total(), options);
        show(std::move(result.values), std::move(result.policy));
        answer_.error = options.theta; // It is no bound, but actions that are closer than this cannot be told apart.
        answer_.summary =
            fmt::format("method: value iteration\niterations: {}\nerror bound: none\n", result.iterations);
        if (!result.converged) {
            answer_.failure = "it ran out of iterations before the values converged (see --max-iterations)";
        }
    }

    mdp::Plan plan_from(std::size_t first) {
        const auto options =
            with_flags(mdp::PlanOptions{.horizon = *flags_.horizon - first, .first_step_only = !flags_.all_steps});
        if (!problem_.policy || problem_.policy->steps() == 0 || options.horizon == 0) {
            return mdp::plan(as_total(), options);
        }
        return mdp::plan([&](std::size_t step) -> const mdp::TabularModel& { return as_total(first + step); }, options);
    }

    void plan() {
        mdp::Plan result = plan_from(0);
        answer_.values = std::move(result.values);
        answer_.actions = std::move(result.policy);
        if (result.steps == 0) {
            answer_.actions.assign(1, std::vector<std::size_t>(problem_.input.model.num_states()));
            std::copy(problem_.targets.begin(), problem_.targets.end(), answer_.values[0].begin()); // already there
        } else if (!flags_.all_steps && (flags_.q_values || flags_.all_actions)) {
            answer_.values.push_back(std::move(plan_from(1).values[0]));
        }
        answer_.summary =
            fmt::format("method: backward induction\niterations: {}\nerror bound: rounding only\n", result.steps);
    }

    const Problem& problem_;
    const Flags& flags_;
    const cellwise::OnProgress& on_progress_;
    const Solve& solve_;
    mdp::TabularModel made_;
    Answer answer_;
};

} // namespace

Answer find_answer(const Problem& problem, const Flags& flags, const cellwise::OnProgress& on_progress,
                   const Solve& solve) {
    return Solver(problem, flags, on_progress, solve).run();
}

} // namespace mdp_solve
