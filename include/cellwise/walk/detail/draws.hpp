// Uniform draws from a few choices, by Lemire's method: multiply, keep the high half, and very seldom draw again.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/generator.hpp>

#include <bit>
#include <cstdint>

namespace cellwise::walk::detail {

/// From 0 to `count` - 1, where `word()` gives 32 uniform bits.
template <class Word>
CELLWISE_INLINE std::uint32_t below_from_words(std::uint32_t count, const Word& word) {
    std::uint64_t product = std::uint64_t{word()} * count;
    if (static_cast<std::uint32_t>(product) < count) [[unlikely]] {
        while (static_cast<std::uint32_t>(product) < (0 - count) % count) {
            product = std::uint64_t{word()} * count;
        }
    }
    return static_cast<std::uint32_t>(product >> 32);
}

/// From 0 to `count` - 1, for a `count` from 1 to 2^63. Below 2^32 it takes whole words, and needs no division.
template <Generator G>
CELLWISE_INLINE std::int64_t draw_below(G& rng, std::uint64_t count) {
    constexpr std::uint32_t all_bits = 0xffff'ffff;
    if (count > all_bits) [[unlikely]] {
        return uniform_int(rng, 0, static_cast<std::int64_t>(count - 1));
    }
    return below_from_words(static_cast<std::uint32_t>(count), [&rng] {
        const bool gives_words = cellwise::detail::fills<std::uint32_t, G>();
        return gives_words ? static_cast<std::uint32_t>(rng())
                           : static_cast<std::uint32_t>(uniform_int(rng, 0, all_bits));
    });
}

/// `draw_among` starts with this many bits, so that a word serves two draws.
inline constexpr int among_bits = 16;

/// From 0 to `Count` - 1. It takes the same number of a `Stream`'s spare bits whatever it draws, so that the lanes of
/// a vector stay in step: a second try takes whole words.
template <std::uint32_t Count, Generator G>
CELLWISE_INLINE std::int64_t draw_among(G& rng) {
    if constexpr (std::has_single_bit(Count)) {
        return uniform_int(rng, 0, Count - 1);
    } else {
        constexpr std::int64_t range = 1 << among_bits;
        const std::int64_t product = uniform_int(rng, 0, range - 1) * Count;
        if ((product & (range - 1)) < range % Count) [[unlikely]] {
            return draw_below(rng, Count);
        }
        return product >> among_bits;
    }
}

} // namespace cellwise::walk::detail
