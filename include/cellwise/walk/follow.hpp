// The policy that follows a plan.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/grid_sequence.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>
#include <cellwise/walk/detail/traits.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::walk {

/// Steps where the plan points, and slips as `moves_towards(direction, slip)` says. Copies share the plan, which must
/// have the walker's extent. Constructors throw `std::invalid_argument` unless `slip` is in [0, 1].
class Follow {
public:
    /// The same plan at every step.
    explicit Follow(Grid<Direction> plan, double slip = 0.0) : plan_(std::move(plan), "the plan"), slip_(slip) {
        check();
    }

    /// `plan[t]` for the step that starts at time t. A step past the last throws `std::out_of_range`.
    explicit Follow(std::vector<Grid<Direction>> plan, double slip = 0.0)
        : plan_(std::move(plan), "the plan"), slip_(slip) {
        check();
    }

    /// Without slipping, it draws nothing.
    template <Generator G>
    Offset operator()(G& rng, Position position, std::uint64_t time) const {
        const Offset ahead = detail::unchecked_offset(plan_.at(time).at(position));
        if (slip_ <= 0.0) {
            return ahead;
        }
        const std::int64_t turn = 2 * uniform_int(rng, 0, 1) - 1;
        return chance(rng, slip_) ? Offset{ahead.col * turn, -ahead.row * turn} : ahead;
    }

    [[nodiscard]] std::vector<Move> moves(Position position, std::uint64_t time) const {
        return moves_towards(plan_.at(time).at(position), slip_);
    }

private:
    friend detail::PolicyTraits<Follow>;

    void check() {
        detail::checked_probability(slip_, "the probability of slipping");
        plan_.check_cells([](Direction direction) { return direction <= Direction::none; }, "a direction");
    }

    detail::GridSequence<Direction> plan_;
    double slip_;
};

namespace detail {

template <>
struct PolicyTraits<Follow> : VectorPolicyTraits {
    static constexpr bool reads_cell = true;

    template <Space S>
    static void check_space(const Follow& policy, const S& space) {
        policy.plan_.check_extent(SpaceTraits<S>::extent(space));
    }

    static void check_steps(const Follow& policy, std::uint64_t steps) { policy.plan_.check_steps(steps); }
    static bool is_steady(const Follow& policy) { return !policy.plan_.by_step(); }
    static void describe(const Follow& policy, Fingerprint& print) {
        print("Follow", policy.plan_.fingerprint(), policy.slip_);
    }

    template <class Target, std::size_t>
    struct VectorForm {
        CELLWISE_INLINE explicit VectorForm(const Follow& given) : slips(given.slip_), policy(given) {}

        CELLWISE_INLINE LanePoints<Target, 2> operator()(LaneStream<Target>& rng, LaneView<Target>& view) const {
            using Ops = LaneOps<Target>;
            using Pairs = LanePoints<Target, 2>;
            const Direction* plan = policy.plan_.at(view.time).data();
            const auto side =
                Ops::map(view.cell, [plan](std::int32_t cell) { return static_cast<std::int32_t>(plan[cell]); });
            const Pairs ahead =
                Pairs::unit(side) & Ops::if_negative(side - Ops::Ints::all(static_cast<std::int32_t>(Direction::none)));
            if (policy.slip_ <= 0.0) {
                return ahead;
            }
            const auto left = rng.bits(1) - Ops::Ints::all(1);
            return Pairs::select(slips(rng), {{Ops::negate(left, ahead.axes[1]), Ops::negate(~left, ahead.axes[0])}},
                                 ahead);
        }

        LaneChance<Target> slips;
        const Follow& policy;
    };
};

} // namespace detail
} // namespace cellwise::walk
