#include "helpers.hpp"
#include "support/scratch.hpp"

#include <cellwise/io/svg.hpp>

#include <algorithm>
#include <clocale>
#include <list>
#include <locale>
#include <map>
#include <sstream>

namespace {

struct Element {
    std::string name;
    std::map<std::string, std::string> attributes;
    std::string text;

    [[nodiscard]] std::string operator[](const std::string& key) const {
        return attributes.contains(key) ? attributes.at(key) : "";
    }
};

void expect_xml(bool condition, const char* rule) {
    if (!condition) {
        throw std::runtime_error(std::string("bad SVG: ") + rule);
    }
}

std::string unescape(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::string_view token = text.substr(0, text[0] == '&' ? text.find(';') + 1 : 1);
        expect_xml(token.size() == 1 || token == "&amp;" || token == "&lt;" || token == "&gt;", "entity");
        plain += token == "&lt;" ? '<' : token == "&gt;" ? '>' : token[0];
        text.remove_prefix(token.size());
    }
    return plain;
}

Element parse_tag(std::string_view tag) {
    Element element{std::string(tag.substr(0, tag.find(' '))), {}, {}};
    for (tag.remove_prefix(element.name.size()); !tag.empty();) {
        const std::size_t equals = tag.find("='");
        const std::size_t end = tag.find('\'', equals + 2);
        expect_xml(tag[0] == ' ' && equals != tag.npos && end != tag.npos, "attribute");
        const std::string_view value = tag.substr(equals + 2, end - equals - 2);
        expect_xml(!holds(value, "<") && !holds(value, "NaN") && !holds(value, "inf"), "attribute value");
        expect_xml(element.attributes.emplace(tag.substr(1, equals - 1), value).second, "repeated attribute");
        tag.remove_prefix(end + 1);
    }
    return element;
}

/// Every element in order. Throws unless the file is well-formed, in the part of XML that we write.
std::vector<Element> parse_svg(std::string_view file) {
    for (std::string_view rest = file; !rest.empty();) {
        const char32_t code = cw::io::detail::take_utf8(rest).value_or(0);
        expect_xml((code >= ' ' || code == '\n') && code != 0xfffe && code != 0xffff, "character");
    }
    std::vector<Element> elements;
    std::vector<std::size_t> open;
    do {
        expect_xml(file.starts_with('<') && holds(file, ">"), "tag");
        const std::string_view tag = file.substr(1, file.find('>') - 1);
        if (tag.starts_with('/')) {
            expect_xml(!open.empty() && elements[open.back()].name == tag.substr(1), "nesting");
            open.pop_back();
        } else {
            elements.push_back(parse_tag(tag.substr(0, tag.size() - (tag.ends_with('/') ? 1 : 0))));
            if (!tag.ends_with('/')) {
                open.push_back(elements.size() - 1);
            }
        }
        file.remove_prefix(tag.size() + 2);
        if (!open.empty()) {
            const std::string_view text = file.substr(0, file.find('<'));
            expect_xml(!holds(text, "]]>"), "text");
            elements[open.back()].text += unescape(text);
            file.remove_prefix(text.size());
        }
    } while (!open.empty());
    expect_xml(file == "\n", "one root");
    return elements;
}

std::vector<Element> elements_of(const std::string& svg, const std::string& name) {
    std::vector<Element> elements = parse_svg(svg);
    std::erase_if(elements, [&](const Element& element) { return element.name != name; });
    return elements;
}

bool shows(const std::string& svg, const std::string& text) {
    return std::ranges::any_of(elements_of(svg, "text"), [&](const Element& element) { return element.text == text; });
}

/// The numbers in an attribute.
std::vector<double> numbers_in(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == ',' || c >= 'A'; }, ' ');
    std::istringstream in(text);
    return {std::istream_iterator<double>(in), {}};
}

/// Paints the strokes of the first inner <svg>, which holds the cells.
cw::Grid<std::string> cell_colours(const std::string& svg) {
    const std::vector<Element> all = parse_svg(svg);
    auto element = std::find_if(all.begin() + 1, all.end(), [](const Element& e) { return e.name == "svg"; });
    const std::vector<double> view = numbers_in((*element)["viewBox"]);
    cw::Grid<std::string> colours(std::llround(view[3]), std::llround(view[2]));
    for (++element; (*element)["d"].starts_with('m'); ++element) {
        const std::vector<double> runs = numbers_in((*element)["d"]);
        cw::Position pen;
        for (std::size_t i = 0; i < runs.size(); i += 3) {
            pen = pen + cw::Offset{std::llround(runs[i + 1]), std::llround(runs[i])};
            for (auto left = std::llround(runs[i + 2]); left > 0; --left, ++pen.col) {
                colours.at(pen) += (*element)["stroke"];
            }
        }
    }
    return colours;
}

std::string colour_of(picture::Shade shade) { return picture::hex(picture::palette()[shade]); }

/// The lengths, in pixels, of the strokes of a path that is drawn step by step.
std::vector<double> stroke_lengths(const std::string& svg) {
    std::vector<double> lengths;
    for (const Element& path : elements_of(svg, "path")) {
        std::istringstream in(path["stroke"].starts_with('#') && path["d"].starts_with('M') ? path["d"] : "");
        picture::PlotPoint pen;
        picture::PlotPoint to;
        for (char command = 0; in >> command >> to.x >> to.y; pen = to) {
            if (command == 'L') {
                lengths.push_back(std::hypot(to.x - pen.x, to.y - pen.y));
            }
        }
    }
    return lengths;
}

/// The data of each series' path.
std::vector<std::string> series_paths(const std::string& svg) {
    std::vector<std::string> paths;
    for (const Element& path : elements_of(svg, "path")) {
        if (path["stroke-linecap"] == "round") {
            paths.push_back(path["d"]);
        }
    }
    return paths;
}

/// The first series' error bars, which are drawn before any series.
Element bars_of(const std::string& svg) {
    std::vector<Element> paths = elements_of(svg, "path");
    std::erase_if(paths, [](const Element& path) { return !path["stroke"].starts_with('#'); });
    return paths.at(0);
}

} // namespace

TEST_CASE("the tests' own XML reader rejects what is not well-formed") {
    for (const char* bad : {"<a><b></a>\n", "<a>&</a>\n", "<a x='1' x='2'/>\n", "<a>\x01</a>\n", "<a/><a/>\n"}) {
        CHECK_THROWS(parse_svg(bad));
    }
}

TEST_CASE("a heat map paints each cell once, in the colour of its value") {
    cw::Grid<std::uint8_t> grid = noise({37, 53});
    grid[{0, 0}] = 0;
    grid[{0, 1}] = 255;
    const cw::Grid<std::string> colours = cell_colours(cw::io::heat_map_svg(grid));
    REQUIRE(colours.extent() == grid.extent());
    for (const cw::Position p : grid.extent().positions()) {
        CHECK(colours[p] == colour_of(picture::shade_at(grid[p] / 255.0)));
    }
}

TEST_CASE("a heat map shows NaN, infinities and walls, and obeys a fixed scale") {
    const auto grid = cw::Grid<double>::from_rows({{not_a_number, infinite, -infinite, 5, 50, 1e9}});
    const cw::BitGrid walls(cw::Grid<int>::from_rows({{0, 0, 0, 0, 0, 1}}));
    const std::string svg = cw::io::heat_map_svg(grid, {.value_label = "heat", .low = 0, .high = 10, .walls = walls});
    const std::string top = colour_of(picture::top_shade);
    CHECK(cell_colours(svg) ==
          cw::Grid<std::string>::from_rows({{colour_of(picture::nan_shade), top, colour_of(0),
                                             colour_of(picture::shade_at(0.5)), top, colour_of(picture::wall_shade)}}));
    for (const char* text : {"NaN", "inf", "-inf", "50", "10", "wall", "heat"}) {
        CHECK(shows(svg, text));
    }
}

TEST_CASE("a large grid is a small SVG that says how it was scaled") {
    const std::string svg = cw::io::heat_map_svg(noise({1500, 1500}));
    CHECK(svg.size() < 200'000);
    CHECK(holds(svg, "means of blocks of 11 x 11 cells"));
    CHECK(cell_colours(cw::io::heat_map_svg(noise({1, 100'000}))).rows() == 1);
    CHECK(shows(cw::io::heat_map_svg(cw::Grid<bool>(0, std::int64_t{1} << 60)), "no cells"));
}

TEST_CASE("a picture of a grid keeps within its size") {
    for (const cw::Extent extent : {cw::Extent{1, 1}, {4, 4}, {1, 900}, {900, 1}, {300, 200}}) {
        for (const int side : {320, 700}) {
            const std::string label(90, 'W');
            const Element root = parse_svg(cw::io::policy_svg(noise(extent), cw::Grid<cw::Direction>(extent),
                                                              {.title = label,
                                                               .x_label = label,
                                                               .y_label = label,
                                                               .value_label = label,
                                                               .width = side,
                                                               .height = side}))[0];
            CHECK(numbers_in(root["width"])[0] <= side);
            CHECK(numbers_in(root["height"])[0] <= side);
        }
    }
}

TEST_CASE("arrows point the policy's way, and letters are written") {
    using enum cw::Direction;
    const auto policy = cw::Grid<cw::Direction>::from_rows({{north, south, none}, {east, west, north}});
    const std::string svg =
        cw::io::policy_svg(cw::Grid<float>(2, 3), policy,
                           {.walls = cw::BitGrid(cw::Grid<int>::from_rows({{0, 0, 0}, {0, 0, 1}})),
                            .letters = cw::Grid<char>::from_rows({{'S', '\n', '<'}, {' ', '\xff', ' '}})});
    const std::vector<Element> arrows = elements_of(svg, "polygon");
    REQUIRE(arrows.size() == 4);
    for (std::size_t i = 0; i < arrows.size(); ++i) {
        const std::vector<double> xy = numbers_in(arrows[i]["points"]); // The tip is point 0, and the tail 3 and 4.
        const auto sign = [](double length) { return length > 1 ? 1 : length < -1 ? -1 : 0; };
        CHECK(cw::Offset{sign(2 * xy[1] - xy[7] - xy[9]), sign(2 * xy[0] - xy[6] - xy[8])} ==
              to_offset(static_cast<cw::Direction>(i)));
    }
    CHECK(shows(svg, "S"));
    CHECK(shows(svg, "<"));
    const std::string large = cw::io::policy_svg(noise({500, 500}), cw::Grid<cw::Direction>(500, 500, east));
    CHECK(occurrences(large, "<polygon") > 400);
    CHECK(large.size() < 400'000);
}

TEST_CASE("labels stay text, whatever they hold") {
    for (const std::string& label : awkward_labels) {
        const std::vector<cw::Position> path{{0, 0}};
        for (const std::string& svg :
             {cw::io::heat_map_svg(noise({2, 2}),
                                   {.title = label, .x_label = label, .y_label = label, .value_label = label}),
              cw::io::path_svg(
                  path, {.title = label, .x_label = label, .y_label = label, .marks = path, .marks_label = label}),
              cw::io::chart_svg({.title = label, .x_label = label, .y_label = label, .series = {{.label = label}}},
                                {.title = label})}) {
            CHECK(elements_of(svg, "script").empty());
            CHECK(elements_of(svg, "title").at(0).text == picture::one_line(label));
        }
    }
    CHECK(shows(cw::io::heat_map_svg(noise({2, 2}), {.title = awkward_labels[0]}), awkward_labels[0]));
    CHECK(picture::one_line("a\nb\x1b\xff") == "a b\xef\xbf\xbd\xef\xbf\xbd");
}

TEST_CASE("any numbers give a well-formed picture") {
    for (const double a : awkward_numbers) {
        for (const double b : awkward_numbers) {
            if (!(a > b)) {
                CHECK_NOTHROW(parse_svg(cw::io::heat_map_svg(cw::Grid<double>::from_rows({{a, b}}))));
                CHECK_NOTHROW(parse_svg(cw::io::chart_svg(
                    {.series = {{.x = {a, b}, .y = {b, a}, .mark = cw::io::Mark::points}}}, {.width = 320})));
                CHECK_NOTHROW(parse_svg(cw::io::chart_svg(
                    {.series = {{.x = {a, b}, .y = {b, a}, .errors = {std::abs(a), 0}}}, .log_x = true, .log_y = true},
                    {.width = 320, .height = 160})));
            }
        }
    }
    CHECK_NOTHROW(parse_svg(cw::io::chart_svg(std::vector<cw::io::Chart>{})));
}

TEST_CASE("the locale changes nothing") {
    struct Commas : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\1"; }
    };
    const auto draw = [] { return cw::io::heat_map_svg(cw::Grid<double>::from_rows({{0.5, 1.25}})); };
    const std::string expected = draw();
    const std::locale old = std::locale::global(std::locale(std::locale::classic(), new Commas));
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8"); // Where it is installed.
    const std::string svg = draw();
    std::locale::global(old);
    CHECK(svg == expected);
}

TEST_CASE("a path is a stroke for each segment, and a step around the edge is two stubs") {
    const std::list<cw::Position> path{{0, 2}, {0, 3}, {0, 3}, {0, 0}, {1, 0}, {0, 0}};
    const std::string svg = cw::io::path_svg({4, 4}, path, {.marks = {{0, 3}, {0, 3}}, .marks_label = "catch"});
    CHECK(stroke_lengths(svg) == std::vector<double>{120, 60, 60, 120});
    CHECK(occurrences(svg, "<circle cx") == 1);
    for (const char* text : {"start", "end", "catch", "step"}) {
        CHECK(shows(svg, text));
    }
    CHECK(stroke_lengths(cw::io::path_svg(path)) == std::vector<double>{120, 360, 120});
    CHECK(stroke_lengths(cw::io::path_svg({1, 2}, std::vector<cw::Position>{{0, 0}, {0, 1}})) ==
          std::vector<double>{120});
}

TEST_CASE("a path on a vast grid, or across the whole plane, is still drawn") {
    const std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const std::string part = cw::io::path_svg({most, most}, std::vector<cw::Position>{{most - 1, 5}, {most - 2, 5}});
    CHECK(stroke_lengths(part) == std::vector<double>{120});
    CHECK(holds(part, "Part of a"));
    CHECK(stroke_lengths(cw::io::path_svg(std::vector<cw::Position>{{-most - 1, most}, {most, -most - 1}})).size() ==
          1);
    CHECK(!shows(cw::io::path_svg({3, 3}, std::vector<cw::Position>{}), "start"));
    CHECK(shows(cw::io::path_svg(std::vector<cw::Position>{}), "no cells"));
}

TEST_CASE("a long path is a small file that paints just the cells it visited") {
    std::mt19937 rng(3);
    const cw::Extent extent{120, 120};
    std::vector<cw::Position> path{extent.centre()};
    cw::BitGrid visited(extent);
    while (path.size() < 40'000) {
        const cw::Position next = path.back() + to_offset(static_cast<cw::Direction>(rng() % 4));
        visited.set(path.back());
        visited.set(path.emplace_back(cw::Position{(next.row + 120) % 120, (next.col + 120) % 120}));
    }
    const std::string svg = cw::io::path_svg(extent, path);
    CHECK(svg.size() < 100'000);
    const cw::Grid<std::string> colours = cell_colours(svg);
    REQUIRE(colours.extent() == extent);
    CHECK(std::ranges::all_of(extent.positions(), [&](cw::Position p) { return colours[p].empty() != visited[p]; }));
}

TEST_CASE("charts stack, and put each point at its ticks") {
    const cw::io::Chart top{.title = "top", .series = {{.y = {0, 1, not_a_number, 4, 2}}}};
    const cw::io::Chart bottom{.series = {{.x = {0, 4}, .y = {-5, 5}, .mark = cw::io::Mark::points}}};
    const std::string svg = cw::io::chart_svg({top, bottom});
    const std::vector<std::string> paths = series_paths(svg);
    REQUIRE(paths.size() == 2);
    CHECK(occurrences(paths[0], "M") == 2);
    CHECK(occurrences(paths[0], "L") == 2);
    CHECK(occurrences(paths[1], "L") == 0);
    const std::vector<double> dots = numbers_in(paths[1]); // x, y and a length for each
    CHECK(dots[1] > dots[4]);
    CHECK(dots[4] > numbers_in(paths[0])[1]);
    CHECK(std::ranges::any_of(elements_of(svg, "text"), [&](const Element& tick) {
        return tick.text == "4" && numbers_in(tick["x"])[0] == dots[3];
    }));
}

TEST_CASE("a long series is a small file that keeps its spike") {
    cw::io::Series series{.y = std::vector<double>(200'000, 0.0)};
    series.y[123'456] = 1;
    for (const cw::io::Mark mark : {cw::io::Mark::line, cw::io::Mark::points}) {
        series.mark = mark;
        const std::string svg = cw::io::chart_svg({.series = {series}});
        CHECK(svg.size() < 40'000);
        CHECK(holds(series_paths(svg).at(0), " 28")); // The height of the top tick.
    }
}

TEST_CASE("a power law is straight on logarithmic axes, which leave out what is not positive") {
    const std::string svg =
        cw::io::chart_svg({.series = {{.x = {0, 1, 100, 1e4, 2e4, 1e6}, .y = {1, 1, 0.1, 0.01, -1, 0.001}}},
                           .log_x = true,
                           .log_y = true});
    const std::string path = series_paths(svg).at(0);
    CHECK(occurrences(path, "M") == 2);
    const std::vector<double> at = numbers_in(path); // x and y for each point, and a length after each M
    REQUIRE(at.size() == 10);
    CHECK(std::abs((at[7] - at[0]) - 3 * (at[3] - at[0])) < 0.05);
    CHECK(std::abs((at[8] - at[1]) - 3 * (at[4] - at[1])) < 0.05);
    CHECK(std::ranges::any_of(elements_of(svg, "text"), [&](const Element& tick) {
        return tick.text == "1e4" && numbers_in(tick["x"])[0] == at[5];
    }));
}

TEST_CASE("an error bar spans its error, and is cut where it reaches zero on a logarithmic axis") {
    cw::io::Chart chart{.series = {{.y = {10, 10, 10, 10}, .errors = {9, not_a_number, 90, 10 - 1e-9}},
                                   {.y = {1, 19}, .mark = cw::io::Mark::points}},
                        .log_y = true};
    const std::string svg = cw::io::chart_svg(chart);
    const std::string path = bars_of(svg)["d"];
    CHECK(occurrences(path, "V") == 3);
    CHECK(occurrences(path, "h") == 4);
    const std::vector<double> bars = numbers_in(path); // x, top and bottom; then x, y and a length for each cap
    const std::vector<double> ends = numbers_in(series_paths(svg).at(1));
    CHECK(bars.at(1) == ends.at(4));
    CHECK(bars.at(2) == ends.at(1));
    CHECK(bars.at(11) == ends.at(1) + 8); // the edge of the plot
    CHECK(bars.at(17) == bars.at(11));
    CHECK(shows(svg, "100"));
    chart.log_y = false;
    CHECK(shows(cw::io::chart_svg(chart), "-80"));
}

TEST_CASE("many error bars are a small file: a band on a line, and strokes on points") {
    cw::io::Series series{.y = std::vector<double>(20'000, 0.0), .errors = std::vector<double>(20'000, 1.0)};
    series.errors[12'345] = 2;
    std::fill_n(series.errors.begin() + 5000, 1000, not_a_number);
    for (const cw::io::Mark mark : {cw::io::Mark::line, cw::io::Mark::points}) {
        series.mark = mark;
        const std::string svg = cw::io::chart_svg({.series = {series}});
        const std::string path = bars_of(svg)["d"];
        CHECK(svg.size() < 40'000);
        CHECK(occurrences(path, "Z") == (mark == cw::io::Mark::line ? 2 : 0));
        CHECK(std::ranges::count(numbers_in(path), 28) == 1); // The height of the top tick.
    }
}

TEST_CASE("bad input to a picture is named") {
    using Invalid = std::invalid_argument;
    const cw::Grid<int> grid(2, 3);
    CHECK_FAILS(cw::io::heat_map_svg(grid, {.width = 10}), Invalid, "width must be from 320 to 8192, not 10");
    CHECK_FAILS(cw::io::heat_map_svg(grid, {.low = not_a_number}), Invalid, "low must be finite");
    CHECK_FAILS(cw::io::heat_map_svg(grid, {.low = 2, .high = 1}), Invalid, "low, 2, is above its high, 1");
    CHECK_FAILS(cw::io::heat_map_svg(grid, {.walls = cw::BitGrid(3, 2)}), Invalid, "the walls must be 2 x 3");
    CHECK_FAILS(cw::io::heat_map_svg(grid, {.letters = cw::Grid<char>(1, 1)}), Invalid, "the letters must be 2 x 3");
    CHECK_FAILS(cw::io::policy_svg(grid, cw::Grid<cw::Direction>(2, 2)), Invalid, "the policy must be 2 x 3");
    CHECK_FAILS(cw::io::policy_svg(grid, cw::Grid(2, 3, cw::Direction{9})), Invalid, "(0, 0) is 9");
    CHECK_FAILS(cw::io::chart_svg({.series = {{.label = "v", .x = {1}, .y = {1, 2}}}}), Invalid,
                "series 0 \"v\" has 1 x values but 2");
    CHECK_FAILS(cw::io::chart_svg({.series = {{.y = {1, 2}, .errors = {1}}}}), Invalid, "has 1 errors but 2");
    CHECK_FAILS(cw::io::chart_svg({.series = {{.y = {1, 2}, .errors = {1, -3}}}}), Invalid,
                "negative error, -3, at point 1");
    const std::vector<cw::Position> path{{0, 0}, {2, 0}};
    CHECK_FAILS(cw::io::path_svg({2, 2}, path), std::out_of_range, "position 1, (2, 0), is outside the 2 x 2 grid");
    CHECK_FAILS(cw::io::path_svg({3, 3}, path, {.marks = {{0, -1}}}), std::out_of_range, "mark 0");
    CHECK_FAILS(cw::io::path_svg({-1, 3}, path), Invalid, "negative size");
}

TEST_CASE("a picture is saved whole, or the failure is reported") {
    const Scratch scratch;
    const std::string svg = cw::io::heat_map_svg(noise({2, 2}));
    cw::io::save_picture(scratch / "a.svg", svg);
    CHECK(cw::io::detail::read_file(scratch / "a.svg", {}) == svg);
    CHECK_FAILS(cw::io::save_picture(scratch / "missing/a.svg", svg), std::system_error, "cannot write");
}
