// Steps a second on lattices and graphs, beside Numba and plain loops, and cells a second for exact answers.
#include "support/bench.hpp"

#include <cellwise/walk.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

template <class Run>
void add_job(const std::string& name, double items, const Run& run) {
    bench::add(name, [=](benchmark::State& state) {
        for ([[maybe_unused]] const auto round : state) {
            auto result = run();
            benchmark::DoNotOptimize(result);
        }
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
    });
}

/// The two sides draw different random numbers, so their answers can only be close.
void require_close(const walk::Estimate& a, const walk::Estimate& b, const std::string& what) {
    bench::require_same(std::abs(a.mean - b.mean) < 5 * std::hypot(a.standard_error, b.standard_error), what);
}

walk::SimulateOptions job(std::uint64_t walks, std::uint64_t steps) {
    return {.walks = walks, .steps = steps, .kernel = bench::target_kernel()};
}

/// Times `run` beside both loops of walks.py. Each walk measures something whose mean is `expected`.
template <class Run>
void add_with_numba(const std::string& kind, std::size_t dimensions, const walk::SimulateOptions& options,
                    const walk::Estimate& expected, double target, const Run& run) {
    static const bool has_numba = bench::has_peer("Numba", "\"${CELLWISE_PYTHON:-python3}\" -c 'import numba'");
    const std::string name = kind + "/" + std::to_string(dimensions) + "d";
    const double steps =
        static_cast<double>(options.walks) * (kind == "return" ? expected.mean : static_cast<double>(options.steps));
    add_job(name + "/ours", steps, run);
    for (const std::string loop : {"usual", "tuned"}) {
        if (!has_numba) {
            return;
        }
        std::ostringstream arguments;
        arguments << " " << loop << " " << kind << " " << dimensions << " " << options.walks << " " << options.steps;
        bench::add_self_timed(
            name + "/" + loop, steps, [=, command = bench::peer_script("walks.py") + arguments.str()] {
                double seconds = 0.0;
                walk::Estimate found;
                std::istringstream(bench::output_of(command)) >> seconds >> found.mean >> found.standard_error;
                require_close(found, expected, name);
                return seconds;
            });
        bench::compare(name + " against Numba's " + loop + " loop", name + "/ours", name + "/" + loop, target);
    }
}

template <std::size_t D>
void add_first_return(std::uint64_t walks) {
    const walk::Walker drunk(walk::Lattice<D>{});
    const auto options = job(walks, 10'240);
    const walk::Measure length([](const auto& summary) { return summary.time; });
    const walk::Estimate expected =
        std::get<1>(walk::simulate(drunk, options, walk::FirstReturn{}, length).observers).mean();
    add_with_numba("return", D, options, expected, 10,
                   [=] { return walk::simulate(drunk, options, walk::FirstReturn{}); });
}

void add_lattices() {
    const auto options = job(100'000, 1024);
    const auto squared = [=] {
        return walk::simulate(walk::Walker(walk::Lattice<3>{}), options, walk::SquaredDisplacement({1024}))
            .get<walk::SquaredDisplacement>()
            .at(1024);
    };
    add_with_numba("squared", 3, options, squared(), 20, squared);
    const auto distinct = [=] {
        return walk::simulate(walk::Walker(walk::Lattice<2>{}), options, walk::DistinctSites{})
            .get<walk::DistinctSites>()
            .mean();
    };
    add_with_numba("distinct", 2, options, distinct(), 4, distinct);
    add_first_return<1>(1'000'000);
    add_first_return<2>(30'000);
    add_first_return<3>(15'000);
}

/// Walks from random nodes, which count where they end.
void add_graph(const std::string& name, std::uint32_t nodes, double target) {
    constexpr std::uint64_t walks = 20'000;
    constexpr std::uint64_t steps = 200;
    cw::Stream rng(1);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges(std::size_t{10} * nodes);
    for (std::uint32_t i = 0; auto& edge : edges) {
        edge = {i++ % nodes, static_cast<std::uint32_t>(rng.randint(0, nodes - 1))};
    }
    const walk::Graph graph(edges);
    std::vector<std::uint32_t> first{0};
    std::vector<std::uint32_t> heads;
    for (std::size_t node = 0; node < nodes; ++node) {
        for (std::size_t i = 0; i < graph.degree(node); ++i) {
            heads.push_back(static_cast<std::uint32_t>(graph.neighbour(node, i)));
        }
        first.push_back(static_cast<std::uint32_t>(heads.size()));
    }
    const auto plain = [nodes, first = std::move(first), heads = std::move(heads)] {
        std::mt19937 words(1);
        walk::Average degree;
        for (std::uint64_t i = 0; i < walks; ++i) {
            std::uint64_t at = std::uint64_t{words()} * nodes >> 32;
            for (std::uint64_t step = 0; step < steps; ++step) {
                at = heads[first[at] + (std::uint64_t{words()} * (first[at + 1] - first[at]) >> 32)];
            }
            degree.add(first[at + 1] - first[at]);
        }
        return degree.mean();
    };
    const auto ours = [graph] {
        const walk::Measure degree([&](const auto& summary) { return graph.degree(summary.position); });
        const walk::Walker surfer(graph, walk::Uniform{}, {.starts = walk::anywhere});
        return std::get<0>(walk::simulate(surfer, job(walks, steps), degree).observers).mean();
    };
    require_close(ours(), plain(), name);
    add_job(name + "/ours", walks * steps, ours);
    add_job(name + "/plain", walks * steps, plain);
    bench::compare(name + " against a plain loop", name + "/ours", name + "/plain", target);
}

/// The distribution and the visits of a uniform walk from the middle of a grid whose edges absorb it.
std::pair<std::vector<double>, std::vector<double>> plain_stencil(std::size_t side, std::size_t steps) {
    const std::size_t width = side + 2;
    const std::size_t middle = side / 2 + 1;
    std::vector<double> now(width * width);
    std::vector<double> next = now;
    std::vector<double> visits = now;
    now[middle * width + middle] = 1.0;
    for (std::size_t reach = 1; reach <= steps; ++reach) {
        const std::size_t low = middle > reach ? middle - reach : 1;
        const std::size_t high = std::min(middle + reach, side);
        for (std::size_t row = low; row <= high; ++row) {
            for (std::size_t i = row * width + low; i <= row * width + high; ++i) {
                next[i] = 0.25 * (now[i - width] + now[i + width] + now[i - 1] + now[i + 1]);
                visits[i] += next[i];
            }
        }
        now.swap(next);
    }
    return {std::move(now), std::move(visits)};
}

void add_exact(std::int64_t side, std::uint64_t steps, double target) {
    const std::string name = "exact/" + std::to_string(side);
    const walk::Walker walker({side, side}, {side / 2, side / 2}, walk::Uniform{}, cw::Absorb{});
    const auto ours = [=] { return walk::exact(walker, {.steps = steps, .kernel = bench::target_kernel()}); };
    const auto plain = [=] { return plain_stencil(static_cast<std::size_t>(side), steps); };
    const walk::Expectation found = ours();
    const auto [now, visits] = plain();
    double error = 0.0;
    for (const cw::Position p : walker.extent().positions()) {
        const auto i = static_cast<std::size_t>((p.row + 1) * (side + 2) + p.col + 1);
        error += std::abs(found.distribution[p] - now[i]) + std::abs(found.visits[p] - visits[i]);
    }
    bench::require_same(error < 1e-9, name);
    const double cells = static_cast<double>(side * side) * static_cast<double>(steps);
    add_job(name + "/ours", cells, ours);
    add_job(name + "/plain", cells, plain);
    bench::compare(name + " against a plain stencil", name + "/ours", name + "/plain", target);
}

} // namespace

void bench::define() {
    add_lattices();
    add_graph("graph/million", 1'000'000, 4);
    add_graph("graph/thousand", 1000, 1);
    add_exact(1001, 1000, 2);
    add_exact(301, 2000, 2);
    add_exact(41, 250, 1);
}
