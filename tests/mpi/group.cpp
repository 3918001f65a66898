#include "mpi/support.hpp"

#include <cellwise/life/soup.hpp>
#include <cellwise/mpi/gather.hpp>
#include <cellwise/mpi/on_each.hpp>
#include <cellwise/mpi/share.hpp>
#include <cellwise/random/stream.hpp>

#include <cerrno>
#include <numeric>
#include <string>
#include <system_error>
#include <vector>

TEST_CASE("shares cover the items in order, and differ by at most one") {
    for (const int items : {0, 1, 2, 7, 1000}) {
        const auto [first, count] = cw::mpi::share(MPI_COMM_WORLD, items);
        CHECK((count == items / processes() || count == items / processes() + 1));
        std::vector<int> mine(static_cast<std::size_t>(count));
        std::iota(mine.begin(), mine.end(), first);
        std::vector<int> all(static_cast<std::size_t>(rank_in() == 0 ? items : 0));
        std::iota(all.begin(), all.end(), 0);
        CHECK(cw::mpi::gather(MPI_COMM_WORLD, mine) == all);
    }
    CHECK_FAILS((void)cw::mpi::share(MPI_COMM_WORLD, -1), std::invalid_argument, "negative");
    CHECK_FAILS((void)cw::mpi::share(MPI_COMM_NULL, 1), std::invalid_argument, "MPI_COMM_NULL");
}

TEST_CASE("a long message goes in pieces") {
    constexpr std::size_t piece_bytes = 7;
    cw::mpi::detail::Group group(MPI_COMM_WORLD, piece_bytes);
    group.run([&] {
        const auto squares = [](int from, int to) {
            std::vector<int> list;
            for (int i = from; i < to; ++i) {
                list.push_back(i * i);
            }
            return list;
        };
        CHECK(cw::mpi::detail::concatenate(group, squares(100 * rank_in(), 100 * rank_in() + 100)) ==
              squares(0, rank_in() == 0 ? 100 * processes() : 0));
        const std::string text = "a text that is longer than a piece";
        std::string copy = rank_in() == 0 ? text : "";
        group.broadcast(copy);
        CHECK(copy == text);
    });
}

TEST_CASE("gathered patterns are the union of the parts") {
    cw::Stream rng(3);
    cw::Grid<std::uint8_t> states(2, 70);
    for (std::uint8_t& state : states) {
        state = static_cast<std::uint8_t>(rng());
    }
    const cw::life::MultiStatePattern whole(states, {-1, -(std::int64_t{1} << 50)});
    const auto [first, rows] = cw::mpi::share(MPI_COMM_WORLD, std::int64_t{2});
    const cw::life::Box box{{first - 1, -(std::int64_t{1} << 50)}, {rows, 70}};
    const cw::life::MultiStatePattern part(whole.states(box), box.corner);
    CHECK(cw::mpi::gather(MPI_COMM_WORLD, part) == (rank_in() == 0 ? whole : cw::life::MultiStatePattern()));
    CHECK(cw::mpi::gather(MPI_COMM_WORLD, part.occupied()) ==
          (rank_in() == 0 ? whole.occupied() : cw::life::Pattern()));
}

TEST_CASE("an exception on one process reaches them all, with its type and its message") {
    const auto last_throws = [](auto error) {
        cw::mpi::on_each(MPI_COMM_WORLD, [&] { return is_last() ? throw error : void(); });
    };
    const std::string prefix = is_last() ? "" : "process " + std::to_string(processes() - 1) + ": ";
    CHECK_THROWS_WITH_AS(last_throws(std::out_of_range("too far")), (prefix + "too far").c_str(), std::out_of_range);
    CHECK_THROWS_AS(last_throws(std::bad_alloc()), std::bad_alloc);
    CHECK_FAILS(last_throws(std::length_error(std::string(100'000, 'x'))), std::length_error, "xxxx");
    const std::system_error full(ENOSPC, std::generic_category(), "cannot write");
    CHECK_THROWS_WITH_AS(last_throws(full), (prefix + full.what()).c_str(), std::system_error);
    CHECK_THROWS(last_throws(42));
    CHECK(cw::mpi::on_each(MPI_COMM_WORLD, [] { return rank_in(); }) == rank_in());
}

TEST_CASE("the caller's messages and the library's do not meet") {
    int received = -1;
    MPI_Request waiting = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting);
    const std::vector<int> all = cw::mpi::gather(MPI_COMM_WORLD, std::vector{7});
    CHECK(all == std::vector<int>(static_cast<std::size_t>(rank_in() == 0 ? processes() : 0), 7));
    const int mine = 100 + rank_in();
    MPI_Send(&mine, 1, MPI_INT, rank_in(), 0, MPI_COMM_WORLD);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    CHECK(received == mine);
}
