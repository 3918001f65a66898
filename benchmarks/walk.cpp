// Steps a second on the trainer's job: 40 x 46, p = 0.15, 250 turns, catches counted per cell.
#include "support/bench.hpp"

#include <cellwise/random.hpp>
#include <cellwise/walk.hpp>

#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <string>
#include <utility>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

constexpr cw::Extent extent{40, 46};
constexpr double p = 0.15;
constexpr std::uint64_t turns = 250;
constexpr unsigned seed = 446;
using Counts = cw::Grid<std::uint64_t>;

/// What a student would write. `side(rng)` and `catches(rng)` are the two draws of each turn.
template <class Side, class Catches>
Counts plain_loop(std::uint64_t walks, const Side& side, const Catches& catches) {
    boost::random::mt19937 rng(seed);
    Counts counts(extent);
    for (std::uint64_t i = 0; i < walks; ++i) {
        auto [row, col] = extent.centre();
        for (std::uint64_t turn = 0; turn < turns; ++turn) {
            switch (side(rng)) {
            case 0: row -= row > 0 ? 1 : 0; break;
            case 1: row += row < extent.rows - 1 ? 1 : 0; break;
            case 2: col += col < extent.cols - 1 ? 1 : 0; break;
            default: col -= col > 0 ? 1 : 0;
            }
            if (catches(rng)) {
                ++counts[{row, col}];
            }
        }
    }
    return counts;
}

template <class Engine>
Counts one_walker(std::uint64_t walks) {
    Engine rng(seed);
    Counts counts(extent);
    for (std::uint64_t i = 0; i < walks; ++i) {
        walk::Walker trainer(extent, extent.centre());
        for (std::uint64_t turn = 0; turn < turns; ++turn) {
            const cw::Position position = trainer.step(rng);
            counts[position] += cw::chance(rng, p) ? 1 : 0;
        }
    }
    return counts;
}

using Sides = boost::random::uniform_int_distribution<int>;

bool catches_by_53_bits(boost::random::mt19937& rng) { return cw::chance(rng, p); }

/// Boost's distribution draws one word of the twister, where `cw::chance` draws two.
Counts boost_loop(std::uint64_t walks) {
    return plain_loop(walks, Sides(0, 3), boost::random::bernoulli_distribution<>(p));
}

/// Numba draws as CPython does, but seeds its twister as Boost does.
Counts numba_counts(std::uint64_t walks) {
    const auto side = [](boost::random::mt19937& rng) {
        while (true) {
            if (const auto bits = rng() >> 29; bits < 4) {
                return bits;
            }
        }
    };
    return plain_loop(walks, side, catches_by_53_bits);
}

template <class Policy = walk::Uniform, class Edge = cw::Clamp>
auto trainer(const Policy& policy = {}, Edge boundary = {}, const walk::Terrain& terrain = {.catch_probability = p}) {
    return walk::Walker(extent, extent.centre(), policy, boundary, terrain);
}

template <class Run>
void add_walks(const std::string& name, std::uint64_t walks, const Run& run) {
    bench::add(name, [=](benchmark::State& state) {
        for ([[maybe_unused]] const auto round : state) {
            auto result = run(walks);
            benchmark::DoNotOptimize(result);
        }
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(walks * turns));
    });
}

template <class Walker, class... Observers>
void add_ensemble(const std::string& name, const Walker& walker, const walk::SimulateOptions& options,
                  const Observers&... observers) {
    add_walks(name, options.walks, [=](std::uint64_t) { return walk::simulate(walker, options, observers...); });
}

walk::SimulateOptions job(cw::Kernel kernel = bench::target_kernel(), int threads = 1, std::uint64_t walks = 200'000) {
    return {.walks = walks, .steps = turns, .seed = seed, .threads = threads, .kernel = kernel};
}

void check_answers() {
    bench::require_same(one_walker<boost::random::mt19937>(200) == plain_loop(200, Sides(0, 3), catches_by_53_bits),
                        "a walker's counts");
    const auto slowly = walk::simulate(trainer(), job(cw::Kernel::scalar, 1, 2000), walk::Catches{});
    for (const cw::Kernel kernel : cw::available_kernels()) {
        bench::require_same(walk::simulate(trainer(), job(kernel, 2, 2000), walk::Catches{}) == slowly,
                            "the kernels' counts");
    }
    for (const Counts& counts : {slowly.get<walk::Catches>().counts(), boost_loop(2000)}) { // on different generators
        const double expected = 2000 * turns * p;
        const double error = std::accumulate(counts.begin(), counts.end(), -expected);
        bench::require_same(std::abs(error) < 4 * std::sqrt(expected * (1 - p)), "the total caught");
    }
}

void add_python(const std::string& name, const std::string& mode, std::uint64_t walks,
                Counts (*expected)(std::uint64_t)) {
    bench::add_self_timed(name, static_cast<double>(walks * turns), [=] {
        std::istringstream output(
            bench::output_of(bench::peer_script("trainer.py") + " " + mode + " " + std::to_string(walks)));
        double seconds = 0.0;
        std::uint64_t digest = 0;
        output >> seconds >> digest;
        for (std::uint64_t cell = 0; const std::uint64_t count : expected(walks)) {
            digest -= ++cell * count;
        }
        bench::require_same(digest == 0, name + "'s counts");
        return seconds;
    });
}

/// A user's observer of every step.
struct FarthestEast {
    walk::Tally tally;
    std::int64_t farthest = 0;

    void on_step(const walk::Step& step) { farthest = std::max(farthest, step.displacement.col); }
    void on_finish(const walk::Summary& summary) { tally.add(std::exchange(farthest, 0), summary.walk); }
    void merge(const FarthestEast& other) { tally.merge(other.tally); }
};

void add_variations() {
    cw::BitGrid walls(extent);
    cw::Grid<cw::Direction> plan(extent);
    for (const cw::Position cell : extent.positions()) {
        walls.set(cell, cell.row % 3 == 0 && cell.col % 5 == 0);
        plan[cell] = static_cast<cw::Direction>((cell.row + cell.col / 3) % 4);
    }
    const auto options = job(bench::target_kernel(), 1, 50'000);
    const auto own = [](auto& rng) { return cw::to_offset(static_cast<cw::Direction>(cw::uniform_int(rng, 0, 3))); };
    add_ensemble("policy/uniform8", trainer(walk::Uniform8{}), options, walk::Catches{});
    add_ensemble("policy/lazy", trainer(walk::Lazy{}), options, walk::Catches{});
    add_ensemble("policy/persistent", trainer(walk::Persistent(0.8)), options, walk::Catches{});
    add_ensemble("policy/weighted", trainer(walk::Weighted(walk::Lazy{}.moves())), options, walk::Catches{});
    add_ensemble("policy/levy", trainer(walk::Levy(1.5), cw::Wrap{}), options, walk::Catches{});
    add_ensemble("policy/follow", trainer(walk::Follow(plan, 0.2)), options, walk::Catches{});
    add_ensemble("policy/own", trainer(own), options, walk::Catches{});
    add_ensemble("boundary/wrap", trainer(walk::Uniform{}, cw::Wrap{}), options, walk::Catches{});
    add_ensemble("boundary/reflect", trainer(walk::Uniform{}, cw::Reflect{}), options, walk::Catches{});
    add_ensemble("terrain/walls", trainer({}, {}, {.walls = walls, .catch_probability = p}), options, walk::Catches{});
    add_ensemble("terrain/catch_grid", trainer({}, {}, {.catch_probability = cw::Grid<double>(extent, p)}), options,
                 walk::Catches{});
    add_ensemble("observer/visits", trainer(), options, walk::Visits{});
    add_ensemble("observer/displacement", trainer(), options, walk::SquaredDisplacement{});
    add_ensemble("observer/own", trainer(), options, FarthestEast{});
    add_ensemble("observer/own_persistent", trainer(walk::Persistent(0.8), cw::Wrap{}), options, FarthestEast{});
    add_ensemble("observer/trainer_stats", trainer(), options, walk::Catches{}, walk::CatchesPerWalk{});
}

} // namespace

void bench::define() {
    check_answers();
    add_walks("plain_loop", 4000, boost_loop);
    add_walks("walker/mt19937", 4000, one_walker<boost::random::mt19937>);
    add_walks("walker/python_random", 4000, one_walker<cw::PythonRandom>);
    for (const cw::Kernel kernel : cw::available_kernels()) {
        add_ensemble("ensemble/" + std::string(to_string(kernel)), trainer(), job(kernel), walk::Catches{});
    }
    add_ensemble("ensemble/two_threads", trainer(), job(target_kernel(), 2), walk::Catches{});
    add_side_by_side("ensemble/side_by_side", static_cast<double>(job().walks * turns),
                     [] { benchmark::DoNotOptimize(walk::simulate(trainer(), job(), walk::Catches{})); });
    add_ensemble("ensemble/ten_times", trainer(), job(target_kernel(), 1, 2'000'000), walk::Catches{});
    add_variations();

    const std::string ensemble = "ensemble/" + std::string(to_string(target_kernel()));
    compare("Ensemble against the plain loop", ensemble, "plain_loop", 25);
    compare("Two threads against one", "ensemble/two_threads", ensemble, 1.8);
    compare("Two separate runs at once against one", "ensemble/side_by_side", ensemble);
    compare("Ten times the walks against the usual", "ensemble/ten_times", ensemble);
    compare("One Walker against the plain loop", "walker/mt19937", "plain_loop", 1);
    if (has_peer("CPython", peer_script("trainer.py") + " python 0")) {
        add_python("cpython", "python", 4000, one_walker<cw::PythonRandom>);
        compare("Python's exact stream against CPython", "walker/python_random", "cpython", 30);
    }
    if (has_peer("Numba", "\"${CELLWISE_PYTHON:-python3}\" -c 'import numba'")) {
        add_python("numba", "numba", 40'000, numba_counts);
        compare("Ensemble against Numba", ensemble, "numba");
    }
}
