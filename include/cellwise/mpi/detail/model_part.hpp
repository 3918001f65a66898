// The rows of one process's states, and the exchange of the values that they read.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/model.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/state_numbers.hpp>
#include <cellwise/mpi/share.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::mpi::detail {

/// Its states are numbered by `StateNumbers`. As a `Model`, it has the ghosts too, with no actions.
class ModelPart {
public:
    /// Asks `model` twice about each of this process's states, and never about another.
    template <mdp::Model M>
    ModelPart(Group& group, const M& model, mdp::detail::Heartbeat& heartbeat)
        : group_(group), states_(static_cast<std::size_t>(model.num_states())),
          own_(share_of(states_, group.rank(), group.size())) {
        const mdp::detail::ModelStats sizes = mdp::detail::check_states(model, own_.first, own_.count, heartbeat);
        StateNumbers numbers(states_);
        const auto place_of = [&](std::size_t state) { return numbers.place_of(state); };
        table = mdp::detail::pack_states(model, own_.first, own_.count, sizes, place_of, heartbeat);
        const std::vector<std::size_t> ghosts = numbers.renumber(table.next_state, own_);
        ghosts_ = ghosts.size();
        table.is_scattered = mdp::detail::is_scattered(table);
        share_stats();
        plan_exchange(ghosts);
    }

    [[nodiscard]] std::size_t own_states() const { return own_.count; }
    [[nodiscard]] std::size_t num_states() const { return own_.count + ghosts_; }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const {
        return state < own_.count ? table.num_actions(state) : 0;
    }
    [[nodiscard]] auto outcomes(std::size_t state, std::size_t action) const { return table.outcomes(state, action); }

    /// Gives each ghost in `values` its owner's value, and returns the extremes over all processes.
    Extremes update_ghosts(double* values, Extremes mine = {}) {
        for (std::size_t i = 0; i < wanted_.size(); ++i) {
            outbox_[i] = values[wanted_[i]];
        }
        return group_.exchange(messages<Sends>(readers_, outbox_.data()),
                               messages<Receives>(owners_, values + own_.count), mine);
    }

    /// Its stats are those of the whole model, but for the counts of rows and transitions.
    mdp::detail::PackedTable table;

private:
    /// Other processes, each with a number of values.
    using Peers = std::vector<std::pair<int, std::size_t>>;

    template <class Messages, class T>
    static Messages messages(const Peers& peers, T* items) {
        Messages list;
        for (const auto& [process, count] : peers) {
            list.emplace_back(process, std::span(std::exchange(items, items + count), count));
        }
        return list;
    }

    void share_stats() {
        mdp::detail::ModelStats& stats = table.stats;
        stats.longest_row = static_cast<std::size_t>(group_.largest(static_cast<double>(stats.longest_row)));
        stats.largest_reward = group_.largest(stats.largest_reward);
        stats.defect = group_.largest(stats.defect);
        stats.can_end = group_.any(stats.can_end);
    }

    /// Tells each owner which of its states are ghosts here.
    void plan_exchange(const std::vector<std::size_t>& ghosts) {
        std::vector<std::uint64_t> counts(static_cast<std::size_t>(group_.size()));
        std::vector<Index> asked;
        asked.reserve(ghosts.size());
        for (int owner = 0; owner < group_.size(); ++owner) {
            const auto [first, count] = share_of(states_, owner, group_.size());
            for (; asked.size() < ghosts.size() && ghosts[asked.size()] < first + count; ++counts.begin()[owner]) {
                asked.push_back(static_cast<Index>(ghosts[asked.size()] - first));
            }
        }
        owners_ = peers_of(counts);
        readers_ = peers_of(group_.all_to_all(counts));
        std::size_t total = 0;
        for (const auto& [process, count] : readers_) {
            total += count;
        }
        wanted_.resize(total);
        outbox_.resize(total);
        group_.exchange(messages<Sends>(owners_, asked.data()), messages<Receives>(readers_, wanted_.data()));
    }

    static Peers peers_of(const std::vector<std::uint64_t>& counts) {
        Peers peers;
        for (std::size_t process = 0; process < counts.size(); ++process) {
            if (counts[process] > 0) {
                peers.emplace_back(static_cast<int>(process), static_cast<std::size_t>(counts[process]));
            }
        }
        return peers;
    }

    Group& group_;
    std::size_t states_; // of the whole model
    Share<std::size_t> own_;
    std::size_t ghosts_ = 0;
    Peers owners_;              // of the ghosts
    Peers readers_;             // for whom some of this process's states are ghosts
    std::vector<Index> wanted_; // those states, reader by reader
    std::vector<double> outbox_;
};

} // namespace cellwise::mpi::detail
