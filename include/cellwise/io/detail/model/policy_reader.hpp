// Reads the rows of a policy's CSV as choices among a model's actions.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/model/builder.hpp>
#include <cellwise/io/detail/model/csv_header.hpp>
#include <cellwise/io/detail/model/label_table.hpp>
#include <cellwise/io/detail/model/words.hpp>
#include <cellwise/io/detail/text/csv_records.hpp>
#include <cellwise/io/labelled_model.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// One row of a policy.
struct PolicyChoice {
    std::size_t step = 0;
    std::size_t state = 0;
    std::size_t action = 0;
    double probability = 1.0;
    std::uint64_t line = 0;
};

/// Finds a label's index from a cell that spells it.
class LabelIndex {
public:
    void add(const std::string& label, std::size_t index) { indices_.try_emplace(std::string(trim(label)), index); }

    [[nodiscard]] std::optional<std::size_t> find(std::string_view cell) const {
        auto found = indices_.find(std::string(cell));
        found = found != indices_.end() ? found : indices_.find(respelt(cell));
        return found != indices_.end() ? std::optional(found->second) : std::nullopt;
    }

private:
    /// Undoes what a writer may do to a label: 3.0 for 3, an apostrophe before a formula, and \x1b for a byte.
    static std::string respelt(std::string_view cell) {
        cell.remove_suffix(cell.ends_with(".0") && all_digits(cell.substr(0, cell.size() - 2)) ? 2 : 0);
        cell.remove_prefix(cell.starts_with('\'') ? 1 : 0);
        constexpr std::size_t escape = std::string_view("\\x1b").size();
        std::string label;
        while (!cell.empty()) {
            unsigned char byte = 0;
            const bool escaped = cell.size() >= escape && cell.starts_with("\\x") &&
                                 std::from_chars(&cell[2], cell.data() + escape, byte, 16).ptr == cell.data() + escape;
            label += escaped ? static_cast<char>(byte) : cell[0];
            cell.remove_prefix(escaped ? escape : 1);
        }
        return std::string(trim(label));
    }

    std::unordered_map<std::string, std::size_t> indices_;
};

class PolicyReader {
public:
    /// `text` is decoded. The arguments must outlive the reader.
    PolicyReader(std::string_view text, std::string_view source, const LabelledModel& input,
                 const ModelOptions& options)
        : source_(source), input_(input), options_(options), row_(find_rows(text)) {}

    [[nodiscard]] bool has_steps() const { return step_ != absent; }

    /// The choices by step, state and action. Each step has all the states that have several actions.
    std::vector<PolicyChoice> read() {
        for (std::size_t state = 0; state < input_.model.num_states(); ++state) {
            states_.add(input_.labels.state(state), state);
            if (input_.model.num_actions(state) > 1) {
                deciding_.push_back(state);
            }
        }
        while (row_.next_uncommented()) {
            read_row();
        }
        std::sort(choices_.begin(), choices_.end(), [](const PolicyChoice& a, const PolicyChoice& b) {
            return std::tie(a.step, a.state, a.action, a.line) < std::tie(b.step, b.state, b.action, b.line);
        });
        auto first = choices_.begin();
        for (std::size_t step = 0; step == 0 || first != choices_.end(); ++step) {
            if (first != choices_.end() && first->step != step) {
                fail(first->line, {"the steps must count from 0, but there is no step ", step});
            }
            const auto last =
                std::find_if(first, choices_.end(), [&](const PolicyChoice& c) { return c.step != step; });
            check_step({first, last}, step);
            first = last;
        }
        return std::move(choices_);
    }

private:
    static constexpr std::size_t absent = ModelHeader::absent;

    [[noreturn]] void fail(std::uint64_t line, std::initializer_list<cellwise::detail::Piece> cause) const {
        throw ParseError(source_, line, 0, cellwise::detail::message(cause));
    }

    /// The rows under the first line that has the headings state and action.
    CsvRecords find_rows(std::string_view text) {
        Lines lines(text);
        for (auto line = lines.next(); line && lines.number() <= longest_title; line = lines.next()) {
            for (const char delimiter : csv_delimiters) {
                const ModelHeader header(*line, delimiter, lines.number(), lines.rest(), {});
                if (header.field(ModelColumn::state) != absent && header.field(ModelColumn::action) != absent) {
                    find_columns(header);
                    return {header.body, delimiter, source_, header.line + 1};
                }
            }
        }
        fail(0, {"a policy must be a CSV with columns named state and action"});
    }

    void find_columns(const ModelHeader& header) {
        if (!header.conflict.empty()) {
            fail(header.line, {header.conflict});
        }
        state_ = header.field(ModelColumn::state);
        action_ = header.field(ModelColumn::action);
        probability_ = header.field(ModelColumn::probability);
        width_ = header.named;
        for (std::size_t field = 0; field < width_; ++field) {
            const std::string key = heading_key(header.headings[field]);
            step_ = key == "step" ? field : step_;
            if (is_one_of(key, {"qvalue", "qgain", "nextstate"})) {
                fail(header.line, {"this is not a policy, since it has a column ", quote(header.headings[field])});
            }
        }
    }

    /// It may be a fraction, or have a decimal comma. It is negative if the cell holds no number.
    [[nodiscard]] double number(std::size_t field, double if_absent) const {
        std::string text(row_[field]);
        std::replace(text.begin(), text.end(), ',', '.');
        return field == absent ? if_absent : read_ratio(text).value_or(-1.0);
    }

    void read_row() {
        const std::uint64_t line = row_.line();
        for (std::size_t field = width_; field < row_.size(); ++field) {
            if (!row_[field].empty()) {
                fail(line, {"the row has ", field + 1, " cells, but the header has ", width_});
            }
        }
        const std::optional<std::size_t> state = states_.find(row_[state_]);
        if (row_[state_].empty() && row_[action_].empty()) {
            return;
        }
        if (!state) {
            fail(line, {"the model has no state ", quote_label(row_[state_])});
        }
        const double probability = number(probability_, 1.0);
        const double step = number(step_, 0.0);
        if (input_.model.num_actions(*state) == 0) {
            return;
        }
        if (probability < 0.0) {
            fail(line, {"the probability must be a number from 0 to 1, not ", quote(row_[probability_])});
        }
        if (step < 0.0 || step >= LabelTable::first_name || std::floor(step) != step) {
            fail(line, {"the step must be a whole number from 0, not ", quote(row_[step_])});
        }
        if (choices_.size() >= options_.limits.outcomes) {
            fail_limit(ParseError(source_, line, 0, "there are too many rows").what(), "outcomes",
                       options_.limits.outcomes);
        }
        if (const std::optional<std::size_t> action = find_action(*state)) {
            choices_.push_back({static_cast<std::size_t>(step), *state, *action, probability, line});
        } else if (probability > 0.0) { // A full table may list actions that are not available.
            fail(line, {"state ", quote_label(row_[state_]), " has no action ", quote_label(row_[action_])});
        }
    }

    std::optional<std::size_t> find_action(std::size_t state) {
        if (std::exchange(indexed_state_, state) != state) {
            actions_ = {};
            for (std::size_t action = 0; action < input_.model.num_actions(state); ++action) {
                actions_.add(input_.labels.action(state, action), action);
            }
        }
        return actions_.find(row_[action_]);
    }

    void check_step(std::span<PolicyChoice> choices, std::size_t step) const {
        const auto name = [&](std::size_t state) {
            return (has_steps() ? "step " + std::to_string(step) + ", state " : "state ") +
                   quote_label(input_.labels.state(state));
        };
        auto deciding = deciding_.begin();
        for (auto first = choices.begin(), last = first; first != choices.end(); first = last) {
            double sum = 0.0;
            for (; last != choices.end() && last->state == first->state; ++last) {
                if (last != first && last->action == (last - 1)->action) {
                    fail(last->line, {name(last->state), " has this action twice"});
                }
                sum += last->probability;
            }
            if (sum == 0.0 || (probability_ != absent && !(std::abs(sum - 1.0) <= options_.tolerance + sum_rounding))) {
                fail(first->line, {name(first->state), ": the probabilities sum to ", sum, ", not 1"});
            }
            std::for_each(first, last, [&](PolicyChoice& choice) { choice.probability /= sum; });
            deciding += deciding != deciding_.end() && *deciding == first->state ? 1 : 0;
        }
        if (deciding != deciding_.end()) {
            fail(0, {name(*deciding), " has several actions, but the policy gives it none"});
        }
    }

    std::string_view source_;
    const LabelledModel& input_;
    const ModelOptions& options_;

    // Where each column is. `find_rows` sets them, so they come before `row_`.
    std::size_t state_ = absent;
    std::size_t action_ = absent;
    std::size_t probability_ = absent;
    std::size_t step_ = absent;
    std::size_t width_ = 0;
    CsvRecords row_;

    LabelIndex states_;
    LabelIndex actions_; // of `indexed_state_`
    std::optional<std::size_t> indexed_state_;
    std::vector<std::size_t> deciding_; // the states that have several actions
    std::vector<PolicyChoice> choices_;
};

} // namespace cellwise::io::detail
