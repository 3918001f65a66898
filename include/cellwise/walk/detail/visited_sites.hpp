// The sites that one walk has visited. It is reused from walk to walk.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/state_index.hpp>
#include <cellwise/walk/lattice.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::walk::detail {

/// A site in its window has a stamp, which says which walk was there last, so that little need be cleared. Any other
/// goes in a hash table. The window is a whole finite space, or the part of a lattice around the start.
template <Space S>
class VisitedSites {
    using Traits = SpaceTraits<S>;
    using Site = S::Site;

public:
    /// With no window.
    VisitedSites() = default;

    /// With a window that suits `walks` walks of `steps` steps.
    VisitedSites([[maybe_unused]] const S& space, std::uint64_t walks, std::uint64_t steps) {
        // Clearing this many stamps costs less than a step, and a hash table's entry is about as large.
        constexpr double stamps_for_each_step = 32;
        constexpr double most_stamps = 1 << 24;
        const auto length = static_cast<double>(steps);
        const double affordable = stamps_for_each_step * length * static_cast<double>((std::min)(walks, last_stamp));
        if constexpr (Traits::finite) {
            const Extent extent = Traits::extent(space);
            const double sites = static_cast<double>(extent.rows) * static_cast<double>(extent.cols);
            if (sites <= (std::min)(affordable, Traits::lattice ? most_stamps : sites)) {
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
        insert(space, start);
    }

    /// Returns whether `site` is new.
    CELLWISE_INLINE bool insert(const S& space, const Site& site) {
        std::size_t at = 0;
        if (!locate(space, site, at)) [[unlikely]] {
            return insert_other(site);
        }
        const bool is_new = stamps_[at] != static_cast<Stamp>(stamp_);
        stamps_[at] = static_cast<Stamp>(stamp_);
        return is_new;
    }

    [[nodiscard]] CELLWISE_INLINE bool contains(const S& space, const Site& site) const {
        std::size_t at = 0;
        return locate(space, site, at) ? stamps_[at] == static_cast<Stamp>(stamp_) : contains_other(site);
    }

private:
    /// A store to a character type could change anything, as far as the compiler knows.
    enum class Stamp : std::uint8_t {};
    static constexpr std::uint64_t last_stamp = 255;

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

    CELLWISE_NOINLINE bool insert_other(Site site) {
        const std::size_t before = others_.states().size();
        return others_.insert(site) == before;
    }

    [[nodiscard]] CELLWISE_NOINLINE bool contains_other(Site site) const {
        return others_.find(site) != others_.absent;
    }

    std::vector<Stamp> stamps_;
    std::uint64_t stamp_ = 0;
    bool whole_ = false;
    std::uint64_t width_ = 0;
    Site corner_{};
    StateIndex<Site> others_;
};

} // namespace cellwise::walk::detail
