#include "examples/editor/desk.hpp"

using editor::Seconds;

TEST_CASE("a click turns a cell on and off, and a drag paints a line with no gaps") {
    for (const auto& bounds : {std::optional<cw::io::Bounds>(), std::optional(cw::io::Bounds{{20, 20}})}) {
        Desk desk({.bounds = bounds});
        const editor::Universe& universe = desk.editor.universe();
        desk.click({2, 3});
        CHECK(universe.test({2, 3}));
        desk.click({2, 3});
        CHECK(universe.population() == 0);

        desk.click({4, 4});
        desk.drag(desk.pixel_of({1, 1}), desk.pixel_of({9, 9}));
        CHECK(universe.population() == 9);
        desk.drag(desk.pixel_of({3, 3}), desk.pixel_of({11, 11}));
        CHECK(universe.population() == 2);
        desk.push("Undo");
        CHECK(universe.population() == 9);
    }
}

TEST_CASE("each button and its key do the same") {
    for (const bool by_key : {false, true}) {
        Desk desk({.pattern = Pattern("OOO")});
        const auto use = [&](std::string_view label, int key) { by_key ? desk.type(key) : desk.push(label); };
        use("Step", 'n');
        CHECK(desk.cells() == Pattern("O/O/O").translated({-1, 1}));
        use("Start", support::key::enter);
        CHECK(desk.editor.is_running());
        use("Stop", support::key::escape);
        CHECK_FALSE(desk.editor.is_running());
        use("Random", 'r');
        const Pattern soup = desk.cells();
        CHECK(soup.population() > 300);
        CHECK(desk.editor.universe().generation() == 0);
        use("Clear", 'c');
        CHECK(desk.cells().empty());
        use("Undo", 'z');
        CHECK(desk.cells() == soup);
        use("Redo", 'y');
        CHECK(desk.cells().empty());
        use("Faster", '.');
        CHECK(desk.editor.speed() == 20);
        use("In", '+');
        CHECK(desk.editor.view().pixels() == 32);
        use("Save", 's');
        CHECK(exists(desk.scratch / "work.rle"));
        use("Quit", 'q');
        CHECK(desk.editor.has_quit());
    }
}

TEST_CASE("a press that slides off its button does nothing, and nor does a stroke that ends on one") {
    Desk desk;
    desk.drag(desk.button("Save"), desk.button("Quit"));
    desk.drag(desk.pixel_of({0, 0}), desk.button("Quit"));
    CHECK_FALSE(desk.editor.has_quit());
}

TEST_CASE("a run keeps to its speed, waits for a stroke, and is undone as a whole") {
    Desk desk({.pattern = cw::life::named_pattern("glider")});
    CHECK(desk.editor.tick(Seconds(1)) == 0);
    desk.push("Start");
    for (int frame = 0; frame < 128; ++frame) {
        desk.editor.tick(Seconds(1.0 / 64));
    }
    CHECK(desk.editor.universe().generation() == 21);
    CHECK_FALSE(desk.editor.has_unsaved_edits());

    const Pattern before_stroke = desk.cells();
    desk.editor.press({-9, -9});
    CHECK(desk.editor.tick(Seconds(1)) == 0);
    desk.editor.release();
    CHECK(desk.editor.tick(Seconds(1)) > 0);
    desk.push("Undo");
    CHECK(desk.editor.universe().test({-9, -9}));
    desk.push("Undo");
    CHECK(desk.cells() == before_stroke);
    desk.push("Undo");
    CHECK(desk.cells() == cw::life::named_pattern("glider"));
    CHECK(desk.editor.universe().generation() == 0);
    CHECK_FALSE(desk.editor.can(Action::undo));
}

TEST_CASE("frames take more generations while those are cheap, and fewer when they are not") {
    editor::Pace pace;
    while (pace.can_speed_up()) {
        pace.speed_up();
    }
    const auto settle = [&](Seconds each) {
        std::uint64_t generations = 0;
        for (int frame = 0; frame < 40; ++frame) {
            generations = pace.due(Seconds(0.016));
            pace.record(generations, each * generations);
        }
        return generations;
    };
    CHECK(settle(Seconds(1e-5)) == 512);
    CHECK(settle(Seconds(1.5e-3)) == 4);
    CHECK(settle(Seconds(1)) == 1);
}

TEST_CASE("stamps are centred on the click, turn and mirror, and obey the edges") {
    Desk desk;
    for (const std::string_view name : cw::life::pattern_names()) {
        desk.push(name);
        desk.click({0, 0});
        CHECK(desk.cells().to_board() == cw::life::named_pattern(name).to_board());
        desk.push("Undo");
    }
    desk.push("glider");
    desk.push("Turn");
    desk.push("Mirror");
    desk.click({5, 5});
    CHECK(desk.cells() == Pattern("..O/O.O/.OO").translated({4, 4}));
    desk.push("Draw");
    desk.click({0, 0});
    CHECK(desk.cells().population() == 6);
    desk.type('p');
    CHECK(desk.editor.stamp_name() == cw::life::pattern_names().front());

    for (const bool torus : {false, true}) {
        Desk small({.bounds = cw::io::Bounds{{8, 8}, torus}});
        small.push("blinker");
        small.click({0, 0});
        CHECK(small.editor.universe().population() == (torus ? 3 : 2));
        CHECK(small.editor.universe().test({0, 7}) == torus);
    }
}

TEST_CASE("the history stays within its budget, and forgets the oldest first") {
    const auto moment = [](std::uint64_t number) {
        return editor::Moment{{editor::Board{cw::BitGrid(100, 640)}, 0}, number}; // 8,000 bytes
    };
    for (const auto& [budget, kept] : {std::pair(40'000U, 5U), {1U, 1U}}) {
        editor::History history(budget);
        for (std::uint64_t number = 0; number < 20; ++number) {
            history.remember(moment(number));
        }
        std::uint64_t revision = 20;
        while (history.can_undo()) {
            revision = history.undo(moment(revision)).revision;
        }
        CHECK(revision == 20 - kept);
    }
}

TEST_CASE("a failure stops the run and is reported") {
    Desk desk({.pattern = Pattern("OOO"), .generation = ~std::uint64_t{0}});
    desk.push("Start");
    CHECK(desk.editor.tick(Seconds(1)) == 0);
    CHECK_FALSE(desk.editor.is_running());
    CHECK(desk.editor.message().is_error);
}
