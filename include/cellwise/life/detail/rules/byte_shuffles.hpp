// The operations on the bytes of a vector with which it looks up many entries of a small table at once.
#pragma once

#include <cellwise/detail/compiler.hpp>
#include <cellwise/detail/lanes.hpp>
#include <cellwise/execution/kernel.hpp>

#include <cstdint>

namespace cellwise::life::detail {

/// Whether an instruction set has `ByteShuffles`.
constexpr bool has_byte_shuffles(Kernel kernel) { return kernel != Kernel::scalar && kernel != Kernel::sse2; }

/// Each function works on each byte of a `Raw` vector:
///
/// - `look_up` gives the byte at `index`, from 0 to 15, of the 16 bytes of `table` that lie in the same place;
/// - `select` gives `b` if the top bit of `choice` is set, and otherwise `a`;
/// - `count_zero` adds 1 to `count` if `bits` is 0.
template <Kernel Instructions, class Raw>
struct ByteShuffles;

#if CELLWISE_HAS_AVX
template <class Raw>
struct ByteShuffles<Kernel::avx2, Raw> {
    using Bytes = typename cellwise::detail::RawLanes<std::int8_t, sizeof(Raw)>::type;

    CELLWISE_TARGET_AVX2 static void look_up(Raw& result, const Raw& table, const Raw& index) {
        asm("vpshufb {%2, %1, %0|%0, %1, %2}" : "=x"(result) : "x"(table), "x"(index));
    }
    /// g++ would first compare `choice` with 0.
    CELLWISE_TARGET_AVX2 static void select(Raw& result, const Raw& choice, const Raw& a, const Raw& b) {
        asm("vpblendvb {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(result) : "x"(a), "x"(b), "x"(choice));
    }
    CELLWISE_TARGET_AVX2 static void count_zero(Raw& count, const Raw& bits) {
        count = Raw(Bytes(count) - Bytes(Bytes(bits) == 0));
    }
};

template <class Raw>
struct ByteShuffles<Kernel::avx512, Raw> {
    using Bytes = typename cellwise::detail::RawLanes<std::int8_t, sizeof(Raw)>::type;

    CELLWISE_TARGET_AVX512 static void look_up(Raw& result, const Raw& table, const Raw& index) {
        asm("vpshufb {%2, %1, %0|%0, %1, %2}" : "=v"(result) : "v"(table), "v"(index));
    }
    CELLWISE_TARGET_AVX512 static void select(Raw& result, const Raw& choice, const Raw& a, const Raw& b) {
        result = Raw(Bytes(choice) < 0 ? Bytes(b) : Bytes(a));
    }
    CELLWISE_TARGET_AVX512 static void count_zero(Raw& count, const Raw& bits) {
        count = Raw(Bytes(bits) == 0 ? Bytes(count) + 1 : Bytes(count));
    }
};
#endif

#if CELLWISE_HAS_NEON
template <class Raw>
struct ByteShuffles<Kernel::neon, Raw> {
    using Bytes = typename cellwise::detail::RawLanes<std::int8_t, sizeof(Raw)>::type;

    static void look_up(Raw& result, const Raw& table, const Raw& index) {
        asm("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(result) : "w"(table), "w"(index));
    }
    static void select(Raw& result, const Raw& choice, const Raw& a, const Raw& b) {
        result = Raw(Bytes(choice) < 0 ? Bytes(b) : Bytes(a));
    }
    static void count_zero(Raw& count, const Raw& bits) { count = Raw(Bytes(count) - Bytes(Bytes(bits) == 0)); }
};
#endif

} // namespace cellwise::life::detail
