// What the library asks of the place where a walk happens.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/draws.hpp>
#include <cellwise/walk/detail/fingerprint.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace cellwise::walk {

/// Has a type `Site`, and numbers the neighbours of each site from 0 to `degree(site) - 1`. `neighbour(site, number)`
/// may return a `std::optional`, which is empty where the walk is absorbed. A space whose sites are the integers from 0
/// may say how many there are, with `size()`. Several threads may ask it at once.
template <class S>
concept Space =
    std::copy_constructible<S> && std::regular<typename S::Site> && requires(const S& space, const S::Site& site) {
        { space.degree(site) } -> std::integral;
        { space.neighbour(site, space.degree(site)) } -> std::convertible_to<std::optional<typename S::Site>>;
    };

namespace detail {

/// What a walk has for a displacement where there are no coordinates.
struct NoDisplacement {
    friend constexpr bool operator==(NoDisplacement, NoDisplacement) = default;
};

/// A site for an error message.
template <class Site>
std::string site_text(const Site& site) {
    if constexpr (std::integral<Site> || requires { std::string(to_string(site)); }) {
        return message({site});
    } else {
        return "(a site)";
    }
}

/// What the algorithms know of a space, from its `Space` members alone.
template <class S>
struct DefaultSpaceTraits {
    using Site = S::Site;
    /// What a policy returns: the number of a neighbour, or -1 to stay.
    using Move = std::int64_t;
    using Displacement = NoDisplacement;

    /// Whether sites have coordinates, and a move is a step to add to them.
    static constexpr bool lattice = false;
    /// Whether `extent`, `cell` and `site` lay the sites out as the cells of a grid, in which they can be counted.
    static constexpr bool finite = std::integral<Site> && requires(const S& space) { std::size_t(space.size()); };
    /// Whether there are `prefetch_site` and `prefetch_step`, so that many walks can wait for memory at once.
    static constexpr bool prefetches = false;

    static Extent extent([[maybe_unused]] const S& space) {
        if constexpr (finite) {
            return {1, static_cast<std::int64_t>(space.size())};
        } else {
            return {};
        }
    }

    CELLWISE_INLINE static Position cell(const S& /*space*/, const Site& site) {
        return {0, static_cast<std::int64_t>(site)};
    }
    static Site site(const S& /*space*/, Position cell) { return static_cast<Site>(cell.col); }

    CELLWISE_INLINE static bool contains([[maybe_unused]] const S& space, [[maybe_unused]] const Site& site) {
        if constexpr (finite) {
            return static_cast<std::uint64_t>(site) < static_cast<std::uint64_t>(space.size());
        } else {
            return true;
        }
    }

    /// Throws `std::out_of_range`, naming `what`, if the space has no such site.
    CELLWISE_INLINE static void check([[maybe_unused]] const S& space, [[maybe_unused]] const Site& site,
                                      [[maybe_unused]] const char* what) {
        if constexpr (finite) {
            if (!contains(space, site)) {
                fail<std::out_of_range>(
                    {what, " ", Site{site}, " is not one of the ", std::size_t(space.size()), " sites"});
            }
        }
    }

    /// `space.neighbour`, whatever integer type it takes. Throws `std::out_of_range` if that is not in the space.
    CELLWISE_INLINE static std::optional<Site> neighbour(const S& space, const Site& site, std::int64_t number) {
        std::optional<Site> found = space.neighbour(site, static_cast<decltype(space.degree(site))>(number));
        if (found) {
            check(space, *found, "the neighbour");
        }
        return found;
    }

    /// The number of the neighbour to which a simple walk goes, from a site that has one.
    template <Generator G>
    CELLWISE_INLINE static std::int64_t choose(const S& space, const Site& site, G& rng) {
        return draw_below(rng, static_cast<std::uint64_t>(space.degree(site)));
    }

    /// How likely `choose` is to return `number`.
    static double probability(const S& space, const Site& site, std::int64_t /*number*/) {
        return 1.0 / static_cast<double>(space.degree(site));
    }

    static void describe(const S& space, Fingerprint& print) { print("own space", extent(space).cols); }
};

/// A built-in space specialises this in its own header.
template <class S>
struct SpaceTraits : DefaultSpaceTraits<S> {};

template <class S>
concept LatticeSpace = Space<S> && SpaceTraits<S>::lattice;

template <class S>
concept FiniteSpace = Space<S> && SpaceTraits<S>::finite;

/// A site's number, in the row-major order of the space's extent.
template <FiniteSpace S>
CELLWISE_INLINE std::size_t index_of(const S& space, const typename S::Site& site) {
    return SpaceTraits<S>::extent(space).index(SpaceTraits<S>::cell(space, site));
}

} // namespace detail
} // namespace cellwise::walk
