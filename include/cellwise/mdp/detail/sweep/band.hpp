// The unit of a grid world's sweep: a band of rows, and the working space of the thread that backs it up.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/mdp/detail/solver_linkage.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/stencil.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// A move, as the row that it reads, shifted by its step. A cell's arrival is what landing on it is worth.
struct Tap {
    const double* arrivals = nullptr;
    double probability = 0.0;
    bool ends_action = false; // set only where moves depend on the cell
};

/// One thread's working space: the rows of arrivals within reach, each starting on a cache line. A vector may be
/// read from any cell or margin of one.
struct RowBuffer {
    explicit RowBuffer(const Stencil& stencil)
        : stride((static_cast<std::size_t>(stencil.dynamics.extent.cols) + 2 * margin + line - 1) / line * line),
          storage(stride * static_cast<std::size_t>(2 * stencil.reach + 1) + 2 * line),
          rows(static_cast<std::size_t>(2 * stencil.reach + 1)), taps(stencil.taps),
          best(stencil.dynamics.local.moves.empty() ? 0 : stride), actions(best.size()) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row] = storage.data() + row * stride + margin;
        }
    }

    static constexpr std::size_t line = 8; // doubles in a cache line
    static constexpr auto margin = static_cast<std::size_t>(Stencil::longest_reach);

    std::size_t stride;
    cellwise::detail::AlignedBuffer<double> storage;
    std::vector<double*> rows; // column 0 of each, in the order of travel, with the current row in the middle
    std::vector<Tap> taps;
    std::vector<double> best; // where moves depend on the cell: the current row's best Q-values, and their actions
    std::vector<std::uint64_t> actions;
};

/// Rows `first`, `first + step` and so on, up to but not including `last`.
struct Band {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t step = 1;
    /// Whether each row sees the new values of those before it, as in Gauss-Seidel. `out` may then be `in`.
    bool gauss_seidel = false;
};

/// Backs up the band on `kernel`. It is defined in stencil_dispatch.hpp.
CELLWISE_SOLVER_LINKAGE ChangeRange back_up_band(Kernel kernel, const Stencil& stencil, const Backup& sweep,
                                                 RowBuffer& buffer, Band band);

/// The same where the moves depend on the cell.
CELLWISE_SOLVER_LINKAGE ChangeRange back_up_local_band(Kernel kernel, const Stencil& stencil, const Backup& sweep,
                                                       RowBuffer& buffer, Band band);

} // namespace cellwise::mdp::detail
