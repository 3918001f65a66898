// Boards as an animated GIF. It needs giflib 5.1 or later: link with -lgif.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/io/detail/picture/board_painter.hpp>
#include <cellwise/io/detail/picture/gif_encoder.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::io {

/// How a GIF looks.
struct GifOptions {
    /// The most pixels, 1 to 8192. The board is scaled up or down by the whole factor that comes closest.
    int width = 640;
    int height = 640;
    /// How long a frame shows, rounded to a multiple of 10: from 20, since browsers slow anything faster, to 655,350.
    int frame_milliseconds = 100;
    /// As in `PngOptions`.
    std::vector<std::uint32_t> colours{};
};

/// Writes a looping animation frame by frame, each as `board_png` draws it. It holds one frame in memory. The file at
/// the path stays as it was until `finish` succeeds.
///
/// A write that fails throws `std::system_error`, and closes the writer. It is also closed by `finish` and by being
/// moved from. Any call on a closed writer throws `std::logic_error`.
class GifWriter {
public:
    /// For boards of `extent`. Throws `std::invalid_argument` for a bad option or an extent with no cells.
    GifWriter(const std::filesystem::path& path, Extent extent, const GifOptions& options = {})
        : painter_({extent, options.width, options.height}, options.colours) {
        constexpr int unit = 10; // A GIF counts hundredths of a second, in 16 bits.
        detail::picture::check_size("frame_milliseconds", options.frame_milliseconds, 2 * unit, 0xffff * unit);
        centiseconds_ = (options.frame_milliseconds + unit / 2) / unit;
        encoder_ = std::make_unique<detail::picture::GifEncoder>(path, painter_.scale().pixels(), painter_.palette());
    }

    /// Appends a frame, with the cells in `marks` in red. Throws `std::invalid_argument` if `board` has another extent,
    /// and `std::out_of_range` for a mark outside it. Neither changes anything.
    void add(const BitGrid& board, const std::vector<Position>& marks = {}) { add_frame(board, marks); }

    /// The same for a grid of states. It also throws `std::out_of_range` for a state that has no colour.
    template <std::same_as<Grid<std::uint8_t>> States>
    void add(const States& board, const std::vector<Position>& marks = {}) {
        add_frame(board, marks);
    }

    /// Puts the file in place. Throws `std::logic_error`, and changes nothing, if there is no frame yet.
    void finish() {
        check_open();
        if (!encoder_->has_frames()) {
            throw std::logic_error("a GIF needs at least one frame");
        }
        std::exchange(encoder_, nullptr)->finish();
    }

private:
    template <class Board>
    void add_frame(const Board& board, const std::vector<Position>& marks) {
        check_open();
        if (const Extent extent = painter_.scale().blocks.cells; board.extent() != extent) {
            cellwise::detail::fail({"the frames of this GIF are ", extent, ", not ", board.extent()});
        }
        detail::picture::Pixels frame = painter_.paint(board, marks);
        auto encoder = std::move(encoder_); // An exception then closes the writer.
        encoder->add(std::move(frame), centiseconds_);
        encoder_ = std::move(encoder);
    }

    void check_open() const {
        if (!encoder_) {
            throw std::logic_error("this GifWriter is closed: it has finished, failed or been moved from");
        }
    }

    detail::picture::BoardPainter painter_;
    int centiseconds_ = 0;
    std::unique_ptr<detail::picture::GifEncoder> encoder_;
};

} // namespace cellwise::io
