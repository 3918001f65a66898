// What the readers of all pattern formats share: the place in the text, numbers, comments and the rule.
#pragma once

#include <cellwise/io/detail/pattern/comments.hpp>
#include <cellwise/io/detail/pattern/rule_field.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/life/detail/pattern/layers.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// Takes the first word off `text`. Spaces, tabs and commas separate words.
inline std::string_view take_word(std::string_view& text) {
    constexpr std::string_view separators = " \t,";
    text.remove_prefix((std::min)(text.find_first_not_of(separators), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(word.size());
    return word;
}

/// Whether `text` starts with a digit or a sign.
inline bool starts_like_number(std::string_view text) { return text.substr(0, 1).find_first_of("+-0123456789") == 0; }

/// Whether `text` is two whole numbers and nothing else.
inline bool is_number_pair(std::string_view text) {
    const auto is_number = [](std::string_view word) {
        return is_whole_number(word.substr(word.starts_with('+') || word.starts_with('-') ? 1 : 0));
    };
    const std::string_view first = take_word(text);
    const std::string_view second = take_word(text);
    return is_number(first) && is_number(second) && take_word(text).empty();
}

/// What follows `tag` at the start of a line, trimmed, if a blank or the line's end comes next.
inline std::optional<std::string_view> after_tag(std::string_view line, std::string_view tag) {
    const bool tagged = line.starts_with(tag) && (line == tag || line[tag.size()] == ' ' || line[tag.size()] == '\t');
    return tagged ? std::optional(trim(line.substr(tag.size()))) : std::nullopt;
}

/// What may be a rule in "#R 23/36", "#r 23/36" or "#r23/36". "#Replicator" is a comment.
inline std::optional<std::string_view> hash_rule(std::string_view line) {
    if (!line.starts_with("#R") && !line.starts_with("#r")) {
        return std::nullopt;
    }
    const bool joined = line.find_first_of(" \t") == line.npos && line.find_first_of("/0123456789") != line.npos;
    return joined ? line.substr(2) : after_tag(line, line.substr(0, 2));
}

/// Whether the text where a rule could stand is ordinary words instead. "1/2 speed ship" starts with a rule in the old
/// notation only by chance, unlike "23/36 (old)" and "23/36 HighLife". And no rule's name is as long as "is for
/// rocket".
inline bool is_prose(std::string_view text, const RuleSource& rules) {
    const auto [rule, remark] = split_rule_remark(text);
    if (starts_like_number(rule)) {
        return !remark.empty() && remark.find_first_of("([#!;-") != 0 && !rules.supports(remark);
    }
    std::string_view rest = rule;
    const bool has_digit = take_word(rest).find_first_of("0123456789") != std::string_view::npos;
    take_word(rest);
    return !has_digit && !take_word(rest).empty() && !rules.supports(rule);
}

/// What a file says besides its cells and its rule.
struct FileDetails {
    std::uint64_t generation = 0;
    std::vector<std::string> comments;
    std::string generation_offset;
};

/// A file that is being read. An error's place is given as a view into its text, from which the line and column follow.
class PatternInput {
public:
    /// If there is a `fixed_rule`, it has been chosen from `rules`, and replaces the file's.
    PatternInput(std::string_view text, std::string source, const Limits& limits, RuleSource& rules,
                 const std::optional<RuleField>& fixed_rule)
        : text_(text), source_(std::move(source)), limits_(limits), rules_(&rules), fixed_rule_(fixed_rule),
          lines_(text), line_(text.substr(0, 0)) {}

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] const RuleSource& rules() const { return *rules_; }
    [[nodiscard]] bool has_fixed_rule() const { return fixed_rule_.has_value(); }
    FileDetails& file() { return file_; }

    /// Moves to the next line, if there is one.
    bool next_line() {
        const std::optional<std::string_view> next = lines_.next();
        line_ = next.value_or(line_);
        return next.has_value();
    }
    [[nodiscard]] std::string_view line() const { return line_; }

    [[noreturn]] void fail(std::string_view at, std::initializer_list<cellwise::detail::Piece> cause) const {
        throw error(at, cellwise::detail::message(cause));
    }

    [[noreturn]] void fail_whole(std::string_view cause) const { throw ParseError(source_, 0, 0, cause); }

    [[noreturn]] void fail_character(std::string_view at, const char* expected) const {
        std::string_view rest = at;
        take_utf8(rest);
        fail(at, {"expected ", expected, ", not ", quote(at.substr(0, at.size() - rest.size()))});
    }

    [[noreturn]] void fail_limit(std::string_view at, const char* what, const char* name, std::uint64_t limit) const {
        detail::fail_limit(error(at, what).what(), name, limit);
    }

    [[noreturn]] void fail_squares() const {
        fail_limit(line_, "the pattern covers too many squares", "pattern_squares", limits_.pattern_squares);
    }

    /// Notes where a cell's state is given. The rule may come later, so `check_states` judges it.
    void note_state(unsigned state, std::string_view at) {
        constexpr unsigned highest_state = life::detail::most_states - 1;
        if (state > (new_highs_.empty() ? 1 : new_highs_.back().state)) {
            if (state > highest_state) {
                fail(at, {"state ", state, " is past the highest that there can be, which is ", highest_state});
            }
            new_highs_.push_back({state, at});
        }
    }

    /// Whether the file is LifeHistory, and the caller has given it a two-state rule. Its odd states are then live.
    [[nodiscard]] bool keeps_odd_states() const {
        return fixed_rule_ && fixed_rule_->states == 2 &&
               life::detail::rule_name_key(without_suffix(rule_)) == "lifehistory";
    }

    /// Throws `ParseError` at the first cell in a state that a rule with this many does not have.
    void check_states(int rule_states) const {
        constexpr int history_states = 7;
        const int states = keeps_odd_states() ? history_states : rule_states;
        for (const auto& [state, at] : new_highs_) {
            if (state >= static_cast<unsigned>(states)) {
                fail(at, {"this multi-state pattern has a cell in state ", state,
                          ", but under its rule only states 0 to ", states - 1, " are supported"});
            }
        }
    }

    template <class Number>
    Number number(std::string_view word, const char* what) const {
        const std::string_view digits = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
        Number value = 0;
        const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (problem == std::errc::result_out_of_range) {
            fail(word, {what, " ", quote(word), " is too large"});
        }
        if (problem != std::errc{} || end != digits.data() + digits.size()) {
            fail(word, {"expected ", what, " as a whole number, not ", quote(word)});
        }
        return value;
    }

    /// From "x y" or "x,y".
    [[nodiscard]] Position position(std::string_view pair) const {
        const auto coordinate = [&](const char* what) {
            const std::string_view word = take_word(pair);
            const auto value = number<std::int64_t>(word, what);
            if (!life::detail::in_coordinate_range(value)) {
                fail(word, {what, " ", value, " is 2^62 or more from the origin"});
            }
            return value;
        };
        const std::int64_t col = coordinate("the x coordinate");
        const std::int64_t row = coordinate("the y coordinate");
        if (const std::string_view extra = take_word(pair); !extra.empty()) {
            fail(extra, {"expected nothing after x and y, not ", quote(extra)});
        }
        return {row, col};
    }

    /// For a line that is a comment unless it gives a position. Nothing if `pair` is not one, or is out of range.
    [[nodiscard]] static std::optional<Position> position_if_any(std::string_view pair) {
        if (!is_number_pair(pair)) {
            return std::nullopt;
        }
        Position p;
        for (std::int64_t* coordinate : {&p.col, &p.row}) {
            const std::string_view word = take_word(pair);
            const auto read =
                std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), word.data() + word.size(), *coordinate);
            if (read.ec != std::errc{} || !life::detail::in_coordinate_range(*coordinate)) {
                return std::nullopt;
            }
        }
        return p;
    }

    /// The number may be of any size, and its thousands may be set off by commas.
    void set_generation(std::string_view number) {
        std::string digits(number.substr(number.starts_with('+') ? 1 : 0));
        std::erase(digits, ',');
        if (!is_whole_number(digits)) {
            fail(number, {"expected the generation as a whole number, not ", quote(number)});
        }
        file_.generation = 0;
        const bool fits =
            std::from_chars(digits.data(), digits.data() + digits.size(), file_.generation).ec == std::errc{};
        file_.generation_offset = fits ? "" : digits.substr(digits.find_first_not_of('0'));
    }

    /// Takes the rule from a field that the format keeps for it. Only the last rule in a file counts, so it is not
    /// parsed until `resolve_rule`. A remark after the rule is kept as a comment.
    void set_rule(std::string_view text) {
        const auto [rule, remark] = split_rule_remark(text);
        if (!rule.empty()) {
            set_implied_rule(rule, rule);
        }
        if (!remark.empty()) {
            add_comment(remark.substr(starts_with_marker(remark) ? 1 : 0));
        }
    }

    /// The same for a line that is a comment unless it gives a rule. Returns whether it did.
    bool set_rule_if_any(std::string_view text) {
        const std::string_view rule = split_rule_remark(text).rule;
        const bool found = (is_rule_notation(rule) || rules_->supports(rule)) && !is_prose(text, *rules_);
        if (found) {
            set_rule(text);
        }
        return found;
    }

    /// The same for a label that may also be followed by the name of a rule file. Only one name in a pattern file is
    /// looked for, since that can be slow.
    bool set_labelled_rule(std::string_view text) {
        if (set_rule_if_any(text)) {
            return true;
        }
        if (fixed_rule_ || text.find_first_of(" \t") != text.npos || std::exchange(has_looked_for_name_, true)) {
            return false;
        }
        try {
            choose_rule(*rules_, text);
        } catch (const std::invalid_argument&) {
            return false;
        }
        set_rule(text);
        return true;
    }

    /// For a format that gives the rule by other means than its text. `rule` must outlast this object.
    void set_implied_rule(std::string_view rule, std::string_view at) {
        rule_ = rule;
        rule_place_ = at;
    }

    /// For a format that gives the grid by other means than a suffix.
    void set_bounds(const Bounds& bounds) { own_bounds_ = bounds; }

    /// Whether the text after a format's own tag for the rule gives one, and is no comment. Throws `ParseError` if it
    /// could be either.
    [[nodiscard]] bool is_rule_field(std::string_view text) const {
        if (is_prose(text, *rules_) && rules_->supports(split_rule_remark(text).rule)) {
            fail(text, {"this could be a rule or a comment; put the words after a rule in brackets, or start a comment "
                        "with #C"});
        }
        return !is_prose(text, *rules_);
    }

    [[nodiscard]] bool has_rule() const { return !rule_.empty(); }
    /// Goes back to Conway's rule.
    void clear_rule() { rule_ = {}; }

    /// Adds the text that follows a comment's marker, less one leading space.
    void add_comment(std::string_view comment, std::string_view label = {}) {
        constexpr std::uint64_t per_line = 32; // the size of a std::string, so that empty lines count too
        comment_bytes_ += comment.size() + per_line;
        if (comment_bytes_ > limits_.comment_bytes) {
            fail_limit(comment, "there is too much comment", "comment_bytes", limits_.comment_bytes);
        }
        append_comment(file_.comments, std::string(label).append(comment.substr(comment.starts_with(' ') ? 1 : 0)));
    }

    /// Reads a line that starts with # or !, and that the format has no field for. A #R or #r line may still give the
    /// rule, and any other is a comment.
    void read_marked_line(std::string_view line) {
        const std::optional<std::string_view> rule = hash_rule(line);
        if (!rule || !set_rule_if_any(*rule)) {
            add_marked_comment(line);
        }
    }

    /// Returns `line` without the comment at its end, which it adds to the file's.
    std::string_view take_end_comment(std::string_view line) {
        const std::string_view data = before_end_comment(line);
        if (data.size() != line.size()) {
            add_marked_comment(trim(line.substr(data.size())));
        }
        return data;
    }

    /// Adds a comment that still has its # or ! in front.
    void add_marked_comment(std::string_view comment) {
        if (after_tag(comment, "#N") || after_tag(comment, "#O")) {
            add_comment(comment.substr(2), comment[1] == 'N' ? name_label : author_label);
        } else {
            const bool tagged = after_tag(comment, "#C") || after_tag(comment, "#c") || after_tag(comment, "#D");
            add_comment(comment.substr(tagged ? 2 : 1));
        }
    }

    /// Chooses the file's rule, unless the caller has. The default is notation, since a name could find a rule file.
    RuleField resolve_rule() {
        if (fixed_rule_) {
            return *fixed_rule_;
        }
        try {
            const RuleField field = choose_rule(*rules_, rule_.empty() ? "B3/S23" : rule_);
            return {field.states, own_bounds_ ? own_bounds_ : field.bounds};
        } catch (const std::invalid_argument& refusal) {
            fail(rule_place_, {refusal.what()});
        }
    }

    /// The grid in the file's own rule, if it is supported. It decides where the cells lie, even if the caller replaces
    /// the rule.
    [[nodiscard]] std::optional<Bounds> saved_bounds() const {
        try {
            return suffix_bounds(rule_);
        } catch (const std::invalid_argument&) {
            return std::nullopt;
        }
    }

private:
    /// A cell in a higher state than any before it.
    struct NewHigh {
        unsigned state = 0;
        std::string_view at;
    };

    [[nodiscard]] ParseError error(std::string_view at, std::string_view cause) const {
        const std::string_view before = text_.substr(0, static_cast<std::size_t>(at.data() - text_.data()));
        const auto line = static_cast<std::uint64_t>(std::count(before.begin(), before.end(), '\n')) + 1;
        return {source_, line, before.size() - (before.rfind('\n') + 1) + 1, cause};
    }

    std::string_view text_;
    std::string source_;
    Limits limits_;
    RuleSource* rules_;
    std::optional<RuleField> fixed_rule_;
    Lines lines_;
    std::string_view line_;
    std::string_view rule_;
    std::string_view rule_place_;
    std::optional<Bounds> own_bounds_;
    bool has_looked_for_name_ = false;
    std::vector<NewHigh> new_highs_;
    std::uint64_t comment_bytes_ = 0;
    FileDetails file_;
};

/// The most rows or columns that counted runs may cover: `rle_side`, or the whole range of coordinates if that is less.
inline std::uint64_t longest_run_side(const Limits& limits) {
    return std::min<std::uint64_t>(limits.rle_side, 2 * life::detail::farthest_cell + 1);
}

} // namespace cellwise::io::detail
