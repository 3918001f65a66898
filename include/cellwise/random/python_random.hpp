// The generator of CPython's `random` module.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>

#include <boost/random/mersenne_twister.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace cellwise {

/// A `Generator` whose `seed`, `random`, `randint` and `getrandbits` give exactly what they give in CPython 3.
class PythonRandom {
public:
    using result_type = std::uint32_t;

    /// As `random.Random(value)`.
    template <std::integral Seed>
        requires(sizeof(Seed) <= 8)
    explicit PythonRandom(Seed value) {
        seed(value);
    }

    /// As `random.seed(value)`, which ignores the sign. It costs about as much as 2,000 draws.
    template <std::integral Seed>
        requires(sizeof(Seed) <= 8)
    void seed(Seed value) {
        const auto bits = static_cast<std::uint64_t>(value);
        const State state = init_by_array(value > Seed{} ? bits : 0 - bits);
        auto first = state.begin();
        engine_.seed(first, state.end());
        refill();
    }

    static constexpr result_type(min)() { return 0; }
    static constexpr result_type(max)() { return rejected; }

    /// As `getrandbits(32)`.
    result_type operator()() {
        if (next_ == block) {
            refill();
        }
        return words_[next_++];
    }

    /// A multiple of 2^-53 in [0, 1).
    double random() {
        const std::int64_t high = (*this)() >> 5;
        return static_cast<double>(high << 26 | (*this)() >> 6) * 0x1p-53;
    }

    /// A number below 2^`count`. Throws `std::invalid_argument` unless `count` is from 0 to 64.
    std::uint64_t getrandbits(int count) {
        if (count < 0 || count > 64) {
            detail::fail({"getrandbits gives 0 to 64 bits, not ", int{count}});
        }
        if (count <= 32) {
            return count == 0 ? 0 : (*this)() >> (32 - count);
        }
        const std::uint64_t low = (*this)();
        return low | std::uint64_t{(*this)() >> (64 - count)} << 32;
    }

    /// An integer from `low` to `high`, both included. Throws `std::invalid_argument` if `low > high`.
    CELLWISE_INLINE std::int64_t randint(std::int64_t low, std::int64_t high) {
        if (low > high) {
            detail::fail({"randint needs low <= high, not ", std::int64_t{low}, " > ", std::int64_t{high}});
        }
        const auto base = static_cast<std::uint64_t>(low);
        const std::uint64_t choices = static_cast<std::uint64_t>(high) - base + 1;
        const bool narrow = choices != 0 && choices <= rejected;
        return static_cast<std::int64_t>(base + (narrow ? below(static_cast<result_type>(choices)) : wide(choices)));
    }

    /// Equal generators give the same draws from now on.
    friend bool operator==(const PythonRandom&, const PythonRandom&) = default;

private:
    static constexpr std::size_t block = boost::random::mt19937::state_size;
    static constexpr std::size_t lookahead = 4;
    static constexpr result_type rejected = 0xffff'ffff; // by `below`, whatever the range
    using State = std::array<std::uint32_t, block>;

    /// Matsumoto and Nishimura's seeding of 2002, on the one or two words of `magnitude`.
    static State init_by_array(std::uint64_t magnitude) {
        State state{19650218U};
        const auto stir = [&](std::size_t i, std::uint32_t by) { return (state[i - 1] ^ state[i - 1] >> 30) * by; };
        for (std::uint32_t i = 1; i < block; ++i) {
            state[i] = stir(i, 1812433253U) + i;
        }
        std::uint32_t i = 1;
        for (std::uint32_t round = 0; round < 2 * block - 1; ++round) {
            const std::uint32_t word = magnitude >> 32 == 0 ? 0 : round % 2;
            const auto key = static_cast<std::uint32_t>(magnitude >> (32 * word));
            state[i] =
                round < block ? (state[i] ^ stir(i, 1664525U)) + key + word : (state[i] ^ stir(i, 1566083941U)) - i;
            if (++i == block) {
                state[0] = state[block - 1];
                i = 1;
            }
        }
        state[0] = 0x8000'0000U;
        return state;
    }

    void refill() {
        for (std::size_t i = 0; i < block; ++i) {
            words_[i] = engine_();
        }
        std::fill_n(&words_[block], lookahead, rejected);
        next_ = 0;
    }

    /// Python rejects up to half of its draws, which no branch predictor can follow. So judge several at once.
    CELLWISE_INLINE result_type below(result_type choices) {
        const int unused = std::countl_zero(choices);
        const result_type limit = choices << unused;
        while (true) {
            const auto accepts = [&](unsigned i) { return unsigned{words_[next_ + i] < limit} << i; };
            if (const unsigned accepted = accepts(0) | accepts(1) | accepts(2) | accepts(3); accepted != 0) {
                next_ += static_cast<unsigned>(std::countr_zero(accepted));
                return words_[next_++] >> unused;
            }
            next_ += lookahead;
            if (next_ >= block) {
                refill();
            }
        }
    }

    /// Below 2^32 or more `choices`, where 0 stands for 2^64: a number of 65 bits.
    std::uint64_t wide(std::uint64_t choices) {
        while (true) {
            const std::uint64_t draw = getrandbits(choices == 0 ? 64 : 64 - std::countl_zero(choices));
            if (choices == 0 ? getrandbits(1) == 0 : draw < choices) {
                return draw;
            }
        }
    }

    boost::random::mt19937 engine_;
    std::array<result_type, block + lookahead> words_{};
    std::size_t next_ = 0;
};

} // namespace cellwise
