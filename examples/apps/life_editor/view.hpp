// Which cells the window looks at, and how closely.
#pragma once

#include "support/screen/canvas.hpp"
#include "support/screen/shades.hpp"

#include <cellwise/life/box.hpp>

namespace editor {

using support::Point;
using support::Rect;

/// Zoomed in, a cell is a square of `pixels()`. Zoomed out, a pixel is a block of 2^`shift()` cells on a side. Its
/// place is kept in whole blocks and pixels, because a double cannot tell apart cells that are 2^62 from the origin.
class View {
public:
    [[nodiscard]] Rect area() const { return area_; }
    [[nodiscard]] int pixels() const;
    [[nodiscard]] int shift() const { return level_ < 0 ? -level_ : 0; }

    /// The blocks that are in sight, and the top left pixel of the first.
    [[nodiscard]] support::Blocks blocks() const;
    [[nodiscard]] Point corner() const { return {area_.x - hidden_.x, area_.y - hidden_.y}; }

    /// The top left cell of the block at a pixel, brought within 2^62 of the origin.
    [[nodiscard]] cellwise::Position cell_at(Point pixel) const;
    /// The pixels of some of `blocks()`.
    [[nodiscard]] Rect rect_of(const support::Blocks& blocks) const;

    /// Keeps what is in the middle.
    void resize(Rect area);
    /// Moves the picture by so many pixels.
    void pan(Point step);
    /// In, or out if negative, keeping what is at `fixed`.
    void zoom(int steps, Point fixed);
    /// Shows all of `box`, with cells no larger than `most_pixels`.
    void fit(const cellwise::life::Box& box, int most_pixels);

private:
    [[nodiscard]] cellwise::Position block_at(Point pixel) const;
    /// Puts a block's top left corner at a pixel.
    void place(cellwise::Position block, Point pixel);

    Rect area_{};
    /// An index into the sizes of a cell, or minus the shift.
    int level_ = 0;
    cellwise::Position first_{};
    /// The pixels of the first block that are out of sight.
    Point hidden_{};
};

} // namespace editor
