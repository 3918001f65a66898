// The library's `Stepper`, compiled once for all the programs.
#pragma once

#include <cellwise/execution.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/any_rule.hpp>

#include <cstdint>
#include <memory>

namespace compiled {

/// A `cellwise::life::Stepper` whose edges are chosen at run time: `Wrap` for a torus, and otherwise `Dead`.
class Stepper {
public:
    Stepper(const cellwise::life::AnyRule& rule, bool torus, cellwise::Threads threads = {});
    Stepper(Stepper&&) noexcept;
    Stepper& operator=(Stepper&&) noexcept;
    ~Stepper();

    void advance(cellwise::BitGrid& board, std::uint64_t generations, const cellwise::OnProgress& on_progress = {});
    void advance(cellwise::Grid<std::uint8_t>& board, std::uint64_t generations,
                 const cellwise::OnProgress& on_progress = {});

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace compiled
