// What an ensemble of infinitely many walks would find.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/walk/detail/exact/site_walk.hpp>
#include <cellwise/walk/detail/exact/stencil_walk.hpp>
#include <cellwise/walk/expectation.hpp>
#include <cellwise/walk/policy.hpp>
#include <cellwise/walk/walker.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>

namespace cellwise::walk {

struct ExactOptions {
    std::uint64_t steps = 0;
    /// Counts steps.
    OnProgress on_progress{};
    /// Whether to keep `survival` and `arrivals`, which take 16 bytes a step.
    bool by_step = false;
    /// It can change the last digits of a result.
    Kernel kernel = best_kernel();
};

namespace detail {

/// Takes the steps on a `StencilWalk` or a `SiteWalk`.
template <class Site, class Method>
ExpectationAt<Site> take_exact_steps(Method&& walk, const ExactOptions& options) {
    ExpectationAt<Site> result;
    const auto record = [&](const StepTotals& totals) {
        result.arrived += totals.arrived;
        result.absorbed += totals.absorbed;
        result.returned += totals.returned;
        if (options.by_step && (result.survival.empty() || result.survival.back() > 0.0)) {
            result.survival.push_back(totals.survival);
            result.arrivals.push_back(totals.arrived + totals.returned);
        }
    };
    record(walk.begin());
    const std::uint64_t longest_pass = options.on_progress ? 1 : walk.longest_pass(); // It may stop after any step.
    for (bool go_on = true; go_on && result.steps < options.steps;) {
        std::array<StepTotals, longest_exact_pass> buffer{};
        const auto totals =
            std::span(buffer).first(static_cast<std::size_t>((std::min)(longest_pass, options.steps - result.steps)));
        if (!walk.over()) {
            walk.step(result.steps, totals);
            std::for_each(totals.begin(), totals.end(), record);
        }
        result.steps = walk.over() ? options.steps : result.steps + totals.size();
        go_on = report(options.on_progress, {.done = result.steps, .total = options.steps});
    }
    result.stopped = result.steps < options.steps;
    walk.finish(result);
    result.total_catches = std::accumulate(result.catches.begin(), result.catches.end(), 0.0);
    return result;
}

} // namespace detail

/// Follows the walk's distribution step by step, so its only error is rounding. A step costs the sites within reach
/// times the moves. On a lattice it needs 40 bytes a site, unless the moves depend on the place or may not cut corners.
/// For a walker in a `Space`, the result also has `probability(site)` and `visits_to(site)`.
///
/// Throws as `simulate` does, and `std::invalid_argument` if the policy's moves are not a probability distribution, if
/// a function draws the starts, or if the walk is to return to a start that is drawn. Throws `std::length_error` if it
/// spreads too far in a space that is not finite.
template <class Policy, class Where>
    requires ListsMoves<Policy, detail::SpaceOf<Where>>
[[nodiscard]] auto exact(const Walker<Policy, Where>& walker, const ExactOptions& options)
    -> std::conditional_t<Space<Where>, detail::ExpectationAt<typename detail::SpaceOf<Where>::Site>, Expectation> {
    using S = detail::SpaceOf<Where>;
    detail::check_ready(walker, options.steps);
    detail::checked_kernel(options.kernel);
    const auto& rules = detail::Access::rules(walker);
    if constexpr (detail::LatticeSpace<S> && !detail::MovesByPlace<Policy, S>) {
        if (!rules.checks_corners()) {
            const auto moves = detail::listed_moves(walker.policy(), rules.space, rules.start, 0);
            return detail::take_exact_steps<typename S::Site>(
                detail::StencilWalk<S>(rules, moves, options.steps, options.by_step, options.kernel), options);
        }
    }
    return detail::take_exact_steps<typename S::Site>(detail::SiteWalk<S, Policy>(rules, walker.policy()), options);
}

} // namespace cellwise::walk
