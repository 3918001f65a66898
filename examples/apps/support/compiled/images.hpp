// The library's PNG and GIF writers, compiled once for all the programs. Each name stands for the one of the same name
// in `cellwise::io`, which a program of your own would use directly.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace compiled {

std::string heat_map_png(const cellwise::Grid<double>& grid);
std::string heat_map_png(const cellwise::Grid<std::uint64_t>& grid);

/// 0xRRGGBB for each state, or none for the usual look of two states.
using Colours = std::vector<std::uint32_t>;

std::string board_png(const cellwise::BitGrid& board, const Colours& colours);
std::string board_png(const cellwise::Grid<std::uint8_t>& board, const Colours& colours);

class GifWriter {
public:
    GifWriter(const std::string& path, cellwise::Extent extent, const Colours& colours,
              std::optional<int> frame_milliseconds = {});
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;
    ~GifWriter();

    void add(const cellwise::BitGrid& board, const std::vector<cellwise::Position>& marks = {});
    void add(const cellwise::Grid<std::uint8_t>& board);
    void finish();

private:
    struct Impl;
    std::unique_ptr<Impl> writer_;
};

} // namespace compiled
