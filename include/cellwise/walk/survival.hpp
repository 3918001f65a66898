// Observers of how long walks last.
#pragma once

#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/observer.hpp>
#include <cellwise/walk/table.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

namespace cellwise::walk {

/// The survival curve: the probability that a walk has not yet ended. It is known at every time up to 100, at each
/// later one with two significant digits (110, 120... 1000, 1100...), and at the last step. So it takes 720 bytes for
/// each factor of ten in time.
class Survival {
public:
    /// Any ending counts.
    Survival() = default;

    /// Only this one does, and a walk that ends in another way survives for ever. Throws `std::invalid_argument` for
    /// `Ending::none`.
    explicit Survival(Ending ending) : only_(ending) {
        if (ending == Ending::none) {
            detail::fail({"a survival curve needs an ending other than none"});
        }
    }

    /// The times at which the curve is known, from 0.
    [[nodiscard]] std::vector<std::uint64_t> times() const {
        std::vector<std::uint64_t> list{0};
        for (std::uint64_t gap = 1; list.back() < steps_;) {
            gap *= list.back() / gap == first_digits ? 10U : 1U;
            list.push_back(list.back() + (std::min)(gap, steps_ - list.back()));
        }
        return list;
    }

    /// The probability of not having ended after `time` steps. Throws `std::out_of_range` unless it is one of
    /// `times()`.
    [[nodiscard]] Estimate at(std::uint64_t time) const {
        const std::size_t bin = bin_of(time);
        if (time > steps_ || (time < steps_ && bin_of(time + 1) == bin)) {
            detail::fail<std::out_of_range>({"survival is known at time ", steps_,
                                             " and at earlier times with two significant digits, not at ", time});
        }
        const auto end = ended_.begin() + static_cast<std::ptrdiff_t>((std::min)(bin + 1, ended_.size()));
        return detail::proportion(walks_ - std::accumulate(ended_.begin(), end, std::uint64_t{0}), walks_);
    }

    /// The probability of ending within the steps allowed.
    [[nodiscard]] Estimate share() const { return detail::proportion(moments_.count, walks_); }

    /// The mean time, or nothing if any walk never ended: the mean of the others would be too low, by any amount.
    [[nodiscard]] std::optional<Estimate> mean() const {
        return walks_ > 0 && moments_.count == walks_ ? std::optional(moments_.estimate()) : std::nullopt;
    }

    /// A row for each time: `time`, `survival`, `standard_error` and `samples`.
    [[nodiscard]] Table table() const {
        return detail::table_of_estimates(times(), "survival", [this](std::uint64_t time) { return at(time); });
    }

    void prepare(Extent /*extent*/, std::uint64_t steps) {
        steps_ = steps;
        walks_ = 0;
        moments_ = {};
        ended_.assign(bin_of(steps) + 1, 0);
    }

    /// Throws `std::out_of_range` for a walk that is longer than `prepare` was told.
    template <class Shown = Summary>
    void on_finish(const Shown& summary) {
        add(only_ == Ending::none ? summary.ending != Ending::none : summary.ending == only_, summary.time);
    }

    /// Throws `std::invalid_argument` if the two count different endings, or walks of different lengths.
    void merge(const Survival& other) {
        if (other.only_ != only_ || other.steps_ != steps_) {
            detail::fail({"survival curves for different endings or numbers of steps cannot be merged"});
        }
        ended_.resize((std::max)(ended_.size(), other.ended_.size()));
        for (std::size_t bin = 0; bin < other.ended_.size(); ++bin) {
            ended_[bin] += other.ended_[bin];
        }
        walks_ += other.walks_;
        moments_.merge(detail::Moments(other.moments_));
    }

    void serialize(auto& archive) { archive.label("Survival")(only_, steps_, walks_, moments_, ended_); }
    friend bool operator==(const Survival&, const Survival&) = default;

protected:
    CELLWISE_INLINE void add(bool ended, std::uint64_t time) {
        if (ended) {
            ++ended_.at(bin_of(time));
            moments_.add(time);
        }
        ++walks_;
    }

private:
    static constexpr std::uint64_t first_digits = 100; // part of the format of saved ensembles

    /// The place in `times()` of the first that is not before `time`.
    CELLWISE_INLINE static std::size_t bin_of(std::uint64_t time) {
        std::uint64_t before = 0;
        for (; time > first_digits; time = (time - 1) / 10 + 1) {
            before += first_digits - first_digits / 10;
        }
        return static_cast<std::size_t>(before + time);
    }

    Ending only_ = Ending::none;
    std::uint64_t steps_ = 0;
    std::uint64_t walks_ = 0;
    detail::Moments moments_;
    std::vector<std::uint64_t> ended_;
};

/// Ends each walk when a step leaves it on its start, as `until_return` does, and is the `Survival` until then. A step
/// that stays put on the start is a return.
class FirstReturn : public Survival {
public:
    FirstReturn() : Survival(Ending::returned) {}
};

namespace detail {

template <>
struct ObserverTraits<Survival> : BuiltInObserverTraits {};

template <std::derived_from<FirstReturn> O>
struct ObserverTraits<O> : InheritedObserverTraits<O, FirstReturn> {
    static constexpr ObserverNeeds needs =
        InheritedObserverTraits<O, FirstReturn>::needs | ObserverNeeds{.returns = true};
};

} // namespace detail
} // namespace cellwise::walk
