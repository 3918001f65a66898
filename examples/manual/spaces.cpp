// The code of docs/walks.md: walks on lattices, on a graph, and in a space of your own.
#include <cellwise/io/csv.hpp>
#include <cellwise/mdp/solve.hpp>
#include <cellwise/walk.hpp>

#include <cstdio>

namespace cw = cellwise;
namespace walk = cellwise::walk;

/// The corners of a cube in any number of dimensions, numbered by their bits.
struct Hypercube {
    using Site = int;
    int bits = 1;

    [[nodiscard]] int degree(int /*corner*/) const { return bits; }
    [[nodiscard]] int neighbour(int corner, int number) const { return corner ^ 1 << number; }
    [[nodiscard]] int size() const { return 1 << bits; }
};

void print(const char* what, const walk::Estimate& found) {
    std::printf("%s: %.4g +/- %.2g\n", what, found.mean, found.standard_error);
}

int main() {
    const walk::Walker drunk(walk::Lattice<3>{}, walk::Uniform{});
    const auto [returns] = walk::simulate(drunk, {.walks = 10'000, .steps = 1000}, walk::FirstReturn{}).observers;
    print("returned", returns.share());
    print("still away after 100 steps", returns.at(100));
    cw::io::write_csv("survival.csv", returns);

    const auto outside = [](walk::Point<3> p) { return p[0] * p[0] + p[1] * p[1] + p[2] * p[2] >= 25; };
    const walk::Walker escaper(walk::Lattice<3>{}, walk::Uniform{},
                               {.walls = {{1, 0, 0}, {0, 1, 0}}, .targets = outside});
    std::printf("inside after 40 steps: %.4f\n", walk::exact(escaper, {.steps = 40, .by_step = true}).survival[40]);

    const walk::MarkovChain chain(escaper);
    const auto solved = cw::mdp::solve(chain, {.gamma = 1.0, .epsilon = 1e-9});
    std::printf("steps to escape: %.6f\n", solved.values[chain.index({0, 0, 0})]);

    const walk::Graph web({{0, 1}, {0, 2, 3.0}, {1, 2}, {2, 0}, {2, 3}}, {.directed = true});
    const walk::Walker surfer(
        web, walk::Uniform{},
        {.starts = walk::anywhere, .restart_probability = 0.15, .dead_end = walk::DeadEnd::restart});
    const walk::Measure on_page([](const auto& summary) { return summary.position == 2; });
    print("PageRank of node 2",
          std::get<0>(walk::simulate(surfer, {.walks = 10'000, .steps = 50}, on_page).observers).mean());

    const walk::Walker ant(Hypercube{4});
    const auto [cover] = walk::simulate(ant, {.walks = 10'000, .steps = 1'000'000}, walk::CoverTime{}).observers;
    print("steps to cover 16 corners", cover.mean().value());

    const walk::Walker polymer(walk::Lattice<2>{}, walk::SelfAvoiding{});
    const auto [chains] = walk::simulate(polymer, {.walks = 10'000, .steps = 10}, walk::Rosenbluth{}).observers;
    print("self-avoiding walks of 10 steps", chains.count(10));
    print("their squared length", chains.squared_displacement(10));
}
