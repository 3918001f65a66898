// Random cells and rules for the tests of the rule families.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/random/stream.hpp>

#include <cstdint>

/// Half of the cells are in state 0, and the rest are spread evenly over the other states.
inline cellwise::Grid<std::uint8_t> state_soup(cellwise::Extent extent, int states, std::uint64_t seed) {
    cellwise::Stream rng(seed, 0);
    cellwise::Grid<std::uint8_t> grid(extent);
    for (std::uint8_t& cell : grid) {
        cell = static_cast<std::uint8_t>(rng() % 2 == 0 ? 0 : 1 + rng() % static_cast<unsigned>(states - 1));
    }
    return grid;
}
