// The line, the square lattice, the cubic lattice and so on: without edges, or as a box with a boundary.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/walk/point.hpp>
#include <cellwise/walk/space.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace cellwise::walk {
namespace detail {

/// The boundary of a lattice that has none.
struct NoEdge {
    static constexpr std::int64_t fold(std::int64_t x, std::int64_t /*size*/) { return x; }
};

/// The longest side of a box, and the farthest that a walk may stray. A step can then be added without overflow.
inline constexpr std::int64_t longest_side = 2 * longest_step;

template <std::size_t D>
using LatticeSite = std::conditional_t<D == 2, Position, Point<D>>;

template <std::size_t D>
using LatticeStep = std::conditional_t<D == 2, Offset, Point<D>>;

template <std::size_t D>
struct PointMove {
    Point<D> offset{};
    double probability = 1.0;

    friend constexpr bool operator==(const PointMove&, const PointMove&) = default;
};

template <std::size_t D>
using LatticeMove = std::conditional_t<D == 2, Move, PointMove<D>>;

/// The step to each neighbour, two for each axis. In two dimensions they are numbered as `Direction` is.
template <std::size_t D>
inline constexpr auto unit_steps = [] {
    std::array<LatticeStep<D>, 2 * D> steps{};
    for (std::size_t axis = 0; axis < D; ++axis) {
        steps[2 * axis][axis] = axis == 0 ? -1 : 1;
        steps[2 * axis + 1] = -steps[2 * axis];
    }
    return steps;
}();

} // namespace detail

/// The sites with `D` whole coordinates. `Lattice<3>{}` has no edges, and `Lattice({10, 20, 30}, Wrap{})` is a box with
/// coordinates from 0. In two dimensions a site is a `Position` and a step is an `Offset`, and otherwise both are a
/// `Point<D>`. It holds only its sides.
template <std::size_t D, Boundary Edge = detail::NoEdge>
    requires(D >= 1 && D <= 32)
class Lattice {
public:
    using Site = detail::LatticeSite<D>;

    static constexpr std::size_t dimensions = D;
    static constexpr bool bounded = !std::same_as<Edge, detail::NoEdge>;

    constexpr Lattice()
        requires(!bounded)
    = default;

    /// Throws `std::invalid_argument` unless each side, and the product of all but the last, is from 1 to 2^62.
    CELLWISE_INLINE explicit Lattice(const std::array<std::int64_t, D>& sides, Edge boundary = {})
        requires bounded
        : sides_(sides), boundary_(std::move(boundary)) {
        std::int64_t rows = 1;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            const bool is_last = axis + 1 == D;
            if (sides[axis] < 1 || sides[axis] > detail::longest_side / (is_last ? 1 : rows)) {
                detail::fail({"a walker's grid must have from 1 to 2^62 rows and columns, not ", text(sides)});
            }
            rows *= is_last ? 1 : sides[axis];
        }
    }

    template <std::same_as<Extent> E>
        requires(bounded && D == 2)
    CELLWISE_INLINE explicit Lattice(E extent, Edge boundary = {})
        : Lattice(std::array{extent.rows, extent.cols}, std::move(boundary)) {}

    [[nodiscard]] static constexpr int degree(const Site& /*site*/) { return 2 * D; }

    /// Where a step to that side lands, or nothing if it is absorbed.
    [[nodiscard]] CELLWISE_INLINE std::optional<Site> neighbour(const Site& site, int side) const {
        const Site landed = fold(site + detail::unit_steps<D>.at(static_cast<std::size_t>(side)));
        return contains(landed) ? std::optional(landed) : std::nullopt;
    }

    [[nodiscard]] CELLWISE_INLINE bool contains(const Site& site) const {
        bool inside = true;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            inside = inside && static_cast<std::uint64_t>(site[axis]) < static_cast<std::uint64_t>(sides_[axis]);
        }
        return inside || !bounded;
    }

    /// The number of a site in the box, with the last coordinate changing fastest. Counts for each site are in that
    /// order. Throws `std::out_of_range` if it is outside.
    [[nodiscard]] std::size_t index(const Site& site) const
        requires bounded
    {
        detail::SpaceTraits<Lattice>::check(*this, site, "the site");
        return detail::index_of(*this, site);
    }

private:
    friend detail::SpaceTraits<Lattice>;

    [[nodiscard]] CELLWISE_INLINE Site fold(Site site) const {
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < D; ++axis) {
            site[axis] = boundary_.fold(site[axis], sides_[axis]);
        }
        return site;
    }

    CELLWISE_COLD static std::string text(std::array<std::int64_t, D> sides) {
        std::string joined;
        for (const std::int64_t side : sides) {
            joined += detail::message({joined.empty() ? "" : " x ", side});
        }
        return joined;
    }

    std::array<std::int64_t, D> sides_{};
    Edge boundary_{};
};

template <std::size_t D, Boundary Edge = Clamp>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only an array can count the sides in braces
Lattice(const std::int64_t (&)[D], Edge = {}) -> Lattice<D, Edge>;

template <std::same_as<Extent> E, Boundary Edge = Clamp>
Lattice(E, Edge = {}) -> Lattice<2, Edge>;

namespace detail {

template <std::size_t D, class Edge>
struct SpaceTraits<Lattice<D, Edge>> {
    using S = Lattice<D, Edge>;
    using Site = LatticeSite<D>;
    using Move = LatticeStep<D>;
    using Displacement = Move;
    using EdgeType = Edge;

    static constexpr bool lattice = true;
    static constexpr bool finite = S::bounded;
    static constexpr bool prefetches = false;
    static constexpr bool absorbs = S::bounded && MayAbsorb<Edge>;
    static constexpr bool periodic = Periodic<Edge>;

    CELLWISE_INLINE static std::int64_t side(const S& space, std::size_t axis) { return space.sides_[axis]; }
    CELLWISE_INLINE static bool contains(const S& space, const Site& site) { return space.contains(site); }
    CELLWISE_INLINE static Site fold(const S& space, const Site& aim) { return space.fold(aim); }

    CELLWISE_INLINE static std::int64_t fold(const S& space, std::size_t axis, std::int64_t x) {
        return space.boundary_.fold(x, space.sides_[axis]);
    }

    CELLWISE_INLINE static std::optional<Site> neighbour(const S& space, const Site& site, std::int64_t side) {
        return space.neighbour(site, static_cast<int>(side));
    }

    /// A row runs along the last axis. Without edges, there are no cells.
    CELLWISE_INLINE static Extent extent(const S& space) {
        std::int64_t rows = finite ? 1 : 0;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != D - 1; ++axis) {
            rows *= space.sides_[axis];
        }
        return {rows, space.sides_[D - 1]};
    }

    CELLWISE_INLINE static Position cell(const S& space, const Site& site) {
        std::int64_t row = 0;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis != D - 1; ++axis) {
            row = row * space.sides_[axis] + site[axis];
        }
        return {row, site[D - 1]};
    }

    static Site site(const S& space, Position cell) {
        Site site;
        site[D - 1] = cell.col;
        for (std::size_t axis = D - 1; axis-- > 0; cell.row /= space.sides_[axis]) {
            site[axis] = cell.row % space.sides_[axis];
        }
        return site;
    }

    CELLWISE_INLINE static void check(const S& space, const Site& site, const char* what) {
        if (!space.contains(site)) {
            fail<std::out_of_range>({what, " ", Site{site}, " is outside the ", S::text(space.sides_), " grid"});
        }
        if (!finite && !within<D>(site, longest_step)) {
            fail<std::out_of_range>({what, " ", Site{site}, " is more than 2^61 cells from the origin"});
        }
    }

    static void describe(const S& space, Fingerprint& print) { print("Lattice", space.sides_, fold_kind<Edge>); }
};

} // namespace detail
} // namespace cellwise::walk
