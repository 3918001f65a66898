// A place in a rule's text, and the errors that the readers of every notation give.
#pragma once

#include <cellwise/detail/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace cellwise::life::detail {

using namespace cellwise::detail;

/// It sees letters in lower case, and does not see spaces around the text.
class RuleCursor {
public:
    static constexpr std::string_view digits = "0123456789";

    explicit RuleCursor(std::string_view text) : text_(text.substr(0, text.find_last_not_of(spaces) + 1)) {
        text_.remove_prefix(text_.empty() ? 0 : text_.find_first_not_of(spaces));
    }

    /// What has not been taken yet, as it was written.
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

    /// The character `ahead` places on, or 0 past the end.
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        const char c = at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }

    /// Whether the character `ahead` places on is one of `any`.
    [[nodiscard]] bool sees(std::string_view any, std::size_t ahead = 0) const {
        return any.find(peek(ahead)) != std::string_view::npos;
    }

    [[nodiscard]] bool sees_letter(std::size_t ahead) const { return peek(ahead) >= 'a' && peek(ahead) <= 'z'; }

    void skip(std::size_t count) { at_ += count; }

    /// Takes the next character if it is one of `any`, and returns it, or else 0.
    char take(std::string_view any) {
        const char c = sees(any) ? peek() : '\0';
        at_ += c != 0 ? 1 : 0;
        return c;
    }

    /// Takes a decimal number, which must be from `least` to `most`.
    int take_number(const char* what, int least, int most) {
        const std::size_t start = at_;
        int number = 0;
        for (; sees(digits) && number <= most; ++at_) {
            number = 10 * number + (peek() - '0');
        }
        if (at_ == start || number < least || number > most) {
            at_ = start;
            malformed(message({what, " must be a number from ", least, " to ", most}));
        }
        return number;
    }

    /// Throws if any text is left. `example` shows the notation.
    void expect_end(const char* example) const {
        if (at_ < text_.size()) {
            malformed(sees(":") ? "a bounded-grid suffix is no part of a rule; give the board its size and boundary"
                                : message({"expected a form such as ", example}));
        }
    }

    /// For text that is understood, but is not wanted: `refuse("a hexagonal rule", "; use a square grid")`.
    [[noreturn]] CELLWISE_COLD void refuse(const char* family, const char* advice) const {
        fail({"rule ", quoted(), " is ", family, advice});
    }

    [[noreturn]] CELLWISE_COLD void malformed(std::string_view why) const {
        fail({"rule ", quoted(), " is malformed at column ", at_ + 1, ": ", why});
    }

private:
    static constexpr std::string_view spaces = " \t\r\n";

    /// The text as a message may show it: short, and with no control characters.
    [[nodiscard]] CELLWISE_COLD std::string quoted() const {
        constexpr std::size_t longest = 60; // enough for any Life-like rule with a suffix, and still part of one line
        std::string shown = "\"";
        for (const char c : text_.substr(0, longest)) {
            shown += c >= ' ' && c <= '~' ? c : '?';
        }
        shown += text_.size() > longest ? "...\"" : "\"";
        return shown;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace cellwise::life::detail
