// What the tests of rule files share.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/automaton.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// A .rule file whose `body` starts on line 6.
inline std::string table_file(std::string_view body, int states = 3, std::string_view neighbourhood = "vonNeumann",
                              std::string_view symmetry = "none") {
    return cellwise::detail::message({"@RULE Test\n@TABLE\nn_states:", states, "\nneighborhood:", neighbourhood,
                                      "\nsymmetries:", symmetry, "\n", body});
}

/// The next state of the middle one of 3 x 3 cells.
inline int next_of(const cellwise::life::AnyRule& rule, const cellwise::Grid<std::uint8_t>& cells) {
    return cellwise::life::step(cells, rule)[{1, 1}];
}

/// The same for nine digits, in row-major order.
inline int next_of(const cellwise::life::AnyRule& rule, std::string_view digits) {
    cellwise::Grid<std::uint8_t> cells(3, 3);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        cells.data()[i] = static_cast<std::uint8_t>(digits[i] - '0');
    }
    return next_of(rule, cells);
}
