#include "mpi/support.hpp"

#include <cellwise/mpi/census.hpp>
#include <cellwise/mpi/simulate.hpp>

#include <filesystem>
#include <fstream>

namespace {

namespace walk = cellwise::walk;

const walk::Walker trainer(cw::Extent{9, 11}, {4, 5}, walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.3});

auto alone(const walk::SimulateOptions& options) {
    return walk::simulate(trainer, options, walk::Catches{}, walk::CatchesPerWalk{});
}

auto shared(const walk::SimulateOptions& options, const cw::mpi::Checkpoint& checkpoint = {},
            MPI_Comm comm = MPI_COMM_WORLD) {
    return cw::mpi::simulate(comm, trainer, options, checkpoint, walk::Catches{}, walk::CatchesPerWalk{});
}

/// With no vector form, so that walks are handed out one at a time.
struct Rightwards {
    cw::Offset operator()(auto& /*rng*/) const { return {0, 1}; }
};

/// Counts the walks of the slow process, which waits in its first until it hears that the last of all has been run.
struct Dawdler {
    static constexpr std::uint64_t all_walks = 3000;

    int slow = 0;
    MPI_Request* news = nullptr;
    std::uint64_t walks = 0;

    void on_finish(const walk::Summary& summary) {
        if (summary.walk == all_walks - 1) {
            MPI_Send(nullptr, 0, MPI_BYTE, slow, 0, MPI_COMM_WORLD);
        }
        if (rank_in() == slow) {
            MPI_Wait(news, MPI_STATUS_IGNORE);
            ++walks;
        }
    }
    void merge(const Dawdler& other) { walks += other.walks; }
    void serialize(auto& archive) { archive(walks); }
};

bool windows_fail = false;
int windows_made = 0;

/// Runs its test twice: as usual, and as on a network that has no one-sided communication.
struct WithAndWithoutWindows {
    WithAndWithoutWindows() {
        SUBCASE("with windows") {}
        SUBCASE("without windows") { windows_fail = true; }
    }
    ~WithAndWithoutWindows() { windows_fail = false; }
};

} // namespace

/// MPI's profiling interface lets a program put this in the place of the library's own.
// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base, MPI_Win* window) {
    if (windows_fail) {
        MPI_Comm_call_errhandler(comm, MPI_ERR_WIN);
        return MPI_ERR_WIN;
    }
    ++windows_made;
    return PMPI_Win_allocate(size, unit, info, comm, base, window);
}

TEST_CASE_FIXTURE(WithAndWithoutWindows, "a shared ensemble is bit for bit that of one process") {
    for (const std::uint64_t walks : {0U, 1U, 2U, 77U, 20'000U}) {
        walk::SimulateOptions options{.walks = walks, .steps = 50, .seed = walks, .first_walk = 5};
        const std::string expected = to_bytes(alone(options));
        options.threads = 1 + rank_in() % 2;
        options.kernel = rank_in() == 2 ? cw::Kernel::scalar : cw::best_kernel();
        CHECK(to_bytes(shared(options)) == expected);
        CHECK(to_bytes(shared(options, ScratchCheckpoint(0))) == expected);
    }
}

TEST_CASE("groups of processes run different ensembles at once") {
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank_in() % 2, 0, &half);
    const walk::SimulateOptions options{.walks = 500, .steps = 20, .seed = static_cast<std::uint64_t>(rank_in() % 2)};
    const int windows_before = windows_made;
    CHECK(shared(options, {}, half) == alone(options));
    CHECK(windows_made == windows_before); // Open MPI 4.1 may give two groups' windows the same file.
    MPI_Comm_free(&half);
}

TEST_CASE("progress counts the steps of all the processes, and ends at their total") {
    cw::Progress last;
    bool rises = true;
    (void)shared({.walks = 30'000, .steps = 100, .on_progress = [&](const cw::Progress& now) {
                      rises = rises && now.done >= last.done && now.done <= now.total;
                      last = now;
                      return true;
                  }});
    CHECK(rises);
    CHECK(last.done == 3'000'000);
    CHECK(last.total == 3'000'000);
}

TEST_CASE_FIXTURE(WithAndWithoutWindows, "a slow process does not hold up the rest") {
    // With no window, process 0 must take part in each hand-out.
    for (int slow = windows_fail ? 1 : 0; processes() > 1 && slow < processes(); ++slow) {
        MPI_Request news = MPI_REQUEST_NULL;
        if (rank_in() == slow) {
            MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &news);
        }
        const auto run = cw::mpi::simulate(MPI_COMM_WORLD, walk::Walker(cw::Extent{3, 3}, {1, 1}, Rightwards{}),
                                           {.walks = Dawdler::all_walks, .steps = 1}, Dawdler{slow, &news});
        MPI_Wait(&news, MPI_STATUS_IGNORE);
        CHECK(run.walks == Dawdler::all_walks);
        CHECK(run.get<Dawdler>().walks <= 1);
    }
}

TEST_CASE_FIXTURE(WithAndWithoutWindows, "a stop on one process leaves them all with the same first walks") {
    for (const int culprit : {0, processes() - 1}) {
        const auto run = shared({.walks = 1ULL << 50, .steps = 100, .on_progress = stop_on(culprit, 1)});
        CHECK(run.stopped);
        CHECK(run.walks > 0);
        CHECK(same_everywhere(static_cast<double>(run.walks)));
        CHECK(run.observers == alone({.walks = run.walks, .steps = 100}).observers);
    }
}

TEST_CASE_FIXTURE(WithAndWithoutWindows,
                  "a stop does not wait for a walk that would never end, even if its process has nothing to do") {
    const auto run = shared(
        {.walks = 1, .steps = 1ULL << 50, .kernel = cw::Kernel::scalar, .on_progress = stop_on(processes() - 1, 1)});
    CHECK(run.stopped);
    CHECK(run.walks == 0);
}

TEST_CASE_FIXTURE(WithAndWithoutWindows, "an exception ends an ensemble on every process") {
    for (const int culprit : {0, processes() - 1}) {
        for (const std::uint64_t steps : {100ULL, 1ULL << 50}) {
            CHECK_FAILS(shared({.walks = 1ULL << 50, .steps = steps, .on_progress = throw_on(culprit, 0)}),
                        std::domain_error, "enough of that");
        }
    }
    CHECK_FAILS(shared({.walks = 9, .first_walk = is_last() ? ~0ULL : 0}), std::invalid_argument, "would pass");
    if (processes() > 1) {
        CHECK_FAILS(shared({.seed = is_last() ? 1U : 2U}), std::invalid_argument, "the same job");
    }
}

TEST_CASE("a checkpoint that can no longer be saved ends the run on every process") {
    const ScratchCheckpoint checkpoint(0);
    const auto spoil = [&](const cw::Progress& /*now*/) {
        if (rank_in() == 0 && std::filesystem::is_regular_file(checkpoint.path)) {
            std::filesystem::remove(checkpoint.path);
            std::filesystem::create_directory(checkpoint.path);
        }
        return true;
    };
    CHECK_FAILS(shared({.walks = 1ULL << 50, .steps = 100, .on_progress = spoil}, checkpoint), std::system_error,
                "cannot write");
}

TEST_CASE("an ensemble resumes with another number of processes") {
    const ScratchCheckpoint checkpoint(1000);
    const std::uint64_t saved =
        shared({.walks = 1ULL << 50, .steps = 100, .on_progress = stop_on(0, 1)}, checkpoint).walks;
    std::uint64_t first_reported = 0;
    const auto note = [&](const cw::Progress& now) {
        first_reported = first_reported == 0 ? now.done : first_reported;
        return true;
    };
    if (rank_in() == 0) {
        CHECK(shared({.walks = saved + 100, .steps = 100, .on_progress = note}, checkpoint, MPI_COMM_SELF).walks ==
              saved + 100);
        CHECK(first_reported >= saved * 100);
    }
    const walk::SimulateOptions all{.walks = saved + 1000, .steps = 100};
    CHECK(to_bytes(shared(all, checkpoint)) == to_bytes(alone(all)));
    CHECK(shared(all, checkpoint) == alone(all));
}

TEST_CASE("a checkpoint of another job is refused, and left as it was") {
    const ScratchCheckpoint checkpoint(1000);
    const walk::SimulateOptions options{.walks = 50, .steps = 10};
    (void)shared(options, checkpoint);
    CHECK_FAILS(shared({.walks = 50, .steps = 11}, checkpoint), std::invalid_argument, "cannot resume from");
    CHECK_FAILS(shared({.walks = 50, .steps = 10, .label = "other"}, checkpoint), std::invalid_argument,
                "different walkers");
    CHECK_FAILS(shared({.walks = 49, .steps = 10}, checkpoint), std::invalid_argument, "it holds 50 walks");
    CHECK_FAILS((void)cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, {}, checkpoint), std::invalid_argument,
                "census");
    if (rank_in() == 0) {
        std::ifstream file(checkpoint.path, std::ios::binary);
        const std::string bytes(std::istreambuf_iterator<char>(file), {});
        CHECK(walk::from_bytes<walk::Catches, walk::CatchesPerWalk>(bytes) == alone(options));
        std::filesystem::resize_file(checkpoint.path, bytes.size() - 1);
    }
    CHECK_FAILS(shared(options, checkpoint), std::invalid_argument, "damaged or cut short");
    CHECK_FAILS(shared(options, {checkpoint.path / "below a file"}), std::system_error, "below a file");
    CHECK_FAILS(shared(options, {checkpoint.path, -1}), std::invalid_argument, "0 or more");
}

TEST_CASE("a shared soup search is that of one process, and can be stopped and resumed") {
    // So few generations leave some soups unsettled.
    cw::life::CensusOptions options{.seed = 4, .first_soup = 10, .extent = {6, 6}, .max_generations = 200};
    for (const std::uint64_t soups : {0U, 2U, 400U}) {
        options.soups = soups;
        options.threads = 1 + rank_in() % 2;
        const cw::life::Census expected = cw::life::census(cw::life::Conway{}, options);
        CHECK(cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, options) == expected);
        CHECK((soups < 400 || expected.unsettled.size() > 3));
    }
    const ScratchCheckpoint checkpoint(0);
    options.soups = 1ULL << 50;
    options.on_progress = stop_on(processes() - 1, 20);
    const cw::life::Census part = cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, options, checkpoint);
    CHECK(part.stopped);
    options.soups = part.soups + 50;
    options.on_progress = nullptr;
    CHECK(cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, options, checkpoint) ==
          cw::life::census(cw::life::Conway{}, options));
    options.density = 0.4;
    CHECK_FAILS((void)cw::mpi::census(MPI_COMM_WORLD, cw::life::Conway{}, options, checkpoint), std::invalid_argument,
                "density 0.5");
}
