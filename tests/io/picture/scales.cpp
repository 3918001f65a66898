#include "helpers.hpp"

#include <cellwise/io/detail/picture/axis.hpp>
#include <cellwise/io/detail/picture/log_axis.hpp>
#include <cellwise/io/detail/picture/shaded_grid.hpp>
#include <cellwise/io/detail/picture/styled_text.hpp>

#include <array>
#include <cmath>

namespace {

/// Ottosson's forward transform, which the library does not have.
std::array<double, 3> to_oklab(picture::Rgb colour) {
    const auto linear = [](double byte) {
        return byte <= 10 ? byte / 255 / 12.92 : std::pow((byte / 255 + 0.055) / 1.055, 2.4);
    };
    const double r = linear(colour.red);
    const double g = linear(colour.green);
    const double b = linear(colour.blue);
    const double l = std::cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
    const double m = std::cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
    const double s = std::cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
    return {0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
            1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
            0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

std::string tick_labels(picture::ValueRange range, double intervals, picture::AxisEnds ends) {
    std::string labels;
    for (const picture::Tick& tick : picture::make_axis(range, intervals, ends).ticks) {
        labels += (labels.empty() ? "" : " ") + tick.label;
    }
    return labels;
}

} // namespace

TEST_CASE("the colour scale grows lighter at an even rate, in steps that look equal") {
    const auto at = [](std::size_t shade) { return to_oklab(picture::palette()[shade]); };
    for (std::size_t shade = 0; shade <= picture::top_shade; ++shade) {
        CHECK(std::abs(at(shade)[0] - (0.28 + 0.64 * static_cast<double>(shade) / picture::top_shade)) < 0.002);
        CHECK((shade < 2 || at(shade)[0] > at(shade - 2)[0])); // One step is as small as the rounding to bytes.
    }
    picture::ValueRange steps;
    for (std::size_t shade = 23; shade <= picture::top_shade; shade += 23) {
        const auto a = at(shade - 23);
        const auto b = at(shade);
        steps.add(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    }
    CHECK(steps.high / steps.low < 1.1);
}

TEST_CASE("the scale for 256 colours grows lighter too") {
    double previous = 0;
    for (const int code : picture::xterm_scale) {
        const auto level = [](int n) { return static_cast<std::uint8_t>(n % 6 == 0 ? 0 : 55 + 40 * (n % 6)); };
        const double lightness = to_oklab({level((code - 16) / 36), level((code - 16) / 6), level(code - 16)})[0];
        CHECK(lightness > previous);
        previous = lightness;
    }
}

TEST_CASE("ticks are round numbers") {
    using picture::AxisEnds;
    CHECK(tick_labels({1, 99}, 5, AxisEnds::round) == "0 20 40 60 80 100");
    CHECK(tick_labels({1, 99}, 5, AxisEnds::exact) == "20 40 60 80");
    CHECK(tick_labels({0, 3}, 10, AxisEnds::exact) == "0 1 2 3");
    CHECK(tick_labels({-0.1, 0.3, false}, 4, AxisEnds::round) == "-0.1 0.0 0.1 0.2 0.3");
    CHECK(tick_labels({0, 3e-20, false}, 3, AxisEnds::round) == "0 1e-20 2e-20 3e-20");
    CHECK(tick_labels({1e9, 1e9 + 2}, 2, AxisEnds::round) == "1000000000 1000000001 1000000002");
    CHECK(tick_labels({100'000, 100'000}, 5, AxisEnds::exact) == "100000");
}

TEST_CASE("any range has ticks in order, with labels that differ") {
    for (const double a : awkward_numbers) {
        for (const double b : awkward_numbers) {
            picture::ValueRange data;
            data.add(a);
            data.add(b);
            const picture::Axis axis = picture::make_axis(data.widened(), 8, picture::AxisEnds::round);
            REQUIRE(axis.ticks.size() >= 2);
            CHECK(axis.ticks.size() <= 13);
            for (std::size_t i = 1; i < axis.ticks.size(); ++i) {
                CHECK(axis.range.share(axis.ticks[i - 1].value) < axis.range.share(axis.ticks[i].value));
                CHECK(axis.ticks[i - 1].label != axis.ticks[i].label);
            }
        }
    }
}

TEST_CASE("a block's value is the mean of its finite, open cells") {
    const double most = picture::largest_double;
    const auto grid = cw::Grid<double>::from_rows({{1, 2, most, most, not_a_number, 4, -infinite, -infinite, 9, 9},
                                                   {3, 6, most, -most, infinite, 99, -infinite, -infinite, 9, 9}});
    cw::io::HeatMapOptions options{.walls = cw::BitGrid(grid.extent())};
    for (const cw::Position wall : {cw::Position{1, 5}, {0, 8}, {0, 9}, {1, 9}}) {
        options.walls.set(wall);
    }
    const picture::ShadedGrid field =
        picture::make_shaded_grid(grid, picture::blocks_within(grid.extent(), {1, 5}), options);
    CHECK(field.values[{0, 0}] == 3);
    CHECK(field.values[{0, 1}] / most == doctest::Approx(0.5));
    CHECK(field.values[{0, 2}] == 4);
    CHECK(field.shades[{0, 3}] == 0);
    CHECK(field.shades[{0, 4}] == picture::wall_shade);
}

TEST_CASE("each cell is in the block that lists it") {
    const picture::Downsampling blocks = picture::blocks_within({37, 100}, {10, 7});
    for (const cw::Position block : blocks.count.positions()) {
        blocks.for_each_cell(block, [&](cw::Position cell) { CHECK(blocks.block_of(cell) == block); });
    }
}

TEST_CASE("a constant grid stays one colour when its blocks differ in size") {
    const cw::Grid<double> grid(100, 100, 0.1);
    const picture::ShadedGrid field =
        picture::make_shaded_grid(grid, picture::blocks_within(grid.extent(), {15, 15}), {});
    CHECK(field.shades == cw::Grid<picture::Shade>(15, 15, picture::shade_at(0.5)));
}

TEST_CASE("a label tells large counts apart, and a small value from zero") {
    using cw::io::detail::picture::value_label;
    CHECK(value_label(1'000'400'000, {1'000'000'001, 1'003'000'000, true}) == "1000400000");
    CHECK(value_label(0.3, {0, 250, false}) == "0.3");
    CHECK(value_label(0, {0, 250, false}) == "0");
}

TEST_CASE("a logarithmic axis has round ticks, from part of a decade to hundreds of them") {
    const auto labels = [](double low, double high) {
        std::string text;
        for (const picture::Tick& tick : picture::make_log_axis({low, high, false}, {260, 26}).ticks) {
            text += (text.empty() ? "" : " ") + tick.label;
        }
        return text;
    };
    CHECK(labels(0.66, 1) == "0.65 0.70 0.75 0.80 0.85 0.90 0.95 1.00");
    CHECK(labels(2, 20) == "2 3 5 7 10 20");
    CHECK(labels(0.011, 0.9) == "0.01 0.02 0.05 0.1 0.2 0.5 1");
    CHECK(labels(0.0008, 1) == "0.001 0.01 0.1 1");
    CHECK(labels(1, 1.1e6) == "1 10 100 1e3 1e4 1e5 1e6");
    CHECK(labels(1e-300, 1e300) == "1e-300 1e-200 1e-100 1 1e100 1e200 1e300");
    CHECK(picture::make_log_axis({1, 100}, {260, 26}).minor_ticks.size() == 12); // 3, 4, 6, 7, 8 and 9, twice
}

TEST_CASE("a logarithmic axis covers its range, and each tick is where its label says") {
    std::mt19937 rng(5);
    const auto uniform = [&](double low, double high) {
        return std::lerp(low, high, static_cast<double>(rng()) / 0x1p32);
    };
    for (int trial = 0; trial < 500; ++trial) {
        const double start = uniform(-20, 20);
        const picture::ValueRange range{std::pow(10, start), std::pow(10, start + std::pow(10, uniform(-3, 2.3))),
                                        false};
        const picture::Axis axis = picture::make_log_axis(range, {uniform(44, 900), 26, trial % 2 * 8.4});
        CAPTURE(trial);
        CHECK((axis.range.low <= std::log10(range.low) && axis.range.high >= std::log10(range.high)));
        CHECK((axis.ticks.size() >= 2 && axis.ticks.size() <= 11));
        CHECK(std::ranges::all_of(axis.ticks, [&](const picture::Tick& tick) {
            const std::size_t e = tick.label.find('e');
            const int exponent = e == std::string::npos ? 0 : std::stoi(tick.label.substr(e + 1));
            return std::abs(std::log10(std::stod(tick.label.substr(0, e))) + exponent - tick.value) < 1e-9 &&
                   tick.value >= axis.range.low && tick.value <= axis.range.high;
        }));
    }
}
