// Finds states among which a rule tree changes nothing, such as the colours that a turmite leaves behind.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life::detail::hashlife {

/// A set of states that holds 0, and in which every neighbourhood leaves its centre as it is.
class InertStates {
public:
    /// Only state 0.
    InertStates() = default;

    /// Adds each state in turn if it can. Empty space must stay empty.
    InertStates(const RuleTree& tree, int states) {
        std::vector<std::uint32_t> set(1, 0);
        std::size_t work = 0;
        for (std::uint32_t state = 1; state < static_cast<std::uint32_t>(states) && work < most_work; ++state) {
            const bool starts_run = count_ == 0 || set.back() + 1 != state;
            if (starts_run && count_ == most_runs) {
                break;
            }
            set.push_back(state);
            if (!is_inert(tree, set, work)) {
                set.pop_back();
            } else if (starts_run) {
                runs_[count_++] = {static_cast<std::uint8_t>(state), 0};
            } else {
                ++runs_[count_ - 1].more;
            }
        }
    }

    /// Copies the cells whose states are in the set to `copy`, which is all 0.
    template <std::size_t Count>
    CELLWISE_INLINE void copy_inert(const std::uint8_t* cells, std::uint8_t* copy) const {
        for (std::size_t run = 0; run < count_; ++run) {
            const auto [first, more] = runs_[run];
            for (std::size_t i = 0; i < Count; ++i) {
                const std::uint8_t cell = cells[i];
                const std::uint8_t before = copy[i];
                copy[i] = static_cast<std::uint8_t>(cell - first) <= more ? cell : before;
            }
        }
    }

private:
    /// Consecutive states, which can be tested for in vectors.
    struct Run {
        std::uint8_t first;
        std::uint8_t more;
    };

    /// Each run costs a pass over the cells, and this many cost less than the walks that they save.
    static constexpr std::size_t most_runs = 6;
    /// Reading so many entries takes a few milliseconds. A smaller set is only slower.
    static constexpr std::size_t most_work = 1 << 22;

    static bool is_inert(const RuleTree& tree, const std::vector<std::uint32_t>& set, std::size_t& work) {
        std::vector<bool> seen(tree.entries.size());
        work += seen.size() / 64;
        std::vector<std::uint32_t> nodes(1, tree.root);
        for (std::size_t level = 1; level < tree.inputs().size(); ++level) {
            std::vector<std::uint32_t> below;
            for (const std::uint32_t node : nodes) {
                for (const std::uint32_t state : set) {
                    if (const std::uint32_t next = tree.entries[node + state]; !seen[next]) {
                        seen[next] = true;
                        below.push_back(next);
                    }
                }
            }
            nodes.swap(below);
            work += nodes.size() * set.size();
        }
        return std::all_of(nodes.begin(), nodes.end(), [&](std::uint32_t node) { // The last input is the centre.
            return std::all_of(set.begin(), set.end(), [&](auto state) { return tree.entries[node + state] == state; });
        });
    }

    std::array<Run, most_runs> runs_{}; // without state 0
    std::size_t count_ = 0;
};

} // namespace cellwise::life::detail::hashlife
