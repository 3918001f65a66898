// Numbers as spreadsheets write them, read the same in any locale.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/text/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace cellwise::io::detail {

/// What some text can mean as a number. "1,234" has two readings, since its mark may be decimal or may group thousands.
struct Decimal {
    double value = 0.0;
    /// The decimal mark that `value` assumes: '.' or ',', or 0 if the text has neither.
    char mark = 0;
    /// The value if that mark separates thousands instead, where the text allows that.
    std::optional<double> if_grouping{};

    /// The reading in which `decimal_mark` is the decimal mark, if there is one.
    [[nodiscard]] std::optional<double> with_mark(char decimal_mark) const {
        return mark == 0 || mark == decimal_mark ? value : if_grouping;
    }
};

/// Returns the decimal mark in a reader's options, where 0 means that the file decides. Throws
/// `std::invalid_argument` for any other than '.' or ','.
inline char checked_decimal_mark(char mark) {
    if (mark != 0 && mark != '.' && mark != ',') {
        cellwise::detail::fail({"the decimal mark must be '.' or ',', not ", quote({&mark, 1})});
    }
    return mark;
}

/// Takes the digits off the start of `text`, and returns how many. They are appended to `value`, which may wrap.
inline std::size_t take_digits(std::string_view& text, std::uint64_t& value) {
    std::size_t count = 0;
    for (; count < text.size() && is_digit(text[count]); ++count) {
        value = value * 10 + static_cast<std::uint64_t>(text[count] - '0');
    }
    text.remove_prefix(count);
    return count;
}

/// The nearest double to `digits` times ten to the `exponent`. `strtod` sees no decimal mark, so its locale has no
/// effect.
inline double scaled(std::string digits, long exponent) {
    digits += 'e';
    digits += std::to_string(exponent);
    return std::strtod(digits.c_str(), nullptr);
}

/// The digits of a whole number that may have one kind of separator between thousands. Nothing if it is not one.
inline std::optional<std::string> ungrouped(std::string_view text) {
    // The last three are a no-break space, a narrow one and a curly apostrophe.
    constexpr std::array<std::string_view, 7> separators{",",           ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf",
                                                         "\xe2\x80\x99"};
    const auto lead = static_cast<std::size_t>(
        std::find_if_not(text.begin(), text.end(), [](char c) { return is_digit(c); }) - text.begin());
    std::string digits(text.substr(0, lead));
    if (lead == text.size()) {
        return digits;
    }
    if (lead == 0 || lead > 3 || text[0] == '0') {
        return std::nullopt;
    }
    text.remove_prefix(lead);
    for (const std::string_view separator : separators) {
        const std::size_t group = separator.size() + 3;
        while (text.size() >= group && text.starts_with(separator) && all_digits(text.substr(separator.size(), 3))) {
            digits += text.substr(separator.size(), 3);
            text.remove_prefix(group);
        }
        if (digits.size() > lead) {
            break;
        }
    }
    return text.empty() ? std::optional(digits) : std::nullopt;
}

/// Takes a sign off `text`, and returns it as 1 or -1. Accountants' brackets and the Unicode minus count.
inline double take_sign(std::string_view& text) {
    if (text.starts_with('(') && text.ends_with(')')) {
        text = text.substr(1, text.size() - 2);
        return -1.0;
    }
    for (const std::string_view sign : {"-", "+", "\xe2\x88\x92"}) {
        if (text.starts_with(sign)) {
            text.remove_prefix(sign.size());
            return sign == "+" ? 1.0 : -1.0;
        }
    }
    return 1.0;
}

/// Takes "%" or an exponent off the end of `text`, and returns it as a power of ten. Nothing if it is malformed.
inline std::optional<long> take_exponent(std::string_view& text) {
    if (text.ends_with('%')) {
        text = trim(text.substr(0, text.size() - 1));
        return -2;
    }
    const std::size_t e = text.find_first_of("eE");
    if (e == std::string_view::npos) {
        return 0;
    }
    std::string_view digits = text.substr(e + 1);
    text = text.substr(0, e);
    const bool negative = digits.starts_with('-');
    digits.remove_prefix(negative || digits.starts_with('+') ? 1 : 0);
    long power = 0;
    constexpr std::size_t longest = 6; // digits: far past a double's range, and well within a long's
    if (digits.empty() || digits.size() > longest || !all_digits(digits)) {
        return std::nullopt;
    }
    std::from_chars(digits.data(), digits.data() + digits.size(), power);
    return negative ? -power : power;
}

/// Reads "-1.5", "0,25", "1e-3", "25%", "1,234.5" and the like. Nothing if `text` is no number. It may be infinite.
inline std::optional<Decimal> read_any_decimal(std::string_view text) {
    constexpr std::size_t longest = 1100; // the exact expansion of any double
    if (text.size() > longest) {
        return std::nullopt;
    }
    const double sign = take_sign(text);
    const std::size_t length = text.size();
    const std::optional<long> exponent = take_exponent(text);
    if (!exponent || std::none_of(text.begin(), text.end(), is_digit)) {
        return std::nullopt;
    }
    const std::size_t at = text.find_last_of(".,");
    if (at == std::string_view::npos || text.find(text[at]) != at) { // A mark that repeats separates thousands.
        const auto digits = ungrouped(text);
        const char mark = at == std::string_view::npos ? '\0' : text[at] == '.' ? ',' : '.';
        return digits ? std::optional(Decimal{sign * scaled(*digits, *exponent), mark}) : std::nullopt;
    }
    const auto whole = ungrouped(text.substr(0, at));
    const std::string_view fraction = text.substr(at + 1);
    if (!whole || !all_digits(fraction)) {
        return std::nullopt;
    }
    const std::string digits = *whole + std::string(fraction);
    Decimal number{sign * scaled(digits, *exponent - static_cast<long>(fraction.size())), text[at]};
    if (text.size() == length && ungrouped(text)) {
        number.if_grouping = sign * scaled(digits, 0);
    }
    return number;
}

/// The same, and quick for a number as programs write it, which most fields hold.
inline std::optional<Decimal> read_decimal(std::string_view text) {
    const bool negative = text.starts_with('-');
    std::string_view rest = text.substr(negative ? 1 : 0);
    std::uint64_t digits = 0;
    const std::size_t whole = take_digits(rest, digits);
    if (whole > 0 && whole <= std::numeric_limits<double>::digits10 && rest.empty()) { // A double holds it exactly.
        return Decimal{negative ? -static_cast<double>(digits) : static_cast<double>(digits)};
    }
#ifdef __cpp_lib_to_chars // Not every library's `from_chars` reads doubles.
    const bool may_group = digits > 0 && rest.size() == std::string_view(".000").size();
    const bool has_point = rest.starts_with('.');
    rest.remove_prefix(has_point ? 1 : 0);
    take_digits(rest, digits);
    constexpr std::size_t longest = 32; // more than any double needs
    if (whole > 0 && !may_group && text.size() <= longest && rest.size() <= std::string_view("e-308").size()) {
        double value = 0.0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error == std::errc() && end == text.data() + text.size()) {
            return Decimal{value, has_point ? '.' : '\0'};
        }
    }
#endif
    return read_any_decimal(text);
}

} // namespace cellwise::io::detail
