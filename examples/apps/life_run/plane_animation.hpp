// life_run's pictures of the unbounded plane.
#pragma once

#include "support/compiled/pattern_file.hpp"
#include "support/compiled/plane.hpp"

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/plane.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

/// Frames of a plane, all shown through one view that holds every live cell of each. That view is known only at the
/// end, so a frame is kept at the zoom that it needs itself, and is zoomed out further when it is shown.
class PlaneAnimation {
public:
    void add(const cellwise::life::Plane& plane) {
        const auto [corner, extent] = plane.bounding_box();
        if (extent.rows == 0) {
            frames_.emplace_back();
            return;
        }
        const Span own{corner, corner + cellwise::Offset{extent.rows - 1, extent.cols - 1}};
        const Span before = all_.value_or(own);
        all_ = {{std::min(before.first.row, own.first.row), std::min(before.first.col, own.first.col)},
                {std::max(before.last.row, own.last.row), std::max(before.last.col, own.last.col)}};
        const int shift = own.shift();
        const cellwise::life::Box box = own.zoomed(shift);
        const cellwise::Position first{box.corner.row << shift, box.corner.col << shift};
        if (plane.any_rule().state_count() == 2) { // Bits are several times quicker to copy.
            frames_.push_back({cellwise::life::Pattern(plane.window(first, box.extent, shift), box.corner), shift});
        } else {
            const auto states = compiled::states(plane, first, box.extent, shift);
            frames_.push_back({compiled::make_pattern(states, box.corner), shift});
        }
    }

    [[nodiscard]] std::size_t size() const { return frames_.size(); }

    /// Frame `index`, zoomed out: each cell stands for a square of the plane, and has the state of a live cell there.
    [[nodiscard]] cellwise::Grid<std::uint8_t> board(std::size_t index) const {
        const Span all = all_.value_or(Span{});
        const cellwise::life::Box view = all.zoomed(all.shift());
        const int further = all.shift() - frames_[index].shift;
        const cellwise::life::MultiStatePattern& cells = frames_[index].cells;
        const cellwise::Offset corner = cells.bounding_box().corner - cellwise::Position{};
        const cellwise::Grid<std::uint8_t> states = compiled::to_grid(cells);
        cellwise::Grid<std::uint8_t> shown(view.extent.rows + 2 * margin, view.extent.cols + 2 * margin);
        for (const cellwise::Position p : cells.occupied().cells()) {
            shown[{(p.row >> further) - view.corner.row + margin, (p.col >> further) - view.corner.col + margin}] =
                states[p - corner];
        }
        return shown;
    }

private:
    /// Dead cells on each side, so that no live one touches the edge of the picture.
    static constexpr std::int64_t margin = 2;
    /// A PNG or GIF is 640 pixels on a side by default.
    static constexpr std::int64_t longest_side = 640 - 2 * margin;

    struct Span {
        cellwise::Position first;
        cellwise::Position last;

        [[nodiscard]] cellwise::life::Box zoomed(int by) const {
            const cellwise::Position corner{first.row >> by, first.col >> by};
            return {corner, {(last.row >> by) - corner.row + 1, (last.col >> by) - corner.col + 1}};
        }

        /// How many times its size must be halved to fit the picture.
        [[nodiscard]] int shift() const {
            int by = 0;
            while (std::max(zoomed(by).extent.rows, zoomed(by).extent.cols) > longest_side) {
                ++by;
            }
            return by;
        }
    };

    struct Frame {
        cellwise::life::MultiStatePattern cells;
        int shift = 0;
    };

    std::vector<Frame> frames_;
    std::optional<Span> all_;
};
