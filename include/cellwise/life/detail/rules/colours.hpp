// The colours of a rule that gives none.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail {

/// Yellow on near-black, as two states are drawn. Higher states cool from orange to blue, as decaying cells should.
inline std::vector<std::uint32_t> default_colours(int states) {
    constexpr std::array<std::uint32_t, 4> ramp{0xf5862e, 0xd2405f, 0x8a35a0, 0x38449c};
    std::vector<std::uint32_t> colours{0x10151f, 0xfee738};
    const auto steps = static_cast<std::uint32_t>(states > 3 ? states - 3 : 1);
    for (std::uint32_t step = 0; colours.size() < static_cast<std::size_t>(states); ++step) {
        const std::uint32_t along = step * std::uint32_t{ramp.size() - 1};
        const std::uint32_t share = along % steps; // of the next colour of the ramp, out of `steps`
        const std::uint32_t from = ramp[along / steps];
        const std::uint32_t to = share == 0 ? from : ramp[along / steps + 1];
        std::uint32_t colour = 0;
        for (const int shift : {0, 8, 16}) {
            colour |= ((from >> shift & 0xff) * (steps - share) + (to >> shift & 0xff) * share) / steps << shift;
        }
        colours.push_back(colour);
    }
    return colours;
}

} // namespace cellwise::life::detail
