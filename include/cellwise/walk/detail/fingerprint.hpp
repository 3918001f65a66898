// A hash of what describes a walk, which is the same on every machine. It is part of the format of saved ensembles.
#pragma once

#include <cellwise/detail/split_mix.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace cellwise::walk::detail {

struct Fingerprint {
    std::uint64_t value = 0;

    /// Adds numbers, enumerators, text, and ranges of those.
    template <class... T>
    Fingerprint& operator()(const T&... parts) {
        (add(parts), ...);
        return *this;
    }

    /// Adds the first `count` coordinates of a site or a step.
    template <class Coordinates>
    void add_coordinates(const Coordinates& point, std::size_t count) {
        for (std::size_t axis = 0; axis < count; ++axis) {
            add(point[axis]);
        }
    }

private:
    template <class T>
    void add(const T& part) {
        if constexpr (std::same_as<T, double>) {
            add(std::bit_cast<std::uint64_t>(part + 0.0)); // The sum makes -0 into 0.
        } else if constexpr (std::same_as<T, char>) {
            add(static_cast<unsigned char>(part));
        } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
            value = cellwise::detail::split_mix(value + 1, static_cast<std::uint64_t>(part));
        } else {
            add(std::size(part));
            for (const auto& element : part) {
                add(element);
            }
        }
    }
};

} // namespace cellwise::walk::detail
