#include "life_editor/universe.hpp"
#include "support/compiled/pattern_file.hpp"
#include "support/compiled/plane.hpp"
#include "support/life/rules.hpp"
#include "support/memory.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>
#include <vector>

namespace editor {
namespace {

using cw::life::Box;
using cw::life::MultiStatePattern;
using cw::life::Pattern;

/// The dead cells that are put around a dense plane, so that it runs as many generations before its board is checked.
/// It is a whole number of 64-cell words.
constexpr std::int64_t margin = 256;
/// With less room than this to an edge, checks would come so often that a larger board is cheaper.
constexpr std::int64_t least_clearance = margin / 8;
constexpr std::int64_t plane_side = coordinate_limit - 1 + coordinate_limit;

double area(cw::Extent extent) { return static_cast<double>(extent.rows) * static_cast<double>(extent.cols); }

bool is_dense(const Box& box, std::optional<std::uint64_t> population) {
    constexpr std::uint64_t least_population = 50'000; // Below this, HashLife runs a generation within a frame.
    constexpr double most_cells = 0x1p27;              // 16 MiB, which `Stepper` runs within a frame
    constexpr double most_cells_per_live_cell = 512;   // On a sparser board, `Stepper` would mostly run empty space.
    const double cells = area({std::min(box.extent.rows, coordinate_limit) + 2 * margin,
                               std::min(box.extent.cols, coordinate_limit) + 2 * margin});
    const bool central = std::max(std::abs(box.corner.row), std::abs(box.corner.col)) < coordinate_limit / 2;
    return central && population >= least_population && cells <= most_cells &&
           cells <= most_cells_per_live_cell * static_cast<double>(*population);
}

std::uint64_t live_cells(const States& states) {
    constexpr std::size_t run = 128; // A loop of fixed length, whose count fits a byte, is vectorised at -O2.
    const std::uint8_t* cells = states.data();
    std::uint64_t dead = 0;
    for (std::size_t runs = states.size() / run; runs > 0; --runs, cells += run) {
        std::uint8_t in_run = 0;
        for (std::size_t i = 0; i < run; ++i) {
            in_run = static_cast<std::uint8_t>(in_run + (cells[i] == 0 ? 1 : 0));
        }
        dead += in_run;
    }
    return states.size() - dead - static_cast<std::uint64_t>(std::count(cells, states.end(), 0));
}

Box live_box(const Board& board) {
    std::vector<std::uint64_t> columns(board.grid.words(0).size());
    std::int64_t top = -1;
    std::int64_t bottom = -1;
    for (std::int64_t row = 0; row < board.grid.rows(); ++row) {
        const auto words = board.grid.words(row);
        if (std::ranges::any_of(words, std::identity{})) {
            std::ranges::transform(words, columns, columns.begin(), std::bit_or{});
            top = top < 0 ? row : top;
            bottom = row;
        }
    }
    if (top < 0) {
        return {};
    }
    const auto first = std::ranges::find_if(columns, std::identity{});
    const auto last = std::find_if(columns.rbegin(), columns.rend(), std::identity{});
    const std::int64_t left = 64 * (first - columns.begin()) + std::countr_zero(*first);
    const std::int64_t right = 64 * (columns.rend() - last) - std::countl_zero(*last);
    return {board.origin + cw::Offset{top, left}, {bottom + 1 - top, right - left}};
}

/// The fewest dead cells between `box` and an edge of the board.
std::int64_t clearance(const Board& board, const Box& box) {
    const cw::Offset inset = box.corner - board.origin;
    return std::min({inset.row, inset.col, board.grid.rows() - inset.row - box.extent.rows,
                     board.grid.cols() - inset.col - box.extent.cols});
}

/// An empty board that holds `box` and a margin.
Board board_around(const Box& box) {
    const cw::Position origin{box.corner.row - margin, (box.corner.col - margin) & ~std::int64_t{63}};
    const cw::Offset inset = box.corner - origin;
    return {cw::BitGrid(inset.row + box.extent.rows + margin, inset.col + box.extent.cols + margin), origin};
}

Board with_margin(const Pattern& cells, const Box& box) {
    Board board = board_around(box);
    cells.place(board.grid, cw::Position{} + (box.corner - board.origin));
    return board;
}

/// Copies the cells directly, because converting them to a `Pattern` and back would take several frames.
Board with_margin(const Board& old, const Box& box) {
    Board board = board_around(box);
    const cw::Offset step = old.origin - board.origin;
    for (cw::Position p; p.row < old.grid.rows(); p = {p.row + 1, 0}) {
        for (std::uint64_t word : old.grid.words(p.row)) {
            for (; word != 0; word &= word - 1) {
                board.grid.set(p + step + cw::Offset{0, std::countr_zero(word)});
            }
            p.col += 64;
        }
    }
    return board;
}

} // namespace

std::uint64_t Snapshot::bytes() const {
    if (const Board* board = std::get_if<Board>(&cells)) {
        return static_cast<std::uint64_t>(board->grid.rows()) * board->grid.words(0).size_bytes();
    }
    const States* states = std::get_if<States>(&cells);
    return states != nullptr ? states->size() : std::get<MultiStatePattern>(cells).memory_used();
}

Universe::Universe(const cw::io::AnyPatternFile& file)
    : rule_(file.rule), bounds_(file.bounds), stepper_(rule_, bounds_ && bounds_->torus), generation_(file.generation) {
    if (bounds_) {
        constexpr double copies = 5; // the board, the stepper's, a new soup, and one each to undo and redo
        const cw::Extent extent = bounds_->extent;
        const double bytes_per_cell = support::runs_on_bits(rule_) ? copies / 8 : copies;
        support::require_memory(support::grid_bytes(extent, bytes_per_cell), "a " + to_string(extent) + " board");
        if (uses_bytes()) {
            use_bytes(compiled::bounded_board(file.pattern, *bounds_));
        } else {
            use_board({cw::io::bounded_board(file.pattern.occupied(), *bounds_)});
        }
    } else {
        use_plane(file.pattern);
        choose_engine();
    }
}

std::optional<std::uint64_t> Universe::population() const {
    if (!counted_) {
        try {
            population_ = plane_ ? plane_->population() : uses_bytes() ? live_cells(bytes_) : board_.grid.population();
        } catch (const std::overflow_error&) {
            population_.reset();
        }
        counted_ = true;
    }
    return population_;
}

Box Universe::occupied() const {
    return bounds_ ? Box{{}, bounds_->extent} : plane_ ? plane_->bounding_box() : live_box(board_);
}

std::optional<cw::Position> Universe::land(cw::Position p) const {
    if (bounds_) {
        return bounds_->torus ? cw::land(cw::Wrap{}, bounds_->extent, p) : cw::land(cw::Dead{}, bounds_->extent, p);
    }
    return std::abs(p.row) < coordinate_limit && std::abs(p.col) < coordinate_limit ? std::optional(p) : std::nullopt;
}

std::uint8_t Universe::state(cw::Position p) const {
    if (plane_ || uses_bytes()) {
        return plane_ ? plane_->state(p) : bytes_[p];
    }
    const cw::Position local = cw::Position{} + (p - board_.origin);
    return board_.grid.extent().contains(local) && board_.grid[local] ? 1 : 0;
}

void Universe::set(cw::Position p, std::uint8_t state) {
    const cw::Position local = cw::Position{} + (p - board_.origin);
    if (!plane_ && !bounds_ && !board_.grid.extent().contains(local)) {
        use_plane(pattern());
    }
    if (plane_) {
        compiled::set_state(*plane_, p, state);
    } else if (uses_bytes()) {
        bytes_[p] = state;
    } else {
        board_.grid.set(local, state != 0);
    }
    safe_generations_ = 0;
    edited_ = true;
    counted_ = false;
}

void Universe::clear() {
    if (uses_bytes()) {
        use_bytes(States(bounds_->extent));
    } else if (bounds_) {
        use_board({cw::BitGrid(bounds_->extent)});
    } else {
        use_plane({});
    }
    generation_ = 0;
}

void Universe::replace(cw::BitGrid cells, cw::Position corner, std::uint8_t state) {
    if (uses_bytes()) {
        use_bytes(cells.to_grid(state));
    } else if (bounds_) {
        use_board({std::move(cells)});
    } else {
        use_plane(state == 1 ? Pattern(cells, corner) : compiled::make_pattern(cells.to_grid(state), corner));
        choose_engine();
    }
    generation_ = 0;
}

void Universe::advance(std::uint64_t generations) {
    if (generations > std::numeric_limits<std::uint64_t>::max() - generation()) {
        throw std::overflow_error("the generation's number would not fit in 64 bits");
    }
    while (generations > 0) {
        if (!bounds_) {
            choose_engine();
        }
        const std::uint64_t batch = plane_ || bounds_ ? generations : std::min(generations, safe_generations_);
        counted_ = false;
        if (plane_) {
            compiled::advance(*plane_, batch);
        } else {
            uses_bytes() ? stepper_.advance(bytes_, batch) : stepper_.advance(board_.grid, batch);
            safe_generations_ -= std::min(batch, safe_generations_);
            generation_ += batch;
        }
        generations -= batch;
    }
}

void Universe::choose_engine() {
    // A plane that grows dense by itself is usually regular, as a breeder is, and HashLife is best left to run it.
    if (!support::runs_on_bits(rule_) || (plane_ ? !std::exchange(edited_, false) : safe_generations_ > 0)) {
        return;
    }
    const Box box = occupied();
    if (!is_dense(box, population())) {
        if (!plane_) {
            use_plane(pattern());
        }
        return;
    }
    if (plane_ || clearance(board_, box) < least_clearance) {
        use_board(plane_ ? with_margin(pattern().occupied(), box) : with_margin(board_, box));
    }
    safe_generations_ = static_cast<std::uint64_t>(clearance(board_, box));
}

support::Shades Universe::shade(const support::Blocks& blocks) const {
    if (!plane_) {
        return uses_bytes() ? support::highest_states(bytes_, blocks)
                            : support::shade(board_.grid, blocks, board_.origin);
    }
    const support::Blocks whole =
        support::blocks_over({1 - coordinate_limit, 1 - coordinate_limit}, {plane_side, plane_side}, blocks.shift);
    const support::Blocks seen = overlap(blocks, whole);
    if (seen.extent.size() == 0) {
        return support::Shades(blocks.extent);
    }
    const cw::Position corner{seen.first.row << seen.shift, seen.first.col << seen.shift};
    const support::Blocks local{cw::Position{} + (blocks.first - seen.first), blocks.extent, 0};
    return has_two_states()
               ? support::shade(plane_->window(corner, seen.extent, seen.shift), local)
               : support::highest_states(compiled::states(*plane_, corner, seen.extent, seen.shift), local);
}

Snapshot Universe::snapshot() const {
    return plane_         ? Snapshot{pattern(), generation()}
           : uses_bytes() ? Snapshot{bytes_, generation_}
                          : Snapshot{board_, generation_};
}

void Universe::restore(const Snapshot& snapshot) {
    if (const Board* board = std::get_if<Board>(&snapshot.cells)) {
        use_board(*board);
    } else if (const States* states = std::get_if<States>(&snapshot.cells)) {
        use_bytes(*states);
    } else {
        use_plane(std::get<MultiStatePattern>(snapshot.cells));
    }
    generation_ = snapshot.generation;
}

cw::io::AnyPatternFile Universe::to_file() const {
    return {.pattern = pattern(), .rule = rule_, .bounds = bounds_, .generation = generation()};
}

MultiStatePattern Universe::pattern() const {
    if (bounds_) {
        return uses_bytes() ? compiled::bounded_pattern(bytes_) : compiled::bounded_pattern(board_.grid);
    }
    return plane_ ? compiled::states(*plane_) : Pattern(board_.grid, board_.origin);
}

void Universe::use_plane(const MultiStatePattern& cells) {
    cw::life::Plane plane = compiled::make_plane(rule_, cells);
    generation_ = generation();
    plane_ = std::move(plane);
    board_ = {};
    counted_ = false;
    edited_ = true;
}

void Universe::use_bytes(States cells) {
    bytes_ = std::move(cells);
    counted_ = false;
}

void Universe::use_board(Board board) {
    generation_ = generation();
    board_ = std::move(board);
    plane_.reset();
    counted_ = false;
    safe_generations_ = 0;
}

} // namespace editor
