// Pixels as the frames of a GIF, through giflib.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/io/detail/picture/raster.hpp>
#include <cellwise/io/detail/text/file.hpp>

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace cellwise::io::detail::picture {

struct ChangedRect {
    Position corner;
    Extent extent;
};

/// The smallest rectangle outside which two frames agree. It has at least one pixel, as every frame must.
inline ChangedRect changed_rect(const Pixels& before, const Pixels& after) {
    if (before.empty()) {
        return {{0, 0}, after.extent()};
    }
    CELLWISE_ASSERT(before.extent() == after.extent(), "frames must be of one size");
    Position first{after.rows(), after.cols()};
    Position end{0, 0};
    for (std::int64_t row = 0; row < after.rows(); ++row) {
        const auto a = before.row(row);
        const auto b = after.row(row);
        if (!std::equal(a.begin(), a.end(), b.begin())) {
            const std::int64_t left = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
            const std::int64_t right = a.rend() - std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first;
            first = {(std::min)(first.row, row), (std::min)(first.col, left)};
            end = {row + 1, (std::max)(end.col, right)};
        }
    }
    return end.row == 0 ? ChangedRect{{0, 0}, {1, 1}} : ChangedRect{first, {end.row - first.row, end.col - first.col}};
}

/// Writes a looping GIF with up to 256 colours. After any exception it may only be destroyed.
class GifEncoder {
public:
    GifEncoder(const std::filesystem::path& path, Extent size, std::span<const Rgb> palette) : file_(path) {
        int error = 0;
        gif_.reset(EGifOpen(this, &GifEncoder::receive, &error));
        if (!gif_) {
            throw std::bad_alloc();
        }
        std::array<GifColorType, shade_count> colours{};
        std::transform(palette.begin(), palette.end(), colours.begin(),
                       [](Rgb colour) { return GifColorType{colour.red, colour.green, colour.blue}; });
        const auto bits_per_pixel = static_cast<int>(std::bit_width(palette.size() - 1));
        constexpr int bits_per_primary = 8;
        const ColorMapObject map{1 << bits_per_pixel, bits_per_pixel, false, colours.data()};
        EGifSetGifVersion(gif_.get(), true);
        check(EGifPutScreenDesc(gif_.get(), static_cast<int>(size.cols), static_cast<int>(size.rows), bits_per_primary,
                                0, &map));
        // Netscape's extension holds the number of repeats, where 0 means no end.
        constexpr std::string_view application = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
        check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(gif_.get(), static_cast<int>(application.size()), application.data()));
        check(EGifPutExtensionBlock(gif_.get(), static_cast<int>(loop_for_ever.size()), loop_for_ever.data()));
        check(EGifPutExtensionTrailer(gif_.get()));
    }

    GifEncoder(const GifEncoder&) = delete;
    GifEncoder& operator=(const GifEncoder&) = delete;
    ~GifEncoder() = default;

    /// Stores only the part that differs from the frame before.
    void add(Pixels frame, int centiseconds) {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
        std::array<GifByteType, 4> packed{};
        EGifGCBToExtension(&control, packed.data());
        check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, static_cast<int>(packed.size()), packed.data()));
        const auto [corner, extent] = changed_rect(shown_, frame);
        const auto width = static_cast<int>(extent.cols);
        check(EGifPutImageDesc(gif_.get(), static_cast<int>(corner.col), static_cast<int>(corner.row), width,
                               static_cast<int>(extent.rows), false, nullptr));
        for (std::int64_t row = 0; row < extent.rows; ++row) {
            check(EGifPutLine(gif_.get(), &frame[corner + Offset{row, 0}], width));
        }
        shown_ = std::move(frame);
    }

    [[nodiscard]] bool has_frames() const { return !shown_.empty(); }

    void finish() {
        int error = 0;
        check(EGifCloseFile(gif_.release(), &error));
        file_.commit();
    }

private:
    /// Frees giflib's state and writes nothing. The trailer that closing writes would make an unfinished animation look
    /// complete to a program that reads it from a pipe.
    struct CloseWithoutTrailer {
        void operator()(GifFileType* gif) const {
            int error = 0;
            gif->UserData = nullptr;
            EGifCloseFile(gif, &error);
        }
    };

    /// giflib's output callback. An exception must not pass through C code, and giflib ignores some failed writes, so
    /// a failure is stored for `check` to throw.
    static int receive(GifFileType* gif, const GifByteType* bytes, int count) noexcept {
        auto* const self = static_cast<GifEncoder*>(gif->UserData);
        if (self == nullptr || self->failure_) {
            return 0;
        }
        try {
            self->file_.write({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
            return count;
        } catch (...) {
            self->failure_ = std::current_exception();
            return 0;
        }
    }

    void check(int status) const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (status != GIF_OK) {
            const char* cause = gif_ ? GifErrorString(gif_->Error) : nullptr;
            cellwise::detail::fail<std::runtime_error>(
                {"giflib failed: ", cause != nullptr ? cause : "no cause given"});
        }
    }

    FileWriter file_;
    std::exception_ptr failure_;
    std::unique_ptr<GifFileType, CloseWithoutTrailer> gif_;
    Pixels shown_;
};

} // namespace cellwise::io::detail::picture
