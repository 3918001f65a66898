#include "support/test.hpp"

#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/leaf_stepper.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/life/stepper.hpp>
#include <cellwise/random/stream.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

using cw::life::AnyRule;

/// Each of the `symbols` with probability one half.
std::string random_subset(std::string_view symbols, cw::Stream& rng) {
    std::string some;
    for (const char symbol : symbols) {
        some.append(rng() % 2, symbol);
    }
    return some;
}

std::string random_hensel_half(cw::Stream& rng) {
    constexpr std::array<std::size_t, 9> letters{0, 2, 6, 10, 13, 10, 6, 2, 0};
    std::string half;
    for (std::size_t count = 1; count < letters.size(); ++count) {
        half += std::to_string(count) + random_subset(std::string_view("ceaiknjqrytwz").substr(0, letters[count]), rng);
    }
    return half;
}

/// `base` with some cases flipped, which leaves it no symmetry.
AnyRule with_flips(cw::life::Rule base, int flips, cw::Stream& rng) {
    cw::life::detail::TwoStateTable table = cw::life::detail::table_of(base);
    for (; flips > 0; --flips) {
        const std::uint32_t index = rng() % 512;
        table.bits[index / 64] ^= std::uint64_t{1} << index % 64;
    }
    return AnyRule::parse(cw::life::detail::table_text(table, 2));
}

/// One of each family, and for each way of running a table.
std::vector<AnyRule> two_state_rules(std::uint64_t seed) {
    cw::Stream rng(seed, 0);
    std::vector<AnyRule> rules{AnyRule(), AnyRule::parse("B36/S23"), AnyRule::parse("B3/S2-i34q")};
    const std::string births = random_hensel_half(rng);
    rules.push_back(AnyRule::parse("B" + births + "/S" + random_hensel_half(rng)));
    for (const std::string_view counts : {"0123456", "01234"}) {
        const std::string born = random_subset(counts, rng);
        rules.push_back(
            AnyRule::parse("B" + born + "/S" + random_subset(counts, rng) + (counts.size() > 5 ? "H" : "V")));
    }
    rules.push_back(with_flips({}, 1000, rng));
    rules.push_back(with_flips({}, 9, rng));
    rules.push_back(with_flips(cw::life::Rule::parse("B0136/S258"), 9, rng));
    return rules;
}

template <class Edges>
cw::BitGrid by_definition(const cw::BitGrid& board, const AnyRule& rule, Edges edges, int generations) {
    cw::Grid<std::uint8_t> cells = board.to_grid<std::uint8_t>();
    for (; generations > 0; --generations) {
        cells = cw::life::step(cells, rule, edges);
    }
    return cw::BitGrid(cells);
}

template <class Edges>
cw::BitGrid by_stepper(cw::BitGrid board, const AnyRule& rule, Edges edges, int generations,
                       const cw::life::StepperOptions& options = {}) {
    cw::life::Stepper(rule, edges, options).advance(board, generations);
    return board;
}

} // namespace

TEST_CASE_TEMPLATE("any two-state rule agrees with life::step on every kernel and shape", Edges, cw::Dead, cw::Wrap) {
    cw::Stream rng(1, 0);
    for (const cw::Extent extent :
         {cw::Extent{1, 1}, {2, 3}, {1, 70}, {7, 64}, {21, 21}, {33, 65}, {6, 200}, {1100, 3}, {5, 512}, {4, 1030}}) {
        for (const AnyRule& rule : two_state_rules(rng())) {
            const cw::BitGrid start = cw::life::soup(extent, rng);
            const auto generations = static_cast<int>(1 + rng() % 3);
            const cw::BitGrid expected = by_definition(start, rule, Edges{}, generations);
            for (const cw::Kernel kernel : cw::available_kernels()) {
                INFO(to_string(rule), " on ", extent.rows, " x ", extent.cols, " with ", to_string(kernel));
                CHECK(by_stepper(start, rule, Edges{}, generations, {.kernel = kernel}) == expected);
            }
        }
    }
}

TEST_CASE_TEMPLATE("a long run of a two-state rule on threads agrees with single steps", Edges, cw::Dead, cw::Wrap) {
    constexpr int generations = 70; // two full passes and a part of one
    cw::Stream rng(2, 0);
    const std::vector<cw::Kernel> kernels = cw::available_kernels();
    for (const AnyRule& rule : two_state_rules(2)) {
        cw::BitGrid start(rng() % 2 == 0 ? cw::Extent{259, 1030} : cw::Extent{1400, 130});
        for (const cw::Position p : cw::Extent{40, 40}.positions()) { // The rest is skipped while it is empty.
            start.set(p, rng() % 2 == 0);
        }
        cw::BitGrid expected = start;
        cw::life::Stepper singly(rule, Edges{});
        for (int done = 0; done < generations; ++done) {
            singly.advance(expected);
        }
        INFO(to_string(rule));
        CHECK(by_stepper(start, rule, Edges{}, generations, {2, kernels[rng() % 2 == 0 ? kernels.size() / 2 : 0]}) ==
              expected);
    }
}

TEST_CASE("a B0 table fills the empty parts of a large board") {
    const cw::BitGrid empty(100, 1100);
    CHECK(by_stepper(empty, AnyRule::parse("B02a/S8"), cw::Wrap{}, 40).population() == empty.extent().size());
}

TEST_CASE("a batch under a two-state rule agrees with a loop") {
    cw::Stream rng(3, 0);
    for (const AnyRule& rule : two_state_rules(3)) {
        for (const cw::Kernel kernel : cw::available_kernels()) {
            const cw::Extent extent{cw::uniform_int(rng, 1, 9), cw::uniform_int(rng, 1, 64)};
            std::vector<cw::BitGrid> boards;
            std::vector<cw::BitGrid> expected;
            for (int i = 0; i < 11; ++i) {
                boards.push_back(cw::life::soup(extent, rng));
                expected.push_back(by_stepper(boards.back(), rule, cw::Wrap{}, 9));
            }
            cw::life::Stepper(rule, cw::Wrap{}, kernel).advance(boards, 9);
            CHECK(boards == expected);
        }
    }
}

TEST_CASE("HashLife's leaves follow any two-state rule") {
    namespace inner = cw::life::detail;
    cw::Stream rng(4, 0);
    for (const AnyRule& rule : two_state_rules(4)) {
        const cw::BitGrid start = cw::life::soup({64, 64}, rng);
        const auto leaf_at = [](const cw::BitGrid& board, std::int64_t top, int left) {
            inner::hashlife::LeafRows rows;
            for (std::uint32_t& row : rows) {
                row = static_cast<std::uint32_t>(board.words(top++)[0] >> left);
            }
            return rows;
        };
        const std::array leaves{leaf_at(start, 0, 0), leaf_at(start, 0, 32), leaf_at(start, 32, 0),
                                leaf_at(start, 32, 32)};
        for (const cw::Kernel kernel : cw::available_kernels()) {
            for (const int generations : {1, 16}) {
                const inner::hashlife::LeafStepper stepper(*inner::two_state_table(inner::RuleAccess::data(rule)),
                                                           kernel);
                inner::hashlife::LeafRows middle{};
                stepper({leaves.data(), &leaves[1], &leaves[2], &leaves[3]}, generations, middle);
                CHECK(middle == leaf_at(by_stepper(start, rule, cw::Dead{}, generations), 16, 16));
            }
        }
    }
}

TEST_CASE("a BitGrid takes any rule of two states") {
    cw::Stream rng(5, 0);
    const cw::BitGrid start = cw::life::soup({20, 30}, rng);
    for (const char* text : {"R1,C0,M1,S2..3,B2..2,NN", "R2,C0,M1,S7..12,B7..9,NM"}) {
        const AnyRule rule = AnyRule::parse(text);
        cw::life::Stepper stepper(rule, cw::Wrap{});
        std::vector<cw::BitGrid> boards(2, start);
        stepper.advance(boards, 3);
        CHECK(boards[1] == by_definition(start, rule, cw::Wrap{}, 3));

        cw::BitGrid board = start;
        const cw::life::Advanced run = stepper.advance(board, 40, [&](const cw::Progress& progress) {
            CHECK(board == by_definition(start, rule, cw::Wrap{}, static_cast<int>(progress.done)));
            return false;
        });
        CHECK(board == by_definition(start, rule, cw::Wrap{}, static_cast<int>(run.generations)));
    }
}

TEST_CASE("a BitGrid cannot hold more than two states") {
    cw::BitGrid board(4, 4);
    cw::life::Stepper stepper(AnyRule::parse("WireWorld"), cw::Dead{});
    CHECK_THROWS_WITH_AS(stepper.advance(board), doctest::Contains("WireWorld has 4 states"), std::invalid_argument);
}
