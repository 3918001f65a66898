// The models that the MDP benchmarks share. peers/quantecon_mdp.py builds the same ones.
#pragma once

#include <cellwise/mdp.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

/// Number `index` of the SplitMix64 stream.
inline std::uint64_t scattered_bits(std::uint64_t index) {
    std::uint64_t z = (index + 1) * 0x9e37'79b9'7f4a'7c15;
    z = (z ^ (z >> 30)) * 0xbf58'476d'1ce4'e5b9;
    z = (z ^ (z >> 27)) * 0x94d0'49bb'1331'11eb;
    return z ^ (z >> 31);
}

/// The same as a fraction in [0, 1).
inline double scatter(std::uint64_t index) { return static_cast<double>(scattered_bits(index) >> 11) * 0x1p-53; }

/// Ten actions, each with a random reward and ten random next states.
struct RandomModel {
    static constexpr std::size_t width = 10;

    std::size_t states = 0;
    std::size_t targets = states; // how many states the outcomes choose from

    [[nodiscard]] std::size_t num_states() const { return states; }
    [[nodiscard]] static std::size_t num_actions(std::size_t /*state*/) { return width; }
    [[nodiscard]] std::array<cellwise::mdp::Outcome, width> outcomes(std::size_t state, std::size_t action) const {
        const std::uint64_t first = (state * width + action) * (2 * width + 1);
        std::array<cellwise::mdp::Outcome, width> row;
        double sum = 0.0;
        for (std::size_t i = 0; i < width; ++i) {
            const auto next = static_cast<std::size_t>(scatter(first + width + i) * static_cast<double>(targets));
            row[i] = {scatter(first + i), next, scatter(first + 2 * width), false};
            sum += row[i].probability;
        }
        for (cellwise::mdp::Outcome& outcome : row) {
            outcome.probability /= sum;
        }
        return row;
    }
};

/// States x actions x states probabilities, and states x actions rewards.
struct DenseArrays {
    std::size_t states = 0;
    std::size_t actions = 0;
    std::vector<double> probabilities = std::vector<double>(states * actions * states);
    std::vector<double> rewards = std::vector<double>(states * actions, -HUGE_VAL);

    [[nodiscard]] cellwise::mdp::ArrayModel model() const { return {states, actions, {probabilities, rewards}}; }
};

/// A day at one of Jack's sites. Row n has the chance of each number of cars after starting with n, then the income.
inline std::vector<std::vector<double>> rental_site(std::size_t most, double requests, double returns) {
    const auto capped = [](double mean, std::size_t cap) {
        std::vector<double> chances;
        double tail = 1.0;
        for (double term = std::exp(-mean); chances.size() < cap; term *= mean / static_cast<double>(chances.size())) {
            chances.push_back(term);
            tail -= term;
        }
        chances.push_back(std::max(tail, 0.0));
        return chances;
    };
    std::vector<std::vector<double>> site(most + 1, std::vector<double>(most + 2));
    for (std::size_t cars = 0; cars <= most; ++cars) {
        for (std::size_t hired = 0; hired <= cars; ++hired) {
            const double chance = capped(requests, cars)[hired];
            site[cars].back() += 10 * chance * static_cast<double>(hired);
            std::size_t evening = cars - hired;
            for (const double back : capped(returns, most - evening)) {
                site[cars][evening++] += chance * back;
            }
        }
    }
    return site;
}

/// Jack's car rental, with room for `most` cars at each site.
inline DenseArrays car_rental(std::size_t most) {
    const auto first = rental_site(most, 3, 3);
    const auto second = rental_site(most, 4, 2);
    const std::size_t side = most + 1;
    DenseArrays jack{side * side, 11};
    for (std::size_t row = 0; row < jack.rewards.size(); ++row) {
        const std::size_t state = row / 11;
        const std::size_t action = row % 11;
        if (state / side + 5 >= action && state % side + action >= 5) {
            const std::vector<double>& a = first[std::min(state / side + 5 - action, most)];
            const std::vector<double>& b = second[std::min(state % side + action - 5, most)];
            jack.rewards[row] = a.back() + b.back() - 2 * std::abs(static_cast<double>(action) - 5);
            for (std::size_t next = 0; next < jack.states; ++next) {
                jack.probabilities[row * jack.states + next] = a[next / side] * b[next % side];
            }
        }
    }
    return jack;
}

/// One tile in twenty is a hole.
inline cellwise::mdp::FrozenLake random_lake(std::size_t side) {
    std::vector<std::string> map(side, std::string(side, 'F'));
    for (std::size_t cell = 0; cell < side * side; ++cell) {
        map[cell / side][cell % side] = scatter(cell) < 0.05 ? 'H' : 'F';
    }
    map.front().front() = 'S';
    map.back().back() = 'G';
    return cellwise::mdp::FrozenLake(std::move(map));
}

/// Values to sweep from.
inline std::vector<double> scattered_values(std::size_t states) {
    std::vector<double> values(states);
    for (std::size_t state = 0; state < states; ++state) {
        values[state] = scatter(state + (std::uint64_t{1} << 40));
    }
    return values;
}

} // namespace bench
