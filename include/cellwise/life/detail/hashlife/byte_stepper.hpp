// The base case for leaves of bytes, under any rule of radius 1.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/byte_leaf.hpp>
#include <cellwise/life/detail/hashlife/byte_square.hpp>
#include <cellwise/life/detail/hashlife/inert_states.hpp>
#include <cellwise/life/detail/rules/byte_shuffles.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/states/tree_kernel.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <variant>

namespace cellwise::life::detail::hashlife {

/// Runs any Generations rule on a vector of cells at a time. A `TwoStateTable` is 64 bytes, so the upper six cells of a
/// neighbourhood pick a byte from one of four shuffles, and the lower three pick its bit.
class GenerationsLookup {
public:
    GenerationsLookup() = default;
    GenerationsLookup(const TwoStateTable& table, int states) : states_(static_cast<std::uint8_t>(states)) {
        for (std::size_t at = 0; at < sizeof(Table); ++at) {
            for (std::size_t part = 0; part < parts_.size(); ++part) {
                parts_[part][at] = static_cast<std::uint8_t>(table.bits[2 * part + at % 16 / 8] >> at % 8 * 8);
            }
            single_bits_[at] = static_cast<std::uint8_t>(1U << at % 8);
        }
    }

    /// A step for `ByteSquare::run_rows`, on an instruction set that `has_byte_shuffles`.
    template <class Target>
    CELLWISE_INLINE void step(const std::uint8_t* from, std::uint8_t* to, std::size_t count) const {
        constexpr bool is_wider = Target::bytes > sizeof(Table);
        using V = Lanes<std::uint8_t, is_wider ? sizeof(Table) : Target::bytes>;
        using Raw = typename V::Raw;
        using Shuffles = ByteShuffles<is_wider ? Kernel::avx2 : Target::kernel, Raw>;
        const V wraps_at = V::all(states_);
        for (std::size_t at = 0; at < count; at += V::size) {
            std::array<V, 9> live;
            CELLWISE_UNROLL
            for (std::size_t i = 0; i < live.size(); ++i) {
                live[i] = {Raw(V::load(from + at + i / 3 * ByteSquare::side + i % 3 - ByteSquare::side - 1).raw == 1)};
            }
            const V upper{(live[2].raw & 8) | (live[3].raw & 4) | (live[4].raw & 2) | (live[5].raw & 1)};
            const V lower{(live[6].raw & 4) | (live[7].raw & 2) | (live[8].raw & 1)};
            std::array<V, 4> bytes;
            CELLWISE_UNROLL
            for (std::size_t part = 0; part < bytes.size(); ++part) {
                Shuffles::look_up(bytes[part].raw, V::load(parts_[part].data()).raw, upper.raw);
            }
            Shuffles::select(bytes[0].raw, live[1].raw, bytes[0].raw, bytes[1].raw);
            Shuffles::select(bytes[2].raw, live[1].raw, bytes[2].raw, bytes[3].raw);
            Shuffles::select(bytes[0].raw, live[0].raw, bytes[0].raw, bytes[2].raw);
            V bit;
            Shuffles::look_up(bit.raw, V::load(single_bits_.data()).raw, lower.raw);

            const V state = V::load(from + at);
            const V blank{Raw(state.raw == 0)};
            const V lives = V{Raw((bytes[0] & bit).raw == bit.raw)} & (blank | live[4]);
            const V older{state.raw + 1};
            const V decayed = older & ~(lives | blank | V{Raw(older.raw == wraps_at.raw)});
            (decayed | V{lives.raw & 1}).store(to + at);
        }
    }

private:
    /// 16 bytes, repeated to fill a vector of two rows. Every step has an even number of rows.
    using Table = std::array<std::uint8_t, 2 * ByteSquare::side>;

    std::array<Table, 4> parts_{};
    Table single_bits_{};
    std::uint8_t states_ = 0; // modulo 256
};

/// It is a template so that only a program that uses it compiles its kernels.
template <std::same_as<ByteLeaf> Leaf>
class ByteStepper {
public:
    using Cells = typename Leaf::Key;

    /// The rule is a `TwoStateTable`, a `RuleTree` or a `RuleFunction`, of radius 1.
    ByteStepper(const AnyRule& rule, Kernel kernel) : rule_(rule), kernel_(kernel) {
        CELLWISE_ASSERT(rule.radius() == 1, "a square's result depends on no cell outside it");
        if (const auto* table = std::get_if<TwoStateTable>(&RuleAccess::data(rule).form)) {
            lookup_ = GenerationsLookup(*table, rule.state_count());
        } else if (const auto* tree = std::get_if<RuleTree>(&RuleAccess::data(rule).form)) {
            inert_ = InertStates(*tree, rule.state_count());
        }
    }

    void operator()(const std::array<const Cells*, 4>& leaves, int generations, Cells& middle) const {
        ByteSquare square(leaves);
        const RuleData& rule = RuleAccess::data(rule_);
        if (const auto* tree = std::get_if<RuleTree>(&rule.form)) {
            tree->reads_corners ? run_tree<true>(*tree, square, generations)
                                : run_tree<false>(*tree, square, generations);
        } else if (const auto* function = std::get_if<RuleFunction>(&rule.form)) {
            square.run_rows(generations, [&](const std::uint8_t* from, std::uint8_t* to, std::size_t count) {
                function->step({from, stride, to, stride, {1, static_cast<std::int64_t>(count)}}, kernel_);
            });
        } else if (has_byte_shuffles(kernel_)) {
            run_lookup(square, generations);
        } else {
            run_table(std::get<TwoStateTable>(rule.form), rule.states, square, generations);
        }
        square.store_middle(middle);
    }

private:
    static constexpr std::int64_t stride = ByteSquare::stride;

    template <bool ReadsCorners>
    CELLWISE_INLINE void run_tree(const RuleTree& tree, ByteSquare& square, int generations) const {
        const auto next = [entries = tree.entries.data(), root = tree.root](const std::uint8_t* cell) {
            return walk_tree<ReadsCorners ? 9 : 5>(entries, root, cell, stride);
        };
        square.run_changes<ReadsCorners>(generations, inert_, next);
    }

    CELLWISE_INLINE void run_table(const TwoStateTable& table, int states, ByteSquare& square, int generations) const {
        square.run_changes<true>(generations, inert_, [&](const std::uint8_t* cell) {
            unsigned index = 0;
            CELLWISE_UNROLL
            for (int i = 0; i < 9; ++i) {
                index = 2 * index + (cell[(i / 3 - 1) * stride + i % 3 - 1] == 1 ? 1 : 0);
            }
            return next_with_decay(*cell, table[index], states);
        });
    }

    void run_lookup(ByteSquare& square, int generations) const {
        dispatch(kernel_, [&]<class Target>(Target) {
            if constexpr (has_byte_shuffles(Target::kernel)) {
                square.run_rows(generations, LookupStep<Target>{lookup_});
            }
        });
    }

    template <class Target>
    struct LookupStep {
        const GenerationsLookup& lookup;

        CELLWISE_INLINE void operator()(const std::uint8_t* from, std::uint8_t* to, std::size_t count) const {
            lookup.template step<Target>(from, to, count);
        }
    };

    AnyRule rule_;
    Kernel kernel_;
    GenerationsLookup lookup_;
    InertStates inert_;
};

} // namespace cellwise::life::detail::hashlife
