// Numbered generators for parallel work.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/random/detail/xoshiro.hpp>

#include <boost/random/uniform_int_distribution.hpp>

#include <bit>
#include <cstdint>

namespace cellwise {

/// A small, fast `Generator`: xoshiro128++, started by SplitMix64 from a seed, a number and a channel. Streams that
/// differ in any of the three are independent for all practical purposes, and making one takes a few nanoseconds.
class Stream {
public:
    using result_type = std::uint32_t;

    /// Walk i of an ensemble steps by `Stream(seed, i)`, and catches by `Stream(seed, i, 1)`.
    constexpr explicit Stream(std::uint64_t seed, std::uint64_t number = 0, std::uint32_t channel = 0)
        : bits_{detail::StreamFamily(seed, channel)[number]} {}

    static constexpr result_type(min)() { return 0; }
    static constexpr result_type(max)() { return 0xffff'ffff; }

    /// The next word.
    constexpr result_type operator()() { return bits_.words.next(); }

    /// An integer from `low` to `high`, both included. One of 2^k choices uses only k bits. Throws
    /// `std::invalid_argument` if `low > high`.
    CELLWISE_INLINE std::int64_t randint(std::int64_t low, std::int64_t high) {
        if (low > high) {
            detail::fail({"randint needs low <= high, not ", std::int64_t{low}, " > ", std::int64_t{high}});
        }
        const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
        if (span != 0 && span >> 31 == 0 && (span & (span + 1)) == 0) {
            return low + bits_.take(64 - std::countl_zero(span));
        }
        return boost::random::uniform_int_distribution<std::int64_t>(low, high)(*this);
    }

    /// True with exactly the given probability, however small. It uses 16 bits, and more once in 65,536 calls. Throws
    /// `std::invalid_argument` unless the probability is in [0, 1].
    CELLWISE_INLINE bool chance(double probability) {
        return detail::draw_chance(bits_, detail::checked_probability(probability, "a chance"));
    }

    /// Equal streams give the same draws from now on.
    friend constexpr bool operator==(const Stream&, const Stream&) = default;

private:
    detail::BitSource<std::uint32_t> bits_;
};

} // namespace cellwise
