// Reads a rule in any notation.
#pragma once

#include <cellwise/life/detail/rules/built_in.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/range_text.hpp>
#include <cellwise/life/detail/rules/rule_names.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>
#include <cellwise/life/detail/rules/table_text.hpp>
#include <cellwise/life/detail/rules/tabulate.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <variant>

namespace cellwise::life::detail {

inline RuleData rule_of_table(const TwoStateTable& table, int states) {
    return {table_text(table, states), states, 1, {}, table};
}

/// Larger than Life at range 1 is an ordinary rule, which has faster kernels and HashLife.
inline RuleData read_larger_than_life(const RuleCursor& text) {
    RuleData rule = RangeRuleReader(text).read();
    if (rule.radius == 1) {
        rule.form = Probe(rule.states, 1).table([&](const Neighbourhood<std::uint8_t>& cells) {
            return next_state(rule, cells);
        });
    }
    return rule;
}

/// It knows no names.
inline RuleData read_notation(const RuleCursor& text) {
    switch (notation_of(text)) {
    case Notation::name: text.refuse("an unknown name", "; a named rule table needs its .rule file");
    case Notation::larger_than_life: return read_larger_than_life(text);
    case Notation::wolfram: return read_wolfram(text);
    case Notation::map: {
        const RuleData rule = read_map(text);
        return rule_of_table(std::get<TwoStateTable>(rule.form), rule.states);
    }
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

inline RuleData read_any_notation(std::string_view written) {
    if (std::optional<RuleData> rule = built_in_rule(rule_name_key(written))) {
        return std::move(*rule);
    }
    return read_notation(RuleCursor(expand_rule_name(written)));
}

} // namespace cellwise::life::detail
