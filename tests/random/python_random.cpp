#include "support/test.hpp"

#include <cellwise/random.hpp>

#include <array>
#include <fstream>
#include <limits>
#include <random>
#include <utility>

static_assert(cw::Generator<cw::PythonRandom> && std::uniform_random_bit_generator<cw::PythonRandom>);

namespace {

/// The numbers that tests/data/random/make_python_draws.py prints after each seed.
std::array<std::uint64_t, 4> python_digests(cw::PythonRandom rng) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    constexpr std::int64_t word = std::int64_t{1} << 32;
    constexpr std::int64_t e15 = 1'000'000'000'000'000;
    const std::vector<std::pair<std::int64_t, std::int64_t>> ranges{{0, 3},           {1, 6},
                                                                    {7, 7},           {-5, 5},
                                                                    {0, 63},          {1, 127},
                                                                    {0, 127},         {0, word / 2 - 1},
                                                                    {0, word - 2},    {0, word - 1},
                                                                    {0, word},        {-e15, e15},
                                                                    {0, most},        {-most - 1, most - 1},
                                                                    {-most - 1, most}};
    std::array<std::uint64_t, 4> digests{rng()};
    const auto add = [&](std::size_t i, auto draw) {
        digests[i] = digests[i] * 1000003 + static_cast<std::uint64_t>(draw);
    };
    for (int i = 0; i < 1000; ++i) {
        add(1, rng.random() * 0x1p53);
    }
    for (int i = 0; i < 20 * 65; ++i) {
        add(2, rng.getrandbits(i % 65));
    }
    for (int i = 0; i < 1000; ++i) {
        for (const auto& [low, high] : ranges) {
            add(3, rng.randint(low, high));
        }
    }
    return digests;
}

} // namespace

TEST_CASE("PythonRandom gives CPython's draws") {
    std::ifstream file(test_data("random/python_draws.txt"));
    std::string seed;
    std::array<std::uint64_t, 4> expected{};
    int seeds = 0;
    for (; file >> seed >> expected[0] >> expected[1] >> expected[2] >> expected[3]; ++seeds) {
        CAPTURE(seed);
        CHECK(python_digests(seed[0] == '-' ? cw::PythonRandom(std::stoll(seed))
                                            : cw::PythonRandom(std::stoull(seed))) == expected);
    }
    CHECK(seeds == 11);
}

TEST_CASE("PythonRandom can be copied and seeded again, from any integer type") {
    cw::PythonRandom rng(446);
    cw::PythonRandom copy = rng;
    CHECK(cw::uniform_int(rng, 0, 3) == copy.randint(0, 3));
    CHECK(cw::chance(rng, 0.5) == (copy.random() < 0.5));
    CHECK(rng == copy);
    CHECK(rng != cw::PythonRandom(446));
    rng.seed(std::int16_t{-446});
    CHECK(rng == cw::PythonRandom(446U));
}

TEST_CASE("PythonRandom draws nothing for a bad request") {
    cw::PythonRandom rng(1);
    CHECK_FAILS(rng.randint(2, 1), std::invalid_argument, "2 > 1");
    CHECK_FAILS(rng.getrandbits(65), std::invalid_argument, "not 65");
    CHECK_FAILS(rng.getrandbits(-1), std::invalid_argument, "not -1");
    CHECK(rng == cw::PythonRandom(1));
}
