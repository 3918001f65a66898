// Splits decoded CSV text into records and fields.
#pragma once

#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail {

/// Fields are trimmed and unquoted. They are views, which last until the next record is read.
class CsvRecords {
public:
    /// Four times the columns of a spreadsheet. It stops a line of commas from taking 16 times its size in memory.
    static constexpr std::size_t most_fields = 65'536;

    /// `text` starts at line `first_line` of `source`.
    CsvRecords(std::string_view text, char delimiter, std::string_view source, std::uint64_t first_line)
        : rest_(text), source_(source), delimiter_(delimiter), next_line_(first_line) {}

    /// Moves to the next record, or returns false. Throws `ParseError` for a quote that is not closed as it should be.
    bool next() {
        fields_.clear();
        unescaped_.clear();
        line_ = next_line_++;
        starts_with_quote_ = rest_.starts_with('"');
        for (bool more = !rest_.empty(); more;) {
            if (fields_.size() == most_fields) {
                throw ParseError(source_, line_, 0, "there are more than " + std::to_string(most_fields) + " columns");
            }
            const std::string_view field = !rest_.empty() && is_digit(rest_[0]) ? take_plain() : take_field();
            fields_.emplace_back(field.data(), field.size());
            more = rest_.starts_with(delimiter_);
            rest_.remove_prefix(rest_.empty() ? 0 : 1);
        }
        return !fields_.empty();
    }

    /// The same, passing over lines that start with '#'. Those are not split, so their quotes need not match.
    bool next_uncommented() {
        while (!rest_.empty() && !is_digit(rest_[0]) && is_comment(trim(up_to_delimiter()))) {
            rest_.remove_prefix((std::min)(rest_.find('\n'), rest_.size() - 1) + 1);
            ++next_line_;
        }
        return next();
    }

    static bool is_comment(std::string_view field) { return field.starts_with('#') && !is_spreadsheet_error(field); }

    [[nodiscard]] std::size_t size() const { return fields_.size(); }
    /// The field, or an empty one where the record stops short of it.
    [[nodiscard]] std::string_view operator[](std::size_t column) const {
        return column < fields_.size() ? fields_[column] : std::string_view();
    }
    [[nodiscard]] bool starts_with_quote() const { return starts_with_quote_; }
    /// The line on which the record starts.
    [[nodiscard]] std::uint64_t line() const { return line_; }

private:
    /// The text before the next delimiter or line end.
    [[nodiscard]] std::string_view up_to_delimiter() const {
        std::size_t length = 0;
        while (length < rest_.size() && rest_[length] != delimiter_ && rest_[length] != '\n') {
            ++length;
        }
        return rest_.substr(0, length);
    }

    std::string_view take_plain() {
        const std::string_view field = up_to_delimiter();
        rest_.remove_prefix(field.size());
        return trim(field);
    }

    std::string_view take_field() {
        rest_.remove_prefix((std::min)(rest_.find_first_not_of(' '), rest_.size()));
        if (!rest_.starts_with('"')) {
            return take_plain();
        }
        std::size_t close = rest_.find('"', 1);
        while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
            close = rest_.find('"', close + 2);
        }
        if (close == std::string_view::npos) {
            throw ParseError(source_, line_, 0, "a quote is opened and never closed");
        }
        const std::string_view field = rest_.substr(1, close - 1);
        next_line_ += static_cast<std::uint64_t>(std::count(field.begin(), field.end(), '\n'));
        rest_.remove_prefix(close + 1);
        if (const std::string_view extra = take_plain(); !extra.empty()) {
            throw ParseError(source_, line_, 0, quote(extra) + " follows a closing quote");
        }
        return trim(field.find('"') == std::string_view::npos ? field : unescape(field));
    }

    /// Turns each pair of quotes into one.
    std::string_view unescape(std::string_view field) {
        std::string& text = unescaped_.emplace_front();
        for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2U : 1U) {
            text += field[i];
        }
        return text;
    }

    std::string_view rest_;
    std::string_view source_;
    char delimiter_;
    bool starts_with_quote_ = false;
    std::uint64_t line_ = 0;
    std::uint64_t next_line_;
    std::vector<std::string_view> fields_;
    std::forward_list<std::string> unescaped_;
};

} // namespace cellwise::io::detail
