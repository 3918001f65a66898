// One picture of each kind.
#include <cellwise/cellwise.hpp>
#include <cellwise/io/gif.hpp>
#include <cellwise/io/png.hpp>
#include <cellwise/io/svg.hpp>
#include <cellwise/io/terminal.hpp>

#include <iostream>
#include <vector>

namespace cw = cellwise;
namespace io = cellwise::io;

int main() {
    const auto values = cw::Grid<double>::from_rows({{0.81, 0.9, 1.0}, {0.73, 0.81, 0.9}});
    io::save_picture("values.svg", io::heat_map_svg(values, {.title = "Values", .value_label = "value"}));

    using enum cw::Direction;
    const auto policy = cw::Grid<cw::Direction>::from_rows({{east, east, none}, {north, east, north}});
    const io::HeatMapOptions look{.letters = cw::Grid<char>::from_rows({{' ', ' ', 'G'}, {'S', ' ', ' '}})};
    io::save_picture("policy.svg", io::policy_svg(values, policy, look));
    std::cout << io::policy_text(values, policy, look);

    const std::vector<cw::Position> path{{1, 0}, {0, 0}, {0, 1}, {0, 2}};
    io::save_picture("path.svg", io::path_svg(values.extent(), path, {.marks = {{0, 1}}, .marks_label = "catch"}));

    const io::Chart squares{.title = "Squares", .x_label = "n", .series = {{.y = {0, 1, 4, 9, 16}}}};
    const io::Chart primes{.series = {{.x = {1, 2, 3, 4}, .y = {2, 3, 5, 7}, .mark = io::Mark::points}}};
    io::save_picture("charts.svg", io::chart_svg({squares, primes}));
    std::cout << io::chart_text(squares, {.columns = 40, .chart_rows = 9});

    cw::BitGrid board(16, 16);
    for (const cw::Position p : {cw::Position{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}}) {
        board.set(p);
    }
    io::save_picture("glider.png", io::board_png(board));

    cw::life::Stepper stepper(cw::life::Conway{}, cw::Wrap{});
    io::GifWriter gif("glider.gif", board.extent(), {.width = 320, .frame_milliseconds = 80});
    for (int generation = 0; generation < 64; ++generation) {
        gif.add(board);
        stepper.advance(board, 1);
    }
    gif.finish();
}
