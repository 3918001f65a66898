// A discounted Markov decision process, with its states shared among processes.
#pragma once

#include <cellwise/mdp/detail/model_diagnostics.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mdp/solution.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/part_solver.hpp>
#include <cellwise/mpi/share.hpp>

#include <cstddef>

namespace cellwise::mpi {

/// `mdp::solve` for a gamma below 1, with the same promise in `error_bound`. A process owns the states in
/// `share(comm, model.num_states())`. It asks the model only about those, and stores only their rows. In each sweep it
/// receives only the values that those rows read.
///
/// `values` and `policy` in the result, and `initial_values`, have an entry for each of the process's own states. The
/// rest of the result is the same on every process. `initial_policy` is not used, and `relative_epsilon` counts as a
/// share of the value that is nearest 0. It only sweeps, so with a gamma very near 1 it may reach `max_iterations` on
/// a model that `mdp::solve` proves by another method.
///
/// It throws as `mdp::solve` does. It also throws `std::invalid_argument` if gamma is 1, if `max_memory` is set, or if
/// the processes' options or numbers of states differ.
template <mdp::Model M>
[[nodiscard]] mdp::Solution solve(MPI_Comm comm, const M& model, const mdp::SolveOptions& options) {
    detail::Group group(comm);
    return group.run([&] {
        mdp::detail::check_options(options);
        if (options.gamma == 1.0) {
            detail::fail({"a model that is shared among processes needs a gamma below 1"});
        }
        if (options.max_memory != 0) {
            detail::fail({"a model that is shared among processes has only one method, so leave max_memory at 0"});
        }
        const auto states = static_cast<std::size_t>(model.num_states());
        if (!options.initial_values.empty()) {
            mdp::detail::check_length(options.initial_values.size(), share(comm, states).count,
                                      "this process's initial values");
        }
        group.require_same("number of states and options", states, options.gamma, options.epsilon,
                           options.relative_epsilon, options.max_iterations, options.minimize);
        return detail::PartSolver(group, options).solve(model);
    });
}

template <class M, class Fault = mdp::detail::FaultOf<M>>
void solve(MPI_Comm, const M&, const mdp::SolveOptions&) = delete;

} // namespace cellwise::mpi
