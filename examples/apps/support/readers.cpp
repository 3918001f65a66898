#include "support/readers.hpp"

#include <cellwise/io/printable.hpp>
#include <cellwise/io/python_repr.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <utility>

namespace support {
namespace {

/// Without the blanks, and no-break spaces, that typing or pasting leaves at the ends.
std::string_view trim(std::string_view line) {
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\xc2\xa0"}) {
        if (line.starts_with(blank) || line.ends_with(blank)) {
            return trim(line.substr(line.starts_with(blank) ? blank.size() : 0, line.size() - blank.size()));
        }
    }
    return line;
}

[[noreturn]] void reject(std::string_view typed, std::string_view cause) {
    constexpr std::size_t longest = 48; // enough to recognise it, while the message stays on one line
    const std::string shown = cellwise::io::printable(typed.substr(0, longest)) + (typed.size() > longest ? "..." : "");
    throw std::invalid_argument(typed.empty() ? "nothing was given" : fmt::format("\"{}\" {}", shown, cause));
}

/// Nothing if the number needs more than 64 bits.
std::optional<std::uint64_t> read_digits(std::string_view digits, std::string_view typed) {
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
        reject(typed, "is not a whole number");
    }
    std::uint64_t value = 0;
    const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc{};
    return fits ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> read_magnitude(std::string_view digits, std::string_view typed) {
    const std::size_t mark = digits.find_first_of("^eE");
    const auto first = read_digits(digits.substr(0, mark), typed);
    if (mark == std::string_view::npos || !first) {
        return first;
    }
    constexpr std::uint64_t most_exponent = 64; // By then, any base above 1 has overflowed.
    const std::uint64_t exponent = read_digits(digits.substr(mark + 1), typed).value_or(most_exponent);
    const std::uint64_t base = digits[mark] == '^' ? *first : 10;
    std::uint64_t value = digits[mark] == '^' ? 1 : *first;
    for (std::uint64_t i = 0; i < std::min(exponent, most_exponent); ++i) {
        if (__builtin_mul_overflow(value, base, &value)) {
            return std::nullopt;
        }
    }
    return value;
}

template <class Integer>
Reader<Integer> whole_number(Integer least, Integer most) {
    return {"N", [=](std::string_view line) {
                const std::string_view typed = trim(line);
                const bool negative = typed.starts_with('-');
                const auto magnitude = read_magnitude(typed.substr(negative || typed.starts_with('+') ? 1 : 0), typed);
                Integer value = 0;
                const bool fits = magnitude && !__builtin_mul_overflow(*magnitude, negative ? -1 : 1, &value);
                if (fits ? value < least : negative) {
                    reject(typed, fmt::format("is too small: the least is {}", least));
                }
                if (!fits || value > most) {
                    reject(typed, fmt::format("is too large: the most is {}", most));
                }
                return value;
            }};
}

double read_finite(std::string_view typed) {
    const std::string copy(typed);
    char* end = nullptr;
    const double value = std::strtod(copy.c_str(), &end); // The programs stay in the "C" locale.
    if (copy.empty() || end != copy.c_str() + copy.size() || copy.find_first_not_of("0123456789+-.eE") != copy.npos) {
        const bool comma = copy.find(',') != copy.npos && copy.find_first_not_of("0123456789+-,") == copy.npos;
        reject(typed, comma ? "is not a number: write decimals with a point, not a comma" : "is not a number");
    }
    if (!std::isfinite(value)) {
        reject(typed, "is too large");
    }
    return value + 0.0; // -0 becomes 0
}

} // namespace

Reader<std::int64_t> integer(std::int64_t least, std::int64_t most) { return whole_number(least, most); }
Reader<std::uint64_t> count(std::uint64_t least, std::uint64_t most) { return whole_number(least, most); }

Reader<cellwise::Threads> threads() { return {"T", count(1, cellwise::Threads::most).read}; }

Reader<double> real(double least, double most) {
    return {"X", [=](std::string_view line) {
                const double value = read_finite(trim(line));
                if (value < least || value > most) {
                    reject(trim(line), most < std::numeric_limits<double>::max()
                                           ? fmt::format("is not between {} and {}", least, most)
                                           : fmt::format("is too small: the least is {}", least));
                }
                return value;
            }};
}

Reader<double> probability() { return {"P", real(0.0, 1.0).read}; }

Reader<double> positive() {
    return {"X", [](std::string_view line) {
                const double value = read_finite(trim(line));
                if (value <= 0.0) {
                    reject(trim(line), "is not above 0");
                }
                return value;
            }};
}

Reader<std::string> text(std::string placeholder) {
    return {std::move(placeholder), [](std::string_view typed) {
                if (typed.empty()) {
                    reject(typed, {});
                }
                return std::string(typed);
            }};
}

Reader<std::string> folder() {
    return {"FOLDER", [](std::string_view typed) {
                std::string path = text("FOLDER").read(typed);
                if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
                    throw std::invalid_argument(fmt::format("\"{}\" is not a folder", path));
                }
                return path;
            }};
}

Reader<std::string> one_of(const std::vector<std::string>& choices) {
    return {fmt::format("{}", fmt::join(choices, "|")), [=](std::string_view typed) {
                if (std::ranges::find(choices, typed) == choices.end()) {
                    reject(typed, fmt::format("is not one of {}", fmt::join(choices, ", ")));
                }
                return std::string(typed);
            }};
}

std::string show(double value) { return cellwise::io::python_repr(value); }
std::string show(std::int64_t value) { return std::to_string(value); }
std::string show(std::uint64_t value) { return std::to_string(value); }
std::string show(cellwise::Threads value) { return std::to_string(value.count()); }
std::string show(const std::string& value) { return cellwise::io::printable(value); }

std::string rounded(double value, int decimals) {
    const bool would_read_as_zero = value != 0 && std::abs(value) < std::pow(10.0, -decimals) / 2;
    return would_read_as_zero ? fmt::format("{:.1e}", value) : fmt::format("{:.{}f}", value, decimals);
}

std::string joined(std::span<const std::size_t> numbers, std::string_view separator, std::size_t width) {
    return fmt::format("{:{}}", fmt::join(numbers, separator), width);
}

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

} // namespace support
