// Solves the Markov decision process in a file, and prints each state's value and best action.
#include "support/program.hpp"
#include "support/progress_line.hpp"

#include <cellwise/io/model_file.hpp>
#include <cellwise/io/printable.hpp>
#include <cellwise/mdp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <system_error>

namespace cw = cellwise;

namespace {

struct Flags {
    std::string file;
    std::string method = "auto";
    double gamma = 1.0;
    std::optional<double> epsilon;
    std::optional<double> relative_epsilon;
    std::optional<double> theta;
    std::optional<std::uint64_t> max_iterations;
    std::optional<std::uint64_t> horizon;
    bool minimize = false;
    cw::Threads threads;
    double tolerance = cw::io::ModelOptions{}.tolerance;
    std::optional<std::string> decimal_mark;
    std::string state_column;
    std::string action_column;
    std::string next_state_column;
    std::string probability_column;
    std::string reward_column;
    std::string done_column;
};

/// The library's messages name its options, as in ModelOptions::done_column. Here that is --done-column.
std::string with_flag_names(std::string message) {
    constexpr std::string_view prefix = "ModelOptions::";
    for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix, at)) {
        message.replace(at, prefix.size(), "--");
        for (at += 2; std::islower(static_cast<unsigned char>(message[at])) != 0 || message[at] == '_'; ++at) {
            message[at] = message[at] == '_' ? '-' : message[at];
        }
    }
    return message;
}

cw::io::LabelledModel read_input(const Flags& flags) {
    const char mark = !flags.decimal_mark ? '\0' : flags.decimal_mark == "comma" ? ',' : '.';
    try {
        return cw::io::read_labelled_model(flags.file, {.tolerance = flags.tolerance,
                                                        .minimize = flags.minimize,
                                                        .decimal_mark = mark,
                                                        .state_column = flags.state_column,
                                                        .action_column = flags.action_column,
                                                        .next_state_column = flags.next_state_column,
                                                        .probability_column = flags.probability_column,
                                                        .reward_column = flags.reward_column,
                                                        .done_column = flags.done_column});
    } catch (const cw::io::ParseError& error) {
        throw std::runtime_error(with_flag_names(error.what()));
    }
}

/// A label as one CSV field, which neither a terminal nor a spreadsheet will take for a command.
std::string csv_field(const std::string& label) {
    // Bytes are escaped and not replaced, so that different labels still look different.
    const bool escape = cw::io::printable(label) != label;
    const bool formula = label.find_first_of("=+-@") == 0 && label.find_first_not_of("0123456789.", 1) != label.npos;
    std::string field = formula ? "'" : "";
    for (const char c : label) {
        const auto byte = static_cast<unsigned char>(c);
        field +=
            escape && (byte < ' ' || byte > '~') ? fmt::format("\\x{:02x}", byte) : std::string(c == '"' ? 2 : 1, c);
    }
    return field.empty() || field.find_first_of(",;\"#") != field.npos ? '"' + field + '"' : field;
}

/// A misspelt next state has no rows, and so is read as a terminal state. Listing those makes the mistake visible.
void print_terminal_states(const cw::io::LabelledModel& input) {
    constexpr std::size_t most_listed = 10;
    std::string list;
    std::size_t count = 0;
    for (std::size_t state = 0; state < input.model.num_states(); ++state) {
        if (input.model.num_actions(state) == 0 && ++count <= most_listed) {
            list += (count > 1 ? ", " : "") + csv_field(input.labels.state(state));
        }
    }
    if (count > 0) {
        fmt::print(stderr, "terminal states: {}{}\n", list,
                   count > most_listed ? fmt::format(" and {} more", count - most_listed) : "");
    }
}

/// Gives `options` what all the methods take.
template <class Options>
Options with_flags(Options options, const Flags& flags, support::ProgressLine& progress) {
    options.gamma = flags.gamma;
    options.minimize = flags.minimize;
    options.threads = flags.threads;
    options.on_progress = progress.callback();
    if constexpr (requires { options.max_iterations; }) {
        options.max_iterations = flags.max_iterations.value_or(options.max_iterations);
    }
    return options;
}

/// What a method found.
struct Findings {
    std::vector<double> values; // empty if there are none to show
    std::vector<std::size_t> policy;
    std::string summary;
    std::string failure{};
};

/// Whether the bound is within 1e-9, or that share of the largest value.
bool is_precise(const cw::mdp::Solution& result) {
    double largest = 1.0;
    for (const double value : result.values) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    return result.error_bound <= 1e-9 * largest;
}

Findings prove(const cw::io::LabelledModel& input, const Flags& flags, support::ProgressLine& progress) {
    using cw::mdp::Status;
    const auto solve = [&](double epsilon) {
        const cw::mdp::SolveOptions options{.epsilon = epsilon, .relative_epsilon = flags.relative_epsilon.value_or(0)};
        return cw::mdp::solve(input.model, with_flags(options, flags, progress));
    };
    // An epsilon of 0 gets the best proof that there is. A coarser one may still fit within --max-iterations.
    const bool wants_best = !flags.epsilon && !flags.relative_epsilon;
    auto result = solve(flags.epsilon.value_or(0));
    const bool finest = wants_best && result.status == Status::precision_limit && is_precise(result);
    if (wants_best && !finest &&
        (result.status == Status::precision_limit || result.status == Status::iteration_limit)) {
        result = solve(1e-9);
    }
    const std::string summary =
        fmt::format("method: {}\niterations: {}\nerror bound: {}{}\n", result.method, result.iterations,
                    result.error_bound, finest ? "\nprecision: the finest that could be proved in doubles" : "");
    if (result.converged || finest) {
        return {std::move(result.values), std::move(result.policy), summary};
    }
    // The solver's message gives the state's index.
    const std::string by_index = fmt::format("state {} ", result.witness);
    if (const std::size_t at = result.message.find(by_index); at != std::string::npos) {
        result.message.replace(at, by_index.size(), "state " + csv_field(input.labels.state(result.witness)) + " ");
    }
    if (std::isfinite(result.error_bound)) { // The values are of use, though they are not all that was asked for.
        return {std::move(result.values), std::move(result.policy), summary,
                (result.status == Status::infinite ? "" : "no proven answer within epsilon: ") + result.message};
    }
    return {{}, {}, summary, "no proven answer: " + result.message};
}

Findings iterate(const cw::io::LabelledModel& input, const Flags& flags, support::ProgressLine& progress) {
    const cw::mdp::ValueIterationOptions options{.theta = flags.theta.value_or(1e-4)};
    auto result = cw::mdp::value_iteration(input.model, with_flags(options, flags, progress));
    return {std::move(result.values), std::move(result.policy),
            fmt::format("method: value iteration\niterations: {}\nerror bound: none\n", result.iterations),
            result.converged ? "" : "it ran out of iterations before the values converged (see --max-iterations)"};
}

Findings plan(const cw::io::LabelledModel& input, const Flags& flags, support::ProgressLine& progress) {
    const cw::mdp::PlanOptions options{.horizon = *flags.horizon, .first_step_only = true};
    auto result = cw::mdp::plan(input.model, with_flags(options, flags, progress));
    return {std::move(result.values[0]),
            result.steps > 0 ? std::move(result.policy[0]) : std::vector<std::size_t>(input.model.num_states()),
            fmt::format("method: backward induction\niterations: {}\nerror bound: rounding only\n", result.steps)};
}

/// A terminal state's action is blank, or 0 in a file that counts from 0.
void print_csv(const cw::io::LabelledModel& input, const Findings& findings) {
    const auto& [model, labels] = input;
    fmt::print("state,value,action\n");
    for (std::size_t state = 0; state < findings.values.size(); ++state) {
        const double value = findings.values[state] + 0.0; // turns -0 into 0
        if (labels.are_indices()) {
            fmt::print("{},{},{}\n", state, value, findings.policy[state]);
        } else {
            fmt::print("{},{},{}\n", csv_field(labels.state(state)), value,
                       model.num_actions(state) > 0 ? csv_field(labels.action(state, findings.policy[state])) : "");
        }
    }
    support::flush_output();
}

/// The summary is printed even if the values cannot be written.
void report(const cw::io::LabelledModel& input, Findings findings) {
    try {
        if (!findings.values.empty()) {
            print_csv(input, findings);
        }
    } catch (const std::system_error& error) {
        findings.failure += (findings.failure.empty() ? "" : "; ") + std::string(error.what());
    }
    fmt::print(stderr, "{}", findings.summary);
    if (!input.labels.are_indices()) {
        print_terminal_states(input);
    }
    if (!findings.failure.empty()) {
        throw std::runtime_error(findings.failure);
    }
}

} // namespace

int main(int argc, char** argv) {
    Flags flags;
    support::Program program("mdp_solve", "Solves a Markov decision process with a proven error. It prints CSV, "
                                          "state,value,action, and on stderr the method, iterations and bound.");
    program.option("FILE", flags.file, support::text("FILE"),
                   "Gymnasium's P as JSON, or CSV: state,action,next_state,probability,reward[,done]");
    program.option("--gamma", flags.gamma, support::real(0, 1), "The discount");
    program.option("--epsilon", flags.epsilon, support::positive(),
                   "The error to prove (default: the least that doubles allow)");
    program.option("--relative-epsilon", flags.relative_epsilon, support::real(0, 1),
                   "A further error, as a share of each value");
    program.flag("--minimize", flags.minimize, "Treat rewards as costs");
    program.option("--horizon", flags.horizon, support::count(), "Plan for this many steps, and print the first");
    program.option("--threads", flags.threads, support::threads(), "The most threads to use");
    program.option("--method", flags.method, support::one_of({"auto", "value-iteration"}),
                   "value-iteration is the textbook algorithm, which proves nothing");
    program.option("--theta", flags.theta, support::real(0), "Where value-iteration stops (default 0.0001)");
    program.option("--max-iterations", flags.max_iterations, support::count(1),
                   "The most iterations (default 1000 for value-iteration)");
    program.option("--tolerance", flags.tolerance, support::real(0, 0.5),
                   "How far rounded probabilities may sum from 1");
    program.option("--decimal-mark", flags.decimal_mark, support::one_of({"point", "comma"}),
                   "The decimal mark of a CSV, where a number such as 1,234 is ambiguous");
    const auto heading = support::text("NAME");
    program.option("--state-column", flags.state_column, heading, "A CSV's heading for state");
    program.option("--action-column", flags.action_column, heading, "Its heading for action");
    program.option("--next-state-column", flags.next_state_column, heading, "Its heading for next_state");
    program.option("--probability-column", flags.probability_column, heading, "Its heading for probability");
    program.option("--reward-column", flags.reward_column, heading, "Its heading for reward");
    program.option("--done-column", flags.done_column, heading, "Its heading for done");

    return program.run(argc, argv, [&] {
        const bool textbook = flags.method == "value-iteration";
        const bool has_epsilon = flags.epsilon || flags.relative_epsilon;
        if (textbook ? has_epsilon || flags.horizon : flags.theta.has_value()) {
            throw std::invalid_argument("--theta goes with --method value-iteration; --epsilon and --horizon do not");
        }
        if (flags.horizon && (has_epsilon || flags.max_iterations)) {
            throw std::invalid_argument("--horizon sets the steps, so leave out --epsilon and --max-iterations");
        }
        const cw::io::LabelledModel input = read_input(flags);
        support::ProgressLine progress("iteration");
        Findings findings = (textbook ? iterate : flags.horizon ? plan : prove)(input, flags, progress);
        progress.wipe();
        report(input, std::move(findings));
    });
}
