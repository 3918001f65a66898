// Reads the @TABLE section of a .rule file.
#pragma once

#include <cellwise/io/detail/rule/budget.hpp>
#include <cellwise/io/detail/rule/interner.hpp>
#include <cellwise/io/detail/rule/section.hpp>
#include <cellwise/io/detail/rule/table.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/life/detail/rules/rule_text.hpp>

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cellwise::io::detail::rule_format {

class TableReader {
public:
    TableReader(const Section& section, Table& table, Budget& budget)
        : section_(section), table_(table), budget_(budget) {}

    void read() {
        const Section heading = section_;
        while (const auto line = section_.next_line()) {
            std::string_view rest = *line;
            const std::string keyword = lower_case(take_word(rest, ":"));
            if (keyword == "n_states") {
                read_states(take_word(rest, ":"));
            } else if (keyword == "neighborhood") {
                read_neighbourhood(take_word(rest, ":"));
            } else if (keyword == "symmetries") {
                read_symmetry(take_word(rest, ":"));
            } else if (const char* missing = missing_descriptor()) {
                section_.fail({"expected \"", missing, ":\" before ", quote(*line)});
            } else if (keyword == "var") {
                read_variable(rest);
            } else {
                read_transition(*line);
            }
        }
        if (const char* missing = missing_descriptor()) {
            heading.fail({"the table has no \"", missing, ":\" line"});
        }
    }

private:
    struct Variable {
        Numbers values; // in the order written, which decides between matches of a bound variable
        std::uint32_t set = 0;
    };

    /// A variable that appears more than once in a transition, and so has the same value in each place.
    struct Binding {
        std::string_view name;
        const Numbers* values;
    };

    /// The inputs of a transition, and then its output.
    using Words = std::vector<std::string_view>;

    [[nodiscard]] const char* missing_descriptor() const {
        return table_.states == 0                ? "n_states"
               : table_.neighbourhood == nullptr ? "neighborhood"
               : table_.symmetry == nullptr      ? "symmetries"
                                                 : nullptr;
    }

    void read_states(std::string_view word) {
        const std::uint32_t states = section_.number(word, "n_states", 2, life::detail::most_states);
        if (table_.states != 0 && table_.states != states) {
            section_.fail_at(word, {"n_states has already been given as ", table_.states});
        }
        table_.states = states;
        Numbers all;
        for (std::uint32_t state = 0; state < states; ++state) {
            table_.sets.intern({&state, 1});
            all.push_back(state);
        }
        table_.sets.intern(all);
    }

    void read_neighbourhood(std::string_view word) {
        for (const TableNeighbourhood& neighbourhood : table_neighbourhoods) {
            if (lower_case(neighbourhood.name) == lower_case(word)) {
                if (table_.neighbourhood != nullptr && table_.neighbourhood != &neighbourhood) {
                    section_.fail_at(word, {"the neighborhood has already been given as ", table_.neighbourhood->name});
                }
                table_.neighbourhood = &neighbourhood;
                return;
            }
        }
        section_.fail_at(word, {"the neighborhood ", quote(word),
                                " is not supported; use vonNeumann, Moore, hexagonal or oneDimensional"});
    }

    /// As in Golly, the last such line applies to the whole table.
    void read_symmetry(std::string_view word) {
        if (table_.neighbourhood == nullptr) {
            section_.fail({"expected \"neighborhood:\" before \"symmetries:\""});
        }
        std::string known;
        for (const TableSymmetry& symmetry : table_symmetries) {
            if (symmetry.sizes.find(static_cast<char>('0' + table_.neighbourhood->size)) != std::string_view::npos) {
                if (symmetry.name == lower_case(word)) {
                    table_.symmetry = &symmetry;
                    return;
                }
                known.append(known.empty() ? "" : ", ").append(symmetry.name);
            }
        }
        section_.fail_at(word, {"the symmetry ", quote(word), " is not supported; the ", table_.neighbourhood->name,
                                " neighborhood has ", known});
    }

    [[nodiscard]] const Variable* find_variable(std::string_view name) const {
        const auto found = variables_.find(name);
        return found == variables_.end() ? nullptr : &found->second;
    }

    [[nodiscard]] std::uint32_t read_state(std::string_view word) const {
        if (!is_digit(word[0])) {
            section_.fail_at(word, {quote(word), " is neither a state nor a variable that has been declared"});
        }
        return section_.number(word, "a state", 0, table_.states - 1);
    }

    /// Golly takes `1..4` or `1-4` for state 1 alone, which is never what was meant.
    [[nodiscard]] std::uint32_t read_listed_state(std::string_view word) const {
        const std::uint32_t state = read_state(word);
        const std::size_t mark = word.find_last_of(".-");
        if (mark != std::string_view::npos && leading_number(word.substr(mark + 1))) {
            section_.fail_at(word, {"a table has no ranges such as ", quote(word), "; list each state"});
        }
        return state;
    }

    /// Reads `a={1,2,b}`. A name may be declared again, for the lines that follow.
    void read_variable(std::string_view rest) {
        constexpr std::size_t overhead = 32; // the size of an entry of `variables_`, in numbers
        const std::string_view name = take_word(rest, "=");
        if (name.find_first_of("{,}") != std::string_view::npos) {
            section_.fail_at(name, {"expected a form such as var a={0,1}"});
        }
        Variable variable;
        std::bitset<life::detail::most_states> seen;
        for (std::string_view word; !(word = take_word(rest, "={,}")).empty();) {
            const Variable* const other = find_variable(word);
            const std::uint32_t state = other != nullptr ? 0 : read_listed_state(word);
            const NumberSpan values = other != nullptr ? NumberSpan(other->values) : NumberSpan(&state, 1);
            budget_.spend(values.size());
            for (const std::uint32_t value : values) {
                if (!seen[value]) {
                    seen.set(value);
                    variable.values.push_back(value);
                }
            }
        }
        if (variable.values.empty()) {
            section_.fail({"the variable ", quote(name), " has no states"});
        }
        Numbers sorted = variable.values;
        std::sort(sorted.begin(), sorted.end());
        variable.set = table_.sets.intern(sorted);
        budget_.hold(sorted.size() + overhead);
        variables_[name] = variable;
    }

    /// As in Golly, whatever follows the output is ignored.
    [[nodiscard]] Words split_transition(std::string_view line) const {
        constexpr std::uint32_t most_without_commas = 10; // states that each have one digit
        const std::size_t count = table_.neighbourhood->size + 2;
        const bool comma_free = table_.states <= most_without_commas && line.find(',') == std::string_view::npos &&
                                line.find_first_not_of("0123456789") >= (std::min)(count, line.size());
        Words words;
        words.reserve(count);
        while (words.size() < count) {
            const std::string_view word = comma_free ? line.substr(words.size(), 1) : take_word(line, ",");
            if (word.empty()) {
                section_.fail({"a transition in the ", table_.neighbourhood->name, " neighborhood has ", count,
                               " entries, but this has ", words.size()});
            }
            words.push_back(word);
        }
        return words;
    }

    void read_transition(std::string_view line) {
        const Words words = split_transition(line);
        Transition transition;
        std::vector<Binding> bindings;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const Variable* const variable = find_variable(words[i]);
            const std::uint32_t set = variable != nullptr ? variable->set : read_state(words[i]);
            const bool is_output = i + 1 == words.size();
            (is_output ? transition.output : transition.inputs[i]) = set;
            if (set < table_.states) {
                continue; // There is only one state to choose from.
            }
            const auto uses = std::count(words.begin(), words.end(), words[i]);
            if (is_output && uses == 1) {
                section_.fail_at(words[i], {"the output ", quote(words[i]),
                                            " has no definite value, since it is not one of the inputs"});
            }
            if (uses == 2 && words[i] == words.front() && words[i] == words.back()) {
                transition.output = unchanged;
            } else if (uses > 1 && std::find(words.data(), &words[i], words[i]) == &words[i]) {
                bindings.push_back({words[i], &variable->values});
            }
        }
        expand(transition, words, bindings);
    }

    /// Adds a transition for each choice of the bound variables. Under a symmetry several may match, so the order is
    /// Golly's: the variable whose name sorts first changes fastest.
    void expand(Transition transition, const Words& words, std::vector<Binding>& bindings) {
        std::sort(bindings.begin(), bindings.end(), [](const Binding& a, const Binding& b) { return a.name < b.name; });
        std::uint64_t count = 1; // At most five variables are bound, so this is at most 2^40.
        for (const Binding& binding : bindings) {
            count *= binding.values->size();
        }
        budget_.hold(count * (sizeof(Transition) / sizeof(std::uint32_t)));
        for (std::uint64_t choice = 0; choice < count; ++choice) {
            std::uint64_t digits = choice;
            for (const Binding& binding : bindings) {
                const std::uint32_t value = (*binding.values)[digits % binding.values->size()];
                digits /= binding.values->size();
                for (std::size_t i = 0; i < words.size(); ++i) {
                    if (words[i] == binding.name) {
                        (i + 1 == words.size() ? transition.output : transition.inputs[i]) = value;
                    }
                }
            }
            table_.transitions.push_back(transition);
        }
    }

    Section section_;
    Table& table_;
    Budget& budget_;
    std::map<std::string_view, Variable> variables_;
};

} // namespace cellwise::io::detail::rule_format
