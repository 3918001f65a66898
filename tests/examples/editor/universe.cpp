#include "examples/editor/fixture.hpp"
#include "support/compiled/plane.hpp"

TEST_CASE("a dense plane is packed, and runs just as HashLife runs it") {
    // Seeds spreads at the speed of light, so it would meet the board's edge if anything could.
    for (const auto& [rule, generations] : {std::pair("B3/S23", 100), {"B2/S", 300}}) {
        cw::PythonRandom rng(1);
        const cw::io::AnyPatternFile file{.pattern = Pattern(cw::life::soup({300, 401}, rng), {-1001, -77}),
                                          .rule = cw::life::Rule::parse(rule)};
        editor::Universe universe(file);
        cw::life::Plane plane = compiled::make_plane(file.rule, file.pattern);
        CHECK(universe.is_packed());
        CHECK(universe.occupied() == plane.bounding_box());

        const editor::Snapshot start = universe.snapshot();
        universe.advance(static_cast<std::uint64_t>(generations));
        compiled::advance(plane, static_cast<std::uint64_t>(generations));
        CHECK(universe.to_file().pattern == compiled::states(plane));
        CHECK(universe.population() == plane.population());

        // One cell near the packed board, and one far from it.
        for (const cw::Position cell : {cw::Position{-1001, 1500}, {1'000'000'000, 0}}) {
            universe.set(cell, 1);
            compiled::set_state(plane, cell, 1);
            CHECK(universe.state(cell) == 1);
            universe.advance(2);
            compiled::advance(plane, 2);
            CHECK(universe.to_file().pattern == compiled::states(plane));
            CHECK(universe.generation() == plane.generation());
        }
        CHECK_FALSE(universe.is_packed());
        universe.restore(start);
        CHECK(universe.to_file().pattern == file.pattern);
        CHECK(universe.generation() == 0);
    }
}

TEST_CASE("a bounded board has its own edges, and runs B0") {
    const Pattern glider = cw::life::named_pattern("glider");
    editor::Universe torus({.pattern = glider, .bounds = cw::io::Bounds{{8, 8}, true}});
    torus.advance(32);
    CHECK(torus.to_file().pattern == glider);
    editor::Universe walled({.pattern = glider, .bounds = cw::io::Bounds{{8, 8}, false}});
    walled.advance(32);
    CHECK(walled.population() == 4);

    const auto flash = cw::life::Rule::parse("B0/S");
    editor::Universe flashing({.rule = flash, .bounds = cw::io::Bounds{{8, 8}, true}});
    flashing.advance(1);
    CHECK(flashing.population() == 64);
    CHECK_FAILS(editor::Universe({.rule = flash}), std::invalid_argument, "B0");
}
