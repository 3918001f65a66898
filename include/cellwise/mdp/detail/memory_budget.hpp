// What each method needs in memory, and whether the caller's limit allows it.
#pragma once

#include <cellwise/mdp/detail/check.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace cellwise::mdp::detail {

/// The size of a model, or of one component. Its functions are estimates in bytes, which leave out factors.
struct Footprint {
    std::uint64_t states = 0;
    ModelStats stats;

    [[nodiscard]] std::uint64_t table() const { return 4 * states + 12 * stats.rows + 20 * stats.transitions; }
    /// A dozen numbers a state, and a copy of one policy's rows.
    [[nodiscard]] std::uint64_t sweeps() const { return 104 * states + 24 * policy_transitions(); }
    /// The values and their errors, a result that is kept from earlier, and the search for components.
    [[nodiscard]] std::uint64_t search() const { return 72 * states + stats.rows; }
    /// A copy of the rows, another of one policy's, and sixteen numbers a state.
    [[nodiscard]] std::uint64_t component() const {
        return 128 * states + 20 * stats.rows + 12 * (stats.transitions + policy_transitions());
    }
    /// The search for end components.
    [[nodiscard]] std::uint64_t graph() const { return 48 * states + 8 * stats.rows + 4 * stats.transitions; }
    /// The graph, two policies with their values in double-doubles, and one policy's chain.
    [[nodiscard]] std::uint64_t exact() const {
        return 320 * states + 12 * stats.rows + 4 * stats.transitions + 64 * policy_transitions();
    }
    /// Enough for any method, with as much again as the exact solver needs for its factors.
    [[nodiscard]] std::uint64_t ample() const {
        return (std::max)(table() + search() + component() + graph(), 2 * exact());
    }

private:
    [[nodiscard]] std::uint64_t policy_transitions() const {
        return (std::min)(stats.transitions, states * stats.longest_row);
    }
};

class MemoryBudget {
public:
    /// A limit of 0 is none.
    explicit MemoryBudget(std::uint64_t limit) : limit_(limit) {}

    /// The bytes that a method which needs `needed` has left for factors: `usual` if there is no limit, and nothing if
    /// it does not fit.
    std::optional<std::uint64_t> room(std::uint64_t needed, std::uint64_t usual = 0) {
        if (limit_ == 0 || held + needed <= limit_) {
            return limit_ == 0 ? usual : limit_ - held - needed;
        }
        refused = true;
        return std::nullopt;
    }

    [[nodiscard]] bool limited() const { return limit_ != 0; }

    std::uint64_t held = 0;  // by the callers of the method that asks
    bool refused = false;    // whether the limit has kept some method from running
    std::uint64_t ample = 0; // a limit that every method fits in, for the message

private:
    std::uint64_t limit_;
};

} // namespace cellwise::mdp::detail
