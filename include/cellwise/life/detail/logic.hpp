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
        return {{ones.raw}, ternary<0xd4>(b, c, ones)};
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
    // g++ copies a whole `Lanes` through memory in 16-byte pieces, but keeps its `raw` in a register.
    return {{cells.raw}, {left ^ right, left & right}, add<Target>(left, right, cells)};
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

/// All ones or all zeros, as wide as any vector. To load one is cheaper than to fill a vector from a scalar.
struct Mask {
    Mask(bool set = false) { words.fill(set ? ~std::uint64_t{0} : 0); }

    alignas(64) std::array<std::uint64_t, 8> words;
};

template <class V>
CELLWISE_INLINE V load_bits(const std::uint64_t* words) {
    return V::load(reinterpret_cast<const typename V::Value*>(words));
}

/// Any rule, in the form that `next_cells` runs. It takes a while to build, so keep it.
struct RuleTable {
    explicit RuleTable(const Rule& rule) {
        for (std::size_t total = 0; total < if_dead.size(); ++total) {
            if_dead[total] = rule(false, static_cast<int>(total));
            if_alive[total] = rule(true, static_cast<int>(total) - 1);
        }
        // Term k starts as the rule's four answers at 2k and 2k + 1 neighbours. The terms that add to it are taken out.
        std::array<unsigned, 5> terms{};
        for (std::size_t k = 0; k < terms.size(); ++k) {
            terms[k] = (rule.birth() >> 2 * k & 3U) | (rule.survival() >> 2 * k & 3U) << 2;
            terms[k] ^= k == 3 ? terms[0] ^ terms[1] ^ terms[2] : k > 0 ? terms[0] : 0;
            const bool negate = (terms[k] & 1) != 0;
            negated[k] = negate;
            function[k] = (negate ? 15 - terms[k] : terms[k]) / 2;
        }
        tells_8_from_0 = (terms[4] & 0b0101) != 0;
    }

    std::array<Mask, 10> if_dead; // by the total in the block of nine
    std::array<Mask, 10> if_alive;
    std::array<Mask, 5> negated;
    std::array<unsigned, 5> function{};
    bool tells_8_from_0;
};

/// The fate of cells whose block of nine holds `total`, or one more where `odd` is set.
template <class V>
CELLWISE_INLINE V fate(const RuleTable& rule, std::size_t total, const V& alive, const V& odd) {
    const V if_even = ternary<0xd8>(load_bits<V>(rule.if_dead[total].words.data()),
                                    load_bits<V>(rule.if_alive[total].words.data()), alive);
    const V if_odd = ternary<0xd8>(load_bits<V>(rule.if_dead[total + 1].words.data()),
                                   load_bits<V>(rule.if_alive[total + 1].words.data()), alive);
    return ternary<0xd8>(if_even, if_odd, odd);
}

/// The eight functions of two bits that are clear where both are. A rule picks five, and may negate them. To make all
/// eight and load five by index takes far fewer instructions than to build five from masks.
template <class V>
class PairFunctions {
public:
    CELLWISE_INLINE PairFunctions(const V& a, const V& b) {
        const V both = a & b;
        put(0, V{});
        put(1, a ^ both);
        put(2, b ^ both);
        put(3, a ^ b);
        put(4, both);
        put(5, a);
        put(6, b);
        put(7, a | b);
    }

    [[nodiscard]] CELLWISE_INLINE V term(const RuleTable& rule, std::size_t k) const {
        return V::load(&values_[rule.function[k] * V::size]) ^ load_bits<V>(rule.negated[k].words.data());
    }

private:
    CELLWISE_INLINE void put(std::size_t index, const V& value) { value.store(&values_[index * V::size]); }

    alignas(sizeof(V)) std::array<typename V::Value, 8 * V::size> values_;
};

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
        const V from_0 = ternary<0xd8>(fate(rule, 0, alive, odd), fate(rule, 2, alive, odd), twos);
        const V from_4 = ternary<0xd8>(fate(rule, 4, alive, odd), fate(rule, 6, alive, odd), twos);
        const V upper = ternary<0xd8>(from_4, fate(rule, 8, alive, odd), carry);
        return ternary<0xd8>(ternary<0xd8>(from_0, from_4, carry), upper, high.twos);
    } else {
        // The rule is a polynomial in the count's upper bits, whose coefficients are functions of `odd` and `alive`.
        const PairFunctions<V> f(odd, alive);
        const V from_0 = f.term(rule, 0) ^ (twos & f.term(rule, 1));
        const V add_4 = f.term(rule, 2) ^ (twos & f.term(rule, 3));
        const V below_8 = from_0 ^ ((high.twos ^ carry) & add_4);
        if (!rule.tells_8_from_0) {
            return {below_8.raw};
        }
        return below_8 ^ (high.twos & carry & f.term(rule, 4));
    }
}

} // namespace cellwise::life::detail
