#include "mdp/models.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace {

/// One column of a reference file, by state. States that it leaves out are 0.
std::vector<double> reference_column(const std::string& name, std::size_t column, std::size_t states) {
    std::ifstream file(test_data("mdp/" + name));
    std::vector<double> values(states);
    std::string line;
    for (std::getline(file, line); std::getline(file, line);) {
        std::replace(line.begin(), line.end(), ',', ' ');
        std::istringstream fields(line);
        std::size_t state = 0;
        fields >> state;
        for (std::size_t i = 0; i < column; ++i) {
            fields >> values.at(state);
        }
    }
    return values;
}

Listed cliff_walking() {
    Listed model{std::vector<std::vector<Row>>(48)};
    const cw::Extent extent{4, 12};
    for (const cw::Position p : extent.positions()) {
        for (const cw::Offset step : {cw::Offset{-1, 0}, {0, 1}, {1, 0}, {0, -1}}) {
            const std::size_t next = extent.index(*cw::land(cw::Clamp{}, extent, p + step));
            model.rows[extent.index(p)].push_back(next > 36 && next < 47 ? go(36, -100)
                                                                         : Row{{1, next, -1, next == 47}});
        }
    }
    return model;
}

/// Taxi without its walls: each step costs 1, a wrong pick-up or drop costs 10, and the right drop earns 20.
Listed taxi() {
    Listed model{std::vector<std::vector<Row>>(50)};
    const cw::Extent extent{5, 5};
    for (std::size_t state = 0; state < 50; ++state) {
        for (const cw::Offset step : {cw::Offset{-1, 0}, {0, 1}, {1, 0}, {0, -1}}) {
            const cw::Position next = *cw::land(cw::Clamp{}, extent, extent.position(state % 25) + step);
            model.rows[state].push_back(go(state / 25 * 25 + extent.index(next), -1));
        }
        model.rows[state].push_back(state == 4 ? go(29, -1) : go(state, -10));
        model.rows[state].push_back(state == 45 ? quit(20) : state == 29 ? go(4, -1) : go(state, -10));
    }
    return model;
}

/// Solves, and checks that the policy earns the values.
template <class M>
mdp::Solution proved(const M& model, const mdp::SolveOptions& options = {}) {
    mdp::Solution solution = mdp::solve(model, options);
    INFO(solution.message);
    REQUIRE(solution.status == mdp::Status::proved);
    CHECK(solution.converged);
    CHECK(solution.error_bound <= options.epsilon);
    const mdp::Solution earned = mdp::evaluate_policy(model, solution.policy, options);
    CHECK(earned.converged);
    CHECK(largest_difference(earned.values, solution.values) <= solution.error_bound + earned.error_bound);
    return solution;
}

template <class M>
void check_reference(const M& model, const std::string& name) {
    std::size_t column = 0;
    for (const double gamma : {0.9, 0.99, 1.0}) {
        const std::vector<double> expected = reference_column(name + "_values.csv", ++column, model.num_states());
        const mdp::SolveOptions options{.gamma = gamma, .epsilon = 1e-12};
        CHECK(largest_difference(proved(model, options).values, expected) < 1e-11);
        CHECK(largest_difference(mdp::policy_iteration(model, options).values, expected) < 1e-11);
    }
}

} // namespace

TEST_CASE("solve matches the reference values") {
    check_reference(mdp::FrozenLake(mdp::FrozenLake::map_4x4()), "frozen_lake_4x4");
    check_reference(mdp::FrozenLake(mdp::FrozenLake::map_8x8()), "frozen_lake_8x8");
    check_reference(cliff_walking(), "cliff_walking");
    CHECK(proved(cliff_walking()).values[36] == -13.0);
    CHECK(proved(taxi()).values[0] == 20.0 - 4 - 1 - 8);
}

TEST_CASE("the gambler's values and optimal stakes are the known ones") {
    const mdp::Gambler gambler;
    const mdp::Solution solution = proved(gambler, {.epsilon = 1e-15});
    CHECK(largest_difference(solution.values, reference_column("gambler_p0.4.csv", 1, 101)) < 2e-15);
    for (int capital = 1; capital < 100; ++capital) {
        Policy expected;
        for (int stake = 1; stake <= std::min(capital, 100 - capital); ++stake) {
            const bool quarter = stake <= 12 && (stake == std::abs(capital - 25) || stake == std::abs(capital - 75));
            const bool half = capital > 25 && capital < 75 && stake == std::abs(capital - 50);
            if (quarter || half || stake == std::min(capital, 100 - capital)) {
                expected.push_back(static_cast<std::size_t>(stake));
            }
        }
        CHECK(mdp::optimal_actions(gambler, solution.values, static_cast<std::size_t>(capital)) == expected);
    }
}

TEST_CASE("solve never stakes 0, whatever the coin and the discount") {
    for (const double heads : {0.0, 0.001, 0.4, 0.5, 0.6, 0.999, 1.0}) {
        for (const double gamma : {0.0, 0.3, 0.999999, 1.0}) {
            for (const double epsilon : {0.1, 1e-12}) {
                const Policy stakes = proved(mdp::Gambler(heads, 60), {.gamma = gamma, .epsilon = epsilon}).policy;
                CHECK(std::count(stakes.begin(), stakes.end(), 0U) == 2);
            }
        }
    }
    CHECK(std::abs(proved(mdp::Gambler(0.5, 200), {.epsilon = 1e-15}).values[1] - 0.005) <= 1e-15);
}

TEST_CASE("large lakes are proved at gamma 1") {
    for (const double holes : {0.02, 0.1, 0.2}) {
        proved(random_lake(40, holes, 1));
    }
}

TEST_CASE("a random walk's hitting times are proved") {
    const std::vector<cw::Move> moves{{{-1, 0}, 0.25}, {{1, 0}, 0.25}, {{0, 1}, 0.25}, {{0, -1}, 0.25}};
    cw::BitGrid target(40, 46);
    target.set({0, 0});
    const mdp::GridWorld torus(target.extent(), {.actions = {moves}, .terminals = target, .step_reward = 1},
                               cw::Wrap{});
    // The mean time to return is the number of cells, and one step of it is to a neighbour.
    const cw::Grid<double> times = torus.to_grid(proved(torus).values);
    CHECK(std::abs(1 + (times[{0, 1}] + times[{1, 0}]) / 2 - 40 * 46) < 1e-9);
}

TEST_CASE("long chains take few iterations and no recursion") {
    constexpr std::size_t length = 20'000;
    Listed tempted{std::vector<std::vector<Row>>(length)};
    Listed rooms{std::vector<std::vector<Row>>(length)};
    for (std::size_t state = 0; state < length; ++state) {
        tempted.rows[state] = {quit(1.0), state + 1 < length ? go(state + 1) : quit(2.0)};
        rooms.rows[state] = {go(state ^ 1),
                             {{0.5, state < 2 ? 0 : state - 2, 0.0, state < 2},
                              {0.5, (state + 2) % length, state + 2 < length ? 0.0 : 1.0, state + 2 >= length}}};
    }
    CHECK(proved(tempted, {.max_iterations = 20}).values[0] == 2.0);
    CHECK(std::abs(proved(rooms, {.max_iterations = 40}).values[0] - 1.0 / (length / 2.0 + 1)) < 1e-9);
}

TEST_CASE("a first policy that would take for ever is no obstacle") {
    Listed model{std::vector<std::vector<Row>>(1001)};
    for (std::size_t state = 0; state < 1000; ++state) {
        model.rows[state] = {{{0.9, state + 1, -1}, {0.1, 0, -1}}, {{0.5, state + 1, -1}, {0.5, state, -1}}};
    }
    const double value = proved(model).values[0];
    CHECK((value > -2000 && value < -1990));
}

TEST_CASE("a trap that all but never lets go is no obstacle") {
    // Action 0 drifts back from the exit, so an agent could linger for 9^200 steps.
    Listed model{std::vector<std::vector<Row>>(201)};
    for (std::size_t state = 0; state < 200; ++state) {
        const std::size_t back = state == 0 ? 0 : state - 1;
        model.rows[state] = {{{0.9, back}, {0.1, state + 1}}, {{0.1, back}, {0.9, state + 1}}};
    }
    model.rows[200] = {{{0.3, 0, 1.0, true}, {0.7, 0, 0.0, true}}};
    CHECK(std::abs(proved(model).values[0] - 0.3) < 1e-9);
}

TEST_CASE("scattered models, which elimination would fill, are proved") {
    Rng rng(5);
    proved(mdp::TabularModel(scattered_model(rng, 2000, 3, 8, 0.0)), {.gamma = 0.999999});
    Listed ending = scattered_model(rng, 2000, 3, 8, 0.0);
    for (auto& rows : ending.rows) {
        for (Row& row : rows) {
            row[0].done = true;
        }
    }
    proved(ending);
}

TEST_CASE("action elimination changes no answer") {
    Rng rng(6);
    for (int trial = 0; trial < 30; ++trial) {
        const Listed model = scattered_model(rng, 150, 6, 3, trial % 2 == 0 ? 0.0 : 0.02);
        const mdp::SolveOptions options{.gamma = 0.95, .epsilon = 1e-10, .minimize = trial % 3 == 0};
        const mdp::Solution table = mdp::solve(mdp::TabularModel(model), options);
        const mdp::Solution exact = mdp::policy_iteration(model, options);
        REQUIRE((table.converged && exact.converged));
        CHECK(largest_difference(table.values, exact.values) <= table.error_bound + exact.error_bound);
    }
}

TEST_CASE("probabilities near 0 are proved") {
    for (const double p : {1e-10, 1e-30, 1e-300}) {
        CHECK(proved(Listed{{{go(0), {{1.0, 0}, {p, 0, 1.0, true}}}}}).values[0] == doctest::Approx(1.0));
    }
    CHECK(proved(Listed{{{go(1)}, {{{1.0, 0}, {1e-15, 0, 1.0, true}}}}}).values[0] == doctest::Approx(1.0));
}

TEST_CASE("an infinite value is named, and the finite ones are still found") {
    const mdp::Solution gains = mdp::solve(Listed{{{go(1)}, {go(2, 3), quit()}, {go(1, -2)}, {quit(5)}}});
    CHECK(gains.status == mdp::Status::infinite);
    CHECK(gains.values == std::vector{inf, inf, inf, 5.0});
    CHECK((gains.witness == 1 || gains.witness == 2));
    CHECK((!gains.converged && gains.error_bound <= 1e-9));

    const Listed trap{{{{{0.5, 1, 1}, {0.5, 0, 1, true}}}, {go(1, 1)}, {go(0), quit(4)}}};
    const mdp::Solution costs = mdp::solve(trap, {.minimize = true});
    CHECK(costs.values == std::vector{inf, inf, 4.0});
    CHECK((costs.policy[2] == 1 && costs.error_bound <= 1e-9));
    CHECK(costs.message.starts_with("the value of state 1 is infinite"));

    CHECK(mdp::solve(Listed{{{go(1, 2)}, {go(0, -3)}}}).values == std::vector{-inf, -inf});
    CHECK(mdp::solve(Listed{{{go(0, 1e-200), quit(1)}}}).status == mdp::Status::infinite);
}

TEST_CASE("a cycle whose rewards cancel is undefined, unless leaving it is sure to be as good") {
    CHECK(mdp::solve(Listed{{{go(1, 1)}, {go(0, -1)}}}).status == mdp::Status::undefined);
    CHECK(mdp::solve(Listed{{{go(1, 1), quit(-5)}, {go(0, -1)}}}).status == mdp::Status::undefined);
    CHECK(proved(Listed{{{go(1, 1), quit(5)}, {go(0, -1)}}}).values == std::vector{5.0, 4.0});
    CHECK(proved(Listed{{{{{0.5, 0, 0.1}, {0.5, 0, -0.1}}}}}).values[0] == 0.0);
}

TEST_CASE("shaping rewards are proved, or the message says how to go on") {
    const Listed exact{{{go(0), go(1, 0.1)}, {go(0, -0.1), go(2, 0.1)}, {go(1, -0.1), quit(0.1)}}};
    CHECK(proved(exact).values[0] == doctest::Approx(0.3));

    Listed rounded{{{go(1, 0.1)}, {go(2, 0.2)}, {go(0, -0.3), quit(1)}}};
    CHECK(mdp::solve(rounded).message.find("shaping rewards do. Make each step cost a little") != std::string::npos);
    rounded.rows[0][0][0].reward -= 1e-9;
    CHECK(proved(rounded).values[0] == doctest::Approx(1.3));
}

TEST_CASE("an epsilon finer than doubles allow gets the best bound that there is") {
    const mdp::FrozenLake lake(mdp::FrozenLake::map_4x4());
    for (const double gamma : {0.9, 1.0}) {
        for (const double epsilon : {0.0, 1e-20}) {
            const mdp::Solution solution = mdp::solve(lake, {.gamma = gamma, .epsilon = epsilon});
            CHECK(solution.status == mdp::Status::precision_limit);
            CHECK(solution.error_bound < 2e-16);
        }
    }
    CHECK(mdp::solve(random_lake(110, 0.05, 1), {.gamma = 0.5, .epsilon = 1e-30}).error_bound < 1e-13);
    CHECK(mdp::solve(Listed{{{go(0, 1e308)}}}, {.gamma = 0.9}).status == mdp::Status::precision_limit);
}

TEST_CASE("solve stops at its iteration limit, or when told to") {
    const mdp::FrozenLake lake(mdp::FrozenLake::map_8x8());
    for (const double gamma : {0.99, 1.0}) {
        const std::vector<double> truth = proved(lake, {.gamma = gamma}).values;
        for (const std::uint64_t limit : {0U, 1U, 3U}) {
            const mdp::Solution cut = mdp::solve(lake, {.gamma = gamma, .max_iterations = limit});
            CHECK(cut.status == mdp::Status::iteration_limit);
            CHECK((cut.iterations == limit && !cut.converged && !cut.stopped && cut.policy.size() == 64));
            CHECK(largest_difference(cut.values, truth) <= cut.error_bound);
        }
        int calls = 0;
        const auto refuse = [&](const cw::Progress&) { return ++calls < 0; };
        const mdp::Solution stopped = mdp::solve(lake, {.gamma = gamma, .on_progress = refuse});
        CHECK((stopped.status == mdp::Status::stopped && stopped.stopped && !stopped.converged && calls == 1));
    }
}

TEST_CASE("a policy is evaluated as it is, even one that never ends") {
    const mdp::FrozenLake lake(mdp::FrozenLake::map_4x4());
    const mdp::Solution up = mdp::evaluate_policy(lake, Policy(16, 3));
    CHECK((up.converged && up.values[0] == 0.0 && up.policy == Policy(16, 3)));
    const Policy best{0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0};
    CHECK(std::abs(mdp::evaluate_policy(lake, best).values[0] - 14.0 / 17) < 1e-15);
    CHECK_FAILS(mdp::evaluate_policy(lake, Policy(16, 4)), std::invalid_argument, "action 4 in state 0");
    CHECK_FAILS(mdp::evaluate_policy(lake, Policy(3)), std::invalid_argument, "16 states, not 3");
}

TEST_CASE("solve takes an empty model, and refuses bad options and models") {
    for (const double gamma : {0.5, 1.0}) {
        CHECK(mdp::solve(mdp::TabularModel{}, {.gamma = gamma}).converged);
        CHECK_FAILS(mdp::solve(Listed{{{go(1)}}}, {.gamma = gamma}), std::invalid_argument, "state 0, action 0");
    }
    CHECK_FAILS(mdp::solve(Listed{}, {.gamma = 1.5}), std::invalid_argument, "gamma");
    CHECK_FAILS(mdp::solve(Listed{}, {.epsilon = -1}), std::invalid_argument, "epsilon");
    CHECK_FAILS(mdp::solve(Listed{}, {.epsilon = std::nan("")}), std::invalid_argument, "epsilon");
}

TEST_CASE("a long ladder of cycles above a trap is found infinite in a few passes") {
    // Each rung is a cycle of two states, whose only way out may slip to the rung below.
    constexpr std::size_t rungs = 20'000;
    Listed ladder{{{{{1.0, 0, -1.0}}}}};
    for (std::size_t first = 1; first < 2 * rungs; first += 2) {
        const Row leave{{0.5, first > 2 ? first - 2 : 0, -1.0}, {0.5, first, -1.0, true}};
        ladder.rows.push_back({{{1.0, first + 1, -1.0}}, leave});
        ladder.rows.push_back({{{1.0, first, -1.0}}});
    }
    const mdp::Solution solution = mdp::solve(ladder);
    CHECK(solution.status == mdp::Status::infinite);
    CHECK(solution.values == std::vector(2 * rungs + 1, -inf));
}
