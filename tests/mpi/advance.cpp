#include "mpi/support.hpp"

#include <cellwise/life/catalogue.hpp>
#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/mpi/advance.hpp>
#include <cellwise/mpi/share.hpp>
#include <cellwise/random/stream.hpp>

#include <algorithm>
#include <vector>

namespace {

namespace life = cellwise::life;

using Band = cw::mpi::Share<std::int64_t>;

cw::BitGrid band_of(const cw::BitGrid& board, Band band) {
    return life::Pattern(board).window({{band.first, 0}, {band.count, board.cols()}});
}

cw::Grid<std::uint8_t> band_of(const cw::Grid<std::uint8_t>& board, Band band) {
    return life::MultiStatePattern(board).states({{band.first, 0}, {band.count, board.cols()}});
}

/// Cuts the rows at random, with a liking for bands of no rows and of one.
Band random_band(std::int64_t rows, cw::Stream& rng) {
    std::vector<std::int64_t> cuts{0, rows};
    for (int process = 1; process < processes(); ++process) {
        const std::int64_t beside = std::min(cuts.back() + rng() % 2, rows);
        cuts.push_back(rng() % 3 == 0 ? beside : rng() % (rows + 1));
    }
    std::ranges::sort(cuts);
    return {cuts.begin()[rank_in()], cuts.begin()[rank_in() + 1] - cuts.begin()[rank_in()]};
}

template <class Stepper, class Cells>
void check_bands(Stepper& stepper, Cells board, Band rows, std::uint64_t generations) {
    Cells band = band_of(board, rows);
    CHECK(cw::mpi::advance(MPI_COMM_WORLD, stepper, band, generations).generations == generations);
    stepper.advance(board, generations);
    CHECK(band == band_of(board, rows));
}

} // namespace

TEST_CASE_TEMPLATE("bands advance exactly as the whole board does", Edge, cw::Dead, cw::Wrap) {
    cw::Stream rng(17);
    for (const char* const name : {"B3/S23", "B0123478/S34678", "345/2/4", "R3,C0,M1,S14..23,B14..18,NM"}) {
        const life::AnyRule rule = life::AnyRule::parse(name);
        life::Stepper stepper(rule, Edge{}, {.threads = 1 + rank_in() % 2});
        for (const std::int64_t rows : {0, 1, 2, 5, 33, 70, 150, 700}) {
            const cw::BitGrid board = life::soup({rows, 1 + rng() % 140}, rng);
            const Band band = rng() % 2 == 0 ? cw::mpi::share(MPI_COMM_WORLD, rows) : random_band(rows, rng);
            const std::uint64_t generations = rng() % 3 == 0 ? rng() % 3 : rng() % 150;
            CAPTURE(std::string(name));
            CAPTURE(board.extent());
            CAPTURE(generations);
            if (rule.state_count() == 2) {
                check_bands(stepper, board, band, generations);
            }
            check_bands(stepper, board.to_grid<std::uint8_t>(), band, generations);
        }
    }
}

TEST_CASE_TEMPLATE("a board that has settled is not run to the end, and one that has not is", Edge, cw::Dead,
                   cw::Wrap) {
    life::Stepper stepper(life::AnyRule(), Edge{});
    const Band band = cw::mpi::share(MPI_COMM_WORLD, std::int64_t{600});
    cw::BitGrid board(600, 70);
    for (std::int64_t row = 1; row < 595; row += 7) {
        life::Pattern("O/O/O").place(board, {row, 2});
    }
    check_bands(stepper, board, band, 1'000'000'000'001);
    for (const std::int64_t row : {0, 100, 160, 260, 330, 450, 540}) {
        cw::BitGrid busy(600, 70);
        life::named_pattern("pentadecathlon").place(busy, {row + 6, 30});
        check_bands(stepper, busy, band, 1001);
    }
}

TEST_CASE("a stop or an exception on one process leaves every band at the same generation") {
    life::Stepper stepper(life::AnyRule(), cw::Wrap{});
    cw::Stream rng(2);
    const cw::BitGrid start = life::soup({300, 100}, rng);
    const Band rows = cw::mpi::share(MPI_COMM_WORLD, start.rows());
    for (const int culprit : {0, processes() - 1}) {
        cw::BitGrid band = band_of(start, rows);
        const life::Advanced run = cw::mpi::advance(MPI_COMM_WORLD, stepper, band, 6400, stop_on(culprit, 64));
        CHECK(run.stopped);
        CHECK(run.generations == 64);
        CHECK_FAILS(cw::mpi::advance(MPI_COMM_WORLD, stepper, band, 6400, throw_on(culprit, 32)), std::domain_error,
                    "enough of that");
        cw::BitGrid board = start;
        stepper.advance(board, 96);
        CHECK(band == band_of(board, rows));
    }
}

TEST_CASE("bands that do not make one board are refused everywhere, and not changed") {
    life::Stepper stepper(life::AnyRule(), cw::Dead{});
    cw::Grid<std::uint8_t> band(4, 4, 1);
    band[{0, 0}] = is_last() ? 2 : 1;
    const cw::Grid<std::uint8_t> before = band;
    CHECK_FAILS(cw::mpi::advance(MPI_COMM_WORLD, stepper, band, 5), std::invalid_argument, "state");
    CHECK(band == before);
    cw::BitGrid bits(4, is_last() ? 5 : 4);
    CHECK_FAILS(cw::mpi::advance(MPI_COMM_WORLD, stepper, bits, is_last() ? -1 : 1), std::invalid_argument, "negative");
    if (processes() > 1) {
        CHECK_FAILS(cw::mpi::advance(MPI_COMM_WORLD, stepper, bits, 1), std::invalid_argument, "equally wide");
        CHECK_FAILS(cw::mpi::advance(MPI_COMM_WORLD, stepper, bits, rank_in()), std::invalid_argument, "the same rule");
    }
}
