#include "life/plain.hpp"
#include "support/test.hpp"

#include <cellwise/life/automaton.hpp>
#include <cellwise/life/soup.hpp>

#include <boost/random/mersenne_twister.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

cw::Grid<char> picture(const std::vector<std::string>& rows) {
    cw::Grid<char> grid(std::ssize(rows), std::ssize(rows[0]));
    for (std::int64_t r = 0; r < grid.rows(); ++r) {
        std::ranges::copy(rows[static_cast<std::size_t>(r)], grid.row(r).begin());
    }
    return grid;
}

char brians_brain(const cw::life::Neighbourhood<char>& cells) {
    switch (cells.centre()) {
    case 'O': return 'o';
    case 'o': return '.';
    default: return cells.count('O') == 2 ? 'O' : '.';
    }
}

char wireworld(const cw::life::Neighbourhood<char>& cells) {
    switch (cells.centre()) {
    case 'H': return 't';
    case 't': return '#';
    case '#': return cells.count('H') == 1 || cells.count('H') == 2 ? 'H' : '#';
    default: return '.';
    }
}

} // namespace

static_assert(!cw::life::NeighbourhoodRule<cw::life::Conway, bool>);

TEST_CASE("Brian's Brain has a ship that moves at the speed of light") {
    cw::Grid<char> grid = picture({".....", "..oO.", "..oO.", "....."});
    grid = cw::life::step(grid, brians_brain, cw::Wrap{});
    CHECK(grid == picture({".....", "...oO", "...oO", "....."}));
    grid = cw::life::step(grid, brians_brain, cw::Wrap{});
    CHECK(grid == picture({".....", "O...o", "O...o", "....."}));
}

TEST_CASE("a Wireworld diode passes a pulse one way only") {
    const auto arrives = [](const std::string& wire, cw::Position end) {
        cw::Grid<char> grid = picture({"....##.....", wire, "....##....."});
        for (int generation = 0; generation < 20 && grid[end] != 'H'; ++generation) {
            grid = cw::life::step(grid, wireworld);
        }
        return grid[end] == 'H';
    };
    CHECK(arrives("tH###.#####", {1, 10}));
    CHECK_FALSE(arrives("#####.###Ht", {1, 0}));
}

TEST_CASE("the generic step runs Life, on any number of threads") {
    const auto conway = [](const auto& cells) { return cw::life::Conway{}(cells.centre(), cells.count(true)); };
    boost::mt19937 rng(1);
    for (const cw::Extent extent : {cw::Extent{1, 1}, {1, 9}, {2, 2}, {9, 1}, {500, 401}}) {
        const cw::BitGrid board = cw::life::soup(extent, rng);
        CHECK(cw::BitGrid(cw::life::step(board.to_grid(), conway)) == plain_life(board, {}, false, 1));
        CHECK(cw::BitGrid(cw::life::step(board.to_grid(), conway, cw::Wrap{}, 3)) == plain_life(board, {}, true, 1));
    }
    CHECK(cw::life::step(cw::Grid<bool>(4, 0), conway).extent() == cw::Extent{4, 0});
}

TEST_CASE("a rule may look any distance, through any boundary") {
    const auto row = cw::Grid<int>::from_rows({{1, 2, 3}});
    const auto look_right = [](const auto& cells) { return cells[{0, 2}]; };
    CHECK(cw::life::step(row, look_right) == cw::Grid<int>::from_rows({{3, 0, 0}}));
    CHECK(cw::life::step(row, look_right, cw::Wrap{}) == cw::Grid<int>::from_rows({{3, 1, 2}}));
    CHECK(cw::life::step(row, look_right, cw::Clamp{}) == cw::Grid<int>::from_rows({{3, 3, 3}}));
    CHECK(cw::life::step(row, look_right, cw::Reflect{}) == cw::Grid<int>::from_rows({{3, 2, 1}}));
    auto number = [n = 0](const auto&) mutable { return n++; };
    CHECK(cw::life::step(cw::Grid<int>(2, 2), number) == cw::Grid<int>::from_rows({{0, 1}, {2, 3}}));
}

TEST_CASE("what a rule throws on another thread reaches the caller") {
    const auto fussy = [](const auto& cells) {
        return cells.position() == cw::Position{499, 7} ? throw std::runtime_error("not this cell") : cells.centre();
    };
    CHECK_FAILS((void)cw::life::step(cw::Grid<int>(500, 500), fussy, cw::Dead{}, 3), std::runtime_error, "not this");
}
