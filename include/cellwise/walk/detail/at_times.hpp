// What the observers share that measure at chosen times.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/simd/lane_walks.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/observer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// How many coordinates a displacement has.
template <class T>
inline constexpr std::size_t axes_of = 0;
template <>
inline constexpr std::size_t axes_of<Offset> = 2;
template <std::size_t D>
inline constexpr std::size_t axes_of<Point<D>> = D;

/// A step or a summary on a lattice.
template <class T>
concept HasDisplacement = axes_of<decltype(T::displacement)> != 0;

/// Holds `Sums`, which have `merge`, for each time.
template <class Sums>
class AtTimes {
public:
    /// After 1, 2, 4, 8... steps, and after the last.
    AtTimes() = default;

    /// After each of these numbers of steps. Throws `std::invalid_argument` unless they rise from 1 or more.
    explicit AtTimes(std::vector<std::uint64_t> times) : times_(std::move(times)), chosen_(true) {
        check_times();
        sums_.resize(times_.size());
    }

    explicit AtTimes(std::initializer_list<std::uint64_t> times) : AtTimes(std::vector<std::uint64_t>(times)) {}

    [[nodiscard]] const std::vector<std::uint64_t>& times() const& { return times_; }
    [[nodiscard]] std::vector<std::uint64_t> times() const&& { return times_; }

    /// Throws `std::out_of_range` if a chosen time is past `steps`.
    void prepare(Extent /*extent*/, std::uint64_t steps) {
        if (!chosen_) {
            times_.clear();
            for (std::uint64_t time = 1; time != 0 && time < steps; time *= 2) {
                times_.push_back(time);
            }
            times_.insert(times_.end(), steps > 0 ? 1 : 0, steps);
        } else if (!times_.empty() && times_.back() > steps) {
            fail<std::out_of_range>({"walks of ", steps, " steps cannot be measured at time ", times_.back()});
        }
        sums_.assign(times_.size(), {});
        next_ = 0;
    }

protected:
    /// Throws `std::out_of_range` unless `time` is one of `times()`.
    [[nodiscard]] const Sums& sums_at(std::uint64_t time) const {
        const auto found = std::lower_bound(times_.begin(), times_.end(), time);
        if (found == times_.end() || *found != time) {
            fail<std::out_of_range>({"the walks were not measured at time ", time});
        }
        return sums_[static_cast<std::size_t>(found - times_.begin())];
    }

    /// The sums for a step at `time`, or null. It is quick where times come in order.
    CELLWISE_INLINE Sums* sums_for_step(std::uint64_t time) {
        if (next_ > times_.size() || (next_ > 0 && times_[next_ - 1] >= time)) {
            next_ = 0; // the times were moved away, or another walk has begun
        }
        while (next_ < times_.size() && times_[next_] < time) {
            ++next_;
        }
        return next_ < times_.size() && times_[next_] == time ? &sums_[next_] : nullptr;
    }

    /// Throws `std::invalid_argument` if the times differ.
    void merge_sums(const AtTimes& other) {
        if (other.times_ != times_) {
            fail({"walks that were measured at different times cannot be merged"});
        }
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            sums_[i].merge(other.sums_[i]);
        }
    }

    void serialize_sums(auto& archive) {
        archive(times_, chosen_, sums_);
        archive.require(times_.size() == sums_.size());
        check_times();
    }

    [[nodiscard]] bool same_sums(const AtTimes& other) const { return times_ == other.times_ && sums_ == other.sums_; }

private:
    void check_times() const {
        for (std::uint64_t before = 0; const std::uint64_t time : times_) {
            if (time <= std::exchange(before, time)) {
                fail({"the times to measure at must rise from 1 or more, which ", time, " does not"});
            }
        }
    }

    std::vector<std::uint64_t> times_;
    bool chosen_ = false;
    std::vector<Sums> sums_;
    std::size_t next_ = 0; // where the last search of `times_` ended
};

/// For an observer derived from `AtTimes` whose `on_step` reads only the time and the displacement. A block ends at
/// each of its times.
struct AtTimesTraits : BuiltInObserverTraits {
    static constexpr bool observes_blocks = true;

    static void on_block(auto& observer, const auto& batch) {
        if (std::binary_search(observer.times().begin(), observer.times().end(), batch.time())) {
            for_each_lane(batch.walks.occupied, [&](std::size_t lane) {
                if (const auto now = batch.summary(lane); now.time == batch.time() && now.ending != Ending::absorbed) {
                    observer.on_step(now);
                }
            });
        }
    }

    static std::uint64_t block_limit(const auto& observer, std::uint64_t time) {
        const auto next = std::upper_bound(observer.times().begin(), observer.times().end(), time);
        return next == observer.times().end() ? DefaultObserverTraits::block_limit(observer, time) : *next;
    }
};

} // namespace cellwise::walk::detail
