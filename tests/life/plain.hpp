// Life by counting each cell's neighbours: the slow, obvious twin of the stepper.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/rule.hpp>

#include <cstdint>

inline cellwise::BitGrid plain_life(const cellwise::BitGrid& board, cellwise::life::Rule rule, bool wraps,
                                    int generations) {
    const auto [rows, cols] = board.extent();
    cellwise::Grid<std::uint8_t> cells = board.to_grid<std::uint8_t>();
    cellwise::Grid<std::uint8_t> framed(rows + 2, cols + 2);
    for (int generation = 0; generation < generations; ++generation) {
        for (const auto [r, c] : framed.extent().positions()) {
            const cellwise::Position p{r - 1, c - 1};
            framed[{r, c}] = cells.extent().contains(p) ? cells[p]
                             : wraps                    ? cells[{(p.row + rows) % rows, (p.col + cols) % cols}]
                                                        : std::uint8_t{0};
        }
        for (const auto [r, c] : cells.extent().positions()) {
            const std::uint8_t* above = &framed[{r, c}];
            const std::uint8_t* here = &framed[{r + 1, c}];
            const std::uint8_t* below = &framed[{r + 2, c}];
            const int neighbours = above[0] + above[1] + above[2] + here[0] + here[2] + below[0] + below[1] + below[2];
            cells[{r, c}] = rule(here[1] != 0, neighbours) ? 1 : 0;
        }
    }
    return cellwise::BitGrid(cells);
}
