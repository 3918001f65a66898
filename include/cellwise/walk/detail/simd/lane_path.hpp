// A record of the steps that the lanes take, at 32 bits a step.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/walk/detail/simd/lane_types.hpp>

#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

/// From the top, a field for each axis with the step along it. The lowest bit says whether there was a catch.
template <std::size_t D>
struct StepCode {
    static constexpr int bits = 31 / int{D};
    static constexpr std::int64_t longest = (std::int64_t{1} << bits) / 2 - 1;

    template <class Target>
    CELLWISE_INLINE static auto pack(const LanePoints<Target, D>& step, const typename LaneOps<Target>::Ints& caught) {
        using Words = LaneOps<Target>::Words;
        Words code = Words{typename Words::Raw(caught.raw)} >> 31;
        CELLWISE_UNROLL
        for (std::size_t axis = 0; axis < (bits > 0 ? D : 0); ++axis) {
            code = code |
                   (Words{typename Words::Raw(step.axes[axis].raw)} << (32 - bits)) >> (bits * static_cast<int>(axis));
        }
        return LaneOps<Target>::to_ints(code);
    }

    CELLWISE_INLINE static std::int64_t step(std::int32_t code, std::size_t axis) {
        return std::int64_t{code} << (32 + bits * static_cast<int>(axis)) >> (64 - (bits > 0 ? bits : 1));
    }

    CELLWISE_INLINE static bool caught(std::int32_t code) { return (code & 1) != 0; }
};

/// Each vector of lanes has its own part of `codes`, with a vector for each step.
struct LanePath {
    [[nodiscard]] std::int32_t* first_of(std::size_t lane) const {
        return codes + (lane - lane % width) * steps + lane % width;
    }

    std::int32_t* codes = nullptr;
    std::size_t steps = 0;
    std::size_t width = 1; // of a vector
};

} // namespace cellwise::walk::detail
