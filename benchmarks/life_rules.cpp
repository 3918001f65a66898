// Two-state rules that are not Life-like, in cells a second, beside Golly's QuickLife.
#include "support/bench.hpp"
#include "support/golly.hpp"

#include <cellwise/io/pattern_file.hpp>
#include <cellwise/life.hpp>

#include <boost/random/mersenne_twister.hpp>

#include <cstdint>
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

} // namespace

void bench::define() {
    add_beside_quicklife("tlife", {tlife, 100}, 2.5);
    add_beside_quicklife("tlife", {tlife, 1000}, 2.5);
    add_beside_quicklife("random", {random_isotropic, 100, 100}, 1.5);
    add_beside_quicklife("map", {random_map, 100, 100});
    add_beside_quicklife("just-friends", {"B2-a/S12"});
    add_beside_quicklife("hexagonal", {"B2/S34H"});
    define_neighbours();
}
