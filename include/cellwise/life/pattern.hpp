// A finite set of live cells, anywhere on the plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/pattern/pattern_combine.hpp>
#include <cellwise/life/detail/pattern/pattern_data.hpp>
#include <cellwise/life/detail/pattern/pattern_hash.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::life {
namespace detail {

struct PatternAccess;

inline void check_fits(Extent pattern, Position corner, Extent board) {
    if (corner.row < 0 || corner.col < 0 || corner.row > board.rows - pattern.rows ||
        corner.col > board.cols - pattern.cols) {
        cellwise::detail::fail<std::out_of_range>(
            {"a ", pattern, " pattern at ", corner, " does not fit on a ", board, " board"});
    }
}

} // namespace detail

/// A set of live cells, with value semantics. Empty space costs nothing, equal squares are stored once, and copies
/// share their cells. Every coordinate is less than 2^62 from 0: a call that would break that throws
/// `std::out_of_range`.
class Pattern {
public:
    /// No cells.
    Pattern() = default;

    /// From a drawing such as "OOO/..O/.O.", whose first character is cell (0, 0). `O`, `o` and `*` are live, `.` is
    /// dead, and `/` or a newline ends a row. Throws `std::invalid_argument` for any other character.
    explicit Pattern(std::string_view drawing) : data_(detail::data_from_drawing(drawing)) {}

    /// From live cells in any order. Repeats count once.
    explicit Pattern(std::vector<Position> cells) : data_(detail::data_from_cells(std::move(cells))) {}

    /// From the set cells of `board`, with its cell (0, 0) at `corner`.
    explicit Pattern(const BitGrid& board, Position corner = {}) : data_(detail::data_from_board(board, corner)) {}

    /// Whether it has no live cell.
    [[nodiscard]] bool empty() const { return data_.box.extent.rows == 0; }

    /// The number of live cells. Throws `std::overflow_error` if that is 2^64 - 1 or more.
    [[nodiscard]] std::uint64_t population() const {
        if (data_.population == detail::saturated_count) {
            cellwise::detail::fail<std::overflow_error>({"the pattern's population does not fit in 64 bits"});
        }
        return data_.population;
    }

    /// The smallest box round the live cells.
    [[nodiscard]] Box bounding_box() const { return data_.box; }

    /// The bytes that hold the cells, which copies share.
    [[nodiscard]] std::uint64_t memory_used() const {
        return data_.tree ? data_.tree->nodes.capacity() * sizeof(data_.tree->nodes[0]) : 0;
    }

    /// Whether the cell at `p`, which may be anywhere, is live.
    [[nodiscard]] bool test(Position p) const { return detail::test_cell(data_, p); }

    /// The live cells in row-major order. Throws `std::length_error` if no vector could hold them.
    [[nodiscard]] std::vector<Position> cells() const {
        std::vector<Position> all;
        cellwise::detail::checked_product(data_.population, sizeof(Position), "the list of cells");
        all.reserve(static_cast<std::size_t>(data_.population));
        detail::for_each_run(data_, [&](std::uint64_t row, std::uint64_t col, std::uint64_t length) {
            for (std::uint64_t c = col; c < col + length; ++c) {
                all.push_back(data_.box.corner + Offset{static_cast<std::int64_t>(row), static_cast<std::int64_t>(c)});
            }
        });
        return all;
    }

    /// Moved by `step`, in constant time.
    [[nodiscard]] Pattern translated(Offset step) const { return Pattern(detail::translate(data_, step)); }

    /// Moved so that the bounding box's top left corner is (0, 0), in constant time.
    [[nodiscard]] Pattern at_origin() const { return translated(Position{} - data_.box.corner); }

    /// Turned clockwise, or anticlockwise if negative. Turns and flips keep the bounding box's top left corner.
    [[nodiscard]] Pattern rotated(int quarter_turns = 1) const {
        using namespace detail;
        constexpr std::array<int, 4> turns{0, swap_axes | reverse_cols, reverse_rows | reverse_cols,
                                           swap_axes | reverse_rows};
        return Pattern(mirror_data(data_, turns[static_cast<std::size_t>(quarter_turns & 3)]));
    }

    /// Mirrored within the bounding box, so that its first column becomes its last.
    [[nodiscard]] Pattern flipped_left_right() const {
        return Pattern(detail::mirror_data(data_, detail::reverse_cols));
    }

    /// Mirrored within the bounding box, so that its first row becomes its last.
    [[nodiscard]] Pattern flipped_top_bottom() const {
        return Pattern(detail::mirror_data(data_, detail::reverse_rows));
    }

    /// Sets the live cells on `board`, with the bounding box's top left corner at `corner`, and clears none. Throws
    /// `std::out_of_range`, and changes nothing, unless they all fit.
    void place(BitGrid& board, Position corner) const {
        if (empty()) {
            return;
        }
        detail::check_fits(data_.box.extent, corner, board.extent());
        detail::paint(*data_.tree, data_.tree->root, corner - data_.inset, board);
    }

    /// The bounding box as a board. Time and memory grow with the box's area.
    [[nodiscard]] BitGrid to_board() const {
        BitGrid board(data_.box.extent);
        place(board, {});
        return board;
    }

    /// The cells in a rectangle, which may be anywhere. Time and memory grow with its area, whatever lies outside.
    /// Throws as `BitGrid` does for a bad extent.
    [[nodiscard]] BitGrid window(const Box& box) const {
        BitGrid board(box.extent);
        detail::paint_window(data_, box.corner, board);
        return board;
    }

    /// The same cells in the same places.
    bool operator==(const Pattern& other) const { return detail::same_cells(data_, other.data_); }

private:
    friend detail::PatternAccess;
    explicit Pattern(const detail::PatternData& data) : data_(data) {}

    detail::PatternData data_;
};

namespace detail {

/// The library's access to a pattern by nodes. A root's centre is the top left cell of its south-east quarter.
struct PatternAccess {
    /// The pattern's cells under the smallest root, of level 4 or more, that has this centre. Every node is in use, and
    /// the root is the last. `centre` is (0, 0), or Golly's (1, 0).
    static Quadtree centred(const Pattern& pattern, Position centre, std::uint64_t most_bytes = unlimited) {
        QuadtreeBuilder out;
        return out.finish(realign(pattern.data_, centre, out, most_bytes));
    }

    /// The inverse, for a root of any level up to 63 and a centre less than 2^62 from the origin. Throws
    /// `std::out_of_range` if a live cell is farther.
    static Pattern from_centred(Quadtree tree, Position centre) {
        const auto half = static_cast<std::int64_t>(tree.root == 0 ? 0 : tree.nodes[tree.root].half());
        return Pattern(data_from_tree(std::move(tree), centre - Offset{half, half}));
    }

    static Pattern from_data(const PatternData& data) { return Pattern(data); }
    static const PatternData& data(const Pattern& pattern) { return pattern.data_; }

    static Pattern combined(const Pattern& a, const Pattern& b, SetOperation operation) {
        return Pattern(combine(a.data_, b.data_, operation));
    }
};

template <class T>
concept PatternOperand = std::derived_from<T, Pattern>;

/// 4096 x 4096, which is 16 MiB of text.
inline constexpr std::int64_t most_drawn_cells = std::int64_t{1} << 24;

} // namespace detail

// The operators below are templates, so that a program's own overloads take precedence over them.

/// Union, intersection and symmetric difference, with every cell staying where it is on the plane. The cost is set by
/// the distinct pairs of squares that lie on one another, whatever the area or the population.
template <detail::PatternOperand P>
[[nodiscard]] Pattern operator|(const Pattern& pattern, const P& other) {
    return detail::PatternAccess::combined(pattern, other, detail::SetOperation::union_of);
}

template <detail::PatternOperand P>
[[nodiscard]] Pattern operator&(const Pattern& pattern, const P& other) {
    return detail::PatternAccess::combined(pattern, other, detail::SetOperation::intersection);
}

template <detail::PatternOperand P>
[[nodiscard]] Pattern operator^(const Pattern& pattern, const P& other) {
    return detail::PatternAccess::combined(pattern, other, detail::SetOperation::symmetric_difference);
}

template <detail::PatternOperand P>
Pattern& operator|=(Pattern& pattern, const P& other) {
    return pattern = detail::PatternAccess::combined(pattern, other, detail::SetOperation::union_of);
}

template <detail::PatternOperand P>
Pattern& operator&=(Pattern& pattern, const P& other) {
    return pattern = detail::PatternAccess::combined(pattern, other, detail::SetOperation::intersection);
}

template <detail::PatternOperand P>
Pattern& operator^=(Pattern& pattern, const P& other) {
    return pattern = detail::PatternAccess::combined(pattern, other, detail::SetOperation::symmetric_difference);
}

/// Draws the bounding box as rows of `O` and `.`, with a newline between rows and none at the end. `Pattern(drawing)`
/// reads that back, with the box's corner at (0, 0). A box of more than 2^24 cells is not drawn: one line gives its
/// size and place instead, and the constructor refuses that line.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Pattern& pattern) {
    out.width(0);
    const Box box = pattern.bounding_box();
    if (!pattern.empty() && box.extent.rows > detail::most_drawn_cells / box.extent.cols) {
        return out << cellwise::detail::message({"[a pattern too large to draw: ", box, "]"}).c_str();
    }
    const char* separator = "";
    for_each_drawn_row(detail::PatternAccess::data(pattern),
                       [&](const std::string& row) { out << std::exchange(separator, "\n") << row.c_str(); });
    return out;
}

} // namespace cellwise::life

/// Equal patterns hash alike however they were built, at a cost set by their distinct squares. The values may change
/// between releases. This is a partial specialisation so that a program's own `std::hash<Pattern>` takes precedence.
template <std::same_as<cellwise::life::Pattern> P>
struct std::hash<P> {
    std::size_t operator()(const P& pattern) const {
        return static_cast<std::size_t>(hash_cells(cellwise::life::detail::PatternAccess::data(pattern)));
    }
};
