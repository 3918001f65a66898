// Finds a section of a .rule file, and takes its lines apart.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <system_error>

namespace cellwise::io::detail::rule_format {

/// The number that `word` starts with. As in Golly, what follows the digits is ignored.
inline std::optional<std::uint32_t> leading_number(std::string_view word) {
    std::uint32_t number = 0;
    const bool read = std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc{};
    return read ? std::optional(number) : std::nullopt;
}

/// Takes the next word off `rest`, or nothing at its end. Words are separated by blanks, and by any of `separators`.
inline std::string_view take_word(std::string_view& rest, std::string_view separators = {}) {
    constexpr std::string_view no_break_space = "\xc2\xa0"; // Tables are often copied from web pages.
    const auto gap = [&](std::size_t at) -> std::size_t {
        const char c = rest[at];
        if (c == ' ' || c == '\t' || std::find(separators.begin(), separators.end(), c) != separators.end()) {
            return 1;
        }
        return c == no_break_space[0] && rest.substr(at).starts_with(no_break_space) ? no_break_space.size() : 0;
    };
    while (!rest.empty() && gap(0) != 0) {
        rest.remove_prefix(gap(0));
    }
    std::size_t end = 0;
    while (end < rest.size() && gap(end) == 0) {
        ++end;
    }
    const std::string_view word = rest.substr(0, end);
    rest.remove_prefix(end);
    return word;
}

/// A place in a .rule file. It refers to the decoded text and to the file's name.
class Section {
public:
    Section(std::string_view text, std::string_view source) : lines_(text), source_(source) {}

    /// Moves to the next line that starts with `@`, and returns it without any comment.
    std::optional<std::string_view> next_heading() {
        while (const auto line = lines_.next()) {
            if (line->starts_with('@')) {
                return without_comment(*line);
            }
        }
        return std::nullopt;
    }

    /// The section's next line that has more than a comment, without that comment.
    std::optional<std::string_view> next_line() {
        while (!lines_.rest().empty() && !lines_.rest().starts_with('@')) {
            line_ = *lines_.next();
            if (const std::string_view content = without_comment(line_); !content.empty()) {
                return content;
            }
        }
        return std::nullopt;
    }

    /// Throws `ParseError` for the current line.
    [[noreturn]] void fail(std::initializer_list<cellwise::detail::Piece> cause) const {
        throw ParseError(source_, lines_.number(), 0, cellwise::detail::message(cause));
    }

    /// The same, with the column of `word`, which must be a part of what `next_line` last returned.
    [[noreturn]] void fail_at(std::string_view word, std::initializer_list<cellwise::detail::Piece> cause) const {
        const auto column = static_cast<std::uint64_t>(word.data() - line_.data()) + 1;
        throw ParseError(source_, lines_.number(), column, cellwise::detail::message(cause));
    }

    /// The number that `word` starts with, which must be from `least` to `most`. `what` names it in an error.
    std::uint32_t number(std::string_view word, const char* what, std::uint32_t least, std::uint32_t most) const {
        const std::optional<std::uint32_t> value = leading_number(word);
        if (!value || *value < least || *value > most) {
            fail_at(word, {what, " must be from ", least, " to ", most, ", not ", quote(word)});
        }
        return *value;
    }

private:
    static std::string_view without_comment(std::string_view line) { return trim(line.substr(0, line.find('#'))); }

    Lines lines_;
    std::string_view source_;
    std::string_view line_;
};

} // namespace cellwise::io::detail::rule_format
