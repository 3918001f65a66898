// What walkers need of a vector of 32-bit integers. A mask has every bit of a lane set, or none.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/simd/avx.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace cellwise::walk::detail {

/// For each subset of eight lanes, as a bit mask: the numbers of its members in order, a byte each.
inline constexpr auto lanes_of_set = [] {
    std::array<std::uint64_t, 256> table{};
    for (unsigned set = 1; set < table.size(); ++set) {
        table[set] = table[set & (set - 1)] << 8 | static_cast<std::uint64_t>(std::countr_zero(set));
    }
    return table;
}();

/// Comparisons here are subtractions and shifts: g++ would make a generic 64-byte comparison lane by lane.
template <class Target>
struct LaneOps {
    using Ints = Vector<std::int32_t, Target>;
    using Words = Vector<std::uint32_t, Target>;
    static constexpr std::size_t size = Ints::size;
    static constexpr bool has_avx = Target::kernel == Kernel::avx2 || Target::kernel == Kernel::avx512;

    CELLWISE_INLINE static Ints to_ints(const Words& words) { return {typename Ints::Raw(words.raw)}; }

    CELLWISE_INLINE static Ints if_negative(const Ints& values) { return values >> 31; }

    CELLWISE_INLINE static Ints select(const Ints& mask, const Ints& yes, const Ints& no) {
        return no ^ ((yes ^ no) & mask);
    }

    /// Negates the lanes in `mask`.
    CELLWISE_INLINE static Ints negate(const Ints& mask, const Ints& values) { return (values ^ mask) - mask; }

    CELLWISE_INLINE static bool any_negative(const Ints& values) {
        if constexpr (has_avx) {
            return avx_signs(values.raw) != 0;
        } else {
            std::array<std::uint64_t, size / 2> pairs{};
            const auto raw = values.raw;
            std::memcpy(pairs.data(), &raw, sizeof raw);
            std::uint64_t all = 0;
            for (const std::uint64_t pair : pairs) {
                all |= pair;
            }
            return (all & 0x8000'0000'8000'0000) != 0;
        }
    }

    CELLWISE_INLINE static bool any_zero(const Ints& values) {
        if constexpr (Target::bytes < 64) {
            return any_negative({values.raw == 0});
        } else {
            return any_negative(negative_if_zero(values));
        }
    }

    CELLWISE_INLINE static Ints if_zero(const Ints& values) {
        if constexpr (Target::bytes < 64) {
            return {values.raw == 0};
        } else {
            return if_negative(negative_if_zero(values));
        }
    }

    /// `function` of each lane, one at a time. This is as quick as a gather instruction on most CPUs.
    template <class Function>
    CELLWISE_INLINE static Ints map(const Ints& values, const Function& function) {
        return map(values, function, std::make_index_sequence<size>{});
    }

    /// `table[index]`, for an index below `entries`. The table can be read for at least `size` entries.
    CELLWISE_INLINE static Ints look_up(const std::int32_t* table, std::size_t entries, const Ints& index) {
        if constexpr (has_avx) {
            if (entries <= size) {
                Ints found{};
                avx_permute(found.raw, Ints::load(table).raw, index.raw);
                return found;
            }
        }
        return map(index, [table](std::int32_t i) { return table[i]; });
    }

    /// `table[index % 4]`, for a table that repeats every four entries. Its shuffle stays within 128-bit halves, which
    /// is faster than that of `look_up`.
    CELLWISE_INLINE static Ints look_up_four(const std::int32_t* table, const Ints& index)
        requires(Target::kernel == Kernel::avx2)
    {
        Ints found{};
        avx_permute_fours(found.raw, Ints::load(table).raw, index.raw);
        return found;
    }

    /// Writes the values in `mask` to `out`, which has room for a whole vector, and returns their end.
    CELLWISE_INLINE static std::int32_t* append(std::int32_t* out, const Ints& values, const Ints& mask) {
        if constexpr (has_avx) {
            const unsigned set = avx_signs(mask.raw);
            Ints packed{};
            if constexpr (Target::kernel == Kernel::avx2) {
                Ints order{};
                avx_widen(order.raw, lanes_of_set[set]);
                avx_permute(packed.raw, values.raw, order.raw);
            } else {
                avx_compress(packed.raw, values.raw, static_cast<std::uint16_t>(set));
            }
            packed.store(out);
            return out + std::popcount(set);
        } else {
            return append(out, values, mask, std::make_index_sequence<size>{});
        }
    }

private:
    CELLWISE_INLINE static Ints negative_if_zero(const Ints& values) { return (values + Ints::all(-1)) & ~values; }

    template <class Function, std::size_t... Lane>
    CELLWISE_INLINE static Ints map(const Ints& values, const Function& function,
                                    std::index_sequence<Lane...> /*lanes*/) {
        return {typename Ints::Raw{function(values.raw[Lane])...}};
    }

    template <std::size_t... Lane>
    CELLWISE_INLINE static std::int32_t* append(std::int32_t* out, const Ints& values, const Ints& mask,
                                                std::index_sequence<Lane...> /*lanes*/) {
        ((*out = values.raw[Lane], out -= mask.raw[Lane]), ...);
        return out;
    }
};

} // namespace cellwise::walk::detail
