// What the library asks of a step policy.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/grid/position.hpp>
#include <cellwise/random/stream.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/lattice.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cellwise::walk {
namespace detail {

/// A step on a lattice, or elsewhere the number of a neighbour.
template <class T, class S>
concept IsMove = (LatticeSpace<S> && std::convertible_to<T, typename SpaceTraits<S>::Move>) ||
                 (!LatticeSpace<S> && std::integral<std::remove_cvref_t<T>>);

template <class T, class S>
concept IsOptionalMove = requires(const T& maybe) {
    maybe.has_value();
    { *maybe } -> IsMove<S>;
};

template <Space S, class T>
CELLWISE_INLINE auto to_move(T& drawn) -> SpaceTraits<S>::Move {
    if constexpr (LatticeSpace<S>) {
        return std::move(drawn);
    } else {
        return static_cast<std::int64_t>(drawn);
    }
}

template <class T, class S>
concept IsMoveOrOptional = IsMove<T, S> || IsOptionalMove<T, S>;

template <class P, class S, class... Arguments>
concept ReturnsMove = requires(P& policy, Arguments&... arguments) {
    { policy(arguments...) } -> IsMoveOrOptional<S>;
};

template <class T, class S>
concept IsListedMove = LatticeSpace<S> && ((S::dimensions == 2 && std::convertible_to<T, Move>) || requires(T move) {
                           { move.offset } -> IsMove<S>;
                           { move.probability } -> std::convertible_to<double>;
                       });

template <class P, class S>
concept SameMovesEverywhere = requires(const P& policy) {
    { *policy.moves().begin() } -> IsListedMove<S>;
};

template <class P, class S>
concept MovesByPlace = requires(const P& policy, S::Site position, std::uint64_t time) {
    { *policy.moves(position, time).begin() } -> IsListedMove<S>;
};

} // namespace detail

/// Anything that draws a move as `policy(rng)` or as `policy(rng, position, time)`, where `time` is the number of steps
/// so far. On a lattice a move is a step, and elsewhere it is the number of a neighbour, or -1 to stay. In a
/// `std::optional`, none ends the walk. It should take any `Generator`, and may keep state: each walk has its own copy.
template <class P, class S = Lattice<2>>
concept StepPolicy =
    std::copy_constructible<P> && (detail::ReturnsMove<P, S, Stream> ||
                                   detail::ReturnsMove<P, S, Stream, const typename S::Site, const std::uint64_t> ||
                                   detail::PolicyTraits<P>::template draws_in<S>);

/// A policy without memory that also lists the steps that it may draw, as a range of `Move`: `moves()`, or
/// `moves(position, time)`. In other dimensions, any type with an `offset` and a `probability` serves. Exact answers
/// need this. `Uniform` and `Lazy` have it in every space.
template <class P, class S = Lattice<2>>
concept ListsMoves = StepPolicy<P, S> && (detail::SameMovesEverywhere<P, S> || detail::MovesByPlace<P, S> ||
                                          detail::PolicyTraits<P>::template lists_in<S>);

} // namespace cellwise::walk
