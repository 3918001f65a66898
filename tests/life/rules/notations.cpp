#include "life/rules/support.hpp"
#include "support/test.hpp"

#include <cellwise/life/any_rule.hpp>

#include <bit>
#include <set>
#include <stdexcept>
#include <string>

using cw::life::AnyRule;
using Around = cw::life::Neighbourhood<std::uint8_t>;

static_assert(std::regular<AnyRule> && cw::life::NeighbourhoodRule<AnyRule, std::uint8_t>);

namespace {

/// The next state of the middle of nine cells, which are written as digits, row by row.
int middle_after(const AnyRule& rule, std::string_view digits) {
    cw::Grid<std::uint8_t> grid(3, 3);
    std::transform(digits.begin(), digits.end(), grid.begin(),
                   [](char c) { return static_cast<std::uint8_t>(c - '0'); });
    return cw::life::step(grid, rule)[{1, 1}];
}

std::string canonical(std::string_view text) { return to_string(AnyRule::parse(text)); }

} // namespace

TEST_CASE("each notation is written as Golly writes it") {
    const auto same = [](const char* expected, std::initializer_list<const char*> texts) {
        CHECK(canonical(expected) == expected);
        for (const char* text : texts) {
            CHECK(canonical(text) == expected);
        }
    };
    same("B3/S23", {"23/3", "Life", "B3ceaiknjqry/S23", "23/3/2"});
    same("B2-a/S12", {"b2ceikns12", "12/2-a", "B2-a_S1ce2"});
    same("B2/S34H", {"34/2h", "MAPFgFoF2gXgH5oF4B+gH4A6A", "MAPFgFoF2gXgH5oF4B+gH4A6A=="});
    same("B1/SV", {"/1v", "MAPYICAAA"});
    same("345/2/4", {"B2/S345/C4", "B2/S345/4", "b2/s345/g4", "g4b2s345", "Star Wars"});
    same("345/2/4H", {"B2/S345H/4"});
    same("/2/256", {});
    same("W30", {"w30"});
    same("R5,C0,M1,S34..58,B34..45,NM", {"5,34,45,34,58", "r5,c2,m1,s34-58,b34-45", "Bosco's Rule"});
    same("R2,C9,M0,S3..3,B0..25,NC", {"R2, C9, S3, B0-25, NC"});
    same("WireWorld", {"wireworld"});
    same("LifeHistory", {"Life History"});
    CHECK(AnyRule::parse("R1,C0,M1,S3..4,B3..3,NM").life_like() == cw::life::Rule());
    CHECK_FALSE(AnyRule::parse("23/3/3").life_like());
    CHECK_FALSE(AnyRule::parse("B3/S23V").life_like());
    CHECK(to_string(cw::life::Conway{}) == "B3/S23");
}

TEST_CASE("Hensel's letters divide the arrangements of each count among them") {
    for (int count = 1; count < 8; ++count) {
        const auto letters = cw::life::detail::letters_for_count[static_cast<std::size_t>(count)];
        std::multiset<unsigned> born;
        for (const char letter : cw::life::detail::hensel_letters.substr(0, letters)) {
            const std::string text = "B" + std::to_string(count) + letter + "/S";
            const AnyRule rule = AnyRule::parse(text);
            const auto& table =
                std::get<cw::life::detail::TwoStateTable>(cw::life::detail::RuleAccess::data(rule).form);
            CHECK(to_string(rule) == text);
            for (unsigned index = 0; index < table.cases; ++index) {
                if (table[index]) {
                    born.insert(index);
                }
            }
        }
        for (unsigned index = 0; index < 512; ++index) {
            REQUIRE(born.count(index) == ((index & 0020) == 0 && std::popcount(index) == count ? 1 : 0));
        }
    }
    CHECK(middle_after(AnyRule::parse("B2i/S"), "010000010") == 1);
    CHECK(middle_after(AnyRule::parse("B4q/S"), "011001100") == 1);
    CHECK(middle_after(AnyRule::parse("B4w/S"), "100100011") == 1);
    CHECK(middle_after(AnyRule::parse("B1/SH"), "001000000") == 0);
    CHECK(middle_after(AnyRule::parse("B1/SH"), "100000000") == 1);
}

TEST_CASE("any table reads back from its text") {
    cw::Stream rng(4, 0);
    for (int i = 0; i < 50; ++i) {
        const auto table = cw::life::detail::TwoStateTable::of([&](unsigned) { return rng() % 2 == 0; });
        const AnyRule rule = cw::life::detail::RuleAccess::from_data(cw::life::detail::rule_of_table(table, 2 + i % 3));
        REQUIRE(AnyRule::parse(to_string(rule)) == rule);
    }
}

TEST_CASE("the built-in rules do what their definitions say") {
    const AnyRule wires = AnyRule::parse("WireWorld");
    CHECK(middle_after(wires, "110030000") == 1);
    CHECK(middle_after(wires, "111030000") == 3);
    CHECK(middle_after(wires, "000010000") == 2);
    CHECK(middle_after(wires, "100020000") == 3);

    const AnyRule history = AnyRule::parse("LifeHistory");
    CHECK(middle_after(history, "135040000") == 3);
    CHECK(middle_after(history, "135006000") == 1);
    CHECK(middle_after(history, "130056000") == 4);
    CHECK(middle_after(history, "130050000") == 5);
    CHECK(middle_after(history, "111060000") == 6);
    auto cells = state_soup({20, 20}, 6, 1);
    auto odd = cells;
    const auto keep_odd = [](cw::Grid<std::uint8_t>& grid) {
        for (std::uint8_t& cell : grid) {
            cell %= 2;
        }
    };
    keep_odd(odd);
    cells = cw::life::step(cells, 5, history);
    keep_odd(cells);
    CHECK(cells == cw::life::step(odd, 5, AnyRule()));
}

TEST_CASE("a functor is given a notation if it has one") {
    const auto brain = [](const Around& cells) {
        return cells.centre() == 0 ? (cells.count(1) == 2 ? 1 : 0) : (cells.centre() + 1) % 3;
    };
    CHECK(to_string(AnyRule(brain, {.states = 3})) == "/2/3");
    CHECK(AnyRule(brain, {.states = 3, .name = "Brain"}) == AnyRule::parse("/2/3"));
    CHECK(to_string(AnyRule([](const cw::life::Neighbourhood<bool>& cells) { return cells.count(true) == 2; })) ==
          "B2/S2");

    const auto from_afar = [](const Around& cells) { return cells[{0, 2}]; };
    const AnyRule shift(from_afar, {.states = 9, .radius = 2});
    const auto soup = state_soup({5, 7}, 9, 2);
    CHECK(cw::life::step(soup, shift, cw::Wrap{}) == cw::life::step(soup, from_afar, cw::Wrap{}));
    CHECK(to_string(shift) == "Unnamed");
    CHECK(shift.colours().size() == 9);

    CHECK_FAILS(AnyRule(brain, {}), std::out_of_range, "returned state 2, but was declared with 2 states");
    CHECK_FAILS(AnyRule(from_afar, {.states = 9}), std::out_of_range, "beyond its declared radius of 1");
    CHECK_FAILS(AnyRule(brain, {.states = 257}), std::invalid_argument, "not 257");
    CHECK_FAILS(AnyRule(brain, {.radius = 0}), std::invalid_argument, "not 0");
    CHECK_FAILS(AnyRule(brain, {.states = 3, .name = "a\nb"}), std::invalid_argument, "not a name");
    CHECK_FAILS(AnyRule(brain, {.states = 3, .name = "S1"}), std::invalid_argument, "would read it as a notation");
    CHECK_FAILS(AnyRule(brain, {.states = 3, .colours = {0}}), std::invalid_argument, "as many colours");
}

TEST_CASE("a mistake in any notation gets its column") {
    const auto fails = [](const char* text, const char* message) {
        CHECK_FAILS(AnyRule::parse(text), std::invalid_argument, message);
    };
    fails("B2q/S", "column 3: Hensel notation's letters for 2 are ceaikn");
    fails("B3/S2-", "column 7");
    fails("B7/SH", "at most 6 neighbours");
    fails("B2a/SV", "not supported");
    fails("23/3/257", "column 6: the number of states must be a number from 2 to 256");
    fails("23/3/99999999999", "column 6");
    fails("MAPAAAA", "86 digits");
    fails("MAPAA!AAA", "column 6: expected a digit of base 64");
    fails("W256", "from 0 to 255");
    fails("R501,C0,M1,S1..2,B1..2,NM", "column 2");
    fails("R2,C0,M1,S1..26,B1..2,NM", "column 14");
    fails("R2,C0,S1-2,4,B3", "HROT");
    fails("R2,C2,S,B7-8", "(HROT) rule with an empty list");
    fails("B2o/S2m34H", "column 3: Hensel notation is not supported in a hexagonal");
    fails("B2-p/S34H", "column 3: Hensel notation is not supported in a hexagonal");
    fails("R2,C0,S1,B3,N+", "not supported");
    fails("Codd", "needs its .rule file");
    fails("345/2/4:T9,9", "bounded-grid suffix");
}
