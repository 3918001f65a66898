// Tells which notation a rule is in, and reads B/S notation with all its extensions: Hensel's letters, a number of
// states for Generations, and a suffix for a hexagonal or von Neumann neighbourhood.
#pragma once

#include <cellwise/life/detail/rules/rule_cursor.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cellwise::life::detail {

/// A state is a byte.
inline constexpr int most_states = 256;

enum class Notation : std::uint8_t { birth_survival, map, larger_than_life, wolfram, name };

/// The first few characters decide.
inline Notation notation_of(const RuleCursor& text) {
    const auto letter_and_digit = [&](std::string_view letter) {
        return text.sees(letter) && text.sees(text.digits, 1);
    };
    const std::string_view all = text.rest();
    if (all.starts_with("MAP")) {
        return Notation::map;
    }
    if (letter_and_digit("r") || (text.sees(text.digits) && all.find(',') < all.find_first_of(":/"))) {
        return Notation::larger_than_life;
    }
    if (letter_and_digit("w")) {
        return Notation::wolfram;
    }
    const bool two_halves = text.sees("bs") && text.sees("bs", 1) && !text.sees_letter(2);
    return text.sees_letter(0) && text.sees_letter(1) && !two_halves ? Notation::name : Notation::birth_survival;
}

/// Hensel's letters tell apart the arrangements of a number of neighbours, up to rotation and reflection.
inline constexpr std::string_view hensel_letters = "ceaiknjqrytwz";
/// How many of those letters each count of neighbours uses. A count of 0 or 8 has one arrangement, and no letter.
inline constexpr std::array<std::size_t, 9> letters_for_count{0, 2, 6, 10, 13, 10, 6, 2, 0};

/// For each count of neighbours, a bit for each letter that applies. A count that stands alone has all its bits set.
using CountLetters = std::array<std::uint16_t, 9>;
inline constexpr std::uint16_t all_letters = 0xffff;

struct BirthSurvival {
    CountLetters birth{};
    CountLetters survival{};
    int states = 2;
    char neighbourhood = 0;       // 'h', 'v', or 0 for Moore's
    const char* family = nullptr; // what the notation shows it to be, unless that is Life-like
};

/// Letters may be of either case. As in Golly, `_` serves for `/`, and a half that is left out (`B234`) is empty.
class BirthSurvivalReader {
public:
    explicit BirthSurvivalReader(const RuleCursor& text) : text_(text) {}

    BirthSurvival read() {
        if (text_.rest().empty()) {
            text_.malformed("it is empty");
        }
        const bool states_first = text_.sees(text_.digits, 1) && text_.take("g") != 0;
        if (states_first) {
            take_states();
        }
        const char first = text_.take("bs");
        const CountLetters first_counts = take_counts();
        const bool divided = text_.take("/_") != 0;
        if (first != 0 && text_.peek() == first) {
            text_.malformed(first == 'b' ? "B comes twice" : "S comes twice");
        }
        const char second = text_.take("bs");
        const CountLetters second_counts = divided || second != 0 ? take_counts() : CountLetters{};
        const bool birth_first = first == 'b' || second == 's';
        rule_.birth = birth_first ? first_counts : second_counts;
        rule_.survival = birth_first ? second_counts : first_counts;

        take_neighbourhood();
        if (!states_first && text_.sees("/_") && text_.sees(text_.digits, text_.sees("cg", 1) ? 2 : 1)) {
            text_.skip(text_.sees("cg", 1) ? 2 : 1);
            take_states();
            take_neighbourhood();
        }
        text_.expect_end("B3/S23 or 23/3");
        if (first == 0 && second == 0 && !divided) {
            text_.malformed("expected a /, as in B3/S23 or 23/3");
        }
        return rule_;
    }

private:
    static constexpr const char* no_letters_here =
        "Hensel notation is not supported in a hexagonal or von Neumann rule";

    CountLetters take_counts() {
        CountLetters counts{};
        while (text_.sees(text_.digits)) {
            if (text_.peek() == '9') {
                text_.malformed("a cell has at most 8 neighbours");
            }
            const auto count = static_cast<std::size_t>(text_.take(text_.digits) - '0');
            // A hexagonal rule has letters of its own: ortho, meta and para.
            if (text_.sees("omp", text_.sees("-") ? 1 : 0) &&
                text_.rest().find_first_of("hH") != std::string_view::npos) {
                text_.malformed(no_letters_here);
            }
            counts[count] |= text_.sees(hensel_letters) || text_.sees("-") ? take_letters(count) : all_letters;
        }
        return counts;
    }

    /// Takes `ak`, or `-ak` for all the letters but those.
    std::uint16_t take_letters(std::size_t count) {
        has_letters_ = true;
        rule_.family = "a non-totalistic rule (Hensel notation)";
        const bool negated = text_.take("-") != 0;
        unsigned letters = 0;
        do {
            const std::size_t letter = hensel_letters.find(text_.peek());
            if (letter >= letters_for_count[count]) {
                text_.malformed(letters_for_count[count] == 0
                                    ? message({"Hensel notation has no letters for ", count})
                                    : message({"Hensel notation's letters for ", count, " are ",
                                               hensel_letters.substr(0, letters_for_count[count])}));
            }
            letters |= 1U << letter;
            text_.skip(1);
        } while (text_.sees(hensel_letters));
        return static_cast<std::uint16_t>(negated ? ~letters : letters);
    }

    void take_states() {
        rule_.states = text_.take_number("the number of states", 2, most_states);
        rule_.family = "a multi-state Generations rule";
    }

    void take_neighbourhood() {
        if (rule_.neighbourhood != 0 || !text_.sees("hv")) {
            return;
        }
        const bool hexagonal = text_.peek() == 'h';
        if (has_letters_) {
            text_.malformed(no_letters_here);
        }
        for (std::size_t count = hexagonal ? 7 : 5; count <= 8; ++count) {
            if (rule_.birth[count] != 0 || rule_.survival[count] != 0) {
                text_.malformed(hexagonal ? "a cell of a hexagonal rule has at most 6 neighbours"
                                          : "a cell of a von Neumann rule has at most 4 neighbours");
            }
        }
        rule_.neighbourhood = text_.take("hv");
        rule_.family = hexagonal ? "a hexagonal rule" : "a von Neumann rule";
    }

    RuleCursor text_;
    BirthSurvival rule_;
    bool has_letters_ = false;
};

/// Reads a Life-like rule, and refuses one of any other family by that family's name.
inline BirthSurvival read_life_like(std::string_view rule) {
    constexpr const char* advice = "; only Life-like rules such as B3/S23 are supported here";
    const RuleCursor text(rule);
    switch (notation_of(text)) {
    case Notation::map: text.refuse("a non-totalistic MAP rule", advice);
    case Notation::larger_than_life: text.refuse("a Larger than Life rule", advice);
    case Notation::wolfram: text.refuse("a one-dimensional Wolfram rule", advice);
    case Notation::name: text.refuse("an unknown name or a named rule table, which may be multi-state", advice);
    case Notation::birth_survival: break;
    }
    const BirthSurvival counts = BirthSurvivalReader(text).read();
    if (counts.family != nullptr) {
        text.refuse(counts.family, advice);
    }
    return counts;
}

} // namespace cellwise::life::detail
