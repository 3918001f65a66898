// One step of one walk, from the policy's draw to the site where it lands.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/step_rules.hpp>
#include <cellwise/walk/detail/visited_sites.hpp>
#include <cellwise/walk/observer.hpp>
#include <cellwise/walk/policy.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace cellwise::walk::detail {

/// What a walk remembers, where its policy or an observer asks for that.
template <Space S>
struct WalkMemory {
    /// Serves one walk, or one step, and counts the `trail` from there on.
    struct View {
        CELLWISE_INLINE void note(const S& space, const typename S::Site& site) {
            trail.sites += std::uint64_t{visited.insert(space, site)};
        }

        VisitedSites<S>::View visited;
        std::vector<std::size_t>& free_neighbours;
        Trail trail{};
    };

    void begin(const S& space, const typename S::Site& start) { visited.begin(space, start); }
    CELLWISE_INLINE View view() { return {typename VisitedSites<S>::View(visited), free_neighbours}; }

    VisitedSites<S> visited;
    std::vector<std::size_t> free_neighbours{}; // for `SelfAvoiding` to reuse
};

/// Stands in for a `WalkMemory` and its `View` where nothing needs remembering.
struct NoMemory {
    static constexpr Trail trail{};

    static void begin(const auto& /*space*/, const auto& /*start*/) {}
    CELLWISE_INLINE static NoMemory view() { return {}; }
    CELLWISE_INLINE static void note(const auto& /*space*/, const auto& /*site*/) {}
};

/// The policy's next move, which may be in a `std::optional`.
template <class Policy, class G, Space S, class Memory>
CELLWISE_INLINE auto draw_move(Policy& policy, G& rng, [[maybe_unused]] const StepRules<S>& rules,
                               [[maybe_unused]] const WalkState<S>& state, [[maybe_unused]] Memory& memory) {
    if constexpr (ReturnsMove<Policy, S, G, const typename S::Site, const std::uint64_t>) {
        const typename S::Site position = state.position;
        const std::uint64_t time = state.time;
        return policy(rng, position, time);
    } else if constexpr (ReturnsMove<Policy, S, G>) {
        return policy(rng);
    } else {
        return PolicyTraits<std::remove_const_t<Policy>>::draw(policy, rng, rules, state, memory);
    }
}

/// Throws `std::out_of_range` unless the rules can take a move that a user's policy drew.
template <Space S>
CELLWISE_INLINE void check_move([[maybe_unused]] const S& space, const typename S::Site& from,
                                const typename SpaceTraits<S>::Move& move) {
    using Site = S::Site;
    using Move = SpaceTraits<S>::Move;
    if constexpr (LatticeSpace<S>) {
        if (!within<S::dimensions>(move, longest_step)) {
            fail<std::out_of_range>({"the step ", Move{move}, " from ", Site{from}, " is longer than 2^61 cells"});
        }
    } else if (const auto degree = static_cast<std::int64_t>(space.degree(from)); move < -1 || move >= degree) {
        fail<std::out_of_range>({"the policy chose neighbour ", Move{move}, " of ", site_text(Site(from)),
                                 ", which has ", std::int64_t{degree}});
    }
}

/// Steps a walk that has not ended. Its time stays the same only if it is stopped. If the policy throws, it stays
/// where it was. `Simple` and `Checked` are as in `StepRules`.
template <bool Simple = false, bool Checked = true, class Policy, class G, Space S, class Memory>
CELLWISE_INLINE void take_step(const StepRules<S>& rules, WalkState<S>& state, Policy& policy, G& rng, Memory& memory) {
    using Move = SpaceTraits<S>::Move;
    const bool is_dead_end = !LatticeSpace<S> && rules.space.degree(state.position) <= 0;
    if (is_dead_end && rules.dead_end == DeadEnd::stop) [[unlikely]] {
        return rules.notice_dead_end(state);
    }
    const bool restarts = (!Simple && rules.restart_probability > 0.0 && chance(rng, rules.restart_probability)) ||
                          (is_dead_end && rules.dead_end == DeadEnd::restart);
    if (restarts) [[unlikely]] {
        rules.jump(state, rules.draw_start(rng));
    } else if (is_dead_end) [[unlikely]] {
        rules.jump(state, state.position);
    } else {
        auto drawn = draw_move(policy, rng, rules, state, memory); // g++ 12 keeps a const struct in memory.
        Move move{};
        if constexpr (IsMove<decltype(drawn), S>) {
            move = to_move<S>(drawn);
        } else if (drawn) {
            move = to_move<S>(*drawn);
        } else {
            state.ending = Ending::stopped;
            return;
        }
        if constexpr (!PolicyTraits<std::remove_const_t<Policy>>::built_in) {
            check_move(rules.space, state.position, move);
        }
        rules.template advance<Simple, Checked>(state, move);
    }
    memory.note(rules.space, state.position);
}

} // namespace cellwise::walk::detail
