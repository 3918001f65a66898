// One step of a distribution along one row, in vectors.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/walk/detail/exact/shared.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cellwise::walk::detail {

struct StencilRow {
    /// In `stays`, this marks a wall. It outweighs any probability that flows in.
    static constexpr double wall = -2.0;

    /// A move: how far from `now` the cells are that it comes from, and its probability.
    struct Source {
        std::ptrdiff_t offset;
        double probability;
    };

    /// What is added to `visits`. Adding two steps at once saves reading and writing that array for one of them.
    enum class Counts : std::uint8_t { none, next, now_and_next };

    /// Sets `next`.
    template <class = void>
    void run(Kernel kernel) const {
        dispatch(kernel, [this]<class Target>(Target) {
            using V = Vector<double, Target>;
            const StencilRow row = *this; // which no store can change
            row.template run_from<V, 1>(row.template run_from<V, 4>(0));
        });
    }

    std::span<const Source> sources;
    const double* now;
    const double* stays; // the probability of bumping into a wall from each cell, or null if there are no walls
    double* next;
    double* visits;
    Counts counts;
    std::size_t cols; // whole cache lines

private:
    /// Does as many groups of `Count` vectors as fit, and returns where they end.
    template <class V, std::size_t Count>
    CELLWISE_INLINE std::size_t run_from(std::size_t col) const {
        for (; col + Count * V::size <= cols; col += Count * V::size) {
            std::array<V, Count> sums{};
            for (const auto& [offset, probability] : sources) {
                const double* const cells = now + offset + col;
                const V weight = V::all(probability);
                CELLWISE_UNROLL
                for (std::size_t i = 0; i < Count; ++i) {
                    sums[i] = sums[i] + V::load(cells + i * V::size) * weight;
                }
            }
            CELLWISE_UNROLL
            for (std::size_t i = 0; i < Count; ++i) {
                const std::size_t at = col + i * V::size;
                if (stays != nullptr) {
                    const V stay = V::load(stays + at);
                    sums[i] = sums[i] + stay * V::load(now + at) + lane_min(stay, V{});
                }
                // Rounding undoes the subtraction, except where the sum is nearly that small.
                const V mass = lane_max(sums[i] - V::all(least_mass), V{});
                mass.store(next + at);
                if (counts != Counts::none) {
                    (V::load(visits + at) + (counts == Counts::next ? mass : V::load(now + at) + mass))
                        .store(visits + at);
                }
            }
        }
        return col;
    }
};

} // namespace cellwise::walk::detail
