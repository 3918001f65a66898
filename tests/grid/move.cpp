#include "support/test.hpp"

#include <cellwise/grid.hpp>

#include <cmath>

TEST_CASE("a slip goes to either side of the aim") {
    using Moves = std::vector<cw::Move>;
    CHECK(cw::moves_towards(cw::Direction::north, 0.5) == Moves{{{-1, 0}, 0.5}, {{0, -1}, 0.25}, {{0, 1}, 0.25}});
    CHECK(cw::moves_towards(cw::Direction::east) == Moves{{{0, 1}, 1.0}});
    CHECK(cw::moves_towards(cw::Direction::none, 0.5) == Moves{{{0, 0}, 1.0}});
    CHECK_FAILS(cw::moves_towards(cw::Direction::east, std::nan("")), std::invalid_argument, "nan");
}

TEST_CASE("a list of moves must be a distribution") {
    const auto check = [](const std::vector<cw::Move>& moves) { cw::detail::check_moves(moves, "action 2"); };
    CHECK_NOTHROW(check(cw::moves_towards(cw::Direction::west, 2.0 / 3)));
    CHECK_FAILS(check({{{0, 1}, 0.5}}), std::invalid_argument, "action 2: the probabilities of the moves sum to 0.5");
    CHECK_FAILS(check({{{0, 1}, -0.5}, {{1, 0}, 1.5}}), std::invalid_argument, "move (0, 1)");
    CHECK_FAILS(check({{{1LL << 62, 0}, 1.0}}), std::invalid_argument, "longer than");
}
