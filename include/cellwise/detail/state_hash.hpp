// Hashes a user's state member by member, so that a plain struct needs no hash of its own.
#pragma once

#include <cellwise/detail/split_mix.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <tuple>
#include <type_traits>

namespace cellwise::detail {

template <class R>
concept Iterable = requires(R& range) { std::ranges::begin(range) != std::ranges::end(range); };

template <class R>
using ElementOf = std::remove_cvref_t<std::iter_value_t<decltype(std::ranges::begin(std::declval<R&>()))>>;

/// Converts only to a base class of `T`.
template <class T>
struct AnyBaseOf {
    template <class Base>
        requires std::is_base_of_v<Base, T> && (!std::same_as<Base, T>)
    operator Base() const;
};

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers" // Members are counted by trying too few.
#endif

/// An aggregate with no base class, whose members `visit_members` can name. Each `{}` stands for one member.
template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && requires { T{{}}; } &&
                      !requires { T{AnyBaseOf<T>{}}; } && !requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; };

/// Calls `visit` with all the members of `value`.
template <PlainStruct T, class Visit>
void visit_members(const T& value, const Visit& visit) {
    if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h, i, j] = value;
        visit(a, b, c, d, e, f, g, h, i, j);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h, i] = value;
        visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h] = value;
        visit(a, b, c, d, e, f, g, h);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g] = value;
        visit(a, b, c, d, e, f, g);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f] = value;
        visit(a, b, c, d, e, f);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e] = value;
        visit(a, b, c, d, e);
    } else if constexpr (requires { T{{}, {}, {}, {}}; }) {
        const auto& [a, b, c, d] = value;
        visit(a, b, c, d);
    } else if constexpr (requires { T{{}, {}, {}}; }) {
        const auto& [a, b, c] = value;
        visit(a, b, c);
    } else if constexpr (requires { T{{}, {}}; }) {
        const auto& [a, b] = value;
        visit(a, b);
    } else {
        const auto& [a] = value;
        visit(a);
    }
}

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

/// The hash of all that was added, and about how many bytes that holds on the heap.
struct StateHash {
    std::uint64_t value = 0;
    std::uint64_t heap_bytes = 0;

    template <class T>
    void add(const T& part) {
        const auto add_all = [this](const auto&... members) { (this->add(members), ...); };
        if constexpr (Iterable<const T> && requires { part.get_allocator(); }) {
            heap_bytes += static_cast<std::uint64_t>(std::ranges::distance(part)) * sizeof(ElementOf<const T>);
        }
        if constexpr (requires { std::hash<T>{}(part); }) {
            if constexpr (requires { bool{part.has_value()}; }) { // libc++ hashes an empty optional as it does 0.
                value += part.has_value() ? 1U : 0U;
            }
            value = split_mix(value + 1, std::hash<T>{}(part));
        } else if constexpr (Iterable<const T> && requires { typename T::hasher; }) {
            for (const auto& element : part) { // Equal unordered containers may differ in order.
                StateHash alone;
                alone.add(element);
                value += alone.value;
            }
        } else if constexpr (Iterable<const T>) {
            for (const auto& element : part) {
                add(element);
            }
        } else if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply(add_all, part);
        } else if constexpr (requires { part.has_value() ? void(*part) : void(); }) {
            part.has_value() ? add(*part) : add(0);
        } else if constexpr (requires { part.valueless_by_exception(); }) {
            add(part.index());
            visit(add_all, part);
        } else if constexpr (PlainStruct<T>) {
            visit_members(part, add_all);
        } else if constexpr (std::has_unique_object_representations_v<T>) {
            add(std::bit_cast<std::array<unsigned char, sizeof(T)>>(part));
        } else {
            static_assert(std::is_empty_v<T>,
                          "a state, and each of its members, must be a number, a standard "
                          "container or a plain struct of up to 10 members. For any other, specialise std::hash");
        }
    }
};

} // namespace cellwise::detail
