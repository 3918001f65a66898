// Collects the outcomes that a reader finds, in any order, and checks that they make a model.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/model/label_table.hpp>
#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/labelled_model.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cellwise::io::detail {

/// What every reader allows for rounding in a sum of probabilities. It is far more than the error of such a sum, and
/// far less than the 1e-9 that solvers allow.
inline constexpr double sum_rounding = 1e-12;

/// One outcome, and the line that it came from. Its states and action are a `LabelTable`'s ids, and later indices.
struct Transition {
    double probability = 0.0;
    double reward = 0.0;
    std::uint64_t line = 0;
    std::uint32_t state = 0;
    std::uint32_t action = 0;
    std::uint32_t next_state = 0;
    bool done = false;
    bool unavailable = false; // The file gave an infinite reward, and `reward` is 0.

    operator mdp::Outcome() const { return {probability, next_state, reward, done}; }
};

/// Transitions sorted by state and action, as a `Model`. A row is one action of one state.
struct SortedTransitions {
    const std::vector<std::size_t>& first_row; // of each state, and one past the last
    std::vector<std::span<const Transition>> rows{};

    [[nodiscard]] std::size_t num_states() const { return first_row.size() - 1; }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return first_row[state + 1] - first_row[state]; }
    [[nodiscard]] std::span<const Transition> outcomes(std::size_t state, std::size_t action) const {
        return rows[first_row[state] + action];
    }
};

/// What it means when a next state has no entry of its own: in CSV it is terminal, and in JSON an error.
enum class UnlistedState : std::uint8_t { terminal, error };

/// A reader asks it for the ids of labels, adds each outcome, and then builds. Its checks throw `ParseError`.
class ModelBuilder {
public:
    ModelBuilder(std::string_view source, const ModelOptions& options) : source_(source), options_(options) {
        if (!cellwise::detail::is_probability(options.tolerance) || options.tolerance >= 1.0) {
            cellwise::detail::fail({"the tolerance must be at least 0 and below 1, not ", options.tolerance});
        }
        checked_decimal_mark(options.decimal_mark);
    }

    [[noreturn]] void fail(std::uint64_t line, std::initializer_list<cellwise::detail::Piece> cause) const {
        throw ParseError(source_, line, 0, cellwise::detail::message(cause));
    }

    /// Returns the id of a state that the file lists, with actions or without.
    std::uint32_t list_state(std::string_view label, std::uint64_t line) {
        const std::uint32_t id = states_.id(label, line);
        if (listed_.empty() || listed_.back() != id) {
            listed_.push_back(id);
        }
        return id;
    }
    std::uint32_t state_id(std::string_view label, std::uint64_t line) { return states_.id(label, line); }
    std::uint32_t action_id(std::string_view label, std::uint64_t line) { return actions_.id(label, line); }

    /// The start of a message about `t`: `state "low"`, or `state "low", action 2`.
    [[nodiscard]] std::string name_state(std::uint32_t state) const {
        return "state " + quote_label(labels_.states_.empty() ? states_.text(state) : labels_.states_[state]);
    }
    [[nodiscard]] std::string name_action(const Transition& t) const {
        return name_state(t.state) + ", action " +
               quote_label(labels_.actions_.empty() ? actions_.text(t.action) : labels_.actions_[t.action]);
    }

    /// Marks `t` as unavailable, for a reward of infinity with the given `sign`.
    void mark_unavailable(Transition& t, double sign) const {
        if ((sign > 0) != options_.minimize) {
            fail(t.line, {name_action(t), sign > 0 ? ": a reward cannot be inf" : ": a cost cannot be -inf",
                          ". An action that is not available has a reward of -inf, or a cost of inf with "
                          "ModelOptions::minimize"});
        }
        t.unavailable = true;
    }

    /// Makes room for that many outcomes, so that none need be moved. The file must be large enough to hold them.
    void reserve(std::uint64_t outcomes) {
        transitions_.reserve(static_cast<std::size_t>((std::min)(outcomes, options_.limits.outcomes)));
    }

    void add(const Transition& t) {
        // A sum such as 0.33 + 0.56 + 0.11 rounds to just over 1. `normalise` judges how far over it may be.
        if (!cellwise::detail::is_probability(t.probability / (1.0 + options_.tolerance + sum_rounding))) {
            fail(t.line, {name_action(t), ": the probability must be between 0 and 1, not ", t.probability, hint_});
        }
        if (!cellwise::detail::is_finite(t.reward)) {
            fail(t.line, {name_action(t), ": the reward overflows: its size must be below about 1.8e308"});
        }
        if (transitions_.size() >= options_.limits.outcomes) {
            fail_limit(ParseError(source_, t.line, 0, "there are too many outcomes").what(), "outcomes",
                       options_.limits.outcomes);
        }
        transitions_.push_back(t);
    }

    /// `read_number` reads a label as the format's numbers are read. The builder cannot be used afterwards.
    LabelledModel build(UnlistedState unlisted, const LabelTable::ReadNumber& read_number) {
        if (listed_.empty()) {
            fail(0, {"the model has no states"});
        }
        const auto plain_states = states_.plain_ids(read_number);
        const auto plain_actions = plain_states ? actions_.plain_ids(read_number) : std::nullopt;
        if (plain_actions && !(plain_states->empty() && plain_actions->empty())) {
            for_each_state([&](std::uint32_t& id) { respell(id, *plain_states); });
            for_each_action([&](std::uint32_t& id) { respell(id, *plain_actions); });
        }
        const std::size_t states = index_states(unlisted);
        check_next_states(unlisted, states);
        return assemble(states);
    }

    /// `build`, for a format whose states are the numbers below `states`. One that has no outcomes is terminal.
    LabelledModel build_numbered(std::size_t states) {
        sort();
        return assemble(states);
    }

    /// The outcomes so far, by state, action and next state, for a format that gives their rewards afterwards.
    std::span<Transition> sorted() {
        sort();
        return transitions_;
    }

    /// The same for all the outcomes of one action of one state, and in their order.
    static std::uint64_t row_key(const Transition& t) { return std::uint64_t{t.state} << 32 | t.action; }

    /// The number of actions, over all states. The outcomes must be sorted.
    [[nodiscard]] std::size_t count_rows() const {
        std::size_t rows = 0;
        for (std::size_t i = 0; i < transitions_.size(); ++i) {
            rows += i == 0 || row_key(transitions_[i - 1]) != row_key(transitions_[i]) ? 1U : 0U;
        }
        return rows;
    }

    /// Adds a likely cause to each message about a probability or their sum.
    void explain_bad_sums(const char* hint) { hint_ = hint; }

private:
    static void respell(std::uint32_t& id, const std::vector<std::uint32_t>& plain) {
        id = id < LabelTable::first_name ? id : plain[id - LabelTable::first_name];
    }

    template <class Visit>
    void for_each_state(const Visit& visit) {
        std::for_each(listed_.begin(), listed_.end(), visit);
        for (Transition& t : transitions_) {
            visit(t.state);
            visit(t.next_state);
        }
    }
    template <class Visit>
    void for_each_action(const Visit& visit) {
        for (Transition& t : transitions_) {
            visit(t.action);
        }
    }

    /// Every member is compared, so that the order of a file's rows cannot change the last digit of a sum. An action's
    /// unavailable outcomes come last.
    static bool precedes(const Transition& a, const Transition& b) {
        return row_key(a) != row_key(b) ? row_key(a) < row_key(b)
                                        : std::tie(a.unavailable, a.next_state, a.done, a.reward, a.probability) <
                                              std::tie(b.unavailable, b.next_state, b.done, b.reward, b.probability);
    }

    /// Most files list their states in order, and then each state is sorted by itself, if it needs to be.
    void sort() {
        const auto order = [](const Transition& a, const Transition& b) { return precedes(a, b); };
        const auto end = transitions_.end();
        const bool by_state = std::is_sorted(
            transitions_.begin(), end, [](const Transition& a, const Transition& b) { return a.state < b.state; });
        for (auto first = transitions_.begin(), last = first; first != end; first = last) {
            last =
                by_state ? std::find_if(first, end, [&](const Transition& t) { return t.state != first->state; }) : end;
            if (!std::is_sorted(first, last, order)) {
                std::sort(first, last, order);
            }
        }
    }

    /// Whether each state's actions are 0, 1, 2 and so on. The transitions must be sorted.
    [[nodiscard]] bool actions_count_from_zero() const {
        for (std::size_t i = 0; i < transitions_.size(); ++i) {
            const bool same_state = i > 0 && transitions_[i - 1].state == transitions_[i].state;
            if (transitions_[i].action > (same_state ? transitions_[i - 1].action + 1 : 0)) {
                return false;
            }
        }
        return true;
    }

    /// Turns ids into indices, sorts the transitions, and returns the number of states.
    std::size_t index_states(UnlistedState unlisted) {
        sort();
        std::size_t count = 0;
        for_each_state([&](std::uint32_t id) { count = (std::max)(count, std::size_t{id} + 1); });
        // Numbers are indices, with any gaps as terminal states, unless that would make too many states. Lowering the
        // limit only refuses a file, and never changes what it means.
        const std::uint64_t most_indices =
            unlisted == UnlistedState::error ? listed_.size() : (std::max)(options_.limits.states, Limits{}.states);
        if (count > most_indices || count > LabelTable::first_name || !actions_count_from_zero()) {
            labels_.states_ = states_.renumber([this](const auto& visit) { for_each_state(visit); });
            labels_.actions_ = actions_.renumber([this](const auto& visit) { for_each_action(visit); });
            labels_.are_indices_ = false;
            count = labels_.states_.size();
            sort();
        }
        if (count > options_.limits.states) {
            fail_limit(ParseError(source_, 0, 0, "there are " + std::to_string(count) + " states").what(), "states",
                       options_.limits.states);
        }
        return count;
    }

    /// An unlisted next state is usually a goal, but a missing value or a state that is commented out is a mistake.
    void check_next_states(UnlistedState unlisted, std::size_t states) const {
        std::vector<bool> is_listed(states);
        for (const std::uint32_t state : listed_) {
            is_listed[state] = true;
        }
        for (const Transition& t : transitions_) {
            if (is_listed[t.next_state]) {
                continue;
            }
            const std::string label = ModelLabels::label(labels_.states_, t.next_state);
            if (unlisted == UnlistedState::error || (!t.done && (is_missing_value(label) || label.starts_with('#')))) {
                fail(t.line, {name_action(t), ": next ", name_state(t.next_state),
                              " is not listed. If it is a terminal state, list it with no actions"});
            }
        }
    }

    /// The outcomes of one action that count, scaled to sum to 1, or none if the action is not available.
    [[nodiscard]] std::span<const Transition> normalise(std::span<Transition> outcomes) const {
        // An infinite reward on an outcome that cannot happen rules out that outcome alone.
        while (!outcomes.empty() && outcomes.back().unavailable) {
            outcomes = outcomes.first(outcomes.back().probability > 0.0 ? 0 : outcomes.size() - 1);
        }
        if (outcomes.empty()) {
            return {};
        }
        double sum = 0.0;
        std::uint64_t first_line = outcomes.front().line;
        for (const Transition& t : outcomes) {
            sum += t.probability;
            first_line = (std::min)(first_line, t.line);
        }
        if (std::abs(sum - 1.0) > options_.tolerance + sum_rounding || sum == 0.0) {
            fail(first_line, {name_action(outcomes.front()), ": the probabilities sum to ", sum,
                              ", which is more than ", options_.tolerance, " from 1", hint_});
        }
        if (std::abs(sum - 1.0) > sum_rounding) { // Otherwise they stay exactly as they were written.
            for (Transition& t : outcomes) {
                t.probability /= sum;
            }
        }
        return outcomes;
    }

    /// The transitions must be sorted, and hold indices.
    LabelledModel assemble(std::size_t states) {
        std::vector<std::size_t>& first_row = labels_.first_row_;
        first_row.reserve(states + 1);
        SortedTransitions table{first_row};
        table.rows.reserve(count_rows());
        labels_.action_of_row_.reserve(table.rows.capacity());
        for (auto first = transitions_.begin(), last = first; first != transitions_.end(); first = last) {
            last = std::find_if(first, transitions_.end(),
                                [&](const Transition& t) { return row_key(t) != row_key(*first); });
            CELLWISE_ASSERT(first->state < states, "every id has become an index");
            first_row.resize(std::size_t{first->state} + 1, table.rows.size());
            if (const auto outcomes = normalise({first, last}); !outcomes.empty()) {
                labels_.are_indices_ &= first->action == table.rows.size() - first_row.back();
                labels_.action_of_row_.push_back(first->action);
                table.rows.push_back(outcomes);
            }
            // To call such a state terminal would make it worth 0, where the file says that it is infinitely bad.
            if ((last == transitions_.end() || last->state != first->state) && first_row.back() == table.rows.size()) {
                fail(first->line,
                     {name_state(first->state),
                      " has no action that is available. If it is a terminal state, list it with no actions"});
            }
        }
        first_row.resize(states + 1, table.rows.size());
        return {mdp::TabularModel(table), std::move(labels_)};
    }

    std::string_view source_;
    ModelOptions options_;
    const char* hint_ = "";
    LabelTable states_;
    LabelTable actions_;
    std::vector<std::uint32_t> listed_;
    std::vector<Transition> transitions_;
    ModelLabels labels_;
};

} // namespace cellwise::io::detail
