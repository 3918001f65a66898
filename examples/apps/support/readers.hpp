// Turns what a person typed, as a flag or as an answer, into a checked value.
#pragma once

#include <cellwise/execution.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// `read` throws `std::invalid_argument` with the cause. `--help` shows `placeholder`.
template <class T>
struct Reader {
    std::string placeholder;
    std::function<T(std::string_view)> read;
};

/// A whole number, which may be written as 1000000, 1e6 or 2^20.
Reader<std::int64_t> integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                             std::int64_t most = std::numeric_limits<std::int64_t>::max());
/// The same, without a sign.
Reader<std::uint64_t> count(std::uint64_t least = 0, std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
Reader<cellwise::Threads> threads();

/// A finite number from `least` to `most`.
Reader<double> real(double least, double most = std::numeric_limits<double>::max());
Reader<double> probability();
/// A finite number above 0.
Reader<double> positive();

Reader<std::string> text(std::string placeholder);
/// A folder that exists.
Reader<std::string> folder();
Reader<std::string> one_of(const std::vector<std::string>& choices);

/// A value as a program echoes it. Numbers look as they do in Python: 1.0, 0.15, 1e-05.
std::string show(double value);
std::string show(std::int64_t value);
std::string show(std::uint64_t value);
std::string show(cellwise::Threads value);
std::string show(const std::string& value);

/// `value` with that many decimals. One that would then read as zero, but is not, is written like 1.2e-09.
std::string rounded(double value, int decimals);

/// The numbers with `separator` between them, each padded on the left to `width` characters.
std::string joined(std::span<const std::size_t> numbers, std::string_view separator, std::size_t width = 0);

/// "1,234,567".
std::string grouped(std::uint64_t number);

} // namespace support
