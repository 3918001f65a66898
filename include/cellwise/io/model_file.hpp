// Reads a model from Gymnasium's JSON, from CSV, or from PRISM's and Storm's explicit files. It needs nlohmann/json;
// model_csv.hpp alone does not.
#pragma once

#include <cellwise/io/detail/model/csv_reader.hpp>
#include <cellwise/io/detail/model/drn_reader.hpp>
#include <cellwise/io/detail/model/json_reader.hpp>
#include <cellwise/io/detail/model/tra_reader.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/detail/text/text.hpp>
#include <cellwise/io/labelled_model.hpp>
#include <cellwise/io/model_csv.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io {
namespace detail {

/// `text` is trimmed and not empty. A bracket alone is not enough, since a CSV's title may be "[draft] My model".
inline bool looks_like_json(std::string_view text) {
    const std::string_view next = trim(text.substr(1));
    return text.starts_with('{') ||
           (text.starts_with('[') && (next.empty() || std::string_view("[]{").find(next[0]) != next.npos));
}

/// Whether some line has two of a CSV's headings. Its title may be "MDP", which is also how Storm's files start.
inline bool looks_like_csv(std::string_view text, const ModelOptions& options) {
    return likeliest_header(text, options).missing.size() + 2 <= required_columns;
}

/// `path` is empty for text that is not from a file.
inline LabelledModel parse_any_model(std::string bytes, const std::filesystem::path& path,
                                     const ModelOptions& options) {
    const std::string source = path_text(path);
    if (is_workbook_or_compressed(bytes)) {
        throw ParseError(source, 0, 0, "this is a workbook or a compressed file: save it as plain CSV or JSON");
    }
    std::string text = decode_text(std::move(bytes));
    if (trim(text).empty()) {
        throw ParseError(source, 0, 0, "the file is empty");
    }
    if (looks_like_json(trim(text))) {
        return ModelJsonReader(std::move(text), source, options).read();
    }
    // A file that looks like nothing goes to the reader that its name suggests, whose message is of most use.
    const bool is_tra = looks_like_tra(text);
    const bool is_drn = looks_like_drn(text) || (!is_tra && path.extension() == ".drn");
    if (!(is_drn || is_tra || path.extension() == ".tra") || looks_like_csv(text, options)) {
        return ModelCsvReader(text, source, options).read();
    }
    return is_drn ? DrnReader({source, text}, options).read() : TraReader(text, path, options).read();
}

} // namespace detail

/// Reads JSON, CSV, .tra or .drn, told apart by content, with the file's labels for the states and actions. Throws
/// `ParseError`, with the place, for what is malformed, ambiguous or not supported, and `std::length_error` past a
/// limit.
inline LabelledModel parse_labelled_model(std::string_view text, const ModelOptions& options = {}) {
    return detail::parse_any_model(std::string(text), "", options);
}

/// The same, from a file, and for a .tra from the labels and rewards beside it. Throws `std::system_error` if one of
/// them cannot be read.
inline LabelledModel read_labelled_model(const std::filesystem::path& path, const ModelOptions& options = {}) {
    return detail::parse_any_model(detail::read_file(path, options.limits), path, options);
}

/// `parse_labelled_model`, without the labels.
inline mdp::TabularModel parse_model(std::string_view text, const ModelOptions& options = {}) {
    return parse_labelled_model(text, options).model;
}

/// `read_labelled_model`, without the labels.
inline mdp::TabularModel read_model(const std::filesystem::path& path, const ModelOptions& options = {}) {
    return read_labelled_model(path, options).model;
}

} // namespace cellwise::io
