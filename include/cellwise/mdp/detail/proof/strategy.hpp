// Which methods a packed model gets, and in what order.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/discounted.hpp>
#include <cellwise/mdp/detail/proof/topological.hpp>
#include <cellwise/mdp/detail/sweep/packed_table.hpp>
#include <cellwise/mdp/detail/sweep/table_backend.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>
#include <cellwise/mdp/solution.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cellwise::mdp::detail {

/// It solves by components. Under a discount, the first large one starts a race: sweeps of the whole model need no
/// preparation, and finish first if the model mixes quickly. The exact solver gets whatever is still not proved.
class Strategy {
public:
    Strategy(const PackedTable& table, SolveMonitor& monitor, Solution& best)
        : table_(table), monitor_(monitor), best_(best), raced_(monitor.options.gamma == 1.0 || !best.values.empty()) {}

    /// Returns false if the exact solver has to go on.
    bool run() {
        // A state of small value may inherit the error of large ones that cancel. So they get a second, finer, try.
        constexpr double finer = 1e-7;
        const Tolerance tolerance = tolerance_of(monitor_.options);
        return monitor_.options.max_iterations > 0 &&
               (solve_by_components(tolerance) ||
                (solved_ && tolerance.relative > 0.0 &&
                 solve_by_components({tolerance.absolute * finer, tolerance.relative * finer})));
    }

private:
    /// A component is large if it has this many states, or a quarter of them all.
    static constexpr Index large_component = 1024;
    /// Solving a large component takes at least about this many passes, so sweeps that need fewer win the race.
    static constexpr std::uint64_t race_passes = 40;
    /// Up to this many transitions the exact solver is cheap. It can prove an epsilon that is finer than the spacing of
    /// doubles, if the values happen to be representable.
    static constexpr std::uint64_t cheap_exact_transitions = 1 << 16;

    bool solve_by_components(Tolerance aim) {
        const auto states = static_cast<Index>(table_.num_states());
        bool swept = false;
        TopologicalSolver solver(table_, aim, best_, monitor_);
        monitor_.begin_stage();
        monitor_.proceed();
        solved_ = solver.run([&](Index size) {
            if (!raced_ && size >= (std::min)(large_component, states / 4)) {
                raced_ = true;
                swept = race();
            }
            return !swept;
        });
        if (!solved_) {
            return swept;
        }
        bool within = false;
        Solution found = std::move(solver).result(within);
        const bool done = within || (aim.relative == 0.0 && at_double_precision(found) &&
                                     (aim.absolute == 0.0 || table_.stats.transitions > cheap_exact_transitions));
        keep_better(best_, std::move(found));
        return done;
    }

    CELLWISE_NOINLINE bool race() {
        if (!monitor_.memory.room(Footprint{table_.num_states(), table_.stats}.sweeps())) {
            return false;
        }
        TableBackend backend(table_, monitor_.options.kernel);
        return solve_by_sweeps(table_, backend, race_budget(table_.num_states(), table_.stats, race_passes), monitor_,
                               best_);
    }

    const PackedTable& table_;
    SolveMonitor& monitor_;
    Solution& best_;
    bool raced_;
    bool solved_ = false;
};

} // namespace cellwise::mdp::detail
