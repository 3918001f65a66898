// mdp_solve under a discount, with the states shared among MPI processes.
#include "mdp_solve/answer.hpp"
#include "mdp_solve/flags.hpp"
#include "mdp_solve/problem.hpp"
#include "mdp_solve/report.hpp"
#include "support/mpi_program.hpp"
#include "support/output_file.hpp"

#include <cellwise/mpi/gather.hpp>
#include <cellwise/mpi/on_each.hpp>
#include <cellwise/mpi/solve.hpp>

namespace mdp = cellwise::mdp;
namespace mpi = cellwise::mpi;

namespace {

/// Process 0 gets the whole solution. Every process gets the values, since they decide whether to solve again.
mdp::Solution solve_together(const mdp::TabularModel& model, const mdp::SolveOptions& options) {
    mdp::Solution solution = mpi::solve(MPI_COMM_WORLD, model, options);
    solution.policy = mpi::gather(MPI_COMM_WORLD, solution.policy);
    solution.values = mpi::gather(MPI_COMM_WORLD, solution.values);
    mpi::on_each(MPI_COMM_WORLD, [&] { solution.values.resize(model.num_states()); });
    MPI_Bcast(solution.values.data(), static_cast<int>(model.num_states()), MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return solution;
}

} // namespace

int main(int argc, char** argv) {
    support::MpiProgram program("mdp_solve_mpi",
                                "Prints what mdp_solve does, for a --gamma below 1. Start it with mpirun.");
    mdp_solve::Flags flags;
    mdp_solve::describe_discounted(program, flags);
    const auto npy = program.checked_on_first(support::output_file({".npy"}));
    program.option("--output", flags.output, npy, "Also save the values, as .npy");
    program.option("--output-policy", flags.output_policy, npy, "Also save the actions, as .npy");
    mdp_solve::describe_reading(program, flags);

    return program.run(argc, argv, [&] {
        mdp_solve::check(flags);
        if (flags.gamma == 1.0) {
            throw support::BadFlag("--gamma must be given, and be below 1; mdp_solve takes any");
        }
        const mdp_solve::Problem problem = mpi::on_each(MPI_COMM_WORLD, [&] { return mdp_solve::read_problem(flags); });
        const mdp_solve::Answer answer = mdp_solve::find_answer(problem, flags, {}, solve_together);
        if (program.is_first()) {
            mdp_solve::report(problem, flags, answer);
        }
    });
}
