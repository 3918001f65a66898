// A walk as a model for the solvers of decision processes.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/walk/detail/exact/transitions.hpp>
#include <cellwise/walk/walker.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace cellwise::walk {
namespace detail {

/// Converts to `mdp::Outcome`, which this module cannot name.
struct ChainOutcome {
    double probability = 0.0;
    std::uint32_t next_state = 0;
    bool takes_step = true;
    bool done = false;

    template <class Outcome>
        requires requires(Outcome outcome) { outcome.next_state, outcome.reward; }
    operator Outcome() const {
        return {probability, next_state, takes_step ? 1.0 : 0.0, done};
    }
};

} // namespace detail

/// The sites that a walker can reach, as an `mdp::Model` with one action that earns 1 for each step. So with a gamma of
/// 1, `mdp::solve` gives the mean steps until the walk ends, from each site, with a proven error. State 0 is the start
/// or, if that is drawn, stands for the draw. It takes 16 bytes a move.
template <Space S>
class MarkovChain {
public:
    using Site = S::Site;

    /// The moves are those of time 0. Throws as `exact` does, and `std::length_error` if the walk can reach more than
    /// `max_states` sites, as it can on a lattice with no edges, unless walls or targets enclose it.
    template <ListsMoves<S> Policy, class Where>
        requires std::same_as<detail::SpaceOf<Where>, S>
    explicit MarkovChain(const Walker<Policy, Where>& walker, std::uint64_t max_states = 5'000'000)
        : numbers_(detail::Access::rules(walker), max_states) {
        detail::check_ready(walker, 1);
        if (!detail::PolicyTraits<Policy>::is_steady(walker.policy())) {
            detail::fail({"a plan that changes with each step has no Markov chain"});
        }
        const auto& rules = detail::Access::rules(walker);
        if (!numbers_.is_hub(0)) {
            numbers_.insert(rules.start);
        }
        std::vector<detail::Transition> row;
        for (std::size_t state = 0; state < numbers_.size(); ++state) {
            row.clear();
            detail::list_transitions(rules, walker.policy(), numbers_, state, 0, row);
            for (const auto [next, probability] : row) {
                const bool absorbed = next == detail::Transition::absorbed;
                outcomes_.push_back({probability, absorbed ? static_cast<std::uint32_t>(state) : next,
                                     !numbers_.is_hub(state), absorbed || (next == 0 && rules.until_return)});
            }
            row_ends_.push_back(outcomes_.size());
        }
    }

    [[nodiscard]] std::size_t num_states() const { return row_ends_.size() - 1; }
    /// None on a target, or on a dead end that stops the walk.
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return outcomes(state, 0).empty() ? 0 : 1; }

    [[nodiscard]] std::span<const detail::ChainOutcome> outcomes(std::size_t state, std::size_t /*action*/) const {
        CELLWISE_ASSERT(state < num_states(), "the state must be in the chain");
        return std::span(outcomes_).subspan(row_ends_[state], row_ends_[state + 1] - row_ends_[state]);
    }

    [[nodiscard]] bool contains(const Site& site) const { return numbers_.find(site).has_value(); }

    /// A site's place in a solver's values. Throws `std::out_of_range` if the walk cannot reach it.
    [[nodiscard]] std::size_t index(const Site& site) const {
        if (!contains(site)) {
            detail::fail<std::out_of_range>({"the walk cannot reach ", detail::site_text(site)});
        }
        return *numbers_.find(site);
    }

    /// The inverse. Throws `std::out_of_range` if the state is no site.
    [[nodiscard]] Site site(std::size_t state) const {
        if (state >= num_states() || numbers_.is_hub(state)) {
            detail::fail<std::out_of_range>({"state ", state, " of the chain is not a site"});
        }
        return numbers_.site(state);
    }

private:
    detail::SiteNumbers<S> numbers_;
    std::vector<detail::ChainOutcome> outcomes_;
    std::vector<std::size_t> row_ends_{0};
};

template <class Policy, class Where>
MarkovChain(const Walker<Policy, Where>&, std::uint64_t = 0) -> MarkovChain<detail::SpaceOf<Where>>;

} // namespace cellwise::walk
