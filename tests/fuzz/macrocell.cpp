// Macrocell patterns.
#include "pattern_round_trip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz_pattern("[M2]\n", data, size);
}
