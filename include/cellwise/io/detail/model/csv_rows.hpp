// The data rows of a model's CSV, with each cell found by its column.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/model/csv_header.hpp>
#include <cellwise/io/detail/text/csv_records.hpp>
#include <cellwise/io/detail/text/decimal.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cellwise::io::detail {

/// One pass over the rows. Comments, blank rows and repeats of the header are never seen by its caller.
class CsvRows {
public:
    /// Both arguments must outlive it.
    CsvRows(const ModelHeader& header, std::string_view source)
        : header_(header), source_(source), record_(header.body, header.delimiter, source, header.line + 1) {
        // R's write.table quotes its headings. It starts each row with its number in quotes, counting from 1, and has
        // no heading for that column.
        CsvRecords first = record_;
        if (header.starts_with_quote && next_data(first) && first.starts_with_quote() && all_digits(first[0]) &&
            first[0].find_first_not_of('0') != std::string_view::npos && first.size() == header.headings.size() + 1 &&
            !first[first.size() - 1].empty()) {
            row_names_ = 1;
        }
    }

    /// Moves to the next row, or returns false. Throws `ParseError` if its cells do not line up with the header.
    bool next() {
        if (!next_data(record_)) {
            return false;
        }
        check_width();
        return true;
    }

    /// The cell under a heading, which lasts until the next row is read. It is empty if there is none.
    [[nodiscard]] std::string_view operator[](std::size_t field) const { return record_[field + row_names_]; }
    [[nodiscard]] std::string_view operator[](ModelColumn column) const { return (*this)[header_.field(column)]; }
    [[nodiscard]] std::size_t size() const { return record_.size() - row_names_; }
    [[nodiscard]] std::uint64_t line() const { return record_.line(); }

private:
    bool next_data(CsvRecords& record) const {
        const auto filled = [&](std::size_t field) { return !record[field + row_names_].empty(); };
        const auto is_heading = [&](std::size_t field) {
            return field == ModelHeader::absent || record[field] == header_.headings[field];
        };
        while (record.next_uncommented()) {
            if (CsvRecords::is_comment(record[0])) {
                refuse_possible_label(record);
            } else if (std::ranges::any_of(header_.fields, filled) &&
                       !std::ranges::all_of(header_.fields, is_heading)) {
                return true;
            }
        }
        return false;
    }

    /// A spreadsheet may put a comment in quotes. But where a label belongs, in a row that is a whole outcome, it may
    /// as well be a label.
    void refuse_possible_label(const CsvRecords& record) const {
        using enum ModelColumn;
        const auto is_first = [&](ModelColumn column) { return header_.field(column) + row_names_ == 0; };
        const auto filled = [&](std::size_t field) { return !record[field].empty(); };
        if ((is_first(state) || is_first(action) || is_first(next_state)) &&
            std::all_of(header_.fields.begin(), header_.fields.begin() + required_columns, filled) &&
            read_decimal(record[header_.field(reward)])) {
            throw ParseError(source_, record.line(), 0,
                             quote(record[0]) +
                                 " could be a label or a comment: rename the label, or put # before the opening quote");
        }
    }

    /// A cell under no heading means that the row has shifted, and its other cells cannot be trusted.
    void check_width() const {
        using cellwise::detail::message;
        const std::size_t width = header_.headings.size();
        if (row_names_ > 0 && size() < width) {
            throw ParseError(
                source_, line(), 0,
                message({"the row has ", record_.size(), " cells, but the first row has ", width + row_names_}));
        }
        for (std::size_t field = header_.named; field < size(); ++field) {
            // Under a blank heading at the end, only a number is suspect: text there is a note.
            if (!(*this)[field].empty() && (field >= width || read_decimal((*this)[field]))) {
                const char* hint = header_.delimiter == ',' ? ": a number with a comma in it needs quotes" : "";
                throw ParseError(
                    source_, line(), 0,
                    message({"the row has ", field + 1, " cells, but the header has ", header_.named, hint}));
            }
        }
    }

    const ModelHeader& header_;
    std::string_view source_;
    CsvRecords record_;
    std::size_t row_names_ = 0; // 1 if each row has a field before the first heading
};

} // namespace cellwise::io::detail
