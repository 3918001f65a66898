// An exception in a form that can be sent to another process.
#pragma once

#include <cellwise/detail/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace cellwise::mpi::detail {

using cellwise::detail::fail;
using cellwise::detail::message;

/// The nearest standard type of an exception, and its message. It has a fixed size, so that it can be made and sent
/// when memory has run out.
class Failure {
public:
    /// Of the exception that is being handled.
    static Failure current() noexcept {
        try {
            throw;
        } catch (const std::system_error& error) {
            return {Type::system_error, error.what(), error.code().default_error_condition().value()};
        } catch (const std::exception& error) {
            return {is<std::bad_alloc>(error)          ? Type::bad_alloc
                    : is<std::invalid_argument>(error) ? Type::invalid_argument
                    : is<std::out_of_range>(error)     ? Type::out_of_range
                    : is<std::length_error>(error)     ? Type::length_error
                    : is<std::domain_error>(error)     ? Type::domain_error
                    : is<std::logic_error>(error)      ? Type::logic_error
                    : is<std::overflow_error>(error)   ? Type::overflow_error
                                                       : Type::runtime_error,
                    error.what()};
        } catch (...) {
            return {Type::runtime_error, "an exception that is not a std::exception"};
        }
    }

    Failure() = default;

    /// Throws that type, with a message that names the process.
    [[noreturn]] void raise(int process) const {
        std::string text = message({"process ", process, ": ", text_.data()});
        switch (type_) {
        case Type::bad_alloc: throw std::bad_alloc();
        case Type::invalid_argument: throw std::invalid_argument(text);
        case Type::out_of_range: throw std::out_of_range(text);
        case Type::length_error: throw std::length_error(text);
        case Type::domain_error: throw std::domain_error(text);
        case Type::logic_error: throw std::logic_error(text);
        case Type::overflow_error: throw std::overflow_error(text);
        case Type::runtime_error: throw std::runtime_error(text);
        case Type::system_error: break;
        }
        const std::error_code code(code_, std::generic_category());
        if (const std::string cause = ": " + code.message(); text.ends_with(cause)) {
            text.resize(text.size() - cause.size()); // The new exception adds it again.
        }
        throw std::system_error(code, text);
    }

private:
    enum class Type : std::uint8_t {
        bad_alloc,
        invalid_argument,
        out_of_range,
        length_error,
        domain_error,
        logic_error,
        overflow_error,
        runtime_error,
        system_error,
    };

    /// Room for the longest path and a sentence about it. A longer message is cut.
    static constexpr std::size_t most_characters = 5000;

    template <class Error>
    static bool is(const std::exception& error) {
        return dynamic_cast<const Error*>(&error) != nullptr;
    }

    Failure(Type type, std::string_view text, int code = 0) : type_(type), code_(code) {
        text.copy(text_.data(), most_characters);
    }

    Type type_ = Type::runtime_error;
    int code_ = 0;
    std::array<char, most_characters + 1> text_{};
};

} // namespace cellwise::mpi::detail
