// The library's pattern reader and writer, compiled once for all the programs. Each function calls the one of the same
// name in `cellwise::io`, which a program of your own would call directly.
#pragma once

#include <cellwise/io/any_pattern_file.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace compiled {

cellwise::io::AnyPatternFile read_any_pattern(const std::string& path,
                                              const cellwise::io::ReadAnyPatternOptions& options = {});
cellwise::io::AnyPatternFile parse_any_pattern(std::string_view bytes,
                                               const cellwise::io::ReadAnyPatternOptions& options = {});

void write_pattern(const std::string& path, const cellwise::io::AnyPatternFile& file,
                   const cellwise::io::WritePatternOptions& options = {});
std::string format_pattern(const cellwise::io::AnyPatternFile& file, const cellwise::io::WritePatternOptions& options);

cellwise::Grid<std::uint8_t> bounded_board(const cellwise::life::MultiStatePattern& pattern,
                                           const cellwise::io::Bounds& bounds);
cellwise::life::MultiStatePattern bounded_pattern(const cellwise::Grid<std::uint8_t>& board);
cellwise::life::Pattern bounded_pattern(const cellwise::BitGrid& board);

/// `MultiStatePattern(grid, corner)`, and `pattern.to_grid()`.
cellwise::life::MultiStatePattern make_pattern(const cellwise::Grid<std::uint8_t>& grid, cellwise::Position corner);
cellwise::Grid<std::uint8_t> to_grid(const cellwise::life::MultiStatePattern& pattern);

} // namespace compiled
