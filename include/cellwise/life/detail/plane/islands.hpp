// Cuts cells apart where empty space lies between them, and finds the parts that may meet again.
#pragma once

#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/pattern/pattern_combine.hpp>
#include <cellwise/life/detail/plane/patch.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>
#include <vector>

namespace cellwise::life::detail::sparse {

/// For each row and each column of a box on a grid, a byte that is 0 if all its cells are.
struct Shadows {
    Shadows(const Grid<std::uint8_t>& grid, const Box& box)
        : rows(static_cast<std::size_t>(box.extent.rows)), cols(static_cast<std::size_t>(box.extent.cols)) {
        for (std::size_t r = 0; r < rows.size(); ++r) {
            rows[r] = add_row(&grid[box.corner + Offset{static_cast<std::int64_t>(r), 0}]) ? 1 : 0;
        }
    }

    std::vector<std::uint8_t> rows;
    std::vector<std::uint8_t> cols;

private:
    bool add_row(const std::uint8_t* row) {
        std::uint8_t* const shadow = cols.data();
        const std::size_t size = cols.size();
        std::uint64_t any = 0;
        std::size_t c = 0;
        for (; c + sizeof any <= size; c += sizeof any) {
            std::uint64_t cells = 0;
            std::uint64_t seen = 0;
            std::memcpy(&cells, row + c, sizeof cells);
            std::memcpy(&seen, shadow + c, sizeof seen);
            seen |= cells;
            any |= cells;
            std::memcpy(shadow + c, &seen, sizeof seen);
        }
        for (; c < size; ++c) {
            shadow[c] |= row[c];
            any |= row[c];
        }
        return any != 0;
    }
};

/// Consecutive rows or columns.
struct Band {
    std::int64_t start = 0;
    std::int64_t length = 0;
};

/// The parts of a shadow that start and end with cells, and have `least_gap` or more empty lines between them.
inline std::vector<Band> bands_of(std::span<const std::uint8_t> shadow, std::int64_t least_gap) {
    std::vector<Band> bands;
    for (std::int64_t line = 0; line < std::ssize(shadow); ++line) {
        if (shadow[static_cast<std::size_t>(line)] != 0) {
            if (bands.empty() || line - bands.back().start - bands.back().length >= least_gap) {
                bands.push_back({line, 0});
            }
            bands.back().length = line + 1 - bands.back().start;
        }
    }
    return bands;
}

/// Boxes on a grid, which is not empty, that hold all its cells that are not in state 0. The grid is cut along every
/// empty band of `least_gap` rows or columns, and so is each part in turn (a recursive XY-cut). Each box is tight.
inline std::vector<Box> islands_of(const Grid<std::uint8_t>& grid, std::int64_t least_gap) {
    std::vector<Box> islands;
    for (std::vector<Box> uncut(1, Box{{}, grid.extent()}); !uncut.empty();) {
        const Box box = uncut.back();
        uncut.pop_back();
        const Shadows shadows(grid, box);
        const std::vector<Band> rows = bands_of(shadows.rows, least_gap);
        const std::vector<Band> cols = bands_of(shadows.cols, least_gap);
        for (const Band& row : rows) {
            for (const Band& col : cols) {
                (rows.size() * cols.size() == 1 ? islands : uncut)
                    .push_back({box.corner + Offset{row.start, col.start}, {row.length, col.length}});
            }
        }
    }
    return islands;
}

/// Patches that are run on one grid.
struct PatchGroup {
    Box box;
    std::vector<std::size_t> members;
};

/// Joins groups whose boxes intersect, and returns whether there were any. It sweeps along rows or columns, and
/// compares a box only with those that start within it.
inline bool join_groups(std::vector<PatchGroup>& groups, bool down_rows) {
    const auto start = [&](const PatchGroup& group) { return down_rows ? group.box.corner.row : group.box.corner.col; };
    const auto end = [&](const PatchGroup& group) {
        return start(group) + (down_rows ? group.box.extent.rows : group.box.extent.cols);
    };
    std::sort(groups.begin(), groups.end(), [&](const auto& a, const auto& b) { return start(a) < start(b); });
    for (auto group = groups.begin(); group != groups.end(); ++group) {
        for (auto other = group + 1; !group->members.empty() && other != groups.end() && start(*other) < end(*group);
             ++other) {
            if (!other->members.empty() && intersect(group->box, other->box)) {
                group->box = box_round_both(group->box, other->box);
                group->members.insert(group->members.end(), other->members.begin(), other->members.end());
                other->members.clear();
            }
        }
    }
    return std::erase_if(groups, [](const PatchGroup& group) { return group.members.empty(); }) != 0;
}

/// The smallest box round patches, or `Box{}` if there are none.
inline Box box_round(std::span<const Patch> patches) {
    Box box = patches.empty() ? Box{} : patches[0].box();
    for (const Patch& patch : patches) {
        box = box_round_both(box, patch.box());
    }
    return box;
}

/// Groups whose boxes do not intersect, and hold each member with `margin` cells all round.
inline std::vector<PatchGroup> groups_of(std::span<const Patch> patches, std::int64_t margin) {
    std::vector<PatchGroup> groups;
    groups.reserve(patches.size());
    for (std::size_t i = 0; i < patches.size(); ++i) {
        groups.push_back({padded(patches[i].box(), margin), {i}});
    }
    const Extent whole = box_round(patches).extent;
    while (join_groups(groups, whole.rows >= whole.cols)) {
    }
    return groups;
}

} // namespace cellwise::life::detail::sparse
