#include "support/compiled/stepper.hpp"

#include <cellwise/life/stepper.hpp>

#include <variant>

namespace cw = cellwise;

namespace compiled {

struct Stepper::Impl {
    std::variant<cw::life::Stepper<cw::life::AnyRule, cw::Dead>, cw::life::Stepper<cw::life::AnyRule, cw::Wrap>>
        stepper;
};

Stepper::Stepper(const cw::life::AnyRule& rule, bool torus, cw::Threads threads)
    : impl_(torus ? new Impl{cw::life::Stepper(rule, cw::Wrap{}, threads)}
                  : new Impl{cw::life::Stepper(rule, cw::Dead{}, threads)}) {}

Stepper::Stepper(Stepper&&) noexcept = default;
Stepper& Stepper::operator=(Stepper&&) noexcept = default;
Stepper::~Stepper() = default;

void Stepper::advance(cw::BitGrid& board, std::uint64_t generations, const cw::OnProgress& on_progress) {
    std::visit([&](auto& stepper) { stepper.advance(board, generations, on_progress); }, impl_->stepper);
}

void Stepper::advance(cw::Grid<std::uint8_t>& board, std::uint64_t generations, const cw::OnProgress& on_progress) {
    std::visit([&](auto& stepper) { stepper.advance(board, generations, on_progress); }, impl_->stepper);
}

} // namespace compiled
