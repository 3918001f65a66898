#include "life_editor/controls.hpp"

#include <algorithm>
#include <iterator>

namespace editor {

using support::Event;

namespace {

/// How far an arrow key pans, in pixels at the usual size.
constexpr int pan_stride = 80;

/// The buttons' symbols share a key with another on most keyboards. Both work, so Shift is not needed.
int button_key(int typed) {
    switch (typed) {
    case ',': return '<';
    case '.': return '>';
    case '=': return '+';
    case '_': return '-';
    default: return typed;
    }
}

} // namespace

Controls::Controls(Editor& editor, support::Size window)
    : editor_(editor), layout_(window, editor.universe().rule().state_count()) {
    editor_.view().resize(layout_.board);
    editor_.perform(Action::fit);
}

void Controls::resize(support::Size window) {
    layout_ = Layout(window, editor_.universe().rule().state_count());
    editor_.view().resize(layout_.board);
}

void Controls::handle(const Event& event) {
    switch (event.kind) {
    case Event::Kind::press: press(event); break;
    case Event::Kind::move: move(event.at); break;
    case Event::Kind::release: release(event.at); break;
    case Event::Kind::leave: pointer_.reset(); break;
    case Event::Kind::wheel:
        if (drag_ != Drag::stroke && layout_.board.contains(event.at)) {
            editor_.view().zoom(event.notches, event.at);
        }
        break;
    case Event::Kind::key: type(event); break;
    case Event::Kind::close: editor_.perform(Action::quit); break;
    case Event::Kind::exposed: break;
    }
}

void Controls::press(const Event& event) {
    editor_.release();
    pointer_ = anchor_ = event.at;
    if (!layout_.board.contains(event.at)) {
        drag_ = event.secondary ? Drag::none : Drag::button;
        const auto swatch = std::ranges::find_if(layout_.swatches, [&](Rect rect) { return rect.contains(event.at); });
        if (swatch != layout_.swatches.end()) {
            editor_.choose_state(static_cast<int>(swatch - layout_.swatches.begin()));
        }
    } else if (event.secondary || event.shift || editor_.view().shift() > 0) { // Zoomed out, a pixel is many cells.
        drag_ = Drag::pan;
    } else {
        drag_ = Drag::stroke;
        editor_.press(editor_.view().cell_at(event.at));
    }
}

void Controls::move(Point to) {
    pointer_ = to;
    if (drag_ == Drag::pan) {
        editor_.view().pan({to.x - anchor_.x, to.y - anchor_.y});
        anchor_ = to;
    } else if (drag_ == Drag::stroke) {
        const Rect board = layout_.board;
        editor_.drag(editor_.view().cell_at({std::max(board.x, std::min(to.x, board.right() - 1)),
                                             std::max(board.y, std::min(to.y, board.bottom() - 1))}));
    }
}

void Controls::release(Point at) {
    move(at);
    editor_.release();
    const Button* button = layout_.button_at(at);
    if (std::exchange(drag_, Drag::none) != Drag::button || button == nullptr || !button->rect.contains(anchor_)) {
        return;
    }
    if (button->action) {
        editor_.perform(*button->action);
    } else {
        editor_.choose_stamp(button->label);
    }
}

void Controls::type(const Event& event) {
    const int stride = layout_.scaled(pan_stride);
    switch (event.key) {
    case support::key::left: editor_.view().pan({stride, 0}); return;
    case support::key::right: editor_.view().pan({-stride, 0}); return;
    case support::key::up: editor_.view().pan({0, stride}); return;
    case support::key::down: editor_.view().pan({0, -stride}); return;
    case ' ': editor_.perform(editor_.is_running() ? Action::stop : Action::start); return;
    case 'p': next_stamp(event.shift ? -1 : 1); return;
    case 'z': editor_.perform(event.shift ? Action::redo : Action::undo); return;
    default: break;
    }
    if (event.key >= '0' && event.key <= '9') {
        editor_.choose_state(event.key - '0');
    }
    if (event.control && event.key == 'c') {
        return; // Ctrl-C usually means Copy, so it must not clear the cells.
    }
    for (const Button& button : layout_.buttons) {
        if (button.action && button.key == button_key(event.key)) {
            editor_.perform(*button.action);
        }
    }
}

void Controls::next_stamp(int step) {
    const auto names = cw::life::pattern_names();
    const auto count = std::ssize(names);
    const auto present = std::ranges::find(names, editor_.stamp_name()) - names.begin();
    const auto next = present == count && step > 0 ? 0 : (present + step + count) % count;
    editor_.choose_stamp(names.begin()[next]);
}

} // namespace editor
