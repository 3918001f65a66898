// Draws cells, and the numbers that go with them.
#pragma once

#include "support/screen/canvas.hpp"
#include "support/screen/shades.hpp"

#include <array>
#include <string_view>
#include <vector>

namespace support {

/// Cells at least this many pixels wide have a grid line along their top and left.
inline constexpr int least_pixels_with_lines = 5;

/// The colour of each shade or state, and of the lines between cells.
struct Palette {
    /// The theme's shades, from dead to live.
    Palette();
    /// From a rule's colours. Two become the ends of a range of shades, and more are one for each state.
    explicit Palette(const std::vector<Colour>& states);

    std::array<Colour, 256> cells{};
    Colour grid_line;
};

/// Draws each shade as a square of `pixels`, the first with its top left at `corner`, and nothing outside `clip`.
void draw_cells(Canvas& canvas, Rect clip, Point corner, int pixels, const Shades& shades, const Palette& palette = {});

/// A small label over a large value.
void draw_readout(Canvas& canvas, Rect box, std::string_view label, std::string_view value);

} // namespace support
