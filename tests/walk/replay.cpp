// Every kernel and thread count gives what lone walkers give.
#include "walk/support.hpp"

namespace {

/// The slow twin of `watch_everything`.
Everything replay(const auto& prototype, const walk::SimulateOptions& options) {
    Everything seen{options.first_walk, options.walks, options.steps, options.seed, false, {}};
    std::apply([&](auto&... observers) { (observers.prepare(prototype.extent(), options.steps), ...); },
               seen.observers);
    auto& [visits, catches, finals, totals, squares, passage] = seen.observers;
    for (std::uint64_t i = options.first_walk; i < options.first_walk + options.walks; ++i) {
        auto walker = prototype;
        cw::Stream steps(options.seed, i);
        cw::Stream luck(options.seed, i, 1);
        std::uint64_t caught = 0;
        while (walker.time() < options.steps && !walker.ended()) {
            walker.step(steps);
            if (walker.ending() != walk::Ending::absorbed) {
                const walk::Step step{i, walker.time(), walker.position(), walker.displacement(),
                                      walker.try_catch(luck)};
                caught += step.caught ? 1 : 0;
                visits.on_step(step);
                catches.on_step(step);
                squares.on_step(step);
            }
        }
        const walk::Summary summary{i,      walker.time(),  walker.position(), walker.displacement(),
                                    caught, walker.ending()};
        finals.on_finish(summary);
        totals.on_finish(summary);
        passage.on_finish(summary);
    }
    return seen;
}

void check_replay(const auto& walker, walk::SimulateOptions options) {
    const Everything expected = replay(walker, options);
    for (const cw::Kernel kernel : cw::available_kernels()) {
        CAPTURE(kernel);
        options.kernel = kernel;
        options.threads = options.threads.count() % 3 + 1;
        CHECK(watch_everything(walker, options) == expected);
    }
}

/// `policy_for(extent, rng)`, on grids of awkward sizes, bare and with each kind of terrain.
void check_terrains(const auto& policy_for, auto boundary) {
    cw::Stream rng(8);
    for (const cw::Extent extent : {cw::Extent{1, 1}, {1, 9}, {2, 2}, {7, 3}, {23, 70}}) {
        CAPTURE(extent);
        const std::vector<walk::Terrain> terrains{
            {.catch_probability = 0.15},
            {.walls = scatter(extent, rng, 0.2), .catch_probability = 1.0},
            {.targets = scatter(extent, rng, 0.01), .catch_probability = random_chances(extent, rng)},
            {.walls = scatter(extent, rng, 0.1), .targets = scatter(extent, rng, 0.1)}};
        for (const walk::Terrain& terrain : terrains) {
            check_replay(walk::Walker(extent, extent.centre(), policy_for(extent, rng), boundary, terrain),
                         {.walks = 21, .steps = 300, .seed = rng(), .first_walk = 0xffff'fff8});
        }
    }
}

/// Writes down all that it is shown.
struct Transcript {
    std::vector<std::int64_t> numbers;

    void note(const auto& shown, std::uint64_t more) {
        numbers.insert(numbers.end(), {static_cast<std::int64_t>(shown.walk * 1000 + shown.time), shown.position.row,
                                       shown.position.col, shown.displacement.row, shown.displacement.col,
                                       static_cast<std::int64_t>(more)});
    }
    void on_step(const walk::Step& step, const walk::Trail& trail) {
        note(step, 2 * trail.sites + (step.caught ? 1 : 0));
    }
    void on_finish(const walk::Summary& summary) {
        note(summary, 8 * summary.catches + static_cast<std::uint64_t>(summary.ending));
    }
    void merge(const Transcript& /*other*/) {}
};

auto always(const auto& policy) {
    return [policy](cw::Extent, cw::Stream&) { return policy; };
}

} // namespace

TEST_CASE("ensembles match lone walkers") {
    SUBCASE("uniform") { check_terrains(always(walk::Uniform{}), cw::Clamp{}); }
    SUBCASE("eight neighbours") { check_terrains(always(walk::Uniform8{}), cw::Reflect{}); }
    SUBCASE("lazy") { check_terrains(always(walk::Lazy(0.3)), cw::Absorb{}); }
    static_assert(walk::detail::VectorBoundary<cw::Dead> &&
                  cw::detail::fold_kind<cw::Dead> == cw::detail::fold_kind<cw::Absorb>);
    SUBCASE("persistent") {
        check_terrains(always(walk::Persistent(0.7)), cw::Wrap{});
        check_terrains(always(walk::Persistent(0.9, cw::Direction::west)), cw::Wrap{});
    }
    SUBCASE("Levy") { check_terrains(always(walk::Levy(0.4, 500)), cw::Wrap{}); }
    SUBCASE("weighted") {
        check_terrains(always(walk::Weighted({{{0, 1}, 0.5}, {{-2, -1}, 0.3}, {{9, -150}, 0.2}})), cw::Reflect{});
        check_terrains(always(walk::Weighted(walk::Levy(1.0, 3).moves())), cw::Reflect{});
    }
    SUBCASE("following") {
        check_terrains(
            [](cw::Extent extent, cw::Stream& rng) {
                return walk::Follow(random_plan(extent, rng), rng.chance(0.7) ? 0.3 : 0.0);
            },
            cw::Clamp{});
    }
    SUBCASE("a user's policy, with state") {
        const auto zigzag = [turns = 0](auto& rng, cw::Position at, std::uint64_t time) mutable {
            return cw::Offset{cw::uniform_int(rng, -1, 1), (++turns + at.row + static_cast<int>(time / 7)) % 3 - 1};
        };
        check_terrains(always(zigzag), cw::Wrap{});
    }
}

TEST_CASE("ensembles match lone walkers whose plan and chances change with each step") {
    const cw::Extent extent{6, 5};
    cw::Stream rng(4);
    std::vector<cw::Grid<cw::Direction>> plan;
    std::vector<cw::Grid<double>> chances;
    for (int step = 0; step < 270; ++step) {
        plan.push_back(random_plan(extent, rng));
        chances.push_back(random_chances(extent, rng));
    }
    const walk::Walker walker(extent, {0, 0}, walk::Follow(plan, 0.2), cw::Clamp{}, {.catch_probability = chances});
    check_replay(walker, {.walks = 40, .steps = 270});
}

TEST_CASE("a user's observer is shown each step of each walk, in order") {
    const auto check = [](const auto& walker) {
        const auto on = [&](cw::Kernel kernel) {
            return walk::simulate(walker, {.walks = 21, .steps = 300, .kernel = kernel}, Transcript{})
                .template get<Transcript>()
                .numbers;
        };
        for (const cw::Kernel kernel : cw::available_kernels()) {
            CHECK(on(kernel) == on(cw::Kernel::scalar));
        }
    };
    cw::Stream rng(8);
    for (const cw::Extent extent : {cw::Extent{1, 1}, {3, 5}, {23, 70}}) {
        for (const double density : {0.0, 0.05}) {
            const walk::Terrain terrain{scatter(extent, rng, density), scatter(extent, rng, density / 9), 0.4};
            check(walk::Walker(extent, extent.centre(), walk::Levy(0.5, 3), cw::Wrap{}, terrain));
            check(walk::Walker(extent, extent.centre(), walk::Lazy(0.3), cw::Absorb{}, terrain));
        }
    }
}

TEST_CASE("lanes break ties as a stream does") {
    // One chance in 65,536 is a tie, so each of these meets about fifteen of each kind.
    const walk::SimulateOptions options{.walks = 2500, .steps = 400, .seed = 5};
    cw::Stream rng(1);
    const cw::Extent extent{9, 9};
    check_replay(walk::Walker(extent, {4, 4}, walk::Levy(1.2, 40), cw::Wrap{},
                              {.catch_probability = random_chances(extent, rng)}),
                 options);
    check_replay(walk::Walker(extent, {4, 4}, walk::Persistent(0.6), cw::Wrap{}, {.catch_probability = 0x1.8p-17}),
                 options);
}

TEST_CASE("ensembles match lone walkers at the limits of a lane, and beyond them") {
    const walk::SimulateOptions options{.walks = 5, .steps = 1200};
    for (const std::int64_t jump : {std::int64_t{1} << 22, std::int64_t{1} << 40}) {
        check_replay(walk::Walker({5, 6}, {0, 0}, walk::Weighted({{{jump, -jump}, 0.9}, {{1, 0}, 0.1}}), cw::Reflect{}),
                     options);
    }
    for (const std::int64_t side : {std::int64_t{1} << 29, std::int64_t{1} << 62}) {
        walk::Walker walker({side, side}, {side - 1, 0}, walk::Persistent(0.9), cw::Wrap{});
        const auto summaries = walk::simulate(walker, options, Summaries{}).get<Summaries>().sorted();
        cw::Stream rng(0, 4);
        while (walker.time() < options.steps) {
            walker.step(rng);
        }
        CHECK(summaries[4] == walk::Summary{4, options.steps, walker.position(), walker.displacement()});
    }
}

TEST_CASE("ensembles of nothing") {
    const walk::Walker walker({3, 3}, {1, 1});
    check_replay(walker, {.walks = 0, .steps = 5});
    check_replay(walker, {.walks = 20, .steps = 0});
    cw::BitGrid targets(3, 3);
    targets.fill(true);
    check_replay(walk::Walker({3, 3}, {1, 1}, {}, {}, {.targets = targets}), {.walks = 20, .steps = 5});
}

#if CELLWISE_HAS_VECTORS
TEST_CASE("sixteen lanes work on any machine") {
    const walk::Walker walker({9, 9}, {4, 4}, walk::Levy(1.2, 40), cw::Wrap{}, {.catch_probability = 0.3});
    constexpr walk::detail::ObserverNeeds needs{.catch_totals = true};
    walk::detail::Batch<walk::Levy, walk::Lattice<2, cw::Wrap>, needs> batch(walk::detail::Access::rules(walker),
                                                                             walker.policy(), 6);
    batch.start({.count = 16});
    batch.advance_on<cw::detail::Target<cw::Kernel::scalar, 64>>(200);
    walk::CatchesPerWalk totals;
    for (std::size_t lane = 0; lane < 16; ++lane) {
        totals.on_finish(batch.summary(lane));
    }
    CHECK(totals == replay(walker, {.walks = 16, .steps = 200, .seed = 6}).get<walk::CatchesPerWalk>());

    const walk::Walker drunk(walk::Lattice<3>{}, walk::Uniform{},
                             {.targets = [](walk::Point<3> p) { return p[2] == 9; }, .until_return = true});
    walk::detail::Batch<walk::Uniform, walk::Lattice<3>, needs> cubic(walk::detail::Access::rules(drunk),
                                                                      drunk.policy(), 6);
    cubic.start({.count = 16});
    cubic.advance_on<cw::detail::Target<cw::Kernel::scalar, 64>>(200);
    for (std::size_t lane = 0; lane < 16; ++lane) {
        auto alone = drunk;
        for (cw::Stream rng(6, lane); alone.time() < 200 && !alone.ended();) {
            alone.step(rng);
        }
        CHECK(std::pair(cubic.summary(lane).position, cubic.summary(lane).time) ==
              std::pair(alone.position(), alone.time()));
    }
}
#endif
