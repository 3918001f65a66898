// What life_run prints for --identify.
#pragma once

#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/apgcode.hpp>
#include <cellwise/life/identify.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The names are those of Conway's Life, so another rule's objects get none.
inline void print_identity(const cellwise::life::Identity& found, const cellwise::life::AnyRule& rule) {
    using cellwise::life::PatternKind;
    const auto name_of = [&](std::string_view code) {
        return rule.life_like() == cellwise::life::Rule() ? cellwise::life::common_name(code) : "";
    };
    fmt::print("kind {}\n", to_string(found.kind));
    if (found.kind == PatternKind::unsettled) {
        return;
    }
    fmt::print("settles after {}\n", found.generation);
    if (found.kind != PatternKind::dies) {
        fmt::print("period {}\n", found.period == 0 ? "at least 2^63" : std::to_string(found.period));
    }
    if (found.kind == PatternKind::spaceship) {
        fmt::print("displacement {}\n", to_string(found.displacement));
    }
    if (!found.apgcode.empty()) {
        fmt::print("apgcode {}\n", found.apgcode);
    }
    if (!name_of(found.apgcode).empty()) {
        fmt::print("name {}\n", name_of(found.apgcode));
    }
    if (found.objects.size() < 2) {
        return;
    }
    std::map<std::string_view, std::uint64_t> counts;
    for (const cellwise::life::AshObject& object : found.objects) {
        ++counts[object.apgcode];
    }
    std::vector<std::pair<std::string_view, std::uint64_t>> rows(counts.begin(), counts.end());
    std::sort(rows.begin(), rows.end(),
              [](const auto& a, const auto& b) { return a.second != b.second ? a.second > b.second : a < b; });
    for (const auto& [code, count] : rows) {
        fmt::print("objects {} x {}{}{}\n", count, code, name_of(code).empty() ? "" : " ", name_of(code));
    }
}
