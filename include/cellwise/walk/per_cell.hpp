// Observers that keep a count for each site of a finite space. Each takes 8 bytes a site for each thread.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/observer.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>

namespace cellwise::walk {
namespace detail {

template <class Derived>
class CellCounts { // NOLINT(bugprone-crtp-constructor-accessibility): the derived classes stay aggregates
public:
    /// Summed over all walks, in a grid of the walker's extent.
    [[nodiscard]] const Grid<std::uint64_t>& counts() const& { return counts_; }
    [[nodiscard]] Grid<std::uint64_t> counts() && { return std::move(counts_); }
    [[nodiscard]] Grid<std::uint64_t> counts() const&& { return counts_; }

    /// The count for a node of a graph, or for `lattice.index(site)`. Throws `std::out_of_range` if there is none.
    [[nodiscard]] std::uint64_t at(std::size_t index) const {
        if (index >= counts_.size()) {
            fail<std::out_of_range>({"site ", index, " is not one of the ", counts_.size(), " that were counted"});
        }
        return counts_.data()[index];
    }

    /// Throws `std::invalid_argument` for the extent of a space that is not finite.
    void prepare(Extent extent, std::uint64_t /*steps*/) {
        if (extent == Extent{}) {
            fail({"a count for each site needs a finite space, such as a lattice with sides and a boundary"});
        }
        counts_ = Grid<std::uint64_t>(extent);
    }

    /// Throws `std::invalid_argument` if the extents differ.
    void merge(const Derived& other) {
        check_same_extent(counts_.extent(), other.counts().extent(), "the counts to merge");
        for (std::size_t i = 0; i < counts_.size(); ++i) {
            counts_.data()[i] += other.counts().data()[i];
        }
    }

    friend bool operator==(const CellCounts&, const CellCounts&) = default;

protected:
    Grid<std::uint64_t>& cells() { return counts_; }

    /// The count for where a step or a summary stands.
    template <class Shown>
    CELLWISE_INLINE std::uint64_t& count_for(const Shown& shown) {
        if constexpr (requires { shown.index; }) {
            return counts_.data()[shown.index];
        } else {
            return unchecked(counts_, shown.position);
        }
    }

private:
    friend ObserverTraits<Derived>;
    Grid<std::uint64_t> counts_;
};

} // namespace detail

/// How often a walker stood on each cell after a step, one that stayed put included. The start does not count.
class Visits : public detail::CellCounts<Visits> {
public:
    template <class Shown = Step>
    void on_step(const Shown& step) {
        ++count_for(step);
    }

    void serialize(auto& archive) { archive.label("Visits")(cells()); }
};

/// How many catches were made on each cell.
class Catches : public detail::CellCounts<Catches> {
public:
    template <class Shown = Step>
    void on_step(const Shown& step) {
        count_for(step) += std::uint64_t{step.caught};
    }

    void serialize(auto& archive) { archive.label("Catches")(cells()); }
};

/// How many walks finished on each cell. Those that were absorbed are on none.
class FinalPositions : public detail::CellCounts<FinalPositions> {
public:
    /// The probability of finishing on `position`. Throws `std::out_of_range` if it is off the grid.
    [[nodiscard]] Estimate share(Position position) const { return detail::proportion(counts().at(position), walks_); }

    /// The same for a node of a graph, or for `lattice.index(site)`.
    template <std::integral Index>
    [[nodiscard]] Estimate share(Index index) const {
        return detail::proportion(at(static_cast<std::size_t>(index)), walks_);
    }

    void prepare(Extent extent, std::uint64_t steps) {
        CellCounts::prepare(extent, steps);
        walks_ = 0;
    }

    template <class Shown = Summary>
    void on_finish(const Shown& summary) {
        count_for(summary) += summary.ending == Ending::absorbed ? 0 : 1;
        ++walks_;
    }

    void merge(const FinalPositions& other) {
        CellCounts::merge(other);
        walks_ += other.walks_;
    }

    void serialize(auto& archive) { archive.label("FinalPositions")(cells(), walks_); }
    friend bool operator==(const FinalPositions&, const FinalPositions&) = default;

private:
    std::uint64_t walks_ = 0;
};

namespace detail {

/// Adds 1 to the count of each listed cell. It is unrolled by hand, with the loads first, because -O2 does not unroll
/// it and it takes a tenth of the time of an ensemble.
inline void count_cells(std::uint64_t* counts, std::span<const std::int32_t> cells) {
    std::size_t i = 0;
    for (; i + 4 <= cells.size(); i += 4) {
        const std::array four{cells[i], cells[i + 1], cells[i + 2], cells[i + 3]};
        ++counts[four[0]];
        ++counts[four[1]];
        ++counts[four[2]];
        ++counts[four[3]];
    }
    for (; i < cells.size(); ++i) {
        ++counts[cells[i]];
    }
}

struct PerCellTraits : BuiltInObserverTraits {
    static constexpr bool per_cell = true;
};

template <>
struct ObserverTraits<Visits> : PerCellTraits {
    static constexpr ObserverNeeds needs{.visited_cells = true};
    static constexpr bool observes_blocks = true;

    static void on_block(Visits& observer, const auto& batch) {
        count_cells(observer.counts_.data(), batch.visited_cells());
    }
};

template <>
struct ObserverTraits<Catches> : PerCellTraits {
    static constexpr ObserverNeeds needs{.catch_cells = true};
    static constexpr bool observes_blocks = true;

    static void on_block(Catches& observer, const auto& batch) {
        count_cells(observer.counts_.data(), batch.catch_cells());
    }
};

template <>
struct ObserverTraits<FinalPositions> : PerCellTraits {};

} // namespace detail
} // namespace cellwise::walk
