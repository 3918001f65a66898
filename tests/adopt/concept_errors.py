#!/usr/bin/env python3
"""A type that does not fit a concept must get a short error, whose first lines name what is missing."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIRST_MESSAGES = 3  # of the compiler's errors and notes, leaving out its echo of the source
MOST_LINES = 100
# Each mistake is refused before it reaches the solver's own code, which takes long to read.
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++20", f"-I{ROOT / 'include'}", "-DCELLWISE_SEPARATE_SOLVER"]

# The header, what the error must name, and the mistake.
CASES = [
    ("mdp", "num_actions", "struct M { int num_states() const; }; auto x = cw::mdp::solve(M{});"),
    ("mdp", "outcomes", "struct M { int num_states() const; int num_actions(int) const; };"
                        "auto x = cw::mdp::value_iteration(M{});"),
    ("mdp", "num_states", "cw::mdp::TabularModel table(5);"),
    ("mdp", "operator_equals", "struct S { int x; }; using T = cw::mdp::Transition<S>;"
                               "auto x = cw::mdp::explore(S{}, std::array{1}, [](S s, int) { return T{1, s}; });"),
    ("mdp", "range_of_Transition", "auto x = cw::mdp::explore(0, std::array{1}, [](int s, int) { return s; });"),
    ("life", "neighbours", "cw::life::Stepper stepper([](bool alive) { return alive; });"),
    ("life", "Dead or Wrap", "cw::life::Stepper stepper(cw::life::Conway{}, cw::Clamp{});"),
    ("life", "NeighbourhoodRule<const F", "cw::life::AnyRule rule([](int state) { return state; }, {.states = 3});"),
    ("walk", "Offset", "cw::walk::Walker walker({3, 3}, {1, 1}, [](auto&) { return 1.5; }, cw::Clamp{});"),
    ("walk", "fold", "struct B {}; cw::walk::Walker walker({3, 3}, {1, 1}, cw::walk::Uniform{}, B{});"),
    ("walk", "merge", "struct O { void on_step(const cw::walk::Step&); };"
                      "cw::walk::Walker walker({3, 3}, {1, 1}, cw::walk::Uniform{}, cw::Clamp{});"
                      "auto x = cw::walk::simulate(walker, {}, O{});"),
    ("random", "result_type", "struct G {} rng; bool x = cw::chance(rng, 0.5);"),
]


def precompiled(header: str, folder: str) -> Path:
    """A file to include, which the compiler reads only once for all the cases of that header."""
    file = Path(folder, f"{header}.hpp")
    if not file.exists():
        file.write_text(f"#include <cellwise/{header}.hpp>\nnamespace cw = cellwise;\n")
        subprocess.run([*COMPILER, "-xc++-header", file, "-o", f"{file}.gch"], check=True)
    return file


def fault(case: tuple[str, str, str], folder: str) -> str | None:
    header, missing, code = case
    command = [*COMPILER, "-include", precompiled(header, folder), "-fsyntax-only", "-xc++", "-"]
    errors = subprocess.run(command, input=code, capture_output=True, text=True, check=False).stderr
    messages = re.findall(r": (?:error|note): (.*)", errors)
    if not any(missing in message for message in messages[:FIRST_MESSAGES]):
        return f"{code}\ndid not name {missing!r} in its first {FIRST_MESSAGES} messages:\n{errors[:2000]}"
    if errors.count("\n") > MOST_LINES:
        return f"{code}\ngave more than {MOST_LINES} lines"
    return None


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        faults = [found for case in CASES if (found := fault(case, folder))]
    print(*faults, sep="\n", end="", file=sys.stderr)
    print(f"concept errors: {len(CASES) - len(faults)} of {len(CASES)} are short and name what is missing")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
