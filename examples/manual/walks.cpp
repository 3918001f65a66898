// The code of docs/walks.md: one walker, an ensemble, and the exact answer.
#include <cellwise/cellwise.hpp>

#include <cstdio>
#include <iostream>
#include <string>

namespace cw = cellwise;
namespace walk = cellwise::walk;

int main() {
    const cw::Extent extent{40, 46};
    const walk::Walker trainer(extent, extent.centre(), walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.15});

    cw::PythonRandom rng(446);
    walk::Walker one = trainer;
    int caught = 0;
    while (one.time() < 250) {
        one.step(rng);
        caught += one.try_catch(rng);
    }
    std::cout << one.position() << " with " << caught << "\n"; // (36, 25) with 40

    const auto run = walk::simulate(trainer, {.walks = 100'000, .steps = 250, .seed = 1, .threads = 2}, walk::Catches{},
                                    walk::CatchesPerWalk{});
    const auto& [cells, totals] = run.observers;
    const walk::Estimate each = totals.mean();
    std::printf("%.3f +/- %.3f\n", each.mean, each.standard_error);
    std::cout << cells.counts()[extent.centre()] << " at the centre\n";

    cw::Stream steps(run.seed, totals.most().walk);
    cw::Stream catches(run.seed, totals.most().walk, 1);
    walk::Walker best = trainer;
    int replayed = 0;
    while (best.time() < run.steps) {
        best.step(steps);
        replayed += best.try_catch(catches);
    }
    std::cout << "walk " << totals.most().walk << " caught " << totals.most().value << ", and again " << replayed
              << "\n";

    const auto part = [&](std::uint64_t first, std::uint64_t walks) {
        return walk::simulate(trainer, {.walks = walks, .steps = 250, .seed = 1, .first_walk = first, .label = "team"},
                              walk::Catches{}, walk::CatchesPerWalk{});
    };
    const std::string bytes = walk::to_bytes(part(30'000, 70'000)); // in one process
    auto merged = part(0, 30'000);                                  // in another
    merged.merge(walk::from_bytes<walk::Catches, walk::CatchesPerWalk>(bytes));
    std::cout << (merged == run ? "the same\n" : "different\n");

    const walk::Expectation expected = walk::exact(trainer, {.steps = 250});
    std::printf("%.3f in all, %.4f at the centre\n", expected.total_catches, expected.catches[extent.centre()]);
}
