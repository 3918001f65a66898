#include "mdp/models.hpp"

#include <array>
#include <stdexcept>

namespace {

/// Throws from the sweeps, once it has been checked.
struct Treacherous {
    const bool* armed;

    [[nodiscard]] static std::size_t num_states() { return 100'000; }
    [[nodiscard]] static std::size_t num_actions(std::size_t /*state*/) { return 1; }
    [[nodiscard]] std::array<mdp::Outcome, 1> outcomes(std::size_t state, std::size_t /*action*/) const {
        if (*armed && state % 20'000 == 19'999) {
            throw std::runtime_error("the model's own");
        }
        return {{{1.0, state, 1.0}}};
    }
};

/// The states from which some choice among `choices(state)` may end.
template <class Choices>
std::vector<bool> may_end(const Listed& model, const Choices& choices) {
    std::vector<bool> ends(model.num_states());
    for (std::size_t round = 0; round <= ends.size(); ++round) {
        for (std::size_t state = 0; state < ends.size(); ++state) {
            ends[state] = ends[state] || model.rows[state].empty();
            for (const std::size_t action : model.rows[state].empty() ? Policy{} : choices(state)) {
                for (const mdp::Outcome& outcome : model.rows[state][action]) {
                    ends[state] = ends[state] || outcome.done || ends[outcome.next_state];
                }
            }
        }
    }
    return ends;
}

} // namespace

TEST_CASE("value iteration gives the assignment's answer on FrozenLake") {
    const mdp::FrozenLake lake(mdp::FrozenLake::map_4x4());
    const Policy expected{0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0};
    for (const auto& result : {mdp::value_iteration(lake), mdp::value_iteration(mdp::TabularModel(lake)),
                               mdp::value_iteration(as_listed(lake))}) {
        CHECK((result.iterations == 243 && result.converged && !result.stopped));
        CHECK(result.policy == expected);
        CHECK(std::abs(14.0 / 17 - result.values[0] - 2.3e-3) < 2e-4);
    }
    CHECK(mdp::value_iteration(lake, {.theta = 0, .max_iterations = 10'000}).policy == expected);
}

TEST_CASE("value iteration is synchronous, and says when it ran out or was stopped") {
    const Listed chain{{{quit(1)}, {go(0)}, {go(1)}}};
    const auto cut = mdp::value_iteration(chain, {.gamma = 0.5, .max_iterations = 2});
    CHECK((cut.values == std::vector{1.0, 0.5, 0.0} && cut.iterations == 2 && !cut.converged && !cut.stopped));
    const auto stopped = mdp::value_iteration(chain, {.on_progress = [](const cw::Progress& p) { return p.done < 2; }});
    CHECK((stopped.iterations == 2 && !stopped.converged && stopped.stopped));
    CHECK(mdp::value_iteration(Listed{{{quit(2), quit(1)}}}, {.minimize = true}).policy[0] == 1);
    CHECK(mdp::value_iteration(Listed{}).converged);
}

TEST_CASE("ties go to the first best action, or to each in turn with a generator") {
    const Listed model{{{quit(0.0), quit(0.3), quit(0.1 + 0.2), quit(0.29)}}};
    CHECK(mdp::value_iteration(model, {.tie_tolerance = 0}).policy[0] == 1);
    CHECK(mdp::value_iteration(model, {.tie_tolerance = 0.5}).policy[0] == 0);
    Rng rng(8);
    std::array<int, 4> picks{};
    for (int trial = 0; trial < 200; ++trial) {
        ++picks[mdp::value_iteration(model, {}, rng).policy[0]];
    }
    CHECK((picks[0] == 0 && picks[1] > 70 && picks[2] > 70 && picks[3] == 0));
}

TEST_CASE("value iteration never stakes 0") {
    Rng rng(9);
    for (const double heads : {0.0, 0.1, 0.4, 0.5, 0.55, 0.9, 1.0}) {
        for (const double gamma : {0.0, 0.5, 0.99, 1.0}) {
            for (const double theta : {0.0, 1e-4, 0.1, inf}) {
                const mdp::ValueIterationOptions options{gamma, theta, 300, theta == 0.1 ? 0.0 : 1e-12};
                const mdp::Gambler gambler(heads, 30);
                for (const auto& result :
                     {mdp::value_iteration(gambler, options), mdp::value_iteration(gambler, options, rng)}) {
                    CHECK(std::count(result.policy.begin(), result.policy.end(), 0U) == 2);
                }
            }
        }
    }
}

TEST_CASE("only the choices that stall are changed") {
    CHECK(mdp::value_iteration(Listed{{{go(1), quit()}, {go(1), quit()}}}).policy == Policy{0, 1});
    CHECK(mdp::value_iteration(Listed{{{go(0), go(1)}, {go(1), go(1)}}}).policy == Policy{1, 0});
    const Row risky{{0.5, 1}, {0.5, 0, 0.0, true}};
    CHECK(mdp::value_iteration(Listed{{{risky, quit()}, {go(1)}}}).policy[0] == 1);
    CHECK(mdp::value_iteration(Listed{{{go(0), risky}, {go(1)}}}).policy[0] == 1);
    CHECK(mdp::value_iteration(Listed{{{go(0, 1), quit()}}}, {.gamma = 0.5}).policy[0] == 0);
}

TEST_CASE("where every action ties, the policy ends wherever any could") {
    Rng rng(10);
    for (int trial = 0; trial < 500; ++trial) {
        Listed model = scattered_model(rng, 8, 3, 1 + below(rng, 2), 0.08);
        const mdp::ValueIterationOptions options{.max_iterations = 1, .tie_tolerance = inf};
        const Policy policy = mdp::value_iteration(model, options, rng).policy;
        CHECK(may_end(model, [&](std::size_t state) { return Policy{policy[state]}; }) ==
              may_end(model, [&](std::size_t state) {
                  Policy all{0, 1, 2};
                  all.resize(model.num_actions(state));
                  return all;
              }));
    }
}

TEST_CASE("value iteration refuses bad options, and values that overflow") {
    const Listed model{{{go(0, 1e308)}}};
    CHECK_FAILS(mdp::value_iteration(model, {.gamma = -0.1}), std::invalid_argument, "gamma must be between 0 and 1");
    CHECK_FAILS(mdp::value_iteration(model, {.gamma = std::nan("")}), std::invalid_argument, "gamma");
    CHECK_FAILS(mdp::value_iteration(model, {.theta = -1}), std::invalid_argument, "theta");
    CHECK_FAILS(mdp::value_iteration(model, {.tie_tolerance = -1}), std::invalid_argument, "tie tolerance");
    CHECK_FAILS(mdp::value_iteration(model), std::overflow_error, "sweep 2");
}

TEST_CASE("a model's exception reaches the caller from any thread, and the sweeper still works") {
    bool armed = false;
    const Treacherous model{&armed};
    mdp::Sweeper sweeper(model, {.threads = 3});
    const std::vector<double> values(model.num_states());
    std::vector<double> next(values.size());
    armed = true;
    CHECK_FAILS(sweeper.sweep(values, next), std::runtime_error, "the model's own");
    armed = false;
    CHECK(sweeper.sweep(values, next) == 1.0);
}

TEST_CASE("Q-values honour done and the discount") {
    const Listed model{{{{{0.5, 1, 2.0}, {0.5, 1, 4.0, true}}, go(0), go(1, 3.0)}, {}}};
    const std::vector<double> values{10.0, 4.0};
    CHECK(mdp::q_values(model, values, 0, 0.5) == std::vector{4.0, 5.0, 5.0});
    CHECK(mdp::q_values(model, values, 1).empty());
    CHECK(mdp::optimal_actions(model, values, 0, {.gamma = 0.5}) == Policy{2});
    CHECK(mdp::optimal_actions(model, values, 0) == Policy{1});
    CHECK(mdp::optimal_actions(model, values, 0, {.gamma = 0.5, .tie_tolerance = 1}) == Policy{0, 2});
    CHECK(mdp::optimal_actions(model, values, 0, {.minimize = true}) == Policy{0});
    CHECK_FAILS(mdp::q_values(model, values, 2), std::out_of_range, "state 2");
}
