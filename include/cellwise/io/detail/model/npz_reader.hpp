// Reads a model from the dense arrays of pymdptoolbox or QuantEcon, and keeps the outcomes that can happen.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/array/npz_archive.hpp>
#include <cellwise/io/detail/array/number.hpp>
#include <cellwise/io/detail/model/builder.hpp>
#include <cellwise/io/labelled_model.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/mdp/detail/outcome_view.hpp>
#include <cellwise/mdp/model.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// One action of one state.
struct NpzRow {
    std::size_t number = 0; // its place before the rows are sorted
    std::uint32_t state = 0;
    std::uint32_t action = 0;
    bool available = true;
    double reward = 0.0; // of the outcomes that `rewards` does not reach
    std::vector<std::uint32_t> next_states{};
    std::vector<double> probabilities{};
    std::vector<double> rewards{};
};

/// The available rows, sorted by state and action, as a `Model`.
struct NpzModel {
    struct Source {
        const NpzRow* row = nullptr;

        mdp::Outcome operator()(std::size_t i) const {
            return {row->probabilities[i], row->next_states[i],
                    i < row->rewards.size() ? row->rewards[i] : row->reward};
        }
    };

    std::vector<NpzRow> rows;
    std::vector<std::size_t> first_row; // of each state, and one past the last
    ModelLabels labels;

    [[nodiscard]] std::size_t num_states() const { return first_row.size() - 1; }
    [[nodiscard]] std::size_t num_actions(std::size_t state) const { return first_row[state + 1] - first_row[state]; }
    [[nodiscard]] mdp::detail::OutcomeView<Source> outcomes(std::size_t state, std::size_t action) const {
        const NpzRow& row = rows[first_row[state] + action];
        return {{&row}, row.next_states.size()};
    }
};

/// It holds 12 bytes an outcome, where a `ModelBuilder` holds 40, and its errors give an array's index.
class ModelNpzReader {
public:
    /// Both texts must outlive the reader. What `read` returns does not refer to them.
    ModelNpzReader(std::string_view bytes, std::string_view source, const ModelOptions& options)
        : builder_(source, options), archive_(bytes, source), source_(source), options_(options),
          file_bytes_(bytes.size()), layout_(find_layout()), name_(layout_ == Layout::action_first ? "P" : "Q") {}

    NpzModel read() {
        NpzArray transitions = archive_.open(name_, options_.limits);
        make_rows(transitions.shape());
        NpzArray rewards = archive_.open("R", options_.limits);
        if (rewards.shape() == transitions.shape()) {
            read_probabilities(transitions);
            read_outcome_rewards(rewards);
        } else {
            read_row_rewards(rewards, transitions.shape());
            read_probabilities(transitions);
        }
        sort_rows();
        std::erase_if(rows_, [](const NpzRow& row) { return !row.available; });
        for (NpzRow& row : rows_) {
            normalise(row);
        }
        std::vector<std::size_t> first_row = find_first_rows();
        ModelLabels labels = make_labels();
        return {std::move(rows_), std::move(first_row), std::move(labels)};
    }

private:
    /// P[action, state, next], Q[state, action, next], or Q[pair, next] with s_indices[pair] and a_indices[pair].
    enum class Layout : std::uint8_t { action_first, state_first, pairs };

    [[noreturn]] void fail(std::initializer_list<cellwise::detail::Piece> cause) const { builder_.fail(0, cause); }

    void check_limit(std::uint64_t count, const char* what, const char* name, std::uint64_t limit) const {
        if (count > limit) {
            fail_limit(ParseError(source_, 0, 0, name_ + " has too many " + what).what(), name, limit);
        }
    }

    /// Counts memory that is about to be used, in outcomes. Without a limit, a file could unzip to any amount.
    void spend(std::uint64_t outcomes) {
        spent_ += outcomes;
        if (spent_ > file_bytes_) {
            check_limit(spent_ - file_bytes_, "outcomes for a file of its size", "unzipped_outcomes",
                        options_.limits.unzipped_outcomes);
        }
    }

    [[nodiscard]] Layout find_layout() const {
        if (archive_.has("P") == archive_.has("Q")) {
            fail({"a model needs either P or Q, as from numpy.savez(file, P=P, R=R), but ", archive_.contents()});
        }
        if (archive_.has("P")) {
            return Layout::action_first;
        }
        return archive_.has("s_indices") || archive_.has("a_indices") ? Layout::pairs : Layout::state_first;
    }

    void check_shape(const Shape& shape) const {
        if (layout_ == Layout::pairs) {
            if (shape.size() != 2) {
                fail({"with s_indices and a_indices, Q must have the shape (pairs, states), not ", shape_text(shape)});
            }
        } else if (const bool is_p = layout_ == Layout::action_first;
                   shape.size() != 3 || shape[is_p ? 1 : 0] != shape[2]) {
            const char* const p = "(actions, states, states)";
            const char* const q = "(states, actions, states)";
            fail({name_, " must have the shape ", is_p ? p : q, ", not ", shape_text(shape), ". An array of shape ",
                  is_p ? q : p, " is named ", is_p ? "Q" : "P"});
        }
        if (std::ranges::count(shape, 0U) > 0) {
            fail({name_, " is empty: its shape is ", shape_text(shape)});
        }
    }

    void make_rows(const Shape& shape) {
        constexpr std::uint64_t row_cost = 16; // outcomes, which take about as much memory as a row
        check_shape(shape);
        check_limit(shape.back(), "states", "states", options_.limits.states);
        const std::uint64_t count = layout_ == Layout::pairs ? shape[0] : shape[0] * shape[1];
        spend(cellwise::detail::checked_product(count, row_cost, "the model"));
        states_ = static_cast<std::size_t>(shape.back());
        actions_ = static_cast<std::size_t>(layout_ == Layout::pairs ? 0 : count / states_);
        rows_.resize(static_cast<std::size_t>(count));
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            rows_[i].number = i;
            if (layout_ != Layout::pairs) {
                rows_[i].state = static_cast<std::uint32_t>(i / actions_);
                rows_[i].action = static_cast<std::uint32_t>(i % actions_);
            }
        }
        if (layout_ == Layout::pairs) {
            read_indices("s_indices", &NpzRow::state, states_);
            read_indices("a_indices", &NpzRow::action, LabelTable::first_name);
        }
    }

    void read_indices(const std::string& name, std::uint32_t NpzRow::* member, std::size_t end) {
        NpzArray indices = archive_.open(name, options_.limits);
        if (const Shape expected{rows_.size()}; indices.shape() != expected) {
            fail({name, " must have the shape ", shape_text(expected), ", not ", shape_text(indices.shape())});
        }
        indices.for_each_nonzero([&](const ArrayIndex& at, double value) {
            const std::optional<std::uint32_t> index = fit<std::uint32_t>({value});
            if (!index || *index >= end) {
                fail({name, '[', at[0], "] must be a whole number from 0 to ", end - 1, ", not ", value});
            }
            rows_[at[0]].*member = *index;
        });
    }

    /// The row and the next state that an index of the transitions stands for. The rows must not have been sorted.
    NpzRow& row_at(const ArrayIndex& at) {
        return rows_[layout_ == Layout::pairs         ? at[0]
                     : layout_ == Layout::state_first ? at[0] * actions_ + at[1]
                                                      : at[1] * actions_ + at[0]];
    }
    [[nodiscard]] std::uint32_t next_state_at(const ArrayIndex& at) const {
        return static_cast<std::uint32_t>(at[layout_ == Layout::pairs ? 1 : 2]);
    }

    /// "P[1, 0, :] (state 0, action 1)", where `last` is ':'.
    [[nodiscard]] std::string place(const NpzRow& row, cellwise::detail::Piece last) const {
        using cellwise::detail::message;
        const std::string start = layout_ == Layout::pairs         ? message({row.number})
                                  : layout_ == Layout::state_first ? message({row.state, ", ", row.action})
                                                                   : message({row.action, ", ", row.state});
        return message({name_, '[', start, ", ", last, "] (state ", row.state, ", action ", row.action, ')'});
    }

    void read_probabilities(NpzArray& transitions) {
        std::uint64_t outcomes = 0;
        transitions.for_each_nonzero([&](const ArrayIndex& at, double probability) {
            if (NpzRow& row = row_at(at); row.available) {
                check_limit(++outcomes, "outcomes", "outcomes", options_.limits.outcomes);
                spend(1);
                row.next_states.push_back(next_state_at(at));
                row.probabilities.push_back(probability);
            }
        });
    }

    [[nodiscard]] bool marks_unavailable(double reward) const {
        return reward == (options_.minimize ? mdp::detail::infinity : -mdp::detail::infinity);
    }

    /// Rules `row` out if `reward` says so. It stands at `at` in `array`.
    void check_reward(NpzRow& row, double reward, const NpzArray& array, const ArrayIndex& at) const {
        if (cellwise::detail::is_finite(reward)) {
            return;
        }
        if (!marks_unavailable(reward)) {
            std::string index;
            for (std::size_t axis = 0; axis < array.shape().size(); ++axis) {
                index += cellwise::detail::message({axis > 0 ? ", " : "", at[axis]});
            }
            fail({"R[", index, options_.minimize ? "]: a cost" : "]: a reward", " cannot be ", reward,
                  ". An action that is not available has a reward of -inf, or a cost of inf with "
                  "ModelOptions::minimize"});
        }
        row.available = false;
    }

    /// One reward for each state, or for each action of each state.
    void read_row_rewards(NpzArray& rewards, const Shape& transitions) {
        const Shape by_row = layout_ == Layout::pairs ? Shape{rows_.size()} : Shape{states_, actions_};
        const bool by_state = layout_ != Layout::pairs && rewards.shape() == Shape{states_};
        if (!by_state && rewards.shape() != by_row) {
            fail({name_, " has the shape ", shape_text(transitions), ", so R must have that or ", shape_text(by_row),
                  layout_ == Layout::pairs ? "" : " or " + shape_text({states_}), ", not ",
                  shape_text(rewards.shape())});
        }
        rewards.for_each_nonzero([&](const ArrayIndex& at, double reward) {
            const std::size_t first = layout_ == Layout::pairs ? at[0] : at[0] * actions_ + at[1];
            for (std::size_t i = first; i < first + (by_state ? actions_ : 1); ++i) {
                check_reward(rows_[i], reward, rewards, at);
                rows_[i].reward = reward;
            }
        });
    }

    /// A reward for each outcome. That of one that cannot happen is passed over, unless its action has no other.
    void read_outcome_rewards(NpzArray& rewards) {
        rewards.for_each_nonzero([&](const ArrayIndex& at, double reward) {
            NpzRow& row = row_at(at);
            if (row.next_states.empty() && marks_unavailable(reward)) {
                row.available = false;
            }
            const std::uint32_t next = next_state_at(at);
            row.rewards.reserve(row.next_states.size());
            while (row.rewards.size() < row.next_states.size() && row.next_states[row.rewards.size()] <= next) {
                row.rewards.push_back(row.next_states[row.rewards.size()] == next ? reward : 0.0);
                check_reward(row, row.rewards.back(), rewards, at);
            }
        });
    }

    void sort_rows() {
        if (layout_ != Layout::pairs) {
            return;
        }
        std::sort(rows_.begin(), rows_.end(), [](const NpzRow& a, const NpzRow& b) {
            return std::tie(a.state, a.action, a.number) < std::tie(b.state, b.action, b.number);
        });
        for (std::size_t i = 1; i < rows_.size(); ++i) {
            if (rows_[i - 1].state == rows_[i].state && rows_[i - 1].action == rows_[i].action) {
                fail({"s_indices and a_indices give state ", rows_[i].state, ", action ", rows_[i].action,
                      " twice, at [", rows_[i - 1].number, "] and [", rows_[i].number, ']'});
            }
        }
    }

    /// Checks the probabilities, and scales them to sum to 1.
    void normalise(NpzRow& row) const {
        if (row.probabilities.empty()) {
            fail({place(row, ':'), " is all zeros. A terminal state leads to itself with a reward of 0, and an action ",
                  "that is not available has ", options_.minimize ? "a cost of inf" : "a reward of -inf"});
        }
        double sum = 0.0;
        for (std::size_t i = 0; i < row.probabilities.size(); ++i) {
            const double probability = row.probabilities[i];
            if (!cellwise::detail::is_probability(probability / (1.0 + options_.tolerance + sum_rounding))) {
                fail({place(row, row.next_states[i]), " must be between 0 and 1, not ", probability});
            }
            sum += probability;
        }
        if (std::abs(sum - 1.0) > options_.tolerance + sum_rounding) {
            fail({place(row, ':'), " sums to ", sum, ", which is more than ", options_.tolerance,
                  " from 1. For rounded probabilities, raise ModelOptions::tolerance"});
        }
        if (std::abs(sum - 1.0) > sum_rounding) {
            for (double& probability : row.probabilities) {
                probability /= sum;
            }
        }
    }

    [[nodiscard]] std::vector<std::size_t> find_first_rows() const {
        std::vector<std::size_t> first_row{0};
        for (std::size_t state = 0, end = 0; state < states_; ++state) {
            while (end < rows_.size() && rows_[end].state == state) {
                ++end;
            }
            if (end == first_row.back()) {
                fail({"state ", state, " has no action that is available. A terminal state needs one that leads to ",
                      "itself with a reward of 0"});
            }
            first_row.push_back(end);
        }
        return first_row;
    }

    /// Labels do not depend on outcomes, so these are those of a model whose every action stays where it is.
    ModelLabels make_labels() {
        builder_.reserve(rows_.size());
        for (const NpzRow& row : rows_) {
            const std::uint32_t state = builder_.list_state(std::to_string(row.state), 0);
            builder_.add({.probability = 1.0, .state = state, .action = row.action, .next_state = state});
        }
        const auto no_names = [](std::string_view, std::uint64_t) { return std::optional<double>(); };
        return builder_.build(UnlistedState::terminal, no_names).labels;
    }

    ModelBuilder builder_;
    NpzArchive archive_;
    std::string_view source_;
    ModelOptions options_;
    std::uint64_t file_bytes_;
    Layout layout_;
    std::string name_; // of the transitions' array
    std::size_t states_ = 0;
    std::size_t actions_ = 0; // of each state, unless the layout is `pairs`
    std::uint64_t spent_ = 0;
    std::vector<NpzRow> rows_;
};

} // namespace cellwise::io::detail
