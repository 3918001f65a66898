// HashLife's recursion, for any number of generations.
//
// The future of a square is its centre, some time later. It is found in two halves of time: nine overlapping squares of
// the level below are run for the first, and four made from their futures for the second. A time that is not a power of
// two runs short in one half, so one pass serves any count, and asks each level for one time beside its full one.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/progress.hpp>
#include <cellwise/life/detail/hashlife/leaf_stepper.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace cellwise::life::detail::hashlife {

/// Thrown when `on_progress` asks to stop.
struct Stopped {};

/// One attempt at one step. Whatever it throws, the futures that it has finished stay in the store.
class Evolver {
public:
    /// Repeats `progress` to `on_progress` every few milliseconds.
    Evolver(Store& store, const LeafStepper& leaf_stepper, const OnProgress& on_progress, Progress progress)
        : store_(store), leaf_stepper_(leaf_stepper), on_progress_(on_progress), progress_(progress) {}

    /// `root` after `time` generations, from 1 to 2^62.
    Root step(Root root, std::uint64_t time) {
        // The cells must lie in the middle quarter, and have no time to leave the middle half.
        root = store_.pad(store_.pad(root));
        while (full_time(root.level - 1) < time) {
            root = store_.pad(root);
        }
        return store_.trim({future<false>(root.id, root.level, time), root.level - 1});
    }

    /// The squares that the recursion was working on at each level.
    [[nodiscard]] std::span<const Id> trail() const { return trail_; }

    /// How many futures it has worked out.
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    static constexpr std::uint64_t work_between_reports = 1 << 14;
    static constexpr std::size_t parts = 9 + 4;

    static constexpr std::uint64_t full_time(int level) { return std::uint64_t{1} << (level - 2); }

    /// `Full` says that `time` is the level's full time.
    template <bool Full>
    CELLWISE_INLINE Id future(Id id, int level, std::uint64_t time) {
        Branch& branch = store_.branch(id);
        if constexpr (Full) {
            if (branch.full == unknown) {
                branch.full = work_out<true>(branch.key, level, time);
            }
            return branch.full;
        } else {
            if (id != empty && branch.partial_time != time) {
                branch.partial = work_out<false>(branch.key, level, time);
                branch.partial_time = time;
            }
            return branch.partial;
        }
    }

    template <bool Full, std::size_t N>
    CELLWISE_INLINE std::array<Id, N> futures(const std::array<Id, N>& ids, int level, std::uint64_t time) {
        std::memcpy(&trail_[static_cast<std::size_t>(level - leaf_level - 1) * parts + (N == 9 ? 0 : 9)], &ids,
                    sizeof ids);
        std::array<Id, N> found;
        for (std::size_t i = 0; i < N; ++i) {
            found[i] = future<Full>(ids[i], level, time);
        }
        return found;
    }

    template <bool Full>
    Id work_out(const Quad& quarters, int level, std::uint64_t time) {
        if (++work_ % work_between_reports == 0 && !cellwise::detail::report(on_progress_, progress_)) {
            throw Stopped{};
        }
        if (level == leaf_level + 1) {
            Rows middle;
            leaf_stepper_(store_.rows(quarters), static_cast<int>(time), middle);
            return store_.leaf(middle);
        }
        const std::uint64_t half = full_time(level - 1);
        const std::array<Id, 9> nine = nine_parts(quarters);
        const std::array<Id, 9> n =
            Full || time >= half ? futures<true>(nine, level - 1, half) : futures<false>(nine, level - 1, time);
        const std::array<Quad, 4> four{
            {{n[0], n[1], n[3], n[4]}, {n[1], n[2], n[4], n[5]}, {n[3], n[4], n[6], n[7]}, {n[4], n[5], n[7], n[8]}}};
        if (Full || time > half) {
            return store_.join(futures<Full>(store_.join_all(four), level - 1, time - half));
        }
        return store_.join({store_.centre(four[0], level - 2), store_.centre(four[1], level - 2),
                            store_.centre(four[2], level - 2), store_.centre(four[3], level - 2)});
    }

    /// The quarters, and the five squares that straddle them, in row-major order.
    CELLWISE_INLINE std::array<Id, 9> nine_parts(const Quad& quarters) {
        const Quad& nw = store_.quad(quarters[0]);
        const Quad& ne = store_.quad(quarters[1]);
        const Quad& sw = store_.quad(quarters[2]);
        const Quad& se = store_.quad(quarters[3]);
        const auto [north, west, middle, east, south] = store_.join_all<5>({{{nw[1], ne[0], nw[3], ne[2]},
                                                                             {nw[2], nw[3], sw[0], sw[1]},
                                                                             {nw[3], ne[2], sw[1], se[0]},
                                                                             {ne[2], ne[3], se[0], se[1]},
                                                                             {sw[1], se[0], sw[3], se[2]}}});
        return {quarters[0], north, quarters[1], west, middle, east, quarters[2], south, quarters[3]};
    }

    Store& store_;
    const LeafStepper& leaf_stepper_;
    const OnProgress& on_progress_;
    Progress progress_;
    std::uint64_t work_ = 0;
    std::array<Id, (plane_level + 2 - leaf_level) * parts> trail_{};
};

} // namespace cellwise::life::detail::hashlife
