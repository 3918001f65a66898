// Heat maps and arrows for a terminal.
#pragma once

#include <cellwise/io/detail/picture/field.hpp>
#include <cellwise/io/detail/picture/text_style.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace cellwise::io::detail::picture {

inline constexpr std::array<std::string_view, 5> arrow_glyphs{"↑", "↓", "→", "←", " "};
inline constexpr std::array<std::string_view, 5> shade_glyphs{"·", "░", "▒", "▓", "█"};

inline std::string_view shade_glyph(Shade shade) {
    return shade == wall_shade  ? "#"
           : shade == nan_shade ? "?"
                                : shade_glyphs[shade * shade_glyphs.size() / (top_shade + 1)];
}

/// Draws a field in the richest of three ways that fits: numbers, symbols or bare shades.
class TextMap {
public:
    TextMap(Screen& screen, const Field& field, const Grid<Direction>* policy, const HeatMapOptions& options)
        : screen_(screen), field_(field), policy_(policy), options_(options), count_(field.blocks.count) {}

    void draw() {
        screen_.caption(options_.title, "1");
        if (!has_cells(count_)) {
            screen_.caption("no cells");
            return;
        }
        const std::size_t room = screen_.columns() / static_cast<std::size_t>(count_.cols);
        const bool table = draw_table(room);
        if (!table && room >= 2) {
            draw_symbols();
        } else if (!table) {
            draw_half_blocks();
        }
        if (screen_.has_colour() || (!table && policy_ == nullptr)) {
            draw_bar();
        }
        screen_.caption(options_.x_label.empty() ? "" : "across: " + options_.x_label);
        screen_.caption(options_.y_label.empty() ? "" : "down: " + options_.y_label);
        screen_.caption(field_.note());
    }

private:
    [[nodiscard]] bool has_letters() const { return !options_.letters.empty() && field_.blocks.exact(); }
    [[nodiscard]] std::string letter(Position p) const {
        return has_letters() ? std::string{letter_at(options_, p)} : "";
    }

    [[nodiscard]] std::string arrow(Position p) const {
        if (policy_ == nullptr) {
            return "";
        }
        return std::string(
            arrow_glyphs[static_cast<std::size_t>(commonest_direction(*policy_, field_.blocks, p, options_))]);
    }

    /// A letter and an arrow, with a space between them if there are both.
    [[nodiscard]] std::string symbols(Position p) const {
        const std::string both = letter(p) + " " + arrow(p);
        return std::string(trim(both));
    }

    /// Draws one line of the picture from `cell(p)`.
    template <class Cell>
    void draw_line(std::int64_t row, Cell cell) {
        for (Position p{row, 0}; p.col < count_.cols; ++p.col) {
            screen_.put(cell(p), screen_.has_colour() ? screen_.on(field_.shades[p]) : "");
        }
        screen_.end_line();
    }

    /// In colour, which shows where a cell ends, its symbols go above its number. Otherwise they go before it.
    bool draw_table(std::size_t room) {
        if (!field_.blocks.exact() || room < 2) {
            return false;
        }
        std::size_t digits = 1;
        for (const Position p : count_.positions()) {
            digits = std::max(digits, field_.label(p).size());
        }
        const std::size_t slots = std::size_t{has_letters()} + std::size_t{policy_ != nullptr};
        const bool stacked = screen_.has_colour() && slots > 0;
        const std::size_t least = stacked ? std::max(digits, 2 * slots - 1) : digits + (slots > 0 ? slots + 1 : 0);
        if (least + 1 > room) {
            return false;
        }
        const std::size_t width = std::min(room, least + 2);
        const auto number = [&](Position p) {
            return field_.shades[p] == wall_shade ? std::string(digits, screen_.has_colour() ? ' ' : '#')
                                                  : padded(field_.label(p), digits, 1);
        };
        for (std::int64_t row = 0; row < count_.rows; ++row) {
            if (stacked) {
                draw_line(row, [&](Position p) { return padded(symbols(p), width, 0.5); });
            }
            draw_line(row, [&](Position p) {
                return padded(stacked || slots == 0 ? number(p) : letter(p) + arrow(p) + " " + number(p), width, 0.5);
            });
        }
        return true;
    }

    /// Two characters a block, which makes it about square.
    void draw_symbols() {
        for (std::int64_t row = 0; row < count_.rows; ++row) {
            draw_line(row, [&](Position p) {
                const Shade shade = field_.shades[p];
                const bool bare = shade == wall_shade || (policy_ == nullptr && symbols(p).empty());
                return bare ? repeat(screen_.has_colour() ? " " : shade_glyph(shade), 2)
                            : padded(letter(p) + arrow(p), 2, 0);
            });
        }
    }

    /// Two blocks a character, one above the other. It needs colour.
    void draw_half_blocks() {
        for (std::int64_t row = 0; row < count_.rows; row += 2) {
            for (std::int64_t col = 0; col < count_.cols; ++col) {
                const std::string lower =
                    row + 1 < count_.rows ? ";48" + screen_.code(field_.shades[{row + 1, col}]) : "";
                screen_.put("▀", "38" + screen_.code(field_.shades[{row, col}]) + lower);
            }
            screen_.end_line();
        }
    }

    void draw_bar() {
        Range ends = field_.scale;
        ends.whole = ends.whole && field_.data.whole;
        const std::string low = value_label(ends.low, ends) + " ";
        const std::string high = " " + value_label(ends.high, ends);
        const std::size_t spare = screen_.columns() - std::min(screen_.columns(), low.size() + high.size());
        const std::size_t length = std::min<std::size_t>(spare, 20);
        screen_.end_line();
        screen_.put(low);
        for (std::size_t i = 0; i < length; ++i) {
            const Shade shade =
                shade_at(static_cast<double>(i) / static_cast<double>(std::max<std::size_t>(length, 2) - 1));
            screen_.put(screen_.has_colour() ? " " : shade_glyph(shade), screen_.on(shade));
        }
        screen_.put(high);
        if (spare > length + 3) {
            screen_.put("  " + screen_.fitted(options_.value_label, low.size() + length + high.size() + 2));
        }
        screen_.end_line();
    }

    Screen& screen_;
    const Field& field_;
    const Grid<Direction>* policy_;
    const HeatMapOptions& options_;
    Extent count_;
};

/// `policy` may be null.
template <class T>
std::string map_text(Screen screen, const Grid<T>& grid, const Grid<Direction>* policy, const HeatMapOptions& options) {
    check_map(grid.extent(), policy, options);
    const auto columns = static_cast<std::int64_t>(screen.columns());
    const bool half_blocks = screen.has_colour() && policy == nullptr;
    const Blocks blocks = square_blocks_within(grid.extent(), {columns, half_blocks ? columns : columns / 2});
    const Field field = make_field(grid, blocks, options);
    TextMap(screen, field, policy, options).draw();
    return screen.text();
}

} // namespace cellwise::io::detail::picture
