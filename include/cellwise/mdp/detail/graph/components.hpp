// Strongly connected components, without recursion.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

/// Frees the search's stacks before a large component is solved, so that the solver can reuse their memory.
template <class... Stacks>
CELLWISE_INLINE void release_if_mostly_empty(Stacks&... stacks) {
    constexpr std::size_t kept = 1 << 12; // items
    ((stacks.capacity() > 4 * stacks.size() + kept ? stacks.shrink_to_fit() : void()), ...);
}

/// Tarjan's algorithm. `neighbours(node, visit)` calls `visit` with each node that an edge leads to. `finish(members)`
/// is called for each component, after those that it leads to. `cycle(size)` is told whenever the component being
/// searched is found to have at least that size. The search ends early, and returns false, if either of them returns
/// false.
template <class Neighbours, std::predicate<std::span<const Index>> Finish, std::predicate<Index> Cycle>
bool search_components(Index nodes, const Neighbours& neighbours, const Finish& finish, const Cycle& cycle) {
    constexpr Index finished = no_index - 1;
    struct Frame {
        Index place; // in `open`
        Index low;   // the first place that it is known to reach
    };
    std::vector<Index> place(nodes, no_index);
    std::vector<Index> open; // the nodes whose component is not finished
    std::vector<Frame> path;
    std::vector<Index> edges; // yet to be followed, with no_index beneath those of each node on the path
    // Models are mostly numbered forwards in time, so starting from the last node keeps the search shallow, and a
    // root mostly needs no search at all.
    for (Index root = nodes; root-- > 0;) {
        bool alone = place[root] == no_index;
        if (alone) {
            neighbours(root, [&](Index to) { alone &= place[to] == finished || to == root; });
        }
        if (const Index member = root; alone) {
            place[root] = finished;
            if (!finish(std::span(&member, 1))) {
                return false;
            }
        }
        for (Index next = place[root] == no_index ? root : finished; next != finished;) {
            if (next == no_index) {
                const Frame frame = path.back();
                path.pop_back();
                if (frame.low < frame.place) {
                    path.back().low = (std::min)(path.back().low, frame.low);
                } else if (release_if_mostly_empty(path, edges);
                           finish(std::span<const Index>(open).subspan(frame.place))) {
                    for (; open.size() > frame.place; open.pop_back()) {
                        place[open.back()] = finished;
                    }
                } else {
                    return false;
                }
            } else if (place[next] == no_index) {
                const Index here = place[next] = static_cast<Index>(open.size());
                Index low = here;
                open.push_back(next);
                edges.push_back(no_index);
                neighbours(next, [&](Index to) {
                    low = (std::min)(low, place[to]);
                    if (place[to] == no_index) {
                        edges.push_back(to);
                    }
                });
                path.push_back({here, low});
                if (low < here && !cycle(here - low + 1)) {
                    return false;
                }
            } // Any other node was entered after this one, so it passes its `low` back along the path.
            next = edges.empty() ? finished : edges.back();
            edges.resize(edges.size() - (edges.empty() ? 0 : 1));
        }
    }
    return true;
}

/// Returns for each node one member of its component, the same for all.
template <class Neighbours>
std::vector<Index> components(Index nodes, const Neighbours& neighbours) {
    std::vector<Index> component(nodes);
    const auto label = [&](std::span<const Index> members) {
        for (const Index member : members) {
            component[member] = members[0];
        }
        return true;
    };
    search_components(nodes, neighbours, label, [](Index /*size*/) { return true; });
    return component;
}

/// The closed classes of a chain. It is as `components`, but gives `no_index` for each node whose component can be
/// left: by an edge, or from a node where `exits(node)` is true.
template <class Neighbours, std::predicate<Index> Exits>
std::vector<Index> closed_components(Index nodes, const Neighbours& neighbours, const Exits& exits) {
    std::vector<Index> component = components(nodes, neighbours);
    Flags open(nodes);
    for (Index node = 0; node < nodes; ++node) {
        bool leaves = exits(node);
        neighbours(node, [&](Index next) { leaves = leaves || component[next] != component[node]; });
        open[component[node]] = open[component[node]] || leaves;
    }
    for (Index& leader : component) {
        leader = open[leader] ? no_index : leader;
    }
    return component;
}

} // namespace cellwise::mdp::detail
