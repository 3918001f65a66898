// The extended Wechsler format, and the canonical form of it that makes an apgcode.
//
// A pattern is cut into strips five rows tall, with `z` between them. Each column of a strip is one base-32 digit,
// whose lowest bit is the top row. `w` and `x` are two and three empty columns, and `y` with a base-36 digit is 4
// to 39.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

inline constexpr std::string_view wechsler_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr std::int64_t strip_rows = 5;
inline constexpr std::int64_t shortest_y_run = 4;
inline constexpr std::int64_t longest_y_run = 39;

/// A code spells out empty space too, so a pattern with a longer side than this is only called oversized.
inline constexpr std::int64_t longest_coded_side = 10'000;

/// So is one with more cells than this in all its phases, since coding them in eight orientations takes seconds.
inline constexpr std::int64_t most_coded_cells = 4'000'000;

inline void append_empty_columns(std::string& text, std::int64_t count) {
    while (count >= shortest_y_run) {
        const std::int64_t run = (std::min)(count, longest_y_run);
        text += 'y';
        text += wechsler_digits[static_cast<std::size_t>(run - shortest_y_run)];
        count -= run;
    }
    if (count > 0) {
        text += "0wx"[count - 1];
    }
}

/// `cells` are in any order, with 0 as their least row and their least column.
inline std::string to_wechsler(std::vector<Position> cells) {
    const auto column_of = [](Position p) { return Position{p.row / strip_rows, p.col}; };
    std::sort(cells.begin(), cells.end(), [&](Position a, Position b) { return column_of(a) < column_of(b); });
    std::string text;
    Position next; // the strip and the column that the text has reached
    for (auto cell = cells.begin(); cell != cells.end();) {
        const Position column = column_of(*cell);
        std::size_t digit = 0;
        for (; cell != cells.end() && column_of(*cell) == column; ++cell) {
            digit |= std::size_t{1} << cell->row % strip_rows;
        }
        text.append(static_cast<std::size_t>(column.row - next.row), 'z');
        append_empty_columns(text, column.col - (column.row == next.row ? next.col : 0));
        text += wechsler_digits[digit];
        next = column + Offset{0, 1};
    }
    return text;
}

/// Reads `code` from index `start` on. The cells are in no particular order.
inline std::vector<Position> from_wechsler(std::string_view code, std::size_t start) {
    const auto digit_at = [&](std::size_t i) {
        const std::size_t digit = i < code.size() ? wechsler_digits.find(code[i]) : std::string_view::npos;
        if (digit == std::string_view::npos) {
            cellwise::detail::fail({"an apgcode needs a digit or a lower-case letter at column ", i + 1});
        }
        return static_cast<std::int64_t>(digit);
    };
    std::vector<Position> cells;
    Position top; // of the next column
    for (std::size_t i = start; i == start || i < code.size(); ++i) {
        const std::int64_t digit = digit_at(i);
        switch (code[i]) {
        case 'w': top.col += 2; break;
        case 'x': top.col += 3; break;
        case 'y': top.col += shortest_y_run + digit_at(++i); break;
        case 'z': top = {top.row + strip_rows, 0}; break;
        default:
            for (std::int64_t row = 0; row < strip_rows; ++row) {
                if ((digit >> row & 1) != 0) {
                    cells.push_back(top + Offset{row, 0});
                }
            }
            ++top.col;
        }
    }
    return cells;
}

/// Of the codes of all phases in all the orientations that are symmetries of the rule, the shortest, and then the first
/// in ASCII order.
inline std::string apgcode_of(const Periodic& object, const CellRule& rule) {
    using cellwise::detail::message;
    const std::string prefix = object.displacement != Offset{} ? message({"q", object.period})
                               : object.period > 1             ? message({"p", object.period})
                                                               : message({"s", object.cells.size()});
    std::string best;
    LabelledCells run;
    run.start(object.cells);
    for (std::int64_t phase = 0; phase < object.period; ++phase, run.step(rule)) {
        const CellRange range = range_of(run.cells());
        if (range.longer_side() > longest_coded_side || std::ssize(object.cells) > most_coded_cells / object.period) {
            return "ov_" + prefix;
        }
        for (unsigned turn = 0; turn < orientation::count; ++turn) {
            if (!rule.is_symmetry[turn]) {
                continue;
            }
            std::vector<Position> cells = run.cells();
            for (Position& p : cells) {
                const std::int64_t row =
                    (turn & orientation::flip_rows) != 0 ? range.last.row - p.row : p.row - range.first.row;
                const std::int64_t col =
                    (turn & orientation::flip_cols) != 0 ? range.last.col - p.col : p.col - range.first.col;
                p = (turn & orientation::transpose) != 0 ? Position{col, row} : Position{row, col};
            }
            std::string text = to_wechsler(std::move(cells));
            if (best.empty() || text.size() < best.size() || (text.size() == best.size() && text < best)) {
                best = std::move(text);
            }
        }
    }
    return "x" + prefix + "_" + best;
}

} // namespace cellwise::life::detail
