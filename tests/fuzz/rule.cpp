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
        io::detail::parse_rule_text(text, file);
    } catch (const std::invalid_argument&) {
        return 0;
    }
    io::PatternFile again;
    io::detail::parse_rule_text(io::detail::rule_text(file), again);
    if (again != file) {
        std::abort();
    }
    return 0;
}
