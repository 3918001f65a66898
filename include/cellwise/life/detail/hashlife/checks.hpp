// What a Plane checks before it changes anything.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/error.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>
#include <cellwise/life/detail/pattern/quadtree.hpp>
#include <cellwise/life/rule.hpp>

#include <cstdint>
#include <stdexcept>

namespace cellwise::life::detail::hashlife {

inline void check_rule(const Rule& rule) {
    if (rule(false, 0)) {
        fail({"rule ", rule, " is a B0 rule, which would fill an unbounded plane; run it on a bounded board"});
    }
}

/// Returns `state`, if a rule of so many states has it.
inline std::uint8_t checked_state(int state, int states) {
    if (state < 0 || state >= states) {
        fail({"the plane's rule has states 0 to ", states - 1, ", and no state ", state});
    }
    return static_cast<std::uint8_t>(state);
}

inline std::uint64_t checked_memory_limit(std::uint64_t bytes) {
    // Even an empty store takes four pages, which is half of this.
    constexpr std::uint64_t least = 8 * page_bytes;
    if (bytes < least) {
        fail({"a plane's memory_limit must be at least ", least, " bytes, not ", bytes});
    }
    return bytes;
}

inline void check_count(std::uint64_t count, std::uint64_t generation) {
    if (count > most_generations) {
        fail({"a plane advances by at most 2^62 generations at a time, not ", count});
    }
    if (count > ~generation) {
        fail<std::overflow_error>({"generation ", generation, " + ", count, " does not fit in 64 bits"});
    }
}

/// Whether all of `box` is less than 2^62 from the origin.
inline bool is_in_range(const Box& box) {
    const auto fits = [](std::int64_t start, std::int64_t length) {
        return in_coordinate_range(start) && length - 1 <= farthest_cell - start;
    };
    return fits(box.corner.row, box.extent.rows) && fits(box.corner.col, box.extent.cols);
}

inline void check_in_range(const Box& box) {
    if (!is_in_range(box)) {
        fail<std::out_of_range>({"a plane's cells must be less than 2^62 from the origin, unlike the ", box});
    }
}

inline void check_zoom(Position corner, int shift) {
    if (shift < 0 || shift >= plane_level) {
        fail({"a window's shift must be from 0 to 62, not ", shift});
    }
    if (((corner.row | corner.col) & ((std::int64_t{1} << shift) - 1)) != 0) {
        fail({"a window with shift ", shift, " must start at multiples of 2^", shift, ", not at ", corner});
    }
}

[[noreturn]] CELLWISE_COLD inline void fail_memory_limit(const char* problem, std::uint64_t limit,
                                                         std::uint64_t generation) {
    fail<std::length_error>(
        {problem, " the memory limit of ", limit, " bytes; the plane stays at generation ", generation});
}

/// For a step of `time` generations that takes a cell out of the range of coordinates.
[[noreturn]] CELLWISE_COLD inline void fail_out_of_plane(std::uint64_t generation, std::uint64_t time) {
    fail<std::overflow_error>({"a live cell would be 2^62 or more from the origin by generation ", generation + time,
                               "; the plane stays at generation ", generation});
}

} // namespace cellwise::life::detail::hashlife
