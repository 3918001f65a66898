#include "support/readers.hpp"
#include "support/test.hpp"

TEST_CASE("whole numbers are read as people write them") {
    CHECK(support::integer().read(" -42 \r") == -42);
    CHECK(support::integer().read("-9223372036854775808") == std::numeric_limits<std::int64_t>::min());
    CHECK(support::count().read("010") == 10);
    CHECK(support::count().read("3e6") == 3'000'000);
    CHECK(support::count().read("2^62") == 1ULL << 62);
    CHECK_FAILS(support::count().read("-3"), std::invalid_argument, "\"-3\" is too small: the least is 0");
    CHECK_FAILS(support::count().read("2^64"), std::invalid_argument, "too large");
    CHECK_FAILS(support::integer(1).read("1.5"), std::invalid_argument, "not a whole number");
    CHECK_FAILS(support::integer(1).read(" "), std::invalid_argument, "nothing was given");
}

TEST_CASE("a probability is read, and echoed as Python would") {
    const auto echo = [](const char* typed) { return support::show(support::probability().read(typed)); };
    CHECK(echo("0") == "0.0");
    CHECK(echo("1") == "1.0");
    CHECK(echo(".150") == "0.15");
    CHECK(echo("0.0001") == "0.0001");
    CHECK(echo("0.00001") == "1e-05");
    CHECK_FAILS(echo("0,15"), std::invalid_argument, "not a comma");
    CHECK_FAILS(echo("1.5"), std::invalid_argument, "not between 0 and 1");
    CHECK_FAILS(echo("nan"), std::invalid_argument, "not a number");
}
