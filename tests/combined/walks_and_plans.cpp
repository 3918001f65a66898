// Walkers and grid worlds share their moves, boundaries and walls, so each must predict the other.
#include "walk/support.hpp"

#include <cellwise/cellwise.hpp>

#include <numeric>

namespace {

/// The proved hitting time against the sum of exact visits, and against an ensemble.
void check_hitting_time(const walk::Weighted& policy, auto boundary) {
    const cw::Extent extent{7, 9};
    const cw::Position start{3, 4};
    cw::BitGrid walls(extent);
    cw::BitGrid targets(extent);
    for (const cw::Position p : {cw::Position{0, 4}, {2, 2}, {3, 2}, {4, 2}, {6, 8}}) {
        walls.set(p);
    }
    targets.set({3, 0});
    const cw::mdp::GridWorld world(
        extent, {.actions = {policy.moves()}, .walls = walls, .terminals = targets, .step_reward = 1}, boundary);
    const auto solved = cw::mdp::solve(world, {.gamma = 1.0, .epsilon = 1e-7, .minimize = true});
    REQUIRE(solved.converged);
    const double proved = solved.values[extent.index(start)];

    const walk::Walker walker(extent, start, policy, boundary, {.walls = walls, .targets = targets});
    const walk::Expectation expected = walk::exact(walker, {.steps = 12'000});
    // The step that leaves the grid takes time, but visits no cell.
    const double summed = std::accumulate(expected.visits.begin(), expected.visits.end(), expected.absorbed);
    CHECK_LE(std::abs(summed - proved), solved.error_bound + 1e-9);
    if constexpr (std::same_as<decltype(boundary), cw::Reflect>) { // One is enough, and other tests compile this one.
        const Everything seen = watch_everything(walker, {.walks = 5000, .steps = 1'000'000});
        CHECK_AGREES(seen.get<walk::FirstPassage>().mean().value(), proved);
    }
}

} // namespace

TEST_CASE("a one-action grid world gives a walker's hitting time" * doctest::test_suite("long")) {
    for (const walk::Weighted& policy :
         {walk::Weighted(walk::Uniform::moves()), walk::Weighted(walk::Levy(0.9, 25).moves())}) {
        check_hitting_time(policy, cw::Clamp{});
        check_hitting_time(policy, cw::Wrap{});
        check_hitting_time(policy, cw::Reflect{});
        check_hitting_time(policy, cw::Absorb{});
    }
}

TEST_CASE("a walker that follows a plan over a Life board catches what was planned") {
    constexpr std::uint64_t steps = 30;
    constexpr double slip = 0.25;
    const cw::Extent extent{12, 15};
    cw::Stream rng(3);
    cw::BitGrid board = cw::life::soup(extent, rng, 0.35);
    const cw::BitGrid walls = scatter(extent, rng, 0.1);
    cw::life::Stepper stepper(cw::life::Conway{});
    std::vector<cw::Grid<double>> chances;
    while (chances.size() < steps) {
        stepper.advance(board);
        chances.push_back(board.to_grid(0.7, 0.0));
    }
    const auto world_at = [&](std::size_t step) {
        return cw::mdp::GridWorld(
            extent, {.actions = cw::mdp::compass_actions(slip), .walls = walls, .rewards = chances[step]});
    };
    const cw::mdp::Plan plan = cw::mdp::plan(world_at, {.horizon = steps});
    const double planned = plan.values[0][extent.index(extent.centre())];
    CHECK(planned > 5.0);

    const walk::Follow route(world_at(0).to_directions(plan.policy), slip);
    const walk::Walker hunter(extent, extent.centre(), route, cw::Clamp{},
                              {.walls = walls, .catch_probability = chances});
    CHECK(walk::exact(hunter, {.steps = steps}).total_catches == doctest::Approx(planned).epsilon(1e-12));
    const Everything seen = watch_everything(hunter, {.walks = 50'000, .steps = steps});
    CHECK_AGREES(seen.get<walk::CatchesPerWalk>().mean(), planned);
}
