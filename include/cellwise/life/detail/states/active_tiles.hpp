// Finds the parts of a grid of bytes that cannot change for a while.
//
// A change travels at most the rule's radius in a generation. So if a tile and the eight around it come through one
// generation unchanged, the tile stays as it is until a change has had time to cross a whole tile.
#pragma once

#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail {

class ActiveTiles {
public:
    /// A wide rule is checked more often, so that a grid still has several tiles. But a tile is never less than four
    /// radii high, since a kernel may have to read a radius above and below it.
    ActiveTiles(std::int64_t radius, bool wraps)
        : period_(std::clamp<std::int64_t>(preferred_side / radius, 4, longest_period)),
          tile_{period_ * radius, round_up(period_ * radius, vector_cols)}, wraps_(wraps) {}

    /// How many generations may pass between calls to `update`.
    [[nodiscard]] std::int64_t period() const { return period_; }

    /// The rectangles to compute, which do not overlap.
    [[nodiscard]] const std::vector<Box>& blocks() const { return blocks_; }

    /// The cells in them.
    [[nodiscard]] std::int64_t cells() const { return cells_; }

    /// Makes every tile active. A tall run of active tiles is cut up, so that `threads` can share it.
    void start(Extent extent, std::int64_t threads) {
        constexpr std::int64_t blocks_for_a_thread = 4; // so that none waits long for the last
        extent_ = extent;
        // The last tile of a row or column takes the remainder, so that a change cannot jump over a thin one.
        tiles_ = {std::max<std::int64_t>(extent.rows / tile_.rows, 1),
                  std::max<std::int64_t>(extent.cols / tile_.cols, 1)};
        most_block_rows_ = threads == 1 ? extent.rows : extent.rows / (threads * blocks_for_a_thread);
        active_.assign(tiles_.size(), 1);
        find_blocks();
    }

    /// Asks `has_changed(box)` about the last generation of each active tile.
    template <std::predicate<const Box&> HasChanged>
    void update(const HasChanged& has_changed) {
        was_active_.assign(tiles_.size(), 0);
        was_active_.swap(active_);
        for (const Position tile : tiles_.positions()) {
            if (was_active_[tiles_.index(tile)] != 0 && has_changed(box_of(tile, 1))) {
                wake_around(tile);
            }
        }
        find_blocks();
    }

private:
    /// Checks that are this many generations apart cost little, and the tiles of a 3 x 3 rule are still small.
    static constexpr std::int64_t longest_period = 16;
    static constexpr std::int64_t preferred_side = 128;
    /// The bytes in an AVX2 vector.
    static constexpr std::int64_t vector_cols = 32;

    /// The cells of `count` tiles side by side.
    [[nodiscard]] Box box_of(Position tile, std::int64_t count) const {
        const Position corner{tile.row * tile_.rows, tile.col * tile_.cols};
        return {corner,
                {tile.row + 1 == tiles_.rows ? extent_.rows - corner.row : tile_.rows,
                 tile.col + count == tiles_.cols ? extent_.cols - corner.col : count * tile_.cols}};
    }

    void wake_around(Position tile) {
        const auto landed = [&](std::int64_t x, std::int64_t size) {
            return wraps_ ? Wrap::fold(x, size) : Clamp::fold(x, size);
        };
        for (std::int64_t row = tile.row - 1; row <= tile.row + 1; ++row) {
            for (std::int64_t col = tile.col - 1; col <= tile.col + 1; ++col) {
                active_[tiles_.index({landed(row, tiles_.rows), landed(col, tiles_.cols)})] = 1;
            }
        }
    }

    void find_blocks() {
        blocks_.clear();
        cells_ = 0;
        for (std::int64_t row = 0; row < tiles_.rows; ++row) {
            for (std::int64_t col = 0; col < tiles_.cols; ++col) {
                const std::int64_t first = col;
                while (col < tiles_.cols && active_[tiles_.index({row, col})] != 0) {
                    ++col;
                }
                if (col > first) {
                    add_block(box_of({row, first}, col - first));
                }
            }
        }
    }

    void add_block(const Box& box) {
        cells_ += box.extent.rows * box.extent.cols;
        Box* const last = blocks_.empty() ? nullptr : &blocks_.back();
        if (last != nullptr && last->corner + Offset{last->extent.rows, 0} == box.corner &&
            last->extent.cols == box.extent.cols && last->extent.rows < most_block_rows_) {
            last->extent.rows += box.extent.rows;
        } else {
            blocks_.push_back(box);
        }
    }

    std::int64_t period_;
    Extent tile_;
    bool wraps_;

    Extent extent_;
    Extent tiles_;
    std::int64_t most_block_rows_ = 0;
    std::vector<std::uint8_t> active_;
    std::vector<std::uint8_t> was_active_;
    std::vector<Box> blocks_;
    std::int64_t cells_ = 0;
};

} // namespace cellwise::life::detail
