// How much the file readers accept.
#pragma once

#include <cellwise/detail/error.hpp>

#include <cstdint>
#include <stdexcept>

namespace cellwise::io {

/// Every reader takes these, and refuses a file that passes one with `std::length_error`. The defaults keep a reader
/// under 1 GB of memory. Raise one for a larger file: `{.file_bytes = 4'000'000'000}`.
struct Limits {
    /// Bytes in a file, both as stored and after decompression.
    std::uint64_t file_bytes = std::uint64_t{256} << 20;

    /// States in a model: one more than the highest state number.
    std::uint64_t states = 10'000'000;
    /// Outcomes in a model, over all states and actions.
    std::uint64_t outcomes = 10'000'000;
};

namespace detail {

/// Throws `std::length_error` for input that is past `Limits::name`. `what` says where, and by what.
[[noreturn]] inline void fail_limit(const std::string& what, const char* name, std::uint64_t limit) {
    cellwise::detail::fail<std::length_error>({what, ": the limit is ", limit, " (io::Limits::", name, ")"});
}

} // namespace detail
} // namespace cellwise::io
