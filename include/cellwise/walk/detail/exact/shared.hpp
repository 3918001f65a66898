// What the two exact methods share.
#pragma once

#include <cellwise/walk/detail/step_rules.hpp>

#include <cstddef>
#include <vector>

namespace cellwise::walk::detail {

/// A smaller probability counts as 0. It would soon decay into subnormal numbers, on which arithmetic is slow.
inline constexpr double least_mass = 1e-290;

/// The most steps that a method takes at once. The rows that they work on then fit the second-level cache.
inline constexpr std::size_t longest_exact_pass = 8;

/// The probability of each ending in one step, and of not having ended after it.
struct StepTotals {
    double arrived = 0.0;
    double absorbed = 0.0;
    double returned = 0.0;
    double survival = 0.0;
};

/// The sites on which a walk may start, each as likely as the next.
template <Space S>
std::vector<typename S::Site> start_sites(const StepRules<S>& rules) {
    if (rules.starts == nullptr) {
        return {rules.start};
    }
    if (rules.starts->start_function || rules.until_return) {
        fail({"an exact answer needs ",
              rules.until_return ? "one start to return to" : "a list of starts, not a function"});
    }
    std::vector<typename S::Site> sites = rules.starts->starts;
    if constexpr (FiniteSpace<S>) {
        for (const Position cell :
             (rules.starts->starts_anywhere ? checked_extent(rules.extent()) : Extent{}).positions()) {
            if (const auto site = SpaceTraits<S>::site(rules.space, cell); !rules.is_wall(site)) {
                sites.push_back(site);
            }
        }
    }
    return sites;
}

} // namespace cellwise::walk::detail
