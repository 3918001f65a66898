// A two-state rule, in the form in which patterns are analysed.
#pragma once

#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>
#include <cellwise/life/rule.hpp>

#include <array>

namespace cellwise::life::detail {

/// A pattern has eight orientations. Each is a sum of these, which apply in this order.
namespace orientation {
inline constexpr unsigned flip_rows = 1;
inline constexpr unsigned flip_cols = 2;
inline constexpr unsigned transpose = 4;
inline constexpr unsigned count = 8;
} // namespace orientation

/// The cells of an index into a `TwoStateTable`, in another orientation.
constexpr unsigned oriented_cells(unsigned index, unsigned turn) {
    index = (turn & orientation::flip_rows) != 0 ? index >> 6 | (index & 0070) | (index & 0007) << 6 : index;
    index = (turn & orientation::flip_cols) != 0 ? mirrored_cells(index) : index;
    return (turn & orientation::transpose) != 0 ? transposed_cells(index) : index;
}

struct CellRule {
    explicit CellRule(const Rule& rule) : table(table_of(rule)), is_life_like(true) { is_symmetry.fill(true); }

    explicit CellRule(const TwoStateTable& cases) : table(cases), is_life_like(totalistic(cases).has_value()) {
        for (unsigned turn = 0; turn < orientation::count; ++turn) {
            is_symmetry[turn] =
                cases == TwoStateTable::of([&](unsigned index) { return cases[oriented_cells(index, turn)]; });
        }
    }

    TwoStateTable table;
    bool is_life_like;
    /// For each orientation, whether every pattern runs in it as it does in its own.
    std::array<bool, orientation::count> is_symmetry{};
};

} // namespace cellwise::life::detail
