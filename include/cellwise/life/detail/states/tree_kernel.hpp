// Runs a rule tree over a block of cells.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cellwise::life::detail {

/// Walks the tree for one cell. `Inputs` is how many cells the tree asks for.
template <std::size_t Inputs>
CELLWISE_INLINE std::uint8_t walk_tree(const std::uint32_t* entries, std::size_t root, const std::uint8_t* cell,
                                       std::int64_t stride) {
    std::size_t at = root;
    CELLWISE_UNROLL
    for (std::size_t i = RuleTree::order.size() - Inputs; i < RuleTree::order.size(); ++i) {
        at = entries[at + cell[RuleTree::order[i].row * stride + RuleTree::order[i].col]];
    }
    return static_cast<std::uint8_t>(at);
}

/// Patterns for rule tables are mostly empty space, so eight cells with nothing around them share one walk.
template <std::size_t Inputs>
void step_tree(const RuleTree& tree, const CellBlock block) {
    using Run = std::uint64_t;
    constexpr std::int64_t run_cols = sizeof(Run);
    const auto run_at = [](const std::uint8_t* cells) {
        Run run = 0;
        std::memcpy(&run, cells, sizeof run);
        return run;
    };
    const std::uint32_t* const entries = tree.entries.data();
    const std::size_t root = tree.root;
    const std::int64_t stride = block.from_stride;
    const std::array<std::uint8_t, 9> nothing{};
    const std::uint8_t in_empty_space = walk_tree<Inputs>(entries, root, &nothing[4], 3);
    for (std::int64_t r = 0; r < block.extent.rows; ++r) {
        const std::uint8_t* const cells = block.from + r * stride;
        std::uint8_t* const out = block.to + r * block.to_stride;
        for (std::int64_t c = 0; c < block.extent.cols;) {
            const auto around = [&](std::int64_t row) {
                return run_at(cells + row * stride + c - 1) | run_at(cells + row * stride + c + 1);
            };
            const std::int64_t end = (std::min)(c + run_cols, block.extent.cols);
            if (end - c == run_cols && (around(-1) | around(0) | around(1)) == 0) {
                std::memset(out + c, in_empty_space, run_cols);
                c = end;
            }
            for (; c < end; ++c) {
                out[c] = walk_tree<Inputs>(entries, root, cells + c, stride);
            }
        }
    }
}

} // namespace cellwise::life::detail
