// Life and other cellular automata on an unbounded plane.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/detail/hashlife/bit_leaf.hpp>
#include <cellwise/life/detail/hashlife/checks.hpp>
#include <cellwise/life/detail/hashlife/hashlife.hpp>
#include <cellwise/life/detail/hashlife/leaf_stepper.hpp>
#include <cellwise/life/detail/plane/choose_engine.hpp>
#include <cellwise/life/detail/plane/engine.hpp>
#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace cellwise::life {
namespace detail {

/// A `LifeRule`, an `AnyRule`, or a functor that converts to one.
template <class R>
concept PlaneRule = std::convertible_to<R, Rule> || std::convertible_to<R, AnyRule>;

} // namespace detail

/// How much memory a `Plane` may use, and which instruction set. Neither changes the cells.
struct PlaneOptions {
    /// The most bytes that the plane holds at any moment, from 256 KiB up. It takes them only as it needs them.
    std::uint64_t memory_limit = std::uint64_t{1} << 30;
    /// Any of `available_kernels()`.
    Kernel kernel = best_kernel();
};

/// A rule on a plane without edges. Under a rule of radius 1, equal squares are stored once and their futures are
/// remembered, so a regular pattern runs for 2^62 generations in moments. A wider rule runs on a grid round each group
/// of cells, and the costs given below are then set by the area of those grids. A cell is live if it is not in state 0,
/// and live cells stay less than 2^62 from the origin. A plane is a value: a copy takes all that it remembers, and one
/// that has been moved from has no cells.
class Plane {
public:
    /// No cells, at generation 0. `rule` is a `LifeRule`, or converts to `AnyRule`. Throws `std::invalid_argument` for
    /// a rule that fills empty space, as a B0 rule does, a memory limit that is too low, or a kernel that this machine
    /// cannot run.
    template <detail::PlaneRule R = Rule>
    explicit Plane(R rule = {}, const PlaneOptions& options = {})
        : Plane(Converted{}, converted(std::move(rule)), detail::hashlife::checked_memory_limit(options.memory_limit),
                detail::checked_kernel(options.kernel)) {}

    /// The cells of `pattern` in state 1, at a cost set by the number of distinct squares that they make on the plane.
    /// Also throws `std::length_error` if they do not fit in the memory limit.
    template <detail::PlaneRule R = Rule>
    Plane(R rule, const Pattern& pattern, const PlaneOptions& options = {}) : Plane(std::move(rule), options) {
        if (!engine_) {
            load_bits(pattern);
        } else if (!pattern.empty()) {
            engine_.edit().load(pattern);
        }
    }

    /// The cells of `board` in state 1, with its cell (0, 0) at `corner`. Also throws `std::out_of_range` unless the
    /// whole board is less than 2^62 from the origin.
    template <detail::PlaneRule R = Rule>
    Plane(R rule, const BitGrid& board, Position corner = {}, const PlaneOptions& options = {})
        : Plane(std::move(rule), options) {
        if (board.extent().size() == 0) {
            return;
        }
        detail::hashlife::check_in_range({corner, board.extent()});
        if (!engine_) {
            bits_.load(board, corner);
        } else if constexpr (!std::convertible_to<R, Rule>) {
            if (const Pattern pattern(board, corner); !pattern.empty()) {
                engine_.edit().load(pattern);
            }
        }
    }

    /// The same two for cells in any state. They also throw `std::invalid_argument` for a state that the rule does not
    /// have. The cells' type is deduced, so that a braced argument never means it.
    template <detail::PlaneRule R = Rule, std::same_as<MultiStatePattern> Cells>
    Plane(R rule, const Cells& pattern, const PlaneOptions& options = {}) : Plane(std::move(rule), options) {
        detail::hashlife::checked_state(pattern.highest_state(), state_count());
        if (!engine_) {
            load_bits(pattern.occupied());
        } else if (!pattern.empty()) {
            engine_.edit().load(pattern);
        }
    }

    template <detail::PlaneRule R = Rule, std::same_as<Grid<std::uint8_t>> Cells>
    Plane(R rule, const Cells& grid, Position corner = {}, const PlaneOptions& options = {})
        : Plane(std::move(rule), options) {
        if (!grid.empty()) {
            detail::hashlife::checked_state(*std::max_element(grid.begin(), grid.end()), state_count());
            detail::hashlife::check_in_range({corner, grid.extent()});
            engine_ ? engine_.edit().load(grid, corner) : bits_.load(grid, corner);
        }
    }

    Plane(const Plane&) = default;
    Plane(Plane&&) = default;
    Plane& operator=(const Plane& other) { return *this = Plane(other); } // changes nothing if it throws
    Plane& operator=(Plane&&) = default;
    ~Plane() = default;

    /// Runs any number of generations from 0 to 2^62, and throws `std::invalid_argument` for another. `on_progress` is
    /// called regularly, also within a step; it may read the plane, but must not change it.
    ///
    /// Throws `std::length_error` if the memory limit is too low for the pattern, and `std::overflow_error` if a cell
    /// would move 2^62 from the origin or `generation()` would pass 2^64 - 1. After a stop or any exception, the plane
    /// holds the right cells for `generation()`, and can go on.
    template <detail::GenerationCount Count = int>
    Advanced advance(Count generations = 1, const OnProgress& on_progress = {}) {
        const std::uint64_t total = detail::checked_generations(generations);
        detail::hashlife::check_count(total, generation());
        const std::uint64_t done =
            engine_ ? engine_.edit().advance(total, on_progress) : bits_.advance(total, on_progress);
        return {.generations = done, .stopped = done < total};
    }

    /// Whether the cell at `p`, which may be anywhere, is live.
    [[nodiscard]] bool test(Position p) const { return state(p) != 0; }

    /// The state of the cell at `p`, which may be anywhere.
    [[nodiscard]] std::uint8_t state(Position p) const { return engine_ ? engine_->state(p) : bits_.state(p); }

    /// Makes a cell live or dead. A cell that was dead goes to state 1. Throws `std::out_of_range` if a live cell would
    /// be 2^62 or more from the origin, and `std::length_error` if it does not fit in the memory limit, and then
    /// changes nothing.
    void set(Position p, bool value = true) {
        if (test(p) != value) {
            change_state(p, value ? 1 : 0);
        }
    }

    /// Puts a cell in a state. Throws as `set` does, and `std::invalid_argument` if the rule does not have that state.
    void set_state(Position p, int state) {
        if (const std::uint8_t wanted = detail::hashlife::checked_state(state, state_count());
            this->state(p) != wanted) {
            change_state(p, wanted);
        }
    }

    /// The number of live cells, at a cost set by the distinct squares that no earlier call has counted. Throws
    /// `std::overflow_error` from 2^64 up.
    [[nodiscard]] std::uint64_t population() const { return engine_ ? engine_->population() : bits_.population(); }

    /// The smallest box round the live cells, or `Box{}` if there are none.
    [[nodiscard]] Box bounding_box() const { return engine_ ? engine_->bounding_box() : bits_.bounding_box(); }

    /// A copy of the cells in a rectangle, which may be anywhere. Throws as `BitGrid` does for a bad extent.
    [[nodiscard]] BitGrid window(const Box& box) const { return window(box.corner, box.extent); }

    /// The same, zoomed out by 2^`shift`: cell (r, c) of the board is set if any is live in the square of that side at
    /// `corner` + (r, c) * 2^`shift`. The time grows with the board's size, whatever the zoom. Throws
    /// `std::invalid_argument` unless `shift` is from 0 to 62 and `corner` is a multiple of 2^`shift`.
    [[nodiscard]] BitGrid window(Position corner, Extent extent, int shift = 0) const {
        return painted<BitGrid>(corner, extent, shift);
    }

    /// The states in a rectangle, with the same arguments as `window`. Zoomed out, a cell of the grid has one of the
    /// states other than 0 that are in its square, and is 0 only if there is none.
    [[nodiscard]] Grid<std::uint8_t> states(Position corner, Extent extent, int shift = 0) const {
        return painted<Grid<std::uint8_t>>(corner, extent, shift);
    }

    /// The live cells, at a cost set by the distinct squares.
    [[nodiscard]] Pattern pattern() const { return engine_ ? engine_->pattern() : bits_.pattern(); }

    /// The same, with their states.
    [[nodiscard]] MultiStatePattern states() const { return engine_ ? engine_->states() : bits_.pattern(); }

    /// How many generations it has run.
    [[nodiscard]] std::uint64_t generation() const { return engine_ ? engine_->generation() : bits_.generation(); }

    /// The rule that it runs. Throws `std::logic_error` if that is not Life-like.
    [[nodiscard]] Rule rule() const {
        const std::optional<Rule> rule = any_rule_ ? any_rule_->life_like() : life_like_;
        if (!rule) {
            detail::fail<std::logic_error>({"rule ", to_string(*any_rule_), " is not Life-like; call any_rule()"});
        }
        return *rule;
    }

    /// The rule that it runs, of whichever family.
    [[nodiscard]] AnyRule any_rule() const { return any_rule_ ? *any_rule_ : AnyRule(life_like_); }

    /// The bytes that it holds, which are never more than the limit.
    [[nodiscard]] std::uint64_t memory_used() const { return engine_ ? engine_->memory_used() : bits_.store().bytes(); }

private:
    struct Converted {};

    /// A `Conway` keeps its type, so that only its own kernel is compiled.
    template <class R>
    static auto converted(R rule) {
        using Life = std::conditional_t<std::same_as<R, Conway>, Conway, Rule>;
        std::conditional_t<std::convertible_to<R, Rule>, Life, AnyRule> result = std::move(rule);
        return result;
    }

    template <LifeRule R>
    Plane(Converted /*tag*/, R rule, std::uint64_t memory_limit, Kernel kernel)
        : bits_({rule, kernel}, memory_limit), life_like_(rule) {
        detail::hashlife::check_rule(life_like_);
    }

    template <std::same_as<AnyRule> R>
    Plane(Converted /*tag*/, const R& rule, std::uint64_t memory_limit, Kernel kernel)
        : bits_(detail::bit_stepper(rule, kernel), memory_limit),
          engine_(detail::choose_engine(rule, memory_limit, kernel)), any_rule_(rule) {}

    [[nodiscard]] int state_count() const { return any_rule_ ? any_rule_->state_count() : 2; }

    void load_bits(const Pattern& pattern) {
        if (!pattern.empty()) {
            detail::Quadtree tree = detail::PatternAccess::centred(pattern, {0, 0}, bits_.store().limit());
            detail::hashlife::pad_tree(tree, detail::hashlife::lowest_root_level);
            bits_.change([&](auto& store, detail::hashlife::Root) { return from_tree(store, tree); });
        }
    }

    void change_state(Position p, std::uint8_t state) {
        detail::hashlife::check_in_range({p, {1, 1}});
        engine_ ? engine_.edit().set_state(p, state) : bits_.set_state(p, state);
    }

    template <class Board>
    [[nodiscard]] Board painted(Position corner, Extent extent, int shift) const {
        detail::hashlife::check_zoom(corner, shift);
        Board board(extent);
        engine_ ? engine_->paint(board, corner, shift) : bits_.paint(board, corner, shift);
        return board;
    }

    // The cells are in `engine_` if there is one, and otherwise in `bits_`.
    detail::hashlife::HashLife<detail::hashlife::BitLeaf, detail::hashlife::LeafStepper> bits_;
    detail::OptionalEngine engine_;
    // The rule is `any_rule_` if the plane was given one, and otherwise `life_like_`.
    std::optional<AnyRule> any_rule_;
    Rule life_like_;
};

/// `pattern` after any integer number of generations from 0 to 2^62, on a `Plane` that lasts for this call. It throws
/// as the plane's constructor and `advance` do. It is a template so that only a file that calls it compiles the
/// kernels.
template <std::same_as<Rule> R = Rule>
[[nodiscard]] Pattern advanced(const Pattern& pattern, detail::Generations generations,
                               const std::type_identity_t<R>& rule = {}, const PlaneOptions& options = {}) {
    Plane plane(rule, pattern, options);
    plane.advance(generations.count);
    return plane.pattern();
}

} // namespace cellwise::life
