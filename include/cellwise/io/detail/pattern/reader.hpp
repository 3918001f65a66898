// Detects a pattern file's format from its content, and reads it.
#pragma once

#include <cellwise/io/detail/pattern/dblife.hpp>
#include <cellwise/io/detail/pattern/drawing.hpp>
#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/life_105.hpp>
#include <cellwise/io/detail/pattern/macrocell.hpp>
#include <cellwise/io/detail/pattern/mcell.hpp>
#include <cellwise/io/detail/pattern/plaintext.hpp>
#include <cellwise/io/detail/pattern/rle.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/gzip.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io::detail {

enum class ReadFormat : std::uint8_t { rle, plaintext, dblife, life_105, macrocell, mcell };

/// RLE with no header and plaintext share `.` and `o`, so the first character that only one of them uses decides.
inline bool looks_like_runs(std::string_view first, Lines rest) {
    for (std::optional<std::string_view> line = first; line; line = rest.next()) {
        const std::string_view text = before_end_comment(trim(*line));
        const auto deciding = text.find_first_not_of(".o \t");
        if (deciding != std::string_view::npos && !starts_with_marker(text)) {
            return std::string_view("0123456789b$!ABCDEFGHIJKLMNPQRSTUVWpqrstuvwxy").find(text[deciding]) !=
                   std::string_view::npos;
        }
    }
    return false;
}

inline ReadFormat detect_format(const PatternInput& in) {
    if (in.text().starts_with("PK\x03\x04")) {
        in.fail_whole("this is a zip archive; unpack it, and read a pattern from inside");
    }
    bool life_header = false;
    bool block = false;
    bool plaintext_comment = false;
    bool hash_row = false;
    bool mcell_header = false;
    Lines lines(in.text());
    while (const auto next = lines.next()) {
        const std::string_view line = trim(*next);
        if (mcell_header && after_tag(line, "#L")) { // a line of cells
            break;
        }
        mcell_header = mcell_header || line.starts_with("#MCell");
        life_header = life_header || is_life_header(line);
        block = block || (after_tag(line, "#P") && is_block_start(line));
        plaintext_comment = plaintext_comment || line.starts_with('!');
        if (line.empty() || starts_with_marker(line)) {
            hash_row = hash_row || is_hash_row(line);
            continue;
        }
        if (line.starts_with("[M2]")) {
            return ReadFormat::macrocell;
        }
        if (is_rle_header(line)) {
            return ReadFormat::rle;
        }
        if (life_header || is_number_pair(before_end_comment(line))) {
            return ReadFormat::life_105;
        }
        if (plaintext_comment && looks_like_dblife(line, lines)) {
            return ReadFormat::dblife;
        }
        return looks_like_runs(line, lines) ? ReadFormat::rle : block ? ReadFormat::life_105 : ReadFormat::plaintext;
    }
    if (mcell_header) {
        return ReadFormat::mcell;
    }
    if (!life_header && !plaintext_comment && !hash_row) {
        in.fail_whole("there is no pattern here: the file is empty, or all comment");
    }
    return life_header ? ReadFormat::life_105 : ReadFormat::plaintext;
}

template <life::detail::AnyCells Cells>
Cells read_cells(PatternInput& in) {
    try {
        switch (detect_format(in)) {
        case ReadFormat::rle: return RleReader<Cells>(in).read();
        case ReadFormat::plaintext: return read_plaintext(in);
        case ReadFormat::dblife: return read_dblife(in);
        case ReadFormat::life_105: return read_life_105(in);
        case ReadFormat::mcell: return McellReader<Cells>(in).read();
        default: return MacrocellReader<Cells>(in).read();
        }
    } catch (const life::detail::TooManySquares&) {
        in.fail_squares();
    } catch (const std::out_of_range& too_far) {
        in.fail_whole(too_far.what());
    }
}

/// Checks that the pattern lies within the file's grid. If the grid is the caller's and not the file's own, a pattern
/// that lies outside is first moved to the middle.
template <life::detail::AnyCells Cells>
void fit_to_bounds(const PatternInput& in, const Bounds& bounds, Cells& pattern) {
    const Extent grid = bounds.extent;
    if (static_cast<std::uint64_t>(grid.rows) > in.limits().board_cells / static_cast<std::uint64_t>(grid.cols)) {
        fail_limit("the " + to_string(bounds) + " grid has too many cells", "board_cells", in.limits().board_cells);
    }
    if (const life::Box box = pattern.bounding_box(); in.has_fixed_rule() && !lies_within(box, grid)) {
        pattern = pattern.translated(grid_corner(box.extent) - box.corner);
    }
    if (!lies_within(pattern.bounding_box(), grid)) {
        in.fail_whole(overhang_text(pattern.bounding_box(), bounds));
    }
}

/// Reads a `PatternFile` or an `AnyPatternFile`. `Rules` is a `RuleSource` whose `chosen()` is that type's rule.
template <class File, std::derived_from<RuleSource> Rules>
class PatternReader {
public:
    /// Throws `std::invalid_argument` for a `fixed_rule` that is refused.
    PatternReader(Rules rules, const std::optional<std::string>& fixed_rule, const Limits& limits)
        : rules_(std::move(rules)), limits_(limits) {
        if (fixed_rule) {
            fixed_rule_ = choose_rule(rules_, *fixed_rule);
        }
    }

    File read(const std::filesystem::path& path) { return read_bytes(read_file(path, limits_), path_text(path)); }

    File parse(std::string_view bytes) {
        if (bytes.size() > limits_.file_bytes) {
            fail_limit("the pattern has too many bytes", "file_bytes", limits_.file_bytes);
        }
        return read_bytes(std::string(bytes), "");
    }

private:
    using Cells = decltype(File::pattern);

    File read_bytes(std::string bytes, const std::string& source) {
        if (is_gzip(bytes)) {
            bytes = gunzip(bytes, source, limits_);
        }
        const std::string text = decode_text(std::move(bytes));
        PatternInput in(text, source, limits_, rules_, fixed_rule_);
        Cells pattern = read_cells<Cells>(in);
        const auto [states, bounds] = in.resolve_rule();
        in.check_states(states);
        if (in.keeps_odd_states()) {
            pattern = life::detail::Layers<life::detail::RowBuilder, Cells>::odd_states(pattern);
        }
        if (bounds) {
            fit_to_bounds(in, *bounds, pattern);
        }
        FileDetails& file = in.file();
        return {pattern,         rules_.chosen(),          bounds,
                file.generation, std::move(file.comments), std::move(file.generation_offset)};
    }

    Rules rules_;
    Limits limits_;
    std::optional<RuleField> fixed_rule_;
};

} // namespace cellwise::io::detail
