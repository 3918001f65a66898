#include <cellwise/mpi/share.hpp>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const bool halved = cellwise::mpi::share(MPI_COMM_WORLD, 10).count == 5;
    MPI_Finalize();
    return halved ? 0 : 1;
}
