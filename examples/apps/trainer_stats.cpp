// Where many wandering trainers catch their pokemon: on Python's stream, as an ensemble, or exactly.
#include "support/output_file.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"
#include "support/trainer.hpp"
#include "trainer_stats/report.hpp"

#include <cellwise/walk.hpp>

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

struct Flags {
    bool fast = false;
    bool exact = false;
    std::uint64_t turns = support::usual_turns;
    std::optional<std::uint64_t> seed;
    std::optional<cw::Threads> threads;
    std::optional<std::string> plot;
};

/// Returns the number of pokemon caught, and adds each to `counts`.
std::uint64_t run_one_simulation(cw::Grid<std::uint64_t>& counts, double prob, std::uint64_t turns,
                                 cw::PythonRandom& rng) {
    const cw::Extent bounds = counts.extent();
    support::Turn now{bounds.centre()};
    std::uint64_t caught = 0;
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
        now = support::move_trainer(now.position, bounds, prob, rng);
        counts[now.position] += now.caught ? 1 : 0;
        caught += now.caught ? 1 : 0;
    }
    return caught;
}

void run_as_python(cw::Extent bounds, double prob, std::uint64_t simulations, const Flags& flags) {
    cw::PythonRandom rng(flags.seed.value_or(support::usual_seed(bounds)));
    cw::Grid<std::uint64_t> counts(bounds);
    walk::Tally totals;
    support::ProgressLine progress("simulation");
    const cw::OnProgress on_progress = progress.callback();
    for (std::uint64_t i = 0; i < simulations; ++i) {
        totals.add(run_one_simulation(counts, prob, flags.turns, rng), i);
        if (on_progress) {
            on_progress({.done = i + 1, .total = simulations});
        }
    }
    progress.wipe();
    trainer_stats::report(counts, &totals, flags.plot);
}

void run_fast(const walk::Walker<>& trainer, std::uint64_t simulations, const Flags& flags) {
    support::ProgressLine progress("turn");
    const walk::SimulateOptions options{.walks = simulations,
                                        .steps = flags.turns,
                                        .seed = flags.seed.value_or(support::usual_seed(trainer.extent())),
                                        .threads = flags.threads.value_or(1),
                                        .on_progress = progress.callback()};
    const auto [catches, totals] = walk::simulate(trainer, options, walk::Catches{}, walk::CatchesPerWalk{}).observers;
    progress.wipe();
    trainer_stats::report(catches.counts(), &totals, flags.plot);
}

void run_exactly(const walk::Walker<>& trainer, std::uint64_t simulations, const Flags& flags) {
    support::ProgressLine progress("turn");
    cw::Grid<double> catches = walk::exact(trainer, {.steps = flags.turns, .on_progress = progress.callback()}).catches;
    for (double& expected : catches) {
        expected *= static_cast<double>(simulations);
    }
    progress.wipe();
    trainer_stats::report(catches, nullptr, flags.plot);
}

void check(const Flags& flags) {
    if (flags.exact && flags.fast) {
        throw std::invalid_argument("choose one of --fast and --exact");
    }
    if (flags.exact && flags.seed) {
        fmt::print(stderr, "trainer_stats: --seed has no effect with --exact, which draws nothing\n");
    }
    if (!flags.fast && flags.threads) {
        fmt::print(stderr, "trainer_stats: --threads has no effect without --fast\n");
    }
}

} // namespace

int main(int argc, char** argv) {
    support::Program program("trainer_stats", "Counts where wandering trainers catch pokemon, over many simulations.");
    const support::TrainerQuestions questions(program);
    const support::Question simulations(program, "--simulations", "Enter the number of simulations to run => ",
                                        support::count(1), "How many trainers to send out");
    Flags flags;
    program.flag("--fast", flags.fast, "Run an ensemble, with a stream for each trainer, in place of Python's stream");
    program.flag("--exact", flags.exact, "Print the expected counts, without simulating");
    program.option("--turns", flags.turns, support::count(), "Turns in each simulation");
    program.option("--seed", flags.seed, support::count(), "The random seed (default 10 * rows + cols)");
    program.option("--threads", flags.threads, support::threads(),
                   "Threads for --fast, which change no count (default 1)");
    program.option("--plot", flags.plot, support::output_file({".svg", ".png"}),
                   "Draw the counts in this .svg or .png file");

    return program.run(argc, argv, [&] {
        check(flags);
        constexpr std::size_t grids_for_exact = 5; // its results and its working copies
        const std::size_t grids = flags.exact  ? grids_for_exact
                                  : flags.fast ? flags.threads.value_or(1).count() + 1
                                               : 1;
        const cw::Extent bounds =
            support::ask_extent(questions.rows, questions.cols, sizeof(double) * static_cast<double>(grids));
        const double prob = questions.prob.ask();
        const std::uint64_t count = simulations.ask();
        support::flush_output();
        const walk::Walker trainer(bounds, bounds.centre(), walk::Uniform{}, cw::Clamp{}, {.catch_probability = prob});
        if (flags.exact) {
            run_exactly(trainer, count, flags);
        } else if (flags.fast) {
            run_fast(trainer, count, flags);
        } else {
            run_as_python(bounds, prob, count, flags);
        }
    });
}
