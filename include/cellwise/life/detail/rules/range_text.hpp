// The notations of Larger than Life: MCell's `R5,C0,M1,S34..58,B34..45,NM`, the same with `-` for `..` and without M or
// N, and Evans's `5,34,45,34,58`.
#pragma once

#include <cellwise/life/detail/rules/forms.hpp>
#include <cellwise/life/detail/rules/rule_cursor.hpp>

#include <algorithm>
#include <string_view>

namespace cellwise::life::detail {

class RangeRuleReader {
public:
    explicit RangeRuleReader(const RuleCursor& text) : text_(text) {}

    RuleData read() {
        const bool lettered = text_.take("r") != 0;
        range_.radius = text_.take_number("the range", 1, largest_radius);
        lettered ? read_lettered() : read_numbers();
        text_.expect_end(example);
        RuleData rule;
        rule.name = message({"R", range_.radius, ",C", states_ > 2 ? states_ : 0, ",M", range_.counts_centre ? 1 : 0,
                             ",S", range_.survival.least, "..", range_.survival.most, ",B", range_.birth.least, "..",
                             range_.birth.most, ",N", shape_letters[static_cast<std::size_t>(range_.shape)]});
        rule.states = states_;
        rule.radius = range_.radius;
        rule.form = range_;
        return rule;
    }

private:
    static constexpr const char* example = "R5,C0,M1,S34..58,B34..45,NM";
    /// In the order of `RangeRule::Shape`.
    static constexpr std::string_view shape_letters = "MNC";

    void read_lettered() {
        expect_field("c");
        states_ = (std::max)(2, text_.take_number("the number of states", 0, most_states));
        range_.counts_centre = take_field("m") && text_.take_number("M", 0, 1) == 1;
        expect_field("s");
        range_.survival = take_interval();
        expect_field("b");
        range_.birth = take_interval();
        if (take_field("n")) {
            const char letter = text_.take("mnc");
            if (letter == 0) {
                text_.refuse("a Larger than Life rule with a neighbourhood that is not supported",
                             "; only NM, NN and NC are");
            }
            range_.shape = static_cast<RangeRule::Shape>(std::string_view("mnc").find(letter));
        }
    }

    void read_numbers() {
        range_.counts_centre = true;
        for (int* limit : {&range_.birth.least, &range_.birth.most, &range_.survival.least, &range_.survival.most}) {
            if (text_.take(",") == 0) {
                text_.malformed("expected a form such as 5,34,45,34,58");
            }
            *limit = take_count();
        }
    }

    /// Takes a comma, any spaces and the letter, if they come next.
    bool take_field(std::string_view letter) {
        RuleCursor ahead = text_;
        const bool has_comma = ahead.take(",") != 0;
        while (ahead.take(" ") != 0) {
        }
        const bool found = has_comma && ahead.take(letter) != 0;
        text_ = found ? ahead : text_;
        return found;
    }

    void expect_field(std::string_view letter) {
        if (!take_field(letter)) {
            text_.malformed(message({"expected a form such as ", example}));
        }
    }

    int take_count() {
        const int side = 2 * range_.radius + 1;
        return text_.take_number("a count of neighbours", 0, side * side);
    }

    RangeRule::Interval take_interval() {
        constexpr const char* advice = "; only one interval for each of S and B is supported";
        if (text_.rest().empty() || text_.sees(",")) {
            text_.refuse("a higher-range outer-totalistic (HROT) rule with an empty list of counts", advice);
        }
        const int least = take_count();
        const bool dotted = text_.rest().starts_with("..");
        text_.skip(dotted ? 2 : 0);
        const int most = dotted || text_.take("-") != 0 ? take_count() : least;
        if (text_.sees(",") && text_.sees(text_.digits, 1)) {
            text_.refuse("a higher-range outer-totalistic (HROT) rule with a list of counts", advice);
        }
        return {least, most};
    }

    RuleCursor text_;
    RangeRule range_;
    int states_ = 2;
};

} // namespace cellwise::life::detail
