// Tells what a pattern is, or what it becomes.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/execution/progress.hpp>
#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/detail/analysis/ash.hpp>
#include <cellwise/life/detail/analysis/objects.hpp>
#include <cellwise/life/detail/analysis/settling.hpp>
#include <cellwise/life/detail/analysis/wechsler.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/life/plane.hpp>
#include <cellwise/life/rule.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::life {

/// What a pattern is once it has settled.
enum class PatternKind : std::uint8_t {
    /// It did not settle within the limits. A gun or a puffer never does.
    unsettled,
    dies,
    still_life,
    oscillator,
    spaceship,
    /// Objects that move apart, such as ash and the gliders that leave it.
    mixed,
};

/// "still life", and so on.
constexpr std::string_view to_string(PatternKind kind) {
    switch (kind) {
    case PatternKind::dies: return "dies";
    case PatternKind::still_life: return "still life";
    case PatternKind::oscillator: return "oscillator";
    case PatternKind::spaceship: return "spaceship";
    case PatternKind::mixed: return "mixed";
    default: return "unsettled";
    }
}

/// A still life, an oscillator or a spaceship that cannot be split into smaller ones.
struct AshObject {
    Pattern pattern;
    std::string apgcode;
    std::uint64_t period = 0;
    /// How far it moves in one period.
    Offset displacement;

    friend bool operator==(const AshObject&, const AshObject&) = default;
};

/// What `identify` found. Of an unsettled pattern it has only `generation` and `stopped`.
struct Identity {
    PatternKind kind = PatternKind::unsettled;
    /// The first generation from which it only repeats. If it is unsettled, how many were run.
    std::uint64_t generation = 0;
    /// The fewest generations in which it repeats or, if it is mixed, in which all its objects do. 0 from 2^63 up.
    std::uint64_t period = 0;
    /// How far a spaceship moves in one period.
    Offset displacement;
    /// Of the whole, if that is a still life, an oscillator or a spaceship on the plane.
    std::string apgcode;
    /// On the plane, its objects as they are at `generation`, in the order of their first cells.
    std::vector<AshObject> objects;
    /// Whether `on_progress` ended the run.
    bool stopped = false;

    friend bool operator==(const Identity&, const Identity&) = default;
};

/// When `identify` gives up.
struct IdentifyOptions {
    /// On the plane, the generation at which the pattern settles, plus twice its period, is usually enough.
    std::uint64_t max_generations = 100'000;
    /// A pattern on the plane is unsettled once it has more live cells than this.
    std::uint64_t max_population = 1'000'000;
    /// Counts generations. It is not called while the objects are being split and named.
    OnProgress on_progress{};
    /// For the `Plane` that runs a pattern.
    PlaneOptions plane{};
};

namespace detail {

/// Anything with `Stepper`'s `advance(board, generations)`.
template <class S>
concept BoardStepper = requires(S& stepper, BitGrid& board, std::uint64_t count) { stepper.advance(board, count); };

/// `objects` are in the phase and the place that they have when the pattern has just settled.
inline Identity describe(std::vector<Periodic> objects, const CellRule& rule) {
    std::sort(objects.begin(), objects.end(), [](const auto& a, const auto& b) { return a.cells[0] < b.cells[0]; });
    Identity found;
    Periodic whole;
    for (const Periodic& object : objects) {
        const std::int64_t factor = object.period / std::gcd(whole.period, object.period);
        whole.period = whole.period > never / factor ? 0 : whole.period * factor;
        whole.cells.insert(whole.cells.end(), object.cells.begin(), object.cells.end());
        found.objects.push_back({Pattern(object.cells), apgcode_of(object, rule),
                                 static_cast<std::uint64_t>(object.period), object.displacement});
    }
    found.period = static_cast<std::uint64_t>(whole.period);
    const auto keeps_pace = [&](const Periodic& other) {
        return other.displacement * objects[0].period == objects[0].displacement * other.period;
    };
    if (objects.empty()) {
        found.kind = PatternKind::dies;
    } else if (!std::all_of(objects.begin(), objects.end(), keeps_pace)) {
        found.kind = PatternKind::mixed;
    } else {
        std::sort(whole.cells.begin(), whole.cells.end());
        found.displacement = whole.displacement = objects[0].displacement * (whole.period / objects[0].period);
        if (whole.period != 0) {
            found.apgcode = objects.size() == 1 ? found.objects[0].apgcode : apgcode_of(whole, rule);
        }
        found.kind = objects[0].displacement != Offset{} ? PatternKind::spaceship
                     : whole.period != 1                 ? PatternKind::oscillator
                                                         : PatternKind::still_life;
    }
    return found;
}

inline Identity identify_plane(Plane plane, const CellRule& rule, const IdentifyOptions& options) {
    const Plane start = plane;
    AshSeparator ash(rule);
    SettlingRun run(plane, ash, options.max_generations, options.on_progress);
    if (!run.run(options.max_population)) {
        Identity unsettled;
        unsettled.generation = plane.generation();
        unsettled.stopped = run.stopped();
        return unsettled;
    }
    std::vector<Periodic> objects;
    for (std::size_t i = 0; i < ash.tracks().size(); ++i) {
        for (Periodic& object : objects_of(ash.cluster(i), rule)) {
            objects.push_back(std::move(object));
        }
    }
    const std::uint64_t proved_at = plane.generation();
    const std::uint64_t earliest = run.first_ash_population(objects, rule);
    plane = start;
    plane.advance(earliest);
    const auto span = static_cast<std::int64_t>(proved_at - earliest);
    const std::int64_t later = generations_to_settle(plane.pattern().cells(), span, objects, ash.generations(), rule);
    for (Periodic& object : objects) {
        object.cells = object.after(later - span, rule);
    }
    Identity found = describe(std::move(objects), rule);
    found.generation = earliest + static_cast<std::uint64_t>(later);
    return found;
}

} // namespace detail

/// Runs `pattern` on the plane until it is proved to repeat for ever, as a whole or as objects that move apart. Throws
/// as `Plane` does, so `std::invalid_argument` for a B0 rule. It is a template so that only a file that calls it
/// compiles the kernels.
template <std::same_as<Rule> R = Rule>
[[nodiscard]] Identity identify(const Pattern& pattern, const std::type_identity_t<R>& rule = {},
                                const IdentifyOptions& options = {}) {
    return detail::identify_plane(Plane(rule, pattern, options.plane), detail::CellRule(rule), options);
}

/// The same under an `AnyRule`, or a functor that converts to one. Also throws `std::invalid_argument` unless it has
/// two states and a radius of 1.
template <std::convertible_to<AnyRule> R>
    requires(!LifeRule<R>)
[[nodiscard]] Identity identify(const Pattern& pattern, const R& rule, const IdentifyOptions& options = {}) {
    // The type depends on `R`, so that only a file that calls this compiles the kernels.
    const std::conditional_t<std::same_as<R, AnyRule>, const R&, const AnyRule> any = rule;
    const detail::TwoStateTable* table = detail::two_state_table(detail::RuleAccess::data(any));
    if (table == nullptr) {
        detail::fail({"only a rule of 2 states and radius 1 can be used to identify a pattern, but ", to_string(any),
                      " has ", any.state_count(), " states and radius ", any.radius()});
    }
    return detail::identify_plane(Plane(any, pattern, options.plane), detail::CellRule(*table), options);
}

/// Runs a copy of a bounded board until the whole of it repeats, by Brent's algorithm. That may need a
/// `max_generations` of three times the settling time or the period. A glider on a torus is an oscillator, and no
/// objects are listed.
template <class S>
    requires detail::BoardStepper<S>
[[nodiscard]] Identity identify(const BitGrid& board, S&& stepper, const IdentifyOptions& options = {}) {
    constexpr std::uint64_t one = 1;
    Identity found;
    BitGrid ahead = board;
    BitGrid behind = board;
    for (std::uint64_t saved_at = 0; found.period == 0;) {
        const std::uint64_t done = found.generation;
        found.stopped = !cellwise::detail::report(options.on_progress, {done, options.max_generations});
        if (found.stopped || done == options.max_generations) {
            return found;
        }
        stepper.advance(ahead, one);
        ++found.generation;
        if (ahead == behind) {
            found.period = found.generation - saved_at;
        } else if (found.generation > 2 * saved_at) {
            behind = ahead;
            saved_at = found.generation;
        }
    }
    ahead = behind = board;
    stepper.advance(ahead, found.period);
    for (found.generation = 0; ahead != behind; ++found.generation) {
        stepper.advance(ahead, one);
        stepper.advance(behind, one);
    }
    found.kind = found.period > 1          ? PatternKind::oscillator
                 : ahead.population() == 0 ? PatternKind::dies
                                           : PatternKind::still_life;
    return found;
}

} // namespace cellwise::life
