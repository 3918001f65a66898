// QuantEcon as a peer.
#pragma once

#include "support/bench.hpp"

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace bench {

inline bool has_quantecon() {
    static const bool found = has_peer("QuantEcon", "\"${CELLWISE_PYTHON:-python3}\" -c 'import importlib.util as u; "
                                                    "exit(u.find_spec(\"quantecon\") is None)'");
    return found;
}

/// Registers a run of peers/quantecon_mdp.py, whose values must be within `tolerance` of `ours()`. The script is slow
/// to start, so it runs once and takes its own median.
inline void add_quantecon(const std::string& name, double items, const std::string& arguments,
                          std::function<std::vector<double>()> ours, double tolerance) {
    if (!has_quantecon()) {
        return;
    }
    add_self_timed(name, items, [=, ours = std::move(ours), seconds = std::optional<double>()]() mutable {
        if (!seconds) {
            std::istringstream output(output_of(peer_script("quantecon_mdp.py") + " " + arguments));
            output >> seconds.emplace();
            const std::vector<double> values = ours();
            for (std::size_t state = 0; state < values.size(); state += 97) {
                double theirs = 0.0;
                require_same(output >> theirs && std::abs(theirs - values[state]) <= tolerance, name);
            }
        }
        return *seconds;
    })->Repetitions(1);
}

} // namespace bench
