// Builds a pattern with many states as several two-state trees, which share their lines.
#pragma once

#include <cellwise/life/pattern.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::life {

class MultiStatePattern;

namespace detail {

/// One pattern for each bit of a state, with the lowest first.
using BitPlanes = std::array<Pattern, 8>;

template <class Cells>
concept AnyCells = std::same_as<Cells, Pattern> || std::same_as<Cells, MultiStatePattern>;

/// A layer is the cells whose state has a bit in common with a mask. Layer 0 is the odd states, and is all that a
/// `Pattern` keeps. Once a state above 1 is met, layer 1 is the occupied cells, and one follows for each higher bit.
/// A `Builder` is made from a limit on its squares, which `limit_squares` lowers. The layers share the limit equally.
template <class Builder, AnyCells Cells>
class Layers {
public:
    explicit Layers(std::uint64_t most_squares = unlimited)
        : most_squares_(most_squares), layers_(1, Builder(most_squares)) {}

    /// Adds the layers that `state` needs, if it needs more. `empty` makes a builder that has no cells so far.
    template <class Empty>
    void admit(unsigned state, Empty empty) {
        if constexpr (many_states) {
            for (; state >> bits_ != 0; ++bits_) {
                const std::uint64_t share = most_squares_ / (bits_ + 2);
                for (Builder& layer : layers_) {
                    layer.limit_squares(share);
                }
                if (bits_ == 1) {
                    layers_.push_back(Builder(layers_[0]));
                }
                layers_.push_back(empty(share));
            }
        }
    }

    void admit(unsigned state) {
        admit(state, [](std::uint64_t most_squares) { return Builder(most_squares); });
    }

    /// Calls `visit(builder, mask)` for each layer.
    template <class Visit>
    void for_each(Visit visit) {
        visit(layers_[0], 1U);
        if constexpr (many_states) {
            for (std::size_t i = 1; i < layers_.size(); ++i) {
                visit(layers_[i], i == 1 ? 0xffU : 1U << (i - 1));
            }
        }
    }

    /// `to_pattern(builder)` finishes one layer.
    template <class ToPattern>
    Cells finish(ToPattern to_pattern) {
        Pattern odd = to_pattern(layers_[0]);
        if constexpr (many_states) {
            BitPlanes bits{odd};
            for (std::size_t i = 2; i < layers_.size(); ++i) {
                bits[i - 1] = to_pattern(layers_[i]);
            }
            return Cells(bits, layers_.size() > 1 ? to_pattern(layers_[1]) : odd);
        } else {
            return odd;
        }
    }

    /// Layer 0 of a finished pattern.
    static Pattern odd_states(const Cells& cells) {
        if constexpr (many_states) {
            return cells.bits_[0];
        } else {
            return cells;
        }
    }

private:
    static constexpr bool many_states = !std::same_as<Cells, Pattern>;

    std::uint64_t most_squares_;
    std::vector<Builder> layers_;
    unsigned bits_ = 1;
};

/// `corner` is where the builder's row 0 and column 0 lie on the plane.
inline Pattern pattern_from_rows(RowBuilder& rows, Position corner) {
    return PatternAccess::from_data(data_from_tree(rows.finish(), corner));
}

/// A `RowBuilder` for cells that have states.
template <AnyCells Cells>
class StateRows : public Layers<RowBuilder, Cells> {
public:
    using Layers<RowBuilder, Cells>::Layers;

    void add_run(std::uint64_t row, std::uint64_t col, std::uint64_t length, unsigned state) {
        this->admit(state);
        this->for_each([&](RowBuilder& rows, unsigned mask) {
            if ((state & mask) != 0) {
                rows.add_run(row, col, length);
            }
        });
    }

    /// Leaves the builder unusable.
    Cells finish_at(Position corner) {
        return this->finish([&](RowBuilder& rows) { return pattern_from_rows(rows, corner); });
    }
};

} // namespace detail
} // namespace cellwise::life
