// The sites that one walk has visited. It is reused from walk to walk.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/state_index.hpp>
#include <cellwise/walk/lattice.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// A site in its window has a stamp, which says which walk was there last, so that little need be cleared. Any other
/// goes in a hash table. The window is a whole finite space, or the part of a lattice around the start.
template <Space S>
class VisitedSites {
    using Traits = SpaceTraits<S>;
    using Site = S::Site;

    /// A store to a character type could change anything, as far as the compiler knows.
    enum class Stamp : std::uint8_t {};
    static constexpr std::uint64_t last_stamp = 255;

public:
    /// With no window.
    VisitedSites() = default;

    /// With a window that suits `walks` walks of `steps` steps.
    VisitedSites([[maybe_unused]] const S& space, std::uint64_t walks, std::uint64_t steps) {
        // Clearing this many stamps costs less than a step, and a hash table's entry is about as large.
        constexpr double stamps_for_each_step = 32;
        // Off a lattice no part of the space can be the window, so a whole one is worth more memory.
        constexpr double most_stamps = Traits::lattice ? 1 << 24 : 1 << 28;
        const auto length = static_cast<double>(steps);
        const double affordable = stamps_for_each_step * length * static_cast<double>((std::min)(walks, last_stamp));
        if constexpr (Traits::finite) {
            const Extent extent = Traits::extent(space);
            const double sites = static_cast<double>(extent.rows) * static_cast<double>(extent.cols);
            if (sites <= (std::min)(affordable, most_stamps)) {
                whole_ = true;
                stamps_.resize(extent.size());
                return;
            }
        }
        if constexpr (Traits::lattice) {
            constexpr double deviations = 8; // across the window, which a simple walk then seldom leaves
            const double widest = std::pow((std::min)(affordable, most_stamps), 1.0 / S::dimensions);
            // An odd width spreads a column over the sets of the cache.
            width_ = static_cast<std::uint64_t>((std::min)(deviations * std::sqrt(length / S::dimensions), widest));
            width_ -= width_ > 0 && width_ % 2 == 0 ? 1 : 0;
            std::size_t size = 1;
            for (std::size_t axis = 0; axis < S::dimensions; ++axis) {
                size *= static_cast<std::size_t>(width_);
            }
            stamps_.resize(size);
        }
    }

    /// The sites of the walk in progress. An inner loop keeps this in registers.
    class View {
    public:
        CELLWISE_INLINE explicit View(VisitedSites& sites)
            : others_(sites.others_), stamps_(sites.stamps_.data()), stamp_(static_cast<Stamp>(sites.stamp_)),
              whole_(sites.whole_), width_(sites.width_), corner_(sites.corner_) {}

        /// Returns whether `site` is new.
        CELLWISE_INLINE bool insert(const S& space, const Site& site) const {
            std::size_t at = 0;
            if (!locate(space, site, at)) [[unlikely]] {
                return insert_other(others_, site);
            }
            return std::exchange(stamps_[at], stamp_) != stamp_;
        }

        [[nodiscard]] CELLWISE_INLINE bool contains(const S& space, const Site& site) const {
            std::size_t at = 0;
            return locate(space, site, at) ? stamps_[at] == stamp_ : contains_other(others_, site);
        }

    private:
        /// Whether `site` is in the window, and if so where.
        CELLWISE_INLINE bool locate([[maybe_unused]] const S& space, [[maybe_unused]] const Site& site,
                                    [[maybe_unused]] std::size_t& at) const {
            if constexpr (Traits::finite) {
                if (whole_) {
                    at = index_of(space, site);
                    return true;
                }
            }
            bool inside = Traits::lattice;
            if constexpr (Traits::lattice) {
                CELLWISE_UNROLL
                for (std::size_t axis = 0; axis < S::dimensions; ++axis) {
                    const auto x = static_cast<std::uint64_t>(site[axis]) - static_cast<std::uint64_t>(corner_[axis]);
                    inside = inside && x < width_;
                    at = static_cast<std::size_t>(at * width_ + x);
                }
            }
            return inside;
        }

        CELLWISE_COLD static bool insert_other(StateIndex<Site>& others, Site site) {
            const std::size_t before = others.states().size();
            return others.insert(site) == before;
        }

        CELLWISE_NOINLINE static bool contains_other(const StateIndex<Site>& others, Site site) {
            return others.find(site) != others.absent;
        }

        StateIndex<Site>& others_;
        Stamp* stamps_;
        Stamp stamp_;
        bool whole_;
        std::uint64_t width_;
        Site corner_;
    };

    /// Forgets all sites but `start`.
    void begin(const S& space, const Site& start) {
        if (++stamp_ > last_stamp) {
            std::fill(stamps_.begin(), stamps_.end(), Stamp{});
            stamp_ = 1;
        }
        others_.clear();
        corner_ = start;
        if constexpr (Traits::lattice) {
            for (std::size_t axis = 0; axis < S::dimensions; ++axis) {
                corner_[axis] -= static_cast<std::int64_t>(width_ / 2);
            }
        }
        View(*this).insert(space, start);
    }

private:
    std::vector<Stamp> stamps_;
    std::uint64_t stamp_ = 0;
    bool whole_ = false;
    std::uint64_t width_ = 0;
    Site corner_{};
    StateIndex<Site> others_;
};

} // namespace cellwise::walk::detail
