// A rule of any family, as a value.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/life/automaton.hpp>
#include <cellwise/life/detail/rules/colours.hpp>
#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/notations.hpp>
#include <cellwise/life/detail/rules/tabulate.hpp>
#include <cellwise/life/rule.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::life {

class AnyRule;

/// Describes a functor that is to become an `AnyRule`.
struct RuleOptions {
    /// From 2 to 256. Cells are in states 0 to `states` - 1.
    int states = 2;
    /// The farthest row or column that it reads, from 1 to 500.
    int radius = 1;
    /// For pattern files: a letter, and then letters, digits, `_`, `-` and `+`. It must not be a notation, as `W30` is.
    /// A rule that has a notation needs no name.
    std::string name{};
    /// For pictures: 0xRRGGBB for each state, or none.
    std::vector<std::uint32_t> colours{};
};

namespace detail {

struct RuleAccess;

/// Keeps the constructor for functors from competing with the copy constructor, or with the one for a `LifeRule`.
template <class F>
concept OtherFunctor = !std::same_as<F, AnyRule> && !LifeRule<F>;

inline void check_options(const RuleOptions& options) {
    if (options.states < 2 || options.states > most_states) {
        fail({"a rule must have from 2 to ", most_states, " states, not ", options.states});
    }
    if (options.radius < 1 || options.radius > largest_radius) {
        fail({"a rule's radius must be from 1 to ", largest_radius, ", not ", options.radius});
    }
    if (!options.colours.empty() && options.colours.size() != static_cast<std::size_t>(options.states)) {
        fail({"a rule of ", options.states, " states needs as many colours, not ", options.colours.size()});
    }
    constexpr std::string_view allowed = "0123456789_-+abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::string& name = options.name;
    if (name.find_first_not_of(allowed) != std::string::npos || (!name.empty() && !RuleCursor(name).sees_letter(0))) {
        RuleCursor(name).refuse("not a name", ": that is a letter, and then letters, digits, _, - and +");
    }
    if (!name.empty() && is_notation(name)) {
        RuleCursor(name).refuse("not a name", ": a pattern file would read it as a notation");
    }
}

template <class F>
RuleData rule_of_functor(F functor, const RuleOptions& options) {
    check_options(options);
    const auto& [states, radius, name, colours] = options;
    std::optional<TwoStateTable> table;
    if constexpr (NeighbourhoodRule<const F, std::uint8_t>) {
        table = radius == 1 && states <= most_tabulated_states ? as_generations(functor, states) : std::nullopt;
        if (!table) {
            try_out(functor, states, radius);
            return {name.empty() ? "Unnamed" : name, states, radius, colours,
                    RuleFunction(std::move(functor), states, radius)};
        }
    } else {
        if (states != 2 || radius != 1) {
            fail({"a functor of Neighbourhood<bool> has two states and radius 1; take Neighbourhood<std::uint8_t>"});
        }
        table = Probe<bool>(states, radius).table(functor);
    }
    return {name.empty() ? table_text(*table, states) : name, states, radius, colours, *table};
}

} // namespace detail

/// A cellular automaton with up to 256 states, for `Stepper`, `Plane`, pattern files and pictures. Copies share their
/// data, and may be used from several threads.
class AnyRule {
public:
    /// Conway's rule.
    AnyRule() : AnyRule(Rule{}) {}

    /// A Life-like rule.
    template <LifeRule R>
    AnyRule(R rule) : AnyRule(detail::rule_of_table(detail::table_of(Rule(std::move(rule))), 2)) {}

    /// A functor for `life::step`, whose answer depends only on the states of the cells. It is called here, and unless
    /// it turns out to have a notation, a copy is called in every generation, perhaps from several threads at once.
    /// Throws `std::invalid_argument` for bad options, and `std::out_of_range`, here or in a run, if the functor
    /// returns a state that it does not have. That is also thrown here if it is seen to look beyond its radius.
    template <detail::OtherFunctor F>
        requires NeighbourhoodRule<const F, std::uint8_t> || NeighbourhoodRule<const F, bool>
    AnyRule(F functor, const RuleOptions& options = {})
        : AnyRule(detail::rule_of_functor(std::move(functor), options)) {}

    // Moving copies, so that a rule that has been moved from still works.
    AnyRule(const AnyRule&) = default;
    AnyRule(AnyRule&& other) noexcept { *this = other; }
    AnyRule& operator=(const AnyRule&) = default;
    AnyRule& operator=(AnyRule&& other) noexcept { return *this = other; }
    ~AnyRule() = default;

    /// Reads all that `Rule::parse` does, and `B2-a/S12`, `B2/S34H`, `B13/S012V`, `MAP...`, `W30`, `345/2/4`,
    /// `B2/S345/C4`, `R5,C0,M1,S34..58,B34..45,NM`, `LifeHistory` and `WireWorld`. Throws `std::invalid_argument`,
    /// which gives the column of a mistake. `io::find_rule` also looks for rule files.
    static AnyRule parse(std::string_view text) { return AnyRule(detail::read_any_notation(text)); }

    /// From 2 to 256.
    [[nodiscard]] int state_count() const { return data_->states; }

    /// The farthest row or column that a cell's next state depends on.
    [[nodiscard]] int radius() const { return data_->radius; }

    /// 0xRRGGBB for each state: the rule's own, or else yellow on near-black with higher states fading to blue.
    [[nodiscard]] std::vector<std::uint32_t> colours() const {
        return data_->colours.empty() ? detail::default_colours(data_->states) : data_->colours;
    }

    /// The same rule as a `Rule`, if it is one.
    [[nodiscard]] std::optional<Rule> life_like() const {
        const detail::TwoStateTable* table = detail::two_state_table(*data_);
        return table != nullptr ? detail::totalistic(*table) : std::nullopt;
    }

    /// The next state of one cell. With this `life::step` runs the rule under any boundary, though slowly.
    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const { return next_state(*data_, cells); }

    /// Equal rules give the same cells. Names and colours do not count. Two functors or rule files may give the same
    /// cells and still be unequal.
    bool operator==(const AnyRule& other) const {
        return data_ == other.data_ || (data_->states == other.data_->states && data_->form == other.data_->form);
    }

private:
    friend detail::RuleAccess;
    explicit AnyRule(detail::RuleData data)
        : data_(std::make_shared<const detail::RuleData>(detail::in_fastest_form(std::move(data)))) {}

    std::shared_ptr<const detail::RuleData> data_;
};

namespace detail {

struct RuleAccess {
    /// It lasts as long as any copy of `rule`.
    static const RuleData& data(const AnyRule& rule) { return *rule.data_; }
    static AnyRule from_data(RuleData data) { return AnyRule(std::move(data)); }
};

} // namespace detail

/// The rule's name, or else its notation as Golly writes it. This is a template so that a `LifeRule`, which converts to
/// both `Rule` and `AnyRule`, has only one `to_string`.
template <std::same_as<AnyRule> R>
std::string to_string(const R& rule) {
    return detail::RuleAccess::data(rule).name;
}

} // namespace cellwise::life
