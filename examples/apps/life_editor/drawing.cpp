#include "life_editor/drawing.hpp"
#include "support/life/rules.hpp"
#include "support/readers.hpp"
#include "support/screen/cells.hpp"
#include "support/screen/theme.hpp"
#include "support/window/font.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

namespace editor {
namespace {

using support::Align;
using support::Canvas;
using support::Colour;
using support::grouped;
namespace theme = support::theme;

// How much of a colour, out of 255, is mixed into what lies behind it.
constexpr unsigned disabled_share = 90;
constexpr unsigned hover_share = 36;
constexpr unsigned surround_share = 80;
constexpr unsigned preview_share = 110;
constexpr unsigned key_name_share = 185;

/// Beyond 1 : 4,096 the digits would not fit, so the zoom is written as a power of two.
constexpr int most_shift_in_digits = 12;

/// The cell that a click would change.
std::optional<cw::Position> cell_under_pointer(const Editor& editor, std::optional<Point> pointer) {
    const View& view = editor.view();
    const bool editable = pointer && view.area().contains(*pointer) && view.shift() == 0 &&
                          editor.universe().contains(view.cell_at(*pointer));
    return editable ? std::optional(view.cell_at(*pointer)) : std::nullopt;
}

void draw_board(Canvas& canvas, const Editor& editor) {
    const View& view = editor.view();
    const cw::life::AnyRule& rule = editor.universe().rule();
    const bool colourful = support::is_colourful(rule);
    const support::Palette palette = colourful ? support::Palette(rule.colours()) : support::Palette();
    support::Blocks blocks = view.blocks();
    if (const auto& bounds = editor.universe().bounds()) {
        // Most rules have a dark background, beside which the usual surround would glare.
        canvas.fill(view.area(), support::mix(palette.cells[0], theme::beyond_edge, colourful ? surround_share : 255));
        blocks = overlap(blocks, support::blocks_over({}, bounds->extent, view.shift()));
    }
    const Rect rect = view.rect_of(blocks);
    draw_cells(canvas, view.area(), {rect.x, rect.y}, view.pixels(), editor.universe().shade(blocks), palette);
}

void draw_stamp(Canvas& canvas, const Editor& editor, cw::Position hovered) {
    const View& view = editor.view();
    const int line = view.pixels() >= support::least_pixels_with_lines ? 1 : 0;
    const Placement stamp = editor.place_stamp(hovered);
    const Colour colour =
        editor.universe().has_two_states()
            ? theme::stamp
            : support::mix(editor.universe().rule().colours()[editor.pen_state()], theme::quiet_text, preview_share);
    for (const cw::Position cell : stamp.cells) {
        const Rect rect = view.rect_of(overlap(view.blocks(), {cell, {1, 1}, 0}));
        canvas.fill(overlap({rect.x + line, rect.y + line, rect.width - line, rect.height - line}, view.area()),
                    stamp.fits ? colour : theme::refused_stamp);
    }
}

void draw_button(Canvas& canvas, const Editor& editor, const Controls& controls, const Button& button) {
    const Layout& layout = controls.layout();
    const bool enabled = !button.action || editor.can(*button.action);
    const bool chosen = button.action ? button.action == Action::pen && editor.stamp_name().empty()
                                      : button.label == editor.stamp_name();
    Colour background = button.action == Action::start  ? theme::start
                        : button.action == Action::stop ? theme::stop
                                                        : theme::button;
    background = chosen    ? theme::accent
                 : enabled ? background
                           : support::mix(theme::panel, theme::button, disabled_share);
    if (enabled && controls.pointer() && button.rect.contains(*controls.pointer())) {
        background = support::mix(background, theme::text, hover_share);
    }
    const Colour foreground =
        chosen ? theme::bar : support::mix(background, theme::text, enabled ? 255 : disabled_share);
    canvas.fill_rounded(button.rect, layout.scaled(7), background);

    Rect label = button.rect.inset(layout.scaled(3));
    const int size = layout.scaled(layout.toolbar.contains(label.centre()) ? 15 : 11);
    if (!button.key_name.empty()) {
        const int height = label.height * 2 / 5;
        label.height -= height;
        draw_text(canvas, {label.x, label.bottom() - layout.scaled(1), label.width, height}, button.key_name,
                  {layout.scaled(9), support::mix(background, foreground, key_name_share), Align::centre});
        label.y += layout.scaled(1);
    }
    draw_text(canvas, label, button.label, {size, foreground, Align::centre});
}

void draw_readouts(Canvas& canvas, const Editor& editor, const Layout& layout) {
    const View& view = editor.view();
    const auto population = editor.universe().population();
    draw_readout(canvas, layout.generation, "Generation", grouped(editor.universe().generation()));
    draw_readout(canvas, layout.population, "Population", population ? grouped(*population) : "2^64 or more");
    draw_readout(canvas, layout.speed, "Steps a second", grouped(editor.speed()));
    draw_readout(canvas, layout.zoom, "Zoom",
                 view.shift() == 0 ? fmt::format("{} : 1", view.pixels())
                 : view.shift() <= most_shift_in_digits
                     ? fmt::format("1 : {}", grouped(std::uint64_t{1} << view.shift()))
                     : fmt::format("1 : 2^{}", view.shift()));
}

void draw_state_chooser(Canvas& canvas, const Editor& editor, const Layout& layout) {
    const std::vector<Colour> colours = editor.universe().rule().colours();
    const std::uint8_t pen = editor.pen_state();
    const int border = layout.scaled(2);
    draw_readout(canvas, layout.pen_state, "Pen's state", std::to_string(pen));
    canvas.fill_rounded(layout.pen_colour, layout.scaled(7), theme::text);
    canvas.fill_rounded(layout.pen_colour.inset(border), layout.scaled(5), colours[pen]);
    for (std::size_t state = 0; state < colours.size(); ++state) {
        canvas.fill(layout.swatches[state], colours[state]);
    }
    canvas.fill(layout.swatches[pen].inset(-border), theme::text);
    canvas.fill(layout.swatches[pen], theme::bar);
    canvas.fill(layout.swatches[pen].inset(1), colours[pen]);
}

std::string hint(const Editor& editor, Rates rates) {
    if (editor.is_running() && rates.frames > 0) {
        return fmt::format("Running at {} steps and {:.0f} frames a second",
                           grouped(static_cast<std::uint64_t>(std::llround(rates.generations))), rates.frames);
    }
    if (editor.view().shift() > 0) {
        return "Drag to pan. Zoom in with the wheel to draw.";
    }
    return fmt::format("{}. Right-drag to pan, and turn the wheel to zoom.",
                       editor.stamp_name().empty() ? "Click or drag to draw" : "Click to stamp");
}

std::string description(const Editor& editor, std::optional<cw::Position> hovered) {
    const auto& bounds = editor.universe().bounds();
    const std::string cell = !hovered                             ? ""
                             : editor.universe().has_two_states() ? to_string(*hovered)
                                                                  : fmt::format("{} in state {}", to_string(*hovered),
                                                                                editor.universe().state(*hovered));
    return fmt::format("{}      {} on {}{}", cell, to_string(editor.universe().rule()),
                       bounds ? to_string(bounds->extent) + (bounds->torus ? ", a torus" : " cells") : "the plane",
                       editor.has_unsaved_edits() ? ", not saved" : "");
}

void draw_status(Canvas& canvas, const Editor& editor, const Layout& layout, std::optional<cw::Position> hovered,
                 Rates rates) {
    const Message& message = editor.message();
    const int size = layout.scaled(11);
    Rect room{size, layout.status.y, layout.status.width - 2 * size, layout.status.height};
    canvas.fill(layout.status, message.is_error ? theme::stop : theme::bar);
    if (!message.text.empty()) {
        draw_text(canvas, room, message.text, {size, message.is_error ? theme::text : theme::accent});
        return;
    }
    const std::string right = description(editor, hovered);
    draw_text(canvas, room, right, {size, theme::quiet_text, Align::right});
    room.width -= support::text_width(right, size) + size;
    draw_text(canvas, room, hint(editor, rates), {size, theme::quiet_text});
}

} // namespace

void draw(Canvas& canvas, const Editor& editor, const Controls& controls, Rates rates) {
    const Layout& layout = controls.layout();
    const auto hovered = cell_under_pointer(editor, controls.pointer());
    draw_board(canvas, editor);
    if (hovered) {
        draw_stamp(canvas, editor, *hovered);
    }
    canvas.fill(layout.toolbar, theme::bar);
    canvas.fill(layout.sidebar, theme::panel);
    draw_readouts(canvas, editor, layout);
    if (!layout.swatches.empty()) {
        draw_state_chooser(canvas, editor, layout);
    }
    for (const Button& button : layout.buttons) {
        draw_button(canvas, editor, controls, button);
    }
    draw_status(canvas, editor, layout, hovered, rates);
}

} // namespace editor
