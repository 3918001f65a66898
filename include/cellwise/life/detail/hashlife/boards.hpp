// From a tree to a BitGrid or a grid of states, and back.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/grid/position.hpp>
#include <cellwise/life/detail/hashlife/bit_leaf.hpp>
#include <cellwise/life/detail/hashlife/cells.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cellwise::life::detail::hashlife {

/// Whether the rows (or columns) `first` to `last` overlap the `length` that begin at `start`. `start + length` may be
/// too large for an int64.
constexpr bool overlap(std::int64_t first, std::int64_t last, std::int64_t start, std::int64_t length) {
    return length > 0 && last >= start && (first <= start || gap(start, first) < static_cast<std::uint64_t>(length));
}

/// The last row or column of a square that starts at `first`.
constexpr std::int64_t last_line(std::int64_t first, int level) {
    return wrapping_add(first, (std::uint64_t{1} << level) - 1);
}

constexpr Position quarter_corner(Position corner, int level, std::size_t quarter) {
    const std::int64_t half = std::int64_t{1} << (level - 1);
    return corner + Offset{quarter / 2 != 0 ? half : 0, quarter % 2 != 0 ? half : 0};
}

/// A leaf's row of bits, with each group of 2^shift cells merged into one bit.
constexpr std::uint32_t shrunk(std::uint32_t cells, int shift) {
    std::uint32_t bits = shift == 0 ? cells : 0;
    for (; shift != 0 && cells != 0; cells &= cells - 1) {
        bits |= std::uint32_t{1} << (std::countr_zero(cells) >> shift);
    }
    return bits;
}

/// One of the states other than 0 in a square part of a leaf, or 0 if it has none. If one state has a majority among
/// them, it is that one (Boyer and Moore's vote).
template <LeafType Leaf>
std::uint8_t typical_state(const typename Leaf::Key& cells, std::size_t row, std::size_t col, std::size_t side) {
    std::uint8_t leader = 0;
    int lead = 0;
    for (std::size_t r = row; r < row + side; ++r) {
        for (std::size_t c = col; c < col + side; ++c) {
            const std::uint8_t state = Leaf::state(cells, r, c);
            leader = lead == 0 && state != 0 ? state : leader;
            lead += state == 0 ? 0 : state == leader ? 1 : -1;
        }
    }
    return leader;
}

/// What cells are drawn on, or read from.
template <class Board>
concept CellBoard = std::same_as<Board, BitGrid> || std::same_as<Board, Grid<std::uint8_t>>;

/// Draws squares on a board, each of whose cells stands for 2^shift x 2^shift of the plane's.
template <LeafType Leaf, CellBoard Board>
class WindowPainter {
public:
    /// `top_left` is a multiple of 2^shift.
    WindowPainter(const NodeStore<Leaf>& store, Board& board, Position top_left, int shift)
        : store_(store), board_(board), origin_{top_left.row >> shift, top_left.col >> shift}, shift_(shift) {}

    /// Draws the square whose top left cell on the plane is `corner`.
    void paint(NodeId id, int level, Position corner) {
        const Position first{corner.row >> shift_, corner.col >> shift_};
        const Position last{last_line(corner.row, level) >> shift_, last_line(corner.col, level) >> shift_};
        if (id == empty || !overlap(first.row, last.row, origin_.row, board_.rows()) ||
            !overlap(first.col, last.col, origin_.col, board_.cols())) {
            return;
        }
        if (first == last) {
            paint_point(id, first - origin_);
        } else if (level == Leaf::level) {
            paint_leaf(store_.cells(id), first - origin_);
        } else {
            for (std::size_t i = 0; i < 4; ++i) {
                paint(store_.quad(id)[i], level - 1, quarter_corner(corner, level, i));
            }
        }
    }

private:
    static constexpr bool shows_states = !std::same_as<Board, BitGrid>;

    /// For a square that is one cell of the board. Its first leaf that is not empty stands for it.
    void paint_point([[maybe_unused]] NodeId id, Offset at) {
        if constexpr (shows_states) {
            while ((id & leaf_flag) == 0) {
                const Quad& q = store_.quad(id);
                id = *std::find_if(q.begin(), q.end(), [](NodeId quarter) { return quarter != empty; });
            }
            board_[Position{} + at] = typical_state<Leaf>(store_.cells(id), 0, 0, Leaf::side);
        } else {
            paint_row(at, 1);
        }
    }

    void paint_leaf(const typename Leaf::Key& cells, Offset at) {
        if constexpr (shows_states) {
            const std::size_t block = std::size_t{1} << shift_;
            for (std::size_t r = 0; r < Leaf::side; r += block) {
                for (std::size_t c = 0; c < Leaf::side; c += block) {
                    const Position p{at.row + static_cast<std::int64_t>(r >> shift_),
                                     at.col + static_cast<std::int64_t>(c >> shift_)};
                    if (board_.extent().contains(p)) {
                        cellwise::detail::unchecked(board_, p) =
                            block == 1 ? Leaf::state(cells, r, c) : typical_state<Leaf>(cells, r, c, block);
                    }
                }
            }
        } else {
            for (std::size_t r = 0; r < Leaf::side; ++r) {
                paint_row(at + Offset{static_cast<std::int64_t>(r >> shift_), 0},
                          shrunk(Leaf::row_bits(cells, r, any_state), shift_));
            }
        }
    }

    /// Sets `bits` on the board from `at` rightwards. `at` may be up to 31 columns left of the board, but not right of
    /// it.
    void paint_row(Offset at, std::uint64_t bits) {
        if (bits == 0 || at.row < 0 || at.row >= board_.rows()) {
            return;
        }
        const std::span<std::uint64_t> words = cellwise::detail::BitGridWords::row(board_, at.row);
        const auto col = static_cast<std::size_t>(at.col < 0 ? 0 : at.col);
        bits >>= at.col < 0 ? -at.col : 0;
        words[col / 64] |= bits << col % 64;
        if (col / 64 + 1 < words.size()) {
            words[col / 64 + 1] |= bits >> 1 >> (63 - col % 64);
        }
        words.back() &= cellwise::detail::BitGridWords::last_word_mask(board_);
    }

    const NodeStore<Leaf>& store_;
    Board& board_;
    Position origin_;
    int shift_;
};

/// The 32 cells from `at` rightwards. `at` may be up to 31 columns left of the board, but not right of it.
inline std::uint32_t read_row(const BitGrid& board, Offset at) {
    if (at.row < 0 || at.row >= board.rows()) {
        return 0;
    }
    const std::span<const std::uint64_t> words = board.words(at.row);
    if (at.col < 0) {
        return static_cast<std::uint32_t>(words[0] << -at.col);
    }
    const auto col = static_cast<std::size_t>(at.col);
    const std::uint64_t next = col / 64 + 1 < words.size() ? words[col / 64 + 1] : 0;
    return static_cast<std::uint32_t>(words[col / 64] >> col % 64 | next << 1 << (63 - col % 64));
}

/// The leaf whose top left cell is `at` on the board, which it overlaps.
template <LeafType Leaf, CellBoard Board>
typename Leaf::Key read_leaf(const Board& board, Offset at) {
    typename Leaf::Key cells{};
    for (std::size_t r = 0; r < Leaf::side; ++r, ++at.row) {
        if constexpr (std::same_as<Leaf, BitLeaf> && std::same_as<Board, BitGrid>) {
            cells[r] = read_row(board, at);
        } else {
            for (std::size_t c = 0; c < Leaf::side; ++c) {
                if (const Position p{at.row, at.col + static_cast<std::int64_t>(c)}; board.extent().contains(p)) {
                    Leaf::set_state(cells, r, c, static_cast<std::uint8_t>(board[p]));
                }
            }
        }
    }
    return cells;
}

/// The square at `corner` of a plane on which `board` lies at `origin`.
template <LeafType Leaf, CellBoard Board>
NodeId read_square(NodeStore<Leaf>& store, const Board& board, Position origin, int level, Position corner) {
    if (!overlap(corner.row, last_line(corner.row, level), origin.row, board.rows()) ||
        !overlap(corner.col, last_line(corner.col, level), origin.col, board.cols())) {
        return empty;
    }
    if (level == Leaf::level) {
        return store.leaf(read_leaf<Leaf>(board, corner - origin));
    }
    Quad quarters;
    for (std::size_t i = 0; i < 4; ++i) {
        quarters[i] = read_square(store, board, origin, level - 1, quarter_corner(corner, level, i));
    }
    return store.join(quarters);
}

/// The tree of `board`, with its cell (0, 0) at `origin`. The whole board must be less than 2^62 from (0, 0).
template <LeafType Leaf, CellBoard Board>
Root from_board(NodeStore<Leaf>& store, const Board& board, Position origin) {
    Root root;
    while (!contains(root, origin) || !contains(root, origin + Offset{board.rows() - 1, board.cols() - 1})) {
        CELLWISE_ASSERT(root.level < plane_level, "the board lies within the range of coordinates");
        ++root.level;
    }
    root.id = read_square(store, board, origin, root.level, {root.start(), root.start()});
    return store.trim(root);
}

} // namespace cellwise::life::detail::hashlife
