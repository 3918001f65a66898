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
    std::string algorithm = "QuickLife"; // or HashLife
    std::uint64_t generations = 1;
    std::uint64_t step = 0;      // 0: all the generations in one step
    std::uint64_t megabytes = 0; // 0: bgolly's own limit
};

struct GollyRun {
    double seconds = 0.0; // without the time to load the file, or to count the population
    std::uint64_t population = 0;
    std::uint64_t peak_bytes = 0; // resident
};

inline GollyRun run_golly(const std::string& file, const GollyOptions& options) {
    std::ostringstream command;
    command << "env time -f '%M kilobytes' bgolly -b -a " << options.algorithm << " -m " << options.generations
            << " -i " << (options.step != 0 ? options.step : options.generations);
    if (options.megabytes != 0) {
        command << " -M " << options.megabytes;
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
    return run;
}

/// Runs Conway's rule on `board`, set down on the open plane.
inline GollyRun run_golly(const cellwise::BitGrid& board, const GollyOptions& options) {
    const auto path = std::filesystem::temp_directory_path() / ("cellwise-" + std::to_string(getpid()) + ".rle");
    std::ofstream file(path);
    file << "x = " << board.cols() << ", y = " << board.rows() << ", rule = B3/S23\n";
    for (const cellwise::Position p : board.extent().positions()) {
        file << (board[p] ? 'o' : 'b') << (p.col + 1 == board.cols() ? "$\n" : p.col % 64 == 63 ? "\n" : "");
    }
    file << "!\n";
    file.close();
    const GollyRun run = run_golly(path.string(), options);
    std::filesystem::remove(path);
    return run;
}

} // namespace bench
