// Ensembles against exact answers, and both against the textbook.
#include "walk/support.hpp"

#include <numeric>

namespace {

/// Lists another policy's moves by place, which takes `exact` off its row-at-a-time path.
struct ByPlace {
    std::vector<cw::Move> listed;
    cw::Offset operator()(auto& /*rng*/) const { return {}; }
    [[nodiscard]] const std::vector<cw::Move>& moves(cw::Position /*at*/, std::uint64_t /*time*/) const {
        return listed;
    }
};

double largest_difference(const cw::Grid<double>& a, const cw::Grid<double>& b) {
    double largest = 0.0;
    for (const cw::Position p : a.extent().positions()) {
        largest = std::max(largest, std::abs(a[p] - b[p]));
    }
    return largest;
}

/// A cell's counts are correlated within a walk, so their error is measured between independent ranges of walks.
void check_against_exact(const auto& walker) {
    constexpr std::uint64_t ranges = 200;
    constexpr std::uint64_t walks = 160;
    constexpr std::uint64_t steps = 24;
    const walk::Expectation expected = walk::exact(walker, {.steps = steps});
    cw::Grid<walk::Tally> visits(walker.extent());
    cw::Grid<walk::Tally> catches(walker.extent());
    Everything all = watch_everything(walker, {.walks = 0, .steps = steps});
    for (std::uint64_t i = 0; i < ranges; ++i) {
        const Everything part = watch_everything(walker, {.walks = walks, .steps = steps, .first_walk = i * walks});
        for (const cw::Position p : walker.extent().positions()) {
            visits[p].add(part.get<walk::Visits>().counts()[p], i);
            catches[p].add(part.get<walk::Catches>().counts()[p], i);
        }
        all.merge(part);
    }
    for (const cw::Position p : walker.extent().positions()) {
        CAPTURE(p);
        CHECK_AGREES(visits[p].mean(), walks * expected.visits[p]);
        CHECK_AGREES(catches[p].mean(), walks * expected.catches[p]);
        const double share = expected.distribution[p];
        CHECK_LE(std::abs(all.get<walk::FinalPositions>().share(p).mean - share),
                 sigmas * std::sqrt(share * (1 - share) / (ranges * walks)));
    }
    CHECK_AGREES(all.get<walk::CatchesPerWalk>().mean(), expected.total_catches);
    CHECK_AGREES(all.get<walk::FirstPassage>().share(), expected.arrived + expected.absorbed);
    CHECK(std::accumulate(expected.distribution.begin(), expected.distribution.end(), expected.absorbed) ==
          doctest::Approx(1.0).epsilon(1e-13));
}

} // namespace

TEST_CASE("ensembles agree with exact answers") {
    const cw::Extent extent{5, 6};
    cw::Stream rng(12);
    const walk::Terrain bare{.catch_probability = 0.15};
    const walk::Terrain rough{scatter(extent, rng, 0.15), scatter(extent, rng, 0.05), random_chances(extent, rng)};
    for (const walk::Terrain& terrain : {bare, rough}) {
        const auto check = [&](const auto& policy, auto boundary) {
            check_against_exact(walk::Walker(extent, extent.centre(), policy, boundary, terrain));
        };
        check(walk::Uniform{}, cw::Clamp{});
        check(walk::Uniform8{}, cw::Reflect{});
        check(walk::Lazy(0.6), cw::Absorb{});
        check(walk::Levy(0.8, 30), cw::Wrap{});
        check(walk::Follow(cw::Grid<cw::Direction>(extent, cw::Direction::east), 0.8), cw::Clamp{});
    }
}

TEST_CASE("exact answers are the same by rows and by cells") {
    const std::vector<cw::Move> moves{{{0, 1}, 0.4}, {{-1, -2}, 0.3}, {{3, 0}, 0.2}, {{1, 40}, 0.05}, {{0, -40}, 0.05}};
    cw::Stream rng(6);
    const auto check = [&](auto boundary) {
        for (std::size_t round = 0; round < 12; ++round) {
            const cw::Extent extent{rng.randint(1, 40), rng.randint(1, 45)};
            std::vector<cw::Move> some = moves;
            some.resize(1 + round % moves.size());
            const walk::Weighted policy(some);
            const double density = round % 2 == 0 ? 0.0 : 0.05;
            const walk::Terrain terrain{scatter(extent, rng, density), scatter(extent, rng, density),
                                        random_chances(extent, rng)};
            const auto rows =
                walk::exact(walk::Walker(extent, extent.centre(), policy, boundary, terrain), {.steps = 19});
            const auto cells = walk::exact(
                walk::Walker(extent, extent.centre(), ByPlace{policy.moves()}, boundary, terrain), {.steps = 19});
            CHECK(largest_difference(rows.visits, cells.visits) +
                      largest_difference(rows.distribution, cells.distribution) +
                      largest_difference(rows.catches, cells.catches) + std::abs(rows.absorbed - cells.absorbed) +
                      std::abs(rows.arrived - cells.arrived) <
                  1e-13);
        }
    };
    check(cw::Reflect{});
    check(cw::Absorb{});
    check(cw::Clamp{});
    check(cw::Wrap{});
    CHECK_FAILS((void)walk::exact(walk::Walker({2, 2}, {1, 0}, ByPlace{{{{0, 1}, 0.5}}}, cw::Absorb{}), {.steps = 1}),
                std::invalid_argument, "at (1, 0) and time 0");
}

TEST_CASE("the exact chance of being back at the start is the square of a central binomial") {
    const walk::Walker walker({41, 41}, {20, 20});
    CHECK(walk::exact(walker, {.steps = 10}).distribution[{20, 20}] == (252.0 / 1024) * (252.0 / 1024));
    const auto part = walk::exact(
        walker, {.steps = 99, .on_progress = [](const cw::Progress& progress) { return progress.done < 10; }});
    CHECK(part.stopped);
    CHECK(part.steps == 10);
    CHECK(part.visits == walk::exact(walker, {.steps = 10}).visits);
}

TEST_CASE("mean squared displacement follows the textbook") {
    const auto measure = [](auto policy, auto boundary, std::int64_t side) {
        const walk::Walker walker({side, side}, {side / 2, side / 2}, policy, boundary);
        return watch_everything(walker, {.walks = 20'000, .steps = 100, .seed = 9})
            .template get<walk::SquaredDisplacement>();
    };
    const auto uniform = measure(walk::Uniform{}, cw::Clamp{}, 201);
    const auto eight = measure(walk::Uniform8{}, cw::Reflect{}, 201);
    const auto lazy = measure(walk::Lazy(0.75), cw::Absorb{}, 201);
    const auto persistent = measure(walk::Persistent(0.8), cw::Wrap{}, 3);
    CHECK(uniform.times() == std::vector<std::uint64_t>{1, 2, 4, 8, 16, 32, 64, 100});
    for (const std::uint64_t time : uniform.times()) {
        const auto t = static_cast<double>(time);
        CHECK_AGREES(uniform.at(time), t);
        CHECK_AGREES(eight.at(time), 1.5 * t);
        CHECK_AGREES(lazy.at(time), 0.25 * t);
        CHECK_AGREES(persistent.at(time), time == 1 ? 1.0 : 9 * t - 40 * (1 - std::pow(0.8, t)));
    }
    CHECK(uniform.at(100).standard_error == doctest::Approx(std::sqrt(100.0 * 99 / 20'000)).epsilon(0.05));
}

TEST_CASE("gambler's ruin") {
    cw::BitGrid ends(1, 11);
    ends.set({0, 0});
    ends.set({0, 10});
    const walk::Walker gambler({1, 11}, {0, 4}, walk::Weighted({{{0, 1}, 0.4}, {{0, -1}, 0.6}}), cw::Reflect{},
                               {.targets = ends});
    const double wins = (1 - std::pow(1.5, 4)) / (1 - std::pow(1.5, 10));
    const double duration = (4 - 10 * wins) / 0.2;

    const std::uint64_t no_limit = ~std::uint64_t{0};
    const Everything games = watch_everything(gambler, {.walks = 40'000, .steps = no_limit});
    CHECK_AGREES(games.get<walk::FinalPositions>().share({0, 10}), wins);
    CHECK_AGREES(games.get<walk::FirstPassage>().mean().value(), duration);
    const walk::Expectation expected = walk::exact(gambler, {.steps = no_limit});
    CHECK(expected.distribution[{0, 10}] == doctest::Approx(wins).epsilon(1e-13));
    CHECK(std::accumulate(expected.visits.begin(), expected.visits.end(), 0.0) ==
          doctest::Approx(duration).epsilon(1e-13));

    const auto hurried = watch_everything(gambler, {.walks = 1000, .steps = 10}).get<walk::FirstPassage>();
    CHECK_FALSE(hurried.mean().has_value());
    CHECK(hurried.never_arrived() + hurried.times().count() == 1000);
    CHECK_AGREES(hurried.share(), walk::exact(gambler, {.steps = 10}).arrived);

    walk::FirstPassage on_target(walk::Ending::arrived);
    on_target.on_finish({.time = 3, .ending = walk::Ending::absorbed});
    CHECK(on_target.never_arrived() == 1);
}

TEST_CASE("rounded probabilities lose nothing over many steps") {
    const walk::Weighted thirds({{{0, 1}, 0.3333333333}, {{0, -1}, 0.3333333333}, {{0, 0}, 0.3333333333}});
    const walk::Walker walker({1, 3}, {0, 1}, thirds, cw::Reflect{}, {.catch_probability = 1.0});
    CHECK(std::abs(walk::exact(walker, {.steps = 100'000}).total_catches - 100'000) < 1e-4);
}
