// Any text is either refused as documented, or is a model that survives being written and read again.
#include "support/listed.hpp"

#include <cellwise/io/model_file.hpp>

#include <cstdlib>
#include <optional>

namespace cw = cellwise;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::optional<cw::mdp::TabularModel> model;
    try {
        model = cw::io::parse_model({reinterpret_cast<const char*>(data), size}, {.limits = {.states = 2000}});
    } catch (const cw::io::ParseError&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    if (listed(cw::io::parse_model_csv(cw::io::format_model_csv(*model))) != listed(*model)) {
        std::abort();
    }
    return 0;
}
