// From the bit planes of a MultiStatePattern to a tree of byte leaves, a distinct square at a time.
#pragma once

#include <cellwise/life/detail/hashlife/byte_leaf.hpp>
#include <cellwise/life/detail/hashlife/memo.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/patterns.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>
#include <cellwise/life/detail/pattern/byte_cells.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>
#include <cellwise/life/multi_state_pattern.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cellwise::life::detail::hashlife {

/// Descends the trees of all the planes together. It is a template so that only a program that uses it compiles it.
template <std::same_as<ByteLeaf> Leaf>
class BitPlaneMerger {
public:
    /// `pattern` is not empty. Throws as `PatternAccess::centred` does.
    BitPlaneMerger(const MultiStatePattern& pattern, std::uint64_t most_bytes) {
        for (std::size_t bit = 0; bit < planes; ++bit) {
            Quadtree& tree = trees_[bit];
            tree = PatternAccess::centred(BitPlaneAccess::planes(pattern)[bit], {0, 0}, most_bytes);
            level_ = (std::max)(level_, tree.nodes[tree.root].level);
        }
        for (std::size_t bit = 0; bit < planes; ++bit) {
            if (trees_[bit].root != 0) {
                pad_tree(trees_[bit], level_);
            }
            roots_[bit] = trees_[bit].root;
        }
    }

    [[nodiscard]] Root build(NodeStore<Leaf>& store) const {
        Descent descent{store, {}, {}};
        return {merge(roots_, level_, descent), level_};
    }

private:
    static constexpr std::size_t planes = std::tuple_size_v<BitPlanes>;
    /// The same square in each plane.
    using Stack = std::array<QuadId, planes>;

    struct Descent {
        NodeStore<Leaf>& store;
        QuadtreeBuilder numbers; // gives each distinct stack a number
        Memo merged;
    };

    NodeId merge(const Stack& stack, int level, Descent& descent) const {
        const QuadId low = descent.numbers.node(0, {stack[0], stack[1], stack[2], stack[3]});
        const QuadId high = descent.numbers.node(0, {stack[4], stack[5], stack[6], stack[7]});
        const QuadId number = high == 0 ? low : descent.numbers.node(1, {low, high, 0, 0});
        if (number == 0) {
            return empty;
        }
        return static_cast<NodeId>(descent.merged.get(number, [&] {
            if (level == ByteLeaf::level) {
                return descent.store.leaf(merge_leaves(stack));
            }
            Quad quarters;
            for (std::size_t i = 0; i < 4; ++i) {
                Stack quarter;
                for (std::size_t bit = 0; bit < planes; ++bit) {
                    quarter[bit] = trees_[bit].nodes[stack[bit]].quarters[i];
                }
                quarters[i] = merge(quarter, level - 1, descent);
            }
            return descent.store.join(quarters);
        }));
    }

    [[nodiscard]] ByteLeaf::Key merge_leaves(const Stack& stack) const {
        static_assert(ByteLeaf::level == QuadNode::leaf_level);
        ByteLeaf::Key key{};
        const std::span<std::uint8_t> bytes(ByteLeaf::row(key, 0), sizeof key);
        ByteCells cells(bytes);
        for (std::size_t bit = 0; bit < planes; ++bit) {
            if (stack[bit] != 0) {
                cells.set_bit(bit, trees_[bit].nodes[stack[bit]].cells());
            }
        }
        cells.store(bytes);
        return key;
    }

    std::array<Quadtree, planes> trees_;
    Stack roots_{};
    int level_ = lowest_root_level;
};

} // namespace cellwise::life::detail::hashlife
