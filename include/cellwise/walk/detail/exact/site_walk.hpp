// Follows a distribution site by site. It serves any space and policy.
#pragma once

#include <cellwise/walk/detail/exact/transitions.hpp>
#include <cellwise/walk/expectation.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// It lists a site's transitions when the walk first reaches it, or at every step if they may change with time.
template <Space S, class Policy>
class SiteWalk {
    using Site = S::Site;

public:
    SiteWalk(const StepRules<S>& rules, const Policy& policy)
        : rules_(rules), policy_(policy),
          changes_(MovesByPlace<Policy, S> &&
                   !(PolicyTraits<Policy>::built_in && PolicyTraits<Policy>::is_steady(policy))),
          numbers_(rules, FiniteSpace<S> ? Transition::absorbed - 1 : most_sites) {
        if (numbers_.is_hub(0)) {
            list_transitions(rules_, policy_, numbers_, 0, 0, starts_);
        } else {
            numbers_.insert(rules_.start);
        }
        grow();
        next_[0] = 1.0;
    }

    /// Puts the walk on its start.
    StepTotals begin() { return settle(false, 0); }

    [[nodiscard]] static std::size_t longest_pass() { return 1; }

    void step(std::uint64_t time, std::span<StepTotals> totals) {
        double absorbed = 0.0;
        for (std::size_t state = 0, known = walking_.size(); state < known; ++state) {
            const double mass = walking_[state];
            if (mass <= 0.0) {
                continue;
            }
            if (changes_ || rows_[state].end == 0) {
                list(state, time);
            }
            for (std::size_t i = rows_[state].begin; i < rows_[state].end; ++i) {
                const auto [to, probability] = transitions_[i];
                (to == Transition::absorbed ? absorbed : next_[to]) += mass * probability;
            }
        }
        totals[0] = settle(true, time);
        totals[0].absorbed = absorbed;
    }

    [[nodiscard]] bool over() const { return survival_ <= 0.0; }

    void finish(ExpectationAt<Site>& result) {
        const Extent extent = FiniteSpace<S> ? rules_.extent() : Extent{1, static_cast<std::int64_t>(numbers_.size())};
        result.distribution = result.visits = result.catches = Grid<double>(extent);
        for (std::size_t state = numbers_.is_hub(0) ? 1 : 0; state < numbers_.size(); ++state) {
            std::size_t index = state;
            if constexpr (FiniteSpace<S>) {
                index = index_of(rules_.space, numbers_.site(state));
            }
            result.distribution.data()[index] = walking_[state] + totals_[state].ended;
            result.visits.data()[index] = totals_[state].visits;
            result.catches.data()[index] = totals_[state].catches;
        }
        Access::locator(result) = [numbers = Shared(std::move(numbers_)), space = rules_.space](const Site& site) {
            const std::optional<std::size_t> state = numbers->find(site);
            if constexpr (FiniteSpace<S>) {
                return state ? std::optional(index_of(space, site)) : state;
            } else {
                return static_cast<void>(space), state;
            }
        };
    }

private:
    /// The limit in a space that is not finite. So many sites take over a gigabyte.
    static constexpr std::uint64_t most_sites = 1 << 23;

    struct Row {
        std::size_t begin = 0;
        std::size_t end = 0; // 0 until it has been listed
    };

    struct Totals {
        double visits = 0.0;
        double catches = 0.0;
        double ended = 0.0;
        Ending ending = Ending::none; // of a walk that stands there
    };

    void list(std::size_t state, std::uint64_t time) {
        if (changes_) {
            transitions_.clear();
        }
        const std::size_t first = transitions_.size();
        list_transitions(rules_, policy_, numbers_, state, time, transitions_);
        rows_[state] = {first, transitions_.size()};
        grow();
    }

    /// Makes room for the states that have been found.
    void grow() {
        for (std::size_t state = totals_.size(); state < numbers_.size(); ++state) {
            WalkState<S> there;
            if (!numbers_.is_hub(state)) {
                there = rules_.state_at(numbers_.site(state));
                rules_.notice_dead_end(there);
            }
            totals_.push_back({.ending = there.ending});
            walking_.push_back(0.0);
            next_.push_back(0.0);
            rows_.emplace_back();
        }
    }

    /// Moves `next_` to `walking_`, except what has ended.
    StepTotals settle(bool stepped, std::uint64_t time) {
        const double restarted = starts_.empty() ? 0.0 : std::exchange(next_[0], 0.0);
        for (const auto [to, probability] : starts_) {
            next_[to] += restarted * probability;
        }
        StepTotals endings;
        for (std::size_t state = 0; state < next_.size(); ++state) {
            const double mass = std::exchange(next_[state], 0.0);
            walking_[state] = 0.0;
            if (mass <= least_mass) {
                continue;
            }
            Totals& total = totals_[state];
            if (stepped) {
                total.visits += mass;
                total.catches += mass * rules_.catch_probability(numbers_.site(state), time);
            }
            const bool returns = stepped && state == 0 && rules_.until_return;
            if (total.ending == Ending::none && !returns) {
                walking_[state] = mass;
                endings.survival += mass;
            } else {
                total.ended += mass;
                endings.arrived += total.ending == Ending::arrived ? mass : 0.0;
                endings.returned += returns ? mass : 0.0;
            }
        }
        survival_ = endings.survival;
        return endings;
    }

    const StepRules<S>& rules_;
    const Policy& policy_;
    bool changes_;
    SiteNumbers<S> numbers_;
    std::vector<Transition> starts_; // from state 0, if the start is drawn
    std::vector<Transition> transitions_;
    std::vector<Row> rows_;
    std::vector<double> walking_;
    std::vector<double> next_;
    std::vector<Totals> totals_;
    double survival_ = 0.0;
};

} // namespace cellwise::walk::detail
