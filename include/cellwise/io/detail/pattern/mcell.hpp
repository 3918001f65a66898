// MCell's .mcl format, as Golly reads it.
#pragma once

#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/runs.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cellwise::io::detail {

/// What follows `tag`. No space is needed, so that a line without one is not passed over as an unknown setting.
inline std::optional<std::string_view> mcell_field(std::string_view line, std::string_view tag) {
    return line.starts_with(tag) ? std::optional(trim(line.substr(tag.size()))) : std::nullopt;
}

template <life::detail::AnyCells Cells>
class McellReader {
public:
    explicit McellReader(PatternInput& in) : in_(&in), runs_(in) {}

    Cells read() {
        while (in_->next_line()) {
            const std::string_view line = trim(in_->line());
            if (const auto cells = mcell_field(line, "#L")) {
                read_runs(*cells);
            } else if (!line.empty()) {
                read_setting(line);
            }
        }
        check_game();
        if (!board_) {
            return runs_.finish({});
        }
        in_->set_bounds({*board_, wraps_});
        const Position corner = grid_corner(*board_);
        const Cells cells = runs_.finish(corner);
        // As in Golly, the runs start in the board's corner, and then move by half of the room that their bounding box
        // leaves. Blank rows or columns before the first cell can push them over the edge, where Golly loses them. So
        // in that case those blanks are left out.
        const life::Box box = cells.bounding_box();
        const Offset half_room{(board_->rows - box.extent.rows + 1) / 2, (board_->cols - box.extent.cols + 1) / 2};
        const bool fits = lies_within({box.corner + half_room, box.extent}, *board_);
        return cells.translated(fits ? half_room : half_room + (corner - box.corner));
    }

private:
    /// How the "Rules table" of MCell's HistoricalLife begins, and how that of Conway's rule does.
    static constexpr std::string_view history_table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    static constexpr std::string_view life_table = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

    void read_setting(std::string_view line) {
        if (const auto game = mcell_field(line, "#GAME")) {
            game_ = *game;
        } else if (const auto rule = mcell_field(line, "#RULE")) {
            read_rule(*rule);
        } else if (const auto name = mcell_field(line, "#GOLLY")) {
            if (!name->empty() && !rule_is_known_) {
                in_->set_rule(*name);
                rule_is_known_ = true;
            }
        } else if (const auto size = mcell_field(line, "#BOARD")) {
            read_board(*size);
        } else if (const auto wrap = mcell_field(line, "#WRAP")) {
            wraps_ = in_->number<int>(*wrap, "#WRAP's 0 or 1") != 0;
        } else if (after_tag(line, "#D") || after_tag(line, "#d")) {
            in_->add_comment(line.substr(2));
        } else if (!starts_with_marker(line)) {
            in_->fail(line, {"each line of an MCell file must start with #, and a line of cells with #L"});
        } // As in Golly, other settings are ignored.
    }

    /// As in Golly, the first rule counts. A long one goes on in further #RULE lines.
    void read_rule(std::string_view rule) {
        if (in_->has_rule()) {
            return;
        }
        if (rule.starts_with(history_table)) {
            in_->set_implied_rule("LifeHistory", rule);
            has_marked_history_ = rule.substr(history_table.size()).starts_with(',');
            rule_is_known_ = true;
        } else if (rule.starts_with(life_table)) {
            in_->set_implied_rule("B3/S23", rule);
            rule_is_known_ = true;
        } else {
            in_->set_rule(rule);
        }
    }

    void read_board(std::string_view size) {
        const std::size_t cross = size.find_first_of("xX");
        if (cross == std::string_view::npos) {
            in_->fail(size, {"expected the board's size in a form such as 300x200, not ", quote(size)});
        }
        const auto cols = in_->number<int>(trim(size.substr(0, cross)), "the board's width");
        const auto rows = in_->number<int>(trim(size.substr(cross + 1)), "the board's height");
        if (rows == 0 && cols == 0) {
            board_.reset();
        } else if (rows <= 0 || cols <= 0) {
            in_->fail(size, {"the board is ", quote(size), "; only a board with rows and columns is supported"});
        } else {
            board_ = Extent{rows, cols};
        }
    }

    /// The rules of other games can look like these, and mean something else.
    void check_game() const {
        const std::string game = lower_case(game_);
        if (rule_is_known_ || in_->has_fixed_rule() || game.empty() || game == "life") {
            return;
        }
        if (game != "generations" && game != "larger than life") {
            in_->fail(game_, {"this is MCell's game ", quote(game_),
                              "; only Life, Generations and Larger than Life are supported, or a #GOLLY rule"});
        }
        if (!in_->has_rule()) {
            in_->fail(game_, {"MCell's game ", quote(game_), " needs a #RULE line"});
        }
    }

    void read_runs(std::string_view line) {
        for (; !line.empty(); line.remove_prefix(1)) {
            const char c = line.front();
            if (is_digit(c)) {
                runs_.add_digit(line);
            } else if (c == '.') {
                runs_.skip_cells(line);
            } else if (c == '$') {
                runs_.end_rows(line);
            } else if (c != ' ' && c != '\t') {
                const unsigned group = c >= 'a' && c <= 'j' ? static_cast<unsigned>(c - 'a' + 1) : 0;
                const std::size_t last = group == 0 ? 0 : 1;
                if (state_letter(line, last) == 0) {
                    in_->fail_character(line, "a count, ., $ or a state from A to jO in an MCell file");
                }
                const unsigned state = renumbered(state_letters * group + state_letter(line, last));
                runs_.add_cells(line, state > 1 && states_are_ages() ? 1 : state);
                line.remove_prefix(last);
            }
        }
    }

    /// The HistoricalLife that has marked cells numbers them otherwise than LifeHistory does.
    [[nodiscard]] unsigned renumbered(unsigned state) const {
        return !has_marked_history_ ? state : state == 3 ? 5 : state == 5 ? 3 : state == 8 ? 4 : state;
    }

    /// In its game Life, MCell may colour a live cell by its age, and saves that as its state.
    bool states_are_ages() {
        if (!states_are_ages_) {
            states_are_ages_ = lower_case(game_) == "life" && in_->has_rule() && !rule_is_known_ &&
                               !in_->keeps_odd_states() && in_->resolve_rule().states == 2;
        }
        return *states_are_ages_;
    }

    PatternInput* in_;
    RunReader<Cells> runs_;
    std::string_view game_;
    std::optional<Extent> board_;
    bool wraps_ = false;
    bool rule_is_known_ = false; // whatever the game
    bool has_marked_history_ = false;
    std::optional<bool> states_are_ages_; // decided at the first state above 1
};

} // namespace cellwise::io::detail
