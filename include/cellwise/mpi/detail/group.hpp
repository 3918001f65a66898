// The processes of one collective call, and the messages between them.
//
// No process may wait for one that has thrown. So each communication begins with the same small reduction, `agree`, and
// nothing between that and the communication can throw. A process that throws, wherever it is, makes one last `agree`
// that reports its failure. That meets the next `agree` of each other process, which then throws too.
#pragma once

#include <cellwise/mpi/detail/failure.hpp>
#include <cellwise/walk/detail/fingerprint.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::mpi::detail {

/// Returns `comm`, or throws if the library cannot use it.
inline MPI_Comm checked_communicator(MPI_Comm comm) {
    int started = 0;
    int finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (started == 0 || finished != 0) {
        fail<std::logic_error>({"a call in cellwise::mpi must come between MPI_Init and MPI_Finalize"});
    }
    int between_groups = 0;
    if (comm == MPI_COMM_NULL || (MPI_Comm_test_inter(comm, &between_groups), between_groups != 0)) {
        fail({"the communicator must not be MPI_COMM_NULL or an intercommunicator"});
    }
    return comm;
}

/// Items to send to another process, or room for those that it sends.
template <class Byte>
struct Message {
    template <class T>
    Message(int process, std::span<T> items)
        : peer(process), bytes(reinterpret_cast<Byte*>(items.data()), items.size_bytes()) {}

    int peer;
    std::span<Byte> bytes;
};

using Sends = std::vector<Message<const std::byte>>;
using Receives = std::vector<Message<std::byte>>;

/// The least and the greatest of some numbers.
struct Extremes {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
};

class Group {
public:
    /// MPI counts bytes in an `int`, so a long message goes in pieces.
    static constexpr std::size_t usual_piece_bytes = std::size_t{1} << 30;

    /// Duplicates `comm`, so that the caller's messages and ours cannot meet. An error in MPI itself leaves no way to
    /// tell the other processes, so it ends the program.
    explicit Group(MPI_Comm comm, std::size_t piece_bytes = usual_piece_bytes) : piece_bytes_(piece_bytes) {
        if (MPI_Comm_dup(checked_communicator(comm), &comm_) != MPI_SUCCESS) {
            MPI_Abort(comm, 1);
        }
        MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm_rank(comm_, &rank_);
        MPI_Comm_size(comm_, &size_);
    }

    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group() { MPI_Comm_free(&comm_); }

    [[nodiscard]] MPI_Comm comm() const { return comm_; }
    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }

    /// Returns `body()` on every process, or throws on every one. All the members below must be called inside it. An
    /// object whose destructor is collective must live outside it.
    template <std::invocable Body>
    auto run(const Body& body) {
        try {
            if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
                body();
                agree();
            } else {
                auto result = body();
                agree();
                return result;
            }
        } catch (...) {
            if (!failure_is_known_) {
                Failure failure = Failure::current();
                vote(&failure, {});
            }
            throw;
        }
    }

    /// Waits for every process, and returns the extremes over all. Throws if one of them has thrown.
    Extremes agree(Extremes mine = {}) { return vote(nullptr, mine); }

    [[nodiscard]] double largest(double mine) { return agree({mine, mine}).high; }
    [[nodiscard]] bool any(bool mine) { return largest(mine ? 1.0 : 0.0) > 0.0; }

    /// From the next `agree` on, `stopping()` is true on every process.
    void request_stop() { wants_stop_ = true; }
    [[nodiscard]] bool wants_stop() const { return wants_stop_; }
    [[nodiscard]] bool stopping() const { return stopping_; }

    /// `agree`, and then the messages. Those from one process to another arrive in the order in which they are listed.
    Extremes exchange(const Sends& sends, const Receives& receives, Extremes mine = {}) {
        std::size_t pieces = 0;
        const auto count = [&](const auto* /*data*/, int /*bytes*/, int /*peer*/) { ++pieces; };
        for_each_piece(sends, count);
        for_each_piece(receives, count);
        requests_.resize(pieces);
        const Extremes all = agree(mine);
        MPI_Request* request = requests_.data();
        for_each_piece(receives, [&](std::byte* data, int bytes, int peer) {
            MPI_Irecv(data, bytes, MPI_BYTE, peer, 0, comm_, request++);
        });
        for_each_piece(sends, [&](const std::byte* data, int bytes, int peer) {
            MPI_Isend(data, bytes, MPI_BYTE, peer, 0, comm_, request++);
        });
        for (MPI_Request& each : requests_) {
            MPI_Wait(&each, MPI_STATUS_IGNORE);
        }
        return all;
    }

    /// Each process's number, in order of rank.
    [[nodiscard]] std::vector<std::uint64_t> all_gather(std::uint64_t mine) {
        std::vector<std::uint64_t> all(static_cast<std::size_t>(size_));
        agree();
        MPI_Allgather(&mine, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, comm_);
        return all;
    }

    /// Takes a number for each process, and returns the one that each had for this.
    [[nodiscard]] std::vector<std::uint64_t> all_to_all(const std::vector<std::uint64_t>& mine) {
        std::vector<std::uint64_t> theirs(mine.size());
        agree();
        MPI_Alltoall(mine.data(), 1, MPI_UINT64_T, theirs.data(), 1, MPI_UINT64_T, comm_);
        return theirs;
    }

    /// Gives every process the bytes of process 0.
    void broadcast(std::string& bytes) {
        bytes.resize(static_cast<std::size_t>(all_gather(bytes.size()).front()));
        const Receives whole{{0, std::span(bytes)}};
        agree();
        for_each_piece(whole,
                       [&](std::byte* data, int count, int root) { MPI_Bcast(data, count, MPI_BYTE, root, comm_); });
    }

    /// Throws `std::invalid_argument`, naming `what`, unless every process has the same numbers and texts.
    template <class... Arguments>
    void require_same(const char* what, const Arguments&... arguments) {
        const std::vector<std::uint64_t> all = all_gather(walk::detail::Fingerprint{}(arguments...).value);
        if (const auto other = std::find_if(all.begin(), all.end(), [&](std::uint64_t d) { return d != all.front(); });
            other != all.end()) {
            fail({"every process must be given the same ", what, ", but processes 0 and ", other - all.begin(),
                  " were not"});
        }
    }

private:
    /// `failure` is null unless this process has thrown.
    Extremes vote(Failure* failure, Extremes mine) {
        const std::array<double, 4> ballot{failure != nullptr ? static_cast<double>(size_ - rank_) : 0.0,
                                           wants_stop_ ? 1.0 : 0.0, -mine.low, mine.high};
        std::array<double, 4> most{};
        MPI_Allreduce(ballot.data(), most.data(), static_cast<int>(most.size()), MPI_DOUBLE, MPI_MAX, comm_);
        stopping_ = most[1] > 0.0;
        if (most[0] > 0.0) {
            failure_is_known_ = true;
            const int first_to_fail = size_ - static_cast<int>(most[0]);
            Failure theirs;
            MPI_Bcast(failure != nullptr ? failure : &theirs, sizeof(Failure), MPI_BYTE, first_to_fail, comm_);
            if (failure == nullptr) {
                theirs.raise(first_to_fail);
            }
        }
        return {-most[2], most[3]};
    }

    template <class Messages, class Visit>
    void for_each_piece(const Messages& messages, const Visit& visit) const {
        for (const auto& [peer, bytes] : messages) {
            for (std::size_t at = 0; at < bytes.size(); at += piece_bytes_) {
                visit(bytes.data() + at, static_cast<int>((std::min)(piece_bytes_, bytes.size() - at)), peer);
            }
        }
    }

    MPI_Comm comm_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 1;
    std::size_t piece_bytes_;
    bool wants_stop_ = false;
    bool stopping_ = false;
    bool failure_is_known_ = false;
    std::vector<MPI_Request> requests_;
};

/// Combines the processes' results in a binary tree, which leaves the whole on process 0. `save()` gives this process's
/// result as a contiguous container, and `add(container)` adds that of some higher ranks.
template <class Save, class Add>
void reduce_to_first(Group& group, const Save& save, const Add& add) {
    using Items = std::invoke_result_t<Save>;
    for (int step = 1; step < group.size(); step *= 2) {
        const int place = group.rank() % (2 * step);
        const bool receives = place == 0 && group.rank() + step < group.size();
        Items items = place == step ? save() : Items();
        const std::vector<std::uint64_t> sizes = group.all_gather(items.size());
        if (receives) {
            items.resize(static_cast<std::size_t>(sizes.begin()[group.rank() + step]));
            group.exchange({}, {{group.rank() + step, std::span(items)}});
            add(std::move(items));
        } else {
            group.exchange({{group.rank() - step, std::span(items)}}, {}); // No items make no message.
        }
    }
}

} // namespace cellwise::mpi::detail
