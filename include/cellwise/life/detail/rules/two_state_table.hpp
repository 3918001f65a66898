// Any rule for two states and 3 x 3 cells, as a table of its 512 cases.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>

namespace cellwise::life::detail {

/// An index has one bit for each cell, row by row from the top, with the north-west cell highest. In octal each digit
/// is a row, so 0020 is the centre. This is the order of Golly's MAP strings.
struct TwoStateTable {
    static constexpr unsigned cases = 512;
    static constexpr unsigned centre = 0020;
    /// The neighbours in each kind of neighbourhood. A hexagonal grid is drawn sheared, without north-east and
    /// south-west.
    static constexpr unsigned moore = 0757;
    static constexpr unsigned hexagonal = 0653;
    static constexpr unsigned von_neumann = 0252;

    /// Asks `lives(index)` about each case.
    template <std::predicate<unsigned> Lives>
    static constexpr TwoStateTable of(const Lives& lives) {
        TwoStateTable table;
        for (unsigned index = 0; index < cases; ++index) {
            table.bits[index / 64] |= lives(index) ? std::uint64_t{1} << index % 64 : 0;
        }
        return table;
    }

    /// Whether the centre lives next.
    constexpr bool operator[](unsigned index) const { return (bits[index / 64] >> index % 64 & 1) != 0; }

    friend constexpr bool operator==(const TwoStateTable&, const TwoStateTable&) = default;

    std::array<std::uint64_t, cases / 64> bits{};
};

/// The cells of an index, mirrored from left to right.
constexpr unsigned mirrored_cells(unsigned index) { return (index & 0444) >> 2 | (index & 0222) | (index & 0111) << 2; }

/// The cells of an index, mirrored in the diagonal from north-west to south-east.
constexpr unsigned transposed_cells(unsigned index) {
    return (index & 0421) | (index & 0210) >> 2 | (index & 0042) << 2 | (index & 0100) >> 4 | (index & 0004) << 4;
}

/// Whether the rule is the same when turned or mirrored.
constexpr bool is_isotropic(const TwoStateTable& table) {
    return table == TwoStateTable::of([&](unsigned index) { return table[mirrored_cells(index)]; }) &&
           table == TwoStateTable::of([&](unsigned index) { return table[transposed_cells(index)]; });
}

} // namespace cellwise::life::detail
