#include "support/display/terminal_picture.hpp"
#include "support/readers.hpp"
#include "support/screen/shades.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace support {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// One line, in which `marks[0]`, the mark for dead cells, is dim.
std::string line_of(std::int64_t length, const auto& marks, const auto& mark_at, bool colour) {
    std::string line;
    for (std::int64_t col = 0; col < length; ++col) {
        const std::size_t mark = mark_at(col);
        if (colour && (col == 0 || (mark == 0) != (mark_at(col - 1) == 0))) {
            line += mark == 0 ? "\x1b[0;2m" : "\x1b[0;32m";
        }
        line += marks[mark];
    }
    return colour ? line + "\x1b[m" : line;
}

/// Draws each block as two characters side by side, which look square.
void add_wide(std::vector<std::string>& lines, const Shades& shades, TerminalStyle style) {
    using Marks = std::array<std::string_view, 5>;
    const Marks marks = style.unicode ? Marks{" ·", "░░", "▒▒", "▓▓", "██"} : Marks{" .", " :", " +", " o", " O"};
    for (std::int64_t row = 0; row < shades.rows(); ++row) {
        const auto mark_at = [&](std::int64_t col) {
            const int value = shades[{row, col}];
            return static_cast<std::size_t>(value == 0 ? 0 : 1 + 3 * (value - faintest_shade) / (255 - faintest_shade));
        };
        lines.push_back(line_of(shades.cols(), marks, mark_at, style.colour));
    }
}

/// Draws two cells in each character, one above the other.
void add_halves(std::vector<std::string>& lines, const cellwise::BitGrid& board, TerminalStyle style) {
    using Marks = std::array<std::string_view, 4>;
    const Marks marks = style.unicode ? Marks{"·", "▀", "▄", "█"} : Marks{".", "\"", "o", "8"};
    for (std::int64_t row = 0; row < board.rows(); row += 2) {
        const auto mark_at = [&](std::int64_t col) {
            return (board[{row, col}] ? 1U : 0U) + (row + 1 < board.rows() && board[{row + 1, col}] ? 2U : 0U);
        };
        lines.push_back(line_of(board.cols(), marks, mark_at, style.colour));
    }
}

/// The title is left out if the terminal is too narrow. Each byte counts as a column, so a width is never understated.
std::string caption(const Frame& frame, int shift, std::size_t room) {
    std::string text =
        fmt::format("generation {}, population {}", grouped(frame.generation), grouped(frame.board->population()));
    text += shift > 0 ? fmt::format(", scale 1:{}", std::int64_t{1} << shift) : "";
    return frame.title.size() + 2 + text.size() <= room ? frame.title + ": " + text : text.substr(0, room);
}

} // namespace

TerminalStyle terminal_style() {
    std::string_view locale;
    for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        locale = locale.empty() ? variable(name) : locale;
    }
    const bool utf8 = locale.find("UTF") != locale.npos || locale.find("utf") != locale.npos;
    return {.colour = variable("NO_COLOR").empty(), .unicode = locale.empty() || utf8};
}

std::vector<std::string> terminal_picture(const Frame& frame, cellwise::Extent room, TerminalStyle style) {
    const cellwise::BitGrid& board = *frame.board;
    const auto fits = [&](std::int64_t rows, std::int64_t cols) { return rows < room.rows && cols <= room.cols; };
    Blocks blocks{{}, board.extent(), 0};
    while (!fits(blocks.extent.rows, 2 * blocks.extent.cols)) {
        blocks = blocks_over({}, board.extent(), blocks.shift + 1);
    }
    const bool halves = blocks.shift > 0 && fits((board.rows() + 1) / 2, board.cols());
    std::vector lines{caption(frame, halves ? 0 : blocks.shift, static_cast<std::size_t>(room.cols))};
    if (halves) {
        add_halves(lines, board, style);
    } else {
        add_wide(lines, shade(board, blocks), style);
    }
    return lines;
}

} // namespace support
