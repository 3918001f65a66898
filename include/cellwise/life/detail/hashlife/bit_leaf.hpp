// HashLife's leaves for rules of two states.
#pragma once

#include <cellwise/life/detail/hashlife/node.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// These leaves are 32 x 32, so that a row of two leaves side by side is one 64-bit lane of a vector.
inline constexpr int leaf_level = 5;
inline constexpr std::size_t leaf_side = std::size_t{1} << leaf_level;

/// Column c of a row is its bit c.
using LeafRows = std::array<std::uint32_t, leaf_side>;
using FourLeaves = std::array<const LeafRows*, 4>;

/// A `LeafType` with a bit for each cell.
struct BitLeaf {
    using Key = LeafRows;
    static constexpr int level = leaf_level;
    static constexpr std::size_t side = leaf_side;

    Key key;

    static constexpr BitLeaf from(const Key& rows) { return {rows}; }
    static constexpr std::uint64_t hash(const Key& rows) { return hash_words(rows); }

    static constexpr std::uint8_t state(const Key& rows, std::size_t r, std::size_t c) {
        return static_cast<std::uint8_t>(rows[r] >> c & 1);
    }

    static constexpr void set_state(Key& rows, std::size_t r, std::size_t c, std::uint8_t state) {
        rows[r] = (rows[r] & ~(std::uint32_t{1} << c)) | std::uint32_t{state} << c;
    }

    static constexpr std::uint32_t row_bits(const Key& rows, std::size_t r, std::uint8_t mask) {
        return (mask & 1) != 0 ? rows[r] : 0;
    }

    /// Counts the bits by summing ever wider fields, which the compiler vectorises. Without -mpopcnt, `std::popcount`
    /// would be a library call for each row.
    static constexpr std::uint32_t population(const Key& rows) {
        std::uint32_t count = 0;
        for (std::uint32_t bits : rows) {
            bits -= bits >> 1 & 0x5555'5555;
            bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
            bits = (bits + (bits >> 4)) & 0x0f0f'0f0f;
            count += (bits + (bits >> 8)) & 0x00ff'00ff;
        }
        return (count & 0xffff) + (count >> 16);
    }

    static Key centre(const FourLeaves& four) {
        constexpr std::size_t half = side / 2;
        Key rows;
        for (std::size_t r = 0; r < half; ++r) {
            rows[r] = (*four[0])[r + half] >> half | (*four[1])[r + half] << half;
            rows[r + half] = (*four[2])[r] >> half | (*four[3])[r] << half;
        }
        return rows;
    }
};

} // namespace cellwise::life::detail::hashlife
