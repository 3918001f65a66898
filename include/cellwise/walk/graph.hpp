// Graphs to walk on.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/detail/prefetch.hpp>
#include <cellwise/detail/state_index.hpp>
#include <cellwise/walk/detail/adjacency.hpp>
#include <cellwise/walk/space.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace cellwise::walk {

struct GraphOptions {
    /// Whether an edge leads only from its first node to its second.
    bool directed = false;
    /// How many nodes there are. 0 means one more than the highest that an edge names.
    std::size_t nodes = 0;
};

namespace detail {

template <class R>
concept EdgeList = requires(const R& edges) {
    { std::ranges::begin(edges) } -> std::forward_iterator;
    std::ranges::end(edges);
};

/// Boost.Graph's `VertexListGraph` and `IncidenceGraph`, whose functions are found by argument-dependent lookup.
template <class G>
concept IncidenceGraph = requires(const G& graph) { target(*out_edges(*vertices(graph).first, graph).first, graph); };

/// Stands in for a weight map where there is none.
struct UnitWeights {
    friend constexpr double get(UnitWeights /*weights*/, const auto& /*edge*/) { return 1.0; }
};

} // namespace detail

/// A `Space` whose sites are the nodes 0 to `size()` - 1. `Uniform` leaves a node along one of its edges, in proportion
/// to their weights, in constant time. An edge that is listed twice counts twice, and one of weight 0 is left out.
///
/// It takes 4 bytes a node and 4 for each direction of an edge, or 28 if the weights differ. Copies share that.
/// Constructors throw `std::invalid_argument`, naming the edge, for a node out of range or a weight that is negative or
/// not finite. They throw `std::length_error` for 2^32 nodes or directed edges.
class Graph {
public:
    using Site = std::size_t;

    struct Edge {
        std::int64_t from = 0;
        std::int64_t to = 0;
        double weight = 1.0;
    };

    /// From a range of `Edge`s, pairs, or tuples that end with a weight. An undirected loop is one way to stay.
    template <detail::EdgeList Edges>
    explicit Graph(const Edges& edges, const GraphOptions& options = {})
        : arcs_(detail::Adjacency(count_nodes(edges, options), [&](const auto& add) {
              for (const auto& given : edges) {
                  const auto [from, to, weight] = to_edge(given);
                  add(from, to, weight);
                  if (!options.directed && from != to) {
                      add(to, from, weight);
                  }
              }
          })) {}

    /// `Graph({{0, 1}, {1, 2, 0.5}})`.
    explicit Graph(std::initializer_list<Edge> edges, const GraphOptions& options = {})
        : Graph(std::span(edges.begin(), edges.size()), options) {}

    /// A copy of a graph of Boost.Graph, with its nodes numbered in the order of `vertices(graph)`. `weights` is a
    /// property map of its edges, such as `get(boost::edge_weight, graph)`.
    template <detail::IncidenceGraph G, class Weights = detail::UnitWeights>
    explicit Graph(const G& graph, const Weights& weights = {}) : arcs_(copy(graph, weights)) {}

    [[nodiscard]] std::size_t size() const { return arcs_->first.size() - 1; }

    /// The number of edges that lead from `node`. This and `neighbour` only assert their arguments.
    [[nodiscard]] CELLWISE_INLINE std::size_t degree(Site node) const {
        CELLWISE_ASSERT(node < size(), "the node must be in the graph");
        return arcs_->degree(node);
    }

    /// Where they lead, in the order in which they were given.
    [[nodiscard]] CELLWISE_INLINE Site neighbour(Site node, std::size_t number) const {
        CELLWISE_ASSERT(number < degree(node), "the node must have that many edges");
        return arcs_->heads[arcs_->first[node] + number];
    }

private:
    friend detail::SpaceTraits<Graph>;

    template <class Given>
    static Edge to_edge(const Given& given) {
        if constexpr (requires { std::tuple_size<Given>::value; }) {
            const auto node = []<std::integral Node>(Node number) { return static_cast<std::int64_t>(number); };
            Edge edge{node(std::get<0>(given)), node(std::get<1>(given))};
            if constexpr (std::tuple_size_v<Given> > 2) {
                edge.weight = static_cast<double>(std::get<2>(given));
            }
            return edge;
        } else {
            return given;
        }
    }

    template <class Edges>
    static std::uint64_t count_nodes(const Edges& edges, const GraphOptions& options) {
        // Unless the caller gave the number, so many nodes without edges suggest that these are labels, such as hashes.
        constexpr std::uint64_t most_spare_nodes = 1 << 26;
        std::uint64_t nodes = options.nodes;
        std::uint64_t number = 0;
        for (const auto& given : edges) {
            const auto [from, to, weight] = to_edge(given);
            const auto highest = static_cast<std::uint64_t>((std::max)(from, to));
            if (from < 0 || to < 0 || (options.nodes != 0 && highest >= options.nodes)) {
                detail::fail({"edge ", number, " joins ", from, " to ", to, ", but the nodes are numbered from 0",
                              options.nodes != 0 ? detail::message({" to ", options.nodes - 1}) : ""});
            }
            nodes = (std::max)(nodes, highest + 1);
            ++number;
        }
        if (options.nodes == 0 && nodes > most_spare_nodes + 2 * number) {
            detail::fail<std::length_error>({"there are only ", number, " edges, but one names node ", nodes - 1,
                                             ": number the nodes from 0, or give their number as `nodes`"});
        }
        return nodes;
    }

    template <class G, class Weights>
    static detail::Adjacency copy(const G& graph, const Weights& weights) {
        detail::StateIndex<std::remove_cvref_t<decltype(*vertices(graph).first)>> nodes;
        for (auto [vertex, end] = vertices(graph); vertex != end; ++vertex) {
            nodes.insert(*vertex);
        }
        return {nodes.states().size(), [&](const auto& add) {
                    for (std::int64_t from = 0; const auto& vertex : nodes.states()) {
                        for (auto [edge, end] = out_edges(vertex, graph); edge != end; ++edge) {
                            add(from, nodes.find(target(*edge, graph)), static_cast<double>(get(weights, *edge)));
                        }
                        ++from;
                    }
                }};
    }

    detail::Shared<detail::Adjacency> arcs_;
};

namespace detail {

template <>
struct SpaceTraits<Graph> : DefaultSpaceTraits<Graph> {
    static constexpr bool prefetches = true;

    CELLWISE_INLINE static std::optional<std::size_t> neighbour(const Graph& graph, std::size_t node,
                                                                std::int64_t number) {
        return graph.arcs_->heads[graph.arcs_->first[node] + static_cast<std::size_t>(number)];
    }

    template <Generator G>
    CELLWISE_INLINE static std::int64_t choose(const Graph& graph, std::size_t node, G& rng) {
        const Adjacency& arcs = *graph.arcs_;
        const std::int64_t column = draw_below(rng, arcs.degree(node));
        if (arcs.columns.empty()) {
            return column;
        }
        const auto [keep, alias] = arcs.columns[arcs.first[node] + static_cast<std::size_t>(column)];
        return alias ^ ((column ^ alias) & -std::int64_t{chance(rng, keep)}); // A branch here could not be predicted.
    }

    static double probability(const Graph& graph, std::size_t node, std::int64_t number) {
        const Adjacency& arcs = *graph.arcs_;
        return arcs.columns.empty() ? 1.0 / static_cast<double>(arcs.degree(node))
                                    : arcs.probabilities[arcs.first[node] + static_cast<std::size_t>(number)];
    }

    /// Whether the graph is too large for the second-level cache.
    static bool worth_prefetching(const Graph& graph) { return graph.arcs_->heads.size() > std::size_t{1} << 16; }

    CELLWISE_INLINE static void prefetch_site(const Graph& graph, std::size_t node) {
        prefetch(graph.arcs_->first.data(), node);
    }

    /// Fetches what `choose` would read with a generator equal to `rng`.
    template <Generator G>
    CELLWISE_INLINE static void prefetch_step(const Graph& graph, std::size_t node, G& rng) {
        const Adjacency& arcs = *graph.arcs_;
        const std::size_t arc =
            arcs.first[node] + static_cast<std::size_t>(std::uint64_t{rng()} * arcs.degree(node) >> 32);
        prefetch(arcs.heads.data(), arc);
        if (!arcs.columns.empty()) {
            prefetch(arcs.columns.data(), arc);
        }
    }

    static void describe(const Graph& graph, Fingerprint& print) { print("Graph", graph.arcs_->fingerprint); }
};

} // namespace detail
} // namespace cellwise::walk
