// Graphs and users' own spaces.
#include "walk/spaces.hpp"

#include <cellwise/mdp.hpp>

#include <boost/graph/adjacency_list.hpp>

#include <tuple>
#include <utility>

namespace {

walk::Graph random_graph(std::int64_t nodes, int edges, bool weighted, bool directed) {
    cw::Stream rng(3);
    std::vector<walk::Graph::Edge> list;
    list.reserve(static_cast<std::size_t>(edges));
    for (int i = 0; i < edges; ++i) {
        list.push_back({rng.randint(0, nodes - 1), rng.randint(0, nodes - 1),
                        weighted ? static_cast<double>(rng.randint(0, 5)) : 2.0});
    }
    return walk::Graph(list, {.directed = directed, .nodes = static_cast<std::size_t>(nodes)});
}

double mean_steps(const auto& walker) {
    const auto solved =
        cw::mdp::solve(cw::mdp::TabularModel(walk::MarkovChain(walker)), {.gamma = 1.0, .epsilon = 1e-8});
    CHECK(solved.converged);
    return solved.values[0];
}

} // namespace

TEST_CASE("ensembles on graphs match lone walkers and exact answers") {
    const std::vector<walk::WalkerOptions<std::size_t>> all{
        {},
        {.until_return = true, .dead_end = walk::DeadEnd::stay},
        {.walls = {5, 6}, .targets = 9, .dead_end = walk::DeadEnd::restart},
        {.targets = [](std::size_t node) { return node % 7 == 3; },
         .restart_probability = 0.2,
         .catch_probability = 0.5},
        {.walls = 0,
         .targets = std::vector{1, 2},
         .starts = walk::anywhere,
         .restart_probability = 0.15,
         .dead_end = walk::DeadEnd::restart}};
    for (int number = 0; const auto& options : all) {
        CAPTURE(number++);
        for (const bool weighted : {false, true}) {
            const walk::Walker walker(random_graph(30, 70, weighted, weighted), walk::Lazy(0.2), options);
            check_lone_walkers(walker, {.walks = 200, .steps = 60});
            check_survival(walker, 12);
        }
    }
    const walk::Walker large(random_graph(9000, 90'000, true, false), walk::Lazy(0.2), all.back());
    check_lone_walkers(large, {.walks = 100, .steps = 60});
}

TEST_CASE("a walk leaves a node in proportion to the weights") {
    const walk::Graph star({{0, 1, 5}, {0, 2, 0}, {0, 3, 1}, {0, 0, 1.5}, {0, 3, 2.5}});
    CHECK(star.degree(0) == 4);
    const auto ends = walk::simulate(walk::Walker(star), {.walks = 50'000, .steps = 1}, walk::FinalPositions{})
                          .get<walk::FinalPositions>();
    CHECK_AGREES(ends.share(0), 0.15);
    CHECK_AGREES(ends.share(1), 0.5);
    CHECK_AGREES(ends.share(3), 0.35);
    CHECK(ends.at(2) == 0);
}

TEST_CASE("Kac's mean return time is the total weight over that of the node") {
    const walk::Graph graph({{0, 1, 1}, {1, 2, 2}, {2, 0, 3}, {2, 3, 4}});
    const walk::Walker walker(graph, 1, walk::Lazy(0.0), {.until_return = true});
    CHECK(std::abs(mean_steps(walker) - 20.0 / 3) < 1e-8);
    CHECK_AGREES(watch(walker, {.walks = 20'000, .steps = ~std::uint64_t{0}}).get<walk::Survival>().mean().value(),
                 20.0 / 3);
}

TEST_CASE("hitting times through the solver") {
    const walk::Walker gambler(walk::Lattice<1>{}, 3, walk::Uniform{}, {.targets = {0, 10}});
    CHECK(std::abs(mean_steps(gambler) - 21) < 1e-8);
    const walk::MarkovChain chain(gambler);
    CHECK(chain.site(chain.index(7)) == 7);
    CHECK_FAILS((void)chain.index(11), std::out_of_range, "cannot reach (11)");
    CHECK_FAILS(walk::MarkovChain(walk::Walker(walk::Lattice<1>{}), 100), std::length_error, "more than 100 sites");
    // From site i of a corridor of n, the way out takes n^2 - i^2 steps.
    CHECK(std::abs(mean_steps(walk::Walker(Corridor{6}, walk::Uniform{}, {.starts = {0, 4}})) - (36 + 20) / 2.0) <
          1e-8);
    const walk::Lattice box({4, 5, 6}, cw::Absorb{});
    const walk::Walker inside(box, {1, 2, 3}, walk::Levy(2.0, 9), {.restart_probability = 0.1});
    CHECK_AGREES(watch(inside, {.walks = 20'000, .steps = 10'000}).get<walk::Survival>().mean().value(),
                 mean_steps(inside));
}

TEST_CASE("a user's own spaces") {
    const walk::Walker on_comb(Comb{}, walk::Uniform{},
                               {.walls = {{1, 1}, {2, 0}}, .targets = {-2, 1}, .until_return = true});
    check_lone_walkers(on_comb, {.walks = 50, .steps = 100});
    check_survival(on_comb, 20);
    const walk::Walker in_corridor(Corridor{4}, walk::Uniform{}, {.starts = walk::anywhere});
    check_lone_walkers(in_corridor, {.walks = 50, .steps = 20});
    check_survival(in_corridor, 10);
    CHECK(walk::exact(walk::Walker(Comb{}), {.steps = 2}).probability({1, 1}) == doctest::Approx(1.0 / 9));
}

TEST_CASE("a user's policy picks a neighbour, stays, or stops") {
    const auto scripted = [](auto& /*rng*/, int at, std::uint64_t time) {
        return time == 4 ? std::nullopt : std::optional(at == 2 ? -1 : 0);
    };
    walk::Walker walker(Corridor{9}, scripted);
    cw::Stream rng;
    while (!walker.ended()) {
        walker.step(rng);
    }
    CHECK(std::tuple(walker.position(), walker.time(), walker.ending()) == std::tuple(2, 4U, walk::Ending::stopped));
    CHECK_FAILS(walk::Walker(Corridor{9}, [](auto&) { return 1; }).step(rng), std::out_of_range,
                "neighbour 1 of 0, which has 1");
}

TEST_CASE("nodes in braces may be of any integer type") {
    for (const int last : {2, 3}) {
        const walk::Walker walker(walk::Graph({{0, 1}, {1, 2}, {2, 3}}), walk::Lazy(0.0),
                                  {.targets = {std::size_t{0}, last}, .starts = {last - 1}});
        CHECK(walk::exact(walker, {.steps = 1}).arrived == (last == 2 ? 1.0 : 0.5));
    }
}

TEST_CASE("graphs from pairs, tuples and Boost.Graph") {
    CHECK(walk::Graph(std::vector<std::pair<int, int>>{{0, 1}, {1, 2}}, {.directed = true}).degree(2) == 0);
    const walk::Graph listed(std::vector<std::tuple<unsigned, unsigned, float>>{{0, 1, 1.0F}, {1, 2, 3.0F}});
    using Weight = boost::property<boost::edge_weight_t, int>;
    boost::adjacency_list<boost::vecS, boost::listS, boost::undirectedS, boost::no_property, Weight> other;
    const std::array nodes{add_vertex(other), add_vertex(other), add_vertex(other)};
    add_edge(nodes[0], nodes[1], 1, other);
    add_edge(nodes[1], nodes[2], 3, other);
    const auto to_last = [](const walk::Graph& graph) {
        return walk::exact(walk::Walker(graph, 1, walk::Lazy(0.0)), {.steps = 1}).probability(2);
    };
    CHECK(to_last(listed) == 0.75);
    CHECK(to_last(walk::Graph(other, get(boost::edge_weight, other))) == 0.75);
    CHECK(to_last(walk::Graph(other)) == 0.5);
}

TEST_CASE("graphs refuse what they cannot hold") {
    CHECK_FAILS(walk::Graph({{0, 1}, {1, -2}}), std::invalid_argument, "edge 1 joins 1 to -2");
    CHECK_FAILS(walk::Graph({{0, 3}}, {.nodes = 3}), std::invalid_argument, "from 0 to 2");
    CHECK_FAILS(walk::Graph({{0, 1, -1}}), std::invalid_argument, "from 0 to 1 must be finite");
    CHECK_FAILS(walk::Graph({{0, 3'000'000'000}}), std::length_error, "names node 3000000000");
    CHECK_FAILS(walk::Graph(std::vector<walk::Graph::Edge>{}), std::invalid_argument, "at least one node");
    CHECK_FAILS(walk::Walker(walk::Graph({{0, 1}}), 2), std::out_of_range, "the start 2 is not one of the 2 sites");
}
