// What the tests of walks share.
#pragma once

#include "support/test.hpp"

#include <cellwise/walk.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace walk = cellwise::walk;

/// A test with a fixed seed that allows this many standard errors fails for one seed in 150,000.
constexpr double sigmas = 4.5;

#define CHECK_AGREES(estimate, expected)                                                                               \
    CHECK_LE(std::abs((estimate).mean - (expected)), sigmas*(estimate).standard_error)

/// Keeps every walk's summary, in the order in which it saw them.
template <class Summary>
struct SummariesOf {
    std::vector<Summary> all;

    void on_finish(const Summary& summary) { all.push_back(summary); }
    void merge(const SummariesOf& other) { all.insert(all.end(), other.all.begin(), other.all.end()); }
    [[nodiscard]] std::vector<Summary> sorted() const {
        auto copy = all;
        std::sort(copy.begin(), copy.end(), [](const auto& a, const auto& b) { return a.walk < b.walk; });
        return copy;
    }
    friend bool operator==(const SummariesOf& a, const SummariesOf& b) { return a.sorted() == b.sorted(); }
};

using Summaries = SummariesOf<walk::Summary>;

/// One set of observers serves most tests, which keeps them quick to compile.
using Everything = walk::Ensemble<walk::Visits, walk::Catches, walk::FinalPositions, walk::CatchesPerWalk,
                                  walk::SquaredDisplacement, walk::FirstPassage>;

Everything watch_everything(const auto& walker, const walk::SimulateOptions& options) {
    return walk::simulate(walker, options, walk::Visits{}, walk::Catches{}, walk::FinalPositions{},
                          walk::CatchesPerWalk{}, walk::SquaredDisplacement{}, walk::FirstPassage{});
}

/// Sets cells at random, but never the centre.
inline cw::BitGrid scatter(cw::Extent extent, cw::Stream& rng, double density) {
    cw::BitGrid grid(extent);
    for (const cw::Position p : extent.positions()) {
        grid.set(p, rng.chance(density) && p != extent.centre());
    }
    return grid;
}

inline cw::Grid<double> random_chances(cw::Extent extent, cw::Stream& rng) {
    cw::Grid<double> grid(extent);
    std::generate(grid.begin(), grid.end(), [&] { return static_cast<double>(rng.randint(0, 7)) / 7; });
    return grid;
}

inline cw::Grid<cw::Direction> random_plan(cw::Extent extent, cw::Stream& rng) {
    cw::Grid<cw::Direction> plan(extent);
    std::generate(plan.begin(), plan.end(), [&] { return static_cast<cw::Direction>(rng.randint(0, 40) / 10); });
    return plan;
}

/// Always takes the same step.
struct Always {
    cw::Offset step;
    cw::Offset operator()(auto& /*rng*/) const { return step; }
};
