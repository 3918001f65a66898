// The cells of a CSV as numbers, and numbers as its cells.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/csv_options.hpp>
#include <cellwise/io/detail/array/csv_table.hpp>
#include <cellwise/io/detail/array/number.hpp>
#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/parse_error.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>

namespace cellwise::io::detail {

/// Goes through the rows of a table, and reads their cells. Its errors give the line and the field.
class CsvNumbers {
public:
    /// `text` is decoded. It and `source` must outlive the reader.
    CsvNumbers(std::string_view text, std::string_view source, const CsvOptions& options)
        : chosen_mark_(checked_decimal_mark(options.decimal_mark)), source_(source), table_(text, source, options),
          row_(table_.body()) {}

    [[nodiscard]] Extent extent() const { return table_.extent(); }

    /// Call it before reading each row.
    void next_row() { table_.next_row(row_); }

    /// The number in column `col` of the table's numbers.
    template <Numeric T>
    T read(std::int64_t col) {
        field_ = table_.labels() + static_cast<std::size_t>(col);
        const Number number = read_number();
        const std::optional<T> value = fit<T>(number);
        if (!value) {
            fail(does_not_fit<T>());
        }
        if (std::integral<T> && !number.is_integer && std::abs(number.real) >= first_inexact) {
            fail("is too large to be read exactly, unless it is in plain digits and fits");
        }
        return *value;
    }

private:
    /// From here up, a double may stand for more than one integer.
    static constexpr double first_inexact = 0x1p53;

    /// `fault` is what is wrong with the present cell.
    [[noreturn]] void fail(const std::string& fault) const {
        const std::string cell = row_[field_].empty() ? "a blank" : quote(row_[field_]);
        throw ParseError(source_, row_.line(), 0,
                         cellwise::detail::message({"in field ", field_ + 1, ", ", cell, ' ', fault}));
    }

    template <std::integral Integer>
    static std::optional<Integer> read_plain(std::string_view text) {
        Integer value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    }

    Number read_number() {
        const std::string_view text = row_[field_];
        const std::optional<Decimal> decimal = read_decimal(text);
        if (!decimal) {
            return read_word(text);
        }
        const double value = apply_mark(*decimal);
        if (std::abs(value) < first_inexact) {
            return {value};
        }
        if (!cellwise::detail::is_finite(value)) {
            fail("is too large for float64");
        }
        if (const auto whole = read_plain<std::uint64_t>(text)) {
            return Number::of_unsigned(*whole);
        }
        const auto negative = read_plain<std::int64_t>(text);
        return negative ? Number::of_signed(*negative) : Number{value};
    }

    [[nodiscard]] Number read_word(std::string_view text) const {
        if (is_missing_value(text) || is_one_of(text, {"-nan"})) {
            return {std::numeric_limits<double>::quiet_NaN()};
        }
        if (const auto sign = sign_of_infinity(text)) {
            return {*sign * std::numeric_limits<double>::infinity()};
        }
        if (const auto truth = read_truth_word(text)) {
            return {*truth ? 1.0 : 0.0};
        }
        fail(field_ == table_.labels() ? "is not a number. For headings or labels, set CsvOptions::header_rows or "
                                         "CsvOptions::label_columns"
                                       : "is not a number");
    }

    /// "1,234" has two readings. The options choose, or else the other cells, or else the delimiter.
    double apply_mark(const Decimal& decimal) {
        if (chosen_mark_ != 0) {
            const std::optional<double> value = decimal.with_mark(chosen_mark_);
            if (!value) {
                fail(chosen_mark_ == '.' ? "is not a number with a decimal point"
                                         : "is not a number with a decimal comma");
            }
            return *value;
        }
        if (!decimal.if_grouping) {
            return decimal.value;
        }
        if (!marks_in_use_) {
            marks_in_use_ = find_marks_in_use();
        }
        if (marks_in_use_->empty() && decimal.mark == '.' && (table_.delimiter() == ',' || table_.delimiter() == ' ')) {
            return decimal.value;
        }
        if (marks_in_use_->size() != 1) {
            fail(cellwise::detail::message(
                {"could be ", decimal.value, " or ", *decimal.if_grouping,
                 ": the decimal mark is ambiguous, so set it with CsvOptions::decimal_mark"}));
        }
        return decimal.mark == marks_in_use_->front() ? decimal.value : *decimal.if_grouping;
    }

    /// The decimal marks of the numbers that can be read in only one way.
    [[nodiscard]] std::string find_marks_in_use() const {
        std::string marks;
        for (CsvRecords row = table_.body(); table_.next_row(row);) {
            for (std::size_t field = table_.labels(); field < row.size(); ++field) {
                const auto read = read_decimal(row[field]);
                if (read && read->mark != 0 && !read->if_grouping && marks.find(read->mark) == std::string::npos) {
                    marks += read->mark;
                }
            }
        }
        return marks;
    }

    char chosen_mark_;
    std::string_view source_;
    CsvTable table_;
    CsvRecords row_;
    std::size_t field_ = 0;
    std::optional<std::string> marks_in_use_;
};

/// Appends the shortest digits that stand for `value`. A whole floating-point number ends in ".0", as in Python, so
/// that pandas gives its column the same type.
template <Numeric T>
void append_csv_number(std::string& text, T value) {
    using Integer = std::conditional_t<std::signed_integral<T>, std::int64_t, std::uint64_t>;
    using Real = std::conditional_t<std::same_as<T, float>, float, double>;
    using Written = std::conditional_t<std::integral<T>, Integer, Real>;
    std::array<char, 32> digits{}; // The longest double has 24.
    const std::string_view written(
        digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<Written>(+value)).ptr);
    text += written.find("nan") != std::string_view::npos ? "nan" : written; // It may be "-nan" or "-nan(ind)".
    if (std::floating_point<T> && all_digits(written.substr(written[0] == '-' ? 1 : 0))) {
        text += ".0";
    }
}

/// The same, but a whole number that fits 64 bits is in plain digits, as suits a column of times or counts.
inline void append_table_number(std::string& text, double value) {
    if (const std::optional<std::int64_t> whole = fit<std::int64_t>({value})) {
        append_csv_number(text, *whole);
    } else {
        append_csv_number(text, value);
    }
}

/// Appends a heading as one field of text. It is printable, has an apostrophe before it if a spreadsheet would take it
/// for a formula, and is in quotes if it holds a delimiter or could start a comment.
inline void append_csv_heading(std::string& text, std::string_view heading) {
    const std::string safe = printable(heading);
    const bool quoted = safe.empty() || safe.find_first_of(",;\"#") != std::string::npos;
    text += quoted ? "\"" : "";
    text += trim(safe).find_first_of("=+-@") == 0 ? "'" : "";
    for (const char c : safe) {
        text.append(c == '"' ? 2 : 1, c);
    }
    text += quoted ? "\"" : "";
}

} // namespace cellwise::io::detail
