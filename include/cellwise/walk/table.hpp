// A result as rows of numbers, which `io::write_csv` and `io::write_npy` save.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/random/estimate.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace cellwise::walk {

/// `values` has a column for each heading.
struct Table {
    std::vector<std::string> headings;
    Grid<double> values;
};

namespace detail {

/// `cells` lists the rows, one after another.
inline Table make_table(std::vector<std::string> headings, const std::vector<double>& cells) {
    const std::size_t cols = headings.size();
    Table table{std::move(headings),
                Grid<double>(static_cast<std::int64_t>(cells.size() / cols), static_cast<std::int64_t>(cols))};
    std::copy(cells.begin(), cells.end(), table.values.begin());
    return table;
}

/// A row for each time, with the `Estimate` that `at(time)` gives.
template <class At>
Table table_of_estimates(const std::vector<std::uint64_t>& times, const char* name, const At& at) {
    std::vector<double> cells;
    for (const std::uint64_t time : times) {
        const Estimate found = at(time);
        cells.insert(cells.end(),
                     {static_cast<double>(time), found.mean, found.standard_error, static_cast<double>(found.samples)});
    }
    return make_table({"time", name, "standard_error", "samples"}, cells);
}

} // namespace detail
} // namespace cellwise::walk
