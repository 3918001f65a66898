#include "helpers.hpp"

// A user's own stb, with settings of its own, declared before ours and compiled after it.
#define STBIW_ASSERT(condition) static_cast<void>(0)
#define STBIW_CRC32(bytes, length) 0U
#include <cellwise/io/png.hpp>

#include <stb_image_write.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>
#include <zlib.h>

#include <algorithm>

namespace {

Image decode_png(const std::string& png) {
    int width = 0;
    int height = 0;
    stbi_uc* const bytes = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()),
                                                 static_cast<int>(png.size()), &width, &height, nullptr, 3);
    REQUIRE(bytes != nullptr);
    Image image(height, width);
    for (std::size_t i = 0; i < image.size(); ++i) {
        image.data()[i] = {bytes[3 * i], bytes[3 * i + 1], bytes[3 * i + 2]};
    }
    stbi_image_free(bytes);
    return image;
}

} // namespace

TEST_CASE("a PNG's chunks have the right checksums, whatever the user's stb is set to") {
    stbi_flip_vertically_on_write(1);
    const std::string png = cw::io::heat_map_png(cw::Grid<int>::from_rows({{0}, {1}}));
    stbi_flip_vertically_on_write(0);
    CHECK(decode_png(png)[{0, 0}] == picture::palette()[0]);
    const auto* const bytes = reinterpret_cast<const Bytef*>(png.data());
    const auto word = [&](std::size_t at) {
        return uInt{bytes[at]} << 24 | uInt{bytes[at + 1]} << 16 | uInt{bytes[at + 2]} << 8 | bytes[at + 3];
    };
    std::string chunks;
    for (std::size_t at = 8; at < png.size(); at += word(at) + 12) {
        chunks += png.substr(at + 4, 4);
        CHECK(crc32(0, bytes + at + 4, word(at) + 4) == word(at + 8 + word(at)));
    }
    CHECK(chunks == "IHDRPLTEIDATIEND");
}

TEST_CASE("a small grid is scaled up to sharp squares") {
    const auto grid = cw::Grid<double>::from_rows({{0, 1, 2}, {not_a_number, infinite, 4}});
    const auto shades =
        cw::Grid<picture::Shade>::from_rows({{0, 32, 63}, {picture::nan_shade, picture::top_shade, 127}});
    const Image image = decode_png(cw::io::heat_map_png(grid, {.width = 32, .height = 100, .high = 8}));
    REQUIRE(image.extent() == cw::Extent{20, 30});
    for (const cw::Position p : image.extent().positions()) {
        CHECK(image[p] == picture::palette()[shades[{p.row / 10, p.col / 10}]]);
    }
}

TEST_CASE("noise is a small PNG, of about a byte a pixel") {
    const std::string png = cw::io::heat_map_png(noise({1280, 1280}));
    CHECK(decode_png(png).extent() == cw::Extent{640, 640});
    CHECK(png.size() < 420'000);
}

TEST_CASE("a board is drawn cell for cell, with grid lines when there is room") {
    std::mt19937 rng(5);
    const cw::BitGrid board = random_board({9, 70}, 3, rng);
    for (const int zoom : {1, 5, 6}) {
        const Image image = decode_png(cw::io::board_png(board, {.width = 70 * zoom + 69}));
        Image expected(9 * std::int64_t{zoom}, 70 * std::int64_t{zoom});
        for (const cw::Position p : expected.extent().positions()) {
            const bool line = zoom == 6 && (p.row % 6 == 5 || p.col % 6 == 5);
            expected[p] = picture::board_palette[line ? 1 : board[{p.row / zoom, p.col / zoom}] ? 7 : 0];
        }
        CHECK(image == expected);
    }
}

TEST_CASE("scaled down, a pixel is lit just when it has a live cell, and brighter with more") {
    std::mt19937 rng(6);
    for (const unsigned one_in : {1U, 3U, 20U, 5000U}) {
        for (const int side : {2, 7, 100}) {
            const cw::BitGrid board = random_board({201, 331}, one_in, rng);
            const picture::Downsampling blocks = picture::RasterScale(board.extent(), side, side).blocks;
            Image expected(blocks.count);
            std::uint64_t counted = 0;
            for (const cw::Position block : blocks.count.positions()) {
                unsigned live = 0;
                unsigned cells = 0;
                blocks.for_each_cell(block, [&](cw::Position p) {
                    live += board.test(p) ? 1U : 0U;
                    ++cells;
                });
                std::size_t level = 3;
                for (const unsigned share : {16U, 8U, 4U, 2U}) {
                    level += live * share >= cells ? 1 : 0;
                }
                expected[block] = picture::board_palette[live == 0 ? 0 : level];
                counted += live;
            }
            CHECK(counted == board.population());
            CHECK(expected.cols() <= side);
            CHECK(decode_png(cw::io::board_png(board, {.width = side, .height = side})) == expected);
        }
    }
}

TEST_CASE("a mark covers its cell, and can be seen at any scale") {
    const auto marked = [](cw::Extent extent, cw::Position mark, cw::Position first, cw::Position last) {
        const Image image = decode_png(cw::io::board_png(cw::BitGrid(extent), {.width = 40, .marks = {mark}}));
        return std::ranges::all_of(image.extent().positions(), [&](cw::Position p) {
            const bool inside = p.row >= first.row && p.row <= last.row && p.col >= first.col && p.col <= last.col;
            return (image[p] == picture::board_palette[picture::mark_pixel]) == inside;
        });
    };
    CHECK(marked({4, 4}, {1, 2}, {10, 20}, {18, 28}));
    CHECK(marked({400, 400}, {109, 399}, {8, 37}, {12, 39}));
    CHECK_FAILS(cw::io::board_png(cw::BitGrid(2, 2), {.marks = {{2, 0}}}), std::out_of_range, "mark at (2, 0)");
}

TEST_CASE("a PNG needs cells and a size") {
    CHECK_FAILS(cw::io::board_png(cw::BitGrid(0, 4)), std::invalid_argument, "the grid is 0 x 4");
    CHECK_FAILS(cw::io::heat_map_png(noise({1, 1}), {.height = 0}), std::invalid_argument, "from 1 to 8192, not 0");
    CHECK_FAILS(cw::io::heat_map_png(noise({1, 1}), {.high = infinite}), std::invalid_argument, "must be finite");
}

TEST_CASE("states are drawn in their colours, and a block shows its commonest one") {
    const auto grid = cw::Grid<std::uint8_t>::from_rows({{0, 0, 1, 2}, {0, 2, 1, 1}});
    const std::vector<std::uint32_t> colours{0xffffff, 0x102030, 0xa0b0c0};
    const std::vector<picture::Rgb> rgb{{0xff, 0xff, 0xff}, {0x10, 0x20, 0x30}, {0xa0, 0xb0, 0xc0}};
    const Image image = decode_png(cw::io::board_png(grid, {.width = 24, .marks = {{0, 0}}, .colours = colours}));
    CHECK(image[{0, 0}] == picture::board_palette[picture::mark_pixel]);
    CHECK(image[{0, 6}] == rgb[0]);
    CHECK(image[{6, 6}] == rgb[2]);
    CHECK(image[{5, 6}] == picture::Rgb{0xe8, 0xe5, 0xe1}); // A grid line is darker than a light background.
    CHECK(decode_png(cw::io::board_png(grid, {.width = 2, .colours = colours})) ==
          Image::from_rows({{rgb[2], rgb[1]}}));
    CHECK(decode_png(cw::io::board_png(cw::BitGrid(grid), {.colours = colours}))[{200, 200}] == rgb[1]);

    CHECK_FAILS(cw::io::board_png(grid), std::out_of_range, "cell (0, 3) is in state 2");
    CHECK_FAILS(cw::io::board_png(grid, {.colours = {0}}), std::invalid_argument, "2 to 256 states, not 1");
    CHECK_FAILS(cw::io::board_png(grid, {.marks = {{0, 0}}, .colours = std::vector<std::uint32_t>(255)}),
                std::invalid_argument, "no colour left");
}
