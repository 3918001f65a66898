// What the parts of this module know of one another, and users need not.
#pragma once

#include <cellwise/detail/error.hpp>

#include <concepts>
#include <type_traits>

namespace cellwise::walk {

struct Uniform;
struct Uniform8;
class Lazy;
class Persistent;
class Weighted;
class Levy;
class Follow;

namespace detail {

using namespace cellwise::detail;

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// A policy whose steps were checked when it was made, and which has a `LanePolicy`.
template <class P>
concept BuiltIn = OneOf<std::remove_const_t<P>, Uniform, Uniform8, Lazy, Persistent, Weighted, Levy, Follow>;

/// A built-in policy's step for a whole vector of walkers.
template <class Policy, class Target>
class LanePolicy;

/// Reads the private parts of walkers, policies and observers.
struct Access {
    static const auto& course(const auto& walker) { return walker.course_; }
    static const auto& plan(const auto& policy) { return policy.plan_; }
    static const auto& grids(const auto& catch_probability) { return catch_probability.grids_; }
    static auto& counts(auto& observer) { return observer.cells(); }
};

} // namespace detail
} // namespace cellwise::walk
