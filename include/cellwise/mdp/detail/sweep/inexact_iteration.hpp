// Finds a subproblem's values, with no proof, by whichever method turns out to be the quickest.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/linear/bicgstab.hpp>
#include <cellwise/mdp/detail/linear/chain.hpp>
#include <cellwise/mdp/detail/linear/elimination.hpp>
#include <cellwise/mdp/detail/linear/improving_elimination.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/sweep/gauss_seidel.hpp>
#include <cellwise/mdp/detail/sweep/subproblem.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Inexact policy iteration. Each round improves the policy by a Gauss-Seidel pass, and then evaluates it roughly: by
/// sweeps while they converge fast, and then by BiCGSTAB on top of them. Now and then it tries each of the two kinds of
/// elimination, with a budget that is a share of the work done so far, and keeps to one that fits. So no method can
/// cost much more than the best would have.
class InexactIteration {
public:
    struct Goal {
        Weights weights;
        double change = 0.0;             // the weighted change of a pass at which it ends
        double least_reward = -infinity; // rows with less are known to be of no use
        double ceiling = infinity;       // it also ends if a weighted value passes this
        double patience = infinity;      // it gives up after this many passes, if not before
        /// Whether to hold BiCGSTAB back until the policy has settled. It may overshoot, and where an agent can dawdle,
        /// values that are too high take very long to come down.
        bool from_below = false;
    };

    InexactIteration(const Subproblem& problem, Team& team, SolveMonitor& monitor)
        : problem_(problem), monitor_(monitor), sweeps_(problem, team, monitor.heartbeat),
          improving_(problem, monitor.heartbeat) {}

    /// Starts on a new subproblem. Factors may take `factor_bytes`. `may_gain` says that a cycle might pay for ever.
    void reset(std::uint64_t factor_bytes, bool may_gain) {
        const Index nodes = problem_.nodes();
        factor_bytes_ = factor_bytes;
        may_gain_ = may_gain;
        sweeps_.reset();
        policy.assign(problem_.first_row.begin(), problem_.first_row.end() - 1);
        passes_ = 0.0;
        rounds_ = 0;
        improving_fits_ = {};
        improving_.solved_runs = 0;
        factored_.clear();
        next_improving_ = nodes <= tiny_nodes ? 0 : first_improving;
        next_factoring_ = is_small_chain() ? first_chain_factoring : first_factoring;
        bicgstab_pause_ = bicgstab_failures_ = 0;
        flow_ = Flow::both_ways;
    }

    /// First values, from one pass. Starting from 0 would make every cost seem free, which sweeps are slow to unlearn.
    /// So a node that has no value yet is taken to be no better than the one that leads to it.
    void estimate(std::vector<double>& x) {
        x.assign(problem_.nodes(), 0.0);
        for (Index node = 0; node < problem_.nodes(); ++node) {
            double best = -infinity;
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                double sum = problem_.reward[row];
                double known = problem_.exit_probability[row];
                for (Index at = problem_.first_link[row]; at < problem_.first_link[row + 1]; ++at) {
                    sum += problem_.probability[at] * x[problem_.next[at]];
                    known += problem_.next[at] < node ? problem_.probability[at] : 0.0;
                }
                const double q = sum >= 0.0 ? sum : known > least_known ? sum / known : -infinity;
                policy[node] = q > best ? row : policy[node];
                best = (std::max)(best, q);
            }
            x[node] = flushed(best > -infinity ? best : x[node > 0 ? node - 1 : 0]);
            monitor_.heartbeat.tick(problem_.first_link[problem_.first_row[node + 1]] -
                                    problem_.first_link[problem_.first_row[node]]);
        }
    }

    /// Moves `x` towards the solution. `trust_policy` has it evaluate `policy` before it first improves it. Returns
    /// false if it gives up: the values may be infinite, or no method here suits them.
    bool run(std::vector<double>& x, const Goal& goal, bool trust_policy = false) {
        const double root = std::sqrt(static_cast<double>(problem_.nodes()));
        const double most_passes = passes_ + (std::min)(least_passes + passes_per_root * root, goal.patience);
        double effort = first_effort;
        double last_change = 0.0;
        bool eliminated = false; // whether the last round found the policy's values, so that only rounding is left
        std::pair mark{infinity, passes_}; // the change when it last halved, and the work up to then
        double left = trust_policy ? evaluate(x, goal, goal.change, effort * trusted_effort, true) : infinity;
        for (std::uint64_t round = 0; passes_ < most_passes && monitor_.proceed(); ++round) {
            const SweepResult pass = sweeps_.improve(x, policy, direction(rounds_++), goal.weights, goal.least_reward);
            ++passes_;
            const double enough = (std::max)(goal.change, rounding_share * pass.largest);
            if (!is_finite(pass.change) || !is_finite(pass.largest)) {
                return false;
            }
            if (pass.change <= enough || pass.largest > goal.ceiling ||
                (std::exchange(eliminated, false) && pass.switched == 0)) {
                return true;
            }
            if (may_gain_ && rounds_ >= first_cycle_check && std::has_single_bit(rounds_) && has_gaining_cycle()) {
                return false;
            }
            if (pass.change < swift * std::exchange(last_change, pass.change) && problem_.nodes() > tiny_nodes) {
                next_improving_ = (std::max)(next_improving_, passes_ + first_improving);
            }
            const auto end = improve_by_elimination(x, goal);
            if (end == ImprovingElimination::End::gaining_cycle) {
                return false;
            }
            if (end == ImprovingElimination::End::solved || factor(x)) {
                passes_ += elimination_toll;
                eliminated = true;
                continue;
            }
            // If the pass changed little more than evaluation would have, the policy is good and deserves more effort.
            effort = pass.change < 2 * left && round > 0 ? 2 * effort : (std::max)(first_effort, effort / 2);
            // So does one whose changes have stalled, as they do when all values are off by the same amount.
            mark = pass.change < mark.first / 2 ? std::pair{pass.change, passes_} : mark;
            effort = goal.from_below ? effort : (std::max)(effort, (passes_ - mark.second) / 2);
            if (pass.switched == 0 && passes_ > first_long_run) {
                effort = (std::max)(effort, long_run_per_root * root);
            }
            effort = (std::min)(effort, most_passes - passes_);
            const bool settled = !goal.from_below || pass.switched <= problem_.nodes() / settled_nodes_per_switch;
            const double target = pass.switched == 0 ? 0.0 : forcing * pass.change;
            left = evaluate(x, goal, (std::max)(target, enough / 2), effort, settled);
        }
        return false;
    }

    /// The work so far, in passes over all rows.
    [[nodiscard]] double passes() const { return passes_; }

    std::vector<Index> policy; // a row for each node

private:
    /// Where most of a policy's probability leads. Sweeps go the other way, so that they read new values.
    enum class Flow : std::uint8_t { backwards, forwards, both_ways };

    // The budgets are in passes over all rows. They were tuned on the shapes in benchmarks/mdp_shapes.cpp.
    /// A run gives up after this many, plus so many for each root of the number of nodes, which is a grid's side.
    static constexpr double least_passes = 2000;
    static constexpr double passes_per_root = 100;
    /// The first budget for evaluating a policy, and its factor for a policy that the caller guessed.
    static constexpr double first_effort = 4;
    static constexpr double trusted_effort = 64;
    /// BiCGSTAB loses its headway at each restart. So once the quick methods have had this many passes, a policy that
    /// has stopped changing gets a budget that is enough for a random walk on a grid.
    static constexpr double first_long_run = 64;
    static constexpr double long_run_per_root = 16;
    /// When each elimination is first tried. A try that fails is made again after four times the work.
    static constexpr double first_improving = 16;
    static constexpr double first_factoring = 512;
    /// A small chain is factored sooner, with this much more work allowed, which takes a few milliseconds.
    static constexpr int first_chain_factoring = 48;
    static constexpr std::uint64_t small_chain_work = 1 << 20;
    static constexpr double retry_factor = 4;
    /// A try waits while rounds shrink the change to this share.
    static constexpr double swift = 0.25;
    /// A round of elimination counts this much beyond its work, so that a run of cheap ones still ends.
    static constexpr double elimination_toll = 8;
    /// A subproblem this small is eliminated at once.
    static constexpr Index tiny_nodes = 16;
    /// Looking for a cycle that pays for ever costs a few passes, so it waits for this round, and then for each double.
    static constexpr std::uint64_t first_cycle_check = 8;
    /// A policy that may yet change is evaluated only until its changes are this share of the last pass's.
    static constexpr double forcing = 0.03;
    /// A policy has settled once a pass switches only one node in this many.
    static constexpr Index settled_nodes_per_switch = 256;
    /// Changes below this share of the values are mostly rounding.
    static constexpr double rounding_share = 0x1p-47;
    /// `estimate` takes no account of a row that is less likely than this to lead to a node with a value.
    static constexpr double least_known = 1e-3;
    /// BiCGSTAB's own sums cost about as much as two sweeps, so each of its products is this many.
    static constexpr int sweeps_per_product = 4;

    [[nodiscard]] bool direction(std::uint64_t sweep) const {
        return flow_ == Flow::both_ways ? sweep % 2 == 0 : flow_ == Flow::backwards;
    }

    void find_flow() {
        constexpr Index samples = 256;
        constexpr double clear_majority = 2; // times as much probability one way as the other
        std::array<double, 2> mass{};
        for (std::uint64_t node = 0; node < problem_.nodes(); node += 1 + problem_.nodes() / samples) {
            for (Index at = problem_.first_link[policy[node]]; at < problem_.first_link[policy[node] + 1]; ++at) {
                mass[problem_.next[at] < node ? 0 : 1] += problem_.probability[at];
            }
        }
        flow_ = mass[0] > clear_majority * mass[1]   ? Flow::backwards
                : mass[1] > clear_majority * mass[0] ? Flow::forwards
                                                     : Flow::both_ways;
    }

    /// Evaluates the policy until a sweep changes it by less than `target`, or for `effort` passes' work. Returns about
    /// how much the next sweep would change it.
    double evaluate(std::vector<double>& x, const Goal& goal, double target, double effort, bool settled) {
        constexpr double quick = 0.1; // Sweeps that shrink the change this much in one product need no help.
        const double cost = static_cast<double>(sweeps_.load(policy)) / static_cast<double>(problem_.pass_work());
        find_flow();
        const double until = passes_ + effort;
        double change = infinity;
        for (bool slow = false; change > target && passes_ < until;) {
            const auto products = static_cast<std::uint64_t>((until - passes_) / (cost * sweeps_per_product));
            const bool accelerates =
                slow && settled && products > 4 && (bicgstab_pause_ == 0 || products > 8 * failed_iterations_);
            bicgstab_pause_ -= slow && bicgstab_pause_ > 0 ? 1 : 0;
            if (accelerates) {
                bicgstab_.residual = x;
            }
            const double before = change;
            double first = 0.0;
            for (int sweep = 0; sweep < sweeps_per_product && change > target; ++sweep, passes_ += cost) {
                change = sweeps_.evaluate(x, direction(static_cast<std::uint64_t>(sweep)), goal.weights);
                first = sweep == 0 ? change : first;
            }
            slow = change > quick * (is_finite(before) ? before : first);
            if (accelerates && change > target) {
                change *= accelerate(x, goal.weights, target / change, products / 2, cost);
            }
        }
        return change;
    }

    /// The last product's sweeps, an affine map S, took the values from `bicgstab_.residual` to `x`. This solves for
    /// the fixed point of S, in weighted values. Returns the share of the change that is left.
    double accelerate(std::vector<double>& x, Weights weights, double reduction, std::uint64_t iterations,
                      double cost) {
        const Index nodes = problem_.nodes();
        for (Index node = 0; node < nodes; ++node) {
            bicgstab_.residual[node] = (x[node] - bicgstab_.residual[node]) * weights[node];
        }
        const bool weighted = weights.mask != 0;
        const auto multiply = [&](const std::vector<double>& in, std::vector<double>& out) {
            out = in;
            for (Index node = 0; weighted && node < nodes; ++node) {
                out[node] /= weights[node];
            }
            for (int sweep = 0; sweep < sweeps_per_product; ++sweep, passes_ += cost) {
                sweeps_.propagate(out, direction(static_cast<std::uint64_t>(sweep)));
            }
            for (Index node = 0; node < nodes; ++node) {
                out[node] = in[node] - (weighted ? out[node] * weights[node] : out[node]);
            }
        };
        // That solves for the step from the values before S. Applying the linear part of S once more gives the step
        // from `x`.
        const double left = bicgstab_.run(multiply, reduction / 2, iterations);
        bicgstab_pause_ = 0;
        if (!(left < 1.0)) {
            bicgstab_pause_ = iterations << (std::min)(++bicgstab_failures_, std::uint64_t{8});
            failed_iterations_ = iterations;
            return 1.0;
        }
        multiply(bicgstab_.x, bicgstab_.residual);
        for (Index node = 0; node < nodes; ++node) {
            x[node] += (bicgstab_.x[node] - bicgstab_.residual[node]) / weights[node];
        }
        return left;
    }

    /// Takes the two directions in turn, since each moves boundaries only its own way.
    ImprovingElimination::End improve_by_elimination(std::vector<double>& x, const Goal& goal) {
        if (passes_ >= next_improving_ && factored_.empty() && !improving_fits_[0] && !improving_fits_[1]) {
            improving_fits_ = {true, true};
            improving_budget_ = problem_.nodes() <= tiny_nodes
                                    ? ~std::uint64_t{0}
                                    : static_cast<std::uint64_t>(passes_ / 2) * problem_.pass_work();
            next_improving_ = retry_factor * (std::max)(passes_, first_improving);
        }
        for (int turn = 0; turn < 2; ++turn) {
            forward_ = !forward_;
            if (bool& fits = improving_fits_[forward_ ? 1 : 0]; fits) {
                // A vector that grows by doubling may have room for twice its links.
                const auto end = improving_.run(x, policy, forward_, goal.least_reward,
                                                {improving_budget_, factor_bytes_ / (2 * sizeof(Link))});
                passes_ += static_cast<double>(improving_.work()) / static_cast<double>(problem_.pass_work());
                fits = end != ImprovingElimination::End::over_budget;
                if (fits) {
                    improving_budget_ = (std::max)(improving_budget_, 4 * improving_.work());
                    return end;
                }
            }
        }
        return ImprovingElimination::End::over_budget;
    }

    /// Evaluates the policy by elimination in Markowitz's order, if that is due. Returns whether it did.
    bool factor(std::vector<double>& x) {
        if ((factored_.empty() && passes_ < next_factoring_) || (factored_ != policy && !factor_policy())) {
            return false;
        }
        std::vector<double> values(policy.size());
        std::transform(policy.begin(), policy.end(), values.begin(), [&](Index row) { return problem_.reward[row]; });
        factors_.solve(values);
        if (!std::all_of(values.begin(), values.end(),
                         [](double value) { return std::abs(value) < largest_swept_value; })) {
            factored_.clear(); // The policy may never end.
            return false;
        }
        x.swap(values);
        return true;
    }

    bool factor_policy() {
        constexpr double share = 1.0 / 16; // of the work so far: a step of elimination costs several of a sweep's
        next_factoring_ = retry_factor * passes_;
        Chain chain;
        for (const Index row : policy) {
            for (Index at = problem_.first_link[row]; at < problem_.first_link[row + 1]; ++at) {
                chain.out.links.push_back({problem_.next[at], problem_.probability[at]});
            }
            chain.out.close_list();
            chain.exit_probability.push_back(problem_.exit_probability[row]);
            monitor_.heartbeat.tick(1 + problem_.first_link[row + 1] - problem_.first_link[row]);
        }
        const std::uint64_t most_links = factor_bytes_ / Elimination::bytes_per_link;
        const std::uint64_t most_work = static_cast<std::uint64_t>(share * passes_) * problem_.pass_work() +
                                        (is_small_chain() ? small_chain_work : 0);
        bool fits = 2 * chain.out.links.size() + 4 * std::uint64_t{chain.size()} <= most_links;
        if (fits) {
            Elimination elimination(chain, monitor_.heartbeat);
            fits = elimination.factor(factors_, most_work, most_links);
            passes_ += fits
                           ? static_cast<double>(elimination.work()) / share / static_cast<double>(problem_.pass_work())
                           : 0.0;
        }
        factored_ = fits ? policy : std::vector<Index>{};
        if (!fits) {
            factors_ = {};
        }
        return fits;
    }

    /// With no choice to make, one factoring serves for the values, their corrections and their bound.
    [[nodiscard]] bool is_small_chain() const {
        return problem_.reward.size() == problem_.nodes() &&
               problem_.pass_work() < small_chain_work / first_chain_factoring;
    }

    /// Whether the policy has a closed class with a positive reward in it.
    [[nodiscard]] bool has_gaining_cycle() const {
        const auto successors = [&](Index node, const auto& visit) {
            monitor_.heartbeat.tick(1 + problem_.first_link[policy[node] + 1] - problem_.first_link[policy[node]]);
            for (Index at = problem_.first_link[policy[node]]; at < problem_.first_link[policy[node] + 1]; ++at) {
                visit(problem_.next[at]);
            }
        };
        const std::vector<Index> closed = closed_components(
            problem_.nodes(), successors, [&](Index node) { return problem_.exit_probability[policy[node]] > 0.0; });
        for (Index node = 0; node < problem_.nodes(); ++node) {
            if (closed[node] != no_index && problem_.reward[policy[node]] > 0.0) {
                return true;
            }
        }
        return false;
    }

    const Subproblem& problem_;
    SolveMonitor& monitor_;
    GaussSeidel sweeps_;
    Bicgstab bicgstab_;
    ImprovingElimination improving_;
    std::uint64_t factor_bytes_ = 0;
    bool may_gain_ = false;
    double passes_ = 0.0;
    std::uint64_t rounds_ = 0;
    Flow flow_ = Flow::both_ways;
    std::uint64_t bicgstab_pause_ = 0; // the products of plain sweeps before it is tried again
    std::uint64_t bicgstab_failures_ = 0;
    std::uint64_t failed_iterations_ = 0;  // of the last failure. A much longer run need not wait.
    std::array<bool, 2> improving_fits_{}; // backwards and forwards
    bool forward_ = false;
    std::uint64_t improving_budget_ = 0;
    double next_improving_ = 0.0;
    Factors factors_;
    std::vector<Index> factored_; // the policy that those are of, or empty
    double next_factoring_ = 0.0;
};

} // namespace cellwise::mdp::detail
