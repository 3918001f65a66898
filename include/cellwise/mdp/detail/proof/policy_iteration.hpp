// Policy iteration on a model in which a tiny margin is added to, or taken from, the reward of every step.
#pragma once

#include <cellwise/mdp/detail/linear/double_double.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/policy_evaluator.hpp>
#include <cellwise/mdp/detail/proof/problem.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

enum class IterationEnd : std::uint8_t {
    converged,
    improper, ///< It came to a policy with a closed class, which never ends.
    overshot, ///< The caller's test said that the values had gone too far.
    unstable, ///< A policy's values could not be computed.
    halted,   ///< It reached the iteration limit.
};

/// With `side` -1 each step costs the margin, and the values end up below the true ones. With +1 each step earns it,
/// and they end up above. Either way the gap is wider than any rounding error, so the bound can be checked.
class PolicyIteration {
public:
    /// `start` must be sure to end or rest. Objects that run in turn may share a solver.
    PolicyIteration(const Problem& problem, const Partition& nodes, double side, std::vector<Index> start,
                    ChainSolver& solver)
        : policy(std::move(start)), values(policy.size()), problem_(problem), nodes_(nodes), side_(side),
          evaluator_(problem, nodes, policy, solver) {}
    PolicyIteration(const PolicyIteration&) = delete;
    PolicyIteration& operator=(const PolicyIteration&) = delete;
    ~PolicyIteration() = default;

    /// Goes on until no action gains half the margin, or until `overshot(values)`.
    template <std::predicate<const std::vector<DoubleDouble>&> Overshot>
    IterationEnd run(double margin, SolveMonitor& monitor, const Overshot& overshot) {
        std::vector<Index> earlier;
        std::uint64_t round = 0;
        do {
            if (!monitor.proceed()) {
                return IterationEnd::halted;
            }
            // Each policy should be better than the last, so one that comes again shows that rounding has taken over.
            // Brent's method finds any such cycle, by remembering the policy of each round that is a power of two.
            if (round > 0 && policy == earlier) {
                return IterationEnd::unstable;
            }
            if (std::has_single_bit(++round)) {
                earlier = policy;
            }
            changed_ = false;
            closed_classes = evaluator_.load_policy();
            if (!closed_classes.empty()) {
                return IterationEnd::improper;
            }
            if (!evaluator_.evaluate(values, side_, margin)) {
                return IterationEnd::unstable;
            }
            if (overshot(values)) {
                return IterationEnd::overshot;
            }
            improve();
        } while (changed_);
        return IterationEnd::converged;
    }

    IterationEnd run(double margin, SolveMonitor& monitor) {
        return run(margin, monitor, [](const std::vector<DoubleDouble>& /*values*/) { return false; });
    }

    void restart(std::vector<Index> start) {
        policy = std::move(start);
        values.assign(policy.size(), {});
    }

    /// The margin in use, which is more than was asked for where rounding called for it.
    [[nodiscard]] double margin() const { return evaluator_.margin(); }

    /// The policy's own values, straight after `run` has converged or was unstable.
    std::vector<DoubleDouble> true_values() { return evaluator_.without_margin(values); }

    std::vector<Index> policy;
    std::vector<DoubleDouble> values;
    std::vector<Index> closed_classes; // as `PolicyEvaluator::load_policy` gives them

private:
    /// The improvement step reads at most this many passes' worth of rows, which keeps it cheaper than an evaluation.
    static constexpr std::uint64_t most_passes = 3;
    static constexpr std::uint64_t extra_rows = 1000;
    /// A node's value is raised by slightly less than its gain, so that rounding cannot raise it too far.
    static constexpr double share_of_gain = 1.0 - 0x1p-20;

    /// When a node improves, its predecessors are looked at again at once. Otherwise an improvement would travel along
    /// a chain by only one node for each evaluation.
    void improve() {
        const TransitionGraph& graph = problem_.graph;
        std::vector<Index> round(graph.states());
        std::vector<Index> next_round;
        Flags queued(graph.states(), 1);
        for (Index state = 0; state < graph.states(); ++state) {
            round[state] = state;
        }
        for (effort_ = 0; !round.empty() && effort_ <= most_passes * graph.rows() + extra_rows;
             round.swap(next_round)) {
            next_round.clear();
            for (const Index node : round) {
                queued[node] = 0;
                if (!nodes_.leads(node) || !improve_node(node)) {
                    continue;
                }
                nodes_.for_members(node, [&](Index state) {
                    for (const Index row : graph.rows_into(state)) {
                        const Index source = nodes_.node(graph.owner(row));
                        if (source != node && !std::exchange(queued[source], 1)) {
                            next_round.push_back(source);
                        }
                    }
                });
            }
        }
    }

    /// Switches the node to its best row, and raises its value by the gain. Returns whether there was a gain.
    bool improve_node(Index node) {
        const TransitionGraph& graph = problem_.graph;
        const double shift = side_ * margin();
        double gain = margin() / 2;
        bool found = false;
        Index choice = rest;
        nodes_.for_members(node, [&](Index state) {
            if (problem_.can_rest[state] && values[node].high < 0.0 && (!found || -values[node].high > gain)) {
                gain = (std::max)(gain, -values[node].high);
                choice = rest;
                found = true;
            }
            for (Index row = graph.first_row(state); row < graph.end_row(state); ++row, ++effort_) {
                if (!problem_.allowed[row]) {
                    continue;
                }
                const double sure = problem_.advantage(row, nodes_, values.data(), gain - shift).least() + shift;
                if (sure > gain) {
                    gain = sure;
                    choice = row;
                    found = true;
                }
            }
        });
        if (found) {
            changed_ = std::exchange(policy[node], choice) != choice || changed_;
            values[node] =
                choice == rest ? DoubleDouble{} : values[node] + (is_finite(gain) ? gain * share_of_gain : 0.0);
        }
        return found && is_finite(gain);
    }

    const Problem& problem_;
    const Partition& nodes_;
    double side_;
    PolicyEvaluator evaluator_;
    bool changed_ = false;
    std::uint64_t effort_ = 0;
};

} // namespace cellwise::mdp::detail
