// What life_run and life_run_mpi share: reading the pattern, and printing the result.
#pragma once

#include "support/compiled/pattern_file.hpp"
#include "support/program.hpp"

#include <cellwise/io/printable.hpp>
#include <cellwise/life/apgcode.hpp>
#include <cellwise/life/catalogue.hpp>

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

namespace life_run {

/// The memory for each cell of a `BitGrid` and of a grid of states, with the stepper's buffers and a pattern of the
/// cells.
inline constexpr double bits_for_a_bit = 2.2;
inline constexpr double bits_for_a_byte = 32;

inline std::vector<std::string> output_extensions() {
    return {".rle", ".cells", ".mc", ".rle.gz", ".cells.gz", ".mc.gz"};
}

struct Input {
    std::string name;
    std::optional<std::string> rule;
    std::optional<std::string> rule_folder;
};

/// Lets `program` fill in `input`.
inline void describe(support::Program& program, Input& input) {
    program.option(
        "FILE", input.name, support::text("FILE"),
        "RLE, plaintext, dblife, Life 1.05, Life 1.06, macrocell or MCell; or a name such as acorn or xq4_153");
    program.option("--rule", input.rule, support::text("RULE"),
                   "Replaces the file's, such as B36/S23, B2-a/S12, 345/2/4, WireWorld or B3/S23:T64,64. "
                   "B3/S23 takes a LifeHistory pattern by its odd states");
    program.option("--rules", input.rule_folder, support::folder(),
                   "Where to look for NAME.rule, after the pattern's folder and before an installed Golly");
}

/// The file that the input names or, if there is none, the built-in pattern or the apgcode.
inline cellwise::io::AnyPatternFile load(const Input& input, const cellwise::io::Limits& limits) {
    cellwise::io::ReadAnyPatternOptions options{.rule = input.rule, .limits = limits};
    if (input.rule_folder) {
        options.rule_folders = {*input.rule_folder};
    }
    try {
        return compiled::read_any_pattern(input.name, options);
    } catch (const std::invalid_argument& refused) {
        throw support::BadFlag(fmt::format("--rule: {}", refused.what()));
    } catch (const std::system_error& unread) {
        if (unread.code() != std::errc::no_such_file_or_directory && unread.code() != std::errc::is_a_directory) {
            throw;
        }
        cellwise::io::AnyPatternFile built_in;
        try {
            const bool is_code = input.name.starts_with('x') && input.name.find('_') != std::string::npos;
            built_in.pattern =
                is_code ? cellwise::life::from_apgcode(input.name) : cellwise::life::named_pattern(input.name);
        } catch (const std::invalid_argument& unknown) {
            throw std::invalid_argument(fmt::format("{}, and {}", unread.what(), unknown.what()));
        }
        // Read as a file in the current folder would be, so that --rule applies to it in the same way.
        options.rule_folders.insert(options.rule_folders.begin(), ".");
        return compiled::parse_any_pattern(compiled::format_pattern(built_in, {}), options);
    }
}

/// A comment such as "Rule: see the notes" is not an error, but the user should know that it has had no effect.
inline void warn_of_unused_rule(const Input& input, const cellwise::io::AnyPatternFile& file) {
    if (input.rule || to_string(file.rule) != "B3/S23") {
        return;
    }
    for (const std::string& comment : file.comments) {
        const std::size_t start = comment.find_first_not_of(' ');
        const std::string label = start == std::string::npos ? "" : comment.substr(start, std::size("Rule:") - 1);
        if ((label == "Rule:" || label == "rule:" || label == "RULE:") && comment.find("B3/S23") == std::string::npos) {
            fmt::print(stderr, "life_run: running B3/S23, whatever the comment \"{}\" says; --rule gives another\n",
                       cellwise::io::printable(comment));
            return;
        }
    }
}

/// The file's own count becomes the offset, so the sum cannot overflow.
inline void add_generations(cellwise::io::AnyPatternFile& file, std::uint64_t generations) {
    file.generation_offset = generation_text(file);
    file.generation = generations;
}

inline void print_result(const cellwise::io::AnyPatternFile& file, const cellwise::life::Box& box,
                         std::uint64_t population) {
    fmt::print("rule {}{}\n", to_string(file.rule), file.bounds ? to_string(*file.bounds) : "");
    fmt::print("generation {}\n", generation_text(file));
    if (population > 0) {
        fmt::print("bounding box {}\n", to_string(box));
    }
    fmt::print("population {}\n", population);
    support::flush_output();
}

} // namespace life_run
