#include <cellwise/life/soup.hpp>
#include <cellwise/life/stepper.hpp>
#include <cellwise/random/stream.hpp>

#include <iostream>

namespace cw = cellwise;

int main() {
    cw::Stream rng(446);
    cw::BitGrid board = cw::life::soup({1024, 1024}, rng);
    cw::life::Stepper stepper(cw::life::Conway{}, cw::Wrap{});
    stepper.advance(board, 1000); // a billion cell updates, on the widest vectors that the CPU has
    std::cout << board.population() << " cells are alive\n";
}
