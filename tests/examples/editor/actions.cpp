#include "examples/editor/fixture.hpp"

using editor::Seconds;

TEST_CASE("a click turns a cell on and off, and a drag paints a line with no gaps") {
    for (const auto& bounds : {std::optional<cw::io::Bounds>(), std::optional(cw::io::Bounds{{20, 20}})}) {
        Fixture ui({.bounds = bounds});
        const editor::Universe& universe = ui.editor.universe();
        ui.click({2, 3});
        CHECK(universe.state({2, 3}) == 1);
        ui.click({2, 3});
        CHECK(universe.population() == 0);

        ui.click({4, 4});
        ui.drag(ui.pixel_of({1, 1}), ui.pixel_of({9, 9}));
        CHECK(universe.population() == 9);
        ui.drag(ui.pixel_of({3, 3}), ui.pixel_of({11, 11}));
        CHECK(universe.population() == 2);
        ui.push("Undo");
        CHECK(universe.population() == 9);
    }
}

TEST_CASE("each button and its key do the same") {
    for (const bool by_key : {false, true}) {
        Fixture ui({.pattern = Pattern("OOO")});
        const auto use = [&](std::string_view label, int key) { by_key ? ui.type(key) : ui.push(label); };
        use("Step", 'n');
        CHECK(ui.cells() == Pattern("O/O/O").translated({-1, 1}));
        use("Start", support::key::enter);
        CHECK(ui.editor.is_running());
        use("Stop", support::key::escape);
        CHECK_FALSE(ui.editor.is_running());
        use("Random", 'r');
        const Pattern soup = ui.cells();
        CHECK(soup.population() > 300);
        CHECK(ui.editor.universe().generation() == 0);
        use("Clear", 'c');
        CHECK(ui.cells().empty());
        use("Undo", 'z');
        CHECK(ui.cells() == soup);
        use("Redo", 'y');
        CHECK(ui.cells().empty());
        use("Faster", '.');
        CHECK(ui.editor.speed() == 20);
        use("In", '+');
        CHECK(ui.editor.view().pixels() == 32);
        use("Save", 's');
        CHECK(exists(ui.scratch / "work.rle"));
        use("Quit", 'q');
        CHECK(ui.editor.has_quit());
    }
}

TEST_CASE("a press that slides off its button does nothing, and nor does a stroke that ends on one") {
    Fixture ui;
    ui.drag(ui.button("Save"), ui.button("Quit"));
    ui.drag(ui.pixel_of({0, 0}), ui.button("Quit"));
    CHECK_FALSE(ui.editor.has_quit());
}

TEST_CASE("a run keeps to its speed, waits for a stroke, and is undone as a whole") {
    Fixture ui({.pattern = cw::life::named_pattern("glider")});
    CHECK(ui.editor.tick(Seconds(1)) == 0);
    ui.push("Start");
    for (int frame = 0; frame < 128; ++frame) {
        ui.editor.tick(Seconds(1.0 / 64));
    }
    CHECK(ui.editor.universe().generation() == 21);
    CHECK_FALSE(ui.editor.has_unsaved_edits());

    const Pattern before_stroke = ui.cells();
    ui.editor.press({-9, -9});
    CHECK(ui.editor.tick(Seconds(1)) == 0);
    ui.editor.release();
    CHECK(ui.editor.tick(Seconds(1)) > 0);
    ui.push("Undo");
    CHECK(ui.editor.universe().state({-9, -9}) == 1);
    ui.push("Undo");
    CHECK(ui.cells() == before_stroke);
    ui.push("Undo");
    CHECK(ui.cells() == cw::life::named_pattern("glider"));
    CHECK(ui.editor.universe().generation() == 0);
    CHECK_FALSE(ui.editor.can(Action::undo));
}

TEST_CASE("frames take more generations while those are cheap, and fewer when they are not") {
    editor::SpeedController speed;
    while (speed.can_speed_up()) {
        speed.speed_up();
    }
    const auto settle = [&](Seconds each) {
        std::uint64_t generations = 0;
        for (int frame = 0; frame < 40; ++frame) {
            generations = speed.due(Seconds(0.016));
            speed.record(generations, each * generations);
        }
        return generations;
    };
    CHECK(settle(Seconds(1e-5)) == 512);
    CHECK(settle(Seconds(1.5e-3)) == 4);
    CHECK(settle(Seconds(1)) == 1);
}

TEST_CASE("stamps are centred on the click, and turn and mirror") {
    Fixture ui;
    for (const std::string_view name : cw::life::pattern_names()) {
        ui.push(name);
        ui.click({0, 0});
        CHECK(ui.cells().to_board() == cw::life::named_pattern(name).to_board());
        ui.push("Undo");
    }
    ui.push("glider");
    ui.push("Turn");
    ui.push("Mirror");
    ui.click({5, 5});
    CHECK(ui.cells() == Pattern("..O/O.O/.OO").translated({4, 4}));
    ui.push("Draw");
    ui.click({0, 0});
    CHECK(ui.cells().population() == 6);
    ui.type('p');
    CHECK(ui.editor.stamp_name() == cw::life::pattern_names().front());
}

TEST_CASE("a stamp wraps around a torus, and is refused where it does not fit") {
    Fixture torus({.bounds = cw::io::Bounds{{8, 8}, true}});
    torus.push("blinker");
    torus.click({0, 0});
    CHECK(torus.editor.universe().population() == 3);
    CHECK(torus.editor.universe().state({0, 7}) == 1);
    torus.push("pulsar");
    torus.click({4, 4});
    CHECK(torus.editor.message().text == "Not stamped: pulsar needs 13 x 13 cells, and does not fit there");
    CHECK(torus.editor.universe().population() == 3);

    Fixture walled({.bounds = cw::io::Bounds{{8, 8}, false}});
    walled.push("blinker");
    walled.click({0, 0});
    CHECK(walled.editor.message().is_error);
    CHECK(walled.cells().empty());
    CHECK_FALSE(walled.editor.can(Action::undo));
    walled.click({0, 1});
    CHECK_FALSE(walled.editor.message().is_error);
    CHECK(walled.cells().population() == 3);

    Fixture plane;
    plane.push("blinker");
    plane.editor.press({0, editor::coordinate_limit - 1});
    CHECK(plane.editor.message().is_error);
    CHECK(plane.cells().empty());
}

TEST_CASE("the history stays within its budget, and forgets the oldest first") {
    const auto state = [](std::uint64_t number) {
        return editor::UndoState{{editor::Board{cw::BitGrid(100, 640)}, 0}, number}; // 8,000 bytes
    };
    for (const auto& [budget, kept] : {std::pair(40'000U, 5U), {1U, 1U}}) {
        editor::History history(budget);
        for (std::uint64_t number = 0; number < 20; ++number) {
            history.remember(state(number));
        }
        std::uint64_t revision = 20;
        while (history.can_undo()) {
            revision = history.undo(state(revision)).revision;
        }
        CHECK(revision == 20 - kept);
    }
}

TEST_CASE("a failure stops the run and is reported") {
    Fixture ui({.pattern = Pattern("OOO"), .generation = ~std::uint64_t{0}});
    ui.push("Start");
    CHECK(ui.editor.tick(Seconds(1)) == 0);
    CHECK_FALSE(ui.editor.is_running());
    CHECK(ui.editor.message().is_error);
}
