// A pattern with many states, as the writers see it.
#pragma once

#include <cellwise/io/detail/pattern/output.hpp>
#include <cellwise/life/detail/pattern/state_tree.hpp>
#include <cellwise/life/multi_state_pattern.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::io::detail {

/// The counterpart of `LiveCells`, for a rule that Golly runs with one of its multi-state algorithms. Those read only
/// the macrocell dialect that lists states, even if the rule has just two.
class StateCells {
public:
    using ReadAs = life::MultiStatePattern;
    /// One for each bit of a state, and one for the occupied cells.
    static constexpr std::uint64_t most_layers = 9;

    explicit StateCells(const life::MultiStatePattern& pattern)
        : planes_(life::detail::BitPlaneAccess::planes(pattern)), occupied_(pattern.occupied()) {}

    [[nodiscard]] const life::Pattern& occupied() const { return occupied_; }

    template <class Visit>
    void for_each_run(Visit visit) const {
        if (!occupied_.empty()) {
            life::detail::StateTree(planes_).for_each_run(occupied_.bounding_box().corner, visit);
        }
    }

    [[nodiscard]] life::detail::Quadtree macrocell_tree() const {
        using namespace life::detail;
        const int level = centred_level(occupied_.bounding_box(), macrocell_centre);
        const std::int64_t half = std::int64_t{1} << (level - 1);
        const StateTree tree(planes_, {macrocell_centre - Offset{half, half}, level});
        QuadtreeBuilder out;
        return out.finish(tree.copy_to(
            out, [&](const StateBlock& block) { return add_square(out, block, QuadNode::leaf_level, 0); }));
    }

    [[nodiscard]] static bool has_leaves() { return false; }

private:
    /// Adds the square of this level whose top left cell is `first` in the block. One of level 0 stands for its state.
    static life::detail::QuadId add_square(life::detail::QuadtreeBuilder& out, const life::detail::StateBlock& block,
                                           int level, std::uint64_t first) {
        if (level == 0) {
            return block.state(first);
        }
        life::detail::Quarters quarters{};
        for (std::size_t q = 0; q < 4; ++q) {
            quarters[q] = add_square(out, block, level - 1, first + ((q / 2 * 8 + q % 2) << (level - 1)));
        }
        return out.node(level, quarters);
    }

    life::detail::BitPlanes planes_;
    life::Pattern occupied_;
};

} // namespace cellwise::io::detail
