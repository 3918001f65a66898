// Conway's Game of Life: a random game, a walker and an expander, or any one pattern.
#include "support/compiled/stepper.hpp"
#include "support/display/display.hpp"
#include "support/life/patterns.hpp"
#include "support/question.hpp"

#include <cellwise/io/printable.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/random.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <random>

namespace cw = cellwise;

namespace {

struct Settings {
    std::optional<std::string> display{};
    double delay = 0.2;
    std::optional<std::int64_t> seed{};
};

struct BoardTooSmall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class GameOfLife {
public:
    GameOfLife(std::int64_t rows, std::int64_t cols, const Settings& settings = {})
        : grid_(rows, cols), rng_(settings.seed ? *settings.seed : std::random_device{}()),
          display_(support::open_display(settings.display, support::Seconds(settings.delay))) {}

    void start_random_game() {
        grid_ = cw::life::soup(grid_.extent(), rng_);
        frame_ = {.board = &grid_, .title = "Random game"};
    }

    void start_walker_game() { start("Walker", cw::life::Pattern("OOO/..O/.O."), {grid_.rows() - 3, 0}); }

    void start_expander_game() {
        start("Expander", cw::life::Pattern(".O./OOO/O.O/.O."), {(grid_.rows() - 4) / 2, (grid_.cols() - 3) / 2});
    }

    /// Puts the pattern in the middle of the board, unless the file has a board of its own.
    void start_pattern_game(const std::string& name, const cw::io::AnyPatternFile& file) {
        const cw::Extent size = file.pattern.bounding_box().extent;
        start(name, file.pattern.occupied(), {(grid_.rows() - size.rows) / 2, (grid_.cols() - size.cols) / 2});
        if (file.bounds) {
            grid_ = cw::io::bounded_board(file.pattern.occupied(), *file.bounds);
        }
        stepper_ = compiled::Stepper(file.rule, file.bounds && file.bounds->torus);
    }

    void play_game(std::uint64_t steps) {
        const std::uint64_t stride = display_->animates() ? 1 : steps;
        for (std::uint64_t done = 0; done < steps; done += stride) {
            display_->show(frame_);
            stepper_.advance(grid_, stride);
            frame_.generation += stride;
        }
        display_->finish(frame_);
    }

    void close() { display_->close(); }

    /// Shows the game that has been started, while a question waits for its answer.
    support::Idle preview() {
        return [this] { display_->preview(frame_); };
    }

private:
    void start(const std::string& name, const cw::life::Pattern& pattern, cw::Position corner) {
        const cw::Extent size = pattern.bounding_box().extent;
        if (size.rows > grid_.rows() || size.cols > grid_.cols()) {
            throw BoardTooSmall(fmt::format("{} needs {} cells, and the {} board is too small for it", name,
                                            to_string(size), to_string(grid_.extent())));
        }
        grid_.fill(false);
        pattern.place(grid_, corner);
        frame_ = {.board = &grid_, .title = name};
    }

    cw::BitGrid grid_;
    cw::PythonRandom rng_;
    compiled::Stepper stepper_{cw::life::Conway{}, /*torus=*/false};
    support::Frame frame_;
    std::unique_ptr<support::Display> display_;
};

using Steps = support::Question<std::uint64_t>;

Steps steps_question(support::Program& program, const std::string& flag, const std::string& game) {
    return {program, flag, "Enter the number of steps to run the " + game + ": ", support::count(),
            "Generations of the " + game};
}

/// A game that the board is too small for is left out.
void play(GameOfLife& game, void (GameOfLife::*start)(), const Steps& steps) {
    fmt::print("\n");
    try {
        (game.*start)();
        game.play_game(steps.ask(game.preview()));
    } catch (const BoardTooSmall& cause) {
        fmt::print("{}.\n", cause.what());
    }
}

} // namespace

int main(int argc, char** argv) {
    support::Program program("game_of_life", "Plays Conway's Game of Life: a random game, a walker and an expander.");
    const support::Question rows(program, "--rows", "Enter number of rows in the grid: ", support::integer(1), "Rows");
    const support::Question cols(program, "--cols", "Enter number of cols in the grid: ", support::integer(1),
                                 "Columns");
    const Steps random_steps = steps_question(program, "--random-steps", "random game");
    const Steps walker_steps = steps_question(program, "--walker-steps", "walker game");
    const Steps expander_steps = steps_question(program, "--expander-steps", "expander game");
    std::optional<std::string> pattern;
    program.option("--pattern", pattern, support::text("NAME|FILE"),
                   "Play only this: a pattern file, or one of " + support::pattern_list());
    const Steps pattern_steps = steps_question(program, "--steps", "pattern");
    Settings settings;
    program.option("--display", settings.display, support::one_of({"window", "terminal", "text"}),
                   "Where to show the board (default: the first of these that can be had, and text in a pipe)");
    program.option("--delay", settings.delay, {"SECONDS", support::real(0, 3600).read},
                   "The pause between generations");
    program.option("--seed", settings.seed, support::integer(), "Makes the random game the same each time");

    return program.run(argc, argv, [&] {
        if (pattern ? random_steps.has_flag() || walker_steps.has_flag() || expander_steps.has_flag()
                    : pattern_steps.has_flag()) {
            throw std::invalid_argument("--steps goes with --pattern, and each game's own flag goes without it");
        }
        const cw::io::AnyPatternFile file = pattern ? support::find_pattern(*pattern) : cw::io::AnyPatternFile{};
        fmt::print("This program plays Conway's Game of Life\n\n");
        const cw::Extent extent = support::choose_board(file, rows, cols);
        GameOfLife game(extent.rows, extent.cols, settings);
        try {
            if (pattern) {
                game.start_pattern_game(cw::io::printable(std::filesystem::path(*pattern).filename().string()), file);
                fmt::print("\n");
                game.play_game(pattern_steps.ask(game.preview()));
            } else {
                play(game, &GameOfLife::start_random_game, random_steps);
                play(game, &GameOfLife::start_walker_game, walker_steps);
                play(game, &GameOfLife::start_expander_game, expander_steps);
            }
            game.close();
        } catch (const support::WindowClosed&) {
            fmt::print("The window was closed\n");
        }
    });
}
