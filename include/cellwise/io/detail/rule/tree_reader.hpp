// Reads the @TREE section of a .rule file. Each entry is checked, so that no walk can leave the array.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>
#include <cellwise/io/detail/rule/section.hpp>
#include <cellwise/io/detail/rule/tree_builder.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail::rule_format {

class TreeReader {
public:
    TreeReader(const Section& section, Budget& budget) : section_(section), budget_(budget) {}

    RuleTree read() {
        Section last_node = section_;
        while (const auto line = section_.next_line()) {
            if (is_digit(line->front())) {
                read_node(*line);
                last_node = section_;
            } else {
                read_parameter(*line);
            }
        }
        if (depths_.empty()) {
            last_node.fail({"the tree has no nodes"});
        }
        if (depths_.size() != nodes_) {
            last_node.fail({"num_nodes is ", nodes_, ", but the tree ends after ", depths_.size()});
        }
        if (depths_.back() != neighbours_ + 1) {
            last_node.fail({"the last node must be the root, of depth ", neighbours_ + 1, ", not ", depths_.back()});
        }
        return {neighbours_ == 8, std::move(entries_), (nodes_ - 1) * states_};
    }

    /// Valid after `read`.
    [[nodiscard]] std::uint32_t states() const { return states_; }

private:
    void read_parameter(std::string_view line) {
        constexpr std::uint32_t most_nodes = (std::numeric_limits<std::uint32_t>::max)() / life::detail::most_states;
        const std::string_view name = take_word(line, "=");
        const std::string_view value = take_word(line, "=");
        const std::string key = lower_case(name);
        if (!depths_.empty()) {
            section_.fail_at(name, {"expected a node, not ", quote(name)});
        } else if (key == "num_states") {
            states_ = section_.number(value, "num_states", 2, life::detail::most_states);
        } else if (key == "num_nodes") {
            nodes_ = section_.number(value, "num_nodes", 1, most_nodes);
        } else if (key == "num_neighbors") {
            neighbours_ = leading_number(value).value_or(0);
            if (neighbours_ != 4 && neighbours_ != 8) {
                section_.fail_at(value, {"num_neighbors must be 4 or 8, not ", quote(value)});
            }
        } else {
            section_.fail_at(name, {"expected num_states, num_neighbors, num_nodes or a node, not ", quote(name)});
        }
    }

    void read_node(std::string_view line) {
        if (states_ == 0 || neighbours_ == 0 || nodes_ == 0) {
            section_.fail({"num_states, num_neighbors and num_nodes must come before the first node"});
        }
        if (depths_.size() == nodes_) {
            section_.fail({"num_nodes is ", nodes_, ", but there are more"});
        }
        budget_.hold(states_);
        const std::uint32_t depth = section_.number(take_word(line), "a node's depth", 1, neighbours_ + 1);
        std::uint64_t count = 0;
        for (std::string_view word; !(word = take_word(line)).empty(); ++count) {
            if (count < states_) {
                entries_.push_back(depth == 1 ? section_.number(word, "a state", 0, states_ - 1)
                                              : read_child(word, depth) * states_);
            }
        }
        if (count != states_) {
            section_.fail({"a node has its depth and then ", states_, " entries, but this has ", count});
        }
        depths_.push_back(static_cast<std::uint8_t>(depth));
    }

    [[nodiscard]] std::uint32_t read_child(std::string_view word, std::uint32_t depth) const {
        const std::uint32_t child = leading_number(word).value_or(nodes_);
        if (child >= depths_.size()) {
            section_.fail_at(word, {quote(word), " is not the number of an earlier node"});
        }
        if (depths_[child] + 1U != depth) {
            section_.fail_at(
                word, {"node ", child, " has depth ", depths_[child], ", where depth ", depth - 1, " is needed"});
        }
        return child;
    }

    Section section_;
    Budget& budget_;
    std::uint32_t states_ = 0;
    std::uint32_t neighbours_ = 0;
    std::uint32_t nodes_ = 0;
    std::vector<std::uint8_t> depths_;
    Numbers entries_;
};

} // namespace cellwise::io::detail::rule_format
