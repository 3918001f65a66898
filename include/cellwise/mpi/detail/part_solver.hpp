// Solves a discounted model whose rows are on different processes.
//
// It runs the same sweeps, and has the same proof, as one process. Where rounding keeps those from epsilon, one process
// turns to methods that need the whole model. Here iterative refinement takes their place: each reward is replaced by
// its action's advantage over the values so far, in double-double arithmetic. The optimal values of that model are the
// errors of those values, which are so small that their own rounding no longer matters.
#pragma once

#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/advantage.hpp>
#include <cellwise/mdp/detail/proof/discounted.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>
#include <cellwise/mdp/solution.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/model_part.hpp>
#include <cellwise/mpi/detail/part_backend.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mpi::detail {

class PartSolver {
    using Solution = mdp::Solution;
    using Status = mdp::Status;
    static constexpr double roundoff = mdp::detail::roundoff;

public:
    PartSolver(Group& group, const mdp::SolveOptions& options)
        : group_(group), given_(options), stage_(with_shared_stop(options)), monitor_(stage_) {}

    template <mdp::Model M>
    Solution solve(const M& model) {
        ModelPart part(group_, model, monitor_.heartbeat);
        if (group_.any(!given_.initial_values.empty())) {
            stage_.initial_values.resize(part.num_states());
            part.update_ghosts(stage_.initial_values.data());
        }
        best_ = sweep(part);
        stage_.initial_values = {};
        while (best_.status == Status::precision_limit && refine(part)) {
        }
        return finish(part.own_states());
    }

private:
    /// Sweeps shrink an error by gamma each, so after this many times 1 / (1 - gamma), only rounding is left.
    static constexpr double time_constants = 50;
    static constexpr double least_sweeps = 200;
    /// An action that is this many error bounds behind is not optimal, nor chosen by a policy with a smaller bound. So
    /// its advantage can be raised to that, which keeps every reward of the refined model small.
    static constexpr double hopeless_lag = 4;
    /// Beyond this, double-double products overflow.
    static constexpr double largest_refined_value = 1e290;

    /// The values so far, for a `RowEvaluator`.
    struct Estimate {
        const double* values;
        std::size_t state;

        [[nodiscard]] mdp::detail::DoubleDouble at(std::size_t next) const { return {values[next]}; }
        [[nodiscard]] mdp::detail::DoubleDouble here() const { return at(state); }
        [[nodiscard]] static bool is_here(std::size_t /*next*/) { return false; }
    };

    /// A stop is noted, and takes effect on every process at the end of the sweep.
    mdp::SolveOptions with_shared_stop(mdp::SolveOptions options) {
        options.initial_policy = {};
        if (group_.any(static_cast<bool>(options.on_progress))) {
            options.on_progress = [this](Progress progress) {
                progress.error_bound = (std::min)(progress.error_bound + rounding_, best_.error_bound);
                if (!group_.wants_stop() && !cellwise::detail::report(given_.on_progress, progress)) {
                    group_.request_stop();
                }
                return true;
            };
        }
        return options;
    }

    Solution sweep(ModelPart& part) {
        Solution found{.method = "none"};
        PartBackend backend(group_, part, stage_.kernel);
        const double most_sweeps = least_sweeps + time_constants / (1.0 - stage_.gamma);
        try {
            mdp::detail::solve_by_sweeps(part, backend, {static_cast<std::uint64_t>(most_sweeps)}, monitor_, found);
        } catch (const mdp::detail::StopRequest&) {
            found.status = Status::stopped;
        }
        return found;
    }

    /// Returns whether the bound shrank so much that it is worth trying again.
    bool refine(ModelPart& part) {
        const double bound = best_.error_bound;
        const Extremes size = magnitudes();
        const double last_place = roundoff * (size.high + bound);
        if (!(part.table.stats.largest_reward + size.high + bound < largest_refined_value)) {
            return false;
        }
        // A relative epsilon allows more as the bound shrinks, since the values are then known to be further from 0.
        const double epsilon = mdp::detail::tolerance_of(given_).at((std::max)(size.low - 2 * bound, 0.0));
        if (bound <= epsilon) {
            best_.status = Status::proved;
            return false;
        }
        if (bound <= 2 * last_place + mdp::detail::negligible_error) {
            return false;
        }
        Rewards rewards = advantages(part);
        rounding_ = last_place + 2 * rewards.error / (1.0 - given_.gamma);
        stage_.epsilon = (std::max)((epsilon - rounding_) / 2, last_place / 4);
        stage_.relative_epsilon = 0.0;
        rewards.swap(part.table);
        monitor_.error_bound = mdp::detail::infinity;
        Solution errors = sweep(part);
        rewards.swap(part.table);

        const double refined = (errors.error_bound + rounding_) * (1.0 + 16 * roundoff);
        if (refined < bound) {
            for (std::size_t state = 0; state < errors.values.size(); ++state) {
                best_.values[state] += errors.values[state];
            }
            best_.policy = std::move(errors.policy);
            best_.error_bound = refined;
        }
        best_.status = best_.error_bound <= epsilon      ? Status::proved
                       : errors.status == Status::proved ? Status::precision_limit
                                                         : errors.status;
        return refined < bound / 2;
    }

    /// Rewards to put in the place of a table's own.
    struct Rewards {
        std::vector<double> of_rows{};
        std::vector<double> of_transitions{};
        double largest = 0.0;
        double error = 0.0; // of any of them

        void swap(mdp::detail::PackedTable& table) {
            of_rows.swap(table.row_reward);
            of_transitions.swap(table.reward);
            std::swap(largest, table.stats.largest_reward);
        }
    };

    Rewards advantages(const ModelPart& part) {
        const double sign = mdp::detail::sign_of(given_.minimize);
        // Dividing by the sum of a row's probabilities rounds once for each, and a few times more.
        const double relative_error = (static_cast<double>(part.table.stats.longest_row) + 4) * roundoff;
        const double hopeless = -hopeless_lag * best_.error_bound;
        Rewards rewards;
        rewards.of_rows.reserve(part.table.row_reward.size());
        for (std::size_t state = 0; state < part.own_states(); ++state) {
            for (std::size_t action = 0; action < part.num_actions(state); ++action) {
                const mdp::detail::RowEvaluator<decltype(part.outcomes(0, 0)), Estimate> row{
                    part.outcomes(state, action), {best_.values.data(), state}, given_.gamma, true};
                const auto [advantage, error] = row.in_double_doubles(row.leaving());
                const double reward = sign * (std::max)(sign * advantage, hopeless);
                rewards.of_rows.push_back(reward);
                rewards.largest = (std::max)(rewards.largest, std::abs(reward));
                // The error of an action that is surely hopeless does not count, and with a huge penalty it is huge.
                if (const double most = error + relative_error * std::abs(advantage);
                    sign * advantage + 2 * most >= hopeless) {
                    rewards.error = (std::max)(rewards.error, most);
                }
                monitor_.heartbeat.tick(row.outcomes.size());
            }
        }
        rewards.largest = group_.largest(rewards.largest);
        rewards.error = group_.largest(rewards.error);
        return rewards;
    }

    /// The least and the greatest magnitude of any state's value.
    Extremes magnitudes() {
        mdp::detail::ChangeRange range;
        for (const double value : best_.values) {
            range.add(std::abs(value));
        }
        return group_.agree({range.low, (std::max)(range.high, 0.0)});
    }

    /// The message depends on the largest value, which stands in for all of them while it is written. If there is no
    /// bound, sweeps were cut short or the values were too large for them.
    Solution finish(std::size_t own_states) {
        const double largest = std::isfinite(best_.error_bound) ? magnitudes().high : mdp::detail::infinity;
        std::vector<double> values = std::exchange(best_.values, std::vector<double>(1, largest));
        best_.iterations = monitor_.iterations();
        mdp::detail::complete(best_, mdp::detail::SolveMonitor(given_));
        best_.values = std::move(values);
        best_.values.resize(own_states);
        best_.policy.resize(own_states);
        return std::move(best_);
    }

    Group& group_;
    const mdp::SolveOptions& given_;
    mdp::SolveOptions stage_; // of the sweeps that are running
    mdp::detail::SolveMonitor monitor_;
    Solution best_;
    double rounding_ = 0.0; // what a refinement's error may be, beyond the bound of its sweeps
};

} // namespace cellwise::mpi::detail
