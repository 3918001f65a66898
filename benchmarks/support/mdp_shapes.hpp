// Models of many shapes, chosen so that each is awkward for some method.
#pragma once

#include "support/mdp_models.hpp"

#include <cellwise/mdp.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace bench {

using Outcomes = std::vector<cellwise::mdp::Outcome>;

/// A model that is given by functions.
struct Described {
    std::size_t states = 0;
    std::function<std::size_t(std::size_t)> num_actions;
    std::function<Outcomes(std::size_t, std::size_t)> outcomes;

    [[nodiscard]] std::size_t num_states() const { return states; }
};

inline auto always(std::size_t actions) {
    return [actions](std::size_t /*state*/) { return actions; };
}

template <cellwise::mdp::Model M>
Described described(const M& model) {
    return {model.num_states(), [model](std::size_t state) { return model.num_actions(state); },
            [model](std::size_t state, std::size_t action) {
                const auto outcomes = model.outcomes(state, action);
                return Outcomes(outcomes.begin(), outcomes.end());
            }};
}

inline std::size_t pick(std::uint64_t index, std::size_t count) {
    return static_cast<std::size_t>(scatter(index) * static_cast<double>(count));
}

/// The same model, with its states in a random order.
inline Described renumbered(const Described& model) {
    std::vector<std::size_t> old(model.states);
    std::iota(old.begin(), old.end(), 0);
    std::vector<std::size_t> fresh(model.states);
    for (std::size_t state = model.states; state-- > 0;) {
        std::swap(old[state], old[pick(state + (std::uint64_t{1} << 50), state + 1)]);
        fresh[old[state]] = state;
    }
    return {model.states, [=](std::size_t state) { return model.num_actions(old[state]); },
            [=](std::size_t state, std::size_t action) {
                Outcomes outcomes = model.outcomes(old[state], action);
                for (cellwise::mdp::Outcome& outcome : outcomes) {
                    outcome.next_state = fresh[outcome.next_state];
                }
                return outcomes;
            }};
}

/// An American put at the money, on a binomial tree over one year, with 20% volatility and 5% interest.
inline Described american_put(std::size_t steps) {
    const double jump = 0.2 / std::sqrt(static_cast<double>(steps));
    const double up = (std::exp(0.05 / static_cast<double>(steps)) - std::exp(-jump)) / (2 * std::sinh(jump));
    const std::size_t last_level = steps * (steps + 1) / 2;
    return {last_level + steps + 1, [=](std::size_t state) { return state < last_level ? 2U : 1U; },
            [=](std::size_t state, std::size_t action) -> Outcomes {
                const auto step = static_cast<std::size_t>((std::sqrt(8 * static_cast<double>(state) + 1) - 1) / 2);
                const std::size_t ups = state - step * (step + 1) / 2;
                const double price = 100 * std::exp(jump * (2 * static_cast<double>(ups) - static_cast<double>(step)));
                return action == 0 ? Outcomes{{1.0, state, std::max(100 - price, 0.0), true}}
                                   : Outcomes{{up, state + step + 2}, {1 - up, state + step + 1}};
            }};
}

/// Packets that are sent, lost and timed out in turn: a long chain of cycles of three states.
inline Described retries(std::size_t packets) {
    return {3 * packets + 1, [=](std::size_t state) { return state == 3 * packets ? 0U
                                                             : state % 3 == 0     ? 2U
                                                                                  : 1U; },
            [](std::size_t state, std::size_t action) -> Outcomes {
                const double loss = action == 0 ? 0.5 * scatter(state) : 0.1;
                const double cost = action == 0 ? 0.001 : 0.002;
                return state % 3 == 0 ? Outcomes{{1 - loss, state + 3, cost}, {loss, state + 1, cost}}
                                      : Outcomes{{1.0, state % 3 == 1 ? state + 1 : state - 2, 0.001}};
            }};
}

/// One server picks among three queues, and pays for those who wait, until all are empty.
inline Described three_queues(std::size_t most) {
    const std::size_t side = most + 1;
    return {side * side * side, [](std::size_t state) { return state == 0 ? 0U : 3U; },
            [=](std::size_t state, std::size_t action) {
                constexpr std::array service{0.55, 0.65, 0.7};
                const std::array stride{std::size_t{1}, side, side * side};
                Outcomes outcomes;
                double cost = 0.0;
                for (std::size_t queue = 0; queue < 3; ++queue) {
                    const std::size_t length = state / stride[queue] % side;
                    cost += static_cast<double>(length * (3 - queue));
                    outcomes.push_back({0.1, length < most ? state + stride[queue] : state});
                }
                outcomes.push_back(
                    {service[action], state / stride[action] % side > 0 ? state - stride[action] : state});
                outcomes.push_back({0.7 - service[action], state});
                for (cellwise::mdp::Outcome& outcome : outcomes) {
                    outcome.reward = cost;
                }
                return outcomes;
            }};
}

/// Each state leads to three at random in the next of `layers`, and the last layer leads to the first. `end` is the
/// chance that a step is the last.
inline Described random_layers(std::size_t layers, std::size_t width, std::size_t actions, double end = 0.0) {
    return {layers * width, always(actions), [=](std::size_t state, std::size_t action) {
                const std::uint64_t first = (state * actions + action) * 4;
                Outcomes outcomes;
                for (const double share : {0.5, 0.3, 0.2}) {
                    const std::size_t next =
                        (state / width + 1) % layers * width + pick(first + outcomes.size(), width);
                    outcomes.push_back({share * (1 - end), next, scatter(first + 3)});
                }
                if (end > 0.0) {
                    outcomes.push_back({end, state, scatter(first + 3), true});
                }
                return outcomes;
            }};
}

/// A fair walk on a line, which may stop for a wavy payoff, and must stop at either end.
inline Described optimal_stopping(std::size_t states) {
    return {states, [=](std::size_t state) { return state == 0 || state + 1 == states ? 1U : 2U; },
            [=](std::size_t state, std::size_t action) -> Outcomes {
                const double x = static_cast<double>(state) / static_cast<double>(states);
                return action == 0 ? Outcomes{{1.0, state, 1 + x * std::sin(20 * x), true}}
                                   : Outcomes{{0.5, state - 1}, {0.5, state + 1}};
            }};
}

/// The fewest steps to the far corner of a grid, on which a share of the cells are walls.
inline Described fewest_steps(std::int64_t side, std::vector<std::vector<cellwise::Move>> actions, double walled) {
    cellwise::BitGrid walls(side, side);
    cellwise::BitGrid corner(side, side);
    corner.set({side - 1, side - 1});
    // Walls stand only on even rows, whose first cells are open, so every cell has a way out.
    for (const cellwise::Position p : walls.extent().positions()) {
        if (p.row % 2 == 0 && p.col > 0 && p.row + 1 < side && scatter(walls.extent().index(p)) < 2 * walled) {
            walls.set(p);
        }
    }
    return described(cellwise::mdp::GridWorld(
        walls.extent(), {.actions = std::move(actions), .walls = walls, .terminals = corner, .step_reward = 1.0}));
}

inline Described hitting_times(std::int64_t side) {
    return fewest_steps(side, {{{{-1, 0}, 0.25}, {{1, 0}, 0.25}, {{0, 1}, 0.25}, {{0, -1}, 0.25}}}, 0.0);
}

/// A shop orders stock, and then sells to a demand that is uniform from 0 to 39.
inline Described inventory(std::size_t capacity) {
    return {capacity + 1, [=](std::size_t stock) { return capacity - stock + 1; },
            [](std::size_t stock, std::size_t order) {
                const double cost = (order > 0 ? 40.0 : 0.0) + 0.1 * static_cast<double>(stock + 21 * order);
                Outcomes outcomes;
                for (std::size_t demand = 0; demand < 40; ++demand) {
                    const std::size_t sold = std::min(demand, stock + order);
                    outcomes.push_back({1.0 / 40, stock + order - sold, 5 * static_cast<double>(sold) - cost});
                }
                return outcomes;
            }};
}

/// A machine wears a little at a time, and may break or be replaced: a line in which every state leads to the first.
inline Described replacement(std::size_t states) {
    return {states, always(2), [=](std::size_t wear, std::size_t replace) -> Outcomes {
                const double profit = 1 - static_cast<double>(wear) / static_cast<double>(states);
                return replace == 1 ? Outcomes{{1.0, 0, -100.0}}
                                    : Outcomes{{0.3, wear, profit},
                                               {0.6999, std::min(wear + 1, states - 1), profit},
                                               {0.0001, 0, profit}};
            }};
}

struct Shape {
    std::string name;
    double gamma = 1.0;
    bool minimize = false;
    /// Makes the model, with `scale` times its usual number of transitions.
    std::function<Described(double scale)> make;
};

/// `size` times the `dimensions`-th root of `scale`.
template <class T = std::size_t>
T scaled(double size, double scale, double dimensions = 1) {
    return static_cast<T>(std::lround(size * std::pow(scale, 1 / dimensions)));
}

inline std::vector<Shape> shapes() {
    using cellwise::mdp::compass_actions;
    using cellwise::mdp::Gambler;
    using Side = std::int64_t;
    return {
        {"put", std::exp(-0.05 / 2000), false, [](double k) { return american_put(scaled(2000, k, 2)); }},
        {"retries", 1.0, true, [](double k) { return retries(scaled(100'000, k)); }},
        {"queues", 1.0, true, [](double k) { return three_queues(scaled(40, k, 3)); }},
        {"seasons", 0.9999, false, [](double k) { return random_layers(365, scaled(300, k), 3); }},
        {"stopping", 1.0, false, [](double k) { return optimal_stopping(scaled(100'000, k)); }},
        {"slippery", 1.0, true,
         [](double k) { return fewest_steps(scaled<Side>(200, k, 2), compass_actions(0.2), 0); }},
        {"maze", 1.0, true, [](double k) { return fewest_steps(scaled<Side>(400, k, 2), compass_actions(), 0.45); }},
        {"hitting", 1.0, true, [](double k) { return hitting_times(scaled<Side>(40, k, 2)); }},
        {"lake", 1.0, false, [](double k) { return described(random_lake(scaled(100, k, 2))); }},
        {"lake_0.999", 0.999, false, [](double k) { return described(random_lake(scaled(300, k, 2))); }},
        {"gambler_0.4", 1.0, false, [](double k) { return described(Gambler(0.4, scaled<Side>(1000, k, 2))); }},
        {"gambler_0.55", 1.0, false, [](double k) { return described(Gambler(0.55, scaled<Side>(2000, k, 2))); }},
        {"inventory", 0.99, false, [](double k) { return inventory(scaled(200, k, 2)); }},
        {"replacement", 0.9999, false, [](double k) { return replacement(scaled(20'000, k)); }},
        {"random_0.5", 0.5, false, [](double k) { return random_layers(1, scaled(100'000, k), 2); }},
        {"random_0.99", 0.99, false, [](double k) { return described(RandomModel{scaled(10'000, k)}); }},
        {"random_ending", 1.0, false, [](double k) { return random_layers(1, scaled(50'000, k), 4, 0.01); }},
    };
}

} // namespace bench
