// The multi-state rules that are known by name. They are written as a user would write them.
#pragma once

#include <cellwise/life/automaton.hpp>
#include <cellwise/life/detail/rules/forms.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace cellwise::life::detail {

/// Brian Silverman's rule for circuits.
struct Wireworld {
    enum State : std::uint8_t { blank, head, tail, wire };

    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
        const int heads = cells.count(head);
        const State on_wire = heads == 1 || heads == 2 ? head : wire;
        const std::uint8_t centre = cells.centre();
        return centre == wire ? on_wire : centre == head ? tail : centre == tail ? wire : blank;
    }
};

/// Conway's rule on the odd states. The others record where cells have lived, and keep the marks that a person made.
struct LifeHistory {
    enum State : std::uint8_t { never_alive, alive, once_alive, marked_alive, marked_dead, first_alive, wall };

    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
        const int count = cells.count(alive) + cells.count(marked_alive) + cells.count(first_alive);
        const std::uint8_t centre = cells.centre();
        const bool marked = centre >= marked_alive;
        if (centre % 2 == 1) { // A wall kills the cells beside it, but does not prevent a birth.
            const bool survives = (count == 2 || count == 3) && cells.count(wall) == 0;
            return survives ? centre : marked ? std::uint8_t{marked_dead} : std::uint8_t{once_alive};
        }
        return count != 3 || centre == wall ? centre : marked ? std::uint8_t{marked_alive} : std::uint8_t{alive};
    }
};

/// `key` is as `rule_name_key` spells it. The names and colours are those that Golly uses.
inline std::optional<RuleData> built_in_rule(std::string_view key) {
    if (key == "wireworld") {
        return RuleData{"WireWorld", 4, 1, {0x303030, 0x0080ff, 0xffffff, 0xff8000}, RuleFunction(Wireworld{}, 4, 1)};
    }
    if (key == "lifehistory") {
        return RuleData{"LifeHistory",
                        7,
                        1,
                        {0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060},
                        RuleFunction(LifeHistory{}, 7, 1)};
    }
    return std::nullopt;
}

} // namespace cellwise::life::detail
