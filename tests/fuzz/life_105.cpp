// Life 1.05 and Life 1.06, which have one reader.
#include "pattern_round_trip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz_pattern("#Life 1.05\n", data, size);
}
