#include "support/test.hpp"

#include <cellwise/random.hpp>

#include <boost/random/lagged_fibonacci.hpp>
#include <boost/random/linear_congruential.hpp>
#include <boost/random/mersenne_twister.hpp>

#include <array>
#include <cmath>
#include <random>

static_assert(!cw::Generator<int>);

TEST_CASE_TEMPLATE("draws are fair on any engine", G, boost::random::mt19937, boost::random::minstd_rand,
                   std::mt19937_64, std::ranlux24_base, boost::random::lagged_fibonacci607) {
    G rng(1);
    constexpr int draws = 40'000;
    std::array<int, 4> sides{};
    int hits = 0;
    for (int i = 0; i < draws; ++i) {
        ++sides.at(static_cast<std::size_t>(cw::uniform_int(rng, -1, 2) + 1));
        hits += cw::chance(rng, 0.25) ? 1 : 0;
    }
    const double four_sigma = 4 * std::sqrt(draws * 0.25 * 0.75);
    for (const int count : {sides[0], sides[1], sides[2], sides[3], hits}) {
        CHECK(std::abs(count - draws / 4) < four_sigma);
    }
    CHECK_FALSE(cw::chance(rng, 0.0));
    CHECK(cw::chance(rng, 1.0));
    CHECK_FAILS(cw::chance(rng, 1.5), std::invalid_argument, "not 1.5");
    CHECK_FAILS(cw::uniform_int(rng, 2, 1), std::invalid_argument, "2 > 1");
}

namespace {
/// Gives a word of zeros, and then a word of ones: as 53 bits, just under 2^-27.
struct ZerosThenOnes {
    using result_type = std::uint32_t;
    static result_type min() { return 0; }
    static result_type max() { return ~0U; }
    result_type operator()() { return word = ~word; }
    result_type word = ~0U;
};
} // namespace

TEST_CASE("a chance uses 53 bits of a 32-bit engine") {
    ZerosThenOnes rng;
    CHECK(cw::chance(rng, 0x1p-27));
    CHECK_FALSE(cw::chance(rng, 0x1p-27 - 0x1p-53));
}
