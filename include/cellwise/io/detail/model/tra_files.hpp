// Finds the labels and rewards that go with a .tra file: in sections of it, or in files beside it.
#pragma once

#include <cellwise/io/detail/model/checker_model.hpp>
#include <cellwise/io/detail/model/words.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// What follows `start` in the first of the comments at the top of `text` that begins with it.
inline std::optional<std::string_view> header_comment(std::string_view text, std::string_view start) {
    Lines lines(trim(text));
    for (auto line = lines.next(); line && (trim(*line).empty() || trim(*line).starts_with('#')); line = lines.next()) {
        if (trim(*line).starts_with(start)) {
            return trim(trim(*line).substr(start.size()));
        }
    }
    return std::nullopt;
}

/// The parts of one model. A file is read when it is first asked for.
class TraFiles {
public:
    /// For states, and for transitions.
    using Rewards = std::array<std::optional<TextPart>, 2>;

    /// `text` is decoded, and must outlive it. `path` is empty for text that is not from a file.
    TraFiles(std::string_view text, const std::filesystem::path& path, const Limits& limits)
        : path_(path), limits_(limits), transitions_{path_text(path), text} {
        split_sections();
    }
    TraFiles(const TraFiles&) = delete;
    TraFiles& operator=(const TraFiles&) = delete;

    [[nodiscard]] const TextPart& transitions() const { return transitions_; }

    std::optional<TextPart> labels() {
        return labels_ || path_.empty() ? labels_
                                        : read_if_there(std::filesystem::path(path_).replace_extension(".lab"));
    }

    /// `chosen` is as in `ModelOptions::reward_structure`.
    Rewards rewards(std::string_view chosen) {
        if (!path_.empty() && structures_.empty() && chosen != "none") {
            const std::filesystem::path stem = std::filesystem::path(path_).replace_extension();
            find_prism_rewards(stem);
            find_storm_rewards(stem);
        }
        std::vector<std::string> names(structures_.size());
        std::transform(structures_.begin(), structures_.end(), names.begin(), name_of);
        const std::optional<std::size_t> index = choose_rewards(names, chosen, transitions_.source);
        return index ? structures_[*index].parts : Rewards{};
    }

private:
    static constexpr std::string_view reward_heading = "# Reward structure";

    struct RewardStructure {
        Rewards parts{};
        std::string name{}; // from the files' names
    };

    /// The name in the parts' headers, such as `# Reward structure "time"`, if they have one.
    static std::string name_of(const RewardStructure& structure) {
        std::string_view name;
        for (const std::optional<TextPart>& part : structure.parts) {
            const std::string_view line = part ? header_comment(part->text, reward_heading).value_or("") : "";
            if (const std::size_t open = line.find('"'), close = line.rfind('"'); open != close) {
                const std::string_view own = line.substr(open + 1, close - open - 1);
                if (!name.empty() && own != name) {
                    throw ParseError(part->source, part->lines_before + 1, 0,
                                     "these rewards are named " + quote(own) +
                                         ", but the state rewards that go with them are named " + quote(name));
                }
                name = own;
            }
        }
        return name.empty() ? structure.name : std::string(name);
    }

    /// PRISM can export a whole model to one file, in which a comment starts each section.
    void split_sections() {
        std::vector<TextPart> sections{transitions_};
        Lines lines(transitions_.text.find("\n#") == std::string_view::npos ? "" : transitions_.text);
        while (const auto line = lines.next()) {
            const std::string_view heading = line->starts_with('#') ? trim(*line) : "";
            if (heading == "# States" || heading == "# Labels" || heading.starts_with(reward_heading)) {
                if (sections.size() > most_structures) {
                    throw ParseError(transitions_.source, lines.number(), 0,
                                     "there are more than " + std::to_string(most_structures) + " sections");
                }
                const std::string_view text = sections.back().text;
                const auto length = static_cast<std::size_t>(line->data() - text.data());
                sections.back().text = text.substr(0, length);
                sections.push_back({"", text.substr(length), lines.number() - 1});
            }
        }
        transitions_.text = sections[0].text;
        std::array<std::size_t, 2> seen{};
        for (TextPart& section : std::span(sections).subspan(1)) {
            if (section.text.starts_with("# States")) {
                continue;
            }
            section.source = transitions_.source;
            if (section.text.starts_with(reward_heading)) {
                const std::size_t kind = header_comment(section.text, "# State rewards") ? 0 : 1;
                structures_.resize((std::max)(structures_.size(), ++seen[kind]));
                structures_[seen[kind] - 1].parts[kind] = std::move(section);
            } else if (std::exchange(labels_, section)) {
                throw ParseError(section.source, section.lines_before + 1, 0, "there is a second section of labels");
            }
        }
    }

    static std::filesystem::path with_ending(std::filesystem::path stem, const std::string& ending) {
        return stem += ending;
    }

    /// A link that leads nowhere counts, so that reading it fails aloud.
    static bool is_there(const std::filesystem::path& path) {
        std::error_code ignored;
        return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
    }

    std::optional<TextPart> read_if_there(const std::filesystem::path& path) {
        if (!is_there(path)) {
            return std::nullopt;
        }
        return TextPart{path_text(path), texts_.emplace_front(decode_text(read_file(path, limits_)))};
    }

    /// Returns whether either file is there.
    bool add_structure(const std::filesystem::path& stem, const char* state_ending, const char* transition_ending,
                       std::string name = {}) {
        RewardStructure structure{
            {read_if_there(with_ending(stem, state_ending)), read_if_there(with_ending(stem, transition_ending))},
            std::move(name)};
        const bool found = structure.parts[0] || structure.parts[1];
        if (found) {
            structures_.push_back(std::move(structure));
        }
        return found;
    }

    /// model.srew and model.trew, or else model1.srew, model2.srew and so on, unless those have a .tra of their own.
    void find_prism_rewards(const std::filesystem::path& stem) {
        bool more = !add_structure(stem, ".srew", ".trew");
        for (std::size_t number = 1; more; ++number) {
            const std::filesystem::path numbered = with_ending(stem, std::to_string(number));
            more = !is_there(with_ending(numbered, ".tra")) && add_structure(numbered, ".srew", ".trew");
        }
    }

    /// model.state.rew and model.trans.rew, and the same with a name, as in model.time.state.rew.
    void find_storm_rewards(const std::filesystem::path& stem) {
        namespace fs = std::filesystem;
        add_structure(stem, ".state.rew", ".trans.rew");
        std::vector<std::string> names; // with their dots
        for (const auto& entry : fs::directory_iterator(stem.has_parent_path() ? stem.parent_path() : ".")) {
            const fs::path& file = entry.path();
            const fs::path named = file.stem().stem();
            if (file.extension() == ".rew" && named.has_extension() && named.stem() == stem.filename()) {
                names.push_back(named.extension().string());
            }
        }
        std::sort(names.begin(), names.end());
        names.erase(std::unique(names.begin(), names.end()), names.end());
        for (const std::string& name : names) {
            if (!is_there(with_ending(stem, name + ".tra"))) {
                add_structure(with_ending(stem, name), ".state.rew", ".trans.rew", name.substr(1));
            }
        }
    }

    std::filesystem::path path_;
    Limits limits_;
    TextPart transitions_;
    std::optional<TextPart> labels_;
    std::forward_list<std::string> texts_; // of the files beside the .tra
    std::vector<RewardStructure> structures_;
};

} // namespace cellwise::io::detail
