// Polya's problem: does a walk on an endless lattice come home? In one or two dimensions it always does in the end, and
// in three only about one time in three.
#include "support/compiled/plots.hpp"
#include "support/output_file.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"

#include <cellwise/walk.hpp>

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

template <std::size_t Dimensions>
walk::FirstReturn first_return(const walk::SimulateOptions& options) {
    const walk::Walker drunk(walk::Lattice<Dimensions>{}, walk::Uniform{});
    return walk::simulate(drunk, options, walk::FirstReturn{}).template get<walk::FirstReturn>();
}

cw::io::Chart survival_chart(const walk::FirstReturn& returns, std::uint64_t dimensions) {
    cw::io::Series curve{};
    for (const std::uint64_t time : returns.times()) {
        curve.x.push_back(static_cast<double>(time));
        curve.y.push_back(returns.at(time).mean);
        curve.errors.push_back(returns.at(time).standard_error);
    }
    return {.title = fmt::format("Walks in {}D that have not yet returned", dimensions),
            .x_label = "steps",
            .y_label = "share",
            .series = {curve},
            .log_x = true,
            .log_y = dimensions == 1}; // There, the curve is a power law.
}

} // namespace

int main(int argc, char** argv) {
    constexpr std::array runs{first_return<1>, first_return<2>, first_return<3>, first_return<4>};
    support::Program program("polya", "Finds how many walks on an endless lattice return to their start.");
    std::uint64_t dimensions = 3;
    walk::SimulateOptions options{.walks = 100'000, .steps = 10'000, .seed = 1};
    std::optional<std::string> plot;
    program.option("--dimensions", dimensions, support::count(1, runs.size()), "Dimensions of the lattice");
    program.option("--walks", options.walks, support::count(2), "Walks to simulate");
    program.option("--steps", options.steps, support::count(1), "The most steps in a walk");
    program.option("--seed", options.seed, support::count(), "The seed of the walks");
    program.option("--threads", options.threads, support::threads(), "Threads to use");
    program.option("--plot", plot, support::output_file({".svg"}), "Save the survival curve as a picture");
    return program.run(argc, argv, [&] {
        support::ProgressLine progress("step");
        options.on_progress = progress.callback();
        const walk::FirstReturn returns = runs.at(dimensions - 1)(options);
        progress.wipe();
        const cw::io::Chart chart = survival_chart(returns, dimensions);
        if (plot) {
            compiled::save_picture(*plot, compiled::chart_svg({chart}));
        }
        const walk::Estimate share = returns.share();
        fmt::print("{}\nreturned {:.6f} +/- {:.6f}\n", compiled::chart_text(chart), share.mean, share.standard_error);
    });
}
