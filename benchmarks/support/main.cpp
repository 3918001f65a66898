#include "support/bench.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <future>
#include <map>
#include <utility>
#include <vector>

namespace bench {
namespace {

struct Comparison {
    std::string title;
    std::string ours;
    std::string peer;
    double target = 0.0;
};

std::vector<Comparison> comparisons;
std::vector<std::function<void()>> reports;

/// Shows each case's median only, and remembers its rate.
class MedianReporter : public benchmark::ConsoleReporter {
public:
    MedianReporter() : ConsoleReporter(isatty(STDOUT_FILENO) != 0 ? OO_Color : OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median" || run.repetitions <= 1) {
                if (const auto rate = run.counters.find("items_per_second"); rate != run.counters.end()) {
                    rates_[run.run_name.function_name] = rate->second;
                }
                ConsoleReporter::ReportRuns({run});
            }
        }
    }

    /// A comparison is left out if either case was filtered out.
    void print(const Comparison& c) const {
        if (!rates_.contains(c.ours) || !rates_.contains(c.peer)) {
            return;
        }
        const double ratio = rates_.at(c.ours) / rates_.at(c.peer);
        std::printf("%-72s %9.3g/s %9.3g/s %8.2fx", c.title.c_str(), rates_.at(c.ours), rates_.at(c.peer), ratio);
        if (c.target > 0.0) {
            std::printf("  target %gx: %s", c.target, ratio >= c.target ? "met" : "MISSED");
        }
        std::printf("\n");
    }

private:
    std::map<std::string, double> rates_;
};

} // namespace

benchmark::internal::Benchmark* add(const std::string& name, std::function<void(benchmark::State&)> run) {
    return benchmark::RegisterBenchmark(name.c_str(), std::move(run))->UseRealTime()->Unit(benchmark::kMillisecond);
}

benchmark::internal::Benchmark* add_manual(const std::string& name, std::function<void(benchmark::State&)> run) {
    return benchmark::RegisterBenchmark(name.c_str(), std::move(run))
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
}

benchmark::internal::Benchmark* add_self_timed(const std::string& name, double items, std::function<double()> seconds) {
    const auto run = [items, seconds = std::move(seconds)](benchmark::State& state) {
        while (state.KeepRunning()) {
            state.SetIterationTime(seconds());
        }
        state.counters["items_per_second"] = benchmark::Counter(items, benchmark::Counter::kIsRate);
    };
    return add_manual(name, run);
}

void add_side_by_side(const std::string& name, double items, std::function<void()> job) {
    add_self_timed(name, items, [job = std::move(job)] {
        std::atomic<int> timing = 2;
        const auto jobs_a_second = [&] {
            const auto start = std::chrono::steady_clock::now();
            job();
            const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
            for (--timing; timing > 0;) { // The slower thread must not have the machine to itself.
                job();
            }
            return 1 / time.count();
        };
        auto other = std::async(std::launch::async, jobs_a_second);
        const double here = jobs_a_second();
        return 1 / (here + other.get());
    });
}

void compare(const std::string& title, const std::string& ours, const std::string& peer, double target) {
    comparisons.push_back({title, ours, peer, target});
}

void after_run(std::function<void()> report) { reports.push_back(std::move(report)); }

cellwise::Kernel target_kernel() {
    const cellwise::Kernel best = cellwise::best_kernel();
    return best == cellwise::Kernel::avx512 ? cellwise::Kernel::avx2 : best;
}

} // namespace bench

int main(int argc, char** argv) {
    // Interleaving spreads a noisy spell over all the cases. Flags on the command line come later, and so win.
    std::vector<std::string> defaults{"--benchmark_repetitions=5", "--benchmark_min_time=0.1",
                                      "--benchmark_enable_random_interleaving=true"};
    std::vector<char*> arguments(argv, argv + argc);
    for (std::string& flag : defaults) {
        arguments.insert(arguments.begin() + 1, flag.data());
    }
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) {
        return 2;
    }
    benchmark::AddCustomContext("CPU", bench::cpu_name());
    benchmark::AddCustomContext("Kernel for targets", std::string(to_string(bench::target_kernel())));

    bench::define();
    bench::MedianReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    for (const auto& report : bench::reports) {
        report();
    }
    if (!bench::comparisons.empty()) {
        std::printf("\n%-72s %11s %11s %9s\n", "Ratios of medians", "ours", "beside", "ratio");
    }
    for (const auto& comparison : bench::comparisons) {
        reporter.print(comparison);
    }
}
