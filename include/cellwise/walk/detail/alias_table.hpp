// Walker's alias method: a draw from any list of weights, in constant time.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/detail/xoshiro.hpp>
#include <cellwise/random/generator.hpp>
#include <cellwise/walk/detail/access.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

/// The walks in a batch, which is the number of 32-bit lanes in the widest vector. A table that the vector path reads
/// has at least this many entries, so that a whole vector can be loaded from it.
inline constexpr std::size_t batch_lanes = 16;

/// Draw one of 2^`bits` columns. Keep its number with probability `keep`, and otherwise take its `alias`.
struct AliasTable {
    static constexpr std::size_t most_outcomes = std::size_t{1} << 30; // so that an alias fits a signed 32-bit lane

    int bits = 1;
    std::vector<double> keep;
    std::vector<std::int32_t> keep_digits;
    std::vector<std::int32_t> alias;

    template <Generator G>
    CELLWISE_INLINE std::size_t draw(G& rng) const {
        const auto column = static_cast<std::size_t>(uniform_int(rng, 0, (std::int64_t{1} << bits) - 1));
        const auto other = static_cast<std::size_t>(alias[column]);
        return other ^
               ((column ^ other) & (0 - std::size_t{chance(rng, keep[column])})); // with no branch to mispredict
    }
};

/// Vose's construction. It keeps its work lists, for the sake of a graph's many small tables.
class AliasBuilder {
public:
    /// `keep` holds the probabilities at first. A small one stays whole in its own column. Each product is stored
    /// before it is added to, so fused multiply-adds cannot change the table.
    template <class Alias>
    void fill(std::span<double> keep, std::span<Alias> alias) {
        short_columns_.clear();
        tall_columns_.clear();
        for (std::size_t i = 0; i < keep.size(); ++i) {
            keep[i] *= static_cast<double>(keep.size());
            alias[i] = static_cast<Alias>(i);
            (keep[i] < 1.0 ? short_columns_ : tall_columns_).push_back(i);
        }
        while (!short_columns_.empty() && !tall_columns_.empty()) {
            const std::size_t filled = short_columns_.back();
            const std::size_t donor = tall_columns_.back();
            short_columns_.pop_back();
            alias[filled] = static_cast<Alias>(donor);
            keep[donor] -= 1.0 - keep[filled];
            if (keep[donor] < 1.0) {
                tall_columns_.pop_back();
                short_columns_.push_back(donor);
            }
        }
        for (double& probability : keep) {
            probability = (std::min)(probability, 1.0);
        }
    }

private:
    std::vector<std::size_t> short_columns_;
    std::vector<std::size_t> tall_columns_;
};

/// For up to `most_outcomes` probabilities that sum to 1.
inline AliasTable make_alias_table(std::vector<double> probabilities) {
    const std::size_t columns = std::bit_ceil(std::max<std::size_t>(probabilities.size(), 2));
    AliasTable table{std::countr_zero(columns), std::move(probabilities), {}, {}};
    table.keep.resize(columns);
    table.keep_digits.resize((std::max)(columns, batch_lanes));
    table.alias.resize(table.keep_digits.size());
    AliasBuilder().fill(std::span(table.keep), std::span(table.alias));
    std::transform(table.keep.begin(), table.keep.end(), table.keep_digits.begin(),
                   [](double keep) { return leading_digits(keep); });
    return table;
}

/// Scales `weights` to sum to 1. They must be finite and not negative, and if there are any, not all 0.
inline void normalise_weights(std::span<double> weights) {
    // Scaling by a power of two loses no digit, and after this one no sum overflows.
    constexpr double huge = 0x1p900;
    const bool is_huge = std::any_of(weights.begin(), weights.end(), [](double weight) { return weight > huge; });
    double sum = 0.0;
    for (std::size_t i = weights.size(); i-- > 0;) { // The last are often tiny, and would be lost in a large sum.
        weights[i] /= is_huge ? huge : 1.0;
        sum += weights[i];
    }
    for (double& weight : weights) {
        weight /= sum;
    }
}

} // namespace cellwise::walk::detail
