// The vector loops that back up one row of a grid world.
//
// Each row of values first becomes a row of arrivals: what landing on each cell is worth, signed so that more is
// better, with the boundary already applied beyond both ends. An action's value is then a weighted sum of arrivals.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/mdp/detail/stencil.hpp>
#include <cellwise/mdp/detail/sweep.hpp>
#include <cellwise/mdp/detail/terrain.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace cellwise::mdp::detail {

/// A move, as the row of arrivals that it reads, shifted by its step.
struct Tap {
    const double* arrivals = nullptr;
    double probability = 0.0;
};

/// Rows must be at least one vector wide. The last vector of a row overlaps the one before it.
template <class Target>
struct RowKernel {
    using V = cellwise::detail::Vector<double, Target>;
    using Bits = cellwise::detail::Vector<std::uint64_t, Target>;
    static constexpr std::size_t lanes = V::size;

    /// The arrival of a wall.
    static constexpr double blocked = std::numeric_limits<double>::lowest();

    /// The row that is being backed up, and the range of the changes so far.
    struct Output {
        const double* in;
        double* out;
        const std::uint8_t* kinds;
        V sign;
        V step;
        V low;
        V high;

        CELLWISE_INLINE void put(std::size_t x, const V& best) {
            const V value = where_clear(kinds + x, 0xff, sign * best + step, V{});
            const V change = value - V::load(in + x);
            low = min(low, change);
            high = max(high, change);
            value.store(out + x);
        }
    };

    /// `clear` in each lane whose cell has none of the bits of `kind`, and `set` in the others.
    CELLWISE_INLINE static V where_clear(const std::uint8_t* kinds, std::uint8_t kind, const V& clear, const V& set) {
        constexpr auto byte = [](int lane) {
            return std::uint64_t{0xff} << 8 * (std::endian::native == std::endian::little ? lane : 7 - lane);
        };
        static constexpr std::array<std::uint64_t, 8> bytes{byte(0), byte(1), byte(2), byte(3),
                                                            byte(4), byte(5), byte(6), byte(7)};
        std::uint64_t eight = 0;
        std::memcpy(&eight, kinds, sizeof eight);
        const Bits found = Bits::all(eight) & (Bits::load(bytes.data()) & Bits::all(kind * 0x0101'0101'0101'0101U));
        return {found.raw == 0 ? clear.raw : set.raw};
    }

    template <bool Walls>
    CELLWISE_INLINE static V land(const double* arrivals, const V& staying) {
        const V arrival = V::load(arrivals);
        if constexpr (Walls) {
            return {arrival.raw == blocked ? staying.raw : arrival.raw};
        } else {
            return arrival;
        }
    }

    /// `rewards` may be null.
    template <bool Walls>
    CELLWISE_INLINE static void arrive(const double* values, const double* rewards, const std::uint8_t* kinds,
                                       std::size_t cols, const Sweep& sweep, double* arrivals) {
        const V discount = V::all(sweep.sign * sweep.gamma);
        const V sign = V::all(sweep.sign);
        const V tiny = V::all(flush);
        for (std::size_t next = 0; next < cols; next += lanes) {
            const std::size_t x = (std::min)(next, cols - lanes);
            V arrival = where_clear(kinds + x, 0xff, (discount * V::load(values + x) + tiny) - tiny, V{});
            if (rewards != nullptr) {
                arrival = arrival + sign * V::load(rewards + x);
            }
            if constexpr (Walls) {
                arrival = where_clear(kinds + x, Terrain::wall, arrival, V::all(blocked));
            }
            arrival.store(arrivals + x);
        }
    }

    /// Opposite actions slip to the same two cells, so only the better of each pair needs summing.
    template <bool Walls>
    CELLWISE_INLINE static void compass(const Stencil<>& stencil, const double* above, const double* here,
                                        const double* beneath, std::size_t cols, Output& output) {
        const V ahead = V::all(stencil.ahead);
        const V side = V::all(stencil.side);
        for (std::size_t next = 0; next < cols; next += lanes) {
            const std::size_t x = (std::min)(next, cols - lanes);
            const V staying = V::load(here + x);
            const V north = land<Walls>(above + x, staying);
            const V south = land<Walls>(beneath + x, staying);
            const V east = land<Walls>(here + x + 1, staying);
            const V west = land<Walls>(here + x - 1, staying);
            output.put(x, max(ahead * max(north, south) + side * (east + west),
                              ahead * max(east, west) + side * (north + south)));
        }
    }

    /// Any moves at all, on two vectors at a time. `policy` may be null.
    template <bool Walls>
    CELLWISE_INLINE static void general(const Terrain& terrain, const Tap* taps, const double* here, std::size_t cols,
                                        Output& output, std::size_t* policy) {
        for (std::size_t next = 0; next < cols; next += 2 * lanes) {
            const std::size_t x = (std::min)(next, cols - lanes);
            const std::size_t y = (std::min)(next + lanes, cols - lanes);
            const V staying_x = V::load(here + x);
            const V staying_y = V::load(here + y);
            Best best_x{V::all(-infinity), Bits{}};
            Best best_y = best_x;
            const Tap* tap = taps;
            std::uint64_t action = 0;
            for (const std::vector<Move>& moves : terrain.actions) {
                V q_x{};
                V q_y{};
                for (const Tap* end = tap + moves.size(); tap != end; ++tap) {
                    const V probability = V::all(tap->probability);
                    q_x = q_x + probability * land<Walls>(tap->arrivals + x, staying_x);
                    q_y = q_y + probability * land<Walls>(tap->arrivals + y, staying_y);
                }
                best_x.offer(q_x, action);
                best_y.offer(q_y, action++);
            }
            best_x.put(x, output, policy);
            best_y.put(y, output, policy);
        }
    }

private:
    struct Best {
        V value;
        Bits action;

        CELLWISE_INLINE void offer(const V& q, std::uint64_t number) {
            action = {q.raw > value.raw ? Bits::all(number).raw : action.raw};
            value = max(q, value);
        }

        CELLWISE_INLINE void put(std::size_t x, Output& output, std::size_t* policy) const {
            output.put(x, value);
            for (std::size_t lane = 0; policy != nullptr && lane < lanes; ++lane) {
                policy[x + lane] = output.kinds[x + lane] == 0 ? static_cast<std::size_t>(action[lane]) : 0;
            }
        }
    };
};

} // namespace cellwise::mdp::detail
