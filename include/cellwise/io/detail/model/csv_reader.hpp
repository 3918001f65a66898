// Reads the rows of a model's CSV as outcomes.
#pragma once

#include <cellwise/io/detail/model/builder.hpp>
#include <cellwise/io/detail/model/csv_header.hpp>
#include <cellwise/io/detail/model/csv_rows.hpp>
#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/decimal.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail {

class ModelCsvReader {
public:
    /// `text` is decoded. It and `source` must outlive the reader.
    ModelCsvReader(std::string_view text, std::string_view source, const ModelOptions& options)
        : builder_(source, options), source_(source), header_(find_header(text, source, options)),
          row_(header_, source), chosen_mark_(options.decimal_mark) {}

    LabelledModel read() {
        constexpr std::size_t shortest_row = std::string_view("0,0,0,1,0\n").size();
        builder_.reserve((std::min)(count_lines(header_.body), header_.body.size() / shortest_row + 1));
        while (row_.next()) {
            read_row();
        }
        if (header_.field(ModelColumn::done) == ModelHeader::absent && header_.headings.size() > required_columns) {
            check_for_unnamed_done();
        }
        return builder_.build(UnlistedState::terminal, [this](std::string_view label, std::uint64_t line) {
            return number(label, ModelColumn::state, line);
        });
    }

private:
    void read_row() {
        using Column = ModelColumn;
        const std::uint64_t line = row_.line();
        Transition t{.line = line, .state = builder_.list_state(required(Column::state), line)};
        const auto blank = [&](std::size_t field) { return is_missing_value(row_[field]); };
        if (row_.size() >= required_columns && std::all_of(header_.fields.begin() + 1, header_.fields.end(), blank)) {
            return; // It lists a state with no actions.
        }
        t.action = builder_.action_id(required(Column::action), line);
        if (const auto sign = sign_of_infinity(row_[Column::reward])) {
            builder_.mark_unavailable(t, *sign);
        }
        // An action that is not available need not say where it leads.
        const auto left_out = [&](Column column) { return t.unavailable && is_missing_value(row_[column]); };
        t.next_state = left_out(Column::next_state) ? t.state : builder_.state_id(required(Column::next_state), line);
        t.probability = left_out(Column::probability) ? 1.0 : probability();
        t.reward = t.unavailable ? 0.0 : required_number(required(Column::reward), Column::reward);
        const auto done = read_truth(row_[Column::done]);
        if (!done) {
            builder_.fail(line, {"done must be true, false, 1 or 0, not ", quote(row_[Column::done])});
        }
        t.done = *done;
        builder_.add(t);
    }

    [[nodiscard]] std::string_view required(ModelColumn column) const {
        const std::string_view text = row_[column];
        if (text.empty() || is_spreadsheet_error(text)) {
            fail_missing(column, text);
        }
        return text;
    }

    [[noreturn]] void fail_missing(ModelColumn column, std::string_view text) const {
        builder_.fail(row_.line(), {"there is no ", column, text.empty() ? "" : ", only " + quote(text)});
    }

    /// It may be a fraction, such as 1/3.
    double probability() {
        const auto part = [&](std::string_view text) { return required_number(trim(text), ModelColumn::probability); };
        const std::string_view text = required(ModelColumn::probability);
        const std::size_t slash = text.find('/');
        return slash == text.npos ? part(text) : part(text.substr(0, slash)) / part(text.substr(slash + 1));
    }

    double required_number(std::string_view text, ModelColumn column) {
        const std::optional<double> value = number(text, column, row_.line());
        if (!value) {
            const char* kind = chosen_mark_ == '.' ? " with a decimal point" : " with a decimal comma";
            builder_.fail(row_.line(),
                          {column, " must be a number", chosen_mark_ != 0 ? kind : "", ", not ", quote(row_[column])});
        }
        return *value;
    }

    /// A probability is at most 1, so a mark in it cannot separate thousands.
    static bool is_ambiguous(const Decimal& read, ModelColumn column) {
        return read.if_grouping && column != ModelColumn::probability;
    }

    /// Nothing if `text` is not a number. Throws `ParseError` if it could be either of two.
    std::optional<double> number(std::string_view text, ModelColumn column, std::uint64_t line) {
        const auto read = read_decimal(text);
        if (!read) {
            return std::nullopt;
        }
        if (chosen_mark_ != 0 || !is_ambiguous(*read, column)) {
            return read->with_mark(chosen_mark_ != 0 ? chosen_mark_ : read->mark);
        }
        if (!marks_in_use_) {
            marks_in_use_ = find_marks_in_use();
        }
        if (marks_in_use_->empty() && header_.delimiter == ',' && read->mark == '.') {
            return read->value; // A comma-separated file has decimal points unless it shows otherwise.
        }
        if (marks_in_use_->size() != 1) {
            builder_.fail(line, {quote(text), " could be ", read->value, " or ", *read->if_grouping,
                                 ": the decimal mark is ambiguous, so set it with ModelOptions::decimal_mark"});
        }
        return read->with_mark(marks_in_use_->front());
    }

    /// The decimal marks of those probabilities and rewards that can be read in only one way.
    [[nodiscard]] std::string find_marks_in_use() const {
        std::string marks;
        for (CsvRows row(header_, source_); row.next();) {
            for (const ModelColumn column : {ModelColumn::probability, ModelColumn::reward}) {
                const auto read = read_decimal(row[column]);
                if (read && read->mark != 0 && !is_ambiguous(*read, column) && marks.find(read->mark) == marks.npos) {
                    marks += read->mark;
                }
            }
        }
        return marks;
    }

    /// Other columns are passed over. But to pass over one that says where episodes end would change the answer.
    void check_for_unnamed_done() const {
        std::vector<bool> has_true(header_.headings.size());
        std::vector<bool> has_other(header_.headings.size());
        for (CsvRows row(header_, source_); row.next();) {
            for (std::size_t field = 0; field < has_true.size() && field < row.size(); ++field) {
                if (!has_other[field]) {
                    const auto truth = read_truth(row[field]);
                    has_true[field] = has_true[field] || truth.value_or(false);
                    has_other[field] = !truth;
                }
            }
        }
        for (std::size_t field = 0; field < has_true.size(); ++field) {
            const std::string key = heading_key(header_.headings[field]);
            const bool is_index = is_one_of(key, {"", "index", "id"}) || key.starts_with("unnamed");
            const bool suspect =
                has_other[field] ? is_one_of(key, {"terminal", "isterminal", "isdone"}) : has_true[field];
            if (suspect && !is_index && std::ranges::count(header_.fields, field) == 0) {
                builder_.fail(header_.line,
                              {"column ", quote(header_.headings[field]), " may say where episodes end. ",
                               "If so, name it with ModelOptions::done_column, and if not, add a done column"});
            }
        }
    }

    ModelBuilder builder_;
    std::string_view source_;
    ModelHeader header_;
    CsvRows row_;
    char chosen_mark_;
    std::optional<std::string> marks_in_use_;
};

} // namespace cellwise::io::detail
