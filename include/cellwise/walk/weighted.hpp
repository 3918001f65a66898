// The policy that draws from any list of moves.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/alias_table.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>
#include <cellwise/walk/detail/traits.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::walk {

/// Takes each of a list of moves on a `Lattice<D>`, in proportion to its weight. A draw costs the same however long the
/// list, and copies share it.
template <std::size_t D>
class WeightedIn {
public:
    /// Has an `offset` and a `probability`, which here is a weight.
    using Move = detail::LatticeMove<D>;

    /// Throws `std::invalid_argument` unless the weights are finite and not negative, and some are above 0.
    explicit WeightedIn(std::span<const Move> moves) {
        if (moves.size() > detail::AliasTable::most_outcomes) {
            detail::fail<std::length_error>({"Weighted takes at most 2^30 moves, not ", moves.size()});
        }
        Tables tables;
        tables.moves.assign(moves.begin(), moves.end());
        std::vector<double> weights;
        double sum = 0.0;
        for (const auto& [offset, weight] : moves) {
            if (!detail::is_finite(weight) || weight < 0.0) {
                detail::fail(
                    {"Weighted: the weight of move ", offset, " must be finite and not negative, not ", weight});
            }
            if (!detail::within<D>(offset, detail::longest_step)) {
                detail::fail({"Weighted: move ", offset, " is longer than 2^61 cells"});
            }
            weights.push_back(weight);
            sum += weight;
            tables.add(offset);
        }
        if (sum <= 0.0) {
            detail::fail({"Weighted: the weights of the moves sum to 0"});
        }
        detail::normalise_weights(weights);
        const bool sums_to_one =
            sum >= 1.0 - detail::probability_tolerance && sum <= 1.0 + detail::probability_tolerance;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            tables.moves[i].probability = sums_to_one ? (std::min)(moves[i].probability, 1.0) : weights[i];
        }
        tables.print(weights);
        tables.choice = detail::make_alias_table(std::move(weights));
        for (std::vector<std::int32_t>& axis : tables.axes) {
            axis.resize(tables.choice.alias.size());
        }
        tables_ = detail::Shared(std::move(tables));
    }

    /// `WeightedIn<1>({{1, 2}, {-1, 1}})` steps up twice as often as down.
    explicit WeightedIn(std::initializer_list<Move> moves) : WeightedIn(std::span(moves.begin(), moves.size())) {}

    template <Generator G>
    detail::LatticeStep<D> operator()(G& rng) const {
        return tables_->moves[tables_->choice.draw(rng)].offset;
    }

    /// With probabilities that sum to 1.
    [[nodiscard]] const std::vector<Move>& moves() const& { return tables_->moves; }
    [[nodiscard]] std::vector<Move> moves() const&& { return tables_->moves; }

private:
    friend detail::PolicyTraits<WeightedIn>;

    struct Tables {
        void add(const detail::LatticeStep<D>& offset) {
            print.add_coordinates(offset, D);
            for (std::size_t axis = 0; axis < D; ++axis) {
                axes[axis].push_back(static_cast<std::int32_t>(offset[axis]));
                reach = (std::max)({reach, offset[axis], -offset[axis]});
            }
        }

        std::vector<Move> moves;
        detail::AliasTable choice;
        /// The offsets for the vector form, which is used only if they fit.
        std::array<std::vector<std::int32_t>, D> axes;
        std::int64_t reach = 1;
        detail::Fingerprint print;
    };
    detail::Shared<Tables> tables_;
};

/// The same on a grid: `Weighted({{{0, 1}, 0.6}, {{0, -1}, 0.4}})` drifts east.
class Weighted : public WeightedIn<2> {
public:
    using WeightedIn::WeightedIn;
};

namespace detail {

template <std::size_t D>
struct PolicyTraits<WeightedIn<D>> : VectorPolicyTraits {
    static std::int64_t reach(const WeightedIn<D>& policy) { return policy.tables_->reach; }
    static void describe(const WeightedIn<D>& policy, Fingerprint& print) {
        print("Weighted", policy.tables_->print.value);
    }

    template <class Target, std::size_t>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const WeightedIn<D>& policy) : tables(*policy.tables_) {}

        CELLWISE_INLINE LanePoints<Target, D> operator()(LaneStream<Target>& rng, LaneView<Target>& /*view*/) const {
            const auto move = rng.draw(tables.choice);
            const std::size_t count = std::size_t{1} << tables.choice.bits;
            LanePoints<Target, D> step{};
            CELLWISE_UNROLL
            for (std::size_t axis = 0; axis < D; ++axis) {
                step.axes[axis] = LaneOps<Target>::look_up(tables.axes[axis].data(), count, move);
            }
            return step;
        }

        const WeightedIn<D>::Tables& tables;
    };
};

template <>
struct PolicyTraits<Weighted> : PolicyTraits<WeightedIn<2>> {};

} // namespace detail
} // namespace cellwise::walk
