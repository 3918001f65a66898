// What can happen to a walk in any space, apart from its steps.
#pragma once

#include <cellwise/walk/detail/given_sites.hpp>
#include <cellwise/walk/terrain.hpp>

#include <concepts>
#include <cstdint>

namespace cellwise::walk {

/// What a walk does on a site that has no neighbours.
enum class DeadEnd : std::uint8_t {
    stop,   ///< It ends there, as `Ending::stopped`.
    stay,   ///< Each step stays put.
    restart ///< Its next step is a restart.
};

/// As `starts`: every site of a finite space that is not a wall, each equally often.
inline constexpr detail::Anywhere anywhere{};

/// `walls`, `targets` and `starts` each take one site, or several in braces or in a range. The first two also take a
/// `BitGrid` with a cell for each site, or a predicate, which must always give the same answer, from any thread.
template <std::regular Site>
struct WalkerOptions {
    /// A step that would land on a wall stays put. A jump passes over walls.
    detail::GivenSites<Site, detail::SiteRole::set> walls{};
    /// A walk ends when it stands on a target.
    detail::GivenSites<Site, detail::SiteRole::set> targets{};
    /// If given, each walk draws its own start, and its displacement counts from there. Listed sites are equally
    /// likely. It also takes `anywhere`, or a function that draws a site from a `Stream&`.
    detail::GivenSites<Site, detail::SiteRole::starts> starts{};
    /// Whether a walk ends when a step leaves it on its start.
    bool until_return = false;
    /// The chance that a step is a restart: a jump to the start or, with `starts`, to one that is newly drawn.
    double restart_probability = 0.0;
    DeadEnd dead_end = DeadEnd::stop;
    /// As in `Terrain`. Grids of catch probabilities need a finite space.
    bool cut_corners = true;
    CatchProbability catch_probability{};
};

} // namespace cellwise::walk
