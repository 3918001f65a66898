// The problem that the exact solver works on, and the two checks that prove its bounds. It always maximises, over the
// rows that are allowed. A row is one action of one state. docs/reference/proof.md gives the argument.
#pragma once

#include <cellwise/mdp/detail/graph/end_components.hpp>
#include <cellwise/mdp/detail/graph/partition.hpp>
#include <cellwise/mdp/detail/graph/reachability.hpp>
#include <cellwise/mdp/detail/graph/transition_graph.hpp>
#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/proof/advantage.hpp>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// A policy here holds a row for each node, or this. To rest is to take only rows of zero reward from now on, which is
/// worth 0. A node with no row at all rests too.
inline constexpr Index rest = no_index;

/// Values that are kept for each node of a partition.
struct PartitionValues {
    const Partition& nodes;
    const DoubleDouble* values;
    Index node;

    [[nodiscard]] DoubleDouble here() const { return values[node]; }
    [[nodiscard]] DoubleDouble at(std::size_t state) const { return values[nodes.node(state)]; }
    [[nodiscard]] bool is_here(std::size_t state) const { return nodes.node(state) == node; }
};

struct Problem {
    using Evaluator = RowEvaluator<std::span<const Outcome>, PartitionValues>;

    TransitionGraph& graph;
    double gamma = 1.0;
    Flags allowed{};  // rows
    Flags can_rest{}; // states that can be sure of earning nothing more

    Evaluator evaluator(Index row, const Partition& nodes, const DoubleDouble* values) const {
        return {
            graph.outcomes(row), {nodes, values, nodes.node(graph.owner(row))}, gamma, graph.does(row, gains | loses)};
    }

    /// The row's advantage, which is computed precisely only if it may exceed `threshold`. For a row that never leaves
    /// its node, it is infinite, and positive only if the row may gain.
    Advantage advantage(Index row, const Partition& nodes, const DoubleDouble* values,
                        double threshold = -infinity) const {
        const Evaluator terms = evaluator(row, nodes, values);
        const double leave = terms.leaving();
        if (leave == 0.0) {
            return {graph.does(row, gains) ? infinity : -infinity, 0.0};
        }
        if (threshold > -infinity) {
            if (const Advantage cheap = terms.in_doubles(leave); cheap.most() < threshold) {
                return cheap;
            }
        }
        return terms.in_double_doubles(leave);
    }

    /// Flags in `may_end` the states from which `policy` may end the episode or reach a flagged state. Returns the
    /// newly flagged states, nearest first.
    std::vector<Index> trace(const std::vector<Index>& policy, Flags& may_end) const {
        return search_back(graph, graph.select([&](Index row) { return policy[graph.owner(row)] == row; }), may_end);
    }

    /// Changes `policy` wherever it can neither end nor rest, so that it is sure to do one or the other.
    void make_proper(std::vector<Index>& policy) const {
        Flags may_end(graph.states());
        trace(policy, may_end);
        for (Index state = 0; state < graph.states(); ++state) {
            if (!may_end[state] && can_rest[state]) {
                policy[state] = rest;
                may_end[state] = 1;
            }
        }
        head_for_goals(graph, allowed, may_end, policy);
    }

    /// A proper policy that heads for a positive reward where it can. From one that rests or ends at once, policy
    /// iteration would need many rounds to carry a reward's value to distant states.
    [[nodiscard]] std::vector<Index> first_policy() const {
        std::vector<Index> policy(graph.states(), rest);
        Flags gaining(graph.states());
        for (Index row = 0; row < graph.rows(); ++row) {
            if (allowed[row] && graph.does(row, gains) && !std::exchange(gaining[graph.owner(row)], 1)) {
                policy[graph.owner(row)] = row;
            }
        }
        head_for_goals(graph, allowed, gaining, policy, false);
        make_proper(policy);
        return policy;
    }

    /// Whether no policy earns more than `values`. First, no row may have a positive advantage. That covers the
    /// episodes that end. One that never ends either keeps taking rows of negative advantage, and so loses without
    /// limit, or stays in an end component of tight rows, whose advantage is 0. So second, the values must be 0 or more
    /// in those.
    [[nodiscard]] bool bounds_above(const std::vector<DoubleDouble>& values, const Partition& singletons) const {
        Flags tight(graph.rows());
        bool tight_rewards = false;
        for (Index row = 0; row < graph.rows(); ++row) {
            const Advantage found =
                allowed[row] ? advantage(row, singletons, values.data(), 0.0) : Advantage{-infinity};
            const bool in_doubt = gamma == 1.0 && found.least() <= 0.0 && found.most() > 0.0;
            const int sign = in_doubt              ? evaluator(row, singletons, values.data()).exact_sign()
                             : found.most() < 0.0  ? loses
                             : found.most() == 0.0 ? 0
                                                   : gains;
            if ((sign & gains) != 0) {
                return false;
            }
            tight[row] = sign == 0;
            tight_rewards = tight_rewards || (tight[row] && graph.does(row, gains | loses));
        }
        Partition cycles = singletons; // Those without rewards are checked last, as the states that can rest.
        if (tight_rewards) {
            merge_end_components(graph, tight, cycles);
        }
        for (Index state = 0; state < graph.states(); ++state) {
            if (!cycles.alone(state) && values[state].high < 0.0) {
                return false;
            }
        }
        return nonnegative_where_resting(values);
    }

    /// Whether `policy`, which is sure to end or rest, earns at least `values`: it does if each of its rows has a
    /// positive advantage.
    [[nodiscard]] bool bounds_below(const std::vector<DoubleDouble>& values, const std::vector<Index>& policy,
                                    const Partition& singletons) const {
        for (Index state = 0; state < graph.states(); ++state) {
            if (policy[state] == rest ? values[state].high != 0.0
                                      : !(advantage(policy[state], singletons, values.data()).least() > 0.0)) {
                return false;
            }
        }
        return nonnegative_where_resting(values);
    }

    [[nodiscard]] bool nonnegative_where_resting(const std::vector<DoubleDouble>& values) const {
        for (Index state = 0; state < graph.states(); ++state) {
            if (can_rest[state] && !(values[state].high >= 0.0)) {
                return false;
            }
        }
        return true;
    }
};

} // namespace cellwise::mdp::detail
