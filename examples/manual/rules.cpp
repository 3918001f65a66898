#include <cellwise/io/any_pattern_file.hpp>
#include <cellwise/life/stepper.hpp>

#include <cstdint>
#include <iostream>

namespace cw = cellwise;

int main() {
    const cw::life::AnyRule star_wars = cw::life::AnyRule::parse("B2/S345/C4");
    cw::Grid<std::uint8_t> grid(32, 32);
    grid[{15, 15}] = grid[{15, 16}] = 1;
    cw::life::Stepper(star_wars, cw::Wrap{}).advance(grid, 10);
    std::cout << cw::life::MultiStatePattern(grid).population() << " cells under " << to_string(star_wars) << '\n';

    // Rock, paper, scissors: a cell takes the next state if a neighbour has it.
    const auto beaten = [](const cw::life::Neighbourhood<std::uint8_t>& cells) {
        const auto next = static_cast<std::uint8_t>((cells.centre() + 1) % 3);
        return cells.count(next) > 0 ? next : cells.centre();
    };
    const cw::life::AnyRule cyclic(beaten, {.states = 3, .name = "Cyclic", .colours = {0x000000, 0xff8000, 0x0080ff}});

    const auto seed = cw::io::parse_any_pattern("x = 2, y = 1, rule = Cyclic:T6,4\nAB!", {.rules = {cyclic}});
    cw::io::write_pattern("seed.rle", seed);
    cw::io::write_rule("Cyclic.rule", cyclic);

    cw::io::AnyPatternFile file = cw::io::read_any_pattern("seed.rle"); // finds Cyclic.rule beside it
    if (file.bounds && file.bounds->torus) {
        cw::Grid<std::uint8_t> torus = cw::io::bounded_board(file.pattern, *file.bounds);
        cw::life::Stepper(file.rule, cw::Wrap{}).advance(torus, 2);
        file.pattern = cw::io::bounded_pattern(torus);
    }
    std::cout << cw::io::format_pattern(file);
}
