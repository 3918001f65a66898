// Which backend sweeps a model.
//
// A model that has a faster way than `ModelBackend` declares it with a friend, `declared_backend(model)`. The solvers
// know no model by name.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/sweep/model_backend.hpp>
#include <cellwise/mdp/model.hpp>

#include <cstddef>
#include <utility>

namespace cellwise::mdp::detail {

/// Says that a model of type `M`, which its constructor has checked, is swept by `B(source, kernel)`.
template <class M, class B>
struct DeclaredBackend {
    using Declarer = M;
    using Backend = B;

    const typename B::Source& source;
};

template <class M>
using DeclarationOf = decltype(declared_backend(std::declval<const M&>()));

/// A class derived from `Base` inherits its declaration, as `FrozenLake` does from `GridWorld`. But if it hides one of
/// the three members of a model, it is a different model, and the backend of `Base` would give wrong answers.
template <class M, class Base>
concept HidesNothingOf =
    requires(std::size_t (Base::*states)() const, std::size_t (Base::*actions)(std::size_t) const,
             decltype(std::declval<const Base&>().outcomes(0, 0)) (Base::*outcomes)(std::size_t, std::size_t) const&) {
        states = &M::num_states;
        actions = &M::num_actions;
        outcomes = &M::outcomes;
    };

template <class M>
concept DeclaresBackend = Model<M> && HidesNothingOf<M, typename DeclarationOf<M>::Declarer>;

/// The model must outlive the backend. One that declares none is checked here.
template <Model M>
auto make_backend(const M& model, [[maybe_unused]] Kernel kernel, [[maybe_unused]] Heartbeat& heartbeat) {
    if constexpr (DeclaresBackend<M>) {
        return typename DeclarationOf<M>::Backend(declared_backend(model).source, kernel);
    } else {
        return ModelBackend<M>(model, check_model(model, heartbeat));
    }
}

template <Model M>
auto make_backend(const M& model, Kernel kernel) {
    Heartbeat silent;
    return make_backend(model, kernel, silent);
}

template <Model M>
using Backend = decltype(make_backend(std::declval<const M&>(), Kernel{}));

/// Checks the model, unless its constructor has.
template <Model M>
void check_once(const M& model, [[maybe_unused]] Heartbeat& heartbeat) {
    if constexpr (!DeclaresBackend<M>) {
        check_model(model, heartbeat);
    }
}

} // namespace cellwise::mdp::detail
