// Solves a packed model one strongly connected component at a time, each after those that it leads to.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/component_solver.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/proof/single_state.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <span>
#include <utility>

namespace cellwise::mdp::detail {

class TopologicalSolver {
public:
    /// It works to `aim`, which may be finer than the tolerance of the options, and starts from `earlier` if that is
    /// close.
    TopologicalSolver(const PackedTable& table, Tolerance aim, const Solution& earlier, SolveMonitor& monitor)
        : table_(table), aim_(aim), earlier_(earlier), monitor_(monitor) {}

    /// Returns whether every state was solved. `go_on(size)` is asked whenever a component is found to have at least
    /// that size.
    template <std::predicate<Index> GoOn>
    bool run(const GoOn& go_on) {
        const auto successors = [&](Index state, const auto& visit) {
            const std::size_t first = table_.first_transition[table_.first_row[state]];
            const std::size_t end = table_.first_transition[table_.first_row[state + 1]];
            for (std::size_t at = first; at < end; ++at) {
                if (table_.probability[at] > 0.0) {
                    visit(table_.next_state[at]);
                }
            }
            monitor_.heartbeat.tick(1 + end - first);
        };
        return search_components(
            static_cast<Index>(table_.num_states()), successors,
            [&](std::span<const Index> members) { return solve(members); }, go_on);
    }

    /// After a `run` that solved every state. `within` is set to whether the finite values are within the tolerance.
    Solution result(bool& within) && {
        Enclosure& known = enclosure();
        const Tolerance tolerance = tolerance_of(monitor_.options);
        double bound = 0.0;
        within = true;
        for (std::size_t state = 0; state < known.value.size(); ++state) {
            const DoubleDouble value = known.precise_value(state);
            // The optimum and what the policy earns may lie on opposite sides of the value.
            const double error =
                (known.error[state] + (std::max)(known.error[state], std::abs(value.low))) * (1.0 + 4 * roundoff);
            bound = (std::max)(bound, error);
            within = within && (error <= tolerance.at(value.high) || !is_finite(value.high));
            known.value[state] = value.high == 0.0 ? 0.0 : known.sign * value.high; // never -0
            monitor_.heartbeat.tick(1);
        }
        return {.values = std::move(known.value),
                .policy = std::move(known.policy),
                .error_bound = bound,
                .method = cyclic_ ? "topological policy iteration" : "backward induction",
                .status = witness_ != no_index ? Status::infinite
                          : within             ? Status::proved
                                               : Status::precision_limit,
                .witness = witness_ == no_index ? 0 : witness_};
    }

private:
    /// It is made when it is first needed, since the search may end before that.
    Enclosure& enclosure() {
        return known_ ? *known_
                      : known_.emplace(table_, monitor_.options.gamma, sign_of(monitor_.options.minimize),
                                       monitor_.heartbeat);
    }

    CELLWISE_INLINE bool solve(std::span<const Index> members) {
        Enclosure& known = enclosure();
        if (members.size() == 1 ? !solve_single_state(known, members[0], aim_) : !solve_cyclic(members)) {
            return false;
        }
        for (const Index state : members) {
            witness_ = witness_ == no_index && !is_finite(known.value[state]) ? state : witness_;
        }
        return true;
    }

    CELLWISE_NOINLINE bool solve_cyclic(std::span<const Index> members) {
        if (!cyclic_) {
            cyclic_.emplace(enclosure(), aim_, earlier_, monitor_);
        }
        return cyclic_->solve(members);
    }

    const PackedTable& table_;
    Tolerance aim_;
    const Solution& earlier_;
    SolveMonitor& monitor_;
    std::optional<Enclosure> known_;
    std::optional<ComponentSolver> cyclic_;
    Index witness_ = no_index; // the first state of infinite value, which leads to no other component that has one
};

} // namespace cellwise::mdp::detail
