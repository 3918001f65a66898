// Reads a rule in any notation.
//
// To add a family, write a reader that returns a `RuleData`, and call it from `read_notation`. If the family fits none
// of the other forms, its form is a `RuleFunction`. Every engine, pattern file and program then runs it. A `Notation`
// of its own, in rule_text.hpp, is needed only for error messages to name it.
#pragma once

#include <cellwise/life/detail/rules/built_in.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/range_text.hpp>
#include <cellwise/life/detail/rules/rule_names.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>
#include <cellwise/life/detail/rules/table_text.hpp>

#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace cellwise::life::detail {

/// Throws `std::invalid_argument` for any other text, even a well-known name.
inline RuleData read_notation(const RuleCursor& text) {
    switch (notation_of(text)) {
    case Notation::name: text.refuse("an unknown name", "; a named rule table needs its .rule file");
    case Notation::larger_than_life: return RangeRuleReader(text).read();
    case Notation::wolfram: return read_wolfram(text);
    case Notation::map: return read_map(text);
    case Notation::birth_survival: break;
    }
    const BirthSurvival counts = BirthSurvivalReader(text).read();
    return rule_of_table(table_of(counts), counts.states);
}

inline bool is_notation(std::string_view text) {
    try {
        read_notation(RuleCursor(text));
        return true;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

/// Reads a well-known name or a notation.
inline RuleData read_any_notation(std::string_view written) {
    if (std::optional<RuleData> rule = built_in_rule(rule_name_key(written))) {
        return std::move(*rule);
    }
    return read_notation(RuleCursor(expand_rule_name(written)));
}

} // namespace cellwise::life::detail
