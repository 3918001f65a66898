// Levy flights.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/alias_table.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/neighbours.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::walk {
namespace detail {

/// 1 / `base`^(1 + `exponent`), from products, quotients and square roots. IEEE 754 fixes those to the last bit, where
/// `std::pow` differs between libraries.
inline double tail_weight(double base, double exponent) {
    const auto whole = static_cast<int>(exponent);
    double power = base;
    for (int i = 0; i < whole; ++i) {
        power *= base;
    }
    double root = base;
    for (double digits = exponent - whole; digits > 0.0 && root > 1.0;) {
        root = std::sqrt(root);
        digits *= 2;
        if (digits >= 1.0) {
            power *= root;
            digits -= 1.0;
        }
    }
    return 1.0 / power;
}

} // namespace detail

/// Jumps along an axis of any lattice by a length from 1 to `longest`, with probability proportional to
/// length^-(1 + `alpha`). The tail is heavy for `alpha` below 2. Copies share a table of 24 bytes or so a length.
class Levy {
public:
    /// Throws `std::invalid_argument` unless `alpha` is above 0 and at most 16, and `longest` is from 1 to 2^22.
    explicit Levy(double alpha, std::int64_t longest = 1024) {
        if (!detail::is_finite(alpha) || alpha <= 0.0 || alpha > most_alpha) {
            detail::fail({"a Levy flight's alpha must be above 0 and at most 16, not ", alpha});
        }
        if (longest < 1 || longest > most_length) {
            detail::fail({"a Levy flight's longest jump must be from 1 to 2^22, not ", longest});
        }
        std::vector<double> weights(static_cast<std::size_t>(longest));
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = detail::tail_weight(static_cast<double>(i + 1), alpha);
        }
        detail::normalise_weights(weights);
        tables_ = detail::Shared(Tables{alpha, weights, detail::make_alias_table(weights)});
    }

    template <Generator G>
    Offset operator()(G& rng) const {
        return draw<2>(rng);
    }

    /// Builds the list for a grid: four moves for each length, shortest first.
    [[nodiscard]] std::vector<Move> moves() const {
        std::vector<Move> moves;
        moves.reserve(4 * tables_->lengths.size());
        for (std::int64_t length = 1; const double probability : tables_->lengths) {
            for (const auto& [unit, share] : Uniform::moves()) {
                moves.push_back({unit * length, probability * share});
            }
            ++length;
        }
        return moves;
    }

    [[nodiscard]] std::int64_t longest() const { return static_cast<std::int64_t>(tables_->lengths.size()); }

private:
    friend detail::PolicyTraits<Levy>;

    static constexpr double most_alpha = 16.0; // keeps the smallest weight far above the subnormal numbers
    static constexpr std::int64_t most_length = std::int64_t{1} << 22; // the table then takes about 100 MB

    template <std::size_t D, Generator G>
    CELLWISE_INLINE detail::LatticeStep<D> draw(G& rng) const {
        const auto unit = detail::unit_steps<D>[static_cast<std::size_t>(detail::draw_among<2 * D>(rng))];
        return unit * (tables_->choice.draw(rng) + 1);
    }

    struct Tables {
        double alpha;
        std::vector<double> lengths;
        detail::AliasTable choice;
    };
    detail::Shared<Tables> tables_;
};

namespace detail {

template <>
struct PolicyTraits<Levy> : VectorPolicyTraits {
    template <class S>
    static constexpr bool draws_in = LatticeSpace<S>;
    template <class S>
    static constexpr bool lists_in = LatticeSpace<S>;

    template <Generator G>
    CELLWISE_INLINE static auto draw(const Levy& policy, G& rng, const auto& rules, const auto& /*state*/,
                                     auto& /*memory*/) {
        return policy.draw<decltype(rules.space)::dimensions>(rng);
    }

    static void list(const Levy& policy, const auto& space, const auto& site, const auto& add) {
        for (std::int64_t length = 1; const double probability : policy.tables_->lengths) {
            PolicyTraits<Uniform>::list(
                {}, space, site, [&](const auto& unit, double share) { add(unit * length, probability * share); });
            ++length;
        }
    }

    static std::int64_t reach(const Levy& policy) { return policy.longest(); }
    static void describe(const Levy& policy, Fingerprint& print) {
        print("Levy", policy.tables_->alpha, policy.longest());
    }

    template <class Target, std::size_t D>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Levy& policy) : lengths(policy.tables_->choice) {}

        CELLWISE_INLINE LanePoints<Target, D> operator()(LaneStream<Target>& rng, LaneView<Target>& /*view*/) const {
            auto step = LanePoints<Target, D>::unit(rng.template among<2 * D>());
            const auto length = rng.draw(lengths) + LaneOps<Target>::Ints::all(1);
            CELLWISE_UNROLL
            for (std::size_t axis = 0; axis < D; ++axis) {
                step.axes[axis] = step.axes[axis] * length;
            }
            return step;
        }

        const AliasTable& lengths;
    };
};

} // namespace detail
} // namespace cellwise::walk
