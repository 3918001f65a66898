// Rules that are not Life-like on bounded grids, in cells a second, beside bgolly and beside plain loops.
#include "support/bench.hpp"
#include "support/golly.hpp"

#include <cellwise/io/any_pattern_file.hpp>
#include <cellwise/io/pattern_file.hpp>
#include <cellwise/io/rule_file.hpp>
#include <cellwise/life.hpp>

#include <boost/random/mersenne_twister.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>

namespace cw = cellwise;
using cw::life::AnyRule;
using cw::life::Stepper;

namespace {

constexpr std::int64_t side = 1024;

constexpr const char* tlife = "B3/S2-i34q";
/// Each class of neighbourhood was drawn with probability one half, but for B0 and B1.
constexpr const char* random_isotropic = "B2caikn3aknjry4ceaknjqywz5ceanjqy6eikn7ce/S1ce2n3eaq4cakqw5ceaj6i7e";
/// Likewise each of the 512 cases, but for B0.
constexpr const char* random_map =
    "MAPRXx2nznYZEGZwOW9vPvIWzfOkcveH8Gw6mtE8TBDbdcp/mm9nozrpqB9HewlsbCH7+JsB/8NIdfbCzN3dzilxg";

/// A soup inside a dead margin.
cw::BitGrid soup(cw::Extent extent, std::int64_t margin = 0) {
    boost::mt19937_64 rng(1);
    cw::BitGrid board(extent.rows + 2 * margin, extent.cols + 2 * margin);
    cw::life::Pattern(cw::life::soup(extent, rng)).place(board, {margin, margin});
    return board;
}

struct Work {
    std::string rule;
    int generations = 100;
    /// For a rule that fills the plane, QuickLife's work grows with the pattern. So ours is given room to do the same.
    std::int64_t margin = 0;
    cw::Extent extent{side, side};
    int calls = 1;

    [[nodiscard]] double cells() const { return static_cast<double>(extent.size()) * generations * calls; }
};

/// Each timed run has a new stepper, so the rule's circuit and the buffers are paid for.
template <class Edges = cw::Dead>
void add_stepper(const std::string& name, cw::Kernel kernel, const Work& work) {
    bench::add(name, [=](benchmark::State& state) {
        const AnyRule rule = AnyRule::parse(work.rule);
        const cw::BitGrid start = soup(work.extent, work.margin);
        while (state.KeepRunning()) {
            cw::BitGrid board = start;
            Stepper stepper(rule, Edges{}, kernel);
            for (int call = 0; call < work.calls; ++call) {
                stepper.advance(board, work.generations);
            }
        }
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(work.cells()));
    });
}

/// The cells are compared inside a margin that nothing can cross in the time.
double quicklife_seconds(cw::Kernel kernel, const Work& work) {
    const bench::GollyRun run =
        bench::run_golly(soup(work.extent),
                         {.generations = static_cast<std::uint64_t>(work.generations), .keep_cells = true}, work.rule);
    cw::BitGrid ours = soup(work.extent, work.generations);
    Stepper(AnyRule::parse(work.rule), kernel).advance(ours, work.generations);
    const cw::life::Pattern theirs = cw::io::parse_pattern(run.cells, {.rule = "B3/S23"}).pattern;
    bench::require_same(theirs.to_board() == cw::life::Pattern(ours).to_board(),
                        "QuickLife's cells under " + work.rule);
    return run.seconds;
}

void add_beside_quicklife(const std::string& name, const Work& work, double target = 0.0) {
    const cw::Kernel kernel = bench::target_kernel();
    const std::string title = name + ", 1024^2 soup, " + std::to_string(work.generations) + " generations";
    const std::string id = name + "/" + std::to_string(work.generations);
    add_stepper(id + "/ours", kernel, work);
    add_stepper(id + "/default", cw::best_kernel(), work);
    if (bench::has_golly()) {
        bench::add_self_timed(id + "/quicklife", work.cells(), [=] { return quicklife_seconds(kernel, work); });
    }
    bench::compare(title + " / QuickLife", id + "/ours", id + "/quicklife", target);
    bench::compare(title + ", default kernel / QuickLife", id + "/default", id + "/quicklife", target);
}

/// Other kernels, edges and shapes, as a share of the rate of Conway's rule on the same work.
void define_neighbours() {
    for (const auto& [name, rule] : {std::pair{"conway", "B3/S23"}, {"tlife", tlife}, {"random", random_isotropic}}) {
        const std::string prefix = std::string("shapes/") + name + "/";
        const auto compare = [&](const std::string& what) {
            if (prefix != "shapes/conway/") {
                bench::compare(prefix + what + " / Conway's rule", prefix + what, "shapes/conway/" + what);
            }
            return prefix + what;
        };
        const cw::Kernel kernel = bench::target_kernel();
        for (const cw::Kernel each : cw::available_kernels()) {
            add_stepper(compare(std::string(to_string(each))), each, {rule});
        }
        add_stepper<cw::Wrap>(compare("torus"), kernel, {rule});
        add_stepper(compare("4096"), kernel, {.rule = rule, .extent = {4096, 4096}});
        add_stepper<cw::Wrap>(compare("100"), kernel, {.rule = rule, .extent = {100, 100}});
        add_stepper(compare("1024/singly"), kernel, {.rule = rule, .generations = 1, .calls = 100});
        add_stepper(compare("64/singly"), kernel, {.rule = rule, .generations = 1, .extent = {64, 64}, .calls = 1000});
    }
}

using States = cw::Grid<std::uint8_t>;

constexpr const char* star_wars = "345/2/4";
constexpr const char* bosco = "R5,C0,M1,S34..58,B34..45,NM";

// Each of these takes `at(row, col)`, which gives the cell at that offset. So one text serves as a functor for the
// library, and as the body of a plain loop.

/// The cells in state 1 within `Radius`, with the centre.
template <int Radius>
int live_cells(const auto& at) {
    int count = 0;
    for (int row = -Radius; row <= Radius; ++row) {
        for (int col = -Radius; col <= Radius; ++col) {
            count += at(row, col) == 1 ? 1 : 0;
        }
    }
    return count;
}

constexpr auto star_wars_cell = [](const auto& at) {
    const int count = live_cells<1>(at);
    const int state = at(0, 0);
    return state == 0 ? (count == 2 ? 1 : 0) : state == 1 && count >= 4 && count <= 6 ? 1 : (state + 1) % 4;
};

constexpr auto bosco_cell = [](const auto& at) {
    const int count = live_cells<5>(at);
    return count >= 34 && count <= (at(0, 0) == 1 ? 58 : 45) ? 1 : 0;
};

/// Griffeath's cyclic automaton, which is in none of the families.
constexpr int cyclic_states = 14;
constexpr auto cyclic_cell = [](const auto& at) {
    const std::uint8_t state = at(0, 0);
    const auto next = static_cast<std::uint8_t>(state == cyclic_states - 1 ? 0 : state + 1);
    return at(-1, 0) == next || at(0, -1) == next || at(0, 1) == next || at(1, 0) == next ? next : state;
};

template <class Cell>
AnyRule as_functor(Cell cell, const cw::life::RuleOptions& options) {
    const auto next = [cell](const cw::life::Neighbourhood<std::uint8_t>& cells) {
        return static_cast<std::uint8_t>(cell([&](int row, int col) { return cells[{row, col}]; }));
    };
    return {next, options};
}

struct GridWork {
    AnyRule rule;
    int generations = 100;
    cw::Extent extent{side, side};
    int calls = 1;
    int soup_states = 2;

    [[nodiscard]] double cells() const { return static_cast<double>(extent.size()) * generations * calls; }

    [[nodiscard]] States start() const {
        boost::mt19937_64 rng(1);
        States grid(extent);
        std::generate(grid.begin(), grid.end(),
                      [&] { return static_cast<std::uint8_t>(rng() % static_cast<unsigned>(soup_states)); });
        return grid;
    }

    /// With a new stepper, so its buffers are paid for.
    template <class Edges>
    [[nodiscard]] States run(States grid, cw::Threads threads = {}) const {
        Stepper stepper(rule, Edges{}, threads, bench::target_kernel());
        for (int call = 0; call < calls; ++call) {
            stepper.advance(grid, generations);
        }
        return grid;
    }
};

/// Two buffers with a dead border, and no test for an edge.
template <class Cell>
States plain_loop(const GridWork& work, const States& start, Cell cell) {
    const std::int64_t border = work.rule.radius();
    const auto [rows, cols] = work.extent;
    const std::int64_t stride = cols + 2 * border;
    States now(rows + 2 * border, stride);
    States next = now;
    for (std::int64_t r = 0; r < rows; ++r) {
        std::copy_n(&start[{r, 0}], cols, &now[{r + border, border}]);
    }
    for (int done = 0; done < work.generations * work.calls; ++done, std::swap(now, next)) {
        for (std::int64_t r = 0; r < rows; ++r) {
            const std::uint8_t* const from = &now[{r + border, border}];
            std::uint8_t* const to = &next[{r + border, border}];
            for (std::int64_t c = 0; c < cols; ++c) {
                to[c] = static_cast<std::uint8_t>(cell([=](int row, int col) { return from[c + row * stride + col]; }));
            }
        }
    }
    States end(work.extent);
    for (std::int64_t r = 0; r < rows; ++r) {
        std::copy_n(&now[{r + border, border}], cols, &end[{r, 0}]);
    }
    return end;
}

void add_grid(const std::string& name, const GridWork& work, const std::function<States(const States&)>& run) {
    bench::add(name, [=](benchmark::State& state) {
        const States start = work.start();
        while (state.KeepRunning()) {
            benchmark::DoNotOptimize(run(start).data());
        }
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(work.cells()));
    });
}

void add_torus(const std::string& name, const GridWork& work, cw::Threads threads = {}) {
    add_grid(name, work, [=](const States& start) { return work.run<cw::Wrap>(start, threads); });
}

double golly_torus_seconds(const GridWork& work, const std::string& algorithm) {
    const std::string path = bench::temporary_rle("torus");
    const States start = work.start();
    cw::io::write_pattern(
        path, cw::io::AnyPatternFile{cw::io::bounded_pattern(start), work.rule, cw::io::Bounds{work.extent, true}});
    const bench::GollyRun run = bench::run_golly(
        path,
        {.algorithm = algorithm, .generations = static_cast<std::uint64_t>(work.generations), .keep_cells = true});
    std::filesystem::remove(path);
    bench::require_same(cw::io::parse_any_pattern(run.cells).pattern.to_grid() ==
                            cw::life::MultiStatePattern(work.run<cw::Wrap>(start)).to_grid(),
                        "bgolly's cells under " + to_string(work.rule));
    return run.seconds;
}

void add_beside_golly(const std::string& name, const GridWork& work, const std::string& algorithm,
                      double target = 0.0) {
    add_torus(name + "/ours", work);
    if (bench::has_golly()) {
        bench::add_self_timed(name + "/bgolly", work.cells(), [=] { return golly_torus_seconds(work, algorithm); });
    }
    bench::compare(name + ", " + std::to_string(work.extent.rows) + "^2 torus, " + std::to_string(work.generations) +
                       " generations / " + algorithm,
                   name + "/ours", name + "/bgolly", target);
}

/// One generation to a call, which is the hardest case, on grids of several shapes.
template <class Cell>
void add_beside_plain_loop(const std::string& name, const AnyRule& rule, Cell cell) {
    constexpr std::int64_t cell_updates = 1 << 22; // at radius 1; enough to hide the cost of building a stepper
    for (const cw::Extent extent : {cw::Extent{8, 8}, {40, 40}, {1000, 10}, {side, side}}) {
        const auto steps = static_cast<int>(std::max<std::int64_t>(
            cell_updates / rule.radius() / rule.radius() / static_cast<std::int64_t>(extent.size()), 2));
        const GridWork singly{rule, 1, extent, steps, rule.state_count()};
        const std::string id = "plain/" + name + "/" + std::to_string(extent.rows) + "x" + std::to_string(extent.cols);
        add_grid(id + "/ours", singly, [=](const States& start) { return singly.run<cw::Dead>(start); });
        add_grid(id + "/loop", singly, [=](const States& start) { return plain_loop(singly, start, cell); });
        bench::compare(id + ", a generation a call / plain loop", id + "/ours", id + "/loop", 1.0);
    }
    const GridWork sample{rule, 5, {40, 70}, 1, rule.state_count()};
    bench::require_same(sample.run<cw::Dead>(sample.start()) == plain_loop(sample, sample.start(), cell),
                        "the plain loop for " + name);
}

void define_grids() {
    const GridWork generations{AnyRule::parse(star_wars)};
    add_beside_golly("star-wars", generations, "Generations");
    bench::compare("star-wars, 1024^2 torus / Conway's rule", "star-wars/ours", "shapes/conway/torus", 0.25);
    const GridWork range{AnyRule::parse(bosco)};
    add_beside_golly("bosco", range, "Larger than Life", 5.0);
    add_beside_golly("diamond", {AnyRule::parse("R10,C0,M1,S80..140,B80..110,NN"), 20}, "Larger than Life");
    add_beside_golly("circle", {AnyRule::parse("R10,C0,M1,S98..168,B98..130,NC"), 20}, "Larger than Life");
    add_beside_golly("radius-100", {AnyRule::parse("R100,C0,M1,S11000..20200,B11000..20200,NM"), 10},
                     "Larger than Life");
    add_beside_golly("life-history", {AnyRule::parse("LifeHistory"), 100, {256, 256}}, "RuleLoader");
    if (bench::has_golly()) {
        add_beside_golly("rule-table", {cw::io::find_rule("Langtons-Loops"), 100, {256, 256}, 1, 8}, "RuleLoader");
    }

    const AnyRule bosco_functor = as_functor(bosco_cell, {.radius = 5});
    add_torus("bosco/functor", {bosco_functor, 2});
    bench::compare("bosco as a functor / Larger than Life", "bosco/functor", "bosco/bgolly");
    for (const auto& [name, work] : {std::pair{"star-wars", generations}, {"bosco", range}}) {
        add_torus(std::string(name) + "/2-threads", work, 2);
        bench::compare(std::string(name) + ", two threads / one", std::string(name) + "/2-threads",
                       std::string(name) + "/ours");
    }

    add_beside_plain_loop("star-wars", generations.rule, star_wars_cell);
    add_beside_plain_loop("bosco", range.rule, bosco_cell);
    add_beside_plain_loop("bosco-functor", bosco_functor, bosco_cell);
    add_beside_plain_loop("cyclic-functor", as_functor(cyclic_cell, {.states = cyclic_states}), cyclic_cell);
}

} // namespace

void bench::define() {
    add_beside_quicklife("tlife", {tlife, 100}, 2.5);
    add_beside_quicklife("tlife", {tlife, 1000}, 2.5);
    add_beside_quicklife("random", {random_isotropic, 100, 100}, 1.5);
    add_beside_quicklife("map", {random_map, 100, 100});
    add_beside_quicklife("just-friends", {"B2-a/S12"});
    add_beside_quicklife("hexagonal", {"B2/S34H"});
    define_neighbours();
    define_grids();
}
