// A walker's options, checked against its space. Copies of the walker share them.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/stream.hpp>
#include <cellwise/walk/detail/site_set.hpp>
#include <cellwise/walk/walker_options.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

template <Space S>
class Scenery {
    using Traits = SpaceTraits<S>;
    using Site = S::Site;

public:
    Scenery(const S& where, WalkerOptions<Site> options)
        : space(where), walls(space, std::move(options.walls), "the walls"),
          targets(space, std::move(options.targets), "the targets"),
          catch_probability(std::move(options.catch_probability)), starts(std::move(options.starts.list)),
          starts_anywhere(options.starts.is_anywhere), start_function(std::move(options.starts.draw)) {
        if (options.starts.has_list && starts.empty()) {
            fail({"the list of starts is empty"});
        }
        if (starts_anywhere && !Traits::finite) {
            fail({"walks cannot start anywhere in a space that is not finite"});
        }
        if (options.dead_end > DeadEnd::restart) {
            fail({"the rule for dead ends must be stop, stay or restart, not ", static_cast<int>(options.dead_end)});
        }
        const GridSequence<double>& grids = Access::grids(catch_probability);
        grids.check_extent(Traits::extent(space));
        Fingerprint print;
        print(walls.fingerprint(), targets.fingerprint(), grids.fingerprint(), starts_anywhere,
              start_function != nullptr);
        for (const Site& start : starts) {
            check_start(start);
            describe_site<S>(start, print);
        }
        fingerprint = print.value;
    }

    [[nodiscard]] bool draws_starts() const { return !starts.empty() || starts_anywhere || start_function; }

    void check_start(const Site& start) const {
        Traits::check(space, start, "the start");
        if (!walls.empty() && walls.contains(space, start)) {
            fail({"the start ", site_text(start), " is on a wall"});
        }
    }

    /// Needs `draws_starts()`.
    template <Generator G>
    CELLWISE_NOINLINE Site draw_start(G& rng) const {
        if (!starts.empty()) {
            return starts[static_cast<std::size_t>(draw_below(rng, starts.size()))];
        }
        if constexpr (Traits::finite) {
            if (starts_anywhere) {
                return draw_anywhere(rng);
            }
        }
        Stream own(static_cast<std::uint64_t>(uniform_int(rng, 0, (std::numeric_limits<std::int64_t>::max)())));
        Site start = start_function(own);
        check_start(start);
        return start;
    }

    S space; // a copy, since a walker whose own were passed here could not stay in registers
    SiteSet<S> walls;
    SiteSet<S> targets;
    CatchProbability catch_probability;
    std::vector<Site> starts;
    bool starts_anywhere;
    std::function<Site(Stream&)> start_function;
    std::uint64_t fingerprint = 0;

private:
    template <Generator G>
    Site draw_anywhere(G& rng) const {
        constexpr int most_tries = 1 << 24; // enough where one site in 100,000 is open
        const Extent extent = Traits::extent(space);
        for (int tries = 0; tries < most_tries && extent.cols > 0; ++tries) {
            const std::int64_t row = extent.rows > 1 ? draw_below(rng, static_cast<std::uint64_t>(extent.rows)) : 0;
            const Site site = Traits::site(space, {row, draw_below(rng, static_cast<std::uint64_t>(extent.cols))});
            if (walls.empty() || !walls.contains(space, site)) {
                return site;
            }
        }
        fail({"walks cannot start anywhere, since nearly every site is a wall: list the starts"});
    }
};

} // namespace cellwise::walk::detail
