// Reading, finding and writing Golly's .rule files.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/rule/reader.hpp>
#include <cellwise/io/detail/rule/search.hpp>
#include <cellwise/io/detail/rule/writer.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/life/any_rule.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io {

/// The options of `find_rule`.
struct FindRuleOptions {
    /// Rules that are known by their `to_string`, such as a functor that was given a name.
    std::vector<life::AnyRule> rules{};
    /// Where to look for NAME.rule, in order. A folder that does not exist is passed over.
    std::vector<std::filesystem::path> folders{};
    /// How large a rule file is accepted.
    Limits limits{};
};

/// Reads a .rule file's @TABLE or @TREE, with the name from @RULE and any @COLORS. Throws `ParseError` for a malformed
/// file or one that has neither section, `std::length_error` past a limit, and `std::system_error` if the file cannot
/// be read.
inline life::AnyRule read_rule(const std::filesystem::path& path, const Limits& limits = {}) {
    const detail::rule_format::RuleFileReader file(detail::read_file(path, limits), detail::path_text(path));
    return life::detail::RuleAccess::from_data(file.read(limits));
}

/// The same for a file's bytes in memory.
inline life::AnyRule parse_rule(std::string_view bytes, const Limits& limits = {}) {
    if (bytes.size() > limits.file_bytes) {
        detail::fail_limit("the rule file has too many bytes", "file_bytes", limits.file_bytes);
    }
    return life::detail::RuleAccess::from_data(
        detail::rule_format::RuleFileReader(std::string(bytes), "").read(limits));
}

/// The rule that `text` means in a pattern file. It is the first of: one of `options.rules`; a notation; NAME.rule in
/// `options.folders`; a name that `AnyRule::parse` knows; NAME.rule in an installed Golly. A NAME.rule that has only
/// colours gives them to the rule. No text can reach a file outside those folders. Throws `std::invalid_argument` if
/// there is no such rule, and as `read_rule` does for a file that is found.
inline life::AnyRule find_rule(std::string_view text, const FindRuleOptions& options = {}) {
    text = detail::trim(text);
    for (const life::AnyRule& rule : options.rules) {
        if (to_string(rule) == text) {
            return rule;
        }
    }
    return detail::rule_format::RuleSearch(text, options.folders, options.limits).find();
}

/// Writes a rule of radius 1 as a @TREE, with its colours. Golly knows a rule by its file's name, so "Foo.rule" holds
/// the rule Foo. A functor is asked about every case, and may have at most 8 states. Throws `std::invalid_argument` for
/// any other rule or a name that no rule can have, `std::length_error` if the tree passes the default limits, and
/// `std::system_error`. After any failure the old file is whole.
inline void write_rule(const std::filesystem::path& path, const life::AnyRule& rule) {
    namespace format = detail::rule_format;
    const std::string name = detail::path_text(path.stem());
    if (!format::is_rule_name(name)) {
        cellwise::detail::fail({"cannot write a rule called ", detail::quote(name), ": ", format::name_advice});
    }
    detail::write_file(path, format::rule_file_text(life::detail::RuleAccess::data(rule), name));
}

} // namespace cellwise::io
