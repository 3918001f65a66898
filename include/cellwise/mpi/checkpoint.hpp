// Where a long ensemble or soup search saves its progress.
#pragma once

#include <filesystem>

namespace cellwise::mpi {

/// Only that of process 0 is used, so the file need not be on a shared disk.
struct Checkpoint {
    /// If this file exists, the run carries on from it, with any number of processes. It is replaced safely at the
    /// start, at intervals, after a stop and at the end. With no path, nothing is saved.
    std::filesystem::path path{};
    /// The interval.
    double seconds = 60;
};

} // namespace cellwise::mpi
