// Splits a pseudo-object, such as the bi-block, into the most objects that each run alone as they do together.
//
// An island is a set of cells that are joined, in any phase, by touching or by one causing the other's birth. Islands
// affect each other only by crowding a dead cell that one of them alone would bring to life.
#pragma once

#include <cellwise/life/detail/analysis/cell_list.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

class ObjectSplitter {
public:
    ObjectSplitter(const Periodic& whole, const CellRule& rule) : whole_(whole), rule_(rule) {}

    /// The objects, in the phase and the place that they have in the whole.
    std::vector<Periodic> split() {
        search(find_islands(), 0);
        std::vector<CellList> parts(whole_.cells.size());
        for (std::size_t i = 0; i < parts.size(); ++i) {
            parts[best_.find(i)].push_back(whole_.cells[i]);
        }
        std::vector<Periodic> objects;
        for (CellList& part : parts) {
            if (!part.empty()) {
                objects.push_back(least_period(std::move(part), rule_));
            }
        }
        return objects;
    }

private:
    /// The live neighbours of a dead cell that stays dead: the label of each, and its bit in a table's index.
    using Crowd = std::vector<std::pair<std::size_t, unsigned>>;

    /// The search for the best split is exponential, so after this many tries it keeps the best so far.
    static constexpr int most_tries = 1000;

    DisjointSets find_islands() {
        DisjointSets islands;
        islands.reset(whole_.cells.size());
        std::set<Crowd> seen;
        LabelledCells run;
        run.start(whole_.cells);
        for (std::int64_t done = 0; done < whole_.period; ++done) {
            run.step(rule_, [&](const LabelledNeighbourhood& around) {
                const std::span<const std::size_t> labels = around.labels;
                if (!around.stays_dead) {
                    for (const std::size_t label : labels) {
                        islands.join(labels[0], label);
                    }
                } else if (fewer_give_birth(around.cells)) {
                    seen.insert(crowd_of(around, islands));
                }
            });
        }
        for (std::size_t i = 0; i < whole_.cells.size(); ++i) {
            islands.join(i, run.labels()[i]);
        }
        crowds_.assign(seen.begin(), seen.end());
        return islands;
    }

    [[nodiscard]] bool fewer_give_birth(unsigned cells) const {
        unsigned some = cells;
        while (some != 0 && !rule_.table[some]) {
            some = (some - 1) & cells;
        }
        return some != 0;
    }

    Crowd crowd_of(const LabelledNeighbourhood& around, DisjointSets& islands) const {
        constexpr std::array<unsigned, 8> by_column{0400, 0040, 0004, 0200, 0002, 0100, 0010, 0001};
        Crowd crowd;
        for (const unsigned bit : by_column) {
            if ((around.cells & bit) != 0) {
                crowd.emplace_back(islands.find(around.labels[crowd.size()]), bit);
            }
        }
        std::sort(crowd.begin(), crowd.end());
        // Where the places do not matter, crowds with the same labels are made equal, so that only one is kept.
        for (std::size_t i = 0; rule_.is_life_like && i < crowd.size(); ++i) {
            crowd[i].second = by_column[i];
        }
        return crowd;
    }

    /// Looks for a part whose share of the crowd would by itself bring the dead cell to life. That part must be joined
    /// to another in the crowd. Returns it followed by those others, or nothing if there is no such part.
    std::vector<std::size_t> conflict(const Crowd& crowd, DisjointSets& parts) const {
        for (const auto& member : crowd) {
            const std::size_t part = parts.find(member.first);
            unsigned share = 0;
            for (const auto& [other, bit] : crowd) {
                share |= parts.find(other) == part ? bit : 0;
            }
            if (rule_.table[share]) {
                std::vector<std::size_t> present{part};
                for (const auto& [other, bit] : crowd) {
                    if (std::find(present.begin(), present.end(), parts.find(other)) == present.end()) {
                        present.push_back(parts.find(other));
                    }
                }
                return present;
            }
        }
        return {};
    }

    /// Branch and bound, for the fewest joins that leave no conflict. Joins that have no alternative are made first.
    void search(DisjointSets parts, std::size_t joins) {
        std::vector<std::size_t> choice;
        for (bool joined = true; std::exchange(joined, false);) {
            choice.clear();
            for (const Crowd& crowd : crowds_) {
                std::vector<std::size_t> present = conflict(crowd, parts);
                if (present.size() == 2 || (!present.empty() && tries_ >= most_tries)) {
                    parts.join(present[0], present[1]);
                    joined = true;
                    ++joins;
                } else if (choice.empty()) {
                    choice = std::move(present);
                }
            }
        }
        if (choice.empty() && joins < fewest_joins_) {
            fewest_joins_ = joins;
            best_ = parts;
        }
        for (std::size_t i = 1; i < choice.size() && joins + 1 < fewest_joins_ && (i == 1 || tries_ < most_tries);
             ++i) {
            DisjointSets tried = parts;
            tried.join(choice[0], choice[i]);
            ++tries_;
            search(std::move(tried), joins + 1);
        }
    }

    const Periodic& whole_;
    const CellRule& rule_;
    std::vector<Crowd> crowds_;
    DisjointSets best_;
    std::size_t fewest_joins_ = whole_.cells.size();
    int tries_ = 0;
};

/// The objects of a cluster that is known to repeat.
inline std::vector<Periodic> objects_of(std::span<const Position> cluster, const CellRule& rule) {
    return ObjectSplitter(least_period({cluster.begin(), cluster.end()}, rule), rule).split();
}

} // namespace cellwise::life::detail
