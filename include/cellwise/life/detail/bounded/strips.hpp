// Small and narrow boards, laid out so that vectors run across rows.
//
// Each lane of a vector holds a strip of consecutive whole rows: a part of one board, or one of many boards. All the
// neighbours of a cell are then in the same lane of other vectors, and no lane is idle however narrow the rows are.
// Only the rows above and below a strip may have to come from another lane.
#pragma once

#include <cellwise/detail/aligned_buffer.hpp>
#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/dispatch.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/life/detail/bounded/packed_rows.hpp>
#include <cellwise/life/detail/bounded/shuffles.hpp>
#include <cellwise/life/detail/bounded/stencil.hpp>
#include <cellwise/life/detail/rules/column_step.hpp>
#include <cellwise/life/detail/rules/logic.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace cellwise::life::detail {

/// What a set of strips holds.
struct StripShape {
    Extent extent;
    std::int64_t lanes = 0;
    bool joined = false;     // whether the lanes share one board, or each has its own
    bool wraps_down = false; // whether the bottom row is next to the top one

    friend bool operator==(const StripShape&, const StripShape&) = default;
};

/// `Word` may be narrower than a `CellWord` if a whole row fits in it.
template <std::unsigned_integral Word, bool Wraps>
class Strips {
public:
    static constexpr std::size_t most_lanes = cache_line_words * sizeof(CellWord) / sizeof(Word);

    /// A kernel's job, for any kernel but the scalar one. It returns a bit for each lane, which is set unless the lane
    /// ended as it began.
    struct Pass {
        Strips& strips;
        std::int64_t generations;

        template <class Logic>
            requires(!ColumnLogic<Logic> || std::same_as<Word, CellWord>)
        static std::uint32_t run(const Logic& logic, Kernel kernel, const Pass& job) {
            std::array<Word, most_lanes> differences{};
            dispatch(kernel, [&]<class Target>(Target) {
                if constexpr (Vector<Word, Target>::size > 1) {
                    job.strips.template advance<Target>(logic, job.generations, differences.data());
                }
            });
            std::uint32_t changed = 0;
            for (std::size_t lane = 0; lane < most_lanes; ++lane) {
                changed |= std::uint32_t{differences[lane] != 0} << lane;
            }
            return changed;
        }
    };

    /// Prepares for cells of this shape, which must then be loaded. It allocates only if it has held nothing as large.
    void lay_out(const StripShape& shape) {
        if (shape != shape_) {
            change_shape(shape);
        }
    }

    [[nodiscard]] std::int64_t lanes() const { return shape_.lanes; }

    /// Copies `board` into the lanes that it fills: all of them if they are joined, and otherwise `lane`.
    CELLWISE_NOINLINE void load(const PackedRows& board, std::int64_t lane = 0) {
        for_each_word(board, lane, [](Word& held, CellWord word) { held = static_cast<Word>(word); });
        // Joined strips may go on past the last row. There a torus starts again, and any other board is dead.
        for (std::int64_t r = board.rows; shape_.joined && r < height_ * shape_.lanes; ++r) {
            for (std::int64_t w = 0; w < words_; ++w) {
                cells_[0][w * column_size_ + offset_of(r)] =
                    shape_.wraps_down ? static_cast<Word>(board.row(r % board.rows)[w]) : 0;
            }
        }
    }

    /// The reverse of `load`.
    CELLWISE_NOINLINE void store(const PackedRows& board, std::int64_t lane = 0) const {
        for_each_word(board, lane, [](Word held, CellWord& word) { word = held; });
    }

private:
    static constexpr int word_bits = std::numeric_limits<Word>::digits;

    /// A column for `step_column`. The neighbours of its words are in the columns `left` and `right`.
    template <class Target>
    struct Column {
        using V = Vector<Word, Target>;

        const Word* left;
        const Word* middle;
        const Word* right;
        const Word* masks;
        Word* to;
        int left_bit;  // the bit of the last cell in a word of the left column
        int right_bit; // and in a word of this column
        bool is_alone; // whether it is quicker, and the same, not to read `left` and `right`
        std::size_t at = 0;

        CELLWISE_INLINE RowSum<V> read() {
            const std::size_t row = at;
            at += V::size;
            const V cells = V::load(middle + row);
            if (is_alone) {
                return sum_whole_rows<Target, Wraps>(cells, word_bits - 1);
            }
            return sum_row<Target>((cells + cells) | V::load(left + row) >> left_bit, cells,
                                   cells >> 1 | V::load(right + row) << right_bit);
        }
        CELLWISE_INLINE void write(const V& cells) {
            const std::size_t row = at - 2 * V::size;
            (cells & V::load(masks + row)).store(to + row);
        }

        template <ColumnLogic Logic>
        CELLWISE_INLINE void step_whole(const Logic& logic, std::int64_t rows) const {
            constexpr auto lanes = std::int64_t{V::size};
            logic.step(Target::kernel, ColumnStep{left + lanes, middle + lanes, right + lanes, to + lanes, lanes, rows,
                                                  left_bit, right_bit});
            for (std::int64_t row = lanes; row <= rows * lanes; row += lanes) {
                (V::load(to + row) & V::load(masks + row)).store(to + row);
            }
        }
    };

    /// Where row `r` of a board in joined strips lies in each column.
    [[nodiscard]] std::int64_t offset_of(std::int64_t r) const {
        return (r % height_ + 1) * shape_.lanes + r / height_;
    }

    CELLWISE_COLD void change_shape(const StripShape& shape) {
        const auto [rows, cols] = shape.extent;
        shape_ = {};
        words_ = divide_up(cols, word_bits);
        last_bit_ = static_cast<int>((cols - 1) % word_bits);
        height_ = shape.joined ? divide_up(rows, shape.lanes) : rows;
        column_size_ = (height_ + 2) * shape.lanes;
        memory_.reserve((3 * words_ + 3) * column_size_);
        shape_ = shape;
        zeros_ = memory_.data();
        masks_ = zeros_ + column_size_;
        Word* const first = masks_ + 2 * column_size_;
        cells_ = {first, first + words_ * column_size_, first + 2 * words_ * column_size_};
        std::fill(zeros_, cells_[2] + words_ * column_size_, Word{0});
        std::fill_n(masks_, column_size_, ~Word{0});
        std::fill_n(masks_ + column_size_, column_size_, ~Word{0} >> (word_bits - 1 - last_bit_));
        for (std::int64_t r = rows; shape.joined && !shape.wraps_down && r < height_ * shape.lanes; ++r) {
            masks_[offset_of(r)] = 0;
            masks_[offset_of(r) + column_size_] = 0;
        }
        above_first_ = offset_of(rows - 1);
        below_last_ = offset_of(height_ * shape.lanes % rows);
    }

    template <class Visit>
    void for_each_word(const PackedRows board, std::int64_t lane, Visit visit) const {
        const std::int64_t lanes = shape_.lanes;
        for (std::int64_t top = 0; top < board.rows; top += height_, ++lane) {
            const std::int64_t rows = (std::min)(height_, board.rows - top);
            for (std::int64_t w = 0; w < board.words; ++w) {
                Word* const held = cells_[0] + w * column_size_ + lanes + lane;
                CellWord* const word = board.row(top) + w;
                for (std::int64_t r = 0; r < rows; ++r) {
                    visit(held[r * lanes], word[r * board.words]);
                }
            }
        }
    }

    /// Sets the vectors above and below each column of `cells`.
    template <class Target, class V>
    CELLWISE_INLINE void fill_halos(Word* cells) const {
        const std::int64_t size = column_size_;
        for (Word* const end = cells + words_ * size; cells != end; cells += size) {
            const V top = V::load(cells + V::size);
            const V bottom = V::load(cells + size - 2 * V::size);
            Word* const below = cells + size - V::size;
            if (shape_.joined) {
                const V above_first = broadcast<Target, V>(shape_.wraps_down ? cells[above_first_] : 0);
                const V below_last = broadcast<Target, V>(shape_.wraps_down ? cells[below_last_] : 0);
                window<Target, V::size - 1>(above_first, bottom).store(cells);
                window<Target, 1>(top, below_last).store(below);
            } else if (shape_.wraps_down) {
                bottom.store(cells);
                top.store(below);
            }
        }
    }

    /// Sets each of `differences` to 0 if its lane ends as it began, and to something else if not.
    template <class Target, class Logic>
    CELLWISE_INLINE void advance(const Logic& logic, std::int64_t generations, Word* differences) {
        using V = Vector<Word, Target>;
        [[maybe_unused]] std::conditional_t<ColumnLogic<Logic>, const Logic&, Circuit<Logic, V>> circuit(logic);
        const std::int64_t size = column_size_;
        const std::int64_t last = (words_ - 1) * size;
        const bool is_alone = Wraps ? shape_.extent.cols == word_bits : words_ == 1;
        // The first generation is kept to compare with the last, and the other two copies take turns.
        auto [start, to, spare] = cells_;
        for (Word* from = start; generations > 0; --generations, from = to, std::swap(to, spare)) {
            fill_halos<Target, V>(from);
            for (std::int64_t x = 0; x <= last; x += size) {
                Column<Target> column{.left = x > 0   ? from + x - size
                                              : Wraps ? from + last
                                                      : zeros_,
                                      .middle = from + x,
                                      .right = x < last ? from + x + size
                                               : Wraps  ? from
                                                        : zeros_,
                                      .masks = x < last ? masks_ : masks_ + size,
                                      .to = to + x,
                                      .left_bit = x > 0 ? word_bits - 1 : last_bit_,
                                      .right_bit = x < last ? word_bits - 1 : last_bit_,
                                      .is_alone = is_alone};
                if constexpr (ColumnLogic<Logic>) {
                    column.step_whole(logic, height_);
                } else {
                    step_column<Target>(circuit, column.read(), column, height_);
                }
            }
        }
        cells_ = {spare, to, start};

        V difference{};
        for (std::int64_t x = 0; x <= last; x += size) {
            for (std::int64_t at = x + shape_.lanes; at < x + size - shape_.lanes; at += shape_.lanes) {
                difference = difference | (V::load(start + at) ^ V::load(spare + at));
            }
        }
        difference.store(differences);
    }

    StripShape shape_;
    std::int64_t words_ = 0;       // in a row, and so the number of columns
    int last_bit_ = 0;             // of the last cell in a row's last word
    std::int64_t height_ = 0;      // of a strip
    std::int64_t column_size_ = 0; // in words: a vector for each row of a strip, one above and one below
    std::int64_t above_first_ = 0; // on a torus, the offsets of the rows above the first strip and below the last
    std::int64_t below_last_ = 0;
    AlignedBuffer<Word> memory_;
    Word* zeros_ = nullptr;        // a column of dead cells
    Word* masks_ = nullptr;        // two columns of the bits that are on the board; the second is for the last word
    std::array<Word*, 3> cells_{}; // three copies of all the columns, of which the first is current
};

} // namespace cellwise::life::detail
