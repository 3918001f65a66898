// Finds the rectangle of numbers in a CSV: its delimiter, the headings above it and the labels beside it.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/io/csv_options.hpp>
#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/csv_records.hpp>
#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail {

/// True and false, spelt out. "y", "t" and "no" are more often headings.
inline std::optional<bool> read_truth_word(std::string_view text) {
    return text.size() < std::string_view("true").size() || is_missing_value(text) ? std::nullopt : read_truth(text);
}

/// Whether `text` was meant for a value, and not for a heading. It may yet be mistyped.
inline bool looks_like_value(std::string_view text) {
    if (text.empty()) {
        return false;
    }
    if (is_spreadsheet_error(text) || sign_of_infinity(text) || read_truth_word(text)) {
        return true;
    }
    take_sign(text);
    return is_missing_value(text) || is_digit(text.front()) || read_decimal(text);
}

/// Its constructor reads the text once, and throws `ParseError` unless the numbers make a rectangle.
class CsvTable {
public:
    /// `text` is decoded. It and `source` must outlive the table.
    CsvTable(std::string_view text, std::string_view source, const CsvOptions& options)
        : source_(source), options_(options), delimiter_(find_delimiter(text, options)),
          body_(text, delimiter_, source, 1) {
        pass_headings();
        if (CsvRecords first = body_; next_filled(first)) {
            is_one_column_ = first.size() == 1;
            find_labels(first);
            measure();
            if (!options.header_rows && heading_.line == 0 && could_be_numbered_headings(first)) {
                fail(first.line(), {"this row could be headings or numbers: say which with CsvOptions::header_rows"});
            }
        } else if (heading_.line != 0) {
            fail(heading_.line, {"there are no numbers below this line"});
        }
    }

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] char delimiter() const { return delimiter_; }
    /// The number of fields before a row's first number.
    [[nodiscard]] std::size_t labels() const { return labels_; }

    /// What `next_row` starts from.
    [[nodiscard]] CsvRecords body() const { return body_; }

    /// Moves `row` to the next row of numbers, or returns false.
    bool next_row(CsvRecords& row) const {
        while (next_record(row)) {
            if (!is_blank(row) || (options_.keep_blank_rows.value_or(false) && could_be_missing_values(row))) {
                return true;
            }
        }
        return false;
    }

private:
    /// What is remembered of a row. A line of 0 means that there is no such row.
    struct RowSummary {
        std::uint64_t line = 0;
        std::size_t cells = 0;
    };

    [[noreturn]] void fail(std::uint64_t line, std::initializer_list<cellwise::detail::Piece> cause) const {
        throw ParseError(source_, line, 0, cellwise::detail::message(cause));
    }

    /// It goes by the last row, since a title may hold anything.
    static char find_delimiter(std::string_view text, const CsvOptions& options) {
        constexpr std::string_view delimiters = ";\t|, "; // A later one may be part of a cell.
        if (options.delimiter != 0) {
            if (delimiters.find(options.delimiter) == std::string_view::npos) {
                cellwise::detail::fail({"the delimiter must be a comma, semicolon, tab, '|' or space, not ",
                                        quote({&options.delimiter, 1})});
            }
            return options.delimiter;
        }
        std::string_view last;
        Lines lines(text);
        for (auto line = lines.next(); line; line = lines.next()) {
            const std::string_view content = trim(*line);
            last = content.empty() || CsvRecords::is_comment(content) ? last : *line;
        }
        std::string unquoted;
        bool in_quotes = false;
        for (const char c : trim(last)) {
            in_quotes = in_quotes != (c == '"');
            unquoted += in_quotes ? '"' : c;
        }
        for (const char delimiter : delimiters) {
            if (unquoted.find(delimiter) != std::string::npos && delimiter != options.decimal_mark) {
                return delimiter;
            }
        }
        return last.find('\t') != std::string_view::npos ? '\t' : options.decimal_mark == ',' ? ';' : ',';
    }

    /// The cells up to the last that is not blank.
    static std::size_t filled(const CsvRecords& row) {
        std::size_t count = row.size();
        while (count > 0 && row[count - 1].empty()) {
            --count;
        }
        return count;
    }

    /// In one column, pandas writes "" for a missing value.
    static bool is_blank(const CsvRecords& row) {
        return filled(row) == 0 && !(row.size() == 1 && row.starts_with_quote());
    }

    [[nodiscard]] bool could_be_missing_values(const CsvRecords& blank) const {
        return blank.size() > 1 || is_one_column_;
    }

    static bool next_record(CsvRecords& row) {
        while (row.next_uncommented()) {
            if (row.starts_with_quote() || !CsvRecords::is_comment(row[0])) { // which may have been indented
                return true;
            }
        }
        return false;
    }

    static bool next_filled(CsvRecords& row) {
        while (next_record(row)) {
            if (!is_blank(row)) {
                return true;
            }
        }
        return false;
    }

    /// Whether the cells from `start` on are 0, 1, 2 and so on, as pandas heads columns that have no names.
    static bool counts_from_zero(const CsvRecords& row, std::size_t start) {
        for (std::size_t field = start, end = filled(row); field < end; ++field) {
            if (row[field] != std::to_string(field - start)) {
                return false;
            }
        }
        return start < filled(row);
    }

    /// Titles have fewer cells than the headings under them, so a second row of text as wide as those is a mistake.
    [[nodiscard]] bool is_heading(const CsvRecords& row) const {
        if (filled(row) <= heading_.cells) {
            return false;
        }
        bool has_value = false;
        for (std::size_t field = 0; field < row.size(); ++field) {
            has_value = has_value || looks_like_value(row[field]);
        }
        if (!has_value || !row[0].empty()) {
            return !has_value;
        }
        CsvRecords below = row;
        if (next_filled(below) && !below[0].empty() && (row.starts_with_quote() || counts_from_zero(row, 1))) {
            return true;
        }
        fail(row.line(), {"the first cell is blank, so this row could be headings or numbers: say which with "
                          "CsvOptions::header_rows"});
    }

    void pass_headings() {
        CsvRecords row = body_;
        for (std::size_t count = 0; count != options_.header_rows && next_filled(row); ++count) {
            if (!options_.header_rows && !is_heading(row)) {
                return;
            }
            heading_ = {row.line(), filled(row)};
            has_blank_corner_ = row[0].empty();
            has_quoted_heading_ = row.starts_with_quote();
            body_ = row;
        }
    }

    /// pandas and R's write.csv leave the labels' heading blank. R's write.table leaves it out.
    void find_labels(const CsvRecords& first) {
        const bool lacks_one_heading = heading_.line != 0 && heading_.cells + 1 == filled(first);
        const bool has_row_names = lacks_one_heading && has_quoted_heading_ && first.starts_with_quote();
        labels_ = options_.label_columns.value_or(has_blank_corner_ || has_row_names ? 1 : 0);
        if (!options_.label_columns && labels_ == 0 && lacks_one_heading && first[0] == "1") {
            fail(first.line(), {"the first column has no heading, so it could be row numbers or data: say which with "
                                "CsvOptions::label_columns"});
        }
    }

    /// Columns to the right that are blank from top to bottom are left out.
    void measure() {
        RowSummary widest = heading_;
        RowSummary shortest;
        std::uint64_t gap = 0; // the line of a blank row below a row of numbers
        for (CsvRecords row = body_; next_record(row);) {
            if (is_blank(row) && !(could_be_missing_values(row) && options_.keep_blank_rows.value_or(false))) {
                gap = could_be_missing_values(row) && extent_.rows > 0 && !options_.keep_blank_rows ? row.line() : gap;
                continue;
            }
            if (gap != 0) {
                fail(gap,
                     {"this blank row could be missing values or a gap: say which with CsvOptions::keep_blank_rows"});
            }
            ++extent_.rows;
            if (const std::size_t cells = (std::max)(filled(row), std::size_t{1}); cells > widest.cells) {
                widest = {row.line(), cells};
            }
            const std::size_t cells = delimiter_ == ' ' ? (std::max)(filled(row), std::size_t{1}) : row.size();
            if (shortest.line == 0 || cells < shortest.cells) {
                shortest = {row.line(), cells};
            }
            if (shortest.cells < widest.cells) {
                const RowSummary other = shortest.line == row.line() ? widest : shortest;
                fail(row.line(),
                     {"the number of cells is ", shortest.line == row.line() ? shortest.cells : widest.cells,
                      ", but on line ", other.line, " it is ", other.cells});
            }
        }
        if (labels_ >= widest.cells) {
            fail(widest.line, {"there are no numbers to the right of the labels"});
        }
        extent_.cols = static_cast<std::int64_t>(widest.cells - labels_);
        if (extent_.size() > options_.limits.array_numbers) {
            fail_limit(ParseError(source_, 0, 0, "a table of " + to_string(extent_) + " has too many numbers").what(),
                       "array_numbers", options_.limits.array_numbers);
        }
    }

    /// Headings that are numbers may still show: R puts them in quotes, and pandas writes 0, 1, 2 above columns in
    /// which it may write no other integer.
    [[nodiscard]] bool could_be_numbered_headings(const CsvRecords& first) const {
        const auto is_integer = [](std::string_view cell) {
            return is_whole_number(cell.substr(cell.starts_with('-') ? 1 : 0));
        };
        CsvRecords row = first;
        if (!next_row(row)) {
            return false;
        }
        if (first.starts_with_quote() && !row.starts_with_quote() && is_integer(first[0])) {
            return true;
        }
        if (!counts_from_zero(first, labels_)) {
            return false;
        }
        std::vector<bool> has_integer(filled(first) - labels_);
        for (bool more = true; more; more = next_row(row)) {
            for (std::size_t col = 0; col < has_integer.size() && labels_ + col < row.size(); ++col) {
                has_integer[col] = has_integer[col] || is_integer(row[labels_ + col]);
            }
        }
        return std::find(has_integer.begin(), has_integer.end(), false) != has_integer.end();
    }

    std::string_view source_;
    CsvOptions options_;
    char delimiter_;
    CsvRecords body_;    // just before the first row of numbers
    RowSummary heading_; // the last row above them
    bool has_blank_corner_ = false;
    bool has_quoted_heading_ = false;
    bool is_one_column_ = false;
    std::size_t labels_ = 0;
    Extent extent_;
};

} // namespace cellwise::io::detail
