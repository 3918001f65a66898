// trainer_stats --fast, with the simulations shared among MPI processes.
#include "support/mpi_program.hpp"
#include "support/output_file.hpp"
#include "support/trainer.hpp"
#include "trainer_stats/report.hpp"

#include <cellwise/mpi/on_each.hpp>
#include <cellwise/mpi/simulate.hpp>

#include <optional>
#include <string>

namespace cw = cellwise;
namespace walk = cellwise::walk;

int main(int argc, char** argv) {
    support::MpiProgram program("trainer_stats_mpi", "Prints what trainer_stats --fast does. Start it with mpirun.");
    const support::TrainerQuestions questions(program);
    const support::Question simulations(program, "--simulations", "Enter the number of simulations to run => ",
                                        support::count(1), "How many trainers to send out");
    walk::SimulateOptions options{.steps = support::usual_turns};
    bool fast = false;
    std::optional<std::uint64_t> seed;
    std::optional<std::string> plot;
    std::optional<std::string> checkpoint;
    double seconds = cw::mpi::Checkpoint{}.seconds;
    program.flag("--fast", fast, "Changes nothing, as this program always runs an ensemble");
    program.option("--turns", options.steps, support::count(), "Turns in each simulation");
    program.option("--seed", seed, support::count(), "The random seed (default 10 * rows + cols)");
    program.option("--threads", options.threads, support::threads(), "Threads in each process");
    program.option("--plot", plot, program.checked_on_first(support::output_file({".svg", ".png"})),
                   "Draw the counts in this .svg or .png file");
    program.option("--checkpoint", checkpoint, support::text("FILE"), "Save progress here, and resume if it exists");
    program.option("--checkpoint-seconds", seconds, support::real(0), "The time between saves");

    return program.run(argc, argv, [&] {
        struct {
            cw::Extent bounds;
            double prob = 0;
            std::uint64_t simulations = 0;
        } job;
        cw::mpi::on_each(MPI_COMM_WORLD, [&] {
            if (program.is_first()) {
                const double grids =
                    7 + static_cast<double>(options.threads.count()); // with those that are being merged
                job = {support::ask_extent(questions.rows, questions.cols, sizeof(double) * grids),
                       questions.prob.ask(), simulations.ask()};
                support::flush_output();
            }
        });
        MPI_Bcast(&job, sizeof job, MPI_BYTE, 0, MPI_COMM_WORLD);

        const walk::Walker trainer(job.bounds, job.bounds.centre(), walk::Uniform{}, cw::Clamp{},
                                   {.catch_probability = job.prob});
        options.walks = job.simulations;
        options.seed = seed.value_or(support::usual_seed(job.bounds));
        const auto [catches, totals] =
            cw::mpi::simulate(MPI_COMM_WORLD, trainer, options, {checkpoint.value_or(""), seconds}, walk::Catches{},
                              walk::CatchesPerWalk{})
                .observers;
        if (program.is_first()) {
            trainer_stats::report(catches.counts(), &totals, plot);
        }
    });
}
