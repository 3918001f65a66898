// The nodes of HashLife's quadtree. A node of level k is a square of 2^k cells on a side.
//
// The result of a square (Gosper's RESULT) is the square of half the side at its centre, some generations later.
#pragma once

#include <cellwise/life/detail/pattern/quadtree.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// Identifies a square: the index of a `Branch`, or that of a leaf with `leaf_flag` set. Equal squares have equal
/// ids.
using NodeId = std::uint32_t;

/// The square with no live cell, at any level.
inline constexpr NodeId empty = 0;
inline constexpr NodeId leaf_flag = NodeId{1} << 31;
/// Stands in for a result that has not been computed.
inline constexpr NodeId unknown = ~NodeId{0};

/// The smallest root is four of the largest leaves.
inline constexpr int lowest_root_level = 6;

/// The level of the root that holds every cell less than 2^62 from the origin.
inline constexpr int plane_level = 63;

/// The longest step. In a longer one, even a cell at the origin could travel out of the range of coordinates.
inline constexpr std::uint64_t most_generations = std::uint64_t{1} << 62;

/// Four squares of one level: north-west, north-east, south-west, south-east.
using Quad = std::array<NodeId, 4>;

constexpr bool is_empty(const Quad& quad) { return (quad[0] | quad[1] | quad[2] | quad[3]) == empty; }

/// Spreads a sum of products, whose low bits depend on few bits of the input, over the whole word.
constexpr std::uint64_t mix_bits(std::uint64_t sum) { return (sum ^ sum >> 32) * hash_multipliers[1]; }

/// A leaf keeps its cells in 32-bit words, and no leaf has more than this many.
inline constexpr std::size_t most_leaf_words = 64;

/// A different odd multiplier for each word of a leaf.
inline constexpr auto word_factors = [] {
    std::array<std::uint64_t, most_leaf_words> factors{};
    std::uint64_t factor = 0;
    for (std::uint64_t& next : factors) {
        next = factor = mix_bits(factor + hash_multipliers[0]) | 1;
    }
    return factors;
}();

/// A sum of one product for each word. Words are 32 bits wide, so no change in one is shifted out of the sum.
template <std::size_t Words>
constexpr std::uint64_t hash_words(const std::array<std::uint32_t, Words>& words) {
    static_assert(Words <= most_leaf_words);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < Words; ++i) {
        sum += words[i] * word_factors[i];
    }
    return mix_bits(sum);
}

template <std::size_t Words>
constexpr bool is_empty(const std::array<std::uint32_t, Words>& words) {
    std::uint32_t any = 0;
    for (const std::uint32_t word : words) {
        any |= word;
    }
    return any == 0;
}

/// As a mask of a state's bits, this picks every cell that is not in state 0.
inline constexpr std::uint8_t any_state = 0xff;

/// How the smallest squares hold their cells. A `Key` is the cells of one, and is all zeros if they are in state 0.
template <class Leaf>
concept LeafType = requires(typename Leaf::Key cells, std::array<const typename Leaf::Key*, 4> four, std::size_t i) {
    requires Leaf::side == std::size_t{1} << Leaf::level && Leaf::side >= 8 && Leaf::side <= 32;
    { Leaf::state(cells, i, i) } -> std::same_as<std::uint8_t>;
    Leaf::set_state(cells, i, i, std::uint8_t{});
    // A row, with bit c set if the state in column c has any bit of the mask.
    { Leaf::row_bits(cells, i, any_state) } -> std::same_as<std::uint32_t>;
    { Leaf::population(cells) } -> std::same_as<std::uint32_t>;
    // The square that lies at the centre of four.
    { Leaf::centre(four) } -> std::same_as<typename Leaf::Key>;
};

/// Up to this level, a time below 2^(level - 2) fits in 32 bits, which leaves a `Branch` room for its population.
inline constexpr int highest_counted_level = 34;

/// A square above the leaves, with up to two of its results. It takes 32 bytes, so that none straddles two cache lines.
struct Branch {
    using Key = Quad;

    Key key;
    /// The centre after 2^(level - 2) generations, the longest time for which no cell outside the square can affect it.
    NodeId full;
    /// The centre after the last shorter time that was asked for.
    NodeId partial;
    /// The low half of that time.
    std::uint32_t time_low;
    /// Above `highest_counted_level`, the high half of the time. Otherwise the live cells, or 0 if they have not been
    /// counted or are too many. A `const` call may write the count, under `NodeStore::population_mutex`.
    mutable std::uint32_t time_high_or_population;

    static constexpr Branch from(const Quad& quad) { return {quad, unknown, unknown, 0, 0}; }

    /// Whether `partial` is for this time. `level` is the square's own.
    [[nodiscard]] constexpr bool has_partial(int level, std::uint64_t time) const {
        return time_low == static_cast<std::uint32_t>(time) &&
               (level <= highest_counted_level || time_high_or_population == time >> 32);
    }

    constexpr void set_partial(int level, std::uint64_t time, NodeId result) {
        partial = result;
        time_low = static_cast<std::uint32_t>(time);
        if (level > highest_counted_level) {
            time_high_or_population = static_cast<std::uint32_t>(time >> 32);
        }
    }

    static constexpr std::uint64_t hash(const Quad& quad) {
        const std::uint64_t north = quad[0] | std::uint64_t{quad[1]} << 32;
        const std::uint64_t south = quad[2] | std::uint64_t{quad[3]} << 32;
        return mix_bits(north * hash_multipliers[0] + south * hash_multipliers[2]);
    }
};

/// A square above the leaves, centred on the corner between (-1, -1) and (0, 0).
struct Root {
    NodeId id = empty;
    int level = lowest_root_level;

    /// The row, and the column, of its top left cell.
    [[nodiscard]] constexpr std::int64_t start() const { return -(std::int64_t{1} << (level - 1)); }
};

} // namespace cellwise::life::detail::hashlife
