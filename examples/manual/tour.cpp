// A few lines of each of the three parts.
#include <cellwise/cellwise.hpp>

#include <iostream>

namespace cw = cellwise;

int main() {
    cw::PythonRandom rng(446); // the stream of Python's random.seed(446)

    cw::walk::Walker walker({40, 46}, {20, 23}, cw::walk::Uniform{}, cw::Clamp{});
    std::cout << "The walker steps to " << to_string(walker.step(rng)) << '\n';

    cw::BitGrid board = cw::life::soup({1024, 1024}, rng);
    cw::life::Stepper(cw::life::Conway{}, cw::Wrap{}).advance(board, 1000);
    std::cout << board.population() << " cells are alive\n";

    const auto best = cw::mdp::value_iteration(cw::mdp::Gambler(0.4, 100));
    std::cout << "With 50, stake " << best.policy[50] << " to win with chance " << best.values[50] << '\n';
}
