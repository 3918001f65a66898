// Runs one soup after another until it settles, and hands over the clusters of its ash.
//
// A spaceship that crosses the board's fence is lifted off, and from then on its place is only calculated. It is put
// back if a live cell comes close to it, so the result is exactly that of the unbounded plane.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/detail/analysis/ash.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>
#include <cellwise/life/detail/analysis/soup_board.hpp>
#include <cellwise/life/detail/analysis/track.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/life/plane.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

/// A soup that has grown by this many cells is taken to grow for ever. In Conway's Life, none that settles comes close.
inline constexpr std::uint64_t most_soup_growth = 100'000;

class SoupRunner {
public:
    using OnCluster = std::function<void(std::span<const Position>)>;

    /// Compiles the kernels that a rule of type `R` can need. `rule` has no B0, and `kernel` has passed
    /// `checked_kernel`.
    template <class R>
    SoupRunner(std::type_identity<R> type, const Rule& rule, Kernel kernel, std::uint64_t max_generations)
        : rule_(rule), max_generations_(max_generations), board_(type, rule, kernel),
          make_plane_([=](const BitGrid& soup) {
              if constexpr (std::same_as<R, Conway>) {
                  return Plane(Conway{}, soup, {}, {.kernel = kernel});
              } else {
                  return Plane(rule, soup, {}, {.kernel = kernel});
              }
          }) {}

    /// Returns whether the soup settled, and calls `on_cluster` only if so.
    bool run(const BitGrid& soup, const OnCluster& on_cluster) {
        ships_.clear();
        if (!run_on_board(soup)) {
            ships_.clear();
            if (!run_on_plane(soup)) {
                return false;
            }
        }
        for (std::size_t i = 0; i < ash_.tracks().size(); ++i) {
            on_cluster(ash_.cluster(i));
        }
        for (const LiftedShip& lifted : ships_) {
            on_cluster(lifted.cells);
        }
        return true;
    }

private:
    /// The fence starts this far from the soup, and moves this far beyond anything but a spaceship that crosses it.
    static constexpr std::int64_t fence_step = 32;
    /// A lifted ship is safe for one pass if no live cell is within this distance of where it goes.
    static constexpr std::int64_t safe_distance = quad_rows + contact_distance;
    /// What crosses the fence is tested for being spaceships only if it is this small, and this far from all else.
    static constexpr std::int64_t longest_ship = 24;
    static constexpr std::int64_t ship_clearance = safe_distance + 2;
    /// Ash with a period that does not divide four keeps the board busy. It is found by hashing the board this often,
    /// which is a multiple of the common periods, and not before most soups have settled.
    static constexpr std::int64_t hash_interval = 240;
    static constexpr std::int64_t first_hash = 4 * hash_interval;

    /// The longest period that is looked for in ash. It is shorter on the plane, where most tries fail and so run in
    /// full. The longest in Catagolue's census of Conway's Life is 120.
    static constexpr std::int64_t longest_period = 1024;
    static constexpr std::int64_t longest_period_on_plane = 128;
    /// A failed proof is slow for more cells than this. So they first run on for a multiple of the common periods, and
    /// are unsettled if their number then differs by more than a small part, which rarer oscillators might explain.
    static constexpr std::size_t quick_proof_cells = 1000;
    static constexpr std::uint64_t look_ahead = std::uint64_t{2} * 5040;
    static constexpr std::size_t population_swing_divisor = 16;
    /// A soup that is still changing after this long is probably a gun or the like, for which HashLife is faster.
    static constexpr std::uint64_t longest_run = 1 << 16;

    struct LiftedShip {
        CellList cells;
        Track track;
        std::int64_t lifted_at;
        bool nearby; // whether it may yet come close to the fence

        [[nodiscard]] Track during(std::int64_t now, std::int64_t span) const {
            return track.during(now - lifted_at, span);
        }
    };

    /// Returns false if the soup outgrows the board or the limit. Otherwise its ash is in `ash_` and `ships_`.
    bool run_on_board(const BitGrid& soup) {
        if (!place(soup)) {
            return false;
        }
        hashes_.clear();
        for (now_ = 0; static_cast<std::uint64_t>(now_) <= (std::min)(max_generations_, longest_run);) {
            if (!guard_ships()) {
                return false;
            }
            const bool guarding = std::any_of(ships_.begin(), ships_.end(), [](const auto& s) { return s.nearby; });
            if (!guarding && (board_.idle() || has_repeated()) && ash_is_stationary()) {
                return true;
            }
            const std::int64_t until = (std::max)(first_hash, (now_ / hash_interval + 1) * hash_interval);
            now_ += quad_rows * board_.run(guarding ? 1 : (until - now_) / quad_rows);
            if (!mend_fence()) {
                return false;
            }
        }
        return false;
    }

    bool place(const BitGrid& soup) {
        board_.clear();
        const Position corner = SoupBoard::middle - Offset{soup.rows() / 2, soup.cols() / 2};
        if (!board_.enclose(CellRange{corner, corner + Offset{soup.rows() - 1, soup.cols() - 1}}.grown(fence_step))) {
            return false;
        }
        cells_.clear();
        for (std::int64_t row = 0; row < soup.rows(); ++row) {
            std::int64_t col = 0;
            for (std::uint64_t word : soup.words(row)) {
                for (; word != 0; word &= word - 1) {
                    cells_.push_back(corner + Offset{row, col + std::countr_zero(word)});
                }
                col += 64;
            }
        }
        if (!cells_.empty()) {
            board_.flip(cells_);
        }
        return true;
    }

    bool has_repeated() {
        if (now_ < first_hash || now_ % hash_interval != 0) {
            return false;
        }
        hashes_.push_back(board_.hash());
        return std::count(hashes_.begin(), hashes_.end(), hashes_.back()) == 2;
    }

    bool ash_is_stationary() {
        board_.read(board_.fence(), cells_);
        return ash_.separate(cells_, longest_period) &&
               std::none_of(ash_.tracks().begin(), ash_.tracks().end(), std::mem_fn(&Track::moves));
    }

    [[nodiscard]] bool enclose(const CellRange& cells) {
        for (LiftedShip& lifted : ships_) {
            lifted.nearby = true;
        }
        return board_.enclose(cells);
    }

    /// Lifts or encloses whatever has crossed the fence. If that fails, nothing is left outside the fence.
    bool mend_fence() {
        bool mended = true;
        for (const CellRange& breach : board_.breaches()) {
            CellRange fence = board_.fence();
            fence.include(breach);
            board_.read(breach, cells_);
            if (fence == board_.fence() || cells_.empty()) {
                continue;
            }
            // The common spaceships have period 4. Slower ones are looked for only when they have no more room.
            const CellRange crossed = range_of(cells_);
            if (!mended ||
                !(lift(crossed, quad_rows) || enclose(crossed.grown(fence_step)) || lift(crossed, longest_period))) {
                board_.read(breach, cells_);
                board_.flip(cells_);
                mended = false;
            }
        }
        return mended;
    }

    /// Lifts the cells around `range`, if they are spaceships that will meet no other lifted ship.
    bool lift(CellRange range, std::int64_t max_period) {
        for (CellRange before; range != before; range = range_of(cells_)) {
            if (range.longer_side() > longest_ship) {
                return false;
            }
            before = range;
            board_.read(range.grown(ship_clearance), cells_);
        }
        if (!ash_.separate(cells_, max_period)) {
            return false;
        }
        const std::size_t earlier = ships_.size();
        for (std::size_t i = 0; i < ash_.tracks().size(); ++i) {
            const Track& track = ash_.tracks()[i];
            const std::span<const Position> cells = ash_.cluster(i);
            LiftedShip ship{{cells.begin(), cells.end()}, track, now_, true};
            const auto meets = [&](const LiftedShip& other) {
                const std::int64_t span = std::lcm(track.period, other.track.period);
                return first_meeting(ship.during(now_, span), other.during(now_, span)) != never;
            };
            if (!track.moves() || std::any_of(ships_.data(), ships_.data() + earlier, meets)) {
                ships_.resize(earlier);
                return false;
            }
            ships_.push_back(std::move(ship));
        }
        board_.flip(cells_);
        return true;
    }

    /// Puts back each lifted ship that a live cell could reach in the next pass. Returns false if one does not fit.
    bool guard_ships() {
        for (std::size_t i = 0; i < ships_.size();) {
            LiftedShip& lifted = ships_[i++];
            const Track reach{board_.fence().grown(quad_rows), {}, lifted.track.period};
            lifted.nearby = lifted.nearby && first_meeting(lifted.during(now_, reach.period), reach) != never;
            if (!lifted.nearby) {
                continue;
            }
            board_.read(lifted.during(now_, quad_rows).envelope.grown(safe_distance), cells_);
            if (!cells_.empty()) {
                cells_ = Periodic{lifted.cells, lifted.track.period, lifted.track.displacement}.after(
                    now_ - lifted.lifted_at, rule_);
                if (!enclose(range_of(cells_))) {
                    return false;
                }
                board_.flip(cells_);
                ships_.erase(ships_.begin() + static_cast<std::ptrdiff_t>(i - 1));
                i = 0;
            }
        }
        return true;
    }

    /// For the rare soup that the board cannot finish. HashLife goes straight to the limit.
    bool run_on_plane(const BitGrid& soup) {
        Plane plane = make_plane_(soup);
        const std::uint64_t max_population = soup.population() + most_soup_growth;
        // The steps are short enough to notice a pattern that explodes.
        const auto run_to = [&](std::uint64_t end) {
            while (plane.generation() < end && plane.population() <= max_population) {
                plane.advance((std::min)(end - plane.generation(), plane.generation() / 4 + hash_interval));
            }
            return plane.population() <= max_population;
        };
        const std::uint64_t warm_up = std::min<std::uint64_t>(max_generations_, longest_warm_up);
        if (!run_to(max_generations_ - warm_up)) {
            return false;
        }
        cells_ = plane.pattern().cells();
        if (cells_.size() > quick_proof_cells) {
            const std::uint64_t swing = cells_.size() / population_swing_divisor;
            if (!run_to(plane.generation() + look_ahead) || plane.population() > cells_.size() + swing ||
                plane.population() < cells_.size() - swing) {
                return false;
            }
        }
        return ash_.separate(cells_, longest_period_on_plane, static_cast<std::int64_t>(warm_up));
    }

    CellRule rule_;
    std::uint64_t max_generations_;
    SoupBoard board_;
    std::function<Plane(const BitGrid&)> make_plane_;
    AshSeparator ash_{rule_};
    std::int64_t now_ = 0;
    std::vector<LiftedShip> ships_;
    std::vector<std::uint64_t> hashes_;
    CellList cells_;
};

} // namespace cellwise::life::detail
