// What advancing a board or a plane returns.
#pragma once

#include <cstdint>

namespace cellwise::life {

struct Advanced {
    /// How many generations were run.
    std::uint64_t generations = 0;
    /// Whether `on_progress` ended the run short of what was asked for.
    bool stopped = false;
};

} // namespace cellwise::life
