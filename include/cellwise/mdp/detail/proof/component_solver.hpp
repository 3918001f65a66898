// Takes one component that has cycles through the search for its values, and then whichever proof suits it.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/memory_budget.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/component.hpp>
#include <cellwise/mdp/detail/proof/component_proof.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/proof/exact_solver.hpp>
#include <cellwise/mdp/detail/proof/subproblem_builder.hpp>
#include <cellwise/mdp/detail/sweep/inexact_iteration.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

class ComponentSolver {
public:
    /// `earlier` is what another method has found, which may change between components.
    ComponentSolver(Enclosure& known, Tolerance tolerance, const Solution& earlier, SolveMonitor& monitor)
        : known_(known), tolerance_(tolerance), earlier_(earlier), monitor_(monitor),
          team_(team_size(monitor.options.threads, known.table.stats)), component_(known, tolerance, monitor.heartbeat),
          builder_(known, component_, monitor.heartbeat), problem_(builder_.problem), search_(problem_, team_, monitor),
          proof_(known, tolerance, component_, builder_, search_, team_, monitor) {}

    /// All that the members lead to must be solved. Returns false if only solving the whole model exactly will do.
    bool solve(std::span<const Index> members) {
        if (!make_room(members) || !component_.load(members)) {
            return false;
        }
        // Half the tolerance goes to each side of the value. A component takes the square of the share that is left,
        // so that a chain of any length has enough.
        const double left = (std::max)(most_share - component_.survey.exit_share, 0.0);
        const bool textbook = known_.gamma == 1.0 && known_.table.stats.transitions <= textbook_transitions;
        share_ = textbook ? least_share : (std::max)(left * left, least_share);
        builder_.build();
        monitor_.begin_stage();
        return problem_.nodes() == 0 || (find_values() && prove()) || solve_exactly();
    }

private:
    /// The shares of the tolerance that all components together, and any one at the least, may use.
    static constexpr double most_share = 0.49;
    static constexpr double least_share = 0x1p-40;
    /// A model this small gets the least share, which costs microseconds, so that its values print as a book has them.
    static constexpr std::uint64_t textbook_transitions = 1024;
    /// A smaller component is searched for plateaus only after its first proof has failed.
    static constexpr Index least_plateau = 256;

    /// Returns false if the component does not fit within the caller's limit.
    bool make_room(std::span<const Index> members) {
        constexpr std::uint64_t least_room = std::uint64_t{1} << 25; // with no limit: enough for any small model
        const PackedTable& table = known_.table;
        Footprint own{members.size(), {.longest_row = table.stats.longest_row}};
        for (std::size_t i = 0; monitor_.memory.limited() && i < members.size(); ++i) {
            const Index first = table.first_row[members[i]];
            const Index end = table.first_row[members[i] + 1];
            own.stats.rows += end - first;
            own.stats.transitions += table.first_transition[end] - table.first_transition[first];
        }
        const std::uint64_t usual = (std::max)(least_room, Footprint{0, table.stats}.table() / 4);
        const auto room = monitor_.memory.room(own.component() + (known_.gamma == 1.0 ? own.graph() : 0), usual);
        factor_bytes_ = room.value_or(0);
        return room.has_value();
    }

    bool find_values() {
        const SolveOptions& options = monitor_.options;
        search_.reset(factor_bytes_, component_.survey.may_gain);
        constexpr double useful_error = 1e-3; // as a share of a value
        const bool has_earlier = !earlier_.values.empty() &&
                                 earlier_.error_bound < useful_error * std::abs(earlier_.values[builder_.leaders[0]]);
        const std::vector<double>& guess = has_earlier ? earlier_.values : options.initial_values;
        const bool has_policy = guess.empty() && !options.initial_policy.empty();
        if (guess.empty()) {
            search_.estimate(proof_.x);
        } else {
            proof_.x.resize(problem_.nodes());
            std::transform(builder_.leaders.begin(), builder_.leaders.end(), proof_.x.begin(),
                           [&](Index state) { return known_.sign * usable_guess(guess[state]); });
        }
        for (Index node = 0; has_policy && node < problem_.nodes(); ++node) {
            Index own = problem_.first_row[node];
            builder_.for_rows(node, [&](Index state, Index row) {
                search_.policy[node] =
                    row - known_.table.first_row[state] == options.initial_policy[state] ? own : search_.policy[node];
                ++own;
            });
        }
        InexactIteration::Goal goal = proof_.begin(share_);
        level_step_ = goal.change;
        if (may_have_plateau() && problem_.nodes() >= least_plateau) {
            goal = proof_.charge_steps();
        }
        return search_.run(proof_.x, goal, has_policy) && proof_.add_to_values();
    }

    bool prove() {
        const bool may_be_level = may_have_plateau();
        // Near a plateau, one bound for both sides is tried only if the values came quickly, and only for as long.
        constexpr double quick_passes = 100;
        constexpr double least_patience = 256;
        const double passes = search_.passes();
        const double patience = !may_be_level           ? infinity
                                : !has_plateau()        ? least_patience + passes
                                : passes < quick_passes ? passes
                                                        : 0.0;
        if (patience > 0.0 && proof_.bound_errors(patience)) {
            proof_.adopt_policy();
            proof_.adopt_errors();
            return true;
        }
        return may_be_level && prove_over_plateaus();
    }

    /// Whether many nodes have about the value of all that they lead to.
    [[nodiscard]] bool has_plateau() const {
        constexpr Index nodes_per_flat_one = 8; // at the most
        Index count = 0;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const Index row = search_.policy[node];
            bool flat = problem_.exit_probability[row] == 0.0;
            for (Index at = problem_.first_link[row]; flat && at < problem_.first_link[row + 1]; ++at) {
                flat = std::abs(proof_.x[problem_.next[at]] - proof_.x[node]) * proof_.weight_of(proof_.x[node]) <
                       level_step_;
            }
            count += flat ? 1 : 0;
        }
        return count >= problem_.nodes() / nodes_per_flat_one && problem_.nodes() >= least_plateau;
    }

    /// On a plateau of nearly equal values, an agent can dawdle for so long that any margin adds up. So the policy is
    /// found with the margin as a cost, which gives a lower bound, and the upper bound with each plateau merged.
    bool prove_over_plateaus() {
        if (!proof_.find_lower_bound()) {
            return false;
        }
        proof_.adopt_policy();
        const std::vector<Index>& members = component_.members;
        std::vector<DoubleDouble> lower(members.size());
        std::transform(members.begin(), members.end(), lower.begin(),
                       [&](Index state) { return known_.precise_value(state); });
        component_.merge_plateaus([&](Index state, Index other) {
            const double step = std::abs((known_.precise_value(state) - known_.precise_value(other)).high);
            return step * proof_.weight_of(known_.value[state]) < level_step_;
        });
        builder_.build();
        search_.reset(factor_bytes_, false);
        proof_.x.assign(problem_.nodes(), 0.0);
        if (!proof_.add_to_values() || !proof_.bound_errors(infinity)) {
            return false;
        }
        proof_.adopt_errors();
        const double inherited = proof_.relative() ? 0.0 : component_.survey.exit_error;
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (const Index state = members[i]; is_finite(known_.value[state])) {
                const double below = (known_.precise_value(state) - lower[i]).high;
                known_.error[state] = (std::max)(known_.error[state], (below + inherited) * (1.0 + 4 * roundoff));
                if (!(below * proof_.weight_of(known_.value[state]) <= proof_.limit())) {
                    return false;
                }
            }
        }
        return true;
    }

    [[nodiscard]] bool may_have_plateau() const {
        return monitor_.options.gamma == 1.0 && component_.survey.has_costless_rows && !component_.survey.may_gain;
    }

    /// Saves solving the whole model exactly, where only a small part of it needs that.
    bool solve_exactly() {
        const std::vector<Index>& members = component_.members;
        const Survey& survey = component_.survey;
        if (survey.borders_trap || monitor_.memory.limited() ||
            2 * survey.transitions > known_.table.stats.transitions) {
            return false;
        }
        component_.number_members();
        const Solution found = ExactSolver(AnyModel(component_), 1.0, monitor_)
                                   .solve({share_ * tolerance_.absolute, share_ * tolerance_.relative}, {});
        if (found.status == Status::stopped) {
            throw StopRequest{};
        }
        if ((found.status != Status::proved && found.status != Status::precision_limit) ||
            !is_finite(found.error_bound) || !(largest_magnitude(found.values) < largest_swept_value)) {
            return false;
        }
        // An exit's reward was rounded twice, and left out the low half of a value.
        const double error = (found.error_bound + survey.exit_error + 4 * roundoff * survey.exit_size + flush_error) *
                             (1.0 + 4 * roundoff);
        for (std::size_t i = 0; i < members.size(); ++i) {
            known_.set_precise_value(members[i], {found.values[i]});
            known_.error[members[i]] = error;
            known_.policy[members[i]] = found.policy[i];
        }
        return true;
    }

    Enclosure& known_;
    Tolerance tolerance_;
    std::uint64_t factor_bytes_ = 0;
    const Solution& earlier_;
    SolveMonitor& monitor_;
    Team team_;
    Component component_;
    SubproblemBuilder builder_;
    Subproblem& problem_;
    InexactIteration search_;
    ComponentProof proof_;
    double share_ = 0.0; // of each state's tolerance, which this component may use
    /// Neighbours are level if their weighted values are this close. It is the first goal, so steps of that size add up
    /// to little across the component.
    double level_step_ = 0.0;
};

} // namespace cellwise::mdp::detail
