// What the model readers accept.
#pragma once

#include <cellwise/io/limits.hpp>

namespace cellwise::io {

struct ModelOptions {
    /// How far an action's probabilities may sum from 1, as they do when they were saved as 0.333333. They are then
    /// scaled to sum to 1. It must be at least 0 and below 1.
    double tolerance = 1e-4;
    Limits limits{};
};

} // namespace cellwise::io
