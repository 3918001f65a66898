// Writes a rule as a .rule file with a @TREE section.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>
#include <cellwise/io/detail/rule/tree_builder.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/tabulate.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace cellwise::io::detail::rule_format {

/// A functor is asked about every case. With this many states there are 134 million, which takes seconds.
inline constexpr int most_states_to_ask = 8;

/// Makes the tree of a rule of radius 1, by asking it about each case.
class Tabulator {
public:
    Tabulator(const life::detail::RuleData& rule, Budget& budget)
        : rule_(rule), states_(static_cast<std::uint32_t>(rule.states)),
          distinct_(std::holds_alternative<life::detail::TwoStateTable>(rule.form) ? 2 : states_),
          probe_(rule.states, 1), builder_(states_, budget) {}

    RuleTree tree() { return builder_.finish(true, node(RuleTree::order.size())); }

private:
    std::uint32_t node(std::size_t depth) {
        std::uint8_t& cell = probe_.cells()[Position{1, 1} + RuleTree::order[RuleTree::order.size() - depth]];
        Numbers entries;
        entries.reserve(states_ + 1);
        for (std::uint32_t state = 0; state < states_; ++state) {
            cell = static_cast<std::uint8_t>(state);
            entries.push_back(depth == 1 ? ask() : state < distinct_ ? node(depth - 1) : entries[0]);
        }
        return builder_.add(depth, std::move(entries));
    }

    [[nodiscard]] std::uint32_t ask() const {
        return probe_.ask([&](const life::Neighbourhood<std::uint8_t>& cells) { return next_state(rule_, cells); });
    }

    const life::detail::RuleData& rule_;
    std::uint32_t states_;
    std::uint32_t distinct_; // A neighbour in this state or above counts as one in state 0, as in Generations.
    life::detail::Probe<> probe_;
    TreeBuilder builder_;
};

/// Lists the nodes that the root reaches, each after its children.
class TreeWriter {
public:
    TreeWriter(const RuleTree& tree, int states)
        : tree_(tree), states_(static_cast<std::uint32_t>(states)), numbers_(tree.entries.size() / states_, unwritten) {
    }

    std::string text() {
        write_node(tree_.root, tree_.inputs().size());
        return cellwise::detail::message({"@TREE\n\nnum_states=", states_, "\nnum_neighbors=",
                                          tree_.inputs().size() - 1, "\nnum_nodes=", count_, "\n", lines_});
    }

private:
    static constexpr std::uint32_t unwritten = ~std::uint32_t{0};

    /// Returns the node's number in the file.
    std::uint32_t write_node(std::uint32_t start, std::size_t depth) {
        std::uint32_t& number = numbers_[start / states_];
        if (number == unwritten) {
            std::string line = std::to_string(depth);
            for (const std::uint32_t entry : NumberSpan(tree_.entries).subspan(start, states_)) {
                line.append(" ").append(std::to_string(depth == 1 ? entry : write_node(entry, depth - 1)));
            }
            lines_.append(line).append("\n");
            number = count_++;
        }
        return number;
    }

    const RuleTree& tree_;
    std::uint32_t states_;
    Numbers numbers_;
    std::uint32_t count_ = 0;
    std::string lines_;
};

/// Throws `std::invalid_argument` for a rule that cannot be made a tree.
inline std::string tree_section(const life::detail::RuleData& rule) {
    using cellwise::detail::fail;
    if (const auto* tree = std::get_if<RuleTree>(&rule.form)) {
        return TreeWriter(*tree, rule.states).text();
    }
    if (rule.radius != 1) {
        fail({"rule ", rule.name, " has radius ", rule.radius, ", but a .rule file holds only rules of radius 1"});
    }
    if (rule.states > most_states_to_ask && !std::holds_alternative<life::detail::TwoStateTable>(rule.form)) {
        fail({"rule ", rule.name, " has ", rule.states, " states, but a functor must be asked about every case to be ",
              "written as a .rule file, so it can have at most ", most_states_to_ask});
    }
    Budget budget("", {.rule_steps = ~std::uint64_t{0}}); // The number of states already limits the work.
    return TreeWriter(Tabulator(rule, budget).tree(), rule.states).text();
}

inline std::string rule_file_text(const life::detail::RuleData& rule, std::string_view name) {
    using cellwise::detail::message;
    std::string text = message({"@RULE ", name, "\n\n", tree_section(rule)});
    text += rule.colours.empty() ? "" : "\n@COLORS\n\n";
    for (std::size_t state = 0; state < rule.colours.size(); ++state) {
        const std::uint32_t colour = rule.colours[state];
        text += message({state, " ", colour >> 16 & 0xff, " ", colour >> 8 & 0xff, " ", colour & 0xff, "\n"});
    }
    return text;
}

} // namespace cellwise::io::detail::rule_format
