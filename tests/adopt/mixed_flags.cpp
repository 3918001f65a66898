// Reaches every kernel. mixed_flags.sh builds it twice, with different flags and different names for `ANSWERS`.
#include <cellwise/cellwise.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

namespace cw = cellwise;

#ifndef ANSWERS
#define ANSWERS baseline_answers
#endif

std::string baseline_answers(cw::Kernel kernel);
std::string tuned_answers(cw::Kernel kernel);

std::string ANSWERS(cw::Kernel kernel) {
    cw::PythonRandom rng(1);
    cw::BitGrid board = cw::life::soup({200, 700}, rng);
    cw::life::Stepper(cw::life::Rule::parse("B36/S23"), kernel).advance(board, 20);
    // The public calls that reach this kernel would compile those of every other family too.
    const auto table = cw::life::detail::TwoStateTable::of([&](unsigned) { return rng.randint(0, 1) == 1; });
    std::array<std::uint64_t, 32> words{};
    std::generate_n(words.begin(), 24, [&] { return rng.randint(0, 1LL << 62); });
    cw::life::detail::TwoStateLogic(table).step(
        kernel, cw::life::detail::ColumnStep{&words[8], &words[8], &words[8], &words[24], 8, 1});
    cw::life::Plane plane(cw::life::Conway{}, board, {}, {.kernel = kernel});
    plane.advance(50);

    const cw::walk::Walker walker({40, 46}, {20, 23}, cw::walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.15});
    const auto walks = cw::walk::simulate(walker, {.walks = 100, .steps = 250, .kernel = kernel}, cw::walk::Catches{});
    std::uint64_t catches = 0;
    for (const std::uint64_t count : walks.get<cw::walk::Catches>().counts()) {
        catches = catches * 3 + count; // depends on where each catch was
    }

    const cw::mdp::FrozenLake lake(cw::mdp::FrozenLake::map_8x8());
    return std::to_string(words[24]) + " " + std::to_string(board.population()) + " " +
           std::to_string(plane.population()) + " " + std::to_string(catches) + " " +
           std::to_string(cw::mdp::value_iteration(lake, {.kernel = kernel}).values[0]) + " " +
           std::to_string(cw::mdp::value_iteration(cw::mdp::TabularModel(lake), {.kernel = kernel}).values[0]);
}

#ifdef WITH_MAIN
int main(int argc, char** /*argv*/) {
    for (const cw::Kernel kernel : cw::available_kernels()) {
        std::puts((argc > 1 ? tuned_answers(kernel) : baseline_answers(kernel)).c_str());
    }
}
#endif
