// The editor while a soup runs. An item is a frame: one generation and one whole picture, with no window.
// The target is 30 a second.
#include "life_editor/controls.hpp"
#include "life_editor/drawing.hpp"
#include "life_editor/editor.hpp"
#include "support/bench.hpp"

#include <cellwise/life/soup.hpp>

#include <fmt/format.h>

namespace cw = cellwise;

namespace {

/// `zoom` is in steps from the view that shows the whole soup.
void frames(benchmark::State& state, const char* rule, std::int64_t side, bool bounded, int zoom) {
    cw::PythonRandom rng(1);
    cw::io::AnyPatternFile file{.pattern = cw::io::bounded_pattern(cw::life::soup({side, side}, rng)),
                                .rule = cw::life::AnyRule::parse(rule)};
    if (bounded) {
        file.bounds = {.extent = {side, side}, .torus = true};
    }
    editor::Editor editor(file, {});
    const editor::Controls controls(editor, editor::usual_size);
    editor.view().zoom(zoom, editor.view().area().centre());
    support::Canvas canvas(editor::usual_size);
    editor.perform(editor::Action::start);
    const editor::Seconds one_generation(1.0 / static_cast<double>(editor.speed()));
    for ([[maybe_unused]] const auto frame : state) {
        editor.tick(one_generation);
        draw(canvas, editor, controls);
        benchmark::DoNotOptimize(canvas.data());
    }
    bench::require_same(editor.universe().generation() + 1 >= static_cast<std::uint64_t>(state.iterations()),
                        "the numbers of generations and frames");
    state.SetItemsProcessed(state.iterations());
    state.SetLabel(fmt::format("zoom {}:{}", editor.view().pixels(), 1 << editor.view().shift()));
}

} // namespace

void bench::define() {
    for (const bool bounded : {true, false}) {
        for (const int zoom : {-4, 0, 1, 2, 3, 4, 6, 13}) {
            const std::string name = fmt::format("editor/{}/4096/zoom{:+}", bounded ? "torus" : "plane", zoom);
            add(name, [=](benchmark::State& state) { frames(state, "B3/S23", 4096, bounded, zoom); })->Iterations(100);
        }
        // Star Wars has four states. On the plane, this is the largest soup that Random makes for it.
        const std::int64_t side = bounded ? 4096 : 512;
        for (const int zoom : {0, 4}) {
            const std::string name =
                fmt::format("editor/star-wars/{}/{}/zoom{:+}", bounded ? "torus" : "plane", side, zoom);
            add(name, [=](benchmark::State& state) { frames(state, "345/2/4", side, bounded, zoom); })->Iterations(100);
        }
    }
}
