// The searches for strongly connected, closed and end components, each against its definition.
#include "mdp/models.hpp"

#include <cellwise/mdp/detail/graph/components.hpp>
#include <cellwise/mdp/detail/graph/end_components.hpp>

namespace {

using mdp::detail::Index;
using Adjacency = std::vector<std::vector<Index>>;

auto neighbours_in(const Adjacency& graph) {
    return [&graph](Index node, const auto& visit) { std::for_each(graph[node].begin(), graph[node].end(), visit); };
}

/// For each node, the set of nodes that it reaches, as bits. It is Warshall's algorithm.
std::vector<unsigned> closure_of(const Adjacency& graph) {
    std::vector<unsigned> reaches(graph.size());
    for (std::size_t node = 0; node < graph.size(); ++node) {
        reaches[node] = 1U << node;
        for (const Index next : graph[node]) {
            reaches[node] |= 1U << next;
        }
    }
    for (std::size_t via = 0; via < graph.size(); ++via) {
        for (unsigned& set : reaches) {
            set |= (set >> via & 1) != 0 ? reaches[via] : 0;
        }
    }
    return reaches;
}

/// Whether the states in `set` are strongly connected by the actions that never leave it.
bool is_end_component(const Listed& model, unsigned set) {
    Adjacency graph(model.num_states());
    const auto stays = [&](const mdp::Outcome& o) { return !o.done && (set >> o.next_state & 1) != 0; };
    for (std::size_t state = 0; state < graph.size(); ++state) {
        for (const Row& row : model.rows[state]) {
            for (std::size_t i = 0; i < row.size() && std::all_of(row.begin(), row.end(), stays); ++i) {
                graph[state].push_back(static_cast<Index>(row[i].next_state));
            }
        }
    }
    const std::vector<unsigned> reaches = closure_of(graph);
    for (std::size_t state = 0; state < graph.size(); ++state) {
        if ((set >> state & 1) != 0 && reaches[state] != set) {
            return false;
        }
    }
    return true;
}

mdp::detail::Partition end_components_of(const Listed& model) {
    mdp::detail::Heartbeat silent;
    mdp::detail::TransitionGraph graph(mdp::detail::AnyModel(model), 1.0, silent);
    mdp::detail::Partition nodes(graph.states());
    merge_end_components(graph, mdp::detail::Flags(graph.rows(), 1), nodes);
    return nodes;
}

} // namespace

TEST_CASE("nodes share a component if each reaches the other, and it is closed if nothing leaves it") {
    Rng rng(21);
    for (int trial = 0; trial < 500; ++trial) {
        CAPTURE(trial);
        const auto size = static_cast<Index>(1 + below(rng, 12));
        Adjacency graph(size);
        for (std::size_t edges = below(rng, 2 * std::size_t{size} + 1); edges > 0; --edges) {
            const auto to = static_cast<Index>(below(rng, size));
            graph[below(rng, size)].push_back(to);
        }
        const auto exit = static_cast<Index>(below(rng, size));
        const auto component = mdp::detail::components(size, neighbours_in(graph));
        const auto closed =
            mdp::detail::closed_components(size, neighbours_in(graph), [&](Index node) { return node == exit; });
        const std::vector<unsigned> reaches = closure_of(graph);
        bool right = true;
        for (Index a = 0; a < size; ++a) {
            bool is_closed = (reaches[a] >> exit & 1) == 0;
            for (Index b = 0; b < size; ++b) {
                right = right && (component[a] == component[b]) == (reaches[a] == reaches[b]);
                is_closed = is_closed && ((reaches[a] >> b & 1) == 0 || reaches[b] == reaches[a]);
            }
            right = right && component[component[a]] == component[a] &&
                    closed[a] == (is_closed ? component[a] : mdp::detail::no_index);
        }
        CHECK(right);
    }
}

TEST_CASE("the component search needs no call stack for a long cycle") {
    constexpr Index size = 300'000;
    const auto component =
        mdp::detail::components(size, [](Index node, const auto& visit) { visit((node + 1) % size); });
    CHECK(component == std::vector<Index>(size, component[0]));
}

TEST_CASE("states are merged if some end component holds them both") {
    Rng rng(22);
    int merged_pairs = 0;
    for (int trial = 0; trial < 300; ++trial) {
        CAPTURE(trial);
        const std::size_t size = 2 + below(rng, 5);
        Listed model{std::vector<std::vector<Row>>(size)};
        for (std::vector<Row>& actions : model.rows) {
            actions.resize(1 + below(rng, 2));
            for (Row& row : actions) {
                const std::size_t next = below(rng, size);
                row = {{0.5, next}, {0.5, cw::chance(rng, 0.5) ? next : below(rng, size), 0.0, cw::chance(rng, 0.1)}};
            }
        }
        std::vector<unsigned> together(size);
        for (unsigned set = 1; set < 1U << size; ++set) {
            for (std::size_t state = is_end_component(model, set) ? 0 : size; state < size; ++state) {
                together[state] |= (set >> state & 1) != 0 ? set : 0;
            }
        }
        const mdp::detail::Partition nodes = end_components_of(model);
        for (std::size_t a = 0; a < size; ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                CHECK((nodes.node(a) == nodes.node(b)) == ((together[a] >> b & 1) != 0));
                merged_pairs += nodes.node(a) == nodes.node(b) ? 1 : 0;
            }
        }
    }
    CHECK(merged_pairs > 100);
}

TEST_CASE("a long chain of end components comes apart into its links") {
    // Each pair of states can swap for ever, or gamble on going to the pair before or after. The last gamble may end.
    constexpr std::size_t size = 2000;
    Listed model{std::vector<std::vector<Row>>(size)};
    for (std::size_t state = 0; state < size; ++state) {
        const bool last = state + 2 >= size;
        model.rows[state] = {go(state ^ 1),
                             {{0.5, state < 2 ? state : state - 2}, {0.5, last ? state : state + 2, 0.0, last}}};
    }
    const mdp::detail::Partition nodes = end_components_of(model);
    std::size_t pairs = 0;
    for (std::size_t state = 0; state < size; state += 2) {
        pairs += nodes.node(state) == nodes.node(state + 1) && nodes.node(state) / 2 == state / 2 ? 1U : 0U;
    }
    CHECK(pairs == size / 2);
}
