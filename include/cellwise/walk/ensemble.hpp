// The result of many walks.
#pragma once

#include <cellwise/walk/detail/access.hpp>
#include <cellwise/walk/observer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace cellwise::walk {
namespace detail {

template <class... Observers>
void merge_each(std::tuple<Observers...>& into, const std::tuple<Observers...>& from) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        (std::get<I>(into).merge(std::get<I>(from)), ...);
    }(std::index_sequence_for<Observers...>{});
}

/// Which walker made an ensemble.
struct Provenance {
    std::uint64_t fingerprint = 0; // 0 if it is not known
    bool saved = false;            // whether `to_bytes` writes it

    [[nodiscard]] bool allows(const Provenance& other) const {
        return fingerprint == 0 || other.fingerprint == 0 || fingerprint == other.fingerprint;
    }

    /// Ensembles are equal if they hold the same results.
    friend bool operator==(const Provenance& /*a*/, const Provenance& /*b*/) { return true; }
};

} // namespace detail

/// What the observers saw of walks `first_walk` to `first_walk + walks - 1`: each of those whole, and no others.
template <detail::HasMerge... Observers>
struct Ensemble {
    std::uint64_t first_walk = 0;
    std::uint64_t walks = 0;
    std::uint64_t steps = 0;
    std::uint64_t seed = 0;
    /// Whether `on_progress` stopped the run short of the walks asked for.
    bool stopped = false;
    /// In the order given to `simulate`: `auto& [visits, totals] = ensemble.observers`.
    std::tuple<Observers...> observers;
    /// For the library's own use.
    detail::Provenance provenance{};

    /// The one observer of type `O`.
    template <detail::HasMerge O>
    [[nodiscard]] const O& get() const& {
        return std::get<O>(observers);
    }

    template <detail::HasMerge O>
    [[nodiscard]] O get() && {
        return std::get<O>(std::move(observers));
    }

    template <detail::HasMerge O>
    [[nodiscard]] O get() const&& {
        return std::get<O>(observers);
    }

    /// A structured binding takes the members up to `observers`.
    template <std::size_t I>
    [[nodiscard]] const auto& get() const& {
        return std::get<I>(std::tie(first_walk, walks, steps, seed, stopped, observers));
    }

    template <std::size_t I>
    [[nodiscard]] auto& get() & {
        return detail::as_mutable(std::as_const(*this).template get<I>());
    }

    template <std::size_t I>
    [[nodiscard]] auto&& get() && {
        return std::move(get<I>());
    }

    /// Adds the range just before or just after this one, from the same walker. The result is exactly that of one run
    /// over both. Throws `std::invalid_argument`, and changes nothing, if the walkers, labels, seeds or steps differ,
    /// or if the ranges overlap or leave a gap.
    void merge(const Ensemble& other) {
        if (other.seed != seed || other.steps != steps) {
            detail::fail({"walks of ", other.steps, " steps from seed ", other.seed, " cannot be merged into walks of ",
                          steps, " steps from seed ", seed});
        }
        const bool follows = other.first_walk == first_walk + walks;
        if (!follows && other.first_walk + other.walks != first_walk) {
            detail::fail({"the ", other.walks, " walks from number ", other.first_walk, " do not adjoin the ", walks,
                          " from number ", first_walk});
        }
        auto merged = observers;
        detail::merge_each(merged, other.observers);
        if (!provenance.allows(other.provenance)) {
            detail::fail({"walks of different walkers, or with different labels, cannot be merged"});
        }
        observers = std::move(merged);
        provenance = provenance.fingerprint != 0 ? provenance : other.provenance;
        stopped = follows ? other.stopped : stopped;
        first_walk = (std::min)(first_walk, other.first_walk);
        walks += other.walks;
    }

    friend bool operator==(const Ensemble&, const Ensemble&) = default;
};

} // namespace cellwise::walk

template <class... Observers>
struct std::tuple_size<cellwise::walk::Ensemble<Observers...>> : std::integral_constant<std::size_t, 6> {};

template <std::size_t I, class... Observers>
struct std::tuple_element<I, cellwise::walk::Ensemble<Observers...>>
    : std::remove_reference<decltype(std::declval<cellwise::walk::Ensemble<Observers...>&>().template get<I>())> {};
