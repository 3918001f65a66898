// Advances a board by one generation, in one pass over its memory.
//
// Each thread takes a share of the rows, and goes down it in bands that fit the nearest cache. The only rows that are
// copied are those that one band overwrites and another still needs.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/wide_sweep.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace cellwise::life::detail {

template <bool Wraps>
class Sweeper {
public:
    /// Returns how many words it computed, and did not skip as empty.
    std::int64_t sweep(const PackedRows& board, const Kernels<Wraps>& kernels, Workers& workers) {
        const std::int64_t shares = (std::min)(workers.prepare(board.size(), board.rows), board.rows);
        const std::int64_t saved_size = round_up(saved_rows * board.words, cache_line_words);
        saved_.reserve(shares * saved_size);
        const auto share_at = [&](std::int64_t index) {
            const std::int64_t top = board.rows * index / shares;
            const std::int64_t bottom = board.rows * (index + 1) / shares;
            CellWord* const saved = saved_.data() + index * saved_size;
            return Band{{board.row(top), bottom - top, board.words, board.spare_bits}, saved, saved + 2 * board.words};
        };
        for (std::int64_t index = 0; index < shares; ++index) {
            const Band share = share_at(index);
            const bool is_first = index == 0;
            const bool is_last = index + 1 == shares;
            save_row(is_first ? board.row(board.rows - 1) : share.row(-1), is_first, board.words, share.above);
            save_row(is_last ? board.cells : share.row(share.rows), is_last, board.words, share.below);
        }
        std::atomic<std::int64_t> computed = 0;
        workers.for_each(static_cast<std::size_t>(shares), [&](std::size_t index, std::size_t /*thread*/) {
            computed += sweep_share(share_at(static_cast<std::int64_t>(index)), kernels);
        });
        return computed;
    }

private:
    /// For each share: two that take turns to hold the row above a band, and the row below the share.
    static constexpr std::int64_t saved_rows = 3;
    /// One word for each row of a band, from the row above it to the row below.
    using BandWords = std::array<CellWord, most_band_rows + 2>;

    static std::int64_t band_height(std::int64_t words) {
        constexpr std::int64_t band_words = 2048; // half of a 32 KiB first-level cache
        constexpr std::int64_t least_rows = 16;   // at which the two more rows that each column sums add a sixteenth
        constexpr std::int64_t cache_ways = 8;
        constexpr std::int64_t way_words = 512;
        if (words == 1) {
            return band_words;
        }
        // Rows whose length is a large power of two fall in a few sets of that cache, which then holds only this many.
        const std::int64_t cached_rows = cache_ways * way_words / (std::min)(words & -words, way_words);
        return (std::min)(std::clamp(band_words / words, least_rows, most_band_rows), cached_rows - 2);
    }

    static void save_row(const CellWord* row, bool across_edge, std::int64_t words, CellWord* to) {
        if (across_edge && !Wraps) {
            std::fill_n(to, words, CellWord{0});
        } else {
            copy_words(row, words, to);
        }
    }

    CELLWISE_NOINLINE static std::int64_t sweep_share(const Band& share, const Kernels<Wraps>& kernels) {
        const std::int64_t height = band_height(share.words);
        std::int64_t computed = 0;
        CellWord* next_above = share.above + share.words;
        Band band = share;
        for (std::int64_t top = 0; top < share.rows; top += height) {
            band.cells = share.row(top);
            band.rows = (std::min)(height, share.rows - top);
            band.below = top + height < share.rows ? band.row(height) : share.below;
            const Interval words = kernels.has_b0 ? Interval{0, band.words} : words_near_life(band);
            if (!words.empty()) { // After an empty band, the row above is still a dead one.
                copy_words(band.row(band.rows - 1), band.words, next_above);
                sweep_band(band, words, kernels);
                computed += band.rows * words.size();
                std::swap(band.above, next_above);
            }
        }
        return computed;
    }

    /// The words of each row in which a cell can be alive in the next generation, rounded out to cache lines.
    CELLWISE_NOINLINE static Interval words_near_life(const Band& band) {
        const std::int64_t words = band.words;
        if (is_dead(band.above, words) && is_dead(band.cells, band.size()) && is_dead(band.below, words)) {
            return {};
        }
        if (words <= cache_line_words) {
            return {0, words};
        }
        std::int64_t first = words; // the first and the last word with a live cell in any row so far
        std::int64_t last = -1;
        for (std::int64_t r = -1; r <= band.rows; ++r) {
            const CellWord* const row = r < 0 ? band.above : r < band.rows ? band.row(r) : band.below;
            first = dead_words<1>(row, first);
            if (first < words) {
                last = words - 1 - dead_words<-1>(row + words - 1, words - 1 - last);
                if (first <= cache_line_words && last >= words - cache_line_words) {
                    return {0, words}; // On a busy board, the first row tells.
                }
            }
        }
        if (Wraps && (first == 0 || last == words - 1)) {
            return {0, words};
        }
        return {(first - 1) / cache_line_words * cache_line_words,
                (std::min)(words, round_up(last + 2, cache_line_words))};
    }

    static void sweep_band(const Band& band, Interval words, const Kernels<Wraps>& kernels) {
        if (band.words == 1) {
            kernels.narrow_sweep(kernel_filled_by(band.rows, kernels.widest), {band});
            return;
        }
        static constexpr BandWords dead{};
        BandWords saved;
        BandWords firsts;
        const std::int64_t last = band.words - 1;
        const int spare = band.spare_bits;
        Side left{dead.data()};
        Side right{dead.data()};
        if (Wraps && words.size() == band.words) {
            if (spare != 0) { // The first cell of each row goes in the spare bits, until those are cleared below.
                band.for_each_row([last, spare, lasts = saved.data()](std::int64_t index, CellWord* row) {
                    lasts[index] = row[last] << spare;
                    row[last] |= row[0] << (cells_per_word - spare);
                });
                left = {saved.data()};
            } else if (band.words == lanes_of(kernel_filled_by(band.words, kernels.widest))) {
                left = {nullptr, last};
                right = {nullptr, 0};
            } else { // The first word of each row is overwritten before the last column needs it.
                band.for_each_row([to = firsts.data()](std::int64_t index, const CellWord* row) { to[index] = *row; });
                left = {nullptr, last};
                right = {firsts.data()};
            }
        }
        // What the widest vectors leave over goes to narrower ones.
        for (std::int64_t begin = words.begin, end = 0; begin < words.end; begin = end, left = {saved.data()}) {
            const Kernel kernel = kernel_filled_by(words.end - begin, kernels.widest);
            end = words.end - ((words.end - begin) & (lanes_of(kernel) - 1));
            kernels.wide_sweep(kernel,
                               {band, {begin, end}, left, end < words.end ? Side{nullptr, end} : right, saved.data()});
        }
        if (spare != 0) {
            band.for_each_row([last, mask = ~CellWord{0} >> spare](std::int64_t, CellWord* row) { row[last] &= mask; });
        }
    }

    AlignedBuffer<CellWord> saved_;
};

} // namespace cellwise::life::detail
