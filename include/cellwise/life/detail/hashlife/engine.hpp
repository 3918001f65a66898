// A tree in its store, with the means to change it within the memory limit.
#pragma once

#include <cellwise/detail/error.hpp>
#include <cellwise/detail/progress.hpp>
#include <cellwise/life/detail/hashlife/collector.hpp>
#include <cellwise/life/detail/hashlife/evolver.hpp>
#include <cellwise/life/detail/hashlife/leaf_stepper.hpp>
#include <cellwise/life/detail/hashlife/measure.hpp>
#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pace.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstdint>
#include <stdexcept>

namespace cellwise::life::detail::hashlife {

/// The root and the generation change together, and only when a whole step is done. Whatever is thrown before that
/// leaves nothing behind but garbage.
class Engine {
public:
    Engine(const LeafStepper& leaf_stepper, std::uint64_t memory_limit)
        : store_(memory_limit), leaf_stepper_(leaf_stepper) {}

    [[nodiscard]] const Store& store() const { return store_; }
    /// A move takes the store and leaves the rest, so a closed store means no cells.
    [[nodiscard]] Root root() const { return store_.is_open() ? root_ : Root{}; }
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// Replaces the root with `edit(store, root)`.
    template <class Edit>
    void change(const Edit& edit) {
        root_ = root();
        store_.open();
        // The first collection may keep futures, and the second keeps none.
        for (const std::uint64_t most_kept : {store_.limit() / 2, std::uint64_t{0}}) {
            try {
                root_ = edit(store_, root_);
                return;
            } catch (const StoreFull&) {
                Collector::collect(store_, root_, {}, most_kept);
            }
        }
        try {
            root_ = edit(store_, root_);
        } catch (const StoreFull&) {
            fail_memory("the pattern does not fit in");
        }
    }

    /// Returns how many of the generations were done before `on_progress` stopped it.
    std::uint64_t advance(std::uint64_t total, const OnProgress& on_progress) {
        const std::uint64_t start = generation_;
        pace_.start();
        try {
            for (std::uint64_t done = 0; done < total; done = generation_ - start) {
                if (root().id == empty) {
                    generation_ = start + total;
                } else {
                    step_or_slow_down({done, total}, on_progress);
                }
                if (!cellwise::detail::report(on_progress, {generation_ - start, total})) {
                    break;
                }
            }
        } catch (const Stopped&) { // NOLINT(bugprone-empty-catch): the count that is returned says so
        }
        return generation_ - start;
    }

private:
    void step_or_slow_down(Progress progress, const OnProgress& on_progress) {
        const std::uint64_t time = pace_.next(progress.done, progress.total, static_cast<bool>(on_progress));
        if (step(time, progress, on_progress)) {
            return;
        }
        Collector::collect(store_, root_, {}, store_.limit() / 2);
        if (time <= Pace::shortest) {
            fail_memory("the pattern has outgrown");
        }
        pace_.gave_up(time);
        if (pace_.is_hopeless(progress.total - progress.done)) {
            fail_memory("so many generations would never finish under");
        }
    }

    /// Returns false if the step needs more memory.
    bool step(std::uint64_t time, Progress progress, const OnProgress& on_progress) {
        std::uint64_t work = 0;
        for (std::uint64_t collections = 0; collections <= pace_.patience(time); ++collections) {
            Evolver evolver(store_, leaf_stepper_, on_progress, progress);
            try {
                commit(evolver.step(root_, time), time);
                pace_.finished(time, work + evolver.work(), collections);
                return true;
            } catch (const StoreFull&) {
                Collector::collect(store_, root_, evolver.trail(), store_.limit() / 2);
            }
            work += evolver.work();
            if (!cellwise::detail::report(on_progress, progress)) {
                throw Stopped{};
            }
        }
        return false;
    }

    void commit(Root next, std::uint64_t time) {
        if (!is_within_reach(store_, next)) {
            cellwise::detail::fail<std::overflow_error>(
                {"a live cell would be 2^62 or more from the origin by generation ", generation_ + time,
                 "; the plane stays at generation ", generation_});
        }
        root_ = next;
        generation_ += time;
    }

    [[noreturn]] CELLWISE_COLD void fail_memory(const char* problem) const {
        cellwise::detail::fail<std::length_error>(
            {problem, " the memory limit of ", store_.limit(), " bytes; the plane stays at generation ", generation_});
    }

    Store store_; // first, since only its assignment can throw
    LeafStepper leaf_stepper_;
    Root root_;
    std::uint64_t generation_ = 0;
    Pace pace_;
};

} // namespace cellwise::life::detail::hashlife
