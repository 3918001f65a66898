#include "support/test.hpp"

#include <cellwise/random.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <set>

static_assert(cw::Generator<cw::Stream> && std::uniform_random_bit_generator<cw::Stream>);

// The outputs are those of the authors' C code, as listed in the tests of Rust's rand_xoshiro.
TEST_CASE("xoshiro128++ and SplitMix64 give their known outputs") {
    cw::detail::Xoshiro<std::uint32_t> words{1, 2, 3, 4};
    for (const std::uint32_t expected : {641U, 1573767U, 3222811527U, 3517856514U, 836907274U, 4247214768U, 3867114732U,
                                         1355841295U, 495546011U, 621204420U}) {
        CHECK(words.next() == expected);
    }
    CHECK(cw::detail::split_mix(1477776061723855037, 1) == 1985237415132408290U);
    CHECK(cw::detail::split_mix(1477776061723855037, 2) == 2979275885539914483U);
    CHECK(cw::detail::split_mix(1477776061723855037, 3) == 13511426838097143398U);
}

TEST_CASE("streams differ by seed, number and channel") {
    std::set<std::uint64_t> openings;
    for (std::uint32_t i = 0; i < 4096; ++i) {
        cw::Stream rng(i % 16, std::uint64_t{i / 16 % 8} << 32 | i / 128 % 8, i / 1024);
        const std::uint64_t first = rng();
        openings.insert(first << 32 | rng());
    }
    CHECK(openings.size() == 4096);

    const std::uint64_t zeroing_seed = 0 - 2 * 0x9e37'79b9'7f4a'7c15;
    std::uint64_t inverse = 1; // of SplitMix64's increment, by Newton's method
    for (int i = 0; i < 6; ++i) {
        inverse *= 2 - inverse * 0x9e37'79b9'7f4a'7c15;
    }
    const std::uint64_t zeroing_number = (0 - cw::detail::split_mix(zeroing_seed, 1)) * inverse;
    CHECK(cw::detail::StreamFamily(zeroing_seed, 0)[zeroing_number] == cw::detail::Xoshiro<std::uint32_t>{1, 0, 0, 0});
}

TEST_CASE("a stream's integers are fair, for a power of two and otherwise") {
    for (const std::int64_t choices : {1, 2, 3, 4, 8, 11}) {
        cw::Stream rng(5);
        std::vector<double> counts(static_cast<std::size_t>(choices));
        for (int i = 0; i < 10'000 * choices; ++i) {
            ++counts.at(static_cast<std::size_t>(cw::uniform_int(rng, -4, choices - 5) + 4));
        }
        for (const double count : counts) {
            CHECK(std::abs(count - 10'000) < 400);
        }
    }
    cw::Stream rng(5);
    CHECK(rng.randint(std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()) != 0);
    CHECK_FAILS(rng.randint(1, 0), std::invalid_argument, "1 > 0");
    CHECK_FAILS(rng.chance(-0.5), std::invalid_argument, "not -0.5");
}

TEST_CASE("a stream's chance reads the probability to its last digit") {
    // The draw is the fraction 0.(16 bits)(word)(word)..., so these two probabilities lie just either side of it.
    for (std::uint64_t number = 0; number < 100; ++number) {
        cw::Stream peek(9, number);
        const std::uint64_t first = peek() >> 16;
        const double drawn = static_cast<double>(first << 32 | peek()) * 0x1p-48;
        CHECK_FALSE(cw::Stream(9, number).chance(drawn));
        CHECK(cw::Stream(9, number).chance(drawn + 0x1p-48));
    }
    // 1e-12 is 281.47 in units of 2^-48.
    const auto starting_with = [](std::uint32_t word) {
        return cw::detail::Xoshiro<std::uint32_t>{0, 0, 0, std::rotr(word, 7)};
    };
    for (const std::uint32_t word : {0U, 280U, 282U, 65536U}) {
        auto words = starting_with(word);
        CHECK(cw::detail::break_tie(words, 1e-12) == (word < 281));
    }
    auto words = starting_with(281);
    auto peek = words;
    CHECK(peek.next() == 281);
    CHECK(cw::detail::break_tie(words, 1e-12) == (peek.next() < (1e-12 * 0x1p48 - 281) * 0x1p32));
    CHECK(words == peek);
}
