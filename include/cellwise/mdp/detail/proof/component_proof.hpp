// Corrects a component's values, and proves a bound on each one's error. docs/reference/proof.md gives the argument.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/monitor.hpp>
#include <cellwise/mdp/detail/proof/component.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/proof/subproblem_builder.hpp>
#include <cellwise/mdp/detail/sweep/inexact_iteration.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>
#include <cellwise/mdp/detail/verdict.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// One search serves three times, with other rewards in the same subproblem. With the model's rewards it finds the
/// values. With the rows' advantages it finds a correction to them. With bounds on those advantages, plus a margin, it
/// finds a bound on the error, which `check` then accepts or not.
class ComponentProof {
public:
    ComponentProof(Enclosure& known, Tolerance tolerance, Component& component, SubproblemBuilder& builder,
                   InexactIteration& search, Team& team, SolveMonitor& monitor)
        : known_(known), tolerance_(tolerance), monitor_(monitor), team_(team), component_(component),
          builder_(builder), problem_(builder.problem), search_(search) {}

    /// Starts on a new subproblem, with a guess at its values in `x`. It may use `share` of each state's tolerance.
    /// Returns the goal of the search for those values.
    InexactIteration::Goal begin(double share) {
        share_ = share;
        // An episode's length is not known yet. It is seldom under a few steps for each level of the search.
        constexpr double steps_per_level = 4;
        constexpr double least_steps = 16;
        goal_ = (std::max)(builder_.least_exit, 1 / (least_steps + steps_per_level * builder_.depth)) / residual_factor;
        weights_.assign(1, weight_of((std::max)(largest_magnitude(x), largest_magnitude(problem_.reward))));
        for (const Index state : builder_.leaders) {
            known_.set_precise_value(state, {});
        }
        return {weights(), goal_};
    }

    /// Adds `x` to the values, and weights them. Returns false if they are too large.
    bool add_to_values() {
        double largest = 0.0;
        weights_.resize(relative() ? problem_.nodes() : 1);
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const DoubleDouble sum = known_.precise_value(builder_.leaders[node]) + x[node];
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

    /// Makes each step cost a margin, and returns the goal of a search that leaves part of that as an advantage.
    InexactIteration::Goal charge_steps() {
        constexpr double share_of_goal = 1.0 / 64; // since episodes on a plateau are long
        const double margin = (std::max)(goal_ * share_of_goal, least_margin());
        add_to_rewards(-margin);
        return {.weights = weights(), .change = margin * 3 / 4, .from_below = true};
    }

    /// Corrects the values, and leaves a proven bound on their errors in `x`. With a finite `patience`, in passes, it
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
            x.assign(problem_.nodes(), 0.0);
            if (!search_.run(x, {weights(), goal_}) || !add_to_values()) {
                return false;
            }
        }
    }

    /// Corrects the values, with a cost on each step, until each node's best row has a positive advantage.
    bool find_lower_bound() {
        for (int corrections = 0; !(load_advantages(true, Aim::lower_bound).low > 0.0); ++corrections) {
            x.assign(problem_.nodes(), 0.0);
            if (corrections == most_corrections || !search_.run(x, charge_steps()) || !add_to_values()) {
                return false;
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
            const double error = (x[node] + inherited) * (1.0 + 4 * roundoff);
            component_.for_node_states(builder_.leaders[node], [&](Index state) { known_.error[state] = error; });
        }
    }

    /// With a relative epsilon, each state inherits the errors of the successors that it is likely to reach. Otherwise
    /// it is simpler to add the largest of them at the end.
    [[nodiscard]] bool relative() const { return tolerance_.relative > 0.0; }

    /// The reciprocal of the error that this component may add to a state.
    [[nodiscard]] double weight_of(double value) const {
        const double scale = (std::max)(share_ * tolerance_.at(value), finest_share_of_value * std::abs(value));
        return 1.0 / std::clamp(scale, least_scale, (std::max)(largest_scale, finest_share_of_value * std::abs(value)));
    }

    /// The weighted bound that is good enough.
    [[nodiscard]] double limit() const {
        return 1.0 + (relative() ? (std::min)(component_.survey.exit_share, 1.0) / share_ : 0.0);
    }

    std::vector<double> x; // for each node, what the last search found

private:
    /// What the search is for, and so which end of an advantage's error it takes.
    enum class Aim : std::uint8_t { correction, lower_bound, error_bound };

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

    [[nodiscard]] Weights weights() const { return {weights_}; }

    /// The margin must be well above the rounding error of `check`.
    [[nodiscard]] double least_margin() const { return 64 * known_.row_roundoff * limit(); }

    /// Makes each row's reward its advantage under the values so far, and picks the best row of each node. For an error
    /// bound, a best row gets its magnitude. Returns two weighted figures: the least that a best row's advantage may
    /// be, and the most that its magnitude may be, leaving out what is inherited.
    ChangeRange load_advantages(bool precise, Aim aim) {
        choices_.resize(problem_.nodes());
        const std::vector<Index>& members = component_.members;
        const auto load_range = [&](std::size_t begin, std::size_t end) {
            ChangeRange figures;
            for (std::size_t i = begin; i < end; ++i) { // in the model's order, since most of the reading is there
                if (const Index node = component_.index[members[i]];
                    node != no_index && builder_.leaders[node] == members[i]) {
                    figures.add(load_node(node, precise, aim));
                }
            }
            return figures;
        };
        const bool shared = team_size(team_.size(), {.transitions = component_.survey.transitions}) > 1;
        return sweep_states(shared ? team_ : alone_, members.size(), &monitor_.heartbeat, load_range);
    }

    ChangeRange load_node(Index node, bool precise, Aim aim) {
        constexpr double near_roundings = 0x1p20; // A row that is further behind than this cannot be the best.
        const bool inherits = aim != Aim::correction && relative();
        const double side = aim == Aim::correction ? 0.0 : aim == Aim::lower_bound ? -1.0 : 1.0;
        const double weight = weights()[node];
        const auto is_here = [&](Index state) { return component_.index[state] == node; };
        const DoubleDouble here = known_.precise_value(builder_.leaders[node]);
        Index own = problem_.first_row[node];
        Advantage best{-infinity};
        double best_inherited = 0.0;
        const auto offer = [&](Index row, Advantage advantage, double inherited) {
            if (!(aim == Aim::lower_bound ? advantage.least() <= best.least() : advantage.value <= best.value)) {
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
            const Advantage plain{q.value - here.high, q.rounding + 4 * roundoff * std::abs(here.high) + inherited};
            const bool refines = precise && plain.value + near_roundings * q.rounding + limit() / weight >= 0.0;
            offer(row, refines ? known_.precise_advantage(state, row, is_here, inherits) : plain, inherited);
        });
        if (own < problem_.first_row[node + 1]) {
            offer(no_index, {-here.high, std::abs(here.low)}, 0.0);
        }
        const double most = std::abs(best.value) + best.error;
        if (aim == Aim::error_bound) {
            problem_.reward[search_.policy[node]] = most;
        }
        return is_finite(most) ? ChangeRange{best.least() * weight, (most - best_inherited) * weight}
                               : ChangeRange{-infinity, infinity};
    }

    void add_to_rewards(double margin) {
        const Weights weight = weights();
        for (Index node = 0; node < problem_.nodes(); ++node) {
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                problem_.reward[row] += margin / weight[node];
            }
        }
    }

    /// Leaves a guess at each node's error bound in `x`, and returns the largest weighted one.
    double find_bound(double margin, double patience) {
        const Weights weight = weights();
        add_to_rewards(margin);
        // Where every row may exit, as under a discount, a constant will do.
        if (const double constant = 2 * margin / builder_.least_exit; constant <= 1.0 && !relative()) {
            x.assign(problem_.nodes(), constant / weight[0]);
            return constant;
        }
        x.assign(problem_.nodes(), 0.0);
        const double widest = limit() / *std::min_element(weights_.begin(), weights_.end());
        if (!search_.run(x, {weight, margin * 3 / 4, -widest, hopeless_factor * limit(), patience})) {
            return infinity;
        }
        double bound = 0.0;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            bound = (std::max)(bound, x[node] * weight[node]);
        }
        return bound;
    }

    /// The proof. It takes the margin out of each reward again, and demands that what is left, plus the expected next
    /// bound, is below the node's own.
    [[nodiscard]] bool check(double margin) const {
        if (!std::all_of(x.begin(), x.end(), [](double bound) { return bound >= 0.0 && is_finite(bound); })) {
            return false;
        }
        const double widest = largest_magnitude(x);
        constexpr double least_probability = 0x1p-1000; // A link's smaller one may have been lost to underflow.
        const double underflow = flush_error + least_probability * widest;
        for (Index node = 0; node < problem_.nodes(); ++node) {
            const double room = (x[node] + margin / weights()[node]) * (1.0 - known_.row_roundoff) - underflow;
            for (Index row = problem_.first_row[node]; row < problem_.first_row[node + 1]; ++row) {
                const double reward = problem_.reward[row];
                if (reward < -2 * widest) {
                    continue;
                }
                double sum = 0.0;
                for (Index at = problem_.first_link[row]; at < problem_.first_link[row + 1]; ++at) {
                    sum += problem_.probability[at] * x[problem_.next[at]];
                }
                if (!(reward + sum + known_.row_roundoff * (std::abs(reward) + sum) < room)) {
                    return false;
                }
                monitor_.heartbeat.tick(1 + problem_.first_link[row + 1] - problem_.first_link[row]);
            }
        }
        return true;
    }

    Enclosure& known_;
    Tolerance tolerance_;
    SolveMonitor& monitor_;
    Team& team_;
    Team alone_{1};
    Component& component_;
    SubproblemBuilder& builder_;
    Subproblem& problem_;
    InexactIteration& search_;
    double share_ = 0.0; // of each state's tolerance, which this component may use
    double goal_ = 0.0;  // the weighted residual that should be small enough
    std::vector<double> weights_;
    std::vector<Index> choices_; // each node's best row in the model, or `no_index` to rest
};

} // namespace cellwise::mdp::detail
