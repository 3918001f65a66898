// A model from your own state and action types, found by search.
#pragma once

#include <cellwise/detail/state_index.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/table_builder.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::mdp {
namespace detail {

using cellwise::detail::ElementOf;
using cellwise::detail::Iterable;
using cellwise::detail::StateIndex;

} // namespace detail

/// An `Outcome` whose next state is of your own type.
template <class State>
struct Transition {
    double probability = 1.0;
    State next_state{};
    double reward = 0.0;
    bool done = false;
};

template <class State, class... Rest>
Transition(double, State, Rest...) -> Transition<State>;

/// The limits that stop the search of an endless state space.
struct ExploreOptions {
    std::uint64_t max_states = 5'000'000;
    /// The most bytes that the model may hold, roughly. The default is fifty million transitions or more.
    std::uint64_t max_memory = std::uint64_t{1} << 30;
};

namespace detail {
template <class State, class Action>
struct Explorer;
} // namespace detail

/// What `explore` returns: a `TabularModel` that knows the state and the action behind each index.
template <class State, class Action>
class ExploredModel : public TabularModel {
public:
    /// A model with no states.
    ExploredModel() = default;

    /// Whether the search reached `state`.
    [[nodiscard]] bool contains(const State& state) const { return states_.find(state) != detail::no_index; }

    /// Where `state` is in a solver's values and policy. Throws `std::out_of_range` if the search did not reach it.
    [[nodiscard]] std::size_t index(const State& state) const {
        const detail::Index found = states_.find(state);
        if (found == detail::no_index) {
            detail::fail<std::out_of_range>({"the state is not among the ", num_states(), " that the starts lead to"});
        }
        return found;
    }

    /// The state at `index`. Throws `std::out_of_range` if there is none.
    [[nodiscard]] State state(std::size_t index) const {
        detail::check_state(index, num_states());
        return states_.states()[index];
    }

    /// The action that a policy calls `choice` in the state at `index`. Throws `std::out_of_range` if there is none, as
    /// in a terminal state.
    [[nodiscard]] Action action(std::size_t index, std::size_t choice) const {
        detail::check_action(*this, index, choice);
        return actions_[(first_action_.empty() ? 0 : first_action_[index]) + choice];
    }

private:
    friend detail::Explorer<State, Action>;

    detail::StateIndex<State> states_;
    std::vector<Action> actions_;
    std::vector<detail::Index> first_action_; // of each state, or empty if all states share their actions
};

namespace detail {

/// Breadth-first search. The states that have a number but no rows yet are its queue.
template <class State, class Action>
struct Explorer {
    ExploreOptions options;
    ExploredModel<State, Action> model{};
    TableBuilder builder{};

    template <class Starts, class Actions, class Step>
    ExploredModel<State, Action> run(const Starts& starts, Actions& actions, Step& step) {
        for (const auto& start : starts) {
            model.states_.insert(start);
            check_limits();
        }
        if constexpr (Iterable<Actions>) {
            add_actions(actions);
        }
        for (std::size_t index = 0; index < found(); ++index) {
            const State state = model.states_.states()[index]; // a copy, since the list grows
            const std::size_t first = Iterable<Actions> ? 0 : model.actions_.size();
            if constexpr (!Iterable<Actions>) {
                model.first_action_.push_back(static_cast<Index>(first));
                add_actions(actions(state));
            }
            for (std::size_t at = first; at < model.actions_.size(); ++at) {
                add_outcomes(step(state, std::as_const(model.actions_)[at]), index);
                builder.end_action(at - first, found());
            }
            builder.end_state();
            check_limits();
        }
        static_cast<TabularModel&>(model) = TabularModel(std::move(builder.table));
        return std::move(model);
    }

private:
    [[nodiscard]] std::size_t found() const { return model.states_.states().size(); }

    template <class Range>
    void add_actions(Range&& actions) {
        for (auto&& action : actions) {
            model.actions_.push_back(action);
            check_limits();
        }
    }

    template <class Range>
    void add_outcomes(Range&& transitions, std::size_t from) {
        if constexpr (Iterable<Range>) {
            for (const Transition<State>& transition : transitions) {
                add_outcomes(transition, from);
            }
            check_limits();
        } else if (const auto& [probability, next, reward, done] = transitions; probability != 0.0) {
            builder.outcomes.push_back({probability, done ? from : model.states_.insert(next), reward, done});
        }
    }

    void check_limits() const {
        constexpr const char* advice = ". If they are endless, bound them, as by a longest queue. If not, raise ";
        if (found() > options.max_states) {
            fail<std::length_error>(
                {"the search found more than ", +options.max_states, " states", advice, "max_states"});
        }
        if (builder.bytes() + model.states_.bytes() + model.actions_.size() * sizeof(Action) > options.max_memory) {
            fail<std::length_error>({"the search needs more than ", +options.max_memory, " bytes, after finding ",
                                     found(), " states", advice, "max_memory"});
        }
    }
};

template <class State>
std::type_identity<State> state_in(const Transition<State>&);
template <Iterable Range>
auto state_in(Range&&) -> decltype(state_in(std::declval<ElementOf<Range>>()));

template <class Start, Iterable Actions>
std::type_identity<ElementOf<Actions>> action_in(Actions&);
template <class Start, class Actions>
    requires(!Iterable<Actions>)
std::type_identity<ElementOf<std::invoke_result_t<Actions&, const Start&>>> action_in(Actions&);

/// The types that `actions` and `step` give when they are called on a `Start`.
template <class Start, class Actions>
using ActionOf = typename decltype(detail::action_in<Start>(std::declval<Actions&>()))::type;
template <class Start, class Actions, class Step>
using StateOf = typename decltype(detail::state_in(
    std::declval<std::invoke_result_t<Step&, const Start&, const ActionOf<Start, Actions>&>>()))::type;

template <class Start, class Actions, class Step>
concept StartOf = std::convertible_to<const Start&, StateOf<Start, Actions, Step>> &&
                  std::equality_comparable<StateOf<Start, Actions, Step>>;

template <class Starts, class Actions, class Step>
concept Explorable = StartOf<Starts, Actions, Step> || StartOf<ElementOf<const Starts>, Actions, Step>;

// NOLINTBEGIN(readability-identifier-naming): these are read as sentences, as in model_diagnostics.hpp
struct a_state_needs_operator_equals {};
struct actions_must_be_a_range_or_a_function_from_a_state_to_a_range {};
struct step_must_take_a_state_and_an_action_and_return_a_range_of_Transition_of_that_state {};
// NOLINTEND(readability-identifier-naming)

template <class Starts, class Actions, class Step>
auto find_explore_fault() {
    if constexpr (
        !requires { typename ActionOf<Starts, Actions>; } &&
        !requires { typename ActionOf<ElementOf<const Starts>, Actions>; }) {
        return actions_must_be_a_range_or_a_function_from_a_state_to_a_range{};
    } else if constexpr (
        requires { requires !std::equality_comparable<StateOf<Starts, Actions, Step>>; } ||
        requires { requires !std::equality_comparable<StateOf<ElementOf<const Starts>, Actions, Step>>; }) {
        return a_state_needs_operator_equals{};
    } else {
        return step_must_take_a_state_and_an_action_and_return_a_range_of_Transition_of_that_state{};
    }
}

template <class Starts, class Actions, class Step>
    requires(!Explorable<Starts, Actions, Step>)
using ExploreFault = decltype(find_explore_fault<Starts, Actions, Step>());

} // namespace detail

/// The `ExploredModel` of all that can follow from `starts`, which is one state or a range of them. States are numbered
/// in breadth-first order, so the starts come first.
///
/// `actions` is a range, or a function from a state to one. A state with none is terminal. `step(state, action)` is
/// called once for each pair, and returns a range of `Transition`, or just one. The search does not follow one that is
/// done or has probability 0.
///
/// A state needs `==`. It is hashed by `std::hash` if it has one, and otherwise member by member, so `==` must then
/// compare all its members. Throws `std::length_error` at a limit, and for a bad model as `TabularModel` does.
template <class Starts, class Actions, class Step>
    requires detail::Explorable<Starts, Actions, Step>
auto explore(const Starts& starts, Actions&& actions, Step&& step, const ExploreOptions& options = {}) {
    if constexpr (detail::StartOf<Starts, Actions, Step>) {
        using State = detail::StateOf<Starts, Actions, Step>;
        return detail::Explorer<State, detail::ActionOf<Starts, Actions>>{options}.run(std::span(&starts, 1), actions,
                                                                                       step);
    } else {
        using Start = detail::ElementOf<const Starts>;
        using State = detail::StateOf<Start, Actions, Step>;
        return detail::Explorer<State, detail::ActionOf<Start, Actions>>{options}.run(starts, actions, step);
    }
}

template <class Starts, class Actions, class Step, class Fault = detail::ExploreFault<Starts, Actions, Step>>
void explore(const Starts&, Actions&&, Step&&, const ExploreOptions& = {}) = delete;

} // namespace cellwise::mdp
