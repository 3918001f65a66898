// The gain and the bias of one policy, which may have several closed classes.
#pragma once

#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/proof/chain_equations.hpp>
#include <cellwise/mdp/detail/proof/cycles.hpp>
#include <cellwise/mdp/detail/proof/policy_chain.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Solves g = P g and Poisson's equation, h = r - g + P h, with h of mean 0 in each closed class. The rewards are the
/// model's times `sign`. Each policy starts from the bias of the one before.
class GainAndBias {
public:
    GainAndBias(const PackedTable& table, double sign, SolveMonitor& monitor)
        : chain_(table, monitor), cycles_(chain_), gain_(chain_, Equations::backward),
          bias_(chain_, Equations::backward) {
        bias_.sign = sign;
    }

    /// Takes a row for each state, or `no_index`.
    bool load(std::vector<Index> rows) {
        chain_.load(std::move(rows));
        class_gains_.assign(chain_.references.size(), {});
        if (!cycles_.find()) {
            return false;
        }
        bias_.source.assign(chain_.states, {});
        bias_.measure(infinity);
        update_class_gains();
        return true;
    }

    /// Until each residual is within `goal`, or as small as rounding allows.
    bool refine(double goal) {
        spread_gains(goal);
        const auto remeasure = [&] {
            centre_bias();
            bias_.measure(goal / 4);
        };
        const auto improve = [&](double reduction) {
            update_class_gains();
            return spread_gains(goal) && bias_.correct(reduction);
        };
        return bias_.refine(goal, true, remeasure, improve);
    }

    /// The same, after making the stationary distributions that centre the bias as accurate.
    bool finish(double goal, double scale) {
        goal = chain_.solver.is_direct() ? 0.0 : goal;
        return cycles_.refine(goal / scale) && refine(goal);
    }

    /// Bounds the error of each state's gain. For any h, a closed class's gain lies between the least and the greatest
    /// of r + P h - h in it, and the gain of a transient state is a mean of those of the classes.
    [[nodiscard]] std::vector<double> bound_gains() const {
        std::vector<double> class_errors(class_gains_.size());
        double largest = 0.0;
        for (Index state = 0; state < chain_.states; ++state) {
            if (const Index set = chain_.class_of[state]; set != no_index) {
                const Advantage residual = bias_.residuals[state];
                class_errors[set] = (std::max)(class_errors[set], std::abs(residual.value) + residual.error);
                largest = (std::max)(largest, class_errors[set]);
            }
        }
        std::vector<double> errors = is_level_ ? std::vector(chain_.states, spread_) : gain_.bound_errors();
        for (Index state = 0; state < chain_.states; ++state) {
            errors[state] = chain_.is_transient(state) ? errors[state] + largest : class_errors[chain_.class_of[state]];
        }
        return errors;
    }

    /// Bounds the error of the bias, given those of the gains. It is wrong by its error relative to a reference, by the
    /// mean of that, and by its own mean.
    double bound_bias(const std::vector<double>& gain_errors) {
        const std::vector<double> share_errors = cycles_.bound_shares();
        PreciseVector means(class_gains_.size());
        PreciseVector mean_errors(means.size());
        double largest = 0.0;
        for (Index state = 0; state < chain_.states; ++state) {
            bias_.residuals[state].error += gain_errors[state];
            const double size = std::abs(bias_.x[state].high);
            largest = (std::max)(largest, size);
            if (const Index set = chain_.class_of[state]; set != no_index) {
                means[set] = means[set] + bias_.x[state] * cycles_.share(state);
                mean_errors[set] = mean_errors[set] + size * (share_errors[state] + roundoff * cycles_.share(state));
            }
        }
        double error = 0.0;
        const auto raise = [&](double bound) { error = is_finite(bound) ? (std::max)(error, bound) : infinity; };
        for (const double relative : bias_.bound_errors()) {
            raise(2 * relative);
        }
        const double both_relative = error;
        for (std::size_t set = 0; set < means.size(); ++set) {
            raise(both_relative + std::abs(means[set].high) + mean_errors[set].high);
        }
        return (error + roundoff * largest) * (1.0 + 8 * roundoff);
    }

    [[nodiscard]] const PreciseVector& gains() const { return gain_.x; }
    [[nodiscard]] PreciseVector& bias() { return bias_.x; }
    /// Whether all the gains are within the last goal of one another.
    [[nodiscard]] bool is_level() const { return is_level_; }
    [[nodiscard]] const ChainSolver& solver() const { return chain_.solver; }

private:
    /// Poisson's equation has a solution only if its residuals have a mean of 0 in each class.
    void update_class_gains() {
        for (Index state = 0; state < chain_.states; ++state) {
            if (const Index set = chain_.class_of[state]; set != no_index) {
                class_gains_[set] = class_gains_[set] + cycles_.share(state) * bias_.residuals[state].value;
            }
        }
    }

    /// Gives each state its gain, and charges that to Poisson's equation and its residuals.
    bool spread_gains(double goal) {
        const DoubleDouble first = chain_.can_end || class_gains_.empty() ? DoubleDouble{} : class_gains_[0];
        spread_ = 0.0;
        for (const DoubleDouble gain : class_gains_) {
            spread_ = (std::max)(spread_, std::abs((gain - first).high) * (1.0 + 4 * roundoff));
        }
        is_level_ = spread_ <= goal;
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state) || is_level_) {
                gain_.x[state] = chain_.is_transient(state) ? first : class_gains_[chain_.class_of[state]];
            }
        }
        const bool solved = is_level_ || gain_.refine(goal * finer_gains);
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state)) { // A correction moves the other states of a class by their rounding.
                gain_.x[state] = class_gains_[chain_.class_of[state]];
            }
            bias_.residuals[state].value -= (gain_.x[state] + bias_.source[state]).high;
            bias_.source[state] = -gain_.x[state];
        }
        return solved;
    }

    void centre_bias() {
        PreciseVector means(class_gains_.size());
        for (Index state = 0; state < chain_.states; ++state) {
            if (const Index set = chain_.class_of[state]; set != no_index) {
                means[set] = means[set] + bias_.x[state] * cycles_.share(state);
            }
        }
        for (Index state = 0; state < chain_.states; ++state) {
            if (!chain_.is_transient(state) || (means.size() == 1 && !chain_.can_end)) {
                bias_.x[state] = bias_.x[state] - means[chain_.is_transient(state) ? 0 : chain_.class_of[state]];
            }
        }
    }

    /// The errors of the gains add up along a transient path, so they get a goal that is this much finer.
    static constexpr double finer_gains = 1e-6;

    PolicyChain chain_;
    Cycles cycles_;
    ChainEquations gain_;
    ChainEquations bias_;
    PreciseVector class_gains_;
    double spread_ = 0.0; // how far any class's gain, or that of an end, is from the first
    bool is_level_ = true;
};

} // namespace cellwise::mdp::detail
