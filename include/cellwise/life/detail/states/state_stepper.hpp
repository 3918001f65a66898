// Runs a rule of any form on a grid of bytes.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/life/any_rule.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::life::detail {

/// It keeps buffers and threads between calls, but nothing about a grid's cells.
class StateStepper {
public:
    StateStepper(const AnyRule& rule, bool wraps, std::size_t /*threads*/, Kernel /*kernel*/)
        : rule_(rule), wraps_(wraps) {}

    /// Throws `std::invalid_argument`, and changes nothing, if a cell is in a state that the rule does not have.
    Advanced advance(Grid<std::uint8_t>& grid, std::uint64_t generations, const OnProgress& on_progress) {
        for (std::uint64_t done = 1; done <= generations; ++done) {
            grid = wraps_ ? step(grid, rule_, Wrap{}) : step(grid, rule_);
            if (!report(on_progress, {done, generations}) && done < generations) {
                return {done, true};
            }
        }
        return {generations};
    }

private:
    AnyRule rule_;
    bool wraps_;
};

} // namespace cellwise::life::detail
