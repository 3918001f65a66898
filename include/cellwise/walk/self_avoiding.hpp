// Self-avoiding walks, by the method of Rosenbluth and Rosenbluth.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/at_times.hpp>
#include <cellwise/walk/detail/exact_sum.hpp>
#include <cellwise/walk/detail/take_step.hpp>
#include <cellwise/walk/squared_displacement.hpp>
#include <cellwise/walk/table.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace cellwise::walk {

/// A policy for any space. It steps to one of the neighbours that are not walls and that the walk has not visited, each
/// equally often, and stops the walk if there is none. That favours compact walks, which `Rosenbluth` corrects.
struct SelfAvoiding {};

namespace detail {

template <>
struct PolicyTraits<SelfAvoiding> : DefaultPolicyTraits {
    static constexpr bool built_in = true;
    static constexpr bool stateless = true;
    static constexpr bool remembers_sites = true;

    template <class S>
    static constexpr bool draws_in = true;

    template <Generator G, Space S>
    CELLWISE_INLINE static auto draw(const SelfAvoiding& /*policy*/, G& rng, const StepRules<S>& rules,
                                     const WalkState<S>& state, WalkMemory<S>::View& memory)
        -> std::optional<typename SpaceTraits<S>::Move> {
        const auto degree = static_cast<std::size_t>(rules.space.degree(state.position));
        if (memory.free_neighbours.size() < degree) {
            memory.free_neighbours.resize(degree);
        }
        std::size_t count = 0;
        for (std::size_t number = 0; number < degree; ++number) {
            const std::optional<typename S::Site> site =
                SpaceTraits<S>::neighbour(rules.space, state.position, static_cast<std::int64_t>(number));
            memory.free_neighbours[count] = number;
            count += std::size_t{site && !is_reflected(rules.space, state.position, number) && !rules.is_wall(*site) &&
                                 !memory.visited.contains(rules.space, *site)};
        }
        memory.trail.choices = count;
        if (count == 0) {
            return std::nullopt;
        }
        const std::size_t chosen = memory.free_neighbours[static_cast<std::size_t>(draw_below(rng, count))];
        if constexpr (LatticeSpace<S>) {
            return unit_steps<S::dimensions>[chosen];
        } else {
            return static_cast<std::int64_t>(chosen);
        }
    }

    static void describe(const SelfAvoiding& /*policy*/, Fingerprint& print) { print("SelfAvoiding"); }

private:
    /// Whether the step to `side` bounces off an edge. It then lands where the opposite one does, and that neighbour
    /// must count only once.
    template <Space S>
    CELLWISE_INLINE static bool is_reflected([[maybe_unused]] const S& space,
                                             [[maybe_unused]] const typename S::Site& from,
                                             [[maybe_unused]] std::size_t side) {
        if constexpr (LatticeSpace<S>) {
            return fold_kind<typename SpaceTraits<S>::EdgeType> == FoldKind::reflect &&
                   !space.contains(from + unit_steps<S::dimensions>[side]);
        } else {
            return false;
        }
    }
};

/// For walks of weight w and a quantity x, the sums of w, w^2, wx, (wx)^2 and w^2 x.
struct WeightedSums {
    void add(double weight, std::int64_t scale, double quantity) {
        const Binary w = Binary::of(weight, scale);
        const Binary wx = Binary::of(weight * quantity, scale);
        ++walks;
        weights.add(w);
        squared_weights.add_product(w, w);
        values.add(wx);
        squared_values.add_product(wx, wx);
        products.add_product(w, wx);
    }

    void merge(const WeightedSums& other) {
        walks += other.walks;
        weights.merge(other.weights);
        squared_weights.merge(other.squared_weights);
        values.merge(other.values);
        squared_values.merge(other.squared_values);
        products.merge(other.products);
    }

    /// The ratio r of the sums of wx and of w. By the delta method, its variance is the sum of (wx - rw)^2 over the
    /// square of the sum of w.
    [[nodiscard]] Estimate weighted_mean() const {
        Estimate result{.samples = walks};
        if (walks > 0) {
            result.mean = (values.scaled() / weights.scaled()).value();
        }
        if (walks > 1) {
            const ExactSum total_squared = weights * weights;
            const ExactSum both = values * weights;
            ExactSum spread = squared_values * total_squared;
            spread.add_product(products, both, true);
            spread.add_product(products, both, true);
            spread.add_product(squared_weights, values * values);
            const Scaled unbiased{1.0 - 1.0 / static_cast<double>(walks)};
            result.standard_error = ((spread.scaled() / unbiased).root() / total_squared.scaled()).value();
        }
        return result;
    }

    void serialize(auto& archive) { archive(walks, weights, squared_weights, values, squared_values, products); }
    friend bool operator==(const WeightedSums&, const WeightedSums&) = default;

    std::uint64_t walks = 0;
    ExactSum weights;
    ExactSum squared_weights;
    ExactSum values;
    ExactSum squared_values;
    ExactSum products;
};

} // namespace detail

/// Weights each `SelfAvoiding` walk by the product of its numbers of choices, so that its estimates are over all
/// self-avoiding walks alike. It takes times as `SquaredDisplacement` does. After a few hundred steps, a few walks have
/// nearly all the weight, and the standard errors are too low.
class Rosenbluth : public detail::AtTimes<detail::WeightedSums> {
public:
    using AtTimes::AtTimes;

    /// How many self-avoiding walks of `time` steps there are, which is infinite past the range of a double. This and
    /// the next throw `std::out_of_range` unless `time` is one of `times()`.
    [[nodiscard]] Estimate count(std::uint64_t time) const {
        return detail::estimate_of(walks_, sums_at(time).weights, sums_at(time).squared_weights);
    }

    /// Their mean squared distance from end to end, or 0 off a lattice. `samples` counts the walks that lasted so long.
    [[nodiscard]] Estimate squared_displacement(std::uint64_t time) const { return sums_at(time).weighted_mean(); }

    /// A row for each time: `time`, each of those two and its standard error, and `samples`.
    [[nodiscard]] Table table() const {
        std::vector<double> cells;
        for (const std::uint64_t time : times()) {
            const Estimate number = count(time);
            const Estimate square = squared_displacement(time);
            cells.insert(cells.end(), {static_cast<double>(time), number.mean, number.standard_error, square.mean,
                                       square.standard_error, static_cast<double>(square.samples)});
        }
        return detail::make_table(
            {"time", "count", "count_error", "squared_displacement", "squared_displacement_error", "samples"}, cells);
    }

    void prepare(Extent extent, std::uint64_t steps) {
        AtTimes::prepare(extent, steps);
        walks_ = 0;
    }

    template <class Shown = Step>
    void on_step(const Shown& step, const Trail& trail) {
        constexpr int rescale_bits = 512; // which leaves room in a double for a choice and a squared distance
        constexpr double rescale = 0x1p512;
        weight_ *= static_cast<double>(static_cast<std::int64_t>(trail.choices));
        if (weight_ > rescale) {
            weight_ /= rescale;
            scale_ += rescale_bits;
        }
        if (detail::WeightedSums* const sums = sums_for_step(step.time)) {
            if constexpr (detail::HasDisplacement<Shown>) {
                sums->add(weight_, scale_, detail::squared_length(step.displacement));
            } else {
                sums->add(weight_, scale_, 0.0);
            }
        }
    }

    template <class Shown = Summary>
    void on_finish(const Shown& /*summary*/) {
        ++walks_;
        weight_ = 1.0;
        scale_ = 0;
    }

    /// Throws `std::invalid_argument` if the times differ.
    void merge(const Rosenbluth& other) {
        merge_sums(other);
        walks_ += other.walks_;
    }

    void serialize(auto& archive) {
        serialize_sums(archive.label("Rosenbluth"));
        archive(walks_);
    }

    friend bool operator==(const Rosenbluth& a, const Rosenbluth& b) { return a.walks_ == b.walks_ && a.same_sums(b); }

private:
    std::uint64_t walks_ = 0;
    double weight_ = 1.0; // of the walk in progress, over 2^scale_
    std::int64_t scale_ = 0;
};

namespace detail {

template <std::derived_from<Rosenbluth> O>
struct ObserverTraits<O> : InheritedObserverTraits<O, Rosenbluth> {
    template <class Policy>
    static void prepare(Rosenbluth& /*observer*/, const auto& rules) {
        if (!PolicyTraits<Policy>::remembers_sites || rules.restart_probability > 0.0 ||
            rules.dead_end != DeadEnd::stop) {
            fail({"Rosenbluth weights need the policy SelfAvoiding, with no restarts, and dead ends that stop a walk"});
        }
    }
};

} // namespace detail
} // namespace cellwise::walk
