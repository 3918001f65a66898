// Garbage collection: marks the squares that are still wanted, and slides them down over the rest.
#pragma once

#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstdint>
#include <span>

namespace cellwise::life::detail::hashlife {

/// It keeps its marks and new names in the memory of the store's indexes, so it allocates nothing and cannot fail.
class Collector {
public:
    /// Keeps `root`, which it renames, and the squares of `trail` with their futures: the finished parts of an
    /// unfinished step. Returns false if those alone are nearly all that the store held.
    ///
    /// The futures of the squares beneath them stay too, unless it is to `forget`, or they would fill half the memory.
    static bool collect(Store& store, Root& root, std::span<const Id> trail = {}, bool forget = false) {
        Collector collector(store, !forget);
        collector.mark(root.id);
        for (const Id id : trail) {
            collector.mark(id);
            collector.mark_futures(id);
        }
        if (!forget && collector.marked_bytes_ > store.limit() / 2) {
            return collect(store, root, trail, true);
        }
        const std::uint64_t held = store.leaves_.size() * leaf_bytes + store.branches_.size() * branch_bytes;
        collector.compact(root);
        return !forget || collector.marked_bytes_ < held - held / 16;
    }

private:
    // An item and, at worst, its four slots of the index.
    static constexpr std::uint64_t leaf_bytes = sizeof(Leaf) + 4 * sizeof(Id);
    static constexpr std::uint64_t branch_bytes = sizeof(Branch) + 4 * sizeof(Id);

    Collector(Store& store, bool keep_futures)
        : store_(store), leaf_names_(store.leaves_.borrow_index()), branch_names_(store.branches_.borrow_index()),
          keep_futures_(keep_futures) {}

    /// 0 for a square that is not marked.
    Id& name(Id id) { return (id & leaf_flag) != 0 ? leaf_names_[id & ~leaf_flag] : branch_names_[id]; }

    /// Quarters and futures are both a level down, so the recursion is shallow.
    void mark(Id id) {
        if (id == empty || id == unknown || name(id) != 0) {
            return;
        }
        name(id) = 1;
        if ((id & leaf_flag) != 0) {
            marked_bytes_ += leaf_bytes;
            return;
        }
        marked_bytes_ += branch_bytes;
        for (const Id quarter : store_.quad(id)) {
            mark(quarter);
        }
        if (keep_futures_) {
            mark_futures(id);
        }
    }

    void mark_futures(Id branch) {
        mark(store_.branch(branch).full);
        mark(store_.branch(branch).partial);
    }

    /// Numbers the marked items in order, and returns how many there are, item 0 included.
    static std::uint32_t renumber(Pages<Id>& names, std::uint32_t size, Id flag) {
        std::uint32_t kept = 1;
        for (std::uint32_t i = 1; i < size; ++i) {
            if (names[i] != 0) {
                names[i] = flag | kept++;
            }
        }
        return kept;
    }

    Id renamed_future(Id id) { return id == unknown || (id != empty && name(id) == 0) ? unknown : name(id); }

    Branch renamed(const Branch& old) {
        const Id partial = renamed_future(old.partial);
        return {{name(old.key[0]), name(old.key[1]), name(old.key[2]), name(old.key[3])},
                renamed_future(old.full),
                partial,
                partial == unknown ? 0 : old.partial_time};
    }

    void compact(Root& root) {
        Table<Leaf>& leaves = store_.leaves_;
        Table<Branch>& branches = store_.branches_;
        const std::uint32_t leaves_kept = renumber(leaf_names_, leaves.size(), leaf_flag);
        const std::uint32_t branches_kept = renumber(branch_names_, branches.size(), 0);
        for (std::uint32_t i = 1; i < leaves.size(); ++i) {
            if (leaf_names_[i] != 0) {
                leaves[leaf_names_[i] & ~leaf_flag] = leaves[i];
            }
        }
        for (std::uint32_t i = 1; i < branches.size(); ++i) {
            if (branch_names_[i] != 0) {
                branches[branch_names_[i]] = renamed(branches[i]);
            }
        }
        root.id = name(root.id);
        leaves.keep_first(leaves_kept);
        branches.keep_first(branches_kept);
    }

    Store& store_;
    Pages<Id>& leaf_names_;
    Pages<Id>& branch_names_;
    bool keep_futures_;
    std::uint64_t marked_bytes_ = 0;
};

} // namespace cellwise::life::detail::hashlife
