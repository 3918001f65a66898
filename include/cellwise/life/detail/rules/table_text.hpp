// From the notations of 3 x 3 rules to a table, and from a table to its simplest notation.
#pragma once

#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/rule_cursor.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>
#include <cellwise/life/detail/rules/two_state_table.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cellwise::life::detail {

/// One arrangement of `count` neighbours that has Hensel's letter number `letter`, as an index of a table.
constexpr unsigned hensel_example(std::size_t count, std::size_t letter) {
    constexpr std::array<std::array<unsigned, hensel_letters.size()>, 5> examples{{
        {0000},
        {0400, 0200},
        {0500, 0240, 0600, 0050, 0410, 0401},
        {0504, 0250, 0640, 0700, 0214, 0540, 0340, 0601, 0450, 0502},
        {0505, 0252, 0740, 0550, 0614, 0704, 0254, 0641, 0650, 0514, 0702, 0611, 0451},
    }};
    // From five neighbours up, a letter describes the dead ones.
    return count <= 4 ? examples[count][letter] : TwoStateTable::moore & ~examples[8 - count][letter];
}

/// The number of Hensel's letter for each index of a table whose centre is dead.
constexpr std::array<std::uint8_t, TwoStateTable::cases> hensel_letter_numbers() {
    std::array<std::uint8_t, TwoStateTable::cases> numbers{};
    for (std::size_t count = 1; count < 8; ++count) {
        for (std::size_t letter = 0; letter < letters_for_count[count]; ++letter) {
            unsigned cells = hensel_example(count, letter);
            for (int image = 0; image < 8; ++image) { // Two mirrors in turn reach all eight symmetries.
                cells = image % 2 == 0 ? mirrored_cells(cells) : transposed_cells(cells);
                numbers[cells] = static_cast<std::uint8_t>(letter);
            }
        }
    }
    return numbers;
}

inline TwoStateTable table_of(const BirthSurvival& rule) {
    const unsigned neighbours = rule.neighbourhood == 'h'   ? TwoStateTable::hexagonal
                                : rule.neighbourhood == 'v' ? TwoStateTable::von_neumann
                                                            : TwoStateTable::moore;
    const auto letters = hensel_letter_numbers();
    return TwoStateTable::of([&](unsigned index) {
        const CountLetters& counts = (index & TwoStateTable::centre) != 0 ? rule.survival : rule.birth;
        const unsigned cells = index & neighbours;
        return (counts[static_cast<std::size_t>(std::popcount(cells))] >> letters[cells] & 1) != 0;
    });
}

inline constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The counts at which a cell of an isotropic rule lives next, with Hensel's letters where they are needed.
inline std::string hensel_text(const TwoStateTable& table, bool alive) {
    std::string text;
    for (std::size_t count = 0; count <= 8; ++count) {
        std::array<std::string, 2> letters; // those that die, and those that live
        for (std::size_t letter = 0; letter < (std::max)(letters_for_count[count], std::size_t{1}); ++letter) {
            std::string& list =
                letters[table[hensel_example(count, letter) | (alive ? TwoStateTable::centre : 0)] ? 1 : 0];
            list.insert(std::upper_bound(list.begin(), list.end(), hensel_letters[letter]), hensel_letters[letter]);
        }
        const auto& [die, live] = letters;
        if (!live.empty()) {
            text += static_cast<char>('0' + count);
            text += die.empty() ? "" : die.size() + 1 < live.size() ? "-" + die : live;
        }
    }
    return text;
}

inline std::string map_text(const TwoStateTable& table) {
    std::string text = "MAP";
    for (unsigned first = 0; first < TwoStateTable::cases; first += 6) {
        std::size_t digit = 0;
        for (unsigned index = first; index < first + 6; ++index) {
            digit = 2 * digit + (index < TwoStateTable::cases && table[index] ? 1 : 0);
        }
        text += base64_digits[digit];
    }
    return text;
}

/// The rule as Golly writes it: `B2-a/S12`, `B2/S34H`, `345/2/4`, or a MAP string if nothing shorter will do.
inline std::string table_text(const TwoStateTable& table, int states) {
    const std::string decay = states > 2 ? message({"/", states}) : "";
    const auto joined = [&](const TwoStateTable& isotropic, const char* suffix) {
        const std::string birth = hensel_text(isotropic, false);
        const std::string survival = hensel_text(isotropic, true);
        return states > 2 ? message({survival, "/", birth, decay, suffix})
                          : message({"B", birth, "/S", survival, suffix});
    };
    if (totalistic(table)) {
        return joined(table, "");
    }
    for (const unsigned neighbours : {TwoStateTable::von_neumann, TwoStateTable::hexagonal}) {
        if (const std::optional<Rule> counts = totalistic(table, neighbours)) {
            return joined(table_of(*counts), neighbours == TwoStateTable::hexagonal ? "H" : "V");
        }
    }
    return is_isotropic(table) ? joined(table, "") : map_text(table) + decay;
}

/// A rule that is named by its notation.
inline RuleData rule_of_table(const TwoStateTable& table, int states) {
    return {table_text(table, states), states, 1, {}, table};
}

/// Reads `MAP` and a table in base 64, whose length tells the neighbourhood. A number of states may follow.
inline RuleData read_map(RuleCursor text) {
    text.skip(std::size("MAP") - 1);
    const std::string_view all = text.rest().substr(0, text.rest().find(':'));
    // A slash is also a digit, so it starts the number of states only where a table could end.
    const auto ends_after = [&](std::size_t length) {
        const std::string_view tail = all.substr((std::min)(length, all.size()));
        return all.size() >= length &&
               (tail.empty() || (text.sees("=/", length) && tail.size() <= std::size("==/256")));
    };
    unsigned cells = 0;
    std::size_t length = 0;
    for (const unsigned neighbours : {TwoStateTable::moore, TwoStateTable::hexagonal, TwoStateTable::von_neumann}) {
        const std::size_t needed = (std::size_t{2} << std::popcount(neighbours)) / 6 + 1;
        if (cells == 0 && ends_after(needed)) {
            cells = neighbours | TwoStateTable::centre;
            length = needed;
        }
    }
    if (cells == 0) {
        text.malformed("a MAP rule has 86 digits, or 22 if it is hexagonal, or 6 for the von Neumann neighbourhood");
    }
    text.skip((std::min)(length, all.find_first_not_of(base64_digits)));
    if (all.find_first_not_of(base64_digits) < length) {
        text.malformed("expected a digit of base 64");
    }
    while (text.take("=") != 0) {
    }
    const int states = text.take("/") != 0 ? text.take_number("the number of states", 2, most_states) : 2;
    text.expect_end("MAPAAD//w");
    const TwoStateTable table = TwoStateTable::of([&](unsigned index) {
        std::size_t place = 0; // the index without the cells that are outside the neighbourhood
        for (unsigned cell = TwoStateTable::cases / 2; cell != 0; cell /= 2) {
            place = (cells & cell) == 0 ? place : 2 * place + ((index & cell) != 0 ? 1 : 0);
        }
        return (base64_digits.find(all[place / 6]) >> (5 - place % 6) & 1) != 0;
    });
    return rule_of_table(table, states);
}

/// Reads `W30`. As in Golly, each row is computed from the row above it and then stays, so the plane shows the history.
inline RuleData read_wolfram(RuleCursor text) {
    text.skip(1);
    const auto number = static_cast<unsigned>(text.take_number("a Wolfram rule", 0, 255));
    text.expect_end("W30");
    RuleData rule;
    rule.name = message({"W", number});
    rule.form = TwoStateTable::of(
        [&](unsigned index) { return (index & TwoStateTable::centre) != 0 || (number >> (index >> 6) & 1) != 0; });
    return rule;
}

} // namespace cellwise::life::detail
