// Sweeps a packed table.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/dense_sweeps.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/detail/sweep/table_kernel.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace cellwise::mdp::detail {

class TableBackend {
public:
    using Source = PackedTable;

    static constexpr const char* method = "modified policy iteration";
    static constexpr double sweep_budget = 50;
    /// A search of a dense table's graph costs more than all the sweeps that it usually needs.
    bool outruns_table;

    /// A sparse table that is only part of a model also reads the values of `ghosts` other states, which follow its
    /// own.
    TableBackend(const PackedTable& table, Kernel kernel, std::size_t ghosts = 0)
        : outruns_table(!table.first_next.empty() && !table.has_done), table_(table), states_(table.num_states()),
          values_read_(states_ + ghosts) {
        if (outruns_table) {
            dense_.emplace(table, kernel);
        }
    }

    [[nodiscard]] const ModelStats& stats() const { return dense_ ? dense_->stats : table_.stats; }
    [[nodiscard]] const PackedTable& table() const { return table_; }

    ChangeRange backup(const Backup& sweep, Team& team) {
        if (sweep.policy != nullptr || dense_) {
            const ActionElimination elimination = sweep.resumes ? prepare_elimination(sweep) : ActionElimination{};
            return sweep_states(team, states_, sweep.heartbeat, [&](std::size_t begin, std::size_t end) {
                return dense_            ? dense_->backup(sweep, elimination.drift, elimination.from_zero, begin, end)
                       : table_.has_done ? choose_actions<true>(sweep, elimination, begin, end)
                                         : choose_actions<false>(sweep, elimination, begin, end);
            });
        }
        const auto loop = sweep.sign < 0.0  ? (table_.has_done ? back_up_table<true, true> : back_up_table<false, true>)
                          : table_.has_done ? back_up_table<true, false>
                                            : back_up_table<false, false>;
        return sweep_states(team, states_, sweep.heartbeat,
                            [&](std::size_t begin, std::size_t end) { return loop(table_, sweep, begin, end); });
    }

    Relaxed relax(const Relaxation& job, Team& team) {
        return dense_ ? dense_->relax(job, team)
                      : relax_rows(job, team, [](double* /*out*/, ChangeRange change) { return change; });
    }

    /// Copies the policy's rows into a table of their own first, so that its sweeps read memory in order. Each sweep's
    /// values and changes go to `finish`, which returns the changes to judge it by.
    template <std::invocable<double*, ChangeRange> Finish>
    Relaxed relax_rows(const Relaxation& job, Team& team, const Finish& finish) {
        copy_rows(job.policy, job.heartbeat);
        spare_.resize(values_read_);
        const auto sweep = [&](const double* in, double* out) {
            return sweep_states(team, states_, &job.heartbeat, [&](std::size_t begin, std::size_t end) {
                const TableReader<false> reader(chosen_);
                const double gamma = job.gamma;
                ChangeRange change;
                for (std::size_t state = begin; state < end; ++state) {
                    const double value = flushed(reader.q(state, in, gamma));
                    change.add(value - in[state]);
                    out[state] = value;
                }
                return change;
            });
        };
        return repeat_sweeps(job, evaluation_factor, spare_, stats().can_end,
                             [&](const double* in, double* out) { return finish(out, sweep(in, out)); });
    }

private:
    /// Action elimination makes a backup cheap, so each policy is evaluated only a little.
    static constexpr double evaluation_factor = 10;
    /// A lead and a drift each compare two Q-values, from two backups, so this many rounding errors cover both.
    static constexpr double drift_roundings = 8;
    /// How many rows ahead `copy_rows` prefetches.
    static constexpr std::size_t row_lookahead = 16;

    struct ActionElimination {
        bool from_zero = false;  // An action's value is then its reward.
        double drift = infinity; // the most that any action has gained on another since the last backup
    };

    /// Hastings's action elimination. If a state's best action led the others by more than the drift, it is still the
    /// best, and the others need not be evaluated.
    ActionElimination prepare_elimination(const Backup& sweep) {
        leads_.resize(states_);
        previous_.resize(values_read_);
        ChangeRange moved;
        double largest = 0.0;
        for (std::size_t state = 0; state < values_read_; ++state) {
            moved.add(sweep.in[state] - previous_[state]);
            largest = (std::max)(largest, (std::max)(std::abs(sweep.in[state]), std::abs(previous_[state])));
            previous_[state] = sweep.in[state];
        }
        largest_ = (std::max)(largest_, largest);
        return {largest == 0.0,
                sweep.gamma * moved.span(stats().can_end) + drift_roundings * backup_error(stats(), largest_)};
    }

    template <bool HasDone>
    ChangeRange choose_actions(const Backup sweep, const ActionElimination elimination, std::size_t begin,
                               std::size_t end) {
        const TableReader<HasDone> reader(table_);
        const TableReader<false> chosen(chosen_);
        ChangeRange change;
        for (std::size_t state = begin; state < end; ++state) {
            const std::size_t first = table_.first_row[state];
            const std::size_t last = table_.first_row[state + 1];
            double value = 0.0;
            if (!copied_.empty() && leads_[state] > elimination.drift && copied_[state] == sweep.policy[state]) {
                value = chosen.q(state, sweep.in, sweep.gamma);
                leads_[state] -= elimination.drift;
            } else {
                BestTwo choice;
                reader.prefetch_rows(first);
                for (std::size_t row = first; row < last; ++row) {
                    choice.offer(sweep.sign *
                                 (elimination.from_zero ? reader.reward[row] : reader.q(row, sweep.in, sweep.gamma)));
                }
                value = first == last ? 0.0 : sweep.sign * choice.best[0];
                sweep.policy[state] = static_cast<Index>(choice.action[0]);
                if (sweep.resumes) {
                    leads_[state] = first == last ? 0.0 : choice.best[0] - choice.second[0];
                }
            }
            sweep.out[state] = flushed(value);
            change.add(sweep.out[state] - sweep.in[state]);
        }
        return change;
    }

    /// Copies only the rows that are new, or that have to move.
    void copy_rows(const std::vector<std::size_t>& policy, Heartbeat& heartbeat) {
        const TableReader<true> from(table_);
        copied_.resize(states_, no_index);
        chosen_.is_scattered = table_.is_scattered;
        chosen_.first_transition.resize(states_ + 1);
        chosen_.row_reward.resize(states_);
        Index* const first = chosen_.first_transition.data();
        stale_.clear();
        Index end = 0;
        for (Index state = 0; state < states_; ++state) {
            const Index begin = end;
            if (copied_[state] == policy[state] && first[state] == begin) {
                end = first[state + 1];
                continue;
            }
            copied_[state] = static_cast<Index>(policy[state]);
            const Index row = table_.first_row[state] + copied_[state];
            const bool acts = row < table_.first_row[state + 1];
            first[state] = begin;
            end += acts ? from.first[row + 1] - from.first[row] : 0;
            chosen_.row_reward[state] = acts ? from.reward[row] : 0.0;
            stale_.push_back(std::uint64_t{state} << 32 | from.first[row]);
        }
        first[states_] = end;
        chosen_.probability.resize(end);
        chosen_.next_state.resize(end);
        for (std::size_t i = 0; i < stale_.size(); ++i) {
            const std::size_t soon = static_cast<Index>(stale_[(std::min)(i + row_lookahead, stale_.size() - 1)]);
            for (const std::size_t at : {soon, soon + 8}) {
                prefetch(from.probability, at);
                prefetch(from.next, at);
            }
            const auto state = static_cast<Index>(stale_[i] >> 32);
            for (Index to = first[state], at = static_cast<Index>(stale_[i]); to < first[state + 1]; ++to, ++at) {
                chosen_.probability[to] = (std::max)(from.probability[at], 0.0);
                chosen_.next_state[to] = from.next[at];
            }
            heartbeat.tick(1 + first[state + 1] - first[state]);
        }
    }

    const PackedTable& table_;
    std::size_t states_;
    std::size_t values_read_;
    std::optional<DenseSweeps> dense_;
    PackedTable chosen_;               // one row for each state
    std::vector<Index> copied_;        // the action that each of those rows is
    std::vector<std::uint64_t> stale_; // rows to copy: the state in the high half, and its first transition in the low
    std::vector<double> leads_;        // how far each state's best action is known to be ahead of the others
    std::vector<double> previous_;     // the last backup's input
    double largest_ = 0.0;             // of any input so far
    std::vector<double> spare_;
};

} // namespace cellwise::mdp::detail
