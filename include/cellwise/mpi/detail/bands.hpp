// Advances a board whose bands of rows are on different processes.
//
// A band has no room for a halo, and a larger copy would double the memory. So it is advanced where it is, as if it
// were a whole board, which is wrong only within `halo` rows of a cut. Those rows are worked out apart, each edge in a
// window that has the halo on both sides of it. A thin band is a single window.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/advanced.hpp>
#include <cellwise/mpi/detail/group.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cellwise::mpi::detail {

template <class Cells>
concept BoardCells = std::same_as<Cells, BitGrid> || std::same_as<Cells, Grid<std::uint8_t>>;

/// The rows from `first` to `end - 1`.
struct Rows {
    std::int64_t first = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t size() const { return end - first; }
    [[nodiscard]] Rows counted_from(std::int64_t origin) const { return {first - origin, end - origin}; }
};

/// The words or bytes of some rows, which lie one after another.
inline std::span<std::uint64_t> cells_of(BitGrid& grid, Rows rows) {
    const std::span<std::uint64_t> row = cellwise::detail::BitGridWords::row(grid, rows.first);
    return {row.data(), row.size() * static_cast<std::size_t>(rows.size())};
}

inline std::span<std::uint8_t> cells_of(Grid<std::uint8_t>& grid, Rows rows) {
    return {grid.data() + rows.first * grid.cols(), static_cast<std::size_t>(rows.size() * grid.cols())};
}

/// Which process has which rows of the board, and which windows it needs.
struct BandLayout {
    std::vector<std::int64_t> starts; // of each band, and the end of the last
    bool wraps = false;
    std::int64_t halo = 0;

    [[nodiscard]] std::int64_t rows() const { return starts.back(); }
    [[nodiscard]] Rows band(int process) const { return {starts.begin()[process], starts.begin()[process + 1]}; }

    /// Whether a single window is less work than the band itself and a window at each edge.
    [[nodiscard]] bool is_thin(Rows rows) const { return rows.size() <= 4 * halo; }

    /// The rows of a band that come from windows.
    [[nodiscard]] std::vector<Rows> edges(int process) const {
        const Rows own = band(process);
        if (is_thin(own)) {
            return std::vector<Rows>(own.size() > 0 ? 1 : 0, own);
        }
        std::vector<Rows> list;
        if (wraps || own.first > 0) {
            list.push_back({own.first, own.first + halo});
        }
        if (wraps || own.end < rows()) {
            list.push_back({own.end - halo, own.end});
        }
        return list;
    }

    /// The rows that can affect `inner` before the next exchange. On a torus they may pass either end of the board.
    [[nodiscard]] Rows window(Rows inner) const {
        const Rows wide{inner.first - halo, inner.end + halo};
        return wraps ? wide : Rows{std::max<std::int64_t>(wide.first, 0), (std::min)(wide.end, rows())};
    }

    /// Calls `visit(owner, rows of its band, the same rows of the window)` for each part of a window, from the top.
    template <std::invocable<int, Rows, Rows> Visit>
    void for_each_source(Rows wanted, const Visit& visit) const {
        for (std::int64_t at = 0; at < wanted.size();) {
            const std::int64_t row = ((wanted.first + at) % rows() + rows()) % rows();
            const auto owner =
                static_cast<int>(std::upper_bound(starts.begin(), starts.end(), row) - starts.begin() - 1);
            const std::int64_t count = (std::min)(wanted.size() - at, band(owner).end - row);
            visit(owner, Rows{row, row + count}.counted_from(band(owner).first), Rows{at, at + count});
            at += count;
        }
    }
};

template <class Stepper, BoardCells Cells>
class BandStepper {
public:
    BandStepper(Group& group, Stepper& stepper, Cells& band, bool wraps, std::int64_t radius, std::uint64_t generations)
        : group_(group), stepper_(stepper), window_stepper_(stepper), band_(band), generations_(generations),
          layout_{band_starts(), wraps}, own_(layout_.band(group.rank())), depth_(choose_depth(radius)) {
        layout_.halo = static_cast<std::int64_t>(depth_) * radius;
        for (const Rows edge : layout_.edges(group.rank())) {
            windows_.push_back({edge, layout_.window(edge), Cells(Extent{layout_.window(edge).size(), band.cols()})});
        }
        plan_sends();
    }

    life::Advanced advance(const OnProgress& on_progress) {
        const Extent extent = band_.extent();
        for (std::uint64_t done = 0, round = 1; done < generations_; ++round) {
            fill_windows();
            if (group_.stopping()) {
                return {done, true};
            }
            const std::uint64_t step = (std::min)(depth_, generations_ - done);
            for (Window& window : windows_) {
                window_stepper_.advance(window.cells, step);
            }
            if (round >= first_settling_check && std::has_single_bit(round) && !group_.any(!comes_back(step))) {
                done += (generations_ - done) / step * step;
            } else {
                advance_band(step);
                done += step;
            }
            if (!cellwise::detail::report(on_progress, {done, generations_})) {
                group_.request_stop();
            }
            if (band_.extent() != extent) {
                fail<std::logic_error>({"on_progress must not change the band"});
            }
        }
        return {generations_};
    }

private:
    /// A check for a settled board may cost more than a round, so it is made only in this one and at each doubling.
    static constexpr std::uint64_t first_settling_check = 16;

    struct Window {
        Rows inner; // the rows that it is for
        Rows outer; // those that it holds
        Cells cells;

        auto exact_cells() { return cells_of(cells, inner.counted_from(outer.first)); }
    };

    std::vector<std::int64_t> band_starts() {
        std::vector<std::int64_t> starts{0};
        const std::vector<std::uint64_t> heights = group_.all_gather(static_cast<std::uint64_t>(band_.rows()));
        const std::vector<std::uint64_t> widths = group_.all_gather(static_cast<std::uint64_t>(band_.cols()));
        for (std::size_t process = 0, first = 0; process < heights.size(); ++process) {
            first = starts.back() == 0 ? process : first;
            if (heights[process] > 0 && widths[process] != widths[first]) {
                fail({"the bands must be equally wide, but process ", first, " has ", widths[first],
                      " columns and process ", process, " has ", widths[process]});
            }
            starts.push_back(starts.back() + static_cast<std::int64_t>(heights[process]));
        }
        return starts;
    }

    /// The generations in a round, which are a power of two, as the periods of a settled board usually are. The
    /// windows' work grows with the depth, and the cost of starting rounds shrinks with it, so the best is a square
    /// root.
    [[nodiscard]] std::uint64_t choose_depth(std::int64_t radius) const {
        constexpr double least_halo = 4; // rows, which repay a message's latency even on a narrow board
        constexpr double round_cost = std::same_as<Cells, BitGrid> ? 1 : 4; // Bytes are converted in every call.
        const double height = static_cast<double>(layout_.rows()) / group_.size();
        const double halo = (std::max)(std::sqrt(round_cost * height / 2), least_halo);
        const auto depth = std::bit_floor(static_cast<std::uint64_t>(halo / static_cast<double>(radius)));
        return std::max<std::uint64_t>((std::min)(depth, generations_), 1);
    }

    void plan_sends() {
        for (int process = 0; process < group_.size(); ++process) {
            for (const Rows edge : layout_.edges(process)) {
                layout_.for_each_source(layout_.window(edge), [&](int owner, Rows here, Rows /*there*/) {
                    if (owner == group_.rank()) {
                        wanted_.emplace_back(process, here);
                    }
                });
            }
        }
    }

    /// A window's rows from this process's own band are sent to it like any others. The addresses are found anew each
    /// time, since a stepper may give a grid other storage.
    void fill_windows() {
        Sends sends;
        for (const auto& [process, rows] : wanted_) {
            sends.emplace_back(process, cells_of(band_, rows));
        }
        Receives receives;
        for (Window& window : windows_) {
            layout_.for_each_source(window.outer, [&](int owner, Rows /*there*/, Rows here) {
                receives.emplace_back(owner, cells_of(window.cells, here));
            });
        }
        group_.exchange(sends, receives);
    }

    void advance_band(std::uint64_t step) {
        if (!layout_.is_thin(own_)) {
            stepper_.advance(band_, step);
        }
        for (Window& window : windows_) {
            std::ranges::copy(window.exact_cells(), own_cells(window.inner).begin());
        }
    }

    /// Whether the band, which has not yet been advanced, is as it will be after `step` generations. The rows between
    /// the edges are tried a few at a time, so the first that differ end the check.
    bool comes_back(std::uint64_t step) {
        constexpr std::int64_t halos_at_a_time = 8; // which makes the halos a fifth of the work
        Rows rest = own_;
        for (Window& window : windows_) {
            if (!std::ranges::equal(window.exact_cells(), own_cells(window.inner))) {
                return false;
            }
            rest = window.inner.first == rest.first ? Rows{window.inner.end, rest.end}
                                                    : Rows{rest.first, window.inner.first};
        }
        while (rest.size() > 0) {
            const Rows inner{rest.first, (std::min)(rest.first + halos_at_a_time * layout_.halo, rest.end)};
            const Rows outer = layout_.window(inner);
            Window trial{inner, outer, Cells(Extent{outer.size(), band_.cols()})};
            std::ranges::copy(own_cells(outer), cells_of(trial.cells, {0, outer.size()}).begin());
            window_stepper_.advance(trial.cells, step);
            if (!std::ranges::equal(trial.exact_cells(), own_cells(inner))) {
                return false;
            }
            rest.first = inner.end;
        }
        return true;
    }

    auto own_cells(Rows rows) { return cells_of(band_, rows.counted_from(own_.first)); }

    Group& group_;
    Stepper& stepper_;
    Stepper window_stepper_; // another, so that each keeps the buffers for its own size of board
    Cells& band_;
    std::uint64_t generations_;
    BandLayout layout_;
    Rows own_;
    std::uint64_t depth_;
    std::vector<Window> windows_;
    std::vector<std::pair<int, Rows>> wanted_; // the rows of this band that each process's windows hold
};

} // namespace cellwise::mpi::detail
