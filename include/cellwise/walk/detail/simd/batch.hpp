// Sixteen walks on a lattice that step together, each in a lane of a vector.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/walk/detail/schedule/walk_queue.hpp>
#include <cellwise/walk/detail/simd/lane_path.hpp>
#include <cellwise/walk/detail/simd/lane_sites.hpp>
#include <cellwise/walk/detail/step_rules.hpp>
#include <cellwise/walk/observer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cellwise::walk::detail {

/// Advances a block of steps at a time. It lists the cells that the block visited and caught on, and leaves the
/// counting to its caller.
template <VectorPolicy Policy, VectorLattice S, ObserverNeeds Needs>
class Batch {
    using Traits = PolicyTraits<Policy>;
    using Geometry = SpaceTraits<S>;
    static constexpr std::size_t dimensions = S::dimensions;

public:
    using Walks = LaneWalks<S>;

    /// A block's lists of cells then stay in the L1 cache.
    static constexpr std::uint64_t longest_block = 256;

    /// Whether the kernel has all the rules, and every number in a block fits 32 bits.
    static bool fits(const StepRules<S>& rules, const Policy& policy) {
        bool fit =
            rules.restart_probability <= 0.0 && !rules.checks_corners() && Traits::reach(policy) <= longest_reach;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            fit = fit && Geometry::side(rules.space, axis) <= Walks::exact_range;
        }
        // A `BitGrid` pads each row to whole words, by up to 63 bits.
        const auto [rows, cols] = rules.extent();
        return fit && (!numbers_cells(rules) || rows < (std::int64_t{1} << 31) / (cols + 63));
    }

    Batch(const StepRules<S>& rules, const Policy& policy, std::uint64_t seed)
        : rules_(rules), policy_(policy), walls_(rules.walls, rules), targets_(rules.targets, rules),
          can_catch_(rules.can_catch()), is_bare_(rules.is_bare()), numbers_cells_(numbers_cells(rules)),
          starts_on_target_(rules.is_target(rules.start)), reach_(Traits::reach(policy)), seed_(seed),
          step_family_(seed, 0), catch_family_(seed, 1) {
        for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
            walks.set_start(lane, rules.start);
        }
    }

    /// Whether a walk can end before its last step.
    [[nodiscard]] bool can_end() const {
        return Geometry::absorbs || Needs.returns || rules_.until_return || rules_.targets != nullptr;
    }

    /// Puts new walks on their starts, in place of any that it holds.
    void start(const Claim& claim) {
        walks.step_streams.start(step_family_, claim.first);
        if (is_catching()) {
            walks.catch_streams.start(catch_family_, claim.first);
        }
        const auto walking = static_cast<std::uint32_t>(starts_on_target_ ? 0 : claim.count);
        const auto [first, ticket, count] = claim; // which no store can change
        for (std::uint32_t lane = 0; lane < batch_lanes; ++lane) {
            walks.walking[lane] = lane < walking ? -1 : 0;
            walks.number[lane] = first + lane;
            walks.ticket[lane] = ticket + lane;
        }
        for (std::size_t lane = 0; rules_.starts != nullptr && lane < count; ++lane) {
            const WalkState<S> drawn = rules_.first_state(seed_, first + lane);
            walks.set_start(lane, drawn.start);
            walks.walking[lane] = drawn.ending == Ending::none ? -1 : 0;
        }
        walks.at = walks.home;
        if constexpr (Geometry::periodic || !S::bounded) {
            walks.excess = {};
        }
        if constexpr (Needs.catch_totals) {
            walks.catches = {};
        }
        walks.memory.fill(Traits::first_memory(policy_));
        walks.occupied = (1U << claim.count) - 1;
        resume_at(0);
    }

    /// Sets the time, for walks that have already taken so many steps in another batch.
    void resume_at(std::uint64_t time) {
        time_ = block_start_ = time;
        taken_ = {};
        absorbed_ = {};
    }

    /// Takes up to `longest_block` steps on `kernel`, which must have vectors.
    void advance(Kernel kernel, std::uint64_t steps) {
        CELLWISE_ASSERT(steps <= longest_block && kernel != Kernel::scalar, "a block must fit the lists of cells");
        dispatch(kernel, [&]<class Target>(Target) {
            if constexpr (Target::bytes > 8) {
                advance_on<Target>(steps);
            }
        });
        if (!S::bounded && time_ > static_cast<std::uint64_t>(Walks::exact_range / reach_)) {
            walks.spill();
        }
        for (std::size_t lane = 0; time_ >= first_overflow_check && lane < batch_lanes; ++lane) {
            StepRules<S>::check_strayed(rules_.displacement(state(lane)));
        }
    }

    template <class Target>
    CELLWISE_INLINE void advance_on(std::uint64_t steps) {
        using Ops = LaneOps<Target>;
        visits_end_ = visited_.data();
        catches_end_ = caught_.data();
        path.width = Ops::size;
        for (std::size_t lane = 0; lane < batch_lanes; lane += Ops::size) {
            if (Ops::any_negative(Ops::Ints::load(&walks.walking[lane]))) {
                is_bare_ ? advance_vector<Target, true>(lane, steps) : advance_vector<Target, false>(lane, steps);
            }
        }
        block_start_ = time_;
        time_ += steps;
    }

    [[nodiscard]] std::uint64_t time() const { return time_; }
    [[nodiscard]] std::span<const std::int32_t> visited_cells() const { return {visited_.data(), visits_end_}; }
    [[nodiscard]] std::span<const std::int32_t> catch_cells() const { return {caught_.data(), catches_end_}; }

    /// A bit for each lane whose walk ended in the last block, or at the start.
    [[nodiscard]] unsigned ended() const {
        unsigned walking = 0;
        CELLWISE_UNROLL
        for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
            walking |= static_cast<unsigned>(walks.walking[lane]) & 1U << lane;
        }
        return walks.occupied & ~walking;
    }

    /// The walk so far, in a lane that was occupied in the last block.
    [[nodiscard]] CELLWISE_INLINE SummaryIn<S> summary(std::size_t lane) const {
        return summary_of(rules_, walks.number[lane], state(lane), walks.catches[lane]);
    }

    Walks walks;
    LanePath path; // which the caller must point at enough memory, if it is needed

private:
    /// In a box, the steps of a whole block then sum to at most 2^30, and without edges to `exact_range`.
    static constexpr std::int64_t longest_reach = S::bounded ? 1 << 22 : 1 << 21;
    /// Until this time, a displacement is at most 2^60 even if every step was the longest.
    static constexpr std::uint64_t first_overflow_check = std::uint64_t{1} << 38;
    static constexpr std::size_t summed_axes = Geometry::periodic ? dimensions : 0;
    static constexpr bool needs_cell_index = Needs.visited_cells || Needs.catch_cells || Traits::reads_cell;

    static bool numbers_cells(const StepRules<S>& rules) {
        return needs_cell_index || rules.catch_grids != nullptr ||
               (rules.walls != nullptr && rules.walls->has_bits()) ||
               (rules.targets != nullptr && rules.targets->has_bits());
    }

    [[nodiscard]] bool is_catching() const { return Needs.catches() && can_catch_; }

    [[nodiscard]] CELLWISE_INLINE WalkState<S> state(std::size_t lane) const {
        WalkState<S> now{walks.site(walks.at, lane), walks.start[lane]};
        for (std::size_t axis = 0; Geometry::periodic && axis < dimensions; ++axis) {
            now.unwrapped[axis] = walks.excess[axis][lane];
        }
        now.time = block_start_ + static_cast<std::uint64_t>(taken_[lane]);
        // A walk that starts on a target takes no step, so one that ends on its start after a step has returned.
        now.ending = walks.walking[lane] != 0                     ? Ending::none
                     : Geometry::absorbs && absorbed_[lane] != 0  ? Ending::absorbed
                     : now.time != 0 && now.position == now.start ? Ending::returned
                                                                  : Ending::arrived;
        return now;
    }

    template <class Target, bool Bare>
    CELLWISE_INLINE void advance_vector(std::size_t lane, std::uint64_t steps) {
        using Ops = LaneOps<Target>;
        using Ints = typename Ops::Ints;
        using Points = LanePoints<Target, dimensions>;
        constexpr bool may_end = !Bare || Geometry::absorbs || Needs.returns;
        // Local copies stay in registers, where members would be read again after every store.
        const bool catching = is_catching();
        const typename Traits::template VectorForm<Target, dimensions> policy(policy_);
        const LaneChance<Target> catches_anywhere(rules_.catch_everywhere);
        const LaneBox<S, Target> box(rules_.space, reach_, needs_cell_index || (!Bare && numbers_cells_));
        LaneStream<Target> step_rng(walks.step_streams, lane);
        LaneStream<Target> catch_rng(walks.catch_streams, lane);
        Points at = Points::load(walks.at, lane);
        LaneView<Target> view{box.cell(at), Ints::load(&walks.memory[lane]), time_};
        Ints walking = Ints::load(&walks.walking[lane]);
        Ints taken = Ints::all(may_end ? 0 : static_cast<std::int32_t>(steps));
        Ints absorbed{};
        Ints catches{};
        Points unwrapped{};
        std::int32_t* visits_end = visits_end_;
        std::int32_t* catches_end = catches_end_;
        [[maybe_unused]] std::int32_t* const codes = path.codes + lane * path.steps;

        for (const std::uint64_t end = time_ + steps; view.time != end; ++view.time) {
            Points step = policy(step_rng, view);
            if constexpr (may_end) {
                taken = taken - walking;
                if constexpr (Geometry::absorbs) {
                    absorbed = absorbed | (walking & box.outside(at + step));
                    walking = walking & ~absorbed;
                }
                step = step & walking;
            }
            Points landed = box.fold(at + step);
            if (!Bare && rules_.walls != nullptr) {
                const Ints blocked = walls_.contain(box, landed, walks, lane);
                landed = Points::select(blocked, at, landed);
                step = step & ~blocked;
            }
            const Points moved = Geometry::periodic || !S::bounded ? step : landed - at;
            at = landed;
            view.cell = box.cell(at);
            unwrapped = unwrapped + moved; // The compiler drops each sum that is not stored.
            if constexpr (Needs.visited_cells) {
                visits_end = Ops::append(visits_end, view.cell, walking);
            }
            Ints caught{};
            if (catching) [[likely]] {
                const bool by_cell = !Bare && S::bounded && rules_.catch_grids != nullptr;
                caught = walking & (by_cell ? catch_by_cell(catch_rng, view) : catches_anywhere(catch_rng));
                catches = catches - caught;
                if constexpr (Needs.catch_cells) {
                    catches_end = Ops::append(catches_end, view.cell, caught);
                }
            }
            if constexpr (Needs.path) {
                StepCode<dimensions>::pack(moved, caught).store(codes + view.time * Ops::size);
            }
            if (!Bare && rules_.targets != nullptr) {
                walking = walking & ~targets_.contain(box, at, walks, lane);
            }
            if (Needs.returns || (!Bare && rules_.until_return)) {
                walking = walking & ~at.equals(S::bounded ? Points::load(walks.home, lane) : Points{});
            }
            if (may_end && !Ops::any_negative(walking)) {
                break;
            }
        }

        step_rng.store();
        catch_rng.store();
        at.store(walks.at, lane);
        view.memory.store(&walks.memory[lane]);
        walking.store(&walks.walking[lane]);
        taken.store(&taken_[lane]);
        absorbed.store(&absorbed_[lane]);
        add_totals(lane, catches, unwrapped);
        visits_end_ = visits_end;
        catches_end_ = catches_end;
    }

    template <class Target>
    CELLWISE_INLINE auto catch_by_cell(LaneStream<Target>& rng, const LaneView<Target>& view) const {
        const double* probabilities = rules_.catch_grids->at(view.time).data();
        const auto digits = [probabilities](std::int32_t cell) { return leading_digits(probabilities[cell]); };
        return rng.chance(LaneOps<Target>::map(view.cell, digits), probabilities, view.cell);
    }

    template <class Points>
    CELLWISE_INLINE void add_totals(std::size_t lane, const typename Points::Ints& catches, const Points& unwrapped) {
        if (Needs.catch_totals) {
            add_lanes(&walks.catches[lane], catches);
        }
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != summed_axes; ++axis) {
            add_lanes(&walks.excess[axis][lane], unwrapped.axes[axis]);
        }
    }

    template <class Total, std::size_t N>
    CELLWISE_INLINE static void add_lanes(Total* totals, const Lanes<std::int32_t, N>& lanes) {
        std::array<std::int32_t, N> values;
        lanes.store(values.data());
        for (std::size_t i = 0; i < N; ++i) {
            totals[i] += static_cast<Total>(values[i]);
        }
    }

    using Cells = std::array<std::int32_t, (longest_block + 1) * batch_lanes>;

    PerLane<std::int32_t> taken_{};    // the steps that each walk took in the last block
    PerLane<std::int32_t> absorbed_{}; // a mask
    Cells visited_;
    Cells caught_;
    std::int32_t* visits_end_ = visited_.data();
    std::int32_t* catches_end_ = caught_.data();
    const StepRules<S>& rules_;
    const Policy& policy_;
    LaneSites<S> walls_;
    LaneSites<S> targets_;
    bool can_catch_;
    bool is_bare_;
    bool numbers_cells_;
    bool starts_on_target_;
    std::int64_t reach_;
    std::uint64_t seed_;
    StreamFamily step_family_;
    StreamFamily catch_family_;
    std::uint64_t block_start_ = 0;
    std::uint64_t time_ = 0;
};

} // namespace cellwise::walk::detail
