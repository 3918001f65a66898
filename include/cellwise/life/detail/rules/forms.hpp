// What an `AnyRule` holds. A rule is data in one of four forms, and its form picks the kernel. So a new notation needs
// only a reader, which notations.hpp calls, and reading a rule compiles no kernel.
#pragma once

#include <cellwise/life/automaton.hpp>
#include <cellwise/life/detail/rules/rule_function.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace cellwise::life::detail {

/// Golly's limit for Larger than Life.
inline constexpr int largest_radius = 500;

/// The next state under a Generations rule, where `lives` is what the two-state rule says. A cell in state 1 that does
/// not survive goes through each higher state in turn, and only then can be born again.
constexpr std::uint8_t next_with_decay(std::uint8_t state, bool lives, int states) {
    if (lives && state <= 1) {
        return 1;
    }
    return static_cast<std::uint8_t>(state == 0 || state + 1 >= states ? 0 : state + 1);
}

/// A decision diagram, as in Golly's rule trees. Each node asks for the state of one cell, and has an entry for every
/// state: where the next node starts or, in a node for the last cell, the answer.
struct RuleTree {
    /// The cells in the order in which they are asked for. A von Neumann rule asks only for the last five.
    static constexpr std::array<Offset, 9> order{
        {{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {-1, 0}, {0, -1}, {0, 1}, {1, 0}, {0, 0}}};

    [[nodiscard]] std::span<const Offset> inputs() const { return std::span(order).last(reads_corners ? 9 : 5); }

    friend bool operator==(const RuleTree&, const RuleTree&) = default;

    bool reads_corners = true;
    std::vector<std::uint32_t> entries;
    std::uint32_t root = 0; // where the first node starts in `entries`
};

/// Larger than Life: the cells in state 1 are counted over a wide neighbourhood. Higher states decay as in Generations.
struct RangeRule {
    enum class Shape : std::uint8_t { square, diamond, circle };

    /// The counts from `least` to `most`.
    struct Interval {
        int least = 0;
        int most = 0;

        [[nodiscard]] bool contains(int count) const { return count >= least && count <= most; }
        friend bool operator==(const Interval&, const Interval&) = default;
    };

    /// How far the neighbourhood reaches to either side, in the row that is `row` from the centre.
    [[nodiscard]] int half_width(int row) const {
        if (shape != Shape::circle) {
            return shape == Shape::square ? radius : radius - std::abs(row);
        }
        int col = radius; // A circle holds the cells that are nearer than radius + 1/2.
        while (row * row + col * col > radius * radius + radius) {
            --col;
        }
        return col;
    }

    friend bool operator==(const RangeRule&, const RangeRule&) = default;

    int radius = 1;
    Shape shape = Shape::square;
    bool counts_centre = false;
    Interval survival;
    Interval birth;
};

struct RuleData {
    std::string name;
    int states = 2;
    int radius = 1;
    std::vector<std::uint32_t> colours; // 0xRRGGBB for each state, or none
    /// With more than two states, a `TwoStateTable` is a Generations rule.
    std::variant<TwoStateTable, RuleTree, RangeRule, RuleFunction> form;
};

/// The table in an `AnyRule` that has two states and a radius of 1, or null for any other rule.
inline const TwoStateTable* two_state_table(const RuleData& rule) {
    return rule.states == 2 ? std::get_if<TwoStateTable>(&rule.form) : nullptr;
}

inline TwoStateTable table_of(const Rule& rule) {
    return TwoStateTable::of([&](unsigned index) {
        return rule((index & TwoStateTable::centre) != 0, std::popcount(index & TwoStateTable::moore));
    });
}

/// The same rule as a `Rule`, if it depends only on the count of these neighbours.
inline std::optional<Rule> totalistic(const TwoStateTable& table, unsigned neighbours = TwoStateTable::moore) {
    const Rule rule([&](bool alive, int count) {
        unsigned cells = neighbours;
        while (std::popcount(cells) > count) {
            cells &= cells - 1;
        }
        return std::popcount(cells) == count && table[cells | (alive ? TwoStateTable::centre : 0)];
    });
    const TwoStateTable counted = TwoStateTable::of(
        [&](unsigned index) { return rule((index & TwoStateTable::centre) != 0, std::popcount(index & neighbours)); });
    return counted == table ? std::optional(rule) : std::nullopt;
}

/// The definition of each form, which every kernel must agree with. The cells must be in states that the rule has.
inline std::uint8_t next_state(const RuleData& rule, const Neighbourhood<std::uint8_t>& cells) {
    if (const auto* table = std::get_if<TwoStateTable>(&rule.form)) {
        unsigned index = 0;
        for (int i = 0; i < 9; ++i) {
            index = 2 * index + (cells[{i / 3 - 1, i % 3 - 1}] == 1 ? 1 : 0);
        }
        return next_with_decay(cells.centre(), (*table)[index], rule.states);
    }
    if (const auto* tree = std::get_if<RuleTree>(&rule.form)) {
        std::uint32_t at = tree->root;
        for (const Offset input : tree->inputs()) {
            at = tree->entries[at +
                               (std::min)(std::uint32_t{cells[input]}, static_cast<std::uint32_t>(rule.states - 1))];
        }
        return static_cast<std::uint8_t>(at);
    }
    if (const auto* range = std::get_if<RangeRule>(&rule.form)) {
        const bool alive = cells.centre() == 1;
        int count = alive && !range->counts_centre ? -1 : 0;
        for (int row = -range->radius; row <= range->radius; ++row) {
            const int reach = range->half_width(row);
            for (int col = -reach; col <= reach; ++col) {
                count += cells[{row, col}] == 1 ? 1 : 0;
            }
        }
        return next_with_decay(cells.centre(), (alive ? range->survival : range->birth).contains(count), rule.states);
    }
    return std::get<RuleFunction>(rule.form)(cells);
}

/// Whether a cell in empty space leaves state 0, as under a B0 rule.
inline bool fills_empty_space(const RuleData& rule) {
    const auto next = [&](const Neighbourhood<std::uint8_t>& cells) { return next_state(rule, cells); };
    return step(Grid<std::uint8_t>(1, 1), next)[{0, 0}] != 0;
}

} // namespace cellwise::life::detail
