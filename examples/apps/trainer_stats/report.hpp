// Prints the counts of many trainers, and draws them.
#pragma once

#include "support/compiled/images.hpp"
#include "support/compiled/plots.hpp"
#include "support/output_file.hpp"

#include <cellwise/grid.hpp>
#include <cellwise/walk/tally.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

namespace trainer_stats {

inline std::string show_count(std::uint64_t count) { return std::to_string(count); }
inline std::string show_count(double expected) { return support::rounded(expected, 2); }

/// `totals` is null for expected counts, which have no best or worst simulation.
template <class Count>
void report(const cellwise::Grid<Count>& counts, const cellwise::walk::Tally* totals,
            const std::optional<std::string>& plot) {
    const auto [least, most] = std::ranges::minmax(counts);
    const Count total = std::accumulate(counts.begin(), counts.end(), Count{});
    std::size_t width = 4;
    for (const Count count : counts) {
        width = std::max(width, show_count(count).size() + 1);
    }
    for (const cellwise::Position p : counts.extent().positions()) {
        fmt::print("{}{:>{}}", p.col == 0 ? "\n" : "", show_count(counts[p]), width);
    }
    fmt::print("\n\nTotal pokemon caught is {}\n", show_count(total));
    if (totals != nullptr) {
        fmt::print("Minimum pokemon caught was {} in simulation {}\n", totals->least().value, totals->least().walk + 1);
        fmt::print("Maximum pokemon caught was {} in simulation {}\n", totals->most().value, totals->most().walk + 1);
    }
    for (const auto& [extreme, count] : {std::pair("Max", most), std::pair("Min", least)}) {
        fmt::print("{} number of pokemon caught on a space is {}", extreme, show_count(count));
        if (total > 0) {
            fmt::print(" which was {:.2f}% of all pokemon caught",
                       100 * static_cast<double>(count) / static_cast<double>(total));
        }
        fmt::print("\n");
    }
    if (plot) {
        const cellwise::io::HeatMapOptions labels{.title = "Where the pokemon are caught",
                                                  .value_label = totals == nullptr ? "expected catches" : "catches"};
        const bool png = support::has_extension(*plot, ".png");
        compiled::save_picture(*plot, png ? compiled::heat_map_png(counts) : compiled::heat_map_svg(counts, labels));
    }
}

} // namespace trainer_stats
