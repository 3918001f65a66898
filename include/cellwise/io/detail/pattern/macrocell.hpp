// Golly's macrocell format: a quadtree, one node a line, with children before parents.
#pragma once

#include <cellwise/io/detail/pattern/input.hpp>
#include <cellwise/io/detail/pattern/output.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail {

/// One layer of the nodes that a macrocell file has listed so far.
class MacrocellLayer {
public:
    using QuadId = life::detail::QuadId;
    using QuadNode = life::detail::QuadNode;

    /// With node 0, which is empty, and `nodes - 1` more that are too.
    explicit MacrocellLayer(std::uint64_t most_squares, std::size_t nodes = 1)
        : most_squares_(most_squares), ids_(nodes) {}

    void limit_squares(std::uint64_t most_squares) {
        most_squares_ = most_squares;
        check_room();
    }

    void add_leaf(std::uint64_t cells) { add(tree_.leaf(cells)); }

    /// At level 1 the quarters are states, and this layer has those with a bit of `mask`. Above, they are nodes.
    void add_node(int level, life::detail::Quarters quarters, unsigned mask) {
        for (QuadId& quarter : quarters) {
            quarter = level > 1 ? ids_[quarter] : (quarter & mask) != 0 ? 1 : 0;
        }
        if (level > QuadNode::leaf_level) {
            add(tree_.node(level, quarters));
            return;
        }
        std::uint64_t cells = 0;
        for (std::size_t q = 0; q < 4; ++q) {
            cells |= std::uint64_t{quarters[q]} << ((q / 2 * 8 + q % 2) << (level - 1));
        }
        add(level == QuadNode::leaf_level ? tree_.leaf(cells) : static_cast<QuadId>(cells));
    }

    /// The last node, which is of this level.
    life::Pattern finish(int level) {
        const QuadId root = level < QuadNode::leaf_level ? tree_.leaf(ids_.back()) : ids_.back();
        const std::int64_t half = level == 0 ? 0 : std::int64_t{1} << (level - 1);
        return life::detail::PatternAccess::from_data(
            life::detail::data_from_tree(tree_.finish(root), macrocell_centre - Offset{half, half}));
    }

private:
    void add(QuadId id) {
        ids_.push_back(id);
        check_room();
    }

    void check_room() const {
        if (tree_.size() > most_squares_) {
            throw life::detail::TooManySquares();
        }
    }

    std::uint64_t most_squares_;
    life::detail::QuadtreeBuilder tree_;
    /// Each node's id in `tree_`. A node that is smaller than a leaf has its cells here instead, laid out as in a leaf.
    std::vector<QuadId> ids_;
};

/// Reads both of Golly's dialects: the smallest nodes are 8 x 8 drawings, or are of level 1 and list four states.
template <life::detail::AnyCells Cells>
class MacrocellReader {
public:
    explicit MacrocellReader(PatternInput& in) : in_(&in), layers_(in.limits().pattern_squares) {}

    Cells read() {
        std::string_view last;
        int highest_before = 0;
        while (in_->next_line()) {
            const std::string_view line = trim(in_->line());
            if (starts_with_marker(line)) {
                read_marked_line(line);
            } else if (!line.empty() && !(line.starts_with("[M2]") && last.empty())) {
                if (levels_.size() > in_->limits().pattern_squares) {
                    in_->fail_squares();
                }
                highest_before = std::max<int>(highest_before, levels_.back());
                const int level = is_digit(line.front()) ? read_node(line) : read_leaf(line);
                levels_.push_back(static_cast<std::uint8_t>(level));
                last = line;
            }
        }
        if (!last.empty() && levels_.back() <= highest_before) {
            in_->fail(last, {"the last node must be the largest, so the file may be cut short"});
        }
        return layers_.finish([&](MacrocellLayer& layer) { return layer.finish(levels_.back()); });
    }

private:
    using QuadNode = life::detail::QuadNode;

    /// Whether a line is "#G 12" or "#G12", and not a comment such as "#Gosper" or "#G 2 gliders".
    static bool gives_generation(std::string_view line) {
        if (!line.starts_with("#G")) {
            return false;
        }
        std::string number(trim(before_end_comment(line).substr(2)));
        std::erase(number, ',');
        return is_whole_number(std::string_view(number).substr(number.starts_with('+') ? 1 : 0));
    }

    void read_marked_line(std::string_view line) {
        if (const auto rule = after_tag(line, "#R"); rule && in_->is_rule_field(*rule)) {
            in_->set_rule(*rule);
        } else if (gives_generation(line)) {
            in_->set_generation(trim(in_->take_end_comment(line).substr(2)));
        } else if (after_tag(line, "#FRAMES")) {
            in_->fail(line, {"this is a timeline of many patterns; save one frame of it from Golly"});
        } else {
            in_->read_marked_line(line);
        }
    }

    /// Returns the level, as `read_node` does.
    int read_leaf(std::string_view line) {
        std::uint64_t cells = 0;
        int row = 0;
        int col = 0;
        for (; !line.empty(); line.remove_prefix(1)) {
            const char c = line.front();
            if (c != '.' && c != '*' && c != '$') {
                if (in_->take_end_comment(line).empty()) {
                    break;
                }
                in_->fail_character(line, "., * or $ in a macrocell leaf");
            }
            if (row == 8 || (col == 8 && c != '$')) {
                in_->fail(line, {"a macrocell leaf has at most 8 rows of 8 cells"});
            }
            cells |= c == '*' ? std::uint64_t{1} << (8 * row + col) : 0;
            row += c == '$' ? 1 : 0;
            col = c == '$' ? 0 : col + 1;
        }
        layers_.for_each([&](MacrocellLayer& layer, unsigned mask) { layer.add_leaf((mask & 1) != 0 ? cells : 0); });
        return QuadNode::leaf_level;
    }

    int read_node(std::string_view line) {
        const std::string_view first = take_word(line);
        const int level = in_->number<int>(first, "the node's level");
        if (level > QuadNode::top_level) {
            in_->fail(first,
                      {"the tree nests too deeply: level ", level, " is past the limit of ", QuadNode::top_level});
        }
        if (level < 1) {
            in_->fail(first, {"a node's level must be 1 or more, not ", level});
        }
        life::detail::Quarters quarters{};
        for (life::detail::QuadId& quarter : quarters) {
            const std::string_view word = take_word(line);
            quarter = level == 1 ? read_state(word) : read_child(word, level);
        }
        line = line.empty() ? line : in_->take_end_comment(line);
        if (const std::string_view extra = take_word(line); !extra.empty()) {
            in_->fail(extra, {"expected nothing after four child nodes, not ", quote(extra)});
        }
        layers_.for_each([&](MacrocellLayer& layer, unsigned mask) { layer.add_node(level, quarters, mask); });
        return level;
    }

    unsigned read_state(std::string_view word) {
        const auto state = in_->number<unsigned>(word, "a state");
        in_->note_state(state, word);
        layers_.admit(state, [&](std::uint64_t most_squares) { return MacrocellLayer(most_squares, levels_.size()); });
        return state;
    }

    [[nodiscard]] life::detail::QuadId read_child(std::string_view word, int level) const {
        const auto number = in_->number<std::size_t>(word, "a child node");
        if (number >= levels_.size()) {
            in_->fail(word, {"node ", levels_.size(), " refers forward, to node ", number});
        }
        if (number != 0 && levels_[number] != level - 1) {
            in_->fail(word, {"node ", number, " is of level ", int{levels_[number]}, ", not ", level - 1});
        }
        return static_cast<life::detail::QuadId>(number);
    }

    PatternInput* in_;
    life::detail::Layers<MacrocellLayer, Cells> layers_;
    std::vector<std::uint8_t> levels_ = std::vector<std::uint8_t>(1); // of each node
};

inline void append_leaf(std::string& line, std::uint64_t cells) {
    for (; cells != 0; cells >>= 8) {
        for (std::uint64_t row = cells & 0xff; row != 0; row >>= 1) {
            line += (row & 1) != 0 ? '*' : '.';
        }
        line += '$';
    }
}

/// `Cells` is `LiveCells` or `StateCells`.
template <class Cells>
void write_macrocell(const Cells& cells, const FileHeading& file, PatternOutput& out) {
    out.line("[M2] (cellwise)");
    out.line("#R " + file.rule);
    if (file.generation != "0") {
        out.line("#G " + file.generation);
    }
    write_hash_comments(file, out);
    const life::detail::Quadtree tree = cells.macrocell_tree();
    std::string line;
    for (std::size_t id = 1; id < tree.nodes.size(); ++id) {
        const life::detail::QuadNode& node = tree.nodes[id];
        line.clear();
        if (node.is_leaf() && cells.has_leaves()) {
            append_leaf(line, node.cells());
        } else {
            append_number(line, static_cast<std::uint64_t>(node.level));
            for (const life::detail::QuadId quarter : node.quarters) {
                append_number(line += ' ', quarter);
            }
        }
        out.line(line);
    }
}

} // namespace cellwise::io::detail
