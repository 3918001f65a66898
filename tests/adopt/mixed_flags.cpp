// Reaches every kernel. mixed_flags.sh builds it twice, with different -march flags and different names for `ANSWERS`.
#include <cellwise/cellwise.hpp>

#include <cstdio>
#include <string>

namespace cw = cellwise;

#ifndef ANSWERS
#define ANSWERS baseline_answers
#endif

std::string baseline_answers();
std::string tuned_answers();

std::string ANSWERS() {
    cw::PythonRandom rng(1);
    cw::BitGrid board = cw::life::soup({200, 700}, rng);
    cw::life::Stepper(cw::life::Rule::parse("B36/S23")).advance(board, 20);
    cw::life::Plane plane(cw::life::Conway{}, board);
    plane.advance(50);

    const cw::walk::Walker walker({40, 46}, {20, 23}, cw::walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.15});
    const auto walks = cw::walk::simulate(walker, {.walks = 100, .steps = 250}, cw::walk::CatchesPerWalk{});

    const cw::mdp::FrozenLake lake(cw::mdp::FrozenLake::map_8x8());
    return std::to_string(board.population()) + " " + std::to_string(plane.population()) + " " +
           std::to_string(walks.get<cw::walk::CatchesPerWalk>().mean().mean) + " " +
           std::to_string(cw::mdp::value_iteration(lake).values[0]) + " " +
           std::to_string(cw::mdp::value_iteration(cw::mdp::TabularModel(lake)).values[0]);
}

#ifdef WITH_MAIN
int main(int argc, char** /*argv*/) { std::puts((argc > 1 ? tuned_answers() : baseline_answers()).c_str()); }
#endif
