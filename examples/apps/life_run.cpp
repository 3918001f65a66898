// Runs a pattern: on a bounded board if its rule has a :T or :P suffix, and otherwise on the unbounded plane.
#include "life_run/identity.hpp"
#include "life_run/plane_animation.hpp"
#include "life_run/shared.hpp"
#include "support/compiled/analysis.hpp"
#include "support/compiled/images.hpp"
#include "support/compiled/pattern_file.hpp"
#include "support/compiled/plane.hpp"
#include "support/compiled/plots.hpp"
#include "support/compiled/stepper.hpp"
#include "support/life/rules.hpp"
#include "support/memory.hpp"
#include "support/output_file.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace cw = cellwise;

namespace {

constexpr std::uint64_t megabyte = 1 << 20;
constexpr std::uint64_t usual_megabytes = 1024;
/// 16 TiB, at which the scaled file limits still fit in 64 bits.
constexpr std::uint64_t most_megabytes = 1 << 24;

struct Job {
    life_run::Input input;
    std::uint64_t generations = 0;
    bool identify = false;
    cw::Threads threads;
    std::optional<std::uint64_t> megabytes;
    std::optional<std::string> output;
    std::optional<std::string> plot;

    [[nodiscard]] bool plots(const char* extension) const { return plot && support::has_extension(*plot, extension); }
};

/// Puts off the failures of the steps that write results, so that one which fails does not lose the others.
class Failures {
public:
    /// Calls `write`, and returns whether it succeeded.
    bool attempt(const std::function<void()>& write) {
        try {
            write();
            return true;
        } catch (const std::bad_alloc&) {
            record("there is not enough memory to write the result");
        } catch (const std::exception& error) {
            record(error.what());
        }
        return false;
    }

    void throw_if_any() const {
        if (!causes_.empty()) {
            throw std::runtime_error(causes_);
        }
    }

private:
    void record(const char* cause) { causes_ += fmt::format("{}{}", causes_.empty() ? "" : "; also, ", cause); }

    std::string causes_;
};

/// The library's limits suit 1 GB of memory, so each gigabyte of --memory allows as much again.
cw::io::Limits file_limits(const Job& job) {
    const std::uint64_t scale = std::max<std::uint64_t>(1, job.megabytes.value_or(0) / usual_megabytes);
    cw::io::Limits limits;
    for (std::uint64_t* limit : {&limits.file_bytes, &limits.unzipped_bytes, &limits.pattern_squares,
                                 &limits.listed_cells, &limits.board_cells, &limits.rule_numbers, &limits.rule_steps}) {
        *limit *= scale;
    }
    return limits;
}

/// Calls `advance` once for all the generations. For a GIF it divides them among several calls, and calls `frame`
/// before the first and after each.
void run(const Job& job, auto advance, auto frame) {
    constexpr std::uint64_t most_intervals = 128; // a few seconds of animation
    support::ProgressLine line("generation");
    const cw::OnProgress show = line.callback();
    const bool filming = job.plots(".gif");
    const std::uint64_t interval =
        filming ? std::bit_ceil((job.generations + most_intervals - 1) / most_intervals) : job.generations;
    for (std::uint64_t done = 0;; done += interval) {
        if (filming) {
            frame();
        }
        if (done >= job.generations) {
            break;
        }
        const auto show_total = [&](const cw::Progress& now) { return show({done + now.done, job.generations}); };
        advance(std::min(interval, job.generations - done), show ? cw::OnProgress(show_total) : nullptr);
    }
}

/// Throws unless there is memory for that many boards of the file's size.
void require_boards(const Job& job, const cw::io::AnyPatternFile& file, int boards) {
    const double bits_per_cell =
        support::runs_on_bits(file.rule) ? life_run::bits_for_a_bit : life_run::bits_for_a_byte;
    const cw::Extent extent = file.bounds->extent;
    const double bytes = support::grid_bytes(extent, (bits_per_cell + boards - 1) / 8);
    support::require_memory(bytes, "the " + to_string(extent) + " board");
    if (job.megabytes && bytes > static_cast<double>(*job.megabytes * megabyte)) {
        throw std::length_error(
            fmt::format("the {} board needs --memory {:.0f}", to_string(extent), bytes / megabyte + 1));
    }
}

compiled::Colours colours_of(const cw::life::AnyRule& rule) {
    return support::is_colourful(rule) ? rule.colours() : compiled::Colours();
}

/// `board` holds the file's cells, as a `BitGrid` or a `Grid<std::uint8_t>`.
void run_on_board(const Job& job, cw::io::AnyPatternFile& file, auto board, Failures& failures) {
    file.pattern = {};
    std::optional<compiled::GifWriter> gif;
    if (job.plots(".gif")) {
        gif.emplace(*job.plot, board.extent(), colours_of(file.rule));
    }
    run(
        job,
        [&board, stepper = compiled::Stepper(file.rule, file.bounds->torus, job.threads)](
            std::uint64_t count, const cw::OnProgress& on_progress) mutable {
            stepper.advance(board, count, on_progress);
        },
        [&] {
            if (gif && !failures.attempt([&] { gif->add(board); })) {
                gif.reset();
            }
        });
    if (gif) {
        failures.attempt([&] { gif->finish(); });
    } else if (job.plots(".png")) {
        failures.attempt([&] { compiled::save_picture(*job.plot, compiled::board_png(board, colours_of(file.rule))); });
    }
    file.pattern = compiled::bounded_pattern(board);
}

cw::life::PlaneOptions plane_options(const Job& job) {
    return {.memory_limit = job.megabytes ? *job.megabytes * megabyte
                                          : std::min(usual_megabytes * megabyte, support::memory_bytes() / 2)};
}

void run_on_plane(const Job& job, cw::io::AnyPatternFile& file, Failures& failures) {
    cw::life::Plane plane = compiled::make_plane(file.rule, std::exchange(file.pattern, {}), plane_options(job));
    PlaneAnimation film;
    run(
        job,
        [&](std::uint64_t count, const cw::OnProgress& on_progress) { compiled::advance(plane, count, on_progress); },
        [&] { film.add(plane); });
    if (job.plots(".gif")) {
        failures.attempt([&] {
            compiled::GifWriter gif(*job.plot, film.board(0).extent(), colours_of(file.rule));
            for (std::size_t i = 0; i < film.size(); ++i) {
                gif.add(film.board(i));
            }
            gif.finish();
        });
    } else if (job.plot) {
        film.add(plane);
        failures.attempt(
            [&] { compiled::save_picture(*job.plot, compiled::board_png(film.board(0), colours_of(file.rule))); });
    }
    file.pattern = compiled::states(plane);
}

cw::life::Identity identify(const Job& job, const cw::io::AnyPatternFile& file) {
    if (!support::runs_on_bits(file.rule)) {
        throw std::invalid_argument(
            fmt::format("--identify needs a rule of 2 states and radius 1, but {} has {} states and radius {}{}",
                        to_string(file.rule), file.rule.state_count(), file.rule.radius(),
                        to_string(file.rule) == "LifeHistory" ? "; --rule B3/S23 takes it as plain Life" : ""));
    }
    support::ProgressLine line("generation");
    const cw::life::IdentifyOptions options{
        .max_generations = job.generations, .on_progress = line.callback(), .plane = plane_options(job)};
    if (!file.bounds) {
        return compiled::identify(file.pattern.occupied(), file.rule, options);
    }
    require_boards(job, file, 3);
    return cw::life::identify(cw::io::bounded_board(file.pattern.occupied(), *file.bounds),
                              compiled::Stepper(file.rule, file.bounds->torus, job.threads), options);
}

void run_job(Job job) {
    cw::io::AnyPatternFile file = life_run::load(job.input, file_limits(job));
    life_run::warn_of_unused_rule(job.input, file);
    if (job.identify) {
        const cw::life::Identity found = identify(job, file);
        print_identity(found, file.rule);
        if (found.kind == cw::life::PatternKind::unsettled) {
            fmt::print(stderr, "life_run: {}\n",
                       found.generation == job.generations
                           ? "it has not repeated yet; a larger --generations looks further, unless it grows for ever"
                           : "its population grew too large to follow");
        }
        job.generations = found.generation;
    }
    Failures failures;
    if (file.bounds) {
        require_boards(job, file, 1);
        if (support::runs_on_bits(file.rule)) {
            run_on_board(job, file, cw::io::bounded_board(file.pattern.occupied(), *file.bounds), failures);
        } else {
            run_on_board(job, file, compiled::bounded_board(file.pattern, *file.bounds), failures);
        }
    } else {
        run_on_plane(job, file, failures);
    }
    life_run::add_generations(file, job.generations);
    if (job.output) {
        failures.attempt([&] { compiled::write_pattern(*job.output, file, {.limits = file_limits(job)}); });
    }
    failures.attempt([&] { life_run::print_result(file, file.pattern.bounding_box(), file.pattern.population()); });
    failures.throw_if_any();
}

} // namespace

int main(int argc, char** argv) {
    Job job;
    std::optional<std::uint64_t> generations;
    const support::Reader<std::uint64_t> megabytes{"MB", support::count(1, most_megabytes).read};
    support::Program program(
        "life_run", "Runs a pattern of Life or another cellular automaton, and prints its population or what it is.\n"
                    "The population counts the cells that are not in state 0.");
    life_run::describe(program, job.input);
    program.option("--generations", generations, support::count(0, std::uint64_t{1} << 62),
                   "How many to run, such as 100, 1e6 or 2^40");
    program.flag("--identify", job.identify,
                 "Runs until it repeats, or for at most --generations (100000), and says what it is");
    program.required_unless("--generations", "--identify");
    program.option("--threads", job.threads, support::threads(), "For a bounded board; the plane uses one");
    program.option("--memory", job.megabytes, megabytes,
                   "Megabytes for the run (the plane's default is 1024); 2048 and up also admit larger files");
    program.option("--output", job.output, support::output_file(life_run::output_extensions()),
                   "Saves the result as .rle, .cells or .mc, with or without .gz");
    program.option("--plot", job.plot, support::output_file({".png", ".gif"}),
                   "Draws the result as .png, or the whole run as .gif, in the rule's colours");
    return program.run(argc, argv, [&] {
        job.generations = generations.value_or(cw::life::IdentifyOptions{}.max_generations);
        run_job(job);
    });
}
