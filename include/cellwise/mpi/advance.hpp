// A bounded Life board, in bands of rows on different processes.
#pragma once

#include <cellwise/life/stepper.hpp>
#include <cellwise/mpi/detail/bands.hpp>
#include <cellwise/mpi/detail/group.hpp>

#include <concepts>
#include <cstdint>

namespace cellwise::mpi {

/// Advances the board that the processes' bands make when they are stacked in order of rank, exactly as
/// `stepper.advance` would. A band is a `BitGrid` or a `Grid<std::uint8_t>` of any height, even 0, and `share` gives
/// equal ones. Beyond its band, a process needs the stepper's buffers and a few halos.
///
/// `on_progress` is called after each exchange of halos, and may read the band. A stop on any process, or an exception
/// from `on_progress`, leaves every band at that generation. If a functor throws, the bands may be at different ones.
///
/// It throws as `stepper.advance` does. It also throws `std::invalid_argument`, and changes nothing, if the processes'
/// widths, rules, boundaries or generations differ.
template <class R, Boundary B, detail::BoardCells Cells, life::detail::GenerationCount Count = int>
life::Advanced advance(MPI_Comm comm, life::Stepper<R, B>& stepper, Cells& band, Count generations = 1,
                       const OnProgress& on_progress = {}) {
    detail::Group group(comm);
    return group.run([&] {
        const std::uint64_t count = life::detail::checked_generations(generations);
        if (group.size() == 1) {
            return stepper.advance(band, count, on_progress);
        }
        stepper.advance(band, std::uint64_t{0}); // It checks the cells.
        constexpr bool wraps = std::same_as<B, Wrap>;
        std::int64_t radius = 1;
        if constexpr (!life::LifeRule<R>) {
            radius = stepper.rule().radius();
        }
        group.require_same("rule, boundary and number of generations", to_string(stepper.rule()), radius, wraps,
                           std::same_as<Cells, BitGrid>, count);
        return detail::BandStepper(group, stepper, band, wraps, radius, count).advance(on_progress);
    });
}

} // namespace cellwise::mpi
