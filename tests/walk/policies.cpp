#include "walk/support.hpp"

#include <cellwise/random.hpp>

#include <boost/random/linear_congruential.hpp>

#include <limits>
#include <map>
#include <random>

static_assert(walk::ListsMoves<walk::Uniform> && walk::ListsMoves<walk::Follow> && walk::ListsMoves<walk::Levy>);
static_assert(walk::StepPolicy<walk::Persistent> && !walk::ListsMoves<walk::Persistent>);
static_assert(!walk::StepPolicy<int> && !walk::StepPolicy<int (*)(cw::Stream&)>);

namespace {

/// The conformance test of a policy that lists its moves: it draws those, as often as it says, and no others.
template <class G>
void check_draws(const auto& policy, const auto& moves) {
    constexpr int draws = 20'000;
    G rng(3);
    std::map<cw::Offset, int> counts;
    for (int i = 0; i < draws; ++i) {
        if constexpr (requires { policy(rng); }) {
            ++counts[policy(rng)];
        } else {
            ++counts[policy(rng, {0, 0}, 0)];
        }
    }
    CHECK_NOTHROW(cw::detail::check_moves(moves, "the policy"));
    int listed = 0;
    for (const auto& [offset, p] : moves) {
        CHECK_LE(std::abs(counts[offset] - draws * p), sigmas * std::sqrt(draws * p * (1 - p)));
        listed += counts[offset];
    }
    CHECK(listed == draws);
}

} // namespace

TEST_CASE_TEMPLATE("policies draw the moves that they list", G, cw::Stream, cw::PythonRandom,
                   boost::random::minstd_rand, std::mt19937_64) {
    const auto check = [](const auto& policy) { check_draws<G>(policy, policy.moves()); };
    check(walk::Uniform{});
    check(walk::Uniform8{});
    check(walk::Lazy(0.3));
    check(walk::Levy(0.7, 11));
    check(walk::Weighted({{{0, 1}, 0.55}, {{5, 5}, 0.0}, {{-2, 3}, 0.05}, {{0, 0}, 0.3}, {{1, 0}, 0.1}}));
    check(walk::Weighted({{{2, 1}, 1.0}}));
    for (const cw::Direction direction : {cw::Direction::north, cw::Direction::west, cw::Direction::none}) {
        check_draws<G>(walk::Follow(cw::Grid<cw::Direction>(1, 1, direction), 0.3), cw::moves_towards(direction, 0.3));
    }
}

TEST_CASE("an alias table holds each probability, however small") {
    const std::vector<double> probabilities{0.25, 1e-12, 0.0, 0.5 - 1e-12, 1e-300, 0.125, 0.125};
    const auto table = walk::detail::make_alias_table(probabilities);
    std::vector<double> held(8);
    for (std::size_t column = 0; column < 8; ++column) {
        held[column] += table.keep[column] / 8;
        held[static_cast<std::size_t>(table.alias[column])] += (1 - table.keep[column]) / 8;
    }
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
        CHECK_LE(std::abs(held[i] - probabilities[i]), 1e-15 * probabilities[i]);
    }
    CHECK(held[7] == 0.0);
}

TEST_CASE("Levy lengths follow the power law") {
    for (const double alpha : {0.1, 1.0, 1.5, 1.7, 16.0}) {
        const auto moves = walk::Levy(alpha, 1000).moves();
        for (const std::size_t length : {2U, 7U, 1000U}) {
            CHECK(moves[4 * length - 2].offset == cw::Offset{0, static_cast<std::int64_t>(length)});
            const double ratio = moves[0].probability / moves[4 * length - 2].probability;
            CHECK(ratio == doctest::Approx(std::pow(static_cast<double>(length), 1 + alpha)).epsilon(1e-13));
        }
    }
}

TEST_CASE("a persistent walker remembers its heading") {
    cw::Stream rng(1);
    walk::Persistent straight(1.0);
    const cw::Offset first = straight(rng);
    CHECK(first == to_offset(straight.heading()));
    CHECK(first != cw::Offset{});
    walk::Persistent eastward(1.0, cw::Direction::east);
    for (int i = 0; i < 20; ++i) {
        CHECK(straight(rng) == first);
        CHECK(eastward(rng) == cw::Offset{0, 1});
    }
}

TEST_CASE("policies refuse bad parameters") {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    CHECK_FAILS(walk::Lazy{nan}, std::invalid_argument, "staying");
    CHECK_FAILS(walk::Persistent(1.5), std::invalid_argument, "not 1.5");
    CHECK_FAILS(walk::Levy{nan}, std::invalid_argument, "alpha");
    CHECK_FAILS(walk::Levy(0.0), std::invalid_argument, "alpha");
    CHECK_FAILS(walk::Levy(1.0, 0), std::invalid_argument, "longest");
    CHECK_FAILS(walk::Levy(1.0, 1'000'000'000'000), std::invalid_argument, "not 1000000000000");
    CHECK_FAILS(walk::Weighted({{{0, 1}, -0.5}}), std::invalid_argument, "not negative, not -0.5");
    CHECK_FAILS(walk::Weighted(std::vector<cw::Move>{}), std::invalid_argument, "sum to 0");
    CHECK_FAILS(walk::Follow(cw::Grid<cw::Direction>(1, 1), -0.1), std::invalid_argument, "slipping");
}

TEST_CASE("weights need not sum to 1") {
    CHECK(walk::Weighted({{{0, 1}, 3}, {{0, -1}, 1}}).moves() ==
          std::vector<cw::Move>{{{0, 1}, 0.75}, {{0, -1}, 0.25}});
    CHECK(walk::Weighted({{{0, 1}, 1e308}, {{0, -1}, 1e308}}).moves().back().probability == 0.5);
}
