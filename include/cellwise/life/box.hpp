// A rectangle of the plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/position.hpp>

#include <string>

namespace cellwise::life {

/// The rectangle whose top left cell is `corner`. The box round no cells is `Box{}`.
struct Box {
    Position corner{};
    Extent extent{};

    friend constexpr bool operator==(const Box&, const Box&) = default;
};

/// "rows x cols at (row, col)".
inline std::string to_string(const Box& box) { return cellwise::detail::message({box.extent, " at ", box.corner}); }

} // namespace cellwise::life
