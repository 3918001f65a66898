// A `Stream` in each lane.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/detail/xoshiro.hpp>
#include <cellwise/walk/detail/alias_table.hpp>
#include <cellwise/walk/detail/draws.hpp>
#include <cellwise/walk/detail/simd/lane_ops.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

template <class T>
using PerLane = std::array<T, batch_lanes>;

/// The streams of a batch, while they are not in registers.
struct StoredStreams {
    alignas(64) Xoshiro<PerLane<std::uint32_t>> words{};
    PerLane<std::uint32_t> spare{};
    PerLane<std::int32_t> spare_bits{}; // the same in all lanes of a vector, since they draw in step

    [[nodiscard]] Xoshiro<std::uint32_t> get(std::size_t lane) const {
        return {words.a[lane], words.b[lane], words.c[lane], words.d[lane]};
    }

    void set(std::size_t lane, const Xoshiro<std::uint32_t>& state) {
        words.a[lane] = state.a;
        words.b[lane] = state.b;
        words.c[lane] = state.c;
        words.d[lane] = state.d;
    }

    void start(const StreamFamily family, std::uint64_t first_number) {
        for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
            set(lane, family[first_number + lane]);
        }
        spare_bits = {};
    }

    /// Takes over a stream that has made as many draws as all those here that are still in use.
    void copy_lane(std::size_t to, const StoredStreams& other, std::size_t from) {
        set(to, other.get(from));
        spare[to] = other.spare[from];
        spare_bits.fill(other.spare_bits[from]);
    }

    /// Draws again, as `draw_among` does, in each lane whose product it rejects.
    CELLWISE_COLD void redraw(std::size_t first_lane, std::size_t lanes, std::int32_t* products, std::int32_t count) {
        constexpr std::int32_t range = 1 << among_bits;
        for (std::size_t i = 0; i < lanes; ++i) {
            if (products[i] % range < range % count) {
                Xoshiro<std::uint32_t> state = get(first_lane + i);
                const auto drawn = below_from_words(static_cast<std::uint32_t>(count), [&] { return state.next(); });
                products[i] = static_cast<std::int32_t>(drawn) * range;
                set(first_lane + i, state);
            }
        }
    }

    /// Calls `break_tie` in each lane whose difference is 0, and makes the difference -1 where the trial succeeds.
    CELLWISE_COLD void break_ties(std::size_t first_lane, std::size_t lanes, std::int32_t* differences,
                                  const double* probabilities, const std::int32_t* index) {
        for (std::size_t i = 0; i < lanes; ++i) {
            if (differences[i] == 0) {
                Xoshiro<std::uint32_t> state = get(first_lane + i);
                differences[i] = break_tie(state, probabilities[index[i]]) ? -1 : 0;
                set(first_lane + i, state);
            }
        }
    }
};

/// Each lane draws exactly what its `Stream` would.
template <class Target>
class LaneStream {
    using Ops = LaneOps<Target>;
    using Ints = typename Ops::Ints;
    using Words = typename Ops::Words;

public:
    CELLWISE_INLINE LaneStream(StoredStreams& stored, std::size_t first_lane)
        : stored_(stored), lane_(first_lane),
          bits_{{}, Words::load(&stored.spare[first_lane]), stored.spare_bits[first_lane]} {
        load_words();
    }

    CELLWISE_INLINE void store() const {
        store_words();
        bits_.spare.store(&stored_.spare[lane_]);
        Ints::all(bits_.spare_bits).store(&stored_.spare_bits[lane_]);
    }

    /// `uniform_int(rng, 0, 2^count - 1)`.
    CELLWISE_INLINE Ints bits(int count) { return Ops::to_ints(bits_.take(count)); }

    /// `draw_among<Count>(rng)`.
    template <std::uint32_t Count>
    CELLWISE_INLINE Ints among() {
        if constexpr (std::has_single_bit(Count)) {
            return bits(std::countr_zero(Count));
        } else {
            constexpr std::int32_t range = 1 << among_bits;
            Ints product = bits(among_bits) * Ints::all(Count);
            if (Ops::any_negative((product & Ints::all(range - 1)) - Ints::all(range % Count))) [[unlikely]] {
                std::array<std::int32_t, Ops::size> products;
                product.store(products.data());
                store_words();
                stored_.redraw(lane_, Ops::size, products.data(), Count);
                load_words();
                product = Ints::load(products.data());
            }
            return product >> among_bits;
        }
    }

    /// The mask of `chance(rng, probabilities[index])`, given the `leading_digits` of those probabilities.
    CELLWISE_INLINE Ints chance(const Ints& digits, const double* probabilities, const Ints& index) {
        Ints difference = bits(first_digits) - digits;
        if (Ops::any_zero(difference)) [[unlikely]] {
            std::array<std::int32_t, Ops::size> differences;
            std::array<std::int32_t, Ops::size> indices;
            difference.store(differences.data());
            index.store(indices.data());
            store_words();
            stored_.break_ties(lane_, Ops::size, differences.data(), probabilities, indices.data());
            load_words();
            difference = Ints::load(differences.data());
        }
        return Ops::if_negative(difference);
    }

    /// `table.draw(rng)`.
    CELLWISE_INLINE Ints draw(const AliasTable& table) {
        const std::size_t columns = std::size_t{1} << table.bits;
        const Ints column = bits(table.bits);
        const Ints kept = chance(Ops::look_up(table.keep_digits.data(), columns, column), table.keep.data(), column);
        return Ops::select(kept, column, Ops::look_up(table.alias.data(), columns, column));
    }

private:
    CELLWISE_INLINE void load_words() {
        const auto& [a, b, c, d] = stored_.words;
        bits_.words = {Words::load(&a[lane_]), Words::load(&b[lane_]), Words::load(&c[lane_]), Words::load(&d[lane_])};
    }

    CELLWISE_INLINE void store_words() const {
        bits_.words.a.store(&stored_.words.a[lane_]);
        bits_.words.b.store(&stored_.words.b[lane_]);
        bits_.words.c.store(&stored_.words.c[lane_]);
        bits_.words.d.store(&stored_.words.d[lane_]);
    }

    StoredStreams& stored_;
    std::size_t lane_;
    BitSource<Words> bits_;
};

/// One probability for every lane.
template <class Target>
class LaneChance {
    using Ints = typename LaneOps<Target>::Ints;

public:
    /// `probability` must outlive this.
    CELLWISE_INLINE explicit LaneChance(const double& probability)
        : digits_(Ints::all(leading_digits(probability))), probability_(&probability) {}

    CELLWISE_INLINE Ints operator()(LaneStream<Target>& rng) const { return rng.chance(digits_, probability_, Ints{}); }

private:
    Ints digits_;
    const double* probability_;
};

} // namespace cellwise::walk::detail
