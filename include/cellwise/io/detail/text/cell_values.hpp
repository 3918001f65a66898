// The words that stand in a table's cells: true and false, infinity, and no value at all.
#pragma once

#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/detail/text/text.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace cellwise::io::detail {

/// Whether `text`, in lower case, is one of `words`.
inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) {
        return std::ranges::equal(text, word, [](char c, char lower) { return lower_letter(c) == lower; });
    });
}

/// What a spreadsheet saves for a formula that failed. It starts with '#', but is not a comment.
inline bool is_spreadsheet_error(std::string_view text) {
    return text.starts_with('#') &&
           is_one_of(text, {"#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"});
}

/// An empty cell, as R, pandas, Julia and databases write it.
inline bool is_missing_value(std::string_view text) {
    return text.empty() ||
           (!is_digit(text[0]) && is_one_of(text, {"na", "n/a", "<na>", "nan", "null", "none", "missing"}));
}

/// True and false as people type them, and as spreadsheets in several languages show them. A missing value is false.
inline std::optional<bool> read_truth(std::string_view text) {
    if (text.empty() || text == "false" || text == "0") { // Nearly every cell is one of these.
        return false;
    }
    if (is_one_of(text, {"false", "f", "no", "n", "0.0", "0,0", "falsch", "faux", "falso", "onwaar"})) {
        return false;
    }
    if (is_one_of(text, {"true", "1", "t", "yes", "y", "1.0", "1,0", "wahr", "vrai", "vero", "waar", "verdadero",
                         "verdadeiro"})) {
        return true;
    }
    return is_missing_value(text) ? std::optional(false) : std::nullopt;
}

/// 1 or -1 if `text` spells an infinity with that sign.
inline std::optional<double> sign_of_infinity(std::string_view text) {
    constexpr std::string_view infinity_symbol = "\xe2\x88\x9e";
    if (text.empty() || is_digit(text.back())) {
        return std::nullopt;
    }
    const double sign = take_sign(text);
    return is_one_of(text, {"inf", "infinity", infinity_symbol}) ? std::optional(sign) : std::nullopt;
}

} // namespace cellwise::io::detail
