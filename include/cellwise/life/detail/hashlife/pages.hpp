// An array that grows a page at a time.
//
// Growing never copies, so it has no peak, and references stay valid. Every page of every array has the same size, so
// whatever one array frees, another can use: the process holds no more than the pages that are counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <vector>

namespace cellwise::life::detail::hashlife {

inline constexpr std::size_t page_bytes = std::size_t{32} << 10;

/// What a page takes, with its entry in the list and what an allocator adds to it.
inline constexpr std::size_t page_cost = page_bytes + 256;

/// Owns pages of raw memory, which start uninitialised.
class PageList {
public:
    PageList() = default;
    PageList(const PageList& other) : PageList() {
        resize(other.size());
        for (std::size_t i = 0; i < size(); ++i) {
            std::memcpy(pages_[i], other.pages_[i], page_bytes);
        }
    }
    PageList(PageList&& other) noexcept { pages_.swap(other.pages_); }
    PageList& operator=(PageList other) noexcept {
        pages_.swap(other.pages_);
        return *this;
    }
    ~PageList() { truncate(0); }

    [[nodiscard]] std::size_t size() const { return pages_.size(); }
    [[nodiscard]] void* page(std::size_t i) const { return pages_[i]; }

    /// Changes nothing if it throws.
    void resize(std::size_t count) {
        const std::size_t before = size();
        truncate(count);
        try {
            while (size() < count) {
                pages_.push_back(nullptr);
                pages_.back() = ::operator new(page_bytes, cache_line);
            }
        } catch (...) {
            truncate(before);
            throw;
        }
    }

private:
    static constexpr std::align_val_t cache_line{64};

    void truncate(std::size_t count) {
        for (; size() > count; pages_.pop_back()) {
            ::operator delete(pages_.back(), cache_line);
        }
    }

    std::vector<void*> pages_;
};

/// A `PageList` seen as an array of `T`.
template <class T>
class Pages : public PageList {
public:
    static_assert(std::is_trivially_copyable_v<T> && page_bytes % sizeof(T) == 0);
    static constexpr std::uint32_t per_page = page_bytes / sizeof(T);

    static constexpr std::size_t needed_for(std::size_t items) { return (items + per_page - 1) / per_page; }

    T& operator[](std::uint32_t i) { return static_cast<T*>(page(i / per_page))[i % per_page]; }
    const T& operator[](std::uint32_t i) const { return static_cast<const T*>(page(i / per_page))[i % per_page]; }

    /// Zeroes the first `items`.
    void clear(std::size_t items) {
        for (std::size_t first = 0; first < items; first += per_page) {
            std::memset(page(first / per_page), 0, (items - first < per_page ? items - first : per_page) * sizeof(T));
        }
    }
};

} // namespace cellwise::life::detail::hashlife
