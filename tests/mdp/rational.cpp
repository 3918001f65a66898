#include "mdp/models.hpp"
#include "mdp/oracle.hpp"

#include <array>

#ifndef CELLWISE_RATIONAL_MODELS
#define CELLWISE_RATIONAL_MODELS 4000 // Define it as more for a longer search.
#endif

namespace {

template <class T, std::size_t N>
T one_of(Rng& rng, const std::array<T, N>& choices) {
    return choices[below(rng, N)];
}

double awkward_reward(Rng& rng, std::size_t style) {
    switch (style) {
    case 0: return 0.0;
    case 1: return cw::chance(rng, 0.2) ? 1.0 : 0.0;
    case 2: return cw::chance(rng, 0.5) ? -1.0 : 0.0;
    case 3: return one_of(rng, std::array{-2.0, -1.0, -1.0, 0.0, 0.0, 1.0});
    default: return one_of(rng, std::array{-1000.0, -0.3, -0.1, -1e-7, 0.0, 0.0, 1e-7, 0.2});
    }
}

Row awkward_row(Rng& rng, std::size_t state, std::size_t states, std::size_t style, double done) {
    if (cw::chance(rng, 0.15)) {
        return go(state);
    }
    Row row(1 + below(rng, 3));
    double sum = 0.0;
    for (mdp::Outcome& outcome : row) {
        const double weight = one_of(rng, std::array{1.0, 1.0, 1.0, 1.0, 2.0, 0.7, 1e-3, 1e-9, 1e-17, 0.0});
        outcome = {sum == 0.0 && weight < 0.5 ? 1.0 : weight, below(rng, states), awkward_reward(rng, style),
                   cw::chance(rng, done)};
        outcome.reward = style == 1 && !outcome.done && cw::chance(rng, 0.9) ? 0.0 : outcome.reward;
        sum += outcome.probability;
    }
    sum *= cw::chance(rng, 0.05) ? 1.0 + 5e-10 : 1.0;
    for (mdp::Outcome& outcome : row) {
        outcome.probability /= sum;
    }
    return row;
}

/// Self-loops, repeated next states, unreachable ends, probabilities near 0 and 1, and rows that do not quite sum to 1.
Listed awkward_model(Rng& rng, double sign) {
    Listed model{std::vector<std::vector<Row>>(1 + below(rng, 5))};
    const std::size_t style = below(rng, 5);
    const double done = one_of(rng, std::array{0.0, 0.1, 0.3});
    for (std::size_t state = 0; state < model.num_states(); ++state) {
        model.rows[state].resize(one_of(rng, std::array<std::size_t, 8>{0, 1, 1, 1, 2, 2, 2, 3}));
        for (Row& row : model.rows[state]) {
            row = awkward_row(rng, state, model.num_states(), style, done);
            for (mdp::Outcome& outcome : row) {
                outcome.reward *= sign;
            }
        }
    }
    return model;
}

bool bound_holds(oracle::Oracle& exact, const mdp::Solution& solution, double sign) {
    const std::vector<oracle::Value> earned = exact.evaluate(solution.policy);
    for (std::size_t state = 0; state < earned.size(); ++state) {
        const oracle::Rational value = oracle::exactly(sign * solution.values[state]);
        if (!earned[state] || !exact.optimum[state] || !within(value, *exact.optimum[state], solution.error_bound) ||
            !within(value, *earned[state], solution.error_bound) ||
            !within(*earned[state], *exact.optimum[state], solution.error_bound)) {
            return false;
        }
    }
    return true;
}

struct Tally {
    int finite = 0;
    int settled = 0; // proved, or to the last bit of values too large for epsilon
    int infinite = 0;
    int found_infinite = 0;
};

void compare_with_oracle(const Listed& model, const mdp::SolveOptions& options, const mdp::Solution& solution,
                         Tally& tally) {
    const double sign = options.minimize ? -1.0 : 1.0;
    oracle::Oracle exact(model, options.gamma, sign);
    const bool gains = std::count(exact.gains.begin(), exact.gains.end(), true) > 0;
    const bool loses = !std::all_of(exact.optimum.begin(), exact.optimum.end(), [](auto& v) { return v.has_value(); });
    CHECK(solution.converged == (solution.error_bound <= options.epsilon));
    if (solution.error_bound < inf) {
        CHECK(!gains);
        CHECK(bound_holds(exact, solution, sign));
    }
    if (solution.status == mdp::Status::infinite) {
        const std::size_t witness = solution.witness;
        CHECK(std::isinf(solution.values[witness]));
        CHECK((sign * solution.values[witness] > 0.0 ? bool(exact.gains[witness]) : !exact.optimum[witness]));
    }
    if (gains || (loses && !exact.cancels)) {
        ++tally.infinite;
        tally.found_infinite += solution.status == mdp::Status::infinite ? 1 : 0;
    } else if (!exact.cancels) {
        const double largest = largest_difference(solution.values, std::vector<double>(model.num_states()));
        ++tally.finite;
        tally.settled += solution.converged || solution.error_bound <= 4e-16 * largest ? 1 : 0;
    }
}

} // namespace

TEST_CASE("solve's bound, policy and verdict agree with exact arithmetic") {
    Tally tally;
    for (std::uint32_t seed = 0; seed < CELLWISE_RATIONAL_MODELS; ++seed) {
        CAPTURE(seed);
        Rng rng(seed);
        const mdp::SolveOptions options{
            .gamma = one_of(rng, std::array{0.0, 0.5, 0.9, 0.99, 0.999999, 0.999999, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0}),
            .epsilon = one_of(rng, std::array{10.0, 1e-3, 1e-9, 1e-9, 1e-12, 1e-15}),
            .max_iterations = seed % 16 == 0 ? below(rng, 6) : 100'000,
            .minimize = cw::chance(rng, 0.3)};
        const Listed model = awkward_model(rng, options.minimize ? -1.0 : 1.0);
        const mdp::Solution solution = seed % 5 == 0   ? mdp::policy_iteration(model, options)
                                       : seed % 2 == 0 ? mdp::solve(model, options)
                                                       : mdp::solve(mdp::TabularModel(model), options);
        Tally cut_short;
        compare_with_oracle(model, options, solution, seed % 16 == 0 ? cut_short : tally);
    }
    CHECK(tally.finite > CELLWISE_RATIONAL_MODELS / 2);
    CHECK(tally.infinite > CELLWISE_RATIONAL_MODELS / 20);
    CHECK(tally.settled >= tally.finite - tally.finite / 200);
    CHECK(tally.found_infinite >= tally.infinite - tally.infinite / 100);
}
