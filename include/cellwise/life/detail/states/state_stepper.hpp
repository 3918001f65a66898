// Runs a rule of any form on a grid of bytes. The form picks the layout of the cells, and the kernel.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/bounded/workers.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/states/bit_sliced_grid.hpp>
#include <cellwise/life/detail/states/padded_grid.hpp>
#include <cellwise/life/detail/states/range_kernel.hpp>
#include <cellwise/life/detail/states/tree_kernel.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

namespace cellwise::life::detail {

/// Throws `std::invalid_argument` if a cell is in a state that `rule` does not have.
inline void check_states(const Grid<std::uint8_t>& grid, const RuleData& rule) {
    constexpr std::size_t group = 16; // At -O2, g++ vectorises a loop only if it is known to fill whole vectors.
    const auto last_state = static_cast<std::uint8_t>(rule.states - 1);
    const auto is_bad = [=](std::uint8_t state) { return state > last_state; };
    std::uint8_t highest = 0;
    const std::uint8_t* const cells = grid.data();
    const std::size_t whole = grid.size() / group * group;
    for (std::size_t i = 0; i < whole; ++i) {
        highest = cells[i] > highest ? cells[i] : highest;
    }
    if (is_bad(highest) || std::any_of(cells + whole, grid.end(), is_bad)) {
        const std::ptrdiff_t at = std::find_if(grid.begin(), grid.end(), is_bad) - grid.begin();
        fail({"the cell at ", Position{at / grid.cols(), at % grid.cols()}, " is in state ", grid.data()[at],
              ", but rule ", rule.name, " has only states 0 to ", rule.states - 1});
    }
}

/// It keeps buffers and threads between calls, but nothing about a grid's cells. `BitSliced` is a parameter so that
/// only a program that runs a grid compiles the kernels.
template <class BitSliced = BitSlicedGrid<>>
class BasicStateStepper {
public:
    /// So many cells take some tens of microseconds, which is worth the cost of waking another thread.
    static constexpr std::int64_t cells_for_a_thread = 1 << 15;

    /// Tests lower `work_for_a_thread`, to share a small grid.
    BasicStateStepper(const AnyRule& rule, bool wraps, std::size_t threads, Kernel kernel,
                      std::int64_t work_for_a_thread = cells_for_a_thread)
        : rule_(rule), workers_(static_cast<std::int64_t>(threads), work_for_a_thread) {
        const RuleData& data = RuleAccess::data(rule_);
        if (const auto* table = std::get_if<TwoStateTable>(&data.form)) {
            bit_sliced_ = std::make_unique<BitSliced>(*table, data.states, wraps, kernel);
        } else {
            padded_.emplace(block_kernel(data, threads, kernel), data.radius, wraps,
                            static_cast<std::int64_t>(threads));
        }
    }

    /// Throws `std::invalid_argument`, and changes nothing, if a cell is in a state that the rule does not have. If a
    /// functor throws, the grid stays as `on_progress` last saw it, or else as it began.
    Advanced advance(Grid<std::uint8_t>& grid, std::uint64_t generations, const OnProgress& on_progress) {
        check_states(grid, RuleAccess::data(rule_));
        if (generations == 0 || grid.empty()) {
            return {generations};
        }
        return bit_sliced_ ? run(*bit_sliced_, grid, generations, on_progress)
                           : run(*padded_, grid, generations, on_progress);
    }

private:
    /// The generations from one report to the next, as on a `BitGrid`.
    static constexpr std::uint64_t pass_depth = 32;

    /// The result keeps a reference to `rule`.
    static PaddedGrid::StepBlock block_kernel(const RuleData& rule, std::size_t threads, Kernel kernel) {
        if (const auto* tree = std::get_if<RuleTree>(&rule.form)) {
            return [tree](const CellBlock& block, std::size_t /*thread*/) {
                tree->reads_corners ? step_tree<9>(*tree, block) : step_tree<5>(*tree, block);
            };
        }
        if (const auto* function = std::get_if<RuleFunction>(&rule.form)) {
            return [=](const CellBlock& block, std::size_t /*thread*/) { step_function(*function, block, kernel); };
        }
        return counts_fit<std::uint8_t>(rule.radius)    ? range_kernel<std::uint8_t>(rule, threads, kernel)
               : counts_fit<std::uint16_t>(rule.radius) ? range_kernel<std::uint16_t>(rule, threads, kernel)
                                                        : range_kernel<std::uint32_t>(rule, threads, kernel);
    }

    /// A narrow grid of radius 1 is stepped as one long row, which fills vectors. The halo between its rows is computed
    /// too, and then cleared.
    static void step_function(const RuleFunction& function, const CellBlock& block, Kernel kernel) {
        constexpr std::int64_t least_cols = 4; // below which most of that row is halo
        const auto [from, stride, to, to_stride, extent] = block;
        if (stride != extent.cols + 2 || extent.cols < least_cols) {
            function.step(block, kernel);
            return;
        }
        function.step({from, stride, to, to_stride, {1, extent.rows * stride - 2}}, kernel);
        for (std::int64_t r = 1; r < extent.rows; ++r) {
            std::fill_n(to + r * stride - 2, 2, std::uint8_t{0});
        }
    }

    template <class Count>
    static PaddedGrid::StepBlock range_kernel(const RuleData& rule, std::size_t threads, Kernel kernel) {
        static_assert(RangeKernel<Count>::group <= PaddedGrid::slack);
        const auto kernels = std::make_shared<std::vector<RangeKernel<Count>>>();
        while (kernels->size() < threads) {
            kernels->emplace_back(std::get<RangeRule>(rule.form), rule.states);
        }
        return [=](const CellBlock& block, std::size_t thread) { (*kernels)[thread].step(block, kernel); };
    }

    template <class Layout>
    Advanced run(Layout& cells, Grid<std::uint8_t>& grid, std::uint64_t generations, const OnProgress& on_progress) {
        const Extent extent = grid.extent();
        cells.load(grid);
        // The first pass takes the remainder of the generations. All later passes then have the same depth, so what one
        // of them leaves as it was, the rest will too.
        for (std::uint64_t done = 0, depth = (generations - 1) % pass_depth + 1; done < generations;
             depth = pass_depth) {
            const bool repeats = depth == pass_depth && done + depth < generations;
            done = cells.pass(static_cast<std::int64_t>(depth), repeats, workers_) ? done + depth : generations;
            if (on_progress || done == generations) {
                cells.store(grid);
            }
            if (!report(on_progress, {done, generations}) && done < generations) {
                return {done, true};
            }
            if (grid.extent() != extent) {
                fail<std::logic_error>({"on_progress must not change the grid"});
            }
        }
        return {generations};
    }

    AnyRule rule_;
    Workers workers_;
    std::unique_ptr<BitSliced> bit_sliced_; // one of these two
    std::optional<PaddedGrid> padded_;
};

using StateStepper = BasicStateStepper<>;

} // namespace cellwise::life::detail
