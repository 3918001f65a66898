// HashLife's leaves for rules of more than two states.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/pattern/byte_cells.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail::hashlife {

/// A `LeafType` with a byte for each cell, row by row. Its 8 x 8 cells fill one cache line.
struct ByteLeaf {
    static constexpr int level = 3;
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
        return static_cast<std::uint32_t>(ByteCells({row(cells, r), side}).having(mask));
    }

    static std::uint32_t population(const Key& cells) {
        std::uint8_t count = 0;
        for (std::size_t i = 0; i < sizeof cells; ++i) {
            count = static_cast<std::uint8_t>(count + (row(cells, 0)[i] != 0 ? 1 : 0));
        }
        return count;
    }

    static Key centre(const std::array<const Key*, 4>& four) {
        constexpr std::size_t half = side / 2;
        Key cells;
        CELLWISE_UNROLL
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
