// A box of lattice sites, and where they lie in an array.
#pragma once

#include <cellwise/walk/lattice.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace cellwise::walk::detail {

/// The sites from `low` to `high`, both included. A row runs along the last axis.
template <std::size_t D>
struct Box {
    using Site = LatticeSite<D>;
    static constexpr std::size_t last = D - 1;

    static Box none() {
        Box box;
        box.high[0] = -1;
        return box;
    }

    [[nodiscard]] std::int64_t side(std::size_t axis) const { return high[axis] - low[axis] + 1; }

    [[nodiscard]] bool empty() const {
        bool is_empty = false;
        for (std::size_t axis = 0; axis < D; ++axis) {
            is_empty = is_empty || high[axis] < low[axis];
        }
        return is_empty;
    }

    /// Along the first `axes` axes.
    [[nodiscard]] bool contains(const Site& site, std::size_t axes = D) const {
        bool inside = true;
        for (std::size_t axis = 0; axis < axes; ++axis) {
            inside = inside && site[axis] >= low[axis] && site[axis] <= high[axis];
        }
        return inside;
    }

    /// The least box that holds both.
    [[nodiscard]] Box with(const Box& other) const {
        Box both = empty() ? other : *this;
        for (std::size_t axis = 0; axis < (other.empty() ? 0 : D); ++axis) {
            both.low[axis] = (std::min)(both.low[axis], other.low[axis]);
            both.high[axis] = (std::max)(both.high[axis], other.high[axis]);
        }
        return both;
    }

    [[nodiscard]] Box cut_to(const Box& other) const {
        Box common;
        for (std::size_t axis = 0; axis < D; ++axis) {
            common.low[axis] = (std::max)(low[axis], other.low[axis]);
            common.high[axis] = (std::min)(high[axis], other.high[axis]);
        }
        return common;
    }

    /// The number of the row that holds `site`.
    [[nodiscard]] std::int64_t row_of(const Site& site) const {
        std::int64_t row = 0;
        for (std::size_t axis = 0; axis != last; ++axis) {
            row = row * side(axis) + (site[axis] - low[axis]);
        }
        return row;
    }

    /// Calls `visit` with the first site of each row, while it returns true. Returns whether it always did.
    template <class Visit>
    bool all_rows(const Visit& visit) const {
        for (Site site = low; !empty();) {
            if (!visit(site)) {
                return false;
            }
            std::size_t axis = last;
            for (; axis > 0 && ++site[axis - 1] > high[axis - 1]; --axis) {
                site[axis - 1] = low[axis - 1];
            }
            if (axis == 0) {
                break;
            }
        }
        return true;
    }

    template <class Visit>
    void for_each_row(const Visit& visit) const {
        all_rows([&](const Site& site) { return visit(site), true; });
    }

    friend bool operator==(const Box&, const Box&) = default;

    Site low{};
    Site high{};
};

/// The doubles in a cache line.
inline constexpr std::int64_t line_cells = 8;

constexpr std::int64_t whole_lines(std::int64_t cells) { return (cells + line_cells - 1) / line_cells * line_cells; }

/// Where the sites of a box lie in an array, in which each row has at least `padding` places on either side.
template <std::size_t D>
class PaddedLayout {
public:
    /// Rows start on cache lines. The padding comes after the last line of a row, so a vector can take the whole of
    /// that.
    PaddedLayout(const Box<D>& sites, std::int64_t least_padding)
        : box(sites), padding(least_padding), first_(whole_lines(padding)),
          stride_(whole_lines(box.side(D - 1)) + first_) {}

    [[nodiscard]] Extent extent() const { return {box.row_of(box.high) + 1, box.side(D - 1)}; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(first_ + extent().rows * stride_); }

    [[nodiscard]] std::size_t at(const LatticeSite<D>& site) const {
        return static_cast<std::size_t>(first_ + box.row_of(site) * stride_ + (site[D - 1] - box.low[D - 1]));
    }

    Box<D> box;
    std::int64_t padding;

private:
    std::int64_t first_;
    std::int64_t stride_;
};

} // namespace cellwise::walk::detail
