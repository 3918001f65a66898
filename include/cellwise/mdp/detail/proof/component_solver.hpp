// Solves one component that has cycles, and proves a bound on each state's error. docs/proof.md gives the argument.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/memory_budget.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/component.hpp>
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
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// One search serves three times, with other rewards in the same subproblem. With the model's rewards it finds the
/// values. With the rows' advantages it finds a correction to them. With bounds on those advantages, plus a margin, it
/// finds a bound on the error, which `check` then accepts or not.
class ComponentSolver {
public:
    ComponentSolver(Enclosure& known, Tolerance tolerance, SolveMonitor& monitor)
        : known_(known), tolerance_(tolerance), monitor_(monitor),
          team_(team_size(monitor.options.threads, known.table.stats)), component_(known, tolerance, monitor.heartbeat),
          builder_(known, component_, monitor.heartbeat), problem_(builder_.problem),
          search_(problem_, team_, monitor) {}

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
    /// What the search is for, and so which end of an advantage's error it takes.
    enum class Aim : std::uint8_t { correction, lower_bound, error_bound };

    static constexpr double most_share = 0.49;
    static constexpr double least_share = 0x1p-40;
    /// A model this small gets the least share, which costs microseconds, so that its values print as a book has them.
    static constexpr std::uint64_t textbook_transitions = 1024;
    /// An error far below the spacing of doubles is not worth proving, unless the values happen to be representable.
    static constexpr double finest_share_of_value = roundoff / 1024;
    /// The error allowed is kept between these, well clear of underflow and overflow.
    static constexpr double least_scale = 0x1p-720;
    static constexpr double largest_scale = 0x1p720;
    /// The error comes to about twice the residual times the steps in an episode, and this leaves a factor of 2 spare.
    static constexpr double residual_factor = 4;
    /// Corrections gain about twelve digits each. A relative epsilon may need them over the whole range of doubles.
    static constexpr int most_corrections = 4;
    static constexpr int most_relative_corrections = 32;
    /// The search for a bound ends once it is this many times too large, which is enough to say how to go on.
    static constexpr double hopeless_factor = 1e6;
    /// A smaller component is searched for plateaus only after its first proof has failed.
    static constexpr Index least_plateau = 256;
    /// Neighbours are level if their values agree to about nine digits, and to this share of the error allowed.
    static constexpr double level_share = 0x1p-30;
    static constexpr double most_level_step = 0x1p-8;

    /// With a relative epsilon, each state inherits the errors of the successors that it is likely to reach. Otherwise
    /// it is simpler to add the largest of them at the end.
    [[nodiscard]] bool relative() const { return tolerance_.relative > 0.0; }

    [[nodiscard]] Weights weights() const { return {weights_}; }

    /// The reciprocal of the error that this component may add to a state.
    [[nodiscard]] double weight_of(double value) const {
        const double scale = (std::max)(share_ * tolerance_.at(value), finest_share_of_value * std::abs(value));
        return 1.0 / std::clamp(scale, least_scale, (std::max)(largest_scale, finest_share_of_value * std::abs(value)));
    }

    /// The weighted bound that is good enough.
    [[nodiscard]] double limit() const {
        return 1.0 + (relative() ? (std::min)(component_.survey.exit_share, 1.0) / share_ : 0.0);
    }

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
        const bool has_policy = options.initial_values.empty() && !options.initial_policy.empty();
        if (options.initial_values.empty()) {
            search_.estimate(x_);
        } else {
            x_.resize(problem_.nodes());
            std::transform(builder_.leaders.begin(), builder_.leaders.end(), x_.begin(),
                           [&](Index state) { return known_.sign * initial_value(options, state); });
        }
        for (Index node = 0; has_policy && node < problem_.nodes(); ++node) {
            Index own = problem_.first_row[node];
            builder_.for_rows(node, [&](Index state, Index row) {
                search_.policy[node] =
                    row - known_.table.first_row[state] == options.initial_policy[state] ? own : search_.policy[node];
                ++own;
            });
        }
        // An episode's length is not known yet. It is seldom under a few steps for each level of the search.
        constexpr double steps_a_level = 4;
        constexpr double least_steps = 16;
        goal_ = (std::max)(builder_.least_exit, 1 / (least_steps + steps_a_level * builder_.depth)) / residual_factor;
        weights_.assign(1, weight_of((std::max)(largest_magnitude(x_), largest_magnitude(problem_.reward))));
        for (const Index state : builder_.leaders) {
            known_.set_precise_value(state, {});
        }
        InexactIteration::Goal goal{weights(), goal_};
        if (may_have_plateau() && problem_.nodes() >= least_plateau) {
            goal = charge_steps();
        }
        return search_.run(x_, goal, has_policy) && add_to_values();
    }

    /// Adds `x_` to the values, and weights them. Returns false if they are too large.
    bool add_to_values() {
        double largest = 0.0;
        weights_.resize(relative() ? problem_.nodes() : 1);
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const DoubleDouble sum = known_.precise_value(builder_.leaders[node]) + x_[node];
            if (!(std::abs(sum.high) < largest_swept_value)) {
                return false;
            }
            component_.for_node_states(builder_.leaders[node],
                                       [&](Index state) { known_.set_precise_value(state, sum); });
            largest = (std::max)(largest, std::abs(sum.high));
            if (relative()) {
                weights_[node] = weight_of(sum.high);
            }
        }
        weights_[0] = relative() ? weights_[0] : weight_of(largest);
        return true;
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
        if (patience > 0.0 && bound_errors(patience)) {
            adopt_policy();
            adopt_errors();
            return true;
        }
        return may_be_level && prove_over_plateaus();
    }

    /// Whether many nodes have about the value of all that they lead to.
    [[nodiscard]] bool has_plateau() const {
        constexpr Index nodes_a_level_one = 8;
        Index count = 0;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const Index row = search_.policy[node];
            bool flat = problem_.exit_probability[row] == 0.0;
            for (Index at = problem_.first_link[row]; flat && at < problem_.first_link[row + 1]; ++at) {
                flat = std::abs(x_[problem_.next[at]] - x_[node]) < level_share * std::abs(x_[node]);
            }
            count += flat ? 1 : 0;
        }
        return count >= problem_.nodes() / nodes_a_level_one && problem_.nodes() >= least_plateau;
    }

    /// On a plateau of nearly equal values, an agent can dawdle for so long that any margin adds up. So the policy is
    /// found with the margin as a cost, which gives a lower bound, and the upper bound with each plateau merged.
    bool prove_over_plateaus() {
        if (!find_lower_bound()) {
            return false;
        }
        adopt_policy();
        const std::vector<Index>& members = component_.members;
        std::vector<DoubleDouble> lower(members.size());
        std::transform(members.begin(), members.end(), lower.begin(),
                       [&](Index state) { return known_.precise_value(state); });
        component_.merge_plateaus([&](Index state, Index other) {
            const double step = std::abs((known_.precise_value(state) - known_.precise_value(other)).high);
            return step < level_share * std::abs(known_.value[state]) &&
                   step * weight_of(known_.value[state]) < most_level_step;
        });
        builder_.build();
        search_.reset(factor_bytes_, false);
        x_.assign(problem_.nodes(), 0.0);
        if (!add_to_values() || !bound_errors(infinity)) {
            return false;
        }
        adopt_errors();
        const double inherited = relative() ? 0.0 : component_.survey.exit_error;
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (const Index state = members[i]; is_finite(known_.value[state])) {
                const double below = (known_.precise_value(state) - lower[i]).high;
                known_.error[state] = (std::max)(known_.error[state], (below + inherited) * (1.0 + 4 * roundoff));
                if (!(below * weight_of(known_.value[state]) <= limit())) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Corrects the values, with a cost on each step, until each node's best row has a positive advantage.
    bool find_lower_bound() {
        for (int corrections = 0; !(load_advantages(true, Aim::lower_bound).low > 0.0); ++corrections) {
            x_.assign(problem_.nodes(), 0.0);
            if (corrections == most_corrections || !search_.run(x_, charge_steps()) || !add_to_values()) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] bool may_have_plateau() const {
        return monitor_.options.gamma == 1.0 && component_.survey.has_costless_rows && !component_.survey.may_gain;
    }

    /// Makes each step cost a margin, and returns the goal of a search that leaves part of that as an advantage.
    InexactIteration::Goal charge_steps() {
        constexpr double share_of_goal = 1.0 / 64; // since episodes on a plateau are long
        const double margin = (std::max)(goal_ * share_of_goal, least_margin());
        add_to_rewards(-margin);
        return {.weights = weights(), .change = margin * 3 / 4, .from_below = true};
    }

    /// Corrects the values, and leaves a proven bound on their errors in `x_`. With a finite `patience`, in passes, it
    /// gives up at the first sign of a plateau.
    bool bound_errors(double patience) {
        const bool impatient = is_finite(patience);
        const int most = relative() ? most_relative_corrections : most_corrections;
        for (int corrections = 0, bounds = 0;; ++corrections) {
            const double residual = load_advantages(corrections > 0, Aim::error_bound).high;
            const bool last = corrections == most || bounds == most_corrections;
            if (!is_finite(residual)) {
                return false;
            }
            if (residual <= 2 * residual_factor * goal_ || last) {
                const double margin = (std::max)(residual, least_margin());
                const double bound = find_bound(margin, patience);
                if (!is_finite(bound) || (impatient && bound > hopeless_factor * limit())) {
                    return false;
                }
                if (bound <= limit() || last || margin == least_margin()) {
                    return check(margin) && (bound <= limit() || !impatient);
                }
                goal_ = (std::max)(margin / (bound - limit() + 1) / residual_factor, least_margin() / 2);
                ++bounds;
            }
            load_advantages(true, Aim::correction);
            x_.assign(problem_.nodes(), 0.0);
            if (!search_.run(x_, {weights(), goal_}) || !add_to_values()) {
                return false;
            }
        }
    }

    /// The margin must be well above the rounding error of `check`.
    [[nodiscard]] double least_margin() const { return 64 * known_.row_roundoff * limit(); }

    /// Makes each row's reward its advantage under the values so far, and picks the best row of each node. For an error
    /// bound, a best row gets its magnitude. Returns two weighted figures: the least that a best row's advantage may
    /// be, and the most that its magnitude may be, leaving out what is inherited.
    ChangeRange load_advantages(bool precise, Aim aim) {
        constexpr double near_roundings = 0x1p20; // A row that is further behind than this cannot be the best.
        const bool inherits = aim != Aim::correction && relative();
        const double side = aim == Aim::correction ? 0.0 : aim == Aim::lower_bound ? -1.0 : 1.0;
        choices_.resize(problem_.nodes());
        const Weights weight = weights();
        return sweep_states(
            team_for_component(), component_.members.size(), &monitor_.heartbeat,
            [&](std::size_t begin, std::size_t end) {
                ChangeRange residuals;
                for (std::size_t i = begin; i < end; ++i) { // in the model's order, since most of the reading is there
                    const Index node = component_.index[component_.members[i]];
                    if (node == no_index || builder_.leaders[node] != component_.members[i]) {
                        continue;
                    }
                    const auto is_here = [&](Index state) { return component_.index[state] == node; };
                    const DoubleDouble here = known_.precise_value(builder_.leaders[node]);
                    Index own = problem_.first_row[node];
                    Advantage best{-infinity};
                    double best_inherited = 0.0;
                    const auto offer = [&](Index row, Advantage advantage, double inherited) {
                        if (!(aim == Aim::lower_bound ? advantage.least() <= best.least()
                                                      : advantage.value <= best.value)) {
                            best = advantage;
                            best_inherited = inherited;
                            choices_[node] = row;
                            search_.policy[node] = own;
                        }
                        problem_.reward[own++] = advantage.value + side * advantage.error;
                    };
                    builder_.for_rows(node, [&](Index state, Index row) {
                        const RowValue q = known_.row_value(row, is_here);
                        const double inherited = inherits ? q.inherited : 0.0;
                        const Advantage plain{q.value - here.high,
                                              q.rounding + 4 * roundoff * std::abs(here.high) + inherited};
                        const bool refines =
                            precise && plain.value + near_roundings * q.rounding + limit() / weight[node] >= 0.0;
                        offer(row, refines ? known_.precise_advantage(state, row, is_here, inherits) : plain,
                              inherited);
                    });
                    if (own < problem_.first_row[node + 1]) {
                        offer(no_index, {-here.high, std::abs(here.low)}, 0.0);
                    }
                    const double most = std::abs(best.value) + best.error;
                    if (aim == Aim::error_bound) {
                        problem_.reward[search_.policy[node]] = most;
                    }
                    residuals.add(is_finite(most)
                                      ? ChangeRange{best.least() * weight[node], (most - best_inherited) * weight[node]}
                                      : ChangeRange{-infinity, infinity});
                }
                return residuals;
            });
    }

    Team& team_for_component() {
        return team_size(team_.size(), {.transitions = component_.survey.transitions}) > 1 ? team_ : alone_;
    }

    void add_to_rewards(double margin) {
        const Weights weight = weights();
        for (Index node = 0; node < problem_.nodes(); ++node) {
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                problem_.reward[row] += margin / weight[node];
            }
        }
    }

    /// Leaves a guess at each node's error bound in `x_`, and returns the largest weighted one.
    double find_bound(double margin, double patience) {
        const Weights weight = weights();
        add_to_rewards(margin);
        // Where every row may exit, as under a discount, a constant will do.
        if (const double constant = 2 * margin / builder_.least_exit; constant <= 1.0 && !relative()) {
            x_.assign(problem_.nodes(), constant / weight[0]);
            return constant;
        }
        x_.assign(problem_.nodes(), 0.0);
        const double widest = limit() / *std::min_element(weights_.begin(), weights_.end());
        if (!search_.run(x_, {weight, margin * 3 / 4, -widest, hopeless_factor * limit(), patience})) {
            return infinity;
        }
        double bound = 0.0;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            bound = (std::max)(bound, x_[node] * weight[node]);
        }
        return bound;
    }

    /// The proof. It takes the margin out of each reward again, and demands that what is left, plus the expected next
    /// bound, is below the node's own.
    [[nodiscard]] bool check(double margin) const {
        if (!std::all_of(x_.begin(), x_.end(), [](double bound) { return bound >= 0.0 && is_finite(bound); })) {
            return false;
        }
        const double widest = largest_magnitude(x_);
        const double underflow = flush_error + 0x1p-1000 * widest; // of a product here, or of a link's probability
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const double room = (x_[node] + margin / weights()[node]) * (1.0 - known_.row_roundoff) - underflow;
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                const double reward = problem_.reward[row];
                if (reward < -2 * widest) {
                    continue;
                }
                double sum = 0.0;
                for (Index at = problem_.first_link[row]; at < problem_.first_link[row + 1]; ++at) {
                    sum += problem_.probability[at] * x_[problem_.next[at]];
                }
                if (!(reward + sum + known_.row_roundoff * (std::abs(reward) + sum) < room)) {
                    return false;
                }
                monitor_.heartbeat.tick(1 + problem_.first_link[row + 1] - problem_.first_link[row]);
            }
        }
        return true;
    }

    void adopt_policy() {
        for (Index node = 0; node < problem_.nodes(); ++node) {
            component_.choose(builder_.leaders[node], choices_[node]);
        }
        component_.complete_policy();
    }

    void adopt_errors() {
        const double inherited = relative() ? 0.0 : component_.survey.exit_error;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const double error = (x_[node] + inherited) * (1.0 + 4 * roundoff);
            component_.for_node_states(builder_.leaders[node], [&](Index state) { known_.error[state] = error; });
        }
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
    SolveMonitor& monitor_;
    Team team_;
    Team alone_{1};
    Component component_;
    SubproblemBuilder builder_;
    Subproblem& problem_;
    InexactIteration search_;
    double share_ = 0.0; // of each state's tolerance, which this component may use
    double goal_ = 0.0;  // the weighted residual that should be small enough
    std::vector<double> x_;
    std::vector<double> weights_;
    std::vector<Index> choices_; // each node's best row in the model, or `no_index` to rest
};

} // namespace cellwise::mdp::detail
