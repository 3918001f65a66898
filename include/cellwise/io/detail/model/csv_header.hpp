// Finds the header of a model's CSV, and with it the delimiter and the order of the columns.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/text/csv_records.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellwise::io::detail {

/// An index into `model_columns`.
enum class ModelColumn : std::uint8_t { state, action, next_state, probability, reward, done };

struct ColumnNames {
    std::string_view usual;
    std::string_view gymnasium; // It means the same, so a header cannot have both.
    std::string_view craam;     // CRAAM's and MDPs.jl's, used only if the header has neither of the others
    std::string_view ModelOptions::* option;
};

inline constexpr std::array<ColumnNames, 6> model_columns{{
    {"state", "", "idstatefrom", &ModelOptions::state_column},
    {"action", "", "idaction", &ModelOptions::action_column},
    {"next_state", "", "idstateto", &ModelOptions::next_state_column},
    {"probability", "prob", "", &ModelOptions::probability_column},
    {"reward", "", "", &ModelOptions::reward_column},
    {"done", "terminated", "", &ModelOptions::done_column},
}};
inline constexpr std::size_t required_columns = 5; // all but done
inline constexpr std::array csv_delimiters{',', ';', '\t', '|'};
inline constexpr std::uint64_t longest_title = 1000; // lines: a large file with no header is refused at once

inline std::string_view to_string(ModelColumn column) { return model_columns[static_cast<std::size_t>(column)].usual; }

/// A heading's letters and digits in lower case, so that "Next State" and "next_state" are one name.
inline std::string heading_key(std::string_view heading) {
    std::string key = lower_case(heading);
    std::erase_if(key, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return key;
}

/// One line, read as if it were the header.
struct ModelHeader {
    static constexpr std::size_t absent = CsvRecords::most_fields;

    char delimiter;
    std::uint64_t line;
    std::string_view body; // the text after the line
    std::vector<std::string> headings;
    bool starts_with_quote = false;
    std::size_t named = 0;                                  // the headings up to the last that is not blank
    std::array<std::size_t, model_columns.size()> fields{}; // where each column is, or `absent`
    std::vector<std::size_t> missing;                       // the columns that it needs and lacks
    std::string conflict;                                   // why it is ambiguous, if it is

    /// `text` is the line, and `rest` is what follows.
    ModelHeader(std::string_view text, char separator, std::uint64_t number, std::string_view rest,
                const ModelOptions& options)
        : delimiter(separator), line(number), body(rest) {
        try {
            CsvRecords record(text, delimiter, "", line);
            for (record.next(); headings.size() < record.size();) {
                const std::string_view cell = record[headings.size()];
                headings.emplace_back(headings.empty() && cell.starts_with('#') ? trim(cell.substr(1)) : cell);
                named = headings.back().empty() ? named : headings.size();
            }
            starts_with_quote = record.starts_with_quote();
        } catch (const ParseError&) {
            headings.clear(); // It is a title, which may hold any quotes.
        }
        for (std::size_t column = 0; column < fields.size(); ++column) {
            const std::string_view chosen = options.*model_columns[column].option;
            fields[column] = find(model_columns[column], chosen);
            if (fields[column] == absent && (column < required_columns || !chosen.empty())) {
                missing.push_back(column);
            } else if (fields[column] != absent &&
                       std::count(fields.data(), fields.data() + column, fields[column]) > 0) {
                conflict = "column " + quote(headings[fields[column]]) + " is given two meanings";
            }
        }
    }

    [[nodiscard]] std::size_t field(ModelColumn column) const { return fields[static_cast<std::size_t>(column)]; }

private:
    /// A heading that the user chose keeps its punctuation, since s and s' are different columns.
    std::size_t find(const ColumnNames& names, std::string_view chosen) {
        std::size_t found = absent;
        std::size_t fallback = absent;
        for (std::size_t i = 0; i < headings.size(); ++i) {
            const std::string key = heading_key(headings[i]);
            const auto is = [&](std::string_view name) { return !name.empty() && key == heading_key(name); };

            const bool matches = chosen.empty() ? is(names.usual) || is(names.gymnasium)
                                                : lower_case(headings[i]) == lower_case(trim(chosen));
            if (matches || (chosen.empty() && is(names.craam))) {
                std::size_t& field = matches ? found : fallback;
                if (field != absent) {
                    conflict = "two columns are named " + (chosen.empty() ? std::string(names.usual) : quote(chosen));
                }
                field = i;
            }
        }
        return found != absent ? found : fallback;
    }
};

[[noreturn]] inline void fail_header(const ModelHeader& closest, std::string_view source, const ModelOptions& options) {
    using cellwise::detail::message;
    std::string names;
    std::string settings;
    for (const std::size_t column : closest.missing) {
        const std::string_view chosen = options.*model_columns[column].option;
        const std::string_view usual = model_columns[column].usual;
        names += message({names.empty() ? "" : " or ", chosen.empty() ? std::string(usual) : quote(chosen)});
        settings += message({settings.empty() ? "" : ", ", "ModelOptions::", usual, "_column"});
    }
    const bool found = closest.missing.size() < required_columns;
    const char* start = found ? "the header has" : "there is no header, nor the bracket that starts JSON:";
    const char* delimiters = found ? "" : ". Columns must be separated by commas, semicolons, tabs or |";
    throw ParseError(source, closest.line, 0,
                     message({start, " no column named ", names, delimiters, ". Name other headings with ", settings}));
}

/// The first line that names every required column. Whatever is above it is a title. A line that starts with '#', as
/// NumPy's header does, is used only if the data begins with no other header. Failing both, the closest line.
inline ModelHeader likeliest_header(std::string_view text, const ModelOptions& options) {
    const auto is_row_under = [](const ModelHeader& header, const std::vector<std::string>& cells) {
        const std::size_t field = header.field(ModelColumn::probability);
        return field < cells.size() && std::ranges::any_of(cells[field], is_digit);
    };
    ModelHeader closest("", ',', 1, "", options);
    std::optional<ModelHeader> commented;
    Lines lines(text);
    std::uint64_t title = 0;
    for (auto line = lines.next(); line && title < longest_title; line = lines.next()) {
        const bool comment = trim(*line).starts_with('#') || line->starts_with("\"#");
        title += comment ? 0 : 1;
        for (const char delimiter : csv_delimiters) {
            if (comment && line->find(delimiter) == std::string_view::npos) {
                continue; // It cannot be a header, and there may be any number of comments.
            }
            ModelHeader header(*line, delimiter, lines.number(), lines.rest(), options);
            if (comment) {
                if (!commented && header.missing.empty()) {
                    commented = std::move(header);
                }
            } else if (header.missing.empty()) {
                return header;
            } else if (commented && is_row_under(*commented, header.headings)) {
                return *commented;
            } else if (header.missing.size() < closest.missing.size()) {
                closest = std::move(header);
            }
        }
    }
    return commented.value_or(closest);
}

/// Throws `ParseError` unless the text has a header that names each column once.
inline ModelHeader find_header(std::string_view text, std::string_view source, const ModelOptions& options) {
    ModelHeader header = likeliest_header(text, options);
    if (!header.missing.empty()) {
        fail_header(header, source, options);
    }
    if (!header.conflict.empty()) {
        throw ParseError(source, header.line, 0, header.conflict);
    }
    return header;
}

} // namespace cellwise::io::detail
