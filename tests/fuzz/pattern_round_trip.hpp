// What every pattern fuzzer asks of its input.
#pragma once

#include <cellwise/io/any_pattern_file.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

/// `parse(text, limits)` must fail with a documented exception, or give a file that reads back the same from each
/// format that can hold it. Any other exception ends the program.
template <class Parse>
int fuzz_round_trip(std::string_view input, Parse parse) {
    namespace io = cellwise::io;
    constexpr io::Limits limits{.unzipped_bytes = 1 << 14, .pattern_squares = 2000, .board_cells = 1 << 16};
    std::optional<decltype(parse(input, limits))> file;
    try {
        file = parse(input, limits);
    } catch (const io::ParseError&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    if (file->bounds && io::bounded_pattern(io::bounded_board(file->pattern, *file->bounds)) != file->pattern) {
        std::abort();
    }
    for (const auto format : {io::PatternFormat::rle, io::PatternFormat::plaintext, io::PatternFormat::macrocell}) {
        if constexpr (requires { file->pattern.highest_state(); }) {
            if (format == io::PatternFormat::plaintext && file->pattern.highest_state() > 1) {
                continue;
            }
        }
        std::string text;
        try {
            text = io::format_pattern(*file, {.format = format, .limits = limits});
        } catch (const std::length_error&) {
            continue;
        }
        if (parse(text, io::Limits{}) != *file) {
            std::abort();
        }
    }
    return 0;
}

/// Reads `start`, which selects a format, followed by the data, as a `PatternFile`.
inline int fuzz_pattern(std::string start, const std::uint8_t* data, std::size_t size) {
    return fuzz_round_trip(start.append(data, data + size), [](std::string_view text, cellwise::io::Limits limits) {
        return cellwise::io::parse_pattern(text, {.limits = limits});
    });
}
