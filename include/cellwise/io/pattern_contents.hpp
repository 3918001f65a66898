// What a pattern file holds, whatever its format. It needs no other library.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/bounds.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::io {

/// The contents of a pattern file. Golly's x is the column, and its y is the row.
struct PatternFile {
    /// The live cells, where the file puts them.
    life::Pattern pattern{};
    /// Conway's, unless the file names another.
    life::Rule rule{};
    /// The grid that the rule's `:T` or `:P` suffix gives, or nothing on the unbounded plane.
    std::optional<Bounds> bounds{};
    /// How many generations had been run when the file was saved.
    std::uint64_t generation = 0;
    /// Lines of UTF-8, without their markers. RLE's `#N` and `#O` lines appear as "Name: ..." and "Author: ...".
    std::vector<std::string> comments{};
    /// Decimal digits to add to `generation`, or nothing. HashLife can run past 2^64 generations, and a file from that
    /// far on is read with its whole count here, and with `generation` 0. `generation_text` gives the sum.
    std::string generation_offset{};

    friend bool operator==(const PatternFile&, const PatternFile&) = default;

    /// A structured binding names the first five members, however many follow them.
    template <std::size_t Index, class File>
        requires std::same_as<std::remove_cvref_t<File>, PatternFile>
    friend auto&& get(File&& file) {
        auto& member = std::get<Index>(std::tie(file.pattern, file.rule, file.bounds, file.generation, file.comments));
        if constexpr (std::is_lvalue_reference_v<File>) {
            return member;
        } else {
            return std::move(member);
        }
    }
};

namespace detail {

/// The sum of a number in decimal digits and another.
inline std::string generation_sum(const std::string& offset, std::uint64_t generation) {
    if (const std::size_t at = offset.find_first_not_of("0123456789"); at != std::string::npos) {
        cellwise::detail::fail({"generation_offset must be decimal digits, but character ", at + 1, " is not one"});
    }
    std::string sum = offset.substr((std::min)(offset.find_first_not_of('0'), offset.size()));
    std::uint64_t carry = generation;
    for (std::size_t place = sum.size(); place > 0; --place) {
        char& digit = sum[place - 1];
        const std::uint64_t column = carry % 10 + static_cast<std::uint64_t>(digit - '0');
        digit = static_cast<char>('0' + column % 10);
        carry = carry / 10 + column / 10;
    }
    return carry == 0 && !sum.empty() ? sum : cellwise::detail::number_text(carry) + sum;
}

} // namespace detail

/// `generation_offset + generation` in decimal. Throws `std::invalid_argument` if the offset is not all digits.
inline std::string generation_text(const PatternFile& file) {
    return detail::generation_sum(file.generation_offset, file.generation);
}

} // namespace cellwise::io

template <>
struct std::tuple_size<cellwise::io::PatternFile> : std::integral_constant<std::size_t, 5> {};

template <std::size_t Index>
struct std::tuple_element<Index, cellwise::io::PatternFile> {
    using type = std::remove_reference_t<decltype(get<Index>(std::declval<cellwise::io::PatternFile&>()))>;
};
