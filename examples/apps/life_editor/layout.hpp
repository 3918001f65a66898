// Where each part of the editor's window is.
#pragma once

#include "life_editor/editor.hpp"
#include "support/screen/canvas.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace editor {

/// The size at which the layout is not scaled.
inline constexpr support::Size usual_size{1200, 780};

struct Button {
    Rect rect;
    /// A button with no action chooses the stamp that its label names.
    std::optional<Action> action;
    std::string_view label;
    /// The key that does the same, and its name.
    int key = 0;
    std::string_view key_name{};
};

/// Everything grows with the window, so a full screen can be read from the back of a room.
struct Layout {
    /// Only a rule of more than two `states` gets the parts that choose one.
    Layout(support::Size window, int states);

    /// A length at the usual size, in pixels.
    [[nodiscard]] int scaled(int length) const;
    [[nodiscard]] const Button* button_at(Point pixel) const;

    support::Size size;
    Rect toolbar;
    Rect board;
    Rect sidebar;
    Rect status;
    Rect generation;
    Rect population;
    Rect speed;
    Rect zoom;
    /// The pen's state, as a number and as a colour.
    Rect pen_state;
    Rect pen_colour;
    /// One for each state.
    std::vector<Rect> swatches;
    std::vector<Button> buttons;
};

} // namespace editor
