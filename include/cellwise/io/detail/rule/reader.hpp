// Reads a whole .rule file.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/colours.hpp>
#include <cellwise/io/detail/rule/section.hpp>
#include <cellwise/io/detail/rule/table_compiler.hpp>
#include <cellwise/io/detail/rule/table_reader.hpp>
#include <cellwise/io/detail/rule/tree_reader.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/life/any_rule.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail::rule_format {

using life::detail::RuleAccess;
using life::detail::RuleData;

/// Whether `name` can stand in a pattern's header, and with ".rule" after it is the name of a file on every system,
/// with no folder or drive in it.
inline bool is_rule_name(std::string_view name) {
    constexpr std::size_t longest = 250; // File systems allow 255 bytes.
    return !name.empty() && name.size() <= longest && name[0] != '.' && name.back() != ',' &&
           std::all_of(name.begin(), name.end(), is_visible) && name.find_first_of("/\\:*?\"<>|([#!;=") == name.npos;
}

/// The file's name for a rule. As in Golly, `_` stands for a slash.
inline std::string without_slashes(std::string_view name) {
    std::string stem(name);
    std::replace(stem.begin(), stem.end(), '/', '_');
    return stem;
}

inline constexpr const char* name_advice = "a rule's name is one word of ASCII, with none of \\:*?\"<>|([#!;=";

class RuleFileReader {
public:
    /// `source` is the file's name for errors, or empty. Only the first section of each kind counts.
    RuleFileReader(std::string bytes, std::string source)
        : text_(decode_text(std::move(bytes))), source_(std::move(source)) {
        Section place(text_, source_);
        while (const auto heading = place.next_heading()) {
            std::string_view rest = *heading;
            const std::string_view kind = take_word(rest);
            if (kind == "@RULE" && !title_) {
                title_ = place;
                name_ = take_word(rest);
            } else if ((*heading == "@TABLE" || *heading == "@TREE") && !body_) {
                body_ = place;
                is_table_ = kind == "@TABLE";
            } else if (*heading == "@COLORS" && !colours_) {
                colours_ = place;
            }
        }
    }
    RuleFileReader(const RuleFileReader&) = delete;
    RuleFileReader& operator=(const RuleFileReader&) = delete;
    ~RuleFileReader() = default;

    /// A file may have only colours or icons, for a rule that is defined elsewhere.
    [[nodiscard]] bool only_decorates() const { return title_ && !body_; }

    /// One for each state, or none if the file has no such section.
    [[nodiscard]] std::vector<std::uint32_t> colours(int states) const {
        return colours_ ? read_colours(*colours_, static_cast<std::size_t>(states)) : std::vector<std::uint32_t>{};
    }

    /// The rule is called `name`, or if that is empty, what the file calls it.
    [[nodiscard]] RuleData read(const Limits& limits, std::string name = {}) const {
        if (!title_) {
            throw ParseError(source_, 1, 0, "expected \"@RULE\" and a name, with which a .rule file starts");
        }
        if (name.empty()) {
            name = without_slashes(name_);
            if (!is_rule_name(name)) {
                title_->fail({"expected a name after @RULE, not ", quote(name_), "; ", name_advice});
            }
        }
        if (!body_) {
            throw ParseError(source_, 0, 0, "there is no @TABLE or @TREE section, so this does not define a rule");
        }
        RuleData rule = read_body(limits);
        rule.name = std::move(name);
        rule.colours = colours(rule.states);
        return rule;
    }

private:
    [[nodiscard]] RuleData read_body(const Limits& limits) const {
        Budget budget(source_, limits);
        RuleData rule;
        if (is_table_) {
            Table table(budget);
            TableReader(*body_, table, budget).read();
            rule.form = TableCompiler(table, budget).compile();
            rule.states = static_cast<int>(table.states);
        } else {
            TreeReader reader(*body_, budget);
            rule.form = reader.read();
            rule.states = static_cast<int>(reader.states());
        }
        return rule;
    }

    std::string text_;
    std::string source_;
    std::string_view name_;
    std::optional<Section> title_;
    std::optional<Section> body_;
    std::optional<Section> colours_;
    bool is_table_ = false;
};

} // namespace cellwise::io::detail::rule_format
