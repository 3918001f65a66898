// From cells that are bytes to cells that are bits, and back, eight at a time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace cellwise::life::detail {

/// Up to 64 cells of a row, as they lie in memory. Any that are missing are in state 0.
class ByteCells {
public:
    explicit ByteCells(std::span<const std::uint8_t> cells) { std::memcpy(groups_.data(), cells.data(), cells.size()); }

    /// The bits that are set in any of the states.
    [[nodiscard]] unsigned bits_in_use() const {
        std::uint64_t all = 0;
        for (const std::uint64_t group : groups_) {
            all |= group;
        }
        all |= all >> 32;
        all |= all >> 16;
        return static_cast<unsigned>((all | all >> 8) & 0xff);
    }

    /// Bit i of the result is set if the state of cell i has a bit in common with `mask`.
    [[nodiscard]] std::uint64_t having(unsigned mask) const {
        std::uint64_t cells = 0;
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            cells |= (flag_nonzero(groups_[i] & mask * each_byte) * gather >> 56) << 8 * i;
        }
        return cells;
    }

    /// Puts cell i in state 0 for each bit i of `cells`.
    void clear(std::uint64_t cells) {
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            groups_[i] &= ~(spread(cells >> 8 * i & 0xff) * 0xff);
        }
    }

    /// Sets one bit in the state of cell i for each bit i of `cells`.
    void set_bit(std::size_t bit, std::uint64_t cells) {
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            groups_[i] |= spread(cells >> 8 * i & 0xff) << bit;
        }
    }

    void store(std::span<std::uint8_t> cells) const { std::memcpy(cells.data(), groups_.data(), cells.size()); }

private:
    static constexpr bool little_endian = std::endian::native == std::endian::little;
    static constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
    /// The byte of cell i has only bit i set.
    static constexpr std::uint64_t own_bit = little_endian ? 0x8040'2010'0804'0201 : 0x0102'0408'1020'4080;
    /// Multiplying by this moves the lowest bit of cell i's byte to bit 56 + i.
    static constexpr std::uint64_t gather = little_endian ? 0x0102'0408'1020'4080 : 0x8040'2010'0804'0201;

    /// 1 in each byte that is not 0.
    static std::uint64_t flag_nonzero(std::uint64_t bytes) {
        constexpr std::uint64_t low_bits = 0x7f * each_byte;
        return (((bytes & low_bits) + low_bits) | bytes) >> 7 & each_byte;
    }

    /// 1 in the byte of cell i for each of the eight bits i that is set.
    static std::uint64_t spread(std::uint64_t bits) { return flag_nonzero(bits * each_byte & own_bit); }

    std::array<std::uint64_t, 8> groups_{};
};

/// The cells of a row that are word `index` of a `BitGrid`'s row.
template <class Cell>
std::span<Cell> cells_of_word(std::span<Cell> row, std::size_t index) {
    return row.subspan(64 * index, std::min<std::size_t>(64, row.size() - 64 * index));
}

} // namespace cellwise::life::detail
