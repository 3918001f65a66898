// Picks the way to advance a board, by its size and the number of generations.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/bounded/strips.hpp>
#include <cellwise/life/detail/bounded/sweeper.hpp>
#include <cellwise/life/detail/bounded/tile_scheduler.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>

#include <cstdint>
#include <stdexcept>

namespace cellwise::life::detail {

/// The sizes that shape the work. Tests shrink them, to reach every case on a small board.
struct WorkLimits {
    std::int64_t threads = 1;
    /// The most rows in a tile. At this height the halo rows of a full pass add about a sixteenth.
    std::int64_t tile_rows = 1024;
    /// The most words across a tile. At this width a row is 1 KiB, so the rows that a pass has in use stay in cache.
    std::int64_t tile_words = 128;
    /// The least work, in words times generations, that is worth the cost of waking another thread.
    std::int64_t work_for_a_thread = 1 << 17;
};

/// A call of up to this many generations runs one sweep for each. In a longer one, tiles and strips repay the cost of
/// copying the board in and out.
inline constexpr std::uint64_t most_sweeps = 6;

/// Runs a short call on a small board that is one word wide, where even a `Scheduler`'s few checks would show. Returns
/// false, having done nothing, for any other work.
template <bool Wraps>
CELLWISE_INLINE bool advance_if_tiny(BitGrid& board, std::uint64_t generations, const Kernels<Wraps>& kernels) {
    constexpr std::int64_t most_rows = 1024; // beyond which those checks are under a tenth of a sweep
    const auto [cells, rows, words, spare_bits] = PackedRows::of(board);
    if (words != 1 || rows == 0 || rows > most_rows || generations > most_sweeps || !kernels.narrow_sweep.exists()) {
        return false;
    }
    // Member by member, since g++ copies a whole struct through memory in a way that stalls the processor.
    CellWord dead = 0;
    const NarrowSweep<Wraps> job{
        {{cells, rows, 1, spare_bits}, Wraps ? cells + rows - 1 : &dead, Wraps ? cells : &dead}};
    for (; generations > 0; --generations) {
        kernels.narrow_sweep(kernel_filled_by(rows, kernels.widest), job);
    }
    return true;
}

/// Keeps its buffers and threads from call to call, but nothing about a board's cells.
template <bool Wraps>
class Scheduler {
public:
    explicit Scheduler(const WorkLimits& limits = {})
        : workers_(limits.threads, limits.work_for_a_thread), tiles_(limits.tile_rows, limits.tile_words) {}

    [[nodiscard]] Workers& workers() { return workers_; }

    CELLWISE_NOINLINE Advanced advance(BitGrid& board, std::uint64_t generations, const Kernels<Wraps>& kernels,
                                       const OnProgress& on_progress) {
        const Extent extent = board.extent();
        if (generations == 0 || extent.size() == 0) {
            return {generations};
        }
        const PackedRows rows = PackedRows::of(board);
        std::uint64_t done = 0;
        // Where most of the board is empty, tiles take over, since they look for the empty parts only once.
        for (bool busy = kernels.wide_sweep.exists() && suits_sweeps(rows, generations, kernels.widest);
             busy && done < generations; ++done) {
            busy = 2 * sweeper_.sweep(rows, kernels, workers_) > rows.size();
        }
        if (done == generations) {
            tell(on_progress, {done, generations}, board);
            return {generations};
        }

        const bool in_strips = suits_strips(rows, kernels.widest);
        if (in_strips) {
            strips_.lay_out({extent, lanes_of(kernels.widest), true, Wraps});
            strips_.load(rows);
        }
        // The first pass takes the remainder of the generations. All later passes then have the same depth, so what one
        // of them leaves as it was, the rest will too.
        const auto depth = static_cast<std::uint64_t>(in_strips ? block_rows : tiles_.start(extent, kernels.widest));
        for (std::uint64_t step = ((generations - done - 1) & (depth - 1)) + 1; done < generations; step = depth) {
            const bool repeats = step == depth && done + step < generations;
            const auto count = static_cast<std::int64_t>(step);
            const bool changing = in_strips ? kernels.strips(kernels.widest, {strips_, count}) != 0 || !repeats
                                            : tiles_.pass(board, count, repeats, kernels, workers_);
            done = changing ? done + step : generations;
            if (in_strips && (on_progress || done == generations)) {
                strips_.store(PackedRows::of(board));
            }
            if (!tell(on_progress, {done, generations}, board)) {
                return {done, true};
            }
        }
        return {generations};
    }

private:
    /// Returns false if `on_progress` ends the run early.
    static bool tell(const OnProgress& on_progress, const Progress& progress, const BitGrid& board) {
        const Extent extent = board.extent();
        if (!report(on_progress, progress) && progress.done < progress.total) {
            return false;
        }
        if (board.extent() != extent) {
            fail<std::logic_error>({"on_progress must not change the board"});
        }
        return true;
    }

    [[nodiscard]] bool suits_sweeps(const PackedRows& board, std::uint64_t generations, Kernel kernel) const {
        constexpr std::int64_t most_words = 1 << 15;   // in a row, so that a thread's saved rows take under 1 MiB
        constexpr std::int64_t cached_words = 1 << 17; // 1 MiB, beyond which each sweep waits for an outer cache
        if (board.words > most_words || generations > (board.size() > cached_words ? most_sweeps / 2 : most_sweeps)) {
            return false;
        }
        const bool fills_vectors = board.words == 1 || board.words >= lanes_of(kernel);
        const std::int64_t work = board.size() * static_cast<std::int64_t>(generations);
        return generations == 1 || (fills_vectors && workers_.threads_for(work) == workers_.threads_for(board.size()));
    }

    /// Whether the whole board is best kept in strips, where nothing is skipped until all of it has settled.
    static bool suits_strips(const PackedRows& board, Kernel kernel) {
        // About what the tile around a single glider costs: three blocks and a halo, each one vector wide.
        constexpr std::int64_t most_vectors = 4 * block_rows;
        const std::int64_t lanes = lanes_of(kernel);
        return lanes > 1 && board.words < block_words && board.size() <= most_vectors * lanes;
    }

    Workers workers_;
    Sweeper<Wraps> sweeper_;
    Strips<CellWord, Wraps> strips_;
    TileScheduler<Wraps> tiles_;
};

} // namespace cellwise::life::detail
