// Working memory for vector kernels.
#pragma once

#include <cellwise/detail/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cellwise::detail {

/// An array of numbers that starts on a multiple of `Alignment` bytes: by default, a cache line.
template <class T, std::size_t Alignment = 64>
class AlignedBuffer {
public:
    AlignedBuffer() = default;

    /// `size` zeros, which start `offset` bytes past that multiple.
    explicit AlignedBuffer(std::size_t size, std::size_t offset = 0) : storage_(new T[size + spare]()), size_(size) {
        const auto address = reinterpret_cast<std::uintptr_t>(storage_.get());
        data_ = storage_.get() + spare - (address - offset) % Alignment / sizeof(T);
    }

    /// Makes it at least `size` long. If it has to grow, every element becomes 0.
    void reserve(std::int64_t size) {
        if (size > static_cast<std::int64_t>(size_)) {
            grow(static_cast<std::size_t>(size));
        }
    }

    [[nodiscard]] CELLWISE_INLINE T* data() const { return data_; }
    CELLWISE_INLINE T& operator[](std::size_t index) const { return data_[index]; }

private:
    static constexpr std::size_t spare = Alignment / sizeof(T);

    CELLWISE_COLD void grow(std::size_t size) {
        *this = {}; // so that the two arrays are never held at once
        *this = AlignedBuffer(size);
    }

    std::unique_ptr<T[]> storage_; // NOLINT(modernize-avoid-c-arrays): the length is known only at run time
    T* data_ = nullptr;            // at least one element into `storage_`, so that `data()[-1]` can be read
    std::size_t size_ = 0;
};

} // namespace cellwise::detail
