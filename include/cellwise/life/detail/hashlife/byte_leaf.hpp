// HashLife's leaves for rules of more than two states.
#pragma once

#include <cellwise/life/detail/hashlife/node.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifndef BYTE_LEVEL
#define BYTE_LEVEL 2
#endif

namespace cellwise::life::detail::hashlife {

/// A `LeafType` with a byte for each cell, row by row.
struct ByteLeaf {
    static constexpr int level = BYTE_LEVEL;
    static constexpr std::size_t side = std::size_t{1} << level;
    using Key = std::array<std::uint32_t, side * side / sizeof(std::uint32_t)>;

    Key key;

    static constexpr ByteLeaf from(const Key& cells) { return {cells}; }
    static constexpr std::uint64_t hash(const Key& cells) { return hash_words(cells); }

    static std::uint8_t* row(Key& cells, std::size_t r) { return reinterpret_cast<std::uint8_t*>(&cells) + r * side; }
    static const std::uint8_t* row(const Key& cells, std::size_t r) {
        return reinterpret_cast<const std::uint8_t*>(&cells) + r * side;
    }

    static std::uint8_t state(const Key& cells, std::size_t r, std::size_t c) { return row(cells, r)[c]; }
    static void set_state(Key& cells, std::size_t r, std::size_t c, std::uint8_t state) { row(cells, r)[c] = state; }

    static std::uint32_t row_bits(const Key& cells, std::size_t r, std::uint8_t mask) {
        std::uint32_t bits = 0;
        for (std::size_t c = 0; c < side; ++c) {
            bits |= ((state(cells, r, c) & mask) != 0 ? 1U : 0U) << c;
        }
        return bits;
    }

    static std::uint32_t population(const Key& cells) {
        std::uint32_t count = 0;
        for (std::size_t i = 0; i < side * side; ++i) {
            count += row(cells, 0)[i] != 0 ? 1U : 0U;
        }
        return count;
    }

    static Key centre(const std::array<const Key*, 4>& four) {
        constexpr std::size_t half = side / 2;
        Key cells;
        for (std::size_t r = 0; r < half; ++r) {
            std::memcpy(row(cells, r), row(*four[0], r + half) + half, half);
            std::memcpy(row(cells, r) + half, row(*four[1], r + half), half);
            std::memcpy(row(cells, r + half), row(*four[2], r) + half, half);
            std::memcpy(row(cells, r + half) + half, row(*four[3], r), half);
        }
        return cells;
    }
};

} // namespace cellwise::life::detail::hashlife
