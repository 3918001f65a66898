// The loops of a bounded board that are compiled for each rule and each instruction set.
#pragma once

#include <cellwise/detail/dispatch.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/detail/bounded/narrow_sweep.hpp>
#include <cellwise/life/detail/bounded/stencil.hpp>
#include <cellwise/life/detail/bounded/strips.hpp>
#include <cellwise/life/detail/bounded/wide_sweep.hpp>

#include <cstdint>

namespace cellwise::life::detail {

/// The widest kernel, no wider than `kernel`, whose vectors `words` words can fill.
constexpr Kernel kernel_filled_by(std::int64_t words, Kernel kernel) {
    if (words >= lanes_of(kernel)) {
        return kernel;
    }
    return words >= 4 ? Kernel::avx2 : words >= 2 ? Kernel::sse2 : Kernel::scalar;
}

/// Calls `Job::run(logic, kernel, job)`. It erases the type of the logic, so that its callers are compiled once for all
/// rules.
template <class Job, class Result>
class ErasedKernel {
public:
    /// Keeps a reference to `logic`.
    template <class Logic>
    explicit ErasedKernel(const Logic* logic) : logic_(logic) {
        if constexpr (requires(const Job& job) { Job::run(*logic, Kernel{}, job); }) {
            run_ = &run<Logic>;
        }
    }

    /// Whether the job takes this logic. If not, it must not be called.
    [[nodiscard]] bool exists() const { return run_ != nullptr; }

    Result operator()(Kernel kernel, const Job& job) const { return run_(logic_, kernel, job); }

private:
    template <class Logic>
    static Result run(const void* erased, Kernel kernel, const Job& job) {
        return Job::run(*static_cast<const Logic*>(erased), kernel, job);
    }

    const void* logic_;
    Result (*run_)(const void*, Kernel, const Job&) = nullptr;
};

/// Every kernel for one rule, and the widest instruction set to run them on. It keeps a reference to the logic.
/// A `ColumnLogic` has no sweeps.
template <bool Wraps>
struct Kernels {
    template <class Logic>
    Kernels(const Logic& logic, bool b0, Kernel kernel)
        : has_b0(b0), widest(kernel), stencil(&logic), narrow_sweep(&logic), wide_sweep(&logic), strips(&logic) {}

    bool has_b0; // under such a rule, empty space does not stay empty
    Kernel widest;
    ErasedKernel<Stencil, void> stencil;
    ErasedKernel<NarrowSweep<Wraps>, void> narrow_sweep;
    ErasedKernel<WideSweep, void> wide_sweep;
    ErasedKernel<typename Strips<CellWord, Wraps>::Pass, std::uint32_t> strips;
};

} // namespace cellwise::life::detail
