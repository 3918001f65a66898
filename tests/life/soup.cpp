#include "support/test.hpp"

#include <cellwise/life/soup.hpp>

#include <boost/random/linear_congruential.hpp>
#include <boost/random/mersenne_twister.hpp>

#include <cmath>
#include <limits>

TEST_CASE_TEMPLATE("a soup has its density", G, boost::mt19937, boost::mt19937_64, boost::minstd_rand) {
    G rng(7);
    const cw::Extent extent{300, 333};
    const auto cells = static_cast<double>(extent.size());
    for (const double density : {0.0, 0.001, 0.25, 0.37, 0.5, 0.999, 1.0}) {
        const auto population = static_cast<double>(cw::life::soup(extent, rng, density).population());
        CHECK(std::abs(population - cells * density) <= 5 * std::sqrt(cells * density * (1 - density)));
    }
}

TEST_CASE("an even soup is the generator's own bits") {
    boost::mt19937 rng(1);
    boost::mt19937 twin(1);
    const cw::BitGrid board = cw::life::soup({1, 64}, rng);
    CHECK(board.words(0)[0] % (1ULL << 32) == twin());
    CHECK((board.words(0)[0] >> 32) == twin());
}

TEST_CASE("a soup checks its density, and may be empty") {
    boost::mt19937 rng(1);
    for (const double density : {-0.1, 1.5, std::numeric_limits<double>::quiet_NaN()}) {
        CHECK_FAILS(cw::life::soup({2, 2}, rng, density), std::invalid_argument, "density");
    }
    CHECK(cw::life::soup({3, 0}, rng) == cw::BitGrid(3, 0));
    CHECK(cw::life::soup({0, 3}, rng) == cw::BitGrid(0, 3));
}
