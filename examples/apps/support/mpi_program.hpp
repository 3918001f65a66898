// A `Program` that runs as several MPI processes. Only process 0 prints, asks questions and writes files.
#pragma once

#include "support/program.hpp"
#include "support/readers.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <thread>

namespace support {

class MpiProgram : public Program {
public:
    MpiProgram(std::string_view name, std::string_view about) : Program(name, about) {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_dup(MPI_COMM_WORLD, &leaving_);
        // Nothing is lost, since the library passes every error on to process 0.
        if (!is_first() &&
            (std::freopen("/dev/null", "w", stdout) == nullptr || std::freopen("/dev/null", "w", stderr) == nullptr)) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    MpiProgram(const MpiProgram&) = delete;
    MpiProgram& operator=(const MpiProgram&) = delete;
    ~MpiProgram() {
        MPI_Comm_free(&leaving_);
        MPI_Finalize();
    }

    [[nodiscard]] bool is_first() const { return rank_ == 0; }

    /// For a path that only process 0 uses, and so only it should check.
    [[nodiscard]] Reader<std::string> checked_on_first(const Reader<std::string>& reader) const {
        return is_first() ? reader : text(reader.placeholder);
    }

    /// As `Program::run`, but `body` is called only if every process has accepted the flags.
    int run(int argc, char** argv, const std::function<void()>& body) const {
        bool wanted = false;
        int status = Program::run(argc, argv, [&] { wanted = true; });
        const bool accepted = status == 0;
        MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (accepted && status != 0) {
            return Program::run(
                [] { throw BadFlag("another process refused the flags; each needs every folder that they name"); });
        }
        return wanted ? leave_together(Program::run(body)) : status;
    }

private:
    /// A process may fail by itself between the library's calls, as when memory runs out. It then ends the others.
    [[nodiscard]] int leave_together(int status) const {
        constexpr double most_seconds = 30; // ample for the others to arrive, if they have failed too
        MPI_Request barrier = MPI_REQUEST_NULL;
        MPI_Ibarrier(leaving_, &barrier);
        const double start = MPI_Wtime();
        for (int passed = 0; MPI_Test(&barrier, &passed, MPI_STATUS_IGNORE), passed == 0;) {
            if (status != 0 && MPI_Wtime() - start > most_seconds) {
                MPI_Abort(MPI_COMM_WORLD, status);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return status;
    }

    MPI_Comm leaving_ = MPI_COMM_NULL;
    int rank_ = 0;
};

} // namespace support
