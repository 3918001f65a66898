// Sweeps of a subproblem in place, over all its rows or over those of one policy.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/range_sweeper.hpp>
#include <cellwise/mdp/detail/sweep/subproblem.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace cellwise::mdp::detail {

class GaussSeidel {
public:
    GaussSeidel(const Subproblem& problem, Team& team, Heartbeat& heartbeat)
        : problem_(problem), sweeper_(problem, team, heartbeat), heartbeat_(heartbeat) {}

    /// Starts on a new subproblem.
    void reset() {
        loaded_.clear();
        sweeper_.reset();
    }

    /// Gives each node its best row and that row's value. It passes over the rows whose reward is below `least_reward`.
    SweepResult improve(std::vector<double>& x, std::vector<Index>& policy, bool forward, Weights weights,
                        double least_reward) {
        return sweeper_.sweep(x, forward, problem_.pass_work(),
                              [&, weights, least_reward](auto values, Index node, Index count, Index step) {
                                  const Index* const first_row = problem_.first_row.data();
                                  const Index* const first_link = problem_.first_link.data();
                                  const double* const reward = problem_.reward.data();
                                  const Links links{problem_.probability.data(), problem_.next.data()};
                                  SweepResult result;
                                  for (; count > 0; --count, node += step) {
                                      double best = -infinity;
                                      Index choice = first_row[node];
                                      for (Index row = first_row[node]; row < first_row[node + 1]; ++row) {
                                          if (reward[row] >= least_reward) {
                                              const double q =
                                                  links.sum(reward[row], first_link[row], first_link[row + 1], values);
                                              choice = q > best ? row : choice;
                                              best = (std::max)(best, q);
                                          }
                                      }
                                      best = flushed(best);
                                      result.change =
                                          (std::max)(result.change, std::abs(best - values.now[node]) * weights[node]);
                                      result.largest = (std::max)(result.largest, std::abs(best) * weights[node]);
                                      result.switched += policy[node] != choice ? 1U : 0U;
                                      values.now[node] = best;
                                      policy[node] = choice;
                                  }
                                  return result;
                              });
    }

    /// Prepares for `evaluate`, and returns the work of one such sweep. Where the policy takes only a small part of the
    /// rows, it copies them, so that its sweeps read memory in order.
    std::size_t load(const std::vector<Index>& policy) {
        const Index nodes = problem_.nodes();
        const bool copies = problem_.reward.size() > 2 * std::size_t{nodes};
        if (loaded_.empty()) {
            loaded_.assign(nodes, no_index);
            chosen_.resize(nodes);
            make_room(copies);
        }
        std::size_t work = nodes;
        for (Index node = 0; node < nodes; ++node) {
            const Index row = policy[node];
            ChosenRow& chosen = chosen_[node];
            chosen.reward = problem_.reward[row];
            if (loaded_[node] != row) {
                loaded_[node] = row;
                const Index first = problem_.first_link[row];
                chosen.begin = copies ? chosen.begin : first;
                chosen.end = chosen.begin + (problem_.first_link[row + 1] - first);
                for (Index to = chosen.begin, at = first; copies && to < chosen.end; ++to, ++at) {
                    probability_[to] = problem_.probability[at];
                    next_[to] = problem_.next[at];
                }
                heartbeat_.tick(1 + chosen.end - chosen.begin);
            }
            work += chosen.end - chosen.begin;
        }
        links_ = copies ? Links{probability_.data(), next_.data()}
                        : Links{problem_.probability.data(), problem_.next.data()};
        return policy_work_ = work;
    }

    /// One sweep of the loaded policy. Returns the largest weighted change.
    double evaluate(std::vector<double>& x, bool forward, Weights weights) {
        return sweeper_
            .sweep(x, forward, policy_work_,
                   [&, weights](auto values, Index node, Index count, Index step) {
                       const ChosenRow* const chosen = chosen_.data();
                       const Links links = links_;
                       SweepResult result;
                       for (; count > 0; --count, node += step) {
                           const double value =
                               flushed(links.sum(chosen[node].reward, chosen[node].begin, chosen[node].end, values));
                           result.change =
                               (std::max)(result.change, std::abs(value - values.now[node]) * weights[node]);
                           values.now[node] = value;
                       }
                       return result;
                   })
            .change;
    }

    /// The same with no rewards, which is the linear part of the sweep.
    void propagate(std::vector<double>& x, bool forward) {
        sweeper_.sweep(x, forward, policy_work_, [&](auto values, Index node, Index count, Index step) {
            const ChosenRow* const chosen = chosen_.data();
            const Links links = links_;
            for (; count > 0; --count, node += step) {
                values.now[node] = links.sum(flush_offset, chosen[node].begin, chosen[node].end, values);
            }
            return SweepResult{};
        });
    }

private:
    struct ChosenRow {
        Index begin = 0;
        Index end = 0;
        double reward = 0.0;
    };

    struct Links {
        const double* probability = nullptr;
        const Index* next = nullptr;

        template <class Values>
        CELLWISE_INLINE double sum(double total, std::size_t at, std::size_t end, const Values& values) const {
            for (; at < end; ++at) {
                total += probability[at] * values[next[at]];
            }
            return total;
        }
    };

    /// Each node's copy has room for its longest row, so that a new choice moves no other.
    void make_room(bool copies) {
        Index room = 0;
        for (Index node = 0; copies && node < problem_.nodes(); ++node) {
            chosen_[node].begin = room;
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                room =
                    (std::max)(room, chosen_[node].begin + (problem_.first_link[row + 1] - problem_.first_link[row]));
            }
        }
        probability_.resize(room);
        next_.resize(room);
    }

    const Subproblem& problem_;
    RangeSweeper sweeper_;
    Heartbeat& heartbeat_;
    std::vector<Index> loaded_; // each node's row, as `chosen_` has it
    std::vector<ChosenRow> chosen_;
    std::vector<double> probability_;
    std::vector<Index> next_;
    Links links_;
    std::size_t policy_work_ = 0;
};

} // namespace cellwise::mdp::detail
