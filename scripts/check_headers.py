#!/usr/bin/env python3
"""Compiles each header of the library by itself, with warnings as errors, given a configured build tree.

What several headers all include is precompiled once, in layers that form a tree. Each header is compiled on top of
layers that hold only what it includes anyway, so it sees nothing that it would not see alone.
A header that fails there is compiled again with no layers, which gives the verdict and the messages.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tidy import ROOT, compiler_flags

INCLUDE = ROOT / "include"
COMPILER = "clang++-22"  # clang 19 crashes on some layers
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
LEAST_SAVING_BYTES = 100_000  # about what can be parsed in the time that one more layer costs
OUTSIDE_HEADER_BYTES = 50_000  # what a header of another library is taken to add


@cache
def includes(header: str) -> list[str]:
    """Those that no #if guards."""
    if not (INCLUDE / header).is_file():
        return []
    text = re.sub(r"^#if.*?^#endif", "", (INCLUDE / header).read_text(), flags=re.M | re.S)
    return re.findall(r"^#include <(.+?)>", text, re.M)


@cache
def closure(header: str) -> frozenset[str]:
    return frozenset({header}.union(*map(closure, includes(header))))


@cache
def size(header: str) -> int:
    return (INCLUDE / header).stat().st_size if (INCLUDE / header).is_file() else OUTSIDE_HEADER_BYTES


@dataclass(eq=False)
class Step:
    """One run of the compiler, on top of the layer `base`. It precompiles a layer, or checks one header."""

    headers: list[str]
    base: "Step | None"
    is_layer: bool


def steps(headers: list[str], base: Step | None = None, parsed: frozenset[str] = frozenset()) -> Iterator[Step]:
    """Checks the headers, which all include what `base` has parsed. It adds in turn the layer that saves the most."""
    while headers:
        users = Counter(name for header in headers for name in closure(header) - parsed)
        savings = {name: (count - 1) * sum(map(size, closure(name) - parsed)) for name, count in sorted(users.items())}
        best = max(savings, key=savings.__getitem__, default=None)
        if best is None or savings[best] < LEAST_SAVING_BYTES:
            break
        group = [header for header in headers if best in closure(header)]
        shared = frozenset.intersection(*map(closure, group))
        layer = Step(sorted(shared - parsed), base, is_layer=True)
        yield layer
        yield from steps(group, layer, shared)
        headers = [header for header in headers if header not in group]
    yield from (Step([header], base, is_layer=False) for header in headers)


def depth(step: Step) -> int:
    return 1 + depth(step.base) if step.base else 0


def failures_on_layers(headers: list[str], compiler: list[str]) -> list[str]:
    compiled: dict[Step, Future[bool]] = {}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:

        def file(step: Step, suffix: str) -> Path:
            return Path(folder, f"{id(step)}{suffix}")

        def compiles(step: Step) -> bool:
            if step.base and not compiled[step.base].result():
                return False
            mode = ["-fsyntax-only"]
            if step.is_layer:
                mode = ["-xc++-header", "-fpch-instantiate-templates", "-o", file(step, ".pch")]
            if step.base:
                mode += ["-include-pch", file(step.base, ".pch")]
            file(step, ".cpp").write_text("".join(f"#include <{header}>\n" for header in step.headers))
            return subprocess.run([*compiler, *mode, file(step, ".cpp")], capture_output=True, check=False).returncode == 0

        for step in sorted(steps(headers), key=depth):  # so that a layer starts before all that wait for it
            compiled[step] = pool.submit(compiles, step)
        return [step.headers[0] for step, passed in compiled.items() if not step.is_layer and not passed.result()]


def compiles_alone(header: str, compiler: list[str]) -> bool:
    command = [*compiler, "-fsyntax-only", "-xc++", "-"]
    return subprocess.run(command, input=f"#include <{header}>\n", text=True, check=False).returncode == 0


def main() -> int:
    compiler = [COMPILER, *(flag for flag in compiler_flags(Path(sys.argv[1])) if not flag.startswith("-D")), *WARNINGS]
    headers = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.hpp"))
    faulty: set[str] = set()
    for header in sorted(failures_on_layers(headers, compiler), key=lambda header: len(closure(header))):
        if faulty & closure(header) or not compiles_alone(header, compiler):  # Each fault is shown once.
            faulty.add(header)
    print(f"{len(headers) - len(faulty)} of {len(headers)} headers compile by themselves")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
