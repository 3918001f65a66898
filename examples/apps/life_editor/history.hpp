// Undo and redo, in bounded memory.
#pragma once

#include "life_editor/universe.hpp"

#include <cstdint>
#include <deque>
#include <utility>

namespace editor {

struct UndoState {
    Snapshot snapshot;
    /// Differs between any two states that have an edit between them.
    std::uint64_t revision = 0;
};

/// Drops the most distant states to stay within its budget, but always keeps one to undo and one to redo.
class History {
public:
    /// Room for 128 boards of 4096 x 4096.
    static constexpr std::uint64_t usual_budget_bytes = std::uint64_t{256} << 20;

    explicit History(std::uint64_t budget_bytes = usual_budget_bytes) : budget_bytes_(budget_bytes) {}

    [[nodiscard]] bool can_undo() const { return !undo_stack_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_stack_.empty(); }

    /// Call it before a change. What had been undone can no longer be redone.
    void remember(UndoState now);

    /// Each takes the current state, and returns the one to restore. They need `can_undo()` and `can_redo()`.
    UndoState undo(UndoState now) { return exchange(undo_stack_, redo_stack_, std::move(now)); }
    UndoState redo(UndoState now) { return exchange(redo_stack_, undo_stack_, std::move(now)); }

private:
    /// The nearest state is at the back.
    using Stack = std::deque<UndoState>;

    UndoState exchange(Stack& from, Stack& to, UndoState now);
    void trim();

    std::uint64_t budget_bytes_;
    Stack undo_stack_;
    Stack redo_stack_;
};

} // namespace editor
