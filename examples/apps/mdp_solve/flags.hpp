// What mdp_solve can be asked, and which questions make sense.
#pragma once

#include "support/program.hpp"

#include <cellwise/execution.hpp>
#include <cellwise/io/model_options.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mdp_solve {

struct Flags {
    std::string file;

    // The objective.
    double gamma = 1.0;
    bool minimize = false;
    std::optional<std::uint64_t> horizon;
    bool average = false;
    std::optional<std::string> reach;
    std::optional<std::string> avoid;
    std::optional<std::string> cost_to;
    std::optional<std::string> policy;

    // What is printed and saved.
    bool q_values = false;
    bool all_actions = false;
    bool all_steps = false;
    std::optional<std::string> output;
    std::optional<std::string> output_policy;

    // The method.
    std::string method = "auto";
    std::optional<double> epsilon;
    std::optional<double> relative_epsilon;
    std::optional<double> theta;
    std::optional<std::uint64_t> max_iterations;
    cellwise::Threads threads;

    // How the file is read.
    std::string reward_structure;
    double tolerance = cellwise::io::ModelOptions{}.tolerance;
    std::optional<std::string> decimal_mark;
    std::string state_column;
    std::string action_column;
    std::string next_state_column;
    std::string probability_column;
    std::string reward_column;
    std::string done_column;

    [[nodiscard]] bool textbook() const { return method == "value-iteration"; }
};

/// These let `program` fill in `flags`: those that a discounted solve needs, those for the file, and all the rest.
void describe_discounted(support::Program& program, Flags& flags);
void describe_reading(support::Program& program, Flags& flags);
void describe_others(support::Program& program, Flags& flags);

/// Throws `std::invalid_argument`, with the reason, for flags that do not go together.
void check(const Flags& flags);

/// The library's messages name its own options and calls, as in ModelOptions::done_column. Here that is --done-column.
std::string with_flag_names(std::string message);

} // namespace mdp_solve
