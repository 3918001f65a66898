// David Bell's dblife format: plaintext in which a count may repeat a cell, as in "23.O15.3O".
#pragma once

#include <cellwise/io/detail/pattern/comments.hpp>
#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/plaintext.hpp>
#include <cellwise/io/detail/text/text.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cellwise::io::detail {

/// Whether a line is a command such as "2k3h@!", which moves dblife's cursor and marks the origin.
inline bool is_dblife_command(std::string_view line) {
    return (line.ends_with("@!") || line.ends_with('@')) && line.find_first_not_of("0123456789hjkl@!") == line.npos;
}

/// Whether the lines from `first` on are all dblife, and use a count or a command, which plaintext does not have.
inline bool looks_like_dblife(std::string_view first, Lines rest) {
    bool beyond_plaintext = false;
    for (std::optional<std::string_view> next = first; next; next = rest.next()) {
        const std::string_view line = before_end_comment(trim(*next));
        if (is_dblife_command(line)) {
            beyond_plaintext = true;
        } else if (!starts_with_marker(line)) {
            for (const char c : line) {
                const bool digit = is_digit(c);
                if (!digit && c != '.' && c != 'O') {
                    return false;
                }
                beyond_plaintext = beyond_plaintext || digit;
            }
        }
    }
    return beyond_plaintext;
}

/// As in Golly, a command is not obeyed, and counts as an empty row.
inline life::Pattern read_dblife(PatternInput& in) {
    const std::uint64_t widest = longest_run_side(in.limits());
    return read_commented_rows(in, starts_with_marker, [&](life::detail::RowBuilder& rows, std::uint64_t row) {
        std::string_view rest = in.take_end_comment(trim(in.line()));
        if (is_dblife_command(rest)) {
            return;
        }
        for (std::uint64_t col = 0; !rest.empty();) {
            const std::size_t cell = rest.find_first_of(".O");
            const std::uint64_t count = cell == 0 ? 1 : in.number<std::uint64_t>(rest.substr(0, cell), "a count");
            if (cell == std::string_view::npos || count == 0) {
                in.fail_character(rest, "a row of . and O, each with no count or a count from 1 up");
            }
            if (count > widest - col) {
                in.fail_limit(rest, "this count makes the pattern too large", "rle_side", widest);
            }
            rows.add_run(row, col, rest[cell] == 'O' ? count : 0);
            col += count;
            rest.remove_prefix(cell + 1);
        }
    });
}

} // namespace cellwise::io::detail
