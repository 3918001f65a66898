// The cells that the editor shows, and the engine that moves them.
#pragma once

#include "support/compiled/stepper.hpp"
#include "support/screen/shades.hpp"

#include <cellwise/io/any_pattern_file.hpp>
#include <cellwise/life/plane.hpp>

#include <cstdint>
#include <optional>
#include <variant>

namespace editor {

namespace cw = cellwise;

/// Every cell is nearer than this to the origin, along each axis.
inline constexpr std::int64_t coordinate_limit = std::int64_t{1} << 62;

/// Packed cells, with cell (0, 0) of `grid` at `origin`.
struct Board {
    cw::BitGrid grid;
    cw::Position origin{};
};

using States = cw::Grid<std::uint8_t>;

/// All that changes in a `Universe`.
struct Snapshot {
    std::variant<Board, States, cw::life::MultiStatePattern> cells;
    std::uint64_t generation = 0;

    /// The memory that it holds.
    [[nodiscard]] std::uint64_t bytes() const;
};

/// A bounded board, whose top left cell is (0, 0), or the unbounded plane.
///
/// `Plane` runs the plane, except while it is dense: HashLife takes far longer than a frame over one generation of a
/// large soup. Then, under a rule of two states and radius 1, `Stepper` runs it, on a board that is enlarged before
/// anything can reach its edge.
class Universe {
public:
    /// Throws `std::length_error` for a board too large for memory, and `std::invalid_argument` for B0 on the plane.
    explicit Universe(const cw::io::AnyPatternFile& file);

    [[nodiscard]] const cw::life::AnyRule& rule() const { return rule_; }
    [[nodiscard]] bool has_two_states() const { return rule_.state_count() == 2; }
    [[nodiscard]] const std::optional<cw::io::Bounds>& bounds() const { return bounds_; }
    [[nodiscard]] std::uint64_t generation() const { return generation_ + (plane_ ? plane_->generation() : 0); }
    /// The cells that are not in state 0, or nothing if their number does not fit in 64 bits.
    [[nodiscard]] std::optional<std::uint64_t> population() const;
    /// The bounded board, or else a box round every live cell.
    [[nodiscard]] cw::life::Box occupied() const;
    /// Whether `Stepper` is running it at present.
    [[nodiscard]] bool is_packed() const { return !plane_; }

    /// The cell that `p` stands for: itself, or its image on a torus, or nothing if it is over the edge.
    [[nodiscard]] std::optional<cw::Position> land(cw::Position p) const;
    [[nodiscard]] bool contains(cw::Position p) const { return land(p) == p; }
    /// These two need `contains(p)`.
    [[nodiscard]] std::uint8_t state(cw::Position p) const;
    void set(cw::Position p, std::uint8_t state);

    /// These two start again from generation 0. A bounded board must be given all its cells. The live ones get `state`.
    void clear();
    void replace(cw::BitGrid cells, cw::Position corner, std::uint8_t state);

    void advance(std::uint64_t generations);

    /// With more than two states, each block has the state of one of its live cells, and not a shade.
    [[nodiscard]] support::Shades shade(const support::Blocks& blocks) const;

    [[nodiscard]] Snapshot snapshot() const;
    void restore(const Snapshot& snapshot);

    /// The cells, rule, bounds and generation. The file has no comments.
    [[nodiscard]] cw::io::AnyPatternFile to_file() const;

private:
    [[nodiscard]] cw::life::MultiStatePattern pattern() const;
    [[nodiscard]] bool uses_bytes() const { return bounds_ && !has_two_states(); }
    void use_plane(const cw::life::MultiStatePattern& cells);
    void use_bytes(States cells);
    void use_board(Board board);
    /// For the unbounded plane: picks the engine, and gives a board room to grow.
    void choose_engine();

    cw::life::AnyRule rule_;
    std::optional<cw::io::Bounds> bounds_;
    compiled::Stepper stepper_;
    /// The generation, less those that `plane_` has run, which it counts itself.
    std::uint64_t generation_ = 0;
    /// The cells are in `plane_` if there is one, in `bytes_` if `uses_bytes()`, and otherwise in `board_`.
    std::optional<cw::life::Plane> plane_;
    States bytes_;
    Board board_;
    /// Generations that `board_` can run before a cell could be born outside it.
    std::uint64_t safe_generations_ = 0;
    /// Whether `plane_` has changed, other than by running, since it was last found not to be dense.
    bool edited_ = true;
    mutable std::optional<std::uint64_t> population_;
    mutable bool counted_ = false;
};

} // namespace editor
