// The gambler's problem: Example 4.3 of Sutton and Barto's Reinforcement Learning.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/model.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::mdp {

/// The state is the capital, and the action's number is the stake, from 0 to min(capital, goal - capital). Heads wins
/// the stake and tails loses it. The game ends at 0 or at the goal, and reaching the goal pays 1.
class Gambler {
public:
    /// Throws `std::invalid_argument` unless `heads` is in [0, 1] and `goal` is at least 1.
    explicit Gambler(double heads = 0.4, std::int64_t goal = 100)
        : heads_(detail::checked_probability(heads, "the probability of heads")),
          goal_(static_cast<std::size_t>(goal)) {
        if (goal < 1) {
            detail::fail({"the goal must be at least 1, not ", goal});
        }
    }

    [[nodiscard]] double heads() const { return heads_; }
    [[nodiscard]] std::size_t goal() const { return goal_; }

    [[nodiscard]] std::size_t num_states() const { return goal_ + 1; }

    [[nodiscard]] std::size_t num_actions(std::size_t capital) const {
        return capital == 0 || capital == goal_ ? 0 : (std::min)(capital, goal_ - capital) + 1;
    }

    /// Heads, then tails.
    [[nodiscard]] std::array<Outcome, 2> outcomes(std::size_t capital, std::size_t stake) const {
        const bool wins = capital + stake == goal_;
        return {{{heads_, capital + stake, wins ? 1.0 : 0.0, wins},
                 {1.0 - heads_, capital - stake, 0.0, capital == stake}}};
    }

private:
    double heads_;
    std::size_t goal_;
};

} // namespace cellwise::mdp
