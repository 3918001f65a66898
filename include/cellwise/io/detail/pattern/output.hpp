// What the writers of all pattern formats share.
#pragma once

#include <cellwise/io/detail/pattern/comments.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/pattern_contents.hpp>
#include <cellwise/life/detail/pattern/layers.hpp>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// Gathers lines, and hands them on in blocks, so that a large file is never all in memory.
class PatternOutput {
public:
    explicit PatternOutput(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

    void line(std::string_view text) {
        constexpr std::size_t block = std::size_t{1} << 16; // large enough that a write's overhead is negligible
        held_ += text;
        held_ += '\n';
        if (held_.size() >= block) {
            flush();
        }
    }

    void flush() {
        take_(held_);
        held_.clear();
    }

private:
    std::function<void(std::string_view)> take_;
    std::string held_;
};

inline void append_number(std::string& out, std::uint64_t number) {
    std::array<char, std::numeric_limits<std::uint64_t>::digits10 + 1> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// All that is written of a file, other than its cells.
struct FileHeading {
    /// From a `PatternFile` or an `AnyPatternFile`.
    template <class File>
    FileHeading(const File& file, int state_count)
        : rule(to_string(file.rule) + (file.bounds ? to_string(*file.bounds) : "")), states(state_count),
          bounds(file.bounds), generation(generation_sum(file.generation_offset, file.generation)) {
        for (const std::string& comment : file.comments) {
            append_comment(comments, comment);
        }
    }

    std::string rule; // with its suffix
    int states;
    std::optional<Bounds> bounds;
    std::string generation;
    std::vector<std::string> comments; // each safe to write as one line
};

/// The top left cell of a macrocell root's south-east quarter is x = 0, y = 1.
inline constexpr Position macrocell_centre{1, 0};

/// A `Pattern`, as the writers see it. `StateCells` has the same members for a `MultiStatePattern`.
class LiveCells {
public:
    using ReadAs = life::Pattern;
    /// The most layers that a reader divides its limit among.
    static constexpr std::uint64_t most_layers = 1;

    explicit LiveCells(const life::Pattern& pattern) : pattern_(pattern) {}

    [[nodiscard]] const life::Pattern& occupied() const { return pattern_; }

    /// Calls `visit(row, col, length, state)` for each run in row-major order, counted from the bounding box's corner.
    template <class Visit>
    void for_each_run(Visit visit) const {
        life::detail::for_each_run(life::detail::PatternAccess::data(pattern_),
                                   [&](auto row, auto col, auto length) { visit(row, col, length, 1U); });
    }

    /// The lines of a macrocell file. Each is a leaf if `has_leaves()` and it is of level 3.
    [[nodiscard]] life::detail::Quadtree macrocell_tree() const {
        return life::detail::PatternAccess::centred(pattern_, macrocell_centre);
    }
    [[nodiscard]] static bool has_leaves() { return true; }

private:
    life::Pattern pattern_;
};

inline void write_hash_comments(const FileHeading& file, PatternOutput& out) {
    for (const std::string& line : file.comments) {
        if (line.starts_with(name_label)) {
            out.line("#N " + line.substr(name_label.size()));
        } else if (line.starts_with(author_label)) {
            out.line("#O " + line.substr(author_label.size()));
        } else {
            out.line(line.empty() ? "#C" : "#C " + line);
        }
    }
}

/// Refuses a pattern that the reader would refuse under the same limits. A tree stores a repeated square once, so a
/// pattern that is small in memory can be far too large to write out cell by cell.
template <class Cells>
void check_listable(const Cells& cells, const char* format, const Limits& limits) {
    using namespace life::detail;
    const PatternData& data = PatternAccess::data(cells.occupied());
    const auto reads_back = [&] { // The reader counts squares of every size, cut from the box's corner.
        try {
            StateRows<typename Cells::ReadAs> rows(limits.pattern_squares);
            cells.for_each_run([&](auto... run) { rows.add_run(run...); });
            rows.for_each([](RowBuilder& layer, unsigned) { layer.finish(); });
            return true;
        } catch (const TooManySquares&) {
            return false;
        }
    };
    const std::uint64_t leaves = data.tree ? sum_leaves(*data.tree, [](std::uint64_t) { return 1; }) : 0;
    // A leaf can be cut into four, and each piece can have 60 ancestors, so this is a safe bound on the squares it
    // makes.
    constexpr std::uint64_t most_squares_per_leaf = 512 * Cells::most_layers;
    if (leaves > limits.pattern_squares || (leaves > limits.pattern_squares / most_squares_per_leaf && !reads_back())) {
        fail_limit(std::string("the pattern covers too many squares for ") + format + ", so write macrocell (.mc)",
                   "pattern_squares", limits.pattern_squares);
    }
}

} // namespace cellwise::io::detail
