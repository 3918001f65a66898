#include "support/compiled/pattern_file.hpp"

namespace cw = cellwise;

namespace compiled {

cw::io::PatternFile read_pattern(const std::string& path, const cw::io::ReadPatternOptions& options) {
    return cw::io::read_pattern(path, options);
}

cw::io::PatternFile parse_pattern(std::string_view bytes, const cw::io::ReadPatternOptions& options) {
    return cw::io::parse_pattern(bytes, options);
}

void write_pattern(const std::string& path, const cw::io::PatternFile& file,
                   const cw::io::WritePatternOptions& options) {
    cw::io::write_pattern(path, file, options);
}

std::string format_pattern(const cw::io::PatternFile& file, const cw::io::WritePatternOptions& options) {
    return cw::io::format_pattern(file, options);
}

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

} // namespace compiled
