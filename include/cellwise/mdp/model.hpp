// What a Markov decision process is, to the solvers.
#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>

namespace cellwise::mdp {

/// One thing that may happen after an action. Nothing is earned after an outcome that is `done`.
struct Outcome {
    double probability = 1.0;
    std::size_t next_state = 0;
    double reward = 0.0;
    bool done = false;

    friend constexpr bool operator==(const Outcome&, const Outcome&) = default;
};

namespace detail {
template <class R>
concept OutcomeRange = requires(R& range) {
    { *std::ranges::begin(range) } -> std::convertible_to<Outcome>;
    std::ranges::end(range);
};
} // namespace detail

/// States and actions count from 0. A state with no actions is terminal. `outcomes` returns any range of `Outcome`,
/// whose probabilities sum to 1.
template <class M>
concept Model = requires(const M& model, std::size_t state, std::size_t action) {
    { model.num_states() } -> std::convertible_to<std::size_t>;
    { model.num_actions(state) } -> std::convertible_to<std::size_t>;
    { model.outcomes(state, action) } -> detail::OutcomeRange;
};

} // namespace cellwise::mdp
