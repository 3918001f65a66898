#include "support/compiled/pattern_file.hpp"

namespace cw = cellwise;

namespace compiled {

cw::io::AnyPatternFile read_any_pattern(const std::string& path, const cw::io::ReadAnyPatternOptions& options) {
    return cw::io::read_any_pattern(path, options);
}

cw::io::AnyPatternFile parse_any_pattern(std::string_view bytes, const cw::io::ReadAnyPatternOptions& options) {
    return cw::io::parse_any_pattern(bytes, options);
}

void write_pattern(const std::string& path, const cw::io::AnyPatternFile& file,
                   const cw::io::WritePatternOptions& options) {
    cw::io::write_pattern(path, file, options);
}

std::string format_pattern(const cw::io::AnyPatternFile& file, const cw::io::WritePatternOptions& options) {
    return cw::io::format_pattern(file, options);
}

cw::Grid<std::uint8_t> bounded_board(const cw::life::MultiStatePattern& pattern, const cw::io::Bounds& bounds) {
    return cw::io::bounded_board(pattern, bounds);
}

cw::life::MultiStatePattern bounded_pattern(const cw::Grid<std::uint8_t>& board) {
    return cw::io::bounded_pattern(board);
}

cw::life::Pattern bounded_pattern(const cw::BitGrid& board) { return cw::io::bounded_pattern(board); }

cw::life::MultiStatePattern make_pattern(const cw::Grid<std::uint8_t>& grid, cw::Position corner) {
    return cw::life::MultiStatePattern(grid, corner);
}

cw::Grid<std::uint8_t> to_grid(const cw::life::MultiStatePattern& pattern) { return pattern.to_grid(); }

} // namespace compiled
