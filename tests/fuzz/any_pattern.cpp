// Patterns under a rule of any family: RLE and macrocell with many states, and MCell.
#include "pattern_round_trip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz_round_trip(std::string(data, data + size), [](std::string_view text, cellwise::io::Limits limits) {
        return cellwise::io::parse_any_pattern(text, {.limits = limits});
    });
}
