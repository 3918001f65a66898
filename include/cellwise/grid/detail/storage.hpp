// Contiguous storage for any cell type, bool included.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace cellwise::detail {

/// What `Grid` needs of `std::vector<bool>`, but with a real `bool` for each element.
class BoolVector {
public:
    BoolVector() = default;
    explicit BoolVector(std::size_t size, bool fill = false) : size_(size), data_(new bool[size]) {
        std::fill_n(data(), size, fill);
    }
    BoolVector(const BoolVector& other) : BoolVector(other.size_) { std::copy_n(other.data(), size_, data()); }
    BoolVector(BoolVector&& other) noexcept : size_(std::exchange(other.size_, 0)), data_(std::move(other.data_)) {}
    BoolVector& operator=(BoolVector other) noexcept {
        std::swap(size_, other.size_);
        std::swap(data_, other.data_);
        return *this;
    }
    ~BoolVector() = default;

    [[nodiscard]] bool* data() { return data_.get(); }
    [[nodiscard]] const bool* data() const { return data_.get(); }

private:
    std::size_t size_ = 0;
    std::unique_ptr<bool[]> data_; // NOLINT(modernize-avoid-c-arrays): the length is known only at run time
};

template <class T>
using Storage = std::conditional_t<std::same_as<T, bool>, BoolVector, std::vector<T>>;

} // namespace cellwise::detail
