// Each job at its usual size and at ten times that. Where cost grows in proportion, rates and bytes an item stay level.
#include "support/bench.hpp"
#include "support/mdp_models.hpp"

#include <cellwise/cellwise.hpp>
#include <cellwise/io/lake_file.hpp>
#include <cellwise/io/model_file.hpp>
#include <cellwise/io/pattern_file.hpp>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>

namespace cw = cellwise;
namespace mdp = cellwise::mdp;

namespace {

using Job = std::function<void()>;
using Prepare = std::function<Job(std::size_t items)>;

/// `prepare` makes the input, which is neither timed nor counted.
void add_job(const std::string& name, std::size_t items, const Prepare& prepare) {
    const auto run = [=](benchmark::State& state) {
        const Job job = prepare(items);
        while (state.KeepRunning()) {
            const double peak = bench::peak_bytes([&] {
                const auto start = std::chrono::steady_clock::now();
                job();
                state.SetIterationTime(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            });
            state.counters["peak_MB"] = peak / 1e6;
            state.counters["bytes_an_item"] = peak / static_cast<double>(items);
        }
        state.SetItemsProcessed(static_cast<std::int64_t>(items));
    };
    bench::add_manual(name, run)->Repetitions(3);
}

void add_pair(const std::string& name, std::size_t items, const Prepare& prepare) {
    add_job(name + "/1x", items, prepare);
    add_job(name + "/10x", 10 * items, prepare);
    bench::compare(name + ", the rate at ten times the size", name + "/10x", name + "/1x");
}

std::size_t side_for(std::size_t cells) { return static_cast<std::size_t>(std::lround(std::sqrt(cells))); }

cw::BitGrid soup_of(std::size_t cells) {
    cw::Stream rng(1);
    const auto side = static_cast<std::int64_t>(side_for(cells));
    return cw::life::soup({side, side}, rng);
}

std::string written(std::size_t cells, cw::io::PatternFormat format) {
    return cw::io::format_pattern({.pattern = cw::life::Pattern(soup_of(cells))}, {format});
}

std::string life_105(std::size_t cells) {
    const cw::BitGrid board = soup_of(cells);
    std::string text = "#Life 1.05\n#P 0 0\n";
    for (const cw::Position p : board.extent().positions()) {
        text += board[p] ? '*' : '.';
        text += p.col + 1 == board.cols() ? "\n" : "";
    }
    return text;
}

std::string life_106(std::size_t cells) {
    std::string text = "#Life 1.06\n";
    for (const cw::Position p : cw::life::Pattern(soup_of(cells)).cells()) {
        text += std::to_string(p.col) + " " + std::to_string(p.row) + "\n";
    }
    return text;
}

std::string json_of(std::size_t outcomes) {
    const std::size_t states = outcomes / 2;
    std::string text = "[";
    for (std::size_t state = 0; state < states; ++state) {
        text += state == 0 ? "[[" : ",[[";
        text += "[0.25," + std::to_string(state * 7 % states) + ",1.5,false],[0.75,0,0,true]]]";
    }
    return text + "]";
}

template <class Write, class Read>
void add_reader(const std::string& name, std::size_t items, const Write& write, const Read& read) {
    add_pair("read/" + name, items,
             [=](std::size_t count) { return [read, text = write(count)] { benchmark::DoNotOptimize(read(text)); }; });
}

void define_readers() {
    using enum cw::io::PatternFormat;
    const auto pattern = [](const std::string& text) { return cw::io::parse_pattern(text); };
    const auto model = [](const std::string& text) { return cw::io::parse_model(text); };
    add_reader("rle", 4'000'000, [](std::size_t cells) { return written(cells, rle); }, pattern);
    add_reader("plaintext", 4'000'000, [](std::size_t cells) { return written(cells, plaintext); }, pattern);
    add_reader("macrocell", 4'000'000, [](std::size_t cells) { return written(cells, macrocell); }, pattern);
    add_reader("life_105", 1'000'000, life_105, pattern);
    add_reader("life_106", 1'000'000, life_106, pattern);
    add_reader(
        "csv", 200'000, [](std::size_t rows) { return cw::io::format_model_csv(bench::RandomModel{rows / 100}); },
        model);
    add_reader("json", 200'000, json_of, model);
    const auto lake = [](std::size_t tiles) {
        std::string text;
        for (std::size_t row = 0; row < side_for(tiles); ++row) {
            text += (row == 0 ? "SG" : "FH") + std::string(side_for(tiles) - 2, 'F') + "\n";
        }
        return text;
    };
    add_reader("lake", 1'000'000, lake, [](const std::string& text) { return cw::io::parse_lake(text); });
}

void prove(const auto& model) {
    bench::require_same(mdp::solve(model, {.gamma = 0.99, .epsilon = 1e-6}).converged, "a proof");
}

} // namespace

void bench::define() {
    define_readers();
    add_pair("stepper", std::size_t{4096} * 4096, [](std::size_t cells) {
        return [start = soup_of(cells)] {
            cw::BitGrid board = start;
            cw::life::Stepper().advance(board, 1000);
        };
    });
    add_pair("plane", std::size_t{4096} * 4096, [](std::size_t cells) {
        return [start = soup_of(cells)] { cw::life::Plane(cw::life::Conway{}, start).advance(128); };
    });
    add_pair("walks", 200'000, [](std::size_t walks) {
        return [walks] {
            const cw::walk::Walker trainer({40, 46}, {20, 23}, {}, {}, {.catch_probability = 0.15});
            benchmark::DoNotOptimize(cw::walk::simulate(trainer, {.walks = walks, .steps = 250}, cw::walk::Catches{}));
        };
    });
    // An item is a transition, and then a tile.
    add_pair("pack_table", 10'000'000, [](std::size_t transitions) {
        return [=] { benchmark::DoNotOptimize(mdp::TabularModel(RandomModel{transitions / 100})); };
    });
    add_pair("solve_table", 10'000'000, [](std::size_t transitions) {
        return [table = mdp::TabularModel(RandomModel{transitions / 100})] { prove(table); };
    });
    add_pair("build_and_solve_lake", 900'000,
             [](std::size_t tiles) { return [=] { prove(random_lake(side_for(tiles))); }; });
}
