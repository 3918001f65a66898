// Searches for a lower and an upper bound on the optimal values. `Problem` then checks each, without trusting the
// search.
#pragma once

#include <cellwise/mdp/detail/graph/end_components.hpp>
#include <cellwise/mdp/detail/graph/partition.hpp>
#include <cellwise/mdp/detail/graph/reachability.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/policy_iteration.hpp>
#include <cellwise/mdp/detail/proof/problem.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

struct BoundResult {
    Status status = Status::precision_limit;
    std::vector<double> values{};
    std::vector<Index> policy{};
    double error_bound = infinity;
    bool cancels = false;            // whether the bound had to allow for a cycle whose rewards may cancel
    std::vector<Index> cycle_rows{}; // for `infinite`, of cycles that gain; for `undefined`, of one that cancels
    bool gain_is_rounding = false;   // whether the first of those cycles gains only a rounding error
};

/// The gap between the bounds is about the margin times the length of an episode, which is not known beforehand. So the
/// margin shrinks until the gap is small enough, or until rounding stops it.
class BoundSearch {
public:
    /// `start` must be sure to end or rest.
    BoundSearch(const Problem& problem, std::vector<Index> start, Tolerance tolerance, SolveMonitor& monitor)
        : problem_(problem), graph_(problem.graph), tolerance_(tolerance), monitor_(monitor),
          singletons_(graph_.states()),
          solver_(monitor.heartbeat, monitor.memory.limited() ? 1 + *monitor.memory.room(0) : 0),
          lower_(problem, singletons_, -1.0, std::move(start), solver_) {}

    BoundResult run() {
        try {
            shrink_margin();
        } catch (const StopRequest&) {
            best_.status = Status::stopped;
        }
        if (best_.values.empty()) {
            keep(lower_.values, infinity);
        }
        monitor_.memory.refused = monitor_.memory.refused || solver_.short_of_memory();
        return std::move(best_);
    }

private:
    /// How the nodes of an upper bound were merged. A cycle through heuristically merged nodes may not exist in the
    /// model.
    enum class Merging : std::uint8_t { end_components, heuristic };

    /// The first margin is this share of epsilon, which is enough for episodes of a few million steps.
    static constexpr double first_margin_share = 0x1p-24;
    /// A larger epsilon gets the same first margin as this, since a larger margin would save no work.
    static constexpr double coarsest_epsilon = 1e-6;
    /// Each further try divides the margin by a million, so two or three span the precision of a double-double.
    static constexpr double margin_step = 0x1p-20;
    /// Below this, the low half of a double-double would underflow.
    static constexpr double least_margin = 0x1p-900;
    /// Values count as nearly equal if they agree to about nine digits, and to within a million margins.
    static constexpr double nearly_equal_share = 0x1p-30;
    /// Slight enough to change few choices, and strong enough that 1 - gamma is not lost to rounding.
    static constexpr double slight_discount = 1.0 - 0x1p-50;

    void shrink_margin() {
        const double first_margin = first_margin_share * (std::min)(tolerance_.at(1.0), coarsest_epsilon);
        for (double margin = (std::max)(first_margin, least_margin); find_lower_bound(margin); margin *= margin_step) {
            const bool last = lower_.margin() > margin || margin <= least_margin;
            if (find_upper_bound(last) || last) {
                break;
            }
        }
    }

    /// Returns false, with the status set, if it finds no lower bound.
    bool find_lower_bound(double margin) {
        IterationEnd end = lower_.run(margin, monitor_);
        if (end == IterationEnd::unstable && problem_.gamma == 1.0 && best_.values.empty()) {
            lower_.restart(discounted_policy(margin));
            end = lower_.run(margin, monitor_);
        }
        if (end == IterationEnd::halted) {
            best_.status = Status::iteration_limit;
        } else if (end == IterationEnd::improper) {
            classify_closed_classes(lower_, singletons_);
        } else if (end == IterationEnd::unstable && best_.values.empty()) {
            keep(lower_.true_values(), infinity);
        }
        return end == IterationEnd::converged && problem_.bounds_below(lower_.values, lower_.policy, singletons_);
    }

    /// A new starting policy, for when the first takes so long to end that its values cannot be computed. Under a
    /// slight discount they can, and policy iteration then finds one that ends sooner.
    std::vector<Index> discounted_policy(double margin) {
        const Problem discounted{graph_, slight_discount, problem_.allowed, problem_.can_rest};
        PolicyIteration iteration(discounted, singletons_, -1.0, lower_.policy, solver_);
        iteration.run(margin, monitor_);
        problem_.make_proper(iteration.policy);
        return std::move(iteration.policy);
    }

    /// Returns whether the search is over, because a smaller margin would not help.
    bool find_upper_bound(bool last) {
        best_.status = Status::precision_limit;
        const std::vector<DoubleDouble> estimate = lower_.true_values();
        // In an end component of zero reward, an agent could collect the margin for ever. All its states have one
        // value, so it is merged into one node.
        const Flags zero_reward = graph_.select([&](Index row) {
            return problem_.gamma == 1.0 && problem_.allowed[row] && !graph_.does(row, gains | loses);
        });
        Partition nodes(graph_.states());
        merge_end_components(graph_, zero_reward, nodes);
        IterationEnd end = iterate_from_above(nodes, estimate, last, Merging::end_components);
        if ((end == IterationEnd::overshot || end == IterationEnd::unstable || (last && !done_)) &&
            merge_nearly_equal(zero_reward, estimate, nodes)) {
            merge_end_components(graph_, zero_reward, nodes);
            iterate_from_above(nodes, estimate, last, Merging::heuristic);
        }
        return done_;
    }

    /// A set that is not quite closed may still keep an agent for so long that the margins add up. Its values are then
    /// nearly equal, so this merges neighbours whose values are. It is only a heuristic: the bound is checked on the
    /// unmerged model.
    bool merge_nearly_equal(const Flags& zero_reward, const std::vector<DoubleDouble>& estimate,
                            Partition& nodes) const {
        bool merged = false;
        for (Index state = 0; state < graph_.states(); ++state) {
            const double close =
                (std::min)(lower_.margin() / margin_step, nearly_equal_share * std::abs(estimate[state].high));
            for (const Index row : graph_.rows_into(state)) {
                if (zero_reward[row] && std::abs((estimate[graph_.owner(row)] - estimate[state]).high) < close) {
                    merged = nodes.merge(state, graph_.owner(row)) || merged;
                }
            }
        }
        return merged;
    }

    /// Runs policy iteration on `nodes` with the margin added, starting from `estimate`, and accepts the values if they
    /// pass the check. `last` says that no smaller margin will be tried, so that even a wide gap is worth keeping.
    IterationEnd iterate_from_above(const Partition& nodes, const std::vector<DoubleDouble>& estimate, bool last,
                                    Merging merging) {
        PolicyIteration upper(problem_, nodes, 1.0, merged_policy(nodes), solver_);
        for (Index state = 0; state < graph_.states(); ++state) {
            upper.values[state] = upper.policy[state] == rest ? DoubleDouble{} : estimate[state];
        }
        double room = 0.0; // the widest gap between the bounds that would still be of use
        for (const DoubleDouble& value : estimate) {
            room = (std::max)(room, std::abs(value.high));
        }
        room = last ? (std::min)(best_.error_bound, room + tolerance_.at(room))
                    : (std::max)(tolerance_.at(room), roundoff * room);
        const auto overshot = [&](const std::vector<DoubleDouble>& values) { return gap(nodes, values) > room; };
        const IterationEnd end = upper.run(lower_.margin(), monitor_, overshot);
        if (end == IterationEnd::halted) {
            best_.status = Status::iteration_limit;
            done_ = true;
        } else if (end == IterationEnd::improper && merging == Merging::end_components) {
            classify_closed_classes(upper, nodes);
            done_ = best_.status == Status::infinite;
            // On a cycle whose rewards cancel, any margin makes the upper bound infinite. The estimate itself may still
            // pass the check, if the true values are sums of rewards that it can hold exactly.
            const std::vector<DoubleDouble> exact = without_noise(estimate);
            if (best_.status == Status::undefined && problem_.bounds_above(exact, singletons_)) {
                best_.cancels = true;
                accept(estimate, exact);
            }
        } else if (end == IterationEnd::converged) {
            for (Index state = 0; state < graph_.states(); ++state) {
                upper.values[state] = upper.values[nodes.node(state)];
            }
            if (problem_.bounds_above(upper.values, singletons_)) {
                accept(estimate, upper.values);
            }
        }
        return end;
    }

    /// Each node follows its member that is nearest to an end, so the policy still ends.
    std::vector<Index> merged_policy(const Partition& nodes) const {
        if (problem_.gamma < 1.0) {
            return lower_.policy;
        }
        std::vector<Index> policy(graph_.states(), rest);
        Flags decided(graph_.states());
        for (Index state = 0; state < graph_.states(); ++state) {
            decided[nodes.node(state)] = decided[nodes.node(state)] || lower_.policy[state] == rest;
        }
        Flags resting(graph_.states());
        std::transform(lower_.policy.begin(), lower_.policy.end(), resting.begin(),
                       [](Index row) { return row == rest; });
        for (const Index state : problem_.trace(lower_.policy, resting)) {
            if (!std::exchange(decided[nodes.node(state)], 1)) {
                policy[nodes.node(state)] = lower_.policy[state];
            }
        }
        return policy;
    }

    double gap(const Partition& nodes, const std::vector<DoubleDouble>& upper) const {
        double widest = 0.0;
        for (Index state = 0; state < graph_.states(); ++state) {
            widest = (std::max)(widest, (upper[nodes.node(state)] - lower_.values[state]).high);
        }
        return widest;
    }

    /// Rounds each value to a double, and one that is far smaller than the margin to 0.
    std::vector<DoubleDouble> to_doubles(std::vector<DoubleDouble> values) const {
        for (DoubleDouble& value : values) {
            const bool noise = !is_finite(value.high) || std::abs(value.high) < margin_step * lower_.margin();
            value = {noise ? 0.0 : value.high, 0.0};
        }
        return values;
    }

    /// Rounds away the last digits of each value, which are noise, at one place for all.
    static std::vector<DoubleDouble> without_noise(std::vector<DoubleDouble> values) {
        constexpr int kept_bits = 80; // of the 106, which holds every bit of a reward as small as 1e-8 of the values
        double largest = least_margin;
        for (const DoubleDouble& value : values) {
            largest = is_finite(value.high) ? (std::max)(largest, std::abs(value.high)) : largest;
        }
        const double unit = std::ldexp(1.0, std::ilogb(largest) - kept_bits);
        for (DoubleDouble& value : values) {
            value = two_sum(std::round(value.high / unit) * unit, std::round(value.low / unit) * unit);
        }
        return values;
    }

    /// Keeps the result, given that both bounds have been checked. Its error bound also covers rounding the values to
    /// doubles.
    void accept(const std::vector<DoubleDouble>& precise, const std::vector<DoubleDouble>& upper) {
        const std::vector<DoubleDouble> estimate = to_doubles(precise);
        double bound = 0.0;
        Flags may_gain(graph_.states());
        for (Index row = 0; row < graph_.rows(); ++row) {
            may_gain[graph_.owner(row)] = may_gain[graph_.owner(row)] || graph_.does(row, gains);
        }
        search_back(graph_, problem_.allowed, may_gain, false);
        bool proved = true;
        bool hopeless = false; // whether rounding some value to a double is by itself too large an error
        for (Index state = 0; state < graph_.states(); ++state) {
            if (!may_gain[state] && lower_.policy[state] == rest && estimate[state].high == 0.0) {
                continue; // It is worth exactly 0, which a relative epsilon needs to know.
            }
            const double width = (upper[state] - lower_.values[state]).high;
            const double error = (1.0 + 4 * roundoff) * (std::max)({width, (upper[state] - estimate[state]).high,
                                                                    (estimate[state] - lower_.values[state]).high});
            bound = (std::max)(bound, error);
            proved = proved && error <= tolerance_.at(estimate[state].high);
            hopeless = hopeless || error - 2 * width > tolerance_.at(estimate[state].high);
        }
        if (proved || bound < best_.error_bound) {
            keep(estimate, bound);
        }
        best_.status = proved ? Status::proved : Status::precision_limit;
        done_ = proved || (hopeless && bound > 2 * gap(singletons_, upper));
    }

    void keep(const std::vector<DoubleDouble>& values, double bound) {
        best_.values.resize(values.size());
        std::transform(values.begin(), values.end(), best_.values.begin(),
                       [](DoubleDouble value) { return value.high; });
        best_.policy = lower_.policy;
        best_.error_bound = bound;
    }

    /// Sets the status for an improper policy. A closed class has infinite value if it has positive rewards and no
    /// negative ones, or if all its rows have a positive advantage, whatever the values. If it has rewards of both
    /// signs, and that test fails, they may cancel.
    void classify_closed_classes(const PolicyIteration& iteration, const Partition& nodes) {
        // The next bit after those of `RowKind`. It says that some advantage is not surely positive.
        constexpr int doubtful = 2 * loses;
        Flags kinds(graph_.states());
        for (Index node = 0; node < graph_.states(); ++node) {
            if (const Index set = iteration.closed_classes[node]; set != no_index) {
                const Index row = iteration.policy[node];
                const double least = problem_.advantage(row, nodes, iteration.values.data()).least();
                kinds[set] = static_cast<std::uint8_t>(kinds[set] | (graph_.does(row, gains) ? gains : 0) |
                                                       (graph_.does(row, loses) ? loses : 0) |
                                                       (least > 0.0 && is_finite(least) ? 0 : doubtful));
            }
        }
        const auto collect = [&](Status status, const auto& test) {
            best_.cycle_rows.clear();
            for (Index node = 0; node < graph_.states(); ++node) {
                if (iteration.closed_classes[node] != no_index && test(kinds[iteration.closed_classes[node]])) {
                    best_.cycle_rows.push_back(iteration.policy[node]);
                    best_.status = status;
                }
            }
            return !best_.cycle_rows.empty();
        };
        if (!collect(Status::infinite,
                     [](int kind) { return !(kind & doubtful) || (kind & (gains | loses)) == gains; })) {
            collect(Status::undefined, [](int kind) { return (kind & gains) != 0; });
            return;
        }
        best_.gain_is_rounding = gains_only_rounding(
            iteration, nodes, iteration.closed_classes[nodes.node(graph_.owner(best_.cycle_rows[0]))]);
    }

    /// The mean reward of a closed class is an average of its rows' advantages, whatever the values.
    bool gains_only_rounding(const PolicyIteration& iteration, const Partition& nodes, Index set) const {
        constexpr double rounding_share = 1e-12; // allows for potentials some thousand times the size of the rewards
        double most_gain = 0.0;
        double largest_loss = 0.0;
        for (Index node = 0; node < graph_.states(); ++node) {
            if (const Index row = iteration.policy[node]; iteration.closed_classes[node] == set) {
                most_gain = (std::max)(most_gain, problem_.advantage(row, nodes, iteration.values.data()).most());
                for (const Outcome& outcome : graph_.outcomes(row)) {
                    largest_loss = (std::max)(largest_loss, -outcome.reward);
                }
            }
        }
        return most_gain < rounding_share * largest_loss;
    }

    const Problem& problem_;
    TransitionGraph& graph_;
    Tolerance tolerance_;
    SolveMonitor& monitor_;
    Partition singletons_;
    ChainSolver solver_;
    PolicyIteration lower_;
    BoundResult best_;
    bool done_ = false;
};

} // namespace cellwise::mdp::detail
