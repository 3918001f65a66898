// Reads a model from NumPy's .npz, as pymdptoolbox or QuantEcon has it. It needs libzip: link with -lzip.
#pragma once

#include <cellwise/io/detail/model/npz_reader.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/labelled_model.hpp>
#include <cellwise/io/model_options.hpp>
#include <cellwise/io/parse_error.hpp>
#include <cellwise/mdp/tabular_model.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace cellwise::io {

/// Reads what `numpy.savez` or `savez_compressed` wrote: `R` with `P[action, state, next]`, with
/// `Q[state, action, next]`, or with `Q[pair, next]`, `s_indices` and `a_indices`. Outcomes of probability 0 and
/// actions with a reward of -inf are left out, and the labels give the file's action numbers. Throws `ParseError`, with
/// the array and the index, for what is malformed, and `std::length_error` past a limit.
inline LabelledModel parse_labelled_model_npz(std::string_view bytes, const ModelOptions& options = {}) {
    detail::NpzModel read = detail::ModelNpzReader(bytes, "", options).read();
    return {mdp::TabularModel(read), std::move(read.labels)};
}

/// The same, from a file. Throws `std::system_error` if it cannot be read.
inline LabelledModel read_labelled_model_npz(const std::filesystem::path& path, const ModelOptions& options = {}) {
    detail::NpzModel read = // The file's bytes are freed before the table is made.
        detail::ModelNpzReader(detail::read_file(path, options.limits), detail::path_text(path), options).read();
    return {mdp::TabularModel(read), std::move(read.labels)};
}

} // namespace cellwise::io
