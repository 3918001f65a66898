// For each row of a box, where its probability comes from in a step.
#pragma once

#include <cellwise/walk/detail/exact/box.hpp>
#include <cellwise/walk/detail/exact/stencil_row.hpp>
#include <cellwise/walk/detail/listed_moves.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::walk::detail {

template <LatticeSpace S>
class StencilPlan {
    static constexpr std::size_t last = S::dimensions - 1;
    using Site = S::Site;

public:
    /// A move from another row, or from this one, of which a part goes past the end of the row.
    struct Crossing {
        std::ptrdiff_t from_row = 0; // relative to this one, in cells
        std::int64_t step = 0;
        double probability = 0.0;
    };

    struct Row {
        std::vector<StencilRow::Source> sources;
        std::vector<Crossing> crossings;
        double exits = 0.0; // the probability of being absorbed from this row along another axis
        bool is_prepared = false;
        std::vector<std::int64_t> targets; // their last coordinates
    };

    StencilPlan() = default;

    StencilPlan(const StepRules<S>& rules, const std::vector<ListedMove<S>>& moves,
                const PaddedLayout<S::dimensions>& layout)
        : stays(rules.walls != nullptr ? layout.size() : 0), rows_(static_cast<std::size_t>(layout.extent().rows)) {
        layout.box.for_each_row([&](const Site& first) {
            for (const auto& [offset, probability] : moves) {
                Site aim = first + offset;
                aim[last] = first[last];
                const Site landed = SpaceTraits<S>::fold(rules.space, aim);
                if (!layout.box.contains(landed)) {
                    rows_[static_cast<std::size_t>(layout.box.row_of(first))].exits += S::bounded ? probability : 0.0;
                    continue;
                }
                Row& row = rows_[static_cast<std::size_t>(layout.box.row_of(landed))];
                const auto from_row = static_cast<std::ptrdiff_t>(layout.at(first) - layout.at(landed));
                if (offset[last] >= -layout.padding && offset[last] <= layout.padding) {
                    row.sources.push_back({from_row - static_cast<std::ptrdiff_t>(offset[last]), probability});
                }
                if (S::bounded && offset[last] != 0) {
                    row.crossings.push_back({from_row, offset[last], probability});
                }
            }
        });
    }

    /// The row of `site`. Its walls and targets are found when the walk first reaches it.
    const Row& row(const StepRules<S>& rules, const std::vector<ListedMove<S>>& moves,
                   const PaddedLayout<S::dimensions>& layout, Site site) {
        Row& found = rows_[static_cast<std::size_t>(layout.box.row_of(site))];
        if (found.is_prepared || (rules.walls == nullptr && rules.targets == nullptr)) {
            return found;
        }
        found.is_prepared = true;
        for (site[last] = layout.box.low[last]; site[last] <= layout.box.high[last]; ++site[last]) {
            if (rules.is_wall(site)) {
                stays[layout.at(site)] = StencilRow::wall;
            } else if (rules.is_target(site)) {
                found.targets.push_back(site[last]);
            } else if (rules.walls != nullptr) {
                for (const auto& [offset, probability] : moves) {
                    const Site landed = SpaceTraits<S>::fold(rules.space, site + offset);
                    stays[layout.at(site)] += rules.space.contains(landed) && rules.is_wall(landed) ? probability : 0.0;
                }
            }
        }
        return found;
    }

    std::vector<double> stays; // as in `StencilRow`

private:
    std::vector<Row> rows_;
};

} // namespace cellwise::walk::detail
