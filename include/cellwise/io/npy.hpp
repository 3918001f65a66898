// Grids, boards, vectors and tables of results as NumPy's .npy files. It needs no other library.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/io/detail/array/array_traits.hpp>
#include <cellwise/io/detail/array/npy_format.hpp>
#include <cellwise/io/detail/array/table_source.hpp>
#include <cellwise/io/detail/text/file.hpp>
#include <cellwise/io/limits.hpp>
#include <cellwise/io/parse_error.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

namespace cellwise::io {
namespace detail {

/// A grid needs two dimensions. A vector needs one, or a single row or column.
inline Extent npy_extent(const Shape& shape, bool is_vector, std::string_view source) {
    const bool is_line = shape.size() == 1 || (shape.size() == 2 && (shape[0] == 1 || shape[1] == 1));
    if (is_vector ? !is_line : shape.size() != 2) {
        throw ParseError(
            source, 0, 0,
            cellwise::detail::message({is_vector ? "a vector needs 1 dimension" : "a grid needs 2 dimensions",
                                       ", but the array's shape is ", shape_text(shape)}));
    }
    return {static_cast<std::int64_t>(shape[0]), shape.size() == 2 ? static_cast<std::int64_t>(shape[1]) : 1};
}

template <NumericArray Array>
Array parse_npy_array(std::string_view bytes, std::string_view source, const Limits& limits) {
    using cellwise::detail::message;
    using Traits = ArrayTraits<Array>;
    using T = typename Traits::Value;
    const NpyHeader header = NpyHeaderReader(bytes, source).read(bytes.size(), limits);
    const Extent extent = npy_extent(header.shape, Traits::is_vector, source);
    const char* const data = bytes.data() + header.length;
    Array array = Traits::make(extent);
    if constexpr (!std::same_as<T, bool>) { // A file's bool may be any byte.
        if (header.type == NpyType::of<T>() && !header.fortran_order && !array.empty()) {
            std::memcpy(array.data(), data, array.size() * sizeof(T));
            return array;
        }
    }
    const Extent transposed{extent.cols, extent.rows};
    for (const Position p : extent.positions()) {
        const std::size_t index = header.fortran_order ? transposed.index({p.col, p.row}) : extent.index(p);
        const Number number = header.type.decode(data + index * header.type.bytes);
        const auto value = fit<T>(number);
        if (!value) {
            const std::string place = header.shape.size() == 1 ? message({p.row}) : message({p.row, ", ", p.col});
            throw ParseError(source, 0, 0,
                             message({"at index [", place, "], ", to_string(number), ' ', does_not_fit<T>()}));
        }
        Traits::set(array, p, *value);
    }
    return array;
}

/// Passes the bytes of the file to `write`, a part at a time.
template <NumericArray Array, std::invocable<std::string_view> Write>
void write_npy_parts(const Array& array, const Write& write) {
    using Traits = ArrayTraits<Array>;
    using T = typename Traits::Value;
    using Stored = std::conditional_t<std::same_as<T, long double>, double, T>; // Its layout differs between machines.
    const Extent extent = Traits::extent(array);
    Shape shape{static_cast<std::uint64_t>(extent.rows), static_cast<std::uint64_t>(extent.cols)};
    shape.resize(Traits::is_vector ? 1 : 2);
    write(format_npy_header(NpyType::of<Stored>(), shape));
    std::string block(block_bytes, '\0');
    std::size_t used = 0;
    for (const Position p : extent.positions()) {
        const auto value = static_cast<Stored>(Traits::get(array, p));
        std::memcpy(&block[used], &value, sizeof value);
        used += sizeof value;
        if (used == block_bytes) {
            write(block);
            used = 0;
        }
    }
    write(std::string_view(block).substr(0, used));
}

template <TableSource Source, std::invocable<std::string_view> Write>
void write_npy_parts(const Source& source, const Write& write) {
    const auto& table = source.table();
    const Grid<double>& values = table.values;
    check_headings(table.headings, values);
    write_npy_parts(values, write);
}

} // namespace detail

/// Reads what `numpy.save` wrote into a `Grid<T>`, a `BitGrid` or a `std::vector<T>`: `parse_npy<Grid<int>>(bytes)`.
/// The file may have any order, byte order and type of real number. Throws `ParseError` if it is malformed, if its
/// shape is wrong, or if a number does not fit `T`, and `std::length_error` past a limit.
template <detail::NumericArray Array>
Array parse_npy(std::string_view bytes, const Limits& limits = {}) {
    return detail::parse_npy_array<Array>(bytes, "", limits);
}

/// The same, from a file. Throws `std::system_error` if it cannot be read.
template <detail::NumericArray Array>
Array read_npy(const std::filesystem::path& path, const Limits& limits = {}) {
    return detail::parse_npy_array<Array>(detail::read_file(path, limits), detail::path_text(path), limits);
}

/// The bytes that `numpy.load` reads as `array`, in its own number type. A `long double` is rounded to a `double`.
///
/// It also takes a result whose `table()` has `headings` and `values`, and gives the values as a 2-D array of float64.
/// Throws `std::invalid_argument` unless each column has a heading.
template <detail::ArrayOrTable Array>
std::string format_npy(const Array& array) {
    std::string bytes;
    detail::write_npy_parts(array, [&](std::string_view part) { bytes += part; });
    return bytes;
}

/// The same, to a file. Throws `std::system_error` if it cannot be written. After any failure the old file is whole.
template <detail::ArrayOrTable Array>
void write_npy(const std::filesystem::path& path, const Array& array) {
    detail::FileWriter file(path);
    detail::write_npy_parts(array, [&](std::string_view part) { file.write(part); });
    file.commit();
}

} // namespace cellwise::io
