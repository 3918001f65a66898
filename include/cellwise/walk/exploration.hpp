// Observers of how much of its space a walk explores.
#pragma once

#include <cellwise/walk/average.hpp>
#include <cellwise/walk/squared_displacement.hpp>
#include <cellwise/walk/survival.hpp>
#include <cellwise/walk/tally.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cellwise::walk {

/// A `Tally` of how many distinct sites each walk stood on, with its start.
class DistinctSites : public Tally {
public:
    void prepare(Extent /*extent*/, std::uint64_t /*steps*/) { *this = {}; }

    template <class Shown = Summary>
    void on_finish(const Shown& summary, const Trail& trail) {
        add(trail.sites, summary.walk);
    }

    void serialize(auto& archive) { Tally::serialize(archive.label("DistinctSites")); }
};

/// Ends each walk once it has stood on every site that is not a wall, and is the `Survival` until then.
class CoverTime : public Survival {
public:
    /// `simulate` then throws `std::invalid_argument` unless the space is finite.
    CoverTime() = default;

    /// Until it has stood on so many distinct sites, in any space. Throws `std::invalid_argument` for 0.
    explicit CoverTime(std::uint64_t sites) : sites_(sites), given_(true) {
        if (sites == 0) {
            detail::fail({"a cover time needs at least one site"});
        }
    }

    template <class Shown = Step>
    [[nodiscard]] Ending on_step(const Shown& /*step*/, const Trail& trail) const {
        return trail.sites >= sites_ ? Ending::stopped : Ending::none;
    }

    template <class Shown = Summary>
    void on_finish(const Shown& summary, const Trail& trail) {
        if (sites_ == 0) {
            detail::fail({"a CoverTime that is not passed to simulate itself needs a number of sites"});
        }
        add(trail.sites >= sites_, sites_ == 1 ? 0 : summary.time);
    }

    /// Throws `std::invalid_argument` if the numbers of sites or of steps differ.
    void merge(const CoverTime& other) {
        if (other.sites_ != sites_) {
            detail::fail({"the times to cover ", other.sites_, " and ", sites_, " sites cannot be merged"});
        }
        Survival::merge(other);
    }

    void serialize(auto& archive) {
        archive.label("CoverTime")(sites_, given_);
        Survival::serialize(archive);
    }

    friend bool operator==(const CoverTime&, const CoverTime&) = default;

private:
    template <class>
    friend struct detail::ObserverTraits;

    std::uint64_t sites_ = 0;
    bool given_ = false;
};

/// The `Average` of the greatest distance from the start that each walk on a lattice reached.
class FarthestExcursion : public Average {
public:
    void prepare(Extent /*extent*/, std::uint64_t /*steps*/) { *this = {}; }

    template <detail::HasDisplacement Shown = Step>
    void on_step(const Shown& step) {
        greatest_square_ = (std::max)(greatest_square_, detail::squared_length(step.displacement));
    }

    template <detail::HasDisplacement Shown = Summary>
    void on_finish(const Shown& /*summary*/) {
        add(std::sqrt(std::exchange(greatest_square_, 0.0)));
    }

    void serialize(auto& archive) { Average::serialize(archive.label("FarthestExcursion")); }

private:
    double greatest_square_ = 0.0;
};

namespace detail {

template <>
struct ObserverTraits<DistinctSites> : BuiltInObserverTraits {};

template <>
struct ObserverTraits<FarthestExcursion> : BuiltInObserverTraits {};

template <std::derived_from<CoverTime> O>
struct ObserverTraits<O> : InheritedObserverTraits<O, CoverTime> {
    template <class Policy>
    static void prepare(CoverTime& observer, const auto& rules) {
        if (observer.given_) {
            return;
        }
        using S = std::remove_cvref_t<decltype(rules.space)>;
        if constexpr (FiniteSpace<S>) {
            const Extent extent = checked_extent(rules.extent());
            observer.sites_ = extent.size() - (rules.walls == nullptr ? 0 : rules.walls->count(rules.space));
        } else {
            fail({"a space that is not finite cannot be covered: give CoverTime a number of sites"});
        }
    }
};

} // namespace detail
} // namespace cellwise::walk
