// Golly's .rule files. One that is accepted must stay within its states, and run the same once it is written as a tree.
#include "life/rules/support.hpp"

#include <cellwise/io/rule_file.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace io = cellwise::io;
    namespace life = cellwise::life;
    life::AnyRule rule;
    try {
        rule = io::parse_rule(std::string(data, data + size), {.rule_numbers = 50'000, .rule_steps = 500'000});
    } catch (const io::ParseError&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    const life::AnyRule saved =
        io::parse_rule(io::detail::rule_format::rule_file_text(life::detail::RuleAccess::data(rule), to_string(rule)));
    const auto soup = state_soup({8, 8}, rule.state_count(), size);
    const auto next = life::step(soup, rule);
    if (*std::max_element(next.begin(), next.end()) >= rule.state_count() || life::step(soup, saved) != next ||
        saved.colours() != rule.colours() || to_string(saved) != to_string(rule)) {
        std::abort();
    }
    return 0;
}
