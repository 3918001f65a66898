// Looks for a rule by its name.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/rule/reader.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/life/any_rule.hpp>

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace cellwise::io::detail::rule_format {

using Folders = std::vector<std::filesystem::path>;

/// The folders of an installed Golly that exist. The user's own comes first, as in Golly.
inline Folders golly_folders() {
    Folders folders;
    const auto add = [&](const char* parent, const char* folder) {
        std::error_code absent;
        if (parent != nullptr && *parent != 0 &&
            std::filesystem::is_directory(std::filesystem::path(parent) / folder, absent)) {
            folders.push_back(std::filesystem::path(parent) / folder);
        }
    };
#if defined(_WIN32)
    add(std::getenv("APPDATA"), "Golly/Rules");
    add(std::getenv("ProgramFiles"), "Golly/Rules");
    add(std::getenv("ProgramFiles(x86)"), "Golly/Rules");
#else
    add(std::getenv("HOME"), ".golly/Rules");
#if defined(__APPLE__)
    add(std::getenv("HOME"), "Library/Application Support/Golly/Rules");
    add("/Applications", "Golly/Rules");
#endif
    add("/usr/local/share", "golly/Rules");
    add("/usr/share", "golly/Rules");
#endif
    return folders;
}

/// Whether `AnyRule::parse` knows `text` as a name, and not as a notation.
inline bool is_well_known(std::string_view text) {
    return life::detail::built_in_rule(life::detail::rule_name_key(text)) ||
           life::detail::expand_rule_name(text) != text;
}

/// Whether the error for `text` should be that of a notation. "X-Rule" starts as none does.
inline bool starts_as_notation(std::string_view text) {
    const life::detail::RuleCursor cursor(text);
    return life::detail::notation_of(cursor) != life::detail::Notation::name &&
           (!cursor.sees_letter(0) || cursor.sees("bsgrw") || text.starts_with("MAP") || text.find('/') != text.npos);
}

class RuleSearch {
public:
    RuleSearch(std::string_view text, const Folders& folders, const Limits& limits)
        : text_(text), name_(without_slashes(text)), folders_(folders), limits_(limits) {}

    life::AnyRule find() {
        const bool well_known = is_well_known(text_);
        std::string notation_error;
        if (!well_known) {
            try {
                return life::AnyRule::parse(text_);
            } catch (const std::invalid_argument& error) {
                notation_error = error.what(); // It may still be the name of a file, as "22da" is.
            }
        }
        std::optional<RuleData> rule = read_from(0);
        if (!rule && well_known) {
            return life::AnyRule::parse(text_);
        }
        const std::size_t given = folders_.size();
        for (std::filesystem::path& folder : golly_folders()) {
            folders_.push_back(std::move(folder));
        }
        if (!rule) {
            rule = read_from(given);
        }
        if (!rule) {
            refuse(notation_error, folders_.size() > given);
        }
        share_colours(*rule);
        return RuleAccess::from_data(std::move(*rule));
    }

private:
    /// Only a regular file will do, since opening a pipe or a device could wait for ever.
    static std::optional<std::filesystem::path> file_in(const std::filesystem::path& folder, const std::string& name) {
        std::error_code absent;
        if (is_rule_name(name) && std::filesystem::is_regular_file(folder / (name + ".rule"), absent)) {
            return folder / (name + ".rule");
        }
        return std::nullopt;
    }

    /// Looks in the folders from the one at `first` on.
    std::optional<RuleData> read_from(std::size_t first) {
        for (std::size_t i = first; i < folders_.size(); ++i) {
            if (const auto path = file_in(folders_[i], name_)) {
                const RuleFileReader file(read_file(*path, limits_), path_text(*path));
                if (!file.only_decorates()) {
                    return file.read(limits_, name_);
                }
                passed_over_ = "; " + path_text(*path) + " has no @TABLE or @TREE section";
            }
        }
        return std::nullopt;
    }

    /// As in Golly, Foo-1.rule takes the colours of Foo-shared.rule if it has none.
    void share_colours(RuleData& rule) const {
        const std::size_t hyphen = name_.rfind('-');
        for (std::size_t i = 0; hyphen != std::string::npos && rule.colours.empty() && i < folders_.size(); ++i) {
            if (const auto path = file_in(folders_[i], name_.substr(0, hyphen) + "-shared")) {
                rule.colours = RuleFileReader(read_file(*path, limits_), path_text(*path)).colours(rule.states);
            }
        }
    }

    [[noreturn]] void refuse(const std::string& notation_error, bool has_golly) const {
        using cellwise::detail::fail;
        if (starts_as_notation(text_)) {
            fail({notation_error});
        }
        const std::string key = life::detail::rule_name_key(text_);
        if (key == "jvn29" || key == "nobili32" || key == "hutton32") {
            fail({"rule ", quote(text_), " is not supported: it is compiled into Golly, and no ", name_,
                  ".rule was found"});
        }
        if (!is_rule_name(name_)) {
            fail({"rule ", quote(text_), " is neither a notation nor a name; ", name_advice});
        }
        std::string places;
        for (const std::filesystem::path& folder : folders_) {
            places += (places.empty() ? " in " : " or ") + (folder.empty() ? "." : path_text(folder));
        }
        fail({"rule ", quote(text_), " is an unknown name, and no rule file ", name_, ".rule was found", places,
              passed_over_, has_golly ? "" : "; Golly, which has many, is not installed"});
    }

    std::string_view text_;
    std::string name_;
    Folders folders_;
    Limits limits_;
    std::string passed_over_;
};

} // namespace cellwise::io::detail::rule_format
