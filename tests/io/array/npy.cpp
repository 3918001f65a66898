#include "support/npy_file.hpp"
#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/io/npy.hpp>

#include <cmath>
#include <limits>

TEST_CASE("NumPy's own .npy files are read, and written byte for byte") {
    const auto counts = cw::Grid<int>::from_rows({{0, 1, 2}, {-3, 4, 300}});
    CHECK(cw::io::read_npy<cw::Grid<int>>(test_data("numpy/counts.npy")) == counts);
    CHECK(cw::io::read_npy<cw::Grid<int>>(test_data("numpy/counts_fortran.npy")) == counts);
    if constexpr (std::endian::native == std::endian::little) {
        CHECK(cw::io::format_npy(counts) == cw::io::detail::read_file(test_data("numpy/counts.npy"), {}));
    }
}

TEST_CASE("every number type of .npy is read in both byte orders") {
    using namespace std::string_literals;
    const auto check = [](const std::string& type, const std::string& big_endian, double expected) {
        CAPTURE(type);
        const std::string little_endian(big_endian.rbegin(), big_endian.rend());
        for (const auto& file : {npy_file("'>" + type + "'", "(1,)", big_endian),
                                 npy_file("\"<" + type + '"', "(1L, 1L)", little_endian)}) {
            CHECK(cw::io::parse_npy<std::vector<double>>(file) == std::vector{expected});
        }
    };
    check("b1", "\2", 1);
    for (const std::size_t bytes : {1U, 2U, 4U, 8U}) {
        const std::string data = std::string(bytes - 1, '\xff') + '\xfe';
        check('i' + std::to_string(bytes), data, -2);
        check('u' + std::to_string(bytes), data, std::ldexp(1.0, 8 * static_cast<int>(bytes)) - 2);
    }
    check("f2", "\x7b\xff", 65504);
    check("f2", "\x80\x01", -0x1p-24);
    check("f2", "\xfc\0"s, -std::numeric_limits<double>::infinity());
    check("f4", "\x3f\xc0\0\0"s, 1.5);
    check("f8", "\xc0\x04\0\0\0\0\0\0"s, -2.5);
}

TEST_CASE("a board and a long vector survive a .npy file") {
    cw::BitGrid board(3, 70);
    board.set({2, 69});
    CHECK(cw::io::parse_npy<cw::BitGrid>(cw::io::format_npy(board)) == board);
    CHECK(cw::io::parse_npy<cw::Grid<int>>(cw::io::format_npy(cw::Grid<int>(0, 3))).cols() == 3);
    std::vector<double> values(20'000);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = 1.0 / static_cast<double>(i + 1);
    }
    const Scratch scratch;
    cw::io::write_npy(scratch / "values.npy", values);
    CHECK(cw::io::read_npy<std::vector<double>>(scratch / "values.npy") == values);
}

TEST_CASE("a number fits a type up to the type's very limits") {
    using cw::io::detail::fit;
    using cw::io::detail::Number;
    CHECK(fit<std::int64_t>({-0x1p63}) == INT64_MIN);
    CHECK(fit<std::int64_t>(Number::of_unsigned(INT64_MAX)) == INT64_MAX);
    CHECK(!fit<std::int64_t>({0x1p63}));
    CHECK(fit<std::uint64_t>(Number::of_unsigned(UINT64_MAX)) == UINT64_MAX);
    CHECK(!fit<std::uint64_t>({0x1p64}));
    CHECK(!fit<std::uint64_t>(Number::of_signed(-1)));
    CHECK(!fit<int>({-2147483649.0}));
    CHECK(!fit<int>({std::nan("")}));
    CHECK(fit<float>({3.4028235e38}) == (std::numeric_limits<float>::max)());
    CHECK(!fit<float>({3.5e38}));
}

TEST_CASE("a .npy file that cannot be read gets its cause") {
    const auto refused = [](const std::string& bytes, const char* cause) {
        CHECK_FAILS(cw::io::parse_npy<cw::BitGrid>(bytes), cw::io::ParseError, cause);
    };
    refused(npy_file("'|u1'", "(2, 2)", "\1\7\1\1", true), "at index [1, 0], 7 does not fit a bool");
    refused(npy_file("'|O'", "(1, 1)", ""), "an object array");
    refused(npy_file("'<U3'", "(1, 1)", ""), "a string array");
    refused(npy_file("[('x', '<f8')]", "(1, 1)", ""), "a structured array");
    refused(npy_file("'|u1'", "(1,)", "\1"), "a grid needs 2 dimensions, but the array's shape is (1,)");
    refused(npy_file("'|u1'", "(-1, 1)", ""), "expected a size");
    refused(npy_file("'|u1'", "(1, 1)", "\1\1"), "more than one array");
    refused("0,1\n", "not a .npy file");
    const std::string whole = npy_file("'|u1'", "(1, 2)", "\1\1");
    for (std::size_t length = 6; length < whole.size(); ++length) {
        refused(whole.substr(0, length), "cut short");
    }
    for (const char* shape : {"(4294967296, 4294967296)", "(0, 9223372036854775808)"}) {
        CHECK_FAILS(cw::io::parse_npy<cw::BitGrid>(npy_file("'|u1'", shape, "")), std::length_error, "array_numbers");
    }
}

TEST_CASE("a table of results is saved as its values") {
    struct Results {
        std::vector<std::string> headings;
        cw::Grid<double> values;

        [[nodiscard]] const Results& table() const { return *this; }
    };
    Results results{{"time", "mean"}, cw::Grid<double>::from_rows({{1, 0.5}, {2, 0.25}, {1e6, 0}})};
    CHECK(cw::io::format_npy(results) == cw::io::format_npy(results.values));
    const Scratch scratch;
    cw::io::write_npy(scratch / "results.npy", results);
    CHECK(cw::io::read_npy<cw::Grid<double>>(scratch / "results.npy") == results.values);
    results.headings.clear();
    CHECK_FAILS(cw::io::format_npy(results), std::invalid_argument, "0 headings but 2 columns");
}
