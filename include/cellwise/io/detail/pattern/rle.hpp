// Run-length encoded patterns, with Golly's extensions.
#pragma once

#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/output.hpp>
#include <cellwise/io/detail/pattern/runs.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cellwise::io::detail {

inline bool is_rle_header(std::string_view line) {
    return (line.starts_with('x') || line.starts_with('X')) && trim(line.substr(1)).starts_with('=');
}

template <life::detail::AnyCells Cells>
class RleReader {
public:
    explicit RleReader(PatternInput& in) : in_(&in), runs_(in) {}

    Cells read() {
        while (in_->next_line()) {
            const std::string_view line = trim(in_->line());
            if (line.empty()) {
                continue;
            }
            if (line.starts_with('#')) {
                read_hash_line(line);
            } else if (part_ == RlePart::after_runs) {
                in_->add_comment(in_->line());
            } else if (is_plaintext_comment(line)) {
                in_->add_marked_comment(line);
            } else if (part_ == RlePart::before_header && is_rle_header(line)) {
                part_ = RlePart::before_runs;
                read_header(in_->take_end_comment(line));
            } else {
                part_ = RlePart::in_runs;
                read_runs(line);
            }
        }
        return runs_.finish(corner());
    }

private:
    enum class RlePart : std::uint8_t { before_header, before_runs, in_runs, after_runs };

    /// A ! normally ends the runs. But one that has words after it, where the header has promised cells and none have
    /// come yet, starts a comment.
    [[nodiscard]] bool is_plaintext_comment(std::string_view line) const {
        return line.starts_with('!') && (part_ == RlePart::before_header ||
                                         (part_ == RlePart::before_runs && line.size() > 1 && declared_.rows > 0));
    }

    void read_hash_line(std::string_view line) {
        const auto old_place = line.starts_with("#P") ? after_tag(line, "#P") : after_tag(line, "#R");
        const auto old_rule = after_tag(line, "#r");
        if (part_ == RlePart::after_runs) {
            in_->add_marked_comment(line);
        } else if (const auto settings = after_tag(line, "#CXRLE")) {
            read_extension(in_->take_end_comment(*settings));
        } else if (const auto place = PatternInput::position_if_any(old_place.value_or(""))) {
            corner_ = corner_.value_or(*place);
        } else if (old_rule && old_rule->find(' ') == std::string_view::npos) {
            in_->set_rule(*old_rule);
        } else {
            in_->read_marked_line(line);
        }
    }

    /// Calls `visit(key, value)` for each pair in "x = 3, y = 3, rule = B3/S23:T9,9". A value ends at the next key.
    template <class Visit>
    static void for_each_setting(std::string_view text, Visit visit) {
        constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        std::string_view key;
        const auto finish = [&](std::string_view value) {
            visit(lower_case(key), trim(value.substr(0, value.find_last_not_of(" \t,;") + 1)));
        };
        for (std::size_t equals = text.find('='); equals != std::string_view::npos; equals = text.find('=')) {
            const std::string_view before = trim(text.substr(0, equals));
            const std::size_t start = before.find_last_not_of(letters) + 1;
            if (key.starts_with('r') && before.starts_with("MAP")) { // A MAP rule is base64, so it may end in =.
                break;
            }
            finish(before.substr(0, start));
            key = before.substr(start);
            text.remove_prefix(equals + 1);
        }
        finish(text);
    }

    void read_extension(std::string_view settings) {
        for_each_setting(settings, [this](const std::string& key, std::string_view value) {
            if (key == "pos") {
                corner_ = in_->position(value);
            } else if (key == "gen") {
                in_->set_generation(value);
            }
        });
    }

    void read_header(std::string_view line) {
        for_each_setting(line, [this](const std::string& key, std::string_view value) {
            if (key == "x" || key == "y") {
                const auto size = in_->number<std::int64_t>(value, key == "x" ? "the width" : "the height");
                const std::uint64_t side = longest_run_side(in_->limits());
                if (size > 0 && static_cast<std::uint64_t>(size) > side) {
                    in_->fail_limit(value, "the declared size is too large", "rle_side", side);
                }
                (key == "x" ? declared_.cols : declared_.rows) = size;
            } else if (key.starts_with('r')) {
                in_->set_rule(value);
            }
        });
    }

    void read_runs(std::string_view line) {
        for (; !line.empty(); line.remove_prefix(1)) {
            const char c = line.front();
            if (c == 'o' || c == 'A') {
                runs_.add_cells(line, 1);
            } else if (c == 'b' || c == '.') {
                runs_.skip_cells(line);
            } else if (is_digit(c)) {
                runs_.add_digit(line);
            } else if (c == '$') {
                runs_.end_rows(line);
            } else if (c == '!') {
                finish_runs(trim(line.substr(1)));
                return;
            } else if (c == '#' && line.find_first_not_of("#0123456789bo$!.") != std::string_view::npos) {
                in_->add_marked_comment(line);
                return;
            } else if (c != ' ' && c != '\t') {
                read_state(line);
            }
        }
    }

    /// Leaves `line` at the state's last letter. Some collections mark cells of interest with p to y, which are in
    /// state 1 unless they begin a two-letter state.
    void read_state(std::string_view& line) {
        const char c = line.front();
        if (const unsigned state = state_letter(line, 0); state != 0) {
            runs_.add_cells(line, state);
        } else if (c < 'p' || c > 'y') {
            in_->fail_character(line, "a count, b, o, $ or ! in RLE");
        } else if (const unsigned last = state_letter(line, 1); last != 0) {
            runs_.add_cells(line, state_letters * static_cast<unsigned>(c - 'p' + 1) + last);
            line.remove_prefix(1);
        } else {
            runs_.add_cells(line, 1);
        }
    }

    void finish_runs(std::string_view rest) {
        part_ = RlePart::after_runs;
        runs_.drop_count();
        if (rest.starts_with('#')) {
            in_->add_marked_comment(rest);
        } else if (!rest.empty()) {
            in_->add_comment(rest);
        }
    }

    /// On a bounded grid Golly centres the declared size, or starts in the grid's corner if that size is 0 or too
    /// large.
    [[nodiscard]] Position corner() const {
        const std::optional<Bounds> bounds = in_->saved_bounds();
        if (corner_ || !bounds) {
            return corner_.value_or(Position{});
        }
        const Extent grid = bounds->extent;
        const bool usable =
            declared_.rows > 0 && declared_.rows <= grid.rows && declared_.cols > 0 && declared_.cols <= grid.cols;
        return grid_corner(usable ? declared_ : grid);
    }

    PatternInput* in_;
    RunReader<Cells> runs_;
    RlePart part_ = RlePart::before_header;
    Extent declared_;
    std::optional<Position> corner_;
};

template <class Cells>
void check_rle_size(const Cells& cells, const Limits& limits) {
    const Extent size = cells.occupied().bounding_box().extent;
    if (static_cast<std::uint64_t>((std::max)(size.rows, size.cols)) > limits.rle_side) {
        fail_limit("a " + to_string(size) + " pattern is too large for RLE, so write macrocell (.mc)", "rle_side",
                   limits.rle_side);
    }
    check_listable(cells, "RLE", limits);
}

/// `Cells` is `LiveCells` or `StateCells`.
template <class Cells>
void write_rle(const Cells& cells, const FileHeading& file, PatternOutput& out) {
    using cellwise::detail::message;
    const auto [corner, size] = cells.occupied().bounding_box();
    const std::string& generation = file.generation;
    // Golly reads this line only if it is the first.
    if (corner != Position{} || file.bounds || generation != "0") {
        out.line(message({"#CXRLE Pos=", corner.col, ",", corner.row}) +
                 (generation == "0" ? "" : " Gen=" + generation));
    }
    write_hash_comments(file, out);
    out.line(message({"x = ", size.cols, ", y = ", size.rows, ", rule = ", file.rule}));

    constexpr std::size_t longest_line = 70; // the format's own limit
    std::string line;
    const auto put = [&](std::uint64_t count, char tag, char prefix = 0) {
        const std::size_t before = line.size();
        if (count > 1) {
            append_number(line, count);
        }
        if (prefix != 0) {
            line += prefix;
        }
        if (count > 0) {
            line += tag;
        }
        if (line.size() > longest_line) {
            out.line(std::string_view(line).substr(0, before));
            line.erase(0, before);
        }
    };
    std::uint64_t at_row = 0;
    std::uint64_t at_col = 0;
    const bool lettered = file.states > 2;
    cells.for_each_run([&](std::uint64_t row, std::uint64_t col, std::uint64_t length, unsigned state) {
        put(row - at_row, '$');
        put(row == at_row ? col - at_col : col, lettered ? '.' : 'b');
        const unsigned group = (state - 1) / state_letters;
        put(length, lettered ? static_cast<char>('A' + (state - 1) % state_letters) : 'o',
            static_cast<char>(group == 0 ? 0 : 'p' + group - 1));
        at_row = row;
        at_col = col + length;
    });
    put(1, '!');
    out.line(line);
}

} // namespace cellwise::io::detail
