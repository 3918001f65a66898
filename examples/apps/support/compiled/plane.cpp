#include "support/compiled/plane.hpp"

namespace cw = cellwise;

namespace compiled {

cw::life::Plane make_plane(const cw::life::AnyRule& rule, const cw::life::MultiStatePattern& pattern,
                           const cw::life::PlaneOptions& options) {
    return {rule, pattern, options};
}

void advance(cw::life::Plane& plane, std::uint64_t generations, const cw::OnProgress& on_progress) {
    plane.advance(generations, on_progress);
}

void set_state(cw::life::Plane& plane, cw::Position cell, int state) { plane.set_state(cell, state); }

cw::life::MultiStatePattern states(const cw::life::Plane& plane) { return plane.states(); }

cw::Grid<std::uint8_t> states(const cw::life::Plane& plane, cw::Position corner, cw::Extent extent, int shift) {
    return plane.states(corner, extent, shift);
}

} // namespace compiled
