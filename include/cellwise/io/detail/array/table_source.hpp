// Results that can be saved as a table of numbers under headings.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/array/array_traits.hpp>

#include <concepts>
#include <string>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// What `write_csv` and `write_npy` save as a table. Its const member `table()` returns a struct with `headings`, and
/// with `values` that have a column for each heading.
template <class T>
concept TableSource = requires(const T& source) {
    { source.table().headings } -> std::convertible_to<const std::vector<std::string>&>;
    { source.table().values } -> std::convertible_to<const Grid<double>&>;
};

/// What `write_csv` and `write_npy` take.
template <class T>
concept ArrayOrTable = NumericArray<T> || TableSource<T>;

/// Throws `std::invalid_argument` unless there is a heading for each column.
inline void check_headings(const std::vector<std::string>& headings, const Grid<double>& values) {
    if (std::cmp_not_equal(headings.size(), values.cols())) {
        cellwise::detail::fail({"the table has ", headings.size(), " headings but ", values.cols(), " columns"});
    }
}

} // namespace cellwise::io::detail
