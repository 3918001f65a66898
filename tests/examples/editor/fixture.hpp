// An editor with a simulated mouse and keyboard, whose files go to a scratch folder.
#pragma once

#include "life_editor/controls.hpp"
#include "life_editor/drawing.hpp"
#include "life_editor/editor.hpp"
#include "support/compiled/pattern_file.hpp"
#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/life/soup.hpp>

#include <algorithm>

using cw::life::Pattern;
using editor::Action;
using support::Event;
using support::Point;

struct Fixture {
    explicit Fixture(const cw::io::AnyPatternFile& file = {}, const std::string& source = "work.rle")
        : editor(file, {.source = scratch / source,
                        .recovery_folder = scratch / "recovery",
                        .rule_folders = {scratch.folder()}}) {}

    [[nodiscard]] Pattern cells() const { return editor.universe().to_file().pattern.occupied(); }

    /// The middle of a cell that is in sight.
    [[nodiscard]] Point pixel_of(cw::Position cell) const { return editor.view().rect_of({cell, {1, 1}, 0}).centre(); }

    void drag(Point from, Point to, bool secondary = false) {
        controls.handle({.kind = Event::Kind::press, .at = from, .secondary = secondary});
        controls.handle({.kind = Event::Kind::move, .at = to});
        controls.handle({.kind = Event::Kind::release, .at = to, .secondary = secondary});
    }
    void click(cw::Position cell) { drag(pixel_of(cell), pixel_of(cell)); }
    [[nodiscard]] Point button(std::string_view label) const {
        const auto& buttons = controls.layout().buttons;
        const auto found = std::ranges::find(buttons, label, &editor::Button::label);
        REQUIRE(found != buttons.end());
        return found->rect.centre();
    }
    void push(std::string_view label) { drag(button(label), button(label)); }
    void type(int key) { controls.handle({.kind = Event::Kind::key, .key = key}); }

    [[nodiscard]] support::Canvas picture() const {
        support::Canvas canvas(controls.layout().size);
        draw(canvas, editor, controls);
        return canvas;
    }

    Scratch scratch;
    editor::Editor editor;
    editor::Controls controls{editor, editor::usual_size};
};
