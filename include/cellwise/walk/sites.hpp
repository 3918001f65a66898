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

/// One site, its coordinates, or several sites in braces or in a range.
template <class Site>
struct SiteList {
    SiteList() = default;
    SiteList(const Site& site) : list{site} {}
    SiteList(std::initializer_list<Site> sites) : list(sites), given(true) {}

    template <class... Coordinates>
        requires(sizeof...(Coordinates) > 1 && (std::integral<Coordinates> && ...)) &&
                requires { Site{static_cast<std::int64_t>(Coordinates{})...}; }
    SiteList(Coordinates... coordinates) : list{Site{static_cast<std::int64_t>(coordinates)...}} {}

    template <std::integral Number>
        requires std::convertible_to<Number, Site>
    SiteList(Number site) : list{static_cast<Site>(site)} {}

    template <RangeOfSites<Site> Range>
    SiteList(const Range& sites) : given(true) {
        for (const auto& site : sites) {
            list.push_back(static_cast<Site>(site));
        }
    }

    std::vector<Site> list;
    bool given = false; // tells an empty list from none
};

struct Anywhere {};

} // namespace detail

/// A set of sites. It converts from one site, from several in braces or in a range, from a predicate, and from a
/// `BitGrid` with a cell for each site. A predicate must always give the same answer for a site, from any thread.
template <std::regular Site>
class Sites : detail::SiteList<Site> {
public:
    using detail::SiteList<Site>::SiteList;

    Sites() = default;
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

    BitGrid cells_;
    /// A bit for each of up to 32 sites, so that one call serves a whole vector.
    std::function<std::uint32_t(std::span<const Site>)> test_;
};

/// As `starts`: every site of a finite space that is not a wall, each equally often.
inline constexpr detail::Anywhere anywhere{};

/// Where walks start. It converts from sites in braces or in a range, of which each is equally likely, from `anywhere`,
/// and from a function that draws a site from a `Stream&`.
template <std::regular Site>
class Starts : detail::SiteList<Site> {
public:
    using detail::SiteList<Site>::SiteList;

    Starts() = default;
    Starts(detail::Anywhere /*anywhere*/) : anywhere_(true) {}

    template <std::invocable<Stream&> Draw>
    Starts(Draw draw) : draw_([draw = std::move(draw)](Stream& rng) { return static_cast<Site>(draw(rng)); }) {}

private:
    friend detail::Access;

    bool anywhere_ = false;
    std::function<Site(Stream&)> draw_;
};

} // namespace cellwise::walk
