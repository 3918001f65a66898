// One walker, stepped by the caller.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/take_step.hpp>
#include <cellwise/walk/follow.hpp>
#include <cellwise/walk/lattice.hpp>
#include <cellwise/walk/neighbours.hpp>
#include <cellwise/walk/policy.hpp>
#include <cellwise/walk/terrain.hpp>
#include <cellwise/walk/walker_options.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cellwise::walk {
namespace detail {

/// A boundary stands for a grid that has it. Any other type gets a grid too, so that it meets only one error.
template <class Where>
using SpaceOf = std::conditional_t<Space<Where>, Where, Lattice<2, std::conditional_t<Boundary<Where>, Where, Clamp>>>;

} // namespace detail

/// A position in a space, with the rules for moving it. It needs no memory for the space's sites, and copies share the
/// options. One that has not stepped also describes the walk to `simulate`, `exact` and `MarkovChain`. `Where` is a
/// `Space` or, for a grid that is given by its extent, a `Boundary`.
///
/// Constructors throw `std::out_of_range` if `start`, a wall or a target is outside the space. They throw
/// `std::invalid_argument` if a start is on a wall, if a side is not from 1 to 2^62, or if a grid has another extent.
template <class Policy = Uniform, class Where = Clamp>
class Walker {
    using Place = detail::SpaceOf<Where>;
    // Clang ignores a constructor's constraint when it deduces. With `Place` for this, it would deduce the default
    // `Where` from a `Lattice<2, Clamp>`.
    using GivenSpace = std::type_identity_t<Where>;
    using Traits = detail::PolicyTraits<Policy>;

    // As constraints, these would be reported only after a list of every constructor.
    static_assert(StepPolicy<Policy, Place>,
                  "a policy must be a copyable functor (rng) or (rng, position, time) -> Offset, or -> Point<D> in D "
                  "dimensions, or off a lattice -> the number of a neighbour");
    static_assert(Boundary<Where> || Space<Where>, "a boundary must be copyable, and have fold(x, size) const. A space "
                                                   "needs Site, degree(site) const and neighbour(site, number) const");

public:
    using Site = Place::Site;
    /// What observers are shown. On a grid or a `Lattice<2>`, these are `walk::Step` and `walk::Summary`.
    using Step = detail::StepIn<Place>;
    using Summary = detail::SummaryIn<Place>;

    CELLWISE_INLINE Walker(Extent extent, Position start, Policy policy = {}, Where boundary = {})
        requires(!Space<Where>)
        : rules_(Place(extent, std::move(boundary)), start), policy_(std::move(policy)) {
        begin();
    }

    Walker(Extent extent, Position start, Policy policy, Where boundary, Terrain terrain)
        requires(!Space<Where>)
        : rules_(Place(extent, std::move(boundary)), start,
                 {.walls = std::move(terrain.walls),
                  .targets = std::move(terrain.targets),
                  .cut_corners = terrain.cut_corners,
                  .catch_probability = std::move(terrain.catch_probability)}),
          policy_(std::move(policy)) {
        begin();
    }

    /// With `options.starts`, `start` is ignored, and the walker stands on one of those.
    Walker(GivenSpace space, const Site& start, Policy policy = {}, WalkerOptions<Site> options = {})
        requires Space<Where>
        : rules_(std::move(space), start, std::move(options)), policy_(std::move(policy)) {
        begin();
    }

    /// It starts at `Site{}`: the origin of a lattice, or node 0 of a graph.
    explicit Walker(GivenSpace space, Policy policy = {}, WalkerOptions<Site> options = {})
        requires Space<Where>
        : Walker(std::move(space), Site{}, std::move(policy), std::move(options)) {}

    /// Draws a step, applies the boundary and then the walls, and returns the new position. Once the walk has ended it
    /// does nothing. If the policy throws, the walker stays where it was.
    template <Generator G>
    CELLWISE_INLINE Site step(G& rng) {
        if (!ended()) {
            auto memory = memory_.view();
            detail::take_step(rules_, state_, policy_, rng, memory);
            rules_.notice_dead_end(state_);
        }
        return state_.position;
    }

    /// Goes back to time 0, on a start that it draws if the options have `starts`. The policy keeps its state.
    template <Generator G>
    void reset(G& rng) {
        begin_at(rules_.draw_start(rng));
    }

    /// `chance(rng, p)`, with the terrain's catch probability for this cell and the last step. A walker that has been
    /// absorbed draws nothing and catches nothing.
    template <Generator G>
    CELLWISE_INLINE bool try_catch(G& rng) const {
        const std::uint64_t last_step = state_.time == 0 ? 0 : state_.time - 1;
        return ending() != Ending::absorbed && chance(rng, rules_.catch_probability(position(), last_step));
    }

    /// Always in the space: a walker that was absorbed keeps the site that it left from.
    [[nodiscard]] Site position() const { return state_.position; }

    /// From the start to `position()`, on a lattice. Under `Wrap` it follows the unwrapped path, so it can exceed the
    /// grid.
    [[nodiscard]] auto displacement() const -> detail::SpaceTraits<Place>::Displacement {
        return rules_.displacement(state_);
    }

    /// Steps so far, counting those that stayed put and one that left the grid.
    [[nodiscard]] std::uint64_t time() const { return state_.time; }
    [[nodiscard]] Ending ending() const { return state_.ending; }
    [[nodiscard]] bool ended() const { return state_.ending != Ending::none; }
    /// The shape of a grid with a cell for each site, or 0 x 0 if the space is not finite.
    [[nodiscard]] Extent extent() const { return rules_.extent(); }
    [[nodiscard]] const Policy& policy() const& { return policy_; }
    [[nodiscard]] Policy policy() const&& { return policy_; }

private:
    friend detail::Access;

    CELLWISE_INLINE void begin() {
        Traits::check_space(policy_, rules_.space);
        begin_at(rules_.start);
    }

    CELLWISE_INLINE void begin_at(const Site& start) {
        state_ = rules_.state_at(start);
        rules_.notice_dead_end(state_);
        memory_.begin(rules_.space, start);
    }

    detail::StepRules<Place> rules_;
    Policy policy_;
    detail::WalkState<Place> state_;
    std::conditional_t<Traits::remembers_sites, detail::WalkMemory<Place>, detail::NoMemory> memory_;
};

template <Space S, class Policy = Uniform>
Walker(S, const typename S::Site&, Policy = {}, WalkerOptions<typename S::Site> = {}) -> Walker<Policy, S>;

template <Space S, class Policy = Uniform>
    requires(!std::convertible_to<Policy, typename S::Site>)
Walker(S, Policy = {}, WalkerOptions<typename S::Site> = {}) -> Walker<Policy, S>;

namespace detail {

/// Throws unless `walker` is at the start of a walk, with a plan and catch probabilities that last for `steps`.
template <class Policy, class Where>
void check_ready(const Walker<Policy, Where>& walker, std::uint64_t steps) {
    if (walker.time() != 0) {
        fail({"the walker must be at its start, not at time ", walker.time()});
    }
    PolicyTraits<Policy>::check_steps(walker.policy(), steps);
    if (const auto* grids = Access::rules(walker).catch_grids) {
        grids->check_steps(steps);
    }
}

} // namespace detail
} // namespace cellwise::walk
