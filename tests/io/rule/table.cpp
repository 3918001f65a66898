#include "io/rule/support.hpp"
#include "support/test.hpp"

#include <cellwise/io/rule_file.hpp>
#include <cellwise/random/stream.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

using cw::io::parse_rule;
using States = std::vector<int>;

struct PlainSymmetry {
    const char* name;
    std::size_t turn; // how many places one rotation moves the ring, or 0 for any permutation
    bool mirrored = false;
};

struct PlainNeighbourhood {
    const char* name;
    std::vector<cw::Offset> ring;
    std::vector<PlainSymmetry> symmetries;
};

/// As Golly's help lists them.
std::vector<PlainNeighbourhood> plain_neighbourhoods() {
    constexpr cw::Offset n{-1, 0};
    constexpr cw::Offset e{0, 1};
    constexpr cw::Offset s{1, 0};
    constexpr cw::Offset w{0, -1};
    return {
        {"oneDimensional", {w, e}, {{"none", 2}, {"reflect", 1}, {"permute", 0}}},
        {"vonNeumann",
         {n, e, s, w},
         {{"none", 4}, {"rotate4", 1}, {"rotate4reflect", 1, true}, {"reflect_horizontal", 4, true}, {"permute", 0}}},
        {"hexagonal",
         {n, e, s + e, s, w, n + w},
         {{"none", 6}, {"rotate2", 3}, {"rotate3", 2}, {"rotate6", 1}, {"rotate6reflect", 1, true}, {"permute", 0}}},
        {"Moore",
         {n, n + e, e, s + e, s, s + w, w, n + w},
         {{"none", 8},
          {"rotate4", 2},
          {"rotate8", 1},
          {"rotate4reflect", 2, true},
          {"rotate8reflect", 1, true},
          {"reflect_horizontal", 8, true},
          {"permute", 0}}},
    };
}

/// A random table, and the obvious way to run it. A state is a digit, and a variable is a letter.
class PlainTable {
public:
    PlainTable(std::size_t neighbours, PlainSymmetry symmetry, std::uint64_t seed)
        : symmetry_(symmetry), rng_(seed), states_(2 + static_cast<int>(seed % 4)) {
        std::string symbols;
        for (int state = 0; state < states_; ++state) {
            symbols += static_cast<char>('0' + state);
            values_[symbols.back()] = {state};
        }
        for (const char name : std::string("abcdefghijXYZ")) {
            symbols += name;
            for (int state = 0; state < states_; ++state) {
                values_[name].push_back(state);
            }
            shuffle(values_[name]);
            values_[name].resize(1 + below(values_[name].size()));
        }
        while (transitions_.size() < 6) {
            shuffle(symbols);
            std::string line = symbols.substr(0, neighbours + 1);
            const char repeated = line[below(line.size())];
            line[below(line.size())] = repeated;
            line += below(2) == 0 ? line[below(line.size())] : static_cast<char>('0' + any_state());
            transitions_.push_back(line);
        }
    }

    [[nodiscard]] std::string file(const char* neighbourhood) const {
        std::string body;
        for (const auto& [name, values] : values_) {
            if (name > '9') {
                body += std::string("var ") + name + "={";
                for (const int value : values) {
                    body += std::to_string(value) + ",";
                }
                body.back() = '}';
                body += '\n';
            }
        }
        for (const std::string& line : transitions_) {
            for (const char symbol : line) {
                body += {symbol, ','};
            }
            body.back() = '\n';
        }
        return table_file(body, states_, neighbourhood, symmetry_.name);
    }

    int any_state() { return static_cast<int>(below(static_cast<std::size_t>(states_))); }

    /// The centre and then the ring, made from a transition so that they often match or nearly match.
    States near_match() {
        States cells;
        for (const char symbol : transitions_[below(transitions_.size())]) {
            cells.push_back(values_[symbol][below(values_[symbol].size())]);
        }
        States ring(cells.begin() + 1, cells.end() - 1);
        std::rotate(ring.begin(), ring.begin() + static_cast<std::ptrdiff_t>(below(ring.size())), ring.end());
        if (const std::size_t change = below(4); change == 0) {
            shuffle(ring);
        } else if (change == 1) {
            std::reverse(ring.begin(), ring.end());
        }
        ring.insert(ring.begin(), cells[0]);
        return ring;
    }

    [[nodiscard]] int next(const States& cells) const {
        for (const std::string& line : transitions_) {
            if (const int output = apply(line, cells); output >= 0) {
                return output;
            }
        }
        return cells[0];
    }

private:
    std::size_t below(std::size_t count) { return rng_() % count; }

    template <class List>
    void shuffle(List& list) {
        for (std::size_t i = list.size(); i > 1; --i) {
            std::swap(list[i - 1], list[below(i)]);
        }
    }

    [[nodiscard]] bool allows(char symbol, int state) const {
        return std::count(values_.at(symbol).begin(), values_.at(symbol).end(), state) != 0;
    }

    /// The output, or -1. Each repeated variable takes its values in turn, and the last by name changes most slowly.
    [[nodiscard]] int apply(const std::string& line, const States& cells) const {
        char bound = '9';
        for (const char symbol : line) {
            bound = std::count(line.begin(), line.end(), symbol) > 1 ? (std::max)(bound, symbol) : bound;
        }
        if (bound == '9') {
            const bool matches = allows(line[0], cells[0]) &&
                                 ring_matches(line.substr(1, cells.size() - 1), {cells.begin() + 1, cells.end()});
            return matches ? line.back() - '0' : -1;
        }
        for (const int value : values_.at(bound)) {
            std::string chosen = line;
            std::replace(chosen.begin(), chosen.end(), bound, static_cast<char>('0' + value));
            if (const int output = apply(chosen, cells); output >= 0) {
                return output;
            }
        }
        return -1;
    }

    /// Whether the symbols from `first` on match the rest of the ring in some order.
    bool any_order_matches(const std::string& symbols, States& ring, std::size_t first) const {
        bool found = first == ring.size();
        unsigned tried = 0; // a bit for each state
        for (std::size_t i = first; i < ring.size() && !found; ++i) {
            if ((tried >> ring[i] & 1) == 0 && allows(symbols[first], ring[i])) {
                tried |= 1U << ring[i];
                std::swap(ring[first], ring[i]);
                found = any_order_matches(symbols, ring, first + 1);
                std::swap(ring[first], ring[i]);
            }
        }
        return found;
    }

    [[nodiscard]] bool ring_matches(const std::string& symbols, States ring) const {
        if (symmetry_.turn == 0) {
            return any_order_matches(symbols, ring, 0);
        }
        const auto allowed = [&](char symbol, int state) { return allows(symbol, state); };
        for (int side = 0; side < (symmetry_.mirrored ? 2 : 1); ++side) {
            for (std::size_t turned = 0; turned < ring.size(); turned += symmetry_.turn) {
                if (std::equal(symbols.begin(), symbols.end(), ring.begin(), allowed)) {
                    return true;
                }
                std::rotate(ring.begin(), ring.begin() + static_cast<std::ptrdiff_t>(symmetry_.turn), ring.end());
            }
            std::reverse(ring.begin() + 1, ring.end());
        }
        return false;
    }

    PlainSymmetry symmetry_;
    cw::Stream rng_;
    int states_;
    std::map<char, States> values_;
    std::vector<std::string> transitions_;
};

} // namespace

TEST_CASE("a random table does what a plain interpreter does, in every neighbourhood and symmetry") {
    std::uint64_t seed = 0;
    for (const PlainNeighbourhood& shape : plain_neighbourhoods()) {
        for (const PlainSymmetry& symmetry : shape.symmetries) {
            int changes = 0;
            for (int round = 0; round < 4; ++round) {
                PlainTable table(shape.ring.size(), symmetry, ++seed);
                const std::string text = table.file(shape.name);
                CAPTURE(text);
                const cw::life::AnyRule rule = parse_rule(text);
                for (int trial = 0; trial < 50; ++trial) {
                    const States cells = table.near_match();
                    cw::Grid<std::uint8_t> grid(3, 3);
                    for (std::uint8_t& cell : grid) {
                        cell = static_cast<std::uint8_t>(table.any_state());
                    }
                    for (std::size_t i = 0; i < cells.size(); ++i) {
                        const cw::Offset place = i == 0 ? cw::Offset{} : shape.ring[i - 1];
                        grid[cw::Position{1, 1} + place] = static_cast<std::uint8_t>(cells[i]);
                    }
                    const int expected = table.next(cells);
                    REQUIRE(next_of(rule, grid) == expected);
                    changes += expected != cells[0] ? 1 : 0;
                }
            }
            CHECK(changes > 10);
        }
    }
}

TEST_CASE("a repeated variable has one value, the first match counts, and a cell with none stays") {
    const auto rule = parse_rule(table_file("var a={1,2}\nvar b={a,0}\n0,1,0,1,0,2\n0,a,b,a,0,a\n"));
    CHECK(next_of(rule, "010000010") == 2);
    CHECK(next_of(rule, "010002010") == 1);
    CHECK(next_of(rule, "020001020") == 2);
    CHECK(next_of(rule, "010000020") == 0);
    CHECK(next_of(rule, "010020010") == 2);
}

TEST_CASE("a table may use all 256 states") {
    std::string all = "var a={0";
    for (int state = 1; state < 256; ++state) {
        all += "," + std::to_string(state);
    }
    const auto rule = parse_rule(table_file(all + "}\nvar b={a}\nb,a,255,a\n", 256, "oneDimensional"));
    cw::Grid<std::uint8_t> cells(3, 3);
    cells[{1, 0}] = 254;
    CHECK(next_of(rule, cells) == 0);
    cells[{1, 2}] = 255;
    CHECK(next_of(rule, cells) == 254);
}

TEST_CASE("a table of two states is an ordinary rule") {
    const auto rule = parse_rule(table_file("var a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\nvar f={a}\n"
                                            "var g={a}\nvar h={a}\n0111000001\n1110000001\n1111000001\n"
                                            "1,a,b,c,d,e,f,g,h,0\n",
                                            2, "Moore", "permute"));
    CHECK(rule.life_like() == cw::life::Rule());
    CHECK(to_string(rule) == "Test");
}

TEST_CASE("a table means the same however it was typed or saved") {
    const auto clean = parse_rule(table_file("var a={1,2}\n0,a,0,0,0,a\n1,0,0,0,0,2\n"));
    for (const std::string& text : {
             table_file("010001\n020002 # a comment\n100002"),
             table_file("var\ta = { 1, 2 }\n\n  0, a, 0, 0, 0, a  \n1 0 0\xc2\xa0"
                        "0 0 2 decays\n"),
             table_file("var a={1}\n0,a,0,0,0,a\nvar a={2}\n0,a,0,0,0,a\n100002\n@TABLE\nnot read\n@OTHER\n1,2\n"),
             std::string("\xef\xbb\xbf@RULE Test\r\nSome words.\r\n@TABLE \r\nN_STATES : 3\r\n"
                         "neighborhood: vonneumann\r\nsymmetries:none\r\n010001\r\n020002\r\n100002\r\n"),
         }) {
        CAPTURE(text);
        CHECK(parse_rule(text) == clean);
    }
    CHECK(parse_rule(table_file("010001\n020002\n")) != clean);
}

TEST_CASE("a mistake in a table gets its line") {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
             {"", "line 1: expected \"@RULE\""},
             {"\n@RULE ../x\n@TABLE\n", "line 2: expected a name"},
             {"@RULE Foo(2)\n@TABLE\n", "line 1: expected a name"},
             {"@RULE Foo\n@COLORS\n", "no @TABLE or @TREE"},
             {"@RULE Foo\n\n@TABLE\nn_states:3\n", "line 3: the table has no \"neighborhood:\""},
             {"@RULE Foo\n@TABLE\n010001\n", "line 3: expected \"n_states:\""},
             {"@RULE Foo\n@TABLE\nsymmetries:none\n", "line 3: expected \"neighborhood:\""},
             {table_file("", 257), "line 3, column 10: n_states must be from 2 to 256"},
             {table_file("", 1), "line 3, column 10: n_states must be from 2 to 256"},
             {table_file("", 3, "Margolus"), "line 4, column 14: the neighborhood \"Margolus\" is not supported"},
             {table_file("", 3, "vonNeumann", "rotate8"), "line 5, column 12: the symmetry \"rotate8\" is not"},
             {table_file("n_states:4"), "line 6, column 10: n_states has already been given"},
             {table_file("neighborhood:Moore"), "line 6, column 14: the neighborhood has already been given"},
             {table_file("\n0,1,0,0,1"), "line 7: a transition in the vonNeumann neighborhood has 6 entries"},
             {table_file("01001"), "line 6: a transition"},
             {table_file("0,1,3,0,0,1"), "line 6, column 5: a state must be from 0 to 2"},
             {table_file("0,1,0,0,0,99999999999"), "line 6, column 11: a state must be"},
             {table_file("0,x,0,0,0,1"), "line 6, column 3: \"x\" is neither a state nor a variable"},
             {table_file("var a={}"), "line 6: the variable \"a\" has no states"},
             {table_file("var a={0..2}"), "line 6, column 8: a table has no ranges"},
             {table_file("var a={0,1-2}"), "line 6, column 10: a table has no ranges"},
             {table_file("var {0,1}"), "line 6, column 5: expected a form such as var"},
             {table_file("var a={0,1}\n0,1,0,0,0,a"), "line 7, column 11: the output \"a\" has no definite value"},
         }) {
        CAPTURE(text);
        CHECK_FAILS(parse_rule(text), cw::io::ParseError, cause);
    }
}

TEST_CASE("a table's size and work are limited") {
    const std::string text = table_file("var a={0,1,2}\nvar b={a}\n0,a,b,a,b,1\n", 3, "vonNeumann", "permute");
    CHECK(next_of(parse_rule(text), "010102020") == 1);
    CHECK_FAILS(parse_rule(text, {.file_bytes = 50}), std::length_error, "Limits::file_bytes");
    CHECK_FAILS(parse_rule(text, {.rule_numbers = 300}), std::length_error, "Limits::rule_numbers");
    CHECK_FAILS(parse_rule(text, {.rule_steps = 1000}), std::length_error, "Limits::rule_steps");

    std::string wide = "var a={0";
    for (int state = 1; state < 256; ++state) {
        wide += "," + std::to_string(state);
    }
    wide += "}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\na,a,b,b,c,c,d,d,e,e\n"; // 2^40 cases
    CHECK_FAILS(parse_rule(table_file(wide, 256, "Moore")), std::length_error, "Limits::rule_numbers");
}

TEST_CASE("colours are listed or are a gradient, and nonsense among them is ignored") {
    using Colours = std::vector<std::uint32_t>;
    const auto colours = [](const std::string& lines) {
        return parse_rule(table_file("@COLORS\n" + lines, 4)).colours();
    };
    CHECK(colours("0 1 2 3 dark\n1 255 0 0\n# none\n2, 0, 255, 0\n3 0 0 255\n4 9 9 9\n1 2\nblue\n") ==
          Colours{0x010203, 0xff0000, 0x00ff00, 0x0000ff});
    CHECK(colours("1 9 9 9\n0 0 200  100 0 0 blue to red\n3 1 1 1\n") ==
          Colours{0x303030, 0x0000c8, 0x320064, 0x010101});
    CHECK(colours("2 0 0 0\n") == Colours{0x303030, 0xff0000, 0x000000, 0xffff00});
    CHECK(parse_rule(table_file("", 4)).colours() == cw::life::AnyRule::parse("345/2/4").colours());
}
