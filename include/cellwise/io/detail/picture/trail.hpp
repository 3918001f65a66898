// A walk's path, reduced to what a picture can show of it.
#pragma once

#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/series.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cellwise::io::detail::picture {

/// The smallest rectangle that holds some positions.
struct Window {
    static constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    Position first{most, most};
    Position last{-most - 1, -most - 1};

    void add(Position p) {
        first = {std::min(first.row, p.row), std::min(first.col, p.col)};
        last = {std::max(last.row, p.row), std::max(last.col, p.col)};
    }

    /// The centre of a cell that is inside, in cells from the top left corner.
    [[nodiscard]] Point centre(Position p) const {
        const auto gap = [](std::int64_t from, std::int64_t to) {
            return static_cast<double>(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from)) + 0.5;
        };
        return {gap(first.col, p.col), gap(first.row, p.row)};
    }

    [[nodiscard]] Point size() const {
        return first.row > last.row ? Point{} : Point{centre(last).x + 0.5, centre(last).y + 0.5};
    }
};

/// Calls `stroke(a, b)` for a step. On a grid, one that would be shorter around the edge is two stubs that point there.
template <class Stroke>
void stroke_step(const Window& window, const std::optional<Extent>& grid, Position from, Position to, Stroke stroke) {
    const Point a = window.centre(from);
    const Point b = window.centre(to);
    const auto shortest = [](std::int64_t step, std::int64_t side) {
        const std::int64_t length = step < 0 ? -step : step;
        return length <= side - length || length == 1 ? step : step < 0 ? step + side : step - side;
    };
    const Offset step = grid ? to - from : Offset{};
    const Offset around = grid ? Offset{shortest(step.row, grid->rows), shortest(step.col, grid->cols)} : step;
    if (around == step) {
        stroke(a, b);
        return;
    }
    const auto stub = [&, size = window.size()](Point end, double share) {
        stroke(end, Point{std::clamp(end.x + share * static_cast<double>(around.col), 0.0, size.x),
                          std::clamp(end.y + share * static_cast<double>(around.row), 0.0, size.y)});
    };
    stub(a, 0.5);
    stub(b, -0.5);
}

/// Calls `visit(from, to, number)` for each step that moves, while it returns true. Steps count from 1.
template <class Path, class Visit>
bool for_each_step(Path& path, Visit visit) {
    Position from{};
    std::uint64_t number = 0;
    for (const Position to : path) {
        if (number > 0 && to != from && !visit(from, to, number)) {
            return false;
        }
        from = to;
        ++number;
    }
    return true;
}

struct Segment {
    Position from;
    Position to;
    std::uint64_t step = 0; // The last to use it, in either direction.
};

/// The different segments of a path, oldest first, or nothing if there are more than `most`.
template <class Path>
std::optional<std::vector<Segment>> distinct_segments(Path& path, std::size_t most) {
    using Key = std::pair<Position, Position>;
    const auto hash = [](const Key& key) {
        std::uint64_t mixed = 0;
        for (const std::int64_t part : {key.first.row, key.first.col, key.second.row, key.second.col}) {
            mixed = (mixed ^ static_cast<std::uint64_t>(part)) * 0x9e37'79b9'7f4a'7c15;
        }
        return static_cast<std::size_t>(mixed ^ mixed >> 32);
    };
    std::unordered_map<Key, std::size_t, decltype(hash)> places;
    std::vector<Segment> segments;
    const bool fits = for_each_step(path, [&](Position from, Position to, std::uint64_t step) {
        const auto [place, added] = places.try_emplace(std::minmax(from, to), segments.size());
        (added ? segments.emplace_back() : segments[place->second]) = {from, to, step};
        return segments.size() <= most;
    });
    std::sort(segments.begin(), segments.end(), [](const Segment& a, const Segment& b) { return a.step < b.step; });
    return fits ? std::optional(std::move(segments)) : std::nullopt;
}

/// With the window cut into `count` blocks: the last step to cross each of them, or 0.
template <class Path>
Grid<std::uint64_t> last_visits(Path& path, const Window& window, const std::optional<Extent>& grid, Extent count) {
    Grid<std::uint64_t> visits(count);
    const Point scale{static_cast<double>(count.cols) / window.size().x,
                      static_cast<double>(count.rows) / window.size().y};
    for_each_step(path, [&](Position from, Position to, std::uint64_t step) {
        stroke_step(window, grid, from, to, [&](Point a, Point b) {
            const int parts =
                1 + static_cast<int>(std::max(std::abs(b.x - a.x) * scale.x, std::abs(b.y - a.y) * scale.y));
            for (int i = 0; i <= parts; ++i) {
                const double t = static_cast<double>(i) / parts;
                visits[{std::min(static_cast<std::int64_t>((a.y + (b.y - a.y) * t) * scale.y), count.rows - 1),
                        std::min(static_cast<std::int64_t>((a.x + (b.x - a.x) * t) * scale.x), count.cols - 1)}] = step;
            }
        });
        return true;
    });
    return visits;
}

} // namespace cellwise::io::detail::picture
