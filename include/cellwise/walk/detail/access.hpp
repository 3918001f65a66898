// What the parts of this module know of one another, and users need not.
#pragma once

#include <cellwise/detail/error.hpp>

namespace cellwise::walk::detail {

using namespace cellwise::detail;

/// A built-in policy's step for a whole vector of walkers.
template <class Policy, class Target>
class LanePolicy;

/// Reads the private parts of walkers, policies and observers.
struct Access {
    static const auto& course(const auto& walker) { return walker.course_; }
    static const auto& plan(const auto& policy) { return policy.plan_; }
    static const auto& grids(const auto& catch_probability) { return catch_probability.grids_; }
    static auto& counts(auto& observer) { return observer.counts_; }
};

} // namespace cellwise::walk::detail
