// Brings the processes' parts of a result together, to be printed or saved.
#pragma once

#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/mpi/detail/group.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::mpi {
namespace detail {

template <class T>
concept PlainItem = std::is_trivially_copyable_v<T> && std::default_initializable<T> && !std::same_as<T, bool>;

template <PlainItem T>
std::vector<T> concatenate(Group& group, const std::vector<T>& part) {
    const std::vector<std::uint64_t> sizes = group.all_gather(part.size());
    std::vector<T> whole;
    Receives receives;
    if (group.rank() == 0) {
        whole.resize(static_cast<std::size_t>(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0})));
        std::span<T> rest = whole;
        for (const std::uint64_t size : sizes) {
            receives.emplace_back(static_cast<int>(receives.size()), rest.first(static_cast<std::size_t>(size)));
            rest = rest.subspan(static_cast<std::size_t>(size));
        }
    }
    group.exchange({{0, std::span(part)}}, receives);
    return whole;
}

/// A pattern travels as the nodes of its quadtree.
inline life::Pattern unite(Group& group, life::Pattern cells) {
    using life::detail::PatternAccess;
    reduce_to_first(
        group, [&] { return PatternAccess::centred(cells, {}).nodes; },
        [&](std::vector<life::detail::QuadNode> nodes) {
            const auto root = static_cast<life::detail::QuadId>(nodes.size() - 1);
            cells |= PatternAccess::from_centred({std::move(nodes), root}, {});
        });
    return group.rank() == 0 ? cells : life::Pattern();
}

} // namespace detail

/// On process 0, the parts one after another in order of rank. On the others, nothing.
template <detail::PlainItem T>
[[nodiscard]] std::vector<T> gather(MPI_Comm comm, const std::vector<T>& part) {
    detail::Group group(comm);
    return group.run([&] { return detail::concatenate(group, part); });
}

/// On process 0, the union of the parts. On the others, no cells. Empty space costs nothing.
[[nodiscard]] inline life::Pattern gather(MPI_Comm comm, const life::Pattern& part) {
    detail::Group group(comm);
    return group.run([&] { return detail::unite(group, part); });
}

/// The same for many states. The parts should not overlap: where they do, a cell gets the bitwise or of its states.
[[nodiscard]] inline life::MultiStatePattern gather(MPI_Comm comm, const life::MultiStatePattern& part) {
    using life::detail::BitPlaneAccess;
    detail::Group group(comm);
    return group.run([&] {
        life::detail::BitPlanes planes = BitPlaneAccess::planes(part);
        for (life::Pattern& plane : planes) {
            plane = detail::unite(group, plane);
        }
        return BitPlaneAccess::from_planes(planes);
    });
}

} // namespace cellwise::mpi
