// The library's pattern reader and writer, compiled once for all the programs. Each function calls the one of the same
// name in `cellwise::io`, which a program of your own would call directly.
#pragma once

#include <cellwise/io/any_pattern_file.hpp>

#include <string>
#include <string_view>

namespace compiled {

cellwise::io::PatternFile read_pattern(const std::string& path, const cellwise::io::ReadPatternOptions& options = {});
cellwise::io::PatternFile parse_pattern(std::string_view bytes, const cellwise::io::ReadPatternOptions& options = {});

void write_pattern(const std::string& path, const cellwise::io::PatternFile& file,
                   const cellwise::io::WritePatternOptions& options = {});
std::string format_pattern(const cellwise::io::PatternFile& file, const cellwise::io::WritePatternOptions& options);

cellwise::io::AnyPatternFile read_any_pattern(const std::string& path,
                                              const cellwise::io::ReadAnyPatternOptions& options = {});
cellwise::io::AnyPatternFile parse_any_pattern(std::string_view bytes,
                                               const cellwise::io::ReadAnyPatternOptions& options = {});

void write_pattern(const std::string& path, const cellwise::io::AnyPatternFile& file,
                   const cellwise::io::WritePatternOptions& options = {});
std::string format_pattern(const cellwise::io::AnyPatternFile& file, const cellwise::io::WritePatternOptions& options);

} // namespace compiled
