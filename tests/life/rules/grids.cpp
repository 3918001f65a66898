#include "support.hpp"
#include "support/test.hpp"

#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/stepper.hpp>
#include <cellwise/random/stream.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace grid_tests {

namespace inner = cw::life::detail;
using cw::life::AnyRule;
using States = cw::Grid<std::uint8_t>;
using Around = cw::life::Neighbourhood<std::uint8_t>;
using Shape = inner::RangeRule::Shape;

constexpr std::array shapes{Shape::square, Shape::diamond, Shape::circle};

int below(cw::Stream& rng, int limit) { return static_cast<int>(rng() % static_cast<unsigned>(limit)); }

/// Life-like, or any table at all. Half of them are B0 rules.
AnyRule random_generations(int states, cw::Stream& rng) {
    const std::uint32_t counts = rng();
    const auto life_like = inner::table_of([&](bool alive, int n) { return (counts >> (alive ? n + 9 : n) & 1) != 0; });
    const auto any = inner::TwoStateTable::of([&](unsigned /*index*/) { return rng() % 2 == 0; });
    return inner::RuleAccess::from_data(inner::rule_of_table(rng() % 2 == 0 ? life_like : any, states));
}

/// Each limit lies near the count of a cell of `start`, so that a count that is wrong by one is likely to show.
AnyRule random_range(int radius, Shape shape, int states, const States& start, bool wraps, cw::Stream& rng) {
    inner::RangeRule range{radius, shape, rng() % 2 == 0, {}, {}};
    const auto count_somewhere = [&] {
        const cw::Position centre{below(rng, static_cast<int>(start.rows())),
                                  below(rng, static_cast<int>(start.cols()))};
        int count = 0;
        for (int row = -radius; row <= radius; ++row) {
            for (int reach = range.half_width(row), col = -reach; col <= reach; ++col) {
                const cw::Position p = centre + cw::Offset{row, col};
                const cw::Position wrapped{cw::Wrap{}.fold(p.row, start.rows()), cw::Wrap{}.fold(p.col, start.cols())};
                count += (wraps || p == wrapped) && start[wrapped] == 1 ? 1 : 0;
            }
        }
        return count;
    };
    for (inner::RangeRule::Interval* interval : {&range.birth, &range.survival}) {
        const int a = count_somewhere();
        const int b = count_somewhere();
        *interval = {(std::min)(a, b), (std::max)(a, b)};
    }
    const std::string name = "R" + std::to_string(radius) + " in shape " + std::to_string(static_cast<int>(shape));
    return inner::RuleAccess::from_data({name, states, radius, {}, range});
}

/// Three nodes on each level, linked at random.
AnyRule random_tree(int states, bool reads_corners, cw::Stream& rng) {
    constexpr int nodes = 3;
    inner::RuleTree tree;
    tree.reads_corners = reads_corners;
    for (int level = 0; level < static_cast<int>(tree.inputs().size()); ++level) {
        tree.root = static_cast<std::uint32_t>(tree.entries.size());
        for (int entry = 0; entry < nodes * states; ++entry) {
            const int next = level == 0 ? below(rng, states) : ((level - 1) * nodes + below(rng, nodes)) * states;
            tree.entries.push_back(static_cast<std::uint32_t>(next));
        }
    }
    return inner::RuleAccess::from_data({"Tree", states, 1, {}, tree});
}

/// A weighted sum of the whole neighbourhood, with no symmetry.
struct WeightedSum {
    int states;
    int radius;
    unsigned seed;

    std::uint8_t operator()(const Around& cells) const {
        unsigned sum = 0;
        for (int row = -radius; row <= radius; ++row) {
            for (int col = -radius; col <= radius; ++col) {
                sum = sum * seed + cells[{row, col}];
            }
        }
        return static_cast<std::uint8_t>((sum >> 3) % static_cast<unsigned>(states));
    }
};

/// Moves every cell by `by`, which is as fast as a change can travel.
AnyRule shift(cw::Offset by, int radius) {
    return {[by](const Around& cells) { return cells[{-by.row, -by.col}]; }, {.states = 5, .radius = radius}};
}

States by_definition(const States& start, const AnyRule& rule, bool wraps, std::uint64_t generations) {
    return wraps ? cw::life::step(start, generations, rule, cw::Wrap{}) : cw::life::step(start, generations, rule);
}

/// On every kernel, with one thread and with three that share even a small grid.
void check_rule(const AnyRule& rule, const States& start, bool wraps, std::uint64_t generations) {
    const States expected = by_definition(start, rule, wraps, generations);
    for (const cw::Kernel kernel : cw::available_kernels()) {
        for (const std::size_t threads : {1U, 3U}) {
            INFO(to_string(rule), " with ", rule.state_count(), " states on ", start.rows(), " x ", start.cols(),
                 std::string(wraps ? " wrapped, " : ", "), to_string(kernel), ", threads: ", threads);
            States grid = start;
            inner::StateStepper(rule, wraps, threads, kernel, 1).advance(grid, generations, {});
            CHECK((grid == expected));
        }
    }
}

/// One rule of each form.
std::vector<AnyRule> one_of_each() {
    cw::Stream rng(1, 0);
    return {AnyRule::parse("345/2/4"), AnyRule::parse("R2,C3,M1,S5..9,B4..7,NM"), random_tree(3, true, rng),
            AnyRule(WeightedSum{3, 2, 7}, {.states = 3, .radius = 2})};
}

TEST_CASE("Generations rules on a grid agree with life::step") {
    cw::Stream rng(2, 0);
    for (const cw::Extent extent :
         {cw::Extent{1, 1}, {2, 3}, {70, 5}, {3, 62}, {4, 63}, {33, 64}, {5, 65}, {1, 127}, {3, 256}, {34, 530}}) {
        for (const int states : {2, 3, 4, 5 + below(rng, 251), 256}) {
            check_rule(random_generations(states, rng), state_soup(extent, states, rng()), rng() % 2 == 0,
                       1 + rng() % 4);
        }
        for (const bool wraps : {false, true}) {
            check_rule(AnyRule::parse("345/2/4"), state_soup(extent, 4, rng()), wraps, 3);
        }
    }
    check_rule(AnyRule::parse("23/3/256"), state_soup({9, 9}, 2, 1), true, 300);
}

TEST_CASE("Larger than Life on a grid agrees with life::step") {
    cw::Stream rng(3, 0);
    const auto check_range = [&](int radius, cw::Extent extent, int states, std::uint64_t generations) {
        for (const Shape shape : shapes) {
            for (const bool wraps : {false, true}) {
                const States start = state_soup(extent, (std::min)(states, 3), rng());
                check_rule(random_range(radius, shape, states, start, wraps, rng), start, wraps, generations);
            }
        }
    };
    for (const cw::Extent extent : {cw::Extent{1, 1}, {2, 3}, {70, 5}, {9, 32}, {20, 33}, {2, 2100}}) {
        check_range(1, extent, 4, 2);
        check_range(2, extent, 2, 3);
        check_range(3 + below(rng, 4), extent, 3 + below(rng, 254), 2);
    }
    check_range(7, {17, 40}, 2, 1);
    check_range(8, {17, 40}, 2, 1);
    check_range(20, {30, 25}, 2, 1);
    check_range(127, {2, 3}, 2, 1);
    check_range(128, {3, 2}, 2, 1);

    States all_states(16, 16);
    std::generate(all_states.begin(), all_states.end(), [state = std::uint8_t{0}]() mutable { return state++; });
    check_rule(AnyRule::parse("R2,C256,M0,S0..3,B1..2,NM"), all_states, false, 3);
    check_rule(AnyRule::parse("R2,C0,M0,S9..3,B5..9,NM"), state_soup({9, 9}, 2, 1), true, 1);
}

TEST_CASE("the largest counts of Larger than Life do not overflow") {
    for (const int radius : {7, 8, 127, 128, 500}) {
        const int all = (2 * radius + 1) * (2 * radius + 1);
        const std::string start = "R" + std::to_string(radius) + ",C0,M1,S";
        States full(2, 2, 1);
        cw::life::Stepper(AnyRule::parse(start + std::to_string(all) + ",B1"), cw::Wrap{}).advance(full);
        CHECK(full == States(2, 2, 1));
        cw::life::Stepper(AnyRule::parse(start + "0.." + std::to_string(all - 1) + ",B1"), cw::Wrap{}).advance(full);
        CHECK(full == States(2, 2, 0));
    }
}

TEST_CASE("rule trees and functors on a grid agree with life::step") {
    cw::Stream rng(4, 0);
    for (const cw::Extent extent : {cw::Extent{1, 1}, {2, 3}, {50, 7}, {5, 16}, {35, 77}}) {
        for (const bool wraps : {false, true}) {
            const int states = 3 + below(rng, 254);
            const int radius = 2 + below(rng, 3);
            for (const AnyRule& rule :
                 {random_tree(states, true, rng), random_tree(3, false, rng), random_tree(2, true, rng),
                  AnyRule::parse("WireWorld"), AnyRule::parse("LifeHistory"),
                  AnyRule(WeightedSum{states, 1, rng() | 1}, {.states = states}),
                  AnyRule(WeightedSum{2, radius, rng() | 1}, {.radius = radius})}) {
                States start = state_soup(extent, rule.state_count(), rng());
                check_rule(rule, start, wraps, 3);
                std::replace_if(start.begin(), start.end(), [&](std::uint8_t) { return rng() % 16 != 0; }, 0);
                check_rule(rule, start, wraps, 1);
            }
        }
    }
}

TEST_CASE("a change at the speed of light wakes each tile of a grid in time") {
    for (const int radius : {1, 3}) {
        const cw::Extent extent{16 * 5 * radius + 1, 64 * 3 + 1};
        for (const cw::Offset by : {cw::Offset{radius, 0}, {-radius, radius}, {1, -radius}}) {
            for (const bool wraps : {false, true}) {
                constexpr std::int64_t generations = 130;
                States grid(extent);
                States expected(extent);
                for (const cw::Position p : {cw::Position{14, 31}, {extent.rows - 3, 1}}) {
                    const cw::Position to = p + cw::Offset{by.row * generations, by.col * generations};
                    grid[p] = 4;
                    if (wraps || extent.contains(to)) {
                        expected[{cw::Wrap{}.fold(to.row, extent.rows), cw::Wrap{}.fold(to.col, extent.cols)}] = 4;
                    }
                }
                inner::StateStepper(shift(by, radius), wraps, 2, cw::best_kernel(), 1).advance(grid, generations, {});
                CHECK((grid == expected));
            }
        }
    }
}

TEST_CASE("patterns that leave most of a grid alone agree with life::step") {
    States start(70, 170);
    const States soup = state_soup({12, 12}, 2, 5);
    for (const cw::Position p : soup.extent().positions()) {
        start[p] = soup[p];
    }
    check_rule(AnyRule::parse("LifeHistory"), start, true, 40);
    check_rule(AnyRule::parse("R2,C0,M1,S7..12,B7..9,NM"), start, true, 20);
}

TEST_CASE("the still parts of a grid are skipped") {
    std::atomic<std::size_t> calls = 0;
    const auto blink = [&calls](const Around& cells) {
        ++calls;
        return static_cast<std::uint8_t>((5 - cells.centre()) % 5);
    };
    cw::life::Stepper stepper(AnyRule(blink, {.states = 5}), cw::Dead{});
    States grid(256, 256);
    grid[{0, 0}] = 1;
    calls = 0;
    stepper.advance(grid, 51);
    CHECK(grid[{0, 0}] == 4);
    CHECK(calls < 5 * grid.size());
}

TEST_CASE("a grid that has settled takes no time") {
    for (const char* rule : {"23/3/5", "LifeHistory", "R2,C0,M1,S4..4,B9..9,NM"}) {
        States grid(9, 9);
        grid[{4, 4}] = grid[{4, 5}] = grid[{5, 4}] = grid[{5, 5}] = 1;
        const States block = grid;
        constexpr std::uint64_t forever = (std::numeric_limits<std::uint64_t>::max)();
        CHECK(cw::life::Stepper(AnyRule::parse(rule), cw::Wrap{}).advance(grid, forever).generations == forever);
        CHECK(grid == block);
    }
}

TEST_CASE("a stepper remembers nothing of a grid") {
    for (const AnyRule& rule : one_of_each()) {
        for (const bool wraps : {false, true}) {
            inner::StateStepper stepper(rule, wraps, 1, cw::best_kernel());
            std::uint64_t seed = 0;
            for (const cw::Extent extent : {cw::Extent{9, 64}, {9, 64}, {9, 64}, {5, 20}, {0, 4}, {20, 5}, {9, 130}}) {
                States grid = state_soup(extent, 3, ++seed);
                const States expected = by_definition(grid, rule, wraps, seed);
                CHECK(stepper.advance(grid, seed, {}).generations == seed);
                CHECK((grid == expected));
            }
        }
    }
}

TEST_CASE("a run on a grid reports its progress, and can be stopped") {
    for (const AnyRule& rule : one_of_each()) {
        cw::life::Stepper stepper(rule, cw::Wrap{}, cw::Threads{2});
        const States start = state_soup({24, 24}, 3, 6);
        States grid = start;
        std::vector<std::uint64_t> reports;
        const cw::life::Advanced run = stepper.advance(grid, 100, [&](const cw::Progress& progress) {
            CHECK(progress.total == 100);
            CHECK((grid == by_definition(start, rule, true, progress.done)));
            States other = start; // The callback may use the stepper too.
            stepper.advance(other);
            reports.push_back(progress.done);
            return reports.size() < 2;
        });
        INFO(to_string(rule));
        CHECK(reports == std::vector<std::uint64_t>{4, 36});
        CHECK(run.stopped);
        CHECK((grid == by_definition(start, rule, true, run.generations)));

        CHECK_FALSE(stepper.advance(grid, 1, [](const cw::Progress&) { return false; }).stopped);
        const auto resize = [&](const cw::Progress&) { return (grid = States(1, 1)).size() == 1; };
        CHECK_FAILS(stepper.advance(grid, 100, resize), std::logic_error, "must not change the grid");
    }
}

TEST_CASE("a cell in a state that the rule does not have is refused, and nothing changes") {
    for (const AnyRule& rule : one_of_each()) {
        cw::life::Stepper stepper(rule, cw::Dead{});
        for (const cw::Position p : {cw::Position{0, 0}, {3, 2}, {6, 6}}) {
            States grid = state_soup({7, 7}, 3, 7);
            grid[p] = static_cast<std::uint8_t>(rule.state_count());
            const States before = grid;
            const std::string cause = "(" + std::to_string(p.row) + ", " + std::to_string(p.col) + ") is in state " +
                                      std::to_string(rule.state_count());
            CHECK_FAILS(stepper.advance(grid, 5), std::invalid_argument, cause.c_str());
            CHECK_FAILS(stepper.advance(grid, 0), std::invalid_argument, cause.c_str());
            CHECK(grid == before);
        }
    }
}

TEST_CASE("a functor that returns a bad state in a run leaves the grid as it was") {
    bool misbehaves = false;
    const AnyRule rule(
        [&misbehaves](const Around& cells) { return static_cast<std::uint8_t>(misbehaves ? 9 : cells[{0, 1}]); },
        {.states = 5});
    for (const std::int64_t cols : {5, 100}) {
        inner::StateStepper stepper(rule, false, 3, cw::best_kernel(), 1);
        const States start = state_soup({64, cols}, 5, 8);
        States grid = start;
        misbehaves = true;
        CHECK_FAILS(stepper.advance(grid, 3, {}), std::out_of_range, "returned state 9");
        CHECK(grid == start);
        misbehaves = false;
        stepper.advance(grid, 3, {});
        CHECK(grid == by_definition(start, rule, false, 3));
    }
}

} // namespace grid_tests
