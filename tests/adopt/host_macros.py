#!/usr/bin/env python3
"""Every header must mean the same after the macros of Qt, windows.h and Xlib as it does without them."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted(INCLUDE.rglob("*.hpp"))

# Those of each library's macros that look like ordinary names.
QT = "emit slots signals foreach(a,b) forever"
WINDOWS = """min(a,b) max(a,b) near far small hyper interface pascal cdecl IN OUT OPTIONAL CONST VOID ERROR DELETE ABSOLUTE
    RELATIVE TRANSPARENT OPAQUE INFINITE IGNORE Yield() GetObject DrawText CreateFile DeleteFile MoveFile CopyFile"""
XLIB = """None Bool True False Success Always Above Below Opposite Complex Convex Nonconvex Unsorted InputOutput InputOnly
    Expose KeyPress CurrentTime BadValue BadName BadLength BadMatch DefaultScreen(a) Status"""
# Each expands to a token that no C++ program has, so a use shows even where the real macro would vanish, as `emit` does.
MARK = "@"
MACROS = "".join(f"#define {macro} {MARK}{macro.partition('(')[0]}\n" for macro in f"{QT} {WINDOWS} {XLIB}".split())
STATUS_WAY_ROUND = "#undef Status\nusing Status = int;\n"  # from docs/portability.md

PROGRAM = """
int main(int, char** argv) {
    const cellwise::mdp::Gambler model(0.4, 10);
    cellwise::io::write_model_csv(argv[1], model);
    const bool whole = cellwise::io::read_model_csv(argv[1]).num_transitions() == 68;
    return whole && to_string(cellwise::mdp::Status::proved) == "proved" ? 0 : 1;
}
"""


def source(definitions: str) -> str:
    """Other libraries come before the macros, since only ours is on trial, and libstdc++ would undefine min and max."""
    library = "\n".join(header.read_text() for header in HEADERS)
    others = set(re.findall(r"^#include <(?!cellwise|stb)(.*?)>", library, re.M))
    before = "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in sorted(others))
    ours = "".join(f"#include <{header.relative_to(INCLUDE).as_posix()}>\n" for header in HEADERS)
    return before + definitions + ours + PROGRAM


def compiler(text: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = ["mpicxx", "-std=c++20", f"-I{INCLUDE}", "-xc++", "-", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def expansions(preprocessed: str) -> Iterator[str]:
    """Each line on which one of the macros was expanded."""
    file, number = "", 0
    for line in preprocessed.splitlines():
        if marker := re.match(r'# (\d+) "(.*)"', line):
            file, number = marker[2], int(marker[1])
            continue
        if used := re.search(rf"{MARK}(\w+)", re.sub(r'"(\\.|[^"\\])*"', "", line)):
            yield f"{file}:{number}: `{used[1]}` is a macro in some projects"
        number += 1


def faults() -> list[str]:
    text = source(MACROS + STATUS_WAY_ROUND)
    if found := list(expansions(compiler(text, "-E").stdout)):
        return found
    if "#undef Status" not in compiler(source(MACROS), "-E").stderr:
        return ["with Xlib's Status still defined, the compiler's error does not give the way round"]
    with tempfile.TemporaryDirectory() as folder:
        built = compiler(text, "-o", f"{folder}/program", "-lz", "-lgif", "-lzip")
        if built.returncode != 0:
            return [built.stderr]
        if subprocess.run([f"{folder}/program", f"{folder}/model.csv"], check=False).returncode != 0:
            return ["write_model_csv did not write the whole model"]
    return []


def main() -> int:
    found = faults()
    for fault in found:
        print(fault, file=sys.stderr)
    print(f"host macros: {len(HEADERS)} headers checked, {len(found)} faults")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
