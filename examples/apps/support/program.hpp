// What every program has: flags, --help, and one way to report an error.
#pragma once

#include "support/readers.hpp"

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// For a flag that can be found to be bad only once the program has started.
struct BadFlag : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Describes flags to CLI11, which is slow to compile and so is included by one file only.
class Program {
public:
    Program(std::string_view name, std::string_view about);

    /// `--csv`.
    void flag(std::string_view name, bool& target, std::string_view help);

    /// `--goal N`. What `target` holds now is the default. A name without dashes is a required argument.
    template <class T>
    void option(std::string_view name, T& target, const Reader<T>& reader, std::string_view help) {
        add(name, reader.placeholder, help, !name.starts_with('-'), storing(target, reader), show(target));
    }

    /// The same with no default. A name without dashes is an argument that may be left out.
    template <class T>
    void option(std::string_view name, std::optional<T>& target, const Reader<T>& reader, std::string_view help) {
        add(name, reader.placeholder, help, /*required=*/false, storing(target, reader));
    }

    /// An option that must be given.
    template <class T>
    void required(std::string_view name, T& target, const Reader<T>& reader, std::string_view help) {
        add(name, reader.placeholder, help, /*required=*/true, storing(target, reader));
    }

    /// Option `name` must be given unless `other` is.
    void required_unless(std::string_view name, std::string_view other);

    /// Reads the flags, calls `body`, and returns the exit status: 0, or 2 for a bad flag, or 1 if `body` threw or its
    /// output could not be written. The cause goes to stderr.
    int run(int argc, char** argv, const std::function<void()>& body) const;

    /// The same, once the flags have been read.
    int run(const std::function<void()>& body) const;

private:
    /// Takes what was typed for a flag.
    using Store = std::function<void(std::string_view)>;

    struct Flag {
        std::string name;
        std::string placeholder; // empty for a flag that takes no value
        std::string help;
        bool required = false;
        Store store;
        std::string required_unless{};
    };

    template <class Target, class T>
    static Store storing(Target& target, const Reader<T>& reader) {
        return [&target, read = reader.read](std::string_view typed) { target = read(typed); };
    }

    void add(std::string_view name, std::string_view placeholder, std::string_view help, bool required, Store store,
             std::string_view default_value = {});

    /// Returns false if it printed the help.
    bool parse(int argc, char** argv) const;
    int report_error(std::string_view cause, int status) const;

    std::string name_;
    std::string about_;
    std::vector<Flag> flags_;
};

/// Flushes stdout. Throws `std::system_error` if it is full or closed.
void flush_output();

/// Whether TERM is "dumb". Such a terminal shows escape codes as text, so it must be sent none.
bool terminal_is_dumb();

} // namespace support
