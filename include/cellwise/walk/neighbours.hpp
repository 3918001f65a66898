// Policies that step to a neighbouring cell.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/lattice.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk {
namespace detail {

template <Generator G>
CELLWISE_INLINE Direction draw_direction(G& rng) {
    return static_cast<Direction>(uniform_int(rng, 0, 3));
}

/// The four directions in their order, and then the diagonals.
inline constexpr std::array<Offset, 8> eight_neighbours{
    {{-1, 0}, {1, 0}, {0, 1}, {0, -1}, {-1, 1}, {-1, -1}, {1, 1}, {1, -1}}};

template <std::size_t Count>
constexpr std::array<Move, Count> neighbour_moves(double each) {
    std::array<Move, Count> moves{};
    for (std::size_t i = 0; i < Count; ++i) {
        moves[i] = {eight_neighbours[i], each};
    }
    return moves;
}

} // namespace detail

/// To any neighbour, in any space: each equally often or, on a `Graph`, by the weights of the edges. On a grid that is
/// north, south, east or west, by `uniform_int(rng, 0, 3)`.
struct Uniform {
    template <Generator G>
    CELLWISE_INLINE Offset operator()(G& rng) const {
        return detail::unchecked_offset(detail::draw_direction(rng));
    }

    [[nodiscard]] static constexpr std::array<Move, 4> moves() { return detail::neighbour_moves<4>(0.25); }
};

/// Any of the eight neighbours, each equally often.
struct Uniform8 {
    template <Generator G>
    Offset operator()(G& rng) const {
        return detail::eight_neighbours[static_cast<std::size_t>(uniform_int(rng, 0, 7))];
    }

    [[nodiscard]] static constexpr std::array<Move, 8> moves() { return detail::neighbour_moves<8>(0.125); }
};

/// Stays put with probability `stay`, and otherwise steps as `Uniform` does, in any space.
class Lazy {
public:
    /// Throws `std::invalid_argument` unless `stay` is in [0, 1].
    explicit Lazy(double stay = 0.5) : stay_(detail::checked_probability(stay, "the probability of staying")) {}

    template <Generator G>
    Offset operator()(G& rng) const {
        const Direction side = detail::draw_direction(rng);
        return detail::unchecked_offset(chance(rng, stay_) ? Direction::none : side);
    }

    [[nodiscard]] std::array<Move, 5> moves() const {
        auto moves = detail::neighbour_moves<5>((1.0 - stay_) / 4);
        moves.back() = {{0, 0}, stay_};
        return moves;
    }

private:
    friend detail::PolicyTraits<Lazy>;

    double stay_;
};

/// Keeps its heading with probability `persistence`, and otherwise draws a new one as `Uniform` does, which may be the
/// same. So `persistence` is the correlation between one step and the next. An edge or a wall does not turn it.
/// It runs on any lattice.
class Persistent {
public:
    /// With no `heading`, the first step is uniform. Throws `std::invalid_argument` unless `persistence` is in [0, 1].
    explicit Persistent(double persistence, Direction heading = Direction::none)
        : persistence_(detail::checked_probability(persistence, "the persistence")),
          side_(heading == Direction::none ? -1 : static_cast<std::int32_t>(heading)) {
        if (heading > Direction::none) {
            detail::fail({"the heading ", static_cast<int>(heading), " is not a direction"});
        }
    }

    template <Generator G>
    Offset operator()(G& rng) {
        return draw<2>(rng);
    }

    /// The direction of the last step on a grid.
    [[nodiscard]] Direction heading() const {
        return side_ < 0 || side_ > 3 ? Direction::none : static_cast<Direction>(side_);
    }

private:
    friend detail::PolicyTraits<Persistent>;

    template <std::size_t D, Generator G>
    CELLWISE_INLINE detail::LatticeStep<D> draw(G& rng) {
        const auto side = static_cast<std::int32_t>(detail::draw_among<2 * D>(rng));
        const std::int32_t keeps = -std::int32_t{chance(rng, persistence_)} & ~(side_ >> 31); // a mask, not a branch
        side_ = side ^ ((side ^ side_) & keeps);
        return detail::unit_steps<D>[static_cast<std::size_t>(side_)];
    }

    double persistence_;
    std::int32_t side_; // of the last step, or -1
};

namespace detail {

template <>
struct PolicyTraits<Uniform> : VectorPolicyTraits {
    template <class S>
    static constexpr bool draws_in = true;
    template <class S>
    static constexpr bool lists_in = true;

    template <Generator G, class Rules>
    CELLWISE_INLINE static auto draw(const Uniform& /*policy*/, G& rng, const Rules& rules, const auto& state,
                                     auto& /*memory*/) {
        if constexpr (Rules::Traits::lattice) {
            constexpr std::size_t dimensions = decltype(rules.space)::dimensions;
            return unit_steps<dimensions>[static_cast<std::size_t>(draw_among<2 * dimensions>(rng))];
        } else {
            return Rules::Traits::choose(rules.space, state.position, rng);
        }
    }

    template <Space S>
    static void list(const Uniform& /*policy*/, const S& space, const typename S::Site& site, const auto& add) {
        const auto degree = static_cast<std::int64_t>(space.degree(site));
        for (std::int64_t number = 0; number < degree; ++number) {
            if constexpr (LatticeSpace<S>) {
                add(unit_steps<S::dimensions>[static_cast<std::size_t>(number)], 1.0 / static_cast<double>(degree));
            } else {
                add(number, SpaceTraits<S>::probability(space, site, number));
            }
        }
    }

    static void describe(const Uniform& /*policy*/, Fingerprint& print) { print("Uniform"); }

    template <class Target, std::size_t D>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Uniform& /*policy*/) {}

        CELLWISE_INLINE LanePoints<Target, D> operator()(LaneStream<Target>& rng, LaneView<Target>& /*view*/) const {
            return LanePoints<Target, D>::unit(rng.template among<2 * D>());
        }
    };
};

template <>
struct PolicyTraits<Uniform8> : VectorPolicyTraits {
    static void describe(const Uniform8& /*policy*/, Fingerprint& print) { print("Uniform8"); }

    template <class Target, std::size_t>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Uniform8& /*policy*/) {}

        CELLWISE_INLINE LanePoints<Target, 2> operator()(LaneStream<Target>& rng, LaneView<Target>& /*view*/) const {
            static constexpr PerLane<std::int32_t> rows{-1, 1, 0, 0, -1, -1, 1, 1};
            static constexpr PerLane<std::int32_t> cols{0, 0, 1, -1, 1, -1, 1, -1};
            const auto side = rng.bits(3);
            return {{LaneOps<Target>::look_up(rows.data(), 8, side), LaneOps<Target>::look_up(cols.data(), 8, side)}};
        }
    };
};

template <>
struct PolicyTraits<Lazy> : VectorPolicyTraits {
    template <class S>
    static constexpr bool draws_in = true;
    template <class S>
    static constexpr bool lists_in = true;

    template <Generator G, class Rules>
    CELLWISE_INLINE static auto draw(const Lazy& policy, G& rng, const Rules& rules, const auto& state, auto& memory) {
        const auto move = PolicyTraits<Uniform>::draw({}, rng, rules, state, memory);
        const std::int64_t moves = chance(rng, policy.stay_) ? 0 : 1;
        if constexpr (Rules::Traits::lattice) {
            return move * moves;
        } else {
            return (move + 1) * moves - 1;
        }
    }

    template <Space S>
    static void list(const Lazy& policy, const S& space, const typename S::Site& site, const auto& add) {
        PolicyTraits<Uniform>::list({}, space, site,
                                    [&](const auto& move, double share) { add(move, share * (1.0 - policy.stay_)); });
        if constexpr (LatticeSpace<S>) {
            add(LatticeStep<S::dimensions>{}, policy.stay_);
        } else {
            add(-1, policy.stay_);
        }
    }

    static void describe(const Lazy& policy, Fingerprint& print) { print("Lazy", policy.stay_); }

    template <class Target, std::size_t D>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Lazy& policy) : stays(policy.stay_) {}

        CELLWISE_INLINE LanePoints<Target, D> operator()(LaneStream<Target>& rng, LaneView<Target>& /*view*/) const {
            const auto step = LanePoints<Target, D>::unit(rng.template among<2 * D>());
            return step & ~stays(rng);
        }

        LaneChance<Target> stays;
    };
};

template <>
struct PolicyTraits<Persistent> : VectorPolicyTraits {
    static constexpr bool stateless = false;

    template <class S>
    static constexpr bool draws_in = LatticeSpace<S>;

    template <Generator G>
    CELLWISE_INLINE static auto draw(Persistent& policy, G& rng, const auto& rules, const auto& /*state*/,
                                     auto& /*memory*/) {
        return policy.draw<decltype(rules.space)::dimensions>(rng);
    }

    static void check_space(const Persistent& policy, const auto& space) {
        if (policy.side_ >= space.degree({})) {
            fail({"in one dimension a heading must be north or south, not ", policy.heading()});
        }
    }

    static std::int32_t first_memory(const Persistent& policy) { return policy.side_; }
    static void describe(const Persistent& policy, Fingerprint& print) {
        print("Persistent", policy.persistence_, policy.side_);
    }

    template <class Target, std::size_t D>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Persistent& policy) : persists(policy.persistence_) {}

        CELLWISE_INLINE LanePoints<Target, D> operator()(LaneStream<Target>& rng, LaneView<Target>& view) const {
            const auto side = rng.template among<2 * D>();
            const auto keeps = persists(rng) & ~LaneOps<Target>::if_negative(view.memory);
            view.memory = LaneOps<Target>::select(keeps, view.memory, side);
            return LanePoints<Target, D>::unit(view.memory);
        }

        LaneChance<Target> persists;
    };
};

} // namespace detail
} // namespace cellwise::walk
