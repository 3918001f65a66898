#include "examples/editor/fixture.hpp"
#include "support/screen/theme.hpp"
#include "support/window/font.hpp"

#include <set>
#include <vector>

namespace theme = support::theme;

TEST_CASE("a block is shaded if and only if it holds a live cell") {
    cw::PythonRandom rng(7);
    for (int trial = 0; trial < 400; ++trial) {
        const int shift = trial % 10;
        const cw::BitGrid board = cw::life::soup({rng.randint(1, 90), rng.randint(1, 300)}, rng, 0.4 / (1 << shift));
        const cw::Position origin{rng.randint(-100, 100), 64 * rng.randint(-3, 3)};
        const support::Blocks blocks{{rng.randint(-150, 50) >> shift, rng.randint(-300, 100) >> shift},
                                     {rng.randint(1, 2 + (200 >> shift)), rng.randint(1, 2 + (400 >> shift))},
                                     shift};
        cw::BitGrid expected(blocks.extent);
        for (const cw::Position p : board.extent().positions()) {
            const cw::Position block{((origin.row + p.row) >> shift) - blocks.first.row,
                                     ((origin.col + p.col) >> shift) - blocks.first.col};
            if (board[p] && blocks.extent.contains(block)) {
                expected.set(block);
            }
        }
        CHECK(cw::BitGrid(support::shade(board, blocks, origin)) == expected);
    }
}

TEST_CASE("a block's shade grows with its live cells") {
    const support::Shades shades =
        support::shade(Pattern("O.......OO..OOOO/............OOOO").to_board(), {{}, {1, 8}, 1});
    CHECK(shades == support::Shades::from_rows({{192, 0, 0, 0, 255, 0, 255, 255}}));
}

TEST_CASE("at every zoom, each pixel shows the cell that a click there would change") {
    cw::PythonRandom rng(3);
    const Pattern soup(cw::life::soup({700, 1000}, rng), {-350, -500});
    for (const auto& bounds : {std::optional<cw::io::Bounds>(), std::optional(cw::io::Bounds{{700, 1000}})}) {
        Fixture ui({.pattern = soup, .bounds = bounds});
        editor::View& view = ui.editor.view();
        for (view.zoom(1, view.area().centre()); view.pixels() < 96; view.zoom(1, view.area().centre())) {
            view.pan({-3, 5});
            const support::Canvas picture = ui.picture();
            int wrong = 0;
            for (int sample = 0; sample < 500; ++sample) {
                const Point pixel{static_cast<int>(rng.randint(0, view.area().right() - 1)),
                                  static_cast<int>(rng.randint(view.area().y + 10, view.area().bottom() - 1))};
                const bool alive = ui.editor.universe().state(view.cell_at(pixel)) != 0;
                wrong += picture.at(pixel) != theme::grid_line && (picture.at(pixel) == theme::live) != alive ? 1 : 0;
            }
            CHECK(wrong == 0);
        }
    }
}

TEST_CASE("Fit shows a pattern of any size, and the wheel leads down to a single cell of it") {
    for (const std::int64_t far_off : {std::int64_t{210'515}, editor::coordinate_limit - 1}) {
        Fixture ui({.pattern = Pattern(std::vector<cw::Position>{{-far_off, -far_off}, {far_off, far_off}})});
        const editor::View& view = ui.editor.view();
        const auto live_pixels = [&] {
            const support::Canvas picture = ui.picture();
            return std::count(picture.data(), picture.data() + std::ptrdiff_t{1200} * 780, theme::live);
        };
        CHECK(live_pixels() == 2);
        const auto target = [&] {
            return view.rect_of(support::blocks_over({far_off, far_off}, {1, 1}, view.shift()));
        };
        while (view.pixels() < 3) {
            REQUIRE(view.area().contains(target().centre()));
            ui.controls.handle({.kind = Event::Kind::wheel, .at = target().centre(), .notches = 1});
        }
        CHECK(live_pixels() == 9);
        ui.click({far_off, far_off});
        CHECK(ui.cells().population() == 1);

        ui.controls.handle({.kind = Event::Kind::wheel, .at = view.area().centre(), .notches = -1000});
        ui.editor.view().pan({-1'000'000, 1'000'000});
        CHECK(live_pixels() == 1);
        ui.push("Random");
    }
}

TEST_CASE("panning moves the picture with the pointer, and draws nothing") {
    Fixture ui;
    const Point from = ui.pixel_of({1, 1});
    const Point to{from.x - 101, from.y + 37};
    ui.drag(from, to, true);
    CHECK(ui.pixel_of({1, 1}) == to);
    ui.type(support::key::left);
    CHECK(ui.pixel_of({1, 1}).x > to.x);
    CHECK(ui.cells().empty());
}

TEST_CASE("buttons stay apart and in the window at any size, and tiny windows can be drawn") {
    Fixture ui(compiled::parse_any_pattern("x = 3, y = 1, rule = /2/256\n3A!"));
    for (const support::Size size : {support::Size{320, 228}, {800, 600}, {3840, 2160}, {600, 1400}}) {
        for (const int states : {2, 3, 29, 256}) {
            const editor::Layout layout(size, states);
            for (const editor::Rect swatch : layout.swatches) {
                CHECK((layout.sidebar.contains(swatch.centre()) && !swatch.empty() &&
                       layout.button_at(swatch.centre()) == nullptr));
            }
            for (const editor::Button& button : layout.buttons) {
                CHECK(layout.button_at({button.rect.x, button.rect.y}) == &button);
                CHECK(button.rect.right() <= size.width);
                CHECK(button.rect.bottom() <= layout.status.y);
                CHECK(overlap(button.rect, layout.board).empty());
            }
        }
    }
    for (const support::Size size : {support::Size{1, 1}, {7, 300}, {300, 7}}) {
        ui.controls.resize(size);
        ui.type('f');
        CHECK(ui.picture().size() == size);
    }
}

TEST_CASE("each printable character has a shape of its own, and long text stays in its box" *
          doctest::skip(!support::has_font())) {
    const auto pixels_of = [](const std::string& text) {
        support::Canvas canvas({100, 40});
        draw_text(canvas, {5, 0, 45, 40}, text, {16, 0xffffff});
        for (int y = 0; y < 40; ++y) {
            CHECK(*std::max_element(canvas.row(y) + 52, canvas.row(y) + 100) == 0);
        }
        return std::vector(canvas.data(), canvas.data() + 4000);
    };
    std::set<std::vector<support::Colour>> shapes;
    for (char c = ' '; c <= '~'; ++c) {
        shapes.insert(pixels_of({c}));
    }
    for (const char* beyond_ascii : {"\u00e9", "\u00df", "\u0416"}) {
        shapes.insert(pixels_of(beyond_ascii));
    }
    CHECK(shapes.size() == 95 + 3);
    CHECK(pixels_of("\xff") == pixels_of("\ufffd"));
    CHECK(pixels_of("A long line of text") == pixels_of("A long line of words"));
}

TEST_CASE("a board too large to read in a frame is sampled without bias") {
    cw::BitGrid board(16'384, 16'384);
    board.fill(true);
    CHECK(support::shade(board, {{}, {256, 256}, 6}) == support::Shades(256, 256, 255));
}
