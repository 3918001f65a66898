// What `solve` promises on models that are large enough to need its faster methods.
#include "mdp/models.hpp"

#include <chrono>
#include <stdexcept>
#include <thread>

namespace {

/// The fewest steps to a corner, where one step in five slips sideways.
mdp::TabularModel slippery_grid(std::int64_t side, double cost = 1.0) {
    cw::BitGrid corner(side, side);
    corner.set({0, 0});
    return mdp::TabularModel(mdp::GridWorld(
        corner.extent(), {.actions = mdp::compass_actions(0.2), .terminals = corner, .step_reward = cost}));
}

/// A walk on a line that earns 1 at the top and 0 at the bottom.
Listed ruin(std::size_t states, double up) {
    Listed model{std::vector<std::vector<Row>>(states + 1)};
    for (std::size_t state = 1; state < states; ++state) {
        model.rows[state] = {{{up, state + 1, state + 1 == states ? 1.0 : 0.0}, {1 - up, state - 1}}};
    }
    return model;
}

void check_agree(const mdp::Solution& a, const mdp::Solution& b) {
    REQUIRE((a.converged && b.converged));
    CHECK(largest_difference(a.values, b.values) <= a.error_bound + b.error_bound);
}

} // namespace

TEST_CASE("an acyclic model takes one pass, however its states are numbered") {
    constexpr std::size_t length = 5003; // a prime, so that any stride visits every state
    for (const std::size_t stride : {std::size_t{1}, length - 1, std::size_t{1234}}) {
        Listed model{std::vector<std::vector<Row>>(length)};
        for (std::size_t step = 0; step + 1 < length; ++step) {
            const std::size_t state = step * stride % length;
            model.rows[state] = {quit(), {{0.5, (state + stride) % length, 1.0}, {0.5, state, 1.0}}};
        }
        const mdp::Solution solution = mdp::solve(model);
        CHECK((solution.converged && solution.iterations == 1 && solution.method == "backward induction"));
        CHECK(solution.values[0] == 2.0 * (length - 1));
    }
}

TEST_CASE("plateaus of nearly equal values are proved without the last resort") {
    const mdp::Solution gambler = mdp::solve(mdp::Gambler(0.55, 400));
    CHECK((gambler.converged && gambler.method == "topological policy iteration"));
    CHECK(std::abs(gambler.values[1] - (1 - 0.45 / 0.55)) <= 1e-9);
    for (const double holes : {0.05, 0.1}) {
        const mdp::FrozenLake lake = random_lake(40, holes, 2);
        const mdp::Solution solution = mdp::solve(lake, {.epsilon = 1e-6});
        CHECK(solution.method == "topological policy iteration");
        check_agree(solution, mdp::policy_iteration(lake));
        check_agree(solution, mdp::evaluate_policy(lake, solution.policy));
    }
}

TEST_CASE("so is a plateau near 0, where a risk can all but be avoided") {
    Rng rng(3);
    cw::BitGrid holes(30, 30);
    for (const cw::Position p : holes.extent().positions()) {
        holes.set(p, cw::chance(rng, 0.1));
    }
    const mdp::GridWorld world(holes.extent(),
                               {.actions = mdp::compass_actions(0.2), .terminals = holes, .rewards = holes});
    const mdp::SolveOptions options{.epsilon = 1e-6, .minimize = true};
    const mdp::Solution solution = mdp::solve(world, options);
    CHECK(solution.method == "topological policy iteration");
    check_agree(solution, mdp::evaluate_policy(world, solution.policy, options));
}

TEST_CASE("sweeps follow the likely moves round a ring, and not its rare jumps") {
    constexpr std::size_t length = 2000;
    Rng rng(4);
    Listed ring{std::vector<std::vector<Row>>(length)};
    for (std::size_t state = 0; state < length; ++state) {
        for (const std::size_t stride : {1U, 2U}) {
            ring.rows[state].push_back({{0.999, (state + stride) % length, unit(rng)}, {0.001, below(rng, length)}});
        }
    }
    const mdp::Solution solution = mdp::solve(ring, {.gamma = 0.99999, .epsilon = 1e-6});
    CHECK((solution.converged && solution.method == "topological policy iteration"));
}

TEST_CASE("a stopping boundary moves any distance in a few iterations") {
    constexpr std::size_t length = 4000;
    Listed model = ruin(length, 0.5);
    for (std::size_t state = 1; state < length; ++state) {
        model.rows[state].push_back(quit(0.25));
    }
    const mdp::Solution solution = mdp::solve(model);
    CHECK((solution.converged && solution.iterations < 40));
    CHECK(std::abs(solution.values[2000] - (0.25 + 0.75 * 1999 / 3999)) <= 1e-9);
}

TEST_CASE("a relative epsilon proves the leading digits of huge and of tiny values") {
    const mdp::Solution money = mdp::solve(Listed{{{go(0, 1234567)}}}, {.gamma = 0.99, .relative_epsilon = 1e-12});
    CHECK(money.converged);
    CHECK(std::abs(money.values[0] - 123456700) < 1e-4);

    const mdp::SolveOptions relative{.epsilon = 0, .relative_epsilon = 1e-9};
    for (const auto& [states, up] : {std::pair{300U, 0.25}, {800U, 0.45}}) {
        const mdp::Solution rare = mdp::solve(ruin(states, up), relative);
        const double odds = (1 - up) / up;
        CHECK(rare.converged);
        CHECK(std::abs(rare.values[1] * std::pow(odds, states) / (odds - 1) - 1) <= 1e-9);
    }
    // A state that can reach no reward is worth exactly 0.
    CHECK(mdp::policy_iteration(Listed{{{{{0.3, 1}, {0.7, 0, 1.0, true}}}, {go(2)}, {go(1), quit()}}}, relative)
              .converged);
    CHECK_FAILS(mdp::solve(Listed{}, {.relative_epsilon = -1}), std::invalid_argument, "relative epsilon");
}

TEST_CASE("a good guess saves iterations, and a bad one changes no answer") {
    for (const double gamma : {0.99, 1.0}) {
        const mdp::SolveOptions options{.gamma = gamma, .epsilon = 1e-3, .minimize = true};
        const mdp::Solution before = mdp::solve(slippery_grid(60, 1 + 1e-9), options);
        const mdp::TabularModel model = slippery_grid(60);
        const mdp::Solution cold = mdp::solve(model, options);
        mdp::SolveOptions guided = options;
        guided.initial_values = before.values;
        const mdp::Solution warm = mdp::solve(model, guided);
        check_agree(warm, cold);
        CHECK(warm.iterations < cold.iterations);
        for (const double wrong : {-1e9, 1e300, inf, std::nan("")}) {
            guided.initial_values.assign(model.num_states(), wrong);
            check_agree(mdp::solve(model, guided), cold);
        }
        guided.initial_values.clear();
        for (const Policy& policy : {before.policy, Policy(model.num_states(), 2)}) {
            guided.initial_policy = policy;
            check_agree(mdp::solve(model, guided), cold);
        }
    }
    CHECK_FAILS(mdp::solve(ruin(4, 0.5), {.initial_values = {1.0}}), std::invalid_argument, "initial values");
    CHECK_FAILS(mdp::solve(ruin(1, 0.5), {.initial_policy = {0}}), std::invalid_argument, "initial policy");
}

TEST_CASE("threads and a memory limit change no answer") {
    const mdp::TabularModel model = slippery_grid(75);
    const mdp::Solution plain = mdp::solve(model, {.minimize = true});
    check_agree(mdp::solve(model, {.minimize = true, .threads = 3}), plain);
    const mdp::Solution refused = mdp::solve(model, {.minimize = true, .max_memory = 1000});
    CHECK((refused.status == mdp::Status::precision_limit && refused.error_bound == inf));
    const std::uint64_t wanted = std::stoull(refused.message.substr(refused.message.find("Try ") + 4));
    check_agree(mdp::solve(model, {.minimize = true, .max_memory = wanted}), plain);
    const mdp::Solution swept = mdp::solve(model, {.gamma = 0.99, .max_memory = 1'500'000});
    CHECK(swept.method == "modified policy iteration");
    check_agree(swept, mdp::solve(model, {.gamma = 0.99}));
}

TEST_CASE("a stop at any report leaves a true bound") {
    const mdp::TabularModel model = slippery_grid(24);
    for (const double gamma : {0.9, 0.9999, 1.0}) {
        const mdp::Solution truth = mdp::solve(model, {.gamma = gamma, .minimize = true});
        for (int stop = 1; stop < 5; ++stop) {
            int calls = 0;
            const auto count = [&](const cw::Progress&) { return ++calls < stop; };
            const mdp::Solution cut = mdp::solve(model, {.gamma = gamma, .minimize = true, .on_progress = count});
            CHECK((cut.stopped && calls == stop));
            CHECK(largest_difference(cut.values, truth.values) <= cut.error_bound + truth.error_bound);
        }
    }
}

TEST_CASE("a stop is obeyed while a slow model is still being read") {
    struct Slow {
        std::size_t& rows_read;

        [[nodiscard]] static std::size_t num_states() { return 1000; }
        [[nodiscard]] static std::size_t num_actions(std::size_t /*state*/) { return 1; }
        [[nodiscard]] Row outcomes(std::size_t state, std::size_t /*action*/) const {
            ++rows_read;
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            return Row(512, {1.0 / 512, state});
        }
    };
    std::size_t rows_read = 0;
    CHECK(mdp::solve(Slow{rows_read}, {.on_progress = [](const cw::Progress&) { return false; }}).stopped);
    CHECK(rows_read < 30);
}
