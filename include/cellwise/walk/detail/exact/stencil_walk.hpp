// Follows a distribution on a lattice as a stencil, where the moves are the same everywhere.
#pragma once

#include <cellwise/walk/detail/exact/box.hpp>
#include <cellwise/walk/detail/exact/stencil_row.hpp>
#include <cellwise/walk/detail/listed_moves.hpp>
#include <cellwise/walk/expectation.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// Each cell gathers from the cells that move to it without crossing an edge. The few moves that do cross one are then
/// taken one by one. A step costs by the box that the walk has reached. Without edges, the arrays grow with that box.
template <LatticeSpace S>
class StencilWalk {
    static constexpr std::size_t dimensions = S::dimensions;
    static constexpr std::size_t last = dimensions - 1;
    using Site = S::Site;
    using Region = Box<dimensions>;

public:
    StencilWalk(const StepRules<S>& rules, std::vector<ListedMove<S>> moves, std::uint64_t steps, Kernel kernel)
        : rules_(rules), moves_(std::move(moves)), starts_(start_sites(rules)), steps_(steps), kernel_(kernel) {
        std::erase_if(moves_, [](const ListedMove<S>& move) { return move.probability <= 0.0; });
        Region box = Region::none();
        if constexpr (S::bounded) {
            checked_extent(rules.extent(), 3 * sizeof(double));
            box = {{}, SpaceTraits<S>::site(rules.space, {rules.extent().rows - 1, rules.extent().cols - 1})};
        }
        for (auto& [offset, probability] : moves_) {
            probability *= 1.0 - rules.restart_probability;
            if (!S::bounded || Region{Site{} - (box.high - Site{}), box.high}.contains(Site{} + offset)) {
                gathered_.push_back({offset, probability});
                reach_ = reach_.with({Site{} + offset, Site{} + offset});
            }
        }
        for (const Site& start : starts_) {
            box = box.with({start, start});
        }
        lay_out(box);
    }

    /// Puts the walk on its start.
    Endings begin() {
        for (const Site& start : starts_) {
            deposit(start, 1.0 / static_cast<double>(starts_.size()));
        }
        next_support_.for_each_row(
            [&](const Site& first) { std::fill_n(&visits_[layout_.at(first)], next_support_.side(last), 0.0); });
        return settle(false);
    }

    Endings step(std::uint64_t time) {
        Region reached{support_.low + (reach_.low - Site{}), support_.high + (reach_.high - Site{})};
        if (!S::bounded && reached.with(layout_.box) != layout_.box) {
            grow(reached, steps_ - time - 1);
        }
        next_support_ = next_support_.with(reached.cut_to(layout_.box)); // It still holds the step before last.
        next_support_.for_each_row([&](const Site& first) { gather(first); });
        const double absorbed = S::bounded ? cross_edges() : 0.0;
        if (rules_.restart_probability > 0.0) {
            const double each = survival() * rules_.restart_probability / static_cast<double>(starts_.size());
            for (const Site& start : starts_) {
                deposit(start, each);
            }
        }
        if (rules_.catch_grids != nullptr) {
            next_support_.for_each_site([&](const Site& site) {
                catches_[layout_.at(site)] += next_[layout_.at(site)] * rules_.catch_probability(site, time);
            });
        }
        Endings endings = settle(rules_.until_return);
        endings.absorbed = absorbed;
        return endings;
    }

    [[nodiscard]] bool over() const { return support_.empty(); }

    [[nodiscard]] double survival() const {
        double sum = 0.0;
        support_.for_each_row([&](const Site& first) {
            const double* const row = &walking_[layout_.at(first)];
            sum += std::reduce(row, row + support_.side(last));
        });
        return sum;
    }

    void finish(ExpectationAt<Site>& result) {
        next_ = stays_ = {};
        for (const auto& [site, mass] : ended_) {
            walking_[layout_.at(site)] += mass;
        }
        result.distribution = to_grid(std::move(walking_));
        result.visits = to_grid(std::move(visits_));
        result.catches = rules_.catch_grids != nullptr ? to_grid(std::move(catches_)) : result.visits;
        for (double& catches : result.catches) {
            catches *= rules_.catch_grids != nullptr ? 1.0 : rules_.catch_everywhere;
        }
        result.locate = [cells = PaddedLayout<dimensions>{layout_.box}](const Site& site) {
            return cells.box.contains(site) ? std::optional(cells.at(site)) : std::nullopt;
        };
    }

private:
    /// Of a lattice without edges. They take about 4 GB.
    static constexpr double most_sites = 1 << 27;

    struct Target {
        Site site;
        std::size_t at;
    };

    /// Moves the arrays to a box that holds the old one.
    void lay_out(const Region& box) {
        const PaddedLayout<dimensions> old =
            std::exchange(layout_, {box, (std::max)(-reach_.low[last], reach_.high[last])});
        double sites = 1.0;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            sites *= static_cast<double>(box.high[axis]) - static_cast<double>(box.low[axis]) + 1 +
                     static_cast<double>(axis == last ? layout_.padding : 0);
        }
        if (!S::bounded && sites > most_sites) {
            fail<std::length_error>(
                {"an exact answer would need about ", sites, " sites, and without edges the limit is 2^27"});
        }
        next_ = stays_ = {};
        for (std::vector<double>* const array : {&walking_, &visits_}) {
            const std::vector<double> before = std::exchange(*array, std::vector<double>(layout_.size()));
            old.box.for_each_row([&](const Site& first) {
                std::copy_n(&before[old.at(first)], old.box.side(last), &(*array)[layout_.at(first)]);
            });
        }
        next_.resize(layout_.size());
        stays_.resize(rules_.walls != nullptr ? layout_.size() : 0);
        catches_.resize(rules_.catch_grids != nullptr ? layout_.size() : 0);
        next_support_ = Region::none();
        is_prepared_.assign(static_cast<std::size_t>(layout_.extent().rows), false);
        targets_.clear();
    }

    /// Leaves room for more steps, so that all the copying costs a few steps' time.
    void grow(Region reached, std::uint64_t steps_left) {
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            const double spare = 8 + static_cast<double>(layout_.box.side(axis)) / (4 * dimensions);
            const auto room = [&](std::int64_t step) {
                return static_cast<std::int64_t>(
                    (std::min)(spare, static_cast<double>(step) * static_cast<double>(steps_left)));
            };
            reached.low[axis] -= room(-reach_.low[axis]);
            reached.high[axis] += room(reach_.high[axis]);
        }
        lay_out(reached.with(layout_.box));
    }

    /// Finds the walls and targets in a row, when the walk first reaches it.
    void prepare_row(Site site) {
        const auto row = static_cast<std::size_t>(layout_.box.row_of(site));
        if (is_prepared_[row] || (rules_.walls == nullptr && rules_.targets == nullptr)) {
            return;
        }
        is_prepared_[row] = true;
        for (site[last] = layout_.box.low[last]; site[last] <= layout_.box.high[last]; ++site[last]) {
            if (rules_.is_wall(site)) {
                stays_[layout_.at(site)] = StencilRow::wall;
            } else if (rules_.is_target(site)) {
                targets_.push_back({site, layout_.at(site)});
            } else if (rules_.walls != nullptr) {
                for (const auto& [offset, probability] : gathered_) {
                    const bool bumps = rules_.space.contains(site + offset) && rules_.is_wall(site + offset);
                    stays_[layout_.at(site)] += bumps ? probability : 0.0;
                }
            }
        }
    }

    void gather(const Site& first) {
        prepare_row(first);
        sources_.clear();
        for (const auto& [offset, probability] : gathered_) {
            if (const Site from = first - offset; support_.contains(from, last)) {
                sources_.push_back({&walking_[layout_.at(from)], probability});
            }
        }
        const std::size_t at = layout_.at(first);
        StencilRow{sources_,   &walking_[at], stays_.empty() ? nullptr : &stays_[at],
                   &next_[at], &visits_[at],  static_cast<std::size_t>(next_support_.side(last))}
            .run(kernel_);
    }

    /// Takes the moves that aim past an edge, and returns the probability that is absorbed.
    double cross_edges() {
        double absorbed = 0.0;
        for (const ListedMove<S>& move : moves_) {
            // Peels the support down to the sites from which this move stays inside, one face at a time.
            Region rest = support_;
            for (std::size_t axis = 0; axis < dimensions; ++axis) {
                Region face = rest;
                if (const std::int64_t step = move.offset[axis]; step < 0) {
                    face.high[axis] = (std::min)(face.high[axis], -step - 1);
                    rest.low[axis] = (std::max)(rest.low[axis], -step);
                } else {
                    face.low[axis] = (std::max)(face.low[axis], layout_.box.high[axis] - step + 1);
                    rest.high[axis] = (std::min)(rest.high[axis], layout_.box.high[axis] - step);
                }
                face.for_each_site([&](const Site& site) {
                    if (const double mass = walking_[layout_.at(site)] * move.probability; mass > least_mass) {
                        WalkState<S> state{site, site};
                        rules_.advance(state, move.offset);
                        state.ending == Ending::absorbed ? void(absorbed += mass) : deposit(state.position, mass);
                    }
                });
            }
        }
        return absorbed;
    }

    void deposit(const Site& site, double mass) {
        if (mass <= least_mass) {
            return;
        }
        prepare_row(site);
        if (!next_support_.contains(site)) {
            next_support_ = next_support_.with({site, site});
        }
        next_[layout_.at(site)] += mass;
        visits_[layout_.at(site)] += mass;
    }

    /// Makes `next_` the present, less what has ended.
    Endings settle(bool returns) {
        std::swap(walking_, next_);
        std::swap(support_, next_support_);
        const auto end_on = [this](const Site& site, std::size_t at) {
            if (walking_[at] > 0.0) {
                ended_[site] += walking_[at];
            }
            return std::exchange(walking_[at], 0.0);
        };
        Endings endings;
        for (const auto& [site, at] : targets_) {
            endings.arrived += end_on(site, at);
        }
        endings.returned = returns ? end_on(rules_.start, layout_.at(rules_.start)) : 0.0;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            while (!support_.empty() && is_zero_at(axis, support_.low[axis])) {
                ++support_.low[axis];
            }
            while (!support_.empty() && is_zero_at(axis, support_.high[axis])) {
                --support_.high[axis];
            }
        }
        return endings;
    }

    /// Whether the distribution is 0 wherever that coordinate is `x`.
    [[nodiscard]] bool is_zero_at(std::size_t axis, std::int64_t x) const {
        Region face = support_;
        face.low[axis] = face.high[axis] = x;
        return face.all_rows([&](const Site& first) {
            const double* const row = &walking_[layout_.at(first)];
            return std::all_of(row, row + face.side(last), [](double mass) { return mass <= 0.0; });
        });
    }

    [[nodiscard]] Grid<double> to_grid(std::vector<double>&& padded) const {
        const std::vector<double> array = std::move(padded);
        Grid<double> grid(layout_.extent());
        double* out = grid.data();
        layout_.box.for_each_row(
            [&](const Site& first) { out = std::copy_n(&array[layout_.at(first)], grid.cols(), out); });
        return grid;
    }

    const StepRules<S>& rules_;
    std::vector<ListedMove<S>> moves_;
    std::vector<ListedMove<S>> gathered_; // those that are shorter than the box
    std::vector<Site> starts_;
    std::uint64_t steps_;
    Kernel kernel_;
    Region reach_; // holds the origin and the offsets of `gathered_`
    PaddedLayout<dimensions> layout_{Region::none()};
    std::vector<double> walking_; // 0 outside `support_`
    std::vector<double> next_;    // 0 outside `next_support_`
    std::vector<double> visits_;
    std::vector<double> catches_;
    std::vector<double> stays_;
    Region support_ = Region::none();
    Region next_support_ = Region::none();
    std::vector<bool> is_prepared_;
    std::vector<Target> targets_;
    std::map<Site, double> ended_;
    std::vector<StencilRow::Source> sources_;
};

} // namespace cellwise::walk::detail
