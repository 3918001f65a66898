// The entry points of the solver code that does not depend on the model's type.
#pragma once

#include <cellwise/mdp/detail/any_model.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/solver_linkage.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/solution.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

/// Runs `Strategy`, which improves on `best`. Returns false if the exact solver has to go on.
CELLWISE_SOLVER_LINKAGE bool solve_table(const PackedTable& table, SolveMonitor& monitor, Solution& best);

/// Runs `ExactSolver`. `guess` is a policy to start from, or empty.
CELLWISE_SOLVER_LINKAGE Solution solve_exactly(AnyModel model, SolveMonitor& monitor,
                                               std::span<const std::size_t> guess);

/// Chooses again among the `tied` rows, so that `policy` is sure to end wherever they allow that.
CELLWISE_SOLVER_LINKAGE void make_proper(AnyModel model, const Flags& tied, std::vector<std::size_t>& policy);

} // namespace cellwise::mdp::detail

#ifndef CELLWISE_SEPARATE_SOLVER
#include <cellwise/mdp/solver_source.hpp>
#endif
