#include "support/test.hpp"

#include <cellwise/io/pattern_file.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace {

using cw::io::parse_pattern;
using cw::io::ParseError;
using cw::life::Pattern;
using Comments = std::vector<std::string>;

const Pattern glider(".O./..O/OOO");
const cw::life::Rule high_life = cw::life::Rule::parse("B36/S23");

std::string gzipped(std::string_view text) {
    cw::io::detail::Gzipper zip;
    const std::string start = zip.add(text);
    return start + zip.finish();
}

std::string with_line_ends(std::string_view text, std::string_view end) {
    std::string changed;
    for (const char c : text) {
        changed += c == '\n' ? end : std::string_view(&c, 1);
    }
    return changed;
}

cw::Position corner_of(std::string_view text, const cw::io::ReadPatternOptions& options = {}) {
    return parse_pattern(text, options).pattern.bounding_box().corner;
}

} // namespace

TEST_CASE("every format is told by its content, however it was saved") {
    for (const std::string text : {
             "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
             "x=3,y=3\nbo$2bo$3o\n",
             "X = 3, Y = 3, Rule = life,\n.A$2.A$3A!\n",
             "x = 0, y = 900, rule = 23/3, h = 0\nbo$\n#C amid\n\n2b o$ 3o$!\nmore\n",
             "\n\n  x = 1, y = 1, rule =\n  bx$2\nbo$003o!\n",
             "bo$2bo$3o!\n",
             "#C no header\n.o\n$..o$ooo\n",
             "!Name: Glider\n.O.\n..O\nOOO\n",
             "\n.*\n..*  \n***\n",
             " o\n  o\nooo\n",
             "#Life 1.05\n#N\n#P 0 2\n***\n#P 1 0\n*\n\n.*\n",
             "#P 0 0\n.*\n..*\n***\n",
             "#Life 1.06\n2 2\n1 0\n+2\t1\n0 2\n1 2\n1 2\n",
             "1 0\n2 1\n0 2\n1 2\n2 2\n",
             "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
         }) {
        CAPTURE(text);
        for (const std::string& saved : {text, with_line_ends(text, "\r\n"), with_line_ends(text, "\r"),
                                         "\xef\xbb\xbf" + text, text.substr(0, text.size() - 1), gzipped(text),
                                         gzipped(text.substr(0, 5)) + gzipped(text.substr(5)) + '\0'}) {
            const cw::io::PatternFile file = parse_pattern(saved);
            CHECK(file.pattern == glider);
            CHECK(file.rule == cw::life::Rule());
            CHECK(!file.bounds);
        }
    }
}

TEST_CASE("the assignment's boards are plaintext") {
    const auto file = cw::io::read_pattern(test_data("life/expander_21x21_start.cells"));
    CHECK(file.pattern == Pattern(".O./OOO/O.O/.O.").translated({8, 9}));
}

TEST_CASE("position, rule, generation and comments are kept") {
    const auto rle = parse_pattern("#CXRLE Pos=-5,7 Gen=12\n#N Glider\n#O Guy\n#C  art\n#C\n#plain\n"
                                   "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o! after\n#C end\nlast 3o$ \xe9\n");
    CHECK(rle.pattern == glider.translated({7, -5}));
    CHECK(rle.rule == high_life);
    CHECK(rle.generation == 12);
    CHECK(rle.comments ==
          Comments{"Name: Glider", "Author: Guy", " art", "", "plain", "after", "end", "last 3o$ \xc3\xa9"});

    CHECK(parse_pattern("#r 23/36\nx = 1, y = 1\no!").rule == high_life);
    CHECK(corner_of("#R -1 -2\nx = 1, y = 1\no!") == cw::Position{-2, -1});
    CHECK(parse_pattern("x = 1, y = 1\no!\n#r 23/36\n#CXRLE Pos=1,1").pattern == Pattern("O"));

    const auto old = parse_pattern("#Life 1.05\n#D one\n#R 23/36\n#P -1 -4\n.*\n");
    CHECK(old.pattern == Pattern("O").translated({-4, 0}));
    CHECK(old.rule == high_life);
    CHECK(old.comments == Comments{"one"});

    const auto tree = parse_pattern("[M2]\n#R B36/S23\n#G 99\n#C hello\n*$\n4 0 0 0 1\n");
    CHECK(tree.pattern == Pattern("/O"));
    CHECK(tree.rule == high_life);
    CHECK(tree.generation == 99);
    CHECK(tree.comments == Comments{"hello"});

    CHECK(parse_pattern("!Position: unknown\n!Generation: many\nO").comments.size() == 2);
}

TEST_CASE("a file may hold no cells, but must hold something") {
    for (const char* text :
         {"x = 0, y = 0\n!", "x = 0, y = 0", "#Life 1.06", "[M2]", "[M2]\n$\n4 1 1 0 0", "...", "!"}) {
        CHECK(parse_pattern(text).pattern.empty());
    }
    CHECK_FAILS(parse_pattern(""), ParseError, "no pattern");
    CHECK_FAILS(parse_pattern("#C only this\n\n"), ParseError, "no pattern");
}

TEST_CASE("a bounded grid places its pattern as Golly does") {
    const auto file = parse_pattern("x = 3, y = 3, rule = B3/S23:T7,4\nbo$2bo$3o!");
    REQUIRE(file.bounds == cw::io::Bounds{{4, 7}, true});
    const cw::BitGrid board = cw::io::bounded_board(file.pattern, *file.bounds);
    CHECK(board.extent() == cw::Extent{4, 7});
    CHECK(Pattern(board) == glider.translated({1, 2}));
    CHECK(cw::io::bounded_pattern(board) == file.pattern);
    CHECK_FAILS(cw::io::bounded_board(glider, *file.bounds), std::out_of_range, "does not lie within");

    CHECK(parse_pattern("x = 1, y = 1, rule = b3s23:p9\no!").bounds == cw::io::Bounds{{9, 9}, false});
    CHECK(corner_of("x = 0, y = 0, rule = B3/S23:P9,6\no!") == cw::Position{-3, -4});
    CHECK(corner_of("x = 10, y = 1, rule = B3/S23:P9,6\no!") == cw::Position{-3, -4});
    CHECK(corner_of("#CXRLE Pos=4,2\nx = 1, y = 1, rule = B3/S23:P9,6\no!") == cw::Position{2, 4});
    CHECK_FAILS(parse_pattern("#CXRLE Pos=5,2\nx = 1, y = 1, rule = B3/S23:P9,6\no!"), ParseError,
                "(1 x 1 at (2, 5)) does not lie within its :P9,6 grid (6 x 9 at (-3, -4))");
}

TEST_CASE("a rule that we do not run is refused by name") {
    const std::vector<std::pair<std::string, const char*>> refusals{
        {"B2-a/S12", "non-totalistic"},
        {"MAPARYXfhZofugWaH7oaIDogA==", "MAP rule"},
        {"345/3/6", "multi-state"},
        {"LifeHistory:T31,20", "named rule"},
        {"R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"},
        {"B3/S23:T0,68", "zero size"},
        {"B3/S23:P30,0", "zero size"},
        {"B3/S23:K40*,20", "Klein bottle"},
        {"B3/S23:C40,20", "cross-surface"},
        {"B3/S23:S30", "sphere"},
        {"B3/S23:T30+7,20", "shifted torus"},
        {"B3/S23:", "malformed suffix"},
        {"B3/S23:T3,4,5", "malformed suffix"},
        {"B3/S23:Q3,4", "malformed suffix"},
        {"B3/S23:T99999999999999999999,1", "too large"},
    };
    for (const auto& [rule, name] : refusals) {
        const std::string text = "x = 1, y = 1, rule = " + rule + "\no!";
        CHECK_FAILS(parse_pattern(text), ParseError, name);
        CHECK_FAILS(parse_pattern(text), ParseError, "line 1, column 22");
        CHECK_FAILS(parse_pattern("[M2]\n#R " + rule + "\n1 0 0 0 2"), ParseError, name);
        CHECK_FAILS(parse_pattern("#Life 1.05\n#R " + rule + "\n*"), ParseError, name);
        CHECK_FAILS(parse_pattern("!Rule: " + rule + "\nO"), ParseError, name);
        CHECK_FAILS(parse_pattern("o!", {.rule = rule}), std::invalid_argument, name);
        CHECK(parse_pattern(text, {.rule = "B36/S23"}).rule == high_life);
    }
    CHECK_FAILS(parse_pattern("#MCell 2.0\n#GAME Generations\n#RULE /2/3\n#L A"), ParseError, "Generations");
    CHECK_FAILS(parse_pattern("PK\x03\x04"), ParseError, "zip archive");
}

TEST_CASE("a caller's rule replaces the file's, but cannot make its cells two-state") {
    const cw::io::ReadPatternOptions plain{.rule = "B3/S23"};
    CHECK(!parse_pattern("x = 1, y = 1, rule = B3/S23:T5,5\no!", plain).bounds);
    CHECK(parse_pattern("x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!", plain).pattern == glider);
    CHECK_FAILS(parse_pattern("x = 3, y = 1, rule = WireWorld\nABA!", plain), ParseError, "multi-state pattern");
    CHECK_FAILS(parse_pattern("x = 3, y = 1\npA!", plain), ParseError, "multi-state pattern");
    CHECK_FAILS(parse_pattern("[M2]\n1 0 0 0 2", plain), ParseError, "multi-state pattern");

    CHECK(corner_of("bo$2bo$3o!", {.rule = "B3/S23:P6,6"}) == cw::Position{0, 0});
    CHECK(corner_of("bo$2bo$3o!", {.rule = "B3/S23:P3,3"}) == cw::Position{-1, -1});
    CHECK_FAILS(parse_pattern("bo$2bo$3o!", {.rule = "B3/S23:P2,3"}), ParseError, "does not lie within");
}

TEST_CASE("a malformed file gets its line and column") {
    const std::vector<std::pair<const char*, const char*>> faults{
        {"x = 3, y = 3\nbo$\n 2b?o!", "line 3, column 4: expected a count, b, o, $ or ! in RLE, not \"?\""},
        {"x = 3, y = 3\r\nbo$12", "line 2, column 4: the file ends in the middle of a run"},
        {"x = 3, y = 3\n0o!", "line 2, column 1: a run count cannot be 0"},
        {"x = three, y = 3\no!", "line 1, column 5: expected the width"},
        {"x = 3, y = 3, B36/S23\no!", "line 1, column 12: expected the height"},
        {"#CXRLE Pos=1\no!", "line 1, column 13: expected the y coordinate"},
        {"#CXRLE Gen=-9\no!", "line 1, column 12: expected the generation"},
        {"!c\n.O\n.O3", "line 3, column 3: expected a row of ."},
        {". O .", "line 1, column 2"},
        {"hello", "line 1, column 1"},
        {"#Life 1.05\n#P 1 x\n*", "line 2, column 6"},
        {"#Life 1.06\n1 2\n3 4 5", "line 3, column 5: expected nothing after x and y"},
        {"#Life 1.06\n1 4611686018427387904", "line 2, column 3: the y coordinate 4611686018427387904 is 2^62"},
        {"#CXRLE Pos=4611686018427387903,0\n2o!", "2^62"},
        {"[M2]\n*$\n4 1 2 0 0", "line 3, column 5: node 2 refers forward, to node 2"},
        {"[M2]\n*$\n5 1 0 0 0", "line 3, column 3: node 1 is of level 3, not 4"},
        {"[M2]\n*$\n4 1 0 0", "line 3, column 8: expected a child node"},
        {"[M2]\n*$\n4 1 0 0 0 0", "line 3, column 11"},
        {"[M2]\n*$\n0 0 0 0 0", "line 3, column 1: a node's level must be 1 or more"},
        {"[M2]\n64 0 0 0 0", "line 2, column 1: the tree nests too deeply"},
        {"[M2]\n........*$", "line 2, column 9: a macrocell leaf has at most 8"},
        {"[M2]\n$$$$$$$$*", "line 2, column 9"},
        {"[M2]\n*o$", "line 2, column 2"},
        {"[M2]\n*$\n4 1 0 0 0\n**$", "line 4, column 1: the last node must be the largest"},
        {"[M2]\n#FRAMES 2 0 2^0", "timeline"},
    };
    for (const auto& [text, message] : faults) {
        CHECK_FAILS(parse_pattern(text), ParseError, message);
    }
    std::string zipped = gzipped("x = 1, y = 1\no!");
    CHECK_FAILS(parse_pattern(zipped.substr(0, zipped.size() - 1)), ParseError, "cut short");
    zipped[zipped.size() - 6] ^= 1;
    CHECK_FAILS(parse_pattern(zipped), ParseError, "damaged");
    CHECK_FAILS(cw::io::read_pattern(test_data("none.rle")), std::system_error, "none.rle");
}

TEST_CASE("reading does not cost by area or by population") {
    const Pattern wide = parse_pattern("x = 2000000000, y = 2000000000\no1999999999$1999999999bo!").pattern;
    CHECK(wide.cells() == std::vector<cw::Position>{{0, 0}, {1'999'999'999, 1'999'999'999}});

    std::string tree = "[M2]\n*$\n";
    for (int level = 4; level <= 33; ++level) {
        const int child = level - 3;
        tree += cw::detail::message({level, " ", child, " ", child, " ", child, " ", child, "\n"});
    }
    CHECK(parse_pattern(tree).pattern.population() == std::uint64_t{1} << 60);
}

TEST_CASE("each limit refuses by name, and can be raised") {
    using std::length_error;
    CHECK_FAILS(parse_pattern("x = 1, y = 1\n99999999999999999999999o!"), length_error, "line 2, column 1");
    CHECK_FAILS(parse_pattern("1999999999o!"), length_error, "pattern_squares");
    CHECK_FAILS(parse_pattern("2000000000$o!"), length_error, "rle_side");
    CHECK_FAILS(parse_pattern("x = 3000000000, y = 1\no!"), length_error, "declared size");
    CHECK(corner_of("x = 3000000000, y = 1\n2999999999bo!", {.limits = {.rle_side = ~std::uint64_t{0}}}).col ==
          2'999'999'999);
    CHECK_FAILS(parse_pattern("x = 1, y = 1, rule = B3/S23:T4294967296,4294967296\no!"), length_error, "board_cells");

    const cw::io::ReadPatternOptions tight{
        .limits = {
            .file_bytes = 500, .unzipped_bytes = 1000, .pattern_squares = 2, .listed_cells = 3, .comment_bytes = 70}};
    CHECK_FAILS(parse_pattern(std::string(501, '.'), tight), length_error, "file_bytes");
    CHECK(parse_pattern(gzipped(std::string(1000, '.')), tight).pattern.empty());
    CHECK_FAILS(parse_pattern(gzipped(std::string(1001, '.')), tight), length_error, "unzipped_bytes");
    CHECK_FAILS(parse_pattern("[M2]\n*$\n**$\n4 1 2 0 0", tight), length_error, "pattern_squares");
    CHECK_FAILS(parse_pattern("#Life 1.06\n0 0\n9999 0", tight), length_error, "pattern_squares");
    CHECK_FAILS(parse_pattern("#Life 1.05\n****", tight), length_error, "listed_cells");
    CHECK_FAILS(parse_pattern("!a\n!b\n!c\nO", tight), length_error, "comment_bytes");
}

TEST_CASE("a rule is found with or without a space after its tag") {
    for (const std::string tag : {"#r", "#r ", "#R", "#R "}) {
        for (const char* rest : {"\nx = 3, y = 1\n3o!\n", "\n***\n", "\n#P 0 0\n***\n"}) {
            CAPTURE(tag + rest);
            CHECK(parse_pattern(tag + "23/36" + rest).rule == high_life);
            CHECK_FAILS(parse_pattern(tag + "345/3/6" + rest), ParseError, "Generations");
        }
        CHECK(parse_pattern("[M2]\n" + tag + "B36/S23\n***$\n4 0 0 0 1\n").rule == high_life);
    }
    CHECK(parse_pattern("#Replicator\nx = 3, y = 1\n3o!\n").rule == cw::life::Rule());
}

TEST_CASE("a caller's rule leaves a bounded pattern where it was") {
    const std::string text = "x = 3, y = 3, rule = B3/S23:P20,20\nbo$2bo$3o!\n";
    CHECK(corner_of(text, {.rule = "B3/S23:P20,20"}) == corner_of(text));
    CHECK(corner_of(text, {.rule = "B36/S23"}) == corner_of(text));
}

TEST_CASE("a generation may have commas") {
    CHECK(parse_pattern("#CXRLE Pos=0,0 Gen=1,234,567\nx = 1, y = 1\no!\n").generation == 1'234'567);
    CHECK_FAILS(parse_pattern("#CXRLE Gen=1,x\nx = 1, y = 1\no!\n"), ParseError, "generation");
}
