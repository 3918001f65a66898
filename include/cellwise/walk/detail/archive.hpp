// Serialises observers. Every number takes eight bytes, least significant first.
#pragma once

#include <cellwise/detail/split_mix.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/walk/detail/access.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::walk::detail {

template <class T>
concept Scalar = std::integral<T> || std::is_enum_v<T> || std::same_as<T, double>;

/// Changing any one byte changes the checksum.
constexpr std::uint64_t checksum(std::string_view bytes) {
    std::uint64_t sum = 0;
    for (const char byte : bytes) {
        sum = split_mix(sum, std::uint64_t{static_cast<unsigned char>(byte)} + 1);
    }
    return sum;
}

/// Appends the values that it is given to `bytes` or, if `Loading`, reads them from there. So one `serialize` member
/// serves for both saving and loading.
template <bool Loading>
class Archive {
public:
    static constexpr bool loading = Loading;

    /// What has been written, or what is still to be read.
    std::conditional_t<Loading, std::string_view, std::string> bytes;

    template <class... T>
    void operator()(T&... values) {
        (transfer(values), ...);
    }

    /// Writes or checks a tag for the data that follows, so that one observer's bytes are never loaded as another's.
    Archive& label(std::string_view name) {
        std::uint64_t mark = checksum(name);
        transfer(mark);
        if (mark != checksum(name)) {
            fail({"the bytes do not hold the expected ", name});
        }
        return *this;
    }

    /// Whether that tag is the next thing to be read.
    [[nodiscard]] bool has_label(std::string_view name) const {
        std::uint64_t mark = 0;
        Archive{bytes}(mark);
        return mark == checksum(name);
    }

    static void require(bool consistent) {
        if (!consistent) {
            fail({"the bytes do not hold a consistent ensemble with these observers"});
        }
    }

private:
    template <Scalar T>
    void transfer(T& value) {
        std::uint64_t word = 0;
        if constexpr (Loading) {
            require(bytes.size() >= 8);
            for (std::size_t i = 0; i < 8; ++i) {
                word |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
            }
            bytes.remove_prefix(8);
            value = convert<T>(word);
        } else {
            word = convert<std::uint64_t>(value);
            for (std::size_t i = 0; i < 8; ++i) {
                bytes += static_cast<char>(word >> (8 * i));
            }
        }
    }

    template <class T, std::size_t N>
    void transfer(std::array<T, N>& values) {
        transfer_each(values);
    }

    void transfer(std::string& text) { transfer_list(text); }

    template <class T>
    void transfer(std::vector<T>& values) {
        transfer_list(values);
    }

    void transfer_list(auto& values) {
        std::uint64_t size = values.size();
        transfer(size);
        if constexpr (Loading) {
            values.clear();
            require(size <= bytes.size() / 8);
            for (; size > 0; --size) {
                values.resize(values.size() + 1);
                transfer(values.back());
            }
        } else {
            transfer_each(values);
        }
    }

    template <class T>
    void transfer(Grid<T>& grid) {
        Extent extent = grid.extent();
        (*this)(extent.rows, extent.cols);
        if constexpr (Loading) {
            const auto most = static_cast<std::int64_t>(bytes.size() / 8);
            require(extent.rows >= 0 && extent.cols >= 0 && (extent.rows == 0 || extent.cols <= most / extent.rows));
            grid = Grid<T>(extent);
        }
        transfer_each(grid);
    }

    template <class T>
        requires requires(T& value, Archive& archive) { value.serialize(archive); }
    void transfer(T& value) {
        value.serialize(*this);
    }

    /// Large grids of counts are already in the format, on most machines.
    template <class Values>
        requires(std::endian::native == std::endian::little && std::same_as<Values, Grid<std::uint64_t>>)
    void transfer_each(Values& values) {
        const std::size_t size = 8 * values.size();
        if constexpr (Loading) {
            bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), size));
        } else {
            bytes.append(reinterpret_cast<const char*>(values.data()), size);
        }
    }

    template <class Values>
    void transfer_each(Values& values) {
        for (auto& value : values) {
            transfer(value);
        }
    }

    template <class To, class From>
    static To convert(From value) {
        if constexpr (std::same_as<To, double> || std::same_as<From, double>) {
            return std::bit_cast<To>(value);
        } else {
            return static_cast<To>(value);
        }
    }
};

/// `bytes`, followed by their checksum.
inline std::string with_checksum(std::string bytes) {
    Archive<false> archive{std::move(bytes)};
    std::uint64_t sum = checksum(archive.bytes);
    archive(sum);
    return std::move(archive.bytes);
}

/// The inverse. Throws `std::invalid_argument`, which says that the bytes are not `what`, if the checksum is wrong.
inline std::string_view without_checksum(std::string_view bytes, const char* what) {
    const std::string_view contents = bytes.substr(0, bytes.size() < 8 ? 0 : bytes.size() - 8);
    std::uint64_t sum = 0;
    if (bytes.size() >= 8) {
        Archive<true>{bytes.substr(contents.size())}(sum);
    }
    if (contents.empty() || sum != checksum(contents)) {
        fail({"these ", bytes.size(), " bytes are not ", what, ", or are damaged or cut short"});
    }
    return contents;
}

template <class O>
concept HasSerialize = requires(O& observer, Archive<true>& archive) { observer.serialize(archive); };

} // namespace cellwise::walk::detail
