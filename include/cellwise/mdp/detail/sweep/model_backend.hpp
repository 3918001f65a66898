// Sweeps any model, asking it for outcomes as they are needed.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/model.hpp>

#include <cstddef>
#include <vector>

namespace cellwise::mdp::detail {

template <Model M>
double q_value(const M& model, const double* values, std::size_t state, std::size_t action, double gamma) {
    double sum = 0.0;
    for (const Outcome outcome : model.outcomes(state, action)) {
        if (outcome.probability > 0.0) { // The next value may be infinite.
            sum += outcome.probability * (outcome.reward + (outcome.done ? 0.0 : gamma * values[outcome.next_state]));
        }
    }
    return sum;
}

/// Backs up the states in [begin, end), where `q(state, action)` is an action's value.
template <Model M, class Q>
ChangeRange back_up_states(const M& model, const Backup sweep, std::size_t begin, std::size_t end, const Q& q) {
    ChangeRange change;
    for (std::size_t state = begin; state < end; ++state) {
        const auto actions = static_cast<std::size_t>(model.num_actions(state));
        double best = actions == 0 ? 0.0 : -infinity;
        std::size_t choice = 0;
        for (std::size_t action = 0; action < actions; ++action) {
            const double value = sweep.sign * q(state, action);
            choice = value > best ? action : choice;
            best = value > best ? value : best;
        }
        sweep.out[state] = flushed(sweep.sign * best);
        change.add(sweep.out[state] - sweep.in[state]);
        if (sweep.policy != nullptr) {
            sweep.policy[state] = choice;
        }
    }
    return change;
}

template <Model M>
class ModelBackend {
public:
    static constexpr const char* method = "modified policy iteration";
    static constexpr double sweep_budget = 20;
    static constexpr bool outruns_table = false;

    ModelBackend(const M& model, const ModelStats& stats) : model_(&model), stats_(stats) {}

    [[nodiscard]] const ModelStats& stats() const { return stats_; }

    ChangeRange backup(const Backup& sweep, Team& team) const {
        return sweep_states(team, states(), sweep.heartbeat, [&](std::size_t begin, std::size_t end) {
            return back_up_states(*model_, sweep, begin, end, [&](std::size_t state, std::size_t action) {
                return q_value(*model_, sweep.in, state, action, sweep.gamma);
            });
        });
    }

    Relaxed relax(const Relaxation& job, Team& team) {
        spare_.resize(job.values.size());
        const auto step = [&](const double* in, double* out) {
            return sweep_states(team, states(), &job.heartbeat, [&](std::size_t begin, std::size_t end) {
                ChangeRange change;
                for (std::size_t state = begin; state < end; ++state) {
                    const bool acts = model_->num_actions(state) > 0;
                    out[state] = acts ? flushed(q_value(*model_, in, state, job.policy[state], job.gamma)) : 0.0;
                    change.add(out[state] - in[state]);
                }
                return change;
            });
        };
        return repeat_sweeps(job, evaluation_factor, spare_, stats_.can_end, step);
    }

private:
    /// A backup asks the model about every action, which is slow, so each policy is evaluated far.
    static constexpr double evaluation_factor = 100;

    [[nodiscard]] std::size_t states() const { return static_cast<std::size_t>(model_->num_states()); }

    const M* model_;
    ModelStats stats_;
    std::vector<double> spare_;
};

} // namespace cellwise::mdp::detail
