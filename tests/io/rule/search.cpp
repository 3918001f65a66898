#include "io/rule/support.hpp"
#include "support/scratch.hpp"
#include "support/test.hpp"

#include <cellwise/io/rule_file.hpp>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace {

using cw::io::find_rule;

void save_rule_text(const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    cw::io::detail::write_file(path, text);
}

} // namespace

TEST_CASE("a rule is the caller's, a notation, a file in the first folder that has it, or a well-known name") {
    const Scratch scratch;
    cw::io::FindRuleOptions options{.folders = {scratch / "absent", scratch / "first", scratch / "second"}};
    const auto states_of = [&](const char* text) { return find_rule(text, options).state_count(); };
    CHECK(states_of("WireWorld") == 4);
    for (const char* file : {"Foo.rule", "WireWorld.rule", "B3_S23.rule", "22da.rule", "MAPLE.rule", "a_b.rule"}) {
        save_rule_text(scratch / "second" / file, table_file("", 5));
    }
    for (const char* name : {" Foo ", "WireWorld", "22da", "MAPLE", "a/b"}) {
        CHECK(states_of(name) == 5);
    }
    CHECK(states_of("B3/S23") == 2);
    CHECK(to_string(find_rule("Foo", options)) == "Foo"); // whatever its @RULE line says

    save_rule_text(scratch / "first/Foo.rule", table_file("", 6));
    CHECK(states_of("Foo") == 6);
    options.rules = {cw::life::AnyRule([](const cw::life::Neighbourhood<std::uint8_t>& cells) { return cells[{0, 1}]; },
                                       {.states = 7, .name = "Foo"})};
    CHECK(states_of("Foo") == 7);
}

#if !defined(_WIN32)
TEST_CASE("Golly's folders come after the caller's, and after the built-in rules") {
    const Scratch scratch;
    save_rule_text(scratch / ".golly/Rules/Installed.rule", table_file("", 5));
    save_rule_text(scratch / ".golly/Rules/WireWorld.rule", table_file("", 5));
    save_rule_text(scratch / "own/Installed.rule", table_file("", 6));
    const char* const home = std::getenv("HOME");
    const std::string old_home = home != nullptr ? home : "";
    setenv("HOME", scratch.folder().c_str(), 1);
    CHECK(find_rule("Installed").state_count() == 5);
    CHECK(find_rule("Installed", {.folders = {scratch / "own"}}).state_count() == 6);
    CHECK(find_rule("WireWorld").state_count() == 4);
    setenv("HOME", old_home.c_str(), 1);
}
#endif

TEST_CASE("a file with no table gives its colours to a rule that is defined elsewhere") {
    const Scratch scratch;
    const cw::io::FindRuleOptions options{.folders = {scratch / "first", scratch / "second"}};
    save_rule_text(scratch / "second/Foo.rule", table_file("@COLORS\n1 9 9 9\n"));
    save_rule_text(scratch / "second/Bar-1.rule", table_file(""));
    save_rule_text(scratch / "second/Bar-2.rule", table_file("@COLORS\n1 9 9 9\n"));
    for (const char* file : {"Foo.rule", "WireWorld.rule", "B3_S23.rule", "Bar-shared.rule"}) {
        save_rule_text(scratch / "first" / file, "@RULE Any\n@COLORS\n1 1 2 3\n");
    }
    for (const char* name : {"Foo", "WireWorld", "B3/S23", "23/3", "Life", "Bar-1"}) {
        CAPTURE(name);
        CHECK(find_rule(name, options).colours()[1] == 0x010203);
    }
    CHECK(find_rule("Bar-2", options).colours()[1] == 0x090909);
    CHECK(find_rule("WireWorld", options) == cw::life::AnyRule::parse("WireWorld"));
}

TEST_CASE("a name cannot lead out of a folder") {
    const Scratch scratch;
    save_rule_text(scratch / "Outside.rule", table_file(""));
    save_rule_text(scratch / "rules/inner/Below.rule", table_file(""));
    for (const std::string& name : {std::string("../Outside"), std::string("..\\Outside"), std::string("inner/Below"),
                                    (scratch / "Outside").string()}) {
        CHECK_THROWS_AS(find_rule(name, {.folders = {scratch / "rules"}}), std::invalid_argument);
    }
}

TEST_CASE("a rule that is not found is refused with the reason") {
    const Scratch scratch;
    const cw::io::FindRuleOptions options{.folders = {scratch.folder()}};
    save_rule_text(scratch / "Bare.rule", "@RULE Bare\n");
    save_rule_text(scratch / "Old.table", "n_states:3\n");
    std::filesystem::create_directory(scratch / "Folder.rule");
    for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
             {"Absent", "no rule file Absent.rule was found in"},
             {"Folder", "no rule file Folder.rule was found in"},
             {"Bare", "Bare.rule has no @TABLE or @TREE"},
             {"Old", "Old.table is in an old format"},
             {"Bare.rule", "is a file's name"},
             {"./Bare.rule", "is a file's name"},
             {"JvN29", "compiled into Golly"},
             {"B36/S23History", "only LifeHistory is built in"},
             {"B3/S239", "malformed at column 7"},
             {"R2,C0,S2-3,5,B3", "HROT"},
             {"two words", "neither a notation nor a name"},
             {"", "it is empty"},
         }) {
        CHECK_FAILS(find_rule(text, options), std::invalid_argument, cause);
    }
    save_rule_text(scratch / "Broken.rule", table_file("0,1"));
    CHECK_FAILS(find_rule("Broken", options), cw::io::ParseError, "Broken.rule, line 6");
    CHECK_FAILS(find_rule("Broken", {.folders = options.folders, .limits = {.file_bytes = 9}}), std::length_error,
                "file_bytes");
}
