// Carries an ensemble from one process to another.
#pragma once

#include <cellwise/walk/detail/archive.hpp>
#include <cellwise/walk/ensemble.hpp>

#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace cellwise::walk {
namespace detail {

template <class Archive, class... Observers>
void serialize(Archive& archive, Ensemble<Observers...>& ensemble) {
    constexpr std::string_view with_walker = "cellwise ensemble, version 2";
    auto& [fingerprint, saved] = ensemble.provenance;
    if constexpr (Archive::loading) {
        saved = archive.has_label(with_walker);
    }
    saved ? archive.label(with_walker)(fingerprint) : void(archive.label("cellwise ensemble, version 1"));
    archive(ensemble.first_walk, ensemble.walks, ensemble.steps, ensemble.seed, ensemble.stopped);
    std::apply(archive, ensemble.observers);
}

} // namespace detail

/// The ensemble as bytes that are the same on every machine. An observer of your own needs
/// `void serialize(auto& archive) { archive(member, ...); }`, over integers, doubles, strings, tallies, and vectors,
/// arrays and grids of those.
///
/// The bytes record which walker made the ensemble, unless that was built from an `Extent` and the run had no `label`.
/// Those are version 1 of the format, which a program may be comparing with bytes that it has saved.
template <detail::HasSerialize... Observers>
[[nodiscard]] std::string to_bytes(const Ensemble<Observers...>& ensemble) {
    detail::Archive<false> archive;
    detail::serialize(archive, const_cast<Ensemble<Observers...>&>(ensemble)); // this archive only reads it
    return detail::with_checksum(std::move(archive.bytes));
}

/// The inverse: `from_bytes<Visits, CatchesPerWalk>(bytes)`. Throws `std::invalid_argument` if the bytes are damaged,
/// cut short, or from other observers. It allocates in proportion to the bytes, whatever they claim.
template <detail::HasSerialize... Observers>
[[nodiscard]] Ensemble<Observers...> from_bytes(std::string_view bytes) {
    detail::Archive<true> archive{detail::without_checksum(bytes, "an ensemble")};
    Ensemble<Observers...> ensemble;
    detail::serialize(archive, ensemble);
    archive.require(archive.bytes.empty());
    return ensemble;
}

} // namespace cellwise::walk
