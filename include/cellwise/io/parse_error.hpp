// The exception for a malformed file.
#pragma once

#include <cellwise/detail/error.hpp>

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace cellwise::io {

/// `what()` reads "glider.rle, line 3, column 7: cause". A part of the place that is not known is left out.
class ParseError : public std::runtime_error {
public:
    ParseError(std::string_view source, std::uint64_t line, std::uint64_t column, std::string_view cause)
        : std::runtime_error(describe(source, line, column, cause)), line_(line), column_(column) {}

    /// Counted from 1, or 0 if the fault belongs to no one line.
    [[nodiscard]] std::uint64_t line() const { return line_; }
    /// In bytes, counted from 1, or 0 if the fault belongs to the whole line.
    [[nodiscard]] std::uint64_t column() const { return column_; }

private:
    static std::string describe(std::string_view source, std::uint64_t line, std::uint64_t column,
                                std::string_view cause) {
        using cellwise::detail::message;
        std::string place(source);
        if (line != 0) {
            place += message({place.empty() ? "line " : ", line ", line});
        }
        if (column != 0) {
            place += message({", column ", column});
        }
        return message({place, place.empty() ? "" : ": ", cause});
    }

    std::uint64_t line_;
    std::uint64_t column_;
};

} // namespace cellwise::io
