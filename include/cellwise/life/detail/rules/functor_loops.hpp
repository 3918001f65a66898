// The loops that run a user's functor over a block of cells, written so that a compiler can vectorise them.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/life/automaton.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

// At -O2, g++ neither vectorises a loop of unknown length nor unrolls a functor's loops over offsets. Asking for "O3"
// would not do, since the functor would then not be inlined.
#if CELLWISE_HAS_VECTORS && !defined(__clang__) && defined(__OPTIMIZE__)
#define CELLWISE_FUNCTOR_LOOP [[gnu::flatten, gnu::noinline, gnu::optimize("peel-loops", "vect-cost-model=dynamic")]]
#elif CELLWISE_HAS_VECTORS
#define CELLWISE_FUNCTOR_LOOP [[gnu::flatten, gnu::noinline]]
#else
#define CELLWISE_FUNCTOR_LOOP
#endif

// clang flattens only the calls that a function makes itself, and g++ stops at a function that is always inlined.
#ifdef __clang__
#define CELLWISE_INLINE_ALL [[gnu::flatten]] CELLWISE_INLINE
#else
#define CELLWISE_INLINE_ALL
#endif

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

template <class F>
class FunctorLoops {
public:
    /// `erased` points to an `F`. Returns the highest state that it wrote.
    static std::uint8_t step(const void* erased, const CellBlock& block, std::int64_t radius,
                             [[maybe_unused]] Kernel kernel) {
        constexpr std::int64_t least_vector_cols = 16; // A shorter row fills no vector.
        const Inlined functor{*static_cast<const F*>(erased)};
        if (radius > 1 || block.extent.cols < least_vector_cols) {
            return step_any_radius(functor, block, radius);
        }
#if CELLWISE_HAS_AVX
        if (kernel == Kernel::avx2 || kernel == Kernel::avx512) {
            return step_radius_1_avx2(functor, block);
        }
#endif
        return step_radius_1(functor, block);
    }

private:
    struct Inlined {
        const F& functor;

        CELLWISE_INLINE_ALL std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
            return static_cast<std::uint8_t>(functor(cells));
        }
    };

    CELLWISE_FUNCTOR_LOOP static std::uint8_t step_any_radius(const Inlined functor, const CellBlock& block,
                                                              std::int64_t radius) {
        const Dead edge;
        ExtendedGrid<std::uint8_t> cells({block.extent.rows + 2 * radius, block.extent.cols + 2 * radius}, edge);
        cells.read_from(block.from - radius * block.from_stride - radius, block.from_stride);
        cells.step_inside({radius, radius}, block.extent, functor, block.to, block.to_stride);
        return highest_written(block);
    }

    CELLWISE_FUNCTOR_LOOP static std::uint8_t step_radius_1(const Inlined functor, const CellBlock& block) {
        return step_copies(functor, block);
    }

#if CELLWISE_HAS_AVX
    /// `dispatch` would also allow fused multiply-add, and a functor's arithmetic would then depend on the kernel.
    [[gnu::target("avx2")]] CELLWISE_FUNCTOR_LOOP static std::uint8_t step_radius_1_avx2(const Inlined functor,
                                                                                         const CellBlock& block) {
        return step_copies(functor, block);
    }
#endif

    /// A compiler turns a functor's branches into vector code only if the cells that they read are read in any case. So
    /// the functor is shown a copy of all nine, which ends up in registers.
    CELLWISE_INLINE_ALL static std::uint8_t step_copies(const Inlined functor, const CellBlock block) {
        const Dead edge;
        std::uint8_t seen = 0;
        for (std::int64_t r = 0; r < block.extent.rows; ++r) {
            const std::uint8_t* const corners = block.from + (r - 1) * block.from_stride - 1;
            std::uint8_t* const out = block.to + r * block.to_stride;
            for (std::int64_t c = 0; c < block.extent.cols; ++c) {
                std::array<std::uint8_t, 9> copy;
                CELLWISE_UNROLL
                for (int i = 0; i < 9; ++i) {
                    seen |= copy[static_cast<std::size_t>(i)] = corners[c + i / 3 * block.from_stride + i % 3];
                }
                ExtendedGrid<std::uint8_t> cells({3, 3}, edge);
                cells.read_from(copy.data(), 3);
                cells.step_inside({1, 1}, {1, 1}, functor, out + c, 1);
            }
        }
        [[maybe_unused]] const volatile std::uint8_t kept = seen; // so that no read is moved into a branch
        return highest_written(block);
    }

    CELLWISE_INLINE static std::uint8_t highest_written(const CellBlock& block) {
        std::uint8_t highest = 0;
        for (std::int64_t r = 0; r < block.extent.rows; ++r) {
            for (std::int64_t c = 0; c < block.extent.cols; ++c) {
                const std::uint8_t state = block.to[r * block.to_stride + c];
                highest = state > highest ? state : highest;
            }
        }
        return highest;
    }
};

} // namespace cellwise::life::detail

#undef CELLWISE_FUNCTOR_LOOP
#undef CELLWISE_INLINE_ALL
