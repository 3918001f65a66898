// A user's functor with its type erased. The loop over cells is compiled with the functor, so that it is inlined there.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/automaton.hpp>
#include <cellwise/life/detail/rules/functor_loops.hpp>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace cellwise::life::detail {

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
        : functor_(std::make_shared<const F>(std::move(functor))), next_(&next<F>), step_(&FunctorLoops<F>::step),
          states_(states), radius_(radius), stateless_(std::is_empty_v<F>) {}

    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
        return checked_result(next_(functor_.get(), cells), states_);
    }

    /// Passes on what the functor throws.
    void step(const CellBlock& block, Kernel kernel = Kernel::scalar) const {
        checked_result(step_(functor_.get(), block, radius_, kernel), states_);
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

    std::shared_ptr<const void> functor_;
    std::uint8_t (*next_)(const void*, const Neighbourhood<std::uint8_t>&);
    std::uint8_t (*step_)(const void*, const CellBlock&, std::int64_t, Kernel);
    int states_;
    int radius_;
    bool stateless_;
};

} // namespace cellwise::life::detail
