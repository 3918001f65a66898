// A user's functor with its type erased. The loop over cells is compiled with the functor, so that it is inlined there.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/life/automaton.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace cellwise::life::detail {

/// One generation of a rectangle of cells that is not empty, from one buffer to another. The cells within the rule's
/// radius of the rectangle are read too.
struct CellBlock {
    const std::uint8_t* from;
    std::int64_t from_stride;
    std::uint8_t* to;
    std::int64_t to_stride;
    Extent extent;
};

/// Returns `state`, or throws `std::out_of_range` if a rule of so many states should not have returned it.
inline std::uint8_t checked_result(std::uint8_t state, int states) {
    if (state >= states) {
        fail<std::out_of_range>({"the rule returned state ", state, ", but was declared with ", states, " states"});
    }
    return state;
}

class RuleFunction {
public:
    template <class F>
    RuleFunction(F functor, int states, int radius)
        : functor_(std::make_shared<const F>(std::move(functor))), next_(&next<F>), step_(&step_block<F>),
          states_(states), radius_(radius), stateless_(std::is_empty_v<F>) {}

    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
        return checked_result(next_(functor_.get(), cells), states_);
    }

    /// Passes on what the functor throws.
    void step(const CellBlock& block) const {
        step_(functor_.get(), block, radius_);
        std::uint8_t highest = 0;
        for (std::int64_t r = 0; r < block.extent.rows; ++r) {
            const std::uint8_t* const row = block.to + r * block.to_stride;
            highest = (std::max)(highest, *std::max_element(row, row + block.extent.cols));
        }
        checked_result(highest, states_);
    }

    /// Functors cannot be compared, so these are equal if they share one, or have empty ones of the same type.
    bool operator==(const RuleFunction& other) const {
        return functor_ == other.functor_ || (stateless_ && next_ == other.next_);
    }

private:
    template <class F>
    static std::uint8_t next(const void* functor, const Neighbourhood<std::uint8_t>& cells) {
        return static_cast<std::uint8_t>((*static_cast<const F*>(functor))(cells));
    }

    template <class F>
    static void step_block(const void* functor, const CellBlock& block, std::int64_t radius) {
        const Dead edge;
        ExtendedGrid<std::uint8_t> cells({block.extent.rows + 2 * radius, block.extent.cols + 2 * radius}, edge);
        cells.read_from(block.from - radius * block.from_stride - radius, block.from_stride);
        cells.step_inside({radius, radius}, block.extent, *static_cast<const F*>(functor), block.to, block.to_stride);
    }

    std::shared_ptr<const void> functor_;
    std::uint8_t (*next_)(const void*, const Neighbourhood<std::uint8_t>&);
    void (*step_)(const void*, const CellBlock&, std::int64_t);
    int states_;
    int radius_;
    bool stateless_;
};

} // namespace cellwise::life::detail
