// The squares that the plane's quadtree is made of. A square of level k is 2^k cells on a side.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// Names a square: the index of a `Branch`, or that of a `Leaf` with `leaf_flag` set. Equal squares have equal names.
using Id = std::uint32_t;

/// The square with no live cell, at any level.
inline constexpr Id empty = 0;
inline constexpr Id leaf_flag = Id{1} << 31;
/// A future that has not been worked out.
inline constexpr Id unknown = ~Id{0};

inline constexpr int leaf_level = 5;
inline constexpr std::size_t leaf_side = 32;

/// The level of the root that holds every cell within reach.
inline constexpr int plane_level = 63;

/// Four squares of one level: north-west, north-east, south-west, south-east.
using Quad = std::array<Id, 4>;

constexpr bool is_empty(const Quad& quad) { return (quad[0] | quad[1] | quad[2] | quad[3]) == empty; }

/// Spreads a sum of products, whose low bits are weak, over the whole word.
constexpr std::uint64_t scramble(std::uint64_t sum) { return (sum ^ sum >> 32) * 0xd6e8'feb8'6659'fd93; }

inline constexpr auto row_factors = [] {
    std::array<std::uint64_t, leaf_side> factors{};
    std::uint64_t factor = 0;
    for (std::uint64_t& next : factors) {
        next = factor = scramble(factor + 0x9e37'79b9'7f4a'7c15) | 1;
    }
    return factors;
}();

/// 32 x 32 cells. Column c of a row is its bit c.
struct Leaf {
    using Key = std::array<std::uint32_t, leaf_side>;

    Key key;

    static constexpr Leaf from(const Key& rows) { return {rows}; }

    /// A sum of one product for each row. Rows are 32 bits wide, so no change in a row is shifted out of the sum.
    static constexpr std::uint64_t hash(const Key& rows) {
        std::uint64_t sum = 0;
        for (std::size_t r = 0; r < leaf_side; ++r) {
            sum += rows[r] * row_factors[r];
        }
        return scramble(sum);
    }
};

using Rows = Leaf::Key;
using FourLeaves = std::array<const Rows*, 4>;

constexpr bool is_empty(const Rows& rows) {
    std::uint32_t any = 0;
    for (const std::uint32_t row : rows) {
        any |= row;
    }
    return any == 0;
}

/// A square above the leaves, with what is known of the future of its centre, which is half as wide.
struct Branch {
    using Key = Quad;

    Key key;
    /// The centre after 2^(level - 2) generations, which is as far as the square alone decides it.
    Id full;
    /// The centre after `partial_time` generations, the last shorter time that was asked for. A time of 0 means none.
    Id partial;
    std::uint64_t partial_time;

    static constexpr Branch from(const Quad& quad) { return {quad, unknown, unknown, 0}; }

    static constexpr std::uint64_t hash(const Quad& quad) {
        const std::uint64_t north = quad[0] | std::uint64_t{quad[1]} << 32;
        const std::uint64_t south = quad[2] | std::uint64_t{quad[3]} << 32;
        return scramble(north * 0x9e37'79b9'7f4a'7c15 + south * 0xc2b2'ae3d'27d4'eb4f);
    }
};

/// A square above the leaves, centred on the corner between (-1, -1) and (0, 0).
struct Root {
    Id id = empty;
    int level = leaf_level + 1;

    /// The row, and the column, of its top left cell.
    [[nodiscard]] constexpr std::int64_t start() const { return -(std::int64_t{1} << (level - 1)); }
};

} // namespace cellwise::life::detail::hashlife
