// What `exact` returns.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/table.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk {

/// The probabilities and expected counts of one walk. In a finite space, the grids have the walker's extent.
struct Expectation {
    /// Where the walker is after the last step, as `FinalPositions` counts it. It sums to 1 - `absorbed`.
    Grid<double> distribution;
    /// As `Visits` and `Catches` count them.
    Grid<double> visits;
    Grid<double> catches;
    double total_catches = 0.0;
    /// The probability of each `Ending` by the last step.
    double arrived = 0.0;
    double absorbed = 0.0;
    /// The steps that all this is for: fewer than were asked for only if `stopped`.
    std::uint64_t steps = 0;
    bool stopped = false;
    double returned = 0.0;
    /// With `by_step`, for each time from 0: the probability of not having ended, and of arriving or returning just
    /// then. They stop early once every walk has ended.
    std::vector<double> survival{};
    std::vector<double> arrivals{};

    /// A row for each time: `time`, `survival` and `arrivals`.
    [[nodiscard]] Table table() const {
        if (survival.empty() || survival.size() != arrivals.size()) {
            detail::fail({"an exact answer has a table only if `by_step` was set"});
        }
        std::vector<double> cells;
        for (std::size_t time = 0; time < survival.size(); ++time) {
            cells.insert(cells.end(), {static_cast<double>(time), survival[time], arrivals[time]});
        }
        return detail::make_table({"time", "survival", "arrivals"}, cells);
    }

    /// A structured binding takes the members up to `stopped`.
    template <std::size_t I>
    [[nodiscard]] const auto& get() const& {
        return std::get<I>(std::tie(distribution, visits, catches, total_catches, arrived, absorbed, steps, stopped));
    }

    template <std::size_t I>
    [[nodiscard]] auto& get() & {
        return detail::as_mutable(std::as_const(*this).template get<I>());
    }

    template <std::size_t I>
    [[nodiscard]] auto&& get() && {
        return std::move(get<I>());
    }
};

namespace detail {

/// The same for a walker in a `Space`, where a site need not be a cell of the grids.
template <class Site>
struct ExpectationAt : Expectation {
    /// From `distribution` and `visits`. Both are 0 for a site that the walk cannot reach.
    [[nodiscard]] double probability(const Site& site) const { return value(distribution, site); }
    [[nodiscard]] double visits_to(const Site& site) const { return value(visits, site); }

private:
    friend Access;

    [[nodiscard]] double value(const Grid<double>& grid, const Site& site) const {
        const std::optional<std::size_t> index = locate_(site);
        return index && *index < grid.size() ? grid.data()[*index] : 0.0;
    }

    std::function<std::optional<std::size_t>(const Site&)> locate_; // a site's place in the grids, if it has one
};

} // namespace detail
} // namespace cellwise::walk

template <>
struct std::tuple_size<cellwise::walk::Expectation> : std::integral_constant<std::size_t, 8> {};

template <std::size_t I>
struct std::tuple_element<I, cellwise::walk::Expectation>
    : std::remove_reference<decltype(std::declval<cellwise::walk::Expectation&>().get<I>())> {};
