// The rules of Life and its relatives: a cell's fate depends on itself and on how many of its eight neighbours live.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/life/detail/rules/rule_names.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cellwise::life {

/// Any functor `(bool alive, int neighbours) -> bool` that says whether a cell lives next. The library asks it once
/// about each of the 18 cases, and keeps the answers.
template <class R>
concept LifeRule = requires(R& rule, bool alive, int neighbours) {
    { rule(alive, neighbours) } -> std::convertible_to<bool>;
};

/// B3/S23: a cell is born with three neighbours, and survives with two or three.
struct Conway {
    constexpr bool operator()(bool alive, int neighbours) const {
        return neighbours == 3 || (alive && neighbours == 2);
    }
};

/// Any of the 2^18 Life-like rules, as a value.
class Rule {
public:
    /// Conway's rule.
    constexpr Rule() = default;

    /// Tabulates `rule`, and passes on whatever that throws.
    template <LifeRule R>
        requires(!std::same_as<R, Rule>)
    constexpr Rule(R rule) : birth_(tabulate(rule, false)), survival_(tabulate(rule, true)) {}

    /// Reads `B36/S23`, `b36s23`, `S23/B36` or `23/36`, where a list of digits may be empty, or a well-known name such
    /// as `HighLife`. Throws `std::invalid_argument`, which names the family of a rule that is not Life-like, or the
    /// column of a mistake.
    static Rule parse(std::string_view text) {
        const detail::BirthSurvival counts = detail::read_life_like(detail::expand_rule_name(text));
        return Rule([&](bool alive, int neighbours) {
            return (alive ? counts.survival : counts.birth)[static_cast<std::size_t>(neighbours)] != 0;
        });
    }

    /// Bit n is set if a dead cell with n neighbours is born.
    [[nodiscard]] constexpr std::uint16_t birth() const { return birth_; }

    /// Bit n is set if a live cell with n neighbours survives.
    [[nodiscard]] constexpr std::uint16_t survival() const { return survival_; }

    /// Whether the cell lives next. False for a count outside 0 to 8.
    constexpr bool operator()(bool alive, int neighbours) const {
        return neighbours >= 0 && neighbours <= 8 && ((alive ? survival_ : birth_) >> neighbours & 1) != 0;
    }

    friend constexpr bool operator==(const Rule&, const Rule&) = default;

private:
    template <class R>
    static constexpr std::uint16_t tabulate(R& rule, bool alive) {
        unsigned mask = 0;
        for (int count = 0; count <= 8; ++count) {
            bool cell = alive; // Copies, since a functor may take its arguments by reference.
            int neighbours = count;
            mask |= static_cast<bool>(rule(cell, neighbours)) ? 1U << count : 0U;
        }
        return static_cast<std::uint16_t>(mask);
    }

    std::uint16_t birth_ = 1 << 3;
    std::uint16_t survival_ = 1 << 2 | 1 << 3;
};

/// The rule in the form `B36/S23`, which `Rule::parse` reads back.
inline std::string to_string(const Rule& rule) {
    std::string text;
    for (const bool alive : {false, true}) {
        text += alive ? "/S" : "B";
        for (int neighbours = 0; neighbours <= 8; ++neighbours) {
            if (rule(alive, neighbours)) {
                text += static_cast<char>('0' + neighbours);
            }
        }
    }
    return text;
}

} // namespace cellwise::life
