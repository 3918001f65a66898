// A graph's arcs in compressed rows, with an alias table for each node if the weights differ.
#pragma once

#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/detail/alias_table.hpp>
#include <cellwise/walk/detail/fingerprint.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace cellwise::walk::detail {

struct Adjacency {
    /// Nodes and arcs are numbered in 32 bits, which halves the memory that a walk must wait for.
    static constexpr std::uint64_t most = 0xffff'ffff;

    struct Column {
        double keep = 1.0;
        std::int64_t alias = 0;
    };

    /// `list(add)` must call `add(from, to, weight)` for each arc, and do the same when it is called again.
    template <class List>
    Adjacency(std::uint64_t nodes, const List& list) {
        if (nodes < 1 || nodes >= most) {
            nodes < 1 ? fail({"a graph needs at least one node"})
                      : fail<std::length_error>({"a graph must have under 2^32 nodes, not ", nodes});
        }
        first.resize(static_cast<std::size_t>(nodes) + 1);
        std::uint64_t arcs = 0;
        double last_weight = 0.0;
        bool weighted = false;
        list([&](std::int64_t from, std::int64_t to, double weight) {
            if (!is_finite(weight) || weight < 0.0) {
                fail({"the weight of the edge from ", from, " to ", to, " must be finite and not negative, not ",
                      weight});
            }
            if (weight > 0.0) {
                weighted = weighted || (arcs > 0 && weight != last_weight);
                last_weight = weight;
                ++arcs;
                ++first[static_cast<std::size_t>(from) + 1];
            }
        });
        if (arcs > most) {
            fail<std::length_error>({"a graph must have under 2^32 edges, counting each direction, not ", arcs});
        }
        for (std::size_t node = 0; node < nodes; ++node) {
            first[node + 1] += first[node];
        }
        heads.resize(static_cast<std::size_t>(arcs));
        probabilities.resize(weighted ? heads.size() : 0);
        std::vector<std::uint32_t> next = first;
        list([&](std::int64_t from, std::int64_t to, double weight) {
            if (weight > 0.0) {
                const std::uint32_t arc = next[static_cast<std::size_t>(from)]++;
                heads[arc] = static_cast<std::uint32_t>(to);
                if (weighted) {
                    probabilities[arc] = weight;
                }
            }
        });
        if (weighted) {
            make_columns();
        }
        fingerprint = Fingerprint{}(first, heads, probabilities).value;
    }

    [[nodiscard]] std::size_t degree(std::size_t node) const { return first[node + 1] - first[node]; }

    std::vector<std::uint32_t> first; // each node's first arc, and then their number
    std::vector<std::uint32_t> heads;
    std::vector<double> probabilities; // these two are empty if all weights are equal
    std::vector<Column> columns;
    std::uint64_t fingerprint = 0;

private:
    /// Turns the weights in `probabilities` into probabilities, and makes their alias tables.
    void make_columns() {
        columns.reserve(heads.size());
        std::vector<double> keep;
        std::vector<std::int64_t> alias;
        AliasBuilder builder;
        for (std::size_t node = 0; node + 1 < first.size(); ++node) {
            const std::span own = std::span(probabilities).subspan(first[node], degree(node));
            normalise_weights(own);
            keep.assign(own.begin(), own.end());
            alias.resize(own.size());
            builder.fill(std::span(keep), std::span(alias));
            for (std::size_t i = 0; i < own.size(); ++i) {
                columns.push_back({keep[i], alias[i]});
            }
        }
    }
};

} // namespace cellwise::walk::detail
