// Gaussian elimination that chooses each node's row as it goes, and so improves a policy and evaluates it in one step.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/linear/chain.hpp>
#include <cellwise/mdp/detail/sweep/subproblem.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// It eliminates the nodes in their own order, forwards or backwards, which adds few links to a small or narrow
/// subproblem. A node's rows are compared once the nodes before it are eliminated, so the comparison allows for how
/// those respond. A boundary between two actions can then move any distance in one step, where Howard's improvement
/// moves it by one node. Brennan and Schwartz price American options on a line in this way. As in `Elimination`,
/// nothing is subtracted.
class ImprovingElimination {
public:
    enum class End : std::uint8_t { solved, over_budget, gaining_cycle };

    struct Budget {
        std::uint64_t work = 0;
        std::uint64_t links = 0;
    };

    ImprovingElimination(const Subproblem& problem, Heartbeat& heartbeat) : problem_(problem), heartbeat_(heartbeat) {}

    /// If it is solved, `x` has the values of the new `policy`. Otherwise `x` is unchanged. It passes over the rows
    /// whose reward is below `least_reward`.
    End run(std::vector<double>& x, std::vector<Index>& policy, bool forward, double least_reward, Budget budget) {
        const Index nodes = problem_.nodes();
        start_ = forward ? 0 : nodes - 1;
        chooses_ = solved_runs < choosing_runs || solved_runs % choosing_runs < 2;
        work_ = 0;
        mass_.resize(nodes);
        reduced_.clear();
        links_.links.clear();
        links_.first.resize(1);
        for (Index rank = 0; rank < nodes; ++rank) {
            // The work is seldom much lighter later on, so it gives up as soon as it falls well behind.
            const double share = head_start + static_cast<double>(rank) / nodes;
            if (static_cast<double>(work_) > share * static_cast<double>(budget.work) ||
                static_cast<double>(links_.links.size()) > (std::min)(share, 1.0) * static_cast<double>(budget.links)) {
                links_ = {};
                reduced_ = std::vector<ReducedRow>();
                mass_ = std::vector<double>();
                return End::over_budget;
            }
            if (!eliminate(rank, x, policy[flip(rank)], least_reward)) {
                return End::gaining_cycle;
            }
        }
        for (Index rank = nodes; rank-- > 0;) {
            double sum = reduced_[rank].reward;
            for (const Link& link : links_[rank]) {
                sum += link.probability * x[flip(link.node)];
            }
            x[flip(rank)] = sum;
            heartbeat_.tick(1 + links_[rank].size());
        }
        ++solved_runs;
        return End::solved;
    }

    /// That of the last run.
    [[nodiscard]] std::uint64_t work() const { return work_; }

    std::uint64_t solved_runs = 0; // on this subproblem

private:
    /// Where so many runs have not settled the policy, the values of the later nodes are misleading the choice. Most
    /// runs then only evaluate the policy that they are given, as in Howard's method.
    static constexpr std::uint64_t choosing_runs = 8;
    static constexpr double head_start = 1.0 / 16;
    /// What a node's way through the heap costs, counted in links of a sweep.
    static constexpr std::size_t heap_work = 12;
    /// Less likely links are dropped, before their products become denormal and slow.
    static constexpr double least_mass = 0x1p-900;
    /// Values are kept above this, so that a policy which all but never ends still has finite ones.
    static constexpr double least_value = -0x1p900;

    struct ReducedRow {
        double reward = 0.0;
        double exit_probability = 0.0;
    };

    /// A node's place in the order of elimination, or the node in a place.
    [[nodiscard]] Index flip(Index index) const { return start_ == 0 ? index : start_ - index; }

    /// Returns false if a row closes a cycle that gains.
    bool eliminate(Index rank, const std::vector<double>& x, Index& choice, double least_reward) {
        const Index node = flip(rank);
        const std::size_t first = links_.links.size();
        double best = -infinity;
        double loss = 0.0;
        ReducedRow kept;
        for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
            if (chooses_ ? problem_.reward[row] < least_reward : row != choice) {
                continue;
            }
            const ReducedRow reduced = reduce(rank, row);
            double pivot = reduced.exit_probability;
            double sum = reduced.reward;
            for (const Index later : later_) {
                pivot += mass_[later];
                sum += mass_[later] * x[flip(later)];
            }
            if (pivot > 0.0 && sum / pivot > best) {
                best = sum / pivot;
                choice = row;
                kept = {(std::max)(reduced.reward / pivot, least_value), reduced.exit_probability / pivot};
                links_.links.resize(first);
                for (const Index later : later_) {
                    links_.links.push_back({later, mass_[later] / pivot});
                }
            }
            for (const Index later : later_) {
                mass_[later] = 0.0;
            }
            if (pivot == 0.0 && reduced.reward > 0.0) {
                return false;
            }
            loss = (std::max)(loss, -reduced.reward);
        }
        // If every row closes a cycle, the nodes before this one thought too well of it. So it is made much worse.
        reduced_.push_back(best > -infinity
                               ? kept
                               : ReducedRow{(std::max)(x[node] - 2 * (std::abs(x[node]) + loss), least_value), 1.0});
        links_.close_list();
        return true;
    }

    /// Replaces the row's links to eliminated nodes by links to where those lead. It leaves the links in `later_` and
    /// `mass_`, and drops the one back to `rank`.
    ReducedRow reduce(Index rank, Index row) {
        double* const mass = mass_.data();
        later_.clear();
        const auto add = [&](Index to, double probability) {
            if (mass[to] > 0.0) {
                mass[to] += probability;
            } else if (to != rank && probability > least_mass) {
                mass[to] = probability;
                (to > rank ? later_ : earlier_).push_back(to);
                if (to < rank) {
                    std::push_heap(earlier_.begin(), earlier_.end(), std::greater<>{});
                }
            }
        };
        ReducedRow reduced{problem_.reward[row], problem_.exit_probability[row]};
        std::size_t work = 1 + problem_.first_link[row + 1] - problem_.first_link[row];
        for (Index at = problem_.first_link[row]; at < problem_.first_link[row + 1]; ++at) {
            add(flip(problem_.next[at]), problem_.probability[at]);
        }
        while (!earlier_.empty()) {
            std::pop_heap(earlier_.begin(), earlier_.end(), std::greater<>{});
            const Index via = earlier_.back();
            earlier_.pop_back();
            const double chance = std::exchange(mass[via], 0.0);
            reduced.reward += chance * reduced_[via].reward;
            reduced.exit_probability += chance * reduced_[via].exit_probability;
            for (const Link& link : links_[via]) {
                add(link.node, chance * link.probability);
            }
            work += heap_work + links_[via].size();
        }
        work_ += work;
        heartbeat_.tick(work);
        return reduced;
    }

    const Subproblem& problem_;
    Heartbeat& heartbeat_;
    Index start_ = 0; // the node that is eliminated first
    bool chooses_ = true;
    std::uint64_t work_ = 0;
    std::vector<ReducedRow> reduced_; // these two hold each eliminated node's row, by rank
    LinkLists links_;
    std::vector<double> mass_;   // by rank, the links of the row being reduced
    std::vector<Index> earlier_; // a heap of those links' ranks that are before the row's own
    std::vector<Index> later_;
};

} // namespace cellwise::mdp::detail
