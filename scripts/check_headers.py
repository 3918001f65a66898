#!/usr/bin/env python3
"""Checks that each header of the library compiles by itself, with warnings as errors, given a configured build tree.

One run of clang reads them all. Each header is declared as a submodule with local visibility, so it is parsed once and
sees only the names and macros of what it includes. Where clang says that a name "must be imported", an include is missing.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tidy import ROOT, compiler_flags

COMPILER = "clang++-22"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
# A header that is not a submodule is read again for each one that includes it, which `#pragma once` would prevent.
SHARED_WITH_PRAGMA_ONCE = ["boost/config.hpp"]


def search_path(compiler: list[str]) -> list[Path]:
    said = subprocess.run([*compiler, "-E", "-v", "-xc++", "-"], input="", capture_output=True, text=True, check=True)
    listed = said.stderr.partition("<...> search starts here:\n")[2].partition("End of search list")[0]
    return [Path(line.strip()) for line in listed.splitlines()]


def outside_headers(headers: list[Path], compiler: list[str]) -> list[Path]:
    """The C++ headers of other libraries that ours include. C headers are left out, since macros may configure them."""
    text = "\n".join(header.read_text() for header in headers)
    names = {*re.findall(r"^#include <(?!cellwise/|cassert>)([\w/]+(?:\.hpp)?)>", text, re.M), *SHARED_WITH_PRAGMA_ONCE}
    folders = search_path(compiler)
    found = (next((folder / name for folder in folders if (folder / name).is_file()), None) for name in sorted(names))
    return [file for file in found if file]


def errors(headers: list[Path], compiler: list[str]) -> str:
    """Empty if each of the headers compiles with only what it includes."""
    modules = [f'module "{file}" {{ header "{file}" export * }}' for file in headers]
    modules += [f'module "{file}" [system] {{ header "{file}" export * }}' for file in outside_headers(headers, compiler)]
    with tempfile.NamedTemporaryFile("w", suffix=".modulemap") as module_map:
        print("module all {", *modules, "}", sep="\n", file=module_map, flush=True)
        command = [*compiler, "-Xclang", "-fmodules-local-submodule-visibility", "-fmodule-name=all",
                   f"-fmodule-map-file={module_map.name}", "-fsyntax-only", "-xc++", "-"]
        source = "".join(f'#include "{file}"\n' for file in headers)
        result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stderr or f"{COMPILER} ended with status {result.returncode}"


def finds_missing_includes(compiler: list[str]) -> bool:
    """Whether the compiler keeps from one header the names, macros and includes of the header before it."""
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first.hpp"), Path(folder, "second.hpp")
        first.write_text("#include <array>\n#define MACRO 1\nstruct Name {};\n")
        # The name comes last, since clang goes on from that error as if first.hpp had been included.
        second.write_text("std::array<int, 1> included();\nint macro = MACRO;\nName name();\n")
        return set(re.findall(r"second\.hpp:(\d):\d+: error", errors([first, second], compiler))) == {"1", "2", "3"}


def main() -> int:
    compiler = [COMPILER, *(flag for flag in compiler_flags(Path(sys.argv[1])) if not flag.startswith("-D")), *WARNINGS]
    if not finds_missing_includes(compiler):
        sys.exit(f"{COMPILER} does not keep the headers apart, so it cannot check them")
    headers = sorted((ROOT / "include").rglob("*.hpp"))
    if found := errors(headers, compiler):
        sys.exit(found)
    print(f"{len(headers)} headers compile by themselves")
    return 0


if __name__ == "__main__":
    sys.exit(main())
