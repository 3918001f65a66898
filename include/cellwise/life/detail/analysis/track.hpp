// Where repeating clusters go, and whether two of them will ever meet.
#pragma once

#include <cellwise/grid/position.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

namespace cellwise::life::detail {

/// Two cells are in contact if some 3 x 3 neighbourhood holds both, so if they are no farther apart than this, across
/// and down. Clusters that are never in contact run as they would alone.
inline constexpr std::int64_t contact_distance = 2;

inline constexpr std::int64_t never = (std::numeric_limits<std::int64_t>::max)();

/// A cluster stays within `envelope` for its first period, and each later period moves that by `displacement`.
struct Track {
    CellRange envelope;
    Offset displacement;
    std::int64_t period = 0; // 0 until it has been seen to repeat

    [[nodiscard]] bool moves() const { return displacement != Offset{}; }

    /// The same track from generation `start` on, in periods of `span`. If it moves, the displacement is right only if
    /// `span` is a multiple of the period.
    [[nodiscard]] Track during(std::int64_t start, std::int64_t span) const {
        CellRange swept = envelope.moved(displacement * (start / period));
        swept.include(envelope.moved(displacement * ((start + span - 1) / period)));
        return {swept, displacement * (span / period), span};
    }
};

/// Takes two tracks of the same period, and returns the number of the first period, from `from` on, in which they are
/// close enough for contact. Returns `never` if there is none.
inline std::int64_t first_meeting(const Track& a, const Track& b, std::int64_t from = 0) {
    std::int64_t until = never;
    // Keeps the periods k in which `gap + k * change <= contact_distance`.
    const auto narrow = [&](std::int64_t gap, std::int64_t change) {
        if (gap > contact_distance && change < 0) {
            from = (std::max)(from, (gap - contact_distance - 1) / -change + 1);
        } else if (gap > contact_distance) {
            until = -1;
        } else if (change > 0) {
            until = (std::min)(until, (contact_distance - gap) / change);
        }
    };
    const Offset drift = b.displacement - a.displacement;
    narrow(b.envelope.first.row - a.envelope.last.row, drift.row);
    narrow(a.envelope.first.row - b.envelope.last.row, -drift.row);
    narrow(b.envelope.first.col - a.envelope.last.col, drift.col);
    narrow(a.envelope.first.col - b.envelope.last.col, -drift.col);
    return from <= until ? from : never;
}

/// As `first_doubt`, between two sets of tracks. Within each set they have one period and one displacement.
inline std::int64_t first_doubt_between(std::span<const Track> some, std::span<const Track> others, std::int64_t now) {
    const std::int64_t span = std::lcm(some[0].moves() ? some[0].period : 1, others[0].moves() ? others[0].period : 1);
    Track all_others = others[0].during(0, span);
    // At the same velocity, they have been through every pair of phases once they have run for a common period.
    const bool abreast = some[0].during(0, span).displacement == all_others.displacement;
    const std::int64_t common_period = std::lcm(some[0].period, others[0].period);
    if (abreast && common_period <= now) {
        return never;
    }
    for (const Track& other : others) {
        all_others.envelope.include(other.during(0, span).envelope);
    }
    std::int64_t first = never;
    for (const Track& one : some) {
        const Track track = one.during(0, span);
        if (first_meeting(track, all_others, now / span) < first) {
            for (const Track& other : others) {
                first = (std::min)(first, first_meeting(track, other.during(0, span), now / span));
            }
        }
    }
    return first == never ? never : abreast ? common_period : ((std::min)(first, never / span - 2) + 1) * span;
}

/// Takes the tracks of clusters that have had no contact up to generation `now`. Returns `never` if they will have
/// none. Otherwise some two come close, and it returns the first generation by which a run will show whether such a
/// pair met.
inline std::int64_t first_doubt(std::vector<Track> tracks, std::int64_t now) {
    // Spaceships sort first, so that each is tested against the box round a whole set of others before its members.
    const auto before = [](const Track& a, const Track& b) {
        return std::tuple(!a.moves(), a.period, a.displacement) < std::tuple(!b.moves(), b.period, b.displacement);
    };
    std::sort(tracks.begin(), tracks.end(), before);
    std::vector<std::span<const Track>> sets;
    std::int64_t first = never;
    for (auto start = tracks.begin(); start != tracks.end();) {
        const std::span<const Track> alike(start, std::upper_bound(start, tracks.end(), *start, before));
        for (const std::span<const Track> earlier : sets) {
            first = (std::min)(first, first_doubt_between(earlier, alike, now));
        }
        sets.push_back(alike);
        start += std::ssize(alike);
    }
    return first;
}

} // namespace cellwise::life::detail
