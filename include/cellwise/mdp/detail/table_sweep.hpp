// Sweeps a packed table.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/kernel.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/mdp/detail/sweep.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// A table's arrays as plain pointers, which a loop can keep in registers. Wider vectors than pairs gain nothing, as
/// the values are fetched one by one.
template <bool HasDone>
struct TableReader {
    explicit TableReader(const Table& table)
        : first(table.first_transition.data()), reward(table.row_reward.data()), probability(table.probability.data()),
          next(table.next_state.data()) {}

    CELLWISE_INLINE double q(std::size_t row, const double* values, double gamma) const {
        std::size_t at = first[row];
        const std::size_t end = first[row + 1];
        double sum = 0.0;
#if CELLWISE_HAS_VECTORS
        using Pair = cellwise::detail::Lanes<double, 2>;
        Pair sums{};
        for (; at + 2 <= end; at += 2) {
            const Pair p = Pair::load(probability + at);
            sums = sums + (HasDone ? max(p, Pair{}) : p) * Pair{{values[next[at]], values[next[at + 1]]}};
        }
        sum = sums[0] + sums[1];
#endif
        for (; at < end; ++at) {
            sum += (HasDone ? (std::max)(probability[at], 0.0) : probability[at]) * values[next[at]];
        }
        return reward[row] + gamma * sum;
    }

    /// The table's streams are too many and too fast for the processor's own prefetcher.
    CELLWISE_INLINE void prefetch([[maybe_unused]] std::size_t at) const {
#if CELLWISE_HAS_VECTORS
        __builtin_prefetch(probability + at);
        __builtin_prefetch(next + at);
#endif
    }

    const Index* first;
    const double* reward;
    const double* probability;
    const Index* next;
};

template <bool HasDone>
Change back_up_table(const Table& table, const Sweep sweep, std::size_t begin, std::size_t end) {
    const TableReader<HasDone> reader(table);
    const Index* const first_row = table.first_row.data();
    const std::size_t transitions = table.probability.size();
    Change change;
    for (std::size_t state = begin; state < end; ++state) {
        const std::size_t rows_begin = first_row[state];
        const std::size_t rows_end = first_row[state + 1];
        double best = rows_begin == rows_end ? 0.0 : -infinity;
        std::size_t choice = rows_begin;
        for (std::size_t row = rows_begin; row < rows_end; ++row) {
            reader.prefetch((std::min)(reader.first[row] + std::size_t{256}, transitions));
            const double value = sweep.sign * reader.q(row, sweep.in, sweep.gamma);
            choice += (row - choice) * (value > best); // No branch predicts which action is best.
            best = (std::max)(best, value);
        }
        const double value = flushed(sweep.sign * best);
        change.add(value - sweep.in[state]);
        sweep.out[state] = value;
        if (sweep.policy != nullptr) {
            sweep.policy[state] = choice - rows_begin;
        }
    }
    return change;
}

template <class M>
class TableSweep {
public:
    static constexpr const char* method = "modified policy iteration";
    static constexpr double patience = 50;

    TableSweep(const M& model, Kernel /*kernel*/) : table_(packed_table(model)), states_(model.num_states()) {}

    [[nodiscard]] const Summary& summary() const { return table_.summary; }

    Change backup(const Sweep& sweep, Team& team) const {
        return share(team, states_, 8 * team.size(), [&](std::size_t begin, std::size_t end, std::size_t /*member*/) {
            return table_.has_done ? back_up_table<true>(table_, sweep, begin, end)
                                   : back_up_table<false>(table_, sweep, begin, end);
        });
    }

    /// Copies out the policy's rows, which then stream from cache where they were scattered in memory.
    std::uint64_t relax(const Relaxation& job, Team& team) {
        copy_rows(job.policy);
        spare_.resize(states_);
        const auto step = [&](const double* in, double* out) {
            return share(team, states_, team.size(), [&](std::size_t begin, std::size_t end, std::size_t /*member*/) {
                const TableReader<false> reader(chosen_);
                const double gamma = job.gamma;
                Change change;
                for (std::size_t state = begin; state < end; ++state) {
                    const double value = flushed(reader.q(state, in, gamma));
                    change.add(value - in[state]);
                    out[state] = value;
                }
                return change;
            });
        };
        return repeat_sweeps(job, spare_, summary().can_end, step);
    }

private:
    void copy_rows(const std::vector<std::size_t>& policy) {
        const TableReader<true> from(table_);
        starts_.resize(states_);
        chosen_.first_transition.resize(states_ + 1);
        chosen_.row_reward.resize(states_);
        Index* const first = chosen_.first_transition.data();
        for (std::size_t state = 0; state < states_; ++state) {
            const std::size_t row = table_.first_row[state] + policy[state];
            const bool acts = row < table_.first_row[state + 1];
            starts_[state] = from.first[row];
            first[state + 1] = first[state] + (acts ? from.first[row + 1] - from.first[row] : 0);
            chosen_.row_reward[state] = acts ? from.reward[row] : 0.0;
        }
        chosen_.probability.resize(first[states_]);
        chosen_.next_state.resize(first[states_]);
        for (std::size_t state = 0; state < states_; ++state) {
            const std::size_t ahead = (std::min)(state + 16, states_ - 1);
            from.prefetch(starts_[ahead]);
            from.prefetch(starts_[ahead] + (first[ahead + 1] - first[ahead]));
            for (std::size_t to = first[state], at = starts_[state]; to < first[state + 1]; ++to, ++at) {
                chosen_.probability[to] = (std::max)(from.probability[at], 0.0);
                chosen_.next_state[to] = from.next[at];
            }
        }
    }

    const Table& table_;
    std::size_t states_;
    Table chosen_; // one row for each state
    std::vector<Index> starts_;
    std::vector<double> spare_;
};

} // namespace cellwise::mdp::detail
