// Plane beside bgolly, on patterns from Golly's collection under each family of rules, and on a soup. Also what
// counting the population adds to a short step.
//
// Beside bgolly, every run is a process of its own, so that its peak memory can be measured and it finds no memory
// already mapped. For ours, this program starts itself again with the job in an environment variable.
#include "support/bench.hpp"
#include "support/golly.hpp"

#include <cellwise/io/any_pattern_file.hpp>
#include <cellwise/io/pattern_file.hpp>
#include <cellwise/life/catalogue.hpp>
#include <cellwise/life/plane.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/random/python_random.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <sstream>
#include <string>

namespace cw = cellwise;

namespace {

using Run = bench::GollyRun;

struct Job {
    std::string name;
    std::string folder; // in the collection; none for the soup
    std::uint64_t generations = 0;
    std::uint64_t step = 0; // 0: one call for them all
    std::string algorithm = "HashLife";
    std::optional<std::string> rule{}; // in place of the file's

    [[nodiscard]] bool is_conway() const { return algorithm == "HashLife" || algorithm == "QuickLife"; }
    [[nodiscard]] cw::io::AnyPatternFile read() const { return cw::io::read_any_pattern(file(), {.rule = rule}); }

    [[nodiscard]] std::string file() const {
        const char* collection = std::getenv("GOLLY_PATTERNS");
        return (collection != nullptr ? collection : "/usr/share/golly/Patterns") + ('/' + folder + '/' + name);
    }
};

/// The list has two sets of this many long runs, under Conway's rule and under rule tables, and then the other jobs.
constexpr std::size_t patterns = 5;
constexpr std::size_t first_table_job = patterns;
constexpr std::size_t soup_job = 2 * patterns;
constexpr std::size_t single_steps_job = soup_job + 1;
const std::array<Job, 20> jobs{{
    {"lidka-predecessor.rle", "Life/Methuselahs", 1 << 20},
    {"Turing-Machine-3-state.rle", "Life/Signal-Circuitry", 1 << 20},
    {"catacryst.mc", "HashLife", 1 << 24},
    {"jagged.mc", "HashLife", 1 << 24},
    {"metacatacryst.mc", "HashLife", 1 << 30},

    {"Langtons-Loops.rle", "Loops", 1 << 20, 0, "RuleLoader"},
    {"Evoloop.rle", "Loops", 1 << 14, 0, "RuleLoader"},
    {"primes.mc", "WireWorld", 1 << 18, 0, "RuleLoader"},
    {"Devore-rep.rle", "Self-Rep/Devore", 1 << 22, 0, "RuleLoader"},
    {"LangtonsAnt_LLRR.rle", "Turmites", 1 << 19, 0, "RuleLoader"},

    {"soup", "", 1000, 0, "QuickLife"},
    {"Turing-Machine-3-state.rle", "Life/Signal-Circuitry", 5000, 1},

    {"Delta.rle", "Generations", 1 << 12, 0, "Generations"},
    {"Delta.rle", "Generations", 1000, 1, "Generations"},
    {"lidka-predecessor.rle", "Life/Methuselahs", 1 << 14, 0, "RuleLoader", "LifeHistory"},
    {"Turing-Machine-3-state.rle", "Life/Signal-Circuitry", 1 << 14, 0, "RuleLoader", "LifeHistory"},
    {"Langtons-Loops.rle", "Loops", 2000, 1, "RuleLoader"},
    {"primes.mc", "WireWorld", 1000, 1, "RuleLoader"},
    {"SoldierBugs.rle", "Larger-than-Life", 1 << 10, 0, "Larger than Life"},
    {"SoldierBugs.rle", "Larger-than-Life", 1000, 1, "Larger than Life"},
}};

/// Enough that neither program collects garbage.
constexpr std::uint64_t megabytes = 2000;

cw::BitGrid soup() {
    cw::PythonRandom rng(1);
    return cw::life::soup({4096, 4096}, rng);
}

cw::life::Plane plane_for(const Job& job, cw::Kernel kernel) {
    const cw::life::PlaneOptions options{.memory_limit = megabytes << 20, .kernel = kernel};
    if (!job.is_conway()) {
        const cw::io::AnyPatternFile file = job.read();
        return {file.rule, file.pattern, options};
    }
    return job.folder.empty() ? cw::life::Plane(cw::life::Conway{}, soup(), {}, options)
                              : cw::life::Plane(cw::life::Conway{}, cw::io::read_pattern(job.file()).pattern, options);
}

/// Returns the seconds that it took.
double run_to_end(const Job& job, cw::life::Plane& plane) {
    const auto start = std::chrono::steady_clock::now();
    while (plane.generation() < job.generations) {
        plane.advance(job.step != 0 ? job.step : job.generations);
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The child's part: prints the seconds and the population.
void run_here(const Job& job, cw::Kernel kernel) {
    cw::life::Plane plane = plane_for(job, kernel);
    const double seconds = run_to_end(job, plane);
    std::printf("%f %s\n", seconds, std::to_string(plane.population()).c_str());
}

Run run_ours(std::size_t job, cw::Kernel kernel) {
    const std::string request = std::to_string(job) + " " + std::to_string(static_cast<int>(kernel));
    const std::string self = std::filesystem::read_symlink("/proc/self/exe").string();
    Run run;
    std::istringstream(bench::output_of("CELLWISE_PLANE_JOB='" + request + "' env time -f %M '" + self + "' 2>&1")) >>
        run.seconds >> run.population >> run.peak_bytes;
    run.peak_bytes *= 1024;
    return run;
}

/// The job's file, or a copy of it that names the job's rule.
class PeerFile {
public:
    explicit PeerFile(const Job& job) : path_(job.rule ? bench::temporary_rle("start") : job.file()), owned_(job.rule) {
        if (owned_) {
            cw::io::write_pattern(path_, job.read());
        }
    }
    PeerFile(const PeerFile&) = delete;
    PeerFile& operator=(const PeerFile&) = delete;
    ~PeerFile() {
        if (owned_) {
            std::remove(path_.c_str());
        }
    }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    bool owned_;
};

/// Compares every cell's state, in runs that are not timed. Only a macrocell file can hold the largest results.
void check_cells(const Job& job) {
    const std::string result = bench::temporary_rle("result") + (job.algorithm == "Larger than Life" ? "" : ".mc");
    const std::string generations = std::to_string(job.generations);
    bench::output_of("bgolly -q -q -a '" + job.algorithm + "' -s '" + bench::GollyOptions{}.rule_folder + "' -M " +
                     std::to_string(megabytes) + " -m " + generations + " -i " + generations + " -o '" + result +
                     "' '" + PeerFile(job).path() + "' 2>&1");
    const cw::life::MultiStatePattern theirs = cw::io::read_any_pattern(result).pattern;
    std::filesystem::remove(result);
    cw::life::Plane plane = plane_for(job, bench::target_kernel());
    run_to_end(job, plane);
    // bgolly does not write where an RLE pattern lies.
    const cw::Offset shift = plane.bounding_box().corner - theirs.bounding_box().corner;
    bench::require_same(plane.states() == theirs.translated(shift), "the cells of " + job.name);
}

/// bgolly's speed depends on its step, so its three attempts take the run in 1, 4 and 8 or 16 steps.
Run run_peer(const Job& job, std::size_t attempt) {
    const bool is_soup = job.folder.empty();
    const std::array<std::uint64_t, 3> steps{1, 4, is_soup ? 8U : 16U};
    const bench::GollyOptions options{.algorithm = job.algorithm,
                                      .generations = job.generations,
                                      .step = job.step != 0 ? job.step : job.generations / steps[attempt],
                                      .megabytes = megabytes};
    return is_soup ? bench::run_golly(soup(), options) : bench::run_golly(PeerFile(job).path(), options);
}

struct Result {
    Run ours;
    Run widest; // with the default kernel
    Run peer;
};

std::map<std::size_t, Result> results;

void keep_best(Run& best, const Run& run) {
    const bool first = best.peak_bytes == 0;
    best = {first ? run.seconds : std::min(best.seconds, run.seconds),
            run.population,
            first ? run.peak_bytes : std::min(best.peak_bytes, run.peak_bytes),
            {}};
}

/// The best of three for each program, taken in turn. It is measured once, since the geometric mean needs it again.
const Result& result(std::size_t job) {
    if (!results.contains(job)) {
        Result best;
        for (std::size_t attempt = 0; attempt < 3; ++attempt) {
            keep_best(best.ours, run_ours(job, bench::target_kernel()));
            keep_best(best.widest, run_ours(job, cw::best_kernel()));
            keep_best(best.peer, run_peer(jobs[job], attempt));
            bench::require_same(best.ours.population == best.peer.population &&
                                    best.widest.population == best.peer.population,
                                "the population of " + jobs[job].name);
        }
        if (!jobs[job].is_conway()) {
            check_cells(jobs[job]);
        }
        results[job] = best;
    }
    return results[job];
}

double geometric_mean(std::size_t first, Run Result::* side) {
    double product = 1.0;
    for (std::size_t job = first; job < first + patterns; ++job) {
        product *= (result(job).*side).seconds;
    }
    return std::pow(product, 1.0 / patterns);
}

void print_memory() {
    if (results.empty() || results.begin()->first >= 2 * patterns) {
        return;
    }
    std::printf("\n%-72s %11s %11s\n", "Peak resident memory", "ours", "beside");
    for (const auto& [job, measured] : results) {
        if (job < 2 * patterns) {
            std::printf("%-72s %8.1f MB %8.1f MB  target no more: %s\n", jobs[job].name.c_str(),
                        static_cast<double>(measured.ours.peak_bytes) / 1e6,
                        static_cast<double>(measured.peer.peak_bytes) / 1e6,
                        measured.ours.peak_bytes <= measured.peer.peak_bytes ? "met" : "MISSED");
        }
    }
}

template <class Seconds>
void add_sides(const std::string& name, double items, Seconds seconds) {
    bench::add_self_timed(name + "/plane", items, [=] { return seconds(&Result::ours); })->Repetitions(1);
    bench::add_self_timed(name + "/plane_widest", items, [=] { return seconds(&Result::widest); })->Repetitions(1);
    bench::add_self_timed(name + "/bgolly", items, [=] { return seconds(&Result::peer); })->Repetitions(1);
}

void add_job(std::size_t job, const std::string& name, const std::string& title, double target) {
    add_sides(name, static_cast<double>(jobs[job].generations),
              [job](Run Result::* side) { return (result(job).*side).seconds; });
    bench::compare(title, name + "/plane", name + "/bgolly", target);
}

/// Five long runs, and their geometric mean.
void add_long_runs(std::size_t first, const std::string& prefix) {
    const std::string beside = ", beside " + jobs[first].algorithm;
    for (std::size_t job = first; job < first + patterns; ++job) {
        add_job(job, prefix + jobs[job].name, jobs[job].name + beside, 1.0);
    }
    const std::string mean = prefix + "geometric_mean";
    add_sides(mean, 1.0, [first](Run Result::* side) { return geometric_mean(first, side); });
    bench::compare("Geometric mean of the five" + beside, mean + "/plane", mean + "/bgolly", 2.0);
    bench::compare("The same with the default kernel, beside the kernel for targets", mean + "/plane_widest",
                   mean + "/plane");
}

/// Times a generation a call from a built-in pattern, with and without a count after each.
void add_counting(const std::string& name, int generations, double target) {
    for (const bool counts : {true, false}) {
        bench::add("population/" + name + (counts ? "/counted" : "/uncounted"), [=](benchmark::State& state) {
            while (state.KeepRunning()) {
                cw::life::Plane plane(cw::life::Conway{}, cw::life::named_pattern(name),
                                      {.kernel = bench::target_kernel()});
                for (int g = 0; g < generations; ++g) {
                    plane.advance();
                    benchmark::DoNotOptimize(counts ? plane.population() : 0);
                }
                bench::require_same(plane.population() == plane.pattern().population(), "the population of " + name);
            }
            state.SetItemsProcessed(state.iterations() * generations);
        });
    }
    bench::compare(name + ", a generation and a count a call, beside no count", "population/" + name + "/counted",
                   "population/" + name + "/uncounted", target);
}

} // namespace

void bench::define() {
    if (const char* request = std::getenv("CELLWISE_PLANE_JOB")) {
        std::size_t job = 0;
        int kernel = 0;
        std::istringstream(request) >> job >> kernel;
        run_here(jobs.at(job), static_cast<cw::Kernel>(kernel));
        std::exit(0);
    }
    add_counting("acorn", 5206, 0.8);
    add_counting("gosper-gun", 10'000, 0.8);
    if (!has_golly() || !has_peer("Golly's collection (set GOLLY_PATTERNS)", "test -f '" + jobs[0].file() + "'")) {
        return;
    }
    add_long_runs(0, "");
    add_job(soup_job, "soup", "4096 x 4096 soup, 1,000 generations, beside QuickLife", 0.5);
    add_job(single_steps_job, "single_steps", "Turing machine, a generation a call, beside HashLife", 0.0);
    add_long_runs(first_table_job, "tables/");
    for (std::size_t job = single_steps_job + 1; job < jobs.size(); ++job) {
        const Job& other = jobs[job];
        const std::string name =
            other.name + (other.rule ? " as " + *other.rule : "") + (other.step == 1 ? ", a generation a call" : "");
        add_job(job, "families/" + name, name + ", beside " + other.algorithm, 0.0);
    }
    std::atexit(print_memory);
}
