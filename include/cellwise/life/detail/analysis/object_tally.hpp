// Counts the objects in clusters of ash. Nearly every cluster has been seen before, so each is split and named once.
#pragma once

#include <cellwise/detail/split_mix.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>
#include <cellwise/life/detail/analysis/objects.hpp>
#include <cellwise/life/detail/analysis/wechsler.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace cellwise::life::detail {

struct Sightings {
    std::uint64_t count = 0;
    std::uint64_t first_soup = (std::numeric_limits<std::uint64_t>::max)();

    void add(const Sightings& more) {
        count += more.count;
        first_soup = (std::min)(first_soup, more.first_soup);
    }
};

using SightingsByCode = std::map<std::string, Sightings>;

/// Adds to a map that outlives it.
class ObjectTally {
public:
    ObjectTally(const Rule& rule, SightingsByCode& objects) : rule_(rule), objects_(objects) {}

    void add(std::span<const Position> cluster, std::uint64_t soup) {
        shape_.clear();
        for (const Position p : cluster) {
            shape_.push_back(Position{} + (p - cluster.front()));
        }
        auto known = clusters_.find(shape_);
        if (known == clusters_.end()) {
            if (remembered_cells_ > most_remembered_cells) {
                clusters_.clear();
                remembered_cells_ = 0;
            }
            std::vector<Sightings*> parts;
            for (const Periodic& object : objects_of(shape_, rule_)) {
                parts.push_back(&objects_[apgcode_of(object, rule_)]);
            }
            known = clusters_.emplace(shape_, std::move(parts)).first;
            remembered_cells_ += shape_.size();
        }
        for (Sightings* object : known->second) {
            object->add({1, soup});
        }
    }

private:
    /// About 25 MB, and far more than the clusters that come up again and again.
    static constexpr std::size_t most_remembered_cells = 1 << 20;

    struct ShapeHash {
        std::size_t operator()(const CellList& shape) const {
            std::uint64_t hash = 0;
            for (const Position p : shape) {
                hash = cellwise::detail::split_mix(hash, (static_cast<std::uint64_t>(p.row) << 32) +
                                                             static_cast<std::uint64_t>(p.col));
            }
            return static_cast<std::size_t>(hash);
        }
    };

    CellRule rule_;
    SightingsByCode& objects_;
    std::unordered_map<CellList, std::vector<Sightings*>, ShapeHash> clusters_;
    std::size_t remembered_cells_ = 0;
    CellList shape_;
};

} // namespace cellwise::life::detail
