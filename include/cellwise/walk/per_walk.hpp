// Observers that take one number from each walk.
#pragma once

#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/observer.hpp>
#include <cellwise/walk/tally.hpp>

#include <cstdint>
#include <optional>

namespace cellwise::walk {

/// A `Tally` of each walk's catches.
class CatchesPerWalk : public Tally {
public:
    void prepare(Extent /*extent*/, std::uint64_t /*steps*/) { *this = {}; }

    template <class Shown = Summary>
    void on_finish(const Shown& summary) {
        add(summary.catches, summary.walk);
    }

    void serialize(auto& archive) { Tally::serialize(archive.label("CatchesPerWalk")); }
};

/// How many steps walks took to end, as on a target or over an absorbing edge.
class FirstPassage {
public:
    /// Any ending counts.
    FirstPassage() = default;

    /// Only this one does. Throws `std::invalid_argument` for `Ending::none`.
    explicit FirstPassage(Ending ending) : only_(ending) {
        if (ending == Ending::none) {
            detail::fail({"a first passage needs an ending other than none"});
        }
    }

    /// The mean time, or nothing if any walk never arrived: the mean of the others would be too low, by any amount.
    [[nodiscard]] std::optional<Estimate> mean() const {
        return missed_ == 0 && times_.count() > 0 ? std::optional(times_.mean()) : std::nullopt;
    }

    /// The probability of arriving within the steps allowed.
    [[nodiscard]] Estimate share() const { return detail::proportion(times_.count(), times_.count() + missed_); }

    /// The times of those walks that did arrive.
    [[nodiscard]] const Tally& times() const& { return times_; }
    [[nodiscard]] Tally times() const&& { return times_; }

    /// The histogram of `times()`.
    [[nodiscard]] Table table() const { return times_.table(); }

    /// Walks that ran out of steps, or ended in the way that does not count.
    [[nodiscard]] std::uint64_t never_arrived() const { return missed_; }

    void prepare(Extent /*extent*/, std::uint64_t /*steps*/) {
        times_ = {};
        missed_ = 0;
    }

    template <class Shown = Summary>
    void on_finish(const Shown& summary) {
        if (only_ == Ending::none ? summary.ending != Ending::none : summary.ending == only_) {
            times_.add(summary.time, summary.walk);
        } else {
            ++missed_;
        }
    }

    /// Throws `std::invalid_argument` if the two count different endings.
    void merge(const FirstPassage& other) {
        if (other.only_ != only_) {
            detail::fail({"first passages to different endings cannot be merged"});
        }
        times_.merge(other.times_);
        missed_ += other.missed_;
    }

    void serialize(auto& archive) { archive.label("FirstPassage")(only_, times_, missed_); }
    friend bool operator==(const FirstPassage&, const FirstPassage&) = default;

private:
    Ending only_ = Ending::none;
    Tally times_;
    std::uint64_t missed_ = 0;
};

namespace detail {

template <>
struct ObserverTraits<CatchesPerWalk> : BuiltInObserverTraits {
    static constexpr ObserverNeeds needs{.catch_totals = true};
};

template <>
struct ObserverTraits<FirstPassage> : BuiltInObserverTraits {};

} // namespace detail
} // namespace cellwise::walk
