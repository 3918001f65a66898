// Walls or targets, in the form that is quickest to test in their space.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/state_index.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/walk/detail/given_sites.hpp>
#include <cellwise/walk/space.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

namespace cellwise::walk::detail {

/// Adds a site to a fingerprint. Of a user's own type it adds nothing.
template <Space S>
void describe_site([[maybe_unused]] const typename S::Site& site, [[maybe_unused]] Fingerprint& print) {
    if constexpr (LatticeSpace<S>) {
        print.add_coordinates(site, S::dimensions);
    } else if constexpr (std::integral<typename S::Site>) {
        print(site);
    }
}

/// Holds a bit for each site, or a list, or a predicate.
template <Space S>
class SiteSet {
    using Traits = SpaceTraits<S>;
    using Site = S::Site;

public:
    /// Up to this many sites are compared one by one, which is quicker than looking one up.
    static constexpr std::size_t few = 8;

    SiteSet() = default;

    /// `what` names the set in errors.
    SiteSet(const S& space, GivenSites<Site, SiteRole::set> given, const char* what)
        : bits_(std::move(given.cells)), test_(std::move(given.test)) {
        if (has_bits()) {
            check_same_extent(Traits::extent(space), bits_.extent(), what);
        }
        Fingerprint print;
        for (std::int64_t row = 0; row < bits_.rows(); ++row) {
            print(bits_.words(row));
        }
        fingerprint_ = print(test_ != nullptr).value;
        for (const Site& site : given.list) {
            Traits::check(space, site, "among the walls and targets,");
            if (const std::size_t before = listed_.states().size(); listed_.insert(site) == before) {
                Fingerprint one;
                describe_site<S>(site, one);
                fingerprint_ += one.value; // so that their order does not matter
            }
        }
        if constexpr (Traits::finite) {
            pack_long_list(space);
        }
    }

    [[nodiscard]] bool empty() const { return !has_bits() && listed().empty() && !test_; }
    [[nodiscard]] bool has_bits() const { return bits_.extent() != Extent{}; }
    [[nodiscard]] const BitGrid& bits() const { return bits_; }
    [[nodiscard]] std::span<const Site> listed() const { return listed_.states(); }
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

    /// How many sites of a finite space it holds.
    [[nodiscard]] std::uint64_t count(const S& space) const {
        std::uint64_t found = bits_.population() + listed().size();
        for (const Position cell : (test_ ? Traits::extent(space) : Extent{}).positions()) {
            found += std::uint64_t{contains(space, Traits::site(space, cell))};
        }
        return found;
    }

    /// `site` must be in the space.
    [[nodiscard]] CELLWISE_INLINE bool contains([[maybe_unused]] const S& space, const Site& site) const {
        if constexpr (Traits::finite) {
            if (bits_.rows() != 0) {
                return unchecked(bits_, Traits::cell(space, site));
            }
        }
        const Site copy = site; // Taking the address of the site itself would keep it out of registers.
        return find_without_bits({&copy, 1}) != 0;
    }

    /// A bit for each of up to 32 sites, which is set if that site is listed or passes the predicate.
    [[nodiscard]] CELLWISE_NOINLINE std::uint32_t find_without_bits(std::span<const Site> sites) const {
        if (test_) {
            return test_(sites);
        }
        std::uint32_t found = 0;
        for (std::size_t i = 0; i < sites.size(); ++i) {
            const bool is_listed = listed().size() <= few
                                       ? std::find(listed().begin(), listed().end(), sites[i]) != listed().end()
                                       : listed_.find(sites[i]) != listed_.absent;
            found |= std::uint32_t{is_listed} << i;
        }
        return found;
    }

private:
    /// Replaces a long list by bits, unless those would take much more memory.
    void pack_long_list(const S& space) {
        constexpr double cells_for_each_listed = 1 << 14;
        const Extent extent = Traits::extent(space);
        const double cells = static_cast<double>(extent.rows) * (static_cast<double>(extent.cols) + 63);
        if (listed().size() > few && cells <= cells_for_each_listed * static_cast<double>(listed().size())) {
            bits_ = BitGrid(extent);
            for (const Site& site : listed()) {
                bits_.set(Traits::cell(space, site));
            }
            listed_ = {};
        }
    }

    BitGrid bits_;
    StateIndex<Site> listed_;
    std::function<std::uint32_t(std::span<const Site>)> test_;
    std::uint64_t fingerprint_ = 0;
};

} // namespace cellwise::walk::detail
