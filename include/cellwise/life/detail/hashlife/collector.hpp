// A mark-and-compact garbage collector for the store.
#pragma once

#include <cellwise/life/detail/hashlife/node.hpp>
#include <cellwise/life/detail/hashlife/pages.hpp>
#include <cellwise/life/detail/hashlife/store.hpp>

#include <cstdint>
#include <span>

namespace cellwise::life::detail::hashlife {

/// Compacting gives the surviving squares new ids. The marks and new ids are kept in the memory of the store's hash
/// indexes, which are rebuilt afterwards, so a collection allocates nothing and cannot fail.
template <LeafType Leaf>
class GarbageCollector {
public:
    /// Keeps the tree of `root`, whose id it updates. It also keeps the squares that an interrupted step had
    /// `in_progress`, with their results, so that the step can resume.
    ///
    /// The results of all the squares inside those are kept too, unless `forget` is set or that would fill more
    /// than half of the memory limit. Returns false if, even without them, almost nothing could be freed.
    static bool collect(NodeStore<Leaf>& store, Root& root, std::span<const NodeId> in_progress = {},
                        bool forget = false) {
        GarbageCollector collector(store, !forget);
        collector.mark(root.id);
        for (const NodeId id : in_progress) {
            collector.mark(id);
            collector.mark_results(id);
        }
        if (!forget && collector.marked_bytes_ > store.limit() / 2) {
            return collect(store, root, in_progress, true);
        }
        const std::uint64_t held = store.leaves_.size() * leaf_bytes + store.branches_.size() * branch_bytes;
        collector.compact(root);
        return !forget || collector.marked_bytes_ < held - held / least_freed_divisor;
    }

private:
    /// A collection that frees less than a sixteenth of the store would be followed by another almost at once.
    static constexpr std::uint64_t least_freed_divisor = 16;

    // What a square costs: itself, and four slots of the index, which is only a quarter full just after it has
    // grown.
    static constexpr std::uint64_t leaf_bytes = sizeof(Leaf) + 4 * sizeof(NodeId);
    static constexpr std::uint64_t branch_bytes = sizeof(Branch) + 4 * sizeof(NodeId);

    GarbageCollector(NodeStore<Leaf>& store, bool keep_results)
        : store_(store), leaf_new_ids_(store.leaves_.borrow_index()), branch_new_ids_(store.branches_.borrow_index()),
          keep_results_(keep_results) {}

    /// 0 for a square that is not marked. For one that is, 1 while marking, and its new id after `renumber`.
    NodeId& new_id(NodeId id) { return (id & leaf_flag) != 0 ? leaf_new_ids_[id & ~leaf_flag] : branch_new_ids_[id]; }

    /// A square's quarters and results are all one level below it, so this recurses no deeper than the tree.
    void mark(NodeId id) {
        if (id == empty || id == unknown || new_id(id) != 0) {
            return;
        }
        new_id(id) = 1;
        if ((id & leaf_flag) != 0) {
            marked_bytes_ += leaf_bytes;
            return;
        }
        marked_bytes_ += branch_bytes;
        for (const NodeId quarter : store_.quad(id)) {
            mark(quarter);
        }
        if (keep_results_) {
            mark_results(id);
        }
    }

    void mark_results(NodeId branch) {
        mark(store_.branch(branch).full);
        mark(store_.branch(branch).partial);
    }

    /// Numbers the marked items in order, and returns how many there are, item 0 included.
    static std::uint32_t renumber(PagedArray<NodeId>& new_ids, std::uint32_t size, NodeId flag) {
        std::uint32_t kept = 1;
        for (std::uint32_t i = 1; i < size; ++i) {
            if (new_ids[i] != 0) {
                new_ids[i] = flag | kept++;
            }
        }
        return kept;
    }

    /// The new id of a result, or `unknown` if the result is not being kept.
    NodeId relocated_result(NodeId id) {
        return id == unknown || (id != empty && new_id(id) == 0) ? unknown : new_id(id);
    }

    Branch relocated(Branch branch) {
        for (NodeId& quarter : branch.key) {
            quarter = new_id(quarter);
        }
        branch.full = relocated_result(branch.full);
        branch.partial = relocated_result(branch.partial);
        return branch;
    }

    void compact(Root& root) {
        InternTable<Leaf>& leaves = store_.leaves_;
        InternTable<Branch>& branches = store_.branches_;
        const std::uint32_t leaves_kept = renumber(leaf_new_ids_, leaves.size(), leaf_flag);
        const std::uint32_t branches_kept = renumber(branch_new_ids_, branches.size(), 0);
        for (std::uint32_t i = 1; i < leaves.size(); ++i) {
            if (leaf_new_ids_[i] != 0) {
                leaves[leaf_new_ids_[i] & ~leaf_flag] = leaves[i];
            }
        }
        for (std::uint32_t i = 1; i < branches.size(); ++i) {
            if (branch_new_ids_[i] != 0) {
                branches[branch_new_ids_[i]] = relocated(branches[i]);
            }
        }
        root.id = new_id(root.id);
        leaves.keep_first(leaves_kept);
        branches.keep_first(branches_kept);
    }

    NodeStore<Leaf>& store_;
    PagedArray<NodeId>& leaf_new_ids_;
    PagedArray<NodeId>& branch_new_ids_;
    bool keep_results_;
    std::uint64_t marked_bytes_ = 0;
};

} // namespace cellwise::life::detail::hashlife
