#include "walk/support.hpp"

#include <string>
#include <thread>

static_assert(walk::Observer<Summaries> && !walk::Observer<walk::Tally>);

namespace {

const walk::Walker<>& usual_trainer() {
    static const walk::Walker trainer({18, 16}, {9, 8}, walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.4});
    return trainer;
}

/// A user's observer with memory within a walk: the longest run of catches.
struct Streaks {
    walk::Tally longest;
    std::uint64_t run = 0;
    std::uint64_t best = 0;

    void on_step(const walk::Step& step) { best = std::max(best, run = step.caught ? run + 1 : 0); }
    void on_finish(const walk::Summary& summary) {
        longest.add(best, summary.walk);
        run = best = 0;
    }
    void merge(const Streaks& other) { longest.merge(other.longest); }
    void serialize(auto& archive) { archive(longest); }
};

/// Its `on_step` could never be called.
struct Mistyped : Summaries {
    void on_step(walk::Step& step);
};
static_assert(!walk::Observer<Mistyped>);

} // namespace

TEST_CASE("a seed gives the same counts on every platform") {
    const auto digest = [](const auto& walker) {
        return walk::detail::checksum(to_bytes(watch_everything(walker, {.walks = 200, .steps = 250, .seed = 1})));
    };
    CHECK(digest(usual_trainer()) == 12785500967402098769U);
    CHECK(digest(walk::Walker({9, 9}, {4, 4}, walk::Levy(1.3), cw::Wrap{})) == 10595182911556333170U);
    CHECK(walk::Levy(1.3).moves().back().probability == 0x1.6576062c8723ap-26);
}

TEST_CASE("threads and observers do not change a walk") {
    const walk::SimulateOptions options{.walks = 3000, .steps = 250, .seed = 2};
    const Everything whole = watch_everything(usual_trainer(), options);
    auto threaded = options;
    threaded.threads = 5;
    CHECK(watch_everything(usual_trainer(), threaded) == whole);
    CHECK(walk::simulate(usual_trainer(), options, walk::Visits{}).get<walk::Visits>() == whole.get<walk::Visits>());

    const auto [streaks, catches] = walk::simulate(usual_trainer(), threaded, Streaks{}, walk::Catches{}).observers;
    CHECK(catches == whole.get<walk::Catches>());
    CHECK(streaks.longest ==
          walk::simulate(usual_trainer(), options, Streaks{}, walk::Catches{}).get<Streaks>().longest);
    CHECK(streaks.longest.count() == 3000);
}

TEST_CASE("ranges merge into the whole run, by way of bytes") {
    const auto part = [](std::uint64_t first, std::uint64_t walks, std::uint64_t seed = 3) {
        const std::string bytes = to_bytes(
            watch_everything(usual_trainer(), {.walks = walks, .steps = 70, .seed = seed, .first_walk = first}));
        return walk::from_bytes<walk::Visits, walk::Catches, walk::FinalPositions, walk::CatchesPerWalk,
                                walk::SquaredDisplacement, walk::FirstPassage>(bytes);
    };
    Everything merged = watch_everything(usual_trainer(), {.walks = 100, .steps = 70, .seed = 3, .first_walk = 37});
    CHECK_FAILS(merged.merge(part(136, 5)), std::invalid_argument, "do not adjoin");
    CHECK_FAILS(merged.merge(part(0, 36)), std::invalid_argument, "do not adjoin");
    CHECK_FAILS(merged.merge(part(137, 5, 4)), std::invalid_argument, "from seed 4");
    const Everything smaller =
        watch_everything(walk::Walker({2, 2}, {0, 0}), {.steps = 70, .seed = 3, .first_walk = 137});
    CHECK_FAILS(merged.merge(smaller), std::invalid_argument, "not 2 x 2");
    const walk::Walker elsewhere({18, 16}, {0, 0}, walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.4});
    CHECK_FAILS(merged.merge(watch_everything(elsewhere, {.steps = 70, .seed = 3, .first_walk = 137})),
                std::invalid_argument, "different walkers");
    merged.merge(part(137, 63));
    merged.merge(part(0, 37));
    CHECK(merged == watch_everything(usual_trainer(), {.walks = 200, .steps = 70, .seed = 3}));
}

TEST_CASE("damaged or foreign bytes are refused") {
    const walk::Walker walker({2, 2}, {0, 0}, walk::Uniform{}, cw::Clamp{}, {.catch_probability = 0.5});
    const auto ensemble = walk::simulate(walker, {.walks = 9, .steps = 9}, Streaks{}, walk::Catches{});
    const std::string bytes = to_bytes(ensemble);
    const auto load = [](const std::string& some) { return walk::from_bytes<Streaks, walk::Catches>(some); };
    CHECK(load(bytes).get<Streaks>().longest == ensemble.get<Streaks>().longest);
    CHECK_FAILS(((void)walk::from_bytes<Streaks, walk::Visits>(bytes)), std::invalid_argument, "expected Visits");
    CHECK_FAILS((void)walk::from_bytes<Streaks>(bytes), std::invalid_argument, "these observers");
    int refused = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        CHECK_FAILS(load(bytes.substr(0, i)), std::invalid_argument, "cut short");
        std::string changed = bytes;
        changed[i] = static_cast<char>(changed[i] ^ 0x40);
        CHECK_FAILS(load(changed), std::invalid_argument, "damaged");

        // With the checksum put right, what loads must still be safe to use.
        changed = walk::detail::with_checksum(changed.substr(0, bytes.size() - 8));
        try {
            load(changed).get<Streaks>().longest.merge(ensemble.get<Streaks>().longest);
        } catch (const std::invalid_argument&) {
            ++refused;
        }
    }
    CHECK(refused >= 40); // every byte of the two labels, the histogram's size and the grid's two sides
}

TEST_CASE("bytes whose displacement times do not rise are refused, though their checksum is right") {
    walk::Ensemble<walk::SquaredDisplacement> ensemble{0, 0, 99, 0, false, {walk::SquaredDisplacement({'A', 'B'})}};
    std::get<0>(ensemble.observers).prepare({1, 1}, ensemble.steps);
    std::string changed = to_bytes(ensemble);
    changed.at(changed.find(std::string("A\0\0\0\0\0\0\0B", 9))) = 'C';
    changed = walk::detail::with_checksum(changed.substr(0, changed.size() - 8));
    CHECK_FAILS((void)walk::from_bytes<walk::SquaredDisplacement>(changed), std::invalid_argument, "which 66 does not");
}

TEST_CASE("progress rises to the total, on the calling thread") {
    for (const auto& [walks, steps] : {std::pair{20'000U, 100U}, std::pair{70U, 70'000U}}) {
        walk::SimulateOptions options{.walks = walks, .steps = steps, .threads = 3};
        const Everything quietly = watch_everything(usual_trainer(), options);
        std::vector<std::uint64_t> reports;
        options.on_progress = [&, caller = std::this_thread::get_id()](const cw::Progress& progress) {
            CHECK(std::this_thread::get_id() == caller);
            CHECK(progress.total == options.walks * options.steps);
            reports.push_back(progress.done);
            return true;
        };
        CHECK(watch_everything(usual_trainer(), options) == quietly);
        CHECK(std::is_sorted(reports.begin(), reports.end()));
        CHECK(reports.back() == options.walks * options.steps);
    }
}

TEST_CASE("a stopped run covers a whole range of walks") {
    for (const cw::Kernel kernel : {cw::Kernel::scalar, cw::best_kernel()}) {
        for (const std::uint64_t steps : {100U, 70'000U}) {
            const auto enough = [](const cw::Progress& progress) { return progress.done < 1'000'000; };
            Everything part = watch_everything(usual_trainer(), {.walks = 1'000'000'000'000,
                                                                 .steps = steps,
                                                                 .first_walk = 7,
                                                                 .threads = 2,
                                                                 .kernel = kernel,
                                                                 .on_progress = enough});
            CHECK(std::exchange(part.stopped, false));
            CHECK(part.walks > 0);
            CHECK(part == watch_everything(usual_trainer(), {.walks = part.walks, .steps = steps, .first_walk = 7}));
        }
    }
}

TEST_CASE("an endless walk reports progress and can be stopped") {
    for (const cw::Kernel kernel : {cw::Kernel::scalar, cw::best_kernel()}) {
        std::vector<std::uint64_t> reports;
        const auto thrice = [&](const cw::Progress& progress) {
            reports.push_back(progress.done);
            return reports.size() < 3;
        };
        const auto none = walk::simulate(
            usual_trainer(), {.steps = 1'000'000'000'000'000, .kernel = kernel, .on_progress = thrice}, walk::Visits{});
        REQUIRE(reports.size() == 3);
        CHECK(reports[2] > reports[1]);
        CHECK(none.stopped);
        CHECK(none.walks == 0);
        CHECK(none.get<walk::Visits>().counts() == cw::Grid<std::uint64_t>(18, 16));
    }
}

TEST_CASE("exceptions reach the caller from any thread, and end the others' walks") {
    const auto caller = std::this_thread::get_id();
    const auto fails_elsewhere = [caller](auto& /*rng*/) {
        return std::this_thread::get_id() == caller ? cw::Offset{} : throw std::runtime_error("from the policy");
    };
    walk::SimulateOptions endless{.walks = 64, .steps = 1'000'000'000'000'000, .threads = 3};
    CHECK_FAILS((void)walk::simulate(walk::Walker({2, 2}, {0, 0}, fails_elsewhere), endless), std::runtime_error,
                "from the policy");
    endless.on_progress = [](const cw::Progress&) -> bool { throw std::runtime_error("from the callback"); };
    CHECK_FAILS((void)watch_everything(usual_trainer(), endless), std::runtime_error, "from the callback");
}

TEST_CASE("simulate refuses what it cannot do") {
    CHECK_FAILS((void)watch_everything(usual_trainer(), {.walks = 2, .first_walk = ~std::uint64_t{0}}),
                std::invalid_argument, "2^64");
    auto stepped = usual_trainer();
    cw::Stream rng(0);
    stepped.step(rng);
    CHECK_FAILS((void)watch_everything(stepped, {}), std::invalid_argument, "not at time 1");
    CHECK_FAILS(walk::SquaredDisplacement({3, 3}), std::invalid_argument, "must rise");
    CHECK_FAILS(walk::SquaredDisplacement({9}).prepare({1, 1}, 8), std::out_of_range, "at time 9");
    CHECK_FAILS((void)walk::SquaredDisplacement({9}).at(8), std::out_of_range, "at time 8");
    CHECK_FAILS(walk::FirstPassage{walk::Ending::none}, std::invalid_argument, "needs an ending");
}
