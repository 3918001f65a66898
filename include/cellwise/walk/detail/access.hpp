// What the parts of this module know of one another, and users need not.
#pragma once

#include <cellwise/detail/error.hpp>

#include <memory>
#include <utility>

namespace cellwise::walk::detail {

using namespace cellwise::detail;

/// Reaches the private members of the public types.
struct Access {
    static const auto& rules(const auto& walker) { return walker.rules_; }
    static const auto& grids(const auto& catch_probability) { return catch_probability.grids_; }
    static auto& locator(auto& expectation) { return expectation.locate_; }
};

/// For a member function that shares the body of its const twin.
template <class T>
T& as_mutable(const T& value) {
    return const_cast<T&>(value);
}

/// An immutable value that copies share. Moving one copies it, so an object that has been moved from still works.
template <class T>
class Shared {
public:
    Shared() = default;
    explicit Shared(T value) : pointer_(std::make_shared<const T>(std::move(value))) {}
    Shared(const Shared&) = default;
    Shared& operator=(const Shared&) = default;
    ~Shared() = default;

    [[nodiscard]] bool empty() const { return pointer_ == nullptr; }
    const T& operator*() const { return *pointer_; }
    const T* operator->() const { return pointer_.get(); }

private:
    std::shared_ptr<const T> pointer_;
};

} // namespace cellwise::walk::detail
