// What the tests of several processes share. Each of them runs on every process.
#pragma once

#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/execution/progress.hpp>
#include <cellwise/mpi/checkpoint.hpp>

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <stdexcept>

inline int rank_in(MPI_Comm comm = MPI_COMM_WORLD) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

inline int processes() {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

inline bool is_last() { return rank_in() == processes() - 1; }

/// Whether every process has the same number.
inline bool same_everywhere(double mine) {
    double most = 0;
    MPI_Allreduce(&mine, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return most == mine;
}

/// On process `culprit` alone, a callback that asks for a stop once `done` is reached.
inline cw::OnProgress stop_on(int culprit, std::uint64_t done) {
    return rank_in() == culprit ? cw::OnProgress([=](const cw::Progress& now) { return now.done < done; }) : nullptr;
}

/// The same, but it throws `std::domain_error`.
inline cw::OnProgress throw_on(int culprit, std::uint64_t done) {
    const auto callback = [=](const cw::Progress& now) {
        return now.done < done || (throw std::domain_error("enough of that"), false);
    };
    return rank_in() == culprit ? cw::OnProgress(callback) : nullptr;
}

/// A checkpoint in a new folder, which only process 0 knows.
struct ScratchCheckpoint : cw::mpi::Checkpoint {
    explicit ScratchCheckpoint(double interval) : Checkpoint{.seconds = interval} {
        if (rank_in() == 0) {
            path = folder.emplace() / "progress";
        }
    }

    std::optional<Scratch> folder;
};
