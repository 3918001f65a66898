// What a policy or an observer declares about itself, so that `simulate` can pick its fastest path.
//
// A type specialises its traits in its own header. The defaults promise nothing, so they are right for a user's type,
// and for a class derived from a built-in one, which may behave differently from its base.
#pragma once

#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/fingerprint.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace cellwise::walk::detail {

struct DefaultPolicyTraits {
    /// Whether the policy is the library's, and so is trusted: it checks the length of its steps when it is
    /// constructed.
    static constexpr bool built_in = false;
    /// Whether it has a vector form.
    static constexpr bool vectorised = false;
    /// Whether drawing a step leaves the policy unchanged, so that all walks can share one copy.
    static constexpr bool stateless = false;
    /// Whether it needs a `WalkMemory`.
    static constexpr bool remembers_sites = false;

    /// Whether the traits have `draw(policy, rng, rules, state, memory)`, for a space where the policy cannot be
    /// called.
    template <class S>
    static constexpr bool draws_in = false;
    /// Whether they have `list(policy, space, site, add)`, which calls `add(move, probability)` for each move.
    template <class S>
    static constexpr bool lists_in = false;

    /// These throw unless the policy can serve a walk in that space, or for that many steps.
    static void check_space(const auto& /*policy*/, const auto& /*space*/) {}
    static void check_steps(const auto& /*policy*/, std::uint64_t /*steps*/) {}

    /// False if its moves are known to change with time.
    static bool is_steady(const auto& /*policy*/) { return true; }

    static void describe(const auto& /*policy*/, Fingerprint& print) { print("own policy"); }
};

/// Traits derived from these add a class template `VectorForm<Target, D>`, which is constructed from the policy and
/// called as `form(rng, view)`. In each lane it must make the same draws, in the same order, as the policy does.
struct VectorPolicyTraits : DefaultPolicyTraits {
    static constexpr bool built_in = true;
    static constexpr bool vectorised = true;
    static constexpr bool stateless = true;
    /// Whether the vector form reads `LaneView::cell`.
    static constexpr bool reads_cell = false;

    /// The longest step along any axis.
    static std::int64_t reach(const auto& /*policy*/) { return 1; }
    /// The first value of `LaneView::memory`.
    static std::int32_t first_memory(const auto& /*policy*/) { return 0; }
};

template <class Policy>
struct PolicyTraits : DefaultPolicyTraits {};

template <class Policy>
concept VectorPolicy = PolicyTraits<Policy>::vectorised;

/// What observers need of a walk. The rest is not computed.
struct ObserverNeeds {
    bool visited_cells = false;
    bool catch_cells = false;
    bool catch_totals = false;
    /// That it ends when it returns, as under `until_return`.
    bool returns = false;
    /// A `LanePath`.
    bool path = false;

    [[nodiscard]] constexpr bool catches() const { return catch_cells || catch_totals; }

    friend constexpr ObserverNeeds operator|(ObserverNeeds a, ObserverNeeds b) {
        return {a.visited_cells || b.visited_cells, a.catch_cells || b.catch_cells, a.catch_totals || b.catch_totals,
                a.returns || b.returns, a.path || b.path};
    }
};

struct DefaultObserverTraits {
    static constexpr ObserverNeeds needs{.catch_totals = true};
    /// Whether it holds a count for each cell, which makes a fresh copy costly on a large grid.
    static constexpr bool per_cell = false;
    /// Whether it may be shown the ends of walks in any order.
    static constexpr bool any_order = false;
    /// Whether it may be shown the steps of several walks in turn, and `on_block` does the work of its `on_step`.
    static constexpr bool observes_blocks = false;

    /// Called after `prepare`, with the rules of the walk.
    template <class Policy>
    static void prepare(auto& /*observer*/, const auto& /*rules*/) {}

    /// Called after a `Batch` has taken a block of steps.
    static void on_block(auto& /*observer*/, const auto& /*batch*/) {}

    /// The latest time at which a block that starts at `time` may end.
    static std::uint64_t block_limit(const auto& /*observer*/, std::uint64_t /*time*/) {
        return (std::numeric_limits<std::uint64_t>::max)();
    }
};

/// Where the traits of the library's own observers start from.
struct BuiltInObserverTraits : DefaultObserverTraits {
    static constexpr ObserverNeeds needs{};
    static constexpr bool any_order = true;
};

/// The base of traits that also serve a user's class `O` derived from `BuiltIn`, which would give wrong results without
/// them.
template <class O, class BuiltIn>
using InheritedObserverTraits =
    std::conditional_t<std::same_as<O, BuiltIn>, BuiltInObserverTraits, DefaultObserverTraits>;

template <class Observer>
struct ObserverTraits : DefaultObserverTraits {};

template <class... Observers>
inline constexpr ObserverNeeds needs_of = (ObserverNeeds{} | ... | ObserverTraits<Observers>::needs);

} // namespace cellwise::walk::detail
