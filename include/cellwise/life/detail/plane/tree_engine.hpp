// Runs a Plane by HashLife, for a rule of radius 1 with more than two states.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/hashlife/bit_planes.hpp>
#include <cellwise/life/detail/hashlife/hashlife.hpp>
#include <cellwise/life/detail/plane/engine.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cellwise::life::detail {

template <hashlife::LeafType Leaf, hashlife::BaseCase<Leaf> Stepper>
class TreeEngine final : public PlaneEngine {
public:
    TreeEngine(const AnyRule& rule, std::uint64_t memory_limit, Kernel kernel)
        : life_(Stepper(rule, kernel), memory_limit), states_(rule.state_count()) {}

    [[nodiscard]] std::unique_ptr<PlaneEngine> clone() const override { return std::make_unique<TreeEngine>(*this); }

    void load(const MultiStatePattern& pattern) override {
        const hashlife::BitPlaneMerger<Leaf> merger(pattern, life_.store().limit());
        life_.change([&](hashlife::NodeStore<Leaf>& store, hashlife::Root) { return merger.build(store); });
    }
    void load(const Grid<std::uint8_t>& grid, Position corner) override { life_.load(grid, corner); }

    std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) override {
        return life_.advance(total, on_progress);
    }
    void set_state(Position p, std::uint8_t state) override { life_.set_state(p, state); }

    [[nodiscard]] std::uint8_t state(Position p) const override { return life_.state(p); }
    [[nodiscard]] std::uint64_t population() const override { return life_.population(); }
    [[nodiscard]] Box bounding_box() const override { return life_.bounding_box(); }
    [[nodiscard]] Pattern pattern() const override { return life_.pattern(); }
    [[nodiscard]] std::uint64_t generation() const override { return life_.generation(); }
    [[nodiscard]] std::uint64_t memory_used() const override { return life_.store().bytes(); }

    [[nodiscard]] MultiStatePattern states() const override {
        BitPlanes planes;
        for (std::size_t bit = 0; 1 << bit < states_; ++bit) {
            planes[bit] = life_.pattern(static_cast<std::uint8_t>(1 << bit));
        }
        return BitPlaneAccess::from_planes(planes);
    }

    void paint(BitGrid& board, Position corner, int shift) const override { life_.paint(board, corner, shift); }
    void paint(Grid<std::uint8_t>& grid, Position corner, int shift) const override {
        life_.paint(grid, corner, shift);
    }

private:
    hashlife::HashLife<Leaf, Stepper> life_;
    int states_;
};

} // namespace cellwise::life::detail
