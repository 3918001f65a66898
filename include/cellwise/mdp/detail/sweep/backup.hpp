// What the backends, which are the ways of sweeping a model, have in common.
//
// A backend has these members:
//
//     method                what `Solution::method` calls the algorithm that `backup` and `relax` make up
//     sweep_budget          another method takes over after this many sweeps, times the root of the number of states
//     outruns_table         whether its sweeps are so much faster than a sparse table's that they should be tried first
//     table()               the packed model, which only a backend that reads one has
//     stats()               what checking the model found
//     backup(backup, team)  one synchronous Bellman backup of every state
//     relax(job, team)      cheaper sweeps towards the fixed point, on which no bound relies
//     over_all_parts(range) the union of every part's range, which only a backend for one part of a model has
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/prefetch.hpp>
#include <cellwise/detail/team.hpp>
#include <cellwise/execution/threads.hpp>
#include <cellwise/mdp/detail/check.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

using cellwise::detail::Team;

/// The arguments of one Bellman backup of all states.
struct Backup {
    const double* in = nullptr;
    double* out = nullptr;
    std::size_t* policy = nullptr; // if not null, gets the first best action of each state
    double gamma = 1.0;
    double sign = 1.0;              // -1 to minimise
    bool resumes = false;           // whether all backups are of one solve, with `policy` left alone between them
    Heartbeat* heartbeat = nullptr; // if not null, ticks during the sweep
};

constexpr double sign_of(bool minimize) { return minimize ? -1.0 : 1.0; }

/// The least and greatest of `out - in`.
struct ChangeRange {
    double low = infinity;
    double high = -infinity;

    CELLWISE_INLINE void add(double change) { add({change, change}); }
    CELLWISE_INLINE void add(ChangeRange other) {
        low = other.low < low ? other.low : low;
        high = other.high > high ? other.high : high;
    }
    [[nodiscard]] double largest() const { return (std::max)((std::max)(-low, high), 0.0); }

    /// The width of the range. Where an episode can end, the end counts as a state that never changes.
    [[nodiscard]] double span(bool can_end) const {
        return can_end ? (std::max)(high, 0.0) - (std::min)(low, 0.0) : (std::max)(high - low, 0.0);
    }
};

/// Adding this and taking it away again rounds a value below 1e-287 to 0, and leaves one above 1e-254 alone. Values far
/// from any reward would otherwise decay into denormals, which some processors handle a hundred times more slowly.
inline constexpr double flush_offset = 0x1p-900;

CELLWISE_INLINE double flushed(double value) { return (value + flush_offset) - flush_offset; }

/// Bounds the absolute error that `flushed` and underflow can add to a backup.
inline constexpr double flush_error = 0x1p-800;

/// How far a computed backup, or its change, can be from that of the model with normalised rows. A row of k outcomes
/// rounds k times in its dot product, and k times in the sum that measured the defect.
inline double backup_error(const ModelStats& stats, double largest_value) {
    constexpr double other_roundings = 10.0; // the discount, the reward, the change, and second-order terms
    constexpr double defect_factor = 1.01;   // covers dividing by a sum that is not quite 1
    const std::size_t roundings = stats.roundings > 0 ? stats.roundings : 2 * stats.longest_row;
    const double relative =
        (static_cast<double>(roundings) + other_roundings) * roundoff + defect_factor * stats.defect;
    return relative * (stats.largest_reward + largest_value) + flush_error;
}

using cellwise::detail::prefetch;

/// Threads that would each have too little to do are left out.
inline std::size_t team_size(Threads threads, const ModelStats& stats) {
    constexpr std::uint64_t least_share = 1 << 14; // transitions, which take some ten times as long as waking a thread
    return static_cast<std::size_t>(std::clamp<std::uint64_t>(stats.transitions / least_share, 1, threads.count()));
}

/// Enough ranges for a fast thread to help a slow one, and few enough to cost nothing.
inline constexpr std::size_t ranges_per_thread = 8;

/// Shares [0, count) among the team in `each` ranges a member, and merges what `job(begin, end, member)` returns for
/// them. A member starts on its own ranges, which it finds in its cache the next time, and then helps any slower ones.
template <class Job>
ChangeRange sweep_in_parallel(Team& team, std::size_t count, std::size_t each, const Job& job) {
    if (team.size() == 1) {
        return job(std::size_t{0}, count, std::size_t{0});
    }
    struct Part {
        std::atomic<std::size_t> taken = 0;
        ChangeRange change;
    };
    std::vector<Part> parts(team.size());
    const auto edge = [&](std::uint64_t range) {
        return static_cast<std::size_t>(count * range / (each * team.size()));
    };
    team.run([&](std::size_t member) {
        for (std::size_t turn = 0; turn < (each > 1 ? team.size() : 1); ++turn) {
            const std::size_t owner = (member + turn) % team.size();
            for (std::size_t i = 0; !team.failed() && (i = parts[owner].taken++) < each;) {
                parts[member].change.add(job(edge(owner * each + i), edge(owner * each + i + 1), member));
            }
        }
    });
    ChangeRange total;
    for (const Part& part : parts) {
        total.add(part.change);
    }
    return total;
}

/// Calls `job(begin, end)` on ranges that cover the states. The calling thread ticks between its own.
template <class Job>
ChangeRange sweep_states(Team& team, std::size_t states, Heartbeat* heartbeat, const Job& job) {
    constexpr std::size_t states_between_ticks = 256; // so that even a slow model's take under a tenth of a second
    return sweep_in_parallel(team, states, ranges_per_thread,
                             [&](std::size_t begin, std::size_t end, std::size_t member) {
                                 const bool ticks = member == 0 && heartbeat != nullptr && heartbeat->active();
                                 const std::size_t step = ticks ? states_between_ticks : end - begin;
                                 ChangeRange change;
                                 for (; begin < end; begin += step) {
                                     change.add(job(begin, (std::min)(begin + step, end)));
                                     if (ticks) {
                                         heartbeat->tick(Heartbeat::stride);
                                     }
                                 }
                                 return change;
                             });
}

/// The arguments of `relax`: the state of a discounted solve between two backups.
struct Relaxation {
    std::vector<double>& values;
    const std::vector<std::size_t>& policy; // from the last backup
    double gamma;
    double sign;
    double span;        // of the last backup's changes
    double goal;        // the span at which the solve is over
    std::uint64_t most; // sweeps
    Heartbeat& heartbeat;
};

/// What `relax` did.
struct Relaxed {
    std::uint64_t sweeps = 0;
    double contraction = 0.0; // of the span in the last sweep, or 0 if that is not known
};

/// Sweeps a fixed policy by `step(in, out)`. The policy may be about to change, so it is
/// only worth evaluating until the changes shrink by `factor`. The more that a backup costs, the larger `factor` should
/// be.
template <class Step>
Relaxed repeat_sweeps(const Relaxation& job, double factor, std::vector<double>& spare, bool can_end,
                      const Step& step) {
    constexpr std::uint64_t most_sweeps = 30; // after this many, a backup is likely to improve the policy
    const double goal = (std::max)(job.span / factor, job.goal / 2);
    Relaxed done;
    for (double span = infinity; span > goal && done.sweeps < job.most && done.sweeps < most_sweeps; ++done.sweeps) {
        const double before = std::exchange(span, step(job.values.data(), spare.data()).span(can_end));
        done.contraction = span / before;
        job.values.swap(spare);
    }
    return done;
}

} // namespace cellwise::mdp::detail
