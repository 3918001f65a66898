#include "support/compiled/pattern_file.hpp"
#include "support/life/patterns.hpp"
#include "support/memory.hpp"

#include <cellwise/life/catalogue.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace cw = cellwise;

namespace support {

std::string pattern_list() { return fmt::format("{}", fmt::join(cw::life::pattern_names(), ", ")); }

cw::io::AnyPatternFile find_pattern(const std::string& name) {
    std::error_code error;
    const bool missing = !std::filesystem::exists(name, error) && !error;
    try {
        return {.pattern = cw::life::named_pattern(name)};
    } catch (const std::invalid_argument& cause) {
        if (missing) {
            throw std::invalid_argument(std::string("there is no such file, and ") + cause.what());
        }
    }
    cw::io::AnyPatternFile file = compiled::read_any_pattern(name);
    if (file.rule.state_count() > 2) {
        throw std::invalid_argument(
            fmt::format("rule {} has {} states, and this program shows two; life_editor and life_run show them all",
                        to_string(file.rule), file.rule.state_count()));
    }
    return file;
}

cw::Extent choose_board(const cw::io::AnyPatternFile& file, const Question<std::int64_t>& rows,
                        const Question<std::int64_t>& cols) {
    constexpr double bytes_per_cell = 3.0 / 8;
    if (!file.bounds) {
        if (!file.pattern.empty()) {
            fmt::print("The pattern is {} cells\n", to_string(file.pattern.bounding_box().extent));
        }
        return ask_extent(rows, cols, bytes_per_cell);
    }
    const cw::Extent extent = file.bounds->extent;
    if ((rows.has_flag() && rows.ask() != extent.rows) || (cols.has_flag() && cols.ask() != extent.cols)) {
        throw std::invalid_argument(
            fmt::format("the file's rule sets a {} board, so leave out --rows and --cols", to_string(extent)));
    }
    require_memory(grid_bytes(extent, bytes_per_cell), fmt::format("a {} grid", to_string(extent)));
    fmt::print("The file sets a {} {}\n", to_string(extent), file.bounds->torus ? "torus" : "board");
    return extent;
}

} // namespace support
