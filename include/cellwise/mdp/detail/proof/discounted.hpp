// Solves a discounted model by sweeps, with MacQueen's bounds.
#pragma once

#include <cellwise/mdp/actions.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// How long sweeps may go on before another method takes over.
struct SweepBudget {
    std::uint64_t sweeps = 0;
    /// If not 0, they give up as soon as their rate says that they would pass the budget. It is first judged after this
    /// many.
    std::uint64_t trial = 0;
};

/// The budget where they are the best method that there is room for, or much the fastest.
template <class Backend>
SweepBudget full_budget(std::size_t states) {
    constexpr std::uint64_t least_sweeps = 200;
    return {least_sweeps + static_cast<std::uint64_t>(Backend::sweep_budget * std::sqrt(static_cast<double>(states)))};
}

/// The budget of sweeps that race against solving by components, which takes about as long as `passes` backups.
inline SweepBudget race_budget(std::uint64_t states, const ModelStats& stats, std::uint64_t passes) {
    const std::uint64_t actions = 1 + stats.rows / states;
    return {passes * actions, 4 + actions};
}

/// Whether sweeps have done about all that doubles allow, on a model too large to try another method for the last few
/// digits. No method can reach an epsilon below the spacing of doubles, unless the values happen to be representable.
inline bool is_hopeless(const Solution& swept, const SolveOptions& options) {
    constexpr std::size_t cheap_states = 10'000;
    const double largest = largest_magnitude(swept.values);
    return swept.values.size() > cheap_states && tolerance_of(options).at(largest) < roundoff * largest / 4 &&
           swept.error_bound <= sweep_precision * largest;
}

/// In a state of value 0, a self-loop ties with every other optimal action. This prefers an action that is no
/// self-loop.
template <Model M>
void prefer_moving(const M& model, const std::vector<double>& values, const SolveOptions& options,
                   std::vector<std::size_t>& policy) {
    for (std::size_t state = 0; state < values.size(); ++state) {
        const auto actions = static_cast<std::size_t>(model.num_actions(state));
        if (values[state] != 0.0 || actions < 2 || !is_self_loop(model, state, policy[state])) {
            continue;
        }
        for (std::size_t action = 0; action < actions; ++action) {
            if (sign_of(options.minimize) * q_value(model, values.data(), state, action, options.gamma) >= 0.0 &&
                !is_self_loop(model, state, action)) {
                policy[state] = action;
                break;
            }
        }
    }
}

/// If a backup changes every value by between low and high, then the optimum, and what the backup's policy earns, lie
/// between gamma / (1 - gamma) times those from its result.
template <Model M, class Backend>
class DiscountedSweeps {
public:
    DiscountedSweeps(const M& model, Backend& backend, SolveMonitor& monitor)
        : model_(model), backend_(backend), monitor_(monitor), options_(monitor.options), stats_(backend.stats()),
          team_(team_size(options_.threads, stats_)), values_(static_cast<std::size_t>(model.num_states())),
          found_{.values = values_, .policy = std::vector<std::size_t>(values_.size()), .method = Backend::method} {}

    /// Puts its result in `best`. Returns false if sweeps are too slow or too coarse, where another method may not be.
    bool run(SweepBudget budget, Solution& best) {
        const bool finished = sweep(budget, best);
        best = std::move(found_);
        return finished;
    }

private:
    /// Sweeps are too coarse once rounding alone takes this share of epsilon.
    static constexpr double most_rounding_share = 0.9;

    bool sweep(SweepBudget budget, Solution& best) {
        found_.status = Status::precision_limit;
        if (!(stats_.largest_reward / (1.0 - options_.gamma) < largest_swept_value)) {
            return false;
        }
        monitor_.begin_stage();
        start();
        for (std::uint64_t sweeps = 1, most = budget.trial > 0 ? budget.trial : budget.sweeps; monitor_.proceed();
             ++sweeps) {
            back_up();
            if (found_.status == Status::proved || too_coarse_ || sweeps >= budget.sweeps) {
                return found_.status == Status::proved;
            }
            if (options_.on_progress) { // A stop may come in the middle of the next backup.
                best = found_;
            }
            const Relaxed relaxed = relax(found_.policy, std::exchange(most, budget.sweeps));
            sweeps += relaxed.sweeps;
            const double needed = std::log(goal_ / span_) / std::log((std::min)(relaxed.contraction, options_.gamma));
            if (budget.trial > 0 &&
                static_cast<double>(sweeps - relaxed.sweeps) + needed > static_cast<double>(budget.sweeps)) {
                return false;
            }
        }
        found_.status = Status::iteration_limit;
        return true;
    }

    void start() {
        for (std::size_t state = 0; state < options_.initial_values.size(); ++state) {
            values_[state] = usable_guess(options_.initial_values[state]);
        }
        if (options_.initial_values.empty() && !options_.initial_policy.empty()) {
            span_ = stats_.largest_reward;
            relax(options_.initial_policy, options_.max_iterations);
        }
    }

    ChangeRange over_all_parts(ChangeRange range) {
        if constexpr (requires { backend_.over_all_parts(range); }) {
            range = backend_.over_all_parts(range);
        }
        return range;
    }

    /// If no episode can end, the bounds are the same for values that all differ by a constant. Those nearest 0 have
    /// the least rounding error, which matters where rows are long.
    void centre() {
        constexpr std::size_t long_row = 16;
        if (stats_.can_end || stats_.longest_row < long_row) {
            return;
        }
        ChangeRange range;
        for (const double value : values_) {
            range.add(value);
        }
        range = over_all_parts(range);
        const double middle = (range.low + range.high) / 2;
        for (double& value : values_) {
            value -= middle;
        }
    }

    /// Leaves the result and its bound in `found_`, and the same values in `values_` to go on from.
    void back_up() {
        centre();
        const double tail_weight = options_.gamma / (1.0 - options_.gamma); // gamma + gamma^2 + ...
        const ChangeRange change =
            backend_.backup({values_.data(), found_.values.data(), found_.policy.data(), options_.gamma,
                             sign_of(options_.minimize), true, &monitor_.heartbeat},
                            team_);
        span_ = change.span(stats_.can_end);
        const double largest = over_all_parts({.high = largest_magnitude(values_)}).high;
        const double noise = 2.0 * backup_error(stats_, largest) / (1.0 - options_.gamma);
        monitor_.error_bound = found_.error_bound = (tail_weight * span_ + noise) * (1.0 + 16 * roundoff);
        const double shift = stats_.can_end ? 0.0 : tail_weight * (change.low + change.high) / 2;
        const double epsilon =
            tolerance_of(options_).at(options_.relative_epsilon > 0.0 ? least_magnitude(shift) : 0.0);
        found_.status = found_.error_bound <= epsilon ? Status::proved : Status::precision_limit;
        too_coarse_ = noise > most_rounding_share * epsilon && tail_weight * span_ <= noise;
        goal_ = (std::max)(epsilon - noise, noise / 2) / tail_weight;
        if (found_.status == Status::proved || too_coarse_) {
            prefer_moving(model_, values_, options_, found_.policy);
        }
        for (std::size_t state = 0; state < values_.size(); ++state) {
            values_[state] = std::exchange(found_.values[state], found_.values[state] + shift);
        }
    }

    double least_magnitude(double shift) {
        double least = infinity;
        for (const double value : found_.values) {
            least = (std::min)(least, std::abs(value + shift));
        }
        least = over_all_parts({.low = least}).low;
        return is_finite(least) ? least : 0.0;
    }

    Relaxed relax(const std::vector<std::size_t>& policy, std::uint64_t most) {
        if (monitor_.left() < 2) { // The last iteration is kept for a backup, which alone gives a bound.
            return {};
        }
        const Relaxed relaxed = backend_.relax({values_, policy, options_.gamma, sign_of(options_.minimize), span_,
                                                goal_, (std::min)(most, monitor_.left() - 1), monitor_.heartbeat},
                                               team_);
        monitor_.add(relaxed.sweeps);
        return relaxed;
    }

    const M& model_;
    Backend& backend_;
    SolveMonitor& monitor_;
    const SolveOptions& options_;
    const ModelStats& stats_;
    Team team_;
    std::vector<double> values_;
    Solution found_;
    double span_ = infinity; // of the last backup's changes
    double goal_ = 0.0;      // the span that would be small enough
    bool too_coarse_ = false;
};

template <Model M, class Backend>
bool solve_by_sweeps(const M& model, Backend& backend, SweepBudget budget, SolveMonitor& monitor, Solution& best) {
    return DiscountedSweeps<M, Backend>(model, backend, monitor).run(budget, best);
}

} // namespace cellwise::mdp::detail
