// Proves that a pattern has settled, by dividing it into clusters that each repeat and that are never in contact.
#pragma once

#include <cellwise/grid/position.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>
#include <cellwise/life/detail/analysis/track.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace cellwise::life::detail {

/// Few sparks last longer than this.
inline constexpr std::int64_t longest_warm_up = 32;

/// Keeps its buffers from one pattern to the next.
class AshSeparator {
public:
    /// Is told each generation and its population, and returns whether to go on.
    using Watcher = std::function<bool(std::int64_t, std::size_t)>;

    explicit AshSeparator(const CellRule& rule) : rule_(rule) {}

    /// Runs the cells for at most `max_generations`, and returns whether that proved them settled. If so, the members
    /// below describe them.
    ///
    /// A spark that has come away from its object dies and is made anew, so as a cluster of its own it never repeats. A
    /// `warm_up` of some generations keeps it with its parent. The proof is then of the pattern that much later.
    bool separate(const CellList& given, std::int64_t max_generations, std::int64_t warm_up = 0,
                  const Watcher& go_on = {}) {
        start(given);
        if (warm_up > 0) {
            start_after(warm_up);
        }
        const CellList cells = run_.cells();
        std::int64_t doubt = 0;
        for (now_ = 1; now_ <= max_generations; ++now_) {
            if (step() || now_ == 1) {
                sort_by_cluster(cells);
                doubt = 0;
            }
            if (doubt <= now_ && each_cluster_has_repeated()) {
                const auto is_done = [this](const Track& track) { return !track.moves() && now_ % track.period == 0; };
                doubt = std::all_of(tracks_.begin(), tracks_.end(), is_done) ? never : first_doubt(tracks_, now_);
                if (doubt == never) {
                    return true;
                }
            }
            // In a glider loop, the whole repeats before any cluster does, since the gliders take one another's places.
            if (!run_.cells().empty() && is_translation(cells, run_.cells())) {
                make_one_cluster(cells);
                return true;
            }
            if (doubt > max_generations || (go_on && !go_on(now_, run_.cells().size()))) {
                return false;
            }
        }
        return false;
    }

    /// How many the proof took.
    [[nodiscard]] std::int64_t generations() const { return now_; }
    /// One for each cluster.
    [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
    [[nodiscard]] std::span<const Position> cluster(std::size_t index) const {
        return std::span(sorted_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    void start(const CellList& cells) {
        run_.start(cells);
        contacts_.reset(cells.size());
        envelopes_.clear();
        for (const Position p : cells) {
            envelopes_.push_back({p, p});
        }
        tracks_.clear();
        starts_.clear();
        cluster_of_.clear();
    }

    /// Runs on, and starts again with the clusters that have formed.
    void start_after(std::int64_t generations) {
        for (std::int64_t done = 0; done < generations; ++done) {
            step();
        }
        const LabelledCells reached = run_;
        DisjointSets formed = contacts_;
        std::vector<std::size_t> a_member(envelopes_.size());
        for (std::size_t i = 0; i < reached.cells().size(); ++i) {
            a_member[formed.find(reached.labels()[i])] = i;
        }
        start(reached.cells());
        for (std::size_t i = 0; i < reached.cells().size(); ++i) {
            contacts_.join(i, a_member[formed.find(reached.labels()[i])]);
        }
    }

    /// Returns whether any clusters came into contact.
    bool step() {
        bool joined = false;
        run_.step(rule_, [&](const LabelledNeighbourhood& around) {
            for (const std::size_t label : around.labels.last(around.in_last_column)) {
                joined |= contacts_.join(around.labels[0], label);
            }
        });
        for (std::size_t i = 0; i < run_.cells().size(); ++i) {
            envelopes_[run_.labels()[i]].include({run_.cells()[i], run_.cells()[i]});
        }
        return joined;
    }

    /// Numbers the clusters again. One that has not grown keeps its track.
    void sort_by_cluster(const CellList& cells) {
        const std::vector<Track> old_tracks = tracks_;
        const std::vector<std::size_t> old_starts = starts_;
        const std::vector<std::size_t> old_cluster_of = cluster_of_;
        starts_.assign(1, 0);
        cluster_of_.resize(cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::size_t least = contacts_.find(i);
            if (least == i) {
                cluster_of_[i] = starts_.size() - 1;
                starts_.push_back(0);
            }
            cluster_of_[i] = cluster_of_[least];
            ++starts_[cluster_of_[i] + 1];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        tracks_.assign(starts_.size() - 1, {});
        cursors_ = starts_;
        sorted_.resize(cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::size_t index = cluster_of_[i];
            sorted_[cursors_[index]++] = cells[i];
            if (!old_tracks.empty() &&
                old_starts[old_cluster_of[i] + 1] - old_starts[old_cluster_of[i]] == cluster(index).size()) {
                tracks_[index] = old_tracks[old_cluster_of[i]];
            }
        }
    }

    /// Gives a track to each cluster that is its first generation again, for the first time.
    bool each_cluster_has_repeated() {
        cursors_ = starts_; // A cursor is put past its cluster's end at the first cell that differs.
        for (std::size_t i = 0; i < run_.cells().size(); ++i) {
            const std::size_t index = cluster_of_[run_.labels()[i]];
            if (const std::size_t at = cursors_[index]++; tracks_[index].period == 0 && at < starts_[index + 1]) {
                const Offset step = run_.cells()[i] - sorted_[at];
                if (at != starts_[index] && step != tracks_[index].displacement) {
                    cursors_[index] = starts_[index + 1] + 1;
                }
                tracks_[index].displacement = step;
            }
        }
        bool all = true;
        for (std::size_t index = 0; index < tracks_.size(); ++index) {
            if (tracks_[index].period == 0 && cursors_[index] == starts_[index + 1]) {
                tracks_[index].period = now_;
            }
            all = all && tracks_[index].period != 0;
        }
        for (std::size_t i = 0; i < envelopes_.size(); ++i) {
            if (Track& track = tracks_[cluster_of_[i]]; track.period == now_) {
                track.envelope.include(envelopes_[i]);
            }
        }
        return all;
    }

    void make_one_cluster(const CellList& cells) {
        sorted_ = cells;
        starts_ = {0, cells.size()};
        tracks_ = {{{}, run_.cells().front() - cells.front(), now_}};
        for (const CellRange& envelope : envelopes_) {
            tracks_[0].envelope.include(envelope);
        }
    }

    CellRule rule_;
    LabelledCells run_;
    std::int64_t now_ = 0;
    DisjointSets contacts_;
    std::vector<CellRange> envelopes_;    // of each label
    std::vector<std::size_t> cluster_of_; // of each label
    std::vector<Track> tracks_;
    CellList sorted_;                 // the first generation, by cluster
    std::vector<std::size_t> starts_; // of each cluster in `sorted_`, and the end of the last
    std::vector<std::size_t> cursors_;
};

} // namespace cellwise::life::detail
