#include "walk/support.hpp"

#include <cellwise/random.hpp>

#include <boost/random/mersenne_twister.hpp>

#include <limits>
#include <random>

TEST_CASE_TEMPLATE("a uniform walker steps by uniform_int", G, cw::PythonRandom, boost::random::mt19937,
                   std::minstd_rand) {
    G rng(446);
    G twin(446);
    const cw::Extent extent{3, 4};
    cw::Position expected{1, 2};
    walk::Walker trainer(extent, expected, walk::Uniform{}, cw::Clamp{});
    for (int i = 0; i < 200; ++i) {
        const cw::Position aim = expected + to_offset(static_cast<cw::Direction>(cw::uniform_int(twin, 0, 3)));
        expected = extent.contains(aim) ? aim : expected;
        CHECK(trainer.step(rng) == expected);
    }
    CHECK(trainer.time() == 200);
}

TEST_CASE("each boundary takes a jump longer than the grid") {
    cw::Stream rng(0);
    const auto jumped = [&](auto boundary) {
        walk::Walker walker({4, 5}, {1, 1}, Always{{-12, 13}}, boundary);
        walker.step(rng);
        return walker;
    };
    CHECK(jumped(cw::Clamp{}).position() == cw::Position{0, 4});
    CHECK(jumped(cw::Clamp{}).displacement() == cw::Offset{-1, 3});
    CHECK(jumped(cw::Wrap{}).position() == cw::Position{1, 4});
    CHECK(jumped(cw::Wrap{}).displacement() == cw::Offset{-12, 13});
    CHECK(jumped(cw::Reflect{}).position() == cw::Position{1, 2});

    auto gone = jumped(cw::Absorb{});
    CHECK(gone.ending() == walk::Ending::absorbed);
    CHECK(gone.step(rng) == cw::Position{1, 1});
    CHECK(gone.time() == 1);
    CHECK_FALSE(gone.try_catch(rng));
    CHECK(rng == cw::Stream(0));
}

TEST_CASE("walls stop a step after the boundary, jumps pass over them, and targets end the walk") {
    const auto row = [](std::initializer_list<int> cells) { return cw::BitGrid(cw::Grid<int>::from_rows({cells})); };
    const walk::Terrain terrain{.walls = row({1, 0, 0, 1, 0}), .targets = row({0, 1, 0, 0, 0})};
    cw::Stream rng(0);
    walk::Walker blocked({1, 5}, {0, 4}, Always{{0, 1}}, cw::Wrap{}, terrain);
    CHECK(blocked.step(rng) == cw::Position{0, 4});
    CHECK(blocked.displacement() == cw::Offset{});
    CHECK(blocked.time() == 1);

    walk::Walker jumper({1, 5}, {0, 2}, Always{{0, 2}}, cw::Wrap{}, terrain);
    CHECK(jumper.step(rng) == cw::Position{0, 4});
    CHECK(jumper.step(rng) == cw::Position{0, 1});
    CHECK(jumper.ending() == walk::Ending::arrived);
    CHECK(jumper.step(rng) == cw::Position{0, 1});
    CHECK(walk::Walker({1, 5}, {0, 1}, Always{}, cw::Wrap{}, terrain).ended());
}

TEST_CASE("a plan and catch probabilities can change with each step") {
    using Plan = cw::Grid<cw::Direction>;
    const walk::Follow route(std::vector{Plan(2, 2, cw::Direction::east), Plan(2, 2, cw::Direction::south)});
    const std::vector chances{cw::Grid<double>::from_rows({{0, 1}, {0, 1}}),
                              cw::Grid<double>::from_rows({{1, 1}, {1, 0}})};
    walk::Walker walker({2, 2}, {0, 0}, route, cw::Clamp{}, {.catch_probability = chances});
    CHECK_FAILS((void)watch_everything(walk::Walker({2, 2}, {0, 0}, route), {.steps = 3}), std::out_of_range,
                "the plan ends after 2");
    cw::Stream rng(0);
    CHECK(walker.step(rng) == cw::Position{0, 1});
    CHECK(walker.try_catch(rng));
    CHECK(walker.step(rng) == cw::Position{1, 1});
    CHECK_FALSE(walker.try_catch(rng));
    CHECK_FAILS(walker.step(rng), std::out_of_range, "the plan ends after 2 steps");
    CHECK(walker.time() == 2);
}

TEST_CASE("a walker refuses what it cannot do") {
    const auto on = [](const walk::Terrain& terrain) { return walk::Walker({2, 2}, {0, 0}, {}, {}, terrain); };
    cw::BitGrid full(2, 2);
    full.fill(true);
    CHECK_FAILS(walk::Walker({0, 3}, {0, 0}), std::invalid_argument, "not 0 x 3");
    CHECK_FAILS(walk::Walker({2, 3}, {2, 0}), std::out_of_range, "the start (2, 0)");
    CHECK_FAILS(walk::Walker({2, 3}, {0, 0}, walk::Follow(cw::Grid<cw::Direction>(3, 2))), std::invalid_argument,
                "the plan must be 2 x 3");
    CHECK_FAILS(on({.walls = full}), std::invalid_argument, "on a wall");
    CHECK_FAILS(on({.targets = cw::BitGrid(2, 3)}), std::invalid_argument, "the targets must be 2 x 2");
    CHECK_FAILS(on({.catch_probability = 1.5}), std::invalid_argument, "not 1.5");
    CHECK_FAILS(on({.catch_probability = cw::Grid<double>(1, 1)}), std::invalid_argument, "not 1 x 1");
    CHECK_FAILS(on({.catch_probability = cw::Grid<double>::from_rows({{0, 0}, {-1, 0}})}), std::invalid_argument,
                "at (1, 0) must be between 0 and 1, not -1");

    cw::Stream rng(0);
    walk::Walker wild({2, 2}, {1, 1}, Always{{std::numeric_limits<std::int64_t>::max(), 0}});
    CHECK_FAILS(wild.step(rng), std::out_of_range, "longer than 2^61");
    walk::Walker runaway({3, 3}, {0, 0}, Always{{std::int64_t{1} << 61, 0}}, cw::Wrap{});
    runaway.step(rng);
    runaway.step(rng);
    CHECK_FAILS(runaway.step(rng), std::overflow_error, "displacement");
    CHECK(runaway.time() == 2);
}
