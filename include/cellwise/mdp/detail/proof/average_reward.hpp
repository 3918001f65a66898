// Proves the optimal gain: a policy's gain is a lower bound, and its bias gives an upper one.
#pragma once

#include <cellwise/mdp/detail/graph/end_components.hpp>
#include <cellwise/mdp/detail/graph/quotient.hpp>
#include <cellwise/mdp/detail/graph/transition_graph.hpp>
#include <cellwise/mdp/detail/objective.hpp>
#include <cellwise/mdp/detail/proof/gain_search.hpp>
#include <cellwise/mdp/solve.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

class AverageReward {
public:
    AverageReward(const PackedTable& table, SolveMonitor& monitor)
        : table_(table), monitor_(monitor), states_(static_cast<Index>(table.num_states())),
          scale_((std::max)(table.stats.largest_reward, negligible_error)), tolerance_(tolerance_of(monitor.options)),
          search_(table, monitor), found_(search_.found) {}

    void solve(Solution& best, Bias& bias) {
        constexpr double goal_share = 0x1p-10; // of the tolerance, so that ties and errors together stay within it
        constexpr double least_goal = 0x1p-44; // of the largest reward, which sweeps in doubles can still reach
        const double aim = goal_share * (std::min)(tolerance_.at(scale_), goal_share * scale_);
        const double first_goal = (std::max)(aim, least_goal * scale_);
        best.status = Status::precision_limit;
        monitor_.memory.ample = Footprint{states_, table_.stats}.ample();
        search_.start_from_sweeps(first_goal);
        bound_by_backup(best, bias);
        for (const double horizon : horizons) {
            if (attempt(first_goal, quick_policies, best, bias)) {
                return;
            }
            if (search_.start_from_discount(horizon, first_goal)) {
                bound_by_backup(best, bias);
            }
        }
        attempt(first_goal, monitor_.options.max_iterations, best, bias);
    }

private:
    /// In steps. The first is the cheaper to solve, and is enough unless the model takes longer than that to mix.
    static constexpr std::array horizons{1e6, 1e10};
    /// A bound of this share of the largest reward is about all that doubles allow.
    static constexpr double finest_share = 16 * roundoff;
    /// A search that needs more policies than this is improving too slowly, and gets a better start.
    static constexpr std::uint64_t quick_policies = 4;

    /// Searches from the present policy, and proves what it finds. Returns whether there is no more to be done.
    bool attempt(double first_goal, std::uint64_t most_policies, Solution& best, Bias& bias) {
        // An advantage that is too small to notice can still matter, if its action is taken for long enough.
        for (const double goal : {first_goal, 0.0}) {
            const bool evaluated = search_.run(goal, most_policies) && found_.finish(goal, scale_);
            if (evaluated) {
                prove(found_.solver().is_direct() ? 0.0 : goal, best, bias);
            }
            monitor_.memory.refused = found_.solver().short_of_memory();
            if (best.status != Status::proved && monitor_.left() == 0) {
                best.status = Status::iteration_limit;
            }
            if (monitor_.left() == 0 ||
                (evaluated && (best.status == Status::proved || best.error_bound <= finest_share * scale_))) {
                return true;
            }
            if (!evaluated) {
                break;
            }
        }
        return false;
    }

    /// Every gain, and that of the greedy policy, lies within the range of one backup's changes. That stands if no
    /// policy can be evaluated.
    void bound_by_backup(Solution& best, Bias& bias) {
        const std::vector<double>& values = search_.start_values;
        std::vector<double> next(states_);
        Solution result{.policy = std::vector<std::size_t>(states_), .method = "relative value iteration"};
        Team team(1);
        ChangeRange change = TableBackend(table_, monitor_.options.kernel)
                                 .backup({values.data(), next.data(), result.policy.data(), 1.0, search_.sign, false,
                                          &monitor_.heartbeat},
                                         team);
        if (table_.stats.can_end || states_ == 0) {
            change.add(0.0);
        }
        result.values.assign(states_, change.low / 2 + change.high / 2);
        result.error_bound = (change.high - change.low + 4 * backup_error(table_.stats, largest_magnitude(values))) *
                             (1.0 + 4 * roundoff);
        result.status = result.error_bound <= tolerance_.at(change.low / 2 + change.high / 2) ? Status::proved
                                                                                              : Status::precision_limit;
        if (result.error_bound < best.error_bound) {
            bias = {values};
            best = std::move(result);
        }
    }

    void prove(double goal, Solution& best, Bias& bias) {
        const std::vector<double> gain_errors = found_.bound_gains();
        std::vector<double> upper(states_, bound_all(goal));
        Solution result = judge(gain_errors, upper);
        if (result.status != Status::proved && !at_double_precision(result)) {
            bound_by_end_components(goal, upper);
            result = judge(gain_errors, upper);
        }
        if (result.status == Status::proved ||
            (best.status != Status::proved && result.error_bound <= best.error_bound)) {
            Bias its{std::vector<double>(states_), found_.bound_bias(gain_errors)};
            std::ranges::transform(found_.bias(), its.values.begin(), [&](DoubleDouble h) { return in_rewards(h); });
            bias = std::move(its);
            best = std::move(result);
            monitor_.error_bound = best.error_bound;
        }
    }

    /// It is never -0.
    [[nodiscard]] double in_rewards(DoubleDouble value) const { return search_.sign * value.high + 0.0; }

    [[nodiscard]] Solution judge(const std::vector<double>& gain_errors, const std::vector<double>& upper) const {
        Solution result{.policy = search_.policy,
                        .error_bound = 0.0,
                        .method = "multichain policy iteration",
                        .status = Status::proved};
        for (Index state = 0; state < states_; ++state) {
            const DoubleDouble gain = found_.gains()[state];
            const double above = (std::max)((DoubleDouble{upper[state]} - gain).high, -gain.low);
            const double error = (above + (std::max)(gain_errors[state], gain.low)) * (1.0 + 8 * roundoff);
            result.error_bound = is_finite(error) ? (std::max)(result.error_bound, error) : infinity;
            result.status = error <= tolerance_.at(gain.high) ? result.status : Status::precision_limit;
            result.values.push_back(in_rewards(gain));
        }
        return result;
    }

    /// For any h, no policy that keeps to some rows gains more than their greatest r + P h - h, nor than the largest
    /// reward. This raises `most` to cover one more row.
    void cover_row(Index state, Index row, double goal, double& most) {
        const DoubleDouble gain = found_.gains()[state];
        const double excess =
            drift(table_, state, row, found_.bias(), search_.sign, gain, goal, most - gain.high).most();
        const DoubleDouble sum = gain + (excess + 2 * roundoff * std::abs(excess));
        const double bound = sum.low > 0.0 ? std::nextafter(sum.high, infinity) : sum.high;
        most = (std::max)(most, bound < table_.stats.largest_reward ? bound : table_.stats.largest_reward);
        monitor_.heartbeat.tick(table_.length(row));
    }

    /// An upper bound that is the same for every state.
    double bound_all(double goal) {
        double most = table_.stats.can_end ? 0.0 : -infinity;
        for (Index state = 0; state < states_; ++state) {
            for (Index row = table_.first_row[state]; row < table_.first_row[state + 1]; ++row) {
                cover_row(state, row, goal, most);
            }
        }
        return most;
    }

    /// Any policy ends, or settles in a maximal end component. So the optimal gain is at most the best expected bound
    /// of the component where it settles, which is a total reward.
    void bound_by_end_components(double goal, std::vector<double>& upper) {
        TransitionGraph graph(AnyModel(table_), 0.0, monitor_.heartbeat);
        Partition nodes(states_);
        merge_end_components(graph, Flags(graph.rows(), 1), nodes);
        const Flags leaves =
            graph.select([&](Index row) { return graph.does(row, ends) || leaves_node(graph, nodes, row); });
        std::vector<double> settling(states_, -infinity);
        for (Index row = 0; row < graph.rows(); ++row) {
            if (!leaves[row]) {
                cover_row(graph.owner(row), row, goal, settling[nodes.node(graph.owner(row))]);
            }
        }
        SolveOptions options = unguided(monitor_.options);
        options.epsilon /= 4;
        options.relative_epsilon /= 4;
        options.minimize = false;
        const Solution total =
            mdp::solve(TabularModel(Quotient(table_, nodes, leaves, settling).packed(monitor_.heartbeat)), options);
        if (total.stopped) {
            throw StopRequest{};
        }
        for (Index state = 0; state < states_ && is_finite(total.error_bound); ++state) {
            const double value = total.values[state];
            const double error =
                (std::min)(total.error_bound, total.converged ? tolerance_of(options).at(value) : infinity);
            upper[state] = (std::min)(upper[state], error == 0.0 ? value : std::nextafter(value + error, infinity));
        }
    }

    const PackedTable& table_;
    SolveMonitor& monitor_;
    Index states_;
    double scale_; // the largest reward
    Tolerance tolerance_;
    GainSearch search_;
    GainAndBias& found_;
};

// NOLINTNEXTLINE(misc-definitions-in-headers): it is inline unless only one file includes this
CELLWISE_SOLVER_LINKAGE void find_gain(const PackedTable& table, SolveMonitor& monitor, Solution& best, Bias& bias) {
    AverageReward(table, monitor).solve(best, bias);
}

} // namespace cellwise::mdp::detail
