#include "helpers.hpp"
#include "support/scratch.hpp"

#include <cellwise/io/gif.hpp>

#include <csignal>

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace {

struct Animation {
    std::vector<Image> frames; // As a viewer shows them.
    std::vector<int> centiseconds;
};

Animation decode_gif(const std::filesystem::path& path) {
    int error = 0;
    GifFileType* const gif = DGifOpenFileName(path.string().c_str(), &error);
    REQUIRE(gif != nullptr);
    REQUIRE(DGifSlurp(gif) == GIF_OK);
    Animation animation;
    Image screen(gif->SHeight, gif->SWidth);
    for (int i = 0; i < gif->ImageCount; ++i) {
        const SavedImage& image = gif->SavedImages[i];
        const cw::Extent patch{image.ImageDesc.Height, image.ImageDesc.Width};
        for (const cw::Position p : patch.positions()) {
            const GifColorType colour = gif->SColorMap->Colors[image.RasterBits[patch.index(p)]];
            screen.at(p + cw::Offset{image.ImageDesc.Top, image.ImageDesc.Left}) = {colour.Red, colour.Green,
                                                                                    colour.Blue};
        }
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif, i, &control);
        CHECK(control.DisposalMode == DISPOSE_DO_NOT);
        animation.frames.push_back(screen);
        animation.centiseconds.push_back(control.DelayTime);
    }
    DGifCloseFile(gif, &error);
    return animation;
}

} // namespace

TEST_CASE("each frame of a GIF shows its board, though only changes are stored") {
    const Scratch scratch;
    std::mt19937 rng(8);
    std::vector<cw::BitGrid> boards{random_board({20, 70}, 3, rng)};
    for (int changes = 0; changes < 12; ++changes) {
        cw::BitGrid board = boards.back();
        for (int i = 0; i < changes % 4; ++i) {
            const cw::Position p = board.extent().position(rng() % board.extent().size());
            board.set(p, !board[p]);
        }
        boards.push_back(board);
    }
    boards.emplace_back(20, 70);
    cw::io::GifWriter gif(scratch / "a.gif", {20, 70}, {.width = 210, .frame_milliseconds = 66});
    for (const cw::BitGrid& board : boards) {
        gif.add(board);
    }
    gif.finish();

    const Animation animation = decode_gif(scratch / "a.gif");
    REQUIRE(animation.centiseconds == std::vector(boards.size(), 7));
    for (std::size_t i = 0; i < boards.size(); ++i) {
        Image expected(60, 210);
        for (const cw::Position p : expected.extent().positions()) {
            expected[p] = picture::board_palette[boards[i][{p.row / 3, p.col / 3}] ? 7 : 0];
        }
        CHECK(animation.frames[i] == expected);
    }
    const std::string bytes = cw::io::detail::read_file(scratch / "a.gif", {});
    CHECK(bytes.starts_with("GIF89a"));
    CHECK(holds(bytes, "NETSCAPE2.0"));
}

TEST_CASE("a GIF has a colour for each state") {
    const Scratch scratch;
    for (const unsigned states : {2U, 3U, 7U, 256U}) {
        cw::io::GifOptions options{.width = 30};
        for (unsigned state = 0; state < states; ++state) {
            options.colours.push_back(state << 8);
        }
        cw::Grid<std::uint8_t> grid = noise({30, 30});
        Image expected(grid.extent());
        for (const cw::Position p : grid.extent().positions()) {
            grid[p] = static_cast<std::uint8_t>(grid[p] % states);
            expected[p] = {0, grid[p], 0};
        }
        cw::io::GifWriter gif(scratch / "a.gif", grid.extent(), options);
        gif.add(grid);
        gif.finish();
        CHECK(decode_gif(scratch / "a.gif").frames.at(0) == expected);
    }
}

TEST_CASE("one live cell shows in a GIF of a large board") {
    const Scratch scratch;
    cw::BitGrid board(4096, 4096);
    board.set({4095, 4095});
    cw::io::GifWriter gif(scratch / "a.gif", board.extent(), {.width = 64});
    gif.add(board);
    gif.finish();
    Image expected(64, 64, picture::board_palette[0]);
    expected[{63, 63}] = picture::board_palette[3];
    CHECK(decode_gif(scratch / "a.gif").frames.at(0) == expected);
}

TEST_CASE("a GifWriter that is misused says so, and one that is dropped leaves the old file") {
    const Scratch scratch;
    const auto path = scratch / "a.gif";
    cw::io::detail::write_file(path, "old");
    CHECK_FAILS(cw::io::GifWriter(path, {0, 1}), std::invalid_argument, "at least one cell");
    CHECK_FAILS(cw::io::GifWriter(path, {1, 1}, {.frame_milliseconds = 0}), std::invalid_argument, "from 20");
    CHECK_FAILS(cw::io::GifWriter(scratch / "missing/a.gif", {1, 1}), std::system_error, "cannot write");
    cw::io::GifWriter(path, {2, 2}).add(cw::BitGrid(2, 2));
    CHECK(cw::io::detail::read_file(path, {}) == "old");
    CHECK(files_in(scratch) == 1);

    cw::io::GifWriter first(path, {2, 2});
    cw::io::GifWriter gif = std::move(first);
    CHECK_FAILS(gif.finish(), std::logic_error, "at least one frame");
    CHECK_FAILS(gif.add(cw::BitGrid(2, 3)), std::invalid_argument, "are 2 x 2, not 2 x 3");
    CHECK_FAILS(gif.add(cw::BitGrid(2, 2), {{0, 2}}), std::out_of_range, "mark at (0, 2)");
    gif.add(cw::BitGrid(2, 2), {{0, 0}});
    gif.finish();
    CHECK(decode_gif(path).frames.at(0)[{0, 0}] == picture::board_palette[picture::mark_pixel]);
    CHECK_FAILS(gif.add(cw::BitGrid(2, 2)), std::logic_error, "closed");
}

#ifdef __linux__
TEST_CASE("a GIF that runs out of room is an error, and leaves the old file") {
    const Scratch scratch;
    cw::io::detail::write_file(scratch / "a.gif", "old");
    std::mt19937 rng(9);
    for (const int side : {40, 400}) { // The first fails when it is flushed, and the second during a frame.
        cw::io::GifWriter gif(scratch / "a.gif", {side, side}, {.width = side});
        const cw::BitGrid board = random_board({side, side}, 2, rng);
        rlimit old{};
        getrlimit(RLIMIT_FSIZE, &old);
        const rlimit tight{100, old.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
        std::error_code error;
        try {
            gif.add(board);
            gif.finish();
        } catch (const std::system_error& failure) {
            error = failure.code();
        }
        setrlimit(RLIMIT_FSIZE, &old);
        std::signal(SIGXFSZ, handler);
        CHECK(error == std::errc::file_too_large);
        CHECK_FAILS(gif.finish(), std::logic_error, "closed");
        CHECK(cw::io::detail::read_file(scratch / "a.gif", {}) == "old");
        CHECK(files_in(scratch) == 1);
    }
}
#endif
