// Gives each label in a model file a 32-bit id, and puts the labels in order.
#pragma once

#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/detail/text/text.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace cellwise::io::detail {

/// A label as a message shows it: a number as it is, and a name in quotes.
inline std::string quote_label(std::string_view label) {
    return is_whole_number(label) ? std::string(label) : quote(label);
}

/// A plainly written number below `first_name` is its own id, and takes no memory. Any other label is a name.
class LabelTable {
public:
    static constexpr std::uint32_t first_name = std::uint32_t{1} << 31;

    using VisitId = std::function<void(std::uint32_t& id)>;
    using ReadNumber = std::function<std::optional<double>(std::string_view text, std::uint64_t line)>;

    struct Name {
        std::string text;
        std::uint64_t line = 0; // where it first appears
    };

    std::uint32_t id(std::string_view label, std::uint64_t line) {
        const std::uint32_t number = plain_number(label);
        return number < first_name ? number : other_id(label, line);
    }

    [[nodiscard]] std::string text(std::uint32_t id) const {
        return id < first_name ? std::to_string(id) : names_[id - first_name].text;
    }

    /// If every name spells a whole number, as "07" and "1e3" do, returns the id of each one's plain spelling.
    std::optional<std::vector<std::uint32_t>> plain_ids(const ReadNumber& read_number) {
        constexpr double exact_integers = 0x1p53; // Past this, a double would merge different numbers.
        std::vector<std::uint32_t> plain(names_.size());
        for (std::size_t i = 0; i < plain.size(); ++i) {
            const auto [name, line] = Name(names_[i]); // a copy, since `id` may add a name
            const std::optional<double> value = read_number(name, line);
            if (!value || *value < 0 || *value >= exact_integers || std::floor(*value) != *value) {
                return std::nullopt;
            }
            plain[i] = id(std::to_string(static_cast<std::uint64_t>(*value)), line);
        }
        return plain;
    }

    /// Returns the labels that are in use, in order, and replaces each id with the index of its label there.
    /// `for_each_id(visit)` must call `visit` with a reference to every id.
    [[nodiscard]] std::vector<std::string> renumber(const std::function<void(const VisitId&)>& for_each_id) const {
        std::unordered_map<std::uint32_t, std::uint32_t> index;
        std::map<SortKey, std::uint32_t> order;
        for_each_id([&](std::uint32_t id) {
            if (index.try_emplace(id).second) {
                order.emplace(sort_key(text(id)), id);
            }
        });

        std::vector<std::string> labels;
        labels.reserve(order.size());
        for (const auto& [key, id] : order) {
            index[id] = static_cast<std::uint32_t>(labels.size());
            labels.push_back(text(id));
        }
        for_each_id([&](std::uint32_t& id) { id = index[id]; });
        return labels;
    }

private:
    /// The number that `label` writes plainly, or else `first_name`.
    static std::uint32_t plain_number(std::string_view label) {
        constexpr std::size_t longest = 10; // digits in `first_name`
        const bool padded = label.size() > 1 && label.starts_with('0');
        std::uint64_t number = 0;
        const std::size_t digits = take_digits(label, number);
        const bool plain = label.empty() && !padded && digits > 0 && digits <= longest && number < first_name;
        return plain ? static_cast<std::uint32_t>(number) : first_name;
    }

    std::uint32_t other_id(std::string_view label, std::uint64_t line) {
        // pandas writes 3 as 3.0 in any column that has a blank, so one file may have both spellings.
        if (label.size() > 2 && label.ends_with(".0") && label.find_first_not_of("-0123456789") == label.size() - 2) {
            label.remove_suffix(2);
            if (const std::uint32_t number = plain_number(label); number < first_name) {
                return number;
            }
        }
        const auto [entry, added] = ids_.try_emplace(std::string(label), first_name + names_.size());
        if (added) {
            names_.push_back({entry->first, line});
        }
        return entry->second;
    }

    /// Numbers come first, by value. Names follow by their text before any last digits and then by length, so that s2
    /// comes before s10.
    using SortKey = std::tuple<double, std::string, std::size_t, std::string>;
    static SortKey sort_key(const std::string& label) {
        const auto number = label.find_first_of("(,") == label.npos ? read_decimal(label) : std::nullopt;
        return {number ? number->value : (std::numeric_limits<double>::max)(),
                label.substr(0, label.find_last_not_of("0123456789") + 1), label.size(), label};
    }

    std::vector<Name> names_;
    std::unordered_map<std::string, std::uint32_t> ids_;
};

} // namespace cellwise::io::detail
