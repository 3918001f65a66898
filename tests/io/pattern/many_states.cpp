#include "io/rule/support.hpp"
#include "life/rules/support.hpp"
#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/io/any_pattern_file.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace {

using cw::io::AnyPatternFile;
using cw::io::parse_any_pattern;
using cw::life::AnyRule;
using cw::life::MultiStatePattern;

MultiStatePattern rows_of_states(const std::vector<std::vector<std::uint8_t>>& rows, cw::Position corner = {}) {
    cw::Grid<std::uint8_t> grid(std::ssize(rows), std::ssize(rows[0]));
    auto cell = grid.begin();
    for (const auto& row : rows) {
        cell = std::copy(row.begin(), row.end(), cell);
    }
    return MultiStatePattern(grid, corner);
}

std::string as_macrocell(const AnyPatternFile& file) {
    return cw::io::format_pattern(file, {.format = cw::io::PatternFormat::macrocell});
}

} // namespace

TEST_CASE("states are spelled as Golly spells them") {
    const AnyPatternFile file{.pattern = rows_of_states({{1, 0, 0, 24, 24}, {25, 48, 49, 0, 255}}),
                              .rule = AnyRule::parse("/2/256")};
    const std::string text = "x = 5, y = 2, rule = /2/256\nA2.2X$pApXqA.yO!\n";
    CHECK(cw::io::format_pattern(file) == text);
    CHECK(parse_any_pattern(text) == file);
    CHECK(parse_any_pattern("x=0,y=0,rule=B2/S/C256\r\no2bXX$\r\npA pX qAbyO") == file);

    // The top left cell of the root's south-east quarter is x = 0, y = 1.
    const AnyPatternFile tree = parse_any_pattern("[M2]\n#R WireWorld\n1 0 1 2 3\n1 3 0 0 0\n2 1 0 0 2\n");
    CHECK(tree.pattern == rows_of_states({{0, 1, 0}, {2, 3, 0}, {0, 0, 3}}, {-1, -2}));
    CHECK(as_macrocell(tree).starts_with("[M2] (cellwise)\n#R WireWorld\n1 0 1 2 3\n"));
}

TEST_CASE("a pattern of any rule reads back the same from RLE and macrocell") {
    std::uint64_t seed = 0;
    for (const char* text : {"B3/S23", "B2-a/S12", "B2/S34H", "MAPAAD//w", "W30", "Bosco", "345/2/4", "WireWorld",
                             "LifeHistory", "R2,C30,M0,S2..3,B3..3,NN", "2/13/256"}) {
        CAPTURE(text);
        const AnyRule rule = AnyRule::parse(text);
        const MultiStatePattern soup(state_soup({11, 37}, rule.state_count(), ++seed), {-5, -18});
        for (const AnyPatternFile& file : {
                 AnyPatternFile{.rule = rule},
                 AnyPatternFile{.pattern = soup, .rule = rule, .bounds = cw::io::Bounds{{11, 37}, seed % 2 == 0}},
                 AnyPatternFile{.pattern = soup.translated({-(std::int64_t{1} << 61), 1003}),
                                .rule = rule,
                                .generation = 12,
                                .comments = {"Name: Soup", "words"}},
             }) {
            CHECK(parse_any_pattern(cw::io::format_pattern(file)) == file);
            CHECK(parse_any_pattern(as_macrocell(file)) == file);
        }
    }
}

TEST_CASE("a huge pattern of many states costs only its distinct squares") {
    std::string text = "[M2]\n#R WireWorld\n1 0 1 2 3\n";
    for (int level = 2; level <= 30; ++level) {
        text += cw::detail::message({level, " ", level - 1, " ", level - 1, " ", level - 1, " ", level - 1, "\n"});
    }
    const AnyPatternFile file = parse_any_pattern(text);
    CHECK(file.pattern.population() == std::uint64_t{3} << 58);
    CHECK(file.pattern.in_state(2).population() == std::uint64_t{1} << 58);
    CHECK(parse_any_pattern(as_macrocell(file)) == file);
    CHECK_FAILS(cw::io::format_pattern(file), std::length_error, "write macrocell");
    CHECK_FAILS(parse_any_pattern(text, {.limits = {.pattern_squares = 40}}), std::length_error, "pattern_squares");
}

TEST_CASE("a pattern's rule file is looked for beside it, and then in the caller's folders") {
    const Scratch beside;
    const Scratch other;
    const cw::io::ReadAnyPatternOptions options{.rule_folders = {other.folder()}};
    cw::io::detail::write_file(other / "Test.rule", table_file("010001", 2));
    const AnyPatternFile file{.pattern = cw::life::Pattern("OO/.O"), .rule = cw::io::read_rule(other / "Test.rule")};
    for (const char* name : {"a.rle", "a.cells", "a.mc.gz"}) {
        cw::io::write_pattern(beside / name, file);
        CHECK(cw::io::read_any_pattern(beside / name, options) == file);
    }
    CHECK(as_macrocell(file).find('$') == std::string::npos); // Golly's RuleLoader reads no 8 x 8 leaves.
    CHECK(as_macrocell({.pattern = file.pattern}).find('$') != std::string::npos);
    CHECK(parse_any_pattern(as_macrocell(file), {.rules = {file.rule}}) == file);
    CHECK_FAILS(cw::io::read_any_pattern(beside / "a.rle"), cw::io::ParseError, "a.rle, line 1, column 22");

    cw::io::detail::write_file(beside / "Test.rule", table_file("", 5));
    CHECK(cw::io::read_any_pattern(beside / "a.rle", options).rule.state_count() == 5);
    cw::io::detail::write_file(beside / "Test.rule", table_file("0,1"));
    CHECK_FAILS(cw::io::read_any_pattern(beside / "a.rle", options), cw::io::ParseError, "Test.rule, line 6");

    cw::io::detail::write_file(other / "Life.rule", table_file("", 5));
    CHECK(parse_any_pattern("3o!", options).rule == AnyRule()); // A file with no rule is Conway's all the same.
}

TEST_CASE("LifeHistory is plain Life by its odd states, if the caller gives a two-state rule") {
    const std::string text = "x = 6, y = 1, rule = LifeHistory\nABCDEF!";
    const AnyPatternFile history = parse_any_pattern(text);
    CHECK(history.pattern == rows_of_states({{1, 2, 3, 4, 5, 6}}));
    for (const std::string& saved : {text, as_macrocell(history)}) {
        CHECK(parse_any_pattern(saved, {.rule = "B3/S23"}) == AnyPatternFile{.pattern = cw::life::Pattern("O.O.O")});
        CHECK(cw::io::parse_pattern(saved, {.rule = "B3/S23"}).pattern == cw::life::Pattern("O.O.O"));
        CHECK(parse_any_pattern(saved, {.rule = "23/3/7"}).pattern == history.pattern);
        CHECK_FAILS(cw::io::parse_pattern(saved), cw::io::ParseError, "LifeHistory");
    }
    CHECK_FAILS(parse_any_pattern("x = 1, y = 1, rule = LifeHistory\nG!", {.rule = "Life"}), cw::io::ParseError,
                "state 7");
    CHECK_FAILS(parse_any_pattern("x = 1, y = 1, rule = WireWorld\nC!", {.rule = "Life"}), cw::io::ParseError,
                "state 3");
}

TEST_CASE("an MCell file has a rule, runs of states, and a board on which they are centred") {
    const AnyPatternFile file = parse_any_pattern("#MCell 4.00\r\n#GAME Generations\r\n#RULE 345/2/256\r\n#SPEED 20\r\n"
                                                  "#BOARD 20x10\r\n#WRAP 1\r\n#D Words\r\n#L A.2\r\n#L X$aA2.jO\r\n");
    CHECK(file.pattern == rows_of_states({{1, 0, 24, 24}, {25, 0, 0, 255}}, {-1, -2}));
    CHECK(file.rule == AnyRule::parse("345/2/256"));
    CHECK(file.bounds == cw::io::Bounds{{10, 20}, true});
    CHECK(file.comments == std::vector<std::string>{"Words"});

    const auto high = cw::io::parse_pattern("#MCell 2.0\n#GAME Life\n#RULE23/36\n#L.A$\n#L 2.A$3A\n");
    CHECK(high.pattern == cw::life::Pattern(".O./..O/OOO"));
    CHECK(high.rule == cw::life::Rule::parse("B36/S23"));
    CHECK(!high.bounds);
    CHECK(parse_any_pattern("#MCell\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L C").rule ==
          AnyRule::parse("WireWorld"));
    CHECK(parse_any_pattern("#MCell\n#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,B34..45,NM\n#L A").rule ==
          AnyRule::parse("Bosco"));

    const AnyPatternFile history = parse_any_pattern(
        "#MCell\n#GAME Rules table\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,\n#L ABCEH");
    CHECK(history.rule == AnyRule::parse("LifeHistory"));
    CHECK(history.pattern == rows_of_states({{1, 2, 5, 3, 4}}));
}

TEST_CASE("blanks before an MCell file's cells move them as in Golly, but never off the board") {
    const auto read = [](const std::string& runs) {
        return cw::io::parse_pattern("#MCell\n#BOARD 10x10\n#L " + runs).pattern;
    };
    const cw::life::Pattern blinker("OOO");
    CHECK(read("3A") == blinker.translated({0, -1}));
    CHECK(read("4$3A") == blinker.translated({4, -1}));
    CHECK(read("2$2.3A") == blinker.translated({2, 1}));
    CHECK(read("5$3A") == read("3A"));
    CHECK(read("$4.3A") == read("3A"));
    CHECK(read("20$").empty());
}

TEST_CASE("the states in MCell's game Life are ages, and all of them are live") {
    const std::string aged = "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L .A$2.B$3H\n";
    const cw::life::Pattern glider(".O./..O/OOO");
    CHECK(cw::io::parse_pattern(aged).pattern == glider);
    CHECK(parse_any_pattern(aged).pattern == MultiStatePattern(glider));
    CHECK(parse_any_pattern("#MCell\n#GAME Life\n#RULE /2/3\n#L AB").pattern == rows_of_states({{1, 2}}));
    CHECK_FAILS(parse_any_pattern("#MCell\n#GAME Generations\n#RULE /2/3\n#L AB", {.rule = "B3/S23"}),
                cw::io::ParseError, "a cell in state 2");
}

TEST_CASE("a file of many states that is malformed, or that we do not run, gets its place and its cause") {
    for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
             {"x = 3, y = 1, rule = WireWorld\nABC$\nCDE!", "line 3, column 2: this multi-state pattern has a cell"},
             {"x = 1, y = 1, rule = /2/256\nyP!", "line 2, column 1: state 256 is past the highest"},
             {"x = 1, y = 1, rule = /2/256\nAZ!", "line 2, column 2: expected a count"},
             {"[M2]\n#R /2/3\n1 0 1 2 3\n", "line 3, column 9: this multi-state pattern has a cell in state 3"},
             {"[M2]\n#R /2/3\n1 0 256 0 0\n", "line 3, column 5: state 256 is past the highest"},
             {"x = 1, y = 1, rule = Nobili32\nA!", "line 1, column 22: rule \"Nobili32\" is not supported"},
             {"x = 1, y = 1, rule = Absent-7\nA!", "no rule file Absent-7.rule"},
             {"x = 1, y = 1, rule = WireWorld:K9*,9\nA!", "Klein bottle"},
             {"#MCell\n#GAME Weighted Life\n#RULE NW1,NN1\n#L A", "line 2, column 7: this is MCell's game"},
             {"#MCell\n#GAME Generations\n#L A", "needs a #RULE line"},
             {"#MCell\n#BOARD 20\n#L A", "line 2, column 8: expected the board's size"},
             {"#MCell\n#BOARD 2x2\n#L 3A", "does not lie within"},
             {"#MCell\n#L A\nA", "line 3, column 1: each line of an MCell file must start with #"},
             {"#MCell\n#L AkA", "line 2, column 5: expected a count"},
             {"#MCell\n#L A3", "ends in the middle of a run"},
         }) {
        CAPTURE(text);
        CHECK_FAILS(parse_any_pattern(text), cw::io::ParseError, cause);
    }
}

TEST_CASE("a state that the rule or the format does not have is not written") {
    const Scratch scratch;
    const MultiStatePattern cells = rows_of_states({{1, 3}});
    CHECK_FAILS(cw::io::write_pattern(scratch / "a.rle", AnyPatternFile{cells, AnyRule::parse("/2/3")}),
                std::out_of_range, "state 3");
    CHECK_FAILS(cw::io::write_pattern(scratch / "a.cells", AnyPatternFile{cells, AnyRule::parse("/2/4")}),
                std::invalid_argument, "plaintext cannot hold");
    CHECK(files_in(scratch) == 0);
}

TEST_CASE("a bounded grid of states is centred on the origin") {
    const MultiStatePattern cells = rows_of_states({{2, 0, 3}}, {0, -2});
    const cw::Grid<std::uint8_t> grid = cw::io::bounded_board(cells, {{3, 4}});
    CHECK(MultiStatePattern(grid) == rows_of_states({{2, 0, 3}}, {1, 0}));
    CHECK(cw::io::bounded_pattern(grid) == cells);
    CHECK_FAILS(cw::io::bounded_board(cells, {{3, 3}}), std::out_of_range, "does not lie within");
}
