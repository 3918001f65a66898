// Life as a circuit. Each bit of a `Lanes` of unsigned integers is a cell, and all of them are counted at once.
//
// `sum_row` adds up three cells side by side, and `next_cells` adds three such sums and applies a rule: `Conway`, which
// is wired in, or a `RuleTable`. How the cells are laid out is the caller's business.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/kernel.hpp>
#include <cellwise/life/rule.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail {

/// Whether `Target` has an instruction for any function of three vectors of type `V`.
template <class Target, class V>
inline constexpr bool has_ternary = CELLWISE_HAS_AVX != 0 && Target::kernel == Kernel::avx512 && sizeof(V) >= 16;

#if CELLWISE_HAS_AVX
template <int Table, class Raw>
CELLWISE_TARGET_AVX512 static inline void ternary_in_place(Raw& a, const Raw& b, const Raw& c) {
    asm("vpternlogq {%3, %2, %1, %0|%0, %1, %2, %3}" : "+v"(a) : "v"(b), "v"(c), "n"(Table));
}
#endif

/// Bit 4a + 2b + c of `Table`. Compilers find these instructions by themselves, but seldom the fewest.
template <int Table, class V>
CELLWISE_INLINE V ternary(const V& a, [[maybe_unused]] const V& b, [[maybe_unused]] const V& c) {
    typename V::Raw result = a.raw;
#if CELLWISE_HAS_AVX
    ternary_in_place<Table>(result, b.raw, c.raw);
#endif
    return {result};
}

/// A count from 0 to 3.
template <class V>
struct TwoBits {
    V ones;
    V twos;
};

template <class Target, class V>
CELLWISE_INLINE TwoBits<V> add(const V& a, const V& b, const V& c) {
    if constexpr (has_ternary<Target, V>) {
        // The carry is taken from the sum, so that each instruction can overwrite an operand that is no longer needed.
        const V ones = ternary<0x96>(a, b, c);
        return {ones, ternary<0xd4>(b, c, ones)};
    } else {
        const V odd = a ^ b;
        return {odd ^ c, (a & b) | (odd & c)};
    }
}

/// What the rows above and below, and the row itself, need to know about a row.
template <class V>
struct RowSum {
    V cells;
    TwoBits<V> sides; // the cells to the left and right
    TwoBits<V> all;   // those and the cell itself
};

template <class Target, class V>
CELLWISE_INLINE RowSum<V> sum_row(const V& left, const V& cells, const V& right) {
    return {cells, {left ^ right, left & right}, add<Target>(left, right, cells)};
}

template <class Target, class V>
CELLWISE_INLINE V next_cells(Conway /*rule*/, const RowSum<V>& above, const RowSum<V>& row, const RowSum<V>& below) {
    if constexpr (has_ternary<Target, V>) {
        // The block of nine must hold 3, or 4 with a live centre. A search of all three-gate circuits gave these
        // tables.
        const TwoBits<V> low = add<Target>(above.all.ones, row.all.ones, below.all.ones);
        const TwoBits<V> high = add<Target>(above.all.twos, row.all.twos, below.all.twos);
        const V single = ternary<0x16>(high.ones, high.twos, low.twos);
        return ternary<0xa4>(ternary<0x34>(single, high.twos, low.ones), row.cells, low.ones);
    } else {
        // There are two or three neighbours when exactly one of the four bits of weight two is set.
        const TwoBits<V> low = add<Target>(above.all.ones, below.all.ones, row.sides.ones);
        const V odd = (above.all.twos ^ below.all.twos) ^ (row.sides.twos ^ low.twos);
        const V one_pair = (above.all.twos | below.all.twos) ^ (row.sides.twos | low.twos);
        return odd & one_pair & (low.ones | row.cells);
    }
}

/// Any rule, in the form that `next_cells` runs. Build it once, and copy it into the kernel so that it can stay in
/// registers.
struct RuleTable {
    explicit RuleTable(const Rule& rule) {
        for (std::size_t total = 0; total < 10; ++total) {
            const int count = static_cast<int>(total);
            if_dead[total] = rule(false, count) ? -1 : 0;
            if_alive[total] = rule(true, count - 1) ? -1 : 0;
        }
        // See `next_cells`: term k is the rule at 2k neighbours and one more, less the terms that are added to it.
        std::array<unsigned, 5> terms{};
        for (std::size_t k = 0; k < terms.size(); ++k) {
            terms[k] = (rule.birth() >> 2 * k & 3U) | (rule.survival() >> 2 * k & 3U) << 2;
            terms[k] ^= k == 3 ? terms[0] ^ terms[1] ^ terms[2] : k > 0 ? terms[0] : 0;
            const bool negate = (terms[k] & 1) != 0;
            negated[k] = negate ? -1 : 0;
            function[k] = static_cast<std::uint8_t>((negate ? 15 - terms[k] : terms[k]) / 2);
        }
    }

    std::array<std::int8_t, 10> if_dead{}; // all ones or all zeros, by the total in the block of nine
    std::array<std::int8_t, 10> if_alive{};
    std::array<std::uint8_t, 5> function{};
    std::array<std::int8_t, 5> negated{};
};

template <class V>
CELLWISE_INLINE V spread(std::int8_t mask) {
    return V::all(static_cast<typename V::Value>(mask));
}

/// The rule for the totals `Total` and `Total + 1`, of which `odd` picks the second.
template <std::size_t Total, class V>
CELLWISE_INLINE V pick_pair(const RuleTable& rule, const V& alive, const V& odd) {
    const V even_fate = ternary<0xac>(alive, spread<V>(rule.if_dead[Total]), spread<V>(rule.if_alive[Total]));
    const V odd_fate = ternary<0xac>(alive, spread<V>(rule.if_dead[Total + 1]), spread<V>(rule.if_alive[Total + 1]));
    return ternary<0xd8>(even_fate, odd_fate, odd);
}

template <class Target, class V>
CELLWISE_INLINE V next_cells(const RuleTable& rule, const RowSum<V>& above, const RowSum<V>& row,
                             const RowSum<V>& below) {
    const V& alive = row.cells;
    const TwoBits<V>& middle = has_ternary<Target, V> ? row.all : row.sides;
    const TwoBits<V> low = add<Target>(above.all.ones, below.all.ones, middle.ones);
    const TwoBits<V> high = add<Target>(above.all.twos, below.all.twos, middle.twos);
    const V& odd = low.ones;
    const V twos = low.twos ^ high.ones;
    const V carry = low.twos & high.ones;
    if constexpr (has_ternary<Target, V>) {
        const V from_0 = ternary<0xd8>(pick_pair<0>(rule, alive, odd), pick_pair<2>(rule, alive, odd), twos);
        const V from_4 = ternary<0xd8>(pick_pair<4>(rule, alive, odd), pick_pair<6>(rule, alive, odd), twos);
        const V with_carry = ternary<0xd8>(from_4, pick_pair<8>(rule, alive, odd), carry);
        return ternary<0xd8>(ternary<0xd8>(from_0, from_4, carry), with_carry, high.twos);
    } else {
        // The rule is a polynomial in the count's upper bits, whose five coefficients are functions of `odd` and
        // `alive`. Up to negation there are only eight such functions, and to make them all and load five by index
        // takes far fewer instructions than to build five from masks.
        const V both = odd & alive;
        const std::array<V, 8> functions{V{}, odd ^ both, alive ^ both, odd ^ alive, both, odd, alive, odd | alive};
        const V from_0 = functions[rule.function[0]] ^ spread<V>(rule.negated[0]);
        const V add_2 = functions[rule.function[1]] ^ spread<V>(rule.negated[1]);
        const V add_4 = functions[rule.function[2]] ^ spread<V>(rule.negated[2]);
        const V add_6 = functions[rule.function[3]] ^ spread<V>(rule.negated[3]);
        const V add_8 = functions[rule.function[4]] ^ spread<V>(rule.negated[4]);
        return from_0 ^ (twos & add_2) ^ ((high.twos ^ carry) & (add_4 ^ (twos & add_6))) ^ (high.twos & carry & add_8);
    }
}

} // namespace cellwise::life::detail
