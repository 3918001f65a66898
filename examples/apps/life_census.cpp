// Runs random soups until they settle, and prints how often they leave each object.
#include "support/compiled/analysis.hpp"
#include "support/compiled/pattern_file.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"

#include <cellwise/life/apgcode.hpp>
#include <cellwise/life/soup.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cw = cellwise;

namespace {

/// Catagolue's word for what it cannot classify.
constexpr std::string_view unsettled_code = "PATHOLOGICAL";

volatile std::sig_atomic_t interrupted = 0;

void print_soup(cw::life::Rule rule, const cw::life::CensusOptions& options, std::uint64_t number) {
    cw::Stream rng(options.seed, number);
    cw::io::AnyPatternFile file;
    file.pattern = cw::life::Pattern(cw::life::soup(options.extent, rng, options.density));
    file.rule = rule;
    fmt::print("{}", compiled::format_pattern(file, {}));
}

/// The soups that did not settle get one row, in its place among the objects.
void print_csv(cw::life::Census found) {
    if (!found.unsettled.empty()) {
        const auto rarer = [&](const cw::life::Census::Entry& entry) { return entry.count < found.unsettled.size(); };
        found.objects.insert(std::find_if(found.objects.begin(), found.objects.end(), rarer),
                             {std::string(unsettled_code), found.unsettled.size(), found.unsettled.front()});
    }
    fmt::print("apgcode,count,name,soup\n");
    for (const auto& [apgcode, count, soup] : found.objects) {
        const std::string_view name = apgcode == unsettled_code        ? "soups that did not settle"
                                      : found.rule == cw::life::Rule() ? cw::life::common_name(apgcode)
                                                                       : "";
        fmt::print("{},{},{},{}\n", apgcode, count, name, soup);
    }
    support::flush_output();
}

void search(cw::life::Rule rule, cw::life::CensusOptions options) {
    // The first Ctrl-C ends the search and keeps its results. A second ends the program.
    std::signal(SIGINT, [](int) {
        interrupted = 1;
        std::signal(SIGINT, SIG_DFL);
    });
    support::ProgressLine line("soup");
    options.on_progress = [show = line.callback()](const cw::Progress& now) {
        return (!show || show(now)) && interrupted == 0;
    };
    const cw::life::Census found = compiled::census(rule, options);
    line.wipe();
    print_csv(found);
    if (!found.unsettled.empty()) {
        constexpr std::size_t most_listed = 100; // Under a rule that explodes, it is nearly every soup.
        const auto listed = std::span(found.unsettled).first(std::min(found.unsettled.size(), most_listed));
        fmt::print(stderr, "life_census: {} of {} soups did not settle: {}{}\n", found.unsettled.size(), found.soups,
                   fmt::join(listed, ", "), listed.size() < found.unsettled.size() ? ", ..." : "");
    }
    if (found.stopped) {
        throw std::runtime_error(fmt::format("interrupted after {} soups; --first-soup {} goes on from there",
                                             found.soups, found.first_soup + found.soups));
    }
}

} // namespace

int main(int argc, char** argv) {
    constexpr std::int64_t longest_side = 4096; // The ash of a larger soup takes gigabytes to split into objects.
    cw::life::CensusOptions options;
    std::int64_t side = options.extent.rows;
    std::optional<std::uint64_t> soups;
    std::optional<std::uint64_t> replay;
    std::optional<cw::life::Rule> rule;
    support::Program program("life_census", "Counts the objects that random soups leave, and prints them as CSV.");
    program.option("--soups", soups, support::count(), "How many to run, such as 1000 or 1e6");
    program.option("--seed", options.seed, support::count(), "The same seed gives the same soups");
    program.option("--rule", rule, support::Reader<cw::life::Rule>{"RULE", cw::life::Rule::parse},
                   "Such as B36/S23 or HighLife (default B3/S23)");
    program.option("--threads", options.threads, support::threads(), "They do not change the result");
    program.option("--first-soup", options.first_soup, support::count(), "The number of the first soup");
    program.option("--size", side, support::integer(1, longest_side), "The side of a soup");
    program.option("--density", options.density, support::probability(), "The chance that a cell starts alive");
    program.option("--generations", options.max_generations, support::count(0, std::uint64_t{1} << 62),
                   "A soup that takes longer to settle is reported");
    program.option("--replay", replay, support::count(), "Prints the soup of this number as RLE, and does not search");
    program.required_unless("--soups", "--replay");
    return program.run(argc, argv, [&] {
        options.extent = {side, side};
        if (replay) {
            print_soup(rule.value_or(cw::life::Rule()), options, *replay);
        } else {
            options.soups = *soups;
            search(rule.value_or(cw::life::Rule()), options);
        }
    });
}
