// Lets a long loop report progress and obey a stop, without knowing which solver it serves.
#pragma once

#include <cellwise/detail/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <thread> // and its clocks, where <chrono> would take longer to parse
#include <utility>
#include <vector>

namespace cellwise::mdp::detail {

/// Thrown through a solver's loops when `on_progress` returns false. The public call catches it.
struct StopRequest {};

class Heartbeat {
public:
    /// The work between two looks at the clock, which is some hundreds of times the cost of one.
    static constexpr std::size_t stride = 1 << 12;

    /// One that never reports.
    Heartbeat() = default;
    /// `report` returns whether to go on.
    explicit Heartbeat(std::function<bool()> report) : report_(std::move(report)), last_(Clock::now()) {}

    [[nodiscard]] bool active() const { return static_cast<bool>(report_); }

    /// Counts `work` transitions or the like, and reports if that is due. Only the solver's calling thread may tick.
    CELLWISE_INLINE void tick(std::size_t work) {
        work_ += work;
        if (work_ >= stride) {
            beat();
        }
    }

    /// Zeros. Touching a gigabyte of new memory may take seconds, so it ticks as it goes.
    template <class T>
    std::vector<T> zeros(std::size_t size) {
        std::vector<T> items;
        for (items.reserve(size); items.size() < size; tick(stride)) {
            items.resize((std::min)(size, items.size() + 16 * stride));
        }
        return items;
    }

private:
    using Clock = std::chrono::steady_clock;

    /// Half of the 100 ms that is promised, which leaves time for the short steps that do not tick.
    static constexpr std::chrono::milliseconds period{50};

    CELLWISE_COLD void beat() {
        work_ = 0;
        if (active() && Clock::now() - last_ >= period) {
            if (!report_()) {
                throw StopRequest{};
            }
            last_ = Clock::now();
        }
    }

    std::function<bool()> report_;
    Clock::time_point last_;
    std::size_t work_ = 0;
};

} // namespace cellwise::mdp::detail
