// Sweeps one process's part of a model, in step with the others.
#pragma once

#include <cellwise/execution/kernel.hpp>
#include <cellwise/mdp/detail/sweep/backup.hpp>
#include <cellwise/mdp/detail/sweep/table_backend.hpp>
#include <cellwise/mpi/detail/group.hpp>
#include <cellwise/mpi/detail/model_part.hpp>

namespace cellwise::mpi::detail {

/// A backend whose sweeps each end by updating the ghosts. What they return is for the whole model, so every process
/// makes the same decisions. A stop is thrown on all of them at the same point.
class PartBackend {
    using ChangeRange = mdp::detail::ChangeRange;

public:
    static constexpr const char* method = mdp::detail::TableBackend::method;

    PartBackend(Group& group, ModelPart& part, Kernel kernel)
        : group_(group), part_(part), local_(part.table, kernel, part.num_states() - part.own_states()) {}

    [[nodiscard]] const mdp::detail::ModelStats& stats() const { return local_.stats(); }

    ChangeRange backup(const mdp::detail::Backup& sweep, mdp::detail::Team& team) {
        return finish_sweep(sweep.out, local_.backup(sweep, team));
    }

    mdp::detail::Relaxed relax(const mdp::detail::Relaxation& job, mdp::detail::Team& team) {
        return local_.relax_rows(job, team,
                                 [this](double* out, ChangeRange change) { return finish_sweep(out, change); });
    }

    ChangeRange over_all_parts(ChangeRange range) { return unless_stopped(group_.agree({range.low, range.high})); }

private:
    ChangeRange finish_sweep(double* out, ChangeRange change) {
        return unless_stopped(part_.update_ghosts(out, {change.low, change.high}));
    }

    [[nodiscard]] ChangeRange unless_stopped(Extremes all) const {
        if (group_.stopping()) {
            throw mdp::detail::StopRequest{};
        }
        return {all.low, all.high};
    }

    Group& group_;
    ModelPart& part_;
    mdp::detail::TableBackend local_;
};

} // namespace cellwise::mpi::detail
