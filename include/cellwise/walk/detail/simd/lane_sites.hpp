// The vector form of walls and targets.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/simd/lane_boundary.hpp>
#include <cellwise/walk/detail/simd/lane_walks.hpp>
#include <cellwise/walk/detail/step_rules.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::walk::detail {

template <LatticeSpace S>
class LaneSites {
    static constexpr std::size_t dimensions = S::dimensions;
    using Coordinates = std::array<PerLane<std::int32_t>, dimensions>;

public:
    /// `set` may be null, and then must not be asked.
    LaneSites(const SiteSet<S>* set, const StepRules<S>& rules) : set_(set) {
        if (set == nullptr || set->listed().size() > SiteSet<S>::few || (!S::bounded && rules.starts != nullptr)) {
            return;
        }
        for (const auto& site : set->listed()) {
            const auto relative = site - (S::bounded ? typename S::Site{} : rules.start);
            if (!within<dimensions>(relative, LaneWalks<S>::exact_range)) {
                few_.clear();
                return;
            }
            few_.emplace_back();
            for (std::size_t axis = 0; axis < dimensions; ++axis) {
                few_.back()[axis].fill(static_cast<std::int32_t>(relative[axis]));
            }
        }
    }

    /// The mask of the lanes where `at` is in the set. They hold `walks` from `lane` on.
    template <class Target>
    CELLWISE_INLINE auto contain(const LaneBox<S, Target>& box, const LanePoints<Target, dimensions>& at,
                                 const LaneWalks<S>& walks, std::size_t lane) const {
        using Ops = LaneOps<Target>;
        using Ints = typename Ops::Ints;
        if (S::bounded && set_->bits().rows() != 0) {
            const auto words = set_->bits().words(0); // the other rows follow
            const Ints bit = box.row(at) * Ints::all(static_cast<std::int32_t>(64 * words.size())) + at.axes.back();
            const auto shifted = [data = words.data()](std::int32_t i) {
                return static_cast<std::int32_t>(data[i >> 6] >> (i & 63));
            };
            return Ints{} - (Ops::map(bit, shifted) & Ints::all(1));
        }
        Ints found{};
        for (const Coordinates& site : few_) {
            found = found | at.equals(LanePoints<Target, dimensions>::load(site, 0));
        }
        if (few_.empty()) {
            static constexpr PerLane<std::int32_t> bit_of_lane{1,   2,   4,    8,    16,   32,   64,    128,
                                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
            Coordinates stored;
            at.store(stored, lane);
            found = ~Ops::if_zero(Ints::all(look_up(stored, walks, lane, Ops::size)) & Ints::load(bit_of_lane.data()));
        }
        return found;
    }

private:
    CELLWISE_NOINLINE std::int32_t look_up(const Coordinates& at, const LaneWalks<S>& walks, std::size_t first,
                                           std::size_t count) const {
        for (std::size_t i = 0; i < count; ++i) {
            sites_[i] = walks.site(at, first + i);
        }
        return static_cast<std::int32_t>(set_->find_without_bits({sites_.data(), count}));
    }

    const SiteSet<S>* set_;
    std::vector<Coordinates> few_; // in the lanes' coordinates, or empty if the set is not that simple
    mutable PerLane<typename S::Site> sites_{};
};

} // namespace cellwise::walk::detail
