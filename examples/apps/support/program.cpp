#include "support/program.hpp"

#include <cellwise/io/printable.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace support {

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(), "cannot write to standard output");
    }
}

bool terminal_is_dumb() {
    const char* type = std::getenv("TERM");
    return type != nullptr && std::string_view(type) == "dumb";
}

Program::Program(std::string_view name, std::string_view about) : name_(name), about_(about) {}

void Program::flag(std::string_view name, bool& target, std::string_view help) {
    add(name, "", help, /*required=*/false, [&target](std::string_view) { target = true; });
}

void Program::add(std::string_view name, std::string_view placeholder, std::string_view help, bool required,
                  Store store, std::string_view default_value) {
    const std::string note = required                ? " (required)"
                             : default_value.empty() ? ""
                                                     : fmt::format(" (default {})", default_value);
    flags_.push_back(
        {std::string(name), std::string(placeholder), std::string(help) + note, required, std::move(store)});
}

void Program::required_unless(std::string_view name, std::string_view other) {
    Flag& flag = *std::find_if(flags_.begin(), flags_.end(), [&](const Flag& each) { return each.name == name; });
    flag.required_unless = other;
    flag.help += fmt::format(" (required without {})", other);
}

bool Program::parse(int argc, char** argv) const {
    CLI::App app(about_ + "\n", name_);
    app.set_help_flag("-h,--help", "Show this help");
    app.get_formatter()->label("REQUIRED", "");
    for (const Flag& flag : flags_) {
        const auto store = [&flag](const std::string& typed) {
            try {
                flag.store(typed);
            } catch (const std::exception& error) {
                throw BadFlag(flag.name + ": " + error.what());
            }
        };
        if (flag.placeholder.empty()) {
            app.add_flag_callback(flag.name, [store] { store(""); }, flag.help);
        } else {
            app.add_option_function<std::string>(flag.name, store, flag.help)
                ->type_name(flag.placeholder == flag.name ? "" : flag.placeholder)
                ->required(flag.required)
                ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        }
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return false;
    }
    for (const Flag& flag : flags_) {
        if (!flag.required_unless.empty() && app.count(flag.name) + app.count(flag.required_unless) == 0) {
            throw CLI::RequiredError(flag.name + " or " + flag.required_unless);
        }
    }
    return true;
}

int Program::report_error(std::string_view cause, int status) const {
    std::fflush(stdout);
    std::fputs(fmt::format("{}: {}\n", name_, cellwise::io::printable(cause)).c_str(), stderr);
    return status;
}

int Program::run(int argc, char** argv, const std::function<void()>& body) const {
    return run([&] {
        if (parse(argc, argv)) {
            body();
        }
    });
}

int Program::run(const std::function<void()>& body) const {
    // A closed pipe, or a file past its size limit, then fails a write and is reported like a full disk.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    constexpr int usage_error = 2;
    try {
        body();
        flush_output();
        return 0;
    } catch (const CLI::ParseError& error) {
        return report_error(std::string(error.what()) + " (see --help)", usage_error);
    } catch (const BadFlag& error) {
        return report_error(error.what(), usage_error);
    } catch (const std::bad_alloc&) {
        return report_error("there is not enough memory for this job", EXIT_FAILURE);
    } catch (const std::exception& error) {
        return report_error(error.what(), EXIT_FAILURE);
    }
}

} // namespace support
