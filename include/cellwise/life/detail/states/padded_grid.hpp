// Two generations of a grid of bytes, each inside a halo as wide as the rule's radius. So no kernel tests for an edge.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>
#include <cellwise/life/detail/rules/functor_loops.hpp>
#include <cellwise/life/detail/states/active_tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <utility>

namespace cellwise::life::detail {

class PaddedGrid {
public:
    /// Called with a block and the number of the thread that calls it.
    using StepBlock = std::function<void(const CellBlock&, std::size_t)>;

    /// How far past a block's cells and their halo `StepBlock` may read.
    static constexpr std::int64_t slack = 64;

    PaddedGrid(StepBlock step_block, std::int64_t radius, bool wraps, std::int64_t threads)
        : step_block_(std::move(step_block)), radius_(radius), wraps_(wraps), threads_(threads), tiles_(radius, wraps) {
    }

    /// `grid` is not empty.
    void load(const Grid<std::uint8_t>& grid) {
        if (grid.extent() != extent_ || is_in_step_) {
            lay_out(grid.extent());
        }
        copy_rows(grid.data(), extent_.cols, now_, stride_);
        tiles_.start(extent_, threads_);
        until_update_ = 1;
    }

    /// Runs `generations`, and returns false if no cell can change again.
    bool pass(std::int64_t generations, bool /*repeats*/, Workers& workers) {
        for (; generations > 0 && !tiles_.blocks().empty(); --generations) {
            if (until_update_-- == 0) {
                tiles_.update([&](const Box& tile) { return has_changed(tile); });
                until_update_ = tiles_.period() - 1;
            }
            step(workers);
        }
        return !tiles_.blocks().empty();
    }

    void store(Grid<std::uint8_t>& grid) const { copy_rows(now_, stride_, grid.data(), extent_.cols); }

private:
    CELLWISE_COLD void lay_out(Extent extent) {
        constexpr std::int64_t line = 64; // Rows of a cache line or more start on one.
        extent_ = {};
        stride_ = round_up(extent.cols + 2 * radius_, extent.cols >= line ? line : 1);
        const std::int64_t first = round_up(radius_ * (stride_ + 1), line);
        const std::int64_t size = round_up(first + (extent.rows + radius_) * stride_ + slack, line);
        bytes_.reserve(2 * size);
        std::fill_n(bytes_.data(), 2 * size, std::uint8_t{0});
        now_ = bytes_.data() + first;
        other_ = now_ + size;
        extent_ = extent;
    }

    void copy_rows(const std::uint8_t* from, std::int64_t from_stride, std::uint8_t* to, std::int64_t to_stride) const {
        const auto [rows, cols] = extent_;
        for (std::int64_t r = 0; r < rows; ++r) {
            copy_row(from + r * from_stride, cols, to + r * to_stride);
        }
    }

    /// A short row is two words that may overlap, since a call to `memcpy` would take longer than stepping it.
    CELLWISE_INLINE static void copy_row(const std::uint8_t* from, std::int64_t cols, std::uint8_t* to) {
        constexpr std::int64_t word = 8;
        if (cols >= word && cols <= 2 * word) {
            std::memcpy(to, from, word);
            std::memcpy(to + cols - word, from + cols - word, word);
        } else {
            std::copy_n(from, cols, to);
        }
    }

    /// It works outwards, so a halo that is wider than the grid is copied from its own inner part.
    void wrap_edges() {
        const auto [rows, cols] = extent_;
        const std::int64_t radius = radius_;
        const std::int64_t stride = stride_;
        std::uint8_t* const first = now_;
        for (std::int64_t r = 0; r < rows; ++r) {
            std::uint8_t* const row = first + r * stride;
            for (std::int64_t k = 0; k < radius; ++k) {
                row[-1 - k] = row[cols - 1 - k];
                row[cols + k] = row[k];
            }
        }
        for (std::int64_t k = 0; k < radius; ++k) {
            std::copy_n(first + (rows - 1 - k) * stride - radius, cols + 2 * radius, first - (k + 1) * stride - radius);
            std::copy_n(first + k * stride - radius, cols + 2 * radius, first + (rows + k) * stride - radius);
        }
    }

    [[nodiscard]] std::int64_t offset_of(const Box& box) const { return box.corner.row * stride_ + box.corner.col; }

    [[nodiscard]] bool has_changed(const Box& tile) const {
        for (std::int64_t r = 0, at = offset_of(tile); r < tile.extent.rows; ++r, at += stride_) {
            if (std::memcmp(now_ + at, other_ + at, static_cast<std::size_t>(tile.extent.cols)) != 0) {
                return true;
            }
        }
        return false;
    }

    /// A tile that is skipped is the same in both buffers.
    void step(Workers& workers) {
        if (wraps_) {
            wrap_edges();
        }
        const std::size_t blocks = tiles_.blocks().size();
        is_in_step_ = true;
        workers.prepare(tiles_.cells(), static_cast<std::int64_t>(blocks));
        workers.for_each(blocks, [&](std::size_t index, std::size_t thread) {
            const Box& box = tiles_.blocks()[index];
            step_block_({now_ + offset_of(box), stride_, other_ + offset_of(box), stride_, box.extent}, thread);
        });
        is_in_step_ = false;
        std::swap(now_, other_);
    }

    StepBlock step_block_;
    std::int64_t radius_;
    bool wraps_;
    std::int64_t threads_;
    ActiveTiles tiles_;
    std::int64_t until_update_ = 0; // generations
    bool is_in_step_ = false;       // It stays true if a kernel throws, which may leave cells in the halo.

    Extent extent_;
    std::int64_t stride_ = 0;
    AlignedBuffer<std::uint8_t> bytes_;
    std::uint8_t* now_ = nullptr;   // the first cell of the latest generation
    std::uint8_t* other_ = nullptr; // and of the one before it, which the next replaces
};

} // namespace cellwise::life::detail
