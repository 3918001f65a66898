// Runs bgolly, the command-line form of Golly, as a peer.
#pragma once

#include "support/bench.hpp"

#include <cellwise/grid/bit_grid.hpp>

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace bench {

/// Whether bgolly is installed, with GNU time to measure its memory.
inline bool has_golly() {
    static const bool found = has_peer("bgolly (with GNU time)", "command -v bgolly && env time -f %M true");
    return found;
}

struct GollyOptions {
    std::string algorithm = "QuickLife"; // or HashLife, Generations, Larger than Life, RuleLoader
    std::uint64_t generations = 1;
    std::uint64_t step = 0;      // 0: all the generations in one step
    std::uint64_t megabytes = 0; // 0: bgolly's own limit
    bool keep_cells = false;
    std::string rule_folder = "/usr/share/golly/Rules/"; // for RuleLoader
};

struct GollyRun {
    double seconds = 0.0; // without the time to load the file, or to count the population
    std::uint64_t population = 0;
    std::uint64_t peak_bytes = 0; // resident
    std::string cells;            // with `keep_cells`, the last generation as RLE
};

inline std::string temporary_rle(const std::string& name) {
    return std::filesystem::temp_directory_path() / ("cellwise-" + name + "-" + std::to_string(getpid()) + ".rle");
}

inline GollyRun run_golly(const std::string& file, const GollyOptions& options) {
    std::ostringstream command;
    command << "env time -f '%M kilobytes' bgolly -b -a '" << options.algorithm << "' -m " << options.generations
            << " -i " << (options.step != 0 ? options.step : options.generations);
    if (options.algorithm == "RuleLoader") {
        command << " -s '" << options.rule_folder << "'";
    }
    if (options.megabytes != 0) {
        command << " -M " << options.megabytes;
    }
    const std::string result = temporary_rle("result");
    if (options.keep_cells) {
        command << " -o '" << result << "'";
    }
    std::string output = output_of(command.str() + " '" + file + "' 2>&1");
    std::erase(output, ',');

    // Each step prints "SECONDS GENERATION" and then "SECONDS pop POPULATION", starting with generation 0.
    GollyRun run;
    double since = 0.0;
    std::string generation;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        double number = 0.0;
        std::string word;
        if (!(fields >> number >> word)) {
            continue;
        }
        if (word == "kilobytes") {
            run.peak_bytes = static_cast<std::uint64_t>(number) * 1024;
        } else if (word == "pop") {
            fields >> run.population;
            since = number;
        } else {
            generation = word;
            run.seconds += generation == "0" ? 0.0 : number - since;
        }
    }
    require_same(generation == std::to_string(options.generations), "bgolly stopped at generation " + generation);
    if (options.keep_cells) {
        run.cells = (std::ostringstream() << std::ifstream(result).rdbuf()).str();
        std::filesystem::remove(result);
    }
    return run;
}

/// Runs `rule` on `board`, set down on the open plane.
inline GollyRun run_golly(const cellwise::BitGrid& board, const GollyOptions& options,
                          const std::string& rule = "B3/S23") {
    const std::string path = temporary_rle("start");
    std::ofstream file(path);
    file << "x = " << board.cols() << ", y = " << board.rows() << ", rule = " << rule << "\n";
    for (const cellwise::Position p : board.extent().positions()) {
        file << (board[p] ? 'o' : 'b') << (p.col + 1 == board.cols() ? "$\n" : p.col % 64 == 63 ? "\n" : "");
    }
    file << "!\n";
    file.close();
    const GollyRun run = run_golly(path, options);
    std::filesystem::remove(path);
    return run;
}

} // namespace bench
