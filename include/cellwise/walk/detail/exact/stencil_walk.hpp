// Follows a distribution on a lattice as a stencil, where the moves are the same everywhere.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/exact/stencil_plan.hpp>
#include <cellwise/walk/expectation.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// A pass takes several steps, each a few rows behind the one before, so that a row is read from memory once for all
/// of them. It costs by the box that the walk has reached. Without edges, the arrays grow with that box.
template <LatticeSpace S>
class StencilWalk {
    static constexpr std::size_t dimensions = S::dimensions;
    static constexpr std::size_t last = dimensions - 1;
    using Geometry = SpaceTraits<S>;
    static constexpr FoldKind edge_kind = fold_kind<typename Geometry::EdgeType>;
    using Site = S::Site;
    using Region = Box<dimensions>;
    using Counts = StencilRow::Counts;
    using Plan = StencilPlan<S>;
    static constexpr std::size_t page_bytes = 4096;
    using CellArray = AlignedBuffer<double, page_bytes>;

public:
    /// Unless `sums`, what it reports has no `survival`.
    StencilWalk(const StepRules<S>& rules, std::vector<ListedMove<S>> moves, std::uint64_t steps, bool sums,
                Kernel kernel)
        : rules_(rules), moves_(std::move(moves)), starts_(start_sites(rules)), steps_(steps),
          sums_(sums || rules.restart_probability > 0.0), kernel_(kernel) {
        std::erase_if(moves_, [](const ListedMove<S>& move) { return move.probability <= 0.0; });
        for (auto& [offset, probability] : moves_) {
            probability *= 1.0 - rules.restart_probability;
            reach_ = reach_.with({Site{} + offset, Site{} + offset});
        }
        Region box = Region::none();
        for (const Site& start : starts_) {
            box = box.with({start, start});
        }
        if constexpr (S::bounded) {
            const auto [rows, cols] = checked_extent(rules.extent(), 3 * sizeof(double));
            box = {{}, Geometry::site(rules.space, {rows - 1, cols - 1})};
            for (std::size_t axis = 0; axis < dimensions; ++axis) { // A reflection can turn a step round.
                reach_.high[axis] = (std::min)((std::max)(reach_.high[axis], -reach_.low[axis]), box.side(axis));
                reach_.low[axis] = -reach_.high[axis];
            }
        }
        lay_out(box);
    }

    /// A restart needs the sum of the whole step before it.
    [[nodiscard]] std::size_t longest_pass() const { return rules_.restart_probability > 0.0 ? 1 : longest_exact_pass; }

    /// Puts the walk on its start.
    StepTotals begin() {
        StepTotals totals;
        add_to_starts(1.0, std::nullopt, totals);
        return totals;
    }

    /// Takes a step for each of `totals`, and fills that in.
    void step(std::uint64_t time, std::span<StepTotals> totals) {
        const double restarting = survival_ * rules_.restart_probability;
        const std::size_t lag = prepare_pass(time, totals.size());
        for (std::size_t front = 0; front < rows_.size() + lag * (totals.size() - 1); ++front) {
            for (std::size_t k = 0; k < totals.size() && k * lag <= front; ++k) {
                if (front - k * lag < rows_.size()) {
                    const Counts counts = k % 2 == 1               ? Counts::now_and_next
                                          : k + 1 == totals.size() ? Counts::next
                                                                   : Counts::none;
                    step_row(rows_[front - k * lag], counts, time + k, totals[k]);
                }
            }
        }
        if (totals.size() % 2 != 0) {
            std::swap(walking_, next_);
        }
        next_support_ = trimmed(support_, next_);
        support_ = trimmed(support_, walking_);
        add_to_starts(restarting, time, totals.back());
    }

    [[nodiscard]] bool over() const { return support_.empty(); }

    void finish(ExpectationAt<Site>& result) {
        next_ = {};
        plan_ = {};
        for (const auto& [site, mass] : ended_) {
            walking_[layout_.at(site)] += mass;
        }
        result.distribution = to_grid(std::move(walking_));
        result.visits = to_grid(std::move(visits_));
        result.catches = rules_.catch_grids != nullptr ? to_grid(std::move(catches_)) : result.visits;
        for (double& catches : result.catches) {
            catches *= rules_.catch_grids != nullptr ? 1.0 : rules_.catch_everywhere;
        }
        Access::locator(result) = [box = layout_.box, extent = layout_.extent()](const Site& site) {
            return box.contains(site) ? std::optional(extent.index({box.row_of(site), site[last] - box.low[last]}))
                                      : std::nullopt;
        };
    }

private:
    /// The limit on a lattice without edges. So many sites take about 4 GB.
    static constexpr double most_sites = 1 << 27;
    /// The three busy arrays start a third of a page apart, on cache lines, since a load waits for any store just
    /// before it whose address ends in the same 12 bits.
    static constexpr std::size_t stagger = page_bytes / 3 / 64 * 64;

    /// The part of a row that a pass computes.
    struct Span {
        Site first;
        std::size_t at;
        const Plan::Row* row;
    };

    static void check_size(double sites) {
        if (!S::bounded && sites > most_sites) {
            fail<std::length_error>(
                {"an exact answer would need about ", sites, " sites, and without edges the limit is 2^27"});
        }
    }

    /// Moves the arrays to a box that holds the old one.
    void lay_out(const Region& box) {
        const PaddedLayout<dimensions> old =
            std::exchange(layout_, {box, (std::max)(-reach_.low[last], reach_.high[last])});
        double sites = 1.0;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            sites *= static_cast<double>(box.side(axis)) + static_cast<double>(axis == last ? layout_.padding : 0);
        }
        check_size(sites);
        next_ = {};
        plan_ = {};
        for (std::size_t role = 0; CellArray* const array : {&walking_, &visits_}) {
            const CellArray before = std::exchange(*array, CellArray(layout_.size(), stagger * role++));
            old.box.for_each_row([&](const Site& first) {
                std::copy_n(&before[old.at(first)], old.box.side(last), &(*array)[layout_.at(first)]);
            });
        }
        next_ = CellArray(layout_.size(), stagger * 2);
        catches_ = CellArray(rules_.catch_grids != nullptr ? layout_.size() : 0);
        next_support_ = Region::none();
        plan_ = Plan(rules_, moves_, layout_);
    }

    /// Leaves room for more steps, so that all the copying costs a few steps' time.
    void grow(Region reached, std::uint64_t steps_left) {
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            const double spare = static_cast<double>(layout_.box.side(axis)) / (4 * dimensions);
            const auto room = [&](std::int64_t step) {
                return static_cast<std::int64_t>(
                    (std::min)(spare, static_cast<double>(step) * static_cast<double>(steps_left)));
            };
            reached.low[axis] -= room(-reach_.low[axis]);
            reached.high[axis] += room(reach_.high[axis]);
        }
        lay_out(reached.with(layout_.box));
    }

    /// Widens the support to all that `count` steps can reach, and lists its rows. Returns how far in that list a row's
    /// sources can be.
    std::size_t prepare_pass(std::uint64_t time, std::size_t count) {
        bool is_local = true;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            check_size(static_cast<double>(reach_.side(axis)));
            support_.low[axis] += reach_.low[axis] * static_cast<std::int64_t>(count);
            support_.high[axis] += reach_.high[axis] * static_cast<std::int64_t>(count);
            const bool crosses = support_.low[axis] < 0 || support_.high[axis] > layout_.box.high[axis];
            if (S::bounded && crosses && (edge_kind == FoldKind::wrap || edge_kind == FoldKind::custom)) {
                support_.low[axis] = 0;
                support_.high[axis] = layout_.box.high[axis];
                is_local = is_local && axis == last;
            }
        }
        if (!S::bounded && support_.with(layout_.box) != layout_.box) {
            grow(support_, steps_ - time - count);
        }
        support_ = support_.cut_to(layout_.box).with(next_support_); // `next_` still holds an earlier step.
        support_.low[last] -= (support_.low[last] - layout_.box.low[last]) % line_cells;
        rows_.clear();
        support_.for_each_row([&](const Site& first) {
            rows_.push_back({first, layout_.at(first), &plan_.row(rules_, moves_, layout_, first)});
        });
        std::int64_t lag = 0;
        for (std::size_t axis = 0; axis != last; ++axis) {
            const std::int64_t reach = (std::max)(-reach_.low[axis], reach_.high[axis]);
            lag = lag * support_.side(axis) + (std::min)(reach, support_.side(axis) - 1);
        }
        return is_local ? static_cast<std::size_t>(lag) : rows_.size();
    }

    CELLWISE_INLINE void step_row(const Span& span, Counts counts, std::uint64_t time, StepTotals& totals) {
        const bool forwards = counts != Counts::now_and_next;
        const double* const from = &(forwards ? walking_ : next_)[span.at];
        double* const to = &(forwards ? next_ : walking_)[span.at];
        const auto cols = static_cast<std::size_t>(support_.side(last));
        const double* const stays = plan_.stays.empty() ? nullptr : &plan_.stays[span.at];
        const auto whole = static_cast<std::size_t>(whole_lines(support_.side(last)));
        StencilRow{span.row->sources, from, stays, to, &visits_[span.at], counts, whole}.run(kernel_);
        if (layout_.padding != 0 && support_.high[last] == layout_.box.high[last]) {
            std::fill_n(to + cols, line_cells, 0.0); // what the last vectors have put past the edge
        }
        if constexpr (S::bounded) {
            double absorbed = span.row->exits > 0.0 ? span.row->exits * std::reduce(from, from + cols) : 0.0;
            for (const auto& crossing : span.row->crossings) {
                absorbed += cross(crossing, from, to, span.at, counts);
            }
            totals.absorbed += absorbed;
        }
        Site site = span.first;
        for (std::size_t col = 0; rules_.catch_grids != nullptr && col < cols; ++col, ++site[last]) {
            catches_[span.at + col] += to[col] * rules_.catch_probability(site, time);
        }
        const auto end_on = [&](std::int64_t x) {
            site[last] = x;
            const auto col = static_cast<std::size_t>(x - span.first[last]);
            if (col >= cols || to[col] <= 0.0) {
                return 0.0;
            }
            visits_[span.at + col] += counts == Counts::none ? to[col] : 0.0; // The next step will not find it there.
            return end_walks(site, std::exchange(to[col], 0.0));
        };
        for (const std::int64_t target : span.row->targets) {
            totals.arrived += end_on(target);
        }
        if (rules_.until_return && Region{rules_.start, rules_.start}.contains(site, last)) {
            totals.returned += end_on(rules_.start[last]);
        }
        if (sums_) {
            totals.survival += std::reduce(to, to + cols);
        }
    }

    /// Takes a move from the cells where it goes past the end of the row. Returns the probability that is absorbed.
    double cross(const Plan::Crossing& move, const double* from, double* to, std::size_t at, Counts counts) {
        const std::int64_t first = support_.low[last];
        const std::int64_t side = layout_.box.side(last);
        const std::int64_t low = move.step < 0 ? first : (std::max)(first, side - move.step);
        const std::int64_t high = move.step < 0 ? (std::min)(support_.high[last], -move.step - 1) : support_.high[last];
        double absorbed = 0.0;
        for (std::int64_t x = low; x <= high; ++x) {
            const double mass = from[move.from_row + (x - first)] * move.probability;
            const std::int64_t landed = Geometry::fold(rules_.space, last, x + move.step);
            const std::size_t cell = at + static_cast<std::size_t>(landed - first);
            if (edge_kind == FoldKind::identity || landed < 0 || landed >= side) {
                absorbed += mass;
            } else if (mass > least_mass && (plan_.stays.empty() || plan_.stays[cell] >= 0.0)) {
                to[landed - first] += mass;
                visits_[cell] += counts != Counts::none ? mass : 0.0;
            }
        }
        return absorbed;
    }

    double end_walks(const Site& site, double mass) {
        ended_[site] += mass;
        return mass;
    }

    /// Shares `mass` among the starts: at the beginning, or as the step that starts at `time`.
    void add_to_starts(double mass, std::optional<std::uint64_t> time, StepTotals& totals) {
        const double each = mass / static_cast<double>(starts_.size());
        for (std::size_t i = 0; i < starts_.size() && each > least_mass; ++i) {
            const Site& start = starts_[i];
            const std::size_t at = layout_.at(start);
            visits_[at] += time ? each : 0.0;
            if (time && rules_.catch_grids != nullptr) {
                catches_[at] += each * rules_.catch_probability(start, *time);
            }
            if (rules_.is_target(start)) {
                totals.arrived += end_walks(start, each);
            } else if (time && rules_.until_return) {
                totals.returned += end_walks(start, each);
            } else {
                walking_[at] += each;
                totals.survival += each;
                support_ = support_.with({start, start});
            }
        }
        survival_ = totals.survival;
    }

    /// `box` without those of its faces where `array` is 0.
    [[nodiscard]] Region trimmed(Region box, const CellArray& array) const {
        const auto is_zero_at = [&](std::size_t axis, std::int64_t x) {
            Region face = box;
            face.low[axis] = face.high[axis] = x;
            return face.all_rows([&](const Site& first) {
                const double* const row = &array[layout_.at(first)];
                return std::all_of(row, row + face.side(last), [](double mass) { return mass <= 0.0; });
            });
        };
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            while (!box.empty() && is_zero_at(axis, box.low[axis])) {
                ++box.low[axis];
            }
            while (!box.empty() && is_zero_at(axis, box.high[axis])) {
                --box.high[axis];
            }
        }
        return box;
    }

    [[nodiscard]] Grid<double> to_grid(CellArray&& padded) const {
        const CellArray array = std::move(padded);
        Grid<double> grid(layout_.extent());
        double* out = grid.data();
        layout_.box.for_each_row(
            [&](const Site& first) { out = std::copy_n(&array[layout_.at(first)], grid.cols(), out); });
        return grid;
    }

    const StepRules<S>& rules_;
    std::vector<ListedMove<S>> moves_;
    std::vector<Site> starts_;
    std::uint64_t steps_;
    bool sums_;
    Kernel kernel_;
    Region reach_; // holds the origin, and where a step can land from there
    PaddedLayout<dimensions> layout_{Region::none(), 0};
    Plan plan_;
    CellArray walking_; // 0 outside `support_`
    CellArray next_;    // 0 outside `next_support_`
    CellArray visits_;
    CellArray catches_;
    Region support_ = Region::none();
    Region next_support_ = Region::none();
    std::vector<Span> rows_;
    std::map<Site, double> ended_;
    double survival_ = 0.0;
};

} // namespace cellwise::walk::detail
