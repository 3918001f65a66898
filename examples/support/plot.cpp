#include "support/plot.hpp"

#include <cellwise/io/detail/console.hpp>
#include <cellwise/io/detail/file.hpp>
#include <cellwise/io/detail/text.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace support {
namespace {

namespace detail = cellwise::io::detail;

void check_writable(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (!std::filesystem::status_known(status)) { // Such as a name that is too long.
        detail::fail_file("write", path, error.value());
    }
    if (!std::filesystem::is_fifo(status)) {
        const detail::FileWriter trial(path);
    } else if (access(path.c_str(), W_OK) != 0) { // Opening a pipe waits for its reader, and closing it sends it away.
        detail::fail_file("write", path);
    }
}

/// ".a", ".a or .b", ".a, .b or .c".
std::string alternatives(const std::vector<std::string>& words) {
    const std::string others = fmt::format("{}", fmt::join(words.begin(), words.end() - 1, ", "));
    return others.empty() ? words.back() : others + " or " + words.back();
}

} // namespace

Reader<std::string> output_file(const std::vector<std::string>& extensions) {
    return {"FILE", [=](std::string_view typed) {
                std::string path = text("FILE").read(typed);
                if (std::ranges::none_of(extensions, [&](const auto& one) { return has_extension(path, one); })) {
                    throw std::invalid_argument(fmt::format("\"{}\" must end in {}", path, alternatives(extensions)));
                }
                try {
                    check_writable(path);
                } catch (const std::system_error& error) {
                    throw std::invalid_argument(error.what());
                }
                return path;
            }};
}

bool has_extension(std::string_view path, std::string_view extension) {
    return detail::lower_case(path).ends_with(detail::lower_case(extension));
}

bool colour_on_stdout() { return detail::shows_colour(stdout); }

int terminal_columns() { return detail::columns_of(stdout); }

} // namespace support
