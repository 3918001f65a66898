#include "examples/editor/fixture.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

namespace fs = std::filesystem;
using compiled::read_any_pattern;

TEST_CASE("saving keeps the rule, the board, the position, the generation and the comments") {
    for (const std::string suffix : {"", ":T40,30", ":P41,31"}) {
        const auto file = compiled::parse_any_pattern(
            "#CXRLE Pos=-7,5 Gen=12\n#C A note\nx = 3, y = 1, rule = B36/S23" + suffix + "\n3o!");
        Fixture ui(file);
        ui.push("Step");
        ui.push("Save");
        const auto saved = read_any_pattern(ui.scratch / "work.rle");
        CHECK(saved.pattern == Pattern("O/O/O").translated({4, -6}));
        CHECK(saved.rule == file.rule);
        CHECK(saved.bounds == file.bounds);
        CHECK(saved.generation == 13);
        CHECK(saved.comments == std::vector<std::string>{"A note"});
    }
}

TEST_CASE("a source that is not RLE is left alone, and so is any other file") {
    Fixture ui({.pattern = Pattern("OOO")}, "gun.cells.gz");
    compiled::write_pattern(ui.scratch / "gun.cells.gz", {.pattern = Pattern("OOO")});
    compiled::write_pattern(ui.scratch / "gun.rle", {.pattern = Pattern("O")});
    for (const cw::Position cell : {cw::Position{3, 3}, {5, 5}}) {
        ui.click(cell);
        ui.push("Save");
        CHECK(read_any_pattern(ui.scratch / "gun-2.rle").pattern == ui.cells());
    }
    CHECK(read_any_pattern(ui.scratch / "gun.cells.gz").pattern == Pattern("OOO"));
    CHECK(read_any_pattern(ui.scratch / "gun.rle").pattern == Pattern("O"));
}

TEST_CASE("a macrocell pattern that RLE cannot hold is opened, drawn and saved whole") {
    std::string text = "[M2]\n$**$**$\n";
    for (int level = 4; level <= 50; ++level) {
        text += fmt::format("{0} {1} {1} {1} {1}\n", level, level - 3);
    }
    const auto file = compiled::parse_any_pattern(text);
    Fixture ui(file);
    CHECK(ui.editor.universe().population() == std::nullopt);
    CHECK(ui.picture().at(ui.controls.layout().board.centre()) != 0xffffff);
    ui.push("Save");
    CHECK(read_any_pattern(ui.scratch / "work.mc").pattern == file.pattern);
    CHECK_FALSE(exists(ui.scratch / "work.rle"));
}

TEST_CASE("a failed save says so, and the work stays unsaved") {
    Fixture ui({}, "gone/work.rle");
    ui.click({0, 0});
    ui.push("Save");
    CHECK(ui.editor.message().is_error);
    CHECK(ui.editor.has_unsaved_edits());
    fs::create_directory(ui.scratch / "gone");
    ui.push("Save");
    CHECK_FALSE(ui.editor.has_unsaved_edits());
    ui.push("Undo");
    CHECK(ui.editor.has_unsaved_edits());
}

TEST_CASE("a save that runs out of room leaves the old file whole") {
    Fixture ui({.pattern = Pattern("OOO")});
    ui.push("Save");
    ui.push("Random");

    rlimit usual{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit tight{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
    ui.editor.perform(Action::save);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);

    CHECK(ui.editor.message().is_error);
    CHECK(read_any_pattern(ui.scratch / "work.rle").pattern == Pattern("OOO"));
}

TEST_CASE("Quit keeps unsaved work, and asks first if it cannot") {
    Fixture ui;
    ui.click({1, 2});
    SUBCASE("saved") {
        ui.push("Save");
        ui.push("Quit");
        CHECK_FALSE(exists(ui.scratch / "recovery"));
    }
    SUBCASE("unsaved") {
        ui.controls.handle({.kind = Event::Kind::close});
        CHECK(read_any_pattern(ui.scratch / "recovery/unsaved-1.rle").pattern == ui.cells());
    }
    SUBCASE("nowhere to keep it") {
        cw::io::detail::write_file(ui.scratch / "recovery", "a file, where a folder is needed");
        ui.push("Quit");
        CHECK_FALSE(ui.editor.has_quit());
        CHECK(ui.editor.message().is_error);
        ui.push("Quit");
    }
    CHECK(ui.editor.has_quit());
}

TEST_CASE("the eleventh recovery file replaces the oldest") {
    const Scratch scratch;
    for (int i = 0; i < 10; ++i) {
        editor::keep_for_recovery({}, scratch.folder());
    }
    fs::last_write_time(scratch / "unsaved-4.rle", fs::file_time_type::clock::now() - std::chrono::hours(1));
    CHECK(editor::keep_for_recovery({}, scratch.folder()) == scratch / "unsaved-4.rle");
}
