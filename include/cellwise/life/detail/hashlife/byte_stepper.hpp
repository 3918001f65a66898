// The base case for leaves of bytes, under any rule of radius 1.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/byte_leaf.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <variant>

namespace cellwise::life::detail::hashlife {

/// Copies four leaves into one square. Each generation then computes a square that is a cell smaller all round.
class ByteStepper {
public:
    using Cells = ByteLeaf::Key;

    /// The rule is a `TwoStateTable`, a `RuleTree` or a `RuleFunction`, of radius 1.
    explicit ByteStepper(const AnyRule& rule) : rule_(rule) {
        CELLWISE_ASSERT(rule.radius() == 1, "a square's result depends on no cell outside it");
    }

    void operator()(const std::array<const Cells*, 4>& leaves, int generations, Cells& middle) const {
        constexpr std::size_t side = ByteLeaf::side;
        Square first;
        Square second;
        for (std::size_t i = 0; i < 4; ++i) {
            for (std::size_t r = 0; r < side; ++r) {
                std::memcpy(&first[(i / 2 * side + r) * width + i % 2 * side], ByteLeaf::row(*leaves[i], r), side);
            }
        }
        std::uint8_t* from = first.data();
        std::uint8_t* to = second.data();
        for (std::int64_t margin = generations - 1; margin >= 0; --margin) {
            const std::int64_t start = (stride / 4 - margin) * (stride + 1);
            const std::int64_t length = stride / 2 + 2 * margin;
            step({from + start, stride, to + start, stride, {length, length}});
            std::swap(from, to);
        }
        for (std::size_t r = 0; r < side; ++r) {
            std::memcpy(ByteLeaf::row(middle, r), from + (r + side / 2) * width + side / 2, side);
        }
    }

private:
    static constexpr std::size_t width = 2 * ByteLeaf::side;
    static constexpr std::int64_t stride = width;
    using Square = std::array<std::uint8_t, width * width>;

    template <class Next>
    static void step_cells(const CellBlock& block, const Next& next) {
        const auto [from, from_stride, to, to_stride, extent] = block;
        for (std::int64_t r = 0; r < extent.rows; ++r) {
            for (std::int64_t at = r * stride; at < r * stride + extent.cols; ++at) {
                to[at] = next(from + at);
            }
        }
    }

    template <std::size_t Inputs>
    static void step_tree(const RuleTree& tree, const CellBlock& block) {
        step_cells(block, [entries = tree.entries.data(), root = tree.root](const std::uint8_t* cell) {
            std::size_t at = root;
            CELLWISE_UNROLL
            for (std::size_t i = RuleTree::order.size() - Inputs; i < RuleTree::order.size(); ++i) {
                at = entries[at + cell[RuleTree::order[i].row * stride + RuleTree::order[i].col]];
            }
            return static_cast<std::uint8_t>(at);
        });
    }

    void step(const CellBlock& block) const {
        const RuleData& rule = RuleAccess::data(rule_);
        if (const auto* tree = std::get_if<RuleTree>(&rule.form)) {
            tree->reads_corners ? step_tree<9>(*tree, block) : step_tree<5>(*tree, block);
        } else if (const auto* table = std::get_if<TwoStateTable>(&rule.form)) {
            step_cells(block, [&](const std::uint8_t* cell) {
                unsigned index = 0;
                CELLWISE_UNROLL
                for (int i = 0; i < 9; ++i) {
                    index = 2 * index + (cell[(i / 3 - 1) * stride + i % 3 - 1] == 1 ? 1 : 0);
                }
                return next_with_decay(*cell, (*table)[index], rule.states);
            });
        } else {
            std::get<RuleFunction>(rule.form).step(block);
        }
    }

    AnyRule rule_;
};

} // namespace cellwise::life::detail::hashlife
