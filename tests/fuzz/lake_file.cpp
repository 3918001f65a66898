// Any text is either refused as documented, or is a map that FrozenLake takes.
#include <cellwise/io/lake_file.hpp>
#include <cellwise/mdp/frozen_lake.hpp>

namespace cw = cellwise;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const cw::mdp::FrozenLake lake(cw::io::parse_lake({reinterpret_cast<const char*>(data), size}));
    } catch (const cw::io::ParseError&) {
        return 0;
    }
    return 0;
}
