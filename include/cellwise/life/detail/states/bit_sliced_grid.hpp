// A Generations rule on bit planes: one for each bit of a cell's state, and one more for the cells in state 1.
//
// The two-state kernels run on that last plane. A second pass over each band of rows then applies the decay.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/grid/detail/bit_rows.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/detail/bounded/kernels.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>
#include <cellwise/life/detail/rules/two_state_logic.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

/// A kernel's job: `next_with_decay` for a run of words.
struct Decay {
    const CellWord* lives;  // what the two-state rule says
    const CellWord* inside; // the bits that are cells
    CellWord* alive;        // takes the cells that are now in state 1
    CellWord* planes;       // the lowest bit of each state; updated in place
    std::int64_t plane_stride;
    std::int64_t words;
    unsigned last_state;

    template <class Target>
    CELLWISE_INLINE void apply() const {
        const Decay job = *this; // in locals, which the compiler need not reload after every store
        const auto bits = static_cast<int>(std::bit_width(last_state));
        // Most rules have three or four states, and a constant count lets the loops over planes be unrolled.
        bits == 2 ? job.apply_to_all<Target>(2) : job.apply_to_all<Target>(bits);
    }

private:
    template <class Target>
    CELLWISE_INLINE void apply_to_all(int bits) const {
        using V = Vector<CellWord, Target>;
        std::int64_t at = 0;
        for (; at + std::int64_t{V::size} <= words; at += std::int64_t{V::size}) {
            apply_at<V>(at, bits);
        }
        for (; at < words; ++at) {
            apply_at<Lanes<CellWord, 1>>(at, bits);
        }
    }

    template <class V>
    CELLWISE_INLINE void apply_at(std::int64_t at, int bits) const {
        const V lowest = V::load(planes + at);
        V dying{};
        V last = ~V{}; // No state is higher than the last, so a state that has all of its bits is the last.
        if ((last_state & 1) != 0) {
            last.raw = lowest.raw;
        }
        for (int bit = 1; bit < bits; ++bit) {
            const V plane = V::load(planes + bit * plane_stride + at);
            dying.raw |= plane.raw;
            if ((last_state >> bit & 1) != 0) {
                last.raw &= plane.raw;
            }
        }
        const V next_alive = V::load(lives + at) & V::load(inside + at) & ~dying;
        next_alive.store(alive + at);
        const V ageing = (lowest | dying) & ~next_alive;
        (((lowest ^ ageing) & ~last) | next_alive).store(planes + at);
        V carry = ageing & lowest;
        for (int bit = 1; bit < bits; ++bit) {
            const V plane = V::load(planes + bit * plane_stride + at);
            ((plane ^ carry) & ~last).store(planes + bit * plane_stride + at);
            carry.raw &= plane.raw;
        }
    }
};

/// `Logic` is `TwoStateLogic`. It is a parameter so that only a program that runs a grid compiles the kernels.
template <class Logic = TwoStateLogic>
class BitSlicedGrid {
public:
    BitSlicedGrid(const TwoStateTable& table, int states, bool wraps, Kernel kernel)
        : logic_(table), last_state_(static_cast<unsigned>(states - 1)),
          bits_(static_cast<int>(std::bit_width(last_state_))), wraps_(wraps), kernel_(kernel) {}

    /// `grid` is not empty.
    void load(const Grid<std::uint8_t>& grid) {
        if (grid.extent() != extent_) {
            lay_out(grid.extent());
        }
        const std::int64_t stride = stride_;
        const std::int64_t words = divide_up(extent_.cols, 64);
        for (std::int64_t r = 0; r < extent_.rows; ++r) {
            for (std::int64_t w = 0; w < words; ++w) {
                load_word(grid.data() + r * extent_.cols + 64 * w, grid.end(), r * stride + w, inside_.data()[w]);
            }
            std::fill(alive_ + r * stride + words, alive_ + (r + 1) * stride, CellWord{0});
        }
    }

    /// Runs `generations`. With `repeats`, it returns false if they leave every cell as it was.
    bool pass(std::int64_t generations, bool repeats, Workers& workers) {
        const CellWord* const planes = plane(0);
        if (repeats) {
            before_.assign(planes, planes + bits_ * plane_stride_);
        }
        for (; generations > 0; --generations) {
            step(workers);
        }
        return !repeats || !std::equal(before_.begin(), before_.end(), planes);
    }

    void store(Grid<std::uint8_t>& grid) {
        const auto cols = static_cast<std::size_t>(extent_.cols);
        for (std::int64_t top = 0; top < extent_.rows; top += band_rows) {
            const auto rows = static_cast<std::size_t>((std::min)(band_rows, extent_.rows - top));
            std::uint8_t* const cells = grid.data() + top * extent_.cols;
            for (int bit = 0; bit < bits_; ++bit) {
                const BitRectangle band{plane(bit) + top * stride_, static_cast<std::size_t>(stride_), 0, rows, cols};
                expand_bits<std::uint8_t>(kernel_, band, static_cast<std::uint8_t>(1U << bit), 0,
                                          bit == 0 ? cells : expanded_.data(), cols);
                if (bit > 0) {
                    merge(expanded_.data(), rows * cols, cells);
                }
            }
        }
    }

private:
    /// A band of this many rows stays in cache between the two passes, and the rows around it add little work.
    static constexpr std::int64_t band_rows = 32;
    /// The words in the widest vector. The two-state kernels round a row up to whole vectors.
    static constexpr std::int64_t slack = 8;
    /// A word takes about as long as this many cells that are bytes, which is the unit of `Workers` here.
    static constexpr std::int64_t work_in_a_word = 8;

    [[nodiscard]] CellWord* plane(int bit) const { return words_.data() + bit * plane_stride_; }

    /// A row has at least two spare bits. The first is the cell beyond its end, and the last is the cell before the
    /// start of the next row. So a plane is one run of words, with no gaps between its rows.
    CELLWISE_COLD void lay_out(Extent extent) {
        extent_ = {};
        stride_ = divide_up(extent.cols + 2, 64);
        plane_stride_ = round_up(extent.rows * stride_, slack);
        const std::int64_t margin = round_up(stride_ + 1, slack) + slack;
        const std::int64_t size = (bits_ + 2) * plane_stride_ + 4 * margin;
        words_.reserve(size);
        std::fill_n(words_.data(), size, CellWord{0});
        alive_ = plane(bits_) + margin;
        next_alive_ = alive_ + plane_stride_ + 2 * margin;

        const std::int64_t rows = (std::min)(band_rows, extent.rows);
        band_words_ = round_up(rows * stride_, slack) + slack;
        inside_.reserve(rows * stride_);
        for (std::int64_t at = 0; at < rows * stride_; ++at) {
            const std::int64_t cells = extent.cols - at % stride_ * 64;
            inside_.data()[at] = cells >= 64 ? ~CellWord{0} : cells <= 0 ? 0 : (CellWord{1} << cells) - 1;
        }
        expanded_.reserve(rows * extent.cols);
        extent_ = extent;
    }

    /// Packs the bits in `inside` of the 64 cells at `cells`, of which those from `end` on must not be read.
    void load_word(const std::uint8_t* cells, const std::uint8_t* end, std::int64_t at, CellWord inside) {
        std::array<std::uint8_t, 64> padded;
        if (end - cells < 64) {
            padded.fill(0);
            std::copy(cells, end, padded.begin());
            cells = padded.data();
        }
        CellWord dying = 0;
        for (int bit = bits_ - 1; bit >= 0; --bit) {
            const auto mask = static_cast<std::uint8_t>(1U << bit);
            std::array<std::uint8_t, 64> has_bit;
            CELLWISE_UNROLL
            for (std::size_t first = 0; first < 64; first += 16) {
                for (std::size_t i = first; i < first + 16; ++i) {
                    has_bit[i] = cells[i] & mask;
                }
            }
            const CellWord word = pack_cells<64>(has_bit.data()) & inside;
            plane(bit)[at] = word;
            dying |= bit > 0 ? word : 0;
        }
        alive_[at] = plane(0)[at] & ~dying;
    }

    static void merge(const std::uint8_t* bits, std::size_t count, std::uint8_t* cells) {
        std::size_t at = 0;
        for (std::array<std::uint8_t, 16> merged; at + merged.size() <= count; at += merged.size()) {
            for (std::size_t i = 0; i < merged.size(); ++i) {
                merged[i] = cells[at + i] | bits[at + i];
            }
            std::memcpy(cells + at, merged.data(), merged.size());
        }
        for (; at < count; ++at) {
            cells[at] |= bits[at];
        }
    }

    /// Copies the cells at each edge of `alive_` to just beyond the opposite one.
    void wrap_edges() {
        const auto [rows, cols] = extent_;
        const std::int64_t stride = stride_;
        CellWord* const first = alive_;
        first[-stride - 1] = 0;
        copy_words(first + (rows - 1) * stride, stride, first - stride);
        copy_words(first, stride, first + rows * stride);
        for (CellWord* row = first - stride; row <= first + rows * stride; row += stride) {
            row[-1] |= row[(cols - 1) / 64] >> (cols - 1) % 64 << 63;
            row[cols / 64] |= (row[0] & 1) << cols % 64;
        }
    }

    void step(Workers& workers) {
        if (wraps_) {
            wrap_edges();
        }
        const std::int64_t bands = divide_up(extent_.rows, band_rows);
        lives_.reserve(workers.prepare(plane_stride_ * work_in_a_word, bands) * band_words_);
        const auto stencil = logic_.stencil();
        workers.for_each(static_cast<std::size_t>(bands), [&](std::size_t band, std::size_t thread) {
            const std::int64_t top = static_cast<std::int64_t>(band) * band_rows;
            const std::int64_t rows = (std::min)(band_rows, extent_.rows - top);
            const std::int64_t at = top * stride_;
            CellWord* const lives = lives_.data() + static_cast<std::int64_t>(thread) * band_words_;
            // A vector that passes the end of a row computes the start of the next, and gets it right.
            stencil(kernel_, {alive_ + at, lives, stride_, divide_up(extent_.cols, 64), rows});
            const Decay decay{lives,         inside_.data(), next_alive_ + at, plane(0) + at,
                              plane_stride_, rows * stride_, last_state_};
            dispatch(kernel_, [&]<class Target>(Target) { decay.apply<Target>(); });
        });
        std::swap(alive_, next_alive_);
    }

    Logic logic_;
    unsigned last_state_;
    int bits_; // in a state
    bool wraps_;
    Kernel kernel_;

    Extent extent_;
    std::int64_t stride_ = 0;       // words from one row to the next
    std::int64_t plane_stride_ = 0; // and from one plane to the next
    std::int64_t band_words_ = 0;   // in each thread's part of `lives_`
    AlignedBuffer<CellWord> words_; // the planes of the states, and then the next two, each inside a margin
    CellWord* alive_ = nullptr;
    CellWord* next_alive_ = nullptr;
    AlignedBuffer<CellWord> inside_; // for a band
    AlignedBuffer<CellWord> lives_;
    AlignedBuffer<std::uint8_t> expanded_; // one plane of a band
    std::vector<CellWord> before_;
};

} // namespace cellwise::life::detail
