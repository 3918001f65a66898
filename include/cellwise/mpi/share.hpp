// Which rows or states belong to a process.
#pragma once

#include <cellwise/mpi/detail/group.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>

namespace cellwise::mpi {

/// The items from `first` to `first + count - 1`.
template <std::integral Count>
struct Share {
    Count first = 0;
    Count count = 0;

    friend constexpr bool operator==(const Share&, const Share&) = default;
};

namespace detail {

template <std::integral Count>
Share<Count> share_of(Count items, int rank, int processes) {
    const auto process = static_cast<std::uint64_t>(rank);
    const std::uint64_t each = static_cast<std::uint64_t>(items) / static_cast<std::uint64_t>(processes);
    const std::uint64_t spare = static_cast<std::uint64_t>(items) % static_cast<std::uint64_t>(processes);
    return {static_cast<Count>(process * each + (std::min)(process, spare)),
            static_cast<Count>(each + (process < spare ? 1 : 0))};
}

} // namespace detail

/// This process's part, when `items` are divided as evenly as possible in order of rank. It may be empty. This call
/// alone sends no message. Throws `std::invalid_argument` if `items` is negative.
template <std::integral Count>
[[nodiscard]] Share<Count> share(MPI_Comm comm, Count items) {
    if (std::cmp_less(items, 0)) {
        detail::fail({"the number of items to share cannot be negative: ", items});
    }
    int rank = 0;
    int size = 1;
    MPI_Comm_rank(detail::checked_communicator(comm), &rank);
    MPI_Comm_size(comm, &size);
    return detail::share_of(items, rank, size);
}

} // namespace cellwise::mpi
