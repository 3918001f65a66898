// The names of well-known rules.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cellwise::life::detail {

struct NamedRule {
    std::string_view name; // as `rule_name_key` spells it
    std::string_view notation;
};

inline constexpr auto named_rules = std::to_array<NamedRule>({
    {"life", "B3/S23"},
    {"conway", "B3/S23"},
    {"conwayslife", "B3/S23"},
    {"gameoflife", "B3/S23"},
    {"conwaysgameoflife", "B3/S23"},
    {"2x2", "B36/S125"},
    {"34life", "B34/S34"},
    {"dayandnight", "B3678/S34678"},
    {"daynight", "B3678/S34678"},
    {"diamoeba", "B35678/S5678"},
    {"dotlife", "B3/S023"},
    {"flock", "B3/S12"},
    {"fredkin", "B1357/S02468"},
    {"gnarl", "B1/S1"},
    {"highlife", "B36/S23"},
    {"lifewithoutdeath", "B3/S012345678"},
    {"livefreeordie", "B2/S0"},
    {"longlife", "B345/S5"},
    {"maze", "B3/S12345"},
    {"mazectric", "B3/S1234"},
    {"morley", "B368/S245"},
    {"persianrug", "B234/S"},
    {"replicator", "B1357/S1357"},
    {"seeds", "B2/S"},
    {"serviettes", "B234/S"},
    {"briansbrain", "/2/3"},
    {"starwars", "345/2/4"},
    {"bosco", "R5,C0,M1,S34..58,B34..45,NM"},
    {"boscosrule", "R5,C0,M1,S34..58,B34..45,NM"},
});

/// `name` in lower case, without the spaces and punctuation on which its spellings differ.
inline std::string rule_name_key(std::string_view name) {
    constexpr std::string_view ignored = " \t\r\n-_&'";
    constexpr std::string_view curly_apostrophe = "\xe2\x80\x99";
    std::string key;
    while (!name.empty()) {
        const char c = name.front();
        const bool curly = name.starts_with(curly_apostrophe);
        if (!curly && ignored.find(c) == std::string_view::npos) {
            key += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
        }
        name.remove_prefix(curly ? curly_apostrophe.size() : 1);
    }
    return key;
}

/// The notation of the rule that `text` names, or else `text` itself.
inline std::string_view expand_rule_name(std::string_view text) {
    const std::string key = rule_name_key(text);
    for (const NamedRule& rule : named_rules) {
        if (rule.name == key) {
            return rule.notation;
        }
    }
    return text;
}

} // namespace cellwise::life::detail
