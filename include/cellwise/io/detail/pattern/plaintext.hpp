// Plaintext (.cells) patterns. The format has no rule, position or generation, so labelled comments carry them.
#pragma once

#include <cellwise/io/detail/pattern/drawing.hpp>
#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/output.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cellwise::io::detail {

inline constexpr std::string_view rule_label = "Rule:";
inline constexpr std::string_view position_label = "Position:";
inline constexpr std::string_view generation_label = "Generation:";

/// The value in a comment such as "rule: B36/S23" or "RULE = HighLife", or nothing for any other comment.
inline std::optional<std::string_view> loosely_labelled_rule(std::string_view comment) {
    const std::size_t separator = comment.find_first_of(":=");
    const bool labelled = separator != std::string_view::npos && !comment.starts_with(' ') &&
                          lower_case(trim(comment.substr(0, separator))) == "rule";
    return labelled ? std::optional(trim(comment.substr(separator + 1))) : std::nullopt;
}

/// Reads what follows a !. A labelled comment whose value is not of the label's kind is an ordinary comment.
inline void read_plaintext_comment(PatternInput& in, std::string_view comment, Position& corner) {
    const std::size_t label_size = comment.find(':') + 1;
    const std::string_view label = comment.substr(0, label_size);
    const std::string_view value = trim(comment.substr(label_size));
    if (label == rule_label && in.set_labelled_rule(value)) {
        return;
    }
    if (const auto position = label == position_label ? PatternInput::position_if_any(value) : std::nullopt) {
        corner = *position;
    } else if (label == generation_label && is_whole_number(value)) {
        in.set_generation(value);
    } else {
        // A file that this library wrote can hold a loose label as a plain comment. So it stays a comment, yields to
        // the exact label, and is never refused.
        const std::string_view text = loosely_labelled_rule(comment).value_or("");
        const std::string_view rule = split_rule_remark(text).rule;
        if (!rule.empty() && !in.has_rule() && in.rules().supports(rule) && !is_prose(text, in.rules())) {
            in.set_rule(rule);
        }
        in.add_comment(comment);
    }
}

/// Reads a file of comments and rows. `read_row(rows, row)` adds the cells of the current line.
template <class IsMarked, class ReadRow>
life::Pattern read_commented_rows(PatternInput& in, IsMarked is_marked, ReadRow read_row) {
    life::detail::RowBuilder rows(in.limits().pattern_squares);
    Position corner;
    std::uint64_t row = 0;
    bool started = false; // As in Golly, an empty line is a row, except at the top of the file.
    while (in.next_line()) {
        const std::string_view line = trim(in.line());
        started = started || !line.empty();
        if (line.starts_with('!')) {
            read_plaintext_comment(in, line.substr(1), corner);
        } else if (is_marked(line)) {
            in.read_marked_line(line);
        } else if (started) {
            read_row(rows, row++);
        }
    }
    return life::detail::pattern_from_rows(rows, corner);
}

inline life::Pattern read_plaintext(PatternInput& in) {
    const DrawingReader drawing(in);
    return read_commented_rows(
        in, [&](std::string_view line) { return drawing.is_marked(line); },
        [&](life::detail::RowBuilder& rows, std::uint64_t row) {
            drawing.read_row([&](std::uint64_t col) { rows.add_run(row, col, 1); });
        });
}

inline void check_plaintext_size(const life::Pattern& pattern, const Limits& limits) {
    constexpr std::int64_t widest = 19'999; // Golly reads a longer line as two rows.
    const Extent size = pattern.bounding_box().extent;
    const std::string problem =
        "a " + to_string(size) + " pattern is too large for plaintext, so write RLE or macrocell";
    if (size.cols > widest) {
        cellwise::detail::fail<std::length_error>({problem, ": Golly reads at most ", widest, " columns"});
    }
    if (!pattern.empty() &&
        static_cast<std::uint64_t>(size.rows) > limits.board_cells / static_cast<std::uint64_t>(size.cols)) {
        fail_limit(problem, "board_cells", limits.board_cells);
    }
}

inline void write_plaintext(const life::Pattern& pattern, const FileHeading& file, PatternOutput& out) {
    using cellwise::detail::message;
    const Position corner = pattern.bounding_box().corner;
    for (const std::string& line : file.comments) {
        // A space after the ! keeps a comment from being read as a label. The reader removes that one space.
        const bool escaped = line.starts_with(' ') || loosely_labelled_rule(line) || line.starts_with(position_label) ||
                             line.starts_with(generation_label);
        out.line((escaped ? "! " : "!") + line);
    }
    if (file.rule != to_string(life::Rule())) {
        out.line(message({"!", rule_label, " ", file.rule}));
    }
    if (corner != Position{}) {
        out.line(message({"!", position_label, " ", corner.col, ",", corner.row}));
    }
    if (file.generation != "0") {
        out.line(message({"!", generation_label, " ", file.generation}));
    }
    if (pattern.empty()) {
        out.line("."); // A file with no row at all would not be recognised as a pattern.
    }
    for_each_drawn_row(life::detail::PatternAccess::data(pattern), [&](const std::string& row) { out.line(row); });
}

} // namespace cellwise::io::detail
