// Reads the @COLORS section of a .rule file.
#pragma once

#include <cellwise/io/detail/rule/section.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace cellwise::io::detail::rule_format {

/// Gives state 1 the colour `from`, the last state the colour `to`, and the rest even steps between.
inline void fill_gradient(std::vector<std::uint32_t>& colours, std::uint32_t from, std::uint32_t to) {
    const auto steps = static_cast<std::uint32_t>(colours.size() - 2);
    colours[1] = from;
    for (std::uint32_t step = 1; step <= steps; ++step) {
        colours[step + 1] = 0;
        for (const unsigned shift : {16U, 8U, 0U}) {
            const std::uint32_t sum = (from >> shift & 0xff) * (steps - step) + (to >> shift & 0xff) * step;
            colours[step + 1] |= (sum + steps / 2) / steps << shift;
        }
    }
}

/// 0xRRGGBB for each state. As in Golly, a line that makes no sense is ignored, and only the low byte of a number
/// counts: a mistake in the colours should not keep a rule from running.
inline std::vector<std::uint32_t> read_colours(Section section, std::size_t states) {
    // Golly's scheme for rule files: dark grey, and then from red to yellow.
    std::vector<std::uint32_t> colours(states, 0x303030);
    std::array<std::uint32_t, 2> gradient{0xff0000, 0xffff00};
    std::vector<std::optional<std::uint32_t>> listed(states);
    while (auto line = section.next_line()) {
        std::array<std::uint32_t, 6> numbers{};
        std::size_t count = 0;
        for (std::optional<std::uint32_t> n; count < numbers.size() && (n = leading_number(take_word(*line, ",")));) {
            numbers[count++] = *n;
        }
        const auto colour_at = [&](std::size_t i) {
            return (numbers[i] & 0xff) << 16 | (numbers[i + 1] & 0xff) << 8 | (numbers[i + 2] & 0xff);
        };
        if (count == numbers.size()) {
            gradient = {colour_at(0), colour_at(3)};
            listed.resize(1); // The gradient replaces what came before it, but for state 0.
            listed.resize(states);
        } else if (count >= 4 && numbers[0] < states) {
            listed[numbers[0]] = colour_at(1);
        }
    }
    fill_gradient(colours, gradient[0], gradient[1]);
    for (std::size_t state = 0; state < states; ++state) {
        colours[state] = listed[state].value_or(colours[state]);
    }
    return colours;
}

} // namespace cellwise::io::detail::rule_format
