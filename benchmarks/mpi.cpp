// Each job shared among the processes, beside every process doing all of it alone at the same time. Start it with
// mpirun.
#include "support/bench.hpp"
#include "support/mdp_models.hpp"

#include <cellwise/life/soup.hpp>
#include <cellwise/mpi.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cw = cellwise;

namespace {

/// What this process has sent to others, counted through MPI's profiling interface.
struct Traffic {
    double messages = 0;
    double bytes = 0;
    double reductions = 0;
    double one_sided = 0;
} traffic;

int rank = 0;
int processes = 1;

double over_all(double mine, MPI_Op operation) {
    PMPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return mine;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// `alone` and `shared` each do the whole job, after a `prepare` that is not timed. `shared` returns its steps.
struct Job {
    std::string name;
    std::function<void()> alone;
    std::function<double()> shared;
    std::function<bool()> agree;
    std::function<void(bool whole)> prepare = [](bool) {};
};

/// The separate runs' rates are added. The first to finish waits busily, so the last never has the machine to itself.
double seconds_side_by_side(const Job& job) {
    job.prepare(true);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    job.alone();
    const double mine = MPI_Wtime() - start;
    return 1 / over_all(1 / mine, MPI_SUM);
}

double seconds_shared(const Job& job, double& steps) {
    job.prepare(false);
    MPI_Barrier(MPI_COMM_WORLD);
    traffic = {};
    const double start = MPI_Wtime();
    steps = job.shared();
    return over_all(MPI_Wtime() - start, MPI_MAX);
}

void measure(const Job& job, std::string_view filter) {
    constexpr int repetitions = 7;
    if (job.name.find(filter) == std::string::npos) {
        return;
    }
    double steps = 1;
    const double one_peak = bench::peak_bytes([&] { seconds_side_by_side(job); });
    const double peak = over_all(bench::peak_bytes([&] { seconds_shared(job, steps); }), MPI_MAX);
    bench::require_same(job.agree(), job.name);
    std::vector<double> times;
    std::vector<double> ratios;
    for (int i = 0; i < repetitions; ++i) {
        const double separate = seconds_side_by_side(job);
        times.push_back(seconds_shared(job, steps));
        ratios.push_back(separate / times.back());
    }
    if (rank == processes - 1) {
        std::printf("%-34s %7.3f %5.2f (%.2f-%.2f) %7.1f %5.2f %6.0f %8.1f %10.0f %10.1f %9.1f\n", job.name.c_str(),
                    median(times), median(ratios), std::ranges::min(ratios), std::ranges::max(ratios), peak / 1e6,
                    peak / one_peak, steps, traffic.messages / steps, traffic.bytes / steps, traffic.reductions / steps,
                    traffic.one_sided / steps);
        std::fflush(stdout);
    }
}

template <class Alone, class Shared>
void measure_ranges(const std::string& name, Alone alone, Shared shared, std::string_view filter) {
    decltype(alone()) one;
    decltype(alone()) many;
    measure({name, [&] { one = alone(); }, [&] { return many = shared(), 1.0; }, [&] { return one == many; }}, filter);
}

void measure_walks(const std::string& name, cw::Extent extent, cw::walk::SimulateOptions options,
                   std::string_view filter) {
    using cw::walk::Catches, cw::walk::CatchesPerWalk;
    const cw::walk::Walker trainer(extent, extent.centre(), cw::walk::Uniform{}, cw::Clamp{},
                                   {.catch_probability = 0.15});
    measure_ranges(
        name, [&] { return cw::walk::simulate(trainer, options, Catches{}, CatchesPerWalk{}); },
        [&] { return cw::mpi::simulate(MPI_COMM_WORLD, trainer, options, Catches{}, CatchesPerWalk{}); }, filter);
}

/// Each word of the soup follows from its number, so that a process can make just its band.
cw::BitGrid soup_rows(std::int64_t first, std::int64_t rows, std::int64_t cols) {
    struct NumberedWords {
        using result_type = std::uint64_t; // NOLINT(readability-identifier-naming)
        std::uint64_t word;

        static constexpr result_type min() { return 0; }
        static constexpr result_type max() { return ~result_type{0}; }
        result_type operator()() { return bench::scattered_bits(word++); }
    } rng{static_cast<std::uint64_t>(first * ((cols + 63) / 64))};
    return cw::life::soup({rows, cols}, rng);
}

template <class Edge>
void measure_board(const std::string& name, std::int64_t side, int generations, std::string_view filter) {
    const auto own = cw::mpi::share(MPI_COMM_WORLD, side);
    cw::life::Stepper stepper(cw::life::Conway{}, Edge{});
    cw::BitGrid board;
    cw::BitGrid band;
    const auto shared = [&] {
        double rounds = 0;
        cw::mpi::advance(MPI_COMM_WORLD, stepper, band, generations, [&](const cw::Progress&) { return ++rounds > 0; });
        return rounds;
    };
    const auto agree = [&] {
        bool same = true;
        for (std::int64_t row = 0; row < own.count; ++row) {
            same = same && std::ranges::equal(band.words(row), board.words(own.first + row));
        }
        return same;
    };
    const auto prepare = [&](bool whole) {
        stepper = cw::life::Stepper(cw::life::Conway{}, Edge{});
        (whole ? board : band) = whole ? soup_rows(0, side, side) : soup_rows(own.first, own.count, side);
    };
    measure({name, [&] { stepper.advance(board, generations); }, shared, agree, prepare}, filter);
}

/// As `RandomModel`, but a state leads only to the next few thousand.
struct BandedModel : bench::RandomModel {
    [[nodiscard]] auto outcomes(std::size_t state, std::size_t action) const {
        auto row = RandomModel::outcomes(state, action);
        for (cw::mdp::Outcome& outcome : row) {
            outcome.next_state = (state + outcome.next_state) % states;
        }
        return row;
    }
};

/// Both sides pack the model and solve it. `same_method` has the separate runs call `mpi::solve` too, each by itself.
template <class Model>
void measure_model(const std::string& name, const Model& model, double gamma, bool same_method,
                   std::string_view filter) {
    const cw::mdp::SolveOptions options{.gamma = gamma, .epsilon = 1e-6};
    cw::mdp::Solution one;
    cw::mdp::Solution many;
    const auto agree = [&] {
        bool same = one.converged && many.converged;
        const std::size_t first = cw::mpi::share(MPI_COMM_WORLD, model.num_states()).first;
        for (std::size_t i = 0; i < many.values.size(); ++i) {
            same = same && std::abs(many.values[i] - one.values[first + i]) <= one.error_bound + many.error_bound;
        }
        return same;
    };
    measure({name,
             [&] {
                 one = same_method ? cw::mpi::solve(MPI_COMM_SELF, model, options)
                                   : cw::mdp::solve(cw::mdp::TabularModel(model), options);
             },
             [&] { return static_cast<double>((many = cw::mpi::solve(MPI_COMM_WORLD, model, options)).iterations); },
             agree},
            filter);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Isend(const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                         MPI_Request* request) {
    traffic.messages += peer != rank ? 1 : 0;
    traffic.bytes += peer != rank ? count : 0;
    return PMPI_Isend(data, count, type, peer, tag, comm, request);
}

extern "C" int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm comm) {
    ++traffic.reductions;
    return PMPI_Allreduce(in, out, count, type, operation, comm);
}

extern "C" int MPI_Win_flush(int target, MPI_Win window) {
    ++traffic.one_sided;
    return PMPI_Win_flush(target, window);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    const std::string_view filter = argc > 1 ? argv[1] : "";
    if (rank == processes - 1) {
        std::printf(
            "%d processes on %s. The targets for two are a speed of 0.9, and on boards and models a memory of 0.6.\n"
            "Traffic is what the last process sends in a step: an exchange, a sweep, or a whole ensemble or search.\n\n"
            "%-34s %7s %17s %7s %5s %6s %8s %10s %10s %9s\n",
            processes, bench::cpu_name().c_str(), "Job", "Seconds", "Speed (range)", "Peak MB", "Memory", "Steps",
            "Messages", "Bytes", "Reductions", "One-sided");
    }
    measure_walks("walks, 40 x 46", {40, 46}, {.walks = 8'000'000, .steps = 250}, filter);
    measure_walks("walks, a short run", {40, 46}, {.walks = 200'000, .steps = 250}, filter);
    measure_walks("walks, 1000 x 1000", {1000, 1000}, {.walks = 200'000, .steps = 10'000}, filter);
    const cw::life::CensusOptions search{.soups = 8000};
    measure_ranges(
        "soups", [&] { return cw::life::census(cw::life::Conway{}, search); },
        [&] { return cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, search); }, filter);
    measure_board<cw::Dead>("board, 16384 dead", 16384, 256, filter);
    measure_board<cw::Wrap>("board, 16384 torus", 16384, 256, filter);
    measure_board<cw::Wrap>("board, 4096 torus", 4096, 1024, filter);
    measure_board<cw::Wrap>("board, 1024 torus", 1024, 1024, filter);
    measure_model("model, random", bench::RandomModel{200'000}, 0.99, false, filter);
    measure_model("model, banded", BandedModel{{200'000, 2000}}, 0.95, false, filter);
    measure_model("model, 300 x 300 lake", bench::random_lake(300), 0.99, false, filter);
    measure_model("model, that lake by one method", bench::random_lake(300), 0.99, true, filter);
    MPI_Finalize();
}
