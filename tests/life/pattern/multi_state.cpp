#include "life/rules/support.hpp"
#include "support/test.hpp"

#include <cellwise/life/multi_state_pattern.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

TEST_CASE("a pattern of many states answers as its grid does") {
    std::uint64_t seed = 0;
    for (const int states : {2, 3, 7, 256}) {
        for (const cw::Extent extent : {cw::Extent{2, 5}, cw::Extent{9, 64}, cw::Extent{20, 131}}) {
            cw::Grid<std::uint8_t> grid = state_soup(extent, states, ++seed);
            grid[{0, 0}] = grid[{extent.rows - 1, extent.cols - 1}] = 1; // so that the grid is the bounding box
            const cw::Offset shift{-3, std::int64_t{1} << 40};
            const cw::life::MultiStatePattern pattern(grid, cw::Position{} + shift);
            const int highest = *std::max_element(grid.begin(), grid.end());
            std::vector<cw::Position> occupied;
            std::vector<cw::Position> in_highest;
            for (const cw::Position p : extent.positions()) {
                REQUIRE(pattern.state(p + shift) == grid[p]);
                if (grid[p] != 0) {
                    occupied.push_back(p + shift);
                }
                if (grid[p] == highest) {
                    in_highest.push_back(p + shift);
                }
            }
            CHECK(pattern.state({0, 0}) == 0);
            CHECK(pattern.highest_state() == highest);
            CHECK(pattern.occupied().cells() == occupied);
            CHECK(pattern.in_state(highest).cells() == in_highest);
            CHECK(pattern.population() == occupied.size());
            CHECK(pattern.bounding_box() == cw::life::Box{cw::Position{} + shift, extent});
            CHECK(pattern.to_grid() == grid);
            CHECK(pattern == cw::life::MultiStatePattern(grid).translated(shift));
            CHECK(pattern != cw::life::MultiStatePattern(grid));
        }
    }
}

TEST_CASE("a pattern of many states may be empty, or have only one") {
    using cw::life::MultiStatePattern;
    cw::Grid<std::uint8_t> grid(3, 3);
    CHECK(MultiStatePattern(grid) == MultiStatePattern());
    CHECK(MultiStatePattern(grid).empty());
    CHECK(MultiStatePattern().highest_state() == 0);
    CHECK(MultiStatePattern().to_grid().empty());
    CHECK(MultiStatePattern().in_state(1).empty());
    grid[{1, 2}] = 1;
    const cw::life::Pattern cell(".../..O");
    CHECK(MultiStatePattern(grid) == MultiStatePattern(cell));
    grid[{1, 2}] = 128;
    const MultiStatePattern high(grid);
    CHECK(high.in_state(128) == cell);
    CHECK(high.in_state(1).empty());
    CHECK(high.occupied() == cell);
    CHECK_FAILS((void)high.in_state(0), std::invalid_argument, "from 1 to 255");
    CHECK_FAILS((void)high.in_state(256), std::invalid_argument, "from 1 to 255");
    CHECK_THROWS_AS((void)high.translated({0, std::int64_t{1} << 62}), std::out_of_range);
}

TEST_CASE("placing a pattern of many states replaces only the cells that it occupies") {
    cw::Grid<std::uint8_t> cells = state_soup({5, 70}, 256, 1);
    cells[{0, 0}] = cells[{4, 69}] = 2;
    const cw::life::MultiStatePattern pattern(cells, {-100, 7});
    const cw::Grid<std::uint8_t> before = state_soup({8, 75}, 256, 2);
    cw::Grid<std::uint8_t> grid = before;
    CHECK_THROWS_AS(pattern.place(grid, {3, 6}), std::out_of_range);
    CHECK(grid == before);

    cw::Grid<std::uint8_t> expected = before;
    for (const cw::Position p : cells.extent().positions()) {
        if (cells[p] != 0) {
            expected[p + cw::Offset{3, 5}] = cells[p];
        }
    }
    pattern.place(grid, {3, 5});
    CHECK(grid == expected);
}

TEST_CASE("a window of a pattern has the cells that are in it, wherever both are") {
    cw::Stream rng(8);
    constexpr std::int64_t edge = (std::int64_t{1} << 62) - 100;
    for (const std::int64_t origin : {std::int64_t{0}, -edge, edge}) {
        for (int trial = 0; trial < 20; ++trial) {
            cw::Grid<std::uint8_t> grid(rng() % 50, rng() % 90);
            for (std::uint8_t& state : grid) {
                state = static_cast<std::uint8_t>(rng() % 3 == 0 ? rng() : 0);
            }
            const cw::life::MultiStatePattern pattern(grid, {origin, -origin});
            const cw::life::Box box{{origin + rng() % 80 - 30, -origin + rng() % 120 - 30}, {rng() % 60, rng() % 140}};
            cw::Grid<std::uint8_t> expected(box.extent);
            for (const cw::Position p : box.extent.positions()) {
                expected[p] = pattern.state(box.corner + (p - cw::Position{}));
            }
            CHECK(pattern.states(box) == expected);
            CHECK(pattern.occupied().window(box) == cw::BitGrid(expected));
            for (const std::int64_t end : {INT64_MIN, INT64_MAX}) {
                CHECK(pattern.occupied().window({{end, end}, {3, 3}}).population() == 0);
            }
        }
    }
}
