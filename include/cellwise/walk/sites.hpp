// Ways to name some of a space's sites: for walls, targets and starts.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/random/stream.hpp>
#include <cellwise/walk/detail/access.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk {
namespace detail {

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

/// One site, or a range of them.
template <class T, class Site>
concept ListOfSites = std::convertible_to<T, Site> || RangeOfSites<T, Site>;

template <class Site, ListOfSites<Site> T>
std::vector<Site> list_of(const T& sites) {
    std::vector<Site> list;
    if constexpr (std::convertible_to<T, Site>) {
        list.push_back(static_cast<Site>(sites));
    } else {
        for (const auto& site : sites) {
            list.push_back(static_cast<Site>(site));
        }
    }
    return list;
}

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

} // namespace detail

/// A set of sites. It converts from one site, from several in braces or in a range, from a predicate, and from a
/// `BitGrid` with a cell for each site. A predicate must always give the same answer for a site, from any thread.
template <std::regular Site>
class Sites {
public:
    // g++ 12 can crash on a default member initialiser if it must work out for itself which of these throw.
    Sites() noexcept = default;
    Sites(const Sites&) = default;
    Sites(Sites&&) noexcept = default;
    Sites& operator=(const Sites&) = default;
    Sites& operator=(Sites&&) noexcept = default;
    ~Sites() noexcept = default;

    Sites(detail::SitesInBraces<Site> sites) : list_(std::vector<Site>(sites.begin(), sites.end())) {}

    template <detail::ListOfSites<Site> List>
    Sites(const List& sites) : list_(detail::list_of<Site>(sites)) {}

    template <class... Numbers>
        requires detail::Coordinates<Site, Numbers...>
    Sites(Numbers... coordinates) : list_(std::vector<Site>{Site{coordinates...}}) {}

    Sites(BitGrid cells) : cells_(std::move(cells)) {}

    template <std::predicate<const Site&> Predicate>
    Sites(Predicate predicate)
        : test_([predicate = std::move(predicate)](std::span<const Site> sites) {
              std::uint32_t found = 0;
              for (std::size_t i = 0; i < sites.size(); ++i) {
                  found |= std::uint32_t{static_cast<bool>(predicate(sites[i]))} << i;
              }
              return found;
          }) {}

private:
    friend detail::Access;

    std::vector<Site> list_;
    BitGrid cells_;
    /// A bit for each of up to 32 sites, so that one call serves a whole vector.
    std::function<std::uint32_t(std::span<const Site>)> test_;
};

/// As `starts`: every site of a finite space that is not a wall, each equally often.
inline constexpr detail::Anywhere anywhere{};

/// Where walks start. It converts from sites in braces or in a range, of which each is equally likely, from `anywhere`,
/// and from a function that draws a site from a `Stream&`.
template <std::regular Site>
class Starts {
public:
    Starts() noexcept = default; // and the rest, as for `Sites`
    Starts(const Starts&) = default;
    Starts(Starts&&) noexcept = default;
    Starts& operator=(const Starts&) = default;
    Starts& operator=(Starts&&) noexcept = default;
    ~Starts() noexcept = default;

    Starts(detail::SitesInBraces<Site> sites) : list_(std::vector<Site>(sites.begin(), sites.end())) {}

    template <detail::ListOfSites<Site> List>
    Starts(const List& sites) : list_(detail::list_of<Site>(sites)) {}

    template <class... Numbers>
        requires detail::Coordinates<Site, Numbers...>
    Starts(Numbers... coordinates) : list_(std::vector<Site>{Site{coordinates...}}) {}

    Starts(detail::Anywhere /*anywhere*/) : anywhere_(true) {}

    template <std::invocable<Stream&> Draw>
    Starts(Draw draw) : draw_([draw = std::move(draw)](Stream& rng) { return static_cast<Site>(draw(rng)); }) {}

private:
    friend detail::Access;

    std::optional<std::vector<Site>> list_;
    bool anywhere_ = false;
    std::function<Site(Stream&)> draw_;
};

} // namespace cellwise::walk
