// What the programs need to know about a rule.
#pragma once

#include <cellwise/life/any_rule.hpp>

namespace support {

/// Whether it has two states and reads only the eight nearest cells, as the rules that run fastest on a `BitGrid` do.
inline bool runs_on_bits(const cellwise::life::AnyRule& rule) { return rule.state_count() == 2 && rule.radius() == 1; }

/// False for a two-state rule that gives no colours, which a program may draw in its own way.
inline bool is_colourful(const cellwise::life::AnyRule& rule) {
    return rule.colours() != cellwise::life::AnyRule().colours();
}

} // namespace support
