// Where the editor's work is saved. The only file that it replaces is the RLE that it was given, or one of its own.
#pragma once

#include <cellwise/io/any_pattern_file.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace editor {

using Folders = std::vector<std::filesystem::path>;

/// Where the rule file of the pattern at `path` is looked for: beside it, and then in the folder that --rules gives.
Folders rule_folders(const std::filesystem::path& path, const std::optional<std::string>& given);

/// The name of a file that has just been written. If its rule is in one of `folders`, and not beside it, this also
/// says how to open it.
std::string saved_name(const std::filesystem::path& path, const cellwise::life::AnyRule& rule, const Folders& folders);

/// Reads a pattern file. No name, or a new one that ends in .rle, gives no cells.
cellwise::io::AnyPatternFile open_pattern(const std::filesystem::path& path,
                                          const cellwise::io::ReadAnyPatternOptions& options);

class SaveTarget {
public:
    /// `source` is the file that was opened, or empty.
    explicit SaveTarget(const std::filesystem::path& source = {});

    /// Writes RLE, and returns the file's path. That is the source if its name says RLE, and otherwise a new file
    /// beside it, or in the current folder if the source is read-only. A pattern with too many cells for RLE is
    /// written to a new macrocell file. Later saves replace the same file. On failure it throws, and no file has
    /// changed.
    std::filesystem::path save(const cellwise::io::AnyPatternFile& file);

private:
    std::filesystem::path path_;
    bool may_replace_ = false;
};

/// $XDG_STATE_HOME/cellwise, or ~/.local/state/cellwise.
std::filesystem::path recovery_folder();

/// Keeps unsaved work as the newest of ten files in `folder`, and returns its path.
std::filesystem::path keep_for_recovery(const cellwise::io::AnyPatternFile& file, const std::filesystem::path& folder);

} // namespace editor
