// From a pattern's name or file to a board that can be stepped.
#pragma once

#include "support/question.hpp"

#include <cellwise/io/any_pattern_file.hpp>

#include <cstdint>
#include <string>

namespace support {

/// The names of the built-in patterns, with commas between.
std::string pattern_list();

/// The built-in pattern of that name, or else the file. Throws if its rule has more than two states.
cellwise::io::AnyPatternFile find_pattern(const std::string& name);

/// The file's own board if its rule gives one, and otherwise the answers to the questions.
cellwise::Extent choose_board(const cellwise::io::AnyPatternFile& file, const Question<std::int64_t>& rows,
                              const Question<std::int64_t>& cols);

} // namespace support
