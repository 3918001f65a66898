// Distinct sites, cover times, self-avoiding walks, averages, and saved ensembles.
#include "walk/spaces.hpp"

#include <limits>
#include <set>

namespace {

/// The slow twin of `DistinctSites` and `FarthestExcursion`.
struct SlowRange {
    walk::Tally distinct;
    walk::Average farthest;
    std::set<cw::Offset> seen{{0, 0}};

    void on_step(const walk::Step& step) { seen.insert(step.displacement); }
    void on_finish(const walk::Summary& summary) {
        std::int64_t square = 0;
        for (const auto [row, col] : seen) {
            square = std::max(square, row * row + col * col);
        }
        farthest.add(std::sqrt(static_cast<double>(square)));
        distinct.add(seen.size(), summary.walk);
        seen = {{0, 0}};
    }
    void merge(const SlowRange& other) {
        distinct.merge(other.distinct);
        farthest.merge(other.farthest);
    }
};

/// Ends a walk on its fifth site.
struct FifthSite {
    walk::Tally sites;

    static walk::Ending on_step(const walk::Step& /*step*/, const walk::Trail& trail) {
        return trail.sites == 5 ? walk::Ending::arrived : walk::Ending::none;
    }
    void on_finish(const walk::Summary& summary, const walk::Trail& trail) {
        sites.add(summary.ending == walk::Ending::arrived ? trail.sites : 0, summary.walk);
    }
    void merge(const FifthSite& other) { sites.merge(other.sites); }
};

} // namespace

// A graph has no distances.
static_assert(walk::Observer<walk::FarthestExcursion, walk::Lattice<3>>);
static_assert(!walk::Observer<walk::FarthestExcursion, walk::Graph>);

TEST_CASE("distinct sites and farthest excursions match a set of sites") {
    for (const double alpha : {16.0, 0.7}) { // The flights leave the window of stamps, and the walks outlast its 255.
        const walk::Walker walker(walk::Lattice<2>{}, {5, -7}, walk::Levy(alpha));
        const auto [distinct, farthest, slow] =
            walk::simulate(walker, {.walks = 600, .steps = 60}, walk::DistinctSites{}, walk::FarthestExcursion{},
                           SlowRange{})
                .observers;
        CHECK(distinct == slow.distinct);
        CHECK(farthest == slow.farthest);
    }
}

TEST_CASE("an observer ends a walk") {
    const auto [fifth] =
        walk::simulate(walk::Walker(walk::Lattice<2>{}), {.walks = 50, .steps = 1000}, FifthSite{}).observers;
    CHECK(fifth.sites.least().value == 5);
    CHECK(fifth.sites.most().value == 5);
}

TEST_CASE("a cycle of n sites is covered in n(n - 1) / 2 steps") {
    const auto cover = [](const walk::Graph& graph, const walk::WalkerOptions<std::size_t>& options,
                          const walk::CoverTime& goal) {
        return walk::simulate(walk::Walker(graph, walk::Uniform{}, options),
                              {.walks = 10'000, .steps = 1'000'000, .threads = 2}, goal)
            .get<walk::CoverTime>()
            .mean()
            .value();
    };
    std::vector<walk::Graph::Edge> edges{{0, 12}};
    for (std::int64_t i = 0; i < 12; ++i) {
        edges.push_back({i, i + 1});
    }
    CHECK_AGREES(cover(walk::Graph(edges), {}, {}), 13 * 12 / 2.0);
    CHECK_AGREES(cover(walk::Graph(edges), {}, walk::CoverTime(5)), 5 * 4 / 2.0);
    CHECK_AGREES(cover(walk::Graph({{0, 1}, {0, 2}}), {.walls = [](std::size_t node) { return node == 2; }}, {}), 2);
    CHECK(cover(walk::Graph({{0, 0}}), {}, {}).mean == 0);
}

TEST_CASE("observers derived from CoverTime and FirstReturn end walks as those do") {
    struct OwnCover : walk::CoverTime {};
    struct OwnReturn : walk::FirstReturn {};
    const walk::Walker round(walk::Graph({{0, 1}, {1, 2}, {2, 0}}, {.directed = true}));
    CHECK(walk::simulate(round, {.steps = 9}, OwnCover{}).get<OwnCover>().mean().value().mean == 2);
    CHECK(walk::simulate(round, {.steps = 9}, OwnReturn{}).get<OwnReturn>().mean().value().mean == 3);
    CHECK_FAILS(walk::CoverTime().on_finish({}, {}), std::invalid_argument, "needs a number of sites");
}

TEST_CASE("a vast space of the user's takes no memory for each site") {
    struct Ring {
        using Site = std::int64_t;
        static Site size() { return Site{1} << 60; }
        static int degree(Site /*at*/) { return 1; }
        static Site neighbour(Site at, int /*number*/) { return (at + 1) % size(); }
    };
    const auto [cover] =
        walk::simulate(walk::Walker(Ring{}), {.steps = ~std::uint64_t{0}}, walk::CoverTime(5)).observers;
    CHECK(cover.mean().value().mean == 4);
}

TEST_CASE("Rosenbluth weights count self-avoiding walks") {
    // The counts are OEIS A001411 and A001412. The squared distances of the 44,100 walks of ten steps sum to 1,157,296.
    const walk::Walker square(walk::Lattice<2>{}, walk::SelfAvoiding{});
    const auto run = walk::simulate(square, {.walks = 20'000, .steps = 16}, walk::Rosenbluth({3, 4, 10, 16}));
    const auto& weights = run.get<walk::Rosenbluth>();
    CHECK(weights.count(3).mean == 36);
    CHECK_AGREES(weights.count(4), 100);
    CHECK_AGREES(weights.count(10), 44'100);
    CHECK_AGREES(weights.count(16), 17'245'332);
    CHECK_AGREES(weights.squared_displacement(10), 1'157'296.0 / 44'100);
    CHECK(weights.squared_displacement(10).standard_error < 0.2);
    CHECK(weights.squared_displacement(16).samples < 20'000); // Some are trapped.
    CHECK(run ==
          walk::simulate(square, {.walks = 20'000, .steps = 16, .threads = 3}, walk::Rosenbluth({3, 4, 10, 16})));
    CHECK(walk::from_bytes<walk::Rosenbluth>(to_bytes(run)) == run);

    const walk::Walker cubic(walk::Lattice<3>{}, walk::SelfAvoiding{});
    CHECK_AGREES(
        walk::simulate(cubic, {.walks = 5000, .steps = 8}, walk::Rosenbluth{}).get<walk::Rosenbluth>().count(8),
        387'966);
    const auto long_ones =
        walk::simulate(cubic, {.walks = 20, .steps = 600}, walk::Rosenbluth{}).get<walk::Rosenbluth>();
    CHECK(long_ones.count(600).mean == std::numeric_limits<double>::infinity());
    CHECK(long_ones.squared_displacement(600).mean < 600 * 600);

    walk::Walker boxed(walk::Lattice({1, 3}), walk::SelfAvoiding{});
    cw::Stream rng;
    while (!boxed.ended()) {
        boxed.step(rng);
    }
    CHECK(boxed.position() == cw::Position{0, 2});
    const walk::Walker restarting(walk::Lattice<2>{}, walk::SelfAvoiding{}, {.restart_probability = 0.5});
    CHECK_FAILS((void)walk::simulate(restarting, {}, walk::Rosenbluth{}), std::invalid_argument, "no restarts");
}

TEST_CASE("a reflecting edge adds no self-avoiding walks") {
    const walk::Walker cornered(walk::Lattice({3, 3}, cw::Reflect{}), walk::SelfAvoiding{});
    const auto [weights] = walk::simulate(cornered, {.walks = 10, .steps = 2}, walk::Rosenbluth{}).observers;
    CHECK(weights.count(1).mean == 2);
    CHECK(weights.count(2).mean == 4);
}

TEST_CASE("an average is exact, whatever the order") {
    cw::Stream rng(2);
    std::vector<double> values;
    for (int i = 0; i < 300; ++i) {
        const double value = std::ldexp(static_cast<double>(rng.randint(1, std::int64_t{1} << 53)),
                                        static_cast<int>(rng.randint(-1100, 900)));
        values.insert(values.end(), {value, -value});
    }
    values.push_back(-601 * 0.375);
    walk::Average forwards;
    std::array<walk::Average, 3> parts;
    for (std::size_t i = 0; i < values.size(); ++i) {
        forwards.add(values[i]);
        parts.at(static_cast<std::size_t>(rng.randint(0, 2))).add(values[values.size() - 1 - i]);
    }
    parts[2].merge(parts[0]);
    parts[2].merge(parts[1]);
    CHECK(parts[2] == forwards);
    CHECK(forwards.mean().mean == -0.375);

    walk::Average close;
    for (const std::int64_t offset : {-1, 0, 1}) {
        close.add(std::numeric_limits<std::int64_t>::min() + 1 + offset);
    }
    close.merge(close);
    CHECK(close.mean().mean == -0x1p63);
    CHECK(close.mean().standard_error == doctest::Approx(std::sqrt(4.0 / 5 / 6)).epsilon(1e-15));
    CHECK_FAILS(close.add(std::numeric_limits<double>::infinity()), std::invalid_argument, "not inf");
    CHECK(close.count() == 6);
}

TEST_CASE("saved ensembles know their walker") {
    const walk::Graph path({{0, 1}, {1, 2}});
    const double scale = -0.1;
    const walk::Measure where([scale](const auto& summary) { return scale * static_cast<double>(summary.position); });
    const auto part = [&](const auto& walker, std::uint64_t first, const std::string& label = "") {
        const auto run = walk::simulate(walker, {.walks = 500, .steps = 2, .first_walk = first, .label = label}, where);
        return walk::from_bytes<walk::Average>(to_bytes(run));
    };
    auto merged = part(walk::Walker(path), 0);
    for (const auto& other : {walk::Walker(path, 2), walk::Walker(walk::Graph({{0, 1}, {1, 2, 2.0}})),
                              walk::Walker(path, walk::Uniform{}, {.targets = 2})}) {
        CHECK_FAILS(merged.merge(part(other, 500)), std::invalid_argument, "different walkers");
    }
    CHECK_FAILS(merged.merge(part(walk::Walker(path), 500, "other")), std::invalid_argument, "different labels");
    merged.merge(part(walk::Walker(walk::Graph({{0, 1}, {1, 2}})), 500));
    CHECK_AGREES(merged.get<walk::Average>().mean(), scale);
    CHECK(merged.provenance.fingerprint ==
          7975833657702840927U); // It is the same on every machine, and in every release.

    const auto labelled = [](double p, std::uint64_t first) {
        const walk::Walker trainer({4, 4}, {0, 0}, walk::Uniform{}, cw::Clamp{}, {.catch_probability = p});
        return walk::from_bytes<walk::Visits>(
            to_bytes(walk::simulate(trainer, {.first_walk = first, .label = "trainer"}, walk::Visits{})));
    };
    CHECK_FAILS(labelled(0.5, 0).merge(labelled(0.4, 1)), std::invalid_argument, "different walkers");
}
