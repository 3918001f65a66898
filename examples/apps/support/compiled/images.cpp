#include "support/compiled/images.hpp"

#include <cellwise/io/gif.hpp>
#include <cellwise/io/png.hpp>

namespace cw = cellwise;

namespace compiled {

std::string heat_map_png(const cw::Grid<double>& grid) { return cw::io::heat_map_png(grid); }
std::string heat_map_png(const cw::Grid<std::uint64_t>& grid) { return cw::io::heat_map_png(grid); }

std::string board_png(const cw::BitGrid& board, const Colours& colours) {
    return cw::io::board_png(board, {.colours = colours});
}

std::string board_png(const cw::Grid<std::uint8_t>& board, const Colours& colours) {
    return cw::io::board_png(board, {.colours = colours});
}

struct GifWriter::Impl : cw::io::GifWriter {
    using cw::io::GifWriter::GifWriter;
};

GifWriter::GifWriter(const std::string& path, cw::Extent extent, const Colours& colours,
                     std::optional<int> frame_milliseconds) {
    cw::io::GifOptions options{.colours = colours};
    options.frame_milliseconds = frame_milliseconds.value_or(options.frame_milliseconds);
    writer_ = std::make_unique<Impl>(path, extent, options);
}

GifWriter::~GifWriter() = default;

void GifWriter::add(const cw::BitGrid& board, const std::vector<cw::Position>& marks) { writer_->add(board, marks); }
void GifWriter::add(const cw::Grid<std::uint8_t>& board) { writer_->add(board); }
void GifWriter::finish() { writer_->finish(); }

} // namespace compiled
