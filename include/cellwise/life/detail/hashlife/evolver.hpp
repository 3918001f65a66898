// HashLife's recursion, for any number of generations.
//
// A square's result is found in two stages. Nine overlapping squares of the level below are advanced first. Their
// results are joined into four squares, which are advanced in turn, and those four results are joined into the answer.
//
// In classic HashLife each stage takes half of the square's full time, 2^(level - 2). Here a shorter time gives the
// first stage as much as it can take, and the second the rest. So one descent serves any number of generations, and
// each level is asked for at most two times: its full time, and one shorter.
//
// Most of the run time is cache misses in the store, where each look-up needs the answer to the one before. So the
// recursion takes a batch of squares of one level through each stage together, which lets their misses overlap.
#pragma once

#include <cellwise/detail/assert.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/life/detail/hashlife/measure.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

namespace cellwise::life::detail::hashlife {

/// Thrown when `on_progress` asks to stop.
struct StopRequested {};

/// Calls `on_progress`, and throws `StopRequested` if it returns false.
inline void report_or_stop(const OnProgress& on_progress, const Progress& progress) {
    if (!cellwise::detail::report(on_progress, progress)) {
        throw StopRequested{};
    }
}

/// Runs four leaves for up to half as many generations as a leaf has rows, and writes the leaf at their centre.
template <class Stepper, class Leaf>
concept BaseCase =
    std::invocable<const Stepper&, const std::array<const typename Leaf::Key*, 4>&, int, typename Leaf::Key&>;

/// One attempt at one step. Whatever it throws, the results that it has finished stay in the store.
template <LeafType Leaf, BaseCase<Leaf> Stepper>
class Evolver {
public:
    /// Repeats `progress` to `on_progress` every few milliseconds.
    Evolver(NodeStore<Leaf>& store, const Stepper& leaf_stepper, const OnProgress& on_progress, Progress progress)
        : store_(store), leaf_stepper_(leaf_stepper), on_progress_(on_progress), progress_(progress),
          batch_((std::min)(largest_batch, store.scratch_bytes() / (most_levels * parts * sizeof(NodeId)))) {}

    /// `root` after `time` generations, from 1 to 2^62.
    Root step(Root root, std::uint64_t time) {
        CELLWISE_ASSERT(time >= 1 && time <= most_generations, "a step takes from 1 to 2^62 generations");
        // A result holds only the middle half of each side. One padding is enough if no cell can leave the root. If one
        // may, pad until the live cells are within the middle quarter, and too far from the edge of the result to reach
        // it in `time` generations.
        const bool stays_inside =
            time < Leaf::side && is_clear_of(store_, root.id, all_sides, static_cast<std::size_t>(time));
        root = store_.pad(root);
        if (!stays_inside) {
            do {
                root = store_.pad(root);
            } while (full_time(root.level - 1) < time);
        }
        in_progress_.reset(new NodeId[static_cast<std::size_t>(root.level - Leaf::level - 1) * parts * batch_]);
        const ResultRequest request{root.level, time};
        require({&root.id, 1}, request);
        return store_.trim({result(root.id, request), root.level - 1});
    }

    /// The squares that the recursion was working on at each level.
    [[nodiscard]] std::span<const NodeId> in_progress() const { return {in_progress_.get(), in_progress_size_}; }

    /// How many results it has computed.
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    /// This many results take a few milliseconds.
    static constexpr std::uint64_t work_between_reports = 1 << 14;
    /// `split` looks up five squares for each one in the batch, all in one call.
    static constexpr std::size_t largest_batch = most_at_once / 5;
    /// The squares of the level below that one result needs: nine in the first stage, and four in the second.
    static constexpr std::size_t parts = 9 + 4;
    /// Sixteen for each square of a batch, so that two of them seldom share a slot of `places_`.
    static constexpr std::size_t repeat_slots = 16 * largest_batch;
    static constexpr std::size_t most_levels = plane_level + 1 - Leaf::level;

    static constexpr std::uint64_t full_time(int level) { return std::uint64_t{1} << (level - 2); }

    /// Which result is wanted: that of a square of this level after `time` generations, from 1 to its full time.
    struct ResultRequest {
        int level;
        std::uint64_t time;

        [[nodiscard]] bool is_full() const { return time == full_time(level); }
    };

    /// The stored result, or `unknown`.
    [[nodiscard]] NodeId result(NodeId id, ResultRequest request) const {
        const Branch& branch = store_.branch(id);
        return request.is_full()                                                ? branch.full
               : branch.has_partial(request.level, request.time) || id == empty ? branch.partial
                                                                                : unknown;
    }

    /// Computes the results that these squares do not have yet.
    void require(std::span<const NodeId> ids, ResultRequest request) {
        std::array<NodeId, largest_batch> todo;
        std::size_t count = 0;
        for (const NodeId id : ids) {
            if (result(id, request) != unknown) {
                continue;
            }
            // Overlapping squares share parts, so `ids` has repeats. `places_` is a small hash table of positions in
            // `todo`, which finds nearly all of them. One that it misses is computed twice, which does no harm.
            std::uint8_t& place = places_[id % places_.size()];
            if (place < count && todo[place] == id) {
                continue;
            }
            place = static_cast<std::uint8_t>(count);
            todo[count++] = id;
            if (count == batch_) {
                compute_results({todo.data(), count}, request);
                count = 0;
            }
        }
        if (count > 0) {
            compute_results({todo.data(), count}, request);
        }
    }

    void compute_results(std::span<const NodeId> ids, ResultRequest request) {
        work_ += ids.size();
        if (work_ % work_between_reports < ids.size()) {
            report_or_stop(on_progress_, progress_);
        }
        if (request.level == Leaf::level + 1) {
            run_leaves(ids, request);
        } else {
            run_branches(ids, request);
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            Branch& branch = store_.branch(ids[i]);
            if (request.is_full()) {
                branch.full = found_[i];
            } else {
                branch.set_partial(request.level, request.time, found_[i]);
            }
        }
    }

    /// The base case, for squares of four leaves. This and `run_branches` leave the results in `found_`.
    void run_leaves(std::span<const NodeId> ids, ResultRequest request) {
        for (const NodeId id : ids) {
            for (const auto* cells : store_.cells(store_.quad(id))) {
                prefetch(&cells->front());
                prefetch(&cells->back());
            }
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            leaf_stepper_(store_.cells(store_.quad(ids[i])), static_cast<int>(request.time), cells_[i]);
        }
        store_.leaves(cells_.data(), ids.size(), found_.data());
    }

    void run_branches(std::span<const NodeId> ids, ResultRequest request) {
        const std::size_t count = ids.size();
        const std::size_t size_before = in_progress_size_;
        const std::uint64_t half = full_time(request.level - 1);
        const ResultRequest first{request.level - 1, request.time < half ? request.time : half};
        const ResultRequest second{request.level - 1, request.time - first.time};

        NodeId* const nine = &in_progress_[in_progress_size_];
        split(ids, nine);
        in_progress_size_ += 9 * count;
        require({nine, 9 * count}, first);
        regroup(nine, count, first);

        if (second.time > 0) {
            NodeId* const four = &in_progress_[in_progress_size_];
            store_.join(quads_.data(), 4 * count, four);
            in_progress_size_ += 4 * count;
            require({four, 4 * count}, second);
            for (std::size_t i = 0; i < 4 * count; ++i) {
                quads_[i / 4][i % 4] = result(four[i], second);
            }
        } else {
            take_centres(4 * count, request.level - 2);
            std::memcpy(quads_.data(), found_.data(), count * sizeof(Quad));
        }
        store_.join(quads_.data(), count, found_.data());
        in_progress_size_ = size_before;
    }

    /// Lists the four quarters of every square, and then the five squares that straddle those.
    void split(std::span<const NodeId> ids, NodeId* nine) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Quad& quarters = store_.quad(ids[i]);
            std::memcpy(nine + 4 * i, &quarters, sizeof quarters);
            const Quad nw = store_.quad(quarters[0]);
            const Quad ne = store_.quad(quarters[1]);
            const Quad sw = store_.quad(quarters[2]);
            const Quad se = store_.quad(quarters[3]);
            quads_[5 * i + 0] = {nw[1], ne[0], nw[3], ne[2]};
            quads_[5 * i + 1] = {nw[2], nw[3], sw[0], sw[1]};
            quads_[5 * i + 2] = {nw[3], ne[2], sw[1], se[0]};
            quads_[5 * i + 3] = {ne[2], ne[3], se[0], se[1]};
            quads_[5 * i + 4] = {sw[1], se[0], sw[3], se[2]};
        }
        store_.join(quads_.data(), 5 * ids.size(), nine + 4 * ids.size());
    }

    /// Gathers the results of each square's nine parts into four overlapping groups, in `quads_`.
    void regroup(const NodeId* nine, std::size_t count, ResultRequest request) {
        for (std::size_t i = 0; i < count; ++i) {
            const auto corner = [&](std::size_t k) { return result(nine[4 * i + k], request); };
            const auto between = [&](std::size_t k) { return result(nine[4 * count + 5 * i + k], request); };
            const NodeId north = between(0);
            const NodeId west = between(1);
            const NodeId middle = between(2);
            const NodeId east = between(3);
            const NodeId south = between(4);
            quads_[4 * i + 0] = {corner(0), north, west, middle};
            quads_[4 * i + 1] = {north, corner(1), middle, east};
            quads_[4 * i + 2] = {west, middle, corner(2), south};
            quads_[4 * i + 3] = {middle, east, south, corner(3)};
        }
    }

    /// Finds the square at the centre of each of `quads_`, whose quarters are of `level`.
    void take_centres(std::size_t count, int level) {
        // In a sparse pattern most of them are empty, so list the others first.
        std::array<std::uint8_t, 4 * largest_batch> occupied;
        std::size_t left = 0;
        for (std::size_t i = 0; i < count; ++i) {
            found_[i] = empty;
            occupied[left] = static_cast<std::uint8_t>(i);
            left += is_empty(quads_[i]) ? 0U : 1U;
        }
        std::array<Quad, largest_batch> inner;
        std::array<NodeId, largest_batch> centres;
        for (const std::uint8_t* next = occupied.data(); left > 0;) {
            const std::size_t some = (std::min)(largest_batch, left);
            if (level == Leaf::level) {
                std::transform(next, next + some, cells_.data(),
                               [&](auto i) { return Leaf::centre(store_.cells(quads_[i])); });
                store_.leaves(cells_.data(), some, centres.data());
            } else {
                std::transform(next, next + some, inner.data(), [&](auto i) { return store_.inner_quad(quads_[i]); });
                store_.join(inner.data(), some, centres.data());
            }
            for (std::size_t i = 0; i < some; ++i) {
                found_[*next++] = centres[i];
            }
            left -= some;
        }
    }

    NodeStore<Leaf>& store_;
    const Stepper& leaf_stepper_;
    const OnProgress& on_progress_;
    Progress progress_;
    std::size_t batch_;
    std::uint64_t work_ = 0;
    std::unique_ptr<NodeId[]> in_progress_; // NOLINT(modernize-avoid-c-arrays): a vector would zero it at every step
    std::size_t in_progress_size_ = 0;

    // All levels share these, so nothing in them lasts across a call to `require`.
    std::array<std::uint8_t, repeat_slots> places_{};
    std::array<Quad, 5 * largest_batch> quads_;
    std::array<typename Leaf::Key, largest_batch> cells_;
    std::array<NodeId, 4 * largest_batch> found_;
};

} // namespace cellwise::life::detail::hashlife
