// The multi-state rules that are known by name. They are functors like a user's, but avoid comparing the centre
// with one state after another: that becomes a `switch`, which clang cannot vectorise.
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
        const auto heads = static_cast<std::uint8_t>(cells.count(head));
        const std::uint8_t centre = cells.centre();
        const std::uint8_t cooled = centre == blank ? centre : static_cast<std::uint8_t>(centre + 1);
        const std::uint8_t on_wire = heads == 1 || heads == 2 ? head : wire;
        return centre < wire ? cooled : on_wire;
    }
};

/// Conway's rule on the odd states. The others record where cells have lived, and keep the marks that a person made.
struct LifeHistory {
    enum State : std::uint8_t { never_alive, alive, once_alive, marked_alive, marked_dead, first_alive, wall };

    std::uint8_t operator()(const Neighbourhood<std::uint8_t>& cells) const {
        std::uint8_t count = 0;
        std::uint8_t highest = 0;
        const auto add = [&](std::uint8_t state) {
            count += state & 1U;
            highest = state > highest ? state : highest;
        };
        add(cells[{-1, -1}]), add(cells[{-1, 0}]), add(cells[{-1, 1}]), add(cells[{0, -1}]);
        add(cells[{0, 1}]), add(cells[{1, -1}]), add(cells[{1, 0}]), add(cells[{1, 1}]);

        const std::uint8_t centre = cells.centre();
        const std::uint8_t dead = centre >= marked_alive ? marked_dead : once_alive;
        const std::uint8_t born = centre >= marked_alive ? marked_alive : alive;
        // A wall kills the cells beside it, but does not prevent a birth.
        const std::uint8_t if_alive = (count == 2 || count == 3) && highest < wall ? centre : dead;
        const std::uint8_t if_dead = count == 3 && centre < wall ? born : centre;
        return centre % 2 == 1 ? if_alive : if_dead;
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
