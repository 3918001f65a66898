// The editor's state, and all that can be done to it. It knows nothing of buttons or windows.
#pragma once

#include "life_editor/files.hpp"
#include "life_editor/history.hpp"
#include "life_editor/speed_controller.hpp"
#include "life_editor/universe.hpp"
#include "life_editor/view.hpp"

#include <cellwise/life/catalogue.hpp>
#include <cellwise/random.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editor {

enum class Action : std::uint8_t {
    start,
    stop,
    step,
    clear,
    random,
    undo,
    redo,
    save,
    quit,
    slower,
    faster,
    zoom_out,
    zoom_in,
    fit,
    pen,
    turn,
    mirror,
    previous_state,
    next_state
};

struct Options {
    /// The file that the pattern came from, if any.
    std::filesystem::path source{};
    /// Where Quit keeps unsaved work.
    std::filesystem::path recovery_folder{};
    std::int64_t seed = 0;
    /// Where the rule's file was looked for.
    Folders rule_folders{};
};

/// What the status line says.
struct Message {
    std::string text{};
    bool is_error = false;
};

struct Placement {
    /// The stamp's cells, less any that are beyond the edge.
    std::vector<cw::Position> cells{};
    /// False if a cell is beyond the edge, or the stamp is larger than a torus, on which it would overlap itself.
    bool fits = true;
};

/// No action throws: a failure stops the run and becomes the message.
class Editor {
public:
    /// Throws as `Universe` does.
    Editor(const cw::io::AnyPatternFile& file, const Options& options);

    [[nodiscard]] const Universe& universe() const { return universe_; }
    [[nodiscard]] View& view() { return view_; }
    [[nodiscard]] const View& view() const { return view_; }
    [[nodiscard]] std::uint64_t speed() const { return speed_.speed(); }
    [[nodiscard]] bool is_running() const { return running_; }
    [[nodiscard]] bool has_quit() const { return has_quit_; }
    /// Running generations is not an edit, since they can be run again.
    [[nodiscard]] bool has_unsaved_edits() const { return revision_ != saved_revision_; }
    [[nodiscard]] const Message& message() const { return message_; }

    [[nodiscard]] bool can(Action action) const;
    /// Does nothing unless `can(action)`.
    void perform(Action action);

    /// Runs the generations that are due after `elapsed`, and returns how many.
    std::uint64_t tick(Seconds elapsed);

    /// The state that the pen, stamps and Random give to cells. Under a two-state rule it is always 1.
    [[nodiscard]] std::uint8_t pen_state() const { return pen_state_; }
    /// Does nothing for a state that the rule does not have.
    void choose_state(int state);

    /// The built-in pattern that `press` stamps, or empty for the pen.
    [[nodiscard]] const std::string& stamp_name() const { return stamp_name_; }
    void choose_stamp(std::string_view name);
    /// Where the stamp would go after a press on `cell`. With the pen, it has no cells.
    [[nodiscard]] Placement place_stamp(cw::Position cell) const;

    /// Stamps, unless the stamp does not fit. With the pen, it starts a stroke that gives every cell on its way the
    /// pen's state, or state 0 if this cell already has the pen's. A run waits until the stroke ends, and Undo takes
    /// back the whole stroke.
    void press(cw::Position cell);
    void drag(cw::Position cell);
    void release() { stroke_.reset(); }

private:
    struct Stroke {
        cw::Position last;
        std::uint8_t state = 1;
    };

    void report_failure(const std::function<void()>& change);
    void apply(Action action);
    [[nodiscard]] UndoState current_state() const { return {universe_.snapshot(), revision_}; }
    void begin_edit();
    void restore(const UndoState& state);
    void randomise();
    void fit();
    [[nodiscard]] cw::io::AnyPatternFile to_file() const;
    void quit();

    Universe universe_;
    std::vector<std::string> comments_;
    std::string generation_offset_;
    SaveTarget save_target_;
    std::filesystem::path recovery_folder_;
    Folders rule_folders_;
    cw::PythonRandom rng_;
    History history_;
    View view_;
    SpeedController speed_;
    Message message_;
    std::string stamp_name_;
    cw::life::Pattern stamp_;
    std::uint8_t pen_state_ = 1;
    std::optional<Stroke> stroke_;
    std::uint64_t revision_ = 0;
    std::uint64_t saved_revision_ = 0;
    std::uint64_t revisions_made_ = 0;
    bool running_ = false;
    /// Whether the start of this run is in the history, for Undo to go back to.
    bool run_is_in_history_ = false;
    /// The revision for which Quit failed to write a recovery file. A second Quit then discards it.
    std::optional<std::uint64_t> unrecoverable_revision_;
    bool has_quit_ = false;
};

} // namespace editor
