// What runs a Plane whose cells are bytes. Its type is erased, so only a program that builds one compiles it.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/life/box.hpp>
#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/pattern.hpp>

#include <cstdint>
#include <memory>
#include <utility>

namespace cellwise::life::detail {

/// The members are those of `Plane`, which checks their arguments.
class PlaneEngine {
public:
    PlaneEngine() = default;
    PlaneEngine& operator=(const PlaneEngine&) = delete;
    virtual ~PlaneEngine() = default;

    [[nodiscard]] virtual std::unique_ptr<PlaneEngine> clone() const = 0;

    /// These give an engine its first cells. The pattern or the grid is not empty.
    virtual void load(const MultiStatePattern& pattern) = 0;
    virtual void load(const Grid<std::uint8_t>& grid, Position corner) = 0;

    /// Returns how many of the generations were done before `on_progress` stopped it.
    virtual std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) = 0;
    virtual void set_state(Position p, std::uint8_t state) = 0;

    [[nodiscard]] virtual std::uint8_t state(Position p) const = 0;
    [[nodiscard]] virtual std::uint64_t population() const = 0;
    [[nodiscard]] virtual Box bounding_box() const = 0;
    [[nodiscard]] virtual Pattern pattern() const = 0;
    [[nodiscard]] virtual MultiStatePattern states() const = 0;
    [[nodiscard]] virtual std::uint64_t generation() const = 0;
    [[nodiscard]] virtual std::uint64_t memory_used() const = 0;

    /// These draw on a board that is all 0.
    virtual void paint(BitGrid& board, Position corner, int shift) const = 0;
    virtual void paint(Grid<std::uint8_t>& grid, Position corner, int shift) const = 0;

protected:
    PlaneEngine(const PlaneEngine&) = default;
};

/// An engine as a value, or none. One that has been moved from still has an engine for the same rule, with no cells.
class OptionalEngine {
public:
    OptionalEngine() = default;
    /// `blank` has no cells.
    explicit OptionalEngine(std::shared_ptr<const PlaneEngine> blank) : blank_(std::move(blank)) {}
    OptionalEngine(const OptionalEngine& other)
        : blank_(other.blank_), own_(other.own_ ? other.own_->clone() : nullptr) {}
    // NOLINTNEXTLINE(performance-move-constructor-init): `other` keeps its blank engine
    OptionalEngine(OptionalEngine&& other) noexcept : blank_(other.blank_), own_(std::move(other.own_)) {}
    OptionalEngine& operator=(OptionalEngine other) noexcept {
        blank_.swap(other.blank_);
        own_.swap(other.own_);
        return *this;
    }
    ~OptionalEngine() = default;

    explicit operator bool() const { return blank_ != nullptr; }
    const PlaneEngine* operator->() const { return own_ ? own_.get() : blank_.get(); }

    PlaneEngine& edit() {
        if (!own_) {
            own_ = blank_->clone();
        }
        return *own_;
    }

private:
    std::shared_ptr<const PlaneEngine> blank_; // stands in until the first change
    std::unique_ptr<PlaneEngine> own_;
};

} // namespace cellwise::life::detail
