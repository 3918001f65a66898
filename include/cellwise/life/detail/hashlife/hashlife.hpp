// The state of a Plane: a tree in its store. Edits and steps are retried after garbage collection when memory runs out.
#pragma once

#include <cellwise/execution/progress.hpp>
#include <cellwise/life/detail/hashlife/boards.hpp>
#include <cellwise/life/detail/hashlife/cells.hpp>
#include <cellwise/life/detail/hashlife/checks.hpp>
#include <cellwise/life/detail/hashlife/collector.hpp>
#include <cellwise/life/detail/hashlife/evolver.hpp>
#include <cellwise/life/detail/hashlife/measure.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/patterns.hpp>
#include <cellwise/life/detail/hashlife/population.hpp>
#include <cellwise/life/detail/hashlife/step_size.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>
#include <cellwise/life/pattern.hpp>

#include <cstdint>

namespace cellwise::life::detail::hashlife {

/// The root and the generation change together, and only when a whole step is done. Whatever is thrown before that
/// leaves nothing behind but garbage.
template <LeafType Leaf, BaseCase<Leaf> Stepper>
class HashLife {
public:
    HashLife(const Stepper& leaf_stepper, std::uint64_t memory_limit)
        : store_(memory_limit), leaf_stepper_(leaf_stepper) {}

    [[nodiscard]] const NodeStore<Leaf>& store() const { return store_; }
    /// An object that has been moved from has lost its store but not `root_`, so a store that is not open means no
    /// cells.
    [[nodiscard]] Root root() const { return store_.is_open() ? root_ : Root{}; }
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    [[nodiscard]] std::uint8_t state(Position p) const { return state_at(store_, root(), p); }
    [[nodiscard]] std::uint64_t population() const { return PopulationCounter(store_).of(root().id, root().level); }
    [[nodiscard]] Box bounding_box() const { return hashlife::bounding_box(store_, root()); }

    /// The cells whose state has any bit of `mask`.
    [[nodiscard]] Pattern pattern(std::uint8_t mask = any_state) const {
        return PatternAccess::from_centred(to_tree(store_, root(), mask), {0, 0});
    }

    /// Draws on a board that is all 0.
    template <CellBoard Board>
    void paint(Board& board, Position corner, int shift) const {
        const Root top = root();
        WindowPainter(store_, board, corner, shift).paint(top.id, top.level, {top.start(), top.start()});
    }

    void set_state(Position p, std::uint8_t state) {
        change([&](NodeStore<Leaf>& store, Root top) { return with_state(store, top, p, state); });
    }

    /// Replaces all cells with those of a board, which is not empty and is in range.
    template <CellBoard Board>
    void load(const Board& board, Position corner) {
        change([&](NodeStore<Leaf>& store, Root) { return from_board(store, board, corner); });
    }

    /// Replaces the root with `edit(store, root)`.
    template <class Edit>
    void change(const Edit& edit) {
        root_ = root();
        store_.open();
        // As the store stands, then after collecting garbage, and then after forgetting the results too.
        constexpr int attempts = 3;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            try {
                root_ = edit(store_, root_);
                return;
            } catch (const StoreFull&) {
                GarbageCollector<Leaf>::collect(store_, root_, {}, /*forget=*/attempt > 0);
            }
        }
        fail_memory("the pattern does not fit in");
    }

    /// Returns how many of the generations were done before `on_progress` stopped it.
    std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) {
        RunState run{on_progress, {0, total}, {}};
        try {
            while (run.progress.done < total) {
                step_or_shorten(run);
                report_or_stop(on_progress, run.progress);
            }
        } catch (const StopRequested&) { // NOLINT(bugprone-empty-catch): the count that is returned says so
        }
        return run.progress.done;
    }

private:
    struct RunState {
        const OnProgress& on_progress;
        Progress progress;
        ThrashingDetector thrashing;
    };

    /// Takes one step, or, if that does not fit in memory, makes the next one shorter.
    void step_or_shorten(RunState& run) {
        const std::uint64_t done = run.progress.done;
        const std::uint64_t total = run.progress.total;
        if (root().id == empty) {
            commit({}, total - done, run);
            return;
        }
        if (run.thrashing.would_never_finish(done, total)) {
            fail_memory("so many generations would never finish under");
        }
        const std::uint64_t time = step_size_.next(done, total, static_cast<bool>(run.on_progress));
        if (!step(time, run)) {
            GarbageCollector<Leaf>::collect(store_, root_);
            if (time <= StepSizeController<Leaf>::shortest) {
                fail_memory("the pattern has outgrown");
            }
            step_size_.abandoned(time);
        }
    }

    /// Returns false if the step needs more memory.
    bool step(std::uint64_t time, RunState& run) {
        std::uint64_t work = 0;
        bool has_room = true;
        for (std::uint64_t collections = 0; has_room && collections <= step_size_.collection_budget(time);
             ++collections) {
            Evolver<Leaf, Stepper> evolver(store_, leaf_stepper_, run.on_progress, run.progress);
            try {
                commit(evolver.step(root_, time), time, run);
                step_size_.finished(time, work + evolver.work(), collections);
                return true;
            } catch (const StoreFull&) {
                has_room = GarbageCollector<Leaf>::collect(store_, root_, evolver.in_progress());
            }
            work += evolver.work();
            run.thrashing.collected();
            report_or_stop(run.on_progress, run.progress);
        }
        return false;
    }

    /// Makes `next`, which is `time` generations on, the current tree.
    void commit(Root next, std::uint64_t time, RunState& run) {
        if (!cells_in_range(store_, next)) {
            fail_out_of_plane(generation_, time);
        }
        root_ = next;
        generation_ += time;
        run.progress.done += time;
    }

    [[noreturn]] void fail_memory(const char* problem) const {
        fail_memory_limit(problem, store_.limit(), generation_);
    }

    NodeStore<Leaf> store_; // first, so that if copying it throws, an assignment has changed no other member
    Stepper leaf_stepper_;
    Root root_;
    std::uint64_t generation_ = 0;
    StepSizeController<Leaf> step_size_;
};

} // namespace cellwise::life::detail::hashlife
