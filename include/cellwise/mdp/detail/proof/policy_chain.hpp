// One policy's Markov chain, with its closed classes, ready for linear solves.
#pragma once

#include <cellwise/detail/split_mix.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/linear/chain_solver.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Each closed class has one reference state. Stopping there makes the chain absorbing, so that its equations have one
/// solution. A state with no row is a closed class by itself. A discount is a chance of ending.
class PolicyChain {
public:
    PolicyChain(const PackedTable& model, SolveMonitor& monitor)
        : table(model), gamma(monitor.options.gamma), states(static_cast<Index>(model.num_states())),
          heartbeat(monitor.heartbeat), solver(monitor.heartbeat, monitor.options.max_memory) {
        // Elimination is at its best on a line. A large chain with more links may mix quickly, and then fills in.
        constexpr Index always_factored = 256;
        constexpr double most_links_on_a_line = 2.5; // for each row, on average
        const auto links = static_cast<double>(model.stats.transitions);
        if (states > always_factored && links > most_links_on_a_line * static_cast<double>(model.stats.rows)) {
            solver.prefer_iterating();
        }
    }

    /// Takes a row of the table for each state, or `no_index`, and finds the closed classes.
    void load(std::vector<Index> chosen) {
        rows = std::move(chosen);
        total.assign(states, 0.0);
        leaving.assign(states, 0.0);
        Flags exits(states);
        can_end = false;
        for (Index state = 0; state < states; ++state) {
            for_outcomes(state, [&](Index next, double p, bool done) {
                total[state] += p;
                leaving[state] += done || next != state ? p : (1.0 - gamma) * p;
                exits[state] = exits[state] || done || gamma < 1.0;
            });
            can_end = can_end || exits[state];
        }
        const auto successors = [&](Index state, const auto& visit) {
            for_outcomes(state, [&](Index next, double /*p*/, bool done) { visit(done ? state : next); });
        };
        class_of = closed_components(states, successors, [&](Index state) { return exits[state] != 0; });
        std::vector<Index> number(states, no_index);
        references.clear();
        for (Index state = 0; state < states; ++state) {
            if (Index& leader = class_of[state]; leader != no_index) {
                if (number[leader] == no_index) {
                    number[leader] = static_cast<Index>(references.size());
                    references.push_back(state);
                }
                leader = number[leader];
            }
        }
    }

    /// Gives the solver the chain that stops at the references, as they now are.
    void absorb() {
        Chain chain;
        chain.exit_probability.assign(states, 1.0);
        chain.out.first.reserve(std::size_t{states} + 1);
        chain.out.links.reserve(static_cast<std::size_t>(table.stats.transitions / (table.stats.rows + 1) + 1) *
                                states);
        for (Index state = 0; state < states; ++state) {
            if (!is_reference(state)) {
                const double scale = 1.0 / leaving[state];
                double exit_probability = 0.0;
                for_outcomes(state, [&](Index next, double p, bool done) {
                    const bool stops = done || is_reference(next);
                    exit_probability += stops ? p : (1.0 - gamma) * p;
                    if (!stops && next != state) {
                        chain.out.links.push_back({next, gamma * p * scale});
                    }
                });
                chain.exit_probability[state] = exit_probability * scale;
            }
            chain.out.close_list();
        }
        solver.reset(std::move(chain));
    }

    /// Where a random walk from a state of a closed class is after `moves` changes of state. That is likely to be a
    /// state that the chain often visits.
    [[nodiscard]] Index wander(Index state, std::uint64_t moves) const {
        for (std::uint64_t move = 1; move <= moves && leaving[state] > 0.0; ++move) {
            constexpr double per_draw = 0x1p-53;
            const Index from = state;
            double left =
                static_cast<double>(cellwise::detail::split_mix(moves, move) >> 11) * per_draw * leaving[from];
            for_outcomes(from, [&](Index next, double p, bool /*done*/) {
                state = next != from && left >= 0.0 ? next : state;
                left -= next != from ? p : 0.0;
            });
        }
        return state;
    }

    [[nodiscard]] bool is_transient(Index state) const { return class_of[state] == no_index; }
    [[nodiscard]] bool is_reference(Index state) const {
        return !is_transient(state) && references[class_of[state]] == state;
    }

    /// Calls `visit(next state, probability, done)` for each outcome that can happen.
    template <class Visit>
    CELLWISE_INLINE void for_outcomes(Index state, const Visit& visit) const {
        if (const Index row = rows[state]; row != no_index) {
            for (std::size_t at = table.first_transition[row], end = at + table.length(row); at < end; ++at) {
                if (const double p = table.probability[at]; p != 0.0) {
                    visit(table.next_state[at], std::abs(p), p < 0.0);
                }
            }
            heartbeat.tick(table.length(row));
        }
    }

    const PackedTable& table;
    double gamma;
    Index states;
    Heartbeat& heartbeat;
    ChainSolver solver;
    std::vector<Index> rows;
    std::vector<double> total;     // the sum of each state's probabilities, which is nearly 1
    std::vector<double> leaving;   // the part of that which ends or moves
    std::vector<Index> class_of;   // or `no_index` for a transient state
    std::vector<Index> references; // of each class
    bool can_end = false;
};

} // namespace cellwise::mdp::detail
