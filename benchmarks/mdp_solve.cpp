// Whole solves to a proven error, in solves a second. Building a model is outside every timing.
#include "support/bench.hpp"
#include "support/mdp_models.hpp"
#include "support/quantecon.hpp"

#include <cellwise/mdp.hpp>

#include <cstdint>
#include <string>

namespace {

namespace mdp = cellwise::mdp;

const mdp::TabularModel& random_table() {
    static const mdp::TabularModel model(bench::RandomModel{100'000});
    return model;
}

template <std::size_t Side>
const mdp::FrozenLake& lake() {
    static const mdp::FrozenLake model = bench::random_lake(Side);
    return model;
}

template <class MakeModel>
void add_solve(const std::string& name, MakeModel make_model, const mdp::SolveOptions& options) {
    bench::add(name, [=](benchmark::State& state) {
        const auto& model = make_model();
        while (state.KeepRunning()) {
            const mdp::Solution solution = mdp::solve(model, options);
            bench::require_same(solution.converged, name + ": " + solution.message);
            state.counters["iterations"] = static_cast<double>(solution.iterations);
        }
        state.SetItemsProcessed(state.iterations());
    });
}

} // namespace

void bench::define() {
    const mdp::SolveOptions random_options{.gamma = 0.99, .epsilon = 1e-6, .kernel = target_kernel()};
    const mdp::SolveOptions lake_options{.gamma = 0.999, .epsilon = 1e-6, .kernel = target_kernel()};

    // QuantEcon's other methods are far slower on both models. k is how long it evaluates each policy.
    add_solve("random/solve", random_table, random_options);
    add_quantecon(
        "random/quantecon", 1, "solve random 100000 0.99 mpi:5 mpi:10 mpi:20",
        [=] { return mdp::solve(random_table(), random_options).values; }, 2e-6);
    compare("Random, gamma 0.99, beside QuantEcon", "random/solve", "random/quantecon", 3);

    add_solve("lake/solve", lake<300>, lake_options);
    add_solve("lake/default_kernel", lake<300>, {.gamma = 0.999, .epsilon = 1e-6});
    add_quantecon(
        "lake/quantecon", 1, "solve lake 300 0.999 mpi:5 mpi:10 mpi:20",
        [=] { return mdp::solve(lake<300>(), lake_options).values; }, 2e-6);
    compare("300 x 300 lake, gamma 0.999, beside QuantEcon", "lake/solve", "lake/quantecon", 10);
    compare("300 x 300 lake, the default kernel beside that one", "lake/default_kernel", "lake/solve");
}
