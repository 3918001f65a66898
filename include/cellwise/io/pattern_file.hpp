// Reading and writing Life patterns in the formats that Golly uses. Needs zlib.
#pragma once

#include <cellwise/io/bounds.hpp>
#include <cellwise/io/detail/pattern/reader.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/gzip.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/io/pattern_contents.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io {

/// The formats that can be written.
enum class PatternFormat : std::uint8_t { rle, plaintext, macrocell };

/// The options of `read_pattern` and `parse_pattern`.
struct ReadPatternOptions {
    /// A rule such as "B36/S23" or "B3/S23:T64,64" that replaces the file's, suffix and all, even one that would be
    /// refused. A pattern that lies outside the new grid is moved to its middle. Under a two-state rule, the
    /// live cells of a LifeHistory file are those in its odd states.
    std::optional<std::string> rule{};
    /// How large a file is accepted.
    Limits limits{};
};

/// The options of `write_pattern` and `format_pattern`.
struct WritePatternOptions {
    /// If not given, `write_pattern` goes by the extension, and `format_pattern` writes RLE.
    std::optional<PatternFormat> format{};
    /// What RLE and plaintext may hold. Macrocell holds any pattern.
    Limits limits{};
};

/// Reads RLE, plaintext, dblife, Life 1.05, Life 1.06, macrocell or MCell, gzipped or not, whatever the file is called.
/// Time and memory do not depend on the empty area. Throws `ParseError` for a malformed file, or a rule or grid that is
/// not supported; `std::invalid_argument` for such an `options.rule`; `std::length_error` past a limit; and
/// `std::system_error` if the file cannot be read.
inline PatternFile read_pattern(const std::filesystem::path& path, const ReadPatternOptions& options = {}) {
    return detail::PatternReader<PatternFile, detail::LifeLikeRules>({}, options.rule, options.limits).read(path);
}

/// The same for a file's bytes in memory.
inline PatternFile parse_pattern(std::string_view bytes, const ReadPatternOptions& options = {}) {
    return detail::PatternReader<PatternFile, detail::LifeLikeRules>({}, options.rule, options.limits).parse(bytes);
}

namespace detail {

using TakeText = std::function<void(std::string_view)>;

/// Passes the file's text to `take`, a block at a time. If the pattern cannot be written, it throws before the first.
/// `Cells` is `LiveCells` or `StateCells`.
template <class Cells>
void write_pattern_text(const Cells& cells, const FileHeading& file, PatternFormat format, const Limits& limits,
                        TakeText take) {
    const life::Pattern& occupied = cells.occupied();
    if (file.bounds && (file.bounds->extent.rows <= 0 || file.bounds->extent.cols <= 0)) {
        cellwise::detail::fail({"a bounded grid must have rows and columns, not ", file.bounds->extent});
    }
    if (file.bounds && !lies_within(occupied.bounding_box(), file.bounds->extent)) {
        throw std::out_of_range(overhang_text(occupied.bounding_box(), *file.bounds));
    }
    PatternOutput out(std::move(take));
    if (format == PatternFormat::rle) {
        check_rle_size(cells, limits);
        write_rle(cells, file, out);
    } else if (format == PatternFormat::plaintext) {
        check_plaintext_size(occupied, limits);
        write_plaintext(occupied, file, out);
    } else {
        write_macrocell(cells, file, out);
    }
    out.flush();
}

inline void write_life_like(const PatternFile& file, PatternFormat format, const Limits& limits, TakeText take) {
    write_pattern_text(LiveCells(file.pattern), FileHeading(file, 2), format, limits, std::move(take));
}

inline PatternFormat format_by_extension(const std::filesystem::path& path) {
    std::string name = lower_case(path_text(path));
    name.resize(name.size() - (name.ends_with(".gz") ? 3 : 0));
    if (!name.ends_with(".rle") && !name.ends_with(".cells") && !name.ends_with(".mc")) {
        cellwise::detail::fail({"cannot tell which format to write: ", path_text(path),
                                " must end in .rle, .cells or .mc, with or without .gz"});
    }
    return name.ends_with(".rle")  ? PatternFormat::rle
           : name.ends_with(".mc") ? PatternFormat::macrocell
                                   : PatternFormat::plaintext;
}

/// A function such as `write_life_like`.
template <class File>
using TextWriter = void (*)(const File&, PatternFormat, const Limits&, TakeText);

template <class File>
std::string format_with(TextWriter<File> write, const File& file, const WritePatternOptions& options) {
    std::string text;
    write(file, options.format.value_or(PatternFormat::rle), options.limits,
          [&text](std::string_view part) { text += part; });
    return text;
}

template <class File>
void write_with(TextWriter<File> write, const std::filesystem::path& path, const File& file,
                const WritePatternOptions& options) {
    const PatternFormat format = options.format ? *options.format : format_by_extension(path);
    std::optional<Gzipper> zip;
    if (lower_case(path_text(path)).ends_with(".gz")) {
        zip.emplace();
    }
    FileWriter writer(path);
    write(file, format, options.limits, [&](std::string_view part) { writer.write(zip ? zip->add(part) : part); });
    writer.write(zip ? zip->finish() : "");
    writer.commit();
}

} // namespace detail

/// The text of a pattern file. Throws `std::length_error` at once if the pattern is too large for the format,
/// `std::out_of_range` if it is outside its bounds, and `std::invalid_argument` if those are empty or
/// `generation_offset` is not a number.
inline std::string format_pattern(const PatternFile& file, const WritePatternOptions& options = {}) {
    return detail::format_with(detail::write_life_like, file, options);
}

/// Writes `.rle`, `.cells` or `.mc`, gzipped if the name ends in `.gz`. Throws as `format_pattern` does,
/// `std::invalid_argument` for another extension, and `std::system_error`. After any failure the old file is whole.
inline void write_pattern(const std::filesystem::path& path, const PatternFile& file,
                          const WritePatternOptions& options = {}) {
    detail::write_with(detail::write_life_like, path, file, options);
}

} // namespace cellwise::io
