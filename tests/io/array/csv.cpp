#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/io/csv.hpp>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace {

std::string tidied_csv(const std::string& text, const cw::io::CsvOptions& options = {}) {
    return cw::io::format_csv(cw::io::parse_csv<cw::Grid<double>>(text, options));
}

struct CsvResults {
    std::vector<std::string> headings;
    cw::Grid<double> values;

    [[nodiscard]] CsvResults table() const { return *this; }
};

} // namespace

TEST_CASE("a matrix reads the same from NumPy, pandas, R and spreadsheets") {
    for (const char* text :
         {"# a b\n1.234000e+00 nan\n-inf 5.000000e-01\n", "  1.234    nan \n  # c\n   -inf    0.5",
          ",0,1\n0,1.234,\n1,-inf,0.5\n", "y,t\n1.234,\n-inf,0.5\n",
          "\"\";\"1\";\"2\"\n\"a\";1,234;NA\n\"b\";-Inf;0,5\n", "\"V1\" \"V2\"\n\"1\" 1.234 NA\n\"2\" -Inf 0.5\n",
          "\xef\xbb\xbfMy table\t\t\r\n\t\t\r\nx\ty\t\r\n1.234\t\t\r\n\r\n-inf\t50.0%\t\r\n\t\t\r\n"}) {
        CAPTURE(text);
        CHECK(tidied_csv(text) == "1.234,nan\n-inf,0.5\n");
    }
    CHECK(tidied_csv("0,1\n2,3\n") == "0.0,1.0\n2.0,3.0\n");
    CHECK(tidied_csv("v\n1\n\"\"\n") == "1.0\nnan\n");
    CHECK(tidied_csv("a,b\n1,\n") == "1.0,nan\n");
    CHECK(tidied_csv("\n") == "\n");
    CHECK(tidied_csv(",0,\n0,5,\n") == "5.0\n");
    CHECK(cw::io::format_csv(cw::io::parse_csv<cw::BitGrid>("TRUE,0\n1.0,False")) == "1,0\n1,0\n");
}

TEST_CASE("an ambiguous table is refused, and the option that is named settles it") {
    const auto check = [](const char* text, const char* cause, const cw::io::CsvOptions& options, const char* read) {
        CHECK_FAILS(tidied_csv(text), cw::io::ParseError, cause);
        CHECK(tidied_csv(text, options) == read);
    };
    check("0,1\n5,0.5\n", "CsvOptions::header_rows", {.header_rows = 1}, "5.0,0.5\n");
    check("\"7\",\"8\"\n5,6\n", "CsvOptions::header_rows", {.header_rows = 1}, "5.0,6.0\n");
    check(",2\n3,4\n", "CsvOptions::header_rows", {.header_rows = 0}, "nan,2.0\n3.0,4.0\n");
    check("V1\n1 5\n", "CsvOptions::label_columns", {.label_columns = 1}, "5.0\n");
    check("a,1\nb,2\n", "CsvOptions::label_columns", {.label_columns = 1}, "1.0\n2.0\n");
    check("1\n\n2\n", "CsvOptions::keep_blank_rows", {.keep_blank_rows = true}, "1.0\nnan\n2.0\n");
    check("1,2\n,\n3,4\n", "line 2: this blank row", {.keep_blank_rows = false}, "1.0,2.0\n3.0,4.0\n");
    check("1.234;5\n", "could be 1.234 or 1234", {.decimal_mark = ','}, "1234.0,5.0\n");
    CHECK(tidied_csv("0,5\n1,25\n", {.decimal_mark = ','}) == "0.5\n1.25\n");
    CHECK_FAILS(tidied_csv("1", {.delimiter = '5'}), std::invalid_argument, "the delimiter must be");
}

TEST_CASE("a bad table gets its line and field") {
    const auto refused = [](const char* text, const char* cause) {
        CHECK_FAILS(cw::io::parse_csv<std::vector<std::int64_t>>(text), cw::io::ParseError, cause);
    };
    refused("\n1,2.5\n", "line 2: in field 2, \"2.5\" does not fit int64");
    refused("1,,3\n", "in field 2, a blank does not fit");
    refused("-9223372036854775809", "is too large to be read exactly");
    refused("1e999", "is too large for float64");
    refused("1x\n2\n", "line 1: in field 1, \"1x\" is not a number");
    refused("value\noops\n2\n", "line 2: in field 1");
    refused("#N/A\n2\n", "\"#N/A\" is not a number");
    refused("1,2\n3\n4,5\n", "line 2: the number of cells is 1, but on line 1 it is 2");
    refused("1,2\n3,4,5\n", "line 2: the number of cells is 3, but on line 1 it is 2");
    refused("1,2\n3,4\n", "a vector needs one row or one column");
    refused("", "the file is empty");
    refused("hello\n", "there are no numbers");
    CHECK_FAILS(tidied_csv("1,2,3", {.limits = {.array_numbers = 2}}), std::length_error, "array_numbers");
}

TEST_CASE("doubles and 64-bit integers survive CSV exactly") {
    std::mt19937_64 random(1);
    cw::Grid<double> reals(70, 70);
    std::vector<std::int64_t> integers{INT64_MIN, INT64_MAX};
    for (double& real : reals) {
        real = std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52)); // never NaN
        integers.push_back(static_cast<std::int64_t>(random()) >> (random() % 64));
    }
    const Scratch scratch;
    cw::io::write_csv(scratch / "reals.csv", reals);
    CHECK(cw::io::read_csv<cw::Grid<double>>(scratch / "reals.csv") == reals);
    CHECK(cw::io::parse_csv<std::vector<std::int64_t>>(cw::io::format_csv(integers)) == integers);
}

TEST_CASE("a table of results has headings and plain whole numbers, and reads back") {
    static_assert(!cw::io::detail::TableSource<cw::Grid<double>>);
    constexpr double infinity = std::numeric_limits<double>::infinity();
    CsvResults results{
        {"time", "mean", "error"},
        cw::Grid<double>::from_rows({{0, 1.234, -std::nan("")}, {1e6, -3e18, infinity}, {1e19, 1e-7, -infinity}})};
    const std::string text = "time,mean,error\n0,1.234,nan\n1000000,-3000000000000000000,inf\n1e+19,1e-07,-inf\n";
    CHECK(cw::io::format_csv(results) == text);
    const Scratch scratch;
    cw::io::write_csv(scratch / "results.csv", results);
    CHECK(cw::io::format_csv(cw::io::read_csv<cw::Grid<double>>(scratch / "results.csv")) ==
          cw::io::format_csv(results.values));
    results.headings.pop_back();
    CHECK_FAILS(cw::io::write_csv(scratch / "results.csv", results), std::invalid_argument, "2 headings but 3 columns");
    CHECK(cw::io::detail::read_file(scratch / "results.csv", {}) == text);
}

TEST_CASE("a table's headings stay text") {
    const CsvResults results{{"# of walks", "a,\"b\"", "=1+2", "x\ny"}, cw::Grid<double>(1, 4, 0.5)};
    const std::string text = cw::io::format_csv(results);
    CHECK(text == "\"# of walks\",\"a,\"\"b\"\"\",'=1+2,x\xef\xbf\xbdy\n0.5,0.5,0.5,0.5\n");
    CHECK(cw::io::parse_csv<cw::Grid<double>>(text) == results.values);
}
