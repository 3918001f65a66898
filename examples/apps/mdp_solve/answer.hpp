// Solves the problem, by the method and for the objective that the flags ask for.
#pragma once

#include "mdp_solve/flags.hpp"
#include "mdp_solve/problem.hpp"

#include <cellwise/mdp/solution.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace mdp_solve {

/// In place of an action, where a policy picks among several.
inline constexpr std::size_t mixed_action = std::numeric_limits<std::size_t>::max();

struct Answer {
    /// For each step that is shown, which is one without --all-steps, or none if nothing was found. Under --horizon,
    /// those of the next step follow if the actions are to be compared. Under --average they are the gains.
    std::vector<std::vector<double>> values{};
    /// For each step that is shown.
    std::vector<std::vector<std::size_t>> actions{};
    std::vector<double> bias{};
    /// How far a value, or a bias, may be wrong.
    double error = 0.0;
    double bias_error = 0.0;
    /// Lines for stderr.
    std::string summary{};
    /// Why it is not all that was asked for, if it is not.
    std::string failure{};
};

using Solve =
    std::function<cellwise::mdp::Solution(const cellwise::mdp::TabularModel&, const cellwise::mdp::SolveOptions&)>;

/// `solve`, if it is given, takes the place of `mdp::solve`.
Answer find_answer(const Problem& problem, const Flags& flags, const cellwise::OnProgress& on_progress,
                   const Solve& solve = {});

} // namespace mdp_solve
