// Plane under every family of rules, beside life::step on a grid that is large enough.
#include "support.hpp"
#include "support/test.hpp"

#include <cellwise/detail/team.hpp>
#include <cellwise/life/plane.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace any_plane {

using cw::life::AnyRule;
using cw::life::MultiStatePattern;
using cw::life::Plane;
using States = cw::Grid<std::uint8_t>;

constexpr std::uint64_t least_memory = 256 << 10;
constexpr std::int64_t two_62 = std::int64_t{1} << 62;

/// Each level has a few random nodes. The first of them leads to state 0 through empty space.
AnyRule random_tree(int states, bool reads_corners, std::uint64_t seed) {
    constexpr std::uint32_t nodes = 5;
    const auto size = static_cast<std::uint32_t>(states);
    std::mt19937_64 rng(seed);
    cw::life::detail::RuleTree tree;
    tree.reads_corners = reads_corners;
    for (std::size_t level = 0; level < tree.inputs().size(); ++level) {
        const std::uint32_t below = tree.root;
        tree.root = static_cast<std::uint32_t>(tree.entries.size());
        for (std::uint32_t i = 0; i < nodes * size; ++i) {
            const auto choice = static_cast<std::uint32_t>(i == 0 ? 0 : rng() % (level == 0 ? size : nodes));
            tree.entries.push_back(level == 0 ? choice : below + choice * size);
        }
    }
    return cw::life::detail::RuleAccess::from_data({"Tree", states, 1, {}, tree});
}

/// Moves every state two rows up and one column right.
struct Drift {
    std::uint8_t operator()(const cw::life::Neighbourhood<std::uint8_t>& cells) const { return cells[{2, -1}]; }
};

AnyRule drift() { return {Drift{}, {.states = 5, .radius = 2}}; }

/// A state that is not a multiple of `spacing` moves to the cell below it, and leaves a multiple behind. Nothing else
/// changes.
AnyRule trail_tree(std::uint32_t states, std::uint32_t spacing) {
    cw::life::detail::RuleTree tree;
    tree.reads_corners = false;
    // The inputs are north, west, east, south and the centre. Each state of the first starts a chain of four nodes.
    for (std::uint32_t north = 0; north < states; ++north) {
        for (std::uint32_t centre = 0; centre < states; ++centre) {
            tree.entries.push_back(north % spacing != 0 ? north : centre - centre % spacing);
        }
        for (std::uint32_t level = 0; level < 3; ++level) {
            tree.entries.insert(tree.entries.end(), states, (4 * north + level) * states);
        }
    }
    tree.root = 4 * states * states;
    for (std::uint32_t north = 0; north < states; ++north) {
        tree.entries.push_back((4 * north + 3) * states);
    }
    return cw::life::detail::RuleAccess::from_data({"Trail", static_cast<int>(states), 1, {}, tree});
}

/// Any function of the 3 x 3 cells in state 1, with more states that decay.
AnyRule random_table(int states, std::mt19937_64& rng) {
    const auto table =
        cw::life::detail::TwoStateTable::of([&](unsigned index) { return index != 0 && rng() % 3 == 0; });
    return cw::life::detail::RuleAccess::from_data(cw::life::detail::rule_of_table(table, states));
}

AnyRule random_range_rule(int states, std::mt19937_64& rng) {
    const std::uint64_t radius = 2 + rng() % 3;
    const auto counts = [&] {
        const std::uint64_t least = 1 + rng() % (2 * radius);
        return std::to_string(least) + ".." + std::to_string(least + rng() % (radius * radius));
    };
    std::string text = "R" + std::to_string(radius) + ",C" + std::to_string(states) + ",M" + "01"[rng() % 2];
    text += ",S" + counts();
    text += ",B" + counts();
    return AnyRule::parse(text + ",N" + "MNC"[rng() % 3]);
}

/// A sum of the cells round about, each with its own weight.
struct WeightedSum {
    std::uint64_t weights;
    int states;
    int radius;

    std::uint8_t operator()(const cw::life::Neighbourhood<std::uint8_t>& cells) const {
        int sum = 0;
        for (std::int64_t i = 0; i < 9; ++i) {
            sum += cells[{(i / 3 - 1) * radius, (i % 3 - 1) * radius}] * static_cast<int>(weights >> 4 * i & 15);
        }
        return static_cast<std::uint8_t>(sum % states);
    }
};

/// Under this rule of radius 2, state 1 moves right, 2 moves left, 3 moves down and 4 stays. Those that meet add up.
AnyRule traffic() {
    const auto arrivals = [](const cw::life::Neighbourhood<std::uint8_t>& cells) {
        const int sum = (cells[{0, -2}] == 1 ? 1 : 0) + (cells[{0, 1}] == 2 ? 2 : 0) + (cells[{-1, 0}] == 3 ? 3 : 0) +
                        (cells.centre() == 4 ? 4 : 0);
        return static_cast<std::uint8_t>(sum % 5);
    };
    return {arrivals, {.states = 5, .radius = 2}};
}

Plane plane_of(const AnyRule& rule, const std::vector<std::pair<cw::Position, int>>& cells) {
    Plane plane(rule, {.memory_limit = least_memory});
    for (const auto& [p, state] : cells) {
        plane.set_state(p, state);
    }
    return plane;
}

/// One of each form, and of each way in which the plane runs it.
const std::vector<AnyRule>& rules() {
    static const std::vector<AnyRule> all{AnyRule::parse("B3/S23"),
                                          AnyRule::parse("B2-a/S12"),
                                          random_tree(2, true, 1),
                                          AnyRule::parse("R1,C0,M1,S2..4,B3..3,NM"),
                                          AnyRule::parse("345/2/4"),
                                          AnyRule::parse("12/2-a/200"),
                                          AnyRule::parse("R1,C5,M0,S1..2,B2..2,NN"),
                                          AnyRule::parse("WireWorld"),
                                          AnyRule::parse("LifeHistory"),
                                          random_tree(3, true, 2),
                                          random_tree(256, false, 3),
                                          AnyRule::parse("R2,C0,M1,S7..12,B7..9,NM"),
                                          AnyRule::parse("R3,C6,M0,S2..7,B3..5,NC"),
                                          drift()};
    return all;
}

MultiStatePattern slowly_advanced(const MultiStatePattern& start, const AnyRule& rule, std::int64_t generations) {
    const cw::life::Box box = start.bounding_box();
    const std::int64_t margin = generations * rule.radius();
    States grid(box.extent.rows + 2 * margin, box.extent.cols + 2 * margin);
    start.place(grid, {margin, margin});
    return MultiStatePattern(cw::life::step(grid, generations, rule), box.corner - cw::Offset{margin, margin});
}

bool matches(const Plane& plane, const MultiStatePattern& cells) {
    return plane.states() == cells && plane.pattern() == cells.occupied() && plane.population() == cells.population() &&
           plane.bounding_box() == cells.bounding_box();
}

/// Whether each cell of a zoomed window is 0 for an empty block, and otherwise a state that its block has.
bool shows_blocks(const Plane& plane, const MultiStatePattern& cells, cw::Position corner, int shift) {
    const cw::Extent extent{5, 7};
    const States shown = plane.states(corner, extent, shift);
    const cw::BitGrid live = plane.window(corner, extent, shift);
    cw::BitGrid occupied(extent);
    cw::BitGrid found(extent);
    for (const cw::Position p : cells.occupied().cells()) {
        const cw::Position block{(p.row - corner.row) >> shift, (p.col - corner.col) >> shift};
        if (extent.contains(block)) {
            occupied.set(block);
            found.set(block, found[block] || shown[block] == cells.state(p));
        }
    }
    const auto blank = static_cast<std::uint64_t>(std::count(shown.begin(), shown.end(), 0));
    return live == occupied && found == occupied && shown.size() - blank == occupied.population();
}

TEST_CASE("a plane runs every form of rule as life::step does") {
    std::mt19937_64 rng(1);
    for (const AnyRule& rule : rules()) {
        CAPTURE(to_string(rule));
        const cw::Position corner{static_cast<std::int64_t>(rng() % 80) - 50,
                                  static_cast<std::int64_t>(rng() % 80) - 50};
        const States soup = state_soup({19, 26}, std::min(rule.state_count(), rng() % 2 == 0 ? 3 : 256), rng());
        std::vector<Plane> planes;
        for (const cw::Kernel kernel : cw::available_kernels()) {
            planes.emplace_back(rule, soup, corner, cw::life::PlaneOptions{.kernel = kernel});
        }
        MultiStatePattern cells(soup, corner);
        planes.emplace_back(rule, cells);
        for (const int generations : {0, 1, 2, 3, rule.radius() == 1 ? 21 : 4}) {
            cells = slowly_advanced(cells, rule, generations);
            for (Plane& plane : planes) {
                plane.advance(generations);
                REQUIRE(matches(plane, cells));
            }
        }
        CHECK(!cells.empty());
        CHECK(planes[0].any_rule() == rule);
    }
}

TEST_CASE("a plane runs random rules of each family as life::step does") {
    std::mt19937_64 rng(11);
    const auto kernels = cw::available_kernels();
    for (const int states : {2, 3, 4, 9, 17, 255, 256}) {
        for (const AnyRule& rule :
             {random_table(states, rng), random_tree(states, true, rng()), random_tree(states, false, rng()),
              random_range_rule(std::min(states, 255), rng), AnyRule(WeightedSum{rng(), states, 1}, {.states = states}),
              AnyRule(WeightedSum{rng(), states, 2}, {.states = states, .radius = 2})}) {
            CAPTURE(to_string(rule));
            CAPTURE(states);
            // Three clumps, of which some start apart and meet.
            States grid(60, 60);
            for (const int most : {2, rule.state_count(), rule.state_count()}) {
                MultiStatePattern(state_soup({7, 7}, most, rng()))
                    .place(grid, {static_cast<std::int64_t>(rng() % 53), static_cast<std::int64_t>(rng() % 53)});
            }
            const MultiStatePattern start(grid, {-31, -17});
            const auto generations = static_cast<std::int64_t>(5 + rng() % (rule.radius() == 1 ? 12 : 3));
            const MultiStatePattern end = slowly_advanced(start, rule, generations);
            for (const cw::Kernel kernel : kernels) {
                Plane plane(rule, start, {.kernel = kernel});
                plane.advance(generations);
                REQUIRE(matches(plane, end));
            }
        }
    }
}

TEST_CASE("a plane finds the states in which a tree changes nothing, and still runs the others") {
    for (const auto& [states, spacing] : {std::pair{3, 1}, {3, 3}, {12, 7}, {40, 2}, {256, 5}}) {
        const AnyRule rule = trail_tree(static_cast<std::uint32_t>(states), static_cast<std::uint32_t>(spacing));
        const auto& tree = std::get<cw::life::detail::RuleTree>(cw::life::detail::RuleAccess::data(rule).form);
        const cw::life::detail::hashlife::InertStates inert(tree, states);
        for (int state = 1; state < states; ++state) {
            const auto cell = static_cast<std::uint8_t>(state);
            std::uint8_t copy = 0;
            inert.copy_inert<1>(&cell, &copy);
            // A set with many gaps is cut short.
            CHECK((state % spacing != 0 ? copy == 0 : copy == cell || (spacing > 1 && state > 6 * spacing)));
        }
        const MultiStatePattern start(state_soup({40, 40}, states, 9));
        Plane plane(rule, start);
        plane.advance(7);
        CHECK(matches(plane, slowly_advanced(start, rule, 7)));
    }
}

TEST_CASE("a plane with many states counts, saves and loads a huge population") {
    const auto spread = [](const cw::life::Neighbourhood<std::uint8_t>& cells) {
        return std::max({cells.centre(), cells[{-1, 0}], cells[{0, -1}], cells[{-1, -1}]});
    };
    const AnyRule rule(spread, {.states = 200});
    constexpr std::int64_t side = 4'000'000'000;
    Plane plane(rule, States(1, 1, 131));
    plane.advance(side - 1);
    CHECK(plane.population() == std::uint64_t{side} * side);
    CHECK(plane.bounding_box() == cw::life::Box{{}, {side, side}});
    const MultiStatePattern cells = plane.states();
    CHECK(cells.in_state(131).population() == plane.population());
    CHECK(matches(Plane(rule, cells.translated({-5, 3})), cells.translated({-5, 3})));
    CHECK_FAILS(Plane(AnyRule(spread, {.states = 200, .radius = 2}), cells), std::length_error, "does not fit");
    plane.advance(side);
    CHECK_FAILS((void)plane.population(), std::overflow_error, "does not fit in 64 bits");
    CHECK(plane.state({2 * side - 1, 2 * side - 1}) == 131);
}

TEST_CASE("a plane's states can be edited, and read at any zoom") {
    std::mt19937_64 rng(2);
    for (const AnyRule& rule : rules()) {
        CAPTURE(to_string(rule));
        const cw::Position corner{-40, -23};
        States grid(70, 60);
        Plane plane(rule);
        for (int edit = 0; edit < 300; ++edit) {
            const cw::Position at{static_cast<std::int64_t>(rng() % 70), static_cast<std::int64_t>(rng() % 60)};
            const cw::Position p = corner + (at - cw::Position{});
            grid[at] = static_cast<std::uint8_t>(rng() % static_cast<unsigned>(rule.state_count()));
            plane.set_state(p, grid[at]);
            plane.set(p, grid[at] != 0); // A live cell keeps its state.
            REQUIRE(plane.state(p) == grid[at]);
        }
        const MultiStatePattern cells(grid, corner);
        CHECK(matches(plane, cells));
        CHECK(plane.states(corner, grid.extent()) == grid);
        for (const int shift : {0, 1, 2, 3, 5, 6, 40}) {
            CHECK(shows_blocks(plane, cells, {-(std::int64_t{3} << shift), -(std::int64_t{2} << shift)}, shift));
        }
        CHECK(plane.state({INT64_MIN, INT64_MAX}) == 0);
        CHECK(plane.states({INT64_MAX - 1, INT64_MIN}, {3, 3}) == States(3, 3));
        for (const cw::Position p : cells.occupied().cells()) {
            plane.set(p, false);
        }
        CHECK(matches(plane, {}));
    }
}

TEST_CASE("a plane takes any rule with any kind of cells") {
    const cw::life::Pattern glider(".O./..O/OOO");
    const States ones = MultiStatePattern(glider).to_grid();
    for (const AnyRule& rule : rules()) {
        CHECK(matches(Plane(rule, glider), glider));
        CHECK(matches(Plane(rule, glider.to_board(), {3, 4}), glider.translated({3, 4})));
        CHECK(matches(Plane(rule, cw::BitGrid(2, 2)), {}));
        CHECK(matches(Plane(rule, States(2, 2), {}, {.memory_limit = 1 << 20}), {}));
    }
    CHECK(matches(Plane(cw::life::Conway{}, ones), glider));
    CHECK(matches(Plane({}, MultiStatePattern(glider)), glider));
    CHECK(Plane().any_rule() == AnyRule());
    CHECK(Plane(AnyRule::parse("HighLife")).rule() == cw::life::Rule::parse("B36/S23"));

    Plane falling([](const cw::life::Neighbourhood<std::uint8_t>& cells) { return cells[{-1, 0}]; }, glider);
    falling.advance(two_62 / 2);
    CHECK(matches(falling, glider.translated({two_62 / 2, 0})));
}

TEST_CASE("a plane refuses what its rule cannot mean") {
    const AnyRule wires = AnyRule::parse("WireWorld");
    CHECK_FAILS(Plane(wires, States(2, 2, 4)), std::invalid_argument, "has states 0 to 3, and no state 4");
    CHECK_FAILS(Plane(wires, MultiStatePattern(States(1, 1, 9))), std::invalid_argument, "no state 9");
    CHECK_FAILS(Plane(cw::life::Conway{}, States(1, 1, 2)), std::invalid_argument, "no state 2");
    CHECK_FAILS(Plane(wires).set_state({}, 256), std::invalid_argument, "no state 256");
    CHECK_FAILS(Plane().set_state({}, -1), std::invalid_argument, "no state -1");
    CHECK_FAILS(Plane(wires).set_state({two_62, 0}, 1), std::out_of_range, "2^62");
    CHECK_FAILS(Plane(drift(), States(2, 2), {0, two_62 - 1}), std::out_of_range, "2^62");
    CHECK_FAILS((void)Plane(wires).rule(), std::logic_error, "WireWorld is not Life-like");
    for (const char* text : {"B03/S23", "B02a/S1", "R2,C0,M1,S1..2,B0..3,NM"}) {
        CHECK_FAILS(Plane(AnyRule::parse(text)), std::invalid_argument, "would fill an unbounded plane");
    }
}

TEST_CASE("a plane of any rule is a value") {
    static_assert(std::is_nothrow_move_constructible_v<Plane> && std::is_nothrow_move_assignable_v<Plane>);
    for (const AnyRule& rule : rules()) {
        const MultiStatePattern cells(state_soup({6, 6}, rule.state_count(), 3));
        Plane first(rule, cells);
        Plane copy;
        copy = first;
        first.advance(2);
        std::array<std::uint64_t, 2> counts{};
        cw::detail::Team(2).for_each(
            2, [&](std::size_t i, std::size_t) { counts[i] = i == 0 ? Plane(copy).population() : copy.population(); });
        CHECK(counts == std::array{cells.population(), cells.population()});

        const Plane moved = std::move(first);
        CHECK(moved.generation() == 2);
        CHECK(matches(first, {})); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
        for (const cw::Position p : cells.occupied().cells()) {
            first.set_state(p, cells.state(p));
        }
        first.advance(2);
        CHECK(matches(first, moved.states()));
    }
}

TEST_CASE("a tight memory limit is kept with many states, and changes no cell") {
    for (const AnyRule& rule : {AnyRule::parse("345/2/4"), AnyRule::parse("LifeHistory"), random_tree(7, false, 4)}) {
        const States soup = state_soup({40, 40}, 3, 5);
        Plane roomy(rule, soup);
        Plane tight(rule, soup, {}, {.memory_limit = least_memory});
        std::uint64_t peak = 0;
        while (roomy.memory_used() < 3 * least_memory && roomy.generation() < 1000) {
            roomy.advance(11);
            tight.advance(11, [&](const cw::Progress&) {
                peak = std::max(peak, tight.memory_used());
                return true;
            });
        }
        CHECK(tight.states() == roomy.states());
        CHECK(peak <= least_memory);
        CHECK(roomy.memory_used() > least_memory);
    }
}

TEST_CASE("a plane of any rule is whole after it outgrows its limit, or is stopped") {
    for (const AnyRule& rule : {random_tree(7, false, 4), AnyRule::parse("R9,C3,M1,S1..30,B1..30,NN")}) {
        const MultiStatePattern start(state_soup({8, 8}, 3, 6));
        Plane tight(rule, start, {.memory_limit = least_memory});
        CHECK_FAILS(tight.advance(two_62), std::length_error, "has outgrown the memory limit of 262144 bytes");
        CHECK(tight.generation() > 3);

        Plane roomy(rule, start);
        const cw::life::Advanced stopped = roomy.advance(1000, [](const cw::Progress&) { return false; });
        CHECK(stopped.stopped);
        CHECK(stopped.generations == roomy.generation());
        roomy.advance(tight.generation() - roomy.generation());
        CHECK(matches(tight, roomy.states()));
        CHECK_FAILS(Plane(rule, state_soup({500, 500}, 3, 7), {}, {.memory_limit = least_memory}), std::length_error,
                    "does not fit in the memory limit");
    }
}

TEST_CASE("a plane is whole after its functor throws") {
    for (const int radius : {1, 2}) {
        bool armed = false;
        const auto count_up = [&armed](const cw::life::Neighbourhood<std::uint8_t>& cells) {
            return static_cast<std::uint8_t>(cells.centre() == 0 ? 0 : armed ? cells.centre() + 1 : 1);
        };
        Plane plane(AnyRule(count_up, {.states = 20, .radius = radius}), States(3, 3, 1));
        armed = true;
        CHECK_FAILS(plane.advance(100), std::out_of_range, "the rule returned state 20");
        CHECK(plane.states().to_grid() == States(3, 3, static_cast<std::uint8_t>(1 + plane.generation())));
    }
}

TEST_CASE("under a wide rule, a pattern that dies, repeats or travels finishes at once") {
    Plane dying(AnyRule::parse("R5,C0,M1,S34..58,B34..45,NM"), States(2, 2, 1));
    CHECK(dying.advance(two_62).generations == two_62);
    CHECK(matches(dying, {}));

    const auto cycle = [](const cw::life::Neighbourhood<std::uint8_t>& cells) {
        return static_cast<std::uint8_t>(cells.centre() == 0 ? 0 : cells.centre() % 7 + 1);
    };
    Plane blinking(AnyRule(cycle, {.states = 8, .radius = 2}), States(130, 130, 1));
    blinking.advance(two_62);
    CHECK(blinking.states().to_grid() == States(130, 130, 1 + two_62 % 7));

    const MultiStatePattern ship(state_soup({5, 5}, 5, 8));
    Plane moving(drift(), ship);
    moving.advance(two_62 / 4 + 1);
    CHECK(matches(moving, ship.translated({-two_62 / 2 - 2, two_62 / 4 + 1})));
    CHECK_FAILS(moving.advance(two_62), std::overflow_error, "2^62 or more from the origin");
    const auto time = static_cast<std::int64_t>(moving.generation());
    CHECK(matches(moving, ship.translated({-2 * time, time})));
}

TEST_CASE("under a wide rule, objects that are far apart cost nothing for the space between them") {
    constexpr std::int64_t distance = std::int64_t{3} << 50;
    const Plane start = plane_of(traffic(), {{{0, -distance}, 1}, {{0, 2 * distance}, 2}, {{-two_62 + 1, 9}, 4}});
    Plane plane(traffic(), start.states(), {.memory_limit = least_memory});
    plane.advance(distance - 1);
    CHECK(matches(
        plane, plane_of(traffic(), {{{0, distance - 2}, 1}, {{0, distance + 1}, 2}, {{-two_62 + 1, 9}, 4}}).states()));
    // They meet, and their sum moves down.
    plane = start;
    plane.advance(5 * distance);
    CHECK(matches(plane, plane_of(traffic(), {{{4 * distance, distance}, 3}, {{-two_62 + 1, 9}, 4}}).states()));
    CHECK(plane.memory_used() < 1000);
}

TEST_CASE("under a wide rule, skipping cycles misses no collision") {
    std::mt19937_64 rng(12);
    const AnyRule rule = traffic();
    int collisions = 0;
    for (int trial = 0; trial < 40; ++trial) {
        std::vector<std::pair<cw::Position, int>> cells(7);
        const auto line = [&] { return static_cast<std::int64_t>(rng() % 4 * 60); };
        for (auto& cell : cells) {
            cell = {{line(), line()}, static_cast<int>(1 + rng() % 4)};
        }
        Plane whole = plane_of(rule, cells);
        Plane single = whole; // A call for one generation cannot skip.
        const std::uint64_t population = whole.population();
        whole.advance(200);
        while (single.generation() < 200) {
            single.advance();
        }
        REQUIRE(matches(whole, single.states()));
        collisions += whole.population() < population ? 1 : 0;
    }
    CHECK(collisions > 10);
}

TEST_CASE("under a wide rule, an edit that does not fit changes nothing") {
    Plane plane(drift(), {.memory_limit = least_memory});
    for (const std::int64_t spacing : {1, 1000}) { // one patch that grows, and then many
        std::int64_t count = 0;
        const auto draw = [&] {
            for (;; ++count) {
                plane.set({spacing * (count + 1), spacing * (count + 1)});
            }
        };
        CHECK_FAILS(draw(), std::length_error, "does not fit in the memory limit");
        CHECK(count > 100);
        CHECK(plane.population() == static_cast<std::uint64_t>(count));
        CHECK(plane.memory_used() <= least_memory);
        for (; count > 0; --count) {
            plane.set({spacing * count, spacing * count}, false);
        }
        CHECK(plane.memory_used() == 0);
    }
}

} // namespace any_plane
