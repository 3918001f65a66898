#include "examples/editor/fixture.hpp"

#include <filesystem>
#include <fstream>
#include <string>

namespace {

cw::io::AnyPatternFile empty_under(const std::string& rule) { return compiled::parse_any_pattern(".", {.rule = rule}); }

/// The states of the first cells of row 0, as digits.
std::string top_row(const Fixture& ui) {
    std::string digits;
    for (std::int64_t col = 0; col < 5; ++col) {
        digits += std::to_string(ui.editor.universe().state({0, col}));
    }
    return digits;
}

} // namespace

TEST_CASE("a circuit is drawn, shown in its colours, run, undone, saved and recovered") {
    for (const std::string rule : {"WireWorld", "WireWorld:T9,7"}) {
        CAPTURE(rule);
        Fixture ui(empty_under(rule));
        ui.type('3');
        ui.drag(ui.pixel_of({0, 0}), ui.pixel_of({0, 4}));
        ui.type('[');
        ui.click({0, 0});
        ui.push("Prev");
        ui.click({0, 1});
        CHECK(top_row(ui) == "21333");
        CHECK(ui.editor.universe().population() == 5);
        const support::Canvas picture = ui.picture();
        CHECK(picture.at(ui.pixel_of({0, 0})) == 0xffffff);
        CHECK(picture.at(ui.pixel_of({0, 2})) == 0xff8000);
        CHECK(picture.at(ui.pixel_of({1, 2})) == 0x303030);
        CHECK(picture.at(ui.controls.layout().pen_colour.centre()) == 0x0080ff);

        ui.push("Step");
        CHECK(top_row(ui) == "32133");
        ui.push("Save");
        CHECK(compiled::read_any_pattern(ui.scratch / "work.rle") == ui.editor.universe().to_file());
        ui.click({0, 2}); // It has the pen's state, so it is erased.
        CHECK(top_row(ui) == "32033");
        ui.push("Clear");
        CHECK(ui.editor.universe().population() == 0);
        for (const char* earlier : {"32033", "32133", "21333", "23333"}) {
            ui.push("Undo");
            CHECK(top_row(ui) == earlier);
        }
        ui.push("Redo");
        CHECK(top_row(ui) == "21333");
        ui.click({0, 4});
        ui.push("Quit");
        CHECK(compiled::read_any_pattern(ui.scratch / "recovery/unsaved-1.rle") == ui.editor.universe().to_file());
    }
}

TEST_CASE("the pen takes any state that the rule has, and stamps and Random use it") {
    for (const std::string rule : {"/2/256", "/2/256:P20,20"}) {
        Fixture ui(empty_under(rule));
        const auto all_in = [&](int state) { return ui.editor.universe().to_file().pattern.in_state(state); };
        const Point last = ui.controls.layout().swatches.back().centre();
        ui.drag(last, last);
        ui.type(']');
        CHECK(ui.editor.pen_state() == 255);
        ui.push("Random");
        CHECK(all_in(255).population() > 100);
        CHECK(all_in(255) == ui.cells());
        ui.type('0');
        ui.type('[');
        ui.push("Next");
        ui.type(']');
        ui.push("glider");
        ui.click({5, 5});
        CHECK(all_in(2).population() == 5);
    }
    for (const char* rule : {"B3/S23", "WireWorld"}) {
        Fixture ui(empty_under(rule));
        ui.type('4');
        CHECK(ui.editor.pen_state() == 1);
    }
}

TEST_CASE("a block shows the highest of its states") {
    cw::PythonRandom rng(5);
    for (int trial = 0; trial < 100; ++trial) {
        const int shift = trial % 5;
        editor::States board(rng.randint(1, 40), rng.randint(1, 40));
        const support::Blocks blocks{{rng.randint(-20, 20) >> shift, rng.randint(-20, 20) >> shift},
                                     {rng.randint(1, 50 >> shift), rng.randint(1, 50 >> shift)},
                                     shift};
        editor::States expected(blocks.extent);
        for (const cw::Position p : board.extent().positions()) {
            board[p] = static_cast<std::uint8_t>(rng.randint(0, 255));
            const cw::Position block{(p.row >> shift) - blocks.first.row, (p.col >> shift) - blocks.first.col};
            if (blocks.extent.contains(block)) {
                expected[block] = std::max(expected[block], board[p]);
            }
        }
        CHECK(support::highest_states(board, blocks) == expected);
    }
}

TEST_CASE("a dense plane is packed only under a rule of two states and radius 1") {
    cw::PythonRandom rng(1);
    const Pattern soup(cw::life::soup({300, 401}, rng));
    for (const auto& [rule, packed] :
         {std::pair("B2-a/S12", true), {"345/2/4", false}, {"R2,C0,M1,S6..12,B7..9,NM", false}}) {
        cw::io::AnyPatternFile file = empty_under(rule);
        file.pattern = soup;
        editor::Universe plane(file);
        file.bounds = cw::io::Bounds{{620, 820}};
        editor::Universe board(file);
        plane.advance(2);
        board.advance(2);
        CHECK(plane.is_packed() == packed);
        CHECK(plane.to_file().pattern == board.to_file().pattern);
        CHECK(plane.population() == board.population());
    }
}

TEST_CASE("a rule file gives its colours, and work that is saved away from it says where it is") {
    const Scratch rules;
    const std::string text =
        "@RULE Ink\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n@COLORS\n1 1 2 3\n";
    std::ofstream(rules / "Ink.rule") << text;
    Fixture ui(editor::open_pattern("", {.rule = "Ink", .rule_folders = {rules.folder()}}));
    std::ofstream(ui.scratch / "Ink.rule") << text;
    ui.click({0, 0});
    CHECK(ui.picture().at(ui.pixel_of({0, 0})) == 0x010203);
    ui.push("Save");
    CHECK(ui.editor.message().text.ends_with("work.rle"));
    ui.click({0, 1});
    ui.push("Quit");
    CHECK(ui.editor.message().text.ends_with("--rules " + std::filesystem::canonical(ui.scratch.folder()).string()));
}
