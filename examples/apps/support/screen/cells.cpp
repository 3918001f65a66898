#include "support/screen/cells.hpp"
#include "support/screen/theme.hpp"
#include "support/window/font.hpp"

#include <algorithm>
#include <vector>

namespace support {
namespace {

/// One line of pixels through a row of cells.
void paint_line(std::span<const std::uint8_t> shades, int pixels, const Palette& palette, Colour* out) {
    if (pixels == 1) {
        std::ranges::transform(shades, out, [&](std::uint8_t value) { return palette.cells[value]; });
        return;
    }
    for (const std::uint8_t value : shades) {
        std::fill_n(out, pixels, palette.cells[value]);
        *out = pixels >= least_pixels_with_lines ? palette.grid_line : *out;
        out += pixels;
    }
}

} // namespace

Palette::Palette() : Palette(std::vector{theme::dead, theme::live}) { grid_line = theme::grid_line; }

Palette::Palette(const std::vector<Colour>& states) {
    constexpr Colour grey = 0x888888; // It differs from a light background as much as from a dark one.
    constexpr unsigned grey_share = 56;
    grid_line = mix(states[0], grey, grey_share);
    std::ranges::copy(states, cells.begin());
    for (unsigned shade = 0; states.size() == 2 && shade < cells.size(); ++shade) {
        cells[shade] = mix(states[0], states[1], shade);
    }
}

void draw_cells(Canvas& canvas, Rect clip, Point corner, int pixels, const Shades& shades, const Palette& palette) {
    const Rect whole{corner.x, corner.y, static_cast<int>(shades.cols()) * pixels,
                     static_cast<int>(shades.rows()) * pixels};
    const Rect seen = overlap(overlap(whole, clip), canvas.bounds());
    if (seen.empty()) {
        return;
    }
    std::vector<Colour> line(static_cast<std::size_t>(whole.width));
    for (int y = seen.y; y < seen.bottom(); ++y) {
        const bool starts_row = (y - corner.y) % pixels == 0;
        if (starts_row || y == seen.y) {
            paint_line(shades.row((y - corner.y) / pixels), pixels, palette, line.data());
        }
        if (starts_row && pixels >= least_pixels_with_lines) {
            canvas.fill({seen.x, y, seen.width, 1}, palette.grid_line);
        } else {
            std::copy_n(line.begin() + (seen.x - corner.x), seen.width, canvas.row(y) + seen.x);
        }
    }
}

void draw_readout(Canvas& canvas, Rect box, std::string_view label, std::string_view value) {
    const int split = box.height * 2 / 5;
    const int label_size = box.height * 11 / 50;
    const int value_size = box.height * 9 / 25;
    draw_text(canvas, {box.x, box.y, box.width, split}, label, {label_size, theme::quiet_text});
    draw_text(canvas, {box.x, box.y + split, box.width, box.height - split}, value, {value_size, theme::text});
}

} // namespace support
