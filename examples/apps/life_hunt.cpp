// The three parts together. Pokemon live on the cells of an evolving Life board, a planner finds the best route for a
// trainer whose steps sometimes slip, and walkers put the plan to the test.
#include "support/compiled/grid_world.hpp"
#include "support/compiled/images.hpp"
#include "support/compiled/plots.hpp"
#include "support/compiled/stepper.hpp"
#include "support/memory.hpp"
#include "support/output_file.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"

#include <cellwise/life/soup.hpp>
#include <cellwise/mdp/grid_world.hpp>
#include <cellwise/mdp/plan.hpp>
#include <cellwise/random.hpp>
#include <cellwise/walk.hpp>

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

struct Hunt {
    cw::Extent extent{32, 48};
    std::uint64_t steps = 120;
    double slip = 0.2;
    double probability = 0.5;
    std::uint64_t walks = 100'000;
    std::uint64_t seed = 1;
    cw::Threads threads{};
    std::optional<std::string> plot;
};

/// The board at the start, and after each step.
std::vector<cw::BitGrid> evolve(const Hunt& hunt) {
    cw::PythonRandom rng(hunt.seed);
    compiled::Stepper stepper(cw::life::Conway{}, /*torus=*/true);
    constexpr double density = 0.3;
    std::vector boards{cw::life::soup(hunt.extent, rng, density)};
    while (boards.size() <= hunt.steps) {
        boards.push_back(boards.back());
        stepper.advance(boards.back(), 1);
    }
    return boards;
}

void print_catches(const char* name, const auto& walker, const Hunt& hunt) {
    support::ProgressLine progress("step");
    const walk::SimulateOptions options{.walks = hunt.walks,
                                        .steps = hunt.steps,
                                        .seed = hunt.seed,
                                        .threads = hunt.threads,
                                        .on_progress = progress.callback()};
    const auto [totals] = walk::simulate(walker, options, walk::CatchesPerWalk{}).observers;
    progress.wipe();
    fmt::print("{:<22}{:>8} +/- {}\n", name, support::rounded(totals.mean().mean, 3),
               support::rounded(totals.mean().standard_error, 3));
}

/// A GIF replays the ensemble's first walk. A PNG shows where the hunter can expect to spend its steps.
void draw(const std::string& file, auto hunter, const std::vector<cw::BitGrid>& boards, const Hunt& hunt) {
    if (support::has_extension(file, ".png")) {
        return compiled::save_picture(file, compiled::heat_map_png(walk::exact(hunter, {.steps = hunt.steps}).visits));
    }
    compiled::GifWriter gif(file, hunt.extent, /*colours=*/{}, /*frame_milliseconds=*/150);
    cw::Stream rng(hunt.seed, 0);
    gif.add(boards[0], {hunter.position()});
    for (std::size_t time = 1; time < boards.size(); ++time) {
        gif.add(boards[time], {hunter.step(rng)});
    }
    gif.finish();
}

void run(const Hunt& hunt) {
    const double cells = static_cast<double>(hunt.extent.rows) * static_cast<double>(hunt.extent.cols);
    // Each step has a board, a grid of chances, and the values and actions of the plan.
    constexpr double bytes_per_cell = 26;
    constexpr double bytes_per_step = 400; // for the containers themselves
    support::require_memory((bytes_per_cell * cells + bytes_per_step) * (static_cast<double>(hunt.steps) + 2),
                            "the plan");
    const std::vector<cw::BitGrid> boards = evolve(hunt);
    const cw::Position start = hunt.extent.centre();

    // A step is worth the chance of a catch on the cell where it ends, on the board as it is by then.
    std::vector<cw::Grid<double>> chances(hunt.steps);
    for (std::size_t step = 0; step < hunt.steps; ++step) {
        chances[step] = boards[step + 1].to_grid(hunt.probability, 0.0);
    }
    const auto world_at = [&](std::size_t step) {
        return cw::mdp::GridWorld(
            hunt.extent, {.actions = cw::mdp::compass_actions(hunt.slip), .rewards = chances[step]}, cw::Wrap{});
    };
    const cw::mdp::Plan plan = compiled::plan(world_at, {.horizon = hunt.steps, .threads = hunt.threads});
    const walk::Follow route(world_at(0).to_directions(plan.policy), hunt.slip);
    const walk::Terrain terrain{.catch_probability = std::move(chances)};
    const walk::Walker hunter(hunt.extent, start, route, cw::Wrap{}, terrain);
    const walk::Walker wanderer(hunt.extent, start, walk::Uniform{}, cw::Wrap{}, terrain);

    fmt::print("A {} torus, with {} live cells at first and {} after {} steps.\n", to_string(hunt.extent),
               boards.front().population(), boards.back().population(), hunt.steps);
    fmt::print("Pokemon caught, with the standard error of {} walks:\n\n", hunt.walks);
    fmt::print("{:<22}{:>8}\n", "Planned expectation", support::rounded(plan.values[0][hunt.extent.index(start)], 3));
    print_catches("Following the plan", hunter, hunt);
    print_catches("Wandering", wanderer, hunt);
    if (hunt.plot) {
        draw(*hunt.plot, hunter, boards, hunt);
    }
}

} // namespace

int main(int argc, char** argv) {
    support::Program program("life_hunt", "Plans a hunt for pokemon that live on a Life board, and tries the plan.");
    Hunt hunt;
    program.option("--rows", hunt.extent.rows, support::integer(1), "Rows in the board");
    program.option("--cols", hunt.extent.cols, support::integer(1), "Columns in the board");
    program.option("--steps", hunt.steps, support::count(1), "Steps of the trainer, and generations of the board");
    program.option("--slip", hunt.slip, support::probability(), "The chance that a step goes sideways");
    program.option("--probability", hunt.probability, support::probability(), "The chance of a catch on a live cell");
    program.option("--walks", hunt.walks, support::count(2), "Hunts to simulate for each trainer");
    program.option("--seed", hunt.seed, support::count(), "The seed of the board and the walks");
    program.option("--threads", hunt.threads, support::threads(), "Threads to use");
    program.option("--plot", hunt.plot, support::output_file({".gif", ".png"}),
                   "Draw one hunt as a .gif, or where hunts go as a .png");
    return program.run(argc, argv, [&] { run(hunt); });
}
