// Sums of floating-point numbers with no rounding, which therefore do not depend on their order.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/random/estimate.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::walk::detail {

/// Plus or minus `magnitude` times 2^`exponent`.
struct Binary {
    /// `value` times 2^`scale`. It must be finite.
    static Binary of(double value, std::int64_t scale = 0) {
        constexpr int fraction_bits = 52;
        constexpr std::int64_t bias = 1023 + fraction_bits;
        const auto bits = std::bit_cast<std::uint64_t>(value);
        const auto field = static_cast<std::int64_t>(bits >> fraction_bits & 0x7ff);
        const std::uint64_t hidden = std::uint64_t{field != 0} << fraction_bits;
        return {bits >> 63 != 0, (bits & ((std::uint64_t{1} << fraction_bits) - 1)) | hidden,
                std::max<std::int64_t>(field, 1) - bias + scale};
    }

    bool negative = false;
    std::uint64_t magnitude = 0;
    std::int64_t exponent = 0;
};

/// `fraction` times 2^`exponent`, which may be past the range of a double.
struct Scaled {
    [[nodiscard]] double value() const {
        constexpr std::int64_t beyond_doubles = 1 << 12;
        return std::ldexp(fraction, static_cast<int>(std::clamp(exponent, -beyond_doubles, beyond_doubles)));
    }

    /// The exponent must be even.
    [[nodiscard]] Scaled root() const { return {std::sqrt(fraction), exponent / 2}; }

    friend Scaled operator/(const Scaled& a, const Scaled& b) {
        return {a.fraction / b.fraction, a.exponent - b.exponent};
    }

    double fraction = 0.0;
    std::int64_t exponent = 0;
};

/// A long accumulator, as Kulisch's, but only as long as its terms need. Its digits are in base 2^32, and have room to
/// put off their carries.
class ExactSum {
public:
    CELLWISE_INLINE void add(const Binary& term) {
        if (term.magnitude == 0) {
            return;
        }
        const std::int64_t place = term.exponent >> 5;
        if (place < lowest_ || place + 3 > highest() || ++unsettled_ > most_unsettled) [[unlikely]] {
            make_room(place, place + 3);
        }
        const auto shift = static_cast<int>(term.exponent & 31);
        const std::uint64_t above = term.magnitude >> (32 - shift);
        const std::int64_t sign = term.negative ? -1 : 1;
        std::int64_t* const digits = &digits_[static_cast<std::size_t>(place - lowest_)];
        digits[0] += sign * static_cast<std::int64_t>(term.magnitude << shift & digit_mask);
        digits[1] += sign * static_cast<std::int64_t>(above & digit_mask);
        digits[2] += sign * static_cast<std::int64_t>(above >> 32);
    }

    void add_product(const Binary& a, const Binary& b) {
        for (const int a_shift : {0, 32}) {
            for (const int b_shift : {0, 32}) {
                add({a.negative != b.negative,
                     (a.magnitude >> a_shift & digit_mask) * (b.magnitude >> b_shift & digit_mask),
                     a.exponent + b.exponent + a_shift + b_shift});
            }
        }
    }

    /// Adds `a` times `b`, or with `subtract` takes it away.
    void add_product(const ExactSum& a, const ExactSum& b, bool subtract = false) {
        const std::vector<Binary> others = b.terms();
        for (Binary term : a.terms()) {
            term.negative = term.negative != subtract;
            for (const Binary& other : others) {
                add_product(term, other);
            }
        }
    }

    void merge(const ExactSum& other) {
        for (const Binary& term : other.terms()) {
            add(term);
        }
    }

    friend ExactSum operator*(const ExactSum& a, const ExactSum& b) {
        ExactSum product;
        product.add_product(a, b);
        return product;
    }

    /// To about the precision of a double, with an even exponent.
    [[nodiscard]] Scaled scaled() const {
        const ExactSum sum = settled();
        Scaled result{0.0, 32 * sum.highest()};
        for (std::size_t i = 0; i < std::min<std::size_t>(sum.digits_.size(), 3); ++i, result.exponent -= 32) {
            result.fraction = result.fraction * 0x1p32 + static_cast<double>(sum.digits_[sum.digits_.size() - 1 - i]);
        }
        return result;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        constexpr std::int64_t farthest_place = 1 << 20; // these two are far beyond any sum of doubles or of weights
        constexpr std::size_t most_digits = 1 << 12;
        ExactSum sum = settled();
        archive(sum.lowest_, sum.digits_);
        if constexpr (Archive::loading) {
            const auto is_digit = [](std::int64_t digit) { return digit > -base && digit < base; };
            archive.require(sum.lowest_ > -farthest_place && sum.lowest_ < farthest_place &&
                            sum.digits_.size() < most_digits &&
                            std::all_of(sum.digits_.begin(), sum.digits_.end(), is_digit));
            *this = sum;
        }
    }

    friend bool operator==(const ExactSum& a, const ExactSum& b) {
        const ExactSum left = a.settled();
        const ExactSum right = b.settled();
        return left.lowest_ == right.lowest_ && left.digits_ == right.digits_;
    }

private:
    static constexpr std::int64_t base = std::int64_t{1} << 32;
    static constexpr std::uint64_t digit_mask = base - 1;
    /// So many terms cannot overflow a digit.
    static constexpr std::uint32_t most_unsettled = 1U << 30;

    [[nodiscard]] std::int64_t highest() const { return lowest_ + static_cast<std::int64_t>(digits_.size()); }

    CELLWISE_COLD void make_room(std::int64_t from, std::int64_t to) {
        *this = settled();
        lowest_ = digits_.empty() ? from : lowest_;
        if (from < lowest_) {
            digits_.insert(digits_.begin(), static_cast<std::size_t>(lowest_ - from), 0);
            lowest_ = from;
        }
        digits_.resize(static_cast<std::size_t>((std::max)(to, highest()) - lowest_));
        // With room to spare, terms of about one size do not come here again and again.
        constexpr std::size_t spare = 3;
        digits_.insert(digits_.begin(), spare, 0);
        digits_.insert(digits_.end(), spare, 0);
        lowest_ -= std::int64_t{spare};
    }

    /// The one form of this number whose digits are below the base, share its sign, and are not 0 at either end.
    [[nodiscard]] ExactSum settled() const {
        ExactSum sum;
        for (const std::int64_t sign : {1, -1}) {
            sum.digits_.clear();
            std::int64_t carry = 0;
            for (std::size_t i = 0; i <= digits_.size(); ++i) {
                carry += i < digits_.size() ? sign * digits_[i] : 0;
                sum.digits_.push_back(sign * (carry & (base - 1)));
                carry >>= 32;
            }
            if (carry == 0) {
                break;
            }
        }
        while (!sum.digits_.empty() && sum.digits_.back() == 0) {
            sum.digits_.pop_back();
        }
        const auto first =
            std::find_if(sum.digits_.begin(), sum.digits_.end(), [](std::int64_t digit) { return digit != 0; });
        sum.lowest_ = sum.digits_.empty() ? 0 : lowest_ + (first - sum.digits_.begin());
        sum.digits_.erase(sum.digits_.begin(), first);
        return sum;
    }

    [[nodiscard]] std::vector<Binary> terms() const {
        const ExactSum sum = settled();
        std::vector<Binary> list;
        list.reserve(sum.digits_.size());
        for (std::int64_t place = sum.lowest_; const std::int64_t digit : sum.digits_) {
            list.push_back({digit < 0, static_cast<std::uint64_t>(digit < 0 ? -digit : digit), 32 * place++});
        }
        return list;
    }

    std::vector<std::int64_t> digits_;
    std::int64_t lowest_ = 0; // the power of the base that the first digit counts
    std::uint32_t unsettled_ = 0;
};

/// The mean of `count` values, from their sum and that of their squares.
inline Estimate estimate_of(std::uint64_t count, const ExactSum& sum, const ExactSum& squares) {
    const auto n = static_cast<double>(count);
    Estimate result{.samples = count};
    if (count > 0) {
        result.mean = (sum.scaled() / Scaled{n}).value();
    }
    if (count > 1) {
        ExactSum spread;
        spread.add({.magnitude = count});
        spread = spread * squares;
        spread.add_product(sum, sum, true);
        result.standard_error = ((spread.scaled() / Scaled{n - 1.0}).root() / Scaled{n}).value();
    }
    return result;
}

} // namespace cellwise::walk::detail
