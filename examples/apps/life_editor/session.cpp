#include "life_editor/controls.hpp"
#include "life_editor/drawing.hpp"
#include "life_editor/editor.hpp"
#include "life_editor/session.hpp"
#include "support/compiled/pattern_file.hpp"
#include "support/window/window.hpp"

#include <cellwise/io/printable.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <stdexcept>
#include <utility>

namespace editor {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The rates over the last whole second of a run.
class RateMeter {
public:
    Rates count_frame(Seconds elapsed, std::uint64_t generations) {
        sums_ = {sums_.frames + 1, sums_.generations + static_cast<double>(generations)};
        seconds_ += elapsed.count();
        if (seconds_ >= 1) {
            rates_ = {sums_.frames / seconds_, sums_.generations / seconds_};
            sums_ = {};
            seconds_ = 0;
        }
        return rates_;
    }

private:
    Rates sums_;
    Rates rates_;
    double seconds_ = 0;
};

support::Event await_event(support::Window& window) {
    while (true) {
        constexpr auto signal_delay = 250ms; // SDL notices a signal only between waits.
        if (const auto event = window.next_event(signal_delay)) {
            return *event;
        }
    }
}

/// Handles events until `deadline`, and then any that are waiting.
void take_events(support::Window& window, Controls& controls, const Editor& editor, Clock::time_point deadline) {
    while (!editor.has_quit()) {
        const auto timeout = std::chrono::floor<std::chrono::milliseconds>(deadline - Clock::now());
        const auto event = window.next_event(std::max(0ms, timeout));
        if (!event) {
            return;
        }
        controls.handle(*event);
    }
}

void run(Editor& editor, support::Window& window) {
    constexpr auto frame_time = 17ms; // 60 frames a second
    Controls controls(editor, window.size());
    support::Canvas canvas(window.size());
    RateMeter meter;
    for (auto last = Clock::now(); !editor.has_quit();) {
        const auto now = Clock::now();
        const Seconds elapsed = now - std::exchange(last, now);
        if (const support::Size size = window.size(); size != canvas.size()) {
            canvas = support::Canvas(size);
            controls.resize(size);
        }
        draw(canvas, editor, controls, meter.count_frame(elapsed, editor.tick(elapsed)));
        window.present(canvas);
        const bool idle = !editor.is_running();
        if (idle) {
            controls.handle(await_event(window));
        }
        take_events(window, controls, editor, last + frame_time);
        if (idle) { // Time spent waiting for the user must not count towards a run.
            meter = {};
            last = Clock::now();
        }
    }
}

} // namespace

void run_session(const Arguments& arguments) {
    const auto& [path, rows, cols, rule, rule_folder, seed] = arguments;
    if (rows.has_value() != cols.has_value()) {
        throw std::invalid_argument("a bounded board needs both --rows and --cols");
    }
    const Folders folders = rule_folders(path.value_or(""), rule_folder);
    cellwise::io::AnyPatternFile file = open_pattern(path.value_or(""), {.rule = rule, .rule_folders = folders});
    if (rows) { // Reading it again with the size as its rule's suffix centres the pattern, and checks that it fits.
        const cellwise::io::Bounds bounds{.extent = {*rows, *cols}, .torus = file.bounds && file.bounds->torus};
        const std::string text = compiled::format_pattern(file, {cellwise::io::PatternFormat::macrocell});
        file =
            compiled::parse_any_pattern(text, {.rule = to_string(file.rule) + to_string(bounds), .rules = {file.rule}});
    }
    Editor editor(file, {.source = path.value_or(""),
                         .recovery_folder = recovery_folder(),
                         .seed = seed ? *seed : std::random_device{}(),
                         .rule_folders = folders});
    const std::string title = path ? cellwise::io::printable(*path) + " - Life editor" : "Life editor";
    run(editor, *support::open_window({.title = title, .size = usual_size, .close_on_signal = true}));
    if (!editor.message().text.empty()) {
        fmt::print("{}\n", cellwise::io::printable(editor.message().text));
    }
}

} // namespace editor
