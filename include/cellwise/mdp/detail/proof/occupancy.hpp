// Where a Markov chain spends its time: in all, and in the long run.
#pragma once

#include <cellwise/mdp/detail/objective.hpp>
#include <cellwise/mdp/detail/proof/chain_equations.hpp>
#include <cellwise/mdp/detail/proof/cycles.hpp>
#include <cellwise/mdp/detail/proof/policy_chain.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

class Occupancy {
public:
    /// An empty `start` reaches every state. Those that it cannot reach are made terminal, so that they cost nothing.
    Occupancy(const PackedTable& table, const std::vector<double>& start, SolveMonitor& monitor)
        : monitor_(monitor), chain_(table, monitor), flows_(chain_, Equations::forward), reached_(chain_.states),
          has_start_(!start.empty()) {
        chain_.rows.assign(chain_.states, no_index);
        std::vector<Index> queue;
        const auto enter = [&](Index state) {
            if (!std::exchange(reached_[state], 1) && table.num_actions(state) > 0) {
                chain_.rows[state] = table.first_row[state];
                queue.push_back(state);
            }
        };
        for (Index state = 0; state < chain_.states; ++state) {
            flows_.source[state] = {has_start_ ? start[state] : 0.0};
            if (!has_start_ || start[state] > 0.0) {
                enter(state);
            }
        }
        for (std::size_t at = 0; has_start_ && at < queue.size(); ++at) { // NOLINT(modernize-loop-convert): it grows
            const Index state = queue[at];
            chain_.for_outcomes(state, [&](Index next, double /*p*/, bool done) { enter(done ? state : next); });
        }
        chain_.load(chain_.rows);
    }

    void find_visits(Solution& best) {
        std::vector<Index> rows = chain_.rows;
        std::vector<Index> recurrent;
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state) && std::exchange(rows[state], no_index) != no_index) {
                recurrent.push_back(state);
            }
        }
        if (!recurrent.empty()) {
            chain_.load(std::move(rows));
        }
        chain_.absorb();
        prove(best, [&](double goal) {
            const std::vector<double> step_errors = solve_flows(goal);
            Counts visits = count_arrivals(step_errors, false);
            for (Index state = 0; state < chain_.states; ++state) {
                if (const double total = chain_.total[state]; chain_.is_transient(state)) {
                    visits[state] = {flows_.x[state].high * total, step_errors[state] * total};
                }
            }
            for (const Index state : recurrent) {
                visits[state] = {infinity, 0.0};
            }
            return visits;
        });
    }

    void find_distribution(Solution& best) {
        const auto classes =
            std::ranges::count_if(chain_.references, [&](Index state) { return reached_[state] != 0; });
        const bool is_unique = classes <= 1 && !chain_.can_end;
        if (!is_unique && !has_start_) {
            fail({chain_.can_end ? message({"the policy's episodes can end"})
                                 : message({"the policy's chain has ", classes, " closed classes"}),
                  ", so its stationary distribution may depend on where it starts: give a start"});
        }
        Cycles cycles(chain_);
        cycles.find();
        prove(best, [&](double goal) {
            Counts shares(chain_.states); // so far, of the episodes that have ended in each state
            Counts masses(chain_.states); // that come to each reference
            if (is_unique) {
                std::ranges::transform(reached_, masses.begin(), [](double flag) { return Count{flag, 0.0}; });
            } else {
                const std::vector<double> step_errors = solve_flows(goal);
                shares = count_arrivals(step_errors, true);
                masses = count_arrivals(step_errors, false);
            }
            cycles.refine(goal);
            const std::vector<double> share_errors = cycles.bound_shares();
            for (Index state = 0; state < chain_.states; ++state) {
                if (!chain_.is_transient(state)) {
                    const Count mass = masses[chain_.references[chain_.class_of[state]]];
                    const double share = cycles.share(state);
                    shares[state].value += mass.value * share;
                    shares[state].error +=
                        mass.error * std::abs(share) + (std::abs(mass.value) + mass.error) * share_errors[state];
                }
                shares[state].value = (std::min)(shares[state].value, 1.0);
            }
            return shares;
        });
    }

private:
    /// It is within `error` of the truth, apart from a relative `row_roundoff`.
    struct Count {
        double value = 0.0;
        double error = 0.0;
    };
    using Counts = std::vector<Count>;

    /// Finds the steps from the start until a reference or an end, and returns their errors.
    std::vector<double> solve_flows(double goal) {
        flows_.refine(goal);
        return flows_.bound_errors();
    }

    /// The chance of ending in each state if `ends`, and otherwise of coming to each reference.
    [[nodiscard]] Counts count_arrivals(const std::vector<double>& step_errors, bool ends) const {
        PreciseVector arrivals(chain_.states);
        PreciseVector errors(chain_.states);
        for (Index state = 0; state < chain_.states; ++state) {
            if (chain_.is_reference(state)) {
                arrivals[state] = arrivals[state] + (ends ? 0.0 : flows_.source[state].high);
                continue;
            }
            chain_.for_outcomes(state, [&](Index next, double p, bool done) {
                if (done ? ends : !ends && chain_.is_reference(next)) {
                    arrivals[next] = arrivals[next] + flows_.x[state] * p * chain_.gamma;
                    errors[next] = errors[next] + (step_errors[state] * p + flush_error);
                }
            });
        }
        Counts counts(chain_.states);
        for (Index state = 0; state < chain_.states; ++state) {
            counts[state] = {arrivals[state].high, errors[state].high};
        }
        return counts;
    }

    [[nodiscard]] Solution judge(const Counts& counts) const {
        const double rounding = row_roundoff(chain_.table);
        const Tolerance tolerance = tolerance_of(monitor_.options);
        Solution found{.error_bound = 0.0,
                       .method = chain_.solver.is_direct() ? "elimination" : "BiCGSTAB",
                       .status = Status::proved};
        for (const Count count : counts) {
            const double value = found.values.emplace_back(count.value > 0.0 ? count.value : 0.0);
            const bool is_recurrent = value == infinity && count.error == 0.0;
            const double error = is_recurrent ? 0.0 : count.error + rounding * (count.error + std::abs(count.value));
            found.error_bound = is_finite(error) ? (std::max)(found.error_bound, error) : infinity;
            const bool within = is_recurrent || (is_finite(error) && error <= tolerance.at(value));
            found.status = within ? found.status : Status::precision_limit;
        }
        return found;
    }

    /// Calls `attempt(goal)` with ever finer goals for the flows, until its counts are within the tolerance.
    template <std::invocable<double> Attempt>
    void prove(Solution& best, const Attempt& attempt) {
        constexpr double finer = 1e-4; // than epsilon at first, since the errors of many states add up
        const SolveOptions& options = monitor_.options;
        for (double goal = finer * (std::min)(options.epsilon, finer); monitor_.proceed();) {
            goal = chain_.solver.is_direct() || goal < roundoff * roundoff / finer ? 0.0 : goal;
            keep_better(best, judge(attempt(goal)));
            monitor_.memory.refused = chain_.solver.short_of_memory();
            // BiCGSTAB's errors are a share of the largest value, so only elimination can prove a tiny one.
            const bool needs_elimination = options.relative_epsilon > row_roundoff(chain_.table);
            if (best.status == Status::proved ||
                (goal == 0.0 && !(needs_elimination && chain_.solver.give_up_iterating()))) {
                return;
            }
            goal *= finer;
        }
        best.status = Status::iteration_limit;
    }

    SolveMonitor& monitor_;
    PolicyChain chain_;
    ChainEquations flows_; // from the start
    Flags reached_;
    bool has_start_;
};

// NOLINTBEGIN(misc-definitions-in-headers): they are inline unless only one file includes this
CELLWISE_SOLVER_LINKAGE void find_distribution(const PackedTable& chain, const std::vector<double>& start,
                                               SolveMonitor& monitor, Solution& best) {
    Occupancy(chain, start, monitor).find_distribution(best);
}

CELLWISE_SOLVER_LINKAGE void find_visits(const PackedTable& chain, const std::vector<double>& start,
                                         SolveMonitor& monitor, Solution& best) {
    Occupancy(chain, start, monitor).find_visits(best);
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace cellwise::mdp::detail
