#include "io/rule/support.hpp"
#include "life/rules/support.hpp"
#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/io/rule_file.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace {

/// A .rule file whose nodes start on line 6.
std::string tree_file(int states, int neighbours, int count, const std::string& nodes) {
    return cw::detail::message(
        {"@RULE Test\n@TREE\nnum_states=", states, "\nnum_neighbors=", neighbours, "\nnum_nodes=", count, "\n", nodes});
}

/// A tree of three states, whose answer is the state that it is given at this depth.
std::string copying_tree(int neighbours, int copied_depth) {
    std::string nodes;
    int count = 0;
    for (int depth = 1; depth <= neighbours + 1; ++depth) {
        const int below = depth == 1 ? 0 : count - (depth <= copied_depth ? 3 : 1);
        for (int node = 0; node < (depth < copied_depth ? 3 : 1); ++node, ++count) {
            nodes += std::to_string(depth);
            for (int state = 0; state < 3; ++state) {
                nodes += " " + std::to_string(below + (depth == copied_depth ? state : node));
            }
            nodes += "\n";
        }
    }
    return tree_file(3, neighbours, count, nodes);
}

} // namespace

TEST_CASE("a tree asks for the cells in Golly's order") {
    // From the leaves up: the centre, S, E, W, N, SE, SW, NE and NW.
    constexpr std::array<std::size_t, 9> places{4, 7, 5, 3, 1, 8, 6, 2, 0};
    for (const int neighbours : {4, 8}) {
        for (int depth = 1; depth <= neighbours + 1; ++depth) {
            const cw::life::AnyRule rule = cw::io::parse_rule(copying_tree(neighbours, depth));
            for (const char state : {'0', '2'}) {
                std::string cells = "111111111";
                cells[places[static_cast<std::size_t>(depth - 1)]] = state;
                CHECK(next_of(rule, cells) == state - '0');
            }
        }
    }
}

TEST_CASE("a mistake in a tree gets its line") {
    const std::string lower = "1 0 1\n2 0 0\n3 1 1\n4 2 2\n";
    CHECK(next_of(cw::io::parse_rule(tree_file(2, 4, 5, lower + "5 3 3")), "000010000") == 1);
    for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
             {tree_file(257, 4, 1, ""), "line 3, column 12: num_states must be from 2 to 256"},
             {tree_file(2, 6, 1, ""), "line 4, column 15: num_neighbors must be 4 or 8"},
             {tree_file(2, 4, 2'000'000'000, ""), "line 5, column 11: num_nodes must be"},
             {tree_file(2, 4, 5, ""), "line 2: the tree has no nodes"},
             {"@RULE Test\n@TREE\n1 0 1\n", "line 3: num_states, num_neighbors and num_nodes must come before"},
             {tree_file(2, 4, 5, "states=2"), "line 6, column 1: expected num_states"},
             {tree_file(2, 4, 5, "1 0 2"), "line 6, column 5: a state must be from 0 to 1"},
             {tree_file(2, 4, 5, "1 0 1 1"), "line 6: a node has its depth and then 2 entries, but this has 3"},
             {tree_file(2, 4, 5, "1 0"), "line 6: a node has its depth and then 2 entries, but this has 1"},
             {tree_file(2, 4, 5, lower), "line 9: num_nodes is 5, but the tree ends after 4"},
             {tree_file(2, 4, 4, lower), "line 9: the last node must be the root"},
             {tree_file(2, 4, 4, lower + "5 3 3"), "line 10: num_nodes is 4, but there are more"},
             {tree_file(2, 4, 5, lower + "num_states=3"), "line 10, column 1: expected a node"},
             {tree_file(2, 4, 5, lower + "6 3 3"), "line 10, column 1: a node's depth must be from 1 to 5"},
             {tree_file(2, 4, 5, lower + "5 3 4"), "line 10, column 5: \"4\" is not the number of an earlier node"},
             {tree_file(2, 4, 5, lower + "5 3 2"), "line 10, column 5: node 2 has depth 3, where depth 4 is needed"},
         }) {
        CAPTURE(text);
        CHECK_FAILS(cw::io::parse_rule(text), cw::io::ParseError, cause);
    }
    CHECK_FAILS(cw::io::parse_rule(copying_tree(8, 9), {.rule_numbers = 50}), std::length_error, "rule_numbers");
}

TEST_CASE("a rule that is written as a tree reads back with the same cells and colours") {
    using cw::life::AnyRule;
    const Scratch scratch;
    const AnyRule lopsided(
        [](const cw::life::Neighbourhood<std::uint8_t>& cells) {
            return static_cast<std::uint8_t>((cells[{-1, 1}] + 2 * cells[{0, -1}] * cells.centre()) % 3);
        },
        {.states = 3, .colours = {0x000001, 0x123456, 0xfedcba}});
    for (const AnyRule& rule : {lopsided, AnyRule::parse("B2-a/S12"), AnyRule::parse("345/2/9"),
                                cw::io::parse_rule(table_file("012002\n200001\n", 3, "vonNeumann", "rotate4"))}) {
        CAPTURE(to_string(rule));
        cw::io::write_rule(scratch / "Saved.rule", rule);
        const AnyRule saved = cw::io::read_rule(scratch / "Saved.rule");
        const cw::Grid<std::uint8_t> soup = state_soup({30, 30}, rule.state_count(), 1);
        CHECK(cw::life::step(soup, saved) == cw::life::step(soup, rule));
        CHECK(saved.colours() == rule.colours());
        CHECK(to_string(saved) == "Saved");
    }
}

TEST_CASE("a rule that no tree can hold is not written") {
    using cw::life::AnyRule;
    const Scratch scratch;
    const AnyRule many([](const cw::life::Neighbourhood<std::uint8_t>& cells) { return cells.centre(); },
                       {.states = 9});
    CHECK_FAILS(cw::io::write_rule(scratch / "A.rule", AnyRule::parse("Bosco")), std::invalid_argument, "radius 5");
    CHECK_FAILS(cw::io::write_rule(scratch / "A.rule", many), std::invalid_argument, "at most 8");
    CHECK_FAILS(cw::io::write_rule(scratch / "A b.rule", AnyRule()), std::invalid_argument, "one word");
    CHECK(files_in(scratch) == 0);
    CHECK_FAILS(cw::io::read_rule(scratch / "A.rule"), std::system_error, "A.rule");
}
