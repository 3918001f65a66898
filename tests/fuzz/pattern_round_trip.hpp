// What every pattern fuzzer asks of its input.
#pragma once

#include <cellwise/io/pattern_file.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

/// Reads `start`, which selects a format, followed by the data. That must fail with a documented exception, or give a
/// pattern that reads back the same from each format that can hold it. Any other exception ends the program.
inline int fuzz_pattern(std::string start, const std::uint8_t* data, std::size_t size) {
    namespace io = cellwise::io;
    constexpr io::Limits limits{.unzipped_bytes = 1 << 14, .pattern_squares = 2000, .board_cells = 1 << 16};
    start.append(data, data + size);
    std::optional<io::PatternFile> file;
    try {
        file = io::parse_pattern(start, {.limits = limits});
    } catch (const io::ParseError&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    if (file->bounds && io::bounded_pattern(io::bounded_board(file->pattern, *file->bounds)) != file->pattern) {
        std::abort();
    }
    for (const auto format : {io::PatternFormat::rle, io::PatternFormat::plaintext, io::PatternFormat::macrocell}) {
        std::string text;
        try {
            text = io::format_pattern(*file, {.format = format, .limits = limits});
        } catch (const std::length_error&) {
            continue;
        }
        if (io::parse_pattern(text) != *file) {
            std::abort();
        }
    }
    return 0;
}
