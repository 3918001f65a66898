// Reads Gymnasium's P[state][action] = [(probability, next state, reward, done), ...] from nlohmann's JSON events.
#pragma once

#include <cellwise/io/detail/model/builder.hpp>
#include <cellwise/io/detail/text/cell_values.hpp>
#include <cellwise/io/detail/text/decimal.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/parse_error.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// How far the parser has read. Its events do not say, so the iterator that feeds it counts lines and columns.
struct TextPosition {
    std::uint64_t line = 1;
    std::uint64_t column = 0;
    bool after_newline = false;
};

struct TrackingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at = nullptr;
    TextPosition* position = nullptr;

    reference operator*() const { return *at; }
    TrackingIterator& operator++() {
        const bool new_line = std::exchange(position->after_newline, *at++ == '\n');
        position->line += new_line ? 1 : 0;
        position->column = new_line ? 1 : position->column + 1;
        return *this;
    }
    friend bool operator==(const TrackingIterator&, const TrackingIterator&) = default;
};

/// Python writes an infinite float as a bare Infinity, which is not JSON. This puts a string of the same length in its
/// place, so that columns stay right.
inline void quote_infinities(std::string& json) {
    constexpr std::string_view word = "Infinity";
    bool in_string = false;
    for (std::size_t i = json.find(word) == json.npos ? json.size() : 1; i < json.size(); ++i) {
        if (in_string && json[i] == '\\') {
            ++i;
        } else if (json[i] == '"') {
            in_string = !in_string;
        } else if (!in_string && std::string_view(json).substr(i).starts_with(word)) {
            const bool negative = json[i - 1] == '-';
            const std::string_view quoted = negative ? R"("-inf"   )" : R"("inf"   )";
            json.replace(negative ? i - 1 : i, quoted.size(), quoted);
            i += word.size() - 1;
        }
    }
}

/// No document is built, and a fifth level of nesting is refused as it opens, so memory goes on outcomes alone.
class ModelJsonReader final : public nlohmann::json_sax<nlohmann::json> {
public:
    /// `text` is decoded. `source` must outlive the reader.
    ModelJsonReader(std::string text, std::string_view source, const ModelOptions& options)
        : builder_(source, options), text_(std::move(text)), source_(source) {
        quote_infinities(text_);
    }

    LabelledModel read() {
        const char* const first = text_.data();
        nlohmann::json::sax_parse(TrackingIterator{first, &position_},
                                  TrackingIterator{first + text_.size(), &position_}, this);
        return builder_.build(UnlistedState::error, [](std::string_view label, std::uint64_t /*line*/) {
            const auto read = all_digits(label) ? read_decimal(label) : std::nullopt;
            return read ? std::optional(read->value) : std::nullopt;
        });
    }

    bool start_object(std::size_t /*size*/) override { return open(false); }
    bool start_array(std::size_t /*size*/) override { return open(true); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool number_integer(number_integer_t value) override { return integer(value); }
    bool number_unsigned(number_unsigned_t value) override { return integer(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return number(value); }
    bool boolean(bool value) override {
        if (!is_at(done_item)) {
            unexpected(value ? "true" : "false");
        }
        return number(value ? 1.0 : 0.0);
    }
    bool null() override { unexpected("null"); }
    bool string(string_t& text) override {
        if (is_at(next_state_item)) {
            return next_state(text);
        }
        const auto sign = sign_of_infinity(text);
        if (!sign || !is_at(reward_item)) {
            unexpected("the text " + quote(text));
        }
        row_.line = position_.line;
        builder_.mark_unavailable(row_, *sign);
        return number(0.0);
    }
    bool binary(binary_t& /*bytes*/) override { unexpected("binary data"); }

    bool key(string_t& text) override {
        key_ = text;
        return true;
    }

    bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        std::string_view cause = error.what(); // "[json.exception...] parse error at ... - cause; last read: ..."
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != cause.npos ? dash + 3 : cause.find("] ") + 2);
        constexpr std::size_t longest = 100; // bytes: the cause may quote a token of any length
        fail({"this is not valid JSON: ", printable(cause.substr(0, (std::min)(cause.find("; last"), longest)))});
    }

private:
    /// What the parser is inside.
    struct JsonLevel {
        static constexpr std::size_t file = 0, model = 1, state = 2, action = 3, outcome = 4, count = 5;
    };
    static constexpr std::size_t probability_item = 0, next_state_item = 1, reward_item = 2, done_item = 3,
                                 items_in_outcome = 4;

    [[nodiscard]] bool is_at(std::size_t item) const { return depth_ == JsonLevel::outcome && count_[depth_] == item; }

    [[noreturn]] void fail(std::initializer_list<cellwise::detail::Piece> cause) const {
        using cellwise::detail::message;
        const std::string within = depth_ < JsonLevel::state    ? ""
                                   : depth_ == JsonLevel::state ? builder_.name_state(row_.state) + ": "
                                                                : builder_.name_action(row_) + ": ";
        throw ParseError(source_, position_.line, position_.column, within + message(cause));
    }

    [[noreturn]] void unexpected(std::string_view found) const {
        constexpr std::array<std::string_view, JsonLevel::count> expected{
            "an object or list of states", "an object or list of actions", "a list of outcomes",
            "an outcome, [probability, next state, reward, done]",
            "a number in [probability, next state, reward, done]"};
        fail({"expected ", expected[depth_], ", not ", found});
    }

    bool open(bool is_list) {
        if (depth_ == JsonLevel::outcome || (!is_list && depth_ >= JsonLevel::state)) {
            unexpected(is_list ? "a list nested this deeply" : "an object");
        }
        const auto label = [&] { return is_list_[depth_] ? std::to_string(count_[depth_]) : key_; };
        if (depth_ == JsonLevel::model) {
            states_.push_back(row_.state = builder_.list_state(label(), position_.line));
        } else if (depth_ == JsonLevel::state) {
            actions_.push_back(row_.action = builder_.action_id(label(), position_.line));
        }
        row_.unavailable = false;
        ++count_[depth_++];
        count_[depth_] = 0;
        is_list_[depth_] = is_list;
        return true;
    }

    bool close() {
        if (depth_ == JsonLevel::outcome) {
            if (count_[depth_] != items_in_outcome) {
                fail(
                    {"an outcome is [probability, next state, reward, done], but this has ", count_[depth_], " items"});
            }
            row_.line = position_.line;
            builder_.add(row_);
        } else if (depth_ == JsonLevel::action && count_[depth_] == 0) {
            fail({"there are no outcomes"});
        } else if (depth_ == JsonLevel::state) {
            if (const auto action = repeated(actions_)) {
                builder_.fail(position_.line,
                              {builder_.name_action({.state = row_.state, .action = *action}), " is listed twice"});
            }
            actions_.clear();
        } else if (depth_ == JsonLevel::model) {
            if (const auto state = repeated(states_)) {
                builder_.fail(position_.line, {builder_.name_state(*state), " is listed twice"});
            }
        }
        --depth_;
        return true;
    }

    /// Whether a `LabelTable` would give this number itself as its id.
    static bool is_own_id(double value) {
        return value >= 0 && value < LabelTable::first_name && std::floor(value) == value;
    }

    bool next_state(std::string_view label) {
        row_.next_state = builder_.state_id(label, position_.line);
        ++count_[depth_];
        return true;
    }

    /// As a label, an integer keeps digits that a double would lose.
    template <std::integral Integer>
    bool integer(Integer value) {
        const auto rounded = static_cast<double>(value);
        return is_at(next_state_item) && !is_own_id(rounded) ? next_state(std::to_string(value)) : number(rounded);
    }

    bool number(double value) {
        if (is_at(next_state_item) && !is_own_id(value)) {
            return next_state(cellwise::detail::number_text(value));
        }
        if (depth_ != JsonLevel::outcome) {
            unexpected("a number");
        }
        switch (count_[depth_]++) {
        case probability_item: row_.probability = value; break;
        case next_state_item: row_.next_state = static_cast<std::uint32_t>(value); break;
        case reward_item: row_.reward = value; break;
        case done_item:
            if (value != 0.0 && value != 1.0) {
                fail({"done must be true, false, 1 or 0, not ", value});
            }
            row_.done = value == 1.0;
            break;
        default: break; // `close` reports the count.
        }
        return true;
    }

    static std::optional<std::uint32_t> repeated(std::vector<std::uint32_t>& ids) {
        std::sort(ids.begin(), ids.end());
        const auto twice = std::adjacent_find(ids.begin(), ids.end());
        return twice == ids.end() ? std::nullopt : std::optional(*twice);
    }

    ModelBuilder builder_;
    std::string text_;
    std::string_view source_;
    TextPosition position_;
    std::size_t depth_ = JsonLevel::file;
    std::array<std::size_t, JsonLevel::count> count_{}; // items so far, by level
    std::array<bool, JsonLevel::count> is_list_{};
    std::string key_;
    Transition row_;
    std::vector<std::uint32_t> states_;
    std::vector<std::uint32_t> actions_; // of the state being read
};

} // namespace cellwise::io::detail
