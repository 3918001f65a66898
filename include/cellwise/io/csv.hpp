// Grids, boards, vectors and tables of results as CSV. It needs no other library. For models, see model_csv.hpp.
#pragma once

#include <cellwise/io/csv_options.hpp>
#include <cellwise/io/detail/array/array_traits.hpp>
#include <cellwise/io/detail/array/csv_numbers.hpp>
#include <cellwise/io/detail/array/table_source.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/parse_error.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io {
namespace detail {

template <NumericArray Array>
Array parse_csv_array(std::string bytes, std::string_view source, const CsvOptions& options) {
    using Traits = ArrayTraits<Array>;
    if (bytes.empty()) {
        throw ParseError(source, 0, 0, "the file is empty");
    }
    if (is_workbook_or_compressed(bytes) || bytes.starts_with("\x93NUMPY")) {
        throw ParseError(source, 0, 0, "this is a workbook, a compressed file or a NumPy file, and not plain CSV");
    }
    const std::string text = decode_text(std::move(bytes));
    CsvNumbers numbers(text, source, options);
    const Extent extent = numbers.extent();
    if (Traits::is_vector && extent.rows > 1 && extent.cols > 1) {
        throw ParseError(source, 0, 0, "a vector needs one row or one column, but the table is " + to_string(extent));
    }
    Array array = Traits::make(extent);
    for (const Position p : extent.positions()) {
        if (p.col == 0) {
            numbers.next_row();
        }
        Traits::set(array, p, numbers.read<typename Traits::Value>(p.col));
    }
    return array;
}

/// Passes `block` and then the rows to `write`, a part at a time. `append(text, p)` appends the cell at `p`.
template <std::invocable<std::string&, Position> Append, std::invocable<std::string_view> Write>
void write_csv_cells(std::string block, Extent extent, const Append& append, const Write& write) {
    for (const Position p : extent.positions()) {
        append(block, p);
        block += p.col + 1 < extent.cols ? ',' : '\n';
        if (block.size() >= block_bytes) {
            write(block);
            block.clear();
        }
    }
    write(block);
}

template <NumericArray Array, std::invocable<std::string_view> Write>
void write_csv_parts(const Array& array, const Write& write) {
    using Traits = ArrayTraits<Array>;
    const Extent extent = Traits::extent(array);
    const auto append = [&](std::string& text, Position p) { append_csv_number(text, Traits::get(array, p)); };
    // A file with no bytes is taken for a failed export.
    write_csv_cells(extent.size() == 0 ? "\n" : "", extent, append, write);
}

template <TableSource Source, std::invocable<std::string_view> Write>
void write_csv_parts(const Source& source, const Write& write) {
    const auto& table = source.table();
    const std::vector<std::string>& headings = table.headings;
    const Grid<double>& values = table.values;
    check_headings(headings, values);
    std::string first_row;
    for (const std::string& heading : headings) {
        first_row += first_row.empty() ? "" : ",";
        append_csv_heading(first_row, heading);
    }
    const auto append = [&](std::string& text, Position p) { append_table_number(text, values[p]); };
    write_csv_cells(first_row + '\n', values.extent(), append, write);
}

} // namespace detail

/// Reads a table of numbers, as NumPy, pandas, R or a spreadsheet saves it, into a `Grid<T>`, a `BitGrid` or a
/// `std::vector<T>`: `parse_csv<Grid<int>>(text)`. Headings and row labels are passed over, and a missing value is NaN.
/// Throws `ParseError`, with the line and field, for what is malformed or ambiguous or does not fit `T`, and
/// `std::length_error` past a limit.
template <detail::NumericArray Array>
Array parse_csv(std::string_view text, const CsvOptions& options = {}) {
    return detail::parse_csv_array<Array>(std::string(text), "", options);
}

/// The same, from a file. Throws `std::system_error` if it cannot be read.
template <detail::NumericArray Array>
Array read_csv(const std::filesystem::path& path, const CsvOptions& options = {}) {
    return detail::parse_csv_array<Array>(detail::read_file(path, options.limits), detail::path_text(path), options);
}

/// A line for each row of a grid, or for each number of a vector, in full precision and with no headings. A bool is 0
/// or 1, and a `long double` is rounded to a `double`.
///
/// It also takes a result whose `table()` has `headings` and `values`. That gives a row of headings and then the
/// values, with whole numbers in plain digits. Throws `std::invalid_argument` unless each column has a heading.
template <detail::ArrayOrTable Array>
std::string format_csv(const Array& array) {
    std::string text;
    detail::write_csv_parts(array, [&](std::string_view part) { text += part; });
    return text;
}

/// The same, to a file. Throws `std::system_error` if it cannot be written. After any failure the old file is whole.
template <detail::ArrayOrTable Array>
void write_csv(const std::filesystem::path& path, const Array& array) {
    detail::FileWriter file(path);
    detail::write_csv_parts(array, [&](std::string_view part) { file.write(part); });
    file.commit();
}

} // namespace cellwise::io
