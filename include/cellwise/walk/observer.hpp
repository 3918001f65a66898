// What the library asks of something that watches an ensemble.
#pragma once

#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/position.hpp>
#include <cellwise/walk/lattice.hpp>
#include <cellwise/walk/terrain.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cellwise::walk {

/// A walker after one step. A step that leaves the grid is not shown.
struct Step {
    std::uint64_t walk = 0; ///< The walk's number.
    std::uint64_t time = 0; ///< 1 after the first step.
    Position position{};
    Offset displacement{}; ///< As `Walker::displacement`.
    bool caught = false;
};

/// A walker after its last step.
struct Summary {
    std::uint64_t walk = 0;
    std::uint64_t time = 0; ///< Fewer steps than were asked for only if the walk ended.
    Position position{};
    Offset displacement{};
    std::uint64_t catches = 0;
    Ending ending = Ending::none;

    friend bool operator==(const Summary&, const Summary&) = default;
};

/// What a walk has done so far. It is kept only for an observer that takes it.
struct Trail {
    /// How many distinct sites it has stood on, with the start.
    std::uint64_t sites = 1;
    /// How many free neighbours `SelfAvoiding` chose the last step from. Under any other policy it is 0.
    std::uint64_t choices = 0;
};

namespace detail {

/// `Step` and `Summary` in other spaces. In a finite one, `index` is the number of the site.
template <class Site, class Displacement>
struct StepAt {
    std::uint64_t walk = 0;
    std::uint64_t time = 0;
    Site position{};
    Displacement displacement{};
    bool caught = false;
    std::size_t index = 0;
};

template <class Site, class Displacement>
struct SummaryAt {
    std::uint64_t walk = 0;
    std::uint64_t time = 0;
    Site position{};
    Displacement displacement{};
    std::uint64_t catches = 0;
    Ending ending = Ending::none;
    std::size_t index = 0;

    friend bool operator==(const SummaryAt&, const SummaryAt&) = default;
};

template <class S>
concept Planar = LatticeSpace<S> && S::dimensions == 2;

template <Space S>
using StepIn = std::conditional_t<Planar<S>, Step, StepAt<typename S::Site, typename SpaceTraits<S>::Displacement>>;

template <Space S>
using SummaryIn =
    std::conditional_t<Planar<S>, Summary, SummaryAt<typename S::Site, typename SpaceTraits<S>::Displacement>>;

template <class O, class S, class... More>
concept TakesStep =
    requires(O& observer, const StepIn<S>& step, const More&... more) { observer.on_step(step, more...); };

template <class O, class S, class... More>
concept TakesSummary =
    requires(O& observer, const SummaryIn<S>& summary, const More&... more) { observer.on_finish(summary, more...); };

template <class O, class S>
concept StepNeedsTrail = !TakesStep<O, S> && TakesStep<O, S, Trail>;

template <class O, class S>
concept FinishNeedsTrail = !TakesSummary<O, S> && TakesSummary<O, S, Trail>;

template <class O, class S>
concept HasOnStep = TakesStep<O, S> || StepNeedsTrail<O, S>;

template <class O, class S>
concept HasOnFinish = TakesSummary<O, S> || FinishNeedsTrail<O, S>;

template <class O>
concept HasPrepare = requires(O& observer, Extent extent, std::uint64_t steps) { observer.prepare(extent, steps); };

template <class O>
concept HasMerge = std::copyable<O> && requires(O& observer, const O& other) { observer.merge(other); };

// NOLINTNEXTLINE(readability-identifier-naming): this is read as a sentence, in the compiler's error
struct an_observer_needs_merge_and_on_step_or_on_finish_taking_const_references {};

/// These reject a member that has the expected name but other parameters, which would otherwise never be called.
template <class O, class S>
concept OnStepTakesConstStep = HasOnStep<O, S> || !requires { &O::on_step; };

template <class O, class S>
concept OnFinishTakesConstSummary = HasOnFinish<O, S> || !requires { &O::on_finish; };

template <class O>
concept PrepareTakesExtentAndSteps = HasPrepare<O> || !requires { &O::prepare; };

} // namespace detail

/// Has `on_step(const Step&)`, `on_finish(const Summary&)` or both, and `merge(const O&)`, which adds what another copy
/// saw. Either may take a `const Trail&` too. If `on_step` returns an `Ending` other than `none`, the walk ends so. It
/// may have `prepare(Extent, steps)`, which is called before a copy sees anything.
///
/// Each copy serves one thread, and sees whole walks, one after another. Which walks it sees varies from run to run, so
/// results are reproducible if merging does not depend on order: count in integers, or in an `Average`.
template <class O, class S = Lattice<2>>
concept Observer = detail::HasMerge<O> && (detail::HasOnStep<O, S> || detail::HasOnFinish<O, S>) &&
                   detail::OnStepTakesConstStep<O, S> && detail::OnFinishTakesConstSummary<O, S> &&
                   detail::PrepareTakesExtentAndSteps<O>;

} // namespace cellwise::walk
