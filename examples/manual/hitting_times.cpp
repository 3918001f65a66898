// The code of docs/walks.md: how long a walker takes to find the corner of a room, simulated and proved.
#include <cellwise/cellwise.hpp>

#include <cstdio>

namespace cw = cellwise;
namespace walk = cellwise::walk;

int main() {
    const cw::Extent room{12, 12};
    const cw::Position start{11, 11};
    cw::BitGrid door(room);
    door.set({0, 0});
    const walk::Walker seeker(room, start, walk::Uniform{}, cw::Clamp{}, {.targets = door});

    for (const std::uint64_t steps : {1000U, 1'000'000U}) {
        const auto [passage] =
            walk::simulate(seeker, {.walks = 10'000, .steps = steps}, walk::FirstPassage{}).observers;
        if (const auto time = passage.mean()) {
            std::printf("%.1f +/- %.1f steps\n", time->mean, time->standard_error);
        } else {
            std::printf("only %.1f%% arrived\n", 100 * passage.share().mean);
        }
    }

    const walk::MarkovChain chain(seeker);
    const auto solved = cw::mdp::solve(chain, {.gamma = 1.0, .epsilon = 1e-6});
    std::printf("%.4f steps, %s\n", solved.values[chain.index(start)], solved.converged ? "proved" : "not proved");
}
