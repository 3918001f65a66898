// Larger than Life by running sums.
//
// Going down a row, a cell's count gains the lower rim of the neighbourhood and loses the upper one. A rim is made of
// straight segments, and the live cells on a segment are the difference of two running sums along its line. A square
// has two segments along rows, and a diamond has four along diagonals. A circle has about 2.3 for each unit of radius.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace cellwise::life::detail {

/// Whether every count of a rule is below the largest `Count`.
template <std::unsigned_integral Count>
constexpr bool counts_fit(int radius) {
    const std::int64_t side = 2 * radius + 1;
    return side * side + 1 < std::int64_t{(std::numeric_limits<Count>::max)()};
}

/// Sums may overflow a `Count`, which leaves their differences right. It has buffers, so each thread needs its own.
template <std::unsigned_integral Count>
class RangeKernel {
public:
    /// Cells are taken up to this many at a time, in loops of fixed length, which compilers vectorise at plain -O2. So
    /// it reads, and ignores, up to as many past the cells that a `CellBlock` needs.
    static constexpr std::size_t group = 32;

    RangeKernel(const RangeRule& rule, int states)
        : radius_(rule.radius), is_diamond_(rule.shape == RangeRule::Shape::diamond), birth_(interval(rule.birth, 0)),
          survival_(interval(rule.survival, rule.counts_centre ? 0 : 1)), states_(static_cast<std::uint8_t>(states)),
          segments_(is_diamond_ ? diagonal_segments(rule.radius) : row_segments(rule)) {}

    void step(const CellBlock& block, Kernel kernel) {
        // Strips of this width keep the sums in cache, and are wide beside the radius.
        const std::int64_t most_cols = (std::max)(std::int64_t{2048}, 8 * radius_);
        for (std::int64_t left = 0; left < block.extent.cols; left += most_cols) {
            const CellBlock strip{block.from + left, block.from_stride, block.to + left, block.to_stride,
                                  Extent{block.extent.rows, (std::min)(most_cols, block.extent.cols - left)}};
            clear(strip.extent.cols);
            dispatch(kernel, [&]<class Target>(Target) { step_strip<Target>(strip); });
        }
    }

private:
    using Cells = std::array<std::uint8_t, group>;
    static constexpr auto group_cols = static_cast<std::int64_t>(group);

    /// The counts from `least` to `least + span`.
    struct Interval {
        Count least;
        Count span;
    };

    /// A running sum, `age` rows above the neighbourhood's lowest and `col` to the right of its centre.
    struct End {
        int age;
        int col;
    };

    struct Segment {
        End added;
        End subtracted;
        int table = 0; // 0 for the sums along rows, or down and to the right; 1 for those down and to the left
    };

    static Interval interval(RangeRule::Interval counts, int centre) {
        if (counts.least > counts.most) {
            return {(std::numeric_limits<Count>::max)(), 0}; // No count is so high.
        }
        return {static_cast<Count>(counts.least + centre), static_cast<Count>(counts.most - counts.least)};
    }

    /// Where a row of the neighbourhood differs in width from the one below, the new width is added and the old taken.
    static std::vector<Segment> row_segments(const RangeRule& rule) {
        std::vector<Segment> segments;
        int old_reach = -1;
        for (int age = 0; age <= 2 * rule.radius + 1; ++age) {
            const int reach = age <= 2 * rule.radius ? rule.half_width(rule.radius - age) : -1;
            if (reach != old_reach && reach >= 0) {
                segments.push_back({{age, reach}, {age, -reach - 1}});
            }
            if (reach != old_reach && old_reach >= 0) {
                segments.push_back({{age, -old_reach - 1}, {age, old_reach}});
            }
            old_reach = reach;
        }
        return segments;
    }

    /// The lower left and lower right sides are added, and the upper right and upper left ones of the row before taken.
    static std::vector<Segment> diagonal_segments(int r) {
        return {{{0, 0}, {r + 1, -r - 1}, 0},
                {{1, 1}, {r + 1, r + 1}, 1},
                {{2 * r + 2, -1}, {r + 1, r}, 0},
                {{2 * r + 1, 0}, {r + 1, -r}, 1}};
    }

    [[nodiscard]] CELLWISE_INLINE std::int64_t ring_rows() const { return 2 * radius_ + 3; }

    /// A strip starts as if all rows above its first neighbourhood were empty.
    void clear(std::int64_t cols) {
        width_ = round_up(cols + 2 * radius_, group_cols);
        stride_ = width_ + 2 * group_cols;
        const std::int64_t size = (1 + ring_rows() * (is_diamond_ ? 2 : 1)) * stride_ + group_cols;
        sums_.reserve(size);
        std::fill_n(sums_.data(), size, Count{0});
        flags_.reserve(2 * stride_);
        std::fill_n(flags_.data(), 2 * stride_, std::uint8_t{0});
    }

    /// The row of sums that is `age` above the newest, from the strip's column `-radius_`. It has zeros on each side.
    [[nodiscard]] CELLWISE_INLINE Count* sums(int table, int age) const {
        const std::int64_t slot = newest_ >= age ? newest_ - age : newest_ - age + ring_rows();
        return sums_.data() + (1 + table * ring_rows() + slot) * stride_ + group_cols;
    }

    [[nodiscard]] CELLWISE_INLINE const Count* sums_at(int table, End end) const {
        return sums(table, end.age) + radius_ + end.col;
    }

    template <class Target>
    CELLWISE_INLINE void step_strip(const CellBlock strip) {
        for (std::int64_t r = -2 * radius_; r < strip.extent.rows; ++r) {
            const std::uint8_t* const entering = strip.from + (r + radius_) * strip.from_stride - radius_;
            newest_ = newest_ + 1 == ring_rows() ? 0 : newest_ + 1;
            if (is_diamond_) {
                sum_diagonals<Target>(entering, sums(0, 1) - 1, sums(0, 0));
                sum_diagonals<Target>(entering, sums(1, 1) + 1, sums(1, 0));
            } else {
                sum_along_row<Target>(entering, sums(0, 0));
            }
            move_counts_down<Target>(strip.extent.cols);
            if (r >= 0) {
                apply_rule<Target>(strip.from + r * strip.from_stride, strip.to + r * strip.to_stride,
                                   strip.extent.cols);
            }
        }
    }

    /// Writes `value(x)` to `out[x]`, for `cols` rounded up to at most whole groups. `Narrowest` is the smallest type
    /// that `value` reads, and a vector of those is taken at a time. The results go through a local array, so the
    /// compiler knows that writing them cannot change what is read.
    template <class Target, class Narrowest = std::uint8_t, class T, class Value>
    CELLWISE_INLINE static void write_groups(T* out, std::int64_t cols, const Value& value) {
        constexpr std::size_t count = (std::min)(Vector<Narrowest, Target>::size, group);
        using V = Lanes<T, (std::min)(Vector<T, Target>::size, count)>;
        for (std::int64_t x = 0; x < cols; x += std::int64_t{count}) {
            std::array<T, count> values;
            for (std::size_t i = 0; i < count; ++i) {
                values[i] = static_cast<T>(value(x + static_cast<std::int64_t>(i)));
            }
            CELLWISE_UNROLL
            for (std::size_t i = 0; i < count; i += V::size) { // g++ would `memcpy` in pieces of 16 bytes.
                V::load(&values[i]).store(out + x + i);
            }
        }
    }

    template <class Target>
    CELLWISE_INLINE void sum_diagonals(const std::uint8_t* cells, const Count* above, Count* out) const {
        write_groups<Target>(out, width_, [=](std::int64_t x) { return above[x] + (cells[x] == 1 ? 1U : 0U); });
    }

    /// Each sum is the one 32 cells before, plus those cells. They are added up four at a time, and so no sum waits for
    /// its neighbour.
    template <class Target>
    CELLWISE_INLINE void sum_along_row(const std::uint8_t* cells, Count* out) const {
        std::uint8_t* const alive = flags_.data() + group;
        std::uint8_t* const fours = alive + stride_;
        write_groups<Target>(alive, width_, [=](std::int64_t x) { return cells[x] == 1; });
        write_groups<Target>(fours, width_,
                             [=](std::int64_t x) { return alive[x] + alive[x - 1] + alive[x - 2] + alive[x - 3]; });
        write_groups<Target>(out, width_, [=](std::int64_t x) {
            const std::uint8_t* const f = fours + x;
            const auto last_group =
                static_cast<std::uint8_t>(f[0] + f[-4] + f[-8] + f[-12] + f[-16] + f[-20] + f[-24] + f[-28]);
            return out[x - group_cols] + last_group;
        });
    }

    /// Segments come in pairs.
    template <class Target>
    CELLWISE_INLINE void move_counts_down(std::int64_t cols) {
        Count* const counts = sums_.data();
        for (std::size_t i = 0; i < segments_.size(); i += 2) {
            const Count* const a = sums_at(segments_[i].table, segments_[i].added);
            const Count* const b = sums_at(segments_[i].table, segments_[i].subtracted);
            const Count* const c = sums_at(segments_[i + 1].table, segments_[i + 1].added);
            const Count* const d = sums_at(segments_[i + 1].table, segments_[i + 1].subtracted);
            write_groups<Target, Count>(counts, cols,
                                        [=](std::int64_t x) { return counts[x] + a[x] - b[x] + c[x] - d[x]; });
        }
    }

    template <class Target>
    CELLWISE_INLINE void apply_rule(const std::uint8_t* cells, std::uint8_t* out, std::int64_t cols) const {
        const Count* const counts = sums_.data();
        const auto next = [cells, counts, birth = birth_, survival = survival_, states = states_](std::int64_t x) {
            const std::uint8_t state = cells[x];
            // In masks, since g++ would turn choices into a longer chain of blends.
            const auto mask = [](bool is_true) { return static_cast<std::uint8_t>(is_true ? 0xff : 0); };
            const auto is_in = [&](Interval counted) {
                return mask(static_cast<Count>(counts[x] - counted.least) <= counted.span);
            };
            const auto older = static_cast<std::uint8_t>(state + 1);
            const auto lives =
                static_cast<std::uint8_t>((mask(state == 0) & is_in(birth)) | (mask(state == 1) & is_in(survival)));
            return (lives & 1) | (older & ~(lives | mask(state == 0) | mask(older == states)));
        };
        const std::int64_t whole = cols / group_cols * group_cols;
        write_groups<Target>(out, whole, next);
        if (whole < cols) {
            Cells rest;
            write_groups<Target>(rest.data(), cols - whole, [&](std::int64_t x) { return next(whole + x); });
            std::copy_n(rest.begin(), cols - whole, out + whole);
        }
    }

    std::int64_t radius_;
    bool is_diamond_;
    Interval birth_;
    Interval survival_;   // counting the centre
    std::uint8_t states_; // 256 is 0, as a state that passes 255 is too
    std::vector<Segment> segments_;

    std::int64_t width_ = 0;  // of a row of sums
    std::int64_t stride_ = 0; // and with its zeros
    std::int64_t newest_ = 0;
    AlignedBuffer<Count> sums_; // a row of counts, and then a ring of rows for each table
    AlignedBuffer<std::uint8_t> flags_;
};

} // namespace cellwise::life::detail
