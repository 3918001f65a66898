#include "mpi/support.hpp"

#include <cellwise/mdp/make_model.hpp>
#include <cellwise/mdp/solve.hpp>
#include <cellwise/mpi/solve.hpp>
#include <cellwise/random/stream.hpp>

#include <cmath>
#include <vector>

namespace {

namespace mdp = cellwise::mdp;

struct Shape {
    std::size_t states = 0;
    std::size_t longest_row = 3;
    std::size_t reach = states; // how far ahead a next state may be
    bool ends = false;
    double defect = 0; // how far each row's sum is from 1
};

mdp::TabularModel random_model(const Shape& shape, std::uint64_t seed) {
    cw::Stream rng(seed);
    const auto fraction = [&] { return (rng() + 1.0) * 0x1p-32; };
    const auto actions = [&](std::size_t /*state*/) { return shape.ends && rng() % 9 == 0 ? 0 : 1 + rng() % 3; };
    return mdp::make_model(shape.states, actions, [&](std::size_t state, std::size_t /*action*/) {
        std::vector<mdp::Outcome> row(1 + rng() % shape.longest_row);
        double sum = 0;
        for (mdp::Outcome& outcome : row) {
            outcome = {fraction(), (state + rng() % shape.reach) % shape.states, 10 * fraction() - 3,
                       shape.ends && rng() % 20 == 0};
            sum += outcome.probability;
        }
        for (mdp::Outcome& outcome : row) {
            outcome.probability *= (1 + shape.defect) / sum;
        }
        return row;
    });
}

/// Throws if it is asked about a state of another process.
struct OwnStatesOnly {
    const mdp::TabularModel& model;
    cw::mpi::Share<std::size_t> own = cw::mpi::share(MPI_COMM_WORLD, model.num_states());

    [[nodiscard]] std::size_t checked(std::size_t state) const {
        return state - own.first < own.count ? state : throw std::logic_error("asked about another's state");
    }
    [[nodiscard]] std::size_t num_states() const { return model.num_states(); }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return model.num_actions(checked(state)); }
    [[nodiscard]] auto outcomes(std::size_t state, std::size_t action) const {
        return model.outcomes(checked(state), action);
    }
};

mdp::Solution solve_shared(const mdp::TabularModel& model, const mdp::SolveOptions& options) {
    return cw::mpi::solve(MPI_COMM_WORLD, OwnStatesOnly{model}, options);
}

/// The values, the optimum and what the policy earns must be within the bound of one another.
void check_bound(const mdp::TabularModel& model, const mdp::SolveOptions& options, const mdp::Solution& found) {
    const auto [first, count] = cw::mpi::share(MPI_COMM_WORLD, model.num_states());
    REQUIRE(found.values.size() == count);
    REQUIRE(found.policy.size() == count);
    CHECK(same_everywhere(found.error_bound));
    CHECK(same_everywhere(static_cast<double>(found.iterations)));
    CHECK(same_everywhere(static_cast<double>(std::hash<std::string>{}(found.message))));
    std::vector<std::size_t> policy(model.num_states());
    std::ranges::copy(found.policy, policy.data() + first);
    MPI_Allreduce(MPI_IN_PLACE, policy.data(), static_cast<int>(policy.size()), MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    const mdp::SolveOptions finest{.gamma = options.gamma, .epsilon = 0, .minimize = options.minimize};
    for (const mdp::Solution& twin : {mdp::solve(model, finest), mdp::evaluate_policy(model, policy, finest)}) {
        double error = 0;
        for (std::size_t i = 0; i < count; ++i) {
            error = std::max(error, std::abs(found.values[i] - twin.values[first + i]));
        }
        CHECK(twin.error_bound < 1e-10);
        CHECK(error <= found.error_bound + twin.error_bound);
    }
}

} // namespace

TEST_CASE("a shared model is solved within its bound, and each process asks only about its own states") {
    std::uint64_t seed = 0;
    for (const Shape shape : {Shape{0}, Shape{1}, Shape{2}, Shape{40}, Shape{40, 40}, Shape{60, 3, 2},
                              Shape{60, 4, 60, true}, Shape{30, 3, 30, false, 5e-10}}) {
        // Each sweep waits for every process, which is slow on a busy machine. Long rows mix in few sweeps.
        for (const double gamma : {0.0, 0.5, shape.longest_row > 10 ? 0.999 : 0.9}) {
            const mdp::TabularModel model = random_model(shape, ++seed);
            const mdp::SolveOptions options{
                .gamma = gamma, .epsilon = seed % 2 == 0 ? 1e-4 : 5e-15 / (1 - gamma), .minimize = seed % 5 < 2};
            CAPTURE(seed);
            const mdp::Solution found = solve_shared(model, options);
            CHECK(found.converged);
            CHECK(found.error_bound <= options.epsilon);
            check_bound(model, options, found);
        }
    }
}

TEST_CASE("a shared model takes threads, a guess and a relative epsilon") {
    const mdp::TabularModel model = random_model({20'000, 8}, 1);
    mdp::SolveOptions options{.gamma = 0.9, .epsilon = 0, .threads = 1 + rank_in() % 2, .relative_epsilon = 1e-6};
    const mdp::Solution cold = solve_shared(model, options);
    CHECK(cold.converged);
    CHECK(cold.error_bound < 1e-4);
    options.initial_values = cold.values;
    const mdp::Solution warm = solve_shared(model, options);
    CHECK(warm.converged);
    CHECK(warm.iterations < cold.iterations / 2);
    CHECK(std::abs(warm.values[0] - cold.values[0]) <= warm.error_bound + cold.error_bound);
}

TEST_CASE("a huge penalty on an action that is never taken does not spoil the proof") {
    // Action 0 goes round a ring of 7 states, and action 1 is forbidden.
    const auto ring = [](double penalty) {
        return mdp::make_model(
            7, [](std::size_t /*state*/) { return 2; },
            [=](std::size_t state, std::size_t action) {
                const double reward = action == 0 ? 0.1 * static_cast<double>(state + 1) : penalty;
                return std::vector<mdp::Outcome>{{1.0, (state + 1) % 7, reward}};
            });
    };
    for (const double penalty : {-1e15, -1e30, -1e200}) {
        for (const mdp::SolveOptions& options :
             {mdp::SolveOptions{.gamma = 0.5}, {.gamma = 0.5, .epsilon = 0, .relative_epsilon = 1e-12}}) {
            CAPTURE(penalty);
            const mdp::Solution found = solve_shared(ring(penalty), options);
            CHECK(found.converged);
            check_bound(ring(-100), options, found);
        }
    }
    const mdp::Solution overflow = solve_shared(ring(-1e308), {.gamma = 0.9});
    CHECK(overflow.status == mdp::Status::precision_limit);
    CHECK(overflow.message.find("too large for doubles") != std::string::npos);
}

TEST_CASE("with no proof, a shared solve says why, and its bound is still true") {
    const mdp::TabularModel model = random_model({50, 3, 3}, 2);
    const auto check = [&](const mdp::SolveOptions& options, mdp::Status status) {
        mdp::Solution found = solve_shared(model, options);
        CHECK(found.status == status);
        CHECK(std::isfinite(found.error_bound));
        check_bound(model, options, found);
        return found;
    };
    const mdp::Solution finest = check({.gamma = 0.9, .epsilon = 0}, mdp::Status::precision_limit);
    CHECK(finest.error_bound < 2e-14);
    CHECK(finest.message.find("finer than doubles allow") != std::string::npos);
    check({.gamma = 0.9, .max_iterations = 5}, mdp::Status::iteration_limit);
    for (const int culprit : {0, processes() - 1}) {
        CHECK(check({.gamma = 0.9, .on_progress = stop_on(culprit, 3)}, mdp::Status::stopped).stopped);
        CHECK_FAILS(solve_shared(model, {.gamma = 0.9, .on_progress = throw_on(culprit, 3)}), std::domain_error,
                    "enough of that");
    }
}

TEST_CASE("a fault in one process's rows or options is refused on all") {
    struct Faulty {
        [[nodiscard]] static std::size_t num_states() { return 10; }
        [[nodiscard]] static std::size_t num_actions(std::size_t /*state*/) { return 1; }
        [[nodiscard]] static std::vector<mdp::Outcome> outcomes(std::size_t state, std::size_t /*action*/) {
            return {{state == 9 ? 0.5 : 1.0}};
        }
    };
    CHECK_FAILS((void)cw::mpi::solve(MPI_COMM_WORLD, Faulty{}, {.gamma = 0.5}), std::invalid_argument,
                "state 9, action 0");
    const mdp::TabularModel model = random_model({10}, 3);
    CHECK_FAILS(solve_shared(model, {}), std::invalid_argument, "gamma below 1");
    CHECK_FAILS(solve_shared(model, {.gamma = 0.5, .max_memory = 1}), std::invalid_argument, "max_memory");
    CHECK_FAILS(solve_shared(model, {.gamma = 0.5, .initial_values = std::vector<double>(is_last() ? 11 : 0)}),
                std::invalid_argument, "initial values");
    if (processes() > 1) {
        CHECK_FAILS(solve_shared(model, {.gamma = is_last() ? 0.5 : 0.6}), std::invalid_argument,
                    "the same number of states and options");
    }
}
