#include "support/listed.hpp"
#include "support/npy_file.hpp"
#include "support/npz_file.hpp"
#include "support/test.hpp"

#include <cellwise/io/model_csv.hpp>
#include <cellwise/io/model_npz.hpp>

#include <limits>
#include <random>

namespace {

constexpr double ruled_out = -std::numeric_limits<double>::infinity();

/// A .npy file of float32 in this machine's byte order.
std::string npy_of_floats(const std::string& shape, const std::vector<double>& values, bool fortran_order = false) {
    const std::vector<float> floats(values.begin(), values.end());
    return npy_file("'=f4'", shape, {reinterpret_cast<const char*>(floats.data()), floats.size() * sizeof(float)},
                    fortran_order);
}

/// `values` has the indices [state, action, next], which become [action, state, next] if `action_first`.
std::string npy_of_cube(const std::vector<double>& values, std::size_t states, bool action_first, bool fortran_order) {
    const std::size_t actions = values.size() / states / states;
    const std::size_t rows = action_first ? actions : states;
    const std::size_t cols = action_first ? states : actions;
    std::vector<double> stored(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
        const std::size_t state = at / states / actions;
        const std::size_t action = at / states % actions;
        const std::size_t i = action_first ? action : state;
        const std::size_t j = action_first ? state : action;
        stored[fortran_order ? (at % states * cols + j) * rows + i : (i * cols + j) * states + at % states] =
            values[at];
    }
    return npy_of_floats(cw::detail::message({'(', rows, ',', cols, ',', states, ')'}), stored, fortran_order);
}

} // namespace

TEST_CASE("NumPy's own .npz files give QuantEcon's example, in both of its forms") {
    const auto expected = cw::io::parse_model_csv("state,action,next_state,probability,reward\n"
                                                  "0,0,0,0.5,5\n0,0,1,0.5,5\n0,1,1,1,10\n1,0,1,1,-1\n");
    CHECK(listed(cw::io::read_labelled_model_npz(test_data("numpy/puterman.npz")).model) == listed(expected));
    CHECK(listed(cw::io::read_labelled_model_npz(test_data("numpy/puterman_pairs.npz")).model) == listed(expected));
}

TEST_CASE("a .npz in any layout and order gives the model and labels that its CSV does") {
    std::mt19937 random(7);
    for (unsigned trial = 0; trial < 32; ++trial) {
        CAPTURE(trial);
        const std::size_t states = trial < 4 ? 90 : 1 + random() % 9; // The first few fill more than one block.
        const std::size_t actions = 3;
        std::vector<double> probabilities(states * actions * states);
        std::vector<double> rewards(probabilities.size());
        std::string csv = "state,action,next_state,probability,reward\n";
        for (std::size_t row = 0; row < states * actions; ++row) {
            const bool available = row % actions == 1 || random() % 3 != 0;
            for (int third = 0; third < 3; ++third) {
                probabilities[row * states + random() % states] += 1.0 / 3;
            }
            for (std::size_t at = row * states; at < (row + 1) * states; ++at) {
                rewards[at] = available ? static_cast<double>(random() % 3) : ruled_out;
                if (probabilities[at] > 0) {
                    csv += cw::detail::message({row / actions, ',', row % actions, ',', at % states, ',',
                                                static_cast<float>(probabilities[at]), ',', rewards[at], '\n'});
                }
            }
        }
        const bool is_p = (trial & 1U) != 0;
        const auto read = cw::io::parse_labelled_model_npz(
            npz_file({{is_p ? "P" : "Q", npy_of_cube(probabilities, states, is_p, (trial & 2U) != 0)},
                      {"R", npy_of_cube(rewards, states, is_p, (trial & 4U) != 0)}},
                     (trial & 8U) != 0 ? ZIP_CM_DEFLATE : ZIP_CM_STORE));
        const auto twin = cw::io::parse_labelled_model_csv(csv);
        REQUIRE(listed(read.model) == listed(twin.model));
        for (std::size_t state = 0; state < states; ++state) {
            CHECK(read.labels.action(state, 0) == twin.labels.action(state, 0));
        }
    }
}

TEST_CASE("a .npz may give a reward for each state, or costs") {
    const std::string stay = npy_of_floats("(2,2,2)", {1, 0, 0, 1, 1, 0, 0, 1});
    const auto [model, labels] =
        cw::io::parse_labelled_model_npz(npz_file({{"P", stay}, {"R", npy_of_floats("(2,)", {0, 7})}}));
    CHECK(model.outcomes(0, 1)[0].reward == 0);
    CHECK(model.outcomes(1, 1)[0].reward == 7);
    const std::string costs = npz_file({{"P", stay}, {"R", npy_of_floats("(2,2)", {1, 2, -ruled_out, 4})}});
    CHECK(cw::io::parse_labelled_model_npz(costs, {.minimize = true}).labels.action(1, 0) == "1");
    CHECK_FAILS(cw::io::parse_labelled_model_npz(costs), cw::io::ParseError, "R[1, 0]: a reward cannot be inf");
}

TEST_CASE("a bad .npz gets its array and index") {
    const auto refused = [](const std::string& bytes, const char* cause) {
        CHECK_FAILS(cw::io::parse_labelled_model_npz(bytes), cw::io::ParseError, cause);
    };
    const std::string zeros = npy_of_floats("(2,)", {0, 0});
    const auto with_p = [&](const std::vector<double>& p) {
        return npz_file({{"P", npy_of_floats("(1,2,2)", p)}, {"R", zeros}});
    };
    refused(with_p({1, 0, -0.5, 1}), "P[0, 1, 0] (state 1, action 0) must be between 0 and 1, not -0.5");
    refused(with_p({1, 0, 0.25, 0.25}), "P[0, 1, :] (state 1, action 0) sums to 0.5");
    refused(with_p({1, 0, 0, 0}), "P[0, 1, :] (state 1, action 0) is all zeros");
    refused(npz_file({{"arr_0", zeros}}), "but the file has \"arr_0.npy\"");
    refused(npz_file({{"P", npy_file("'|O'", "(2,)", "")}}), "array P: an object array");
    refused(npz_file({{"Q", npy_of_floats("(1,2,2)", {1, 0, 0, 1})}}), "is named P");
    refused(npz_file({{"P", npy_of_floats("(1,1,1)", {1})}, {"R", zeros}}),
            "so R must have that or (1, 1) or (1,), not (2,)");
    const auto with_pairs = [&](const std::vector<double>& states, const std::vector<double>& actions) {
        return npz_file({{"Q", npy_of_floats("(2,2)", {1, 0, 0, 1})},
                         {"R", zeros},
                         {"s_indices", npy_of_floats("(2,)", states)},
                         {"a_indices", npy_of_floats("(2,)", actions)}});
    };
    refused(with_pairs({0, 2}, {0, 0}), "s_indices[1] must be a whole number from 0 to 1, not 2");
    refused(with_pairs({1, 1}, {4, 4}), "state 1, action 4 twice");
    refused(with_pairs({0, 0}, {0, 1}), "state 1 has no action that is available");

    std::string damaged = with_p({1, 0, 0, 1});
    refused(damaged.substr(0, damaged.size() - 1), "damaged or cut short");
    damaged[damaged.find("}\n") + 2] ^= 1; // a change to a probability that is within the tolerance
    refused(damaged, "array P: it cannot be unzipped");
}

TEST_CASE("a small .npz cannot unzip to a large model") {
    const std::string bytes = npz_file({{"P", npy_of_floats("(1,64,64)", std::vector(4096, 1.0 / 64))},
                                        {"R", npy_of_floats("(64,)", std::vector(64, 0.0))}},
                                       ZIP_CM_DEFLATE);
    const auto read = [&](const cw::io::Limits& limits) {
        return cw::io::parse_labelled_model_npz(bytes, {.limits = limits}).model;
    };
    const std::uint64_t needed = 4096 + 16 * 64 - bytes.size();
    CHECK(read({.unzipped_outcomes = needed}).num_transitions() == 4096);
    CHECK_FAILS(read({.unzipped_outcomes = needed - 1}), std::length_error, "Limits::unzipped_outcomes");
    CHECK_FAILS(read({.array_numbers = 4095}), std::length_error, "Limits::array_numbers");
    CHECK_FAILS(read({.outcomes = 4095}), std::length_error, "Limits::outcomes");
    CHECK_FAILS(read({.states = 63}), std::length_error, "Limits::states");
}
