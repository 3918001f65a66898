// Text as editors and spreadsheets save it.
#pragma once

#include <cellwise/io/detail/text/unicode.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cellwise::io::detail {

/// Whether a file starts as a zip archive, an old Excel workbook or gzip does. A .xlsx or .ods is a zip archive.
inline bool is_workbook_or_compressed(std::string_view bytes) {
    return bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0") || bytes.starts_with("\x1f\x8b");
}

/// Returns UTF-8 with LF line ends, from UTF-8 or UTF-16 with LF, CRLF or CR. It removes a byte order mark and a DOS
/// end-of-file mark. Line numbers stay as an editor shows them.
inline std::string decode_text(std::string text) {
    constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";
    constexpr char dos_end_of_file = '\x1a';
    // UTF-16 with no byte order mark shows by its ASCII characters, in which every other byte is zero.
    const bool nul_first = text.size() >= 4 && text[0] == 0 && text[1] != 0 && text[2] == 0;
    const bool nul_second = text.size() >= 4 && text[0] != 0 && text[1] == 0 && text[3] == 0;
    const bool big_endian = text.starts_with("\xfe\xff") || nul_first;
    if (big_endian || text.starts_with("\xff\xfe") || nul_second) {
        convert_utf16(text, big_endian);
    }
    std::size_t from = 0;
    while (std::string_view(text).substr(from).starts_with(utf8_byte_order_mark)) {
        from += utf8_byte_order_mark.size();
    }
    text.erase(0, from);
    std::size_t to = (std::min)(text.find('\r'), text.size()); // What is before it stays where it is.
    from = to;
    for (char previous = 0; from < text.size(); ++from) {
        const char c = text[from];
        if (c != '\n' || previous != '\r') {
            text[to++] = c == '\r' ? '\n' : c;
        }
        previous = c;
    }
    text.resize(to > 0 && text[to - 1] == dos_end_of_file ? to - 1 : to);
    return text;
}

/// Whether `c` is an ASCII character that shows: not a space, and not a control character.
inline bool is_visible(char c) { return c > ' ' && c <= '~'; }

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether `text` has no character but digits. It may be empty.
inline bool all_digits(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char c) { return is_digit(c); });
}

/// Whether `text` is one or more digits, and nothing else.
inline bool is_whole_number(std::string_view text) { return !text.empty() && all_digits(text); }

/// The slow path of `trim`, for text that may start or end with a blank.
inline std::string_view strip_blanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    constexpr std::string_view no_break_space = "\xc2\xa0";
    while (!text.empty() && (blanks.find(text.front()) != std::string_view::npos || text.starts_with(no_break_space))) {
        text.remove_prefix(text.starts_with(no_break_space) ? 2 : 1);
    }
    while (!text.empty() && (blanks.find(text.back()) != std::string_view::npos || text.ends_with(no_break_space))) {
        text.remove_suffix(text.ends_with(no_break_space) ? 2 : 1);
    }
    return text;
}

/// `text` without the spaces, tabs, line ends and no-break spaces at either end.
inline std::string_view trim(std::string_view text) {
    return text.empty() || (is_visible(text.front()) && is_visible(text.back())) ? text : strip_blanks(text);
}

inline char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// `text` with A to Z in lower case, in any locale.
inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = lower_letter(c);
    }
    return lower;
}

/// `text` with each control character and invalid byte replaced, so that it cannot act as a terminal's escape code.
inline std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const char32_t code = take_utf8(text).value_or(replacement_character);
        const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0); // Unicode's C0, DEL and C1
        append_utf8(safe, code == '\t' ? U' ' : control ? replacement_character : code);
    }
    return safe;
}

/// A user's text for an error message: printable, cut short if it is long, and in quotes.
inline std::string quote(std::string_view text) {
    constexpr std::size_t longest = 48; // bytes: enough to recognise it, while the message stays on one line
    return '"' + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

/// The most lines that decoded text can have.
inline std::size_t count_lines(std::string_view text) {
    std::size_t lines = 1;
    for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
        ++lines;
    }
    return lines;
}

/// Splits decoded text into lines, and counts them. The lines are views of the text.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    /// The next line, without its line end, or nothing after the last.
    std::optional<std::string_view> next() {
        if (rest_.empty()) {
            return std::nullopt;
        }
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix((std::min)(line.size() + 1, rest_.size()));
        ++number_;
        return line;
    }

    /// The number, from 1, of the line that `next` last returned.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    /// The text after that line.
    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    std::uint64_t number_ = 0;
};

} // namespace cellwise::io::detail
