// Asks a functor about neighbourhoods, to check what was declared of it and to find whether a table can replace it.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/detail/split_mix.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/automaton.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

namespace cellwise::life::detail {

/// One neighbourhood of cells of type `T`, about which a functor can be asked.
template <class T = std::uint8_t>
class Probe {
public:
    Probe(int states, int radius)
        : states_(states), edge_{radius}, cells_(2 * radius + 1, 2 * radius + 1), view_(cells_.extent(), edge_) {
        view_.read_from(cells_);
    }
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;
    ~Probe() = default;

    [[nodiscard]] Grid<T>& cells() { return cells_; }

    /// Throws `std::out_of_range` if the functor looks beyond the radius, or returns a state that it does not have.
    template <class F>
    std::uint8_t ask(const F& functor) const {
        T next{};
        view_.step_inside({edge_.radius, edge_.radius}, {1, 1}, functor, &next, 1);
        return checked_result(static_cast<std::uint8_t>(next), states_);
    }

    /// What a functor of radius 1 does with the cells in states 0 and 1.
    template <class F>
    TwoStateTable table(const F& functor) {
        return TwoStateTable::of([&](unsigned index) {
            for (std::size_t i = 0; i < 9; ++i) {
                cells_.data()[i] = static_cast<T>(index >> (8 - i) & 1);
            }
            return ask(functor) == 1;
        });
    }

private:
    struct Forbidden {
        int radius;

        [[nodiscard]] std::int64_t fold(std::int64_t /*x*/, std::int64_t /*size*/) const {
            fail<std::out_of_range>({"the rule looked at a cell beyond its declared radius of ", radius});
        }
    };

    int states_;
    Forbidden edge_;
    Grid<T> cells_;
    ExtendedGrid<T> view_;
};

/// Turns a rule of radius 1 into a `TwoStateTable`, which has the fastest kernels, if it has two states or is Larger
/// than Life. Every `AnyRule` is made through this, so no kernel meets such a rule in another form.
inline RuleData in_fastest_form(RuleData rule) {
    const bool fits_a_table = rule.radius == 1 && (rule.states == 2 || std::holds_alternative<RangeRule>(rule.form));
    if (fits_a_table && !std::holds_alternative<TwoStateTable>(rule.form)) {
        const auto next = [&](const Neighbourhood<std::uint8_t>& cells) { return next_state(rule, cells); };
        rule.form = Probe(rule.states, 1).table(next);
    }
    return rule;
}

/// Up to this many states, a functor of radius 1 can be asked about all its cases in a few milliseconds.
inline constexpr int most_tabulated_states = 4;

/// The table of a functor of radius 1 that is a two-state rule or a Generations rule, which every case must show.
template <class F>
std::optional<TwoStateTable> as_generations(const F& functor, int states) {
    Probe probe(states, 1);
    const TwoStateTable table = probe.table(functor);
    std::uint8_t* const cells = probe.cells().data();
    std::fill_n(cells, 9, std::uint8_t{0});
    for (std::size_t carried = 0; carried < 9;) {
        unsigned index = 0;
        for (std::size_t i = 0; i < 9; ++i) {
            index = 2 * index + (cells[i] == 1 ? 1 : 0);
        }
        if (probe.ask(functor) != next_with_decay(cells[4], table[index], states)) {
            return std::nullopt;
        }
        for (carried = 0; carried < 9 && ++cells[carried] == states; ++carried) {
            cells[carried] = 0;
        }
    }
    return table;
}

/// Asks about a few random neighbourhoods, so that a wrong radius or number of states is usually found at once.
template <class F>
void try_out(const F& functor, int states, int radius) {
    constexpr std::size_t cells_to_try = 1 << 12; // a few hundred cases at radius 1, which takes microseconds
    Probe probe(states, radius);
    for (std::uint64_t drawn = 0; drawn < cells_to_try;) {
        for (std::uint8_t& cell : probe.cells()) {
            cell = static_cast<std::uint8_t>(split_mix(0, ++drawn) % static_cast<std::uint64_t>(states));
        }
        probe.ask(functor);
    }
}

} // namespace cellwise::life::detail
