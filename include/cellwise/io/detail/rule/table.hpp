// A rule table as plain data, and the neighbourhoods and symmetries that it can have.
#pragma once

#include <cellwise/grid/position.hpp>
#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace cellwise::io::detail::rule_format {

inline constexpr std::size_t most_neighbours = 8;

struct TableNeighbourhood {
    std::string_view name;
    std::size_t size;
    /// In the order of a transition's entries, which goes round the centre.
    std::array<Offset, most_neighbours> cells;
    bool reads_corners;
};

inline constexpr std::array<TableNeighbourhood, 4> table_neighbourhoods{{
    {"vonNeumann", 4, {{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}}, false},
    {"Moore", 8, {{{-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}}}, true},
    {"hexagonal", 6, {{{-1, 0}, {0, 1}, {1, 1}, {1, 0}, {0, -1}, {-1, -1}}}, true},
    {"oneDimensional", 2, {{{0, -1}, {0, 1}}}, false},
}};

struct TableSymmetry {
    std::string_view name;
    /// The sizes of the neighbourhoods that have it, as digits.
    std::string_view sizes;
    /// How many rotations of the ring of neighbours match, or 0 if every permutation does.
    std::size_t rotations;
    /// Whether their mirror images match too. The mirror goes through the first neighbour.
    bool reflects;
};

inline constexpr std::array<TableSymmetry, 12> table_symmetries{{
    {"none", "2468", 1, false},
    {"reflect", "2", 2, false}, // Swapping west and east is half a turn of a ring of two.
    {"reflect_horizontal", "48", 1, true},
    {"rotate2", "6", 2, false},
    {"rotate3", "6", 3, false},
    {"rotate4", "48", 4, false},
    {"rotate4reflect", "48", 4, true},
    {"rotate6", "6", 6, false},
    {"rotate6reflect", "6", 6, true},
    {"rotate8", "8", 8, false},
    {"rotate8reflect", "8", 8, true},
    {"permute", "2468", 0, false},
}};

/// The output of a transition that leaves the centre as it is. No state has this number.
inline constexpr std::uint32_t unchanged = 256;

/// A transition whose bound variables have been given values. Each input is the number of a set of states.
struct Transition {
    std::array<std::uint32_t, 1 + most_neighbours> inputs{}; // the centre, and then the neighbours
    std::uint32_t output = unchanged;
};

struct Table {
    explicit Table(Budget& budget) : sets(budget) {}

    std::uint32_t states = 0;
    const TableNeighbourhood* neighbourhood = nullptr;
    const TableSymmetry* symmetry = nullptr;
    /// Sets of states, each in increasing order. Set `s` is the one state `s`, and set `states` is every state.
    Interner sets;
    /// The first that matches is applied.
    std::vector<Transition> transitions;
};

} // namespace cellwise::io::detail::rule_format
