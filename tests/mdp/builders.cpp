#include "mdp/models.hpp"

#include <array>
#include <map>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <unordered_set>
#include <variant>

namespace {

struct Token {
    char letter = 'a'; // Padding follows.
    std::size_t number = 0;

    bool operator==(const Token&) const = default;
};

struct Mixture {
    Token token;
    double level = 0.0;
    std::string name;
    std::optional<cw::Position> place;
    std::tuple<bool, cw::Direction> pair;
    std::vector<std::array<int, 2>> list;
    std::variant<int, Token> either;
    std::unordered_set<int> set;
};

struct DerivedToken : cw::Extent {
    std::int64_t more = 0;
};

template <class T>
std::uint64_t hash_of(const T& state) {
    cw::detail::StateHash hash;
    hash.add(state);
    return hash.value;
}

Listed without_impossible(Listed model) {
    for (auto& rows : model.rows) {
        for (Row& row : rows) {
            std::erase_if(row, [](const mdp::Outcome& outcome) { return outcome.probability == 0.0; });
        }
    }
    return model;
}

/// The fewest steps across Sutton and Barto's windy grid world.
double windy_steps(const std::vector<std::vector<cw::Move>>& actions) {
    cw::BitGrid goal(7, 10);
    goal.set({3, 7});
    const auto blown = [](cw::Position cell, cw::Offset step) {
        return std::vector<cw::Move>{{step + cw::Offset{'0' - "0001112210"[cell.col], 0}}};
    };
    const mdp::GridWorld world({7, 10}, {.actions = actions, .terminals = goal, .step_reward = 1, .moves_at = blown});
    return mdp::solve(world, {.minimize = true}).values[30];
}

} // namespace

TEST_CASE("explore finds the reachable part of a model, and maps both ways") {
    Rng rng(31);
    for (int trial = 0; trial < 50; ++trial) {
        const Listed model = scattered_model(rng, trial < 48 ? 30 : 3000, 2, 2, 0.1);
        const auto actions = [&](const Token& token) { return std::string("xy", model.num_actions(token.number)); };
        std::size_t calls = 0;
        const auto step = [&](const Token& token, char action) {
            ++calls;
            std::vector<mdp::Transition<Token>> next{{0.0, {'?'}}};
            for (const mdp::Outcome& o : model.rows[token.number][action == 'x' ? 0 : 1]) {
                next.push_back({o.probability, {o.done ? '!' : 'a', o.next_state}, o.reward, o.done});
            }
            return next;
        };
        const auto found = mdp::explore(std::vector<Token>{{'a', 7}, {'a', 7}, {'a', 3}}, actions, step);
        CHECK((found.index({'a', 7}) == 0 && found.index({'a', 3}) == 1 && !found.contains({'?'})));
        const auto whole = mdp::solve(model, {.gamma = 0.9});
        const auto part = mdp::solve(found, {.gamma = 0.9});
        for (std::size_t index = 0; index < found.num_states(); ++index) {
            const Token token = found.state(index);
            REQUIRE((token.letter == 'a' && found.index(token) == index));
            CHECK(std::abs(part.values[index] - whole.values[token.number]) < 2e-9);
            calls -= found.num_actions(index);
            if (found.num_actions(index) > 0) {
                CHECK(found.action(index, part.policy[index]) == "xy"[whole.policy[token.number]]);
            }
        }
        CHECK(calls == 0);
        CHECK_FAILS((void)found.index({'b'}), std::out_of_range, "not among");
        CHECK_FAILS((void)found.action(0, 2), std::out_of_range, "action 2");
        static_assert(mdp::detail::DeclaresBackend<std::remove_const_t<decltype(found)>>);
    }
}

TEST_CASE("explore stops at its limits, and at a bad model") {
    const auto count = [](double x, bool up) { return mdp::Transition{1.0, up ? x + 1 : x}; };
    const std::array flags{false, true};
    CHECK_FAILS(mdp::explore(0, flags, count, {.max_states = 99}), std::length_error, "more than 99 states");
    CHECK_FAILS(mdp::explore(std::nan(""), flags, count), std::invalid_argument, "NaN");
    const auto grow = [](const std::string& word, bool) {
        return mdp::Transition{word == "?" ? 0.5 : 1.0, word + "a"};
    };
    CHECK_FAILS(mdp::explore("", flags, grow, {.max_states = 2000, .max_memory = 1'000'000}), std::length_error,
                "max_memory");
    CHECK_FAILS(mdp::explore("?", flags, grow), std::invalid_argument,
                "state 0, action 0: the probabilities sum to 0.5");
}

TEST_CASE("a state's hash depends on each member, and not on how an equal state was made") {
    std::vector<Mixture> states(10);
    states[1].token.number = 1;
    states[2].level = 1;
    states[3].name = "a";
    states[4].place.emplace();
    states[5].pair = {false, cw::Direction::west};
    states[6].list.emplace_back();
    states[7].either = Token{};
    states[8].set = {1, 2, 3};
    states[9].set = {1, 2, 4};
    std::unordered_set<std::uint64_t> hashes;
    for (const Mixture& state : states) {
        CHECK(hashes.insert(hash_of(state)).second);
    }
    Mixture same;
    same.level = -0.0;
    same.set = {3, 2, 1};
    CHECK(hash_of(same) == hash_of(states[8]));
    CHECK(hash_of(DerivedToken{{1, 2}, 3}) != hash_of(DerivedToken{{1, 2}, 4}));
}

TEST_CASE("functions, lists and maps make the model that they describe") {
    Rng rng(32);
    const Listed model = scattered_model(rng, 200, 3, 3, 0.1);
    CHECK(as_listed(mdp::make_model(model.rows)).rows == model.rows);
    std::map<int, std::map<int, std::vector<std::tuple<double, int, int, bool>>>> gymnasium{
        {0, {{0, {{0.5, 1, 2, false}, {0.5, 0, 0, true}}}}}, {1, {}}};
    CHECK(as_listed(mdp::make_model(gymnasium)).rows == Listed{{{{{0.5, 1, 2.0}, {0.5, 0, 0.0, true}}}, {}}}.rows);
    gymnasium[1][1] = {};
    CHECK_FAILS(mdp::make_model(gymnasium), std::invalid_argument, "state 1, action 0 is missing");
    const auto hop = [](std::size_t state, std::size_t action) { return mdp::Outcome{1.0, state + action}; };
    CHECK(as_listed(mdp::make_model(2, 1, hop)).rows == Listed{{{go(0)}, {go(1)}}}.rows);
    CHECK_FAILS(mdp::make_model(2, 2, hop), std::invalid_argument, "state 1, action 1: next state 2");
}

TEST_CASE("arrays in every layout make the model that they describe") {
    Rng rng(33);
    constexpr std::size_t states = 40;
    for (int trial = 0; trial < 32; ++trial) {
        const bool actions_first = (trial & 1) != 0;
        const bool sparse = (trial & 2) != 0;
        Listed model = banded_model(rng, states, false, true);
        std::vector<double> dense(states * 4 * states, std::nan(""));
        std::vector<double> dense_rewards = dense;
        std::vector<double> rewards(states * 4, trial < 16 ? -inf : inf);
        for (std::size_t state = 0; state < states; ++state) {
            for (std::size_t choice = 0; choice < model.num_actions(state); ++choice) {
                const std::size_t action = choice + state % 2;
                const std::size_t first = (actions_first ? action * states + state : state * 4 + action) * states;
                Row& row = model.rows[state][choice];
                row = sparse ? Row{{0.25, choice, 1.0}, {0.75, 30, 2.0}} : row;
                std::fill_n(&dense[first], states, 0.0);
                rewards[state * 4 + action] = unit(rng);
                for (mdp::Outcome& outcome : row) {
                    dense[first + outcome.next_state] = outcome.probability;
                    dense_rewards[first + outcome.next_state] = outcome.reward;
                    outcome.reward += rewards[state * 4 + action];
                }
            }
        }
        std::vector<int> starts{0};
        std::vector<std::size_t> columns;
        std::vector<double> stored;
        std::vector<double> stored_rewards;
        for (std::size_t at = 0; at < dense.size(); ++at) {
            if (dense[at] > 0.0) {
                columns.push_back(at % states);
                stored.push_back(dense[at]);
                stored_rewards.push_back(dense_rewards[at]);
            }
            starts.resize(2 + at / states);
            starts.back() = static_cast<int>(stored.size());
        }
        const mdp::ArrayModel full(states, 4, {dense, rewards, dense_rewards, actions_first});
        const mdp::ArrayModel compressed(states, 4, {stored, rewards, stored_rewards, actions_first, starts, columns});
        CHECK(without_impossible(as_listed(full)).rows == without_impossible(model).rows);
        CHECK(as_listed(compressed).rows == without_impossible(model).rows);
        CHECK(mdp::detail::make_backend(full, cw::Kernel::scalar).outruns_table == !sparse);
        const mdp::ArrayModel plain(states, 4, {dense, rewards, {}, actions_first});
        const mdp::ArrayModel twin(states, 4, {stored, rewards, {}, actions_first, starts, columns});
        CHECK(without_impossible(as_listed(plain)).rows == as_listed(twin).rows);
        const std::size_t first_nonzero =
            static_cast<std::size_t>(std::find(dense.begin(), dense.end(), stored[0]) - dense.begin());
        dense[first_nonzero] -= 1;
        dense[first_nonzero + 1] += 1;
        CHECK_FAILS(mdp::ArrayModel(states, 4, {dense, rewards, {}, actions_first}), std::invalid_argument,
                    "between 0 and 1");
        CHECK((full.action(2, 0) == 0 && full.action(3, 0) == 1));
    }
}

TEST_CASE("bad arrays are refused, in their own action numbers") {
    const auto make = [](const std::vector<double>& p, const std::vector<double>& r,
                         const std::vector<int>& starts = {}, const std::vector<int>& columns = {}) {
        return mdp::ArrayModel(1, 2, {.probabilities = p, .rewards = r, .row_starts = starts, .columns = columns});
    };
    CHECK_FAILS(make({1}, {}), std::invalid_argument, "must be 2 probabilities");
    CHECK_FAILS(make({1, 1}, {0}), std::invalid_argument, "must be 2 rewards");
    CHECK_FAILS(make({1, 0.5}, {-inf, 0}), std::invalid_argument, "state 0, action 1: the probabilities sum to 0.5");
    CHECK_FAILS(make({1, 1}, {-inf, -inf}), std::invalid_argument, "state 0 has no action");
    CHECK_FAILS(make({1, 1}, {0, std::nan("")}), std::invalid_argument, "must be finite");
    CHECK_FAILS(make({1, 1}, {}, {0, 3, 2}, {0, 0}), std::invalid_argument, "entry 2 is 2");
    CHECK_FAILS(make({1, 1}, {}, {0, 1, 2}, {0, -1}), std::invalid_argument, "next state -1");
    CHECK_FAILS(make({1, 1}, {}, {0, 1, 2}, {0}), std::invalid_argument, "must be 2 columns");
}

TEST_CASE("a dense table's bound holds where rounding is most of it") {
    Rng rng(34);
    int swept = 0;
    for (int trial = 0; trial < 24; ++trial) {
        const mdp::TabularModel table(banded_model(rng, 50, trial % 4 == 0, trial % 2 == 0));
        const double gamma = trial < 12 ? 0.9 : 0.999;
        const bool minimize = trial % 3 == 0;
        const auto exact = mdp::policy_iteration(table, {.gamma = gamma, .epsilon = 0, .minimize = minimize});
        const auto found = mdp::solve(table, {.gamma = gamma, .epsilon = 4e-14 / (1 - gamma), .minimize = minimize});
        REQUIRE(found.converged);
        CHECK(largest_difference(found.values, exact.values) <= found.error_bound + exact.error_bound);
        swept += found.method == "modified policy iteration" ? 1 : 0;
    }
    CHECK(swept >= 18); // all that never end
}

TEST_CASE("a dense table that mixes slowly is solved as a sparse one is, on threads and from a guess") {
    Rng rng(35);
    const mdp::TabularModel ring = mdp::make_model(600, 4, [&](std::size_t state, std::size_t action) {
        Row row(32, {1.0 / 32, std::clamp<std::size_t>(state + 2 * action, 19, 587) - 19,
                     unit(rng) + (state < 99 ? 1 : 0)});
        for (std::size_t i = 1; i < row.size(); ++i) {
            row[i].next_state += i;
        }
        return row;
    });
    Listed reversed = as_listed(ring);
    for (auto& rows : reversed.rows) {
        std::reverse(rows[0].begin(), rows[0].end());
    }
    for (const bool minimize : {false, true}) {
        const auto sparse = mdp::solve(reversed, {.gamma = 0.98, .minimize = minimize});
        const auto dense = mdp::solve(ring, {.gamma = 0.98, .minimize = minimize, .threads = 3});
        const auto guided = mdp::solve(ring, {.gamma = 0.98, .minimize = minimize, .initial_policy = dense.policy});
        CHECK((dense.method == "modified policy iteration" && dense.iterations < 400));
        CHECK((dense.policy == sparse.policy && guided.policy == sparse.policy));
        CHECK(largest_difference(dense.values, sparse.values) <= dense.error_bound + sparse.error_bound);
    }
}

TEST_CASE("the windy grid world takes 15 steps, and 7 with a king's moves") {
    std::vector<std::vector<cw::Move>> actions = mdp::compass_actions();
    CHECK(std::abs(windy_steps(actions) - 15) < 1e-9);
    for (const cw::Offset step : {cw::Offset{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
        actions.push_back({{step}});
    }
    CHECK(std::abs(windy_steps(actions) - 7) < 1e-9);
}

TEST_CASE("a cell's own moves follow each slip, and are checked") {
    double chance = 0.5;
    const auto skid = [&](cw::Position, cw::Offset step) {
        return std::vector<cw::Move>{{step, 0.5}, {step * 2, chance}};
    };
    const mdp::GridWorldOptions options{.actions = {{{{0, 1}, 0.75}, {{0, -1}, 0.25}}}, .moves_at = skid};
    CHECK(as_listed(mdp::GridWorld({1, 4}, options, cw::Absorb{})).rows[1][0] ==
          Row{{0.375, 2}, {0.375, 3}, {0.125, 0}, {0.125, 1, 0.0, true}});
    chance = 0.25;
    CHECK_FAILS(mdp::GridWorld({1, 4}, options), std::invalid_argument, "step (0, 1) from (0, 0): the probabilities");
}
