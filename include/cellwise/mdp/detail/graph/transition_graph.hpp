// The shape of a model: which actions can lead where.
#pragma once

#include <cellwise/mdp/detail/any_model.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/row_kind.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/model.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

/// Numbers a model's rows, and indexes those that lead to each state. Outcomes stay in the model.
class TransitionGraph {
public:
    /// Rewards are multiplied by `sign`. If `included` is not empty, the rows that it does not flag lead nowhere.
    TransitionGraph(AnyModel model, double sign, Heartbeat& heartbeat, const Flags& included = {})
        : model_(model), sign_(sign), heartbeat_(heartbeat), first_row_(1, 0) {
        first_row_.reserve(std::size_t{states()} + 1);
        for (Index state = 0; state < states(); ++state) {
            const std::uint64_t actions = model_.num_actions(model_.model, state);
            has_terminals_ = has_terminals_ || actions == 0;
            first_row_.push_back(checked_index(first_row_.back() + actions, "actions"));
        }
        owner_.reserve(first_row_.back());
        for (Index state = 0; state < states(); ++state) {
            owner_.resize(first_row_[state + 1], state);
        }
        index_rows(included);
    }

    [[nodiscard]] Index states() const { return model_.states; }
    [[nodiscard]] Index rows() const { return first_row_.back(); }
    [[nodiscard]] Index first_row(Index state) const { return first_row_[state]; }
    [[nodiscard]] Index end_row(Index state) const { return first_row_[state + 1]; }
    [[nodiscard]] bool terminal(Index state) const { return first_row(state) == end_row(state); }
    [[nodiscard]] Index owner(Index row) const { return owner_[row]; }
    [[nodiscard]] bool does(Index row, int kinds) const { return (kinds_[row] & kinds) != 0; }

    /// The rows of other states that may go on to `state`.
    [[nodiscard]] std::span<const Index> rows_into(Index state) const {
        heartbeat_.tick(1 + first_source_[state + 1] - first_source_[state]);
        return {sources_.data() + first_source_[state], sources_.data() + first_source_[state + 1]};
    }

    /// The outcomes that can happen, with entering a terminal state marked as done. The next call overwrites them.
    std::span<const Outcome> outcomes(Index row) {
        CELLWISE_ASSERT(row < rows(), "the row must be in range");
        buffer_.clear();
        model_.append_outcomes(model_.model, owner(row), row - first_row(owner(row)), buffer_);
        for (Outcome& outcome : buffer_) {
            outcome.reward *= sign_;
            outcome.done = outcome.done || (has_terminals_ && terminal(static_cast<Index>(outcome.next_state)));
        }
        heartbeat_.tick(buffer_.size());
        return buffer_;
    }

    /// A flag for each row: `test(row)`.
    template <class Test>
    [[nodiscard]] Flags select(const Test& test) const {
        Flags flags(rows());
        for (Index row = 0; row < rows(); ++row) {
            flags[row] = test(row);
        }
        return flags;
    }

private:
    void index_rows(const Flags& included) {
        kinds_.resize(rows());
        first_source_.resize(std::size_t{states()} + 2);
        const auto each_successor = [&](Index row, const auto& visit) {
            for (const Outcome& outcome : outcomes(row)) {
                if (!outcome.done && outcome.next_state != owner(row)) {
                    visit(outcome.next_state);
                }
            }
        };
        for (Index row = 0; row < rows(); ++row) {
            if (included.empty() || included[row]) {
                each_successor(row, [&](std::size_t next) { ++first_source_[next + 2]; });
                kinds_[row] = classify(owner(row), buffer_);
            }
        }
        for (std::size_t i = 1; i < first_source_.size(); ++i) {
            first_source_[i] += first_source_[i - 1];
        }
        sources_.resize(first_source_.back());
        for (Index row = 0; row < rows(); ++row) {
            if (does(row, moves)) {
                each_successor(row, [&](std::size_t next) { sources_[first_source_[next + 1]++] = row; });
            }
        }
    }

    AnyModel model_;
    double sign_;
    Heartbeat& heartbeat_;
    bool has_terminals_ = false;
    std::vector<Index> first_row_;
    std::vector<Index> owner_;
    Flags kinds_;
    std::vector<std::size_t> first_source_;
    std::vector<Index> sources_;
    std::vector<Outcome> buffer_;
};

} // namespace cellwise::mdp::detail
