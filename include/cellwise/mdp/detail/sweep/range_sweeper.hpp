// Shares a sweep in place among threads.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/subproblem.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// What a sweep did. The first two are weighted.
struct SweepResult {
    double change = 0.0;  // the largest, and infinite if a value is no longer finite
    double largest = 0.0; // of the values, in magnitude
    Index switched = 0;   // nodes whose row changed

    void add(const SweepResult& other) {
        change = (std::max)(change, other.change);
        largest = (std::max)(largest, other.largest);
        switched += other.switched;
    }
};

/// Each thread sweeps its own range of nodes, and reads the other ranges as they were before the sweep. So a sweep is
/// the same linear map every time, as BiCGSTAB needs. Only the blocks of nodes near a range's edge pay for that.
class RangeSweeper {
public:
    RangeSweeper(const Subproblem& problem, Team& team, Heartbeat& heartbeat)
        : problem_(problem), team_(team), heartbeat_(heartbeat) {}

    /// Starts on a new subproblem.
    void reset() {
        const std::size_t work = problem_.pass_work();
        const Index nodes = problem_.nodes();
        ranges_ = std::clamp<std::size_t>(work / least_share, 1, team_.size());
        block_ = static_cast<Index>(1 + (ranges_ > 1 ? shared_block_work : block_work) * std::uint64_t{nodes} / work);
        blocks_ = (nodes + block_ - 1) / block_;
        reads_across_.assign(ranges_ > 1 ? blocks_ : 0, 0);
        read_across_ = reads_across_;
        for (std::size_t range = 0; ranges_ > 1 && range < ranges_; ++range) {
            const Index begin = first_node(first_block(range));
            const Index count = first_node(first_block(range + 1)) - begin;
            for (Index block = first_block(range); block < first_block(range + 1); ++block) {
                const Index end = problem_.first_link[problem_.first_row[first_node(block + 1)]];
                for (Index at = problem_.first_link[problem_.first_row[first_node(block)]]; at < end; ++at) {
                    if (problem_.next[at] - begin >= count) {
                        reads_across_[block] = read_across_[problem_.next[at] / block_] = 1;
                    }
                }
                heartbeat_.tick(shared_block_work);
            }
        }
        exchange_work_ = work_per_shared_node * block_ *
                         static_cast<std::size_t>(std::count(read_across_.begin(), read_across_.end(), 1));
    }

    /// `kernel(values, node, count, step)` updates `count` nodes, `step` apart. It writes to `values.now`, and reads
    /// `values[node]`. `work` is that of the whole sweep.
    template <class Kernel>
    SweepResult sweep(std::vector<double>& x, bool forward, std::size_t work, const Kernel& kernel) {
        const bool shared = ranges_ > 1 && work >= ranges_ * least_share + exchange_work_;
        const auto run = [&](Index first, Index last, bool ticks) {
            const RangeValues range{x.data(), before_.data(), first_node(first), first_node(last) - first_node(first)};
            SweepResult result;
            for (Index done = 0; done < last - first; ++done) {
                const Index block = forward ? first + done : last - 1 - done;
                const Index count = first_node(block + 1) - first_node(block);
                const Index node = first_node(block) + (forward ? 0 : count - 1);
                const Index step = forward ? 1 : no_index;
                result.add(shared && reads_across_[block] ? kernel(range, node, count, step)
                                                          : kernel(AllValues{x.data()}, node, count, step));
                if (ticks) {
                    heartbeat_.tick(1 + work / blocks_);
                }
            }
            return result;
        };
        if (!shared) {
            return run(0, blocks_, true);
        }
        before_.resize(x.size());
        team_.run([&](std::size_t member) {
            for (Index block = first_block(member); block < first_block(member + 1); ++block) {
                const Index end = read_across_[block] ? first_node(block + 1) : first_node(block);
                std::copy(x.data() + first_node(block), x.data() + end, before_.data() + first_node(block));
            }
        });
        std::vector<SweepResult> results(team_.size());
        team_.run([&](std::size_t member) {
            results[member] = run(first_block(member), first_block(member + 1), member == 0);
        });
        SweepResult total;
        for (const SweepResult& result : results) {
            total.add(result);
        }
        return total;
    }

private:
    /// A thread's share of a sweep has at least this much work, which takes some ten times as long as waking it.
    static constexpr std::size_t least_share = 1 << 13;
    /// What it costs to move a value to another core's cache, and to read it a sweep late.
    static constexpr std::size_t work_per_shared_node = 12;
    /// The work in a block: about a millisecond's for one thread, and for several, little enough to follow the edges.
    static constexpr std::size_t block_work = 1 << 18;
    static constexpr std::size_t shared_block_work = 1 << 12;

    struct AllValues {
        double* now;

        CELLWISE_INLINE double operator[](Index node) const { return now[node]; }
    };

    struct RangeValues {
        double* now;
        const double* before;
        Index begin;
        Index count;

        CELLWISE_INLINE double operator[](Index node) const { return (node - begin < count ? now : before)[node]; }
    };

    [[nodiscard]] Index first_block(std::size_t range) const {
        return static_cast<Index>(blocks_ * std::uint64_t{(std::min)(range, ranges_)} / ranges_);
    }
    [[nodiscard]] Index first_node(Index block) const { return block < blocks_ ? block * block_ : problem_.nodes(); }

    const Subproblem& problem_;
    Team& team_;
    Heartbeat& heartbeat_;
    std::size_t ranges_ = 1;
    std::size_t exchange_work_ = 0;
    Index block_ = 1; // nodes
    Index blocks_ = 0;
    Flags reads_across_; // for each block, whether it reads another range
    Flags read_across_;  // and whether another range reads it
    std::vector<double> before_;
};

} // namespace cellwise::mdp::detail
