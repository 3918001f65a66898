// The mean of any signed or real quantity.
#pragma once

#include <cellwise/walk/detail/exact_sum.hpp>
#include <cellwise/walk/detail/traits.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/table.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cellwise::walk {
namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class F, class Summary>
concept MeasuresSummary = requires(const F& function, const Summary& summary) {
    { +function(summary) } -> Number;
};

} // namespace detail

/// Adds numbers and their squares without rounding, so it is the same whatever the order of adding and merging.
class Average {
public:
    /// Throws `std::invalid_argument`, and changes nothing, unless `value` is finite.
    template <detail::Number Value>
    void add(Value value) {
        detail::Binary term;
        if constexpr (std::floating_point<Value>) {
            if (!detail::is_finite(static_cast<double>(value))) {
                detail::fail({"an average takes finite numbers, not ", Value{value}});
            }
            term = detail::Binary::of(static_cast<double>(value));
        } else {
            term.negative = std::cmp_less(+value, 0);
            term.magnitude =
                term.negative ? 0 - static_cast<std::uint64_t>(+value) : static_cast<std::uint64_t>(+value);
        }
        sum_.add(term);
        squares_.add_product(term, term);
        ++count_;
    }

    void merge(const Average& other) {
        sum_.merge(other.sum_);
        squares_.merge(other.squares_);
        count_ += other.count_;
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] Estimate mean() const { return detail::estimate_of(count_, sum_, squares_); }

    /// One row: `mean`, `standard_error` and `samples`.
    [[nodiscard]] Table table() const {
        const Estimate found = mean();
        return detail::make_table({"mean", "standard_error", "samples"},
                                  {found.mean, found.standard_error, static_cast<double>(count_)});
    }

    /// For `to_bytes` and `from_bytes`.
    void serialize(auto& archive) { archive.label("Average")(count_, sum_, squares_); }
    friend bool operator==(const Average&, const Average&) = default;

private:
    std::uint64_t count_ = 0;
    detail::ExactSum sum_;
    detail::ExactSum squares_;
};

/// An observer that is the `Average` of `function(summary)` over the walks. Its copies share the function, so several
/// threads may call that at once. Its bytes can be read as an `Average`.
template <std::copy_constructible Function>
class Measure : public Average {
public:
    Measure() = default;
    explicit Measure(Function function) : function_(std::move(function)) {}

    void prepare(Extent /*extent*/, std::uint64_t /*steps*/) {
        if (function_.empty()) {
            detail::fail({"a Measure needs a function"});
        }
        static_cast<Average&>(*this) = {};
    }

    template <class Summary>
        requires detail::MeasuresSummary<Function, Summary>
    void on_finish(const Summary& summary) {
        add((*function_)(summary));
    }

private:
    detail::Shared<Function> function_;
};

namespace detail {

template <class Function>
struct ObserverTraits<Measure<Function>> : DefaultObserverTraits {
    static constexpr bool any_order = true;
};

} // namespace detail
} // namespace cellwise::walk
