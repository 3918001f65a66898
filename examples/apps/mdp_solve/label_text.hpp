// A file's labels, as mdp_solve prints them.
#pragma once

#include <cellwise/io/printable.hpp>

#include <fmt/format.h>

#include <cstddef>
#include <string>

namespace mdp_solve {

/// A label as text that neither a terminal nor a spreadsheet will take for a command.
inline std::string harmless(const std::string& label) {
    // Bytes are escaped and not replaced, so that different labels still look different.
    const bool escape = cellwise::io::printable(label) != label;
    const std::size_t first = label.find_first_not_of(' '); // A spreadsheet may trim a cell before it reads it.
    const bool formula = first != label.npos && label.find_first_of("=+-@") == first &&
                         label.find_first_not_of("0123456789.", first + 1) != label.npos;
    std::string text = formula ? "'" : "";
    for (const char c : label) {
        const auto byte = static_cast<unsigned char>(c);
        text += escape && (byte < ' ' || byte > '~') ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    }
    return text;
}

/// The same, as one CSV field.
inline std::string csv_field(const std::string& label) {
    std::string field;
    for (const char c : harmless(label)) {
        field.append(c == '"' ? 2 : 1, c);
    }
    return field.empty() || field.find_first_of(",;\"#") != field.npos ? '"' + field + '"' : field;
}

} // namespace mdp_solve
