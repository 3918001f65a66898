#include "support/test.hpp"

#include <cellwise/io/lake_file.hpp>

TEST_CASE("a lake reads the same however it was typed") {
    for (const char* text : {"SF\nHG\n", "\xef\xbb\xbf# mine\r\n\r\n sf \r\nhg", "SF/HG", "S,F\nH,G", "S\tF\nH\tG\n",
                             "\"S\";\"F\"\n\"H\";\"G\"", "['SF', 'HG']", "[\n  \"SF\",\n  \"HG\"\n]\n"}) {
        CHECK(cw::io::parse_lake(text) == std::vector<std::string>{"SF", "HG"});
    }
}

TEST_CASE("a bad lake gets its place") {
    CHECK_FAILS(cw::io::parse_lake("SF\n\nHX"), cw::io::ParseError, "line 3, column 2: a tile must be");
    CHECK_FAILS(cw::io::parse_lake("SF\nHFG"), cw::io::ParseError, "line 2: this row has 3 tiles, but the first has 2");
    CHECK_FAILS(cw::io::parse_lake("\n"), cw::io::ParseError, "there is no map");
    CHECK_FAILS(cw::io::parse_lake("SF/HG", {.states = 3}), std::length_error, "too many tiles");
}
