#include "life_editor/editor.hpp"
#include "support/life/rules.hpp"

#include <cellwise/life/soup.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>

namespace editor {

Editor::Editor(const cw::io::AnyPatternFile& file, const Options& options)
    : universe_(file), comments_(file.comments), generation_offset_(file.generation_offset),
      save_target_(options.source), recovery_folder_(options.recovery_folder), rule_folders_(options.rule_folders),
      rng_(options.seed) {}

bool Editor::can(Action action) const {
    switch (action) {
    case Action::start: return !running_;
    case Action::stop: return running_;
    case Action::undo: return history_.can_undo();
    case Action::redo: return history_.can_redo();
    case Action::slower: return speed_.can_slow_down();
    case Action::faster: return speed_.can_speed_up();
    case Action::turn:
    case Action::mirror: return !stamp_name_.empty();
    case Action::previous_state: return pen_state_ > 0;
    case Action::next_state: return pen_state_ + 1 < universe_.rule().state_count();
    default: return true;
    }
}

void Editor::perform(Action action) {
    if (can(action)) {
        release();
        message_ = {};
        report_failure([&] { apply(action); });
    }
}

void Editor::report_failure(const std::function<void()>& change) {
    try {
        change();
        return;
    } catch (const std::bad_alloc&) {
        message_ = {"There is not enough memory for that", true};
    } catch (const std::exception& error) {
        message_ = {fmt::format("Failed: {}", error.what()), true};
    }
    running_ = false;
    release();
}

void Editor::apply(Action action) {
    switch (action) {
    case Action::start:
        running_ = true;
        run_is_in_history_ = false;
        break;
    case Action::stop: running_ = false; break;
    case Action::step:
        running_ = false;
        history_.remember(current_state());
        universe_.advance(1);
        break;
    case Action::clear:
        running_ = false;
        begin_edit();
        universe_.clear();
        break;
    case Action::random: randomise(); break;
    case Action::undo: restore(history_.undo(current_state())); break;
    case Action::redo: restore(history_.redo(current_state())); break;
    case Action::save:
        message_ = {"Saved as " + saved_name(save_target_.save(to_file()), universe_.rule(), rule_folders_)};
        saved_revision_ = revision_;
        break;
    case Action::quit: quit(); break;
    case Action::slower: speed_.slow_down(); break;
    case Action::faster: speed_.speed_up(); break;
    case Action::zoom_out: view_.zoom(-1, view_.area().centre()); break;
    case Action::zoom_in: view_.zoom(1, view_.area().centre()); break;
    case Action::fit: fit(); break;
    case Action::pen: stamp_name_.clear(); break;
    case Action::turn: stamp_ = stamp_.rotated(); break;
    case Action::mirror: stamp_ = stamp_.flipped_left_right(); break;
    case Action::previous_state: choose_state(pen_state_ - 1); break;
    case Action::next_state: choose_state(pen_state_ + 1); break;
    }
}

std::uint64_t Editor::tick(Seconds elapsed) {
    const std::uint64_t before = universe_.generation();
    if (!running_ || stroke_) {
        return 0;
    }
    report_failure([&] {
        if (!std::exchange(run_is_in_history_, true)) {
            history_.remember(current_state());
            speed_.restart();
        }
        if (const std::uint64_t generations = speed_.due(elapsed); generations > 0) {
            const auto start = std::chrono::steady_clock::now();
            universe_.advance(generations);
            static_cast<void>(universe_.population()); // The frame shows it, so the time to count it belongs here.
            speed_.record(generations, std::chrono::steady_clock::now() - start);
        }
    });
    return universe_.generation() - before;
}

void Editor::choose_state(int state) {
    if (!universe_.has_two_states() && state >= 0 && state < universe_.rule().state_count()) {
        pen_state_ = static_cast<std::uint8_t>(state);
    }
}

void Editor::choose_stamp(std::string_view name) {
    report_failure([&] {
        stamp_ = cw::life::named_pattern(name);
        stamp_name_ = name;
        message_ = {};
    });
}

Placement Editor::place_stamp(cw::Position cell) const {
    if (stamp_name_.empty()) {
        return {};
    }
    const cw::life::Box box = stamp_.bounding_box();
    const cw::Position middle = box.corner + (box.extent.centre() - cw::Position{});
    const auto& bounds = universe_.bounds();
    Placement placement{.fits = !bounds ||
                                (box.extent.rows <= bounds->extent.rows && box.extent.cols <= bounds->extent.cols)};
    for (const cw::Position p : stamp_.cells()) {
        if (const auto landed = universe_.land(cell + (p - middle))) {
            placement.cells.push_back(*landed);
        } else {
            placement.fits = false;
        }
    }
    return placement;
}

void Editor::press(cw::Position cell) {
    if (!universe_.contains(cell)) {
        return;
    }
    message_ = {};
    report_failure([&] {
        const Placement stamp = place_stamp(cell);
        if (!stamp.fits) {
            const std::string size = to_string(stamp_.bounding_box().extent);
            message_ = {fmt::format("Not stamped: {} needs {} cells, and does not fit there", stamp_name_, size), true};
            return;
        }
        begin_edit();
        if (stamp_name_.empty()) {
            stroke_ = {cell, universe_.state(cell) == pen_state_ ? std::uint8_t{0} : pen_state_};
            universe_.set(cell, stroke_->state);
        }
        for (const cw::Position p : stamp.cells) {
            universe_.set(p, pen_state_);
        }
    });
}

void Editor::drag(cw::Position cell) {
    if (!stroke_) {
        return;
    }
    report_failure([&] {
        const cw::Position from = std::exchange(stroke_->last, cell);
        const cw::Offset way = cell - from;
        const std::int64_t length = std::max(std::abs(way.row), std::abs(way.col));
        for (std::int64_t i = 1; i <= length; ++i) {
            const double share = static_cast<double>(i) / static_cast<double>(length);
            const auto along = [&](std::int64_t whole) { return std::llround(share * static_cast<double>(whole)); };
            if (const cw::Position p = from + cw::Offset{along(way.row), along(way.col)}; universe_.contains(p)) {
                universe_.set(p, stroke_->state);
            }
        }
    });
}

void Editor::begin_edit() {
    history_.remember(current_state());
    revision_ = ++revisions_made_;
    run_is_in_history_ = false;
}

void Editor::restore(const UndoState& state) {
    running_ = false;
    universe_.restore(state.snapshot);
    revision_ = state.revision;
}

/// Fills a bounded board, or else the part of the plane that is in sight, up to a limit.
void Editor::randomise() {
    cw::life::Box box = universe_.occupied();
    if (!universe_.bounds()) {
        // A soup of 4096 x 4096 bits, or of 512 x 512 bytes, still runs at a full frame rate.
        const int longest_shift = support::runs_on_bits(universe_.rule()) ? 12 : 9;
        const std::int64_t longest = std::int64_t{1} << longest_shift;
        const auto side = [&](int pixels) {
            return std::clamp<std::int64_t>(
                std::int64_t{pixels / view_.pixels()} << std::min(view_.shift(), longest_shift), 1, longest);
        };
        box.extent = {side(view_.area().height), side(view_.area().width)};
        box.corner = view_.cell_at(view_.area().centre()) - (box.extent.centre() - cw::Position{});
    }
    cw::BitGrid soup = cw::life::soup(box.extent, rng_);
    begin_edit();
    universe_.replace(std::move(soup), box.corner, pen_state_);
}

void Editor::fit() {
    // A small board may fill the window. On the plane, a small pattern needs room around it to grow.
    constexpr int most_pixels_on_board = 96;
    constexpr int most_pixels_on_plane = 24;
    view_.fit(universe_.occupied(), universe_.bounds() ? most_pixels_on_board : most_pixels_on_plane);
}

cw::io::AnyPatternFile Editor::to_file() const {
    cw::io::AnyPatternFile file = universe_.to_file();
    file.comments = comments_;
    file.generation_offset = generation_offset_;
    return file;
}

void Editor::quit() {
    running_ = false;
    if (has_unsaved_edits() && universe_.population() != 0 && unrecoverable_revision_ != revision_) {
        try {
            const std::filesystem::path kept = keep_for_recovery(to_file(), recovery_folder_);
            message_ = {"Unsaved work is kept in " + saved_name(kept, universe_.rule(), rule_folders_)};
        } catch (const std::exception& error) {
            unrecoverable_revision_ = revision_;
            message_ = {fmt::format("Save, or Quit again to lose your work: {}", error.what()), true};
            return;
        }
    }
    has_quit_ = true;
}

} // namespace editor
