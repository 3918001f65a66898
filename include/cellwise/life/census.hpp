// A soup search: runs random patterns until they settle, and counts the objects that they leave.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/detail/team.hpp>
#include <cellwise/execution/kernel.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/execution/threads.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/life/detail/analysis/object_tally.hpp>
#include <cellwise/life/detail/analysis/soup_runner.hpp>
#include <cellwise/life/detail/hashlife/checks.hpp>
#include <cellwise/life/rule.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/random/stream.hpp>

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::life {

/// Which soups `census` runs, and how.
struct CensusOptions {
    std::uint64_t soups = 1;
    /// Soup i is `soup(extent, rng, density)`, where `rng` is `Stream(seed, i)`.
    std::uint64_t seed = 0;
    /// The number of the first soup.
    std::uint64_t first_soup = 0;
    Extent extent = {16, 16};
    double density = 0.5;
    /// A soup that has not settled by then is listed as unsettled. The longest-lived ones known take about 50,000.
    std::uint64_t max_generations = 60'000;
    /// Neither of these changes the result.
    Threads threads{};
    Kernel kernel = best_kernel();
    /// Counts soups.
    OnProgress on_progress{};
};

/// What soups `first_soup` to `first_soup + soups - 1` left: each of those, and no others.
struct Census {
    struct Entry {
        std::string apgcode;
        std::uint64_t count = 0;
        /// The lowest number of a soup that leaves it.
        std::uint64_t soup = 0;

        friend bool operator==(const Entry&, const Entry&) = default;
    };

    /// The commonest first, and then in the order of their codes.
    std::vector<Entry> objects;
    /// The numbers of the soups that did not settle, in order. None of their objects is counted.
    std::vector<std::uint64_t> unsettled;
    std::uint64_t first_soup = 0;
    std::uint64_t soups = 0;
    /// Whether `on_progress` stopped the search short of the soups asked for.
    bool stopped = false;

    /// What was searched, as it was given.
    Rule rule;
    std::uint64_t seed = 0;
    Extent extent;
    double density = 0;
    std::uint64_t max_generations = 0;

    /// Adds the range just before or just after this one. The result is exactly that of one search over both. Throws
    /// `std::invalid_argument`, and changes nothing, if the searches differ, or if the ranges overlap or leave a gap.
    void merge(const Census& other);

    friend bool operator==(const Census&, const Census&) = default;
};

namespace detail {

inline std::vector<Census::Entry> commonest_first(const SightingsByCode& objects) {
    std::vector<Census::Entry> entries;
    for (const auto& [apgcode, seen] : objects) {
        entries.push_back({apgcode, seen.count, seen.first_soup});
    }
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
        return a.count != b.count ? a.count > b.count : a.apgcode < b.apgcode;
    });
    return entries;
}

inline std::string search_text(const Census& found) {
    return message({found.extent, " soups of density ", found.density, " from seed ", found.seed, ", under ",
                    found.rule, " for ", found.max_generations, " generations"});
}

/// Runs ranges of soups. From one range to the next it keeps its threads, and the clusters that it has named.
class SoupSearch {
public:
    /// Checks the options, which must outlive it.
    template <std::convertible_to<Rule> R>
    SoupSearch(R rule, const CensusOptions& options)
        : rule_(std::move(rule)), options_(options), team_(checked_team_size(rule_, options)), workers_(team_.size()),
          make_runner_([this] {
              return SoupRunner(std::type_identity<R>{}, rule_, options_.kernel, options_.max_generations);
          }) {}

    Census run(std::uint64_t first, std::uint64_t soups, const OnProgress& on_progress) {
        std::atomic<std::uint64_t> next = 0;
        std::atomic<std::uint64_t> done = 0;
        std::atomic<bool> stopping = false;
        // A soup that has been taken is always finished, so a stopped search has no gaps.
        team_.run([&](std::size_t member) {
            for (std::uint64_t index = 0; !stopping && !team_.failed() && (index = next++) < soups;) {
                run_soup(member, first + index);
                const std::uint64_t so_far = ++done;
                if (member == 0 && so_far < soups && !report(on_progress, {so_far, soups})) {
                    stopping = true;
                }
            }
        });
        if (!stopping) {
            report(on_progress, {done, soups});
        }
        Census found{{},
                     {},
                     first,
                     done,
                     done < soups,
                     rule_,
                     options_.seed,
                     options_.extent,
                     options_.density,
                     options_.max_generations};
        collect(found);
        return found;
    }

private:
    struct Worker {
        explicit Worker(const SoupSearch& search) : runner(search.make_runner_()), tally(search.rule_, objects) {}

        SightingsByCode objects;
        std::vector<std::uint64_t> unsettled;
        SoupRunner runner;
        ObjectTally tally;
    };

    static std::size_t checked_team_size(const Rule& rule, const CensusOptions& options) {
        hashlife::check_rule(rule);
        checked_extent(options.extent);
        checked_probability(options.density, "the density of a soup");
        if (options.soups > ~options.first_soup) {
            fail({"the numbers of ", options.soups, " soups from ", options.first_soup, " do not fit in 64 bits"});
        }
        checked_kernel(options.kernel);
        return static_cast<std::size_t>(std::min<std::uint64_t>(options.threads.count(), options.soups));
    }

    void run_soup(std::size_t member, std::uint64_t number) {
        std::unique_ptr<Worker>& worker = workers_[member];
        if (!worker) {
            worker = std::make_unique<Worker>(*this);
        }
        Stream rng(options_.seed, number);
        if (!worker->runner.run(soup(options_.extent, rng, options_.density),
                                [&](std::span<const Position> cluster) { worker->tally.add(cluster, number); })) {
            worker->unsettled.push_back(number);
        }
    }

    /// Moves the workers' counts to `found`. Their entries stay, since the tallies point to them.
    void collect(Census& found) {
        SightingsByCode all;
        for (const std::unique_ptr<Worker>& worker : workers_) {
            if (!worker) {
                continue;
            }
            for (auto& [apgcode, seen] : worker->objects) {
                if (seen.count > 0) {
                    all[apgcode].add(std::exchange(seen, {}));
                }
            }
            found.unsettled.insert(found.unsettled.end(), worker->unsettled.begin(), worker->unsettled.end());
            worker->unsettled.clear();
        }
        found.objects = commonest_first(all);
        std::sort(found.unsettled.begin(), found.unsettled.end());
    }

    Rule rule_;
    const CensusOptions& options_;
    Team team_;
    std::vector<std::unique_ptr<Worker>> workers_; // each made by its own thread
    std::function<SoupRunner()> make_runner_;
};

} // namespace detail

inline void Census::merge(const Census& other) {
    if (detail::search_text(other) != detail::search_text(*this)) {
        detail::fail(
            {"a census of ", detail::search_text(other), " cannot be merged into one of ", detail::search_text(*this)});
    }
    const bool follows = other.first_soup == first_soup + soups;
    if (!follows && other.first_soup + other.soups != first_soup) {
        detail::fail({"the ", other.soups, " soups from number ", other.first_soup, " do not adjoin the ", soups,
                      " from number ", first_soup});
    }
    Census both = follows ? *this : other;
    const Census& later = follows ? other : *this;
    detail::SightingsByCode all;
    for (const Census* part : {&std::as_const(both), &later}) {
        for (const Entry& entry : part->objects) {
            all[entry.apgcode].add({entry.count, entry.soup});
        }
    }
    both.objects = detail::commonest_first(all);
    both.unsettled.insert(both.unsettled.end(), later.unsettled.begin(), later.unsettled.end());
    std::sort(both.unsettled.begin(), both.unsettled.end());
    both.soups += later.soups;
    both.stopped = later.stopped;
    *this = std::move(both);
}

/// Runs each soup on the plane until it settles, and counts its objects as `identify` lists them. Throws
/// `std::invalid_argument` for a B0 rule, a bad extent, density or kernel, or soup numbers past 2^64 - 2.
template <std::convertible_to<Rule> R>
[[nodiscard]] Census census(R rule, const CensusOptions& options) {
    return detail::SoupSearch(std::move(rule), options).run(options.first_soup, options.soups, options.on_progress);
}

} // namespace cellwise::life
