// The members of the library's `Plane` that are slow to compile, compiled once for all the programs.
#pragma once

#include <cellwise/life/plane.hpp>

#include <cstdint>

namespace compiled {

/// `Plane(rule, pattern, options)`.
cellwise::life::Plane make_plane(const cellwise::life::AnyRule& rule, const cellwise::life::MultiStatePattern& pattern,
                                 const cellwise::life::PlaneOptions& options = {});

/// `plane.advance(generations, on_progress)`.
void advance(cellwise::life::Plane& plane, std::uint64_t generations, const cellwise::OnProgress& on_progress = {});

/// `plane.set_state(cell, state)`.
void set_state(cellwise::life::Plane& plane, cellwise::Position cell, int state);

/// `plane.states()`, and `plane.states(corner, extent, shift)`.
cellwise::life::MultiStatePattern states(const cellwise::life::Plane& plane);
cellwise::Grid<std::uint8_t> states(const cellwise::life::Plane& plane, cellwise::Position corner,
                                    cellwise::Extent extent, int shift);

} // namespace compiled
