// Lattices in any dimension, against lone walkers, exact answers and published values.
#include "walk/spaces.hpp"

#include <numeric>

static_assert(walk::Space<walk::Lattice<3>> && walk::Space<Comb> && walk::Space<walk::Graph> && !walk::Space<cw::Wrap>);
static_assert(!walk::StepPolicy<walk::Uniform8, walk::Lattice<3>> && !walk::StepPolicy<walk::Levy, walk::Graph>);

namespace {

using Cubic = walk::Lattice<3>;
using Point3 = walk::Point<3>;

/// Each kind of option, for a lattice of `D` dimensions whose sides are at least 4, and a start at the origin.
template <std::size_t D>
std::vector<walk::WalkerOptions<walk::Point<D>>> each_option() {
    using Site = walk::Point<D>;
    cw::Stream rng(5);
    const auto scattered = [&](std::size_t count, std::int64_t first) {
        std::vector<Site> sites(count);
        for (Site& site : sites) {
            for (std::size_t axis = 0; axis < D; ++axis) {
                site[axis] = axis == 0 ? first : rng.randint(0, 3);
            }
        }
        return sites;
    };
    return {{.catch_probability = 0.3},
            {.until_return = true},
            {.walls = scattered(3, 1), .targets = scattered(2, 2), .catch_probability = 0.1},
            {.walls = scattered(40, 1), .targets = scattered(30, 3), .until_return = true},
            {.walls = [](Site p) { return p[0] == 1 && p[1] % 2 == 0; },
             .targets = [](Site p) { return p[0] + p[2] == 5; }},
            {.targets = scattered(2, 2), .starts = scattered(5, 2)},
            {.targets = scattered(2, 1), .restart_probability = 0.1},
            {.targets = scattered(2, 1), .starts = scattered(3, 3), .restart_probability = 0.2},
            {.starts = scattered(5, 3), .until_return = true}};
}

/// Lists `Uniform`'s moves by place, which takes `exact` off its stencil.
struct CubicByPlace {
    Point3 operator()(auto& /*rng*/) const { return {}; }
    [[nodiscard]] static std::vector<walk::WeightedIn<3>::Move> moves(Point3 /*at*/, std::uint64_t /*time*/) {
        constexpr double each = 1.0 / 6;
        return {{{1, 0, 0}, each},  {{-1, 0, 0}, each}, {{0, 1, 0}, each},
                {{0, -1, 0}, each}, {{0, 0, 1}, each},  {{0, 0, -1}, each}};
    }
};

} // namespace

TEST_CASE("ensembles match lone walkers in three and four dimensions") {
    for (int number = 0; const auto& options : each_option<3>()) {
        CAPTURE(number++);
        check_lone_walkers(walk::Walker(Cubic{}, walk::Uniform{}, options), {.walks = 150, .steps = 400, .seed = 1});
        check_lone_walkers(walk::Walker(walk::Lattice({9, 4, 70}, cw::Absorb{}), walk::Levy(2.0, 9), options),
                           {.walks = 400, .steps = 90});
    }
    for (const auto& options : each_option<4>()) {
        const walk::Lattice torus({4, 5, 4, 6}, cw::Wrap{});
        check_lone_walkers(walk::Walker(torus, walk::Persistent(0.4), options), {.walks = 70, .steps = 600});
    }
}

TEST_CASE("lanes draw again as a stream does, and a user's observer sees many walks in order") {
    // One draw of six directions in 16,384 is rejected, so this meets about fifty. The walks fill more than one window.
    check_lone_walkers(walk::Walker(Cubic{}, walk::Uniform{}, {.until_return = true}), {.walks = 17'000, .steps = 70});
}

TEST_CASE("lanes follow walks that stray past 32 bits") {
    constexpr std::int64_t jump = 1 << 21;
    const walk::WeightedIn<1> drift({{jump, 3}, {-jump, 1}});
    const auto far_start = [](cw::Stream& rng) { return (std::int64_t{1} << 50) + rng.randint(0, 9); };
    const std::vector<walk::WalkerOptions<walk::Point<1>>> all{{.until_return = true},
                                                               {.targets = {-5 * jump, 3 * jump + 1}},
                                                               {.targets = 2100 * jump},
                                                               {.starts = far_start}};
    for (const auto& options : all) {
        check_lone_walkers(walk::Walker(walk::Lattice<1>{}, drift, options), {.walks = 40, .steps = 4200});
    }
    const walk::Walker runaway(walk::Lattice<1>{}, walk::WeightedIn<1>({{std::int64_t{1} << 61, 1}}));
    CHECK_FAILS((void)watch(runaway, {.steps = 9}), std::overflow_error, "displacement");
}

TEST_CASE("exact answers in three dimensions agree with ensembles, and by stencil and by site") {
    auto all = each_option<3>();
    CHECK_FAILS((void)walk::exact(walk::Walker(Cubic{}, walk::Uniform{}, all.back()), {}), std::invalid_argument,
                "one start");
    all.pop_back();
    const auto check_methods = [](const auto& lattice, const auto& options, std::uint64_t steps) {
        const auto slowly = walk::exact(walk::Walker(lattice, CubicByPlace{}, options), {.steps = steps});
        for (const cw::Kernel kernel : cw::available_kernels()) {
            const auto found =
                walk::exact(walk::Walker(lattice, walk::Uniform{}, options), {.steps = steps, .kernel = kernel});
            double error = std::abs(found.arrived - slowly.arrived) + std::abs(found.returned - slowly.returned) +
                           std::abs(found.absorbed - slowly.absorbed) +
                           std::abs(found.total_catches - slowly.total_catches);
            for (std::int64_t i = 0; i < 2000; ++i) {
                const Point3 site{i % 10 - 4, i / 10 % 10 - 4, i / 100 - 9};
                error += std::abs(found.probability(site) - slowly.probability(site)) +
                         std::abs(found.visits_to(site) - slowly.visits_to(site));
            }
            CHECK(error < 1e-12);
        }
    };
    for (int number = 0; const auto& options : all) {
        CAPTURE(number++);
        check_survival(walk::Walker(Cubic{}, walk::Uniform{}, options), 16);
        check_survival(walk::Walker(walk::Lattice({9, 4, 70}, cw::Absorb{}), {0, 0, 2}, walk::Levy(2.0, 9), options),
                       8);
        check_methods(Cubic{}, options, 12);
        check_methods(walk::Lattice({4, 5, 43}, cw::Absorb{}), options, 21);
    }
}

TEST_CASE("Polya's walk returns with probability 0.3405") {
    // Of the walks that return, those that take over t steps are (1 - p)^2 times the expected visits after t.
    constexpr double polya = 0.340537329551;
    const auto late = [](double t) {
        return (1 - polya) * (1 - polya) * 2 * std::pow(3 / (2 * 3.14159265358979), 1.5) / std::sqrt(t);
    };
    const walk::Walker drunk(Cubic{}, walk::Uniform{}, {.until_return = true});
    CHECK_AGREES(watch(drunk, {.walks = 20'000, .steps = 400}).get<walk::Survival>().share(), polya - late(400));
    const auto expected = walk::exact(drunk, {.steps = 40, .by_step = true});
    CHECK(expected.arrivals[2] == doctest::Approx(1.0 / 6).epsilon(1e-14));
    CHECK(expected.arrivals[4] == doctest::Approx(54.0 / 1296).epsilon(1e-14));
    CHECK(std::abs(expected.returned + late(40) - polya) < 1e-3); // The next term is of the order of t^-3/2.
}

TEST_CASE("a walk on a line survives 2n steps with the probability of n heads in 2n tosses") {
    const walk::Walker walker(walk::Lattice<1>{});
    const auto run = walk::simulate(walker, {.walks = 100'000, .steps = 2345}, walk::FirstReturn{});
    const auto& curve = run.get<walk::FirstReturn>();
    CHECK(run == walk::simulate(walker, {.walks = 100'000, .steps = 2345, .threads = 2, .kernel = cw::Kernel::scalar},
                                walk::FirstReturn{}));
    const auto expected = walk::exact(walk::Walker(walk::Lattice<1>{}, walk::Uniform{}, {.until_return = true}),
                                      {.steps = 2345, .by_step = true});
    std::vector<double> law{1.0, 1.0};
    for (double n = 1; law.size() <= 2345; ++n) {
        law.insert(law.end(), 2, law.back() * (2 * n - 1) / (2 * n));
    }
    CHECK(curve.times().size() == 101 + 90 + 14);
    for (const std::uint64_t time : curve.times()) {
        CHECK_AGREES(curve.at(time), law[time]);
        CHECK(expected.survival[time] == doctest::Approx(law[time]).epsilon(1e-12));
    }
    CHECK_FALSE(curve.mean().has_value());
    CHECK_FAILS((void)curve.at(101), std::out_of_range, "not at 101");
    CHECK_FAILS((void)curve.at(2400), std::out_of_range, "not at 2400");
    CHECK(curve.table().values[{204, 0}] == 2345);
    CHECK(expected.table().values[{2, 2}] == 0.5);
}

TEST_CASE("drift and spread count from each walk's own start") {
    const auto anywhere_near = [](cw::Stream& rng) { return rng.randint(-1000, 1000); };
    const walk::Walker walker(walk::Lattice<1>{}, walk::WeightedIn<1>({{1, 1}, {-1, 2}}), {.starts = anywhere_near});
    const auto run = watch(walker, {.walks = 5000, .steps = 90});
    CHECK_AGREES(run.get<walk::MeanDisplacement>().at(90, 0), -30.0);
    CHECK_AGREES(run.get<walk::SquaredDisplacement>().at(90), 900.0 + 80.0);
    CHECK(run.get<walk::MeanDisplacement>().table().headings.size() == 4);
    CHECK_FAILS((void)run.get<walk::MeanDisplacement>().at(90, 1), std::out_of_range, "no axis 1");
    CHECK_FAILS((void)walk::exact(walker, {}), std::invalid_argument, "not a function");
}

TEST_CASE("one target on a huge grid takes no memory for its cells") {
    const cw::Extent extent{200'001, 200'001};
    const walk::Walker walker(walk::Lattice{extent}, extent.centre(), walk::Uniform{}, {.targets = {100'000, 100'001}});
    cw::Stream rng;
    double arrived = 0;
    for (int i = 0; i < 4000; ++i) {
        walk::Walker copy = walker;
        copy.step(rng);
        arrived += copy.ended() ? 1 : 0;
    }
    CHECK(std::abs(arrived - 1000) < sigmas * std::sqrt(4000 * 0.25 * 0.75));
}

TEST_CASE("a diagonal wall holds a walk that may not cut corners") {
    cw::BitGrid wall(8, 8);
    for (std::int64_t i = 0; i < 8; ++i) {
        wall.set({i, 7 - i});
    }
    for (const bool cuts : {true, false}) {
        const walk::Walker walker({8, 8}, {0, 0}, walk::Uniform8{}, cw::Reflect{},
                                  {.walls = wall, .cut_corners = cuts});
        CHECK((watch_everything(walker, {.walks = 50, .steps = 500}).get<walk::Visits>().counts()[{7, 7}] > 0) == cuts);
        CHECK((walk::exact(walker, {.steps = 20}).visits[{7, 7}] > 0) == cuts);
    }
    walk::Walker past_one_wall({8, 8}, {0, 6}, Always{{1, -1}}, cw::Clamp{}, {.walls = wall, .cut_corners = false});
    cw::Stream rng;
    CHECK(past_one_wall.step(rng) == cw::Position{1, 5});
}

TEST_CASE("lattices refuse what they cannot do") {
    const walk::Lattice box({4, 5, 6}, cw::Absorb{});
    const auto with = [&](const walk::WalkerOptions<Point3>& options) {
        return walk::Walker(box, walk::Uniform{}, options);
    };
    CHECK(box.index({1, 2, 3}) == 45);
    CHECK_FAILS((void)box.index({1, 5, 3}), std::out_of_range, "(1, 5, 3) is outside the 4 x 5 x 6");
    CHECK_FAILS(walk::Lattice({4, 0, 6}), std::invalid_argument, "not 4 x 0 x 6");
    CHECK_FAILS(with({.targets = {4, 0, 0}}), std::out_of_range, "(4, 0, 0) is outside");
    CHECK_FAILS(with({.walls = {0, 0, 0}}), std::invalid_argument, "the start (0, 0, 0) is on a wall");
    CHECK_FAILS(with({.walls = cw::BitGrid(4, 5)}), std::invalid_argument, "the walls must be 20 x 6");
    CHECK_FAILS(with({.starts = std::vector<Point3>{}}), std::invalid_argument, "starts is empty");
    CHECK_FAILS(with({.starts = [](cw::Stream&) { return Point3{9, 9, 9}; }}), std::out_of_range,
                "the start (9, 9, 9)");
    CHECK_FAILS(with({.restart_probability = 2}), std::invalid_argument, "restart");
    CHECK_FAILS(walk::Walker(Cubic{}, walk::Uniform{}, {.starts = walk::anywhere}), std::invalid_argument,
                "not finite");
    CHECK_FAILS(walk::Walker(walk::Lattice<1>{}, walk::Persistent(0.5, cw::Direction::east)), std::invalid_argument,
                "not east");
    CHECK_FAILS(walk::Visits{}.prepare(walk::Walker(Cubic{}).extent(), 1), std::invalid_argument, "finite space");
    const walk::Walker leaper(walk::Lattice<1>{}, walk::WeightedIn<1>({{1 << 30, 1}}));
    CHECK_FAILS((void)walk::exact(leaper, {.steps = 1}), std::length_error, "2^27");
}

TEST_CASE("a point has the arithmetic of an offset") {
    walk::Point<3> point{1, 2, 3};
    point += 2 * point;
    point -= {1, 1, 1};
    point *= -2;
    CHECK(point == walk::Point<3>{-4, -10, -16});
}

// This box is the space that the default `Where` stands for, but a walker that is given it keeps it.
using ClampedBox = walk::Lattice<2, cw::Clamp>;
static_assert(std::same_as<decltype(walk::Walker(ClampedBox({3, 3}))), walk::Walker<walk::Uniform, ClampedBox>>);
static_assert(std::same_as<decltype(walk::Walker(ClampedBox({3, 3}), {1, 1}, walk::Lazy(), {.until_return = true})),
                           walk::Walker<walk::Lazy, ClampedBox>>);
