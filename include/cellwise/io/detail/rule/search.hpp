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
        RuleData rule = definition();
        // As in Golly, a file with no table overrides the colours, and Foo-1 falls back on those of Foo-shared.
        if (decoration_) {
            take_colours(*decoration_, rule);
        }
        if (const std::size_t hyphen = name_.rfind('-'); rule.colours.empty() && hyphen != std::string::npos) {
            if (const auto shared = first_file(name_.substr(0, hyphen) + "-shared")) {
                take_colours(*shared, rule);
            }
        }
        return RuleAccess::from_data(std::move(rule));
    }

private:
    using Path = std::filesystem::path;

    RuleData definition() {
        std::optional<RuleData> built_in;
        std::string notation_error;
        try {
            built_in = life::detail::read_any_notation(text_);
        } catch (const std::invalid_argument& error) {
            notation_error = error.what(); // It may still be the name of a file, as "22da" is.
        }
        if (!built_in || is_well_known(text_)) {
            if (std::optional<RuleData> rule = read_from(0)) {
                return std::move(*rule);
            }
        }
        if (built_in) {
            decoration_ = decoration_ ? decoration_ : first_file(without_slashes(built_in->name));
            return std::move(*built_in);
        }
        const std::size_t given = folders_.size();
        for (Path& folder : golly_folders()) {
            folders_.push_back(std::move(folder));
        }
        std::optional<RuleData> rule = read_from(given);
        if (!rule) {
            refuse(notation_error, folders_.size() > given);
        }
        return std::move(*rule);
    }

    /// Only a regular file will do, since opening a pipe or a device could wait for ever.
    static std::optional<Path> file_in(const Path& folder, const std::string& name, const char* extension) {
        std::error_code absent;
        if (is_rule_name(name) && std::filesystem::is_regular_file(folder / (name + extension), absent)) {
            return folder / (name + extension);
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Path> first_file(const std::string& name, const char* extension = ".rule") const {
        for (const Path& folder : folders_) {
            if (auto path = file_in(folder, name, extension)) {
                return path;
            }
        }
        return std::nullopt;
    }

    /// Looks in the folders from the one at `first` on.
    std::optional<RuleData> read_from(std::size_t first) {
        for (std::size_t i = first; i < folders_.size(); ++i) {
            if (const auto path = file_in(folders_[i], name_, ".rule")) {
                const RuleFileReader file(read_file(*path, limits_), path_text(*path));
                if (!file.only_decorates()) {
                    return file.read(limits_, name_);
                }
                decoration_ = decoration_ ? decoration_ : path;
            }
        }
        return std::nullopt;
    }

    void take_colours(const Path& path, RuleData& rule) const {
        auto colours = RuleFileReader(read_file(path, limits_), path_text(path)).colours(rule.states);
        if (!colours.empty()) {
            rule.colours = std::move(colours);
        }
    }

    [[noreturn]] void refuse(const std::string& notation_error, bool has_golly) const {
        using cellwise::detail::fail;
        const std::string key = life::detail::rule_name_key(text_);
        const auto unsupported = [&](const char* why) {
            fail({"rule ", quote(text_), " is not supported: ", why, ", and no ", name_, ".rule was found"});
        };
        if (text_.ends_with(".rule")) {
            fail({"rule ", quote(text_), " is a file's name; give the rule's name, with no folder and no .rule"});
        }
        if (key == "jvn29" || key == "nobili32" || key == "hutton32") {
            unsupported("it is compiled into Golly");
        }
        if (is_rule_name(name_) && (key.ends_with("history") || key.ends_with("super"))) {
            unsupported("of the History and Super rules only LifeHistory is built in");
        }
        if (starts_as_notation(text_)) {
            fail({notation_error});
        }
        if (!is_rule_name(name_)) {
            fail({"rule ", quote(text_), " is neither a notation nor a name; ", name_advice});
        }
        std::string places;
        for (const Path& folder : folders_) {
            places += (places.empty() ? " in " : " or ") + (folder.empty() ? "." : path_text(folder));
        }
        fail({"rule ", quote(text_), " is an unknown name, and no rule file ", name_, ".rule was found", places,
              near_miss(), has_golly ? "" : "; Golly, which has many, is not installed"});
    }

    /// Says why a file that has the rule's name was of no use.
    [[nodiscard]] std::string near_miss() const {
        if (decoration_) {
            return "; " + path_text(*decoration_) + " has no @TABLE or @TREE section";
        }
        for (const char* extension : {".table", ".tree"}) {
            if (const auto path = first_file(name_, extension)) {
                return "; " + path_text(*path) + " is in an old format, which Golly's Convert Old Rules updates";
            }
        }
        return {};
    }

    std::string_view text_;
    std::string name_;
    Folders folders_;
    Limits limits_;
    std::optional<Path> decoration_; // the first file that may give colours, but does not define the rule
};

} // namespace cellwise::io::detail::rule_format
