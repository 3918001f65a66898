// The models that the MDP benchmarks share. peers/quantecon_mdp.py builds the same ones.
#pragma once

#include <cellwise/mdp.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

/// Number `index` of the SplitMix64 stream, as a fraction in [0, 1).
inline double scatter(std::uint64_t index) {
    std::uint64_t z = (index + 1) * 0x9e37'79b9'7f4a'7c15;
    z = (z ^ (z >> 30)) * 0xbf58'476d'1ce4'e5b9;
    z = (z ^ (z >> 27)) * 0x94d0'49bb'1331'11eb;
    return static_cast<double>((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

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
