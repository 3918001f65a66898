#include "life_editor/files.hpp"
#include "support/compiled/pattern_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>

namespace fs = std::filesystem;

namespace editor {
namespace {

using cellwise::io::AnyPatternFile;

std::string extension_of(const fs::path& path) {
    std::string text = path.extension().string();
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

fs::path without_gz(fs::path path) { return extension_of(path) == ".gz" ? path.replace_extension() : path; }

bool has_format(const fs::path& path, const std::string& extension) {
    return extension_of(without_gz(path)) == extension;
}

/// Calls `write` with the extension to use. A small macrocell file can hold more cells than any disk could as RLE.
fs::path as_rle_or_macrocell(const std::function<fs::path(const std::string&)>& write) {
    try {
        return write(".rle");
    } catch (const std::length_error&) {
        return write(".mc");
    }
}

/// "gun.rle" for "gun.lif.gz", or "gun-2.rle" if that is taken.
fs::path unused_name(const fs::path& source, const std::string& extension) {
    const std::string stem = without_gz(source).replace_extension().string();
    fs::path path = stem + extension;
    std::error_code ignored;
    for (int number = 2; fs::exists(fs::symlink_status(path, ignored)); ++number) {
        path = fmt::format("{}-{}{}", stem, number, extension);
    }
    return path;
}

fs::path oldest_recovery_file(const fs::path& folder, const std::string& extension) {
    constexpr int recovery_files = 10;
    fs::path oldest;
    auto oldest_time = fs::file_time_type::max();
    for (int number = 1; number <= recovery_files; ++number) {
        const fs::path path = folder / fmt::format("unsaved-{}{}", number, extension);
        std::error_code missing; // A missing file has the earliest time of all, so it is chosen first.
        if (const auto time = fs::last_write_time(path, missing); time < oldest_time) {
            oldest = path;
            oldest_time = time;
        }
    }
    return oldest;
}

fs::path write_to(const fs::path& path, const AnyPatternFile& file) {
    compiled::write_pattern(path, file);
    return path;
}

} // namespace

Folders rule_folders(const fs::path& path, const std::optional<std::string>& given) {
    return given ? Folders{folder_of(path), *given} : Folders{folder_of(path)};
}

std::string saved_name(const fs::path& path, const cellwise::life::AnyRule& rule, const Folders& folders) {
    std::error_code ignored;
    const auto home = std::ranges::find_if(folders, [&](const fs::path& folder) {
        return fs::is_regular_file(folder / (to_string(rule) + ".rule"), ignored);
    });
    if (home == folders.end() || fs::equivalent(*home, folder_of(path), ignored)) {
        return path.string();
    }
    return fmt::format("{}; open it with --rules {}", path.string(), fs::weakly_canonical(*home, ignored).string());
}

AnyPatternFile open_pattern(const fs::path& path, const cellwise::io::ReadAnyPatternOptions& options) {
    std::error_code error;
    const bool is_new = has_format(path, ".rle") && !fs::exists(path, error) && !error &&
                        fs::is_directory(fs::absolute(path).parent_path(), error);
    return path.empty() || is_new ? compiled::parse_any_pattern("x = 0, y = 0\n!", options)
                                  : compiled::read_any_pattern(path, options);
}

SaveTarget::SaveTarget(const fs::path& source) : path_(source), may_replace_(has_format(source, ".rle")) {
    if (std::error_code ignored; source.empty() || fs::is_other(source, ignored)) { // such as a pipe
        path_ = "life";
        may_replace_ = false;
    }
}

fs::path SaveTarget::save(const AnyPatternFile& file) {
    path_ = as_rle_or_macrocell([&](const std::string& extension) {
        try {
            return write_to(may_replace_ && has_format(path_, extension) ? path_ : unused_name(path_, extension), file);
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::permission_denied && error.code() != std::errc::read_only_file_system) {
                throw;
            }
            return write_to(unused_name(path_.filename(), extension), file);
        }
    });
    may_replace_ = true;
    return path_;
}

fs::path recovery_folder() {
    for (const auto& [variable, below] : {std::pair("XDG_STATE_HOME", "cellwise"), {"HOME", ".local/state/cellwise"}}) {
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') {
            return fs::path(value) / below;
        }
    }
    return ".";
}

fs::path keep_for_recovery(const AnyPatternFile& file, const fs::path& folder) {
    fs::create_directories(folder);
    return as_rle_or_macrocell(
        [&](const std::string& extension) { return write_to(oldest_recovery_file(folder, extension), file); });
}

} // namespace editor
