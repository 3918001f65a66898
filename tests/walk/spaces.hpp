// What the tests of lattices, graphs and other spaces share.
#pragma once

#include "walk/support.hpp"

#include <cstdint>
#include <optional>

/// A user's space with no end: a line of teeth, each of which goes up for ever.
struct Comb {
    struct Site {
        int x = 0;
        int y = 0;
        friend bool operator==(const Site&, const Site&) = default;
    };

    [[nodiscard]] static int degree(Site at) { return at.y == 0 ? 3 : 2; }
    [[nodiscard]] static Site neighbour(Site at, int i) {
        return i == 0 ? Site{at.x, at.y + 1} : at.y > 0 ? Site{at.x, at.y - 1} : Site{at.x + 2 * i - 3, 0};
    }
};

/// A user's finite space, whose last site has a way out.
struct Corridor {
    using Site = int;
    int length = 1;

    [[nodiscard]] int size() const { return length; }
    [[nodiscard]] static int degree(int at) { return at == 0 ? 1 : 2; }
    [[nodiscard]] std::optional<int> neighbour(int at, int i) const {
        return i == 1 ? at - 1 : at + 1 < length ? std::optional(at + 1) : std::nullopt;
    }
};

/// One set of observers for each kind of space, which keeps the tests quick to compile.
template <class Walker>
auto watch(const Walker& walker, const walk::SimulateOptions& options) {
    const SummariesOf<typename Walker::Summary> summaries;
    using Where = std::remove_cvref_t<decltype(walk::detail::Access::rules(walker).space)>;
    if constexpr (walk::detail::FiniteSpace<Where>) {
        return walk::simulate(walker, options, summaries, walk::Survival{}, walk::Visits{});
    } else if constexpr (walk::detail::LatticeSpace<Where>) {
        return walk::simulate(walker, options, summaries, walk::Survival{}, walk::SquaredDisplacement{},
                              walk::MeanDisplacement{});
    } else {
        return walk::simulate(walker, options, summaries, walk::Survival{});
    }
}

/// The conformance test of a space: on every kernel and thread count, each walk is that of a lone walker.
template <class Walker>
void check_lone_walkers(const Walker& prototype, walk::SimulateOptions options) {
    options.kernel = cw::Kernel::scalar;
    const auto slowly = watch(prototype, options);
    const auto& summaries = std::get<0>(slowly.observers).all;
    REQUIRE(summaries.size() == options.walks);
    std::uint64_t differing = 0;
    for (std::uint64_t i = 0; i < options.walks; ++i) {
        Walker walker = prototype;
        cw::Stream steps(options.seed, i);
        cw::Stream luck(options.seed, i, 1);
        cw::Stream start(options.seed, i, 2);
        walker.reset(start);
        std::uint64_t catches = 0;
        while (walker.time() < options.steps && !walker.ended()) {
            walker.step(steps);
            catches += std::uint64_t{walker.try_catch(luck)};
        }
        const auto& seen = summaries[i];
        differing += std::uint64_t{seen.time != walker.time() || seen.position != walker.position() ||
                                   seen.displacement != walker.displacement() || seen.ending != walker.ending() ||
                                   seen.catches != catches};
    }
    CHECK(differing == 0);
    for (const cw::Kernel kernel : cw::available_kernels()) {
        CAPTURE(kernel);
        options.kernel = kernel;
        options.threads = options.threads.count() % 3 + 1;
        const auto run = watch(prototype, options);
        CHECK(run == slowly);
        CHECK((options.threads.count() > 1 || std::get<0>(run.observers).all == summaries)); // in order
    }
}

/// Compares the survival curve of an ensemble with that of `exact`.
void check_survival(const auto& walker, std::uint64_t steps) {
    constexpr std::uint64_t walks = 10'000;
    const auto curve = watch(walker, {.walks = walks, .steps = steps, .seed = 7}).template get<walk::Survival>();
    const auto expected = walk::exact(walker, {.steps = steps, .by_step = true});
    for (const std::uint64_t time : {std::uint64_t{0}, std::uint64_t{2}, steps / 2, steps}) {
        CAPTURE(time);
        const double p = time < expected.survival.size() ? std::min(expected.survival[time], 1.0) : 0.0;
        CHECK_LE(std::abs(curve.at(time).mean - p), sigmas * std::sqrt(p * (1 - p) / walks) + 1e-12);
    }
}
