// Rules in every notation, with and without a bounded-grid suffix.
#include <cellwise/io/any_pattern_file.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

namespace {

/// What `read` returns, or nothing if it refuses its text as it is documented to.
template <class Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    } catch (const std::length_error&) {
        return std::nullopt;
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace io = cellwise::io;
    namespace life = cellwise::life;
    const std::string text(data, data + size);
    const auto life_like = unless_refused([&] { return life::Rule::parse(text); });
    const auto any = unless_refused([&] { return life::AnyRule::parse(text); });
    if ((life_like && (!any || any->life_like() != life_like)) ||
        (any && life::AnyRule::parse(to_string(*any)) != *any)) {
        std::abort();
    }
    const auto file = unless_refused([&] { return io::parse_pattern("!", {.rule = text}); });
    const auto any_file = unless_refused([&] { return io::parse_any_pattern("!", {.rule = text}); });
    if ((file && io::parse_pattern(io::format_pattern(*file)) != *file) ||
        (any_file && io::parse_any_pattern(io::format_pattern(*any_file)) != *any_file)) {
        std::abort();
    }
    return 0;
}
