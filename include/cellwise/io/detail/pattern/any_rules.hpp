// The rules that an `AnyPatternFile` may have.
#pragma once

#include <cellwise/io/detail/pattern/rule_field.hpp>
#include <cellwise/io/rule_file.hpp>
#include <cellwise/life/any_rule.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io::detail {

class AnyRules final : public RuleSource {
public:
    explicit AnyRules(FindRuleOptions options) : options_(std::move(options)) {}

    void check_notation(std::string_view rule) const override { life::AnyRule::parse(rule); }

    int choose(std::string_view rule) override {
        if (chosen_text_ != rule) {
            chosen_ = find_rule(rule, options_);
            chosen_text_ = rule;
        }
        return chosen_.state_count();
    }

    [[nodiscard]] life::AnyRule chosen() const { return chosen_; }

private:
    FindRuleOptions options_;
    std::optional<std::string> chosen_text_;
    life::AnyRule chosen_;
};

/// Whether a two-state rule is written as notation. Golly takes any other text for the name of a rule file.
inline bool has_notation(const life::AnyRule& rule) {
    const std::string text = to_string(rule);
    try {
        return to_string(life::AnyRule::parse(text)) == text;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

} // namespace cellwise::io::detail
