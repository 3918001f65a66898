#include "helpers.hpp"

#include <cellwise/io/terminal.hpp>

#include <cstdlib>
#include <optional>

#ifdef __linux__
#include <fcntl.h>
#endif

namespace {

const cw::io::Terminal plain{.columns = 40, .chart_rows = 7, .colour = false};

/// The columns of the longest line. It checks that the only escape codes are colours, and that no line leaves one on.
std::size_t widest_line(std::string_view text) {
    std::size_t widest = 0;
    bool clean = text.ends_with('\n');
    cw::io::detail::Lines lines(text);
    while (const auto next = lines.next()) {
        std::string line(*next);
        std::string code = "\x1b[0m";
        for (std::size_t at = 0; (at = line.find('\x1b', at)) != std::string::npos; line.erase(at, code.size())) {
            code = line.substr(at, line.find_first_not_of("[;0123456789", at + 1) + 1 - at);
            clean = clean && code.ends_with('m');
        }
        clean = clean && code == "\x1b[0m" && cw::io::detail::printable(line) == line;
        widest = std::max(widest, picture::columns_in(line));
    }
    CHECK(clean);
    return widest;
}

} // namespace

TEST_CASE("without colour, a small policy is a table of letters, arrows and values") {
    using enum cw::Direction;
    const auto values = cw::Grid<double>::from_rows({{0.5, 0.25, 0}, {0.125, 7, 0.75}});
    const auto policy = cw::Grid<cw::Direction>::from_rows({{east, south, none}, {north, north, west}});
    const cw::io::HeatMapOptions options{.title = "Lake",
                                         .walls = cw::BitGrid(cw::Grid<int>::from_rows({{0, 0, 0}, {0, 1, 0}})),
                                         .letters = cw::Grid<char>::from_rows({{'S', ' ', 'G'}, {' ', ' ', ' '}})};
    CHECK(cw::io::policy_text(values, policy, options, plain) == "Lake\n"
                                                                 " S→ 0.500   ↓ 0.250  G  0.000\n"
                                                                 "  ↑ 0.125     #####   ← 0.750\n");
}

TEST_CASE("without colour, a wide grid is shades with a key") {
    cw::Grid<int> ramp(2, 40);
    for (const cw::Position p : ramp.extent().positions()) {
        ramp[p] = static_cast<int>(p.col / 8);
    }
    CHECK(cw::io::heat_map_text(ramp, {.value_label = "height"}, plain) == "········░░░░░░░░▒▒▒▒▒▒▒▒▓▓▓▓▓▓▓▓████████\n"
                                                                           "\n"
                                                                           "0 ····░░░░▒▒▒▒▓▓▓▓████ 4  height\n"
                                                                           "means of blocks of 2 x 2 cells\n");
}

TEST_CASE("a block of cells shows its commonest arrow") {
    cw::Grid<cw::Direction> policy(2, 40, cw::Direction::west);
    policy[{0, 0}] = cw::Direction::north;
    policy[{0, 38}] = policy[{0, 39}] = policy[{1, 39}] = cw::Direction::south;
    CHECK(cw::io::policy_text(cw::Grid<int>(2, 40), policy, {}, plain).starts_with(picture::repeat("← ", 19) + "↓\n"));
}

TEST_CASE("in colour, cells take the scale's colours, as exactly as the terminal can") {
    const auto grid = cw::Grid<int>::from_rows({{0, 1}});
    const picture::Rgb top = picture::palette()[picture::top_shade];
    CHECK(holds(cw::io::heat_map_text(grid, {}, {.colour = true, .true_colour = true}),
                cw::detail::message({"48;2;", top.red, ';', top.green, ';', top.blue, "m 1 "})));
    CHECK(holds(cw::io::heat_map_text(grid, {}, {.colour = true, .true_colour = false}), "48;5;226m 1 "));
    CHECK(occurrences(cw::io::heat_map_text(noise({79, 80}), {}, {.columns = 40, .colour = true}), "▀") == 40 * 20);
}

TEST_CASE("a chart puts its dots at its ticks, and tells series apart without colour") {
    const cw::io::Chart chart{.x_label = "time",
                              .y_label = "height",
                              .series = {{.label = "flat", .x = {0, 1}, .y = {0, 0}},
                                         {.label = "dots", .x = {1, 2}, .y = {1, 2}, .mark = cw::io::Mark::points}}};
    CHECK(cw::io::chart_text(chart, plain) == "height\n"
                                              "  2 ┤                                  o\n"
                                              "    │\n"
                                              "    │\n"
                                              "  1 ┤                 o\n"
                                              "    │\n"
                                              "    │\n"
                                              "  0 ┤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠄\n"
                                              "    └┬────────────────┬────────────────┬\n"
                                              "     0                1                2\n"
                                              "                    time\n"
                                              "     ⠤⠤ flat   oo dots\n");
}

TEST_CASE("whole numbers are evenly spaced in a chart") {
    cw::io::Series diagonal{.mark = cw::io::Mark::points};
    for (int i = 0; i <= 50; ++i) {
        diagonal.y.push_back(i);
    }
    const std::string text = cw::io::chart_text({.series = {diagonal}}, {.columns = 40, .colour = false});
    CHECK(occurrences(text, "⢀⠔⠁") == 12); // 3 to 6, 7 to 10, and so on.
}

TEST_CASE("a chart has logarithmic axes, error bars and bands") {
    const cw::io::Series few{
        .x = {0, 1, 10, 100}, .y = {5, 50, 10, 2}, .mark = cw::io::Mark::points, .errors = {1, 40, 0, 8}};
    CHECK(cw::io::chart_text({.series = {few}, .log_x = true, .log_y = true}, plain) ==
          "100 ┤┬\n"
          "    │●\n"
          "    ││\n"
          " 10 ┤┴                ●                ┬\n"
          "    │                                  │\n"
          "    │                                  ●\n"
          "  1 ┤                                  │\n"
          "    └┬────┬──────┬────┬────┬──────┬────┬\n"
          "     1    2      5    10   20     50 100\n");
    const cw::io::Series many{.y = std::vector<double>(31, 0.0), .errors = std::vector<double>(31, 1.0)};
    const std::string band = cw::io::chart_text({.series = {many}}, plain);
    CHECK(occurrences(band, picture::repeat("░", 31)) == 6); // every row but the line's
}

TEST_CASE("text keeps within the terminal, whatever the labels and numbers") {
    std::size_t turn = 0;
    for (const double a : awkward_numbers) {
        for (const double b : awkward_numbers) {
            const std::string label = awkward_labels[++turn % awkward_labels.size()].substr(0, 100);
            const cw::io::Terminal terminal{
                .columns = turn % 3 == 0 ? 32 : 71, .chart_rows = 6, .colour = turn % 2 == 0};
            const auto most = static_cast<std::size_t>(terminal.columns);
            cw::Grid<double> grid(3, static_cast<std::int64_t>(turn * turn % 97), a);
            std::fill(grid.begin(), grid.begin() + grid.cols(), b);
            const cw::io::HeatMapOptions options{.title = label,
                                                 .x_label = label,
                                                 .y_label = label,
                                                 .value_label = label,
                                                 .letters = cw::Grid<char>(grid.extent(), '\x1b')};
            CHECK(widest_line(cw::io::heat_map_text(grid, options, terminal)) <= most);
            CHECK(widest_line(cw::io::policy_text(grid, cw::Grid<cw::Direction>(grid.extent()), options, terminal)) <=
                  most);
            const cw::io::Series series{.label = label,
                                        .x = {a, b},
                                        .y = {b, a},
                                        .mark = turn % 7 < 3 ? cw::io::Mark::line : cw::io::Mark::points};
            const std::string chart = cw::io::chart_text({label, label, label, {series, series}}, terminal);
            CHECK(widest_line(chart) <= most);
            CHECK(occurrences(chart, "┤") + occurrences(chart, "│") <= 6);
            const cw::io::Series bars{.x = {a, b}, .y = {b, a}, .errors = {0, std::abs(b)}};
            CHECK(widest_line(
                      cw::io::chart_text({.series = {bars}, .log_x = true, .log_y = turn % 5 != 0}, terminal)) <= most);
        }
    }
    CHECK_FAILS(cw::io::chart_text({}, {.columns = 5}), std::invalid_argument, "columns must be from 32");
}

#ifdef __linux__
namespace {

/// Sets an environment variable, and puts it back.
class Variable {
public:
    Variable(const char* name, const char* value) : name_(name) {
        if (const char* old = std::getenv(name)) {
            old_ = old;
        }
        setenv(name, value, 1);
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { static_cast<void>(old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_)); }

private:
    const char* name_;
    std::optional<std::string> old_;
};

/// The defaults while stdout is `descriptor`.
cw::io::Terminal terminal_on(int descriptor) {
    std::fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(descriptor, STDOUT_FILENO);
    const cw::io::Terminal terminal;
    dup2(saved, STDOUT_FILENO);
    close(saved);
    return terminal;
}

} // namespace

TEST_CASE("colour is for a capable terminal whose user has not declined it") {
    const Variable term("TERM", "xterm");
    const Variable no_colour("NO_COLOR", "");
    const Variable columns("COLUMNS", "55");
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    CHECK(!terminal_on(ends[1]).colour);
    CHECK(terminal_on(ends[1]).columns == 55);

    const int pty = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(pty >= 0);
    const winsize size{30, 123, 0, 0};
    ioctl(pty, TIOCSWINSZ, &size);
    CHECK(terminal_on(pty).colour);
    CHECK(terminal_on(pty).columns == 123);
    for (const auto& [name, value] : {std::pair("NO_COLOR", "1"), std::pair("TERM", "dumb")}) {
        const Variable declined(name, value);
        CHECK(!terminal_on(pty).colour);
    }
    for (const int descriptor : {ends[0], ends[1], pty}) {
        close(descriptor);
    }
}
#endif
