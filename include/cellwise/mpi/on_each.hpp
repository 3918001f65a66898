// Lets your own work fail on every process at once, as the library's calls do.
#pragma once

#include <cellwise/mpi/detail/group.hpp>

#include <concepts>

namespace cellwise::mpi {

/// Returns `job()`, once every process has finished its own. If one throws, the others throw the nearest standard
/// exception, with its message. Use it for work that may fail on only some processes, such as reading a file. The job
/// must not itself wait for another process.
template <std::invocable Job>
auto on_each(MPI_Comm comm, Job job) {
    return detail::Group(comm).run([&] { return job(); });
}

} // namespace cellwise::mpi
