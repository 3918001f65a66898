// Searches for a policy of optimal gain, by Howard's multichain policy iteration.
#pragma once

#include <cellwise/detail/split_mix.hpp>
#include <cellwise/mdp/detail/erased_solvers.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/objective.hpp>
#include <cellwise/mdp/detail/proof/gain_and_bias.hpp>
#include <cellwise/mdp/detail/sweep/table_backend.hpp>
#include <cellwise/mdp/detail/verdict.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// The bounds do not rely on this search. A `goal` is the residual to which policies are evaluated, or 0 for the
/// smallest that rounding allows.
class GainSearch {
public:
    GainSearch(const PackedTable& table, SolveMonitor& monitor)
        : sign(sign_of(monitor.options.minimize)), policy(table.num_states()), found(table, sign, monitor),
          table_(table), monitor_(monitor), states_(static_cast<Index>(table.num_states())),
          team_(team_size(monitor.options.threads, table.stats)) {}

    /// Relative value iteration, for as long as it converges quickly. It is all the search that a quickly mixing model
    /// needs, and gives any other a good first policy.
    void start_from_sweeps(double goal) {
        constexpr int most_stalls = 4;
        constexpr double stalled = 0.7; // as a share of the last round's span
        start_values.resize(states_);
        std::ranges::transform(monitor_.options.initial_values, start_values.begin(), usable_guess);
        if (!monitor_.options.initial_policy.empty()) {
            policy = monitor_.options.initial_policy;
            return;
        }
        std::vector<double> next(states_);
        TableBackend backend(table_, monitor_.options.kernel);
        double span = infinity;
        for (int stalls = 0; stalls < most_stalls && monitor_.proceed();) {
            const Backup sweep{start_values.data(), next.data(), policy.data(), 1.0, sign, true, &monitor_.heartbeat};
            const double before = std::exchange(span, backend.backup(sweep, team_).span(table_.stats.can_end));
            if (span <= goal) {
                break;
            }
            // Going only half way damps the oscillation of a periodic model.
            const double step = span < stalled * before ? 1.0 : 0.5;
            stalls += step < 1.0 ? 1 : 0;
            for (Index state = 0; state < states_; ++state) {
                start_values[state] += step * (next[state] - start_values[state]);
            }
            const Relaxation job{start_values, policy, 1.0, sign, span, goal, monitor_.left(), monitor_.heartbeat};
            monitor_.add(backend.relax(job, team_).sweeps);
        }
        guess_bias();
    }

    /// The best policy for a distant horizon. `solve` finds it where Howard's steps would creep, or would go through
    /// policies that take too long to mix to be evaluated. Returns false if it does not.
    bool start_from_discount(double horizon, double goal) {
        SolveOptions options = unguided(monitor_.options);
        options.gamma = 1.0 - 1.0 / horizon;
        options.epsilon = horizon * goal;
        options.relative_epsilon = 0.0;
        SolveMonitor monitor(options);
        Solution discounted;
        if (!solve_table(table_, monitor, discounted) && discounted.values.empty() && !monitor.memory.limited()) {
            discounted = solve_exactly(AnyModel(table_), monitor, policy);
        }
        if (discounted.status == Status::stopped) {
            throw StopRequest{};
        }
        if (!is_finite(discounted.error_bound)) {
            return false;
        }
        policy = std::move(discounted.policy);
        start_values = std::move(discounted.values);
        if (!table_.stats.can_end) {
            std::ranges::for_each(start_values, [first = start_values[0]](double& value) { value -= first; });
        }
        guess_bias();
        return true;
    }

    /// Goes on until the policy is stable, or the iterations run out. Returns whether `found` is then that of `policy`.
    /// It also returns false once it has evaluated `most_policies`.
    bool run(double goal, std::uint64_t most_policies) {
        // Looking ahead stops after this many policies, or at one that repeats, as only Howard's steps are sure to end.
        std::size_t look_aheads = 32;
        std::vector<std::uint64_t> seen;
        monitor_.begin_stage();
        for (std::vector<std::size_t> next = policy; monitor_.proceed();) {
            policy = next;
            std::vector<Index> rows(states_);
            std::uint64_t hash = 0;
            for (Index state = 0; state < states_; ++state) {
                policy[state] = table_.num_actions(state) > 0 ? policy[state] : 0;
                rows[state] = table_.num_actions(state) > 0 ? row_of(state) : no_index;
                hash = cellwise::detail::split_mix(hash, rows[state]);
            }
            const std::uint64_t work = found.solver().work();
            if (!found.load(std::move(rows)) || !found.refine(goal)) {
                std::ranges::fill(found.bias(), DoubleDouble{});
                return false;
            }
            const bool repeats = std::ranges::find(seen, hash) != seen.end();
            if (!improve(goal, next) || (repeats && look_aheads == 0)) { // Rounding can make Howard's steps cycle.
                return true;
            }
            if (--most_policies == 0) {
                return false;
            }
            look_aheads = repeats ? 0 : look_aheads;
            seen.resize(repeats ? 0 : seen.size());
            seen.push_back(hash);
            if (look_aheads > 0) {
                --look_aheads;
                look_ahead((found.solver().work() - work) / table_.stats.transitions, goal, next);
            }
        }
        return !seen.empty();
    }

    double sign; // times the rewards, so that it always maximises
    std::vector<std::size_t> policy;
    std::vector<double> start_values; // that the last start found, in the rewards' own sign
    GainAndBias found;

private:
    /// Advantages within this many times the goal are ties.
    static constexpr double tie_margin = 16;
    /// So are those within this share of the values, which is what double-doubles can tell apart.
    static constexpr double finest_tie = 0x1p-92;

    [[nodiscard]] Index row_of(Index state) const {
        return table_.first_row[state] + static_cast<Index>(policy[state]);
    }

    void guess_bias() {
        const bool usable = largest_magnitude(start_values) * roundoff <= table_.stats.largest_reward;
        for (Index state = 0; state < states_; ++state) {
            found.bias()[state] = {usable ? sign * start_values[state] : 0.0};
        }
    }

    /// Whether every action leads to the same gain.
    [[nodiscard]] bool is_level() const { return found.is_level() && !table_.stats.can_end; }

    /// Howard's step: the actions that lead to a higher gain, or if there are none, to a higher bias at the same gain.
    bool improve(double goal, std::vector<std::size_t>& next) {
        const double tie = tie_margin * goal + finest_tie * table_.stats.largest_reward;
        Flags loses_gain(table_.row_reward.size());
        const auto in_gain = [&](Index state, Index row) {
            const Advantage change = drift(table_, state, row, found.gains(), 0.0, {}, goal, -tie);
            loses_gain[row] = change.most() < -tie;
            return change.least() - tie;
        };
        const auto in_bias = [&](Index state, Index row) {
            return loses_gain[row]
                       ? 0.0
                       : drift(table_, state, row, found.bias(), sign, found.gains()[state], goal, 0.0).least() - tie -
                             finest_tie * std::abs(found.bias()[state].high);
        };
        return (!is_level() && switch_actions(in_gain, next)) || switch_actions(in_bias, next);
    }

    /// Gives each state the other action whose `lead(state, row)` is greatest, if that is positive.
    template <std::invocable<Index, Index> Lead>
    bool switch_actions(const Lead& lead, std::vector<std::size_t>& actions) {
        bool changed = false;
        for (Index state = 0; state < states_; ++state) {
            const Index first = table_.first_row[state];
            const std::size_t own = first + actions[state];
            double best = 0.0;
            std::size_t choice = actions[state];
            for (Index row = first; row < table_.first_row[state + 1]; ++row) {
                if (const double value = row == own ? 0.0 : lead(state, row); value > best) {
                    best = value;
                    choice = row - first;
                }
                monitor_.heartbeat.tick(table_.length(row));
            }
            changed = changed || best > 0.0;
            actions[state] = choice;
        }
        return changed;
    }

    /// Howard's step sees only one move ahead, so a policy's boundary may creep by a state for each evaluation. This
    /// improves `actions` by value iteration, from what the policy earns over a distant horizon.
    void look_ahead(std::uint64_t sweeps, double goal, std::vector<std::size_t>& actions) {
        constexpr double distant = 1e9; // steps, which leaves a double seven digits for the bias
        std::vector<double> values(states_);
        std::vector<double> next(states_);
        for (Index state = 0; state < states_; ++state) {
            values[state] =
                sign * (found.bias()[state].high + (is_level() ? 0.0 : distant * found.gains()[state].high));
        }
        TableBackend backend(table_, monitor_.options.kernel);
        for (; sweeps > 0; --sweeps, values.swap(next)) {
            backend.backup({values.data(), next.data(), nullptr, 1.0, sign, false, &monitor_.heartbeat}, team_);
        }
        const TableReader<true> reader(table_);
        const double tie = tie_margin * goal + 2 * backup_error(table_.stats, largest_magnitude(values));
        const auto lead = [&](Index state, Index row) {
            const std::size_t own = table_.first_row[state] + actions[state];
            return sign * (reader.q(row, values.data(), 1.0) - reader.q(own, values.data(), 1.0)) - tie;
        };
        switch_actions(lead, actions);
    }

    const PackedTable& table_;
    SolveMonitor& monitor_;
    Index states_;
    Team team_;
};

} // namespace cellwise::mdp::detail
