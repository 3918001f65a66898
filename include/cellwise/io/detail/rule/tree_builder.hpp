// Builds a reduced rule tree from the leaves up.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace cellwise::io::detail::rule_format {

using life::detail::RuleTree;

class TreeBuilder {
public:
    TreeBuilder(std::uint32_t states, Budget& budget) : states_(states), nodes_(budget) {}

    /// Returns where the node will start in the tree. As in a file, a node for the last cell has depth 1. Nodes of
    /// different depths are never shared, since a file must give each node one depth.
    std::uint32_t add(std::size_t depth, Numbers entries) {
        entries.push_back(static_cast<std::uint32_t>(depth));
        return nodes_.intern(entries) * states_;
    }

    [[nodiscard]] RuleTree finish(bool reads_corners, std::uint32_t root) const {
        Numbers entries;
        entries.reserve(nodes_.size() * states_);
        for (std::size_t id = 0; id < nodes_.size(); ++id) {
            entries.insert(entries.end(), nodes_[id].begin(), nodes_[id].end() - 1);
        }
        return {reads_corners, std::move(entries), root};
    }

private:
    std::uint32_t states_;
    Interner nodes_;
};

} // namespace cellwise::io::detail::rule_format
