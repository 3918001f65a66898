// Runs a plane until its pattern has settled, and finds the generation at which it did.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/life/detail/analysis/ash.hpp>
#include <cellwise/life/detail/analysis/cell_list.hpp>
#include <cellwise/life/plane.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace cellwise::life::detail {

/// The greatest p for which the last p values equal the p before them, or 0. It is the Z-algorithm, run backwards.
inline std::size_t longest_repeat(const std::vector<std::uint64_t>& values) {
    const auto back = values.rbegin();
    const auto size = static_cast<std::ptrdiff_t>(values.size());
    std::vector<std::ptrdiff_t> storage(values.size() / 2 + 1);
    const auto matched = storage.begin(); // how many values agree with those p before them, counted from the end
    std::ptrdiff_t longest = 0;
    for (std::ptrdiff_t p = 1, best = 0; p <= size / 2; ++p) {
        std::ptrdiff_t length = std::max<std::ptrdiff_t>((std::min)(matched[p - best], best + matched[best] - p), 0);
        while (p + length < size && back[length] == back[p + length]) {
            ++length;
        }
        matched[p] = length;
        best = p + length > best + matched[best] ? p : best;
        longest = length >= p ? p : longest;
    }
    return static_cast<std::size_t>(longest);
}

/// Watches the population, which is cheap, and from time to time tries the proof, which is not.
class SettlingRun {
public:
    SettlingRun(Plane& plane, AshSeparator& ash, std::uint64_t max_generations, const OnProgress& on_progress)
        : plane_(plane), ash_(ash), max_generations_(max_generations), on_progress_(on_progress) {}

    /// Returns whether the separator has proved the plane's present generation settled. It gives up at either limit.
    bool run(std::uint64_t max_population) {
        for (;; plane_.advance(1)) {
            const std::uint64_t done = populations_.size();
            populations_.push_back(plane_.population());
            if (populations_.back() > max_population) {
                return false;
            }
            if (done >= next_try_ || done == max_generations_) {
                next_try_ = done + done / try_spacing + 1;
                if (try_proof()) {
                    return true;
                }
            }
            if (done == max_generations_ || !go_on()) {
                return false;
            }
        }
    }

    [[nodiscard]] bool stopped() const { return stopped_; }

    /// Takes the objects that the run ended with, and runs them backwards. Returns the first generation from which the
    /// run's population was always theirs. The pattern cannot have settled before that.
    [[nodiscard]] std::size_t first_ash_population(const std::vector<Periodic>& objects, const CellRule& rule) const {
        std::map<std::size_t, std::vector<std::uint64_t>> by_period; // the population in each phase
        LabelledCells run;
        for (const Periodic& object : objects) {
            const auto period = static_cast<std::size_t>(object.period);
            run.start(object.cells);
            for (std::uint64_t& population : by_period.try_emplace(period, period).first->second) {
                population += run.cells().size();
                run.step(rule);
            }
        }
        std::size_t first = populations_.size() - 1;
        for (std::size_t back = 1; first > 0; --first, ++back) {
            std::uint64_t expected = 0;
            for (const auto& [period, populations] : by_period) {
                expected += populations[(period - back % period) % period];
            }
            if (populations_[first - 1] != expected) {
                break;
            }
        }
        return first;
    }

private:
    /// The wait between tries is the generations so far divided by this, so the tries' total cost is a geometric
    /// series.
    static constexpr std::size_t try_spacing = 4;
    /// Oscillators of several periods may never repeat together. So unless the population is growing, a try always runs
    /// for the generations so far divided by this, which costs less than the plane's run does.
    static constexpr std::size_t blind_try_divisor = 32;

    bool go_on() {
        stopped_ = stopped_ || !report(on_progress_, {populations_.size() - 1, max_generations_});
        return !stopped_;
    }

    /// Whether every population in the last quarter of the run is above every one in the second quarter.
    [[nodiscard]] bool is_growing() const {
        const auto quarter = std::ssize(populations_) / 4;
        return quarter > 0 && *std::min_element(populations_.end() - quarter, populations_.end()) >
                                  *std::max_element(populations_.begin() + quarter, populations_.begin() + 2 * quarter);
    }

    /// If the population has been repeating, the try may run for as long as that repeat, while it keeps to it.
    bool try_proof() {
        const std::size_t done = populations_.size() - 1;
        const std::size_t repeat = longest_repeat(populations_);
        const std::size_t blind = is_growing() ? 0 : done / blind_try_divisor + 1;
        const auto length = static_cast<std::int64_t>((std::max)(repeat, blind));
        const std::int64_t warm_up = (std::min)(length, longest_warm_up);
        const auto watcher = [&](std::int64_t generation, std::size_t population) {
            const auto ahead = static_cast<std::size_t>(warm_up + generation);
            if (std::cmp_greater(generation, blind) && population != populations_[done - repeat + ahead % repeat]) {
                next_try_ = std::max<std::uint64_t>(next_try_, done + ahead);
                return false;
            }
            return go_on();
        };
        if (length == 0 || !ash_.separate(plane_.pattern().cells(), length, warm_up, watcher)) {
            return false;
        }
        for (std::int64_t i = 0; i < warm_up; ++i) {
            plane_.advance(1);
            populations_.push_back(plane_.population());
        }
        return true;
    }

    Plane& plane_;
    AshSeparator& ash_;
    std::uint64_t max_generations_;
    const OnProgress& on_progress_;
    std::vector<std::uint64_t> populations_;
    std::uint64_t next_try_ = 0;
    bool stopped_ = false;
};

/// A pattern is `cells` now, and is `objects` after `span` generations. Returns the fewest generations after which it
/// is always what those objects would be if they had been there from the start.
inline std::int64_t generations_to_settle(const CellList& cells, std::int64_t span,
                                          const std::vector<Periodic>& objects, std::int64_t proof_length,
                                          const CellRule& rule) {
    LabelledCells real;
    real.start(cells);
    std::vector<LabelledCells> alone(objects.size());
    for (std::size_t i = 0; i < objects.size(); ++i) {
        alone[i].start(objects[i].after(-span, rule));
    }
    std::int64_t settled = 0;
    AshSeparator ash(rule);
    for (std::int64_t done = 0; done < span; ++done, real.step(rule)) {
        CellList expected;
        for (LabelledCells& object : alone) {
            expected.insert(expected.end(), object.cells().begin(), object.cells().end());
            object.step(rule);
        }
        std::sort(expected.begin(), expected.end());
        if (expected != real.cells()) {
            settled = done + 1;
        } else if (std::has_single_bit(static_cast<std::uint64_t>(done + 1 - settled)) &&
                   ash.separate(expected, proof_length)) {
            break; // Otherwise a passing spaceship might yet disturb something that then recovers.
        }
    }
    return settled;
}

} // namespace cellwise::life::detail
