// The observer of mean squared displacement.
#pragma once

#include <cellwise/walk/detail/at_times.hpp>
#include <cellwise/walk/detail/uint384.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/table.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::walk {
namespace detail {

/// The squared length of a displacement, if it is short enough for that to fit 64 bits.
template <class Displacement>
CELLWISE_INLINE bool short_square(const Displacement& moved, std::uint64_t& square) {
    constexpr std::uint64_t limit = 1 << 28; // 32 such squares sum to 2^61
    std::uint64_t shifted = 0;
    square = 0;
    CELLWISE_UNROLL
    for (std::size_t axis = 0; axis < axes_of<Displacement>; ++axis) {
        const auto x = static_cast<std::uint64_t>(moved[axis]);
        shifted |= x + limit;
        square += x * x;
    }
    return shifted < 2 * limit;
}

template <class Displacement>
CELLWISE_COLD UInt384 long_square(Displacement moved) {
    UInt384 square;
    for (std::size_t axis = 0; axis < axes_of<Displacement>; ++axis) {
        const auto length = static_cast<std::uint64_t>(moved[axis] < 0 ? -moved[axis] : moved[axis]);
        square.add_product(length, length);
    }
    return square;
}

/// The same for any displacement, rounded.
template <class Displacement>
CELLWISE_INLINE double squared_length(const Displacement& moved) {
    std::uint64_t square = 0;
    return short_square(moved, square) ? static_cast<double>(static_cast<std::int64_t>(square))
                                       : long_square(moved).to_double();
}

} // namespace detail

/// The mean squared distance from the start on a lattice: after 1, 2, 4, 8... steps and the last, or at the times that
/// it is given, which must rise. Under `Wrap` it follows the unwrapped path. A walk that has ended drops out of later
/// times, as each estimate's `samples` shows.
class SquaredDisplacement : public detail::AtTimes<detail::Moments> {
public:
    using AtTimes::AtTimes;

    /// Throws `std::out_of_range` unless `time` is one of `times()`.
    [[nodiscard]] Estimate at(std::uint64_t time) const { return sums_at(time).estimate(); }

    /// A row for each time: `time`, `squared_displacement`, `standard_error` and `samples`.
    [[nodiscard]] Table table() const {
        return detail::table_of_estimates(times(), "squared_displacement",
                                          [this](std::uint64_t time) { return at(time); });
    }

    template <detail::HasDisplacement Shown = Step>
    void on_step(const Shown& step) {
        if (detail::Moments* const moments = sums_for_step(step.time)) {
            std::uint64_t square = 0;
            detail::short_square(step.displacement, square) ? moments->add(square)
                                                            : moments->add(detail::long_square(step.displacement));
        }
    }

    /// Throws `std::invalid_argument` if the times differ.
    void merge(const SquaredDisplacement& other) { merge_sums(other); }

    void serialize(auto& archive) { serialize_sums(archive.label("SquaredDisplacement")); }
    friend bool operator==(const SquaredDisplacement& a, const SquaredDisplacement& b) { return a.same_sums(b); }
};

namespace detail {

template <>
struct ObserverTraits<SquaredDisplacement> : AtTimesTraits {};

} // namespace detail
} // namespace cellwise::walk
