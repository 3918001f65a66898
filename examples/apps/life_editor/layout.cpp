#include "life_editor/layout.hpp"
#include "support/screen/event.hpp"

#include <algorithm>
#include <iterator>

namespace editor {
namespace {

// The numbers in this file are lengths in pixels at the usual size.

/// Part `index` of `count` equal parts, from left to right.
Rect column(Rect row, int index, int count, int gap) {
    const auto edge = [&](int i) { return row.x + (row.width + gap) * i / count; };
    return {edge(index), row.y, edge(index + 1) - edge(index) - gap, row.height};
}

void add_toolbar(Layout& layout) {
    const Rect row = layout.toolbar.inset(layout.scaled(10));
    const int gap = layout.scaled(8);
    const int width = layout.scaled(108);
    const auto at = [&](int x) { return Rect{x, row.y, width, row.height}; };
    const auto from_left = [&](int index, int group) { return at(row.x + index * (width + gap) + group * 3 * gap); };
    layout.buttons = {
        {from_left(0, 0), Action::start, "Start", support::key::enter, "Enter"},
        {from_left(1, 0), Action::stop, "Stop", support::key::escape, "Esc"},
        {from_left(2, 0), Action::step, "Step", 'n', "N"},
        {from_left(3, 1), Action::clear, "Clear", 'c', "C"},
        {from_left(4, 1), Action::random, "Random", 'r', "R"},
        {from_left(5, 2), Action::undo, "Undo", 'z', "Z"},
        {from_left(6, 2), Action::redo, "Redo", 'y', "Y"},
        {at(row.right() - 2 * width - gap), Action::save, "Save", 's', "S"},
        {at(row.right() - width), Action::quit, "Quit", 'q', "Q"},
    };
}

void add_stamps(Layout& layout, Rect room) {
    const auto names = cw::life::pattern_names();
    const int count = static_cast<int>(std::ssize(names));
    const int gap = std::max(1, layout.scaled(4));
    const int pitch = std::min(layout.scaled(36), (room.height + gap) / ((count + 1) / 2));
    int index = 0;
    for (const std::string_view name : names) {
        const Rect row{room.x, room.y + index / 2 * pitch, room.width, pitch - gap};
        layout.buttons.push_back({column(row, index++ % 2, 2, gap), std::nullopt, name});
    }
}

/// In as few rows as leave each swatch at least as wide as it is high.
void add_swatches(Layout& layout, Rect room, int states) {
    int rows = 1;
    while (rows < states && (states + rows - 1) / rows * room.height > rows * room.width) {
        ++rows;
    }
    const int across = (states + rows - 1) / rows;
    for (int state = 0; state < states; ++state) {
        const auto edge = [&](int row) { return room.y + room.height * row / rows; };
        const int top = edge(state / across);
        layout.swatches.push_back(
            column({room.x, top, room.width, edge(state / across + 1) - top}, state % across, across, 0));
    }
}

void add_sidebar(Layout& layout, int states) {
    Rect room = layout.sidebar.inset(layout.scaled(12));
    const int gap = layout.scaled(6);
    const auto take_row = [&](int height, int space) {
        const Rect row{room.x, room.y, room.width, layout.scaled(height)};
        room.y += layout.scaled(height + space);
        room.height -= layout.scaled(height + space);
        return row;
    };
    layout.generation = take_row(50, 8);
    layout.population = take_row(50, 12);
    const Rect speed = take_row(46, 8);
    const Rect zoom = take_row(46, 16);
    const Rect tools = take_row(46, 8);
    layout.speed = column(speed, 0, 2, gap);
    layout.zoom = {zoom.x, zoom.y, column(zoom, 1, 5, gap).right() - zoom.x, zoom.height};
    const std::initializer_list<Button> buttons{
        {column(speed, 2, 4, gap), Action::slower, "Slower", '<', "<"},
        {column(speed, 3, 4, gap), Action::faster, "Faster", '>', ">"},
        {column(zoom, 2, 5, gap), Action::fit, "Fit", 'f', "F"},
        {column(zoom, 3, 5, gap), Action::zoom_out, "Out", '-', "-"},
        {column(zoom, 4, 5, gap), Action::zoom_in, "In", '+', "+"},
        {column(tools, 0, 3, gap), Action::pen, "Draw", 'd', "D"},
        {column(tools, 1, 3, gap), Action::turn, "Turn", 't', "T"},
        {column(tools, 2, 3, gap), Action::mirror, "Mirror", 'm', "M"},
    };
    layout.buttons.insert(layout.buttons.end(), buttons);
    if (states > 2) {
        const Rect pen = take_row(46, 6);
        layout.pen_colour = column(pen, 0, 5, gap);
        layout.pen_state = {column(pen, 1, 5, gap).x + gap, pen.y, pen.width * 2 / 5 - 2 * gap, pen.height};
        layout.buttons.push_back({column(pen, 3, 5, gap), Action::previous_state, "Prev", '[', "["});
        layout.buttons.push_back({column(pen, 4, 5, gap), Action::next_state, "Next", ']', "]"});
        add_swatches(layout, take_row(30, 8), states);
    }
    add_stamps(layout, room);
}

} // namespace

Layout::Layout(support::Size window, int states) : size(window) {
    toolbar = {0, 0, size.width, scaled(72)};
    status = {0, size.height - scaled(34), size.width, scaled(34)};
    sidebar = {size.width - scaled(300), toolbar.bottom(), scaled(300), status.y - toolbar.bottom()};
    board = {0, sidebar.y, sidebar.x, sidebar.height};
    add_toolbar(*this);
    add_sidebar(*this, states);
}

int Layout::scaled(int length) const {
    return std::min(length * size.width / usual_size.width, length * size.height / usual_size.height);
}

const Button* Layout::button_at(Point pixel) const {
    const auto found = std::ranges::find_if(buttons, [&](const Button& button) { return button.rect.contains(pixel); });
    return found != buttons.end() ? &*found : nullptr;
}

} // namespace editor
