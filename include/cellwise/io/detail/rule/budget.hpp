// Counts the memory and work that a rule file asks for.
#pragma once

#include <cellwise/io/limits.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace cellwise::io::detail::rule_format {

/// Throws `std::length_error` as soon as a total passes its limit.
class Budget {
public:
    /// `source` is the file's name, or empty.
    Budget(std::string_view source, const Limits& limits) : source_(source), limits_(limits) {}

    void hold(std::uint64_t numbers) {
        if (numbers > limits_.rule_numbers - held_) {
            refuse("the rule's decision diagram is too large", "rule_numbers", limits_.rule_numbers);
        }
        held_ += numbers;
    }

    void release(std::uint64_t numbers) { held_ -= numbers; }

    void spend(std::uint64_t steps) {
        if (steps > limits_.rule_steps - spent_) {
            refuse("the rule table takes too many steps to compile", "rule_steps", limits_.rule_steps);
        }
        spent_ += steps;
    }

    /// For what must fit in an index of fixed width, however high the limits are set.
    void check_index(std::uint64_t index, std::uint64_t most) const {
        if (index > most) {
            cellwise::detail::fail<std::length_error>(
                {source_, source_.empty() ? "" : ": ", "the rule's decision diagram is too large to index"});
        }
    }

private:
    [[noreturn]] void refuse(const char* what, const char* name, std::uint64_t limit) const {
        fail_limit(source_ + (source_.empty() ? "" : ": ") + what, name, limit);
    }

    std::string source_;
    Limits limits_;
    std::uint64_t held_ = 0;
    std::uint64_t spent_ = 0;
};

} // namespace cellwise::io::detail::rule_format
