// The forms in which a walker's options take walls, targets and starts.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/random/stream.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

template <class R, class Site>
concept RangeOfSites = !std::convertible_to<R, Site> && requires(const R& range) {
    { *std::ranges::begin(range) } -> std::convertible_to<Site>;
    requires !std::same_as<std::remove_cvref_t<decltype(*std::ranges::begin(range))>, bool>; // Flags are not sites.
    std::ranges::end(range);
};

/// Several coordinates that make up one site.
template <class Site, class... Numbers>
concept Coordinates = sizeof...(Numbers) > 1 && (std::integral<Numbers> && ...) &&
                      requires(Numbers... numbers) { Site{numbers...}; };

/// An integer of any type as a site, so that `{0, n - 1}` is no narrowing conversion.
template <class Site>
struct IntegerSite {
    template <std::convertible_to<Site> Integer>
        requires(!std::floating_point<Integer>)
    constexpr IntegerSite(Integer number) : site(static_cast<Site>(number)) {}

    constexpr operator Site() const { return site; }

    Site site;
};

template <class Site>
using SitesInBraces = std::initializer_list<std::conditional_t<std::integral<Site>, IntegerSite<Site>, Site>>;

struct Anywhere {};

enum class SiteRole : std::uint8_t { set, starts };

/// Converts from one site, and from several in braces or in a range. A set also converts from a `BitGrid` or a
/// predicate, and starts from `anywhere` or a function that draws one.
template <std::regular Site, SiteRole Role>
struct GivenSites {
    // g++ 12 can crash on a default member initialiser if it must work out for itself which of these throw.
    GivenSites() noexcept = default;
    GivenSites(const GivenSites&) = default;
    GivenSites(GivenSites&&) noexcept = default;
    GivenSites& operator=(const GivenSites&) = default;
    GivenSites& operator=(GivenSites&&) noexcept = default;
    ~GivenSites() noexcept = default;

    GivenSites(SitesInBraces<Site> sites) : list(sites.begin(), sites.end()), has_list(true) {}

    template <std::convertible_to<Site> One>
    GivenSites(const One& site) : list(1, static_cast<Site>(site)), has_list(true) {}

    template <RangeOfSites<Site> Range>
    GivenSites(const Range& sites) : has_list(true) {
        for (const auto& site : sites) {
            list.push_back(static_cast<Site>(site));
        }
    }

    template <class... Numbers>
        requires Coordinates<Site, Numbers...>
    GivenSites(Numbers... coordinates) : GivenSites(Site{coordinates...}) {}

    GivenSites(BitGrid bits)
        requires(Role == SiteRole::set)
        : cells(std::move(bits)) {}

    // The role is tested first, so that a generic lambda is not instantiated with the other role's argument.
    template <class Predicate>
        requires(Role == SiteRole::set) && std::predicate<Predicate, const Site&>
    GivenSites(Predicate predicate)
        : test([predicate = std::move(predicate)](std::span<const Site> sites) {
              std::uint32_t found = 0;
              for (std::size_t i = 0; i < sites.size(); ++i) {
                  found |= std::uint32_t{static_cast<bool>(predicate(sites[i]))} << i;
              }
              return found;
          }) {}

    GivenSites(Anywhere /*anywhere*/)
        requires(Role == SiteRole::starts)
        : is_anywhere(true) {}

    template <class Draw>
        requires(Role == SiteRole::starts) && std::invocable<Draw, Stream&>
    GivenSites(Draw function)
        : draw([function = std::move(function)](Stream& rng) { return static_cast<Site>(function(rng)); }) {}

    std::vector<Site> list;
    bool has_list = false; // even an empty one
    bool is_anywhere = false;
    BitGrid cells;
    /// A bit for each of up to 32 sites, so that one call serves a whole vector.
    std::function<std::uint32_t(std::span<const Site>)> test;
    std::function<Site(Stream&)> draw;
};

} // namespace cellwise::walk::detail
