// Rules, with and without a bounded-grid suffix.
#include <cellwise/io/pattern_file.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace io = cellwise::io;
    const std::string text(data, data + size);
    try {
        static_cast<void>(cellwise::life::Rule::parse(text));
    } catch (const std::invalid_argument&) { // NOLINT(bugprone-empty-catch): it may still be a rule with a suffix
    }
    io::PatternFile file;
    try {
        file = io::parse_pattern("!", {.rule = text});
    } catch (const std::invalid_argument&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    if (io::parse_pattern(io::format_pattern(file)) != file) {
        std::abort();
    }
    return 0;
}
