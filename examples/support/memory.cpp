#include "support/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace support {

std::uint64_t memory_bytes() {
    auto bytes =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
            bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
        }
    }
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream(file) >> limit) {
            bytes = std::min(bytes, limit);
        }
    }
    return bytes;
}

void require_memory(double bytes, std::string_view what) {
    const double usable = 0.85 * static_cast<double>(memory_bytes());
    if (bytes > usable) {
        throw std::length_error(fmt::format("{} is too large for memory: it needs {:.3g} GB, and {:.3g} GB can be had",
                                            what, bytes / 1e9, usable / 1e9));
    }
}

} // namespace support
