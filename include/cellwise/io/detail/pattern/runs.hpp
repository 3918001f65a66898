// Cells given as counted runs, as RLE and MCell files have them.
#pragma once

#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/life/detail/pattern/layers.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cellwise::io::detail {

/// A to X are states 1 to 24. A small letter before one adds a multiple of this.
inline constexpr unsigned state_letters = 24;

/// From 1 to 24 if `text[at]` is A to X, and otherwise 0.
inline unsigned state_letter(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= 'A' && text[at] <= 'X' ? static_cast<unsigned>(text[at] - 'A' + 1) : 0;
}

/// Each function takes the text from the character that it acts on. A count applies to the next call that is not
/// `add_digit`.
template <life::detail::AnyCells Cells>
class RunReader {
public:
    explicit RunReader(PatternInput& in)
        : in_(&in), rows_(in.limits().pattern_squares), side_(longest_run_side(in.limits())) {}

    /// A count may be broken by a line end, as mail programs do.
    void add_digit(std::string_view at) {
        const auto digit = static_cast<std::uint64_t>(at.front() - '0');
        if (count_ == 0) {
            count_text_ = at;
            if (digit == 0 && (at.size() == 1 || !is_digit(at[1]))) {
                in_->fail(at, {"a run count cannot be 0"});
            }
        } else if (count_ > side_ / 10) {
            fail_side(count_text_);
        }
        count_ = 10 * count_ + digit;
    }

    void skip_cells(std::string_view at) { col_ += take_count(col_, at); }

    void end_rows(std::string_view at) {
        row_ += take_count(row_, at);
        col_ = 0;
    }

    /// `state` is not 0.
    void add_cells(std::string_view at, unsigned state) {
        const std::uint64_t count = take_count(col_, at);
        if (row_ == side_) {
            fail_side(at);
        }
        if (state > 1) {
            in_->note_state(state, at);
        }
        rows_.add_run(row_, col_, count, state);
        col_ += count;
    }

    void drop_count() { count_ = 0; }

    /// The cells, with the first at `corner`.
    Cells finish(Position corner) {
        if (count_ != 0) {
            in_->fail(count_text_, {"the file ends in the middle of a run"});
        }
        return rows_.finish_at(corner);
    }

private:
    std::uint64_t take_count(std::uint64_t start, std::string_view at) {
        const std::uint64_t count = std::max<std::uint64_t>(count_, 1);
        if (count > side_ - start) {
            fail_side(count_ == 0 ? at : count_text_);
        }
        count_ = 0;
        return count;
    }

    [[noreturn]] void fail_side(std::string_view at) const {
        in_->fail_limit(at, "this run count makes the pattern too large", "rle_side", side_);
    }

    PatternInput* in_;
    life::detail::StateRows<Cells> rows_;
    std::uint64_t side_;
    std::uint64_t row_ = 0;
    std::uint64_t col_ = 0;
    std::uint64_t count_ = 0;
    std::string_view count_text_;
};

} // namespace cellwise::io::detail
