#!/usr/bin/env python3
"""Runs clang-tidy on every source file, given a configured build tree.

Nearly all of its time goes on the headers and template instances that files have in common, so all files that can be
are checked as one unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENTRY_POINT = r'^(int main\(|TEST_CASE|extern "C"|void bench::define)'
STAYS_OUTSIDE = r"^(#define \w+_IMPLEMENTATION|namespace bench )"


def compiler_flags(build: Path) -> list[str]:
    """Every include path, definition and standard that any target uses."""
    commands = " ".join(entry["command"] for entry in json.loads((build / "compile_commands.json").read_text()))
    words = shlex.split(commands.replace("-isystem ", "-isystem"))
    return list(dict.fromkeys(word for word in words if re.match(r"-(I|isystem|D|std)", word)))


def units() -> list[list[Path]]:
    """One with every header of the library and nearly all else, and one with the files that would clash there."""
    apart = [
        ROOT / "examples/apps/support/window/no_window.cpp",  # defines what the other files in its folder do
        *sorted((ROOT / "tests/released").rglob("*.cpp")),  # define operators that other tests may define too
        *sorted((ROOT / "benchmarks/support").rglob("*.cpp")),  # define main, as the tests' support does
    ]
    sources = (file for top in ("examples", "benchmarks", "tests") for file in sorted((ROOT / top).rglob("*.cpp")))
    return [[*sorted((ROOT / "include").rglob("*.hpp")), *(file for file in sources if file not in apart)], apart]


def unit_text(files: list[Path]) -> str:
    """Each program or test goes in a namespace of its own, once all that it includes has been read outside that."""
    headers, bodies = [], []
    for number, file in enumerate(files):
        text = file.read_text()
        body = f'#include "{file}" // NOLINT(bugprone-suspicious-include)'
        if re.search(ENTRY_POINT, text, re.M) and not re.search(STAYS_OUTSIDE, text, re.M):
            for line in re.findall(r'^#include [<"].*?[>"]', text, re.M):
                beside = file.parent / line[10:-1]
                headers.append(f'#include "{beside}"' if beside.is_file() else line)
            if "bench::define" in text:
                body = f"namespace bench {{ using namespace ::bench; void define(); }}\n{body}"
            rename = f"#undef LLVMFuzzerTestOneInput\n#define LLVMFuzzerTestOneInput fuzz_{number}"
            body = f"{rename}\nnamespace file_{number} {{\n{body}\n}}"
        bodies.append(body)
    return "\n".join([*dict.fromkeys(headers), *bodies, ""])


def check(files: list[Path], unit: Path, flags: list[str]) -> bool:
    unit.write_text(unit_text(files))
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, file=sys.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags = compiler_flags(build)
    work = units()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda n: check(work[n], build / f"tidy_{n}.cpp", flags), range(len(work))))
    print(f"{sum(map(len, work))} files checked in {len(work)} units, {results.count(False)} with findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
