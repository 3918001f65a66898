// How much the file readers accept.
#pragma once

#include <cellwise/detail/error.hpp>

#include <cstdint>
#include <stdexcept>

namespace cellwise::io {

/// Every reader takes these, and refuses a file that passes one with `std::length_error`. With the defaults, a small
/// file cannot make a reader use 1 GB of memory. Raise one for a larger file: `{.pattern_squares = 50'000'000}`.
struct Limits {
    /// Bytes in a file, as it is stored.
    std::uint64_t file_bytes = std::uint64_t{4} << 30;

    /// States in a model. Where a CSV's numbers are used as indices, that is one more than the highest.
    std::uint64_t states = 20'000'000;
    /// Outcomes in a model, over all states and actions.
    std::uint64_t outcomes = 200'000'000;

    /// Bytes in a gzipped file, after decompression.
    std::uint64_t unzipped_bytes = std::uint64_t{256} << 20;
    /// Non-empty squares of 8, 16, 32... cells a side that a pattern file describes. A soup has one for every 48 cells.
    std::uint64_t pattern_squares = 8'000'000;
    /// Live cells in a Life 1.05 or 1.06 file, which are all held until they are sorted.
    std::uint64_t listed_cells = 16'000'000;
    /// The width or height of an RLE pattern, declared or actual, and so any run count. Golly's limit is the same.
    std::uint64_t rle_side = 2'000'000'000;
    /// Cells in the bounded grid that a rule's suffix asks for, or in a plaintext file that is being written.
    std::uint64_t board_cells = std::uint64_t{1} << 31;
    /// Bytes of comment in a pattern file, with 32 more counted for each line.
    std::uint64_t comment_bytes = std::uint64_t{16} << 20;

    /// Numbers in one array of a .npy, .npz or CSV file, zeros included.
    std::uint64_t array_numbers = std::uint64_t{1} << 30;
    /// Outcomes in a .npz model beyond one for each byte of the file, with 16 more counted for each action of a state.
    std::uint64_t unzipped_outcomes = 16'000'000;

    /// Numbers in a rule's decision diagram, where a node has one for each state, and in all that is held to build it.
    std::uint64_t rule_numbers = 40'000'000;
    /// Steps in compiling a rule table to a decision diagram. Each takes a few nanoseconds.
    std::uint64_t rule_steps = 400'000'000;
};

namespace detail {

/// Throws `std::length_error` for input that is past `Limits::name`. `what` says where, and by what.
[[noreturn]] inline void fail_limit(const std::string& what, const char* name, std::uint64_t limit) {
    cellwise::detail::fail<std::length_error>({what, ": the limit is ", limit, " (io::Limits::", name, ")"});
}

} // namespace detail
} // namespace cellwise::io
