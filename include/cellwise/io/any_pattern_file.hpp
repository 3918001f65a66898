// Reading and writing patterns under a rule of any family. Needs zlib.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/bounds.hpp>
#include <cellwise/io/detail/pattern/any_rules.hpp>
#include <cellwise/io/detail/pattern/reader.hpp>
#include <cellwise/io/detail/pattern/state_cells.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/pattern_file.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/multi_state_pattern.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io {

/// The contents of a pattern file under any rule. The members mean what those of `PatternFile` do.
struct AnyPatternFile {
    life::MultiStatePattern pattern{};
    life::AnyRule rule{};
    std::optional<Bounds> bounds{};
    std::uint64_t generation = 0;
    std::vector<std::string> comments{};
    std::string generation_offset{};

    friend bool operator==(const AnyPatternFile&, const AnyPatternFile&) = default;
};

/// The options of `read_any_pattern` and `parse_any_pattern`.
struct ReadAnyPatternOptions {
    /// A rule that replaces the file's, as in `ReadPatternOptions`. It is looked for as the file's own would be.
    std::optional<std::string> rule{};
    /// How large a pattern file, and a rule file, is accepted.
    Limits limits{};
    /// Rules that a file may name, such as your own functors.
    std::vector<life::AnyRule> rules{};
    /// Where to look for rule files, after the pattern's own folder and before an installed Golly.
    std::vector<std::filesystem::path> rule_folders{};
};

namespace detail {

inline PatternReader<AnyPatternFile, AnyRules> any_pattern_reader(const ReadAnyPatternOptions& options,
                                                                  std::vector<std::filesystem::path> folders) {
    folders.insert(folders.end(), options.rule_folders.begin(), options.rule_folders.end());
    return {AnyRules({.rules = options.rules, .folders = std::move(folders), .limits = options.limits}), options.rule,
            options.limits};
}

inline void write_any(const AnyPatternFile& file, PatternFormat format, const Limits& limits, TakeText take) {
    const int states = file.rule.state_count();
    const int highest = file.pattern.highest_state();
    if (highest >= states) {
        cellwise::detail::fail<std::out_of_range>({"the pattern has a cell in state ", highest, ", but rule ",
                                                   quote(to_string(file.rule)), " has only states 0 to ", states - 1});
    }
    if (highest > 1 && format == PatternFormat::plaintext) {
        cellwise::detail::fail({"plaintext cannot hold a cell in state ", highest, ", so write RLE or macrocell"});
    }
    const FileHeading heading(file, states);
    if (states == 2 && has_notation(file.rule)) {
        write_pattern_text(LiveCells(file.pattern.occupied()), heading, format, limits, std::move(take));
    } else {
        write_pattern_text(StateCells(file.pattern), heading, format, limits, std::move(take));
    }
}

} // namespace detail

/// Reads what `read_pattern` does, under any rule that `find_rule` finds, and with cells in up to 256 states. A rule
/// file is looked for beside the pattern first. Throws as `read_pattern` does, and passes on a rule file's errors.
inline AnyPatternFile read_any_pattern(const std::filesystem::path& path, const ReadAnyPatternOptions& options = {}) {
    return detail::any_pattern_reader(options, {path.has_parent_path() ? path.parent_path() : "."}).read(path);
}

/// The same for a file's bytes in memory.
inline AnyPatternFile parse_any_pattern(std::string_view bytes, const ReadAnyPatternOptions& options = {}) {
    return detail::any_pattern_reader(options, {}).parse(bytes);
}

// The overloads below are templates, so that a braced list in their place still means a `PatternFile`, a `Pattern` or a
// `BitGrid`.

/// As for a `PatternFile`. It also throws `std::out_of_range` for a cell in a state that the rule does not have, and
/// `std::invalid_argument` for a state above 1 in plaintext.
template <std::same_as<AnyPatternFile> File>
std::string format_pattern(const File& file, const WritePatternOptions& options = {}) {
    return detail::format_with(detail::write_any, file, options);
}

/// As for a `PatternFile`, with the errors of `format_pattern`. The file names the rule, and does not define it.
template <std::same_as<AnyPatternFile> File>
void write_pattern(const std::filesystem::path& path, const File& file, const WritePatternOptions& options = {}) {
    detail::write_with(detail::write_any, path, file, options);
}

/// As for a `PatternFile`.
template <std::same_as<AnyPatternFile> File>
std::string generation_text(const File& file) {
    return detail::generation_sum(file.generation_offset, file.generation);
}

/// The whole bounded grid, with the pattern where Golly has it. Throws `std::out_of_range` if a cell is outside.
template <std::same_as<life::MultiStatePattern> Cells>
Grid<std::uint8_t> bounded_board(const Cells& pattern, const Bounds& bounds) {
    return detail::whole_grid<Grid<std::uint8_t>>(pattern, bounds);
}

/// The inverse of `bounded_board`.
template <std::same_as<Grid<std::uint8_t>> Board>
life::MultiStatePattern bounded_pattern(const Board& board) {
    return life::MultiStatePattern(board, detail::grid_corner(board.extent()));
}

} // namespace cellwise::io
