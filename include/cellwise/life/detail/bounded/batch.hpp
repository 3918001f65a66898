// Advances many boards of one size: tiny ones side by side in the lanes of a vector, and any on several threads.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/bounded/scheduler.hpp>
#include <cellwise/life/detail/bounded/strips.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cellwise::life::detail {

/// Rows of up to 32 cells take a lane of half the width, so that a vector holds twice as many boards.
using HalfWord = std::uint32_t;

/// The kernels for a batch. The extra one is compiled only into programs that advance batches.
template <bool Wraps>
struct BatchKernels : Kernels<Wraps> {
    template <class Logic>
    BatchKernels(const Logic& logic, bool b0, Kernel kernel) : Kernels<Wraps>(logic, b0, kernel), half_strips(&logic) {}

    ErasedKernel<typename Strips<HalfWord, Wraps>::Pass, std::uint32_t> half_strips;
};

/// One thread's part in a batch.
template <bool Wraps>
class BatchRunner {
public:
    void advance(std::span<BitGrid> boards, std::uint64_t generations, const BatchKernels<Wraps>& kernels) {
        const PackedRows first = PackedRows::of(boards.front());
        const std::int64_t lanes = lanes_of(kernels.widest);
        const bool is_half = kernels.half_strips.exists() && boards.front().cols() <= cells_per_word / 2;
        if (lanes == 1 || first.words > 1 || first.rows > most_rows || generations <= (is_half ? 1 : most_sweeps)) {
            for (BitGrid& board : boards) {
                if (!advance_if_tiny(board, generations, kernels)) {
                    alone_.advance(board, generations, kernels, {});
                }
            }
        } else if (is_half) {
            half_strips_.lay_out({boards.front().extent(), 2 * lanes, false, Wraps});
            advance_in_lanes(boards, generations, half_strips_, kernels.half_strips, kernels);
        } else {
            strips_.lay_out({boards.front().extent(), lanes, false, Wraps});
            advance_in_lanes(boards, generations, strips_, kernels.strips, kernels);
        }
    }

private:
    /// A taller board fills the lanes well enough by itself.
    static constexpr std::int64_t most_rows = 128;

    struct Lane {
        BitGrid* board = nullptr;
        std::uint64_t generations = 0; // that it still has to run
    };

    /// A board that finishes or settles gives its lane to the next, so a long-lived one does not hold up the others.
    template <class Word, class Run>
    void advance_in_lanes(std::span<BitGrid> boards, std::uint64_t generations, Strips<Word, Wraps>& strips,
                          const Run& run, const Kernels<Wraps>& kernels) {
        std::array<Lane, Strips<Word, Wraps>::most_lanes> all_lanes{};
        const std::span<Lane> lanes(all_lanes.data(), static_cast<std::size_t>(strips.lanes()));
        const auto index_of = [&](const Lane& lane) { return &lane - lanes.data(); };
        for (auto waiting = boards.begin();;) {
            std::uint64_t step = block_rows;
            std::size_t busy = 0;
            for (Lane& lane : lanes) {
                if (lane.board == nullptr && waiting != boards.end()) {
                    lane = {&*waiting++, generations};
                    strips.load(PackedRows::of(*lane.board), index_of(lane));
                }
                if (lane.board != nullptr) {
                    step = (std::min)(step, lane.generations);
                    ++busy;
                }
            }
            if (2 * busy < lanes.size()) { // The last few are faster alone, where each has all the lanes.
                break;
            }
            const std::uint32_t changed = run(kernels.widest, {strips, static_cast<std::int64_t>(step)});
            for (Lane& lane : lanes) {
                if (lane.board == nullptr) {
                    continue;
                }
                // A board that ended the pass as it began has a period that divides `step`.
                lane.generations =
                    (changed >> index_of(lane) & 1U) != 0 ? lane.generations - step : lane.generations % step;
                if (lane.generations == 0) {
                    strips.store(PackedRows::of(*lane.board), index_of(lane));
                    lane.board = nullptr;
                }
            }
        }
        for (const Lane& lane : lanes) {
            if (lane.board != nullptr) {
                strips.store(PackedRows::of(*lane.board), index_of(lane));
                alone_.advance(*lane.board, lane.generations, kernels, {});
            }
        }
    }

    Scheduler<Wraps> alone_;
    Strips<CellWord, Wraps> strips_;
    Strips<HalfWord, Wraps> half_strips_;
};

/// Keeps its buffers from call to call, but nothing about the boards' cells.
template <bool Wraps>
class Batch {
public:
    /// Needs at least one generation, and at least one board, all of one extent that is not empty. It uses the threads
    /// of `scheduler`.
    void advance(std::span<BitGrid> boards, std::uint64_t generations, const BatchKernels<Wraps>& kernels,
                 Scheduler<Wraps>& scheduler) {
        const PackedRows first = PackedRows::of(boards.front());
        const std::int64_t count = std::ssize(boards);
        const std::int64_t work_for_each =
            first.size() * static_cast<std::int64_t>(std::min<std::uint64_t>(generations, most_counted));
        Workers& workers = scheduler.workers();
        if (count < pieces_per_thread * workers.threads_for(work_for_each) && first.size() >= large_board) {
            for (BitGrid& board : boards) { // The threads share a few large boards more evenly one at a time.
                scheduler.advance(board, generations, kernels, {});
            }
            return;
        }
        const std::int64_t threads = workers.prepare(count * work_for_each, count);
        if (std::ssize(runners_) < threads) {
            runners_.resize(static_cast<std::size_t>(threads));
        }
        const auto pieces = static_cast<std::size_t>(threads == 1 ? 1 : (std::min)(count, pieces_per_thread * threads));
        workers.for_each(pieces, [&](std::size_t piece, std::size_t thread) {
            const std::size_t begin = boards.size() * piece / pieces;
            const std::size_t end = boards.size() * (piece + 1) / pieces;
            runners_[thread].advance(boards.subspan(begin, end - begin), generations, kernels);
        });
    }

private:
    /// With several pieces each, a thread whose boards settle early can take over from the others.
    static constexpr std::int64_t pieces_per_thread = 4;
    /// The words in a board that is worth sharing among threads by itself: 1024 x 1024 cells.
    static constexpr std::int64_t large_board = 1 << 14;
    /// The estimate of the work counts at most this many generations, by which most soups have settled.
    static constexpr std::uint64_t most_counted = 1 << 12;

    std::vector<BatchRunner<Wraps>> runners_;
};

} // namespace cellwise::life::detail
