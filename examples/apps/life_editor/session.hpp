// Opens the editor in a window, and runs it until it quits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace editor {

/// The command line.
struct Arguments {
    std::optional<std::string> path;
    std::optional<std::int64_t> rows;
    std::optional<std::int64_t> cols;
    std::optional<std::string> rule;
    std::optional<std::string> rule_folder;
    std::optional<std::int64_t> seed;
};

/// Prints the editor's last message, if it has one. Throws if the file, the board or the window cannot be opened.
void run_session(const Arguments& arguments);

} // namespace editor
