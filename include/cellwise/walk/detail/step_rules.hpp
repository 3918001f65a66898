// The rules of a step: one definition for `Walker`, the scalar paths of `simulate`, and `exact`.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/scenery.hpp>
#include <cellwise/walk/lattice.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

namespace cellwise::walk::detail {

/// What changes during a walk, apart from the policy's own state.
template <Space S>
struct WalkState {
    typename S::Site position{};
    typename S::Site start{};
    typename SpaceTraits<S>::Displacement unwrapped{}; // the displacement, kept only under a periodic boundary
    std::uint64_t time = 0;
    Ending ending = Ending::none;
};

/// What is fixed for a walk: its space, start and options. Where a member takes `Simple`, true promises `is_simple()`,
/// which leaves it no call to make, so that its caller's loop stays in registers.
template <Space S>
class StepRules {
public:
    using Traits = SpaceTraits<S>;
    using Site = S::Site;
    using Move = Traits::Move;
    using State = WalkState<S>;

    CELLWISE_INLINE StepRules(S where, const Site& first) : space(std::move(where)), start(first) {
        Traits::check(space, start, "the start");
    }

    StepRules(S where, const Site& first, WalkerOptions<Site> options)
        : space(std::move(where)), start(first),
          restart_probability(checked_probability(options.restart_probability, "the probability of a restart")),
          until_return(options.until_return), cut_corners(options.cut_corners), dead_end(options.dead_end),
          scenery_(Scenery<S>(space, std::move(options))) {
        walls = scenery_->walls.empty() ? nullptr : &scenery_->walls;
        targets = scenery_->targets.empty() ? nullptr : &scenery_->targets;
        can_end_ = targets != nullptr || until_return;
        if (scenery_->draws_starts()) {
            starts = &*scenery_;
            Stream rng;
            start = draw_start(rng);
        }
        scenery_->check_start(start);
        const GridSequence<double>& grids = Access::grids(scenery_->catch_probability);
        catch_grids = grids.empty() ? nullptr : &grids;
        catch_everywhere = grids.empty() ? scenery_->catch_probability.at({}, 0) : 0.0;
    }

    [[nodiscard]] CELLWISE_INLINE Extent extent() const { return Traits::extent(space); }
    [[nodiscard]] bool can_catch() const { return catch_grids != nullptr || catch_everywhere > 0.0; }
    [[nodiscard]] bool checks_corners() const { return walls != nullptr && !cut_corners; }

    /// Whether a step depends on nothing but the space and one catch probability.
    [[nodiscard]] bool is_bare() const {
        return walls == nullptr && targets == nullptr && catch_grids == nullptr && !until_return &&
               restart_probability <= 0.0;
    }

    /// Whether it is bare or, on a grid, has no more than a `Terrain` that cuts corners.
    [[nodiscard]] bool is_simple() const {
        const auto is_bits = [](const SiteSet<S>* set) { return set == nullptr || set->has_bits(); };
        return is_grid ? is_bits(walls) && is_bits(targets) && !checks_corners() && !until_return &&
                             restart_probability <= 0.0
                       : is_bare();
    }

    [[nodiscard]] CELLWISE_INLINE bool is_wall(const Site& site) const {
        return walls != nullptr && walls->contains(space, site);
    }

    [[nodiscard]] CELLWISE_INLINE bool is_target(const Site& site) const {
        return targets != nullptr && targets->contains(space, site);
    }

    /// The chance of a catch on `site`, after the step that starts at `time`.
    template <bool Simple = false>
    [[nodiscard]] CELLWISE_INLINE double catch_probability([[maybe_unused]] const Site& site,
                                                           [[maybe_unused]] std::uint64_t time) const {
        if constexpr (Traits::finite && (is_grid || !Simple)) {
            if (catch_grids != nullptr) [[unlikely]] {
                return unchecked(catch_grids->at(time), Traits::cell(space, site));
            }
        }
        return catch_everywhere;
    }

    /// Draws nothing unless the options have `starts`.
    template <Generator G>
    CELLWISE_INLINE Site draw_start(G& rng) const {
        if (starts == nullptr) {
            return start;
        }
        if constexpr (std::same_as<G, Stream>) {
            Stream copy = rng; // Passing the stream itself would keep it out of registers.
            const Site drawn = starts->draw_start(copy);
            rng = copy;
            return drawn;
        } else {
            return starts->draw_start(rng);
        }
    }

    [[nodiscard]] CELLWISE_INLINE State state_at(const Site& first) const {
        return {.position = first, .start = first, .ending = is_target(first) ? Ending::arrived : Ending::none};
    }

    /// The first state of the walk with that number in an ensemble.
    [[nodiscard]] CELLWISE_INLINE State first_state(std::uint64_t seed, std::uint64_t number) const {
        if (starts == nullptr) {
            return state_at(start);
        }
        Stream rng(seed, number, 2);
        return state_at(starts->draw_start(rng));
    }

    [[nodiscard]] CELLWISE_INLINE static auto displacement([[maybe_unused]] const State& state) {
        if constexpr (!Traits::lattice) {
            return NoDisplacement{};
        } else if constexpr (Traits::periodic) {
            return state.unwrapped;
        } else {
            return state.position - state.start;
        }
    }

    /// Takes one move, in a walk that has not ended. On a lattice it must be at most `longest_step`, and unless
    /// `Checked`, the caller must call `check_strayed` in time.
    template <bool Simple = false, bool Checked = true>
    CELLWISE_INLINE void advance(State& state, const Move& move) const {
        if constexpr (Traits::lattice) {
            Site landed = Traits::fold(space, state.position + move);
            if (Traits::absorbs && !space.contains(landed)) {
                state.ending = Ending::absorbed;
            } else if (Simple ? !has_bit(walls, landed) : !is_blocked(state.position, move, landed)) {
                Move moved = Traits::periodic ? state.unwrapped + move : landed - state.start;
                if constexpr (Checked) {
                    check_strayed(moved);
                }
                if constexpr (Traits::periodic) {
                    state.unwrapped = moved;
                }
                state.position = landed;
            }
        } else if (move >= 0) {
            const std::optional<Site> landed = Traits::neighbour(space, state.position, move);
            if (!landed) {
                state.ending = Ending::absorbed;
            } else if (Simple || !is_wall(*landed)) {
                state.position = *landed;
            }
        }
        end_step<Simple>(state);
    }

    /// Stops a walk that stands on a dead end, if that is the rule. A step does not look whether it has reached one,
    /// since on a graph that would be one more wait for memory. So this must be called before an ending is shown.
    CELLWISE_INLINE void notice_dead_end([[maybe_unused]] State& state) const {
        if constexpr (!Traits::lattice) {
            if (state.ending == Ending::none && dead_end == DeadEnd::stop && space.degree(state.position) <= 0) {
                state.ending = Ending::stopped;
            }
        }
    }

    /// Takes a step that jumps to `site`.
    CELLWISE_INLINE void jump(State& state, Site site) const {
        state.position = site;
        if constexpr (Traits::lattice) {
            state.unwrapped = site - state.start;
        }
        end_step<false>(state);
    }

    /// Throws `std::overflow_error` if another step could overflow the displacement or the position.
    CELLWISE_INLINE static void check_strayed([[maybe_unused]] const Traits::Displacement& moved) {
        if constexpr (Traits::lattice) {
            if ((Traits::periodic || !Traits::finite) &&
                !within<S::dimensions>(moved, Traits::periodic ? longest_side : longest_step)) {
                fail<std::overflow_error>(
                    {"the walk's displacement ", Move{moved}, " has passed 2^", Traits::periodic ? 62 : 61, " cells"});
            }
        }
    }

    void describe(Fingerprint& print) const {
        Traits::describe(space, print);
        describe_site<S>(start, print);
        const bool has_scenery = walls != nullptr || targets != nullptr || starts != nullptr || catch_grids != nullptr;
        print(has_scenery ? scenery_->fingerprint : 0, catch_everywhere, restart_probability, until_return,
              checks_corners(), dead_end);
    }

    S space;
    Site start;
    const SiteSet<S>* walls = nullptr;
    const SiteSet<S>* targets = nullptr;
    const Scenery<S>* starts = nullptr;
    const GridSequence<double>* catch_grids = nullptr;
    double catch_everywhere = 0.0;
    double restart_probability = 0.0;
    bool until_return = false;
    bool cut_corners = true;
    DeadEnd dead_end = DeadEnd::stop;

private:
    static constexpr bool is_grid = Traits::finite && Traits::lattice && std::same_as<Site, Position>;

    CELLWISE_INLINE static bool has_bit([[maybe_unused]] const SiteSet<S>* set, [[maybe_unused]] const Site& site) {
        if constexpr (is_grid) {
            return set != nullptr && unchecked(set->bits(), site);
        } else {
            return false;
        }
    }

    template <bool Simple>
    CELLWISE_INLINE void end_step(State& state) const {
        if (Simple && has_bit(targets, state.position)) {
            state.ending = Ending::arrived;
        } else if (!Simple && can_end_ && state.ending == Ending::none) {
            state.ending = is_target(state.position)                       ? Ending::arrived
                           : until_return && state.position == state.start ? Ending::returned
                                                                           : Ending::none;
        }
        ++state.time;
    }

    [[nodiscard]] CELLWISE_INLINE bool is_blocked(const Site& from, const Move& step, const Site& landed) const {
        return walls != nullptr &&
               (walls->contains(space, landed) || (!cut_corners && passes_between_walls(space, *walls, from, step)));
    }

    /// Whether `step` is a diagonal one, and there is a wall next to `from` along each axis that it moves on.
    CELLWISE_NOINLINE static bool passes_between_walls(S where, const SiteSet<S>& wall_sites, Site from, Move step) {
        int axes = 0;
        for (std::size_t axis = 0; axis < S::dimensions; ++axis) {
            if (step[axis] != 0) {
                Site beside = from;
                beside[axis] += step[axis];
                beside = Traits::fold(where, beside);
                if (step[axis] < -1 || step[axis] > 1 || !where.contains(beside) ||
                    !wall_sites.contains(where, beside)) {
                    return false;
                }
                ++axes;
            }
        }
        return axes > 1;
    }

    bool can_end_ = false;       // whether standing on some site ends a walk
    Shared<Scenery<S>> scenery_; // owns what the pointers above point to
};

} // namespace cellwise::walk::detail
