// Numbers the sites that a walk reaches, in any space, and lists where a step leads from each.
#pragma once

#include <cellwise/detail/state_index.hpp>
#include <cellwise/walk/detail/exact/shared.hpp>
#include <cellwise/walk/detail/listed_moves.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

namespace cellwise::walk::detail {

struct Transition {
    static constexpr std::uint32_t absorbed = 0xffff'ffff;

    std::uint32_t next = 0;
    double probability = 0.0;
};

/// States are numbered in the order in which they are found, and state 0 is the start. If that is drawn, state 0 is no
/// site: it leads to the starts, in no time. So a restart is one transition, however many starts there are.
template <Space S>
class SiteNumbers {
public:
    using Site = S::Site;

    SiteNumbers(const StepRules<S>& rules, std::uint64_t most_states)
        : space_(rules.space), hub_(rules.starts != nullptr ? 1 : 0), most_states_(most_states) {
        constexpr std::int64_t most_in_array = 1 << 24; // 64 MB, which is wasted if walls keep the walk in a corner
        const auto [rows, cols] = rules.extent();
        if (cols > 0 && rows <= most_in_array / cols) {
            by_cell_.assign(rules.extent().size(), hashed_.absent);
        }
    }

    [[nodiscard]] std::size_t size() const { return hub_ + sites().size(); }
    [[nodiscard]] bool is_hub(std::size_t state) const { return state < hub_; }
    [[nodiscard]] const Site& site(std::size_t state) const { return sites()[state - hub_]; }

    /// `wanted` may be outside the space.
    [[nodiscard]] std::optional<std::size_t> find(const Site& wanted) const {
        std::uint32_t found = hashed_.find(wanted);
        if constexpr (FiniteSpace<S>) {
            if (!by_cell_.empty() && SpaceTraits<S>::contains(space_, wanted)) {
                found = by_cell_[index_of(space_, wanted)];
            }
        }
        return found == hashed_.absent ? std::nullopt : std::optional<std::size_t>(found + hub_);
    }

    std::uint32_t insert(const Site& found) {
        const std::uint32_t state = hub_ + (by_cell_.empty() ? hashed_.insert(found) : insert_by_cell(found));
        if (state >= most_states_) {
            fail<std::length_error>({"the walk can reach more than ", most_states_, " sites"});
        }
        return state;
    }

private:
    [[nodiscard]] const std::vector<Site>& sites() const { return by_cell_.empty() ? hashed_.states() : listed_; }

    std::uint32_t insert_by_cell([[maybe_unused]] const Site& found) {
        std::size_t cell = 0;
        if constexpr (FiniteSpace<S>) {
            cell = index_of(space_, found);
        }
        if (by_cell_[cell] == hashed_.absent) {
            by_cell_[cell] = static_cast<std::uint32_t>(listed_.size());
            listed_.push_back(found);
        }
        return by_cell_[cell];
    }

    S space_;
    std::uint32_t hub_;
    std::uint64_t most_states_;
    StateIndex<Site> hashed_;
    std::vector<std::uint32_t> by_cell_; // with `listed_`, this takes the place of `hashed_` in a finite space
    std::vector<Site> listed_;
};

/// Appends the transitions from `state`, for the step that starts at `time`. One that ends a walk has none.
template <Space S, class Policy>
void list_transitions(const StepRules<S>& rules, const Policy& policy, SiteNumbers<S>& numbers, std::size_t state,
                      std::uint64_t time, std::vector<Transition>& out) {
    if (numbers.is_hub(state)) {
        const std::vector<typename S::Site> starts = start_sites(rules);
        for (const auto& start : starts) {
            out.push_back({numbers.insert(start), 1.0 / static_cast<double>(starts.size())});
        }
        return;
    }
    WalkState<S> from = rules.state_at(numbers.site(state));
    if (rules.notice_dead_end(from); from.ending != Ending::none) {
        return;
    }
    const bool is_dead_end = rules.space.degree(from.position) <= 0;
    const double restart = is_dead_end && rules.dead_end == DeadEnd::restart ? 1.0 : rules.restart_probability;
    const auto add = [&out](std::uint32_t next, double probability) {
        if (probability > 0.0) {
            out.push_back({next, probability});
        }
    };
    add(0, restart);
    if (is_dead_end) {
        return add(static_cast<std::uint32_t>(state), 1.0 - restart);
    }
    for (const auto& [move, probability] : listed_moves(policy, rules.space, from.position, time)) {
        if (probability * (1.0 - restart) > 0.0) {
            WalkState<S> to = from;
            rules.advance(to, move);
            add(to.ending == Ending::absorbed ? Transition::absorbed : numbers.insert(to.position),
                probability * (1.0 - restart));
        }
    }
}

} // namespace cellwise::walk::detail
