// The statistics of one whole number from each walk.
#pragma once

#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/table.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk {
namespace detail {

template <class T>
concept SignedNumber = std::signed_integral<T> || std::floating_point<T>;

} // namespace detail

/// The mean, extremes and histogram of the values added. It holds only integers, in at most 33 kB, and is the same
/// whatever the order of adding and merging.
class Tally {
public:
    /// A value, and the lowest-numbered walk that had it.
    struct Record {
        std::uint64_t value = 0;
        std::uint64_t walk = 0;
        friend bool operator==(const Record&, const Record&) = default;
    };

    /// How many values lay from `low` to `high`, both included.
    struct Bin {
        std::uint64_t low = 0;
        std::uint64_t high = 0;
        std::uint64_t count = 0;
        friend bool operator==(const Bin&, const Bin&) = default;
    };

    Tally() = default;
    Tally(const Tally&) = default;
    /// A tally that has been moved from is empty.
    Tally(Tally&& other) noexcept { swap(other); }
    Tally& operator=(Tally other) noexcept {
        swap(other);
        return *this;
    }
    ~Tally() = default;

    /// Notes that walk number `walk` had `value`.
    void add(std::uint64_t value, std::uint64_t walk) {
        if (count() == 0 || value <= least_.value || value >= most_.value) {
            cover({value, walk}, {value, walk});
        }
        ++bins_[bin_of(value)];
        moments_.add(value);
    }

    /// The same for a signed or floating-point value. Throws `std::invalid_argument`, and changes nothing, unless it is
    /// a whole number from 0 to 2^64 - 1.
    template <detail::SignedNumber Value, std::convertible_to<std::uint64_t> Walk = std::uint64_t>
    void add(Value value, const Walk& walk) {
        bool whole = value >= 0;
        if constexpr (std::floating_point<Value>) {
            whole = whole && value < Value{0x1p64} && std::trunc(value) == value;
        }
        if (!whole) {
            detail::fail({"a tally takes whole numbers from 0 to 2^64 - 1, but walk ", static_cast<std::uint64_t>(walk),
                          " has ", value});
        }
        add(static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(walk));
    }

    void merge(const Tally& other) {
        if (other.count() > 0) {
            cover(other.least_, other.most_);
            for (std::size_t i = 0; i < other.bins_.size(); ++i) {
                bins_[bin_of(other.low_of(i))] += other.bins_[i];
            }
            moments_.merge(Moments(other.moments_));
        }
    }

    [[nodiscard]] std::uint64_t count() const { return moments_.count; }
    [[nodiscard]] Estimate mean() const { return moments_.estimate(); }

    /// Both throw `std::domain_error` if nothing was added.
    [[nodiscard]] Record least() const { return checked(least_); }
    [[nodiscard]] Record most() const { return checked(most_); }

    /// Bins of one width, from the least value to the most. The width is 1 if that takes at most 4,096 bins, and
    /// otherwise the least power of two that does.
    [[nodiscard]] std::vector<Bin> histogram() const {
        std::vector<Bin> bins(bins_.size());
        for (std::size_t i = 0; i < bins.size(); ++i) {
            bins[i] = {low_of(i), low_of(i + 1) - 1, bins_[i]};
        }
        return bins;
    }

    /// The histogram, with a row for each bin: `low`, `high` and `count`.
    [[nodiscard]] Table table() const {
        std::vector<double> cells;
        for (const auto& [low, high, number] : histogram()) {
            cells.insert(cells.end(),
                         {static_cast<double>(low), static_cast<double>(high), static_cast<double>(number)});
        }
        return detail::make_table({"low", "high", "count"}, cells);
    }

    /// For `to_bytes` and `from_bytes`.
    void serialize(auto& archive) {
        archive(moments_, least_.value, least_.walk, most_.value, most_.walk, shift_, bins_);
        archive.require(least_.value <= most_.value && shift_ == shift_for(least_.value, most_.value) &&
                        bins_.size() == (count() == 0 ? 0 : bin_of(most_.value) + 1) &&
                        (count() > 0 || most_.value == 0));
    }

    friend bool operator==(const Tally&, const Tally&) = default;

private:
    using Moments = detail::Moments;

    static constexpr std::uint64_t most_bins = 4096; // part of the format of saved ensembles

    void swap(Tally& other) noexcept {
        std::swap(moments_, other.moments_);
        std::swap(least_, other.least_);
        std::swap(most_, other.most_);
        std::swap(shift_, other.shift_);
        bins_.swap(other.bins_);
    }

    static unsigned shift_for(std::uint64_t least, std::uint64_t most) {
        unsigned shift = 0;
        while ((most >> shift) - (least >> shift) >= most_bins) {
            ++shift;
        }
        return shift;
    }

    [[nodiscard]] std::size_t bin_of(std::uint64_t value) const {
        return static_cast<std::size_t>((value >> shift_) - (least_.value >> shift_));
    }
    [[nodiscard]] std::uint64_t low_of(std::size_t bin) const { return ((least_.value >> shift_) + bin) << shift_; }

    [[nodiscard]] Record checked(Record record) const {
        if (count() == 0) {
            detail::fail<std::domain_error>({"a tally of no walks has no least or most"});
        }
        return record;
    }

    /// Widens the extremes to include these, and the bins with them.
    void cover(Record least, Record most) {
        if (count() > 0) {
            least = least.value < least_.value || (least.value == least_.value && least.walk < least_.walk) ? least
                                                                                                            : least_;
            most = most.value > most_.value || (most.value == most_.value && most.walk < most_.walk) ? most : most_;
        }
        const unsigned shift = shift_for(least.value, most.value);
        const std::uint64_t first = least.value >> shift;
        const auto size = static_cast<std::size_t>((most.value >> shift) - first + 1);
        if (shift != shift_ || size != bins_.size()) {
            std::vector<std::uint64_t> bins(size);
            for (std::size_t i = 0; i < bins_.size(); ++i) {
                bins[static_cast<std::size_t>((low_of(i) >> shift) - first)] += bins_[i];
            }
            bins_.swap(bins);
        }
        least_ = least;
        most_ = most;
        shift_ = shift;
    }

    Moments moments_;
    Record least_;
    Record most_;
    unsigned shift_ = 0; // a bin is 2^shift_ wide
    std::vector<std::uint64_t> bins_;
};

} // namespace cellwise::walk
