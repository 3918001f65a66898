// The observer of drift.
#pragma once

#include <cellwise/walk/average.hpp>
#include <cellwise/walk/detail/at_times.hpp>
#include <cellwise/walk/table.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace cellwise::walk {
namespace detail {

struct AxisAverages {
    void merge(const AxisAverages& other) {
        axes.resize((std::max)(axes.size(), other.axes.size()));
        for (std::size_t axis = 0; axis < other.axes.size(); ++axis) {
            axes[axis].merge(other.axes[axis]);
        }
    }

    void serialize(auto& archive) { archive(axes); }
    friend bool operator==(const AxisAverages&, const AxisAverages&) = default;

    std::vector<Average> axes; // empty if no walk lasted so long
};

} // namespace detail

/// The mean of each coordinate of the displacement on a lattice. It takes times, and counts walks, as
/// `SquaredDisplacement` does.
class MeanDisplacement : public detail::AtTimes<detail::AxisAverages> {
public:
    using AtTimes::AtTimes;

    /// Throws `std::out_of_range` unless `time` is one of `times()`, and the lattice has that axis.
    [[nodiscard]] Estimate at(std::uint64_t time, std::size_t axis) const {
        if (axis >= dimensions_) {
            detail::fail<std::out_of_range>({"there is no axis ", axis, " in ", dimensions_, " dimensions"});
        }
        const std::vector<Average>& axes = sums_at(time).axes;
        return axis < axes.size() ? axes[axis].mean() : Estimate{};
    }

    /// A row for each time: `time`, then `mean_0` and `standard_error_0` and so on for each axis, and `samples`.
    [[nodiscard]] Table table() const {
        std::vector<std::string> headings{"time"};
        for (std::size_t axis = 0; axis < dimensions_; ++axis) {
            headings.insert(headings.end(),
                            {detail::message({"mean_", axis}), detail::message({"standard_error_", axis})});
        }
        headings.emplace_back("samples");
        std::vector<double> cells;
        for (const std::uint64_t time : times()) {
            cells.push_back(static_cast<double>(time));
            Estimate found;
            for (std::size_t axis = 0; axis < dimensions_; ++axis) {
                found = at(time, axis);
                cells.insert(cells.end(), {found.mean, found.standard_error});
            }
            cells.push_back(static_cast<double>(found.samples));
        }
        return detail::make_table(std::move(headings), cells);
    }

    template <detail::HasDisplacement Shown = Step>
    void on_step(const Shown& step) {
        if (detail::AxisAverages* const sums = sums_for_step(step.time)) {
            dimensions_ = detail::axes_of<decltype(step.displacement)>;
            sums->axes.resize(dimensions_);
            for (std::size_t axis = 0; axis < dimensions_; ++axis) {
                sums->axes[axis].add(step.displacement[axis]);
            }
        }
    }

    /// Throws `std::invalid_argument` if the times differ.
    void merge(const MeanDisplacement& other) {
        merge_sums(other);
        dimensions_ = (std::max)(dimensions_, other.dimensions_);
    }

    void serialize(auto& archive) {
        constexpr std::size_t most_dimensions = 32;
        serialize_sums(archive.label("MeanDisplacement"));
        archive(dimensions_);
        archive.require(dimensions_ <= most_dimensions);
    }

    friend bool operator==(const MeanDisplacement& a, const MeanDisplacement& b) { return a.same_sums(b); }

private:
    friend detail::ObserverTraits<MeanDisplacement>;

    std::size_t dimensions_ = 0;
};

namespace detail {

template <>
struct ObserverTraits<MeanDisplacement> : AtTimesTraits {
    template <class Policy>
    static void prepare(MeanDisplacement& observer, const auto& rules) {
        observer.dimensions_ = rules.space.dimensions;
    }
};

} // namespace detail
} // namespace cellwise::walk
