// A job of each kind, shared among MPI processes. It prints the same for any number of them.
#include <cellwise/life/catalogue.hpp>
#include <cellwise/mpi.hpp>
#include <cellwise/walk.hpp>

#include <algorithm>
#include <array>
#include <iostream>
#include <vector>

namespace cw = cellwise;

/// A machine wears by one state a day. Action 0 runs it, for less and less, and action 1 replaces it.
struct Machine {
    [[nodiscard]] static std::size_t num_states() { return 1000; }
    [[nodiscard]] static std::size_t num_actions(std::size_t /*wear*/) { return 2; }
    [[nodiscard]] static std::array<cw::mdp::Outcome, 1> outcomes(std::size_t wear, std::size_t action) {
        const double income = 10 - 0.01 * static_cast<double>(wear);
        return {action == 0 ? cw::mdp::Outcome{1, std::min<std::size_t>(wear + 1, 999), income}
                            : cw::mdp::Outcome{1, 0, -50}};
    }
};

int main(int argc, char** argv) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const cw::walk::Walker drunk(cw::walk::Lattice<3>{}, cw::walk::Uniform{});
    const auto run = cw::mpi::simulate(MPI_COMM_WORLD, drunk, {.walks = 10'000, .steps = 100},
                                       cw::mpi::Checkpoint{"walks.bin"}, cw::walk::FirstReturn{});

    const auto [first_row, rows] = cw::mpi::share(MPI_COMM_WORLD, 400);
    cw::BitGrid band = cw::life::named_pattern("acorn").translated({200, 200}).window({{first_row, 0}, {rows, 400}});
    cw::life::Stepper stepper(cw::life::Conway{}, cw::Wrap{});
    cw::mpi::advance(MPI_COMM_WORLD, stepper, band, 500);
    const cw::life::Pattern cells = cw::mpi::gather(MPI_COMM_WORLD, cw::life::Pattern(band, {first_row, 0}));

    const cw::mdp::Solution mine = cw::mpi::solve(MPI_COMM_WORLD, Machine{}, {.gamma = 0.99});
    const std::vector<std::size_t> policy = cw::mpi::gather(MPI_COMM_WORLD, mine.policy);

    if (rank == 0) {
        std::cout << run.get<cw::walk::FirstReturn>().share().mean << " of the walks came home\n"
                  << cells.population() << " cells are alive\n"
                  << "Replace the machine on day " << std::ranges::find(policy, 1) - policy.begin() << '\n';
    }
    MPI_Finalize();
}
