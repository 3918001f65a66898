// Life on a bounded board.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/execution/threads.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/bounded/batch.hpp>
#include <cellwise/life/detail/bounded/board_logic.hpp>
#include <cellwise/life/detail/bounded/scheduler.hpp>
#include <cellwise/life/detail/states/state_stepper.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace cellwise::life {
namespace detail {

/// Holds something that can be built again when it is needed. A copy starts empty. The code that destroys a `T` is
/// compiled only into programs that build one.
template <class T>
struct Cache {
    using Pointer = std::unique_ptr<T, void (*)(T*)>;

    template <class... Arguments>
    CELLWISE_COLD static Pointer build(const Arguments&... arguments) {
        return {new T(arguments...), [](T* built) { delete built; }};
    }

    Cache() = default;
    Cache(const Cache& /*other*/) {}
    Cache(Cache&&) noexcept = default;
    Cache& operator=(Cache other) noexcept {
        held = std::move(other.held);
        return *this;
    }
    ~Cache() = default;

    Pointer held{nullptr, nullptr};
};

} // namespace detail

/// How a `Stepper` runs. Boards come out the same for every thread count and kernel.
struct StepperOptions {
    /// The most threads to use. A small board runs on one.
    Threads threads{};
    /// Any of `available_kernels()`.
    Kernel kernel = best_kernel();
};

/// Runs a `LifeRule` or an `AnyRule` on boards of any size: `Stepper(Conway{}, Wrap{}, {.threads = 2})`. The boundary
/// and the options may each be left out, and the options may also be given one by one: `Stepper(Conway{}, Threads{2},
/// Kernel::scalar)`.
///
/// A stepper keeps buffers and threads between calls, so two threads must not call one stepper at once. It remembers
/// nothing of a board: edit the board, or pass another, as you please.
template <class R = Conway, Boundary B = Dead>
class Stepper {
    // As a constraint, this would be reported only after a list of every constructor.
    static_assert(std::convertible_to<R, AnyRule>,
                  "a Stepper's rule must be a functor (bool alive, int neighbours) -> bool, or convert to AnyRule");
    static_assert(std::same_as<B, Dead> || std::same_as<B, Wrap>,
                  "a Stepper's boundary must be Dead or Wrap; life::step takes any other");

    using Held = std::conditional_t<LifeRule<R>, Rule, AnyRule>;

public:
    /// Runs `R{}`.
    Stepper()
        requires std::default_initializable<R>
        : Stepper(R{}) {}

    // NOLINTBEGIN(performance-unnecessary-value-param): a functor is moved, though moving an AnyRule copies it

    /// Asks a `LifeRule` about each of the 18 cases, here and never again, and passes on whatever it throws. Throws
    /// `std::invalid_argument` if this machine cannot run `kernel`.
    explicit Stepper(R rule, Threads threads = {}, Kernel kernel = best_kernel())
        : rule_(std::move(rule)), threads_(threads), kernel_(detail::checked_kernel(kernel)) {}
    Stepper(R rule, Kernel kernel) : Stepper(std::move(rule), Threads{}, kernel) {}
    Stepper(R rule, B /*boundary*/, Threads threads = {}, Kernel kernel = best_kernel())
        : Stepper(std::move(rule), threads, kernel) {}
    Stepper(R rule, B /*boundary*/, Kernel kernel) : Stepper(std::move(rule), Threads{}, kernel) {}

    /// The same, with the options in a struct. These are templates so that a braced argument that fits both `Threads`
    /// and `StepperOptions`, as in `Stepper(rule, {2})`, picks a constructor above and is not ambiguous.
    template <std::convertible_to<StepperOptions> Options = StepperOptions>
    Stepper(R rule, const Options& options) : Stepper(std::move(rule), B{}, options) {}
    template <std::convertible_to<StepperOptions> Options = StepperOptions>
    Stepper(R rule, B /*boundary*/, const Options& options)
        : Stepper(std::move(rule), static_cast<StepperOptions>(options).threads,
                  static_cast<StepperOptions>(options).kernel) {}

    // NOLINTEND(performance-unnecessary-value-param)

    /// The rule that it runs: a `Rule` if `R` is a `LifeRule`, and otherwise an `AnyRule`.
    [[nodiscard]] Held rule() const { return rule_; }
    /// The instruction set that it runs on.
    [[nodiscard]] Kernel kernel() const { return kernel_; }

    /// Advances `board` in place. One call for many generations is faster than many calls, and does no work where the
    /// board has settled. Throws `std::invalid_argument` if the count is negative, or the rule has more than two
    /// states.
    ///
    /// `on_progress` is called at most 32 generations apart, unless the whole board has settled. It may read the board,
    /// which is then at generation `done`, but must not change it. If it throws, the board stays at that generation.
    template <detail::GenerationCount Count = int>
    Advanced advance(BitGrid& board, Count generations = 1, const OnProgress& on_progress = {}) {
        const std::uint64_t count = detail::checked_generations(generations);
        if constexpr (!LifeRule<R>) {
            if (!logic_.has_kernels()) {
                return advance_as_bytes(board, count, on_progress);
            }
        }
        if (!on_progress && detail::advance_if_tiny(board, count, kernels())) {
            return {count};
        }
        // The scheduler is moved out for the call, so that if `on_progress` uses this stepper, it gets one of its own.
        auto scheduler = scheduler_.held ? std::move(scheduler_.held) : make_scheduler();
        const Advanced result = scheduler->advance(board, count, kernels(), on_progress);
        scheduler_.held = std::move(scheduler);
        return result;
    }

    /// Advances each of `boards`, such as a `std::vector<BitGrid>`, as a loop over them would. Tiny boards share
    /// vectors, and the threads share the boards. Throws `std::invalid_argument`, and changes nothing, if the count is
    /// negative or the boards differ in extent.
    template <detail::GenerationCount Count = int>
    Advanced advance(std::span<BitGrid> boards, Count generations = 1) {
        const std::uint64_t count = detail::checked_generations(generations);
        for (std::size_t i = 1; i < boards.size(); ++i) {
            if (boards[i].extent() != boards[0].extent()) {
                detail::fail(
                    {"board ", i, " must be ", boards[0].extent(), " like the first, not ", boards[i].extent()});
            }
        }
        if constexpr (!LifeRule<R>) {
            if (!logic_.has_kernels()) {
                for (BitGrid& board : boards) {
                    advance_as_bytes(board, count, {});
                }
                return {count};
            }
        }
        if (count > 0 && !boards.empty() && boards[0].extent().size() > 0) {
            if (!scheduler_.held) {
                scheduler_.held = make_scheduler();
            }
            if (!batch_.held) {
                batch_.held = detail::Cache<detail::Batch<wraps>>::build();
            }
            batch_.held->advance(boards, count, kernels<detail::BatchKernels<wraps>>(), *scheduler_.held);
        }
        return {count};
    }

    /// Advances a `Grid<std::uint8_t>` of states in place, as it does a board. Also throws `std::invalid_argument`, and
    /// changes nothing, if a cell is in a state that the rule does not have. If a functor throws, the grid stays as
    /// `on_progress` last saw it, or else as it began.
    template <std::same_as<Grid<std::uint8_t>> Cells, detail::GenerationCount Count = int>
    Advanced advance(Cells& grid, Count generations = 1, const OnProgress& on_progress = {}) {
        const std::uint64_t count = detail::checked_generations(generations);
        auto states = states_.held ? std::move(states_.held)
                                   : detail::Cache<detail::StateStepper>::build(rule_, wraps, thread_count(), kernel_);
        const Advanced result = states->advance(grid, count, on_progress);
        states_.held = std::move(states);
        return result;
    }

private:
    static constexpr bool wraps = std::same_as<B, Wrap>;
    using Scheduler = detail::Scheduler<wraps>;

    /// For an `AnyRule` that has no kernels for bits.
    Advanced advance_as_bytes(BitGrid& board, std::uint64_t generations, const OnProgress& on_progress)
        requires(!LifeRule<R>)
    {
        if (rule_.state_count() != 2) {
            detail::fail({"rule ", to_string(rule_), " has ", rule_.state_count(),
                          " states, so it needs a Grid<std::uint8_t>, not a BitGrid"});
        }
        Grid<std::uint8_t> grid = board.to_grid<std::uint8_t>();
        const auto show_board = [&](const Progress& progress) {
            board = BitGrid(grid);
            return detail::report(on_progress, progress);
        };
        const Advanced result = advance(grid, generations, on_progress ? OnProgress(show_board) : OnProgress{});
        board = BitGrid(grid);
        return result;
    }

    /// More threads than this would only wait for one another. The count is kept, since asking the system for it takes
    /// as long as a short run on a small board.
    static std::size_t hardware_threads() {
        static const std::size_t count = Threads::all().count();
        return count;
    }

    [[nodiscard]] std::size_t thread_count() const {
        return threads_.count() == 1 ? 1 : (std::min)(threads_.count(), hardware_threads());
    }

    [[nodiscard]] CELLWISE_COLD typename detail::Cache<Scheduler>::Pointer make_scheduler() const {
        return detail::Cache<Scheduler>::build(
            detail::WorkLimits{.threads = static_cast<std::int64_t>(thread_count())});
    }

    template <class Kernels = detail::Kernels<wraps>>
    [[nodiscard]] Kernels kernels() const {
        return logic_.template kernels<Kernels>(kernel_);
    }

    Held rule_;
    detail::BoardLogic<R> logic_{rule_};
    Threads threads_;
    Kernel kernel_;
    detail::Cache<Scheduler> scheduler_;
    detail::Cache<detail::Batch<wraps>> batch_;
    detail::Cache<detail::StateStepper> states_;
};

} // namespace cellwise::life
