// Divides a pass over a bounded board into tiles for the threads.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/assert.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/detail/bounded/activity.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/bounded/strips.hpp>
#include <cellwise/life/detail/bounded/tile_pass.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail {

template <bool Wraps>
class TileScheduler {
public:
    /// Takes the most rows and words in a tile.
    TileScheduler(std::int64_t most_rows, std::int64_t most_words) : most_rows_(most_rows), most_words_(most_words) {
        CELLWISE_ASSERT(most_rows >= block_rows && most_words >= block_words, "a tile may hold at least one block");
    }

    /// Begins a run, and returns the depth of a full pass, which is a power of two.
    std::int64_t start(Extent extent, Kernel kernel) {
        if (extent != extent_ || lanes_of(kernel) != lanes_) {
            lay_out(extent, lanes_of(kernel));
        }
        tracked_ = false;
        return depth_;
    }

    /// Advances the board by `depth` generations. With `track`, it notes what changed, and the next pass, which must be
    /// as deep, skips the rest. Returns false, having done nothing, if no part of the board can change.
    bool pass(BitGrid& board, std::int64_t depth, bool track, const Kernels<Wraps>& kernels, Workers& workers) {
        if (!tracked_) {
            activity_.start(board, !kernels.has_b0);
        }
        tracked_ = track;
        prepare(board, depth, workers);
        for (const bool saving : {true, false}) {
            const PassPhase phase{board, depth, kernels, track ? &activity_ : nullptr, saving};
            workers.for_each(tiles_.size(), [&](std::size_t tile, std::size_t thread) { work(phase, tile, thread); });
        }
        return !tiles_.empty();
    }

private:
    /// The fewest blocks in a tile's height, however shallow the pass, so that the fixed cost of a tile stays small.
    static constexpr std::int64_t least_tile_height = 4;
    /// The rows of a buffer besides its tile and halos: one above, one below, and one for vectors that read past those.
    static constexpr std::int64_t guard_rows = 3;

    /// A pass goes over its tiles twice: first to save their halos (`saving`), and then to advance them.
    struct PassPhase {
        BitGrid& board;
        std::int64_t depth;
        const Kernels<Wraps>& kernels;
        ActivityMap<Wraps>* activity;
        bool saving;
    };

    /// Chooses the width of the tiles, the depth of the passes and the size of the buffers for boards of this extent.
    CELLWISE_COLD void lay_out(Extent extent, std::int64_t lanes) {
        extent_ = {};
        words_ = divide_up(extent.cols, cells_per_word);
        const std::int64_t across = BlockAxis<block_words>{words_}.count;
        width_ = divide_up(across, divide_up(across, most_words_ / block_words));
        const std::int64_t widest = width_ == across ? words_ : (width_ + 1) * block_words + 1;
        lanes_ = lanes;
        // Strips cost about a tenth more than full vectors, so they are used where more than a fifth would be idle.
        in_strips_ = words_ < block_words && 5 * words_ < 4 * round_up(words_, lanes);
        // With rows an odd number of cache lines apart, a column of vectors is spread over all the cache's sets.
        stride_ = in_strips_ ? words_ : ((divide_up(widest, cache_line_words) + 1) | 1) * cache_line_words;
        // On a torus even a single tile has halo rows. Their cost grows with the depth, while the cost of copying the
        // board in and out shrinks with it, so the best depth grows as the square root of the rows.
        depth_ = block_rows;
        while (Wraps && depth_ * depth_ > 2 * extent.rows) {
            depth_ /= 2;
        }
        buffer_rows_ = (std::min)(extent.rows, most_rows_ + block_rows) + 2 * depth_ + guard_rows;
        buffers_ = {}; // The word before each row must be 0.
        strips_.clear();
        extent_ = extent;
    }

    /// Plans the tiles, and makes every allocation before the board is changed, so that a failure leaves it whole.
    CELLWISE_COLD void prepare(BitGrid& board, std::int64_t depth, Workers& workers) {
        activity_.plan(tile_height(depth, workers.threads_for(extent_.rows * words_ * depth)), width_, tiles_);
        activity_.mark_all(false);
        std::int64_t halo_words = 0;
        std::int64_t words = 0;
        for (Tile& tile : tiles_) {
            tile.halo = halo_words;
            halo_words += TilePass<Wraps>(board, tile, depth).halo_size();
            words += tile.rows.size() * tile.words.size() * depth;
        }
        const std::int64_t threads = workers.prepare(words, std::ssize(tiles_));
        halos_.reserve(std::max<std::int64_t>(halo_words, 1));
        buffers_.reserve(2 * buffer_rows_ * stride_ * threads);
        if (in_strips_ && std::ssize(strips_) < threads) {
            make_strips(threads);
        }
    }

    /// Lays each out for the tallest tile, so that none has to allocate during a pass.
    CELLWISE_COLD void make_strips(std::int64_t threads) {
        std::vector<Strips<CellWord, Wraps>> made(static_cast<std::size_t>(threads));
        for (Strips<CellWord, Wraps>& strips : made) {
            strips.lay_out({{buffer_rows_, extent_.cols}, lanes_, true});
        }
        strips_.swap(made);
    }

    CELLWISE_NOINLINE void work(const PassPhase& phase, std::size_t index, std::size_t thread) {
        TilePass<Wraps> tile(phase.board, tiles_[index], phase.depth);
        CellWord* const halo = halos_.data() + tiles_[index].halo;
        const std::int64_t size = buffer_rows_ * stride_;
        CellWord* const buffer = buffers_.data() + 2 * size * static_cast<std::int64_t>(thread);
        if (phase.saving) {
            tile.save_halo(halo);
        } else if (in_strips_) {
            tile.run(phase.kernels, halo, buffer, strips_[thread], phase.activity);
        } else {
            tile.run(phase.kernels, halo, {{buffer, buffer + size}, stride_}, phase.activity);
        }
    }

    /// In blocks: tall enough that the halo costs little, and such that the threads get equal shares.
    [[nodiscard]] std::int64_t tile_height(std::int64_t depth, std::int64_t threads) const {
        const std::int64_t down = BlockAxis<block_rows>{extent_.rows}.count;
        const std::int64_t most = (std::min)(most_rows_ / block_rows, std::max<std::int64_t>(depth, least_tile_height));
        if (down <= most && threads == 1) {
            return down;
        }
        return divide_up(down, divide_up(down, most * threads) * threads);
    }

    std::int64_t most_rows_;
    std::int64_t most_words_;
    Extent extent_;
    std::int64_t words_ = 0; // in a row of the board
    std::int64_t width_ = 0; // of the widest tile, in blocks
    std::int64_t depth_ = 0; // of a full pass, in generations: a power of two
    std::int64_t lanes_ = 0;
    bool in_strips_ = false;
    std::int64_t stride_ = 0;
    std::int64_t buffer_rows_ = 0;
    bool tracked_ = false; // whether `activity_` marks what the last pass changed
    ActivityMap<Wraps> activity_;
    std::vector<Tile> tiles_;
    AlignedBuffer<CellWord> halos_;
    AlignedBuffer<CellWord> buffers_;             // two for each thread
    std::vector<Strips<CellWord, Wraps>> strips_; // one for each thread
};

} // namespace cellwise::life::detail
