// `solve` beside a hand-written Gauss-Seidel loop, on models of many shapes, each also with its states renumbered.
// $CELLWISE_SCALE multiplies their sizes. $CELLWISE_MODELS may name a folder of further models, as CSV, at gamma 1.
// Those with "_min" in their names are minimised.
#include "support/bench.hpp"
#include "support/gauss_seidel.hpp"
#include "support/mdp_shapes.hpp"

#include <cellwise/io/model_file.hpp>
#include <cellwise/mdp.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace {

namespace mdp = cellwise::mdp;
using Clock = std::chrono::steady_clock;

constexpr double epsilon = 1e-6;
/// The loop is cut off once it has taken this many times as long as `solve`.
constexpr double patience = 10;
/// The target is twice the loop's time, or this many of its passes if that is more.
constexpr double free_passes = 15;

struct Figures {
    double seconds = 0.0;
    double pass_seconds = 0.0;
    double passes = 0.0; // that the loop needs
    bool cut_off = false;
    double memory = 0.0; // as a share of the model's
    double two_threads = 0.0;
    double with_guess = 0.0;
    double longest_silence = 0.0;
};

std::map<std::string, Figures> results;

double since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

/// Runs the jobs in turn five times, and returns the median seconds of each.
std::vector<double> median_seconds(const std::vector<std::function<void()>>& jobs) {
    std::vector<std::vector<double>> times(jobs.size());
    for (std::size_t turn = 0; turn < 5 * jobs.size(); ++turn) {
        const auto start = Clock::now();
        jobs[turn % jobs.size()]();
        times[turn % jobs.size()].push_back(since(start));
    }
    std::vector<double> medians;
    for (std::vector<double>& seconds : times) {
        std::sort(seconds.begin(), seconds.end());
        medians.push_back(seconds[2]);
    }
    return medians;
}

double longest_silence(const mdp::TabularModel& model, mdp::SolveOptions options) {
    double longest = 0.0;
    auto last = Clock::now();
    options.on_progress = [&](const cellwise::Progress& /*progress*/) {
        longest = std::max(longest, since(std::exchange(last, Clock::now())));
        return true;
    };
    mdp::solve(model, options);
    return std::max(longest, since(last));
}

Figures measure(const bench::Described& described, const mdp::SolveOptions& options) {
    mdp::TabularModel model;
    const double model_bytes = bench::peak_bytes([&] { model = mdp::TabularModel(described); });
    mdp::Solution solution;
    Figures figures{.memory = bench::peak_bytes([&] { solution = mdp::solve(model, options); }) / model_bytes};
    const auto solving = [&](const mdp::SolveOptions& how) {
        return [&, how] {
            const mdp::Solution found = mdp::solve(model, how);
            const auto close = [](double a, double b) { return std::abs(a - b) <= 2 * epsilon; };
            bench::require_same(found.converged && std::ranges::equal(found.values, solution.values, close),
                                found.message);
        };
    };
    mdp::SolveOptions threaded = options;
    threaded.threads = 2;
    // The guess is the answer to a slightly different question.
    mdp::SolveOptions guided = options;
    guided.gamma -= std::max(0.01 * (1 - options.gamma), 1e-9);
    guided.initial_values = mdp::solve(model, guided).values;
    guided.gamma = options.gamma;

    constexpr int timed_passes = 10;
    const bench::GaussSeidel loop(model, options.gamma, options.minimize);
    std::vector<double> values(model.num_states());
    const auto looping = [&] {
        for (int pass = 0; pass < timed_passes; ++pass) {
            loop.pass(values);
        }
    };
    const std::vector<double> seconds = median_seconds({solving(options), looping, solving(threaded), solving(guided)});
    figures.seconds = seconds[0];
    figures.pass_seconds = seconds[1] / timed_passes;
    figures.two_threads = seconds[0] / seconds[2];
    figures.with_guess = seconds[0] / seconds[3];
    figures.longest_silence = longest_silence(model, options);

    // The loop is told for free when it is within epsilon, and getting there checks our answer.
    mdp::SolveOptions finer = options;
    finer.epsilon /= 100;
    const auto most = static_cast<std::uint64_t>(free_passes + patience * figures.seconds / figures.pass_seconds);
    const std::uint64_t passes = loop.passes_needed(mdp::solve(model, finer).values, epsilon, most);
    figures.passes = static_cast<double>(passes);
    figures.cut_off = passes == most;
    return figures;
}

void print_table() {
    std::printf("\n%-26s %9s %8s %9s %8s %7s %9s %6s %10s\n", "Shape", "solve ms", "passes", "loop's", "speed",
                "memory", "2 threads", "guess", "silence ms");
    double logarithms = 0.0;
    int counted = 0;
    for (const auto& [name, f] : results) {
        const double ours = f.seconds / f.pass_seconds;
        std::printf("%-26s %9.1f %8.1f %8.0f%c %7.2fx %6.1fx %8.2fx %5.1fx %10.0f%s\n", name.c_str(), 1e3 * f.seconds,
                    ours, f.passes, f.cut_off ? '+' : ' ', f.passes / ours, f.memory, f.two_threads, f.with_guess,
                    1e3 * f.longest_silence, ours > std::max(2 * f.passes, free_passes) ? "  MISSED" : "");
        logarithms += f.passes > free_passes ? std::log(f.passes / ours) : 0.0;
        counted += f.passes > free_passes ? 1 : 0;
    }
    std::printf("Geometric mean of the %d that need over 15 passes: %.2fx (target 2x)\n", counted,
                std::exp(logarithms / std::max(counted, 1)));
}

std::vector<bench::Shape> all_shapes() {
    std::vector<bench::Shape> shapes = bench::shapes();
    if (const char* folder = std::getenv("CELLWISE_MODELS")) {
        for (const std::filesystem::path path : std::filesystem::directory_iterator(folder)) {
            const std::string name = path.stem().string();
            shapes.push_back({name, 1.0, name.find("_min") != std::string::npos, [path](double /*scale*/) {
                                  return bench::described(cellwise::io::read_labelled_model(path).model);
                              }});
        }
    }
    return shapes;
}

} // namespace

void bench::define() {
    const char* const given = std::getenv("CELLWISE_SCALE");
    const double scale = given != nullptr ? std::stod(given) : 1.0;
    for (const Shape& shape : all_shapes()) {
        for (const bool shuffled : {false, true}) {
            const std::string name = shape.name + (shuffled ? "/renumbered" : "/natural");
            add_self_timed(name, 1, [=] {
                const Described model = shuffled ? renumbered(shape.make(scale)) : shape.make(scale);
                results[name] = measure(model, {.gamma = shape.gamma, .epsilon = epsilon, .minimize = shape.minimize});
                return results[name].seconds;
            })->Repetitions(1);
        }
    }
    after_run(print_table);
}
