// The rule as a pattern file gives it: a rule's text, and perhaps a suffix for a bounded grid.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/bounds.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cellwise::io::detail {

/// The rule in text such as "B3/S23:T30,20".
inline std::string_view without_suffix(std::string_view text) { return trim(text.substr(0, text.find(':'))); }

/// The grid in such text, if it has one. A size of 0 means no limit, so `T0,0` and `P0,0` give no bounds at all. Throws
/// `std::invalid_argument` for a suffix that is malformed or not supported.
inline std::optional<Bounds> suffix_bounds(std::string_view rule) {
    const std::size_t colon = rule.find(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    const auto refuse = [rule](const char* why) {
        cellwise::detail::fail(
            {"rule ", quote(rule), " ", why, "; only a torus such as :T30,20 or a plane such as :P30,20 is supported"});
    };
    const std::string text = lower_case(trim(rule.substr(colon + 1)));
    const char kind = text.empty() ? ' ' : text[0];
    if (kind == 'k' || kind == 'c' || kind == 's') {
        refuse(kind == 'k' ? "is on a Klein bottle" : kind == 'c' ? "is on a cross-surface" : "is on a sphere");
    }
    if (kind == 't' && text.find_first_of("+-") != std::string::npos) {
        refuse("is on a shifted torus");
    }
    const auto side = [&](std::string_view digits) {
        std::int64_t cells = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), cells);
        if ((kind != 't' && kind != 'p') || error != std::errc{} || end != digits.data() + digits.size() || cells < 0) {
            refuse(error == std::errc::result_out_of_range ? "has a grid size that is too large"
                                                           : "has a malformed suffix");
        }
        return cells;
    };
    const std::string_view sizes = std::string_view(text).substr(text.empty() ? 0 : 1);
    const std::size_t comma = sizes.find(',');
    const std::int64_t cols = side(trim(sizes.substr(0, comma)));
    const std::int64_t rows = comma == std::string_view::npos ? cols : side(trim(sizes.substr(comma + 1)));
    if (rows == 0 && cols == 0) {
        return std::nullopt;
    }
    if (rows == 0 || cols == 0) {
        refuse("has a zero size, which means an endless tube or strip");
    }
    return Bounds{{rows, cols}, kind == 't'};
}

/// The rules that a reader accepts. Both functions take a rule without its suffix, and throw `std::invalid_argument` to
/// refuse it.
class RuleSource {
public:
    /// Accepts notation and well-known names. It reads no file, so it may be asked about every comment.
    virtual void check_notation(std::string_view rule) const = 0;
    /// Makes this the file's rule, and returns its number of states.
    virtual int choose(std::string_view rule) = 0;

    /// Whether `text` is such notation or such a name, with a suffix that is supported or with none.
    [[nodiscard]] bool supports(std::string_view text) const {
        try {
            check_notation(without_suffix(text));
            suffix_bounds(text);
            return true;
        } catch (const std::invalid_argument&) {
            return false;
        }
    }

protected:
    RuleSource() = default;
    RuleSource(const RuleSource&) = default;
    RuleSource& operator=(const RuleSource&) = default;
    ~RuleSource() = default;
};

/// The rules of a `PatternFile`.
class LifeLikeRules final : public RuleSource {
public:
    void check_notation(std::string_view rule) const override { life::Rule::parse(rule); }

    int choose(std::string_view rule) override {
        chosen_ = life::Rule::parse(rule);
        return 2;
    }

    [[nodiscard]] life::Rule chosen() const { return chosen_; }

private:
    life::Rule chosen_;
};

/// What the readers need to know of a rule and its suffix.
struct RuleField {
    int states = 2;
    std::optional<Bounds> bounds;
};

/// Makes the rule in text such as "B3/S23:T30,20" the file's. Throws `std::invalid_argument`.
inline RuleField choose_rule(RuleSource& rules, std::string_view text) {
    const int states = rules.choose(without_suffix(text));
    return {states, suffix_bounds(text)};
}

/// Whether `text` begins in the notation of some family of rules, supported or not, or ends in a grid's suffix. This
/// tells "B2-a/S12", which must not be run as Conway's rule, from words such as "pentomino-like".
inline bool is_rule_notation(std::string_view text) {
    const std::string word = lower_case(text.substr(0, text.find_first_of(" \t")));
    const auto has = [&](std::string_view any) { return word.find_first_of(any) != std::string::npos; };
    const auto is = [&](std::size_t at, std::string_view any) {
        return at < word.size() && any.find(word[at]) != any.npos;
    };
    constexpr std::string_view counts = "012345678";
    constexpr std::size_t shortest_map = 9; // "MAP" and the six base64 digits of a von Neumann rule
    const std::size_t colon = word.find(':');

    const bool lettered =
        is(0, "bsg") && (is(1, counts) || is(1, "/")) && (has("/") || word.find_first_of("bs", 1) != word.npos);
    const bool unlettered =
        has("/") && has(counts) && word.find_first_not_of("012345678/hv") >= (std::min)(colon, word.size());
    const bool larger_than_life = is(0, "r") && is(1, "0123456789") && word.find(",c") != std::string::npos;
    const bool map = text.starts_with("MAP") && word.size() >= shortest_map;
    const bool suffixed = colon != std::string::npos && is(colon + 1, "tpkcs") && is(colon + 2, "0123456789");
    return lettered || unlettered || larger_than_life || map || suffixed;
}

/// A rule, and the words that people add after one, as in "B3/S23 (Life)".
struct RuleAndRemark {
    std::string_view rule;
    std::string_view remark;
};

/// A remark starts at a bracket, a comment marker or a dash, or at a word that follows B/S notation. It does not start
/// at just any space: "B3 / S23" would then be silently read as "B3".
inline RuleAndRemark split_rule_remark(std::string_view text) {
    std::size_t cut = (std::min)(text.find_first_of("([#!;"), text.find(" - "));
    const std::size_t blank = text.find_first_of(" \t");
    if (blank < cut && is_rule_notation(text)) {
        const std::string next = lower_case(trim(text.substr(blank)).substr(0, 2));
        cut = next.size() == 2 && next.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == next.npos ? blank : cut;
    }
    if (cut == 0 || cut == std::string_view::npos) {
        return {text, {}};
    }
    const std::string_view rule = text.substr(0, cut);
    return {rule.substr(0, rule.find_last_not_of(" \t,") + 1), trim(text.substr(cut))};
}

} // namespace cellwise::io::detail
